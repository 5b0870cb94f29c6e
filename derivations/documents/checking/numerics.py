"""Approximate values of terms. They choose what to ask the kernel; only `suspect` rests on them."""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import mpmath

from ...kernel import Term, branches, derivative, is_infinite, substitute, unfold

Point = Mapping[str, Any]
Function = Callable[[Point], Any]

_PRECISE = mpmath.mp.clone()
_PRECISE.dps = 25
_FINE = mpmath.mp.clone()  # for limits, where differences cancel
_FINE.dps = 150
_MOST_TERMS, _LARGEST_EXPONENT, _LARGEST_DERIVATIVE = 300, 1e50, 20_000
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_FLOAT_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("log", "sin", "cos", "atan", "asin", "erf", "floor", "sqrt")},
    **{name: getattr(math, name) for name in ("gamma", "tanh", "exp")},
    "abs": abs,
    "rgamma": lambda x: 0.0 if x <= 0 and x == int(x) else 1 / math.gamma(x),
}


class Undefined(Exception):
    """The term has no real value at this point."""


class Unknown(Exception):
    """The value could not be worked out."""


def fraction_of(*seed: object) -> float:
    """A number in [0, 1) that depends only on the seed."""
    return zlib.crc32(repr(seed).encode()) * 0.6180339887498949 % 1


def value(term: Term, point: Point, *, precise: bool = False) -> Any:
    """A number, or a truth value for a formula."""
    context = _PRECISE if precise else None
    try:
        found = _compiled(term, context)({n: _PRECISE.mpf(v) for n, v in point.items()} if precise else point)
    except (ZeroDivisionError, ValueError):
        raise Undefined from None
    except (OverflowError, KeyError, TypeError, RecursionError, mpmath.libmp.NoConvergence):
        raise Unknown from None
    if found != found:
        raise Unknown
    return found


def are_close(left: Any, right: Any, tolerance: float = 1e-8) -> bool:
    if math.inf in (abs(left), abs(right)):
        return bool(left == right)
    return bool(abs(left - right) <= tolerance * (abs(left) + abs(right) + 1e-4))


def _real(number: Any) -> Any:
    if isinstance(number, complex) or hasattr(number, "_mpc_"):
        raise Undefined
    return number


@lru_cache(maxsize=20_000)
def _compiled(term: Term, context: Any) -> Function:
    op = term.op
    if op == "var":
        return operator.itemgetter(term.data)
    if op in ("num", "pi", "oo", "true", "false"):
        constant = _constant(term, context)
        return lambda _: constant
    if op in _BINDERS:
        return _BINDERS[op](term, context)
    if op == "call":
        return _call(term, context)
    parts = [_compiled(arg, context) for arg in term.args]
    if op == "add":
        return lambda point: sum([part(point) for part in parts])
    if op == "mul":
        return lambda point: math.prod([part(point) for part in parts])
    if op == "cases":
        return _cases([(_compiled(v, context), _compiled(c, context)) for v, c in branches(term)])
    if op == "apply":
        return _arbitrary(term, parts, context)
    if op in ("and", "or"):
        return lambda point: (all if op == "and" else any)(part(point) for part in parts)
    if op not in _OPERATIONS:
        raise Unknown
    operation, first, last = _OPERATIONS[op], parts[0], parts[-1]
    if len(parts) == 1:
        return lambda point: operation(first(point))
    return lambda point: operation(first(point), last(point))


def _constant(term: Term, context: Any) -> Any:
    if term.op == "num":
        top, bottom = int(term.data.p), int(term.data.q)
        return context.mpf(top) / bottom if context else top / bottom
    return {"pi": +context.pi if context else math.pi, "oo": math.inf, "true": True}.get(term.op, False)


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) > _LARGEST_EXPONENT:
        raise Unknown
    return _real(base**exponent)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg, "div": operator.truediv, "pow": _power, "named": lambda number: number,
    "not": operator.not_, "=": are_close, "!=": lambda left, right: not are_close(left, right),
    "integer": lambda number: number == int(number), "implies": operator.le, "iff": operator.eq,
    **_COMPARISONS,
}  # fmt: skip


def _unknown(_: Point) -> Any:
    raise Unknown


def _call(term: Term, context: Any) -> Function:
    name = term.data
    if name not in _FLOAT_FUNCTIONS and (definition := unfold(term)) is not None:
        return _compiled(definition, context)
    inner, exact = _compiled(term.args[0], context), context or _PRECISE
    if len(term.args) > 1 or not (name in ("abs", "trigamma") or hasattr(exact, name)):
        return _unknown
    function = None if context else _FLOAT_FUNCTIONS.get(name)
    if function:
        return lambda point: function(inner(point))
    slow = (
        (lambda x: exact.psi(1, x))
        if name == "trigamma"
        else getattr(exact, "fabs" if name == "abs" else name)
    )

    def evaluate(point: Point) -> Any:
        argument = inner(point)
        if name == "log" and argument <= 0:
            raise Undefined
        if abs(argument) > _LARGEST_EXPONENT and name not in ("log", "abs", "sqrt", "atan", "erf"):
            raise Unknown
        return _real(slow(argument)) if context else float(_real(slow(argument)))

    return evaluate


