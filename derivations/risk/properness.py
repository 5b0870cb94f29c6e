"""Whether the scores of an unweighted binary loss are probabilities, by themselves or through a link.

The terms are those of "Composite Binary Losses", by Reid and Williamson.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    Exhausted,
    NotShown,
    Span,
    Status,
    Term,
    all_of,
    derivative,
    diff,
    fresh_name,
    implies,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Undetermined, has_minimizer
from ..proving.claims import Claim, Judgement, judge
from ..proving.steps import is_established
from ..proving.verdict import Verdict
from ..report.page import Phrase, Prose, listed_values
from ..search.tidy import tidy
from .analysis import Analysis
from .branches import Kind, whole_set
from .convex_hull import Piece, joined, pieces_of
from .explanation import checked, conditional
from .judgements import Explained
from .least_values import least_value
from .links import inverse_link
from .setting import ETA


class Properness:
    def __init__(self, analysis: Analysis) -> None:
        self._given = analysis

    @cached_property
    def _analysis(self) -> Analysis:
        given = self._given
        if not given.setting.is_weighted:
            return given
        known = tuple(each for each in given.setting.assumptions if "eta" not in each.free)
        return Analysis(given.session, replace(given.setting, weights=(ONE, ONE), assumptions=known))

    def _verdict(self, statement: Term, failure: Phrase, *given: Term) -> Verdict:
        analysis = self._analysis
        claim = Claim(statement, (*analysis.task.assumptions, *given), total=True)
        if analysis.solution is None:
            return Verdict(Judgement(claim, reason=f"the minimisers are not known: {analysis.reason}"))
        verdict = Verdict(judge(analysis.session, claim, quick=True))
        if verdict.status != Status.REFUTED:
            return verdict
        place = listed_values(verdict.counterexample or {})
        return Explained(verdict._judgement, Prose(*failure, *([", as at ", place] if place else [])))

    @cached_property
    def proper(self) -> Verdict:
        """The posterior itself is a minimiser."""
        parts = (conditional(b.condition, substitute(b.members, {"F": ETA})) for b in self._analysis.branches)
        return self._verdict(all_of(*parts), ["the posterior is not a minimiser"])

    @cached_property
    def composite(self) -> Verdict:
        """Each posterior has a minimiser, and no score is best for two."""
        analysis = self._analysis
        if analysis.solution and has_minimizer(analysis.solution) != TRUE:
            verdict = self._verdict(has_minimizer(analysis.solution), ["there is not always a minimiser"])
            if verdict.status != Status.PROVED:
                return verdict
        if link := inverse_link(analysis):
            gives_back = relation(ETA, "=", link.term)
            parts = (
                substitute(gives_back, {"F": b.point})
                if b.point and b.kind == Kind.CLOSED
                else implies(b.members, gives_back)
                for b in analysis.branches
            )
            claim = all_of(*map(conditional, (b.condition for b in analysis.branches), parts))
            if (verdict := self._verdict(claim, ())).status == Status.PROVED:
                return verdict
        other = var(fresh_name("eta_2", analysis.task.names))
        is_best, *ranges = whole_set(analysis.branches), *analysis.task.assumptions
        is_also, *others = (substitute(each, {"eta": other}) for each in (is_best, *ranges))
        claim = implies(all_of(is_best, is_also), relation(ETA, "=", other))
        return self._verdict(claim, ["one score is best for two posteriors"], *others)

    @cached_property
    def weight_function(self) -> Term | None:
        """Minus the second derivative of the conditional Bayes risk, if the loss is proper through a link."""
        analysis = self._analysis
        if analysis.solution is None or self.composite.status != Status.PROVED:
            return None
        session, task = analysis.session, analysis.task
        with suppress(NotShown, Undetermined, Exhausted):
            least = least_value(session, task, analysis.solution, analysis.branches, "H").term
            session.renew()
            context = task.context(session)
            outer = context.keeping(lambda premise: "eta" not in premise.free)
            pieces, start = [], ZERO
            for body, end in pieces_of(outer, least, "eta"):
                within = Span(start, end).formula("eta")
                inside, start = context.assuming(within), end
                weight = tidy(inside, inside.simplify(-derivative(derivative(body, "eta"), "eta")))
                claim = all_of(
                    relation(least, "=", body), relation(-diff(diff(body, "eta"), "eta"), "=", weight)
                )
                if not is_established(checked(session, task, "", claim, within)):
                    return None
                pieces.append(Piece(weight, end))
            return joined(pieces, "eta")
        return None
