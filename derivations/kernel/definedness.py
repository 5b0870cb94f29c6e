"""Where a term is defined, where it is smooth, and where it is continuous.

Formulas have three values: `a or b` is true once either is, and `a and b` false once either is, even if
the other is undefined. Each list of conditions is ordered so that a condition is defined wherever those
before it are true. Their conjunction is therefore never undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from flint import fmpq

from .functions import FUNCTIONS, unfold
from .terms import (
    ARRAY_OPS,
    CALCULUS_OPS,
    DERIVATIVE_OPS,
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    RELATIONS,
    SCOPES,
    TRUE,
    Term,
    all_of,
    any_of,
    at_its_point,
    bind,
    branches,
    conjuncts,
    implies,
    is_integer,
    negate,
    relation,
    rename_bound,
    subterms,
    var,
)

Needs = Callable[[Term], Iterable[Term]]
_TOTAL_OPS = frozenset(("num", "var", "pi", "add", "mul", "neg", *RELATIONS))


def literal(term: Term) -> fmpq | None:
    """The value of a number, of its negative, or of a quotient of such."""
    if term.op == "num":
        return term.data
    if term.op == "neg":
        inner = literal(term.args[0])
        return None if inner is None else -inner
    if term.op == "div":
        top, bottom = literal(term.args[0]), literal(term.args[1])
        return top / bottom if top is not None and bottom else None
    return None


def is_infinite(term: Term) -> bool:
    return term in (INFINITY, MINUS_INFINITY)


def is_finite(term: Term) -> bool:
    """Whether infinity is nowhere used as a number. It may be a whole bound, or the point of a limit."""
    if "oo" not in term.ops or term.op == "oo":
        return term.op != "oo"
    scope = SCOPES.get(term.op, len(term.args))
    return all(is_finite(arg) or (place >= scope and is_infinite(arg)) for place, arg in enumerate(term.args))


def is_finite_fold(term: Term) -> bool:
    return term.op in ("sum", "product") and not any(map(is_infinite, term.args[1:]))


def index_range(fold: Term) -> Term:
    """That the index of a sum or product is one of its values. The index must not be free in the bounds."""
    index = var(fold.data)
    limits = (relation(fold.args[1], "<=", index), relation(index, "<=", fold.args[2]))
    return all_of(is_integer(index), *(limit for limit in limits if not any(map(is_infinite, limit.args))))


def _distinct(formulas: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(formula for formula in dict.fromkeys(formulas) if not _plainly_true(formula))


def _plainly_true(formula: Term) -> bool:
    if formula.op in ("!=", ">", ">=") and not formula.free:
        left, right = map(literal, formula.args)
        if left is None or right is None:
            return False
        return bool(left > right or (formula.op == "!=" and left < right))
    if formula.op == "integer":
        value = literal(formula.args[0])
        return value is not None and bool(value.q == 1)
    return formula.op == "true" or (formula.op == "or" and any(map(_plainly_true, formula.args)))


@lru_cache(maxsize=8192)
def conditions(term: Term) -> tuple[Term, ...]:
    """Formulas that all hold exactly where the term is defined."""
    return () if term.ops <= _TOTAL_OPS else _distinct(_conditions(term))


def _conditions(term: Term) -> Iterator[Term]:
    op, args = term.op, term.args
    if op == "cases":
        yield from _by_branch(term, conditions)
    elif op in ("and", "or"):
        yield from _junction_conditions(term)
    elif op == "implies":
        yield from conditions(args[0])
        yield from (any_of(negate(args[0]), part) for part in conditions(args[1]))
    elif op in CALCULUS_OPS:
        yield from _calculus_conditions(term)
    elif op not in ("forall", "exists", "argmin", "infimum"):
        for arg in args:
            yield from conditions(arg)
        yield from own_conditions(term)


def _junction_conditions(junction: Term) -> Iterator[Term]:
    """All of its parts are defined, or one of them settles it."""
    needs = [conditions(arg) for arg in junction.args]
    shared = list(takewhile(lambda part: all(part in other for other in needs), needs[0]))
    yield from shared
    own = [[part for part in each if part not in shared] for each in needs]
    if any(own):
        deciding = junction.args if junction.op == "or" else map(negate, junction.args)
        settled = (all_of(*parts, arg) for parts, arg in zip(own, deciding, strict=True))
        yield any_of(all_of(*(part for parts in own for part in parts)), *settled)


def _by_branch(term: Term, needs: Needs) -> Iterator[Term]:
    """What `needs` asks of each condition that is reached, and of the value that is chosen."""
    if len(term.args) == 2:
        value, condition = term.args
        for part in conjuncts(condition):
            yield from (*needs(part), part)
        yield from needs(value)
        return
    earlier: list[Term] = []
    for value, condition in branches(term):
        yield from (any_of(*earlier, part) for part in needs(condition))
        if condition == TRUE:
            yield from (any_of(*earlier, part) for part in needs(value))
            return
        yield from (any_of(*earlier, negate(condition), part) for part in needs(value))
        earlier.append(condition)
    yield any_of(*earlier)


def own_conditions(term: Term) -> list[Term]:
    """What a quotient, a power, a call, an inverse or an entry needs beyond its arguments' being defined."""
    if term.op == "div":
        return [relation(term.args[1], "!=", 0)]
    if term.op == "pow":
        return _power_conditions(*term.args)
    if term.op == "call":
        domain = FUNCTIONS[term.data].domain
        if domain:
            return domain(*term.args)
        definition = unfold(term)
        return [] if definition is None else list(conditions(definition))
    if term.op == "apply":
        return [_differentiable(term, order + 1) for order in range(sum(term.data.orders))]
    if term.op == "inverse":
        return [relation(Term("det", term.args), "!=", 0)]
    if term.op == "basis":
        return [
            is_integer(term.args[0]),
            relation(1, "<=", term.args[0]),
            relation(term.args[0], "<=", term.args[1]),
        ]
    return []


