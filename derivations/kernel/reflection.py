"""From the minimum on a half-line to the minimum on the whole line, by comparing mirror images."""

from __future__ import annotations

from .context import Context
from .definedness import continuity, is_infinite
from .extrema import Contender, Minimum, minimizers
from .facts import Shown, Tactic, need_all, need_defined, need_true, recorded
from .intervals import Span
from .session import NotShown
from .terms import INFINITY, MINUS_INFINITY, TRUE, Term, any_of, bind, relation, substitute, var


def half_line(center: Term, side: int) -> Span:
    return Span(center, has_lower=True) if side > 0 else Span(upper=center, has_upper=True)


def reflected(term: Term, name: str, center: Term) -> Term:
    return substitute(term, {name: 2 * center - var(name)})


@recorded
def mirrored(
    context: Context, half: Minimum, center: Term, side: int, is_even: bool, tactic: Tactic
) -> Minimum:
    """The objective is continuous, and on one side of the centre its least value is at finitely many points.

    If each point of that side does better than its mirror image, those are all the minimisers. If each does
    equally well, their images are minimisers too.
    """
    statement = half.argmin.statement
    name, (objective, domain) = statement.data, statement.args[:2]
    if center.op != "num" or domain != half_line(center, side).formula(name):
        raise NotShown
    if name in context.free:
        raise NotShown
    if any(each.side or not (each.level or each.span.is_point) for each in half.best):
        raise NotShown
    on_half = minimizers(context, half)
    need_defined(context, objective)
    need_all(context, continuity(objective, name))
    beyond = context.assuming(relation(var(name), ">" if side > 0 else "<", center))
    comparison = relation(objective, "=" if is_even else "<", reflected(objective, name, center))
    parts = (on_half, need_true(beyond, comparison, tactic))
    images = (_image(each, name, center) for each in half.best if is_even and each.span != Span.at(center))
    best = (*half.best, *images)

    def shown(op: str, *rest: Term) -> Shown:
        return Shown(bind(op, name, objective, TRUE, *rest), (center,), parts, "mirror image")

    value = best[0].value
    members = any_of(*(each.members(name) for each in best))
    return Minimum(
        context.premises,
        best,
        shown("argmin", members),
        None if value is None else shown("infimum", value, TRUE),
    )


def _image(contender: Contender, name: str, center: Term) -> Contender:
    def across(end: Term) -> Term:
        if is_infinite(end):
            return MINUS_INFINITY if end == INFINITY else INFINITY
        return 2 * center - end

    lower, upper, has_lower, has_upper = contender.span
    span = Span(across(upper), across(lower), has_upper, has_lower)
    return Contender(span, contender.value, 0, contender.level and -reflected(contender.level, name, center))
