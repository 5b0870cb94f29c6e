"""What the chains of one document share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq

from ...kernel import Term
from ..formulas.vocabulary import Vocabulary
from .blame.evidence import Prosecution
from .context.members import Link
from .context.scopes import Relation, Scope, Standing
from .context.unfolding import values_of
from .policy import Finding, Role
from .proofs.inquiry import Inquiry
from .proofs.prover import Prover


class Goal(NamedTuple):
    """What a theorem states, to be compared with the end of its proof."""

    link: Link
    finding: Finding


@dataclass
class Desk:
    vocabulary: Vocabulary
    scope: Scope = field(default_factory=Scope)
    prover: Prover = field(default_factory=Prover)
    decimals: dict[Term, fmpq] = field(default_factory=dict)  # the latest, with the value of their last place
    goals: list[Goal] = field(default_factory=list)

    def inquiry(self, link: Link, source: Relation | None = None, *, is_two_way: bool = False) -> Inquiry:
        return Inquiry(link, self.scope, self.prover, source, is_two_way)

    def conclude(self, goal: Goal) -> None:
        """The proof has ended, so the finding on the statement is made anew."""
        self.prover.next_step()
        standings = {each.origin.standing for each in values_of(goal.link.left.term, self.scope)}
        if standings - {Standing.GIVEN} and Standing.BLAMED not in standings:
            inquiry = self.inquiry(goal.link)
            found = inquiry.prove() or Prosecution(inquiry, Role.THEOREM, self.decimals, False).verdict()
            if found:
                vars(goal.finding).update(vars(found))
