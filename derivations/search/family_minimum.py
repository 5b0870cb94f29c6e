"""The search for a global minimum over a family of any size: a separation, a multiplier and a point."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    NotShown,
    Span,
    Term,
    cases,
    conditions,
    derivative,
    is_infinite,
    log,
    relation,
    rules,
    smoothness,
    substitute,
    var,
)
from ..kernel.rules import (
    Context,
    Index,
    Optimum,
    Program,
    Reduction,
    Separation,
    Solution,
    Tactic,
    Undetermined,
)
from .comparisons import DEPTH
from .decision import prover_of
from .families import evaluated, inner_sums, signs_of_sums, sizes_of_sums
from .family_tactics import family_tactic, in_letters
from .minimum_search import Landscape
from .piece_tactics import tactic_for
from .roots import roots
from .separation import Separated, multipliers_at, normalized, separations, stationary_points

_SHARE = 0.3


class Scalar(NamedTuple):
    """The problem of one entry, in letters that stand for `values`."""

    solution: Solution
    domain: Span
    pivot: str | None
    values: dict[str, Term]


class Found(NamedTuple):
    optimum: Optimum
    scalar: Scalar | None = None


class Leader(NamedTuple):
    """An index at which `key` is greatest, and the premises that say so."""

    label: Term
    key: Term
    premises: tuple[Term, ...]


class FamilySearch:
    """`share` is an entry's weight in the objective, as a formula in the index; `pivot` is its main entry."""

    def __init__(
        self,
        context: Context,
        program: Program,
        index: Index,
        share: Term,
        pivot: Term,
        leaders: Sequence[Leader],
    ) -> None:
        self.context, self.program, self.index = context, program, index
        self.share, self.pivot, self.leaders = share, pivot, leaders
        self.name = context.fresh("t", program.objective, *(each.label for each in leaders))

    def run(self) -> Found:
        allowed = self.context.assuming(*self.program.allowed(self.index.name))
        objective = self.program.objective
        allowed = allowed.assuming(*signs_of_sums(allowed, *inner_sums(objective)))
        for form in separations(allowed, objective, self.program.family, self.index, self.name):
            for attempt in _Attempts(self, form).in_order():
                with self.context.session.share(_SHARE), suppress(NotShown, Undetermined):
                    return attempt()
        raise NotShown


