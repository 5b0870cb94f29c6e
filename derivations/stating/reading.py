"""From a theorem's arguments to its terms. An error names the argument that caused it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..elaboration import Definitions
from ..elaboration.entries import applications
from ..errors import InputError
from ..kernel import Head, Term, all_of, apply, fresh_name
from ..notation import Context, Reader, Reading, to_text
from ..proving.claims import as_list, read_assumptions
from ..risk.catalog import LOSSES, OUTCOME_LOSSES, look_up
from ..risk.setting import read_weight
from .inquiry import filled_sums
from .lines import Line, Misprint, ReadLine, Scope
from .losses import NAMED_PROBABILITIES, Y, label_assumptions, outcomes_of
from .statement import Statement, chosen
from .unknowns import Unknowns


@contextmanager
def _blaming(argument: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if f"{argument}=" in error.message:
            raise
        raise InputError(f"{argument}=: {error.message}", error.source, error.position) from None


class Text:
    """A theorem as it was written. `statement` has its definitions unfolded, and `written` has not."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self._arguments = arguments
        steps = [
            each if isinstance(each, Line) else Line(each) for each in as_list(arguments["steps"], "steps")
        ]
        self._assumed = as_list(arguments["assume"], "assume")
        sources = [[each.formula, each.assume] for each in steps]
        self._reader = Reader(list(arguments.values()), self._assumed, sources)
        self._premises: list[Term] = []
        if not isinstance(arguments["where"], Mapping | None):
            raise InputError('where must be a dict, such as {"L(y, F)": "exp(-y*F)"}')
        self._declared = self._declarations()
        with _blaming("where"):
            self.definitions = Definitions.read(arguments["where"] or {}, lambda each: self._read(each).term)
        self.subject, results = chosen(arguments)
        self._check_options(results)
        self.written = self._statement(self.subject, results) if self.subject else None
        self._names = [*self._declared, *self.definitions.equations]
        self._names += (self.written.objective, *self.written.stated) if self.written else ()
        with _blaming("assume"):
            own = read_assumptions(self._assumed, *self._names, reader=self._reader)
        self.assumptions = tuple(dict.fromkeys((*own, *self._premises)))
        self.statement: Statement | None = None
        self._rival: Definitions | None = None
        self._unset: frozenset[str] = frozenset()
        self.lines = list(map(self._line, steps))
        if self.written and self.subject:
            self._settle(
                self.subject, self._from_loss(self.written) if self.subject == "loss" else self.written
            )
        with _blaming("steps"):
            for line in self.lines:
                self.definitions.expand(line.formula)  # a misused definition is reported at once
        if not (self.lines or self.statement):
            raise InputError("a theorem needs steps=, or a risk=, an objective= or a loss=")
        del self._reader, self._arguments, self._assumed  # they hold the user's objects, which may not pickle

    @property
    def scope(self) -> Scope:
        names = self.statement.unknowns.names if self.statement else ()
        return Scope(self.definitions, self.assumptions, names, self._rival, self._unset)

    def _declarations(self) -> list[Term]:
        """They tell the LaTeX reader which names are arrays."""
        with _blaming("assume"):
            return [
                each for each in read_assumptions(self._assumed, reader=self._reader) if each.op == "declare"
            ]

    def _read(self, source: object, *beside: Term) -> Reading:
        return self._reader.expression(source, (*self._declared, *beside))

    def _kept(self, reading: Reading) -> Term:
        self._premises += reading.premises
        return reading.term

    def _check_options(self, results: Sequence[str]) -> None:
        for name in ("weight", "labels", "outcome"):
            if self._arguments[name] is not None and self.subject != "loss":
                raise InputError(f"{name}= goes with loss=")
        if not isinstance(self._arguments["unique"], bool):
            raise InputError(f"unique= must be True or False, not {self._arguments['unique']!r}")
        if not self._arguments["unique"] and not any("izer" in name for name in results):
            raise InputError("unique=False goes with a stated minimizer= or maximizer=")

    def _statement(self, subject: str, results: Sequence[str]) -> Statement:
        source = self._arguments[subject]
        with _blaming(subject):
            if subject == "loss":
                source, *needs = look_up(source, OUTCOME_LOSSES if self._arguments["outcome"] else LOSSES)
                self._assumed = [*needs, *self._assumed]
                names = Context(variables=frozenset(("y", "F", "prior")))
                objective = self._kept(self._reader.expression(source, context=names))
            else:
                objective = self._kept(self._read(source))
        found = Statement(objective, self._unknowns(objective), unique=self._arguments["unique"])
        for name in results:
            with _blaming(name):
                found = self._with_result(replace(found, is_maximum=name.startswith("max")), name)
        return found

    def _unknowns(self, objective: Term) -> Unknowns:
        with _blaming("variable"):
            heads = tuple(self._read(each, objective).term for each in _listed(self._arguments["variable"]))
        for head in heads:
            if not Definitions.is_head(head):
                raise InputError(
                    f"variable= must be a name, such as F or F[i], or a list; not {to_text(head)}"
                )
        found = Unknowns(heads)
        if not heads or len(set(found.names)) < len(heads):
            raise InputError("variable= must list one or more different names")
        for name in filter(self.definitions.head, found.names):
            raise InputError(f"variable= cannot be {name}, which where= defines")
        return found

    def _with_result(self, statement: Statement, name: str) -> Statement:
        source, objective = self._arguments[name], statement.objective
        if name.endswith("s"):
            condition = self._reader.formula(source, (*self._declared, objective))
            return replace(statement, condition=self._kept(condition))
        if name.endswith("um"):
            return replace(statement, value=self._kept(self._read(source, objective)))
        point = tuple(self._kept(self._read(each, objective)) for each in _listed(source))
        if len(point) != len(statement.unknowns.heads):
            raise InputError(
                f"{name}= needs one value for each of {', '.join(statement.unknowns.names)}, "
                f"and has {len(point)}; for several solutions, state their condition as {name}s="
            )
        return replace(statement, point=point)

    def _from_loss(self, statement: Statement) -> Statement:
        with _blaming("weight"):
            names = Context(variables=frozenset(("y", "prior")))
            weight = self._kept(read_weight(self._reader, self._arguments["weight"], names)[1])
        if statement.unknowns.occur_in(weight):
            raise InputError("weight= cannot mention the variable")
        terms = (
            statement.objective,
            weight,
            *statement.stated,
            *self.assumptions,
            *self.definitions.equations,
        )
        used = set().union(*map(Definitions.names_in, terms))
        self._define(NAMED_PROBABILITIES, used, statement)
        strangers = statement.strangers(*self.assumptions, weight, *self.definitions.equations)
        expand, heads = self.definitions.expand, statement.unknowns.heads
        loss = expand(statement.objective)
        outcomes = outcomes_of(
            loss,
            heads[0],
            list(map(expand, statement.stated)),
            list(map(expand, self.assumptions)),
            self._arguments["labels"],
            self._arguments["outcome"],
        )
        self.assumptions = tuple(dict.fromkeys((*outcomes.assumptions, *self.assumptions)))
        self._define(outcomes.named_measures(), strangers, statement)
        if outcomes.labels:
            written = all_of(*(term for line in self.lines for term in (line.formula, *line.own)))
            self._define(NAMED_PROBABILITIES, written.free, statement)
        if statement.unknowns.are_plain and "L" not in used and "prob" not in loss.ops:
            self.definitions = Definitions((*self.definitions.pairs, (apply(Head("L"), Y, *heads), loss)))
            loss = self.definitions.pairs[-1][0]
        return replace(statement, objective=outcomes.risk(loss, expand(weight)))

    def _define(self, named: Sequence[tuple[Term, Term]], used: Set[str], statement: Statement) -> None:
        """Those of the usual names that are used, and stand for nothing else."""
        wanted = {name for name in used if not self.definitions.head(name)} - {*statement.unknowns.names}
        pairs = (pair for pair in named if pair[0].data in wanted)
        self.definitions = Definitions((*pairs, *self.definitions.pairs))

    def _settle(self, subject: str, written: Statement) -> None:
        """Give the risk its name, and add what is taken for granted."""
        statement = written.rewritten(self.definitions.expand)
        own = list(map(self.definitions.expand, self.assumptions))
        statement.check(subject, own)
        defaults = (*label_assumptions(statement.objective, own), *filled_sums(statement.objective, own))
        self.assumptions = tuple(dict.fromkeys((*defaults, *self.assumptions)))
        terms = (statement.whole, *own, *self.definitions.equations)
        taken = set().union(*map(Definitions.names_in, terms))
        letter = "J" if subject == "objective" else "R"
        head, label = self.definitions.head(letter), fresh_name(letter, taken)
        if head and statement.unknowns.are_plain and len(head.args) == len(statement.unknowns.heads):
            if self.definitions.expand(statement.unknowns.call(letter)) == statement.objective:
                label = letter
            else:
                self._rival = self.definitions.replacing(
                    head, statement.unknowns.at(statement.objective, head.args)
                )
        if statement.unknowns.are_plain and label not in taken:
            pair = (statement.unknowns.call(label), written.objective)
            self.definitions = Definitions((*self.definitions.pairs, pair))
        known = {each.data.name for each in applications(all_of(*terms))}
        self._unset = (
            frozenset(("R", "J", label)) - known - set(filter(self.definitions.head, ("R", "J", label)))
        )
        self.written, self.statement = replace(written, label=label), replace(statement, label=label)

    def _line(self, line: Line) -> ReadLine:
        if not isinstance(line.reason, str):
            raise InputError(f"a line's reason must be text, not {line.reason!r}")
        with _blaming("steps"):
            reading = self._reader.formula(line.formula, self._names)
            own = (*read_assumptions(line.assume, reading.term, reader=self._reader), *reading.premises)
        return ReadLine(reading.term, line.reason, own, isinstance(line, Misprint))


def _listed(source: object) -> Sequence[object]:
    return source if isinstance(source, list | tuple) else [source]
