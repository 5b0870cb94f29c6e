"""A derivation: a list of steps, each with its formula, its reason in words and its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..kernel import PROBABILITY_OPS, Status, Term
from ..notation import to_text
from ..report.display import Displayable
from ..report.page import Entry, Page, Phrase, Row, plain, under
from .claims import Judgement
from .verdict import Verdict, findings


class Mend(NamedTuple):
    """A small edit of a refuted line, with the kernel's proof of the result."""

    description: str
    formula: Term
    judgement: Judgement


class Step(Displayable):
    """One line of a derivation. `formula` may use the derivation's definitions; `verdict.claim` has none.

    A `routine` step tells a reader nothing new, so a page shows it only if it fails.
    """

    def __init__(
        self,
        reason: str,
        shown: Term,
        judgement: Judgement,
        *,
        notes: Sequence[Row] = (),
        misprint: bool = False,
        mend: Callable[[], Mend | None] | None = None,
        routine: bool = False,
    ) -> None:
        self.reason, self.verdict, self.misprint = reason, Verdict(judgement), misprint
        self._shown, self._notes, self._mend, self._routine = shown, notes, mend, routine

    @property
    def formula(self) -> str:
        return to_text(self._shown)

    @property
    def status(self) -> Status:
        return self.verdict.status

    @cached_property
    def repair(self) -> Step | None:
        """For a refuted step, a proved one that differs by the small edit that its `reason` names."""
        found = self._mend() if self._mend and self.status == Status.REFUTED else None
        return found and Step(*found)

    def to_dict(self) -> dict[str, Any]:
        return {
            "formula": self.formula,
            "reason": str(self.reason),
            "status": str(self.status),
            "misprint": self.misprint,
            "notes": [f"{row.label} {plain(row.phrase)}" for row in self._notes],
            "verdict": self.verdict.to_dict(),
            "repair": self.repair and self.repair.to_dict(),
        }

    def _page(self) -> Page:
        return Page((), steps=[entry_of(self)])


def entry_of(step: Step, *, means_exist: bool = False) -> Entry:
    is_plain = means_exist and is_established(step)
    notes, status = [*step._notes, *([] if is_plain else findings(step.verdict))], str(step.status)
    if step.repair:
        notes += [Row("repair", [step.repair.reason]), Row("", [step.repair._shown], step.repair.status)]
    if step.misprint:
        status = {"refuted": "caught", "proved": "refuted"}.get(status, status)
        if step.status == Status.PROVED:
            notes.append(Row("why", ["it is marked as a misprint, but it is true"]))
    return Entry(step.reason, step._shown, status, notes)


def overall(steps: Iterable[Step]) -> Status:
    """Proved if each step is proved, and each misprint refuted."""
    outcomes = {(step.status, step.misprint) for step in steps}
    if outcomes & {(Status.REFUTED, False), (Status.PROVED, True)}:
        return Status.REFUTED
    return Status.UNDECIDED if any(status == Status.UNDECIDED for status, _ in outcomes) else Status.PROVED


def is_established(step: Step) -> bool:
    """Proved, with no proviso but that its means exist."""
    provided = step.verdict._provided
    return step.status == Status.PROVED and all(p.op == "exists" and _is_a_mean(p.args[0]) for p in provided)


def _is_a_mean(term: Term) -> bool:
    """A moment, or an integral with an unknown function such as a density."""
    return term.op in PROBABILITY_OPS or (term.op == "integral" and "apply" in term.ops)


class Front(NamedTuple):
    """A theorem's statement, as `rows` for the terminal and as `paragraphs` for print."""

    rows: Sequence[Row] = ()
    paragraphs: Sequence[Phrase] = ()
    remarks: Sequence[Row] = ()


@dataclass(frozen=True, repr=False, eq=False)
class Derivation(Displayable):
    """What `Theorem.verify` found. It is true exactly when it is proved."""

    title: str
    steps: tuple[Step, ...]
    _assumptions: tuple[Term, ...] = ()
    _definitions: tuple[Term, ...] = ()
    _front: Front = Front()  # noqa: RUF009 (a tuple)
    _derived: int = 0  # how many of the steps prove the statement; the others are the user's
    _members: Term | None = None

    @property
    def status(self) -> Status:
        """Proved if each step is proved, and each misprint refuted."""
        return overall(self.steps)

    def __bool__(self) -> bool:
        return self.status == Status.PROVED

    @property
    def result(self) -> str | None:
        """The condition that was proved to hold at the optimum, such as "c = E[Y]", whatever was stated."""
        return to_text(self._members) if self._members else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "status": str(self.status),
            "result": self.result,
            "assumptions": list(map(to_text, self._assumptions)),
            "definitions": list(map(to_text, self._definitions)),
            "steps": [step.to_dict() for step in self.steps],
        }

    @property
    def _means(self) -> list[str]:
        """What the steps take to exist, which is said once; or nothing."""
        provisos = (each for step in self.steps if is_established(step) for each in step.verdict._provided)
        kinds = sorted(
            {"integrals" if each.args[0].op == "integral" else "expectations" for each in provisos}
        )
        return [" and ".join(kinds)] if kinds else []

    def _entries(self) -> list[Entry]:
        derived, own = (
            [
                entry_of(step, means_exist=True)
                for step in steps
                if not (step._routine and is_established(step))
            ]
            for steps in (self.steps[: self._derived], self.steps[self._derived :])
        )
        heading = "Proof" if overall(self.steps[: self._derived]) == Status.PROVED else "Derivation"
        return [*under(heading, derived), *under("Further steps" if derived else "", own)]

    def _page(self) -> Page:
        rows = [*self._front.rows, *(Row("provided", [f"the {each} exist"]) for each in self._means)]
        return Page([self.title], self.status, rows, self._entries(), remarks=self._front.remarks)

    def _typeset_page(self) -> Page:
        statement = [
            *self._front.paragraphs,
            *([f"The {each} are taken to exist."] for each in self._means),
        ]
        return Page([self.title], self.status, (), self._entries(), statement, self._front.remarks)
