"""Solutions that serve as exact points, though nobody would want them as a closed form: turns and cubics."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from flint import arb, fmpq

from ..kernel import PI, ZERO, NotShown, Term, call, literal, num, possible_signs, sqrt, subterms
from ..kernel.rules import NIL, Context, Evaluator, Undefined, Unknown, precision
from .factor_queries import factored, polynomial_coefficients
from .roots import roots

_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_STEPS_PER_HALF_TURN = 12


def is_periodic(term: Term, name: str) -> bool:
    """Whether the variable stands inside a trigonometric function."""
    return "call" in term.ops and any(
        part.op == "call" and part.data in _PERIODIC and name in part.free for part in subterms(term)
    )


def all_roots(context: Context, term: Term, name: str, near: Iterable[fmpq] = ()) -> list[Term]:
    """`roots`, and more for a term in that variable alone. Turns are sought around 0 and `near`."""
    found = roots(context, term, name)
    if term.free != {name}:
        return found
    if is_periodic(term, name):
        centres = dict.fromkeys((0, *(2 * int((place * fmpq(113, 710)).floor()) for place in near)))
        turns = [turn for centre in centres for turn in _turns(context, term, name, centre)]
        return [*turns, *(root for root in found if not _is_turn(context, root))]
    try:
        return [*found, *_cubic_roots(context.keeping(lambda _: False), term, name)]
    except NotShown:
        return found


def _is_turn(context: Context, root: Term) -> bool:
    try:
        multiple = context.constant(root / PI * _STEPS_PER_HALF_TURN)
    except NotShown:
        return False
    return multiple is not None and multiple.q == 1 and abs(multiple) <= 2 * _STEPS_PER_HALF_TURN


def _turns(context: Context, term: Term, name: str, centre: int) -> list[Term]:
    """The simple multiples of pi, from two below `centre` to four above, where the term seems to vanish."""
    steps = sorted(range(-2 * _STEPS_PER_HALF_TURN, 4 * _STEPS_PER_HALF_TURN + 1), key=lambda k: (abs(k), -k))
    found = []
    for multiple in (centre + fmpq(step, _STEPS_PER_HALF_TURN) for step in steps):
        context.session.spend(1 + term.size // 4)
        with precision(64):
            try:
                value = Evaluator({name: arb.pi() * multiple}, context.session).value(term)
            except (Undefined, Unknown):
                continue
            if possible_signs(value) & NIL:
                found.append(ZERO if not multiple else PI if multiple == 1 else num(multiple) * PI)
    return found if len(found) < len(steps) // 2 else []  # a term that vanishes everywhere marks nothing


def _cubic_roots(context: Context, term: Term, name: str) -> Iterator[Term]:
    """By Cardano's formula if there is one real root, and by Viete's if there are three."""
    if not term.ops.isdisjoint(("call", "cases", "apply")):
        return
    for factor, _ in factored(context, term).open:
        coefficients = [literal(each) for each in polynomial_coefficients(context, factor, name) or ()]
        if len(coefficients) != 4 or None in coefficients:
            continue
        d, c, b, a = map(fmpq, coefficients)
        shift, p = b / (3 * a), (3 * a * c - b**2) / (9 * a**2)
        q = (2 * b**3 - 9 * a * b * c + 27 * a**2 * d) / (54 * a**3)
        if not p:  # `roots` has that one
            continue
        if q**2 + p**3 > 0:
            cube_root = call("cbrt", num(-q) + sqrt(num(q**2 + p**3)))
            yield cube_root - num(p) / cube_root - num(shift)
        else:
            angle = call("acos", num(q / p) / sqrt(num(-p)))
            yield from (
                2 * sqrt(num(-p)) * call("cos", (angle + 2 * k * PI) / 3) - num(shift) for k in range(3)
            )
