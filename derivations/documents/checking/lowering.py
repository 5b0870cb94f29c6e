"""From terms as they were read to terms that the kernel takes.

What the kernel has no notion of becomes a stand-in: a new variable, or a function of the bound variables in
it. A proof with stand-ins holds for the real thing, but a counterexample may not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field

from ...elaboration import model_of
from ...errors import InputError
from ...kernel import (
    CALCULUS_OPS,
    SCOPES,
    TRUE,
    Head,
    Term,
    all_of,
    any_of,
    apply,
    call,
    conjuncts,
    indicator,
    is_integer,
    literal,
    map_args,
    relation,
    rename_bound,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...probability import Unsupported
from ..formulas.atoms import EITHER_SIGN, is_extremum, is_indexed, is_moment, is_name, label
from ..formulas.calculus import UNSTATED
from .linearity import random_atoms, spread_folds, spread_moments

_COUNTERS = frozenset("ijklmnNMK")
_FOLDS = CALCULUS_OPS - {"diff"}
Bound = tuple[str, ...]


def scoped(term: Term, change: Callable[[Term, Bound], Term | None], bound: Bound = ()) -> Term:
    """Rewrite from the outside in, knowing the bound variables. None means: go on inside."""
    if (changed := change(term, bound)) is not None:
        return changed
    scope = SCOPES.get(term.op, 0)
    return term.with_args(
        scoped(arg, change, (*bound, term.data) if place < scope else bound)
        for place, arg in enumerate(term.args)
    )


def with_bound(term: Term, bound: Bound = ()) -> Iterator[tuple[Term, Bound]]:
    yield term, bound
    scope = SCOPES.get(term.op, 0)
    for place, arg in enumerate(term.args):
        yield from with_bound(arg, (*bound, term.data) if place < scope else bound)


def canonical(term: Term, depth: int = 0) -> Term:
    """With bound variables named by their depth, so that the choice of a letter makes no difference."""
    if term.ops.isdisjoint(_FOLDS):
        return term
    if term.op not in _FOLDS:
        return map_args(term, lambda arg: canonical(arg, depth))
    name = f"k{depth}_"
    body = canonical(substitute(term.args[0], {term.data: var(name)}), depth + 1)
    return Term(term.op, (body, *(canonical(arg, depth) for arg in term.args[1:])), name)


@dataclass
class Lowered:
    terms: list[Term]
    facts: list[Term] = field(default_factory=list)  # what the notation implies: a bound is an integer
    has_stand_ins: bool = False

    def apply(self, change: Callable[[Term, Bound], Term | None]) -> None:
        self.terms = [scoped(term, change) for term in self.terms]

    def stand_in(self, term: Term, bound: Bound) -> Term:
        self.has_stand_ins = True
        names = [part.data for part in subterms(term) if part.op == "var" and part.data in term.free]
        inside = [name for name in names if name in bound]
        name = label(canonical(substitute(term, {name: var(f"b{n}_") for n, name in enumerate(inside)})))
        return apply(Head(name), *map(var, inside)) if inside else var(name)


def lower(
    terms: Sequence[Term], random: Set[str] = frozenset(), *, formal: bool = False, keep_moments: bool = False
) -> Lowered:
    """A `formal` claim also has stand-ins for sums, integrals, probabilities and gammas, and so is quick."""
    lowered = Lowered(list(terms))
    ops = frozenset().union(*(term.ops for term in terms))
    lowered.facts += _notation_facts(lowered.terms)
    if "diff" in ops:
        _lower_derivatives(lowered)
    if not keep_moments and any(is_moment(part) for term in terms for part in subterms(term)):
        varying = random_atoms(lowered.terms, random)
        lowered.terms = [spread_moments(term, varying) for term in lowered.terms]
    lowered.apply(
        lambda node, bound: lowered.stand_in(node, bound) if _is_foreign(node, keep_moments) else None
    )
    if "prob" in ops and (formal or not _has_table(_flattened(lowered.terms))):
        lowered.apply(lambda node, bound: _by_joints(node, bound, lowered) if node.op == "prob" else None)
    if formal and ops & _FOLDS:
        lowered.terms = list(map(spread_folds, lowered.terms))
        lowered.apply(lambda node, bound: lowered.stand_in(node, bound) if node.op in _FOLDS else None)
    if formal and "call" in ops:
        lowered.apply(lambda node, bound: lowered.stand_in(node, bound) if is_special(node) else None)
    if "apply" in ops or "diff" in ops:
        flat = _flattened([*lowered.terms, *lowered.facts])
        lowered.terms, lowered.facts = flat[: len(terms)], flat[len(terms) :]
    lowered.has_stand_ins |= any(name.startswith(UNSTATED) for term in lowered.terms for name in term.free)
    return lowered


def is_special(term: Term) -> bool:
    """Whether it is a function whose poles make the kernel's work long."""
    return (
        term.op == "call"
        and term.data in ("gamma", "beta", "binomial", "factorial", "digamma")
        and bool(term.free)
    )


