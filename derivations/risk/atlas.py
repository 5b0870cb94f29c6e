"""The catalogue of losses with what is derived about each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..support.name_lookup import resolve
from .catalog import LOSSES
from .minimizer import Minimizer, minimize, short_answer

COLUMNS = ("name", "loss", "unweighted minimiser", "balanced", "convex", "calibrated", "confirms")
_WORDS = {"proved": "yes", "refuted": "no", "undecided": "?"}


class Entry:
    def __init__(self, name: str) -> None:
        self.name = name
        self.result: Minimizer = minimize(name, weight="balanced")
        self.minimizer = short_answer(self.result)

    @property
    def statuses(self) -> list[str]:
        """Of what had to be decided; a property that is refuted has been decided too."""
        undecided = (each.status for each in self.result.properties.values() if each.status == "undecided")
        return [self.result.status, *undecided]

    def cells(self) -> list[str]:
        formula, *assumptions = LOSSES[self.name]
        words = (_WORDS[verdict.status] for verdict in self.result.properties.values())
        return [
            self.name,
            ", ".join((formula, *assumptions)),
            self.minimizer,
            self.result.measure or "-",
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
            "measure": result.measure,
            "properties": {name: str(verdict.status) for name, verdict in result.properties.items()},
        }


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
