"""The search for a global minimum: where to cut the domain, and where to split the range of the parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cmp_to_key, partial
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from ..kernel import rules
from ..kernel.context import Context
from ..kernel.definedness import conditions, is_infinite, smoothness
from ..kernel.derivative import derivative
from ..kernel.evaluation import ALLOWED, NEGATIVE, NIL, POSITIVE, possible_signs
from ..kernel.expansions import Undetermined
from ..kernel.extrema import Contender, Minimum, Shape, least, survey
from ..kernel.facts import Fact
from ..kernel.session import NotShown
from ..kernel.spans import Span, end_value
from ..kernel.terms import (
    FALSE,
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add,
    mul,
    negate,
    num,
    relation,
    substitute,
    subterms,
    var,
)
from .decision import prover_of
from .roots import boundaries, roots
from .sampling import Values, approximate, as_rational
from .shapes import factored, parts_of

_MOST_SPLITS = 6
_DEPTH = 4
_OPS = {1: ">", -1: "<", 0: "="}
_PLACES = [fmpq(n, 1000) for n in (500, 1, 20, 150, 330, 670, 850, 980, 999)]


class Region(NamedTuple):
    """A part of the parameters' range, and the kernel's judgement on it."""

    conditions: tuple[Term, ...]
    context: Context
    minimum: Minimum
    pieces: tuple[tuple[Span, Shape], ...]


def tactic_for(name: str, context: Context, goal: Term) -> Fact | None:
    """The prover, with one more idea for claims about a piece of this variable's range."""
    prover = prover_of(context.session)
    with suppress(NotShown):
        return rules.directly(context, goal, 1)
    # Measured from an end that is a logarithm, the exponentials become algebraic.
    ends = (p.args[p.args[0] == var(name)] for p in context.premises if p.op == "<" and var(name) in p.args)
    for end in ends if name in goal.free else ():
        if any(part.op == "call" and part.data != "tan" for part in subterms(end)):
            with suppress(NotShown):
                return rules.by_offset(context, goal, name, end, prover.at(0))
    return prover.search(context, goal, _DEPTH)


