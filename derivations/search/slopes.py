"""Cuts a smooth stretch of an objective into pieces on which its slope has one sign, or changes it once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from flint import fmpq

from ..kernel import (
    ONE,
    ZERO,
    NotShown,
    Span,
    Term,
    add,
    derivative,
    is_infinite,
    literal,
    mul,
    num,
    possible_signs,
    relation,
    substitute,
    subterms,
)
from ..kernel.rules import NEGATIVE, NIL, POSITIVE, Context, Shape, end_value
from .comparisons import OPS, Comparer
from .factor_queries import factored, parts_of
from .piece_tactics import tactic_for
from .roots import roots
from .sampling import Values, approximate, as_rational

_PLACES = [fmpq(n, 1000) for n in (500, 1, 20, 150, 330, 670, 850, 980, 999)]
_BOTH = NEGATIVE | POSITIVE


class Winding(NotShown):
    """The slope seems to change sign more than once, at places that have no closed form."""


class Slopes:
    """Unless `may_bend`, a level must be monotone."""

    def __init__(self, comparer: Comparer, name: str, may_bend: bool) -> None:
        self.comparer, self.prover, self.pivot = comparer, comparer.prover, comparer.pivot
        self.name, self.may_bend = name, may_bend

    def pieces(self, context: Context, objective: Term, span: Span) -> list[tuple[Span, Shape]]:
        found = self._pieces(context, objective, span)
        return [(part, shape._replace(within=span)) for part, shape in found]

    def _pieces(self, context: Context, objective: Term, span: Span) -> list[tuple[Span, Shape]]:
        inside = context.assuming(span.formula(self.name))
        slope = inside.simplify(derivative(inside.simplify(objective), self.name))
        for factor, _ in factored(inside, slope).open:
            if self.name not in factor.free:
                self.comparer.sign(context, factor)
        if inside.run(lambda form: form.signs.quick_ratio(form.ratio(slope))).bit_count() == 1:
            return [(span, Shape(self.comparer.sign(inside, slope)))]
        zeros: list[Term] = []
        for more in self._zeros(context, inside, slope):
            zeros += (zero for zero in more if self._may_vanish(context, slope, zero))
            parts = self._cut(context, span, zeros)
            seen = [self._seen(context, slope, part) for part in parts]
            if _BOTH not in seen:
                return [
                    (part, self._straight(context, slope, part, signs))
                    for part, signs in zip(parts, seen, strict=True)
                ]
        if self.pivot is None:
            return [(span, self._turn(context, slope, [ONE], span))]
        # The slopes of the two classes' losses, taken before the pivot may have been given a value.
        free = inside.keeping(lambda premise: self.pivot not in premise.free)
        whole = derivative(free.simplify(objective), self.name)
        negative, positive = (free.simplify(substitute(whole, {self.pivot: end})) for end in (ZERO, ONE))
        poles = [root for each in (negative, positive) for root in roots(free, each, self.name, within=True)]
        scales = [positive, negative - positive, ONE]
        return [(part, self._turn(context, slope, scales, part)) for part in self._cut(context, span, poles)]

    def _cut(self, context: Context, span: Span, points: list[Term]) -> list[Span]:
        inner = self.comparer.ordered(context, span, points)
        return [Span(*ends) for ends in pairwise((span.lower, *inner, span.upper))]

    def _zeros(self, context: Context, inside: Context, slope: Term) -> Iterator[list[Term]]:
        yield roots(inside, slope, self.name, within=True)
        unclear = mul(*(factor for factor, _ in factored(inside, slope).open if self.name in factor.free))
        parts = parts_of(inside, unclear)
        varying = [part for part in parts if self.name in part.term.free]
        # sympy can add nothing for one polynomial, and seldom solves a mixture of kinds.
        is_promising = len(varying) > 1 and len({part.term.op for part in varying}) == 1
        if is_promising and not any(part.is_call("log") for part in parts):
            yield list(filter(_is_readable, self.prover.from_sympy(context, "solve", unclear, self.name)))

    def _may_vanish(self, context: Context, slope: Term, zero: Term) -> bool:
        there = substitute(slope, {self.name: zero})
        values = [
            approximate(context.session, there, point) for point in self.prover.samples(context, there)[:8]
        ]
        return (
            not any(values)
            or any(v is not None and possible_signs(v) & NIL for v in values)
            or None in values
        )

    def _across(self, context: Context, term: Term, span: Span) -> Iterator[Values]:
        """Sample points of the context, each with the variable at several places in the span."""
        ends = [end for end in span[:2] if not is_infinite(end)]
        for values in self.prover.samples(context, add(substitute(term, {self.name: ZERO}), *ends))[:6]:
            low, high = (as_rational(approximate(context.session, end, values)) for end in span[:2])
            # The sign may change closer to an end than any sample comes.
            yield from ({**values, self.name: substitute(end, values)} for end in ends)
            for share in _PLACES:
                if low is not None and high is not None:
                    place = low + (high - low) * share
                else:
                    reach = share / (1 - share) if share < fmpq(9, 10) else 30 * share
                    place = (
                        low + reach
                        if low is not None
                        else high - reach
                        if high is not None
                        else 24 * share - 12
                    )
                yield {**values, self.name: num(place)}

    def _seen(self, context: Context, term: Term, span: Span) -> int:
        values = (approximate(context.session, term, point) for point in self._across(context, term, span))
        signs = {possible_signs(value) for value in values if value is not None}
        return sum(signs & {NEGATIVE, POSITIVE})

    def _straight(self, context: Context, slope: Term, span: Span, seen: int) -> Shape:
        if seen:
            return Shape(1 if seen == POSITIVE else -1)
        inside = context.assuming(span.formula(self.name))
        for sign, op in OPS.items():
            if tactic_for(self.name, self.pivot, inside, relation(slope, op, 0)):
                return Shape(sign)
        raise NotShown

    def _turn(self, context: Context, slope: Term, scales: list[Term], span: Span) -> Shape:
        """Dividing by one of the scales may leave a level that is monotone."""
        seen = self._seen(context, slope, span)
        if seen != _BOTH:
            return self._straight(context, slope, span, seen)
        inside, levels = context.assuming(span.formula(self.name)), []
        for scale in scales:
            if (sign := self._seen(context, scale, span)) in (NEGATIVE, POSITIVE):
                scale = scale if sign == POSITIVE else -scale
                level = inside.simplify(slope / scale)
                levels.append(
                    (scale, level, self._seen(context, derivative(level, self.name), span) != _BOTH)
                )
                if levels[-1][2]:
                    break
        scale, level, is_steady = levels[-1] if levels[-1][2] else levels[0]
        if not (is_steady or self.may_bend):
            raise Winding
        first, last = (self._near(context, level, *end) for end in ((span.lower, 1), (span.upper, -1)))
        if first != last and first and last:
            return Shape(last, scale, is_steady and not self.may_bend)
        if (first or last) and first * last >= 0 and (is_steady or self.may_bend):
            return Shape(first or last)
        raise Winding

    def _near(self, context: Context, level: Term, end: Term, side: int) -> int:
        """The level's sign just inside an end."""
        sign = self.comparer.compare(context, end_value(context, level, self.name, end, side), ZERO)
        if sign or is_infinite(end):
            return sign
        slope = end_value(context, derivative(level, self.name), self.name, end, side)
        return side * self.comparer.compare(context, slope, ZERO)


def _is_readable(root: Term) -> bool:
    """Cardano's nested roots tell a reader less than the equation that they solve."""
    return not any(
        part.op == "pow" and (power := literal(part.args[1])) is not None and power.q == 3 and part.size > 30
        for part in subterms(root)
    )
