"""A document's steps as a typeset page, and as a web page that needs no script."""

from __future__ import annotations

import html
from collections.abc import Sequence
from pathlib import Path

from ..report.page import Entry, Page, Row
from .steps import DocumentStep
from .text_report import excerpts, headline, notes, totals

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 60em; padding: 0 1em }
pre { background: #f6f8fa; padding: .5em; white-space: pre-wrap; overflow-wrap: anywhere }
details { border-left: 4px solid #8c959f; margin: .4em 0; padding-left: .6em }
summary, dd { overflow-wrap: anywhere }
dt { font-style: italic }
.proved { border-color: #1a7f37 }
.refuted, .suspect { border-color: #cf222e }
.undecided, .unread { border-color: #9a6700 }
"""


def _place(step: DocumentStep, path: Path) -> str:
    cell = "" if step.cell is None else f"cell {step.cell}, "
    return f"{'' if step.path == path else f'{step.path}, '}{cell}line {step.line}"


def page_of(path: Path, steps: Sequence[DocumentStep], warnings: Sequence[str]) -> Page:
    rows = [Row("steps", [totals(steps)]), *(Row("warning", [each]) for each in warnings)]
    rows += (Row(_place(step, path), [step.message], step.status) for step in steps if not step._formula)
    entries = [
        Entry(
            ": ".join(filter(None, (_place(step, path), step.message))),
            step._formula,
            step.status,
            [Row(label, [text]) for label, text in notes(step, with_reading=False)],
        )
        for step in steps
        if step._formula
    ]
    return Page([str(path)], rows=rows, steps=entries)


def _details(step: DocumentStep) -> str:
    source = "\n".join(
        f"{number} | {html.escape(before)}<mark>{html.escape(inside)}</mark>{html.escape(after)}"
        for number, before, inside, after in excerpts(step)
    )
    evidence = "".join(f"<dt>{label}</dt><dd>{html.escape(text)}</dd>" for label, text in notes(step))
    return (
        f'<details class="{step.status}"{" open" * step._is_alarm}><summary>{html.escape(headline(step))}'
        f"</summary><pre>{source}</pre><dl>{evidence}</dl></details>"
    )


def web_page(steps: Sequence[DocumentStep], messages: Sequence[str]) -> str:
    """The blamed steps come first. `messages` are warnings and errors."""
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>derivations check</title>\n<style>{_STYLE}</style>",
        f"<h1>derivations check</h1>\n<p>{totals(steps)}</p>",
        *(f"<p>{html.escape(each)}</p>" for each in messages),
        *map(_details, sorted(steps, key=lambda step: not step._is_alarm)),
        "</html>",
    ]
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()
