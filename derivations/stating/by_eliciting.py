"""The minimisers of the mean of a loss in one random number, where moments will not do, as for a median."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..errors import InputError
from ..kernel import ONE, PROBABILITY_OPS, TRUE, NotShown, Term, diff, moment_parts, relation, substitute, var
from ..proving.steps import Step, is_established
from ..report.page import Phrase, Prose, Row, flat
from ..risk.outcomes.setting import F, OutcomeSetting, Y
from ..risk.outcomes.slopes import BySlopes
from ..risk.task import defined_range
from .inquiry import Inquiry

_NOT_PLAIN = PROBABILITY_OPS | {"apply", "sum", "product", "integral", "limit", "diff", "forall", "declare"}


class Elicitation(NamedTuple):
    """`members` holds exactly at the minimisers, among the points that meet `bounds`."""

    steps: list[Step]
    members: Term
    bounds: Term


def elicitation(inquiry: Inquiry) -> Elicitation:
    """Raises NotShown unless the risk is such a mean, and is convex."""
    statement, risk = inquiry.statement, inquiry.statement.objective
    if statement.is_maximum or risk.op != "expect" or moment_parts(risk)[1] != TRUE:
        raise NotShown
    (name,), loss = statement.unknowns.names, risk.args[0]
    random = inquiry.frame.roles.random
    if len(outcomes := loss.free & random) != 1 or not loss.ops.isdisjoint(_NOT_PLAIN):
        raise NotShown
    if any(each.free & random or not each.ops.isdisjoint(_NOT_PLAIN) for each in inquiry.constraints):
        raise NotShown
    # Leaving an assumption out only widens the distributions for which the result holds.
    given = [
        each for each in inquiry.given if each.ops.isdisjoint(_NOT_PLAIN) and each.free & random <= outcomes
    ]
    there, back = _renaming({min(outcomes): Y.data, name: F.data})
    loss, known = there(loss), tuple(map(there, given))
    try:
        domain, _ = defined_range(inquiry.session, loss, "F", list(map(there, inquiry.constraints)), known)
    except InputError:
        raise NotShown from None
    if "y" in domain.formula("F").free:
        raise NotShown
    answer = BySlopes(inquiry.session, OutcomeSetting(loss, ONE, "none", domain, known, ()))
    members = back(answer.expression)

    def renamed(phrase: Phrase) -> Prose:
        return Prose(*(back(each) if isinstance(each, Term) else each for each in flat(phrase)))

    exists = inquiry.judge(inquiry.claim(relation(risk, "=", risk), *inquiry.constraints), quick=True)
    steps = [Step("The risk", relation(statement.abbreviation, "=", risk), exists, routine=True)]
    own = answer.steps()
    hence = Row("hence", ["the mean slope changes sign, and the risk is least, exactly where ", members])
    for step in own:
        notes = [
            *(Row(each.label, [renamed(each.phrase)]) for each in step._notes),
            *[hence] * (step is own[-1]),
        ]
        sides = (diff(risk.args[0], name) if side.op == "diff" else back(side) for side in step._shown.args)
        shown = step._shown.with_args(sides)
        steps.append(Step(renamed([step.reason]), shown, step.verdict._judgement, notes=notes))
    if not (own and is_established(steps[0])):
        raise NotShown
    return Elicitation(steps, members, back(domain.formula("F")))


def _renaming(names: dict[str, str]) -> tuple[Callable[[Term], Term], Callable[[Term], Term]]:
    """A permutation that gives these names, and its inverse."""
    spare = (each for each in names if each not in names.values())
    whole = {**names, **{each: next(spare) for each in names.values() if each not in names}}
    forth, back = {old: var(new) for old, new in whole.items()}, {new: var(old) for old, new in whole.items()}
    return lambda term: substitute(term, forth), lambda term: substitute(term, back)
