"""What a reader returns."""

from typing import NamedTuple

from ..kernel import Term


class Reading(NamedTuple):
    """An expression or a formula, and what its sympy Symbols assume."""

    term: Term
    premises: tuple[Term, ...] = ()
