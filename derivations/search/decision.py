"""Decides one claim, by taking turns at proof and at refutation, the cheap methods first."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from ..kernel import (
    CALCULUS_OPS,
    FALSE,
    Exhausted,
    Fact,
    NotShown,
    Problem,
    Ruling,
    Session,
    has_arrays,
    rules,
)
from ..kernel.rules import Tactic
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .algebra_tactics import power_laws
from .arrays.hunt import ArrayHunt
from .counterexamples import Hunt
from .prover import Prover
from .searcher import AMPLE, DEEPEST


class Contradiction(Exception):
    """The assumptions cannot all hold."""


class Outcome(NamedTuple):
    """The kernel's ruling, or the reason why there is none."""

    ruling: Ruling | None
    reason: str = ""


def new_session(budget: int = DEFAULT_BUDGET, seconds: float = DEFAULT_SECONDS) -> Session:
    return Session(Prover(), budget, seconds)


def prover_of(session: Session) -> Prover:
    assert isinstance(session.advisor, Prover)
    return session.advisor


Stage = tuple[Callable[[], Ruling | None], float]  # with its share of the budget
Hunting = TypeVar("Hunting", Hunt, ArrayHunt)


class _Decision(ABC, Generic[Hunting]):
    def __init__(self, problem: Problem, tactic: Tactic | None, hunt: Hunting) -> None:
        self.problem, self.session, self.tactic = problem, problem.session, tactic
        self.prover = prover_of(problem.session)
        self.hunt: Hunting = hunt
        self.fact: Fact | None = None
        self._overtime = min(3 * problem.session.budget, AMPLE)

    @abstractmethod
    def stages(self, quick: bool) -> list[Stage]: ...

    @abstractmethod
    def proof_first(self) -> list[Stage]: ...

    def run(self, quick: bool, likely: bool) -> Ruling | None:
        for stage, share in self.proof_first() if likely else self.stages(quick):
            with self.session.share(share), suppress(NotShown):
                if ruling := stage():
                    return ruling
        return None

    def _by(self, tactic: Tactic) -> Ruling | None:
        problem = self.problem
        if self.fact is None:
            self.fact = tactic(problem.context.assuming(*problem.needs), problem.goal)
        if self.fact is None:
            return None
        # A proof is not to be lost for want of a point, or of the conditions to list with it.
        work, self._overtime = self._overtime, 0
        with self.session.overtime(work):
            if ruling := self.hunt.find_witness():
                return ruling
            return problem.proved(self.fact, self.hunt.witness) if self.hunt.witness else None

    def shortfall(self) -> str:
        hunt = self.hunt
        if hunt.admitted is None:
            return "no point was found that meets the assumptions"
        if hunt.witness is None:
            unresolved = self.problem.goal.ops & CALCULUS_OPS
            cause = f"; no rule gave the value of a {min(unresolved)}" if unresolved else ""
            return f"no point was found at which both sides are defined{cause}".replace(
                "a integral", "an integral"
            )
        return "no proof and no counterexample was found"

    def trials(self) -> str:
        count = self.hunt.agreed
        return f"; no disagreement showed at {count} trial point{'s' * (count != 1)}" if count else ""


