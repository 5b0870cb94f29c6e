"""`measure`, and what it returns."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..kernel import TRUE, Session, Term, relation, var
from ..notation import Reader, hints, to_text
from ..probability import outside_names
from ..proving.claims import as_list
from ..proving.verdict import Verdict, limited_session
from ..report.display import Displayable
from ..report.page import Displayed, Page, Phrase, Row, defining, in_words, listed, sentence
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .lifetime import working
from .measure_properties import ITSELF, MEANINGS, TABLES, Tabulated, read_measure
from .verdicts import property_row

_LETTERS = (
    ("eta", Term("prob", (var("H"), var("E"))), "the posterior"),
    ("prior", Term("prob", (var("H"), TRUE)), "the prior"),
)


class Measure(Displayable):
    """A formula in the probabilities of H and E, judged on the 2x2 tables whose counts are all positive."""

    def __init__(self, tabulated: Tabulated) -> None:
        self._tabulated = tabulated
        self.properties: Mapping[str, Verdict] = tabulated.properties()

    @cached_property
    def expr(self) -> Any:
        """In sympy, with a Symbol such as P(H|E) for each probability."""
        from ..notation.sympy_bridge import to_sympy

        return to_sympy(self._tabulated.formula)

    @property
    def guesses(self) -> tuple[str, ...]:
        """What was taken for granted about names, such as "k is constant"."""
        return self._tabulated.guesses

    @property
    def warnings(self) -> tuple[str, ...]:
        return hints(self._tabulated.formula, *self._tabulated.assumptions)

    def ranks_like(self, other: object) -> Verdict:
        """Whether this and another measure, or its name or formula, put any two tables in the same order."""
        if isinstance(other, Measure):
            return self._tabulated.ranks_like(other._tabulated.formula, other._tabulated.assumptions)
        own = self._tabulated.formula, *self._tabulated.assumptions
        return self._tabulated.ranks_like(*read_measure(Reader(other, list(map(to_text, own))), other))

    def to_dict(self) -> dict[str, Any]:
        with working(self._tabulated.session):
            return {
                "measure": to_text(self._tabulated.formula),
                "assumptions": list(map(to_text, self._tabulated.assumptions)),
                "guesses": list(self.guesses),
                "warnings": list(self.warnings),
                "properties": {name: verdict.to_dict() for name, verdict in self.properties.items()},
            }

    def _page(self) -> Page:
        assumptions = self._tabulated.assumptions
        rows = [Row("assume", listed(assumptions))] if assumptions else []
        rows += [Row("read as", listed(self.guesses, "; "))] if self.guesses else []
        rows += self._findings()
        scope: Phrase = ["Properties of this ", ITSELF, " on the tables whose four counts are all positive."]
        return Page(["the measure ", self._tabulated.formula], rows=rows, statement=[scope])

    def _findings(self) -> list[Row]:
        with working(self._tabulated.session):
            rows = [property_row(name, verdict) for name, verdict in self.properties.items()]
        return [*(Row("warning", [sentence(each)]) for each in self.warnings), *rows]

    def _typeset_page(self) -> Page:
        formula = self._tabulated.formula
        letters = [
            (relation(var(name), "=", p), words) for name, p, words in _LETTERS if name in formula.free
        ]
        constants = [(var(name), "a constant") for name in sorted(outside_names(formula) - {"eta", "prior"})]
        assumptions = self._tabulated.assumptions
        statement: Phrase = [
            defining((var("H"), "a hypothesis"), (var("E"), "evidence"), *letters, *constants),
            *([" Assume ", *in_words(assumptions), "."] if assumptions else []),
            " ",
            TABLES,
            " On such tables, consider ",
            Displayed(relation(ITSELF, "=", formula)),
            ".",
        ]
        meanings = {name.replace("_", " "): words for name, words in MEANINGS.items()}
        rows = [
            row._replace(phrase=[meanings[row.label]]) if row.status == "proved" else row
            for row in self._findings()
        ]
        return Page(["A measure's properties"], rows=rows, statement=[statement])


def tabulated_from(session: Session, source: object, assume: object) -> Tabulated:
    """A Measure brings its own assumptions."""
    if isinstance(source, Measure):
        own = map(to_text, source._tabulated.assumptions)
        source, assume = to_text(source._tabulated.formula), [*own, *as_list(assume, "assume")]
    return Tabulated.read(session, source, assume)


def measure(
    formula: object, assume: object = (), *, budget: int = DEFAULT_BUDGET, timeout: float = DEFAULT_SECONDS
) -> Measure:
    """Examine a formula in the probabilities of H and E, or a named measure.

    >>> measure("P(H|E) - P(H)").properties["hypothesis_symmetry"].status
    <Status.PROVED: 'proved'>
    """
    return Measure(tabulated_from(limited_session(budget, timeout), formula, assume))
