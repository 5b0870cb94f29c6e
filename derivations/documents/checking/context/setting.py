"""A chain as it was read, with what the text around it says."""

from __future__ import annotations

from itertools import pairwise

from ....kernel import ZERO
from ...files.sources import spell
from ...formulas.chains import Chain
from ...formulas.markup import CITES, DEFINES, DEMANDS, NAMES
from ...formulas.vocabulary import Vocabulary, roles_of
from .discourse import Mood, Passage
from .members import Side
from .scopes import Relation

EQUALITIES = frozenset(("=", "==", CITES, DEFINES, NAMES, DEMANDS))
_SUPPOSING = (Mood.DEFINED, Mood.SUPPOSED, Mood.CONDITIONAL, Mood.POSED)


class Setting:
    """A sign has the index of the member after it."""

    def __init__(self, passage: Passage, chain: Chain, vocabulary: Vocabulary, carried: list[Side]) -> None:
        """`carried` are the first and last members of the chain before."""
        self.passage, self.chain, self.vocabulary = passage, chain, vocabulary
        self.near = roles_of(spell(member.tokens) for member in chain.members)
        self.sides = [Side(member, vocabulary, self.near) for member in chain.members]
        self.goes_on = not chain.members[0].tokens and bool(carried)
        self.head = carried[0] if self.goes_on else self.sides[0]
        if self.goes_on:
            self.sides[0] = carried[-1]
        self.previous: Relation | None = None  # what the row before says
        self.is_trusted = False  # by a directive
        self.mood = self._mood()

    def _mood(self) -> Mood:
        chain, mood = self.chain, self.passage.mood
        if (chain.after_arrow or self.goes_on) and mood != Mood.DOUBTED:
            return Mood.ASSERTED
        if chain.lead.startswith(("where", "with", "let")) or self.opens_a_rule:
            return Mood.DEFINED
        return Mood.CONDITIONAL if chain.is_condition else mood

    @property
    def supposes(self) -> bool:
        return self.mood in _SUPPOSING

    def is_hedged(self, index: int) -> bool:
        """A remark at the end of a row gives the reason for that row, which may be any fact."""
        chain = self.chain
        is_restricted = chain.doubtful or chain.members[index].remarked or chain.members[0].remarked
        return is_restricted or self.passage.is_inexact or self.mood == Mood.DOUBTED

    @property
    def opens_a_rule(self) -> bool:
        """As the row `f(x) = x^2 -> f'(x) = 2x` of a table."""
        head = self.sides[0].term if self.sides[0].usual else ZERO
        following = (after for this, after in pairwise(self.passage.chains) if this is self.chain)
        is_function = head.op == "apply" and not (
            head.data.indexed or head.data.orders or self.chain.after_arrow
        )
        return is_function and any(
            (each.after_arrow or each.lead == "to") and not each.starts_row for each in following
        )

    @property
    def is_premise_of_arrow(self) -> bool:
        chains = self.passage.chains
        return any(this is self.chain and after.after_arrow for this, after in pairwise(chains))

    def is_first(self, index: int) -> bool:
        return index == 1 and not self.goes_on

    def kind(self, index: int) -> str:
        return self.chain.signs[index - 1].kind

    def equates(self, index: int) -> bool:
        return index > 0 and self.kind(index) in EQUALITIES

    def subjects(self, index: int) -> list[Side]:
        """What stands before the sign: in `a, b > 0`, both names."""
        others = [Side(member, self.vocabulary, self.near) for member in self.chain.siblings * (index == 1)]
        return [side for side in (self.sides[index - 1], *others) if side.usual]
