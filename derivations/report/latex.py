"""Pages as LaTeX that needs only amsmath and amssymb."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from ..kernel import RELATIONS, TRUE, Term, add, var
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
    "or": r"\lor",
    "!=": r"\neq",
    "<=": r"\leq",
    ">=": r"\geq",
}
_WIDEST_LINE, _SHORT_SIDE = 85, 16  # characters of the formula's plain text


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


def _summands(term: Term) -> list[str]:
    """A long sum, in runs that each fit a line."""
    runs: list[list[Term]] = [[]]
    for each in term.args if term.op == "add" else (term,):
        if runs[-1] and len(to_text(add(*runs[-1], each))) > _WIDEST_LINE * 3 // 2:
            runs.append([])
        runs[-1].append(each)
    first, *rest = (to_latex(add(*run)) for run in runs)
    return [first, *("{}" + (line if line.startswith("-") else f"+ {line}") for line in rest)]


def _lines(formula: Term) -> list[str]:
    """The formula, broken before its outermost relations until each line is short."""
    if len(to_text(formula)) <= _WIDEST_LINE or formula.op not in (*RELATIONS, *_JOINS, "argmin"):
        return [to_latex(formula)]
    if formula.op == "argmin":
        objective, domain, members = formula.args
        if len(to_text(members)) <= _WIDEST_LINE:
            return [to_latex(formula)]
        name, (first, *rest) = to_latex(var(formula.data)), _lines(members)
        over = name if domain == TRUE else to_latex(domain)
        return [
            rf"{name} \in \operatorname*{{arg\,min}}_{{{over}}} {to_latex(objective)}",
            rf"\iff {first}",
            *rest,
        ]
    if formula.op in RELATIONS:
        left, (first, *rest) = _summands(formula.args[0]), _summands(formula.args[1])
        right = f"{_JOINS.get(formula.op, formula.op)} {first}"
        is_short = len(to_text(formula.args[0])) <= _SHORT_SIDE
        return [f"{left[0]} {right}", *rest] if is_short else [*left, right, *rest]
    lines: list[str] = []
    for arg in formula.args:
        needs_brackets = arg.op in ("implies", "iff", "forall") or {formula.op, arg.op} == {"and", "or"}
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
