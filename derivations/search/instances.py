"""Concrete instances of unknown functions and indexed variables: small polynomials, and tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, product

from flint import fmpq

from ..kernel import (
    ONE,
    PI,
    TRUE,
    Lambda,
    NotShown,
    Point,
    Problem,
    Session,
    Term,
    add,
    all_of,
    cases,
    conditions,
    conjuncts,
    exp,
    is_finite_fold,
    map_args,
    mul,
    negate,
    num,
    range_of,
    relation,
    rewrite,
    sqrt,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import context_of
from .sampling import Sampler, Values, approximate, interleaved, truth

_LONGEST_TABLE, _TABLES_FIRST, _MOST_FORMULAS = 4, 5, 4
_SHAPES = (
    lambda t: t,
    lambda t: t**2,
    lambda t: 1 - t,
    lambda t: t**2 + 1,
    lambda t: t**3 + t,
    lambda _: ONE,
)
_OUTER_SHAPES: tuple[Callable[[Term], Term], ...] = (
    lambda t: t**2,
    lambda t: 2 * t,
    lambda t: -(t**2),
    exp,
    lambda t: t**3,
    lambda t: -2 * t,
)
# For integrals over infinite ranges: the normal density, and others that fall off as quickly.
_DENSITIES = (
    lambda t: exp(-(t**2) / 2) / sqrt(2 * PI),
    lambda t: exp(-((t - 1) ** 2) / 2) / sqrt(2 * PI),
    lambda t: exp(-t),
)


def _parameters(arity: int) -> tuple[str, ...]:
    return ("t",) if arity == 1 else tuple(f"t{place + 1}" for place in range(arity))


def with_functions(problem: Problem, candidates: Iterable[Values]) -> Iterator[Point]:
    arities = {each.data.name: len(each.args) for each in problem.unknown_functions}
    fitting = list(islice(_outer_functions(problem), _MOST_FORMULAS))
    seen = [set[tuple[Term, ...]]() for _ in fitting]
    parts = (part for term in (problem.goal, *problem.assumptions) for part in subterms(term))
    integrals = [part for part in parts if part.op == "integral" and "apply" in part.ops]
    shapes = (*_DENSITIES, *_SHAPES[:3]) if any("oo" in each.ops for each in integrals) else _SHAPES
    for turn, values in enumerate(candidates):
        for shaped, tried in () if integrals else zip(fitting, seen, strict=True):
            yield from _tables(problem, values, arities, tried, shaped)
        # Tables make the plainer counterexample, so the first sizes get their turn before any formula.
        for variant in range(
            3 if integrals or turn > _TABLES_FIRST or len(arities) < 2 or not problem.variables else 0
        ):
            functions = {}
            for place, (name, arity) in enumerate(arities.items()):
                parameters = _parameters(arity)
                mixed = add(*(var(p) ** (i + 1) if i else var(p) for i, p in enumerate(parameters)))
                shape = shapes[(variant + place * (1 + turn) + 3 * (turn % 2)) % len(shapes)]
                functions[name] = Lambda(parameters, shape(mixed))
            yield Point(values, functions)


def with_constants(problem: Problem, candidates: Iterable[Values]) -> Iterator[Point]:
    """Constant functions refute little, but are the cheapest way to see that a claim is defined."""
    arities = {each.data.name: len(each.args) for each in problem.unknown_functions}
    for values, level in product(candidates if arities else (), (num(1, 2), num(2))):
        yield Point(values, {name: Lambda(_parameters(arity), level) for name, arity in arities.items()})


def _outer_functions(problem: Problem) -> Iterator[dict[str, Lambda]]:
    """Formulas for the functions that no table can give: those applied to unknown values, and those of which
    something is assumed at all reals. Only formulas that seem to meet such assumptions are kept.
    """
    everywhere = [
        each
        for each in (*problem.assumptions, *problem.concrete)
        if each.op == "forall" and not each.free and len(_applied(each)) > 1 and each.args[0].op == "forall"
        if not any(part.data.indexed for part in _applied(each))
    ]
    nested = (each for each in problem.unknown_functions if any("apply" in arg.ops for arg in each.args))
    arities = {each.data.name: len(each.args) for each in chain(nested, *map(_applied, everywhere))}
    checks = [part for each in everywhere for part in _instances(each, [num(-2), num(1, 2), num(3)])]
    for shapes in islice(product(_OUTER_SHAPES, repeat=len(arities)), len(_OUTER_SHAPES) ** 2):
        found = {
            name: Lambda(_parameters(arity), shape(add(*map(var, _parameters(arity)))))
            for (name, arity), shape in zip(arities.items(), shapes, strict=True)
        }
        if all(truth(problem.session, Point({}, found).closed(each), {}) is not False for each in checks):
            yield found


def _applied(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "apply"]


def written_out(session: Session, term: Term, longest: int = _LONGEST_TABLE) -> Term:
    """With each short sum or product whose bounds are numbers spelled out."""
    if is_finite_fold(term):
        first, last = (approximate(session, bound, {}) for bound in term.args[1:])
        if (
            isinstance(first, fmpq)
            and isinstance(last, fmpq)
            and first.q == last.q == 1
            and last - first < longest
        ):
            items = (
                substitute(term.args[0], {term.data: num(k)}) for k in range(int(first.p), int(last.p) + 1)
            )
            return (add if term.op == "sum" else mul)(
                *(written_out(session, item, longest) for item in items)
            )
    if bounds := range_of(term):
        first, last = (approximate(session, bound, {}) for bound in bounds)
        if isinstance(first, fmpq) and isinstance(last, fmpq) and last - first < longest:
            indices = range(int(first.ceil()), int(last.floor()) + 1)
            items = (substitute(term.args[0].args[1], {term.data: num(k)}) for k in indices)
            return all_of(*(written_out(session, item, longest) for item in items))
    if term.ops.isdisjoint(("sum", "product", "forall")):
        return term
    return map_args(term, lambda arg: written_out(session, arg, longest))


def _tables(
    problem: Problem,
    values: Values,
    arities: dict[str, int],
    seen: set[tuple[Term, ...]],
    shaped: dict[str, Lambda],
) -> Iterator[Point]:
    """Fix the sizes and arguments, and search the entries as if they were variables."""
    session, formulas = problem.session, Point({}, shaped).with_functions
    try:
        claim, *assumptions = stated = list(
            map(formulas, (problem.goal, *problem.assumptions, *problem.concrete))
        )
    except NotShown:
        return
    placing = [
        p.args[p.op != "apply" :] for t in stated for p in subterms(t) if p.op in ("apply", "sum", "product")
    ]
    fixed = {
        name: values[name] for name in sorted(values) if any(name in a.free for args in placing for a in args)
    }
    if tuple(fixed.values()) in seen:
        return
    seen.add(tuple(fixed.values()))
    entries: dict[tuple[str, tuple[Term, ...]], Term] = {}

    def entry(node: Term) -> Term:
        if node.op != "apply":
            return node
        place = [approximate(session, arg, {}) for arg in node.args]
        if node.data.orders or not all(hasattr(value, "q") for value in place):
            raise NotShown
        return entries.setdefault((node.data.name, tuple(map(num, place))), var(f"entry#{len(entries)}"))

    def flattened(term: Term) -> Term:
        return rewrite(written_out(session, substitute(term, fixed)), entry)

    try:
        goal = flattened(claim)
        assumptions = [
            p for each in assumptions for p in conjuncts(written_out(session, substitute(each, fixed)))
        ]
        premises = [flattened(part) for part in assumptions if part.op != "forall"]
        premises += () if problem.total else (each for link in conjuncts(goal) for each in conditions(link))
        places = list(dict.fromkeys(at for _, place in entries for at in place))
        for universal in (part for part in assumptions if part.op == "forall"):
            premises += map(flattened, _instances(universal, places))
        sampler = Sampler(context_of(session, premises), {*goal.free, *values.keys() - fixed.keys()})
        narrower = sampler.context.assuming(negate(goal))
    except NotShown:
        return

    def fails(found: Values) -> bool:
        return bool(truth(session, negate(goal), found)) and sampler.plausible(found)

    def candidates() -> Iterator[Values]:
        draws = islice(interleaved(sampler.simplest(), sampler.scattered()), 60)
        plausible = filter(sampler.plausible, chain(draws, sampler.generic(2)))
        yield from islice(plausible, 1)
        if failing := next(filter(fails, plausible), None):
            yield sampler.simpler(failing, fails)
        yield from sampler.suggested(narrower)

    for found in candidates():
        functions = {name: _table(name, arity, entries, found) for name, arity in arities.items()}
        yield Point({name: fixed.get(name) or found[name] for name in values}, functions | shaped)


def _instances(formula: Term, places: list[Term]) -> list[Term]:
    if formula.op != "forall":
        return conjuncts(formula)
    return [
        part for at in places for part in _instances(substitute(formula.args[0], {formula.data: at}), places)
    ]


def _table(name: str, arity: int, entries: dict[tuple[str, tuple[Term, ...]], Term], found: Values) -> Lambda:
    parameters = _parameters(arity)
    rows = [
        (
            found.get(unknown.data, ONE),
            all_of(*(relation(var(p), "=", at) for p, at in zip(parameters, place, strict=True))),
        )
        for (owner, place), unknown in entries.items()
        if owner == name
    ]
    return Lambda(parameters, cases(*rows, (rows[-1][0], TRUE)) if rows else ONE)
