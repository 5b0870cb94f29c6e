"""Proves or refutes a statement: by solving for all the optima if it can, and else by the definition."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..elaboration.frames import with_condition
from ..kernel import TRUE, Exhausted, Head, NotShown, Session, Status, Term, apply, negate, relation
from ..probability import Unsupported
from ..proving.claims import Claim, Judgement
from ..proving.steps import Step, is_established, overall
from ..risk.task import cause_of
from .by_definition import Definition
from .by_eliciting import elicitation
from .by_solving import Extreme, Solved
from .candidates import points_meeting, stationary_points
from .comparison import with_extremes, with_members, with_value_at
from .inquiry import Inquiry, inquiry_into
from .statement import Statement


@dataclass
class Optimum:
    """`members` was proved to hold at optimal points only; and if `is_whole`, at all of them."""

    steps: list[Step]
    members: Term | None = None
    is_whole: bool = True
    extremes: list[Extreme] = field(default_factory=list)
    implied: tuple[Term, ...] = ()
    condition: Term = TRUE
    guesses: tuple[str, ...] = ()


def optimum_of(session: Session, statement: Statement, assumptions: Sequence[Term]) -> Optimum:
    try:
        inquiry = inquiry_into(session, statement, assumptions)
    except Unsupported as cause:
        return _open(statement, tuple(assumptions), str(cause))
    found = _settled(inquiry)
    condition = inquiry.statement.condition
    if condition and not statement.unique and overall(found.steps) == Status.PROVED:
        found.steps += _unless_met(inquiry, condition)

    def restored(term: Term) -> Term:
        return term if inquiry.condition == TRUE else with_condition(term, inquiry.condition)

    return replace(
        found,
        steps=[*inquiry.opening, *found.steps],
        members=found.members and restored(found.members),
        extremes=[Extreme(restored(c), restored(value), attained) for c, value, attained in found.extremes],
        implied=tuple(map(restored, inquiry.implied)),
        condition=inquiry.condition,
        guesses=inquiry.frame.guesses if inquiry.frame.roles.is_almost_sure else (),
    )


def _unless_met(inquiry: Inquiry, condition: Term) -> list[Step]:
    """That all points of an empty set are optimal is not what anyone states."""
    claim = inquiry.claim(negate(condition), *inquiry.constraints)
    ruling = inquiry.judge(claim, quick=True).ruling
    if ruling and ruling.failed:
        return []
    judgement = Judgement(claim, reason="no allowed point was found that meets it")
    return [Step("The stated condition can be met", condition, judgement)]


def _open(statement: Statement, assumptions: tuple[Term, ...], reason: str) -> Optimum:
    """The claim only says what was asked. Nothing judges it."""
    equation = relation(statement.abbreviation, "=", statement.objective)
    judgement = Judgement(Claim(statement.whole, assumptions), reason=reason)
    return Optimum([Step(f"Find the global {statement.word('um')}", equation, judgement)])


def _settled(inquiry: Inquiry) -> Optimum:
    statement = inquiry.statement
    names = statement.unknowns.names
    is_array = any(each.data == "array" and each.args[0].data in names for each in inquiry.given)
    reason = f"it was not found; state it as {statement.word('izer')}=, and it will be checked"
    if len(names) == 1 and statement.unknowns.are_plain and not is_array:
        try:
            return _by_solving(inquiry)
        except (NotShown, Exhausted, Unsupported) as failure:
            reason = str(failure) or cause_of(inquiry.session, failure)
        with suppress(NotShown, Exhausted, Unsupported):
            if not statement.value:
                return _by_eliciting(inquiry)
    try:
        found = _by_definition(inquiry)
    except Unsupported as cause:
        found, reason = None, str(cause)
    return found or _open(statement, (*inquiry.given, *inquiry.constraints), reason)


def _by_solving(inquiry: Inquiry) -> Optimum:
    statement, solved = inquiry.statement, Solved(inquiry)
    found = Optimum(solved.steps, solved.members)
    if statement.point or statement.condition:
        found.steps.append(with_members(inquiry, solved.members, solved.bounds))
    if statement.point and statement.value:
        there = apply(Head(statement.label), *statement.point)
        found.steps.append(with_value_at(inquiry, statement.point, there))
    elif statement.value:
        _add_extremes(found, solved)
        found.steps += with_extremes(inquiry, found.extremes)
    elif not statement.stated:
        with suppress(NotShown, Exhausted):
            _add_extremes(found, solved)
    return found


def _by_eliciting(inquiry: Inquiry) -> Optimum:
    steps, members, bounds = elicitation(inquiry)
    compared = [with_members(inquiry, members, bounds)] if inquiry.statement.stated else []
    return Optimum([*steps, *compared], members)


def _add_extremes(found: Optimum, solved: Solved) -> None:
    for step, extreme in list(solved.extremes()):
        found.steps.append(step)
        found.extremes.append(extreme)


def _by_definition(inquiry: Inquiry) -> Optimum | None:
    statement, definition = inquiry.statement, Definition(inquiry)
    found: Optimum | None
    if statement.point:
        point, steps = statement.point, list(definition.of_point(statement.point))
        is_proved = overall(steps) == Status.PROVED
        found = Optimum(steps, statement.unknowns.equal_to(point) if is_proved else None, statement.unique)
    elif statement.condition:
        point, found = _of_condition(inquiry, definition, statement.condition)
    else:
        point, found = _of_a_candidate(inquiry, definition)
    if found and point and statement.value and found.steps[0].status == Status.PROVED:
        found.steps.append(with_value_at(inquiry, point, definition.at_best, *definition.constraints))
    return found


def _of_condition(
    inquiry: Inquiry, definition: Definition, condition: Term
) -> tuple[tuple[Term, ...], Optimum | None]:
    statement, steps = inquiry.statement, list(definition.of_condition(condition))
    if overall(steps) == Status.REFUTED:
        return (), Optimum(steps)
    point: tuple[Term, ...] = ()
    # The steps say nothing unless some point meets the condition.
    if statement.unique or statement.value:
        meeting = ((each, definition.meets(condition, each)) for each in points_meeting(inquiry, condition))
        if not (first := next((pair for pair in meeting if is_established(pair[1])), None)):
            raise Unsupported("no point was found that meets the stated condition for all parameters")
        point = first[0]
        steps.insert(0, first[1])
    return point, Optimum(steps, condition if overall(steps) == Status.PROVED else None, statement.unique)


def _of_a_candidate(inquiry: Inquiry, definition: Definition) -> tuple[tuple[Term, ...], Optimum | None]:
    """A candidate of our own that fails says nothing against the theorem."""
    for point in stationary_points(inquiry):
        steps = list(definition.of_point(point))
        if len(steps) > 1 and overall(steps[:2]) == Status.PROVED:
            is_whole = len(steps) > 2 and steps[2].status == Status.PROVED
            return point, Optimum(steps[: 2 + is_whole], inquiry.statement.unknowns.equal_to(point), is_whole)
    return (), None
