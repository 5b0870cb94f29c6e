"""How large an input may be. docs/notation.md states the same figures."""

from ..errors import InputError
from ..kernel import Term

MAX_LENGTH = 100_000  # characters of text
MAX_DEPTH = 100  # levels of a term
MAX_SIZE = 200_000  # nodes of a term, counting a shared subterm each time it is used
MAX_NAMES = 1_000  # different variables
MAX_DIGITS = 4_000  # of a number, written out without an exponent
MAX_FLOAT_DIGITS = 12  # significant digits of a float that counts as a short decimal

TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} levels deep; split it into smaller steps"
TOO_MANY_NAMES = f"the formula has more than {MAX_NAMES} different names; use indexed variables, x[i]"
TOO_MANY_DIGITS = f"a number may have at most {MAX_DIGITS} digits when written out; use a power, 10**n"


def within_limits(term: Term) -> Term:
    if term.depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if term.size > MAX_SIZE:
        raise InputError(f"the formula has more than {MAX_SIZE} parts; split it into smaller steps")
    return term
