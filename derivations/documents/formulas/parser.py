"""What the parts of the reader of a member share: the document's vocabulary, and the choices made."""

from abc import abstractmethod

from flint import fmpq

from ...kernel import Term
from ...notation.latex import NO_CONTEXT
from ...notation.latex.parser import LatexParser
from .vocabulary import Roles, Vocabulary

OPENERS = frozenset(("(", "[", "{", r"\{", r"\lvert", r"\langle", r"\lfloor", r"\lceil"))
CLOSERS = frozenset((")", "]", "}", r"\}", r"\rvert", r"\rangle", r"\rfloor", r"\rceil", r"\end{cases}"))


class MemberParser(LatexParser):
    def __init__(self, source: str, vocabulary: Vocabulary, near: Roles, taken: frozenset[str]) -> None:
        super().__init__(source, NO_CONTEXT)
        self.vocabulary, self.near, self.taken = vocabulary, near, taken
        self.alternatives: dict[str, None] = {}
        self.decimals: dict[Term, fmpq] = {}

    def prefers(self, alternative: str) -> bool:
        """Note that there is another reading, and tell whether to take it."""
        self.alternatives[alternative] = None
        return alternative in self.taken

    def text(self, start: int, end: int) -> str:
        return self.source[self.span(start)[0] : self.span(end - 1)[1]] if start < end else ""

    @abstractmethod
    def at_differential_end(self) -> bool:
        """Whether the dx of the integral that is being read stands here."""
