"""Array terms of known sizes, written out entry by entry as scalar terms.

What is written has the same value, and is defined at the same points. Rational entries are worked out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, count
from typing import Any

from flint import fmpq, fmpq_mat

from ..definedness import conditions, is_finite_fold, smoothness
from ..differentiation import derivative
from ..evaluation import ALLOWED, LARGEST_EXACT_BITS, possible_signs
from ..functions import sqrt
from ..session import NotShown, Session, TooLarge
from ..terms import (
    FALSE,
    RELATIONS,
    SCOPES,
    SYNTAX_OPS,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    bind,
    branches,
    cases,
    indicator,
    is_integer,
    mul,
    negate,
    num,
    range_of,
    relation,
    var,
)

Entry = Any  # fmpq or Term
Grid = list[list[Entry]]

_MOST_ENTRIES = 1_000_000
_MOST_TERMS = 2000
_LARGEST_EXPANDED = 5  # a determinant whose entries are not all rational
_NIL, _UNIT = fmpq(0), fmpq(1)


def as_term(entry: Entry) -> Term:
    return entry if isinstance(entry, Term) else num(entry)


def matrix_of(grid: Grid) -> Term:
    return Term("matrix", tuple(map(as_term, entries_of(grid))), len(grid[0]))


def entries_of(*grids: Grid) -> Iterator[Entry]:
    return (entry for grid in grids for row in grid for entry in row)


def _is_rational(entries: Iterable[Entry]) -> bool:
    return not any(isinstance(entry, Term) for entry in entries)


def _sum(entries: Iterable[Entry]) -> Entry:
    rational, others = _NIL, []
    for entry in entries:
        if isinstance(entry, Term):
            others.append(entry)
        else:
            rational += entry
    return add(*others, *([num(rational)] if rational else [])) if others else rational


def _times(left: Entry, right: Entry) -> Entry:
    if isinstance(left, Term):
        left, right = right, left
    if isinstance(left, Term):
        return mul(right, left)
    if not isinstance(right, Term):
        return left * right
    return right if left == 1 else left if not left and not conditions(right) else mul(num(left), right)


def _over(top: Entry, bottom: Entry) -> Entry:
    if isinstance(bottom, Term):
        return as_term(top) / bottom
    return _times(1 / bottom, top) if bottom else UNDEFINED


def _keeping(value: Entry, dropped: Iterable[Entry]) -> Entry:
    """The value, undefined wherever one of the dropped entries is."""
    partial = [entry for entry in dropped if isinstance(entry, Term) and conditions(entry)]
    return as_term(value) + ZERO * add(*partial) if partial else value


def _compared(left: Entry, op: str, right: Entry) -> Term:
    if isinstance(left, Term) and isinstance(right, Term) and left == right and "oo" not in left.ops:
        left, right = _times(_NIL, left), _NIL
    if _is_rational((left, right)):
        return TRUE if possible_signs(left - right) & ALLOWED[op] else FALSE
    return relation(as_term(left), op, as_term(right))


def _joined(op: str, formulas: Iterable[Term]) -> Term:
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    kept = [formula for formula in dict.fromkeys(formulas) if formula != neutral]
    return decisive if decisive in kept else all_of(*kept) if op == "and" else any_of(*kept)


def _where_all_defined(formula: Term, entries: Iterable[Entry]) -> Term:
    guard = _keeping(_NIL, entries)
    return Term("iff", (formula, relation(guard, "=", 0))) if isinstance(guard, Term) else formula


def _transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _shape(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0])


def _without(grid: Grid, row: int, column: int) -> Grid:
    return [each[:column] + each[column + 1 :] for each in grid[:row] + grid[row + 1 :]]


def _need(fits: bool) -> None:
    if not fits:
        raise NotShown


class Writer:
    """`values` has the entries of some names. Any other name is a number, and stays as it is."""

    def __init__(
        self, session: Session, values: Mapping[str, Grid], names: Iterator[int] | None = None
    ) -> None:
        self.session, self.values, self._names = session, values, names or count()
        self._known: dict[Term, Grid] = {}

    def _with(self, name: str, value: Grid) -> Writer:
        return Writer(self.session, {**self.values, name: value}, self._names)

    def _fresh(self) -> Term:
        return var(f"bound#{next(self._names)}")

    def term(self, term: Term) -> Term:
        """A formula or a number as a scalar term, and an array as a `matrix` of such."""
        grid = self.grid(term)
        return as_term(grid[0][0]) if _shape(grid) == (1, 1) else matrix_of(grid)

    def number(self, term: Term) -> Entry:
        grid = self.grid(term)
        _need(_shape(grid) == (1, 1))
        return grid[0][0]

    def _size(self, term: Term) -> int:
        size = self.number(term)
        _need(isinstance(size, fmpq) and size.q == 1 and size >= 1)
        self._afford(int(size.p))
        return int(size.p)

    def _afford(self, entries: int) -> None:
        if entries > _MOST_ENTRIES:
            self.session.remark("an array is too large to try with numbers")
            raise TooLarge
        self.session.spend(1 + entries // 8)

    def grid(self, term: Term) -> Grid:
        if term.op == "num":
            return [[term.data]]
        if term.op == "var":
            return self.values.get(term.data) or [[term]]
        found = self._known.get(term)
        if found is None:
            _need(term.op not in SYNTAX_OPS)
            self.session.spend(1)
            found = [[self._formula(term)]] if term.is_formula else self._value(term)
            self._known[term] = found
        return found

    def _value(self, term: Term) -> Grid:
        op, args = term.op, term.args
        if write := getattr(self, f"_write_{op}", None):
            grid: Grid = write(term)
            return grid
        if op in SCOPES:
            return [[self._binder(term)]]
        if op == "apply" and not term.data.indexed:
            return [[term.with_args(map(self.term, args))]]
        return [[term.with_args(as_term(self.number(arg)) for arg in args)]]

    def _binder(self, term: Term) -> Term:
        fresh, scope = self._fresh(), SCOPES[term.op]
        inside = self._with(term.data, [[fresh]])
        parts = ((inside if place < scope else self).number(arg) for place, arg in enumerate(term.args))
        return bind(term.op, fresh.data, *map(as_term, parts))

    def _write_array(self, term: Term) -> Grid:
        grid = self.grid(term.args[0])
        _need(_shape(grid) == tuple(map(self._size, term.args[1:])))
        return grid

    def _write_named(self, term: Term) -> Grid:
        return self.grid(term.args[0])

    def _write_matrix(self, term: Term) -> Grid:
        self._afford(len(term.args))
        entries = [arg.data if arg.op == "num" else self.number(arg) for arg in term.args]
        return [entries[start : start + term.data] for start in range(0, len(entries), term.data)]

    def _write_ones(self, term: Term) -> Grid:
        return [[_UNIT]] * self._size(term.args[0])

    def _write_identity(self, term: Term) -> Grid:
        return self._diagonal([_UNIT] * self._size(term.args[0]))

    def _write_diag(self, term: Term) -> Grid:
        vector = self.grid(term.args[0])
        _need(len(vector[0]) == 1)
        return self._diagonal(list(entries_of(vector)))

    def _diagonal(self, entries: list[Entry]) -> Grid:
        self._afford(len(entries) ** 2)
        return [[_NIL] * i + [entry] + [_NIL] * (len(entries) - i - 1) for i, entry in enumerate(entries)]

    def _write_basis(self, term: Term) -> Grid:
        index, places = self.number(term.args[0]), range(1, self._size(term.args[1]) + 1)
        if isinstance(index, fmpq):
            is_within = index.q == 1 and int(index.p) in places
            return [[fmpq(int(index == place)) if is_within else UNDEFINED] for place in places]
        within = all_of(is_integer(index), relation(1, "<=", index), relation(index, "<=", len(places)))
        return [[cases((indicator(relation(index, "=", place)), within))] for place in places]

    def _write_transpose(self, term: Term) -> Grid:
        return _transposed(self.grid(term.args[0]))

    def _write_add(self, term: Term) -> Grid:
        return self._added([self.grid(arg) for arg in term.args])

    def _added(self, grids: list[Grid]) -> Grid:
        _need(len(set(map(_shape, grids))) == 1)
        self._afford(len(grids[0]) * len(grids[0][0]))
        return [list(map(_sum, zip(*rows, strict=True))) for rows in zip(*grids, strict=True)]

    def _write_neg(self, term: Term) -> Grid:
        return [[-entry for entry in row] for row in self.grid(term.args[0])]

    def _write_mul(self, term: Term) -> Grid:
        *factors, result = sorted(map(self.grid, term.args), key=_shape)
        for factor in factors:
            _need(_shape(factor) == (1, 1))
            result = self._bounded([[_times(factor[0][0], entry) for entry in row] for row in result])
        return result

    def _write_div(self, term: Term) -> Grid:
        bottom = self.number(term.args[1])
        return self._bounded([[_over(entry, bottom) for entry in row] for row in self.grid(term.args[0])])

    def _write_pow(self, term: Term) -> Grid:
        base, exponent = map(self.number, term.args)
        if _is_rational((base, exponent)) and exponent.q == 1 and 0 <= exponent <= 64:
            return self._bounded([[base ** int(exponent.p)]])
        return [[as_term(base) ** as_term(exponent)]]

    def _bounded(self, grid: Grid) -> Grid:
        bits = max((entry.height_bits() for entry in entries_of(grid) if isinstance(entry, fmpq)), default=0)
        if bits > LARGEST_EXACT_BITS // 8:
            raise TooLarge
        self._afford(len(grid) * len(grid[0]) * (1 + bits // 64))
        return grid

    def _write_matmul(self, term: Term) -> Grid:
        *factors, result = map(self.grid, term.args)
        for factor in reversed(factors):
            _need(len(factor[0]) == len(result))
            self._afford(len(factor) * len(result[0]))
            products = len(factor) * len(result) * len(result[0])
            if products > 8 and _is_rational(entries_of(factor, result)):
                self.session.spend(products // 4096)
                result = (fmpq_mat(factor) * fmpq_mat(result)).tolist()
            else:
                self.session.spend(products // 2)
                columns = _transposed(result)
                result = [[_sum(map(_times, row, column)) for column in columns] for row in factor]
            self._bounded(result)
        return result

    def _square(self, term: Term) -> Grid:
        grid = self.grid(term.args[0])
        _need(len(grid) == len(grid[0]))
        return grid

    def _write_trace(self, term: Term) -> Grid:
        grid = self._square(term)
        return [[_keeping(_sum(row[i] for i, row in enumerate(grid)), entries_of(grid))]]

    def _write_norm(self, term: Term) -> Grid:
        _need(term.data is None)
        squares = _sum(e**2 for e in entries_of(self.grid(term.args[0])))
        if isinstance(squares, fmpq) and (root := fmpq(squares.p.isqrt(), squares.q.isqrt())) ** 2 == squares:
            return [[root]]
        return [[sqrt(as_term(squares))]]

    def _write_det(self, term: Term) -> Grid:
        return self._bounded([[self._determinant(self._square(term))]])

    def _determinant(self, grid: Grid) -> Entry:
        if len(grid) <= 1:
            return grid[0][0] if grid else _UNIT
        if _is_rational(entries_of(grid)):
            self.session.spend(1 + len(grid) ** 3 // 64)
            return fmpq_mat(grid).det()
        if len(grid) > _LARGEST_EXPANDED:
            raise TooLarge
        self.session.spend(len(grid))
        return _sum(_times(entry, self._cofactor(grid, 0, place)) for place, entry in enumerate(grid[0]))

    def _cofactor(self, grid: Grid, row: int, column: int) -> Entry:
        minor = self._determinant(_without(grid, row, column))
        return -minor if (row + column) % 2 else minor

    def _write_inverse(self, term: Term) -> Grid:
        grid = self._square(term)
        determinant, places = self._determinant(grid), range(len(grid))
        if _is_rational(entries_of(grid)) and determinant:
            return self._bounded(fmpq_mat(grid).inv().tolist())
        if isinstance(determinant, fmpq) and not determinant:
            return [[UNDEFINED] * len(grid)] * len(grid)
        return [[_over(self._cofactor(grid, j, i), determinant) for j in places] for i in places]

    def _write_cases(self, term: Term) -> Grid:
        options: list[tuple[Grid, Term]] = []
        for value, condition in branches(term):
            if (test := self.number(condition)) != FALSE:
                options.append((self.grid(value), test))
            if test == TRUE:
                break
        if not options:
            rows, columns = _shape(self.grid(term.args[0])) if term.args else (1, 1)
            return [[UNDEFINED] * columns] * rows
        if options[0][1] == TRUE:
            return options[0][0]
        _need(len({_shape(grid) for grid, _ in options}) == 1)
        rows, columns = _shape(options[0][0])
        return [
            [cases(*((as_term(grid[i][j]), test) for grid, test in options)) for j in range(columns)]
            for i in range(rows)
        ]

    def _indices(self, bounds: Iterable[Term]) -> range | None:
        lower, upper = ends = list(map(self.number, bounds))
        if not _is_rational(ends) or lower.q != 1 or upper.q != 1:
            return None
        if upper - lower >= _MOST_TERMS:
            raise TooLarge
        return range(int(lower.p), int(upper.p) + 1)

    def _write_sum(self, term: Term) -> Grid:
        body, indices = term.args[0], self._indices(term.args[1:]) if is_finite_fold(term) else None
        if indices is None:
            return [[self._binder(term)]]
        if not indices:
            rows, columns = _shape(self._with(term.data, [[self._fresh()]]).grid(body))
            return [[_NIL] * columns] * rows
        return self._added([self._with(term.data, [[fmpq(index)]]).grid(body) for index in indices])

    def _moved(self, term: Term, *steps: tuple[int, Term]) -> Grid:
        """The body of a derivative, with the steps added to some entries of its point."""
        point = self.grid(term.args[1])
        moved = [list(row) for row in point]
        for place, step in steps:
            row, column = divmod(place, len(point[0]))
            moved[row][column] = _sum((moved[row][column], step))
        grid = self._with(term.data, moved).grid(term.args[0])
        return [[_keeping(entry, entries_of(point)) for entry in row] for row in grid]

    def _write_diff(self, term: Term) -> Grid:
        step, _ = self._fresh(), self.number(term.args[1])
        return [[self._slope(entry, step) for entry in row] for row in self._moved(term, (0, step))]

    def _write_gradient(self, term: Term) -> Grid:
        (rows, columns), step = _shape(self.grid(term.args[1])), self._fresh()
        return [
            [self._slope(self._moved(term, (i * columns + j, step))[0][0], step) for j in range(columns)]
            for i in range(rows)
        ]

    def _write_hessian(self, term: Term) -> Grid:
        places, s, t = range(len(self.grid(term.args[1]))), self._fresh(), self._fresh()
        return [[self._slope(self._moved(term, (i, s), (j, t))[0][0], s, t) for j in places] for i in places]

    def _slope(self, entry: Entry, *steps: Term) -> Entry:
        """The derivative by each step in turn, at 0. Where the entry is smooth it is the formal one."""
        exact = formal = as_term(entry)
        names, needs = frozenset(step.data for step in steps), list[Term]()
        for step in steps:
            self.session.spend(formal.size // 4)
            needs += smoothness(formal, names)
            exact, formal = bind("diff", step.data, exact, ZERO), derivative(formal, step.data)
        origin = Writer(self.session, {name: [[_NIL]] for name in names}, self._names)
        smooth = origin.number(all_of(*needs))
        if smooth == TRUE:
            return origin.number(formal)
        return exact if smooth == FALSE else cases((as_term(origin.number(formal)), smooth), (exact, TRUE))

    def _formula(self, formula: Term) -> Term:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            left, right = map(self.grid, args)
            _need(_shape(left) == _shape(right) and (op in ("=", "!=") or _shape(left) == (1, 1)))
            each = [_compared(a, op, b) for a, b in zip(entries_of(left), entries_of(right), strict=True)]
            if len(each) == 1:
                return each[0]
            return _where_all_defined(_joined("and" if op == "=" else "or", each), entries_of(left, right))
        if op in ("and", "or"):
            return _joined(op, map(self.number, args))
        if op == "not":
            return negate(self.number(args[0]))
        if op == "definite":
            return self._definite(self._square(formula), formula.data)
        if op == "exists":
            value = _keeping(_NIL, entries_of(self.grid(args[0])))
            return _joined("and", conditions(value)) if isinstance(value, Term) else TRUE
        if op == "integer" and isinstance(value := self.number(args[0]), fmpq):
            return TRUE if value.q == 1 else FALSE
        if (bounds := range_of(formula)) and (indices := self._indices(bounds)) is not None:
            bodies = (self._with(formula.data, [[fmpq(index)]]).number(args[0].args[1]) for index in indices)
            return _joined("and", (part for body in bodies for part in (*conditions(body), body)))
        if op == "differentiable":
            return formula.with_args(map(self.term, args))
        return self._binder(formula) if op in SCOPES else formula.with_args(map(self.number, args))

    def _definite(self, grid: Grid, strictly: bool) -> Term:
        """Sylvester's criterion: the leading principal minors are > 0, or all principal minors are >= 0."""
        places = range(len(grid))
        tests = [_compared(grid[i][j], "=", grid[j][i]) for i, j in combinations(places, 2)]
        if strictly:
            minors = (self._determinant([row[: k + 1] for row in grid[: k + 1]]) for k in places)
        elif _is_rational(entries_of(grid)):  # their sums are the coefficients of det(t*I + M)
            self.session.spend(1 + len(grid) ** 4 // 64)
            minors = (each for each in (-fmpq_mat(grid)).charpoly().coeffs())
        else:
            chosen = (rows for k in reversed(places) for rows in combinations(places, k + 1))
            minors = (self._determinant([[grid[i][j] for j in rows] for i in rows]) for rows in chosen)
        tests += (_compared(minor, ">" if strictly else ">=", _NIL) for minor in minors)
        return _where_all_defined(_joined("and", tests), entries_of(grid))


def writer_at(session: Session, values: Mapping[str, Term]) -> Writer:
    """For the closed values of a point."""
    constants = Writer(session, {})
    return Writer(session, {name: constants.grid(value) for name, value in values.items()})


def unknown_entries(name: str, rows: int, columns: int) -> Grid:
    return [[var(f"{name}#{i + 1},{j + 1}") for j in range(columns)] for i in range(rows)]
