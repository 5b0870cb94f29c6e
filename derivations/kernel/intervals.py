"""Intervals with symbolic ends, and a function's behaviour on their pieces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .context import Context
from .definedness import conditions, continuity, is_infinite, smoothness
from .evaluation import Undefined
from .facts import need_all, need_defined, need_true
from .limits import one_sided_limit
from .session import NotShown
from .terms import FALSE, INFINITY, MINUS_INFINITY, TRUE, Term, all_of, relation, substitute, var


class Span(NamedTuple):
    lower: Term = MINUS_INFINITY
    upper: Term = INFINITY
    has_lower: bool = False
    has_upper: bool = False

    @staticmethod
    def at(point: Term) -> Span:
        return Span(point, point, True, True)

    @property
    def is_point(self) -> bool:
        return self.lower == self.upper

    def formula(self, name: str) -> Term:
        if self.is_point:
            return relation(var(name), "=", self.lower)
        above = (
            []
            if is_infinite(self.lower)
            else [relation(self.lower, "<=" if self.has_lower else "<", var(name))]
        )
        below = (
            []
            if is_infinite(self.upper)
            else [relation(var(name), "<=" if self.has_upper else "<", self.upper)]
        )
        return all_of(*above, *below)

    def is_at(self, point: Term) -> Term:
        """That it is just this point. A span with two ends has more than one."""
        return relation(self.lower, "=", point) if self.is_point and not is_infinite(self.lower) else FALSE

    def lies(self, sign: int, *, open_ended: bool = False) -> Term:
        """That all its points have this sign, 1 or -1. If `open_ended`, the end nearest 0 is left out."""
        end, included = (self.lower, self.has_lower) if sign > 0 else (self.upper, self.has_upper)
        if is_infinite(end):
            return TRUE if (end == INFINITY) == (sign > 0) else FALSE
        return relation(end, (">" if sign > 0 else "<") + ("" if included and not open_ended else "="), 0)


def split(context: Context, name: str, domain: Span, cuts: Sequence[Term]) -> list[Span]:
    """The open pieces between cuts that are shown to be defined and in strictly rising order."""
    points = [domain.lower, *cuts, domain.upper]
    finite = points[domain.lower == MINUS_INFINITY : len(points) - (domain.upper == INFINITY)]
    ends = ((domain.lower, domain.has_lower), (domain.upper, domain.has_upper))
    if name in context.free or any(is_infinite(end) and has for end, has in ends):
        raise NotShown
    for point in finite:
        if "oo" in point.ops or name in point.free:
            raise NotShown
        need_defined(context, point)
    for before, after in pairwise(finite):
        need_true(context, relation(before, "<", after))
    return [Span(*pair) for pair in pairwise(points)]


def smooth_on(context: Context, term: Term, name: str, span: Span) -> tuple[Context, Term]:
    """The context within an open span, and a smooth term that equals this one there."""
    inside, names = context.assuming(span.formula(name)), frozenset((name,))
    need_defined(inside, term)
    if not all(inside.entails(condition, 0) for condition in smoothness(term, names)):
        term = inside.simplify(term)
        need_all(inside, smoothness(term, names))
    return inside, term


def end_value(context: Context, term: Term, name: str, point: Term, side: int) -> Term:
    """The limit at an end of a span on which the term is defined: by continuity, or else by expansion."""
    if not is_infinite(point):
        needed = (substitute(part, {name: point}) for part in (*conditions(term), *continuity(term, name)))
        if all(map(context.shows, needed)):
            return substitute(term, {name: point})
    try:
        return one_sided_limit(context, term, name, point, side)
    except Undefined:
        raise NotShown from None
