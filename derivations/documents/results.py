"""`check`, and the report that it returns."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..report.display import Displayable
from ..report.page import Page
from ..support.garbage import collecting_rarely
from . import text_report
from .checking.checker import Checker
from .files import Access, read_document
from .page_report import page_of
from .project import Job, Project
from .source_text import with_source_text
from .steps import DocumentStep

_Path = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class DocumentReport(Displayable):
    """The steps of one document and of the files that it inputs, in reading order."""

    path: Path
    steps: tuple[DocumentStep, ...]
    warnings: tuple[str, ...] = ()
    _inputs: frozenset[Path] = field(default=frozenset(), compare=False)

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
            "\n\n".join(
                (
                    *warnings,
                    *shown,
                    *text_report.advice(self.steps),
                    f"{self.path}: {text_report.totals(self.steps)}",
                )
            )
        )


def check(
    path: _Path | None = None,
    *,
    text: str | None = None,
    macros: _Path | Iterable[_Path] = (),
    confine: _Path | None = None,
) -> DocumentReport:
    r"""Check the derivations in a LaTeX, Markdown or notebook file, as they are written.

    `text` is checked in the place of the file's content; without a path, it is Markdown. `macros` names
    further files with definitions, and no file outside the folder `confine` is read.

    >>> check(text=r"$$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$$").counts["refuted"]
    1
    """
    if not isinstance(text, str | None):
        raise InputError(f"text must be a string, not a {type(text).__name__}")
    if path is None and text is None:
        raise InputError("check needs the path of a file, or text=")
    name = Path("text.md") if path is None else _path("path", path)
    if text is None and re.search(r"[$\n]|\\[\[(]", str(name)) and not os.path.exists(name):
        raise InputError("path must be the name of a file; to check a string, write check(text=...)")
    listed = macros if isinstance(macros, Iterable) and not isinstance(macros, str) else [macros]
    access = Access(
        None if confine is None else _path("confine", confine), None if text is None else (name, text)
    )
    project = Project(Path.cwd(), tuple(_path("macros", each) for each in listed), access)
    return run(project.job(name))


def _path(argument: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{argument} must be the name of a file, not a {type(value).__name__}")
    if "\0" in str(value):
        raise InputError(f"{argument} has a null character in it")
    return Path(value)


@collecting_rarely()
def run(job: Job, on_progress: Callable[[float], None] = lambda _: None) -> DocumentReport:
    document = read_document(job.path, job.macros, job.access)
    steps = with_source_text(Checker(document).steps(on_progress), document)
    return DocumentReport(job.path, steps, tuple(document.warnings), frozenset(document.included))
