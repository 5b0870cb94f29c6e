"""What either method gives for a loss of several classes, once the minimum is proved."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from ...kernel import Head, Session, Term, apply, var
from ...proving.claims import Judgement
from ...proving.steps import Step
from ..branches import Kind
from ..described import Case
from .instances import Instance
from .setting import ClassSetting

RISK = apply(Head("R"), var("F"))


class Answer(ABC):
    """The formulas that compare scores are sufficient conditions, under `premises`.

    `scores` is one minimiser as a formula in the generic index, where one formula gives it.
    """

    kind: Kind
    cases: Sequence[Case]
    scores: Term | None = None
    are_all_known = True  # whether, apart from ties, the cases hold every minimiser
    is_for_any_size: bool

    def __init__(self, session: Session, setting: ClassSetting) -> None:
        self.session, self.setting = session, setting

    @property
    @abstractmethod
    def premises(self) -> tuple[Term, ...]:
        """Those beyond the setting's."""

    @property
    @abstractmethod
    def bayes_risk(self) -> Term | None: ...

    @abstractmethod
    def steps(self) -> list[Step]: ...

    @abstractmethod
    def at(self, instance: Instance) -> list[float]: ...

    @property
    def needs_a_search(self) -> bool:
        """Whether `at` has to solve equations, which is slow."""
        return False

    def completed(self, instance: Instance) -> Instance:
        """With values for the names that the premises bring in."""
        return instance

    @property
    @abstractmethod
    def pairs(self) -> list[tuple[Term, Term]]:
        """Pairs of classes that stand for all."""

    @abstractmethod
    def established(self, statement: Term) -> Judgement:
        """A proof of a statement about `pairs`, or none."""

    @property
    @abstractmethod
    def is_one_orbit(self) -> bool:
        """Whether, even at a tie, `scores` is the only minimiser but for any free shift or factor."""

    @property
    def is_unique(self) -> bool:
        return self.is_one_orbit and self.kind == Kind.CLOSED

    @abstractmethod
    def is_attained(self, label: Term) -> Term:
        """If that holds for each class there is a minimiser, and otherwise there is none."""

    @abstractmethod
    def stays_below(self, first: Term, op: str, second: Term) -> Term:
        """In every minimiser, the two classes' scores compare so."""

    @abstractmethod
    def cannot_lead(self, label: Term, likelier: Term) -> Term:
        """Scores at which this class has a greatest one stay away from the infimum."""

    @abstractmethod
    def may_reach(self, label: Term, rivals: Callable[[Term], Term]) -> Term:
        """Along some minimising sequence, this class's score is at least that of each of its rivals."""
