"""A document's steps as a typeset page, for notebooks and LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..report.page import Entry, Page, Row, sentence
from .steps import DocumentStep
from .text_report import notes, totals


def _place(step: DocumentStep, path: Path) -> str:
    cell = "" if step.cell is None else f"cell {step.cell}, "
    return f"{'' if step.path == path else f'{step.path}, '}{cell}line {step.line}"


def page_of(path: Path, steps: Sequence[DocumentStep], warnings: Sequence[str]) -> Page:
    rows = [Row("", [totals(steps)]), *(Row("warning", [each]) for each in warnings)]
    rows += (Row(_place(step, path), [step.message], step.status) for step in steps if not step._formula)
    entries = [
        Entry(
            ": ".join(filter(None, (_place(step, path), step.message))),
            step._formula,
            step.status,
            [Row(label, [sentence(text)]) for label, text in notes(step, with_reading=False)],
        )
        for step in steps
        if step._formula
    ]
    return Page([str(path)], rows=rows, steps=entries)
