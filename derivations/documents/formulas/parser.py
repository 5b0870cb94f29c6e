"""The lenient policy for the LaTeX grammar, with what the reader of a member knows of its document."""

import re

from flint import fmpq

from ...kernel import Term
from ...notation.latex import NO_CONTEXT
from ...notation.latex.parser import LatexParser
from ...notation.latex.symbols import VECTOR_MARKS, base_name
from ...notation.latex.tokens import word_of
from .brackets import parting_bar
from .spelling import MARKS
from .vocabulary import Roles, Vocabulary, laid_out


def letter_of(token: str) -> str | None:
    """The name that one token spells, which may be that of several words."""
    if word := word_of(token, r"\text", r"\mathit"):
        return None if word == "d" else re.sub(r"\W+", "_", word, flags=re.ASCII).strip("_") or None
    return base_name(token)


class MemberParser(LatexParser):
    tokenize = staticmethod(laid_out)

    def __init__(self, source: str, vocabulary: Vocabulary, near: Roles, taken: frozenset[str]) -> None:
        super().__init__(source, NO_CONTEXT)
        self.tokens = list(self.tokens)  # an evaluation bar is marked in them
        self.speaks_of_arrays = True
        self.vocabulary, self.near, self.taken = vocabulary, near, taken
        self.alternatives: dict[str, None] = {}
        self.decimals: dict[Term, fmpq] = {}

    def refuse(self, message: str, index: int | None = None) -> None:
        """Go on with the likelier reading."""

    def prefers(self, alternative: str) -> bool:
        """Note that there is another reading, and tell whether to take it."""
        self.alternatives[alternative] = None
        return alternative in self.taken

    def text(self, start: int, end: int) -> str:
        return self.source[self.span(start)[0] : self.span(end - 1)[1]] if start < end else ""

    def at_symbol(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token in MARKS or token in VECTOR_MARKS or letter_of(token) is not None

    def at_differential(self, ahead: int = 0) -> bool:
        return super().at_differential(ahead) and self.peek(ahead + 1) != "d"

    def is_conditioned(self, opener: int) -> bool:
        return parting_bar(self.layout, opener) == "|"

    def t_transposes(self, turn: int, is_capital: bool) -> bool:
        return not self.vocabulary.counts_to_t or self.at_symbol(self.script_end(self.at + 1) - self.at)
