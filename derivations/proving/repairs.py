"""What would make a refuted claim provable. Nothing is offered unless the kernel then proves it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from ..kernel import Exhausted, NotShown, Session, Status, Term, all_of, relation, var
from ..notation import to_text
from ..search.decision import new_session
from ..search.edits import RELATION, Edit
from .claims import Claim, Judgement, judge, posed
from .counterexample_reuse import fails_there

_MOST_EDITS = 400
_BUDGET_PER_TRY, _SECONDS_PER_TRY = 60_000, 3.0
_TOTAL_BUDGET = 600_000


class Repair(NamedTuple):
    edit: Edit
    judgement: Judgement

    @property
    def description(self) -> str:
        place = f"in {self.edit.place}, " if self.edit.place else ""
        return f"{place}{to_text(self.edit.old)} should be {to_text(self.edit.new)}"


def _try(session: Session, claim: Claim) -> Judgement:
    try:
        return judge(session, claim, quick=True)
    except InputError:  # the change made nonsense of the claim
        return Judgement(claim)


def _first_proved(
    claims: Iterable[Claim], allowed: Callable[[Judgement], bool], refuted: Judgement | None = None
) -> tuple[int, Judgement] | None:
    """Most claims fail where `refuted`, or an earlier one of them, did. Those are passed over cheaply."""
    session = new_session(_BUDGET_PER_TRY, _SECONDS_PER_TRY)
    failures, spent = [refuted] if refuted else [], 0
    for place, claim in enumerate(claims):
        session.renew()
        if not any(fails_there(session, claim.statement, failure) for failure in reversed(failures[-4:])):
            judgement = _try(session, claim)
            ruling = judgement.ruling
            if ruling and ruling.failed:
                failures.append(judgement)
            elif ruling and ruling.status == Status.PROVED and allowed(judgement):
                return place, judgement
        spent += session.spent + 200
        if spent > _TOTAL_BUDGET:
            break
    return None


def find_repair(
    refuted: Judgement, candidates: list[Edit], rebuild: Callable[[Term], Claim]
) -> Repair | None:
    """The first edit that is proved without shrinking the claim's domain. `rebuild` makes a claim of it."""
    before = 0
    if refuted.model:
        with suppress(Exhausted, NotShown):
            before = len(posed(new_session(), refuted.model, total=refuted.claim.total).provided())

    def says_as_much(judgement: Judgement) -> bool:
        keeps_domain = judgement.ruling is not None and len(judgement.ruling.provided) <= before
        return keeps_domain and not _compares_equals(judgement)

    # An edit that drops a variable may only make the claim say less.
    names = frozenset().union(*(edit.result.free for edit in candidates)) & refuted.claim.statement.free
    # So may any edit of an inequality's sides; its relations are the likelier slip.
    is_bound = refuted.claim.statement.op in ("<", "<=", ">", ">=")
    ordered = sorted(
        candidates[:_MOST_EDITS],
        key=lambda edit: (not names <= edit.result.free, is_bound and edit.rank != RELATION),
    )
    found = _first_proved((rebuild(edit.result) for edit in ordered), says_as_much, refuted)
    return found and Repair(ordered[found[0]], found[1])


def _compares_equals(judgement: Judgement) -> bool:
    """Whether it is an inequality only in name, as when an edit has made both sides 0."""
    if judgement.model is None or judgement.model.claim.op not in ("<=", ">="):
        return False
    with suppress(Exhausted, NotShown):
        problem = posed(new_session(), judgement.model)
        return problem.context.entails(Term("=", problem.goal.args))
    return False


def _extra_assumptions(names: list[str]) -> Iterator[Term]:
    variables = [var(name) for name in names]
    for group in [*([each] for each in variables), *([variables] if len(variables) > 1 else [])]:
        yield all_of(*(relation(each, ">=", 0) for each in group))
        yield all_of(*(relation(each, ">", 0) for each in group))
    yield from (all_of(relation(0, "<", each), relation(each, "<", 1)) for each in variables)
    yield from (relation(each, "!=", 0) for each in variables)


def find_assumption(refuted: Judgement) -> Term | None:
    """A further assumption under which the claim is proved, on a set with more than isolated points."""
    claim = refuted.claim
    names = sorted(claim.statement.free - (refuted.model.random if refuted.model else frozenset()))
    options = list(_extra_assumptions(names[:6]))

    def leaves_room(judgement: Judgement) -> bool:
        with suppress(Exhausted, NotShown):
            if judgement.model:
                problem = posed(new_session(), judgement.model)
                inside = problem.context.assuming(*problem.needs)
                return not any(inside.entails(relation(var(name), "=", 0)) for name in names)
        return False

    found = _first_proved(
        (claim._replace(assumptions=(*claim.assumptions, extra)) for extra in options), leaves_room
    )
    return found and options[found[0]]