class _Attempts:
    def __init__(self, search: FamilySearch, separated: Separated) -> None:
        self.search, self.separated, self.index, self.name = search, separated, search.index, search.name
        self.context, self.program = search.context, search.program
        self.hints = list(sizes_of_sums(self.context, separated.term))
        self.within = self.index.within(self.context.assuming(*self.hints))
        gauge, bounds = separated.gauge, self.program.bounds
        measure, total = separated.constraints[0] if gauge else (var(self.name), self.program.total)
        term, constant = separated.term, separated.constant
        if constant != ZERO and not (each := self.context.simplify(constant / self.program.size)).free:
            term, constant = term + each, ZERO
        self.form = Separation(self.index, self.name, term, constant, measure, total, bounds, gauge)
        self._reductions: dict[Span, Reduction] = {}

    def in_order(self) -> Iterator[Callable[[], Found]]:
        spans = [each for each in self._spans if self._is_defined_on(each)]
        rising = list(filter(self._seems_rising, spans))
        if self.form.total is None and not rising:
            yield partial(self._entry_by_entry, self.context, self.form.span, None, ZERO)
            return
        for point, multiplier in self._candidates():
            yield from (partial(self._at_equal_levels, span, point, multiplier) for span in rising)
            for span in spans if self.form.total and not rising else ():
                yield partial(self._entry_by_entry, self.context, span, point, multiplier)
        if self.form.total is None:
            yield partial(self._entry_by_entry, self.context, self.form.span, None, ZERO)
        elif rising:
            yield partial(self._at_a_level, rules.at_some_level, rising[-1])
            yield partial(self._at_a_level, rules.at_or_above_a_level, rising[-1])
        elif spans and not self.form.gauge:
            for leader, low in product(self.search.leaders, self._floors(spans[-1])):
                yield partial(self._at_a_corner, spans[-1], leader, low)

    @cached_property
    def _spans(self) -> list[Span]:
        """The bounds, and the narrower range that the constraint leaves an entry."""
        form, bounds = self.form, self.form.span
        tops: list[Term] = []
        if form.gauge and form.gauge.degree != ZERO:
            positive = self.within.assuming(*[relation(var(self.name), ">", 0)] * (not form.gauge.is_shift))
            tops = roots(positive, form.measure - 1, self.name, within=True)
            tops = [
                each for each in tops if form.gauge.is_shift or self.within.entails(relation(each, ">", 0))
            ]
        elif form.total and not is_infinite(bounds.lower) and is_infinite(bounds.upper):
            tops = [self.context.simplify(form.total - (self.program.size - 1) * bounds.lower)]
        return [bounds, *(bounds._replace(upper=top, has_upper=bounds.has_lower) for top in tops[:1])]

    def _is_defined_on(self, span: Span) -> bool:
        numbers, (term,), _ = in_letters(self.within.assuming(span.formula(self.name)), self.form.term)
        return all(prover_of(numbers.session).search(numbers, each, 1) for each in conditions(term))

    def _seems_rising(self, span: Span) -> bool:
        inside, name = self.within.assuming(Span(*span[:2]).formula(self.name)), self.name
        with suppress(NotShown), self.context.session.share(_SHARE / 2):
            term = inside.simplify(self.form.term)
            if all(map(inside.entails, smoothness(term, frozenset((name,))))):
                level = inside.simplify(derivative(term, name) / derivative(self.form.measure, name))
                rising = relation(inside.simplify(derivative(level, name)), ">", 0)
                numbers, (plain,), _ = in_letters(inside, rising)
                return prover_of(inside.session).search(numbers, plain, DEPTH) is not None
        return False

    def _candidates(self) -> Iterator[tuple[Term, Term]]:
        """Points, each with its multiplier: first the shares themselves, which a proper loss gives back."""
        form, separated = self.form, self.separated
        with suppress(NotShown):
            guess = self.search.share / self.index.total(self.search.share)
            if form.gauge and form.gauge.degree != ZERO:
                entry = (
                    log(self.search.share) / form.gauge.degree if form.gauge.is_shift else self.search.share
                )
                guess = normalized(form.gauge, self.index, form.measure, entry, self.name)
            if form.total == ONE:
                known = self.index.within(self.context.assuming(*signs_of_sums(self.context, guess)))
                point = evaluated(known, guess)
                if multipliers := multipliers_at(self.context, separated, point):
                    yield point, evaluated(known, -multipliers[0])
        with suppress(NotShown):
            for point, multipliers in stationary_points(self.context.assuming(*self.hints), separated):
                yield point, ZERO if not multipliers or multipliers[0] == ZERO else -multipliers[0]

    def _reduction(self, span: Span) -> Reduction:
        if span not in self._reductions:
            form = self.form._replace(span=span)
            self._reductions[span] = rules.reduced(self.context, self.program, form, family_tactic)
        return self._reductions[span]

    def _at_equal_levels(self, span: Span, point: Term, multiplier: Term) -> Found:
        hints = [*self.hints, *signs_of_sums(self.context, point, multiplier)]
        return Found(
            rules.at_equal_levels(
                self.context, self._reduction(span), point, multiplier, hints, family_tactic
            )
        )

    def _at_a_level(self, rule: Callable[[Context, Reduction, Tactic], Optimum], span: Span) -> Found:
        return Found(rule(self.context, self._reduction(span), family_tactic))

    def _entry_by_entry(self, context: Context, span: Span, point: Term | None, multiplier: Term) -> Found:
        hints = [*self.hints, *signs_of_sums(context, point or ZERO, multiplier)]
        within, lagrangian = self.index.within(context.assuming(*hints)), self.form.lagrangian(multiplier)
        numbers, (objective, lower, upper), values = in_letters(within, lagrangian, *span[:2])
        pivot = next((name for name, value in values.items() if value == self.search.pivot), None)
        domain = span._replace(lower=lower, upper=upper)
        regions = Landscape(numbers, objective, self.name, domain, pivot).regions()
        minima = [(region.conditions, region.minimum) for region in regions]
        solution = rules.assembled(numbers, minima, partial(tactic_for, self.name, pivot))
        own = rules.substituted(within, solution, values, lagrangian, family_tactic)
        reduction = self._reduction(span)
        optimum = rules.entry_by_entry(context, reduction, own, point, multiplier, hints, family_tactic)
        return Found(optimum, Scalar(solution, domain, pivot, values))

    def _floors(self, span: Span) -> list[Term]:
        """Where the entries that do not lead may rest: at their lower bound, or at a kink."""
        found = [span.lower] * span.has_lower
        with suppress(NotShown, Undetermined):
            numbers, (term,), values = in_letters(self.within, self.form.term)
            found += (
                substitute(each, values) for each in Landscape(numbers, term, self.name, span).kinks(numbers)
            )
        return [each for each in found if self.index.name not in each.free]

    def _at_a_corner(self, span: Span, leader: Leader, low: Term) -> Found:
        """The leader takes all that the others leave. The multiplier is the slope of its chord."""
        form = self.form
        context = self.context.assuming(*leader.premises).instantiated([leader.label])
        high = context.simplify((form.total or ZERO) - (self.program.size - 1) * low)
        term = self.index.at(form.term, leader.label)
        multiplier = context.simplify((form.at(term, high) - form.at(term, low)) / (high - low))
        point = cases((high, relation(var(self.index.name), "=", leader.label)), (low, TRUE))
        return self._entry_by_entry(self.context.assuming(*leader.premises), span, point, multiplier)
