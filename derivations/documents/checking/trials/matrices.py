"""Arithmetic on the numbers and small matrices of `sampling`. A 1 by 1 matrix is a number."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from typing import Any

from flint import arb_mat

from ..obligations.shapes import Shape

SIZE = 3
Index = tuple[float, ...]
IDENTITY = arb_mat(SIZE, SIZE, 1)


class Unknown(Exception):
    """The value could not be worked out."""


def _entries(matrix: arb_mat) -> list[float]:
    return list(map(float, matrix.entries()))


def _size(matrix: arb_mat) -> tuple[int, int]:
    return matrix.nrows(), matrix.ncols()


def grid(entries: Sequence[Any], columns: int) -> Any:
    return entries[0] if len(entries) == 1 else arb_mat(len(entries) // columns, columns, entries)


@cache
def _indices(rows: int, columns: int) -> list[Index]:
    pairs = [(row + 1.0, column + 1.0) for row in range(rows) for column in range(columns)]
    return [pair if rows > 1 < columns else (max(pair),) for pair in pairs]


def filled(shape: Shape, entry: Callable[[Index], float]) -> Any:
    rows, columns = (SIZE if several else 1 for several in shape)
    return grid(list(map(entry, _indices(rows, columns))), columns)


@lru_cache(maxsize=200)
def sample(shape: Shape, number: float) -> Any:
    return filled(
        shape, lambda at: 0.5 + 0.4 * math.sin(number * (1 + at[0] + 1.3 * at[-1])) + (at[:1] == at[1:])
    )


def digest(value: Any) -> Any:
    """One number that depends on every entry."""
    return (
        sum(each / (n + 1.7) for n, each in enumerate(_entries(value)))
        if isinstance(value, arb_mat)
        else value
    )


def mapped(function: Callable[[float], float], matrix: arb_mat) -> Any:
    if min(_size(matrix)) > 1:
        raise Unknown
    return grid(list(map(function, _entries(matrix))), matrix.ncols())


def moved(value: Any, at: Index, step: float) -> Any:
    if not at:
        return value + step
    return value + grid([step * (each == at) for each in _indices(*_size(value))], value.ncols())


def slopes(point: arb_mat, slope: Callable[[Index], Any]) -> Any:
    """A gradient has the shape of the point, and a Jacobian a row for each entry of the function."""
    found = list(map(slope, _indices(*_size(point))))
    if not isinstance(found[0], arb_mat):
        return grid(found, point.ncols())
    if min(_size(point)) > 1 or min(_size(found[0])) > 1:
        raise Unknown
    return arb_mat(list(map(_entries, found))).transpose()


def paired(left: Any, right: Any) -> Iterable[tuple[float, float]]:
    """Zero fits any shape, and a row is compared with a column, as gradients are written both ways."""
    if not isinstance(left, arb_mat):
        left, right = right, left
    if not isinstance(right, arb_mat) and right == 0:
        right = 0 * left
    if not isinstance(right, arb_mat) or sorted(_size(left)) != sorted(_size(right)):
        raise Unknown
    return zip(_entries(left), _entries(right), strict=True)


def total(values: Sequence[Any]) -> Any:
    arrays = [each for each in values if isinstance(each, arb_mat)]
    if not arrays:
        return sum(values)
    if len(set(map(_size, arrays))) > 1 or any(not isinstance(each, arb_mat) and each for each in values):
        raise Unknown
    return sum(arrays[1:], arrays[0])


def product(values: Sequence[Any]) -> Any:
    """Two columns side by side are a dot product."""
    scale: Any = 1.0
    waiting: list[arb_mat] = []
    for value in values:
        while isinstance(value, arb_mat) and waiting and waiting[-1].ncols() == value.nrows():
            value = waiting.pop() * value
            value = float(value[0, 0]) if _size(value) == (1, 1) else value
        if isinstance(value, arb_mat):
            waiting.append(value)
        else:
            scale *= value
    if len(waiting) > 1:
        raise Unknown
    return waiting[0] * scale if waiting else scale


def quotient(top: Any, bottom: Any) -> Any:
    if isinstance(bottom, arb_mat):
        raise Unknown
    return top * (1 / bottom) if isinstance(top, arb_mat) else top / bottom


def power(base: arb_mat, exponent: float) -> Any:
    if base.nrows() != base.ncols() or exponent != int(exponent) or not 0 < abs(exponent) < 20:
        raise Unknown
    return reduce(lambda a, b: a * b, [base if exponent > 0 else base.inv()] * int(abs(exponent)))


def padded(matrix: arb_mat) -> arb_mat:
    """With 1 in a last corner that is 0."""
    entries = _entries(matrix)
    return arb_mat(*_size(matrix), [*entries[:-1], entries[-1] or 1.0])


def transposed(value: Any) -> Any:
    return value.transpose() if isinstance(value, arb_mat) else value


def size_of(matrix: arb_mat) -> float:
    """What bars around it mean."""
    return float(matrix.det()) if matrix.nrows() == matrix.ncols() else norm(matrix, None)


def norm(value: Any, kind: str | None) -> float:
    if not isinstance(value, arb_mat):
        return float(abs(value))
    if kind and min(_size(value)) > 1:  # any norm that is not Frobenius's
        return norm(value * sample((True, False), 1.0), None) if value.ncols() == SIZE else 1.0
    return sum(map(abs, _entries(value))) if kind == "1" else math.hypot(*_entries(value))


def _diagonal(value: arb_mat) -> Any:
    entries, count = _entries(value), max(_size(value))
    if len(entries) > count:
        return grid(entries[:: count + 1], 1)
    return grid([each * (n == place) for n, each in enumerate(entries) for place in range(count)], count)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "transpose": transposed,
    "trace": lambda value: float(value.trace()) if isinstance(value, arb_mat) else value,
    "det": lambda value: float(value.det()) if isinstance(value, arb_mat) else value,
    "diag": lambda value: _diagonal(value) if isinstance(value, arb_mat) else value,
    "inner": lambda a, b: sum(x * y for x, y in paired(a, b)) if isinstance(a, arb_mat) else a * b,
    "entrywise": lambda a, b: (
        grid([x * y for x, y in paired(a, b)], a.ncols()) if isinstance(a, arb_mat) else a * b
    ),
    "ones": lambda: filled((True, False), lambda _: 1.0),
}
