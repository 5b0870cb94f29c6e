"""Pages as LaTeX that needs only amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from .layout import Display, Math, Paragraph, Piece, Styled, paragraphs
from .page import Page

_ESCAPES = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "\N{NO-BREAK SPACE}": "~",
    "–": "--",
    "—": "---",
    "’": "'",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_FONTS = {"title": r"\textbf", "heading": r"\textit", "label": r"\textit", "status": r"\textsc"}
_SPACE_BEFORE = {"title": r"\bigskip", "heading": r"\medskip"}


def _character(char: str) -> str:
    if char in _ESCAPES or (char.isascii() and char.isprintable()):
        return _ESCAPES.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    # pdflatex stops at most other characters, so they go by their names.
    return (
        " "
        if char.isspace()
        else f"({unicodedata.name(char, '?').lower().removeprefix('greek small letter ')})"
    )


def escape(text: str) -> str:
    return "".join(map(_character, text))


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return escape(piece)
    if isinstance(piece, Math):
        # Braces keep a line from ending inside P(y = 1).
        return "$" + re.sub(r"P\([^()]* [=<>] [^()]*\)", r"{\g<0>}", piece.latex) + "$"
    if isinstance(piece, Display):
        return f"\n\\[\n{piece.latex}\n\\]\n"
    if isinstance(piece, Styled):
        return f"{_FONTS[piece.style]}{{{''.join(map(_piece, piece.parts))}}}"
    return r"\hspace*{\fill}$\square$"


def _paragraph(paragraph: Paragraph) -> str:
    style = paragraph[0].style if isinstance(paragraph[0], Styled) else ""
    body = "".join(map(_piece, paragraph)).replace(" \n", "\n").rstrip()
    return rf"\par{_SPACE_BEFORE.get(style, '')}\noindent {body}" + r"\par\nopagebreak" * (style == "title")


def _with_box(latex: str) -> str:
    """Beside the last line."""
    return latex.replace(r"\begin{aligned}", r"\begin{aligned}[b]", 1) + r" \tag*{$\square$}"


def render(page: Page) -> str:
    """A fragment that can be pasted into a document."""
    return "\n".join(map(_paragraph, paragraphs(page, _with_box)))


def document(fragments: Iterable[str]) -> str:
    preamble = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\usepackage[margin=3.5cm]{geometry}
\setlength{\parskip}{3pt}
\relpenalty=9999 \binoppenalty=9999
\begin{document}
\sloppy"""
    return "\n\n".join((preamble, *fragments, r"\end{document}"))
