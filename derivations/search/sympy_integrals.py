"""Antiderivatives that sympy is slow to find, or finds with jumps. Only the worker process imports this."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy
from sympy import atan, cos, log, sin, sqrt
from sympy.integrals.rationaltools import ratint
from sympy.simplify.fu import TR1, TR2


def by_rule(integrand: Any, x: Any) -> Iterator[Any]:
    if integrand.is_rational_function(x):
        yield _rational(integrand, x)
        return
    integrand = TR2(TR1(integrand))  # in sines and cosines
    rates = [each.args[0].diff(x) for each in integrand.atoms(sin, cos) if each.has(x)]
    if not rates or not all(rate.is_Rational for rate in rates):
        return
    rate, angle = sympy.gcd_list(rates), sympy.Dummy(real=True)
    turned = sympy.expand_trig(integrand.subs(x, angle / rate))
    t, c = sympy.Dummy(real=True), sympy.Dummy(positive=True)
    in_tangent = turned.subs({sin(angle): t * c, cos(angle): c})
    if not in_tangent.has(angle) and in_tangent.is_rational_function(t, c):
        in_tangent = sympy.cancel(in_tangent).subs(c, 1 / sqrt(1 + t**2))
        if in_tangent.is_rational_function(t):  # its period is half a turn
            yield _in_half_tangent(in_tangent, t, angle).subs(angle, 2 * rate * x) / (2 * rate)
            return
    for found in (*_by_half_tangent(turned, angle), *_by_half_angle(turned, angle)):
        yield found.subs(angle, rate * x) / rate


def _rational(integrand: Any, x: Any) -> Any:
    """By partial fractions. A quadratic denominator with parameters is taken to have no real root."""
    total = sympy.S.Zero
    for fraction in sympy.Add.make_args(sympy.apart(sympy.cancel(integrand), x)):
        top, bottom = (sympy.Poly(part, x) for part in fraction.as_numer_denom())
        if bottom.degree() == 2 and top.degree() < 2 and not bottom.discriminant().is_nonnegative:
            (a, b, _), width = bottom.all_coeffs(), sqrt(sympy.factor(-bottom.discriminant()))
            total += top.nth(1) / (2 * a) * log(abs(bottom.as_expr()))
            total += (2 * top.nth(0) - top.nth(1) * b / a) / width * atan((2 * a * x + b) / width)
        else:
            total += ratint(fraction, x, real=True)
    return total


def _by_half_tangent(integrand: Any, angle: Any) -> Iterator[Any]:
    """Weierstrass's substitution t = tan(angle/2), without its jumps at odd multiples of pi."""
    t = sympy.Dummy(real=True)
    rational = integrand.subs({sin(angle): 2 * t / (1 + t**2), cos(angle): (1 - t**2) / (1 + t**2)})
    if not rational.has(angle) and rational.is_rational_function(t):
        yield _in_half_tangent(rational, t, angle)


def _in_half_tangent(rational: Any, t: Any, angle: Any) -> Any:
    found = _rational(rational * 2 / (1 + t**2), t)
    found = found.replace(atan, lambda u: _unwound(u, t, angle))
    return (
        found.subs(t, sin(angle) / (1 + cos(angle)))
        if not found.has(log)
        else found.subs(t, sympy.tan(angle / 2))
    )


def _unwound(argument: Any, t: Any, angle: Any) -> Any:
    """atan(a*tan(angle/2) + b), up to a constant, continued through the tangent's poles."""
    a, b = argument.diff(t), argument.subs(t, 0)
    if a == 0 or a.has(t):
        return atan(argument)
    sign = -1 if a.could_extract_minus_sign() else 1
    a, b = sign * a, sign * b
    size, u, v = (1 + a) ** 2 + b**2, 1 - a**2 + b**2, 2 * a * b
    top, bottom = v * cos(angle) - u * sin(angle), size + u * cos(angle) + v * sin(angle)
    return sign * (angle / 2 + atan(sympy.cancel(top / bottom)))


def _by_half_angle(integrand: Any, angle: Any) -> Iterator[Any]:
    """A root of 1 + cos or 1 - cos is plus or minus a function of half the angle."""
    squares = {1 - cos(angle): 2 * sin(angle / 2) ** 2, 1 + cos(angle): 2 * cos(angle / 2) ** 2}

    def halved(base: Any, exponent: Any) -> Any:
        constant, rest = sympy.factor_terms(base).as_independent(angle, as_Add=False)
        constant, rest = (-constant, -rest) if -rest in squares else (constant, rest)
        return (constant * squares.get(rest, rest)) ** exponent

    unsigned = integrand.replace(sympy.Pow, halved)
    if unsigned.has(sympy.Abs):
        for sign in (1, -1):
            yield sympy.integrate(unsigned.replace(sympy.Abs, lambda u, sign=sign: sign * u), angle)
