"""What `minimize` returns for a real outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from ...errors import InputError
from ...kernel import Exhausted, NotShown, Session, Status, Term, relation, replace, substitute
from ...kernel.rules import context_of
from ...notation import to_text
from ...notation.sympy_bridge import to_sympy
from ...proving.steps import Step, entry_of
from ...report.display import Displayable
from ...report.page import Page, Phrase, Row, defining, listed, under
from .. import numeric_minimum
from ..branches import Kind
from ..described import case_rows, text
from ..evaluation import Numbers, as_term, distribution, numbers_in, read_parameters
from ..lifetime import working
from ..values import Estimate
from .answer import Answer, Sample
from .moments import ByMoments, split_of
from .setting import LOSS, F, OutcomeSetting, Y, averaged, mean
from .slopes import BySlopes

_FEW_MOMENTS, _MOST_MOMENTS = 2, 4


def _methods(session: Session, setting: OutcomeSetting) -> Iterator[Callable[[], Answer]]:
    """A few means may give a closed form. Many, as of (y - F)**4, are bound by relations that go unstated."""
    split = split_of(context_of(session, (*setting.pointwise, setting.domain.formula("F"))), setting.weighted)
    count = len(split.statistics) if split else _MOST_MOMENTS + 1
    if split and count <= _FEW_MOMENTS:
        yield partial(ByMoments, session, setting, split)
    yield partial(BySlopes, session, setting)
    if split and _FEW_MOMENTS < count <= _MOST_MOMENTS:
        yield partial(ByMoments, session, setting, split)


def _derived(session: Session, setting: OutcomeSetting) -> tuple[Answer | None, str]:
    reasons = []
    try:
        for method in _methods(session, setting):
            try:
                return method(), ""
            except (NotShown, Exhausted, RecursionError) as failure:
                reasons.append(str(failure))
                session.renew()
    except (NotShown, Exhausted, RecursionError) as failure:
        reasons.append(str(failure))
    return None, next(filter(None, reasons), "no rule settled where the global minimum lies")


class OutcomeMinimizer(Displayable):
    """The global minimum of a loss's expectation, for every distribution of the real outcome y."""

    def __init__(self, session: Session, setting: OutcomeSetting, symbols: Mapping[str, Any]) -> None:
        self._session, self._setting, self._symbols = session, setting, symbols
        with working(session):
            self._answer, self._reason = _derived(session, setting)

    @property
    def status(self) -> Status:
        return Status.PROVED if self._answer else Status.UNDECIDED

    @property
    def reason(self) -> str:
        """Why the result is undecided."""
        return self._reason

    @property
    def kind(self) -> Kind | None:
        """It is "set" if some distribution has several minimisers. None if the result is undecided."""
        return self._answer.kind if self._answer else None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._setting.warnings

    @property
    def loss(self) -> Any:
        """In sympy, without the weight."""
        return self._sympy(self._setting.loss)

    @property
    def expr(self) -> Any:
        """In sympy: the minimiser if it has a closed form, and else the condition that minimisers meet."""
        return self._sympy(self._answer.expression if self._answer else None)

    @property
    def bayes_risk(self) -> Any:
        """The least risk, in sympy; None if no closed form was proved."""
        return self._sympy(self._answer.bayes_risk if self._answer else None)

    @property
    def functional(self) -> str | None:
        """The name of what the loss elicits, such as "the median"; None if it has none."""
        return (
            None if self._answer is None or self._answer.functional is None else str(self._answer.functional)
        )

    @property
    def provided(self) -> tuple[str, ...]:
        """The expectations that must be finite, at each score."""
        return tuple(to_text(replace(each, LOSS, self._setting.loss)) for each in self._provided)

    @property
    def _provided(self) -> list[Term]:
        return [
            Term("exists", (each,)) for each in dict.fromkeys(self._answer.finite if self._answer else ())
        ]

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        with working(self._session):
            return tuple(self._answer.steps()) if self._answer else ()

    def at(
        self, values: Sequence[object], probabilities: Sequence[object] | None = None, **parameters: object
    ) -> float:
        """A minimiser if y takes these values, by default equally often. Give the parameters by name.

        If the risk falls for ever in one direction, it is inf or -inf. If undecided, it is a numeric
        estimate, whose repr says so.
        """
        outcomes = numbers_in("values", values)
        if not outcomes:
            raise InputError("values must hold at least one number")
        equal = [Fraction(1, len(outcomes))] * len(outcomes)
        shares = equal if probabilities is None else distribution("probabilities", probabilities)
        if len(shares) != len(outcomes):
            raise InputError(f"there are {len(outcomes)} values, but {len(shares)} probabilities")
        merged: dict[Fraction, Fraction] = {}
        for outcome, share in zip(outcomes, shares, strict=True):
            if share:
                merged[outcome] = merged.get(outcome, Fraction(0)) + share
        given = read_parameters(parameters, self._setting.parameters)
        sample = Sample(list(map(as_term, merged)), list(map(as_term, merged.values())), Numbers(given))
        self._check(sample)
        return self._answer.at(sample) if self._answer else self._estimate(sample, given)

    def _check(self, sample: Sample) -> None:
        for each in self._setting.pointwise:
            for value in sample.values if "y" in each.free else sample.values[:1]:
                if not sample.numbers.holds(substitute(each, {"y": value})):
                    cause = f"y = {to_text(value)} does" if "y" in each.free else "these values do"
                    raise InputError(f"{to_text(each)} is assumed, but {cause} not meet it")
        for each in self._setting.moments:
            if not sample.numbers.holds(sample.averaged(each)):
                raise InputError(f"{to_text(each)} is assumed, but this distribution does not meet it")

    def _estimate(self, sample: Sample, given: Mapping[str, Term]) -> Estimate:
        found = least_risk(self._setting, sample.values, sample.probabilities, given)
        return Estimate(found.place * (float("inf") if found.is_far_out else 1))

    def to_dict(self) -> dict[str, Any]:
        setting, answer = self._setting, self._answer
        return {
            "loss": text(setting.loss),
            "outcome": "real",
            "weight": setting.weight_name,
            "assumptions": list(map(text, setting.assumptions)),
            "warnings": list(map(str, self.warnings)),
            "status": str(self.status),
            "reason": str(self.reason),
            "provided": list(self.provided),
            "kind": self.kind and str(self.kind),
            "expr": text(answer.expression if answer else None),
            "cases": [each.to_dict() for each in (answer.cases if answer else ())],
            "functional": self.functional,
            "bayes_risk": text(answer.bayes_risk if answer else None),
            "steps": [step.to_dict() for step in self.steps],
        }

    def _sympy(self, term: Term | None) -> Any:
        return None if term is None else to_sympy(term, self._symbols)

    def _rows(self) -> Iterator[Row]:
        setting, answer = self._setting, self._answer
        yield Row("loss", [relation(LOSS, "=", setting.loss)])
        yield Row("weight", [setting.weight if setting.weight_name != "none" else "none"])
        if setting.assumptions:
            yield Row("assume", listed(setting.assumptions))
        yield from (Row("warning", [each]) for each in self.warnings)
        if answer is None:
            yield Row("why", [self.reason])
            return
        yield Row("provided", listed(self._provided))
        yield from case_rows("minimisers" if answer.kind == Kind.SET else "minimiser", answer.cases)
        if answer.functional:
            yield Row("that is", [answer.functional])
        yield from answer.remarks
        if answer.bayes_risk:
            yield Row("Bayes risk", [answer.bayes_risk])

    def _page(self) -> Page:
        title: Phrase = [
            "the minimum of ",
            mean(self._setting.abbreviation),
            " for every distribution of ",
            Y,
        ]
        entries = [entry_of(step, means_exist=True) for step in self.steps]
        return Page(title, self.status, list(self._rows()), under("Proof", entries))

    def _typeset_page(self) -> Page:
        symbols = defining((Y, "a real outcome"), (F, "the score"))
        return self._page()._replace(title=["Theorem" if self._answer else "Problem"], statement=[[symbols]])


def least_risk(
    setting: OutcomeSetting, values: Sequence[Term], probabilities: Sequence[Term], given: Mapping[str, Term]
) -> numeric_minimum.Lowest:
    """By the numeric search, which also looks at each outcome, since a narrow valley may lie there."""

    def compiled(term: Term) -> numeric_minimum.Compiled:
        return numeric_minimum.compiled(to_sympy(substitute(term, given)))

    height = numeric_minimum.along(compiled(averaged(mean(setting.weighted), values, probabilities)), "F", {})
    lower, upper = (None if "oo" in end.ops else compiled(end)({}) for end in setting.domain[:2])
    marks = (compiled(each)({}) for each in values)
    inside = [each for each in marks if (lower is None or lower < each) and (upper is None or each < upper)]
    return numeric_minimum.lowest(height, lower, upper, inside)
