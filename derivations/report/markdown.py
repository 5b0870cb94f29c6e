"""Pages as Markdown, for notebook front ends that typeset no formula inside HTML."""

from __future__ import annotations

import html
import re

from .layout import Display, Math, Piece, Styled, paragraphs
from .page import Page


def escape(text: str) -> str:
    """Text stays text: it opens no formula, tag, link or emphasis, and starts no list or heading."""
    text = html.escape(re.sub(r"\s+", " ", text), quote=False)
    text = re.sub(r"[`*_\[\]#|~!@]|(?<=:)/|^[-+=]|(?<=\w)\.(?=\w)|(?<=\d)[.)](?= )", _entity, text)
    return re.sub(r"[$\\]", r"<span>\\\g<0></span>", text)


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(piece)
    if isinstance(piece, Math):
        return f"${{{piece.latex}}}$"  # braces keep it on one line
    if isinstance(piece, Display):
        return f"\n\n$$\n{' '.join(piece.latex.split())}\n$$\n\n"
    if not isinstance(piece, Styled):
        return " □"
    tag = "i" if piece.style == "label" else "b"  # stars would depend on the characters beside them
    return f"<{tag}>{''.join(map(_piece, piece.parts))}</{tag}>"


def render(page: Page) -> str:
    return "\n\n".join("".join(map(_piece, each)).strip() for each in paragraphs(page))
