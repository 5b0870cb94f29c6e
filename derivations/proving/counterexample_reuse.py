"""Tries a statement at the counterexample of another. It only saves work: no verdict rests on it."""

from __future__ import annotations

from ..kernel import (
    CONNECTIVES,
    FALSE,
    TRUE,
    Exhausted,
    Inspector,
    NotShown,
    Point,
    Session,
    Term,
    add,
    all_of,
    conjuncts,
    has_arrays,
    map_args,
    rewrite,
    substitute,
)
from ..probability.tables import Table
from .claims import Judgement


def fails_there(session: Session, statement: Term, refuted: Judgement) -> bool:
    """Whether the statement was seen to be false, or undefined, at the point that refuted the other."""
    if refuted.ruling is None or refuted.ruling.failed is None:
        return False
    if refuted.model and has_arrays(refuted.model.claim):  # its sizes are not yet written in
        return False
    point, other = refuted.ruling.point, refuted.claim.statement
    if statement.op == other.op == "implies" and statement.args[0] == other.args[0]:
        statement = statement.args[1]  # the premise holds there, which evaluation alone may not show
    try:
        if isinstance(refuted.model, Table):
            statement = _with_masses(session, statement, refuted.model)
        if not statement.free <= point.values.keys() or not statement.ops.isdisjoint(_BEYOND_A_POINT):
            return False
        careful = "diff" in statement.ops
        return Inspector(session, point, careful=careful).is_true(statement) is False
    except (NotShown, Exhausted):
        return False


_BEYOND_A_POINT = ("prob", "expect", "variance", "covariance", "antiderivative", "oo")


def _with_masses(session: Session, statement: Term, table: Table) -> Term:
    def mass(event: Term) -> Term:
        return add(*(each for outcome, each in table.cells if _occurs(session, event, outcome)))

    def translated(node: Term) -> Term:
        return mass(all_of(*node.args)) / mass(node.args[1]) if node.op == "prob" else node

    return rewrite(statement, translated)


def _occurs(session: Session, event: Term, outcome: Term) -> bool:
    key = ("occurs", event, outcome)
    if key not in session.answers:
        facts = conjuncts(outcome)
        values = {
            each.args[0].data: each.args[1] for each in facts if each.op == "=" and not each.args[1].free
        }

        def settled(part: Term) -> Term:
            if part in facts or Term("not", (part,)) in facts:
                return TRUE if part in facts else FALSE
            return map_args(part, settled) if part.op in CONNECTIVES else substitute(part, values)

        closed = settled(event)
        session.answers[key] = (
            None if closed.free else Inspector(session, Point({}), careful=False).is_true(closed)
        )
    if session.answers[key] is None:
        raise NotShown
    return bool(session.answers[key])
