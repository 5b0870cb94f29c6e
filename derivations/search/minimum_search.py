"""The search for a global minimum: where to cut the domain, and where to split the parameters' range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from ..kernel import (
    FALSE,
    HALF,
    ZERO,
    Fact,
    NotShown,
    Span,
    Term,
    add,
    derivative,
    is_infinite,
    relation,
    rules,
    smoothness,
    substitute,
    var,
)
from ..kernel.rules import (
    NEGATIVE,
    POSITIVE,
    Contender,
    Context,
    Minimum,
    Shape,
    Undetermined,
    half_line,
    least,
    mirrored,
    reflected,
    survey,
)
from .comparisons import DEPTH, Comparer
from .decision import prover_of
from .factor_queries import factored
from .piece_tactics import tactic_for
from .roots import boundaries, roots
from .sampling import approximate, as_rational
from .slopes import Slopes, Winding

_MOST_SPLITS = 6
_Pieces = tuple[tuple[Span, Shape], ...]


class Region(NamedTuple):
    """A part of the parameters' range, and the kernel's judgement on it."""

    conditions: tuple[Term, ...]
    context: Context
    minimum: Minimum
    pieces: _Pieces
    center: Term | None = None  # if the pieces cover one side of this, and a mirror image the other


class Landscape:
    """`pivot` is the parameter in which the objective is linear, and in which conditions are best stated."""

    def __init__(
        self,
        context: Context,
        objective: Term,
        name: str,
        domain: Span,
        pivot: str | None = None,
    ) -> None:
        self.context, self.prover = context, prover_of(context.session)
        self.objective, self.name, self.domain = objective, name, domain
        self.pivot, self.comparer = pivot, Comparer(self.prover, pivot)

    def tactic(self, context: Context, goal: Term) -> Fact | None:
        """Without its positive factors, a level's slope is the same in every region: one proof serves all."""
        if self.name in goal.free and goal.op == ">=" and goal.args[1] == ZERO:
            with suppress(NotShown):
                return rules.rearranged(context, goal, self._widely, factored(context, goal.args[0]).positive)
        return tactic_for(self.name, self.pivot, context, goal)

    def _widely(self, context: Context, goal: Term) -> Fact | None:
        def is_common(premise: Term) -> bool:
            is_bound = var(self.name) in premise.args
            return premise.free <= goal.free and (is_bound or premise in self.context.premises)

        return self.prover.search(context.keeping(is_common), goal, DEPTH)

    def regions(self, conditions: tuple[Term, ...] = ()) -> Iterator[Region]:
        context = self.context.assuming(*conditions)
        try:
            yield self._region(conditions, context)
            return
        except Undetermined as undetermined:
            unsettled = undetermined.condition
        if len(conditions) >= _MOST_SPLITS:
            raise NotShown
        for alternative in self.comparer.alternatives(context, unsettled):
            if not self.prover.search(context.assuming(alternative), FALSE, 0):
                yield from self.regions((*conditions, alternative))

    def kinks(self, context: Context, domain: Span | None = None) -> list[Term]:
        """Where the objective may fail to be smooth."""
        domain, name = domain or self.domain, self.name
        inside = context.assuming(domain.formula(name))
        found: list[Term] = []
        for condition in smoothness(self.objective, frozenset((name,))):
            if not inside.entails(condition, 0):
                edges = (root for gap in boundaries(condition) for root in roots(context, gap, name))
                found += (at for at in edges if not context.shows(substitute(condition, {name: at}), 0))
        return self.comparer.ordered(context, domain, found)

    def pauses(self, context: Context) -> list[Term]:
        """The kinks, and the places where the slope may vanish."""
        zeros = roots(context, derivative(self.objective, self.name), self.name)
        return self.comparer.ordered(context, self.domain, [*self.kinks(context), *zeros])

    def _region(self, conditions: tuple[Term, ...], context: Context) -> Region:
        try:
            return Region(conditions, context, *self._minimum(context, self.domain))
        except Winding:
            context.session.remark(
                "the slope changes sign more than once, at places that have no closed form"
            )
            if self.domain != Span():
                raise
        for center in (ZERO, HALF):
            if (side := self._better_side(context, center)) is not None:
                half, pieces = self._minimum(context, half_line(center, side or 1), may_bend=True)
                whole = mirrored(context, half, center, side or 1, side == 0, self.tactic)
                return Region(conditions, context, whole, pieces, center)
        raise NotShown

    def _better_side(self, context: Context, center: Term) -> int | None:
        """The side of the centre whose points seem to beat their mirror images; 0 if they are as good."""
        beyond = context.assuming(relation(var(self.name), ">", center))
        gain = beyond.simplify(reflected(self.objective, self.name, center) - self.objective)
        if gain == ZERO:
            return 0
        for factor, _ in factored(beyond, gain).open:
            if self.name not in factor.free:
                self.comparer.sign(context, factor)
        return {POSITIVE: 1, NEGATIVE: -1}.get(self.prover.sampled_signs(beyond, gain))

    def _minimum(self, context: Context, domain: Span, may_bend: bool = False) -> tuple[Minimum, _Pieces]:
        slopes = Slopes(self.comparer, self.name, may_bend)
        smooth = pairwise((domain.lower, *self.kinks(context, domain), domain.upper))
        pieces = tuple(
            piece for ends in smooth for piece in slopes.pieces(context, self.objective, Span(*ends))
        )
        cuts, shapes = [span.upper for span, _ in pieces[:-1]], [shape for _, shape in pieces]
        terrain = survey(context, self.objective, self.name, domain, cuts, shapes, self.tactic)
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
                signs.append(self.comparer.compare(context, value, best))
                if signs[-1] < 0:
                    break
            else:
                return [place for place, sign in enumerate(signs) if sign == 0]
        raise NotShown
