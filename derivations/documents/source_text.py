"""The source of a step, both sides and the sign, which stays the same when the text around it is edited."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .files.blocks import Document, Math
from .files.sources import Token
from .steps import DocumentStep

_SIGN = re.compile(
    r"[=<>≤≥≠≈∈]|\\(?:[lg]eq?(?:slant)?|[lg]t|neq?|in|approx|propto|equiv|sim|coloneqq|triangleq|iff|implies)"
)
_LAYOUT = re.compile(
    r"(?<!\\)%[^\n]*|\\(?:label|tag|begin|end)\*?\{[^{}]*\}|\\(?:nonumber|notag|q?quad)\b|\\\\|&|(?<=\n)[ >]+"
)
_LONGEST = 2000


def with_source_text(steps: Sequence[DocumentStep], document: Document) -> tuple[DocumentStep, ...]:
    """It is filled in for the steps that a baseline may have to know."""
    formulas: dict[tuple[Path, int | None], list[list[Token]]] = {}
    for block in document.blocks:
        if isinstance(block, Math) and block.tokens:
            source = block.tokens[0].source
            formulas.setdefault((source.path, source.cell), []).append(block.tokens)
    for each in formulas.values():
        each.sort(key=lambda tokens: tokens[0].start)
    return tuple(
        replace(step, _written=_written(step, formulas.get((step.path, step.cell), [])))
        if step._is_alarm or step._is_open
        else step
        for step in steps
    )


def _written(step: DocumentStep, formulas: list[list[Token]]) -> str:
    if not formulas:
        return " ".join(" ".join(step._source).split())
    source = formulas[0][0].source
    start = source.start_of(step.line) + step.column - 1
    end = source.start_of(step.end_line) + step.end_column - 1
    tokens = formulas[max(0, bisect_right(formulas, start, key=lambda each: each[0].start) - 1)]
    first = bisect_left(tokens, start, key=lambda token: token.start)
    left = _left_side(tokens[max(0, first - _LONGEST) : first])
    text = source.text[min([start, *(token.start for token in left if token.source is source)]) : end]
    return " ".join(_LAYOUT.sub(" ", text).split())


def _left_side(tokens: list[Token]) -> list[Token]:
    """Back over the sign and one member, to the sign or the row before that."""
    depth, has_sign, has_member = 0, False, False
    for index in reversed(range(len(tokens))):
        text = tokens[index].text
        depth += (text in "})]") - (text in "{([")
        is_sign = depth <= 0 and bool(_SIGN.fullmatch(text))
        if has_member and (is_sign or (depth <= 0 and text == r"\\")):
            return tokens[index + 1 :]
        has_member |= has_sign and not (
            is_sign or text.isspace() or text in ("&", r"\\", r"\nonumber", r"\notag")
        )
        has_sign |= is_sign
    return tokens
