"""What is said of a loss's minimum: as a table for the terminal, and as a theorem for print."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    Head,
    Status,
    Term,
    all_of,
    any_of,
    apply,
    literal,
    negate,
    num,
    relation,
    var,
)
from ..proving.verdict import Verdict
from ..report.page import (
    Displayed,
    Entry,
    Page,
    Part,
    Phrase,
    Prose,
    Row,
    chained,
    defining,
    formula,
    in_words,
    listed,
    listed_values,
    sentence,
)
from .analysis import Analysis
from .branches import Branch, Kind
from .explanation import name_first
from .links import Derived
from .measure_matching import Naming, likelihood_ratio, ratio_of
from .properness import Properness
from .regret import Transform
from .setting import ETA, POSTERIOR, PRIOR, PRIOR_OF_1, F, Y, is_a_probability
from .verdicts import property_row

_LOSS, _BEST = Head("L"), var("F_star")
_LARGEST_SHOWN = 120  # nodes of a weight function
_DENIALS = {
    "convex": "The loss is not convex",
    "calibrated": "The loss is not calibrated",
    "confirmation_measure": "The minimiser is not a confirmation measure",
}


def _if(joint: str, condition: Term) -> Phrase:
    return [] if condition == TRUE else [joint, condition]


def case_phrase(branch: Branch, joint: str = "   if ") -> Phrase:
    ends = listed([each.span.lower for each in branch.best], " or ")
    answer: Phrase = ["every ", F] if branch.members == TRUE else [name_first(branch.members, "F")]
    if branch.kind == Kind.IMPLICIT:
        answer = ["the one ", F, " with ", *answer]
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
    risk: Term
    warnings: Sequence[str]
    estimates: Sequence[tuple[Mapping[str, str], float]]
    naming: Naming
    measure: str | None
    bayes_risk: Derived | None
    link: Derived | None
    properties: Mapping[str, Verdict]
    steps: Sequence[Entry]
    transform: Transform | None
    properness: Properness | None

    def table(self) -> Page:
        title: Phrase = ["the minimum of the risk of ", self.analysis.setting.loss]
        return Page(title, self.status, [*self._setting_rows(), *self._result_rows()], self.steps)

    def theorem(self) -> Page:
        title = "Theorem" if self.status == Status.PROVED else "Problem"
        statement = [self._symbols(), [*self._risk_in_words(), *self._minimizers_in_words()]]
        rows = zip(self._shown_properties(), self._property_rows(), strict=True)
        remarks = [self._properties_in_words(), *(row for name, row in rows if not self._is_settled(name))]
        remarks += self._regret_rows()
        return Page([title], self.status, list(self._doubts()), self.steps, statement, remarks)

    @property
    def _has_prior(self) -> bool:
        return "prior" in self.analysis.task.objective.free

    @property
    def _uses_ratio(self) -> bool:
        return ratio_of(self.analysis).data in self.naming.names

    @property
    def _risk(self) -> Term:
        return relation(self.analysis.task.abbreviation, "=", self.risk)

    @property
    def _assumptions(self) -> list[Term]:
        return [name_first(each, "F") for each in chained(self.analysis.assumptions)]

    @property
    def _letters(self) -> list[tuple[Term, str]]:
        """The definitions of those beyond the posterior and the prior."""
        ratio = relation(ratio_of(self.analysis), "=", likelihood_ratio(self.analysis.setting))
        letters = [(ratio, "the likelihood ratio")] if self._uses_ratio else []
        return [*letters, *([(self.naming.meaning, "a confirmation measure")] if self.naming.meaning else [])]

    def _doubts(self) -> Iterator[Row]:
        yield from (Row("warning", [sentence(each)]) for each in self.warnings)
        if self.analysis.reason:
            yield Row("why", [sentence(self.analysis.reason)])
        for point, value in self.estimates:
            yield Row(
                "estimate",
                [
                    F,
                    " = ",
                    formula(f"{value:.10g}".replace("inf", "oo")),
                    " at ",
                    listed_values(point),
                    " (numeric, not proved)",
                ],
            )

    def _setting_rows(self) -> Iterator[Row]:
        setting = self.analysis.setting
        for label, loss in self.class_losses:
            yield Row("loss" * (label == 1), [relation(apply(_LOSS, num(label), F), "=", loss)])
        yield Row("weight", [setting.weight_name])
        symbols = [relation(ETA, "=", POSTERIOR), *([relation(PRIOR, "=", PRIOR_OF_1)] * self._has_prior)]
        yield Row("where", listed(symbols))
        if self._letters:
            yield Row("", listed([equation for equation, _ in self._letters]))
        if self.analysis.assumptions:
            yield Row("assume", listed(self._assumptions))
        if setting.guesses:
            yield Row("read as", listed(setting.guesses, "; "))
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
            for place, (value, condition) in enumerate(self.bayes_risk.shown):
                yield Row("" if place else "conditional Bayes risk", [value, *_if("   if ", condition)])
            yield from (Row("", [note.label, " ", *note.phrase]) for note in self.bayes_risk.legend)
        if self.link:
            yield Row("inverse link", [relation(ETA, "=", self.link.term)])
        yield from self._property_rows()
        yield from self._regret_rows()

    def _regret_rows(self) -> Iterator[Row]:
        """A score that ranges beyond 0 and 1 is not meant to be proper by itself."""
        if found := self.properness:
            if self.analysis.task.domain[:2] == (ZERO, ONE) or found.proper.status == Status.PROVED:
                yield property_row("proper", found.proper)
            if found.proper.status != Status.PROVED:
                yield property_row("proper through a link", found.composite)
            if found.weight_function and found.weight_function.size <= _LARGEST_SHOWN:
                yield Row("weight function", [relation(apply(Head("w"), ETA), "=", found.weight_function)])
        if self.transform:
            psi = apply(Head("psi"), var(self.transform.name))
            yield Row("regret bound", [var("psi"), "(excess 0-1 risk) is at most the excess risk, where"])
            yield Row("", [relation(psi, "=", self.transform.psi)])

    def _shown_properties(self) -> list[str]:
        """A risk without the prior is not meant to compare the posterior with it, nor is a score that
        cannot be negative, such as a probability, meant to classify by its sign."""
        lower = literal(self.analysis.task.domain.lower)
        is_meant = {"confirmation_measure": self._has_prior, "calibrated": lower is None or lower < 0}
        return [name for name in self.properties if is_meant.get(name, True)]

    def _property_rows(self) -> Iterator[Row]:
        for name in self._shown_properties():
            row = property_row(name, self.properties[name])
            is_unweighted = name == "calibrated" and self.analysis.setting.is_weighted
            yield row._replace(label="calibrated, unweighted") if is_unweighted else row

    def _symbols(self) -> Phrase:
        setting = self.analysis.setting
        labels = any_of(*(relation(Y, "=", label) for label in sorted(setting.labels)))
        symbols = [
            (var("x"), "an input"),
            (labels, "its label"),
            (F, "its score"),
            (relation(ETA, "=", POSTERIOR), "the posterior"),
        ]
        ranges = [all_of(*is_a_probability(ETA))]
        if self._has_prior:
            symbols.append((relation(PRIOR, "=", PRIOR_OF_1), "the prior"))
            ranges.append(all_of(*is_a_probability(PRIOR)))
        parameters = sorted(self.analysis.task.names - {"F", "eta", "prior"})
        letters = self._letters[:1] if self.naming.growth else self._letters  # that is said of the ratio
        symbols += [*letters, *((var(name), "a constant") for name in parameters)]
        assumed = in_words([*ranges, *self._assumptions])
        return [
            defining(*symbols),
            " Assume ",
            *assumed,
            ", where the loss is defined" * setting.is_narrowed,
            ".",
        ]

    def _risk_in_words(self) -> Phrase:
        setting = self.analysis.setting
        weight: Phrase = [" and the weight ", setting.weight] if setting.is_weighted else []
        loss = relation(apply(_LOSS, Y, F), "=", setting.loss)
        return ["Under the loss ", loss, *weight, ", the conditional risk is ", Displayed(self._risk), ". "]

    def _minimizers_in_words(self) -> Phrase:
        branches, naming = self.analysis.branches, self.naming
        if not branches:
            return ["Its minimum was not found."]
        forms = [each for each in (naming.in_ratio, naming.equation) if each]
        ratio = ratio_of(self.analysis)
        growth: Phrase = [f" The minimiser is {naming.growth} in ", ratio, "."] if naming.growth else []
        if len(branches) == 1 and branches[0].kind == Kind.IMPLICIT and naming.in_ratio:
            return ["It has exactly one minimiser, at which ", Displayed(naming.in_ratio), ".", *growth]
        if len(branches) == 1 and branches[0].kind == Kind.CLOSED and naming.given == TRUE:
            values = dict.fromkeys((_BEST, *(each.args[1] for each in (branches[0].members, *forms))))
            chain = all_of(*(relation(left, "=", right) for left, right in pairwise(values)))
            return ["It has exactly one minimiser, ", Displayed(chain), ".", *growth]
        # With the prior cancelled, the cases only repeat themselves, unless a known measure sums them up.
        summary = [each for each in forms if "cases" not in each.ops][-1:]
        restated: Phrase = [" Every minimiser has ", *summary, *_if(" if ", naming.given), "."]
        return [*_cases_in_words(branches), *(restated if summary else []), *growth]

    def _is_settled(self, name: str) -> bool:
        verdict = self.properties[name]
        return verdict.status != Status.UNDECIDED and not verdict.provided

    def _properties_in_words(self) -> Row:
        assertions: dict[str, Phrase] = {
            "convex": ["The loss is convex in ", F],
            "calibrated": ["The loss is calibrated"],
            "confirmation_measure": [
                "The minimiser is a confirmation measure: it has the sign of ",
                ETA - PRIOR,
            ],
        }
        sentences = []
        for name in filter(self._is_settled, self._shown_properties()):
            verdict = self.properties[name]
            denial = [_DENIALS[name], *([": ", sentence(verdict.reason)] if verdict.reason else [])]
            first, *rest = assertions[name] if verdict.status == Status.PROVED else denial
            if name == "calibrated" and self.analysis.setting.is_weighted:
                first = f"Without the weight, {str(first).lower()}"
            sentences.append(Prose(first, *rest, "."))
        return Row("properties", listed(sentences, " ")) if sentences else Row("", [])


def _cases_in_words(branches: Sequence[Branch]) -> Iterator[Part]:
    attained = [each for each in branches if each.attained and each.members != TRUE]
    if attained:
        is_implicit = len(branches) == 1 and branches[0].kind == Kind.IMPLICIT
        yield (
            "It has exactly one minimiser, which is fixed by "
            if is_implicit
            else "Its minimisers are the scores with "
        )
        for each in attained:
            yield Displayed(name_first(each.members, "F"), each.condition)
        yield "."
    for each in branches:
        if each.attained and each.members == TRUE:
            every = [" If ", each.condition, ", every"] if each.condition != TRUE else ["Every"]
            yield Prose(*every, " score is a minimiser.")
        elif not each.attained:
            ends = listed([contender.span.lower for contender in each.best], " or ")
            opening = [" If ", each.condition, ", it"] if each.condition != TRUE else ["It"]
            yield Prose(*opening, " has no minimiser, and nears its infimum as ", F, " tends to ", *ends, ".")
