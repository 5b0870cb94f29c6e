"""Pages as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from ..notation import to_text
from .page import Displayed, Entry, Page, Phrase, Row, flat, plain


def row_lines(rows: Sequence[Row]) -> Iterator[str]:
    width = max((len(row.label) for row in rows), default=0)
    for row in rows:
        text = ": ".join(filter(None, (row.status, plain(row.phrase))))
        yield f"{row.label:{width}}  {text}".rstrip() if width else text


def _paragraph(phrase: Phrase) -> str:
    parts = (f"\n    {plain([part])}\n" if isinstance(part, Displayed) else part for part in flat(phrase))
    text = plain(list(parts)).replace("\n\n", "\n")
    # The punctuation after a displayed formula is dropped, so that the formula can be copied.
    return re.sub(r" *\n(?!    )[,.]? *", "\n", text).replace(" \n", "\n").rstrip()


def _entry(entry: Entry) -> str:
    body = "\n".join((entry.reason, to_text(entry.formula), *row_lines(entry.notes))).strip()
    heading = f"{entry.heading}\n\n" if entry.heading else ""
    return f"{heading}{entry.status:10} " + indent(body, " " * 11).lstrip()


def render(page: Page) -> str:
    heading = ": ".join(filter(None, (page.status, plain(page.title))))
    front = "\n".join((*map(_paragraph, page.statement), *row_lines(page.rows)))
    summary = f"{heading}\n{indent(front, '  ')}".strip()
    rest = (*map(_entry, page.steps), "\n".join(row_lines(page.remarks)))
    return "\n\n".join(filter(None, (summary, *(indent(each, "  " if summary else "") for each in rest))))


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    )
