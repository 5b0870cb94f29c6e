"""What the parts of the reader of a member share: the document's vocabulary, and the choices made."""

from flint import fmpq

from ...kernel import Term
from ...notation.latex import NO_CONTEXT
from ...notation.latex.parser import LatexParser
from .vocabulary import Roles, Vocabulary


class MemberParser(LatexParser):
    def __init__(self, source: str, vocabulary: Vocabulary, near: Roles, taken: frozenset[str]) -> None:
        super().__init__(source, NO_CONTEXT)
        self.vocabulary, self.near, self.taken = vocabulary, near, taken
        self.alternatives: dict[str, None] = {}
        self.decimals: dict[Term, fmpq] = {}
        self.nonscalars: set[Term] = set()

    def prefers(self, alternative: str) -> bool:
        """Note that there is another reading, and tell whether to take it."""
        self.alternatives[alternative] = None
        return alternative in self.taken
