"""What checking a document gives: one step for each relation sign."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..kernel import Term


class StepStatus(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    SUSPECT = "suspect"
    UNDECIDED = "undecided"
    GIVEN = "given"
    UNREAD = "unread"


@dataclass(frozen=True, kw_only=True)
class DocumentStep:
    """One relation sign. The position is that of the expression after it; in a notebook, within `cell`."""

    path: Path
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int  # one past the last character
    status: StepStatus
    message: str = ""
    reading: str = ""  # the step in plain text, as it was read
    assumed: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()
    uses: tuple[int, ...] = ()  # the lines of the definitions and equations that the verdict rests on
    counterexample: dict[str, str] | None = None
    values: tuple[str, str] | None = None
    repair: str | None = None

    _source: tuple[str, ...] = field(default=(), repr=False, compare=False)  # the lines that it spans
    _formula: Term | None = field(default=None, repr=False, compare=False)
    _unknown: tuple[str, ...] = field(default=(), repr=False, compare=False)  # commands that left it unread
    _written: str = field(default="", repr=False, compare=False)  # its source, by which a baseline knows it
    _derivation: int = field(default=0, repr=False, compare=False)  # the same for the steps of one formula

    @property
    def _place(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.path}:{cell}{self.line}:{self.column}"

    @property
    def _is_alarm(self) -> bool:
        return self.status in (StepStatus.REFUTED, StepStatus.SUSPECT)

    @property
    def _is_open(self) -> bool:
        """Whether strict checking rejects it, although it is not blamed."""
        return self.status in (StepStatus.UNDECIDED, StepStatus.UNREAD) or (
            self.status == StepStatus.PROVED and bool(self.assumed)
        )

    def to_dict(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        lists = {name: list(value) for name, value in public.items() if isinstance(value, tuple)}
        return public | lists | {"path": str(self.path), "status": str(self.status)}