def _is_foreign(node: Term, keep_moments: bool) -> bool:
    if is_moment(node):
        return node.op == "apply" or not keep_moments
    if node.op != "apply":
        return False
    return is_extremum(node) or node.data.name.endswith("_entry") or any(arg.is_formula for arg in node.args)


def _has_table(terms: list[Term]) -> bool:
    with suppress(InputError, Unsupported):
        events = (arg for term in terms for part in subterms(term) if part.op == "prob" for arg in part.args)
        if all(map(_is_event, events)):
            model_of(all_of(*(term if term.is_formula else relation(term, "=", 0) for term in terms)), [])
            return True
    return False


def _is_event(term: Term) -> bool:
    if term.op in ("and", "or", "not"):
        return all(map(_is_event, term.args))
    return term.is_formula or term.op == "var"


def _by_joints(probability: Term, bound: Bound, lowered: Lowered) -> Term:
    def joint(event: Term) -> Term:
        return lowered.stand_in(Term("prob", (all_of(*sorted({*conjuncts(event)}, key=repr)), TRUE)), bound)

    event, given = probability.args
    return joint(event) if given == TRUE else joint(all_of(event, given)) / joint(given)


def _flattened(terms: list[Term]) -> list[Term]:
    """`x_1` and a lone `F(x)` become variables. Heads with different numbers of arguments are kept apart."""
    uses: dict[tuple[str, bool, int], set[Term | None]] = {}
    for term in (term for term in terms if "apply" in term.ops):
        for node, bound in with_bound(term):
            if node.op == "apply":
                key = node.data.name, node.data.indexed, len(node.args)
                uses.setdefault(key, set()).add(node if node.free.isdisjoint(bound) else None)
    names = frozenset().union(*(term.free for term in terms))

    def flat(node: Term, _: Bound) -> Term | None:
        if node.op != "apply":
            return None
        key = node.data.name, node.data.indexed, len(node.args)
        found = uses[key]
        is_simple = all(each and all(arg.op in ("var", "num") for arg in each.args) for each in found)
        if None not in found and (is_simple or len(found) == 1):
            return var(label(node))
        if key[0] in names or any(other[0] == key[0] and other != key for other in uses):
            head = node.data._replace(name=f"{key[0]}_{'at' if key[1] else 'of'}{key[2]}")
            return apply(head, *(scoped(arg, flat) for arg in node.args))
        return None

    return [scoped(term, flat) for term in terms]


