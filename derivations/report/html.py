"""Pages as HTML for notebooks, with formulas that MathJax typesets."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence

from ..notation import to_latex
from .latex import display
from .page import Entry, Page, Phrase, Row

_COLORS = {"proved": "#1a7f37", "caught": "#1a7f37", "refuted": "#cf222e", "undecided": "#9a6700"}
_CELL = '<td style="text-align:left;vertical-align:baseline;padding:2px 12px 2px 0">'


def escape(text: str) -> str:
    """Text stays text: in an element of its own, neither $ nor a backslash can open a formula."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _math(latex: str) -> str:
    return f"$\\displaystyle {html.escape(latex)}$"


def _phrase(phrase: Phrase) -> str:
    return "".join(escape(part) if isinstance(part, str) else _math(to_latex(part)) for part in phrase)


def _status(status: str) -> str:
    return f'<b style="color:{_COLORS.get(status, "inherit")}">{escape(status)}</b> ' if status else ""


def _table(lines: Sequence[Sequence[str]]) -> str:
    rows = ("".join(f"{_CELL}{cell}</td>" for cell in line) for line in lines)
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    return f'<table style="margin:4px 0;table-layout:auto;font-size:inherit">{body}</table>' if lines else ""


def _rows(rows: Sequence[Row]) -> str:
    return _table(
        [(f"<i>{escape(row.label)}</i>", _status(row.status) + _phrase(row.phrase)) for row in rows]
    )


def _entry(entry: Entry) -> tuple[str, str]:
    formula = f'<div style="margin:6px 0 6px 1em">{_math(display(entry.formula))}</div>'
    return _status(entry.status), escape(entry.reason) + formula + _rows(entry.notes)


def render(page: Page) -> str:
    heading = f"<p>{_status(page.status)}<b>{_phrase(page.title)}</b></p>" if page.title else ""
    return f"<div>{heading}{_rows(page.rows)}{_table(list(map(_entry, page.steps)))}</div>"