def _differentiable(application: Term, order: int) -> Term:
    return Term("differentiable", application.args, (application.data.name, order))


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    value = literal(exponent)
    if value is None:
        at_zero = all_of(relation(base, "=", 0), relation(exponent, ">=", 0))
        return [any_of(relation(base, ">", 0), all_of(relation(base, "<", 0), is_integer(exponent)), at_zero)]
    if value.q == 1:
        return [] if value >= 0 else [relation(base, "!=", 0)]
    return [relation(base, ">=" if value > 0 else ">", 0)]


def _calculus_conditions(term: Term) -> Iterator[Term]:
    body, *outside = term.args
    for arg in outside:
        yield from conditions(arg)
    if term.op in ("sum", "product"):
        yield from (is_integer(bound) for bound in outside if not is_infinite(bound))
    if is_finite_fold(term):
        yield from for_each_index(term, conditions)
        return
    if term.op in DERIVATIVE_OPS:
        yield from conditions(at_its_point(body, term))
    yield Term("exists", (term,))


def for_each_index(fold: Term, needs: Needs, avoid: Iterable[str] = ()) -> Iterator[Term]:
    fold = rename_bound(fold, avoid)
    given = conjuncts(index_range(fold)) if "basis" in fold.ops else []
    for part in needs(fold.args[0]):
        if part in given:
            continue
        if fold.data in part.free:
            yield bind("forall", fold.data, implies(index_range(fold), part))
        else:
            yield any_of(relation(fold.args[1], ">", fold.args[2]), part)


@lru_cache(maxsize=4096)
def smoothness(term: Term, names: frozenset[str]) -> tuple[Term, ...]:
    """Conditions under which the term is analytic in `names` near a point, and `derivative` is right there.

    They suffice but are not necessary. For an unknown function they say only that it is differentiable.
    """
    return conditions(term) if names.isdisjoint(term.free) else _distinct(_smoothness(term, names))


