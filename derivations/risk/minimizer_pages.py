"""What is said of a loss's minimum: as a table for the terminal, and as a theorem for print."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..kernel import TRUE, Head, Status, Term, all_of, any_of, apply, negate, num, relation
from ..proving.verdict import Verdict
from ..report.page import (
    Displayed,
    Entry,
    Page,
    Part,
    Phrase,
    Prose,
    Row,
    defining,
    in_words,
    listed,
    listed_values,
)
from .analysis import Analysis
from .branches import Branch, Kind
from .links import Derived
from .measure_matching import Naming, likelihood_ratio, ratio_of
from .setting import ETA, POSTERIOR, PRIOR, PRIOR_OF_1, F, Y, is_a_probability
from .verdicts import property_row

_LOSS = Head("L")


def _if(joint: str, condition: Term) -> Phrase:
    return [] if condition == TRUE else [joint, condition]


def case_phrase(branch: Branch, joint: str = "   if ") -> Phrase:
    ends = listed([each.span.lower for each in branch.best], " or ")
    answer: Phrase = ["every ", F] if branch.members == TRUE else [branch.members]
    if not branch.attained:
        answer = ["none: the infimum is approached as ", F, " tends to ", *ends]
    return [*answer, *_if(joint, branch.condition)]


def short_answer(branches: Sequence[Branch]) -> str:
    """The minimisers in one line, without the ties."""
    broad = [each for each in branches if not each.is_thin]
    if all(each.kind == Kind.IMPLICIT for each in broad):
        is_everywhere = all(each.members.op == "=" for each in broad)
        answer = "the one solution of an equation" + ("" if is_everywhere else " within an interval")
    elif not any(each.attained for each in broad):
        answer = "none"
    else:
        return "; ".join(Prose(*case_phrase(each, " if ")) for each in broad)
    ties = [each.condition for each in branches if each.is_thin]
    return f"{answer} if {Prose(negate(any_of(*ties)))}" if ties else answer


class Findings(NamedTuple):
    analysis: Analysis
    status: Status
    class_losses: Sequence[tuple[int, Term]]
    warnings: Sequence[str]
    estimates: Sequence[tuple[Mapping[str, str], float]]
    naming: Naming
    measure: str | None
    bayes_risk: Derived | None
    link: Derived | None
    properties: Mapping[str, Verdict]
    steps: Sequence[Entry]

    def table(self) -> Page:
        title: Phrase = ["the minimum of the risk of ", self.analysis.setting.loss]
        return Page(title, self.status, [*self._setting_rows(), *self._result_rows()], self.steps)

    def theorem(self) -> Page:
        title = "Theorem" if self.status == Status.PROVED else "Problem"
        statement = [self._symbols(), [*self._risk_in_words(), *self._minimizers_in_words()]]
        statement += [self._measure_in_words()] if self.naming.in_ratio or self.naming.equation else []
        remarks = [
            self._properties_in_words(),
            *(row for row in self._property_rows() if row.status != "proved"),
        ]
        return Page([title], self.status, list(self._doubts()), self.steps, statement, remarks)

    @property
    def _has_prior(self) -> bool:
        return "prior" in self.analysis.task.objective.free

    @property
    def _uses_ratio(self) -> bool:
        return ratio_of(self.analysis).data in self.naming.names

    @property
    def _risk(self) -> Term:
        losses = [loss for _, loss in self.class_losses]
        return relation(self.analysis.task.abbreviation, "=", self.analysis.setting.risk(losses))

    def _doubts(self) -> Iterator[Row]:
        yield from (Row("warning", [each]) for each in self.warnings)
        if self.analysis.reason:
            yield Row("why", [self.analysis.reason])
        for point, value in self.estimates:
            yield Row("estimate", [F, f" = {value:.10g} at ", listed_values(point), " (numeric, not proved)"])

    def _setting_rows(self) -> Iterator[Row]:
        setting = self.analysis.setting
        for label, loss in self.class_losses:
            yield Row("loss" * (label == 1), [relation(apply(_LOSS, num(label), F), "=", loss)])
        yield Row("weight", [setting.weight_name])
        symbols = [relation(ETA, "=", POSTERIOR), *([relation(PRIOR, "=", PRIOR_OF_1)] * self._has_prior)]
        yield Row("where", listed(symbols))
        if self.analysis.assumptions:
            yield Row("assume", listed(self.analysis.assumptions))
        yield Row("risk", [self._risk])
        yield from self._doubts()

    def _result_rows(self) -> Iterator[Row]:
        naming = self.naming
        for place, branch in enumerate(self.analysis.branches):
            yield Row("" if place else "minimiser", case_phrase(branch))
        if naming.in_ratio:
            ratio = ratio_of(self.analysis)
            yield Row("that is", [naming.in_ratio, ", where ", ratio, " is the likelihood ratio"])
        if self.measure:
            yield Row("measure", [self.measure, *_if("   if ", naming.given)])
        if self.bayes_risk:
            yield Row("conditional Bayes risk", [self.bayes_risk.shown])
            yield from (Row("", [note.label, " ", *note.phrase]) for note in self.bayes_risk.legend)
        if self.link:
            yield Row("inverse link", [relation(ETA, "=", self.link.term)])
        yield from self._property_rows()

    def _shown_properties(self) -> list[str]:
        """A risk without the prior is not meant to compare the posterior with it."""
        return [name for name in self.properties if self._has_prior or name != "confirmation_measure"]

    def _property_rows(self) -> Iterator[Row]:
        for name in self._shown_properties():
            row = property_row(name, self.properties[name])
            is_unweighted = name == "calibrated" and self.analysis.setting.is_weighted
            yield row._replace(label="calibrated, unweighted") if is_unweighted else row

    def _symbols(self) -> Phrase:
        setting = self.analysis.setting
        labels = any_of(*(relation(Y, "=", label) for label in sorted(setting.labels)))
        symbols = [(labels, "the label"), (F, "the score"), (relation(ETA, "=", POSTERIOR), "the posterior")]
        ranges = [all_of(*is_a_probability(ETA))]
        if self._has_prior:
            symbols.append((relation(PRIOR, "=", PRIOR_OF_1), "the prior"))
            ranges.append(all_of(*is_a_probability(PRIOR)))
        if self._uses_ratio:
            ratio = relation(ratio_of(self.analysis), "=", likelihood_ratio(setting))
            symbols.append((ratio, "the likelihood ratio"))
        return [defining(*symbols), " Assume ", *in_words([*ranges, *self.analysis.assumptions]), "."]

    def _risk_in_words(self) -> Phrase:
        setting = self.analysis.setting
        weight: Phrase = [" and the weight ", setting.weight] if setting.is_weighted else []
        loss = relation(apply(_LOSS, Y, F), "=", setting.loss)
        return ["Under the loss ", loss, *weight, ", the conditional risk is ", Displayed(self._risk), ". "]

    def _minimizers_in_words(self) -> Phrase:
        branches = self.analysis.branches
        if not branches:
            return ["Its minimum was not found."]
        if len(branches) > 1 or not branches[0].attained or branches[0].members == TRUE:
            cases = [Prose(*case_phrase(each, " if ")) for each in branches]
            return ["Its minimisers are these: ", *listed(cases, "; "), "."]
        opening = (
            "Its minimisers are the scores with " if branches[0].kind == Kind.SET else _ONE[branches[0].kind]
        )
        return [opening, Displayed(branches[0].members), "."]

    def _measure_in_words(self) -> Phrase:
        naming = self.naming
        shown = naming.equation or naming.in_ratio
        assert shown
        words: list[Part] = ["That is, " if self.analysis.kind != Kind.SET else "Every minimiser has "]
        if naming.in_ratio and naming.equation and naming.given == TRUE and naming.in_ratio.args[0] == F:
            shown = all_of(naming.in_ratio, relation(naming.in_ratio.args[1], "=", naming.equation.args[1]))
        words += [shown, *_if(" if ", naming.given)]
        return [*words, *_if(", for the measure ", naming.meaning or TRUE), "."]

    def _properties_in_words(self) -> Row:
        is_weighted = self.analysis.setting.is_weighted
        sentences: dict[str, Phrase] = {
            "convex": ["The loss is convex in ", F, ". "],
            "calibrated": ["Without the weight, the" if is_weighted else "The", " loss is calibrated. "],
            "confirmation_measure": [
                "The minimiser is a confirmation measure: it has the sign of ",
                ETA - PRIOR,
                ". ",
            ],
        }
        proved = (name for name in self._shown_properties() if self.properties[name].status == Status.PROVED)
        parts = [part for name in proved for part in sentences[name]]
        return Row("properties", [*parts[:-1], str(parts[-1]).rstrip()]) if parts else Row("", [])


_ONE = {
    Kind.CLOSED: "It has exactly one minimiser, ",
    Kind.IMPLICIT: "It has exactly one minimiser, which is fixed by ",
}
