"""A risk's derivative as a person writes it: term by term, with each weight left in front.

These are candidates. Whoever shows one has the kernel confirm it.
"""

from __future__ import annotations

from contextlib import suppress
from math import prod

from flint import fmpq

from ..errors import InputError
from ..kernel import CALCULUS_OPS, ZERO, Term, add, mul, num, subterms
from ..kernel.rules import Context
from ..notation.sympy_bridge import from_sympy, to_sympy
from ..search.tidy import tidy

_Factor = tuple[Term, int]  # with its exponent, 1 or -1


def sympy_derivative(term: Term, name: str) -> Term | None:
    import sympy

    variable = sympy.Symbol(name, real=True)
    with suppress(InputError, OverflowError):
        return from_sympy(sympy.diff(to_sympy(term, {name: variable}), variable)).term
    return None


def slope_of(context: Context, risk: Term, name: str, *, has_kinks: bool) -> Term | None:
    """With `has_kinks`, the context confines the variable to one smooth piece."""
    summands = []
    for factors in _summands(risk):
        varying = _product([each for each in factors if name in each[0].free], name)
        slope = sympy_derivative(tidy(context, varying) if has_kinks else varying, name)
        if slope is None:
            return None
        neat = tidy(context, slope) if slope.op in ("add", "div", "neg") else slope
        if neat.size <= slope.size + 1 and _functions(neat) <= _functions(slope):
            slope = neat
        weight = _product([each for each in factors if name not in each[0].free], name)
        weight = min(weight, tidy(context, weight), key=lambda each: each.size)
        if ZERO not in (weight, slope):
            summands.append(_product([*_factors(weight), *_factors(slope)], name))
    whole = add(*(part for each in summands for part in (each.args if each.op == "add" else [each])))
    if whole.ops.isdisjoint(("call", "div", "cases", "apply", *CALCULUS_OPS)):
        # A polynomial whose terms mostly cancel is shown after they have.
        neat = tidy(context, whole)
        return neat if 3 * neat.size <= 2 * whole.size else whole
    return whole


def _functions(term: Term) -> set[str]:
    return {each.data for each in subterms(term) if each.op == "call"}


def _summands(term: Term) -> list[list[_Factor]]:
    if term.op == "add":
        return [factors for each in term.args for factors in _summands(each)]
    if term.op == "neg":
        return [[(num(-1), 1), *factors] for factors in _summands(term.args[0])]
    return [_factors(term)]


def _factors(term: Term, power: int = 1) -> list[_Factor]:
    if term.op == "neg":
        return [(num(-1), 1), *_factors(term.args[0], power)]
    if term.op == "mul":
        return [factor for each in term.args for factor in _factors(each, power)]
    if term.op == "div":
        return [*_factors(term.args[0], power), *_factors(term.args[1], -power)]
    return [(term, power)]


def _product(factors: list[_Factor], name: str) -> Term:
    """The sign first, then the constants as one fraction, then what varies."""
    numbers = [each for each in factors if each[0].op == "num" and each[0] != ZERO]
    number = prod((each.data**power for each, power in numbers), start=fmpq(1))
    rest = [(num(whole), power) for whole, power in ((abs(number.p), 1), (number.q, -1)) if whole != 1]
    for factor, power in (each for each in factors if each not in numbers):
        if (factor, -power) in rest:
            rest.remove((factor, -power))
        else:
            rest.append((factor, power))
    weight, varying = (
        [each for each in rest if (name in each[0].free) == varies] for varies in (False, True)
    )
    if any(power < 0 for _, power in weight) and any(power > 0 for _, power in varying):
        size = mul(_fraction(weight), _fraction(varying))
    else:
        size = _fraction([*weight, *varying])
    return -size if number < 0 else size


def _fraction(factors: list[_Factor]) -> Term:
    above, below = ([each for each, power in factors if power == side] for side in (1, -1))
    return mul(*above) / mul(*below) if below else mul(*above)
