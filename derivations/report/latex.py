"""Pages as LaTeX that needs only amsmath and amssymb."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from ..kernel.terms import RELATIONS, Term
from ..notation import to_latex, to_text
from .page import Entry, Page, Phrase, Row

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
    "–": "--",
    "—": "---",
    "’": "'",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_JOINS = {
    "implies": r"\implies",
    "iff": r"\iff",
    "and": r"\land",
    "!=": r"\neq",
    "<=": r"\leq",
    ">=": r"\geq",
}
_WIDEST_LINE = 85  # characters of the formula's plain text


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


def _phrase(phrase: Phrase) -> str:
    return "".join(escape(part) if isinstance(part, str) else f"${to_latex(part)}$" for part in phrase)


def _lines(formula: Term) -> list[str]:
    """The formula, broken before its outermost relations until each line is short."""
    if len(to_text(formula)) <= _WIDEST_LINE or formula.op not in (*RELATIONS, *_JOINS):
        return [to_latex(formula)]
    if formula.op in RELATIONS:
        left, right = map(to_latex, formula.args)
        return [left, f"{_JOINS.get(formula.op, formula.op)} {right}"]
    lines: list[str] = []
    for arg in formula.args:
        needs_brackets = arg.op in ("implies", "iff", "forall") or (formula.op, arg.op) == ("and", "or")
        first, *rest = [rf"\left({to_latex(arg)}\right)"] if needs_brackets else _lines(arg)
        lines += [f"{_JOINS[formula.op]} {first}" if lines else first, *rest]
    return lines


def display(formula: Term) -> str:
    """The body of a displayed formula."""
    first, *rest = _lines(formula)
    if not rest:
        return first
    return "\n".join(
        (r"\begin{aligned}", f"& {first}", *(rf"\\ & \quad {line}" for line in rest), r"\end{aligned}")
    )


def _rows(rows: Sequence[Row]) -> list[str]:
    def line(row: Row) -> str:
        label = rf"\emph{{{escape(row.label)}:}} " if row.label else ""
        return rf"\par\noindent {label}" + ": ".join(filter(None, (escape(row.status), _phrase(row.phrase))))

    return list(map(line, rows))


def _entry(entry: Entry) -> list[str]:
    heading = rf"\item {escape(entry.reason)} \hfill \textsc{{{escape(entry.status)}}}"
    return [heading, r"\[", display(entry.formula), r"\]", *_rows(entry.notes)]


def render(page: Page) -> str:
    """A fragment that can be pasted into a document."""
    status = f" ({escape(page.status)})" if page.status else ""
    lines = [rf"\par\medskip\noindent\textbf{{{_phrase(page.title)}}}{status}"] if page.title else []
    lines += _rows(page.rows)
    if page.steps:
        lines += [
            r"\begin{enumerate}",
            *(line for each in page.steps for line in _entry(each)),
            r"\end{enumerate}",
        ]
    return "\n".join(lines)


def document(fragments: Iterable[str]) -> str:
    preamble = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\usepackage[margin=2cm]{geometry}
\begin{document}
\raggedright"""
    return "\n\n".join((preamble, *fragments, r"\end{document}"))
