"""Rules for derivatives, limits, integrals and series that the assumptions alone did not resolve."""

from __future__ import annotations

from .calculus_values import Resolver
from .context import Context
from .definedness import index_range, is_infinite
from .evaluation import Undefined
from .expansions import Undetermined
from .facts import Shown, Tactic, need, need_defined, need_true, rule
from .functions import absolute
from .limits import one_sided_limit
from .session import NotShown
from .terms import INFINITY, RELATIONS, Term, relation


@rule("calculus")
def by_resolving(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """Resolving keeps the goal's truth value and its domain, and may get further in a narrower context."""
    if goal.op not in RELATIONS or any(map(is_infinite, goal.args)):
        raise NotShown
    inside, resolver = context.where_defined(goal), Resolver()
    new = resolver.resolve(inside, goal)
    if not resolver.found:
        raise NotShown
    part = need(inside.where_defined(new), new, tactic)
    return Shown(goal, tuple(resolver.found), (part,))


@rule("the terms do not tend to 0")
def by_divergence(context: Context, goal: Term, series: Term, size: Term) -> Shown:
    """The terms of a convergent series tend to 0. So if it has a sum throughout the context, while the
    absolute value of its terms is `size`, which has another limit, the context has no points.
    """
    if series.op != "sum" or series.args[2] != INFINITY or is_infinite(series.args[1]):
        raise NotShown
    inside = context.where_defined(goal)
    if series.data in inside.free or any(series.data in bound.free for bound in series.args[1:]):
        raise NotShown
    need_defined(inside, series)
    within = inside.entering(series.data, index_range(series))
    need_true(within, relation(absolute(series.args[0]), "=", size))
    try:
        end = one_sided_limit(inside, size, series.data, INFINITY, -1)
    except (Undefined, Undetermined):
        raise NotShown from None
    if not is_infinite(end):
        need_true(inside, relation(end, "!=", 0))
    return Shown(goal, (series,))
