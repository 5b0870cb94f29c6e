"""The minimisers of a loss's expectation, under every distribution of its outcome at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .context import Context
from .definedness import is_infinite
from .differentiation import derivative
from .facts import Tactic, holds, need_true, recorded
from .families import lies_in
from .intervals import Span, end_value, smooth_on, split
from .proofs import Conclusion
from .session import NotShown
from .terms import INFINITY, MINUS_INFINITY, ONE, TRUE, Term, cases, relation, substitute, var


class Slope(NamedTuple):
    """Within the span, the loss's slope is the scale times this level."""

    span: Span
    level: Term


@dataclass(frozen=True)
class Elicited(Conclusion):
    """Let the outcome meet the premises almost surely, and the loss have a finite mean at each score.

    Then the mean has a minimiser in the domain. A score there is one exactly if E[left] <= 0 <= E[right],
    except that the lower end is spared the first condition, and the upper end the second.
    """

    premises: tuple[Term, ...]
    loss: Term
    domain: Span
    scale: Term
    slopes: tuple[Slope, ...]
    left: Term
    right: Term
    is_unique: bool


@recorded
def elicited(
    context: Context,
    loss: Term,
    names: tuple[str, str],
    domain: Span,
    around: Span,
    cuts: Sequence[Term],
    scale: Term,
    tactic: Tactic,
) -> Elicited:
    """On an interval around the domain the loss is continuous. Its slope is a scale, the same for all
    outcomes and positive but for isolated zeros, times a level that never falls. So it is convex in the
    scale's antiderivative, as is its mean, whose one-sided slopes are the means of the loss's, by monotone
    convergence.

    There is a minimiser if at each open end the level has the sign that turns back, whatever the outcome.
    A second one needs the level to be flat for almost all outcomes, with mean 0: so not with one sign only.
    """
    name, outcome = names
    if any(outcome in each.free for each in (scale, *domain[:2], *around[:2])):
        raise NotShown
    split(context, name, domain, ())
    for each in lies_in(var(name), around):
        need_true(context.assuming(domain.formula(name)), each, tactic)
    inside, _ = smooth_on(context, scale, name, Span(*around[:2]))
    need_true(inside, relation(scale, ">=", 0), tactic)
    if "apply" in scale.ops | loss.ops:  # an unknown function need not be analytic
        raise NotShown
    if not holds(inside, relation(scale, ">", 0)):
        for each in (*lies_in(ONE, Span(*around[:2])), relation(substitute(scale, {name: ONE}), ">", 0)):
            need_true(context, each, tactic)
    slopes, flat_signs = [], set()
    for span in split(context, name, around, cuts):
        inside, body = smooth_on(context, loss, name, span)
        _, level = smooth_on(context, inside.simplify(derivative(body, name) / scale), name, span)
        bend = inside.simplify(derivative(level, name))
        if not holds(inside, relation(bend, ">", 0)):
            need_true(inside, relation(bend, ">=", 0), tactic)
            flat_signs.add(next((op for op in "<>" if inside.entails(relation(level, op, 0))), "="))
        for end, side in ((span.lower, 1), (span.upper, -1)):
            if end in cuts or (end == around[side < 0] and around[2 + (side < 0)]):
                limit = _finite(end_value(context, body, name, end, side))
                need_true(context, relation(limit, "=", substitute(loss, {name: end})), tactic)
        slopes.append(Slope(span, level))
    left, right = _one_sided(context, name, slopes, tactic)
    for side, slope in ((1, slopes[0]), (-1, slopes[-1])):
        _check_end(context, name, domain, around, side, slope, left if side < 0 else right, tactic)
    is_unique = flat_signs in (set(), {"<"}, {">"})
    return Elicited(context.premises, loss, domain, scale, tuple(slopes), left, right, is_unique)


def _finite(value: Term) -> Term:
    if is_infinite(value):
        raise NotShown
    return value


def _one_sided(context: Context, name: str, slopes: Sequence[Slope], tactic: Tactic) -> tuple[Term, Term]:
    """The level's limits from the left and from the right, which must not drop at a cut."""
    position, sides = var(name), (list[tuple[Term, Term]](), list[tuple[Term, Term]]())
    for (span, before), (_, after) in pairwise(slopes):
        cut = span.upper
        limits = [
            _finite(end_value(context, each, name, cut, side)) for each, side in ((before, -1), (after, 1))
        ]
        need_true(context, relation(limits[0], "<=", limits[1]), tactic)
        for found, limit in zip(sides, limits, strict=True):
            if context.shows(relation(substitute(before, {name: cut}), "=", limit)):
                found.append((before, relation(position, "<=", cut)))
                continue
            found.append((before, relation(position, "<", cut)))
            if not context.shows(relation(substitute(after, {name: cut}), "=", limit)):
                found.append((limit, relation(position, "=", cut)))
    last = slopes[-1].level
    left, right = (
        cases(*each, (last, TRUE)) if any(value != last for value, _ in each) else last for each in sides
    )
    return left, right


def _check_end(
    context: Context,
    name: str,
    domain: Span,
    around: Span,
    side: int,
    slope: Slope,
    inward: Term,
    tactic: Tactic,
) -> None:
    """At a closed end the inward level is what its formula says. At an open one, it leads back in."""
    end = domain[:2][side < 0]
    is_outermost = end == around[side < 0]
    there, turns_back = substitute(inward, {name: end}), "<" if side > 0 else ">"
    outermost = context.assuming(slope.span.formula(name))
    if (
        is_outermost
        and not domain[2 + (side < 0)]
        and outermost.entails(relation(slope.level, turns_back, 0))
    ):
        return
    for each in () if is_outermost else lies_in(_finite(end), Span(*around[:2])):
        need_true(context, each, tactic)
    limit = end_value(context, slope.level, name, end, side) if is_outermost else there
    if domain[2 + (side < 0)]:
        need_true(context, relation(_finite(limit), "=", there), tactic)
    elif limit != (MINUS_INFINITY if side > 0 else INFINITY):
        need_true(context, relation(_finite(limit), turns_back, 0), tactic)