class _ScalarDecision(_Decision[Hunt]):
    def _at_once(self) -> Ruling | None:
        problem = self.problem
        for attempt in power_laws(problem.context, problem.goal):
            with suppress(NotShown):
                self.fact = attempt()
        with suppress(NotShown):  # without the conditions of definedness, which spares building their context
            if not (self.fact or problem.goal.ops & CALCULUS_OPS) and problem.context.entails(
                problem.goal, 0
            ):
                self.fact = rules.directly(problem.context, problem.goal, 0)
        return self._by(lambda context, goal: rules.directly(context, goal, 0))

    def _if_seen_to_fail(self) -> Ruling | None:
        problem = self.problem
        if problem.unknown_functions and self.prover.fails_with_tables(problem.context, problem.goal):
            return self.hunt.simple_points()
        return None

    def _nowhere(self) -> Ruling | None:
        """With no point in sight, perhaps there is none."""
        if ruling := self.hunt.find_witness():
            return ruling
        if self.hunt.admitted is None and self.prover.search(self.problem.context, FALSE, 2):
            raise Contradiction
        if self.hunt.admitted and not self.hunt.witness:
            return self.problem.refuted_as_undefined(self.hunt.admitted, self.prover.at(2))
        return None

    def stages(self, quick: bool) -> list[Stage]:
        hunt, prover = self.hunt, self.prover
        stages: list[Stage] = [
            (hunt.glance, 0.2),
            (hunt.if_doubtful, 0.1),
        ]
        if self.tactic:
            stages.append((lambda: self._by(self.tactic or prover.prove), 0.8))
        # A short proof costs less than many trial points, above all those with tables for unknown functions.
        first_depth = 2 if self.problem.unknown_functions else 0
        stages += [
            (self._at_once, 0.5),
            (hunt.on_equations, 0.05),
            (hunt.simplest_tables, 0.002),
            (lambda: self._by(prover.at(first_depth)), 0.03),
            (hunt.simple_points, 0.1),
            (self._nowhere, 0.2),
            (lambda: self._by(prover.at(0)), 0.2),
        ]
        later: list[Stage] = [(hunt.boundary_points, 0.1), (lambda: self._by(prover.at(2)), 0.15)]
        stages += reversed(later) if self.problem.unknown_functions else later
        if not quick:
            stages += [(hunt.remote_points, 0.15), (hunt.lowest_points, 0.1)]
            stages.append((lambda: self._by(prover.at(DEEPEST)), 1.0))
        return stages

    def proof_first(self) -> list[Stage]:
        hunt, prover = self.hunt, self.prover
        return [
            (self._if_seen_to_fail, 0.5),
            (self._at_once, 1.0),
            (hunt.if_doubtful, 0.1),
            (lambda: self._by(prover.at(2)), 0.55),
            (hunt.simple_points, 0.1),
            (self._nowhere, 0.1),
        ]


class _ArrayDecision(_Decision[ArrayHunt]):
    def _nowhere(self) -> None:
        self.hunt.find_witness()
        if self.hunt.admitted is None and self.prover.search(self.problem.context, FALSE, 1):
            raise Contradiction

    def stages(self, quick: bool) -> list[Stage]:
        hunt, prover = self.hunt, self.prover
        stages: list[Stage] = [
            (hunt.glance, 0.1),
            (hunt.where_flat, 0.01),
            (lambda: self._by(prover.at(1)), 0.2),
            (hunt.small_sizes, 0.1),
            (self._nowhere, 0.1),
            (lambda: self._by(prover.at(2)), 0.2),
        ]
        return stages if quick else [*stages, (hunt.all_sizes, 0.2), (lambda: self._by(prover.at(3)), 0.3)]

    def proof_first(self) -> list[Stage]:
        hunt, prover = self.hunt, self.prover
        stages: list[Stage] = [(lambda: self._by(prover.at(0)), 0.4), (hunt.small_sizes, 0.1)]
        return [
            (hunt.glance, 0.1),
            *(stages if self.problem.goal.op == "=" else reversed(stages)),
            (lambda: self._by(prover.at(2)), 0.55),
        ]


def decide(
    problem: Problem, tactic: Tactic | None = None, *, quick: bool = False, likely: bool = False
) -> Outcome:
    """`tactic` is tried first. A quick decision leaves out the costly stages.

    A `likely` claim has been seen to hold at some points, so nearly all of the budget goes to its proof.
    """
    decision: _ScalarDecision | _ArrayDecision
    if problem.context.has_arrays or has_arrays(problem.goal):
        decision = _ArrayDecision(problem, tactic, ArrayHunt(problem))
    else:
        decision = _ScalarDecision(problem, tactic, Hunt(problem))
    try:
        if ruling := decision.run(quick, likely):
            return Outcome(ruling)
        cause = decision.shortfall()
    except Exhausted as exhausted:
        cause = str(exhausted)
    return Outcome(None, "; ".join((cause + decision.trials(), *problem.session.remarks)))
