"""A made-up world that gives every name of a step a value.

Unknown functions are waves, random names have a few outcomes, and all arrays have three rows.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ....kernel import conjuncts
from ...formulas.atoms import MOMENTS, is_name, name_of, parts
from ..context.ingredients import names
from ..obligations.conventions import COUNTERS
from ..obligations.randomness import moment_operands
from ..obligations.statements import Obligation
from . import matrices
from .matrices import SIZE

Value = Any  # a float, a complex number, a truth value or a matrix
_RANGES = [
    (0.15, 0.85),
    (1.2, 3.2),
    (0.2, 2.5),
    (0.1, 0.9),
    (0.01, 0.3),
    (2.0, 40.0),
    (0.05, 6.0),
    (-3.0, 3.0),
]
_COUNTS = frozenset("nNmMT")
LABELS = frozenset(("y", "y_sup", "Y"))


@dataclass
class Meter:
    """What is left of the work that one step may cost."""

    left: int


@dataclass(frozen=True)
class Twist:
    """How a world departs from the usual, in which all names are unrelated positive reals."""

    negative: str = ""
    large: str = ""
    imaginary: str = ""
    independent: bool = False  # and the members of a family alike
    whole: bool = False  # the usual letters for integers are integers
    symmetric: bool = True  # the matrices whose use suggests it
    values: tuple[float, ...] = ()  # of the labels y
    formal: bool = False  # a few points stand for each integral
    tall: bool = False  # the X of an inverse of X^T X has a column of zeros, which inverses pass over


@lru_cache(maxsize=50_000)
def fraction_of(*seed: Hashable) -> float:
    """A number in [0, 1) that depends only on the seed."""
    return zlib.crc32(repr(seed).encode()) * 0.6180339887498949 % 1


def wave(seed: Hashable, args: Sequence[Value], orders: Sequence[int] = ()) -> float:
    """A smooth function with values between 0.2 and 0.9, or one of its derivatives."""
    angle, rates = _phase_and_rates(seed, len(args))
    for rate, arg in zip(rates, args, strict=True):
        angle += rate * (arg if type(arg) is float else matrices.digest(arg))
    if not any(orders):
        return 0.55 + 0.35 * math.sin(angle)
    return float(0.35 * math.prod(map(pow, rates, orders)) * math.sin(angle + sum(orders) * math.pi / 2))


@lru_cache(maxsize=50_000)
def _phase_and_rates(seed: Hashable, count: int) -> tuple[float, tuple[float, ...]]:
    return 6 * fraction_of(seed), tuple(0.7 + fraction_of(seed, place) for place in range(count))


class World:
    def __init__(self, obligation: Obligation, draw: int, twist: Twist, meter: Meter) -> None:
        self.obligation, self.draw, self.twist, self.meter = obligation, draw, twist, meter
        self.random, arrays = obligation.random, obligation.arrays
        self.shapes = dict(arrays.shapes) if arrays else {}
        self.squares = {name for (name, _), shape in self.shapes.items() if all(shape)}
        self.symmetric = (
            arrays.symmetric | (arrays.maybe_symmetric if twist.symmetric else frozenset())
            if arrays
            else frozenset()
        )
        terms = obligation.terms
        self.sizes = {
            name
            for term in terms
            for fold in parts(term, "sum", "product")
            if fold.args[2].op != "end"
            for name in names(fold.args[2])
        }
        self.sizes |= (
            {"n", *(name for _, sizes in arrays.declared for size in sizes for name in size.free)}
            if arrays
            else set()
        )
        moments = (moment for term in terms for moment in parts(term, *MOMENTS))
        given = (each for moment in moments for each in conjuncts(moment_operands(moment)[1]))
        self.observed = sorted({name_of(each) for each in given if is_name(each)})[:2]
        self.outcomes = range(16 if twist.independent else 3 << len(self.observed))
        self._is_bound = obligation.statement.op in ("<", "<=", ">", ">=")
        self.surcharge = 2 * bool(self.shapes)
        inverted = (
            each.args[0]
            for term in terms
            for each in parts(term, "pow")
            if twist.tall and each.args[0].op == "mul"
        )
        self._tall = {name_of(each.args[-1]) for each in inverted if each.args[0].args[:1] == each.args[-1:]}
        self._arrays = {name for name, _ in self.shapes}
        self._rows: dict[Hashable, int] = {}
        self._order = sorted(obligation.integers - self.sizes)
        entries = (each for term in terms for each in parts(term, "apply") if is_name(each))
        self._counts = (obligation.integers & _COUNTS).difference(*(each.free for each in entries))

    def number(self, name: str, indices: tuple[float, ...], outcome: int) -> Value:
        twist, is_square = self.twist, name in self.squares and len(indices) > 1
        if is_square and name in self.symmetric:
            indices = (*indices[:-2], *sorted(indices[-2:]))
        if name in self.random and twist.independent:  # the rows of Walsh's matrix are independent in pairs
            row = self._rows.setdefault((name, indices), len(self._rows) + 1)
            return (
                0.6
                + fraction_of(name, self.draw)
                + fraction_of(name) * ((row & outcome).bit_count() % 2 - 0.5)
            )
        if name in self.observed:
            outcome = outcome >> self.observed.index(name) & 1
        fraction = fraction_of(name, indices, self.draw, outcome * (name in self.random))
        if listed := self.obligation.listed.get(name) or (name in LABELS and twist.values):
            return listed[(self.draw + outcome + int(4 * fraction_of(name, indices))) % len(listed)]
        if name == twist.imaginary:
            return 1j
        if name in self.sizes:
            return float(
                SIZE if self.shapes or not self.draw else SIZE + int(2 * fraction) + (self.draw > 3) * 2
            )
        if name in self._counts:  # at 1 or 2, too much is 0
            return float(5 + int(7 * fraction))
        if name in self._order:  # distinct at first, and then alike
            return float(
                1
                + (self._order.index(name) * (self.draw != 2) + self.draw) % SIZE
                + (self.draw > 3 and not self.shapes) * int(6 * fraction)
            )
        if twist.whole and name in COUNTERS:
            return float(2 + int(5 * fraction))
        if name in self._tall and indices[-1:] == (SIZE,):
            return 0.0
        if name in self._arrays:
            return 0.1 + 0.6 * fraction + (is_square and indices[-1] == indices[-2])
        low, high = (2.0, 9.0) if name == twist.large else _RANGES[self.draw % len(_RANGES)]
        size, (least, most) = low + (high - low) * fraction, self.obligation.bounds.get(name, (0, math.inf))
        if most < math.inf:
            return least + (most - least) * (0.05 + 0.9 * fraction) if least > -math.inf else most - abs(size)
        return -size if name == twist.negative else max(least, 0) + size

    def height(self, name: str) -> float:
        """Of an unknown function. Were all of one size, inequalities would hold by accident."""
        return float(10 ** (3 * fraction_of(name, self.draw) - 1.5)) if self._is_bound and self.draw else 1.0

    def weight(self, law: Hashable, outcome: int) -> float:
        return 1.0 if self.twist.independent else 0.3 + fraction_of(law, outcome, self.draw)
