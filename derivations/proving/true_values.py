"""What the limits, series and integrals of a refuted claim come to. The kernel proves each value shown."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..elaboration import model_of
from ..kernel import (
    CALCULUS_OPS,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    UNDEFINED,
    Exhausted,
    Inspector,
    NotShown,
    Session,
    Status,
    Term,
    branches,
    conjuncts,
    negate,
    relation,
)
from ..probability import Unsupported
from ..report.page import Prose
from ..search.decision import new_session, prover_of
from ..search.tidy import tidy
from .claims import Claim, Judgement, judge, posed
from .divergence import limits_in

_MOST_SHOWN, _BUDGET = 2, 100_000


class TrueValue(NamedTuple):
    """Where `given` holds, the node has this value; or, if that is None, no finite one."""

    node: Term
    value: Term | None
    given: tuple[Term, ...] = ()

    @property
    def words(self) -> Prose:
        fact = [relation(self.node, "=", self.value)] if self.value else [self.node, " has no finite value"]
        return Prose(*fact, *(each for place, g in enumerate(self.given) for each in (_JOINTS[place > 0], g)))


_JOINTS = (" if ", " and ")


def true_values(refuted: Judgement) -> list[TrueValue]:
    nodes = list(islice(dict.fromkeys(limits_in(refuted.claim.statement)), _MOST_SHOWN))
    if not nodes:
        return []
    session, found = new_session(_BUDGET), []
    for node in nodes:
        with suppress(NotShown, Exhausted, Unsupported):
            found.append(_value_of(session, refuted, node))
    session.release()
    return found


def _value_of(session: Session, refuted: Judgement, node: Term) -> TrueValue:
    assert refuted.ruling
    assumptions, given = refuted.claim.assumptions, list[Term]()
    session.renew()
    prover_of(session).may_ask_sympy = True
    problem = posed(session, model_of(relation(node, "=", 0), assumptions))
    value, inspector = problem.goal.args[0], Inspector(session, refuted.ruling.point, careful=True)
    while value.op == "cases" and value.args:  # the case in which the counterexample lies
        chosen = next((each for each in branches(value) if inspector.is_true(each[1])), None)
        if chosen is None:
            raise NotShown
        earlier = value.args[1 : value.args.index(chosen[1]) : 2]
        given += conjuncts(chosen[1]) if chosen[1] != TRUE else map(negate, earlier)
        value = chosen[0]
    if value.ops & CALCULUS_OPS or (value == UNDEFINED and given):
        raise NotShown
    neat = (
        [INFINITY, MINUS_INFINITY] if value == UNDEFINED else [tidy(problem.context.assuming(*given), value)]
    )
    for each in neat:
        judgement = judge(session, Claim(relation(node, "=", each), (*assumptions, *given)), quick=True)
        if judgement.ruling and judgement.status == Status.PROVED:
            return TrueValue(node, each, (*given, *judgement.ruling.provided))
    if value == UNDEFINED:
        return TrueValue(node, None)
    raise NotShown
