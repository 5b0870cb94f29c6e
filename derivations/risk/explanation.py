"""The steps that explain a minimum: the derivative, the stationary point, and why nothing does better."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise

from ..errors import InputError
from ..kernel import (
    FALSE,
    TRUE,
    Exhausted,
    Fact,
    NotShown,
    Session,
    Span,
    Term,
    all_of,
    any_of,
    bind,
    conjuncts,
    diff,
    iff,
    implies,
    relation,
    rewrite,
    rules,
    substitute,
    var,
)
from ..kernel.rules import Context, Solution, Undetermined, restated
from ..notation.sympy_bridge import from_sympy, to_sympy
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..report.page import Row, listed
from ..search.minimum_search import Region
from ..search.tidy import tidy
from ..support.defaults import DEFAULT_BUDGET
from .branches import Branch, Kind
from .task import Task

_CONCLUSIONS = {
    Kind.CLOSED: "No other score does as well, so this is the unique global minimum",
    Kind.IMPLICIT: "The slope changes sign once, so this equation has one solution, the global minimum",
    Kind.SET: "These scores are equally good, and all others do worse",
    Kind.UNATTAINED: "Every score can be improved on",
}
_SHARES = 5
_TRENDS = {-1: "falls for", 0: "is flat for", 1: "rises for"}
_TURNS = {1: "falls, then rises, for", -1: "rises, then falls, for"}


def _abbreviated(task: Task, formula: Term) -> Term:
    return rewrite(formula, lambda node: task.abbreviation if node == task.objective else node)


def _given(condition: Term, formula: Term) -> Term:
    return formula if condition == TRUE else implies(condition, formula)


def checked(session: Session, task: Task, reason: str, formula: Term, given: Term = TRUE) -> Step:
    """A step that is not worth a long search. It is claimed only where `given` holds."""
    claim, (premise, conclusion) = formula, formula.args if formula.op == "implies" else (TRUE, TRUE)
    if (
        premise.op == "="
        and premise.args[0] == var(task.name)
        and task.name not in premise.args[1].free | given.free
    ):
        claim = substitute(conclusion, {task.name: premise.args[1]})  # the same claim, with one variable less
    whole = session.budget
    session.budget = max(whole // _SHARES, min(whole, DEFAULT_BUDGET // _SHARES))
    try:
        judgement = judge(session, Claim(claim, (*task.assumptions, *conjuncts(given))), quick=True)
    finally:
        session.budget = whole
    notes = [Row("if", [given])] if given != TRUE else []
    return Step(reason, _abbreviated(task, formula), judgement, notes=notes)


def sympy_derivative(term: Term, name: str) -> Term | None:
    import sympy

    variable = sympy.Symbol(name, real=True)
    with suppress(InputError, OverflowError):
        return from_sympy(sympy.diff(to_sympy(term, {name: variable}), variable)).term
    return None


def derivative_steps(session: Session, task: Task) -> Iterator[Step]:
    """sympy's derivative on each smooth piece, where the kernel confirms it."""
    session.renew()
    try:
        context = task.context(session)
        kinks = task.landscape(session).kinks(context)
        spans = [Span(*ends) for ends in pairwise((task.domain.lower, *kinks, task.domain.upper))]
        formulas = [span.formula(task.name) for span in spans]
        bodies = [
            tidy(context.assuming(each), task.objective) if kinks else task.objective for each in formulas
        ]
    except (NotShown, Undetermined, Exhausted):
        return
    for within, body in zip(formulas, bodies, strict=True):
        if (slope := sympy_derivative(body, task.name)) is not None:
            claim = relation(diff(task.objective, task.name), "=", slope)
            if is_established(step := checked(session, task, "Differentiate", claim, within)):
                yield step


def stationary_steps(session: Session, task: Task, branches: Sequence[Branch]) -> Iterator[Step]:
    """For each minimiser that varies and has a closed form, that the derivative vanishes there."""
    vanishes = relation(diff(task.objective, task.name), "=", 0)
    for branch in branches:
        if branch.kind == Kind.CLOSED and branch.point and branch.point.free and not branch.is_thin:
            given = all_of(*conjuncts(branch.condition), *conjuncts(task.bounds))
            forms = [
                *([iff(vanishes, branch.members)] if given == TRUE else []),
                implies(branch.members, vanishes),
            ]
            steps = (checked(session, task, "Solve for the stationary point", form, given) for form in forms)
            yield from islice(filter(is_established, steps), 1)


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
    return Step(reason, _abbreviated(task, formula), judgement, notes=notes)


def minimum_steps(
    session: Session,
    task: Task,
    solution: Solution,
    branches: Sequence[Branch],
    regions: Sequence[Region] = (),
) -> list[Step]:
    """The whole set of minimisers in each case, and that the cases leave nothing out."""
    steps = []
    for branch in branches:
        argmin = bind("argmin", task.name, task.objective, task.bounds, branch.members)
        notes = _trends(task, regions[branch.places[0]]) if regions and len(branch.places) == 1 else []
        reason = _CONCLUSIONS[branch.kind] if regions else "The minimisers of the weighted risk follow"
        steps.append(_from_solution(session, task, solution, reason, _given(branch.condition, argmin), notes))
    if len(branches) > 1:
        covered = any_of(*(branch.condition for branch in branches))
        steps.append(Step("No case is left out", covered, judge(session, Claim(covered, task.assumptions))))
    return steps


def infimum_step(session: Session, task: Task, solution: Solution, branch: Branch, value: Term) -> Step:
    infimum = bind(
        "infimum", task.name, task.objective, task.bounds, value, TRUE if branch.attained else FALSE
    )
    return _from_solution(session, task, solution, "The Bayes risk", _given(branch.condition, infimum))


def _trends(task: Task, region: Region) -> list[Row]:
    """Where the objective falls and rises, as the kernel found when it surveyed the region."""
    stretches: dict[str, list[Term]] = {}
    with suppress(Exhausted):
        for span, shape in region.pieces:
            lower, upper = (tidy(region.context, end) for end in span[:2])
            word = (_TURNS if shape.scale else _TRENDS)[shape.sign]
            stretches.setdefault(word, []).append(Span(lower, upper).formula(task.name))
    rows = [
        Row(f"{task.label} {word}", [f"all {task.name}"] if spans == [TRUE] else listed(spans))
        for word, spans in stretches.items()
    ]
    if region.center is not None:
        rows.append(Row("elsewhere", ["no score beats its mirror image about ", region.center]))
    return rows