def _smoothness(term: Term, names: frozenset[str]) -> Iterator[Term]:
    op, args = term.op, term.args
    if op in ARRAY_OPS:
        yield FALSE
    elif op == "cases":
        yield from _by_branch(term, lambda part: smoothness(part, names))
    elif op in CALCULUS_OPS or op in ("forall", "exists"):
        yield from _calculus_smoothness(term, names)
    elif op == "call" and (definition := unfold(term)) is not None:
        for arg in args:
            yield from smoothness(arg, names)
        yield from own_conditions(term)
        yield from smoothness(definition, names)
        if FUNCTIONS[term.data].domain:  # it may be narrower than the definition's, with an edge of its own
            for part in own_conditions(term):
                yield from _interior(part, names)
    else:
        for arg in args:
            yield from smoothness(arg, names)
        yield from _own_smoothness(term, names)


def _interior(condition: Term, names: frozenset[str]) -> tuple[Term, ...]:
    """What makes a true condition stay true nearby."""
    is_open = condition.ops.isdisjoint(("=", "<=", ">=")) and all(
        part.op != "integer" or names.isdisjoint(part.free) for part in condition.args
    )
    return () if is_open else smoothness(condition, names)


def _own_smoothness(term: Term, names: frozenset[str]) -> list[Term]:
    op, args = term.op, term.args
    if op in RELATIONS:  # off its boundary, a condition keeps its truth value nearby
        return [relation(args[0], "!=", args[1])]
    if op == "integer":
        return [negate(term)]
    if op == "differentiable":  # one more derivative at a point gives this one nearby
        return [Term(op, args, (term.data[0], term.data[1] + 1))]
    if op == "apply":
        return [*own_conditions(term), _differentiable(term, sum(term.data.orders) + 1)]
    if op == "call":
        function = FUNCTIONS[term.data]
        if function.derivative is None:
            return [FALSE]
        return function.smooth(*args) if function.smooth else own_conditions(term)
    if op == "pow":
        base, exponent = args
        value, positive = literal(exponent), relation(base, ">", 0)
        if value is not None and value.q == 1:
            return own_conditions(term)
        if value is not None or not names.isdisjoint(exponent.free):
            return [positive]
        whole = all_of(is_integer(exponent), any_of(relation(base, "!=", 0), relation(exponent, ">=", 1)))
        return [any_of(positive, whole)]
    return own_conditions(term)


def _calculus_smoothness(term: Term, names: frozenset[str]) -> Iterator[Term]:
    if is_finite_fold(term) and all(names.isdisjoint(bound.free) for bound in term.args[1:]):
        yield from conditions(term)
        yield from for_each_index(term, lambda part: smoothness(part, names), names)
        if term.op == "product":
            yield from for_each_index(term, lambda part: (relation(part, "!=", 0),), names)
    elif term.op == "integral" and term.ops.isdisjoint(("oo", "apply")):
        # Leibniz's rule: the integrand is analytic in all its variables throughout a compact range.
        term = rename_bound(term, names)
        for bound in term.args[1:]:
            yield from smoothness(bound, names)
        yield from throughout_range(term, smoothness(term.args[0], names | {term.data}))
    else:
        yield FALSE


def throughout_range(integral: Term, formulas: Iterable[Term]) -> Iterator[Term]:
    """That each formula holds between the finite bounds, ends included. The variable is not free in them."""
    position, (_, lower, upper) = var(integral.data), integral.args
    inside = relation((position - lower) * (upper - position), ">=", 0)
    return (bind("forall", integral.data, implies(inside, formula)) for formula in formulas)


@lru_cache(maxsize=4096)
def continuity(term: Term, name: str) -> tuple[Term, ...]:
    """Conditions under which the term, as a function of `name` on its domain, is continuous at a point."""
    found: list[Term] = []
    for part in subterms(term):
        if name not in part.free or part.op in ("var", "add", "mul", "neg", "div", "named"):
            continue
        if part.op == "pow":
            if name in part.args[1].free:  # 0**x jumps
                found.append(relation(part.args[0], ">", 0))
        elif part.op == "call" and (definition := unfold(part)) is not None:
            found += continuity(definition, name)
        elif part.op != "call" or not (FUNCTIONS[part.data].continuous and FUNCTIONS[part.data].ball):
            return (FALSE,)
    return _distinct(found)
