"""Values at a point: exact rationals where possible, and otherwise Arb balls that contain the true value.

A comparison of balls is True only when it holds for all their points, so none is ever negated here.
"""

from __future__ import annotations

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import flint
from flint import arb, fmpq

from .definedness import is_finite_fold, own_conditions
from .functions import FUNCTIONS, unfold
from .session import Finding, Session
from .terms import RELATIONS, Term, branches, range_of

Value = Any  # fmpq or arb
PRECISIONS = (64, 320, 4096)
LARGEST_EXACT_BITS = 1 << 17
MOST_TERMS_ADDED = 2000

NEGATIVE, NIL, POSITIVE = 1, 2, 4
ANY_SIGN = NEGATIVE | NIL | POSITIVE
# The signs of left - right that each relation allows.
ALLOWED = {
    "<": NEGATIVE,
    "<=": NEGATIVE | NIL,
    "=": NIL,
    "!=": NEGATIVE | POSITIVE,
    ">=": NIL | POSITIVE,
    ">": POSITIVE,
}

_precision_lock = threading.RLock()


class Undefined(Finding):
    """The term is certainly undefined at the point."""


class Unknown(Exception):
    """Evaluation cannot tell, at least at this precision."""


class precision:
    """Sets Arb's precision, which is global to the process. A class costs less to enter than a generator."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _precision_lock.acquire()
        self._before, flint.ctx.prec = flint.ctx.prec, self._bits

    def __exit__(self, *_: object) -> None:
        flint.ctx.prec = self._before
        _precision_lock.release()


def possible_signs(value: Value) -> int:
    if isinstance(value, fmpq):  # comparing the numerator is much quicker than comparing a rational
        return NIL if not value else POSITIVE if value.p > 0 else NEGATIVE
    if value > 0:
        return POSITIVE
    if value < 0:
        return NEGATIVE
    return (NIL | POSITIVE if value >= 0 else ANY_SIGN) & (NEGATIVE | NIL if value <= 0 else ANY_SIGN)


def _tidy(value: Value) -> Value:
    """Balls that are exact become rationals, and rationals that are huge become balls."""
    if not isinstance(value, arb):
        value = value if isinstance(value, fmpq) else fmpq(value)
        return value if value.height_bits() <= LARGEST_EXACT_BITS else arb(value)
    if not value.is_finite():
        raise Unknown
    return to_rational(value) if value.is_exact() and abs(value.man_exp()[1]) < 4096 else value


def to_rational(exact: arb) -> fmpq:
    mantissa, exponent = exact.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return _quotient(fmpq(1), _whole_power(base, -exponent))
    if isinstance(base, fmpq) and base.height_bits() * exponent <= LARGEST_EXACT_BITS:
        return base**exponent
    if exponent.bit_length() > 4096:
        raise Unknown
    result, square = arb(1), arb(base)  # by squaring, since Arb's own power of a ball around 0 is nan
    while exponent:
        if exponent & 1:
            result *= square
        square *= square
        exponent >>= 1
    return _tidy(result)


def _quotient(top: Value, bottom: Value) -> Value:
    signs = possible_signs(bottom)
    if signs & NIL:
        raise Undefined if signs == NIL else Unknown
    return top / bottom


def _power(base: Value, exponent: Value) -> Value:
    rational = isinstance(exponent, fmpq)
    if rational and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    signs = possible_signs(base)
    if signs == POSITIVE:
        if rational and isinstance(base, fmpq) and exponent.q <= 64:
            index = int(exponent.q)
            root = fmpq(base.p.root(index), base.q.root(index))
            if root**index == base:
                return _whole_power(root, int(exponent.p))
        return (arb(base).log() * exponent).exp()
    if signs == NIL and exponent > 0:
        return fmpq(0)
    if (signs == NIL and exponent < 0) or (
        signs == NEGATIVE and (rational or not exponent.contains_integer())
    ):
        raise Undefined
    raise Unknown


class Evaluator:
    """Evaluates at Arb's current precision. A variable's value may be a ball, standing for all its points."""

    def __init__(self, values: Mapping[str, Value], session: Session) -> None:
        self.values, self.session = values, session
        self._known: dict[Term, Value] = {}

    def value(self, term: Term) -> Value:
        op = term.op
        if op == "num":
            return term.data
        if op == "var":
            if term.data not in self.values:
                raise Unknown
            return self.values[term.data]
        found = self._known.get(term)
        if found is None:
            found = self._known[term] = _tidy(self._compute(term))
        return found

    def _compute(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op in ("add", "mul"):
            total = self.value(args[0])
            for arg in args[1:]:
                total = total + self.value(arg) if op == "add" else _tidy(total * self.value(arg))
            return total
        if op == "neg":
            return -self.value(args[0])
        if op == "div":
            return _quotient(self.value(args[0]), self.value(args[1]))
        if op == "pow":
            return _power(self.value(args[0]), self.value(args[1]))
        if op == "call":
            return self._call(term)
        if op == "named":
            return self.value(args[0])
        if op == "pi":
            return arb.pi()
        if op == "cases":
            for value, condition in branches(term):
                if self.truth(condition):
                    return self.value(value)
            raise Undefined
        if is_finite_fold(term):
            return self._fold(term)
        return self._calculus(term)

    def _calculus(self, term: Term) -> Value:
        raise Unknown

    def _call(self, term: Term) -> Value:
        function = FUNCTIONS[term.data]
        arguments = [self.value(arg) for arg in term.args]
        if function.domain and not all(map(self.truth, own_conditions(term))):
            raise Undefined
        if function.ball:
            return function.ball(*(arguments if function.exact else map(arb, arguments)))
        definition = unfold(term)
        if definition is None:
            raise Unknown
        return self.value(definition)

    def _indices(self, lower: Term, upper: Term) -> range:
        if not (self._is_integer(lower) and self._is_integer(upper)):
            raise Undefined
        first, last = int(self.value(lower).p), int(self.value(upper).p)
        if last - first >= MOST_TERMS_ADDED:
            raise Unknown
        return range(first, last + 1)

    def _fold(self, term: Term) -> Value:
        body, lower, upper = term.args
        total = fmpq(term.op == "product")
        for index in self._indices(lower, upper):
            self.session.spend(1 + body.size // 4)
            item = type(self)({**self.values, term.data: fmpq(index)}, self.session).value(body)
            total = _tidy(total + item if term.op == "sum" else total * item)
        return total

    def _is_integer(self, term: Term) -> bool:
        value = self.value(term)
        if isinstance(value, fmpq):
            return bool(value.q == 1)
        if value.contains_integer():
            raise Unknown
        return False

    def truth(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            signs = possible_signs(self.value(args[0]) - self.value(args[1]))
            if signs & ALLOWED[op] and signs & ~ALLOWED[op]:
                raise Unknown
            return bool(signs & ALLOWED[op])
        if op in ("and", "or"):
            return self._junction(args, decisive=op == "or")
        if op == "not":
            return not self.truth(args[0])
        if op == "implies":
            return not self.truth(args[0]) or self.truth(args[1])
        if op == "iff":
            return self.truth(args[0]) == self.truth(args[1])
        if op == "integer":
            return self._is_integer(args[0])
        if op in ("true", "false"):
            return op == "true"
        if op == "exists":
            return self.is_defined(args[0])
        if bounds := range_of(formula):
            with suppress(Undefined):
                return self._throughout(formula, *map(self.value, bounds))
        raise Unknown

    def _throughout(self, formula: Term, lower: Value, upper: Value) -> bool:
        """A universal formula is false as soon as its body is false or undefined at one index."""
        if not (isinstance(lower, fmpq) and isinstance(upper, fmpq)) or upper - lower >= MOST_TERMS_ADDED:
            raise Unknown
        body, is_clear = formula.args[0].args[1], True
        for index in range(int(lower.ceil()), int(upper.floor()) + 1):
            self.session.spend(1 + body.size // 4)
            try:
                if not type(self)({**self.values, formula.data: fmpq(index)}, self.session).truth(body):
                    return False
            except Undefined:
                return False
            except Unknown:
                is_clear = False
        if not is_clear:
            raise Unknown
        return True

    def _junction(self, formulas: tuple[Term, ...], decisive: bool) -> bool:
        trouble: type[Exception] | None = None
        for formula in formulas:
            try:
                if self.truth(formula) == decisive:
                    return decisive
            except Unknown:
                trouble = Unknown
            except Undefined:
                trouble = trouble or Undefined
        if trouble:
            raise trouble
        return not decisive

    def is_defined(self, term: Term) -> bool:
        try:
            self.truth(term) if term.is_formula else self.value(term)
        except Undefined:
            return False
        return True


def constant_value(term: Term, session: Session) -> Value | None:
    """A closed term's value, refined until its sign is clear or the precision runs out."""
    value = None
    for bits in () if "apply" in term.ops else PRECISIONS:
        session.spend(term.size * (1 + bits // 1024))
        with precision(bits):
            try:
                value = Evaluator({}, session).value(term)
            except Undefined:
                return None
            except Unknown:
                continue
        if isinstance(value, fmpq) or value.rel_accuracy_bits() > 40:
            break
    return value
