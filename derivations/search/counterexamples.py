"""The search for a point that refutes a claim, or that shows it to be defined somewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ..kernel import (
    CALCULUS_OPS,
    Inspector,
    NotShown,
    Point,
    Problem,
    Ruling,
    Term,
    conjuncts,
    derivative,
    negate,
    num,
    relation,
    subterms,
)
from ..kernel.rules import gap_of
from .instances import with_constants, with_functions
from .sampling import (
    EXTREME,
    Sampler,
    Values,
    approximate,
    as_rational,
    interleaved,
    rounded,
    substitute_all,
    truth,
)

_CAREFUL_TRIES, _URGENT_TRIES = 6, 40
_DESCENT_STARTS, _DESCENT_STEPS, _SCAN = 4, 60, 300


class Hunt:
    """Tries points in stages of rising cost, and remembers what it saw."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.session = problem, problem.session
        self.sampler = Sampler(problem.context.assuming(*problem.concrete), problem.variables)
        self.admitted: Point | None = None  # meets the assumptions
        self.witness: Point | None = None  # and the claim is defined there
        self.agreed = 0
        self._tried: set[object] = set()
        self._unclear: list[Point] = []
        self._urgent_tries = _URGENT_TRIES * any("forall" in each.ops for each in problem.assumptions)
        self._simplest = self._points(self.sampler.simplest())
        self._near_misses: list[Values] = []

    def _points(self, candidates: Iterable[Values]) -> Iterator[Point]:
        if self.problem.unknown_functions:
            return with_functions(self.problem, candidates)
        return map(Point, candidates)

    def _try(self, point: Point, *, careful: bool = False) -> Ruling | None:
        key = (careful, *sorted(point.values.items(), key=lambda item: item[0]), *point.functions.items())
        if key in self._tried:
            return None
        self._tried.add(key)
        inspector = Inspector(self.session, point, careful=careful)
        outcome = self.problem.admits(inspector)
        if outcome:
            self.admitted = self.admitted or point
            for link in () if self.problem.total else self.problem.links:
                outcome = outcome and inspector.is_defined(link)
        if outcome:
            self.witness = self.witness or point
            failures = [inspector.is_true(negate(link)) for link in self.problem.links]
            if any(failures):
                return self.problem.refuted_at(point, careful=careful)
            self.agreed += not careful
            self._near_misses.append(dict(point.values))
            outcome = None if None in failures else outcome
        if outcome is None and not careful:
            if self._is_urgent(inspector):
                self._urgent_tries -= 1
                return self._try(point, careful=True)
            self._unclear.append(point)
        return None

    def _is_urgent(self, inspector: Inspector) -> bool:
        """Only a proof shows that a point meets "for all", which is worth it if the point would be news."""
        if not self._urgent_tries:
            return False
        if any(inspector.is_true(negate(link)) for link in self.problem.links):
            return True
        return self.witness is None and all(map(inspector.is_defined, self.problem.links))

    def _first(self, points: Iterable[Point], *, careful: bool = False) -> Ruling | None:
        return next(filter(None, (self._try(point, careful=careful) for point in points)), None)

    def _fails_at(self, values: Values) -> bool:
        """A quick look, on which nothing rests."""
        return bool(truth(self.session, negate(self.problem.goal), values)) and self.sampler.plausible(values)

    def _tidied(self, ruling: Ruling | None) -> Ruling | None:
        """A refutation at the simplest point that is found near the given one."""
        if ruling is None or ruling.failed is None or ruling.point.functions:
            return ruling
        with self.session.share(0.02):
            values = self.sampler.simpler(dict(ruling.point.values), self._fails_at)
            if values != ruling.point.values:
                return self.problem.refuted_at(Point(values), careful=False) or ruling
        return ruling

    def _settle_unclear(self) -> Ruling | None:
        """Ties and unresolved calculus cost far more than plain evaluation, so only a few are followed up."""
        waiting, self._unclear = self._unclear, []
        # Where an equation is unclear everywhere, it is probably true; elsewhere an unclear point is a tie.
        everywhere = len(waiting) > 2 * _CAREFUL_TRIES and self.problem.goal.ops.isdisjoint(CALCULUS_OPS)
        chosen = waiting[:: max(1, len(waiting) // 3)] if everywhere else waiting[: 2 * _CAREFUL_TRIES]
        return self._first(chosen, careful=True)

    def glance(self) -> Ruling | None:
        """The first point at which the claim is defined."""
        for point in islice(self._simplest, 12):
            if (ruling := self._try(point)) or self.witness:
                return ruling
        return None

    def if_doubtful(self) -> Ruling | None:
        """Simple points, ahead of any proof, for a claim that has jumps or fails at a generic point."""
        goal = self.problem.goal
        if self.problem.unknown_functions or not self.sampler.names:
            return None
        failing = next(filter(self._fails_at, self.sampler.generic(2)), None)
        if failing is not None:
            return self._first(islice(self._simplest, 40)) or self._tidied(self._try(Point(failing)))
        jumps = "cases" in goal.ops or ("call" in goal.ops and any(p.data == "sign" for p in subterms(goal)))
        return self._first(islice(self._simplest, 8)) if jumps else None

    def simplest_tables(self) -> Ruling | None:
        """Most false claims about unknown functions fail at once, which spares the search for a proof."""
        return self._first(islice(self._simplest, 4)) if self.problem.unknown_functions else None

    def on_equations(self) -> Ruling | None:
        """Chance does not meet the premise of "equation => conclusion", so solve it for one variable."""
        goal, sampler = self.problem.goal, self.sampler
        if goal.op not in ("implies", "iff") or self.problem.unknown_functions:
            return None
        for premise, conclusion in (goal.args, goal.args[::-1])[: 1 + (goal.op == "iff")]:
            equations = [part for part in conjuncts(premise) if part.op == "="]
            suspects = (
                Point(values)
                for values in (sampler.solutions(equations[0]) if len(equations) == 1 else ())
                if truth(self.session, negate(conclusion), values)
                and truth(self.session, premise, values) is not False
                and sampler.plausible(values)
            )
            if ruling := self._first(islice(suspects, 2), careful=True):
                return self._first(islice(self._simplest, 40)) or ruling
        return None

    def simple_points(self) -> Ruling | None:
        return self._first(islice(self._simplest, 40)) or self._tidied(
            self._first(islice(self._points(self.sampler.scattered()), 25))
        )

    def boundary_points(self) -> Ruling | None:
        problem = self.problem
        narrower = self.sampler.context.assuming(*problem.needs, negate(problem.goal))
        return self._tidied(
            self._first(islice(self._points(self.sampler.at_boundaries([problem.goal], 3)), 150))
            or self._first(self._points(self.sampler.suggested(narrower)))
            or self._settle_unclear()
        )

    def remote_points(self) -> Ruling | None:
        sampler = self.sampler
        candidates = interleaved(
            islice(sampler.scattered(EXTREME), 200),
            islice(sampler.at_boundaries([self.problem.goal], 8, closely=True), 400),
        )
        return self._tidied(
            self._first(islice(self._simplest, 200))
            or self._first(islice(self._points(candidates), 600))
            or self._settle_unclear()
        )

    def lowest_points(self) -> Ruling | None:
        """Where an inequality is nearest to failing: stationary points of its gap, and ends of descents."""
        if self.problem.unknown_functions:
            return None
        for gap in self._gaps():
            self._unclear.clear()
            ruling = (
                self._first(map(Point, self._stationary(gap)))
                or self._first(self._unclear[:_CAREFUL_TRIES], careful=True)
                or self._first(map(Point, self._descend(gap)))
            )
            if ruling:
                return self._tidied(ruling)
        return None

    def find_witness(self) -> Ruling | None:
        """Look on until the claim is seen to be defined; a refutation may turn up on the way."""
        if self.witness:
            return None
        sampler, defined = self.sampler, self.sampler.context.assuming(*self.problem.needs)
        stages: list[Callable[[], Iterable[Point]]] = [
            lambda: with_constants(self.problem, islice(sampler.simplest(), 2)),
            lambda: islice(self._simplest, 30),
            lambda: self._points(sampler.suggested(defined)),
            lambda: islice(self._points(sampler.scattered()), 100),
            lambda: islice(self._points(sampler.at_boundaries(self.problem.needs, 6)), 400),
            lambda: islice(self._points(sampler.scattered(EXTREME)), 100),
        ]
        for stage in stages:
            for point in stage():
                if (ruling := self._try(point)) or self.witness:
                    return ruling
            waiting, self._unclear = self._unclear[:_CAREFUL_TRIES], []
            for point in waiting:
                if (ruling := self._try(point, careful=True)) or self.witness:
                    return ruling
        return None

    def _gaps(self) -> Iterator[Term]:
        for link in self.problem.links if self.sampler.names else ():
            with suppress(NotShown):
                yield substitute_all(gap_of(link), self.sampler.solved)

    def _ranked(self, gap: Term) -> list[tuple[fmpq, Values]]:
        """Points tried so far, with the gap there, the least first."""
        points = self._near_misses[:120]
        if len(self.sampler.names) == 1:  # one variable can also be scanned
            steps = range(-_SCAN, _SCAN + 1)
            points += (self.sampler.completed({self.sampler.names[0]: num(k, 3)}) for k in steps)
        heights = [(h, values) for values in points if (h := self._height(gap, values)) is not None]
        return sorted(heights, key=lambda pair: pair[0])

    def _stationary(self, gap: Term) -> Iterator[Values]:
        """Move each variable in turn to an exact zero of the slope along it."""
        for _, values in self._ranked(gap)[:2]:
            for name in self.sampler.names:
                others = {other: values[other] for other in self.sampler.names if other != name}
                marks = self.sampler.marks([relation(derivative(gap, name), "=", 0)], name, others)
                moves = [self.sampler.completed({**others, name: mark}) for mark in marks if mark.size < 60]
                heights = [(h, move) for move in moves if (h := self._height(gap, move)) is not None]
                values = min(heights, key=lambda pair: pair[0], default=(0, values))[1]
            yield values

    def _descend(self, gap: Term) -> Iterator[Values]:
        """Walk downhill from the points where the gap was least, and from some others."""
        ranked = self._ranked(gap)
        for height, values in ranked[:_DESCENT_STARTS] + ranked[:: max(1, len(ranked) // _DESCENT_STARTS)]:
            yield from self._descend_from(gap, height, values)

    def _height(self, gap: Term, values: Values) -> fmpq | None:
        return as_rational(approximate(self.session, gap, values)) if self.sampler.plausible(values) else None

    def _descend_from(self, gap: Term, height: fmpq, values: Values) -> Iterator[Values]:
        place = {
            name: as_rational(approximate(self.session, values[name], {})) for name in self.sampler.names
        }
        if any(value is None for value in place.values()):
            return

        def point(coordinates: dict[str, fmpq], tolerance: fmpq | None = None) -> Values:
            return self.sampler.completed(
                {name: num(rounded(at, tolerance)) for name, at in coordinates.items()}
            )

        step = fmpq(1, 4)
        for _ in range(_DESCENT_STEPS):
            moves = ({**place, name: place[name] + sign * step} for name in place for sign in (1, -1))
            lower = (
                (h, move)
                for move in moves
                if (h := self._height(gap, point(move))) is not None and h < height
            )
            best = min(lower, key=lambda pair: pair[0], default=None)
            height, place, step = (*best, step * 2) if best else (height, place, step / 4)
            if height < 0:
                yield from (point(place, fmpq(1, 10**digits)) for digits in (1, 2, 4, 8, 16))
            if height < 0 or step < fmpq(1, 2**30):
                return
