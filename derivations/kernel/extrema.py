"""Judgements about a global minimum: the whole set of minimisers, and the infimum.

The domain is cut into open pieces on each of which the objective is smooth and has a known shape. The least
value is then among the values at the cuts, the flat pieces, and the limits at the lower end of each slope.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .context import Context
from .definedness import is_infinite
from .differentiation import derivative
from .facts import Shown, Tactic, need_defined, need_premises, need_true, recorded, rule
from .intervals import Span, end_value, smooth_on, split
from .proofs import Conclusion, Fact
from .session import NotShown
from .terms import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    bind,
    conjuncts,
    negate,
    relation,
    substitute,
)


class Shape(NamedTuple):
    """The slope has this sign throughout a piece; or, with `scale`, it changes once to this sign."""

    sign: int
    scale: Term | None = None
    is_steady: bool = True  # whether slope/scale is monotone
    within: Span | None = None  # a run of pieces, this one among them, on which the objective is smooth


class Contender(NamedTuple):
    """A place where the infimum may lie."""

    span: Span
    value: Term | None  # None at the bottom of a valley, which has no closed form
    side: int = 0  # if not 0, the value is only approached, from this side of the span's one point
    level: Term | None = None  # negative in the span up to a valley's bottom, and positive after it

    def members(self, name: str) -> Term:
        within = self.span.formula(name)
        return within if self.level is None else all_of(*conjuncts(within), relation(self.level, "=", 0))

    def lies(self, sign: int, name: str) -> Term:
        """A formula that holds exactly when all of it, or the tail of the approach, has this sign."""
        if sign == 0 and self.level is None:
            return FALSE if self.side else self.span.is_at(ZERO)
        if sign == 0:
            return all_of(negate(self.lies(1, name)), negate(self.lies(-1, name)))
        beyond = self.span.lies(sign, open_ended=self.side == sign)
        if self.level is None:
            return beyond
        at_zero = relation(substitute(self.level, {name: ZERO}), "<" if sign > 0 else ">", 0)
        return any_of(beyond, all_of(negate(self.span.lies(-sign)), at_zero))


@dataclass(frozen=True)
class Terrain(Conclusion):
    """Wherever the premises hold, every place that is not a contender does no better than one that is."""

    premises: tuple[Term, ...]
    objective: Term
    name: str
    domain: Span
    contenders: tuple[Contender, ...]
    slopes: tuple[Fact, ...]


class _Piece(NamedTuple):
    span: Span
    body: Term
    high: tuple[bool, bool]  # at which ends it is strictly above some of its own values
    level: Term | None


def _shaped(
    context: Context, objective: Term, name: str, span: Span, shape: Shape, tactic: Tactic
) -> tuple[_Piece, list[Fact]]:
    """A smooth function is monotone, or constant, as the sign of its slope says (the mean value theorem).

    It turns just once if its slope is a positive scale times a level that crosses 0 just once.
    """
    around, body = smooth_on(context, objective, name, Span(*(shape.within or span)[:2]))
    inside = around.assuming(span.formula(name))
    slope, op = derivative(body, name), {1: ">", -1: "<", 0: "="}[shape.sign]
    if shape.scale is None:
        fact = need_true(inside, relation(slope, op, 0), tactic)
        return _Piece(span, body, (shape.sign < 0, shape.sign > 0), None), [fact]
    if shape.sign == 0:
        raise NotShown
    facts = [need_true(inside, relation(shape.scale, ">", 0), tactic)]
    _, level = smooth_on(context, inside.simplify(slope / shape.scale * shape.sign), name, span)
    facts += _crosses_once(context, level, name, span, shape.is_steady, tactic)
    is_valley = shape.sign > 0
    return _Piece(span, body, (is_valley, is_valley), level if is_valley else None), facts


def _crosses_once(
    context: Context, level: Term, name: str, span: Span, is_steady: bool, tactic: Tactic
) -> list[Fact]:
    """An analytic function that starts below 0 and ends above it has one zero, if it never falls or if it
    rises wherever it is 0. At a finite end where it tends to 0, its slope tells its sign nearby.
    """
    if "apply" in level.ops:  # an unknown function need not be analytic
        raise NotShown
    inside = context.assuming(span.formula(name))
    slope = inside.simplify(derivative(level, name))
    rising = (
        relation(slope, ">=", 0) if is_steady else any_of(relation(level, "!=", 0), relation(slope, ">", 0))
    )
    facts = [need_true(inside, rising, tactic)]
    for end, side, infinity in ((span.lower, 1, MINUS_INFINITY), (span.upper, -1, INFINITY)):
        value = end_value(context, level, name, end, side)
        if not (is_infinite(end) or is_infinite(value)) and context.entails(relation(value, "=", 0), 0):
            value = end_value(context, slope, name, end, side)
            facts.append(need_true(context, relation(value, "<", 0), tactic))
        elif value != infinity:
            facts.append(need_true(context, relation(value, "<" if side > 0 else ">", 0), tactic))
    return facts


@recorded
def survey(
    context: Context,
    objective: Term,
    name: str,
    domain: Span,
    cuts: Sequence[Term],
    shapes: Sequence[Shape],
    tactic: Tactic,
) -> Terrain:
    """The places where the infimum may lie, if the objective is defined throughout the domain and has these
    shapes between the cuts. A place is left out only if it is no lower than the top of an adjacent slope,
    or is a limit no lower than the value at that point.

    May raise Undetermined, when a limit depends on a case distinction.
    """
    spans = split(context, name, domain, cuts)
    points = [domain.lower, *cuts, domain.upper]
    for place, shape in enumerate(shapes):
        run = shape.within
        if run and (run.lower not in points[: place + 1] or run.upper not in points[place + 1 :]):
            raise NotShown
    shaped = [
        _shaped(context, objective, name, span, shape, tactic)
        for span, shape in zip(spans, shapes, strict=True)
    ]
    pieces = [piece for piece, _ in shaped]
    included = [domain.has_lower, *(True for _ in cuts), domain.has_upper]
    values = [
        substitute(objective, {name: point}) if has else None
        for point, has in zip(points, included, strict=True)
    ]
    # Strictly inside a smooth run, the objective is defined and continuous.
    plain = {
        place
        for place, shape in enumerate(shapes)
        if shape.within and place > 0 and shape.within.lower != points[place]
    }
    for place, defined in enumerate(values):
        if defined and place not in plain:
            need_defined(context, defined)

    def limit_at(place: int, side: int) -> Term:
        if place in plain:
            return substitute(objective, {name: points[place]})
        return end_value(context, pieces[place - (side < 0)].body, name, points[place], side)

    def at_least(value: Term, other: Term | None) -> bool:
        if other is None or is_infinite(value) or is_infinite(other):
            return value == INFINITY
        return value == other or context.entails(relation(value, ">=", other))

    def is_beaten(value: Term, place: int, sides: tuple[int, ...]) -> bool:
        """Whether it is no lower than the top of a slope that starts at this point."""
        high = (
            side
            for side in sides
            if 0 <= place - (side < 0) < len(pieces) and pieces[place - (side < 0)].high[side < 0]
        )
        return any(at_least(value, limit_at(place, side)) for side in high)

    found: list[Contender] = []
    for place, (point, value) in enumerate(zip(points, values, strict=True)):
        if value is not None and not is_beaten(value, place, (1, -1)):
            found.append(Contender(Span.at(point), value))
        if place == len(pieces):
            break
        piece = pieces[place]
        if piece.level is not None:
            found.append(Contender(piece.span, None, level=piece.level))
        elif shapes[place].sign == 0:
            flat = limit_at(place, 1)
            if not (is_beaten(flat, place, (-1,)) or is_beaten(flat, place + 1, (1,))):
                found.append(Contender(piece.span, flat))
        else:
            for end, side in ((place, 1), (place + 1, -1)):
                if not piece.high[side < 0]:
                    low = limit_at(end, side)
                    if not (at_least(low, values[end]) or is_beaten(low, end, (-side,))):
                        found.append(Contender(Span.at(points[end]), low, side))
    slopes = tuple(fact for _, facts in shaped for fact in facts)
    return Terrain(context.premises, objective, name, domain, tuple(found), slopes)


@dataclass(frozen=True)
class Minimum(Conclusion):
    """Every sequence whose values tend to the infimum has a subsequence that tends to one of `best`."""

    premises: tuple[Term, ...]
    best: tuple[Contender, ...]
    argmin: Shown
    infimum: Shown | None  # None where its value has no closed form

    @property
    def attained(self) -> tuple[Contender, ...]:
        return tuple(each for each in self.best if not each.side)


@recorded
def least(context: Context, terrain: Terrain, winners: Collection[int], tactic: Tactic) -> Minimum:
    """The winners have one value, and every other contender has a strictly greater one."""
    need_premises(context, terrain.premises)
    if terrain.name in context.free:
        raise NotShown
    best = [each for place, each in enumerate(terrain.contenders) if place in winners]
    if not best:
        raise NotShown
    value, parts = best[0].value, list(terrain.slopes)
    for place, other in enumerate(terrain.contenders):
        if other is best[0]:
            continue
        if value is None or other.value is None:
            raise NotShown
        if is_infinite(value) or is_infinite(other.value):
            if value != MINUS_INFINITY or (other.value == value) != (place in winners):
                raise NotShown
        else:
            parts.append(
                need_true(context, relation(other.value, "=" if place in winners else ">", value), tactic)
            )
    best = _joined(best)
    name, domain = terrain.name, terrain.domain.formula(terrain.name)
    members = any_of(*(each.members(name) for each in best if not each.side))

    def shown(op: str, *rest: Term) -> Shown:
        return Shown(bind(op, name, terrain.objective, domain, *rest), (), tuple(parts))

    infimum = None if value is None else shown("infimum", value, FALSE if members == FALSE else TRUE)
    return Minimum(context.premises, tuple(best), shown("argmin", members), infimum)


@rule("piece by piece")
def minimizers(context: Context, minimum: Minimum) -> Shown:
    """A minimum gives the set of minimisers wherever its premises hold."""
    need_premises(context, minimum.premises)
    return minimum.argmin


def _joined(contenders: list[Contender]) -> list[Contender]:
    """With spans that meet made into one."""
    joined = contenders[:1]
    for each in contenders[1:]:
        last, span = joined[-1], each.span
        if (
            not (last.side or each.side)
            and last.span.upper == span.lower
            and last.span.has_upper != span.has_lower
        ):
            joined[-1] = last._replace(
                span=Span(last.span.lower, span.upper, last.span.has_lower, span.has_upper)
            )
        else:
            joined.append(each)
    return joined
