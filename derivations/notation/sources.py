"""Choose the reader for whatever a user passes as a formula."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..kernel import Term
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
    return Reader().read(source, context=context)


def read_formula(source: object, *, context: Context = NO_CONTEXT) -> Reading:
    """Read something that is true or false."""
    return Reader().formula(source, context=context)


def read_expression(source: object, *, context: Context = NO_CONTEXT) -> Reading:
    """Read something that has a value."""
    return Reader().expression(source, context=context)


class Reader:
    """Reads the formulas of one call, so that a sympy Dummy is one variable in all, and no other.

    It is made from all that the call was given. Lists, tuples, sets and dicts are searched.
    """

    def __init__(self, *sources: object) -> None:
        self._sources: list[object] = list(sources)
        self._dummies: Any = None  # a `DummyNames`, once sympy is met

    def formula(
        self, source: object, beside: Iterable[Term] = (), *, context: Context | None = None
    ) -> Reading:
        """Read something that is true or false."""
        reading = self.read(source, beside, context=context)
        if not reading.term.is_formula:
            raise InputError(
                f"expected a relation, such as a = b or x > 0, but {_excerpt(reading)} is a value"
            )
        return reading

    def expression(
        self, source: object, beside: Iterable[Term] = (), *, context: Context | None = None
    ) -> Reading:
        """Read something that has a value."""
        reading = self.read(source, beside, context=context)
        if reading.term.is_formula:
            raise InputError(f"expected an expression, such as x + 1, but {_excerpt(reading)} is a condition")
        return reading

    def read(self, source: object, beside: Iterable[Term] = (), *, context: Context | None = None) -> Reading:
        """LaTeX takes the roles of its names from `context`, or else from the terms `beside` it."""
        self._sources.append(source)
        if self._dummies:
            self._dummies.check(source)
        if isinstance(source, str):
            if not looks_like_latex(source):
                return Reading(read_text(source))
            context = context or Context.of(*beside)
            if self._dummies:  # a Dummy called e does not rebind Euler's number
                dummies = self._dummies.names.values()
                context = replace(context, variables=context.variables.difference(dummies))
            return Reading(read_latex(source, context))
        # Whoever holds a sympy object has imported sympy.
        sympy = sys.modules.get("sympy")
        if isinstance(source, bool) or (sympy and (source is sympy.true or source is sympy.false)):
            raise InputError(
                f"got a bare {source}: Python or sympy has already evaluated the relation (== compares at "
                "once; Eq builds an equation). Give it as text, which is kept as written"
            )
        if isinstance(source, int | Fraction):
            return Reading(numerals.rational(source.numerator, source.denominator))
        if isinstance(source, float):
            return Reading(numerals.short_decimal(source))
        if sympy and isinstance(source, sympy.Basic | sympy.MatrixBase):
            from .sympy_reader import DummyNames, from_sympy

            self._dummies = self._dummies or DummyNames(self._sources)
            return from_sympy(source, self._dummies)
        raise InputError(f"expected text, LaTeX, a sympy object or a number, but got {type(source).__name__}")


def _excerpt(reading: Reading) -> str:
    text = to_text(reading.term)
    return f"'{text}'" if len(text) <= _EXCERPT_LENGTH else f"'{text[:_EXCERPT_LENGTH]}...'"
