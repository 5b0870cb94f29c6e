"""The catalogue of losses with what is derived about each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..search.decision import new_session
from ..support.name_lookup import resolve
from .analysis import Analysis
from .branches import branches_of
from .catalog import LOSSES
from .lifetime import working
from .minimizer import Minimizer
from .minimizer_pages import short_answer
from .setting import read_setting

COLUMNS = ("name", "loss", "unweighted minimiser", "balanced", "convex", "calibrated", "confirms")
_WORDS = {"proved": "yes", "refuted": "no", "undecided": "?"}


class Entry:
    def __init__(self, name: str) -> None:
        self.name, session = name, new_session()
        with working(session):
            analysis = Analysis(session, read_setting(session, name, "balanced", (), (-1, 1)))
            self.result = Minimizer(analysis, {})
            self.minimizer = _unweighted_answer(analysis)
            self.measure = self.result.measure
            self.properties = {key: verdict.status for key, verdict in self.result.properties.items()}

    @property
    def statuses(self) -> list[str]:
        """Of what had to be decided; a property that is refuted has been decided too."""
        undecided = (each for each in self.properties.values() if each == "undecided")
        return [self.result.status, *undecided]

    def cells(self) -> list[str]:
        formula, *assumptions = LOSSES[self.name]
        words = (_WORDS[status] for status in self.properties.values())
        return [
            self.name,
            ", ".join((formula, *assumptions)),
            self.minimizer,
            self.measure or "-",
            *words,
        ]

    def to_dict(self) -> dict[str, Any]:
        result = self.result
        return {
            "name": self.name,
            "loss": LOSSES[self.name][0],
            "assumptions": list(LOSSES[self.name][1:]),
            "status": str(result.status),
            "kind": result.kind and str(result.kind),
            "minimizer": self.minimizer,
            "measure": self.measure,
            "properties": {name: str(status) for name, status in self.properties.items()},
        }


def _unweighted_answer(analysis: Analysis) -> str:
    if (solution := analysis.unweighted.solution) is None:
        return "undecided"
    analysis.session.renew()
    return short_answer(branches_of(analysis.plain.context(analysis.session), solution, "eta"))


def entries(names: Iterable[str] = ()) -> Iterator[Entry]:
    return map(Entry, [resolve(name, LOSSES, "loss") for name in dict.fromkeys(names) or LOSSES])


def markdown(rows: Iterable[Entry]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    body = (
        line(f"`{cell}`" if place in (1, 2) else cell for place, cell in enumerate(row.cells()))
        for row in rows
    )
    return "\n".join((line(COLUMNS), line("---" for _ in COLUMNS), *body))


def paragraph(entry: Entry) -> str:
    """A table this wide would not fit a terminal."""
    name, loss, minimizer, measure, *words = entry.cells()
    properties = ", ".join(f"{column}: {word}" for column, word in zip(COLUMNS[4:], words, strict=True))
    return f"{name}: {loss}\n  minimiser  {minimizer}\n  balanced   {measure}\n  {properties}\n"
