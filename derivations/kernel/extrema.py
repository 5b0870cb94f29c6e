"""Judgements about a global minimum: the whole set of minimisers, and the infimum."""

from __future__ import annotations

from .context import Context
from .definedness import is_infinite
from .evaluation import Undefined
from .expansions import Undetermined
from .facts import Fact, Tactic, need_defined, need_true
from .limits import holds_on_approach, one_sided_limit
from .session import NotShown
from .terms import FALSE, MINUS_INFINITY, TRUE, Term, negate, relation, substitute


def _feasible(context: Context, goal: Term, op: str) -> Context:
    """The domain's points, at each of which the objective is defined."""
    if goal.op != op or goal.data in context.free:
        raise NotShown
    objective, domain = goal.args[:2]
    need_defined(context, domain)
    feasible = context.assuming(domain)
    need_defined(feasible, objective)
    return feasible.where_defined(objective)


def _at(context: Context, goal: Term, member: Term, term: Term) -> Term:
    if goal.data in member.free:
        raise NotShown
    need_defined(context, member)
    return substitute(term, {goal.data: member})


def minimizers(context: Context, goal: Term, member: Term, tactic: Tactic) -> Fact:
    """The minimisers over the domain are exactly the points that the formula describes.

    One member of that set is given. Every other member lies in the domain and does equally well, and every
    other point of the domain does strictly worse.
    """
    feasible = _feasible(context, goal, "argmin")
    objective, domain, chosen = goal.args
    least = _at(context, goal, member, objective)
    need_defined(context, chosen)
    need_true(context, _at(context, goal, member, chosen))
    need_true(context.assuming(chosen), domain)
    equal = need_true(feasible.assuming(chosen), relation(objective, "=", least), tactic)
    worse = need_true(feasible.assuming(negate(chosen)), relation(objective, ">", least), tactic)
    return Fact(context.premises, goal, "set of minimisers", (member,), (equal, worse))


def attained_infimum(context: Context, goal: Term, member: Term, tactic: Tactic) -> Fact:
    """No point of the domain does better than the value, and the given one reaches it."""
    feasible = _feasible(context, goal, "infimum")
    objective, domain, value, attained = goal.args
    if attained != TRUE or goal.data in value.free:
        raise NotShown
    need_true(context, _at(context, goal, member, domain))
    reached = need_true(context, relation(_at(context, goal, member, objective), "=", value), tactic)
    bound = need_true(feasible, relation(objective, ">=", value), tactic)
    return Fact(context.premises, goal, "least value", (member,), (reached, bound))


def unattained_infimum(context: Context, goal: Term, point: Term, side: int, tactic: Tactic) -> Fact:
    """Every point of the domain does strictly worse than the value, which is a limit within the domain."""
    feasible = _feasible(context, goal, "infimum")
    objective, domain, value, attained = goal.args
    if attained != FALSE or goal.data in value.free or side not in (1, -1):
        raise NotShown
    try:
        inside = holds_on_approach(context, domain, goal.data, point, side)
        approached = one_sided_limit(context, objective, goal.data, point, side)
    except (Undefined, Undetermined):
        raise NotShown from None
    if not inside or (
        (is_infinite(value) or is_infinite(approached)) and not value == approached == MINUS_INFINITY
    ):
        raise NotShown
    parts: tuple[Fact, ...] = ()
    if not is_infinite(value):
        reached = need_true(context, relation(approached, "=", value), tactic)
        parts = (reached, need_true(feasible, relation(objective, ">", value), tactic))
    return Fact(context.premises, goal, "limit of the values", (point,), parts)
