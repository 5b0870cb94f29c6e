"""Pages as HTML for notebooks, with formulas that MathJax typesets.

There are no tables, and the styles only add polish: a viewer that strips them still shows readable lines.
"""

from __future__ import annotations

import html
import re
from collections.abc import Sequence

from ..notation import to_latex
from .latex import display
from .page import Entry, Page, Phrase, Row

# Middle tones, which can be read on a light page and on a dark one.
_GREEN, _RED, _AMBER = "#238636", "#da3633", "#b07d00"
_COLORS = {
    **dict.fromkeys(("proved", "caught"), _GREEN),
    **dict.fromkeys(("refuted", "suspect"), _RED),
    **dict.fromkeys(("undecided", "unread"), _AMBER),
}
_CELL = "display:table-cell;vertical-align:baseline;padding:2px 1em 2px 0"
_WIDE = "overflow-x:auto;overflow-y:hidden;padding:3px 0"  # a long formula scrolls


def escape(text: str) -> str:
    """Text stays text: in an element of its own, neither $ nor a backslash can open a formula."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _math(latex: str) -> str:
    return f"$\\displaystyle {html.escape(latex)}$"


def _phrase(phrase: Phrase) -> str:
    return "".join(escape(part) if isinstance(part, str) else _math(to_latex(part)) for part in phrase)


def _status(status: str) -> str:
    return f'<b style="color:{_COLORS.get(status, "inherit")}">{escape(status)}</b> ' if status else ""


def _row(row: Row) -> str:
    label = f'<i style="{_CELL};white-space:nowrap">{escape(row.label)} </i>'
    body = f'<span style="{_CELL}">{_status(row.status)}{_phrase(row.phrase)}</span>'
    return f'<div style="display:table-row">{label}{body}</div>'


def _rows(rows: Sequence[Row]) -> str:
    return "\n".join((f'<div style="{_WIDE}">', *map(_row, rows), "</div>")) if rows else ""


def _entry(entry: Entry) -> str:
    heading = f'<div style="margin-top:8px">{_status(entry.status)}{escape(entry.reason)}</div>'
    formula = f'<div style="{_WIDE}">{_math(display(entry.formula))}</div>'
    return f'{heading}\n<div style="margin-left:1.5em">{formula}\n{_rows(entry.notes)}</div>'


def render(page: Page) -> str:
    heading = f"<p>{_status(page.status)}<b>{_phrase(page.title)}</b></p>" if page.title else ""
    steps = list(map(_entry, page.steps))
    if len(steps) > 1:
        steps = ["<ol>", *(f"<li>{each}</li>" for each in steps), "</ol>"]
    return "\n".join(filter(None, ("<div>", heading, _rows(page.rows), *steps, "</div>")))
