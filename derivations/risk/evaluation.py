"""Numbers that a user gives, and the values of formulas at them."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from fractions import Fraction

from flint import arb

from ..errors import InputError
from ..kernel import INFINITY, UNDEFINED, Term, is_infinite, num, var
from ..kernel.rules import Evaluator, Undefined, Unknown, Value, precision
from ..proving.claims import as_list
from ..search.decision import new_session
from .values import exact

_BITS, _UNLIMITED = 320, 10**15
_ROUNDING = 1e-6  # by which probabilities in single precision may miss 1


def as_term(value: Fraction | float) -> Term:
    return num(*value.as_integer_ratio())


def numbers_in(name: str, given: object) -> list[Fraction]:
    if isinstance(given, str | set | frozenset | dict) or not hasattr(given, "__iter__"):
        raise InputError(f"{name} must be a list of numbers, not {given!r}")
    return [exact(f"each entry of {name}", each) for each in as_list(given, name)]


def distribution(name: str, given: object) -> list[Fraction]:
    values = numbers_in(name, given)
    total = sum(values, Fraction(0))
    if abs(total - 1) > _ROUNDING:
        raise InputError(f"{name} must add up to 1, not to {float(total):.7g}; divide each entry by the sum")
    if min(values) < 0:
        raise InputError(f"{name} must not be negative, but it holds {float(min(values)):g}")
    return [each / total for each in values]


def read_parameters(given: Mapping[str, object], names: Collection[str]) -> dict[str, Term]:
    if strangers := sorted(given.keys() - set(names)):
        known = f"its parameters are {', '.join(sorted(names))}" if names else "it has none"
        raise InputError(f"the loss has no parameter {strangers[0]}; {known}")
    if missing := sorted(set(names) - given.keys()):
        raise InputError(f"give a value for {' and '.join(missing)}, as in {missing[0]}=0.3")
    return {name: as_term(exact(name, value)) for name, value in given.items()}


class Numbers:
    """Exact where it can be, and otherwise in balls. A comparison that those leave open counts as false."""

    def __init__(self, values: Mapping[str, Term]) -> None:
        self._session, self._values = new_session(_UNLIMITED, _UNLIMITED), dict[str, Value]()
        self._values = {name: self._value(value, {}) for name, value in values.items()}

    def _evaluator(self, moving: Mapping[str, float]) -> Evaluator:
        return Evaluator(
            self._values | {name: as_term(at).data for name, at in moving.items()}, self._session
        )

    def _value(self, term: Term, moving: Mapping[str, float]) -> Value:
        with precision(_BITS):
            return self._evaluator(moving).value(term)

    def letter(self, term: Term) -> Term:
        """A name for the term's value."""
        with suppress(Undefined, Unknown):
            value, name = self._value(term, {}), f"value#{len(self._values)}"
            self._values[name] = value
            return var(name)
        return UNDEFINED

    def holds(self, formula: Term, **moving: float) -> bool:
        with precision(_BITS), suppress(Undefined, Unknown):
            return self._evaluator(moving).truth(formula)
        return False

    def is_undefined(self, term: Term) -> bool:
        with precision(_BITS), suppress(Unknown):
            return not self._evaluator({}).is_defined(term)
        return False

    def size(self, term: Term, **moving: float) -> float:
        """The value, or infinity if it is out of reach."""
        with suppress(InputError):
            return self.rounded(term, **moving)
        return math.inf

    def rounded(self, term: Term, **moving: float) -> float:
        if is_infinite(term):
            return math.inf if term == INFINITY else -math.inf
        with suppress(Undefined, Unknown):
            value = self._value(term, moving)
            if not isinstance(value, arb):
                return float(arb(value).mid()) if abs(value) > 2**1000 else int(value.p) / int(value.q)
            if value.rad() < 1e-30 or value.rel_accuracy_bits() > 53:
                return float(value.mid()) if value.rel_accuracy_bits() > 0 else 0.0
        raise InputError("these values are too extreme to evaluate")


def _rank(value: float) -> int:
    """Floats are ordered as these integers are."""
    size: int = struct.unpack("q", struct.pack("d", abs(value)))[0]
    return -size if value < 0 else size


def halfway(low: float, high: float) -> float:
    """The float with as many others on either side, so that 64 halvings leave two neighbours.

    An infinite end is approached by squaring, which spares the evaluation at huge numbers.
    """
    if low < 0 < high:
        return 0.0
    if high <= 0:
        return -halfway(-high, -low) if low < 0 else high
    if math.isinf(high):
        return max(2 * low, low * low / 4096, 1.0)
    if low == 0:
        return min(high / 2, high * high * 4096)
    middle: float = struct.unpack("d", struct.pack("q", (_rank(low) + _rank(high)) // 2))[0]
    return middle


def crossing(is_below: Callable[[float], bool], low: float, high: float) -> tuple[float, float]:
    """The neighbouring floats between which `is_below` turns false. It is not asked at the ends."""
    while low < (middle := halfway(low, high)) < high:
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return low + 0.0, high + 0.0
