"""The transform psi, by which the excess risk of a margin loss bounds the excess 0-1 risk.

It is that of "Convexity, Classification, and Risk Bounds", by Bartlett, Jordan and McAuliffe: the convex hull
of what a score of the wrong sign costs at the posterior (1 + theta)/2.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..kernel import (
    HALF,
    ZERO,
    Exhausted,
    Fact,
    Head,
    NotShown,
    Status,
    Term,
    apply,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Undetermined, convex_by_infimum, substituted
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..report.page import Prose
from .analysis import Analysis
from .branches import branches_of
from .convex_hull import UNIT, Hull, joined, pieces_of
from .least_values import Least, least_value
from .setting import ETA, F
from .task import Task, solve


class Transform(NamedTuple):
    """`psi` and the `gap` whose hull it is are formulas in the variable `name`, between 0 and 1."""

    name: str
    psi: Term
    gap: Term
    steps: list[Step]


def transform(analysis: Analysis) -> Transform | None:
    """Of the unweighted loss."""
    with suppress(NotShown, Undetermined, Exhausted, RecursionError):
        if _is_of_the_margin(analysis):
            return _derived(analysis)
    return None


def _is_of_the_margin(analysis: Analysis) -> bool:
    task, (positive, negative) = analysis.plain, analysis.setting.losses
    if any("eta" in each.free for each in analysis.setting.assumptions):
        return False
    analysis.session.renew()
    inside = task.context(analysis.session).assuming(task.bounds)
    same = relation(positive, "=", substitute(negative, {"F": -F}))
    return inside.shows(substitute(task.bounds, {"F": -F})) and inside.shows(same)


def _above_a_half(analysis: Analysis, task: Task, letter: str, *, is_solved: bool) -> Least:
    session = analysis.session
    narrow = replace(task, assumptions=(*task.assumptions, relation(HALF, "<", ETA)))
    solution = (analysis.unweighted if is_solved else solve(session, narrow)).solution
    if solution is None:
        raise NotShown
    session.renew()
    return least_value(
        session, narrow, solution, branches_of(narrow.context(session), solution, "eta"), letter
    )


def _derived(analysis: Analysis) -> Transform:
    session, plain = analysis.session, analysis.plain
    best = _above_a_half(analysis, plain, "H", is_solved=True)
    wrong_signs = replace(plain, domain=plain.domain._replace(upper=ZERO, has_upper=True))
    wrong = _above_a_half(analysis, wrong_signs, "H_minus", is_solved=False)
    session.renew()
    known = tuple(each for each in plain.assumptions if "eta" not in each.free)
    context = replace(plain, assumptions=known).context(session)
    theta = var(context.fresh("theta", plain.objective))
    posterior = (1 + theta) / 2
    exact = substitute(wrong.term - best.term, {"eta": posterior})
    pieces = pieces_of(context, exact, theta.data)
    task = Task(joined(pieces, theta.data), theta.data, UNIT, known, label="g")
    difference = apply(Head("H_minus"), posterior) - apply(Head("H"), posterior)
    gap = Step(
        Prose("The gap ", task.abbreviation, " that a wrong sign leaves"),
        relation(difference, "=", task.objective),
        judge(session, Claim(relation(exact, "=", task.objective), (*known, task.bounds), total=True)),
    )
    session.renew()

    def shortcut(function: Term) -> Fact:
        solution, inside = analysis.unweighted.solution, task.context(session).assuming(task.bounds)
        if solution is None or len(wrong.steps) > 1:
            raise NotShown
        risk, line = (substitute(each, {"eta": posterior}) for each in (plain.objective, wrong.term))
        moved = substituted(inside, solution, {"eta": posterior}, risk, task.tactic)
        return convex_by_infimum(task.context(session), function, task.name, UNIT, moved, line, task.tactic)

    hull = Hull(session, task, pieces, "psi")
    steps = [*best.steps, *wrong.steps, gap]
    for step in hull.steps(shortcut):
        # A proviso can only be that psi is defined, which the total claims show between 0 and 1.
        if step.status != Status.PROVED:
            raise NotShown
        steps.append(step)
    if not is_established(gap):
        raise NotShown
    return Transform(theta.data, hull.term, task.objective, steps)
