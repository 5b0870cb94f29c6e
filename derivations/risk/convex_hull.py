"""The greatest convex function below a piecewise smooth one, between 0 and 1.

Numbers suggest where a chord bridges a dent. The result is the hull if it is convex, lies below the function,
and differs from it only on chords that end on the function.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from flint import fmpq

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    Fact,
    Head,
    NotShown,
    Session,
    Span,
    Term,
    add,
    all_of,
    apply,
    bind,
    branches,
    cases,
    derivative,
    implies,
    is_infinite,
    num,
    relation,
    rewrite,
    var,
)
from ..kernel.rules import Context, Undetermined, chord_inequality, convex, end_value
from ..proving.claims import Claim, judge
from ..proving.steps import Step
from ..report.page import Prose
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.roots import roots
from ..search.sampling import approximate, as_rational
from ..search.tidy import tidy, without_units
from .branches import piecewise
from .task import Task

UNIT = Span(ZERO, ONE)
_STEPS, _DENT = 64, fmpq(1, 10**12)


class Piece(NamedTuple):
    """The formula holds from the previous piece's end up to this one's."""

    body: Term
    end: Term


def _plainer(context: Context, node: Term) -> Term:
    """The case that applies, and any arithmetic done. Roots and logs are not multiplied out."""
    if node.op == "cases":
        return next((value for value, given in branches(node) if context.entails(given)), node)
    return tidy(context, node) if node.op == "add" and node.ops.isdisjoint(("call", "pow")) else node


def pieces_of(context: Context, function: Term, name: str) -> list[Piece]:
    found = []
    for ends in pairwise((ZERO, *Landscape(context, function, name, UNIT).kinks(context), ONE)):
        inside = context.assuming(Span(*ends).formula(name))
        forms = (
            tidy(inside, inside.simplify(function)),
            without_units(rewrite(function, partial(_plainer, inside))),
        )
        found.append(Piece(min(forms, key=attrgetter("size")), tidy(context, ends[1])))
    return [list(run)[-1] for _, run in groupby(found, attrgetter("body"))]


def joined(pieces: Sequence[Piece], name: str) -> Term:
    return piecewise([(body, relation(var(name), "<=", end)) for body, end in pieces])


class Hull:
    """Of the task's objective, whose pieces are given. It is proved if each of `steps` is."""

    def __init__(self, session: Session, task: Task, pieces: Sequence[Piece], letter: str) -> None:
        self._session, self._task, self._name, self._pieces = session, task, task.name, pieces
        self._context = context = task.context(session)
        samples = prover_of(session).samples(context, add(*map(var, task.objective.free - {task.name})))
        if not samples:
            raise NotShown
        self._values, self._short = samples[0], apply(Head(letter), var(task.name))
        self._limits: list[tuple[Term, int, Term]] = []
        self._chords: list[tuple[Term, Term]] = []
        self.pieces = list(pieces)
        for low, high in self._dents():
            self._bridge(*self._ends(low, high))
        self.term = joined(self.pieces, task.name)

    def _number(self, term: Term, at: fmpq | None = None) -> fmpq:
        values = {**self._values, **({} if at is None else {self._name: num(at)})}
        if (found := as_rational(approximate(self._session, term, values))) is None:
            raise NotShown
        return found

    def _dents(self) -> Iterator[tuple[fmpq, fmpq]]:
        """Roughly, by the lower hull of some points."""
        margin = fmpq(1, _STEPS**2)
        places = {margin, 1 - margin, *(fmpq(step, _STEPS) for step in range(1, _STEPS))}
        places |= {self._number(each.end) for each in self._pieces[:-1]}
        corners: list[tuple[fmpq, fmpq]] = []
        for x, y in ((at, self._number(self._body_at(at, 0), at)) for at in sorted(places)):
            while len(corners) > 1:
                (x_0, y_0), (x_1, y_1) = corners[-2:]
                if y_1 <= y_0 + (y - y_0) * (x_1 - x_0) / (x - x_0) + _DENT:
                    break
                corners.pop()
            corners.append((x, y))
        for (low, _), (high, _) in pairwise(corners):
            if any(low < each < high for each in places):
                yield low, high

    def _nearest(self, options: Sequence[Term], place: fmpq) -> Term | None:
        for option in options:
            with suppress(NotShown):
                if abs(self._number(option) - place) <= fmpq(1, _STEPS):
                    return option
        return None

    def _ends(self, low: fmpq, high: fmpq) -> tuple[Term, Term]:
        """A chord ends where a piece does, or touches one."""
        marks = [ZERO, *(each.end for each in self._pieces)]
        first, last = self._nearest(marks, low), self._nearest(marks, high)
        first = first or (last and self._nearest(self._tangents(last, -1, low), low))
        last = last or (first and self._nearest(self._tangents(first, 1, high), high))
        if not (first and last):
            raise NotShown
        return first, last

    def _body_at(self, place: fmpq, side: int) -> Term:
        return next(body for body, end in self._pieces if self._number(end) > place + side * _DENT)

    def _height(self, place: Term, side: int) -> Term:
        value = end_value(self._context, self._body_at(self._number(place), side), self._name, place, side)
        if is_infinite(value):
            raise NotShown
        return tidy(self._context, value)

    def _tangents(self, start: Term, side: int, near: fmpq) -> list[Term]:
        body, name = self._body_at(near, 0), self._name
        gap = derivative(body, name) * (var(name) - start) - body + self._height(start, side)
        return roots(self._context, gap, name)

    def _bridge(self, first: Term, last: Term) -> None:
        heights = self._height(first, 1), self._height(last, -1)
        self._limits += zip((first, last), (1, -1), heights, strict=True)
        chord = heights[0] + (heights[1] - heights[0]) * (var(self._name) - first) / (last - first)
        self._chords.append((chord, Span(first, last).formula(self._name)))
        low, high = self._number(first), self._number(last)
        before = [each for each in self.pieces if self._number(each.end) < low - _DENT]
        before += [Piece(self.pieces[len(before)].body, first)] if first != ZERO else []
        after = [each for each in self.pieces if self._number(each.end) > high + _DENT]
        self.pieces = [*before, Piece(tidy(self._context, chord), last), *after]

    def _convexity(self, shortcut: Callable[[Term], Fact], _context: Context, _goal: Term) -> Fact | None:
        with suppress(NotShown), self._session.share(0.5):
            return shortcut(self.term)
        with suppress(NotShown, Undetermined):
            cuts = [each.end for each in self.pieces[:-1]]
            return convex(
                self._task.context(self._session), self.term, self._name, UNIT, cuts, self._task.tactic
            )
        return None

    def steps(self, shortcut: Callable[[Term], Fact]) -> Iterator[Step]:
        """`shortcut` may show a function to be convex without its second derivative."""
        task, name, judged = self._task, self._name, partial(judge, self._session)
        chords = chord_inequality(self.term, name, UNIT)
        value = self.term if self._limits else task.abbreviation
        yield Step(
            Prose("Let ", relation(self._short, "=", value), ". It is convex"),
            chord_inequality(self._short, name, UNIT),
            judged(Claim(chords, task.assumptions), partial(self._convexity, shortcut), quick=True),
        )
        if self._limits:
            yield from self._of_chords()

    def _of_chords(self) -> Iterator[Step]:
        task, judged = self._task, partial(judge, self._session)
        below = Claim(relation(self.term, "<=", task.objective), (*task.assumptions, task.bounds), total=True)
        yield Step(
            "It is nowhere above the gap", relation(self._short, "<=", task.abbreviation), judged(below)
        )
        exact = relation(self.term, "=", cases(*self._chords, (task.objective, TRUE)))
        ends = (end for _, within in self._chords for end in (within.args[0].args[0], within.args[1].args[1]))
        inside = (all_of(relation(0, "<=", end), relation(end, "<=", 1)) for end in ends)

        def limits(function: Term) -> Iterator[Term]:
            for place, side, height in self._limits:
                yield relation(bind("limit", self._name, function, place, num(side)), "=", height)

        whole = all_of(*inside, *limits(task.objective), implies(task.bounds, exact))
        yield Step(
            "It differs from the gap only on chords that end on it",
            all_of(*limits(task.abbreviation)),
            judged(Claim(whole, task.assumptions, total=True)),
        )
