"""A numeric search in several variables. It uses neither the kernel nor the prover, so can check both."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from ..kernel import Term
from ..notation.sympy_bridge import to_sympy

Height = Callable[[Sequence[float]], float]
_STARTS, _FINEST, _FARTHEST, _MOST_MOVES, _LARGEST_GROUP = 5, 1e-9, 60.0, 1500, 2


class LowestPoint(NamedTuple):
    value: float
    place: list[float]


def in_floats(term: Term, names: Sequence[str]) -> Height:
    """The term as a function of these names, with infinity wherever it has no real value."""
    import sympy

    symbols = {name: sympy.Dummy(real=True) for name in names}
    function = sympy.lambdify(list(symbols.values()), to_sympy(term, symbols), ["math", "mpmath"])

    def height(place: Sequence[float]) -> float:
        try:
            value = float(function(*place))
        except (ArithmeticError, ValueError, TypeError):
            return math.inf
        return math.inf if math.isnan(value) else value

    return height


def _directions(size: int, keeps_sum: bool) -> list[list[float]]:
    """Each coordinate, each two together, and each against another: a kink seldom blocks them all."""
    groups = (each for count in range(1, _LARGEST_GROUP + 1) for each in combinations(range(size), count))
    found = [[float(at in group) - keeps_sum * len(group) / size for at in range(size)] for group in groups]
    found += [
        [float(at == a) - float(at == b) for at in range(size)] for a, b in combinations(range(size), 2)
    ]
    return [[sign * each for each in direction] for direction in found if any(direction) for sign in (1, -1)]


def _descent(height: Height, place: list[float], directions: list[list[float]], finest: float) -> LowestPoint:
    value, step = height(place), 0.25
    for _ in range(_MOST_MOVES):
        moves = (
            [at + step * each for at, each in zip(place, direction, strict=True)] for direction in directions
        )
        best = min(
            (LowestPoint(height(each), each) for each in moves if max(map(abs, each)) < _FARTHEST),
            default=None,
        )
        if best and best.value < value:
            (value, place), step = best, step * 1.5
        elif (step := step / 3) < finest:
            break
    return LowestPoint(value, place)


def lowest_point(
    height: Height, start: list[float], *, keeps_sum: bool, is_rough: bool = False
) -> LowestPoint:
    """The best of pattern searches from the start and from scattered points around it."""
    draw, directions, starts = Random(0), _directions(len(start), keeps_sum), [start]
    if is_rough:
        return _descent(height, start, directions, math.sqrt(_FINEST) / 10)
    for attempt in range(20 * _STARTS):
        offsets = [draw.gauss(0, 3 / (1 + attempt)) for _ in start]
        place = [
            at + each - keeps_sum * sum(offsets) / len(start) for at, each in zip(start, offsets, strict=True)
        ]
        starts += [place] * (len(starts) < _STARTS and height(place) < math.inf)
    return min(_descent(height, each, directions, _FINEST) for each in starts)
