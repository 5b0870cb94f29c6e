"""Exact values of numeric literals and of Python's numbers."""

import math
from functools import lru_cache

from flint import fmpq, fmpz

from ..errors import InputError
from ..kernel import Term, num
from .limits import MAX_DIGITS, MAX_FLOAT_DIGITS, TOO_MANY_DIGITS

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

_TOO_LARGE = 10**MAX_DIGITS


@lru_cache(maxsize=256)
def decimal(literal: str) -> Term:
    """The value of a literal that matches `DECIMAL`, with an optional minus sign."""
    mantissa, _, exponent = literal.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    if len(exponent) > 20:
        raise InputError(TOO_MANY_DIGITS)
    shift = int(exponent or 0)
    if len(whole) + len(fraction) + abs(shift) > MAX_DIGITS:
        raise InputError(TOO_MANY_DIGITS)
    return num(fmpq(fmpz(whole + fraction)) * fmpq(10) ** (shift - len(fraction)))


def rational(numerator: int, denominator: int) -> Term:
    if max(abs(numerator), denominator) >= _TOO_LARGE:
        raise InputError(TOO_MANY_DIGITS)
    return num(numerator, denominator)


def short_decimal(value: float) -> Term:
    """The decimal that someone typed to get this float."""
    literal = repr(float(value))
    significant = literal.partition("e")[0].replace(".", "").strip("-0")
    if not math.isfinite(value) or len(significant) > MAX_FLOAT_DIGITS:
        raise inexact(literal)
    return decimal(literal)


def inexact(literal: str) -> InputError:
    return InputError(
        f"the float {literal} is not a short decimal (at most {MAX_FLOAT_DIGITS} significant digits), so its "
        "exact value is unknown; use a Fraction or a Rational, or write the number in text"
    )