class Landscape:
    """`pivot` is the parameter in which the objective is linear, and in which conditions are best stated."""

    def __init__(
        self,
        context: Context,
        objective: Term,
        name: str,
        domain: Span,
        pivot: str | None = None,
        hints: tuple[Term, ...] = (),
    ) -> None:
        self.context, self.prover = context, prover_of(context.session)
        self.objective, self.name, self.domain, self.pivot, self.hints = objective, name, domain, pivot, hints
        self.tactic = partial(tactic_for, name)

    def regions(self, conditions: tuple[Term, ...] = ()) -> Iterator[Region]:
        context = self.context.assuming(*conditions)
        try:
            yield Region(conditions, context, *self._minimum(context))
            return
        except Undetermined as undetermined:
            unsettled = undetermined.condition
        if len(conditions) >= _MOST_SPLITS:
            raise NotShown
        for alternative in self._alternatives(context, unsettled):
            if not self.prover.search(context.assuming(alternative), FALSE, 0):
                yield from self.regions((*conditions, alternative))

    def sign(self, context: Context, gap: Term) -> int:
        """The one sign that a term has throughout the context."""
        known = {POSITIVE: 1, NEGATIVE: -1, NIL: 0}.get(
            context.run(lambda f: f.signs.quick_ratio(f.ratio(gap)))
        )
        if known is not None:
            return known
        seen = self.prover.sampled_signs(context, gap)
        options = {POSITIVE: (1,), NEGATIVE: (-1,), 0: (0, 1, -1)}.get(seen, ())
        for depth in (0, _DEPTH):
            for sign in options:
                if self.prover.search(context, relation(gap, _OPS[sign], 0), depth):
                    return sign
            if self._threshold(context, gap) is not None:
                break
        raise Undetermined(relation(gap, ">", 0))

    def compare(self, context: Context, left: Term, right: Term) -> int:
        if left == right:
            return 0
        if is_infinite(left) or is_infinite(right):
            return 1 if left == INFINITY or (is_infinite(right) and right != INFINITY) else -1
        return self.sign(context, left - right)

    def _is_defined(self, context: Context, term: Term) -> bool:
        for condition in conditions(term):
            if not context.entails(condition):
                if condition.op in RELATIONS:
                    sign = self.sign(context, condition.args[0] - condition.args[1])
                    if not ALLOWED[condition.op] & (NIL, POSITIVE, NEGATIVE)[sign]:
                        return False
                elif not self.prover.search(context, condition, 1):
                    return False
        return True

    def _threshold(self, context: Context, gap: Term) -> tuple[Term, Term] | None:
        """A parameter, and a value of it within the context at which the gap may vanish."""
        plain = context.simplify(gap)
        for name in sorted(plain.free, key=lambda each: (each != self.pivot, each)):
            for root in (*roots(context, plain, name), *self._guessed_roots(context, plain, name)):
                if all(map(context.shows, conditions(root))) and not any(
                    self.prover.search(context, relation(var(name), op, root), 0) for op in ("<", ">", "=")
                ):
                    return var(name), root
        return None

    def _guessed_roots(self, context: Context, gap: Term, name: str) -> list[Term]:
        half = num(1, 2)
        return [half] if name == self.pivot and context.constant(substitute(gap, {name: half})) == 0 else []

    def _alternatives(self, context: Context, condition: Term) -> list[Term]:
        if condition.op not in RELATIONS:
            return [condition, negate(condition)]
        gap = condition.args[0] - condition.args[1]
        sides = self._threshold(context, gap)
        if sides is None and self.prover.sampled_signs(context, gap) != NEGATIVE | POSITIVE:
            raise NotShown
        left, right = sides or (context.simplify(gap), ZERO)
        return [relation(left, op, right) for op in ("<", "=", ">")]

    def _ordered(self, context: Context, span: Span, points: list[Term]) -> list[Term]:
        """Those that are defined and strictly inside the span, each once, in rising order."""
        inside = [
            point
            for point in dict.fromkeys(points)
            if self._is_defined(context, point)
            and self.compare(context, span.lower, point) < 0
            and self.compare(context, point, span.upper) < 0
        ]
        inside.sort(key=cmp_to_key(lambda a, b: self.compare(context, a, b)))
        return inside[:1] + [
            after for before, after in pairwise(inside) if self.compare(context, before, after)
        ]

    def kinks(self, context: Context) -> list[Term]:
        """Where the objective may fail to be smooth."""
        inside = context.assuming(self.domain.formula(self.name))
        doubtful = (
            c for c in smoothness(self.objective, frozenset((self.name,))) if not inside.entails(c, 0)
        )
        gaps = dict.fromkeys(gap for c in doubtful for gap in boundaries(c) if self.name in gap.free)
        return self._ordered(
            context, self.domain, [root for gap in gaps for root in roots(context, gap, self.name)]
        )

    def _minimum(self, context: Context) -> tuple[Minimum, tuple[tuple[Span, Shape], ...]]:
        smooth = pairwise((self.domain.lower, *self.kinks(context), self.domain.upper))
        pieces = tuple(piece for ends in smooth for piece in self._shapes(context, Span(*ends)))
        cuts, shapes = [span.upper for span, _ in pieces[:-1]], [shape for _, shape in pieces]
        terrain = survey(context, self.objective, self.name, self.domain, cuts, shapes, self.tactic)
        return least(context, terrain, self._winners(context, terrain.contenders), self.tactic), pieces

    def _winners(self, context: Context, contenders: tuple[Contender, ...]) -> list[int]:
        values = [each.value for each in contenders if each.value]
        if len(contenders) == 1 or len(values) < len(contenders):
            return [0]
        samples = self.prover.samples(context, add(*(value for value in values if not is_infinite(value))))

        def height(value: Term) -> tuple[bool, fmpq]:
            guess = as_rational(approximate(context.session, value, samples[0])) if samples else None
            return not is_infinite(value), guess or fmpq(0)

        # Comparing only with the likeliest winner avoids splits between those that lose anyway.
        for best in sorted(values, key=height):
            signs = []
            for value in values:
                signs.append(self.compare(context, value, best))
                if signs[-1] < 0:
                    break
            else:
                return [place for place, sign in enumerate(signs) if sign == 0]
        raise NotShown

    def _shapes(self, context: Context, span: Span) -> list[tuple[Span, Shape]]:
        """Cut a smooth piece until the slope has one sign, or one turn, on each part."""
        inside = context.assuming(span.formula(self.name))
        slope = inside.simplify(derivative(inside.simplify(self.objective), self.name))
        for factor, _ in factored(inside, slope).open:
            if self.name not in factor.free:
                self.sign(context, factor)
        if inside.run(lambda form: form.signs.quick_ratio(form.ratio(slope))).bit_count() == 1:
            return [(span, Shape(self.sign(inside, slope)))]
        zeros: list[Term] = []
        for more in self._zeros(context, inside, slope):
            zeros += (zero for zero in more if self._may_vanish(context, slope, zero))
            parts = [
                Span(*ends)
                for ends in pairwise((span.lower, *self._ordered(context, span, zeros), span.upper))
            ]
            seen = [self._seen(context, slope, part) for part in parts]
            if NEGATIVE | POSITIVE not in seen:
                return [
                    (part, self._straight(context, slope, part, signs))
                    for part, signs in zip(parts, seen, strict=True)
                ]
        if self.pivot is None:
            raise NotShown
        at_ends = [inside.simplify(substitute(slope, {self.pivot: end})) for end in (ZERO, ONE)]
        poles = [root for each in at_ends for root in self._roots_within(inside, each)]
        parts = [
            Span(*ends) for ends in pairwise((span.lower, *self._ordered(context, span, poles), span.upper))
        ]
        return [(part, self._turn(context, slope, at_ends[1], part)) for part in parts]

    def _zeros(self, context: Context, inside: Context, slope: Term) -> Iterator[list[Term]]:
        if self.hints:
            yield list(self.hints)
        yield self._roots_within(inside, slope)
        unclear = mul(*(factor for factor, _ in factored(inside, slope).open if self.name in factor.free))
        kinds = {part.term.op for part in parts_of(inside, unclear) if self.name in part.term.free}
        if len(kinds) == 1 and not any(part.is_call("log") for part in parts_of(inside, unclear)):
            yield self.prover.from_sympy(context, "solve", unclear, self.name)

    def _roots_within(self, inside: Context, term: Term) -> list[Term]:
        return roots(inside, term, self.name, within=True)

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
        for sign, op in _OPS.items():
            if self.tactic(inside, relation(slope, op, 0)):
                return Shape(sign)
        raise NotShown

    def _turn(self, context: Context, slope: Term, weight: Term, span: Span) -> Shape:
        """Dividing by the pivot's coefficient leaves a function of the variable, less one of the pivot."""
        seen = self._seen(context, slope, span)
        if seen != NEGATIVE | POSITIVE:
            return self._straight(context, slope, span, seen)
        scale = weight if self._seen(context, weight, span) == POSITIVE else -weight
        level = context.assuming(span.formula(self.name)).simplify(slope / scale)
        first, last = (
            self.compare(context, end_value(context, level, self.name, end, side), ZERO)
            for end, side in ((span.lower, 1), (span.upper, -1))
        )
        if (
            first * last >= 0
            or self._seen(context, derivative(level, self.name), span) == NEGATIVE | POSITIVE
        ):
            context.session.remark(
                "the slope changes sign more than once, at places that have no closed form"
            )
            raise NotShown
        return Shape(last, scale)
