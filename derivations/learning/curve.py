"""Piecewise formulas on arrays, accurate at every score.

Each piece has a plain form and, if that is not enough, one for each tail. They are compared with ball
arithmetic at scores of every size, and each stretch gets the first form that is accurate at both of its ends.
A stretch that no form serves is left to ball arithmetic, which is slow but right.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel import NotShown
from .pieces import Piece
from .tails import tail_form
from .tape import Floats, Tape, constant, exactly

Evaluator = Callable[[Floats], list[Any]]

_RELATIVE, _ABSOLUTE = 1e-11, 1e-300
_NUDGE = 1e-14  # near a zero or a pole, a form may be off by what so small a change of the score would cause
# Not round numbers, at which floats happen to be exact.
_NEAR = [1.0371 * 10.0**power for power in (-12, -9, -6, -4, -3, -2, -1)]
_FAR = [1.0371 * 2 ** (step / 2) for step in range(-4, 23)]
_FAR += [1.0371 * 10.0**power for power in (4, 5, 6, 8, 11, 15, 20, 30, 45, 65, 100, 150, 220, 300)]


class _Form(NamedTuple):
    tape: Tape
    side: int  # the sign of the scores at which it holds, or 0 for all


@dataclass(frozen=True)
class _Fixed:
    values: Sequence[float]

    def __call__(self, _scores: Floats) -> list[Any]:
        return list(self.values)


class _Stretch:
    """One piece, with its forms."""

    def __init__(self, piece: Piece) -> None:
        self.lower, self.upper = constant(piece.lower), constant(piece.upper)
        self._terms = piece.terms
        self._forms = [_Form(Tape(piece.terms), 0)] if piece.terms else []

    def exact(self, score: float) -> list[float]:
        return exactly([form.tape for form in self._forms if form.side in (0, np.sign(score))], score)

    def _by_balls(self, scores: Floats) -> list[Any]:
        distinct, places = np.unique(scores, return_inverse=True)
        return list(np.array([self.exact(each) for each in distinct.tolist()])[places].T)

    def _by_floats(self, tape: Tape, scores: Floats) -> list[Any]:
        with suppress(FloatingPointError), np.errstate(all="raise", under="ignore"):
            return tape(scores)
        with np.errstate(all="ignore"):
            values = np.array([np.broadcast_to(each, scores.shape) for each in tape(scores)])
        if (failed := ~np.isfinite(values).all(axis=0)).any():
            values[:, failed] = self._by_balls(scores[failed])
        return list(values)

    def _probes(self) -> Floats:
        ends = [end for end in (self.lower, self.upper) if math.isfinite(end)]
        points = [sign * size for size in (*_NEAR, *_FAR) for sign in (1, -1)]
        points += (end + sign * size * max(1, abs(end)) for end in ends for size in _NEAR for sign in (1, -1))
        points += [sum(ends) / 2] if len(ends) == 2 else []
        return np.array(sorted({each for each in points if self.lower < each < self.upper}))

    def _accurate(self, form: _Form, probes: Floats, truth: Floats) -> NDArray[np.bool_]:
        with np.errstate(all="ignore"):
            values = np.array([np.broadcast_to(each, probes.shape) for each in form.tape(probes)])
            usable = ~form.tape.overflows(probes) | np.isinf(truth).any(axis=0)
            usable &= form.side * probes >= 0
            excess = np.abs(values - truth) - _RELATIVE * np.abs(truth) - _ABSOLUTE
            good = (values == truth) | (excess <= 0)
            for place in np.flatnonzero(usable & ~good.all(axis=0) & np.isfinite(excess).all(axis=0)):
                moved = self.exact(probes[place] + _NUDGE * max(1, abs(probes[place])))
                good[:, place] |= excess[:, place] <= np.abs(moved - truth[:, place])
        accurate: NDArray[np.bool_] = usable & good.all(axis=0)
        return accurate

    def _rated(self, probes: Floats) -> list[NDArray[np.bool_]]:
        """For each form, the probes at which it is accurate. Tail forms are added where they are needed."""
        plain = self._forms[0]
        rough = np.array([plain.tape.balls(each, 128) for each in probes.tolist()], dtype=float).T
        served = self._accurate(plain, probes, rough)
        for side in (1, -1):
            if (~served & (side * probes > 1)).any():
                with suppress(InputError, NotShown):
                    self._forms.append(_Form(Tape([tail_form(each, side) for each in self._terms]), side))
        truth = np.array([self.exact(each) for each in probes.tolist()]).T
        return [self._accurate(form, probes, truth) for form in self._forms]

    def regimes(self) -> Iterator[tuple[float, Evaluator]]:
        """Each evaluator, with the score from which it applies."""
        if not any(term.free for term in self._terms):
            yield self.lower, _Fixed(self.exact(0.0))
            return
        probes = self._probes()
        ratings = self._rated(probes)
        chosen: object = self
        for place, start in enumerate((self.lower, *probes.tolist())):
            ends = slice(max(place - 1, 0), place + 1)
            fit = (form.tape for form, good in zip(self._forms, ratings, strict=True) if good[ends].all())
            if (tape := next(fit, None)) is not chosen:
                chosen = tape
                yield start, partial(self._by_floats, tape) if tape else self._by_balls


def _at_kink(before: _Stretch, after: _Stretch, step: float) -> list[float]:
    kink = after.lower
    reach = step * max(1, abs(kink))
    pairs = (zip(before.exact(kink - gap), after.exact(kink + gap), strict=True) for gap in (0, reach))
    there, beside = ([left / 2 + right / 2 for left, right in each] for each in pairs)
    return [value if math.isfinite(value) else spare for value, spare in zip(there, beside, strict=True)]


class Curve:
    """Several functions of a finite score. At a kink, each is the mean of its values on the two sides.

    Where that is not finite, the two sides are taken at a distance of `step`.
    """

    def __init__(self, pieces: Sequence[Piece], step: float = 0.0) -> None:
        self._width = max(len(piece.terms) for piece in pieces)
        undefined = [math.nan] * self._width
        stretches = [_Stretch(piece) if piece.terms else None for piece in pieces]
        regimes: list[tuple[float, Evaluator]] = []
        for piece, (before, stretch) in zip(pieces, pairwise([None, *stretches]), strict=True):
            own: list[tuple[float, Evaluator]]
            own = list(stretch.regimes()) if stretch else [(constant(piece.lower), _Fixed(undefined))]
            if regimes:
                kink, first = own[0]
                values = _at_kink(before, stretch, step) if before and stretch else undefined
                own[:1] = (kink, _Fixed(values)), (math.nextafter(kink, math.inf), first)
            regimes += own
        self._starts = [-math.inf, *(start for start, _ in regimes[1:]), math.inf]
        self._evaluators = [evaluator for _, evaluator in regimes]

    def __call__(self, scores: Floats) -> list[Any]:
        """An array for each function, or a number that stands for all its values. Do not write into them."""
        if len(self._evaluators) == 1:
            return self._evaluators[0](scores)
        starts = self._starts
        first, last = (bisect_right(starts, end) - 1 for end in (scores.min(), scores.max()))
        if first == last:
            return self._evaluators[first](scores)
        results = [np.empty_like(scores) for _ in range(self._width)]
        if isinstance(top := self._evaluators[last], _Fixed):  # filling is cheaper than picking rows
            for result, value in zip(results, top.values, strict=True):
                result.fill(value)
            last -= 1
        below = np.zeros(scores.shape, dtype=bool)
        for regime in range(first, last + 1):
            earlier, below = below, scores < starts[regime + 1]
            if (rows := (below ^ earlier).nonzero()[0]).size:
                for result, values in zip(results, self._evaluators[regime](scores.take(rows)), strict=True):
                    result[rows] = values
        return results
