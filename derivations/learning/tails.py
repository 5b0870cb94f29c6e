"""A formula rewritten for scores far from 0, where its plain form overflows or cancels.

Each sum gives up the powers and exponentials of its largest summand, so that what remains is moderate.
Those factors then cancel on paper: e^F/(e^F + 1)^2 becomes e^-F/(1 + e^-F)^2, and log(e^F + 1) - F becomes
log(1 + e^-F).
"""

from __future__ import annotations

from typing import Any

import sympy

from ..kernel import Term, substitute, var
from ..notation.sympy_bridge import from_sympy, to_sympy
from ..risk import numeric_minimum

_SIZE = sympy.Symbol("F", positive=True)
_FAR = {"F": numeric_minimum.number(10**4)}
_MOST_OPERATIONS = 600


def tail_form(term: Term, side: int) -> Term:
    """A formula that equals this one for scores with the sign of `side`."""
    mirror = {"F": var("F") if side > 0 else -var("F")}
    expression = to_sympy(substitute(term, mirror), {"F": _SIZE})
    if term.size > _MOST_OPERATIONS:
        return term
    return substitute(from_sympy(_rescaled(expression)).term, mirror)


def _far_value(expression: Any) -> Any:
    value = numeric_minimum.along(numeric_minimum.compiled(expression), "F", {})(_FAR["F"])
    return value if numeric_minimum.mp.isfinite(value) else 0


def _split(product: Any) -> tuple[Any, Any]:
    """The exponentials and powers of F in a product, and the rest."""
    factors = sympy.Mul.make_args(product)
    scale = [f for f in factors if f.has(_SIZE) and (f.func == sympy.exp or f.as_base_exp()[0] == _SIZE)]
    return sympy.Mul(*scale), sympy.Mul(*(each for each in factors if each not in scale))


def _merged(product: Any) -> Any:
    return sympy.powsimp(product, combine="exp", deep=False)


def _distributed(product: Any) -> list[Any]:
    """The summands of a product whose factors may be sums, without opening what lies deeper."""
    summands = [sympy.S.One]
    for factor in sympy.Mul.make_args(product):
        summands = [_merged(each * part) for each in summands for part in sympy.Add.make_args(factor)]
    return summands


def _sum(summands: list[Any]) -> Any:
    total = sympy.Add(*(part for each in summands for part in _distributed(each)))
    if not total.is_Add:
        return total
    scale, _ = _split(max(total.args, key=lambda each: abs(_far_value(each))))
    return sympy.Mul(scale, sympy.Add(*(_merged(each / scale) for each in total.args)))


def _rescaled(expression: Any) -> Any:
    if expression.is_Atom or not expression.has(_SIZE):
        return expression
    if expression.func == sympy.exp:
        return expression
    parts = [_rescaled(each) for each in expression.args]
    if expression.is_Add:
        return _sum(parts)
    if expression.is_Mul:
        return _merged(sympy.Mul(*parts))
    scale, rest = _split(parts[0])
    if expression.is_Pow and not parts[1].has(_SIZE):
        return sympy.expand_power_base(scale ** parts[1], deep=False) * rest ** parts[1]
    if expression.func == sympy.Abs:
        return scale * sympy.Abs(rest)
    if expression.func == sympy.log:
        return sympy.expand_log(sympy.log(scale)) + sympy.log(rest)
    far = _far_value(parts[0])
    sign = 1 if far > 0 else -1
    if expression.func == sympy.erf and abs(far) > 1:
        return sign * (1 - sympy.erfc(sign * expression.args[0], evaluate=False))
    if expression.func == sympy.atan and abs(far) > 1 and (sign * parts[0]).is_positive:
        return sign * sympy.pi / 2 - sympy.atan(1 / parts[0])
    return expression.func(*parts)
