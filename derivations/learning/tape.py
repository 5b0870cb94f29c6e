"""Formulas in F as a list of operations, which runs on NumPy arrays or on Arb balls."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from ..kernel import (
    FUNCTIONS,
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    NotShown,
    Term,
    add,
    is_infinite,
    literal,
    num,
    unfold,
)
from ..kernel.rules import precision

Floats = NDArray[np.float64]

_LONGEST_CHAIN = 32  # a whole power up to this is taken by multiplying
_PRECISIONS = (128, 512, 2560, 12800)  # bits
_TINY, _HUGE = arb(2) ** -1080, arb(2) ** 1024
_SHARED: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}
_IN_NUMPY = {"pow": "power", "atan": "arctan", "asin": "arcsin"}


def on_arrays(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = _SHARED.get(name) or getattr(np, _IN_NUMPY.get(name, name), None)
    if function is None:
        from scipy import special

        function = (lambda u: special.polygamma(1, u)) if name == "trigamma" else getattr(special, name)
    return function


def on_balls(name: str) -> Callable[..., Any]:
    if name == "pow":
        return operator.pow
    known = FUNCTIONS[name].ball if name in FUNCTIONS else None
    return _SHARED.get(name) or known or operator.methodcaller(name)


def _is_exp(term: Term) -> bool:
    return term.op == "call" and term.data == "exp"


def _rounded(ball: Any) -> float | None:
    """The float that the ball stands for, if it is narrow enough to tell."""
    if not ball.is_finite():
        return None
    if ball.abs_upper() < _TINY:
        return 0.0
    if ball.abs_lower() > _HUGE:
        return math.inf if ball > 0 else -math.inf
    return float(ball.mid()) if ball.rel_accuracy_bits() > 60 else None


class Operations:
    """Slot 0 holds F. What the formulas have in common is worked out once."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._slots: dict[object, int] = {}
        self._steps: list[tuple[str, Any]] = [("F", ())]
        self._varying = {0}
        self._outputs = [self._lower(term) for term in terms]

    def _emit(self, name: str, *operands: Any) -> int:
        key = (name, operands)
        if key not in self._slots:
            self._slots[key] = len(self._steps)
            self._steps.append(key)
            if name != "constant" and not self._varying.isdisjoint(operands):
                self._varying.add(self._slots[key])
        return self._slots[key]

    def _lower(self, term: Term) -> int:
        if term not in self._slots:
            self._slots[term] = self._translate(term)
        return self._slots[term]

    def _translate(self, term: Term) -> int:
        op, args = term.op, term.args
        if op == "var":
            return 0
        if op in ("num", "pi"):
            return self._emit("constant", term)
        if op == "add":
            return self._sum(args)
        if op in ("mul", "div", "neg"):
            if op != "mul":
                return self._emit(op, *map(self._lower, args))
            constants_first = sorted(args, key=lambda each: bool(each.free))
            return reduce(lambda a, b: self._emit("mul", a, b), map(self._lower, constants_first))
        if op == "pow":
            return self._power(*args)
        if op != "call":
            raise NotShown
        if term.data == "log" and args[0].op == "add" and ONE in args[0].args:
            rest = list(args[0].args)
            rest.remove(ONE)
            return self._emit("log1p", self._lower(add(*rest)))
        if term.data != "erfc" and (definition := unfold(term)) is not None:
            return self._lower(definition)
        return self._emit(term.data, *map(self._lower, args))

    def _sum(self, summands: Sequence[Term]) -> int:
        plus = [each for each in summands if each.op != "neg" and each != MINUS_ONE]
        minus = [each.args[0] if each.args else ONE for each in summands if each not in plus]
        if len(plus) == len(minus) == 1:
            if _is_exp(plus[0]) and minus == [ONE]:
                return self._emit("expm1", self._lower(plus[0].args[0]))
            if _is_exp(minus[0]) and plus == [ONE]:
                return self._emit("neg", self._emit("expm1", self._lower(minus[0].args[0])))
        total = reduce(lambda a, b: self._emit("add", a, b), map(self._lower, plus or [ZERO]))
        return reduce(lambda a, b: self._emit("sub", a, b), map(self._lower, minus), total)

    def _power(self, base: Term, exponent: Term) -> int:
        value = literal(exponent)
        if value is None or value.q > 2 or not 0 < abs(value) <= _LONGEST_CHAIN:
            return self._emit("pow", self._lower(base), self._lower(exponent))
        if value < 0:
            return self._lower(ONE / base ** num(-value))
        if value == 1:
            return self._lower(base)
        if value == HALF.data:
            return self._emit("sqrt", self._lower(base))
        first = value - HALF.data if value.q == 2 else value.p // 2
        return self._lower(base ** num(first) * base ** num(value - first))


class Tape(Operations):
    """Formulas in F alone."""

    def _balls(self, score: Any) -> list[Any]:
        slots = [score]
        for name, operands in self._steps[1:]:
            if name == "constant":
                slots.append(arb.pi() if operands[0].op == "pi" else arb(operands[0].data))
            else:
                slots.append(on_balls(name)(*(slots[each] for each in operands)))
        return slots

    @cached_property
    def _program(self) -> tuple[list[Any], list[tuple[int, Callable[..., Any], Sequence[int]]]]:
        with precision(_PRECISIONS[1]):
            start = [np.float64(ball.mid()) for ball in self._balls(arb(1))]
        steps = [(slot, *self._steps[slot]) for slot in sorted(self._varying - {0})]
        return start, [(slot, on_arrays(name), operands) for slot, name, operands in steps]

    def _floats(self, scores: Floats) -> list[Any]:
        start, steps = self._program
        slots = [scores, *start[1:]]
        for slot, function, operands in steps:
            slots[slot] = function(*[slots[each] for each in operands])
        return slots

    def __call__(self, scores: Floats) -> list[Any]:
        """In floats. A formula that is constant gives one number."""
        slots = self._floats(scores)
        return [slots[each] for each in self._outputs]

    def overflows(self, scores: Floats) -> NDArray[np.bool_]:
        """Where a value on the way to the results is not finite."""
        slots = self._floats(scores)
        return np.asarray(~np.isfinite([slots[each] for each in self._varying]).all(axis=0))

    def balls(self, score: float, bits: int) -> list[float | None]:
        with precision(bits):
            slots = self._balls(arb(score))
            return [_rounded(slots[each]) for each in self._outputs]


def exactly(tapes: Sequence[Tape], score: float) -> list[float]:
    """Values that are right to the last place, from any of several forms; nan where none settles it."""
    found: list[float | None] = [None] * len(tapes[0]._outputs)
    for bits in _PRECISIONS:
        for tape in tapes:
            found = [
                new if old is None else old for old, new in zip(found, tape.balls(score, bits), strict=True)
            ]
            if None not in found:
                return [each for each in found if each is not None]
    return [math.nan if each is None else each for each in found]


def constant(term: Term) -> float:
    if is_infinite(term):
        return math.inf if term == INFINITY else -math.inf
    return exactly([Tape([term])], 0.0)[0]
