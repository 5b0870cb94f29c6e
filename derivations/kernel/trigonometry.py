"""Normal forms of cos and sin: the addition formulas, down to generators with sin**2 = 1 - cos**2."""

from __future__ import annotations

from flint import fmpq, fmpz_poly

from .definedness import literal
from .evaluation import NIL, POSITIVE
from .forms import Form
from .functions import sqrt
from .propositions import Sign
from .ring import Generator, Ratio, Ring
from .terms import HALF, ONE, PI, ZERO, Term, all_of, call, num, relation

_Rotation = tuple[Ratio, Ratio]
_HIGHEST_MULTIPLE = 24
_ROOT_2, _ROOT_3, _ROOT_5 = (sqrt(num(n)) for n in (2, 3, 5))
# The cosine and sine of pi/n.
EXACT_ANGLES = {
    2: (ZERO, ONE),
    4: (_ROOT_2 / 2, _ROOT_2 / 2),
    6: (_ROOT_3 / 2, HALF),
    8: (sqrt(2 + _ROOT_2) / 2, (_ROOT_2 - 1) * sqrt(2 + _ROOT_2) / 2),
    10: (sqrt(10 + 2 * _ROOT_5) / 4, (_ROOT_5 - 1) / 4),
    12: (_ROOT_2 * (_ROOT_3 + 1) / 4, _ROOT_2 * (_ROOT_3 - 1) / 4),
}


def cosine_and_sine(form: Form, angle: Ratio) -> _Rotation:
    total = form.ring.number(1), form.ring.number(0)
    for coefficient, piece in form.ring.pieces(angle):
        (cosine, sine), times = _as_multiple(form, coefficient, piece)
        for _ in range(abs(times)):
            turn = sine if times > 0 else -sine
            total = total[0] * cosine - total[1] * turn, total[1] * cosine + total[0] * turn
    _note_signs(form, angle, total)
    return total


def _note_signs(form: Form, angle: Ratio, rotation: _Rotation) -> None:
    """cos > 0 on (-pi/2, pi/2), sin > 0 on (0, pi) and sin < 0 on (-pi, 0), which an expanded form hides."""
    ring, signs, is_polynomial = form.ring, form.signs, angle.bottom.is_one()
    used = [generator for side in (angle.top, angle.bottom) for generator, _ in ring.powers(side)]
    if any(each.kind != "var" and each.term != PI for each in used) or all(each.term == PI for each in used):
        return
    if is_polynomial and not all(all(signs.interval(each)) for each in used):
        return
    if signs.quick(angle.bottom) & NIL:  # there the generators are not tied to the angle
        return

    def is_positive(gap: Ratio) -> bool:
        if is_polynomial:
            return signs.quick_ratio(gap) == POSITIVE
        return signs.entails(Sign(ring.times(gap.top, gap.bottom), POSITIVE))

    quarter = form.ratio(PI / 2)
    for start, value in ((-1, rotation[0]), (0, rotation[1]), (-2, -rotation[1])):
        gaps = (angle - quarter.scaled(start), quarter.scaled(start + 2) - angle)
        if value.constant is None and value.bottom.is_one() and all(map(is_positive, gaps)):
            signs.assume(Sign(value.top, POSITIVE))


def principal_angle(form: Form, slope: Term) -> Ratio | None:
    """atan(tan(u)) = u, if -pi/2 < u < pi/2. Both functions are odd, so signs may stand between them."""
    sign = 1
    while slope.op == "neg" or (
        slope.op == "mul" and len(slope.args) == 2 and literal(slope.args[0]) in (1, -1)
    ):
        sign *= 1 if slope.op == "mul" and literal(slope.args[0]) == 1 else -1
        slope = slope.args[-1]
    if slope.op != "call" or slope.data != "tan":
        return None
    angle = slope.args[0]
    inside = all_of(relation(-PI / 2, "<", angle), relation(angle, "<", PI / 2))
    return form.ratio(angle).scaled(sign) if form.signs.entails(form.proposition(inside)) else None


def _as_multiple(form: Form, coefficient: fmpq, piece: Ratio) -> tuple[_Rotation, int]:
    """A rotation, and how many times it goes into coefficient*piece."""
    ring = form.ring
    if piece.bottom.is_one():
        pi = next((generator for generator, _ in ring.powers(piece.top) if generator.term == PI), None)
        turns = piece.top / pi.polynomial if pi else None
        if turns is not None and turns.is_one():
            for n, exact in EXACT_ANGLES.items():
                if (coefficient * n).q == 1:
                    return (form.ratio(exact[0]), form.ratio(exact[1])), int((coefficient * n).p) % (2 * n)
        elif turns is not None and coefficient.q == 1 and ring.is_integer(turns):
            return (_parity(form, piece), ring.number(0)), int(coefficient.p) % 2
        inverse = ring.as_generator(piece.top)
        is_small = coefficient.q <= 2 and abs(coefficient.p) <= _HIGHEST_MULTIPLE
        if inverse and is_small and (inverse.is_call("atan") or inverse.is_call("asin")):
            return _of_inverse(form, inverse, halved=coefficient.q == 2), int(coefficient.p)
    unit = form.choices.unit(("angle", ring.term(piece)), coefficient, _HIGHEST_MULTIPLE)
    angle = piece.scaled(unit)
    key, term = ("sin", angle.key), call("sin", ring.term(angle))
    is_algebraic = ring.term(piece) == PI and unit.q <= _HIGHEST_MULTIPLE
    # The sine must be adjoined right after the cosine, so nothing in between may spend, and be interrupted.
    cosine, sine = form.primitive("cos", angle), ring.find(key)
    if sine is None:
        if is_algebraic:
            _relate_algebraic(ring, cosine, unit)
        sine = ring.adjoin(key, Generator("call", term, (angle,), "sin"), (2, 1 - cosine.top**2))
    return (cosine, sine), int((coefficient / unit).p)


def _of_inverse(form: Form, angle: Generator, *, halved: bool) -> _Rotation:
    """atan and asin lie in [-pi/2, pi/2], so their cosine is >= 0 and that of their half is > 0."""
    ring, argument = form.ring, angle.args[0]
    if angle.is_call("atan"):
        cosine = form.ratio(1 / sqrt(1 + ring.term(argument) ** 2))
        sine = cosine * argument
    else:
        cosine, sine = form.ratio(sqrt(1 - ring.term(argument) ** 2)), argument
    if not halved:
        return cosine, sine
    half = form.ratio(sqrt((1 + ring.term(cosine)) / 2))
    return half, sine / half.scaled(2)


def _parity(form: Form, angle: Ratio) -> Ratio:
    """cos(pi*n) for an integer n, whose square is 1."""
    ring, key = form.ring, ("parity", angle.key)
    return ring.find(key) or ring.adjoin(
        key, Generator("parity", call("cos", ring.term(angle)), integer=True), (2, ring.one)
    )


def _relate_algebraic(ring: Ring, cosine: Ratio, turn: fmpq) -> None:
    """2*cos(pi*turn) is a root of the minimal polynomial of 2*cos(2*pi/n), for n turn/2's denominator."""
    coefficients = fmpz_poly.cos_minpoly(int((turn / 2).q)).coeffs()
    zero = sum(coefficient * (2 * cosine.top) ** power for power, coefficient in enumerate(coefficients))
    ring.relate(ring.powers(cosine.top)[0][0], len(coefficients) - 1, zero)
