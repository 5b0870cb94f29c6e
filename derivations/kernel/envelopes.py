"""The infimum of functions that are affine in a parameter is concave in it."""

from __future__ import annotations

from .context import Context
from .convexity import chord_inequality
from .definedness import is_infinite
from .facts import Shown, Tactic, need_premises, need_true, rule
from .intervals import Span, split
from .session import NotShown
from .solutions import Solution
from .terms import ONE, ZERO, Term, relation, substitute, var


def _through_0_and_1(term: Term, name: str) -> Term:
    """That the term is affine in the name."""
    first, second = (substitute(term, {name: end}) for end in (ZERO, ONE))
    return relation(term, "=", (1 - var(name)) * first + var(name) * second)


@rule("infimum of affine functions")
def convex_by_infimum(
    context: Context, function: Term, name: str, domain: Span, solution: Solution, line: Term, tactic: Tactic
) -> Shown:
    """A line less such an infimum is convex, if the set over which it is taken stays the same."""
    split(context, name, domain, ())
    inside = context.assuming(domain.formula(name))
    need_premises(inside, solution.premises)
    if name in solution.domain.free or solution.name in inside.free | line.free | function.free:
        raise NotShown
    parts = [
        need_true(inside, _through_0_and_1(line, name), tactic),
        need_true(inside.assuming(solution.domain), _through_0_and_1(solution.objective, name), tactic),
    ]
    for conditions, best in solution.parts:
        if (least := best[0].value) is None or is_infinite(least):
            raise NotShown
        parts.append(need_true(inside.assuming(*conditions), relation(function, "=", line - least), tactic))
    return Shown(chord_inequality(function, name, domain), (line,), tuple(parts))
