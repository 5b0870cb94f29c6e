"""From a risk in one number to all its minimisers. The stated result does not enter here."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..elaboration import Definitions
from ..errors import InputError
from ..kernel import (
    FALSE,
    TRUE,
    Fact,
    NotShown,
    Span,
    Term,
    bind,
    conjuncts,
    fresh_name,
    implies,
    is_infinite,
    negate,
    relation,
    rules,
    substitute,
    var,
)
from ..kernel.rules import Context, Solution, restated, substituted
from ..proving.steps import Step, is_established
from ..report.page import Prose, in_words
from ..risk.branches import Branch, Kind, branches_of, whole_set
from ..risk.explanation import conditional, derivative_steps, minimum_steps, name_first, stationary_steps
from ..risk.task import Task, defined_range, solve
from ..search.tidy import tidy
from .inquiry import Inquiry
from .lettering import Lettering


class Extreme(NamedTuple):
    """The infimum, or for a maximum the supremum, under a condition."""

    condition: Term
    value: Term
    is_attained: bool


class Solved:
    """`members` holds exactly at the optima, as `steps` prove. Raises NotShown if they were not found."""

    def __init__(self, inquiry: Inquiry) -> None:
        statement = inquiry.statement
        self._inquiry, self._session, self._name = inquiry, inquiry.session, statement.unknowns.names[0]
        self._risk = -statement.objective if statement.is_maximum else statement.objective
        self._lettering = lettering = Lettering(inquiry, self._risk)
        taken = {statement.label, *Definitions.names_in(inquiry.frame.whole)}
        label = fresh_name("C", taken) if statement.is_maximum else statement.label
        domain, pivot = self._domain(), _pivot(lettering)
        self._task = Task(lettering.objective, self._name, domain, lettering.known, pivot, label)
        self.bounds = substitute(self._task.bounds, lettering.letters)
        self.steps: list[Step] = []
        self._restate()
        self.members = self._minimize()

    def _domain(self) -> Span:
        inquiry, lettering = self._inquiry, self._lettering
        constraints = list(map(lettering.lettered, inquiry.constraints))
        try:
            return defined_range(
                self._session, lettering.objective, self._name, constraints, lettering.known
            )[0]
        except InputError as error:
            raise NotShown(str(error)) from None

    def _add(self, *steps: Step) -> None:
        """A step of our own that fails says nothing against the theorem."""
        if not all(map(is_established, steps)):
            raise NotShown("the minimisers that were found could not be confirmed")
        self.steps += steps

    def _restate(self) -> None:
        inquiry, lettering, task = self._inquiry, self._lettering, self._task
        statement, parts = inquiry.statement, conjuncts(self.bounds)
        if set(parts) != set(inquiry.constraints):
            defined = relation(self._risk, "=", self._risk)
            judgement = inquiry.judge(inquiry.claim(self.bounds, *inquiry.constraints, defined), quick=True)
            is_news = any(not inquiry.shows(each, *inquiry.constraints) for each in parts)
            reason = Prose("Where ", statement.abbreviation, " is defined")
            self._add(Step(reason, self.bounds, judgement, routine=not is_news))
        if not (lettering.letters or lettering.is_reshaped or statement.is_maximum):
            return
        legend = in_words([relation(var(each), "=", node) for each, node in lettering.letters.items()])
        reason = Prose("Write ", *legend, ". Then") if legend else Prose("Work it out")
        if statement.is_maximum:
            negative = relation(task.abbreviation, "=", -statement.abbreviation)
            reason = Prose("Minimise ", negative, *([", and write ", *legend] if legend else []))
        same = relation(self._risk, "=", lettering.spelled_out(task.objective))
        judgement = inquiry.judge(inquiry.claim(same, *parts))
        self._add(Step(reason, relation(task.abbreviation, "=", task.objective), judgement))

    def _minimize(self) -> Term:
        session, task, lettering = self._session, self._task, self._lettering
        slopes = list(derivative_steps(session, task))
        solution, regions, reason = solve(session, task)
        if solution is None:
            raise NotShown(reason)
        self._solution = solution
        self._branches = branches = branches_of(task.context(session), solution, task.pivot)
        likelihoods = self._by_bayes_rule()
        self._add(*slopes, *stationary_steps(session, task, branches))
        self._add(*minimum_steps(session, task, solution, branches, regions))
        members = name_first(lettering.spelled_out(whole_set(branches)), self._name)
        reason = "Put back what the letters stand for" if lettering.letters else "Join the cases"
        is_routine = not lettering.letters and len(branches) == 1
        if not is_routine or (task.objective, task.assumptions) != (self._risk, self._inquiry.given):
            self._add(self._carried_back(reason, TRUE, "argmin", members, routine=is_routine))
        if likelihoods is not None:
            rewriting = relation(members.args[1], "=", likelihoods)
            step = Step(
                "Rewrite by Bayes' rule", rewriting, self._inquiry.judge(self._inquiry.claim(rewriting))
            )
            if is_established(step):
                self._add(step)
                return relation(var(self._name), "=", likelihoods)
        return members

    def _carried_back(
        self, reason: str, condition: Term, op: str, *result: Term, routine: bool = False
    ) -> Step:
        def about(risk: Term) -> Term:
            return conditional(condition, bind(op, self._name, risk, self.bounds, *result))

        tactic = partial(_from_letters, self._task, self._solution, self._lettering)
        # A reshaped risk was shown to be the same throughout the bounds.
        risk = (
            self._lettering.spelled_out(self._task.objective) if self._lettering.is_reshaped else self._risk
        )
        judgement = self._inquiry.judge(self._inquiry.claim(about(risk)), tactic, quick=True)
        return Step(reason, about(self._task.abbreviation), judgement, routine=routine)

    def extremes(self) -> Iterator[tuple[Step, Extreme]]:
        """In each case, the step that proves the optimal value. Raises NotShown if one has no closed form."""
        spelled_out, is_maximum = self._lettering.spelled_out, self._inquiry.statement.is_maximum
        for branch in self._branches:
            if (value := branch.best[0].value) is None:
                raise NotShown("the optimal value has no closed form")
            self._session.renew()
            context = self._task.context(self._session).assuming(branch.condition)
            condition, least = spelled_out(branch.condition), spelled_out(tidy(context, value))
            attained = TRUE if branch.attained else FALSE
            step = self._carried_back("The least value", condition, "infimum", least, attained)
            if not is_established(step):
                raise NotShown("the optimal value that was found could not be confirmed")
            best = spelled_out(tidy(context, -value)) if is_maximum and not is_infinite(value) else least
            if best != least and not self._inquiry.shows(implies(condition, relation(best, "=", -least))):
                best = -least
            yield step, Extreme(condition, best, bool(branch.attained))

    def _by_bayes_rule(self) -> Term | None:
        """The minimiser in the likelihoods, if the prior then cancels."""
        branch: Branch = self._branches[0]
        point, lettering = branch.point, self._lettering
        if len(self._branches) > 1 or branch.kind != Kind.CLOSED or point is None:
            return None
        for posterior, prior in _posteriors_and_priors(lettering):
            event, evidence = lettering.letters[posterior].args
            other = lettering.complements.get(lettering.letters[posterior])
            first, second = (var(fresh_name(stem, point.free)) for stem in ("likelihood", "other_likelihood"))
            joint = first * var(prior)
            context = self._task.context(self._session).assuming(
                relation(first, ">", 0), relation(second, ">", 0)
            )
            value = tidy(context, substitute(point, {posterior: joint / (joint + second * (1 - var(prior)))}))
            if prior not in value.free:
                names = {
                    first.data: Term("prob", (evidence, event)),
                    second.data: Term("prob", (evidence, other.args[0] if other else negate(event))),
                }
                return substitute(lettering.spelled_out(value), names)
        return None


def _probabilities(lettering: Lettering) -> list[tuple[str, Term]]:
    return [(letter, node) for letter, node in lettering.letters.items() if node.op == "prob"]


def _pivot(lettering: Lettering) -> str | None:
    return next((letter for letter, node in _probabilities(lettering) if node.args[1] != TRUE), None)


def _posteriors_and_priors(lettering: Lettering) -> Iterator[tuple[str, str]]:
    for posterior, node in _probabilities(lettering):
        for prior, other in _probabilities(lettering):
            if node.args[1] != TRUE and other.args == (node.args[0], TRUE):
                yield posterior, prior


def _from_letters(
    task: Task, solution: Solution, lettering: Lettering, context: Context, goal: Term
) -> Fact | None:
    with suppress(NotShown):
        if goal.op == "implies":
            return rules.by_logic(context, goal, partial(_from_letters, task, solution, lettering))
        there = substituted(context, solution, lettering.values_in(goal), goal.args[0], task.tactic)
        return restated(context, goal, there, task.tactic)
    return None
