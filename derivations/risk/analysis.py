"""The minimum of a weighted risk, with the kernel's verdict on each case."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ..kernel import (
    TRUE,
    Exhausted,
    NotShown,
    Session,
    Status,
    Term,
    all_of,
    conjuncts,
    negate,
)
from ..kernel.rules import Solution, substituted
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..proving.verdict import Verdict
from ..search.decision import prover_of
from ..search.tidy import tidy, union
from .branches import Branch, Kind, branches_of, piecewise
from .explanation import derivative_steps, minimum_steps, stationary_steps
from .lifetime import working
from .setting import ETA, Setting
from .task import Outcome, cause_of, solve


class Analysis:
    """If `reason` is empty, `solution`, `branches` and `kind` are proved."""

    def __init__(self, session: Session, setting: Setting) -> None:
        self.session, self.setting, self.task = session, setting, setting.task(weighted=True)
        self.plain = setting.task(weighted=False) if setting.is_weighted else self.task
        # A weight only moves the posterior. A loss that knows the prior is simpler with its weight left in.
        self.is_by_reweighting = setting.is_weighted and "prior" not in self.plain.objective.free
        self.solution: Solution | None = None
        self.branches: list[Branch] = []
        self.conclusions: list[Step] = []
        self.kind: Kind | None = None
        try:
            with working(session):
                self._derive()
            self.reason = ""
        except (NotShown, Exhausted, RecursionError) as failure:
            self.solution, self.branches, self.conclusions = None, [], []
            self.reason = str(failure) or cause_of(session, failure)

    @cached_property
    def unweighted(self) -> Outcome:
        return solve(self.session, self.plain)

    @property
    def assumptions(self) -> list[Term]:
        return [each for each in (self.task.bounds, *self.setting.assumptions) if each != TRUE]

    @property
    def moved_posterior(self) -> tuple[Term, Term]:
        """A posterior and a factor: the unweighted risk there, times the factor, is the weighted one."""
        positive, negative = self.setting.weights
        context, total = self.task.context(self.session), ETA * positive + (1 - ETA) * negative
        return tidy(context, ETA * positive / total), tidy(context, total)

    def _derive(self) -> None:
        session, task = self.session, self.task
        is_direct = self.setting.is_weighted and not self.is_by_reweighting
        solution, regions, reason = solve(session, task) if is_direct else self.unweighted
        if solution is None:
            raise NotShown(reason)
        session.renew()
        context = task.context(session)
        if self.is_by_reweighting:
            posterior, factor = self.moved_posterior
            solution = substituted(context, solution, {"eta": posterior}, task.objective, task.tactic, factor)
            regions = [each.at({"eta": posterior}) for each in regions]  # a positive factor keeps each shape
        self.solution, self.branches = solution, branches_of(context, solution, "eta")
        self.conclusions = minimum_steps(session, task, solution, self.branches, regions)
        if not all(map(is_established, self.conclusions)):
            raise NotShown("the minimisers that were found could not be confirmed")
        self.kind = self._kind()

    def _kind(self) -> Kind:
        broad = [each for each in self.branches if not each.is_thin] or self.branches
        if len({each.kind for each in broad}) > 1:
            broad = list(filter(self._occurs, broad))
        kinds = {each.kind for each in broad}
        if kinds == {Kind.CLOSED, Kind.IMPLICIT}:
            return Kind.IMPLICIT
        return kinds.pop() if len(kinds) == 1 else Kind.MIXED

    def _occurs(self, branch: Branch) -> bool:
        if prover_of(self.session).samples(self.task.context(self.session).assuming(branch.condition), ETA):
            return True
        status = Verdict(judge(self.session, Claim(negate(branch.condition), self.task.assumptions))).status
        if status == Status.UNDECIDED:
            raise NotShown("it was not settled whether one of the cases can occur")
        return status == Status.REFUTED

    @cached_property
    def expression(self) -> Term | None:
        """For the kind "closed", the minimiser. At a tie it is one of them, where there is one to name."""
        if self.kind != Kind.CLOSED:
            return None
        with working(self.session):
            return self._one_formula()

    def _one_formula(self) -> Term:
        self.session.renew()
        context = self.task.context(self.session)
        regions: dict[Term, list[tuple[Term, ...]]] = {}
        for branch in self.branches:
            if branch.point:
                point = tidy(context, branch.point) if branch.kind == Kind.SET else branch.point
                regions.setdefault(point, []).append(tuple(conjuncts(branch.condition)))
        pairs = [
            (point, all_of(*parts[0]) if len(parts) == 1 else union(context, parts))
            for point, parts in regions.items()
        ]
        return piecewise(pairs, complete=all(branch.point for branch in self.branches))

    def steps(self) -> Iterator[Step]:
        """From the derivative to the minimisers."""
        yield from derivative_steps(self.session, self.task)
        yield from stationary_steps(self.session, self.task, self.branches)
        yield from self.conclusions
