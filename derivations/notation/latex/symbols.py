"""The tokens that make up a symbol: letters, digits, accents and fonts."""

import re

from ..names import LETTER_NAMES
from .tokens import word_of

LETTERS = {
    **{f"\\{name}": name for name in LETTER_NAMES},
    **{f"\\var{name}": name for name in ("epsilon", "theta", "phi", "rho")},
}
# Each adds its suffix to the name.
ACCENTS = {r"\hat": "hat", r"\bar": "bar", r"\tilde": "tilde", r"\check": "check", r"\mathcal": "cal"}
# These leave the name as it is, and mark it as a vector.
VECTOR_MARKS = frozenset((r"\mathbf", r"\vec"))
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def is_letter(token: str) -> bool:
    return len(token) == 1 and token.isascii() and token.isalpha()


def is_digit(token: str) -> bool:
    return len(token) == 1 and "0" <= token <= "9"


def base_name(token: str) -> str | None:
    """The name that one token spells."""
    if is_letter(token):
        return token
    word = word_of(token, r"\mathit", r"\text")
    if word is None:
        return LETTERS.get(token)
    return word if _WORD.fullmatch(word) and token != r"\text{d}" else LETTERS.get(word)


def starts_symbol(token: str) -> bool:
    return token in ACCENTS or token in VECTOR_MARKS or base_name(token) is not None
