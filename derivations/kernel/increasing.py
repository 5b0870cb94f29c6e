"""Monotonicity of a function that is smooth between finitely many cuts."""

from __future__ import annotations

from collections.abc import Sequence

from .context import Context
from .definedness import is_infinite
from .differentiation import derivative
from .facts import Shown, Tactic, need_true, rule
from .intervals import Span, end_value, smooth_on, split
from .session import NotShown
from .terms import Term, all_of, conjuncts, fresh_name, implies, relation, substitute, var


def order_preserved(function: Term, name: str, domain: Span, strictly: bool) -> Term:
    """The definition of an increasing function, in two further variables."""
    taken = function.free | domain.formula(name).free
    first, second = (var(fresh_name(f"{name}_{place}", taken)) for place in (1, 2))
    inside = (
        part
        for point in (first, second)
        for part in conjuncts(substitute(domain.formula(name), {name: point}))
    )
    low, high = (substitute(function, {name: point}) for point in (first, second))
    return implies(
        all_of(*inside, relation(first, "<", second)), relation(low, "<" if strictly else "<=", high)
    )


@rule("first derivative")
def increasing(
    context: Context,
    function: Term,
    name: str,
    domain: Span,
    cuts: Sequence[Term],
    strictly: bool,
    tactic: Tactic,
) -> Shown:
    """Its slope is > 0 (or >= 0) on each piece, and it does not drop at a cut or at an end of the domain."""
    statement = order_preserved(function, name, domain, strictly)
    if not context.free.isdisjoint(statement.free - function.free - domain.formula(name).free):
        raise NotShown
    spans, parts = split(context, name, domain, cuts), []
    for place, span in enumerate(spans):
        inside, body = smooth_on(context, function, name, span)
        parts.append(
            need_true(inside, relation(derivative(body, name), ">" if strictly else ">=", 0), tactic)
        )
        ends = (
            (span.lower, 1, place > 0 or domain.has_lower),
            (span.upper, -1, place < len(cuts) or domain.has_upper),
        )
        for point, side, included in ends:
            if included:
                limit = end_value(context, body, name, point, side)
                if is_infinite(limit):
                    raise NotShown
                value = substitute(function, {name: point})
                parts.append(need_true(context, relation(limit, ">=" if side > 0 else "<=", value), tactic))
    return Shown(statement, tuple(cuts), tuple(parts))


@rule("increasing function")
def same_order(
    context: Context,
    goal: Term,
    function: Term,
    name: str,
    domain: Span,
    cuts: Sequence[Term],
    tactic: Tactic,
) -> Shown:
    """u < v exactly when g(u) < g(v), if g is strictly increasing on an interval that contains u and v."""
    if goal.op != "iff" or any(side.op != "<" for side in goal.args):
        raise NotShown
    inside = context.where_defined(goal)
    parts = [increasing(inside, function, name, domain, cuts, True, tactic)]
    for argument, value in zip(goal.args[0].args, goal.args[1].args, strict=True):
        there = {name: argument}
        parts.append(need_true(inside, substitute(domain.formula(name), there), tactic))
        parts.append(need_true(inside, relation(substitute(function, there), "=", value), tactic))
    return Shown(goal, (function,), tuple(parts))
