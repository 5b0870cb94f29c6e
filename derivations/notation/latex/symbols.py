r"""One decorated letter, such as `\hat\theta_j^*`, and the plain-text name that it gets."""

import re
from dataclasses import dataclass, field

from ...kernel import Term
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


@dataclass
class Symbol:
    start: int
    letter: str = ""  # the token that it is built on
    base: str = ""
    marks: list[str] = field(default_factory=list)  # accents and fonts, innermost first
    label: str = ""  # a subscript that is part of the name
    indices: list[Term] = field(default_factory=list)
    starred: bool = False
    primes: int = 0
    exponent: Term | None = None
    turn: int = 0  # 1 for a transpose, and -1 for its inverse
    is_raised_first: bool = False  # whether its superscript is written before its subscript
    subscript_at: int | None = None

    def _spell(self, label: str) -> str:
        accents = "".join(f"_{ACCENTS[mark]}" for mark in self.marks if mark in ACCENTS)
        return self.base + accents + label + ("_star" if self.starred else "")

    @property
    def stem(self) -> str:
        """The name without its subscript."""
        return self._spell("")

    @property
    def name(self) -> str:
        return self._spell(self.label)

    @property
    def is_verbatim(self) -> bool:
        r"""Whether it is a `\mathit{name}`, which never has a built-in meaning."""
        return self.letter.startswith(r"\mathit")

    @property
    def is_vector(self) -> bool:
        return not VECTOR_MARKS.isdisjoint(self.marks)

    @property
    def is_bare(self) -> bool:
        return not (self.marks or self.starred or self.is_verbatim or self.subscript_at is not None)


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
