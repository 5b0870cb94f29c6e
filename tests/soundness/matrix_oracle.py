"""The value of a claim about arrays at a point, with nothing from `derivations`.

Python's own parser reads the text. Every value is a numpy matrix of decimals with 120 digits, and a
derivative is a difference quotient.
"""

import ast
import re
from decimal import Context, Decimal, DecimalException, localcontext
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

_DIGITS = Context(prec=120, Emax=999, Emin=-999)
_STEP, _TIE, _KINK = Decimal("1e-30"), Decimal("1e-40"), Decimal("1e-12")
_ORDERS = {ast.Eq: {0}, ast.NotEq: {-1, 1}, ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Gt: {1}, ast.GtE: {0, 1}}


class Undefined(Exception):
    pass


class Unsure(Exception):
    pass


class Misfit(Exception):
    """The shapes do not fit."""


class World(NamedTuple):
    """The values of the names at each outcome. A family is a dict by index."""

    outcomes: list
    chances: list


@lru_cache(maxsize=4096)
def parse(text):
    return ast.parse(re.sub(r"(?<![<>!=])=(?!=)", "==", text), mode="eval").body


def text_of(tree):
    return ast.unparse(tree).replace("==", "=")


def matrix(rows):
    return np.array([[Decimal(entry) for entry in row] for row in rows], dtype=object)


def number(value):
    return matrix([[value]])


def identity(size):
    return matrix(np.eye(size, dtype=int).tolist())


def _fit(condition):
    if not condition:
        raise Misfit


def _scalar(value):
    _fit(value.shape == (1, 1))
    return value[0, 0]


def _square(value):
    _fit(value.shape[0] == value.shape[1])
    return value


def _sign(value, scale=1):
    return 0 if abs(value) <= _TIE * max(1, scale) else 1 if value > 0 else -1


def _whole(value):
    if (found := _scalar(value)) != found.to_integral_value():
        raise Undefined
    return int(found)


def _eliminated(square):
    """The determinant, and the inverse if there is one."""
    size, scale = len(square), abs(square).max()
    rows, determinant = np.hstack([square, identity(size)]), Decimal(1)
    for column in range(size):
        pivot = max(range(column, size), key=lambda row: abs(rows[row, column]))
        if abs(rows[pivot, column]) <= _TIE**2 * max(1, scale):
            return Decimal(0), None
        if pivot != column:
            rows[[pivot, column]], determinant = rows[[column, pivot]], -determinant
        determinant *= rows[column, column]
        rows[column] = rows[column] / rows[column, column]
        for row in set(range(size)) - {column}:
            rows[row] = rows[row] - rows[row, column] * rows[column]
    return determinant, rows[:, size:]


def inverse(square):
    if (found := _eliminated(_square(square))[1]) is None:
        raise Undefined
    return found


def _definite(square, least):
    """By the signs of all principal minors."""
    places, scale = range(len(_square(square))), max(1, abs(square).max())
    chosen = (rows for count in places for rows in combinations(places, count + 1))
    minors = (_sign(_eliminated(square[np.ix_(rows, rows)])[0], scale ** len(rows)) for rows in chosen)
    return not _sign(abs(square - square.T).max(), scale) and all(sign >= least for sign in minors)


def _positive(value):
    if value <= _TIE**2:
        raise Unsure if value > 0 else Undefined
    return value


def _is_zero(tree):
    return isinstance(tree, ast.Constant) and tree.value == 0


def _diag(vector):
    _fit(vector.shape[1] == 1)
    return identity(len(vector)) * vector


def _entrywise(function):
    def applied(vector):
        _fit(vector.shape[1] == 1)
        return matrix([[function(entry)] for entry in vector[:, 0]])

    return applied


_CALLS = {
    "inv": inverse,
    "det": lambda square: number(_eliminated(_square(square))[0]),
    "tr": lambda square: number(_square(square).trace()),
    "norm": lambda array: number((array * array).sum().sqrt()),
    "diag": _diag,
    "eye": lambda size: identity(_whole(size)),
    "ones": lambda size: matrix([[1]] * _whole(size)),
    "abs": lambda value: number(abs(_scalar(value))),
    "Max": lambda *values: number(max(map(_scalar, values))),
    "exp": _entrywise(Decimal.exp),
    "log": _entrywise(lambda entry: _positive(entry).ln()),
    "sqrt": _entrywise(lambda entry: _positive(entry).sqrt() if entry else entry),
    "sigmoid": _entrywise(lambda entry: 1 / (1 + (-entry).exp())),
    "tanh": _entrywise(lambda entry: 1 - 2 / (1 + (2 * entry).exp())),
    "positive_definite": lambda square: _definite(square, 1),
    "positive_semidefinite": lambda square: _definite(square, 0),
}


