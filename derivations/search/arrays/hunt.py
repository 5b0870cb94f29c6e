"""The search for small arrays that refute a claim, or that show it to be defined somewhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice

from ...kernel import (
    Inspector,
    Point,
    Problem,
    Ruling,
    all_of,
    bind,
    dimensions,
    matrices,
    negate,
    relation,
    subterms,
)
from .points import BALANCED, Points
from .samples import RICHEST

_CAREFUL_TRIES, _BALANCED_TRIES = 8, 16
Trial = tuple[dict[str, int], int]  # the sizes, and how rich the entries are


class ArrayHunt:
    """A point that refutes nothing proves nothing: some false identities hold up to size 3."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.session, self.points = problem, problem.session, Points(problem)
        self.admitted: Point | None = None  # meets the assumptions
        self.witness: Point | None = None  # and the claim is defined there
        self.agreed = 0
        self._careful_tries = _CAREFUL_TRIES
        self._sizings = self.points.sizings()

    def _try(self, point: Point, *, careful: bool = False, refuting: bool = True) -> Ruling | None:
        inspector, problem = Inspector(self.session, point, careful=careful), self.problem
        outcome = problem.is_witness(inspector)
        if outcome or (outcome is False and not self.admitted and problem.admits(inspector)):
            self.admitted = self.admitted or point
        if outcome is False:
            return None
        self.witness = self.witness or (point if outcome else None)
        failures = [inspector.is_true(negate(link)) for link in problem.links] if refuting else []
        if outcome and any(failures):
            return problem.refuted_at(point, careful=careful)
        self.agreed += bool(outcome and failures and not careful)
        is_news = outcome is None and (any(failures) or not self.witness)
        if is_news and not careful and self._careful_tries:
            self._careful_tries -= 1
            return self._try(point, careful=True, refuting=refuting)
        return None

    def _points(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, Point]]:
        return ((trial, point) for trial in trials if (point := self.points.at(*trial)))

    def _first(self, trials: Iterable[Trial]) -> Ruling | None:
        for (sizes, richness), point in self._points(trials):
            if ruling := self._try(point):
                return self._simpler(sizes, richness) or ruling
        return None

    def _simpler(self, sizes: dict[str, int], richness: int) -> Ruling | None:
        """Smaller sizes, or plainer entries, make a counterexample that can be checked by hand."""
        smaller = [each for each in self._sizings if all(each[name] <= sizes[name] for name in sizes)]
        trials = [
            (each, plainness)
            for each in smaller[:6]
            for plainness in (0, 1, 1)
            if (each, plainness) != (sizes, richness)
        ]
        trials += [(sizes, plainness) for plainness in (0, 0, 1, 1) if plainness < richness]
        with self.session.share(0.01):
            return next(filter(None, (self._try(point) for _, point in self._points(trials))), None)
        return None

    def _balanced(self) -> list[Trial]:
        """Equations between sums, such as a given covariance, are seldom met by chance."""
        if not any(each.op == "=" and {"sum", "apply"} <= each.ops for each in self.points.premises):
            return []
        fitting = (sizes for sizes in self._sizings if sorted(sizes.values())[-1:] in ([2], [4]))
        return [(sizes, BALANCED) for sizes in islice(fitting, _BALANCED_TRIES)]

    def find_witness(self) -> Ruling | None:
        trials = (
            (sizes, 1 + turn % RICHEST) for turn in range(12) for sizes in self._sizings[: 2 + 3 * turn]
        )
        for _, point in self._points(() if self.witness else chain(self._balanced(), trials)):
            if (ruling := self._try(point, refuting=False)) or self.witness:
                return ruling
        return None

    def glance(self) -> Ruling | None:
        """Most slips show at sizes 2 and 3."""

        def distance(sizes: dict[str, int]) -> tuple[int, int]:
            return sum(abs(2 * size - 5) for size in sizes.values()), -len(set(sizes.values()))

        nearest = sorted(self._sizings, key=distance)[:3]
        return self._first((sizes, 2) for sizes in islice(cycle(nearest), 3))

    def where_flat(self) -> Ruling | None:
        """An inequality that is quadratic in an array fails, if anywhere, where its gradient is 0."""
        goal = self.problem.goal
        if goal.op not in ("<", "<=", ">", ">="):
            return None
        gap = goal.args[0] - goal.args[1]
        inverted = all_of(*(part for part in subterms(gap) if part.op in ("inverse", "det"))).free
        arrays = (part for part in subterms(gap) if part.op == "array" and part.args[0].op == "var")
        vectors = [each for each in arrays if each.args[0].data in gap.free - inverted]
        # A variable that only one side has is the likeliest to be what is minimised over.
        for vector in (
            each for each in vectors if each.args[0].data not in goal.args[0].free & goal.args[1].free
        ):
            name = vector.args[0].data
            flat = relation(bind("gradient", name, gap, vector), "=", matrices.zeros(dimensions(vector)))
            points = Points(self.problem, flat, name)
            for point in filter(
                None, (points.at(sizes, 2) for sizes in self._sizings[:1] + self._sizings[:4])
            ):
                if ruling := self._try(point):
                    return ruling
        return None

    def small_sizes(self) -> Ruling | None:
        trials = ((sizes, 1 + turn % 2) for turn in range(6) for sizes in self._sizings[:12])
        return self._first(chain(self._balanced(), islice(trials, 30)))

    def all_sizes(self) -> Ruling | None:
        largest = self._sizings[::-1][:3]
        drawn = (self.points.draws.random.choice(self._sizings) for _ in range(150 * bool(self._sizings)))
        return self._first(zip((*largest, *drawn), cycle(range(RICHEST, -1, -1))))
