"""What would make a refuted claim provable. Nothing is offered unless the kernel then proves it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..elaboration import shape_declarations, shapes_of
from ..errors import InputError
from ..kernel import Exhausted, NotShown, Session, Status, Term, all_of, matrices, relation, var
from ..report.page import Prose
from ..search.decision import new_session
from ..search.edits import RELATION, Edit
from .claims import Claim, Judgement, judge, posed
from .counterexample_reuse import fails_there

_MOST_EDITS = 400
_BUDGET_PER_TRY, _SECONDS_PER_TRY = 60_000, 3.0
_TOTAL_BUDGET = 600_000
_STRICT = {"<": "<", "<=": "<", ">": ">", ">=": ">"}


class Repair(NamedTuple):
    edit: Edit
    judgement: Judgement

    @property
    def description(self) -> str:
        place = f"in {self.edit.place}, " if self.edit.place else ""
        return Prose(place, self.edit.old, " should be ", self.edit.new)


def _try(session: Session, claim: Claim) -> Judgement:
    try:
        return judge(session, claim, quick=True)
    except InputError:  # the change made nonsense of the claim
        return Judgement(claim)


def _proved_among(
    claims: Iterable[Claim], refuted: Judgement | None = None
) -> Iterator[tuple[int, Judgement]]:
    """Most claims fail where `refuted`, or an earlier one of them, did. Those are passed over cheaply."""
    session = new_session(_BUDGET_PER_TRY, _SECONDS_PER_TRY)
    failures, spent = [refuted] if refuted else [], 0
    try:
        for place, claim in enumerate(claims):
            session.renew()
            if not any(fails_there(session, claim.statement, each) for each in reversed(failures[-4:])):
                judgement = _try(session, claim)
                if judgement.ruling and judgement.ruling.failed:
                    failures.append(judgement)
                elif judgement.status == Status.PROVED:
                    yield place, judgement
            spent += session.spent + 200
            if spent > _TOTAL_BUDGET:
                return
    finally:
        session.release()


def _read_alike(refuted: Judgement, claims: Iterable[Claim]) -> Iterator[Claim]:
    """With the shapes that were guessed, or else an edit might turn the arrays into numbers."""
    shapes = shape_declarations((refuted.claim.statement, *refuted.claim.assumptions))
    return (claim._replace(assumptions=(*claim.assumptions, *shapes)) for claim in claims)


def find_repair(
    refuted: Judgement, candidates: list[Edit], rebuild: Callable[[Term], Claim]
) -> Repair | None:
    """The first edit that is proved, and says as much as the claim meant to. `rebuild` makes a claim of it.

    It keeps the claim's subject and its domain, and a bound that it moves is sharp.
    """
    before = 0
    if refuted.model:
        with suppress(Exhausted, NotShown):
            before = len(posed(new_session(), refuted.model, total=refuted.claim.total).provided())
    # An edit that drops a variable may only make the claim say less.
    names = frozenset().union(*(edit.result.free for edit in candidates)) & refuted.claim.statement.free
    # So may any edit of an inequality's sides; its relations are the likelier slip.
    is_bound = _conclusion(refuted.claim.statement).op in _STRICT
    ordered = sorted(
        [edit for edit in candidates if not edit.changes_the_subject][:_MOST_EDITS],
        key=lambda edit: (not names <= edit.result.free, is_bound and edit.rank != RELATION),
    )
    for place, judgement in _proved_among(
        _read_alike(refuted, (rebuild(e.result) for e in ordered)), refuted
    ):
        keeps_domain = judgement.ruling is not None and len(judgement.ruling.provided) <= before
        may_be_slack = is_bound and ordered[place].rank != RELATION
        if keeps_domain and not _compares_equals(judgement) and (not may_be_slack or _is_sharp(judgement)):
            return Repair(ordered[place], judgement)
    return None


def _conclusion(statement: Term) -> Term:
    return _conclusion(statement.args[1]) if statement.op == "implies" else statement


def _is_sharp(judgement: Judgement) -> bool:
    """Whether the two sides of a proved inequality meet somewhere."""

    def strict(formula: Term) -> Term:
        if formula.op == "implies":
            return formula.with_args((formula.args[0], strict(formula.args[1])))
        return Term(_STRICT.get(formula.op, formula.op), formula.args, formula.data)

    claim = judgement.claim._replace(statement=strict(judgement.claim.statement))
    return _try(new_session(_BUDGET_PER_TRY, _SECONDS_PER_TRY), claim).status == Status.REFUTED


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
    shapes = shapes_of((claim.statement, *claim.assumptions))
    options = list(_extra_assumptions([name for name in names if name not in shapes][:6]))

    def leaves_room(judgement: Judgement) -> bool:
        with suppress(Exhausted, NotShown):
            if judgement.model:
                problem = posed(new_session(), judgement.model)
                inside = problem.context.assuming(*problem.needs)
                return not any(inside.entails(relation(var(name), "=", 0)) for name in names)
        return False

    claims = (claim._replace(assumptions=(*claim.assumptions, extra)) for extra in options)
    return next((options[place] for place, found in _proved_among(claims) if leaves_room(found)), None)


def find_symmetry(refuted: Judgement) -> Term | None:
    """That one matrix, or each, is symmetric, if the claim is then proved."""
    claim = refuted.claim
    shapes = shapes_of((claim.statement, *claim.assumptions))
    square = [name for name in sorted(claim.statement.free & shapes.keys()) if len({*shapes[name]}) == 1]
    options = [relation(var(name), "=", matrices.transpose(var(name))) for name in square[:6]]
    options += [all_of(*options)] * (len(options) > 1)
    claims = (claim._replace(assumptions=(*claim.assumptions, extra)) for extra in options)
    return next((options[place] for place, _ in _proved_among(_read_alike(refuted, claims))), None)
