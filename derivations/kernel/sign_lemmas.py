"""For some polynomials in exp, log or atan, another ratio that has the same sign at every point.

Each undoes a strictly increasing function, which z3 cannot do by itself. They apply only where every
generator involved is tied to its argument throughout the context.
"""

from __future__ import annotations

from math import lcm

from .evaluation import NEGATIVE, NIL, POSITIVE
from .exponentials import exponential, logarithm
from .forms import Form
from .propositions import Sign, junction
from .ring import Generator, Polynomial, Ratio
from .terms import PI
from .trigonometry import cosine_and_sine

_MOST_MONOMIALS = 24
_LARGEST_POWER = 6


def same_sign(form: Form, polynomial: Polynomial) -> Ratio | None:
    used = [generator for generator, _ in form.ring.powers(polynomial)]
    if len(polynomial) > _MOST_MONOMIALS or not all(_is_tied(form, generator) for generator in used):
        return None
    varying = {generator.detail for generator in used if generator.kind == "call" and generator.term.free}
    if varying == {"atan"}:
        return _by_tangent(form, polynomial, used)
    if "exp" in varying:
        return _by_logarithm(form, polynomial, used)
    has_exp = any(each.is_call("exp") and each.term.free for each in form.ring.generators.values())
    return (
        _by_exponential(form, polynomial, used) if has_exp and any(g.is_call("log") for g in used) else None
    )


def _is_tied(form: Form, generator: Generator) -> bool:
    """Whether it is the function's true value at every point, and so are the generators in its argument."""
    if generator.kind == "var" or generator.term == PI:
        return True
    if generator.kind not in ("call", "root"):
        return False
    argument = generator.args[0]
    if form.signs.quick(argument.bottom) & NIL or (
        generator.is_call("log") and form.signs.quick_ratio(argument) != POSITIVE
    ):
        return False
    inner = (each for side in (argument.top, argument.bottom) for each, _ in form.ring.powers(side))
    return (generator.kind == "root" or generator.detail in ("exp", "log", "atan", "abs")) and all(
        _is_tied(form, each) for each in inner
    )


def _by_logarithm(form: Form, polynomial: Polynomial, used: list[Generator]) -> Ratio | None:
    """a*exp(u) - b*exp(v), for a > 0 and b > 0, has the sign of log(a) + u - log(b) - v."""
    ring = form.ring
    groups: dict[tuple[int, ...], Polynomial] = {}
    for (exponents, _), (coefficient, monomial) in zip(
        polynomial.terms(), ring.monomials(polynomial), strict=True
    ):
        key = tuple(int(exponents[each.index]) for each in used if each.is_call("exp") and each.term.free)
        groups[key] = groups.get(key, 0) + coefficient * monomial
    parts = {form.signs.quick(part): part for part in groups.values()}
    if len(groups) != 2 or parts.keys() != {POSITIVE, NEGATIVE}:
        return None
    return logarithm(form, ring.whole(parts[POSITIVE])) - logarithm(form, ring.whole(parts[NEGATIVE]))


def _by_exponential(form: Form, polynomial: Polynomial, used: list[Generator]) -> Ratio | None:
    """A linear form u in logs and variables has the sign of exp(n*u) - 1, for n > 0."""
    if polynomial.total_degree() != 1 or not all(each.kind == "var" or each.is_call("log") for each in used):
        return None
    slopes = [polynomial.derivative(each.index).leading_coefficient() for each in used if each.is_call("log")]
    ratios = [slope / abs(slopes[0]) for slope in slopes]
    whole = lcm(*(int(ratio.q) for ratio in ratios))
    if any(abs(ratio * whole) > _LARGEST_POWER for ratio in ratios):
        return None
    return exponential(form, form.ring.whole(polynomial * whole / abs(slopes[0]))) - form.ring.number(1)


def _by_tangent(form: Form, polynomial: Polynomial, used: list[Generator]) -> Ratio | None:
    """For |v| < pi/2, atan(u) - v has the sign of u - tan(v), and so of u*cos(v) - sin(v)."""
    ring, others = form.ring, [each for each in used if each.kind != "var" and each.term != PI]
    slope = ring.whole(polynomial.derivative(others[0].index)).constant
    if len(others) != 1 or not slope:
        return None
    angle, right_angle = ring.whole(others[0].polynomial - polynomial / slope), form.ratio(PI / 2)
    if not form.signs.entails(
        junction(True, (Sign((right_angle + side).top, POSITIVE) for side in (angle, -angle))), 0
    ):
        return None
    cosine, sine = cosine_and_sine(form, angle)
    return (others[0].args[0] * cosine - sine).scaled(slope)
