"""What may be added to a step's premises: the sign of a name, or the symmetry of a matrix."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ....kernel import Term, has_arrays, literal, num, relation, var
from ...formulas.atoms import is_name, label, name_of, parts, plain_text, with_bound
from ..context.ingredients import calculated, names, symbols, symbols_in
from ..obligations.array_goals import marked
from ..obligations.shapes import MATRIX
from ..obligations.stand_ins import Goal
from ..obligations.statements import Obligation

_SMOOTH = frozenset(("exp", "log", "sin", "cos", "tan", "tanh", "sigmoid", "gamma", "digamma", "factorial"))
_WITH_EDGES = frozenset(("sqrt", "root", "cbrt", "log", "gamma", "beta", "digamma", "factorial", "binomial"))


def letter_of(name: str) -> str:
    return name.rstrip("_'").removesuffix("_prime")


def bound_letters(statement: Term, *ops: str) -> set[str]:
    return {letter_of(each.data) for each in parts(statement, *ops) if each.data not in statement.free}


def symmetries(step: Obligation, *, is_stated: bool = False) -> tuple[Term, ...]:
    if not step.arrays:
        return ()
    chosen = step.arrays.symmetric if is_stated else step.arrays.maybe_symmetric
    found = (part for term in step.terms for part in parts(term, "var", "apply") if is_name(part))
    square = [each for each in found if name_of(each) in chosen and step.arrays.shape_of(each) == MATRIX]
    whole = (
        var(label(each)) for each in square if each.free <= frozenset().union(*(t.free for t in step.terms))
    )
    arrays = (marked(each, {(each.data, 0): MATRIX}) for each in dict.fromkeys(whole))
    return tuple(relation(each, "=", Term("transpose", (each,))) for each in arrays)


def in_words(premise: Term, goal: Goal) -> str:
    if has_arrays(premise):
        return f"{plain_text(premise.args[0].args[0])} is symmetric"
    return plain_text(premise) if goal.chances.isdisjoint(names(premise)) else "no probability is 0 or 1"


def unbounded(claim: Obligation) -> list[Term]:
    """The variables, entries and values of functions on whose signs no premise bears."""
    stated = {
        name
        for each in claim.premises
        if each.op != "integer" and len(symbols(each)) == 1 and not _is_weak(each)
        for name in symbols(each)
    }
    found: dict[str, Term] = {}
    for node, bound in (pair for term in claim.terms for pair in with_bound(term)):
        if node.op == "apply" or (node.op == "var" and node.data not in bound):
            found.setdefault(name_of(node), node)
    present = symbols_in(*claim.terms).keys() - stated - claim.random
    has_events = any("prob" in term.ops for term in claim.terms)
    used = {name for term in claim.terms for name in calculated(term)}
    return (
        []
        if has_events
        else [node for name, node in found.items() if name in present & used and " o" not in name]
    )


def _is_weak(premise: Term) -> bool:
    return premise.op == "!=" or (premise.op == ">=" and premise.args[1] == num(0))


def may_turn_on_signs(claim: Obligation) -> bool:
    statement = claim.statement
    if "integral" in statement.ops:
        return False
    has_roots = any(each.args[1].op != "num" for each in parts(statement, "pow"))
    has_kinks = "cases" in statement.ops or any(each.data not in _SMOOTH for each in parts(statement, "call"))
    return bool(claim.source) or statement.op != "=" or has_roots or has_kinks


def interior(claim: Obligation, free: list[Term]) -> Iterator[Term]:
    """Away from 0 and the negative numbers, where a power or an integral would need proofs of their own."""
    if claim.statement.op != "=" and not claim.source:
        return
    hard: set[str] = set()
    for node, bound in (pair for term in claim.terms for pair in with_bound(term)):
        if node.op == "pow" and node.args[1].op != "num" and literal(node.args[1]) is None:
            base = node.args[0]
            hard |= names(base) if base.op != "add" else set()
            yield from [relation(base, ">", 0)] * (
                base.op == "add" and base.free.isdisjoint(bound) and bool(names(base))
            )
            yield from [relation(base, ">", 0)] * (
                base.op == "add"
                and bool(base.free)
                and base.free <= claim.statement.free
                and not base.free.isdisjoint(bound)
            )
        elif (
            node.op in ("integral", "limit", "product")
            or (node.op == "call" and node.data in _WITH_EDGES)
            or (node.op == "pow" and (literal(node.args[1]) or fmpq(0)).q > 1)
        ):
            hard.update(calculated(node))
    chosen = (
        each
        for each in free
        if name_of(each) in hard or (claim.source and may_be_bounded(name_of(each), claim))
    )
    yield from (relation(each, ">", 0) for each in chosen)


def may_be_bounded(name: str, claim: Obligation) -> bool:
    """A sign that is assumed of what only one side has may well be the claim itself."""
    if claim.source:
        return name in symbols(claim.source) and name in symbols(claim.statement)
    counts = [symbols(side)[name] for side in claim.statement.args]
    return all(counts) or (claim.statement.op == "=" and sum(counts) > 1)
