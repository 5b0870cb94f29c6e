"""Small exact matrices of the kinds that premises ask for."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from flint import fmpq, fmpq_mat

Maker = Callable[["Draws", int, int], fmpq_mat]
_POOLS = ((0, 1), (0, 1, 1, -1, 2), (1, 2, 3, -1, -2, 0, 1), (1, 2, 3, 4, 5, -1, -2, -3, -4))
_NUMBERS = "1 2 -1 1/2 3 0 -2 1/3 3/4 1/4 3/2 -1/2 5 1/10 10 9/10 -3 100 1/100"
NUMBERS = [fmpq(word) for word in _NUMBERS.split()]
RICHEST = len(_POOLS) - 1


def identity(rows: int, columns: int) -> fmpq_mat:
    found = fmpq_mat(rows, columns)
    for place in range(min(rows, columns)):
        found[place, place] = 1
    return found


class Draws:
    """`richness` chooses how many different entries there may be. The draws are the same on every run."""

    def __init__(self) -> None:
        self.random, self.richness = Random(0), 0

    def plain(self, rows: int, columns: int) -> fmpq_mat:
        return fmpq_mat(rows, columns, self.random.choices(_POOLS[self.richness], k=rows * columns))

    def number(self, rows: int = 1, columns: int = 1) -> fmpq_mat:
        return fmpq_mat(1, 1, [self.random.choice(NUMBERS[: 3 + 6 * self.richness])])

    def positive(self, rows: int, columns: int) -> fmpq_mat:
        return fmpq_mat(
            rows, columns, [self.random.randint(1, 1 + self.richness) for _ in range(rows * columns)]
        )

    def signs(self, rows: int, columns: int) -> fmpq_mat:
        return fmpq_mat(rows, columns, self.random.choices((1, -1), k=rows * columns))

    def shares(self, rows: int, columns: int) -> fmpq_mat:
        """Positive entries that add up to 1 in each row, or in a vector."""
        if columns == 1 < rows:
            return self.shares(1, rows).transpose()
        weights = self.positive(rows, columns).tolist()
        return fmpq_mat([[entry / sum(row) for entry in row] for row in weights])

    def small(self, rows: int, columns: int) -> fmpq_mat:
        return self.plain(rows, columns) / self.random.choice((2, 4, 10 * rows * columns))

    def zero(self, rows: int, columns: int) -> fmpq_mat:
        return fmpq_mat(rows, columns)

    def unit(self, rows: int, columns: int) -> fmpq_mat:
        return identity(rows, columns)

    def diagonal(self, rows: int, columns: int) -> fmpq_mat:
        found = fmpq_mat(rows, columns)
        for place in range(min(rows, columns)):
            found[place, place] = self.random.choice(_POOLS[self.richness])
        return found

    def symmetric(self, rows: int, columns: int) -> fmpq_mat:
        found = self.plain(rows, columns)
        for row in range(rows if rows == columns else 0):
            for column in range(row):
                found[row, column] = found[column, row]
        return found

    def gram(self, rows: int, columns: int) -> fmpq_mat:
        factor = self.plain(self.random.randint(1, rows), rows)
        return factor.transpose() * factor * identity(rows, columns)

    def definite(self, rows: int, columns: int) -> fmpq_mat:
        found = self.gram(rows, columns) + identity(rows, columns)
        return found / self.random.choice((1, 1, 1, 2, 4)[: 2 + self.richness])

    def orthonormal(self, rows: int, columns: int) -> fmpq_mat:
        """Some columns, or rows, of a signed permutation times a Cayley transform."""
        size = max(rows, columns)
        found = fmpq_mat(size, size)
        for row, column in enumerate(self.random.sample(range(size), size)):
            found[row, column] = self.random.choice((1, -1))
        if self.richness > 1:
            half, unit = self.plain(size, size), identity(size, size)
            skew = half - half.transpose()
            found *= (unit - skew) * (unit + skew).inv()
        return identity(rows, size) * found * identity(size, columns)

    def projection(self, rows: int, columns: int) -> fmpq_mat:
        basis = self.plain(rows, self.random.randint(1, max(1, rows - 1)))
        return self._onto(basis, basis) * identity(rows, columns)

    def idempotent(self, rows: int, columns: int) -> fmpq_mat:
        rank = self.random.randint(1, max(1, rows - 1))
        return self._onto(self.plain(rows, rank), self.plain(rows, rank)) * identity(rows, columns)

    def _onto(self, image: fmpq_mat, test: fmpq_mat) -> fmpq_mat:
        core = test.transpose() * image
        return image * core.inv() * test.transpose() if core.det() else fmpq_mat(image.nrows(), image.nrows())

    def involution(self, rows: int, columns: int) -> fmpq_mat:
        return identity(rows, columns) - 2 * self.idempotent(rows, columns)

    def nilpotent(self, rows: int, columns: int) -> fmpq_mat:
        found = fmpq_mat(rows, columns)
        found[0, columns - 1] = columns > 1
        return found

    def of_rank_one(self, rows: int, columns: int) -> fmpq_mat:
        return self.plain(rows, 1) * self.plain(1, columns)


MAKERS: tuple[Maker, ...] = (
    Draws.symmetric, Draws.definite, Draws.orthonormal, Draws.positive, Draws.projection, Draws.shares,
    Draws.signs, Draws.idempotent, Draws.gram, Draws.diagonal, Draws.small, Draws.involution,
    Draws.of_rank_one, Draws.nilpotent, Draws.unit, Draws.zero,
)  # fmt: skip


def solution(columns: list[list[fmpq]], wanted: list[fmpq], free: list[fmpq]) -> list[fmpq] | None:
    """Weights for the columns that give the wanted one. Those that may be anything are taken from `free`."""
    system = fmpq_mat([*columns, wanted]).transpose()
    reduced, rank = system.rref()
    found = list(free)
    rows = reduced.tolist()[:rank]
    pivots = [next(place for place, entry in enumerate(row) if entry) for row in rows]
    if len(columns) in pivots:
        return None
    for pivot, row in zip(pivots, rows, strict=True):
        others = (row[place] * free[place] for place in range(len(columns)) if place not in pivots)
        found[pivot] = row[-1] - sum(others, fmpq(0))
    return found
