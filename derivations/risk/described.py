"""A set of minimisers as a result shows it, case by case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..kernel import TRUE, Term
from ..notation import to_text
from ..report.page import Part, Phrase, Row
from .branches import Kind


def only_if(condition: object, *parts: Part) -> list[Part]:
    return list(parts) if condition else []


def text(term: Term | None) -> str | None:
    return None if term is None else to_text(term)


class Case(NamedTuple):
    """Where `condition` holds, `minimizers` describes them. `words` say the same to a reader.

    Unless `is_whole`, there may be further minimisers, such as at a tie between classes.
    """

    minimizers: Term
    kind: Kind
    words: Phrase
    condition: Term = TRUE
    is_whole: bool = True

    def to_dict(self) -> dict[str, str | bool]:
        return {
            "condition": to_text(self.condition),
            "minimizers": to_text(self.minimizers),
            "kind": str(self.kind),
            "whole": self.is_whole,
        }


def case_rows(label: str, cases: Sequence[Case]) -> Iterator[Row]:
    for place, case in enumerate(cases):
        yield Row(
            "" if place else label, [*case.words, *only_if(case.condition != TRUE, "   if ", case.condition)]
        )
