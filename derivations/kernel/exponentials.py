"""Normal forms of exp, log, absolute values and roots."""

from __future__ import annotations

from flint import fmpq, fmpz

from .forms import Form
from .ring import Generator, Polynomial, Ratio
from .session import TooLarge
from .terms import bind, call, num

FINEST_ROOT = 60
_HIGHEST_MULTIPLE = 40
_LARGEST_SPLIT_BITS = 4096


def exponential(form: Form, argument: Ratio) -> Ratio:
    """exp(a + b) = exp(a)*exp(b), exp(n*a) = exp(a)**n, and exp(c*log(f)) = f**c."""
    ring, result = form.ring, form.ring.number(1)
    for coefficient, piece in ring.pieces(argument):
        generator = ring.as_generator(piece.top) if piece.bottom.is_one() else None
        if (
            generator
            and generator.is_call("log")
            and coefficient.q <= FINEST_ROOT
            and abs(coefficient) < 1000
        ):
            result *= magnitude_power(form, generator.args[0], coefficient)
        else:
            unit = form.choices.unit(("exp", ring.term(piece)), coefficient, _HIGHEST_MULTIPLE)
            result *= form.primitive("exp", piece.scaled(unit)) ** int((coefficient / unit).p)
    return result


def _prime_powers(value: fmpq) -> list[tuple[fmpz, int]]:
    """Integers above 1 whose powers multiply to |value|. A large one may be composite, which is harmless."""
    found = []
    for part, direction in ((abs(value.p), 1), (value.q, -1)):
        if part.bit_length() <= 64:
            factors = part.factor()
        else:
            factors = (
                part.factor_smooth(12, proved=0) if part.bit_length() <= _LARGEST_SPLIT_BITS else [(part, 1)]
            )
        found += [(factor, direction * int(power)) for factor, power in factors]
    return found


def logarithm(form: Form, argument: Ratio) -> Ratio:
    """log|argument|. log|a*b| = log|a| + log|b| needs only a*b != 0, which holds where the log is defined."""
    ring, total = form.ring, form.ring.number(0)
    if argument.top.is_zero():
        return total
    constant, factors = ring.factors_of(argument)
    for prime, power in _prime_powers(constant):
        total += form.primitive("log", ring.number(prime)).scaled(power)
    for factor, power in factors:
        total += _log_of_factor(form, factor).scaled(power)
    return total


def _log_of_factor(form: Form, factor: Polynomial) -> Ratio:
    generator = form.ring.as_generator(factor)
    if generator and generator.is_call("exp"):
        return generator.args[0]
    if generator and generator.is_call("abs"):
        return form.primitive("log", _magnitude(form, generator.args[0].top))
    if generator and generator.kind == "fold" and generator.term.op == "product":  # none of its factors is 0
        body, *ends = generator.term.args
        return form.ratio(bind("sum", generator.term.data, call("log", call("abs", body)), *ends))
    if generator and generator.kind == "root":
        return logarithm(form, generator.args[0]).scaled(fmpq(1, generator.detail))
    return form.primitive("log", _magnitude(form, factor))


def _takes_both_signs(form: Form, factor: Polynomial) -> bool:
    """A guess that spares z3: it has odd degree in a variable that nothing ties down."""
    used = form.ring.powers(factor)
    tied = form.constrained.union(*(each.term.free for each, _ in used if each.kind != "var"))
    return any(each.kind == "var" and degree % 2 and each.term.data not in tied for each, degree in used)


def _magnitude(form: Form, factor: Polynomial) -> Ratio:
    sign = form.signs.weak_sign(factor, 0 if _takes_both_signs(form, factor) else 1)
    whole = form.ring.whole(factor)
    return form.primitive("abs", whole) if sign is None else whole.scaled(sign)


def magnitude_power(form: Form, base: Ratio, exponent: fmpq) -> Ratio:
    """|base|**exponent, by |a*b|**c = |a|**c * |b|**c."""
    ring = form.ring
    if base.top.is_zero():
        return base
    if exponent.q == 1 and exponent.p % 2 == 0:
        return base ** int(exponent.p)
    constant, factors = ring.factors_of(base)
    if exponent.q == 1:
        result = ring.number(abs(constant)) ** int(exponent.p)
    else:
        result = ring.number(1)
        for prime, power in _prime_powers(constant):
            result *= _root(form, ring.number(prime), exponent * power)
    for factor, power in factors:
        result *= _power_of_factor(form, factor, exponent * power)
    return result


def _power_of_factor(form: Form, factor: Polynomial, exponent: fmpq) -> Ratio:
    if exponent.q == 1 and exponent.p % 2 == 0:
        return form.ring.whole(factor) ** int(exponent.p)
    generator = form.ring.as_generator(factor)
    if generator and generator.is_call("exp"):
        return exponential(form, generator.args[0].scaled(exponent))
    if generator and generator.kind == "root":
        return _root(form, generator.args[0], exponent / generator.detail)
    return _root(form, _magnitude(form, factor), exponent)


def _root(form: Form, base: Ratio, exponent: fmpq) -> Ratio:
    """A power of a polynomial that is never negative, through the generator r >= 0 with r**q = base."""
    ring = form.ring
    whole = int(exponent.floor())
    if exponent.q == 1:
        return base**whole
    if exponent.q > FINEST_ROOT:
        raise TooLarge
    term = ring.term(base)
    order = int(form.choices.unit(("root", term), fmpq(1, exponent.q), FINEST_ROOT).q)
    key = ("root", order, base.key)
    root = ring.find(key) or ring.adjoin(
        key, Generator("root", term ** num(1, order), (base,), order), (order, base.top)
    )
    return base**whole * root ** int(((exponent - whole) * order).p)
