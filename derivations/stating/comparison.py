"""The stated result against the one that was derived. Only these steps can refute a statement so derived."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..kernel import (
    TRUE,
    Status,
    Term,
    all_of,
    conditions,
    conjuncts,
    iff,
    implies,
    is_infinite,
    negate,
    relation,
    rewrite,
    var,
)
from ..notation import to_text
from ..proving.claims import Claim, Judgement
from ..proving.repairs import find_repair
from ..proving.steps import Mend, Step
from ..risk.explanation import conditional
from ..search.edits import edits
from .by_solving import Extreme
from .inquiry import Inquiry

Rebuild = Callable[[Term], Claim]
_REASON = "Compare with the stated result"


def with_members(inquiry: Inquiry, members: Term, bounds: Term) -> Step:
    statement = inquiry.statement
    name, claim = statement.unknowns.names[0], inquiry.claim(members, total=True)
    if statement.condition:
        within = inquiry.claim(members, *conjuncts(bounds), total=True)
        rebuild = partial(_as_condition, within, name, statement.unique)
        shown = (iff if statement.unique else implies)(
            *(members, statement.condition)[:: 1 if statement.unique else -1]
        )
        return _compared(inquiry, _REASON, statement.condition, rebuild, shown)
    return _compared(inquiry, _REASON, statement.point[0], partial(_as_point, claim, name, statement.unique))


def _as_point(found: Claim, name: str, unique: bool, stated: Term) -> Claim:
    members = found.statement
    if members.op == "=" and members.args[0] == var(name) and name not in members.args[1].free:
        return found._replace(statement=relation(members.args[1], "=", stated))
    there = relation(var(name), "=", stated)
    return found._replace(statement=iff(members, there) if unique else implies(there, members))


def where_defined(condition: Term, names: Sequence[str]) -> Term:
    """A condition does not hold at a value of the variables for which it has no meaning."""
    needs = (each for each in conditions(condition) if not each.free.isdisjoint(names))
    return all_of(*needs, condition)


def _as_condition(found: Claim, name: str, unique: bool, stated: Term) -> Claim:
    met = where_defined(stated, [name])
    return found._replace(statement=iff(found.statement, met) if unique else implies(met, found.statement))


def with_value_at(inquiry: Inquiry, point: Sequence[Term], shown: Term, *constraints: Term) -> Step:
    statement = inquiry.statement
    assert statement.value
    there = statement.unknowns.at(statement.objective, point)
    rebuild = partial(_as_value, inquiry.claim(TRUE, *constraints, total=True), there)
    return _compared(
        inquiry, "The value there", statement.value, rebuild, relation(shown, "=", statement.value)
    )


def with_extremes(inquiry: Inquiry, extremes: Sequence[Extreme]) -> Iterator[Step]:
    statement = inquiry.statement
    assert statement.value
    for condition, value, is_attained in extremes:
        if not is_infinite(value):
            rebuild = partial(_as_value, inquiry.claim(condition, total=True), value)
            yield _compared(
                inquiry, f"Compare with the stated {statement.word('um')}", statement.value, rebuild
            )
        if not is_attained:
            claim = inquiry.claim(negate(condition))
            judgement = inquiry.judge(claim)
            # Many authors write "minimum" for an infimum, so only an infinite one refutes.
            if judgement.status == Status.REFUTED and not is_infinite(value):
                judgement = Judgement(
                    claim, reason=f"no point attains this value, so it is no {statement.word('um')}"
                )
            yield Step(f"There is always a {statement.word('um')}", claim.statement, judgement)


def _as_value(given: Claim, found: Term, stated: Term) -> Claim:
    return given._replace(statement=conditional(given.statement, relation(found, "=", stated)))


def _compared(
    inquiry: Inquiry, reason: str, stated: Term, rebuild: Rebuild, shown: Term | None = None
) -> Step:
    claim = rebuild(stated)
    judgement = inquiry.judge(claim)
    # As a premise, "F = Y" would say that Y is constant.
    if judgement.status == Status.PROVED and (random := inquiry.frame.sources(stated)):
        judgement = Judgement(claim, reason=f"the stated result depends on the random {min(random)}")
    shown = shown or claim.statement
    statement = inquiry.statement
    subject = statement.unknowns.heads[0] if stated in statement.point else statement.abbreviation
    mend = partial(mended, judgement, stated, rebuild, subject)
    return Step(reason, _telling(shown, subject, stated), judgement, mend=mend, routine=_is_idle(shown))


def _is_idle(formula: Term) -> bool:
    return formula.op in ("=", "iff") and _in_order(formula.args[0]) == _in_order(formula.args[1])


def _telling(formula: Term, subject: Term, stated: Term) -> Term:
    """The result itself, in the place of a comparison of the form X = X."""
    if not _is_idle(formula):
        return formula
    return stated if stated.is_formula else relation(subject, "=", stated)


def _in_order(term: Term) -> str:
    """Its text, with each sum and product sorted."""

    def sort(node: Term) -> Term:
        return node.with_args(sorted(node.args, key=to_text)) if node.op in ("add", "mul") else node

    return to_text(rewrite(term, sort))


def mended(refuted: Judgement, stated: Term, rebuild: Rebuild, subject: Term) -> Mend | None:
    frame = refuted.claim.frame
    candidates = [each for each in edits(stated) if not frame or frame.sources(each.result) <= subject.free]
    repair = find_repair(refuted, candidates, rebuild)
    if repair is None:
        return None
    shown = _telling(repair.judgement.claim.statement, subject, repair.edit.result)
    return Mend(repair.description, shown, repair.judgement)
