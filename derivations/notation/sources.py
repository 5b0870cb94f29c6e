"""Choose the reader for whatever a user passes as a formula."""

import sys
from fractions import Fraction

from ..errors import InputError
from . import numerals
from .latex import NO_CONTEXT, Context, looks_like_latex, read_latex
from .reading import Reading
from .text_printer import to_text
from .text_reader import read_text

_EXCERPT_LENGTH = 60


def read(source: object, *, context: Context = NO_CONTEXT) -> Reading:
    """Read plain text, LaTeX, a sympy object or a number, as an expression or a formula.

    `context` tells the LaTeX reader which names are functions, variables or indexed.

    >>> to_text(read("x/x = 1").term)
    'x/x = 1'
    """
    if isinstance(source, str):
        return Reading(read_latex(source, context) if looks_like_latex(source) else read_text(source))
    # Whoever holds a sympy object has imported sympy.
    sympy = sys.modules.get("sympy")
    if isinstance(source, bool) or (sympy and (source is sympy.true or source is sympy.false)):
        raise InputError(
            f"got a bare {source}: Python or sympy has already evaluated the relation (== compares at once; "
            "Eq builds an equation). Give it as text, which is kept as written"
        )
    if isinstance(source, int | Fraction):
        return Reading(numerals.rational(source.numerator, source.denominator))
    if isinstance(source, float):
        return Reading(numerals.short_decimal(source))
    if sympy and isinstance(source, sympy.Basic | sympy.MatrixBase):
        from .sympy_reader import from_sympy

        return from_sympy(source)
    raise InputError(f"expected text, LaTeX, a sympy object or a number, but got {type(source).__name__}")


def read_formula(source: object, *, context: Context = NO_CONTEXT) -> Reading:
    """Read something that is true or false."""
    reading = read(source, context=context)
    if not reading.term.is_formula:
        raise InputError(f"expected a relation, such as a = b or x > 0, but {_excerpt(reading)} is a value")
    return reading


def read_expression(source: object, *, context: Context = NO_CONTEXT) -> Reading:
    """Read something that has a value."""
    reading = read(source, context=context)
    if reading.term.is_formula:
        raise InputError(f"expected an expression, such as x + 1, but {_excerpt(reading)} is a condition")
    return reading


def _excerpt(reading: Reading) -> str:
    text = to_text(reading.term)
    return f"'{text}'" if len(text) <= _EXCERPT_LENGTH else f"'{text[:_EXCERPT_LENGTH]}...'"
