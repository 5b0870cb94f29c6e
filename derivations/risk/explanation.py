"""The steps that explain a minimum: the derivative, the stationary point, and why nothing does better."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ..kernel import (
    FALSE,
    TRUE,
    Exhausted,
    Fact,
    NotShown,
    Session,
    Span,
    Term,
    any_of,
    bind,
    conjuncts,
    diff,
    iff,
    implies,
    literal,
    relation,
    rewrite,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Solution, Undetermined, restated
from ..notation.shapes import is_chain
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..report.page import Part, Prose, Row, in_words, listed
from ..search.tidy import tidy
from ..support.defaults import DEFAULT_BUDGET
from .branches import Branch, Kind
from .slopes import slope_of
from .task import Sketch, Task

_CONCLUSIONS = {
    Kind.CLOSED: "No other {} does as well, so this is the unique global minimum",
    Kind.IMPLICIT: "Exactly one {} meets this condition, and it is the global minimum",
    Kind.SET: "These {}s are equally good, and all others do worse",
    Kind.UNATTAINED: "Every {} can be improved on",
}
_SHARES = 5
_TRENDS = {-1: "falls for", 0: "is flat for", 1: "rises for"}
_TURNS = {1: "falls, then rises, for", -1: "rises, then falls, for"}


class Legend(NamedTuple):
    """A short way to write a value, and the notes that define its letters."""

    shown: Term
    notes: Sequence[Row]


def _noun(task: Task) -> str:
    return "score" if task.name == "F" else "value"


def name_first(formula: Term, name: str) -> Term:
    """With F > 1 for 1 < F, as a person says it. A chain, such as 0 < F < 1, stays."""
    if formula.op == "argmin":
        return formula.with_args((formula.args[0], *(name_first(each, name) for each in formula.args[1:])))
    if formula.op in ("or", "implies") or (formula.op == "and" and not is_chain(formula)):
        return formula.with_args(name_first(each, name) for each in formula.args)
    if formula.op in ("<", "<=") and formula.args[1] == var(name) and name not in formula.args[0].free:
        return Term(formula.op.replace("<", ">"), formula.args[::-1])
    return formula


def _abbreviated(task: Task, formula: Term) -> Term:
    return rewrite(formula, lambda node: task.abbreviation if node == task.objective else node)


def conditional(condition: Term, formula: Term) -> Term:
    return formula if condition == TRUE else implies(condition, formula)


def checked(
    session: Session, task: Task, reason: str, formula: Term, given: Term = TRUE, at: Term | None = None
) -> Step:
    """A step that is not worth a long search. It is claimed only where `given` holds.

    With `at`, the variable stands for that value, and a note says so.
    """
    values = {task.name: at} if at else {}
    claim = Claim(substitute(formula, values), (*task.assumptions, *conjuncts(substitute(given, values))))
    whole = session.budget
    session.budget = max(whole // _SHARES, min(whole, DEFAULT_BUDGET // _SHARES))
    try:
        judgement = judge(session, claim, quick=True)
    finally:
        session.budget = whole
    notes = [Row("at", [relation(var(task.name), "=", at)])] if at else []
    notes += [Row("if", [name_first(given, task.name)])] if given != TRUE else []
    return Step(reason, _abbreviated(task, formula), judgement, notes=notes)


def derivative_steps(session: Session, task: Task) -> Iterator[Step]:
    """The derivative on each smooth piece, where the kernel confirms it."""
    session.renew()
    try:
        context = task.context(session)
        kinks = task.landscape(session).kinks(context)
        spans = (Span(*ends) for ends in pairwise((task.domain.lower, *kinks, task.domain.upper)))
        slopes = {
            within: slope_of(context.assuming(within), task.objective, task.name, has_kinks=bool(kinks))
            for within in (span.formula(task.name) for span in spans)
        }
    except (NotShown, Undetermined, Exhausted):
        return
    for within, slope in slopes.items():
        if slope is not None:
            claim = relation(diff(task.objective, task.name), "=", slope)
            if is_established(step := checked(session, task, "Differentiate", claim, within)):
                yield step


def stationary_steps(session: Session, task: Task, branches: Sequence[Branch]) -> Iterator[Step]:
    """For each minimiser that varies and has a closed form, that the derivative vanishes there."""
    vanishes = relation(diff(task.objective, task.name), "=", 0)
    for branch in branches:
        if branch.kind == Kind.CLOSED and branch.point and branch.point.free and not branch.is_thin:
            # That there is no other such point is worth saying, but with higher roots it is costly to show.
            is_simple = branch.condition == task.bounds == TRUE and not _has_higher_roots(branch.point)
            solved = iff(vanishes, branch.members)
            step = checked(session, task, "Solve for the stationary point", solved) if is_simple else None
            if not (step and is_established(step)):
                step = checked(
                    session, task, "The derivative vanishes", vanishes, branch.condition, branch.point
                )
            if is_established(step):
                yield step


def _has_higher_roots(term: Term) -> bool:
    powers = (literal(part.args[1]) for part in subterms(term) if part.op == "pow")
    return any(power is not None and power.q > 2 for power in powers)


def _by_solution(solution: Solution, task: Task, context: Context, goal: Term) -> Fact | None:
    with suppress(NotShown):
        if goal.op == "implies":
            return rules.by_logic(context, goal, partial(_by_solution, solution, task))
        return restated(context, goal, solution, task.tactic)
    return None


def _from_solution(
    session: Session, task: Task, solution: Solution, reason: str, formula: Term, notes: Sequence[Row] = ()
) -> Step:
    tactic = partial(_by_solution, solution, task)
    judgement = judge(session, Claim(formula, task.assumptions), tactic, quick=True)
    return Step(reason, name_first(_abbreviated(task, formula), task.name), judgement, notes=notes)


def minimum_steps(
    session: Session,
    task: Task,
    solution: Solution,
    branches: Sequence[Branch],
    regions: Sequence[Sketch] = (),
) -> list[Step]:
    """The whole set of minimisers in each case, and that the cases leave nothing out."""
    steps = []
    for branch in branches:
        argmin = bind("argmin", task.name, task.objective, task.bounds, branch.members)
        is_sketched = regions and len(branch.places) == 1
        notes = _trends(session, task, branch, regions[branch.places[0]]) if is_sketched else []
        claim, reason = conditional(branch.condition, argmin), _CONCLUSIONS[branch.kind].format(_noun(task))
        reason = f"All {_noun(task)}s are equally good" if branch.members == TRUE else reason
        steps.append(_from_solution(session, task, solution, reason, claim, notes))
    if len(branches) > 1:
        covered = any_of(*(branch.condition for branch in branches))
        steps.append(Step("No case is left out", covered, judge(session, Claim(covered, task.assumptions))))
    return steps


def infimum_step(
    session: Session,
    task: Task,
    solution: Solution,
    branch: Branch,
    value: Term,
    legend: Legend | None = None,
) -> Step:
    def claim(objective: Term, least: Term) -> Term:
        attained = TRUE if branch.attained else FALSE
        return conditional(
            branch.condition, bind("infimum", task.name, objective, task.bounds, least, attained)
        )

    tactic = partial(_by_solution, solution, task)
    judgement = judge(session, Claim(claim(task.objective, value), task.assumptions), tactic, quick=True)
    shown, notes = legend or (value, ())
    letters = listed(
        [Prose(n.label if i else n.label.capitalize(), " ", *n.phrase) for i, n in enumerate(notes)]
    )
    reason = Prose(*letters, ", the conditional Bayes risk is") if notes else "The conditional Bayes risk is"
    return Step(reason, claim(task.abbreviation, shown), judgement)


def _trends(session: Session, task: Task, branch: Branch, sketch: Sketch) -> list[Row]:
    """Where the objective falls and rises, as the kernel found when it surveyed the region."""
    name, label = var(task.name), var(task.label)
    words = [(_TURNS if shape.scale else _TRENDS)[shape.sign] for _, shape in sketch.pieces]
    if words == [_TRENDS[-1], _TRENDS[1]] and branch.kind == Kind.CLOSED and sketch.center is None:
        cut = sketch.pieces[0][0].upper
        with suppress(Exhausted):
            inside = task.context(session).assuming(*sketch.conditions)
            if branch.point and inside.shows(relation(cut, "=", branch.point)):
                return [Row("since", [label, " falls up to this point, and rises beyond it"])]
    stretches: dict[str, list[Part]] = {}
    session.renew()
    with suppress(Exhausted):
        context = task.context(session).assuming(*sketch.conditions)
        for word, (span, _) in zip(words, sketch.pieces, strict=True):
            within = Span(tidy(context, span.lower), tidy(context, span.upper)).formula(task.name)
            stretches.setdefault(word, []).append(
                Prose("all ", name) if within == TRUE else name_first(within, task.name)
            )
    clauses = [Prose(f"{word} ", *in_words(spans)) for word, spans in stretches.items()]
    joined = [*listed(clauses[:-1]), ", and " * (len(clauses) > 1), *clauses[-1:]]
    rows = [Row("where", [label, " ", *joined])] if clauses else []
    if sketch.center is not None:
        rows.append(Row("elsewhere", [f"no {_noun(task)} beats its mirror image about ", sketch.center]))
    return rows
