"""The infimum of an unweighted risk, as a formula in the posterior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from ..kernel import (
    Head,
    NotShown,
    Session,
    Term,
    apply,
    conjuncts,
    implies,
    is_infinite,
    relation,
    replace,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Solution
from ..proving.steps import Step, is_established
from ..report.page import Prose
from ..search.roots import roots
from ..search.tidy import tidy, without_units
from .branches import Branch, piecewise
from .explanation import checked, infimum_step
from .setting import ETA
from .task import Task


class Least(NamedTuple):
    term: Term
    steps: list[Step]


def least_value(
    session: Session, task: Task, solution: Solution, branches: Sequence[Branch], letter: str
) -> Least:
    """Raises NotShown if it is not finite, or has no closed form. The steps call it by this letter."""
    pairs, steps, name = [], [], apply(Head(letter), ETA)
    ranges = [Prose(each, ", ") for each in task.assumptions[-1:]]
    for branch in branches:
        session.renew()
        context, value = task.context(session).assuming(branch.condition), branch.best[0].value
        if value is None:
            value = next(_without_the_score(context, task, branch), None)
            claim = implies(branch.members, relation(task.objective, "=", value or ETA))
            step = checked(session, task, Prose("At the minimiser, ", name, " is"), claim, branch.condition)
        else:
            point = branch.point
            value = substitute(task.objective, {"F": point}) if point else value
            value = min(tidy(context, value), without_units(value), key=attrgetter("size"))
            step = infimum_step(session, task, solution, branch, value)
            step = Step(
                Prose("For ", *ranges, name, " is this infimum"), step._shown, step.verdict._judgement
            )
        if value is None or is_infinite(value) or not is_established(step):
            raise NotShown
        pairs.append((value, branch.condition))
        steps.append(step)
    return Least(piecewise(pairs), steps)


def _without_the_score(context: Context, task: Task, branch: Branch) -> Iterator[Term]:
    """The score may enter the risk only through a function of it that its equation gives, as Phi(F) = eta."""
    equation = conjuncts(branch.members)[-1]
    inside = context.assuming(*conjuncts(branch.members)[:-1])
    gap, risk = inside.simplify(equation.args[0] - equation.args[1]), inside.simplify(task.objective)
    letter = var(context.fresh("u", risk))
    for part in (each for each in subterms(gap) if each.op == "call" and "F" in each.free):
        plain_gap, plain_risk = (replace(each, part, letter) for each in (gap, risk))
        if "F" not in plain_gap.free | plain_risk.free:
            for root in roots(context, plain_gap, letter.data):
                yield tidy(context, context.simplify(substitute(plain_risk, {letter.data: root})))
    raise NotShown
