"""Pages as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from textwrap import indent

from ..notation import to_text
from .page import Entry, Page, Row, plain


def row_lines(rows: Sequence[Row]) -> Iterator[str]:
    width = max((len(row.label) for row in rows), default=0)
    for row in rows:
        text = ": ".join(filter(None, (row.status, plain(row.phrase))))
        yield f"{row.label:{width}}  {text}".rstrip() if width else text


def _entry(entry: Entry) -> str:
    body = "\n".join((entry.reason, to_text(entry.formula), *row_lines(entry.notes))).strip()
    return f"{entry.status:10} " + indent(body, " " * 11).lstrip()


def render(page: Page) -> str:
    heading = ": ".join(filter(None, (page.status, plain(page.title))))
    summary = "\n".join((heading, *(f"  {line}" for line in row_lines(page.rows)))).strip()
    steps = (indent(_entry(entry), "  " if summary else "") for entry in page.steps)
    return "\n\n".join(filter(None, (summary, *steps)))


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    )
