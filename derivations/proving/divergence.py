"""To the kernel a divergent limit has no value. A writer may mean that its value is infinity."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..kernel import INFINITY, MINUS_INFINITY, SCOPES, SYNTAX_OPS, Term, conjuncts, is_infinite, relation


def limits_in(term: Term) -> Iterator[Term]:
    """The outermost limits, integrals, series and infinite products, in known functions only."""
    if term.op in ("limit", "integral") or (term.op in ("sum", "product") and "oo" in term.ops):
        if term.ops.isdisjoint((*SYNTAX_OPS, "apply")):
            yield term
    elif term.op not in (*SCOPES, *SYNTAX_OPS):
        for arg in term.args:
            yield from limits_in(arg)


def may_hold_at_infinity(statement: Term, is_proved: Callable[[Term], bool]) -> bool:
    """Whether a part of it is infinite, and no link is plainly false for that."""
    if statement.op == "=" and any(map(is_infinite, statement.args)):  # the kernel has judged just this
        return False
    ends = {
        node: end
        for node in dict.fromkeys(limits_in(statement))
        for end in (INFINITY, MINUS_INFINITY)
        if is_proved(relation(node, "=", end))
    }
    return bool(ends) and not any(_is_false(link, ends) for link in conjuncts(statement))


def _is_false(link: Term, ends: dict[Term, Term]) -> bool:
    if link.op not in ("=", "<", "<=", ">", ">="):
        return False
    if link.op == "=" and any(map(is_infinite, link.args)):  # as the last link of 0 < S = oo
        return False
    left, right = link.args[::-1] if ">" in link.op else link.args
    low, high = ends.get(left), ends.get(right)
    if low and high:
        return low != high and (link.op == "=" or low == INFINITY)
    if sum(node in ends for node in limits_in(link)) != 1:
        return False
    if link.op == "=":
        return any(_stays_infinite(side, ends) for side in link.args)
    return low == INFINITY or high == MINUS_INFINITY


def _stays_infinite(term: Term, ends: dict[Term, Term]) -> bool:
    """No sum, multiple or quotient of infinity by a number is a number."""
    parts = term.args if term.op in ("add", "mul", "neg") else term.args[: term.op == "div"]
    return term in ends or any(_stays_infinite(each, ends) for each in parts)
