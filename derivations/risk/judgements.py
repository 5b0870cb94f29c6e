"""Judgements on claims that are closed as they are built, at points that their builder supplies."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from ..kernel import Exhausted, NotShown, Point, Problem, Session
from ..kernel.rules import Tactic, need
from ..probability import Model
from ..proving.claims import Claim, Judgement
from ..proving.verdict import Verdict


class Explained(Verdict):
    """A verdict whose reason speaks of the property, not of the formula that settles it."""

    def __init__(self, judgement: Judgement, reason: str = "") -> None:
        super().__init__(judgement)
        self._reason = reason

    @cached_property
    def reason(self) -> str:
        return self._reason or self._judgement.reason


def proved_by(session: Session, claim: Claim, tactic: Tactic, witnesses: Iterable[Point]) -> Judgement:
    """Proved, if the tactic succeeds and one of the points meets the assumptions. It is never refuted."""
    session.renew()
    try:
        problem = Problem(session, claim.statement, claim.assumptions)
        fact = need(problem.context.assuming(*problem.needs), problem.goal, tactic)
        for point in witnesses:
            with suppress(NotShown):
                ruling = problem.proved(fact, point)
                return Judgement(claim, ruling, "", Model(claim.statement, list(claim.assumptions)))
    except Exhausted as exhausted:
        return Judgement(claim, reason=str(exhausted))
    except NotShown:
        pass
    return Judgement(claim, reason="no proof and no counterexample was found")
