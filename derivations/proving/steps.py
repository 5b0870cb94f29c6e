"""A derivation: a list of steps, each with its formula, its reason in words and its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..kernel import Status, Term
from ..notation import to_text
from ..report.display import Displayable
from ..report.page import Entry, Page, Row, listed, plain
from .claims import Judgement
from .verdict import Verdict, findings


class Mend(NamedTuple):
    """A small edit of a refuted line, with the kernel's proof of the result."""

    description: str
    formula: Term
    judgement: Judgement


class Step(Displayable):
    """One line of a derivation. `formula` may use the derivation's definitions; `verdict.claim` has none."""

    def __init__(
        self,
        reason: str,
        shown: Term,
        judgement: Judgement,
        *,
        notes: Sequence[Row] = (),
        misprint: bool = False,
        mend: Callable[[], Mend | None] | None = None,
    ) -> None:
        self.reason, self.verdict, self.misprint = reason, Verdict(judgement), misprint
        self._shown, self._notes, self._mend = shown, notes, mend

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
            "reason": self.reason,
            "status": str(self.status),
            "misprint": self.misprint,
            "notes": [f"{row.label} {plain(row.phrase)}" for row in self._notes],
            "verdict": self.verdict.to_dict(),
            "repair": self.repair and self.repair.to_dict(),
        }

    def _page(self) -> Page:
        return Page((), steps=[entry_of(self)])


def entry_of(step: Step) -> Entry:
    notes, status = [*step._notes, *findings(step.verdict)], str(step.status)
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
    return step.status == Status.PROVED and not step.verdict.provided


@dataclass(frozen=True, repr=False, eq=False)
class Derivation(Displayable):
    """What `Theorem.verify` found. It is true exactly when it is proved."""

    title: str
    steps: tuple[Step, ...]
    _assumptions: tuple[Term, ...] = ()
    _definitions: tuple[Term, ...] = ()

    @property
    def status(self) -> Status:
        """Proved if each step is proved, and each misprint refuted."""
        return overall(self.steps)

    def __bool__(self) -> bool:
        return self.status == Status.PROVED

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "status": str(self.status),
            "assumptions": list(map(to_text, self._assumptions)),
            "definitions": list(map(to_text, self._definitions)),
            "steps": [step.to_dict() for step in self.steps],
        }

    def _page(self) -> Page:
        rows = [Row("assume", listed(self._assumptions))] if self._assumptions else []
        rows += (Row("" if place else "where", [each]) for place, each in enumerate(self._definitions))
        return Page([self.title], self.status, rows, list(map(entry_of, self.steps)))