def _cases(pairs: list[tuple[Function, Function]]) -> Function:
    def evaluate(point: Point) -> Any:
        for result, condition in pairs:
            if condition(point):
                return result(point)
        raise Undefined

    return evaluate


def _arbitrary(term: Term, parts: list[Function], context: Any) -> Function:
    """An unknown function is a wave between 0 and 1, and each name has its own."""
    head, sine = term.data, context.sin if context else math.sin
    rates = [0.7 + fraction_of(head.name, place) for place in range(len(parts))]
    order = sum(head.orders)
    phase = 6 * fraction_of(head.name) + order * math.pi / 2
    height = 0.35 * math.prod(rate**count for rate, count in zip(rates, head.orders, strict=False))
    pairs = list(zip(rates, parts, strict=True))
    return lambda point: 0.55 * (not order) + height * sine(phase + sum(r * part(point) for r, part in pairs))


def _derivative(term: Term, context: Any) -> Function:
    body = term.args[0]
    if body.op == "diff":
        body = _differentiated(body)
    slope, place = derivative(body, term.data), _compiled(term.args[1], context)
    if slope.size > _LARGEST_DERIVATIVE:
        raise Unknown
    inner = _compiled(slope, context)
    return lambda point: inner({**point, term.data: place(point)})


def _differentiated(term: Term) -> Term:
    body = _differentiated(term.args[0]) if term.args[0].op == "diff" else term.args[0]
    if body.size > _LARGEST_DERIVATIVE:
        raise Unknown
    return substitute(derivative(body, term.data), {term.data: term.args[1]})


def _depth(term: Term) -> int:
    if term.ops.isdisjoint(("sum", "product", "integral")):
        return 0
    weight = {"sum": 1, "product": 1, "integral": 3}.get(term.op, 0)
    return (2 if weight == 1 and is_infinite(term.args[2]) else weight) + max(map(_depth, term.args))


def _series(term: Term, context: Any) -> Function:
    if _depth(term) > 4:
        raise Unknown
    body, lower, upper = (_compiled(arg, context) for arg in term.args)
    combine: Callable[..., Any] = sum if term.op == "sum" else math.prod
    number = context.mpf if context else float

    def evaluate(point: Point) -> Any:
        first, last = lower(point), upper(point)
        if first != int(first) or not (last == math.inf or last == int(last)):
            raise Unknown
        if last != math.inf:
            if last - first > (_MOST_TERMS if _depth(term) > 2 else 10 * _MOST_TERMS) ** (1 / _depth(term)):
                raise Unknown
            return combine(body({**point, term.data: number(k)}) for k in range(int(first), int(last) + 1))
        total = small = 0
        for k in range(int(first), int(first) + _MOST_TERMS * (term.op == "sum")):
            item = body({**point, term.data: number(k)})
            total += item
            small = small + 1 if abs(item) < 1e-14 * abs(total) else 0
            if small > 3:
                return total
        raise Unknown

    return evaluate


def _integral(term: Term, context: Any) -> Function:
    if _depth(term) > 4:
        raise Unknown
    body, lower, upper = (_compiled(arg, context) for arg in term.args)

    def evaluate(point: Point) -> Any:
        start, end = lower(point), upper(point)
        inner = dict(point)

        def height(place: Any) -> Any:
            inner[term.data] = place
            try:
                return body(inner)
            except (OverflowError, ZeroDivisionError, ValueError, Unknown):
                if abs(place) > 50 or min(abs(place - start), abs(place - end)) < 1e-9:
                    return 0  # a tail that matters shows in the error estimate
                raise Unknown from None

        total, error = (context or mpmath.fp).quad(height, [start, end], error=True, maxdegree=6)
        if not error <= 1e-9 * (abs(total) + 1e-3) or abs(total) > 1e9:
            raise Unknown
        return total

    return evaluate


def _limit(term: Term, context: Any) -> Function:
    if not term.args[0].ops.isdisjoint(("limit", "integral")):
        raise Unknown
    body, target = _compiled(term.args[0], _FINE), _compiled(term.args[1], _FINE)
    sides = (int(term.args[2].data),) if term.args[2].data else (1, -1)

    def evaluate(point: Point) -> Any:
        inner = {name: _FINE.mpf(number) for name, number in point.items()}
        place, steps = target(inner), (_FINE.mpf(10) ** -25, _FINE.mpf(10) ** -40)
        if abs(place) == math.inf:
            places = [_FINE.sign(place) / step for step in steps]
        else:
            places = [place + side * step for side in sides for step in steps]
        try:
            found = [body({**inner, term.data: each}) for each in places]
        except (Undefined, ZeroDivisionError):
            raise Unknown from None
        if all(are_close(each, found[-1], 1e-9) for each in found):
            return context.mpf(found[-1]) if context else float(found[-1])
        if abs(found[1]) > 1e9 * abs(found[0]) > 1e9 and len({each > 0 for each in found}) == 1:
            return math.inf if found[0] > 0 else -math.inf
        raise Unknown

    return evaluate


_BINDERS: dict[str, Callable[[Term, Any], Function]] = {
    "diff": _derivative, "sum": _series, "product": _series, "integral": _integral, "limit": _limit,
}  # fmt: skip
