"""`check`, and the report that it returns."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..report.display import Displayable
from ..report.page import Page
from . import text_report
from .checking.checker import Checker
from .files import read_document
from .page_report import page_of
from .steps import DocumentStep


@dataclass(frozen=True, repr=False)
class DocumentReport(Displayable):
    """The steps of one document and of the files that it inputs, in reading order."""

    path: Path
    steps: tuple[DocumentStep, ...]
    warnings: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        """The number of steps with each status, and as `assumed` of the proved ones with an assumption."""
        return text_report.counts_of(self.steps)

    def to_dict(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "steps": [step.to_dict() for step in self.steps],
            "warnings": list(self.warnings),
            "counts": self.counts,
        }

    def _page(self) -> Page:
        return page_of(self.path, self.steps, self.warnings)

    def __repr__(self) -> str:
        shown = [text_report.diagnostic(step) for step in self.steps if step._is_alarm]
        warnings = (f"warning: {each}" for each in self.warnings)
        return text_report.printable(
            "\n\n".join((*warnings, *shown, f"{self.path}: {text_report.totals(self.steps)}"))
        )


def check(path: str | os.PathLike[str]) -> DocumentReport:
    """Check the derivations in a LaTeX, Markdown or notebook file, as they are written."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be the name of a file, not a {type(path).__name__}")
    return check_file(Path(path))


def check_file(path: Path, on_progress: Callable[[float], None] = lambda _: None) -> DocumentReport:
    document = read_document(path)
    return DocumentReport(path, Checker(document).steps(on_progress), tuple(document.warnings))
