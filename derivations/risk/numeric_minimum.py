"""Direct numeric minimisation with mpmath. It uses neither the kernel nor the search, so can check both."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import mpmath
import sympy

DIGITS = 60
mp = mpmath.mp.clone()
mp.dps = DIGITS
Values = Mapping[str, Any]
Compiled = Callable[[Values], Any]

FARTHEST, _GRID_STEPS, _VALLEYS, _SECTIONS = 1e12, 60, 3, 90
_HUGE = mp.mpf(10) ** 15


def number(value: Fraction | int | float) -> Any:
    exact = Fraction(value)
    return mp.mpf(exact.numerator) / exact.denominator


def _exp(value: Any) -> Any:
    """Beyond this, mpmath would need as many digits as the argument is large."""
    return mp.exp(max(min(value, _HUGE), -_HUGE))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: mp.fsum(terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Pow": operator.pow,
    "exp": _exp,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Not": operator.not_,
    "Implies": operator.le,
    "Equivalent": operator.eq,
    "UnevaluatedExpr": lambda value: value,
}


def compiled(expression: Any) -> Compiled:
    """A sympy expression or condition as a function of its symbols' values, by name."""
    if expression.is_Symbol:
        return operator.itemgetter(expression.name)
    if expression in (sympy.true, sympy.false):
        return lambda _: bool(expression)
    if expression.is_Atom:
        constant = mp.mpf(expression.evalf(DIGITS + 5) if expression.is_finite else float(expression))
        return lambda _: constant
    name = type(expression).__name__
    if name == "Piecewise":
        pairs = [(compiled(value), compiled(condition)) for value, condition in expression.args]
        return lambda values: next((value(values) for value, holds in pairs if holds(values)), mp.nan)
    if name == "Contains":
        element = compiled(expression.args[0])
        return lambda values: mp.isint(element(values))
    parts = list(map(compiled, expression.args))
    if name in ("And", "Or"):
        return lambda values: (all if name == "And" else any)(part(values) for part in parts)
    operation = _OPERATIONS.get(name) or getattr(mp, name, None) or _by_sympy(expression.func)
    return lambda values: operation(*(part(values) for part in parts))


def _by_sympy(function: Any) -> Callable[..., Any]:
    return lambda *args: mp.mpf(function(*(sympy.Float(arg, DIGITS) for arg in args)).evalf(DIGITS))


class Lowest(NamedTuple):
    place: Any
    value: Any
    is_far_out: bool  # the values were still falling at the edge of the search


def along(function: Compiled, name: str, values: Values) -> Callable[[Any], Any]:
    """The function of one variable, with infinity wherever it has no real value."""

    def height(place: Any) -> Any:
        try:
            value = function({**values, name: place})
        except (ArithmeticError, ValueError, TypeError):
            return mp.inf
        return mp.inf if isinstance(value, mp.mpc) or mp.isnan(value) else value

    return height


def grid(lower: Any = None, upper: Any = None) -> list[Any]:
    """Points that are dense near 0 and near each bound, and that reach far out."""
    spread = [mp.mpf(step) / 8 for step in range(25)]
    spread += (
        3 * mp.mpf(FARTHEST) ** ((mp.mpf(step) / _GRID_STEPS) ** 2) for step in range(2, _GRID_STEPS + 1, 2)
    )
    points = {sign * each for each in spread for sign in (1, -1)}
    for end, side in ((lower, 1), (upper, -1)):
        if end is not None:
            points.update((end, *(end + side * mp.mpf(10) ** -power for power in range(14))))
    return sorted(p for p in points if (lower is None or p >= lower) and (upper is None or p <= upper))


def lowest(
    height: Callable[[Any], Any], lower: Any = None, upper: Any = None, marks: Iterable[Any] = ()
) -> Lowest:
    """The best of a grid search, refined by golden sections in its deepest valleys."""
    places = sorted({*grid(lower, upper), *marks})
    heights = list(map(height, places))
    last = len(places) - 1
    valleys = [i for i in range(last + 1) if heights[i] <= min(heights[max(i - 1, 0) : i + 2])]
    valleys.sort(key=lambda i: (heights[i], abs(places[i])))
    found = [(heights[i], abs(places[i]), places[i]) for i in valleys]
    for i in valleys[:_VALLEYS]:
        place = _golden(height, places[max(i - 1, 0)], places[min(i + 1, last)])
        found.append((height(place), abs(place), place))
    value, _, place = min(found)
    edges = [i for i, end in ((0, lower), (last, upper)) if end is None and heights[i] <= value]
    is_far_out = bool(edges) and abs(place) > 20
    return Lowest(places[edges[0]] if is_far_out else place, value, is_far_out)


def _golden(height: Callable[[Any], Any], low: Any, high: Any) -> Any:
    ratio = (mp.sqrt(5) - 1) / 2
    left, right = high - ratio * (high - low), low + ratio * (high - low)
    at_left, at_right = height(left), height(right)
    for _ in range(_SECTIONS):
        if at_left <= at_right:
            high, right, at_right = right, left, at_left
            left = high - ratio * (high - low)
            at_left = height(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + ratio * (high - low)
            at_right = height(right)
    return left if at_left <= at_right else right