class _Evaluation(ast.NodeVisitor):
    def __init__(self, world, outcome, bound):
        self.world, self.outcome, self.bound = world, outcome, bound

    def at(self, tree, **bound):
        return _Evaluation(self.world, self.outcome, self.bound | bound).visit(tree)

    def generic_visit(self, node):
        raise Unsure

    def visit_Constant(self, node):
        return number(node.value)

    def visit_Name(self, node):
        found = self.bound.get(node.id, self.world.outcomes[self.outcome].get(node.id))
        if found is None:
            raise Unsure
        return found

    def visit_Attribute(self, node):
        return self.visit(node.value).T

    def visit_UnaryOp(self, node):
        return -self.visit(node.operand)

    def alike(self, *trees):
        """A 0 has any shape."""
        left, right = map(self.visit, trees)
        _fit(left.shape == right.shape or any(map(_is_zero, trees)))
        return np.broadcast_arrays(left, right)

    def visit_BinOp(self, node):
        if isinstance(node.op, ast.Add | ast.Sub):
            left, right = self.alike(node.left, node.right)
            return left + right if isinstance(node.op, ast.Add) else left - right
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.MatMult):
            _fit(left.shape[1] == right.shape[0])
            return left.dot(right)
        if isinstance(node.op, ast.Mult):
            _fit((1, 1) in (left.shape, right.shape))
            return left * right
        if isinstance(node.op, ast.Div):
            return left * inverse(number(_scalar(right)))
        base, power = _scalar(left), _scalar(right)
        if power < 0 and not _sign(base):
            raise Undefined
        is_whole = power == power.to_integral_value()
        return number((base if is_whole else _positive(base)) ** power if power else 1)

    def visit_Compare(self, node):
        (op,), (other,) = node.ops, node.comparators
        if isinstance(op, ast.In):
            value = _scalar(self.visit(node.left))
            return value == value.to_integral_value()
        left, right = self.alike(node.left, other)
        _fit(left.shape == (1, 1) or isinstance(op, ast.Eq | ast.NotEq))
        gap = max((left - right).flat, key=abs)
        return _sign(gap, max(abs(left).max(), abs(right).max())) in _ORDERS[type(op)]

    def place(self, index, size):
        if isinstance(index, ast.Slice):
            return slice(None)
        if not 1 <= (place := _whole(self.visit(index))) <= size:
            raise Undefined
        return slice(place - 1, place)

    def places(self, node, array):
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if len(indices) == 1:
            _fit(1 in array.shape)
            indices = [*indices, ast.Slice()][:: 1 if array.shape[1] == 1 else -1]
        return tuple(map(self.place, indices, array.shape))

    def visit_Subscript(self, node):
        if getattr(node.value, "id", "") == "E":
            return self.mean(self.each(node.slice))
        array = self.visit(node.value)
        if not isinstance(array, dict):
            return array[self.places(node, array)]
        if (index := _whole(self.visit(node.slice))) not in array:
            raise Unsure
        return array[index]

    def visit_Call(self, node):
        if not isinstance(node.func, ast.Name):
            raise Unsure
        if node.func.id in _CALLS:
            return _CALLS[node.func.id](*map(self.visit, node.args))
        return getattr(self, f"call_{node.func.id}", lambda *_: self.generic_visit(node))(*node.args)

    def each(self, tree):
        return [_Evaluation(self.world, k, self.bound).visit(tree) for k in range(len(self.world.outcomes))]

    def mean(self, values):
        return sum(value * chance for value, chance in zip(values, self.world.chances, strict=True))

    def call_Cov(self, first, second=None):
        u, v = self.each(first), self.each(second or first)
        _fit(u[0].shape[1] == v[0].shape[1] == 1)
        return self.mean([a.dot(b.T) for a, b in zip(u, v, strict=True)]) - self.mean(u).dot(self.mean(v).T)

    call_Var = call_Cov

    def call_independent(self, first, second):
        u, v = ([tuple(value.flat) for value in self.each(name)] for name in (first, second))

        def chance(values, wanted):
            return self.mean([int(each == wanted) for each in values])

        pairs = list(zip(u, v, strict=True))
        return not any(_sign(chance(pairs, (a, b)) - chance(u, a) * chance(v, b)) for a in u for b in v)

    def over(self, body, limits):
        index, lower, upper = limits.elts
        indices = range(_whole(self.visit(lower)), _whole(self.visit(upper)) + 1)
        if not indices:
            raise Unsure
        return [self.at(body, **{index.id: number(each)}) for each in indices]

    def call_Sum(self, body, limits):
        return sum(self.over(body, limits))

    def call_Product(self, body, limits):
        return number(np.prod([_scalar(each) for each in self.over(body, limits)]))

    def call_ForAll(self, body, limits):
        return all(self.over(body, limits))

    def slope(self, function, point, place):
        step = point * 0
        step[place] = _STEP
        before, here, after = function(point - step), function(point), function(point + step)
        if abs(here).max() > 1 / _STEP:  # too few digits would be left of the difference
            raise Unsure
        if abs(before - 2 * here + after).max() > _KINK * _STEP * max(1, abs(here).max()):
            raise Undefined
        return (after - before) / (2 * _STEP)

    def gradient(self, body, name, point):
        def function(value):
            return self.at(body, **{name.id: value})

        slopes = [_scalar(self.slope(function, point, place)) for place in np.ndindex(point.shape)]
        return matrix([slopes]).reshape(point.shape)

    def call_grad(self, body, name):
        return self.gradient(body, name, self.visit(name))

    def call_hessian(self, body, name):
        point = self.visit(name)
        _fit(point.shape[1] == 1)
        places = np.ndindex(point.shape)
        return np.hstack([self.slope(lambda at: self.gradient(body, name, at), point, p) for p in places])

    def call_diff(self, body, by):
        name = by.value if isinstance(by, ast.Subscript) else by
        point = self.visit(name)
        if by is name and point.shape != (1, 1):
            return self.call_grad(body, name)
        place = (0, 0) if by is name else self.places(by, point)
        return self.slope(lambda value: self.at(body, **{name.id: value}), point, place)


def precisely():
    return localcontext(_DIGITS)


def values(tree, world):
    """At each outcome. Raises Undefined, Unsure or Misfit."""
    try:
        return _Evaluation(world, 0, {}).each(tree)
    except DecimalException:
        raise Unsure from None
