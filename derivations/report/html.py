"""Pages as HTML for notebooks, with formulas that MathJax typesets.

There are no tables, and the styles only add polish: a viewer that strips them still shows readable lines.
"""

from __future__ import annotations

import html
import re

from .layout import Display, Math, Piece, Styled, paragraphs
from .page import Page

# Middle tones, which can be read on a light page and on a dark one.
_GREEN, _RED, _AMBER = "#238636", "#da3633", "#b07d00"
_COLORS = {
    **dict.fromkeys(("proved", "caught"), _GREEN),
    **dict.fromkeys(("refuted", "suspect"), _RED),
    **dict.fromkeys(("undecided", "unread"), _AMBER),
}
_WIDE = "overflow-x:auto;overflow-y:hidden;padding:6px 0 6px 2em"  # a long formula scrolls


def escape(text: str) -> str:
    """Text stays text: in an element of its own, neither $ nor a backslash can open a formula."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(piece)
    if isinstance(piece, Math):
        return f"${{{html.escape(piece.latex)}}}$"  # braces keep it on one line
    if isinstance(piece, Display):
        return f'<div style="{_WIDE}">$\\displaystyle {html.escape(piece.latex)}$</div>'
    if not isinstance(piece, Styled):
        return " &#9633;"
    inside = "".join(map(_piece, piece.parts))
    if piece.style == "status":
        return f'<b style="color:{_COLORS.get(inside, "inherit")}">{inside}</b>'
    return f"<i>{inside}</i>" if piece.style == "label" else f"<b>{inside}</b>"


def render(page: Page) -> str:
    blocks = (f'<div style="margin:6px 0">{"".join(map(_piece, each))}</div>' for each in paragraphs(page))
    return "\n".join(("<div>", *blocks, "</div>"))