def _notation_facts(terms: list[Term]) -> list[Term]:
    found: list[Term] = []
    ranges: dict[str, Term] = {}
    nodes = [pair for term in terms for pair in with_bound(term)]
    for node, bound in nodes:
        if node.op in ("sum", "product"):
            _, lower, upper = node.args
            names = sorted((lower.free | upper.free).difference(bound))
            ends = [
                end for end in (lower, upper) if end.op in ("var", "apply") and end.free.isdisjoint(bound)
            ]
            found += map(is_integer, ends or map(var, names))
            if names and (lower.free | upper.free).isdisjoint(bound) and "oo" not in lower.ops | upper.ops:
                found.append(relation(lower, "<=", upper))
                ranges |= {
                    p.data.name: node
                    for p in subterms(node.args[0])
                    if is_indexed(p) and var(node.data) in p.args
                }
        elif node.op == "call" and node.data in ("factorial", "binomial"):
            found += (is_integer(var(name)) for name in sorted((node.free & _COUNTERS).difference(bound)))
        elif node.op == "pow" and (literal(node.args[0]) or 0) < 0:
            found += (is_integer(var(name)) for name in sorted(node.args[1].free.difference(bound)))
    for node, bound in nodes:
        if is_indexed(node) and (fold := ranges.get(node.data.name)) and len(node.args) == 1:
            index = node.args[0]
            if index.op == "var" and index.data not in bound and index.data not in fold.free:
                found += (
                    is_integer(index),
                    relation(fold.args[1], "<=", index),
                    relation(index, "<=", fold.args[2]),
                )
    if any(EITHER_SIGN.data in term.free for term in terms):
        found.append(any_of(relation(EITHER_SIGN, "=", 1), relation(EITHER_SIGN, "=", -1)))
    return list(dict.fromkeys(found))


def _innermost(derivative: Term) -> Term:
    return _innermost(derivative.args[0]) if derivative.op == "diff" else derivative


def _lower_derivatives(lowered: Lowered) -> None:
    lowered.terms = [rewrite(term, _by_plain_variable) for term in lowered.terms]
    derivatives = [part for term in lowered.terms for part in subterms(term) if part.op == "diff"]
    variables = {part.data for part in derivatives}
    dependent = {body for part in derivatives if is_name(body := _innermost(part)) and body != var(part.data)}
    primed = {name for term in lowered.terms for name in term.free if name.endswith("_prime")}
    dependent |= {var(name.replace("_prime", "")) for name in primed}
    if len(variables) == 1 and dependent:  # dy/dx shows that y is a function of x, wherever it stands
        place = var(min(variables))

        def as_function(node: Term, _: Bound) -> Term | None:
            if node.op == "var" and node.data in primed:
                return apply(Head(node.data.replace("_prime", ""), (node.data.count("_prime"),)), place)
            return apply(Head(label(node)), place) if node in dependent and node != place else None

        lowered.apply(as_function)

    def is_unstated(node: Term) -> bool:
        if node.op != "diff":
            return False
        body = _innermost(node)
        has_names = bool(body.free) or "apply" in body.ops
        return (has_names and node.data not in node.args[0].free) or is_unstated(node.args[0])

    lowered.apply(lambda node, bound: lowered.stand_in(node, bound) if is_unstated(node) else None)


def _by_plain_variable(node: Term) -> Term:
    """Name what a derivative is taken by, in its body too: `F(x)`, `theta_j` or `sigma**2`."""
    if node.op != "diff" or node.data in node.args[0].free:
        return node
    body, point = node.args
    base = node.data.removesuffix("**2")

    def named(part: Term, bound: Bound) -> Term | None:
        if part.op in ("var", "apply", "pow") and part.free.isdisjoint(bound) and part.size < 30:
            if label(part) == node.data:
                return var(node.data)
            if label(part) == base:
                return call("sqrt", var(node.data))
        elif (
            is_indexed(part)
            and is_indexed(point)
            and (part.data, len(part.args)) == (point.data, len(point.args))
        ):
            is_same = all_of(*(relation(a, "=", b) for a, b in zip(part.args, point.args, strict=True)))
            return part + indicator(is_same) * (var(node.data) - point)
        return None

    def renamed(part: Term) -> Term:  # the i of a sum is not that of d/dx_i
        return rename_bound(part, point.free) if part.op in _FOLDS and part.data in point.free else part

    return node.with_args((scoped(rewrite(body, renamed) if is_indexed(point) else body, named), point))
