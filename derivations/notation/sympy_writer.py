"""Terms as sympy objects. sympy simplifies as it builds, so a result may be defined at more points."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sympy

from ..errors import InputError
from ..kernel import ARRAY_OPS, FUNCTIONS, PROBABILITY_OPS, SCOPES, Term, unfold, var
from .limits import MAX_DIGITS
from .shapes import as_derivatives
from .text_printer import to_text

# sympy multiplies these out at any whole number, however large.
_FACTORIAL_LIKE = frozenset(("factorial", "gamma", "loggamma", "digamma", "trigamma", "binomial", "beta"))
_LARGEST_FACTORIAL = 1000
_INTERNAL_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "rgamma": lambda u: 1 / _known("gamma", u),
    "negative_binomial": lambda n, k: _known("binomial", n, k),
}
_SIDES = {0: "+-", 1: "+", -1: "-"}


def to_sympy(term: Term, symbols: Mapping[str, Any] | None = None) -> Any:
    """The term in sympy. A name that `symbols` lacks becomes a Symbol without assumptions.

    A probability becomes the Symbol named by its text, and `named` becomes the value that it stands for.
    """
    try:
        return _SympyWriter(symbols or {}).write(term)
    except InputError:
        raise
    except (TypeError, ValueError, ZeroDivisionError) as error:  # such as a comparison with 1/0
        raise InputError(f"sympy cannot represent {to_text(term)[:80]}: {str(error).strip()}") from error


def _power(base: Any, exponent: Any) -> Any:
    if exponent.is_Rational:
        numbers = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(base)]
        bits = sum(max(abs(n.p), n.q).bit_length() - 1 for n in numbers if n.is_Rational)
        if bits * abs(exponent) > 4 * MAX_DIGITS:
            return sympy.UnevaluatedExpr(sympy.Pow(base, exponent, evaluate=False))
    return sympy.Pow(base, exponent)


def _known(name: str, *args: Any) -> Any:
    function = getattr(sympy, str(FUNCTIONS[name].sympy))
    if name in _FACTORIAL_LIKE and any(arg.is_Rational and abs(arg) > _LARGEST_FACTORIAL for arg in args):
        return function(*args, evaluate=False)
    return function(*args)


def _piecewise(*args: Any) -> Any:
    # Piecewise fails on an unevaluated comparison of two numbers.
    conditions = [
        condition.replace(lambda part: part.is_Relational, lambda part: part.func(*part.args))
        for condition in args[1::2]
    ]
    return sympy.Piecewise(*zip(args[::2], conditions, strict=True)) if args else sympy.nan


_RELATIONS = {"=": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}
_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "pi": lambda: sympy.pi,
    "oo": lambda: sympy.oo,
    "true": lambda: sympy.true,
    "false": lambda: sympy.false,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda operand: -operand,
    "div": lambda numerator, denominator: numerator / denominator,
    "pow": _power,
    "cases": _piecewise,
    "partial": sympy.Derivative,
    "named": lambda value: value,
    **{op: partial(kind, evaluate=False) for op, kind in _RELATIONS.items()},
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "implies": sympy.Implies,
    "iff": sympy.Equivalent,
    "integer": lambda element: sympy.Contains(element, sympy.Integers, evaluate=False),
}
_RANGED = {"integral": sympy.Integral, "sum": sympy.Sum, "product": sympy.Product}


class _SympyWriter:
    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols
        self.done: dict[Term, Any] = {}

    def symbol(self, name: str) -> Any:
        return self.symbols[name] if name in self.symbols else sympy.Symbol(name)

    def write(self, term: Term) -> Any:
        if term not in self.done:
            self.done[term] = self.convert(term)
        return self.done[term]

    def convert(self, term: Term) -> Any:
        if term.op == "num":
            return sympy.Rational(int(term.data.p), int(term.data.q))
        if term.op == "var":
            return self.symbol(term.data)
        if term.op in PROBABILITY_OPS:
            return self.symbol(to_text(term))
        if term.op in _OPERATIONS:
            return _OPERATIONS[term.op](*map(self.write, term.args))
        if term.op == "call":
            return self.call(term)
        if term.op == "apply":
            return self.application(term)
        if term.op in SCOPES and not term.is_formula and term.op not in ARRAY_OPS:
            return self.binder(term)
        raise InputError(f"sympy has no way to say: {to_text(term)}")

    def call(self, term: Term) -> Any:
        if FUNCTIONS[term.data].sympy:
            return _known(term.data, *map(self.write, term.args))
        if term.data in _INTERNAL_FUNCTIONS:
            return _INTERNAL_FUNCTIONS[term.data](*map(self.write, term.args))
        definition = unfold(term)
        if definition is None:
            raise InputError(f"sympy does not have the function {term.data}")
        return self.write(definition)

    def application(self, term: Term) -> Any:
        head = term.data
        if any(head.orders):
            return self.write(as_derivatives(term))
        args = tuple(map(self.write, term.args))
        return sympy.IndexedBase(head.name)[args] if head.indexed else sympy.Function(head.name)(*args)

    def binder(self, term: Term) -> Any:
        name, outside = term.data, [self.write(arg) for arg in term.args[1:]]
        in_place = term.op in ("diff", "antiderivative") and term.args[1] == var(name)
        # What the caller's Symbol assumes holds for the free variable only.
        inner = self if in_place else _SympyWriter({**self.symbols, name: sympy.Symbol(name)})
        body, variable = inner.write(term.args[0]), inner.symbol(name)
        if term.op in _RANGED:
            return _RANGED[term.op](body, (variable, *outside))
        if term.op == "limit":
            return sympy.Limit(body, variable, outside[0], _SIDES[int(outside[1])])
        result = (sympy.Derivative if term.op == "diff" else sympy.Integral)(body, variable)
        return result if in_place else sympy.Subs(result, variable, outside[0])
