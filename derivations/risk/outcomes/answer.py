"""What either method gives for a real outcome, once the minimum is proved."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ...kernel import Term
from ...proving.steps import Step
from ...report.page import Row
from ..branches import Kind
from ..described import Case
from ..evaluation import Numbers
from .setting import averaged


class Sample(NamedTuple):
    """A finite distribution of y, and the values of the parameters."""

    values: Sequence[Term]
    probabilities: Sequence[Term]
    numbers: Numbers

    def averaged(self, term: Term) -> Term:
        return averaged(term, self.values, self.probabilities)


class Answer(ABC):
    """`finite` are the expectations that must be finite. `expression` is as `OutcomeMinimizer.expr` says."""

    kind: Kind
    cases: Sequence[Case]
    expression: Term | None
    finite: Sequence[Term]
    functional: str | None = None
    bayes_risk: Term | None = None
    remarks: Sequence[Row] = ()

    @abstractmethod
    def steps(self) -> list[Step]: ...

    @abstractmethod
    def at(self, sample: Sample) -> float: ...
