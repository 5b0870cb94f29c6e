"""What `minimize` returns for several classes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from ...kernel import (
    FALSE,
    ONE,
    TRUE,
    Head,
    Status,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    range_of,
    relation,
    var,
)
from ...notation.sympy_bridge import to_sympy
from ...proving.steps import Step, entry_of
from ...proving.verdict import Verdict
from ...report.display import Displayable
from ...report.page import Page, Row, defining, listed, under
from ..branches import Kind
from ..described import Case, case_rows, text
from ..lifetime import working
from ..values import Estimate
from ..verdicts import Properties, property_row
from .analysis import ClassAnalysis
from .answer import RISK, Answer
from .instances import given_instance
from .measures import Naming, naming_of
from .numeric import NumericRisk
from .properties import DECIDERS, decided
from .setting import POSTERIORS, PRIORS, K, Y


class ClassMinimizer(Displayable):
    """The global minimum of the risk of a loss with one score for each class."""

    def __init__(self, analysis: ClassAnalysis, symbols: Mapping[str, Any]) -> None:
        self._analysis, self._setting, self._symbols = analysis, analysis.setting, symbols
        deciders = {name: partial(decided, analysis, name) for name in DECIDERS}
        self.properties: Mapping[str, Verdict] = Properties(analysis.session, deciders)

    @property
    def status(self) -> Status:
        """Proved only if the result holds for every number of classes that was asked for."""
        return Status.PROVED if self._analysis.answer else Status.UNDECIDED

    @property
    def reason(self) -> str:
        """Why the result is undecided."""
        return self._analysis.reason

    @property
    def proved_for(self) -> int | str | None:
        """The number of classes that the formulas are proved for: "K" for all, or None if there are none."""
        return (self._answer.setting.size or "K") if self._answer else None

    @property
    def kind(self) -> Kind | None:
        """It disregards ties between classes, and a free shift makes it "set". None if undecided."""
        return self._analysis.answer.kind if self._analysis.answer else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._setting.warnings

    @property
    def loss(self) -> Any:
        """In sympy, without the weight."""
        return self._sympy(self._setting.loss)

    @property
    def expr(self) -> Any:
        """In sympy: F[j] if the minimiser has a closed form, and else the condition that minimisers meet.

        At a tie between classes there may be others. None if there is none, or not all were found.
        """
        return self._sympy(self._expression)

    @property
    def bayes_risk(self) -> Any:
        """The infimum of the weighted risk, in sympy; None if no closed form was proved."""
        return self._sympy(self._bayes_risk if self._analysis.answer else None)

    @property
    def measure(self) -> str | None:
        """The measure that a score or two scores give, such as "l"; None if it was not shown to be one."""
        if self._analysis.answer is None or PRIORS not in self._setting.families:
            return None
        if self._naming:
            return self._naming.name
        return "a new measure" if self.properties["confirmation_measure"].status == Status.PROVED else None

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        with working(self._analysis.session):
            steps = self._answer.steps() if self._answer else []
            return (*steps, *([self._naming.step] if self._naming else ()))

    def at(self, **values: object) -> list[float]:
        """The scores of one minimiser, at lists for eta and any prior, and numbers for the parameters.

        A score that is best ever farther out is inf or -inf. Where nothing is proved for this number of
        classes, the scores are numeric estimates, whose repr says so.
        """
        analysis = self._analysis
        with working(analysis.session):
            instance = given_instance(self._setting, values)
            if answer := analysis.answer or analysis.for_size(instance.size):
                return answer.at(instance)
            return list(map(Estimate, NumericRisk(self._setting, instance.size).least(instance).place))

    def to_dict(self) -> dict[str, Any]:
        setting, least = self._setting, self._bayes_risk if self._analysis.answer else None
        with working(self._analysis.session):
            return {
                "loss": text(setting.sized(setting.loss)),
                "classes": setting.size or "K",
                "weight": setting.weight_name,
                "assumptions": list(map(text, self._assumptions)),
                "warnings": list(map(str, self.warnings)),
                "status": str(self.status),
                "reason": str(self.reason),
                "proved_for": self.proved_for,
                "kind": self.kind and str(self.kind),
                "expr": text(self._expression and setting.spelled_out(self._expression)),
                "cases": [each.to_dict() for each in self._cases],
                "measure": self.measure,
                "bayes_risk": text(least and setting.spelled_out(least)),
                "properties": {name: verdict.to_dict() for name, verdict in self.properties.items()},
                "steps": [step.to_dict() for step in self.steps],
            }

    def _sympy(self, term: Term | None) -> Any:
        return None if term is None else to_sympy(self._setting.spelled_out(term), self._symbols)

    @property
    def _answer(self) -> Answer | None:
        return self._analysis.nearest

    @property
    def _cases(self) -> list[Case]:
        sized = self._setting.sized
        return [
            case._replace(
                minimizers=sized(case.minimizers),
                words=[sized(each) if isinstance(each, Term) else each for each in case.words],
                condition=sized(case.condition),
            )
            for case in (self._answer.cases if self._answer else ())
        ]

    @property
    def _expression(self) -> Term | None:
        answer = self._analysis.answer
        if answer is None or answer.kind == Kind.UNATTAINED or not answer.are_all_known:
            return None
        if answer.kind == Kind.CLOSED and answer.scores:
            return self._setting.sized(answer.scores)
        attained = (each for each in self._cases if each.minimizers != FALSE)
        return any_of(*(all_of(*conjuncts(each.condition), each.minimizers) for each in attained))

    @cached_property
    def _bayes_risk(self) -> Term | None:
        with working(self._analysis.session):
            value = self._answer.bayes_risk if self._answer else None
            return value and self._setting.sized(value)

    @cached_property
    def _naming(self) -> Naming | None:
        with working(self._analysis.session):
            return naming_of(self._answer) if self._answer else None

    @property
    def _assumptions(self) -> list[Term]:
        """What holds for every class is shown for the generic one."""
        stated = (
            each
            for each in (*self._setting.constraints, *self._setting.assumptions)
            if self._setting.sized(each).free or "apply" in each.ops
        )
        return [self._setting.sized(each.args[0].args[1] if range_of(each) else each) for each in stated]

    @property
    def _distributions(self) -> list[Term]:
        index = self._setting.index
        event = relation(Y, "=", var(index.name))
        pairs = ((POSTERIORS, var("x")), (PRIORS, TRUE))
        return [
            relation(index.entry(family), "=", Term("prob", (event, given)))
            for family, given in pairs
            if family in self._setting.families
        ]

    def _rows(self) -> Iterator[Row]:
        setting, answer = self._setting, self._answer
        loss = apply(Head("L"), Y, var("F"))
        yield Row("loss", [relation(loss, "=", setting.sized(setting.loss))])
        yield Row(
            "classes", [relation(K, "=", setting.size)] if setting.size else ["every ", relation(K, ">=", 2)]
        )
        yield Row("weight", [*(f"{name} = " for name in setting.tables), setting.weight_name])
        yield Row("where", listed(self._distributions))
        if self._assumptions:
            yield Row("assume", listed(self._assumptions))
        risk = setting.program.objective
        yield Row(
            "risk", [relation(RISK, "=", setting.sized(risk.with_args((setting.share(Y) * loss, ONE, K))))]
        )
        yield from (Row("warning", [each]) for each in self.warnings)
        if self.reason:
            yield Row("why", [self.reason])
        where = f", K = {answer.setting.size}" if answer and self.reason else ""
        yield from case_rows(f"minimiser{where}", self._cases)
        if answer and answer.cases[0].condition != TRUE and not answer.is_for_any_size:
            yield Row("", ["on a border between cases there may be others"])
        if self._naming:
            yield Row(f"measure{where}", [self._naming.equation, ", where ", self._naming.meaning])
        if self._bayes_risk:
            yield Row(f"conditional Bayes risk{where}", [self._bayes_risk])
        yield from self._property_rows()

    def _property_rows(self) -> Iterator[Row]:
        """A risk without the prior is not meant to confirm, nor scores off the simplex to be proper."""
        setting = self._setting
        hidden = {"confirmation_measure"} if PRIORS not in setting.families else set()
        if setting.total != ONE and self.properties["proper"].status != Status.PROVED:
            hidden |= {"proper", "strictly_proper"}
        for name in (each for each in self.properties if each not in hidden):
            row = property_row(name, self.properties[name])
            is_unweighted = name != "confirmation_measure" and setting.weight != ONE
            yield row._replace(label=f"{row.label}, unweighted") if is_unweighted else row

    def _page(self) -> Page:
        with working(self._analysis.session):
            title = f"the minimum of the risk for {self._setting.size or 'K'} classes"
            heading = f"Proof for K = {self.proved_for}" if self.reason else "Proof"
            return Page(
                [title], self.status, list(self._rows()), under(heading, list(map(entry_of, self.steps)))
            )

    def _typeset_page(self) -> Page:
        index = self._setting.index
        symbols = defining((Y, "the class"), (index.entry(Head("F", indexed=True)), "the scores"))
        return self._page()._replace(statement=[[symbols]])
