"""Candidate antiderivatives and antidifferences: the common ones, which need no search by sympy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import comb
from typing import NamedTuple

from ..kernel import (
    ONE,
    PI,
    ZERO,
    Term,
    add,
    call,
    derivative,
    exp,
    log,
    mul,
    num,
    sqrt,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Normalizer
from .factor_queries import polynomial_coefficients

_HIGHEST_POWER = 12


def antiderivatives(context: Context, body: Term, name: str) -> Iterator[Term]:
    yield from _termwise(context, body, name)
    # Powers of u and of log(u), for a linear u, are powers and exponentials of t = log(u).
    x, outside = var(name), context.keeping(lambda premise: name not in premise.free)
    inner = (p.args[0] for p in subterms(body) if _is_log_or_root(p) and name in p.args[0].free)
    for u in list(dict.fromkeys(inner))[:2]:
        line = polynomial_coefficients(outside, u, name)
        if line is not None and len(line) == 2:
            changed = substitute(body, {name: (exp(x) - line[0]) / line[1]}) * exp(x) / line[1]
            yield from (substitute(each, {name: log(u)}) for each in _termwise(outside, changed, name))


def _is_log_or_root(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op != "num" or term.args[1].data.q != 1
    return term.op == "call" and term.data == "log"


def _termwise(context: Context, body: Term, name: str) -> Iterator[Term]:
    summands = context.run(lambda form: _summands(form, body, name))
    parts = [
        _with_waves(context, each, name) if each.waves else _power_times_exponential(context, *each[:3], name)
        for each in summands or ()
    ]
    if summands is not None and None not in parts:
        yield add(*filter(None, parts))


class _Summand(NamedTuple):
    """constant * x**degree * exp(exponent), times the sines and cosines in `waves`."""

    constant: Term
    degree: int
    exponent: Term
    waves: list[Term]


def _summands(form: Normalizer, body: Term, name: str) -> list[_Summand] | None:
    ring, ratio = form.ring, form.ratio(body)
    content = ratio.bottom.term_content()
    fixed = ring.polynomial_term(ratio.bottom / content)
    if name in fixed.free:
        return None
    found = []
    for coefficient, monomial in ring.monomials(ratio.top):
        constants, degree, exponents, waves = [num(coefficient) / fixed], 0, [], []
        for generator, power in (*ring.powers(monomial), *((g, -power) for g, power in ring.powers(content))):
            if name not in generator.term.free:
                constants.append(generator.term**power)
            elif generator.kind == "var":
                degree += power
            elif generator.is_call("exp"):
                exponents.append(power * generator.term.args[0])
            elif (generator.is_call("sin") or generator.is_call("cos")) and power > 0:
                waves += [generator.term] * power
            else:
                return None
        found.append(_Summand(mul(*constants), degree, add(*exponents), waves))
    return found


def _with_waves(context: Context, summand: _Summand, name: str) -> Term | None:
    """The product of the waves is a sum of single cosines, each of which is integrated by parts."""
    constant, k, exponent, waves = summand
    lines = [polynomial_coefficients(context, each, name) for each in (exponent, *(w.args[0] for w in waves))]
    if any(line is None or len(line) > 2 for line in lines) or not 0 <= k <= _HIGHEST_POWER >= len(waves):
        return None
    angles = Counter([ZERO])
    for wave in waves:
        turn, before = wave.args[0] - PI / 2 if wave.data == "sin" else wave.args[0], angles
        angles = Counter()
        for (angle, count), sign in product(before.items(), (1, -1)):
            angles[context.simplify(angle + sign * turn)] += count
    parts, a = [], derivative(exponent, name)
    for angle, count in angles.items():
        b = context.simplify(derivative(angle, name))
        if b == ZERO:
            parts.append(_power_times_exponential(context, count * call("cos", angle), k, exponent, name))
            continue
        real, imaginary = ZERO, ZERO  # of the polynomial before exp(exponent + i*angle)
        for j in range(k + 1):
            u, v = var(name) ** j - j * real, -j * imaginary
            real, imaginary = (context.simplify(w / (a**2 + b**2)) for w in (u * a + v * b, v * a - u * b))
        parts.append(count * exp(exponent) * (real * call("cos", angle) - imaginary * call("sin", angle)))
    return constant / (1 << len(waves)) * add(*filter(None, parts))


def _power_times_exponential(
    context: Context, constant: Term, k: int, exponent: Term, name: str
) -> Term | None:
    """By parts, down to an exponential or to erf."""
    x, coefficients = var(name), polynomial_coefficients(context, exponent, name)
    if coefficients is None or len(coefficients) > 3 or k > _HIGHEST_POWER:
        return None
    if len(coefficients) == 1:
        return constant * exp(exponent) * (log(call("abs", x)) if k == -1 else x ** (k + 1) / (k + 1))
    if k < 0:
        return None
    c, b, a = (*coefficients, ZERO)[:3]
    # The j-th antiderivative is polynomials[j] * exp(exponent) + multiples[j] * (that of exp(exponent)).
    if a == ZERO:
        polynomial = 1 / b
        for j in range(1, k + 1):
            polynomial = (x**j - j * polynomial) / b
        return constant * polynomial * exp(exponent)
    polynomials, multiples = [ZERO, ZERO], [ZERO, ONE]
    for j in range(1, k + 1):
        polynomials.append(
            context.simplify((x ** (j - 1) - (j - 1) * polynomials[-2] - b * polynomials[-1]) / (2 * a))
        )
        multiples.append(context.simplify((-(j - 1) * multiples[-2] - b * multiples[-1]) / (2 * a)))
    width = sqrt(-a)
    gaussian = sqrt(PI) / (2 * width) * exp(c - b**2 / (4 * a)) * call("erf", width * (x + b / (2 * a)))
    return constant * (polynomials[-1] * exp(exponent) + multiples[-1] * gaussian)


def antidifferences(context: Context, body: Term, name: str) -> Iterator[Term]:
    coefficients = polynomial_coefficients(context, body, name)
    if coefficients is not None and len(coefficients) <= 2 * _HIGHEST_POWER:
        differences = (_difference(body, name, ONE, j) for j in range(len(coefficients)))
        newton = (
            substitute(d, {name: ZERO}) * call("binomial", var(name), num(j + 1))
            for j, d in enumerate(differences)
        )
        yield add(*newton)
        return
    if (ratio := _geometric_ratio(body, name)) is not None and name not in ratio.free:
        # 1/(E - 1) as a series in E - ratio, which takes a polynomial times ratio**k to 0 in a few steps.
        for order in (1, 2, 3):
            yield add(
                *(
                    (-1) ** j * _difference(body, name, ratio, j) / (ratio - 1) ** (j + 1)
                    for j in range(order)
                )
            )


def _difference(body: Term, name: str, ratio: Term, order: int) -> Term:
    """(E - ratio)**order applied to the body, where E shifts the index by 1."""
    shifted = (substitute(body, {name: var(name) + i}) if i else body for i in range(order + 1))
    return add(*(comb(order, i) * (-ratio) ** (order - i) * term for i, term in enumerate(shifted)))


def _geometric_ratio(term: Term, name: str) -> Term | None:
    """The factor by which its powers and exponentials grow when the index does by 1."""
    if name not in term.free:
        return None
    if term.op == "pow" and name in term.args[1].free:
        return term.args[0] ** derivative(term.args[1], name)
    if term.op == "call" and term.data == "exp":
        return exp(derivative(term.args[0], name))
    ratios = [_geometric_ratio(arg, name) for arg in term.args] if term.op in ("mul", "div", "neg") else []
    if term.op == "div" and ratios[1]:
        ratios[1] = 1 / ratios[1]
    return mul(*filter(None, ratios)) if any(ratios) else None
