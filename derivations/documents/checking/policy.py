"""What it takes to call a failing step a slip. Prose may choose the role, and never what is proved."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, Flag, auto

from ...kernel import Term
from ..steps import StepStatus
from .context.scopes import Relation


class Role(Enum):
    """What a relation sign claims."""

    LINK = auto()  # a later link of a chain: an identity
    OPENING = auto()  # the first link of a display: an identity, or else an equation
    REMARK = auto()  # the same, within a sentence
    RESTATEMENT = auto()  # a name that has a value is given another
    LAW = auto()  # a probability or a moment is given its first value
    THEOREM = auto()  # what a theorem states, beside the end of its proof
    EXPANSION = auto()  # a Taylor polynomial
    CONSEQUENCE = auto()  # it is said to follow from another relation
    SEQUEL = auto()  # it stands next after another relation
    UNASSERTED = auto()  # it is supposed, asked about, or said to be inexact


class Evidence(Flag):
    """What speaks for a slip, once a step has failed with every usual unstated premise."""

    ARITHMETIC = auto()  # it has no letters but those that directives describe
    COMPUTATION = auto()  # one side can be worked out, and the other has nothing new
    BALANCE = auto()  # both sides are formulas in the same letters
    EDIT = auto()  # one small edit makes it hold
    NEIGHBORS = auto()  # the members before and after it agree
    HELD = auto()  # it holds if a name is held fixed, although its definition varies
    RATIO = auto()  # it gives a conditional probability as a ratio that no distribution need have
    LOWER_ORDERS = auto()  # a polynomial is the Taylor polynomial but for its highest order


NO_EVIDENCE = Evidence(0)
_ALWAYS = Evidence.EDIT | Evidence.NEIGHBORS
_WORKED = _ALWAYS | Evidence.ARITHMETIC | Evidence.COMPUTATION | Evidence.HELD
SUFFICIENT = {
    Role.LINK: _WORKED | Evidence.BALANCE | Evidence.RATIO,
    Role.OPENING: _WORKED | Evidence.BALANCE,
    Role.REMARK: _WORKED,
    Role.RESTATEMENT: _ALWAYS | Evidence.COMPUTATION | Evidence.RATIO,
    Role.LAW: _ALWAYS | Evidence.RATIO,
    Role.THEOREM: _ALWAYS,
    Role.EXPANSION: _ALWAYS | Evidence.LOWER_ORDERS,
    Role.CONSEQUENCE: _ALWAYS | Evidence.BALANCE,
    Role.SEQUEL: _ALWAYS,
    Role.UNASSERTED: NO_EVIDENCE,
}


class Given(Enum):
    """Why a step is not checked."""

    DEFINITION = "a definition"
    PREMISE = "a premise"
    CONDITION = "a condition"
    UPDATE = "an update, or an equation to be solved"
    LIST = "a list of values"
    DESCRIPTION = "a distribution, or a statement about sets"


@dataclass
class Finding:
    status: StepStatus
    message: str = ""
    formula: Term | None = None
    assumed: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()
    uses: tuple[int, ...] = ()
    counterexample: dict[str, str] | None = None
    values: tuple[str, str] | None = None
    repair: str | None = None
    unknown: tuple[str, ...] = ()  # commands
    given: Given | None = None
    is_consequence: bool = False  # it was held against an equation, so it is true only at the solutions
    source: Relation | None = None  # that equation, if the step is blamed
    is_doubtful: bool = False  # it is proved from a line that is not
    is_bridged: bool = False  # it was compared with the member before the last
    is_approximate: bool = False
    repeats: bool = False  # it says again what an unproved line has said

    @property
    def is_alarm(self) -> bool:
        return self.status in (StepStatus.REFUTED, StepStatus.SUSPECT)


def given(why: Given, formula: Term | None = None) -> Finding:
    return Finding(StepStatus.GIVEN, why.value, formula, given=why)
