"""What a result shows, in a form that the terminal, LaTeX and HTML writers all take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel import Term
from ..notation import to_text

Phrase = Sequence[str | Term]  # words and formulas, in reading order


class Row(NamedTuple):
    label: str
    phrase: Phrase
    status: str = ""


class Entry(NamedTuple):
    """One step of a derivation."""

    reason: str
    formula: Term
    status: str
    notes: Sequence[Row] = ()


class Page(NamedTuple):
    title: Phrase
    status: str = ""
    rows: Sequence[Row] = ()
    steps: Sequence[Entry] = ()


def plain(phrase: Phrase) -> str:
    return "".join(part if isinstance(part, str) else to_text(part) for part in phrase)


def listed(parts: Sequence[str | Term], separator: str = ", ") -> list[str | Term]:
    return [each for part in parts for each in (separator, part)][1:]
