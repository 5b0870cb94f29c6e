"""The catalogue of losses with what is derived about each: one table for each family."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, ClassVar

from ..kernel import TRUE, Status
from ..notation import to_text
from ..report.page import Prose
from ..search.decision import new_session
from ..support.name_lookup import find, unknown
from .analysis import Analysis
from .branches import branches_of
from .catalog import CLASS_LOSSES, LOSSES, OUTCOME_LOSSES
from .described import Case, only_if
from .families import minimize
from .lifetime import working
from .minimizer import Minimizer
from .minimizer_pages import short_answer
from .setting import read_setting

_WORDS = {"proved": "yes", "refuted": "no", "undecided": "?"}
_MOST_CASES = 3


class Entry(ABC):
    """`findings` are words for the columns between the minimiser and the properties."""

    catalog: ClassVar[Mapping[str, tuple[str, ...]]]
    key: ClassVar[str]  # in JSON
    title: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]  # after the name, the loss and the minimiser

    status: Status
    kind: str | None
    minimizer: str
    findings: Mapping[str, str | int | None]
    properties: Mapping[str, Status]

    def __init__(self, name: str, inspect: Callable[[Any], None] = lambda _result: None) -> None:
        """The result is shown to `inspect`, but not kept: a whole atlas of them would be large."""
        self.name = name
        inspect(self._derive())

    @abstractmethod
    def _derive(self) -> object: ...

    @property
    def statuses(self) -> list[str]:
        """Of what had to be decided; a property that is refuted has been decided too."""
        return [self.status, *(each for each in self.properties.values() if each == "undecided")]

    def cells(self) -> list[str]:
        findings = (str(each or "-") for each in self.findings.values())
        words = (_WORDS[status] for status in self.properties.values())
        return [self.name, ", ".join(self.catalog[self.name]), self.minimizer, *findings, *words]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "loss": self.catalog[self.name][0],
            "assumptions": list(self.catalog[self.name][1:]),
            "status": str(self.status),
            "kind": self.kind and str(self.kind),
            "minimizer": self.minimizer,
            **self.findings,
            "properties": {name: str(status) for name, status in self.properties.items()},
        }


class BinaryEntry(Entry):
    catalog, key, title = LOSSES, "losses", "Two classes and one score"
    columns = ("balanced", "convex", "calibrated", "confirms")

    def _derive(self) -> object:
        session = new_session()
        with working(session):
            analysis = Analysis(session, read_setting(session, self.name, "balanced", (), (-1, 1)))
            result, self.minimizer = Minimizer(analysis, {}), "undecided"
            if solution := analysis.unweighted.solution:
                session.renew()
                self.minimizer = short_answer(branches_of(analysis.plain.context(session), solution, "eta"))
            self.status, self.kind, self.findings = result.status, result.kind, {"measure": result.measure}
            self.properties = {key: verdict.status for key, verdict in result.properties.items()}
        return result


def _in_one_line(cases: Sequence[Case]) -> str:
    if len(cases) > _MOST_CASES:
        return f"{len(cases)} cases"
    lines = (Prose(*each.words, *only_if(each.condition != TRUE, " if ", each.condition)) for each in cases)
    return "; ".join(lines) or "undecided"


class ClassEntry(Entry):
    """A loss that stays open for a general K is entered for the one K at which it is proved."""

    catalog, key, title = CLASS_LOSSES, "class_losses", "Several classes"
    columns = ("classes", "balanced", "calibrated", "proper")

    def _derive(self) -> object:
        result = minimize(self.name, classes="K")
        answer, measure = result._answer, None
        if answer and answer.scores and answer.is_one_orbit and not answer.premises:
            naming = minimize(self.name, "balanced", classes="K")._naming
            measure = naming and to_text(naming.equation)
        self.status, self.kind = (Status.PROVED, answer.kind) if answer else (Status.UNDECIDED, None)
        self.minimizer = _in_one_line(result._cases)
        self.findings = {"classes": result.proved_for, "measure": measure}
        self.properties = {name: result.properties[name].status for name in self.columns[2:]}
        return result


class OutcomeEntry(Entry):
    catalog, key, title = OUTCOME_LOSSES, "outcome_losses", "A real outcome"
    columns = ("that is",)

    def _derive(self) -> object:
        result = minimize(self.name, outcome="real")
        self.status, self.kind, self.properties = result.status, result.kind, {}
        self.minimizer = _in_one_line(result._answer.cases if result._answer else ())
        self.findings = {"functional": result.functional}
        return result


FAMILIES: tuple[type[Entry], ...] = (BinaryEntry, ClassEntry, OutcomeEntry)


def entries(names: Iterable[str] = (), families: Sequence[type[Entry]] = FAMILIES) -> Iterator[Entry]:
    """A name that several of the families have stands for the loss of the first."""
    chosen = []
    for name in dict.fromkeys(names):
        found = [(family, known) for family in families if (known := find(name, family.catalog))]
        if not found:
            raise unknown(name, dict.fromkeys(each for family in families for each in family.catalog), "loss")
        chosen.append(found[0])
    chosen = chosen or [(family, name) for family in families for name in family.catalog]
    return (family(name) for family, name in sorted(chosen, key=lambda pair: FAMILIES.index(pair[0])))


def markdown(rows: Iterable[Entry]) -> str:
    """Each table has a heading, if there are several."""

    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(each.replace("|", r"\|") for each in cells) + " |"

    tables = {}
    for _, group in groupby(rows, type):
        members = list(group)
        family = members[0]
        columns = ("name", "loss", "unweighted minimiser", *family.columns)
        body = (
            line(f"`{cell}`" if place in (1, 2) else cell for place, cell in enumerate(row.cells()))
            for row in members
        )
        tables[family.title] = "\n".join((line(columns), line("---" for _ in columns), *body))
    return "\n\n".join(f"## {title}\n\n" * (len(tables) > 1) + table for title, table in tables.items())


def paragraph(entry: Entry) -> str:
    """A table this wide would not fit a terminal."""
    name, loss, *cells = entry.cells()
    pairs, count = list(zip(("minimiser", *entry.columns), cells, strict=True)), 1 + len(entry.findings)
    lines = [f"{column:10} {cell}" for column, cell in pairs[:count]]
    lines += filter(None, [", ".join(f"{column}: {word}" for column, word in pairs[count:])])
    return "\n  ".join((f"{name}: {loss}", *lines)) + "\n"
