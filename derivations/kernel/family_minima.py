"""The global minimum of a reduced program, by one multiplier for its constraint.

On reduced families the objective differs by a constant from the sum of term - multiplier*measure. So if some
reduced family makes each of those least, the minimisers are exactly the reduced families that do.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .context import Context
from .definedness import is_infinite
from .differentiation import derivative
from .extrema import Contender
from .facts import Shown, Tactic, holds, need_defined, need_premises, need_true, recorded, rule
from .families import lies_in, uses
from .intervals import Span, end_value, smooth_on
from .proofs import Conclusion
from .reductions import Lemma, Reduction, Role, Separation
from .session import NotShown
from .solutions import Part, Solution
from .terms import ZERO, Term, all_of, any_of, cases, relation, var


@dataclass(frozen=True)
class Optimum(Conclusion):
    """`parts` say at the generic index where an entry is best. If the infimum is finite, the entries of any
    minimising sequence tend there once reduced, and the minimisers are the reduced families that lie there.

    `point` is one of those, and `scores` the allowed family that it stands for. With a `level` instead,
    there is just one, and it is where the level is the same at every index; if `is_clipped`, an entry whose
    level would be higher rests at the span's lower end. `value` is the infimum.
    """

    premises: tuple[Term, ...]
    reduction: Reduction
    parts: tuple[Part, ...]
    lemmas: tuple[Lemma, ...]
    point: Term | None = None
    level: Term | None = None
    scores: Term | None = None
    value: Term | None = None
    is_clipped: bool = False

    @property
    def form(self) -> Separation:
        return self.reduction.form


def _knowing(
    context: Context, reduction: Reduction, hints: Sequence[Term], terms: Sequence[Term], tactic: Tactic
) -> Context:
    """The context with the hints, each of which is shown. The terms may vary with the index alone."""
    need_premises(context, reduction.premises)
    form, family = reduction.form, reduction.program.family
    for hint in hints:
        need_true(context, hint, tactic)
        context = context.assuming(hint)
    if context.free & {form.generic.name, form.name} or any(form.name in each.free for each in terms):
        raise NotShown
    if any(uses(each, family) for each in (*context.premises, *terms)):
        raise NotShown
    return context


def _feasible(
    context: Context, form: Separation, point: Term, multiplier: Term, tactic: Tactic
) -> list[Lemma]:
    if form.generic.name in multiplier.free or (form.total is None and multiplier != ZERO):
        raise NotShown
    if form.total is None:
        return []
    total = relation(form.generic.total(form.at(form.measure, point)), "=", form.total)
    return [Lemma(Role.FEASIBLE, need_true(context, total, tactic))]


def _rising_level(within: Context, form: Separation, tactic: Tactic) -> tuple[Term, Term, Lemma]:
    """The measure rises, and so does the level, which is the term's slope over the measure's. Then
    term - m*measure falls while the level is below m, and rises after that. Returns the smooth measure too.
    """
    name, span = form.name, Span(*form.span[:2])
    (inside, term), (_, measure) = (smooth_on(within, each, name, span) for each in (form.term, form.measure))
    for end, side, is_included in (
        (span.lower, 1, form.span.has_lower),
        (span.upper, -1, form.span.has_upper),
    ):
        for whole, smooth in ((form.term, term), (form.measure, measure)) if is_included else ():
            limit = end_value(within, smooth, name, end, side)
            need_true(within, relation(limit, "=", form.at(whole, end)), tactic)
    need_true(inside, relation(derivative(measure, name), ">", 0), tactic)
    ratio = inside.simplify(derivative(term, name) / derivative(measure, name))
    _, level = smooth_on(within, ratio, name, span)
    rising = need_true(inside, relation(inside.simplify(derivative(level, name)), ">", 0), tactic)
    return level, measure, Lemma(Role.RISING, rising)


@recorded
def at_equal_levels(
    context: Context,
    reduction: Reduction,
    point: Term,
    multiplier: Term,
    hints: Sequence[Term],
    tactic: Tactic,
) -> Optimum:
    """A reduced family inside the span, at which each rising level is the multiplier, is the minimiser."""
    form, known = reduction.form, _knowing(context, reduction, hints, (point, multiplier), tactic)
    within = form.generic.within(known)
    level, _, rising = _rising_level(within, form, tactic)
    need_defined(within, point)
    for each in lies_in(point, Span(*form.span[:2])):
        need_true(within, each, tactic)
    stationary = need_true(within, relation(form.at(level, point), "=", multiplier), tactic)
    lemmas = (rising, Lemma(Role.STATIONARY, stationary), *_feasible(known, form, point, multiplier, tactic))
    best = Contender(Span.at(point), form.at(form.lagrangian(multiplier), point))
    return Optimum(context.premises, reduction, (Part((), (best,)),), lemmas, point)


@recorded
def at_some_level(context: Context, reduction: Reduction, tactic: Tactic) -> Optimum:
    """The rising levels are equal at some reduced family, by the intermediate value theorem.

    At one end of the span they all have one limit, and the measures there fall short of the total. As the
    common level moves from there, the first entry to near the other end takes them past it.
    """
    form, size = reduction.form, reduction.program.size
    within = form.generic.within(_knowing(context, reduction, (), (), tactic))
    level, measure, rising = _rising_level(within, form, tactic)

    def common_limit(term: Term, side: int) -> Term | None:
        value = end_value(within, term, form.name, form.span[:2][side < 0], side)
        value = value if is_infinite(value) else within.simplify(value)
        return None if form.generic.name in value.free else value

    for side, short, past in ((1, "<", ">="), (-1, ">", "<=")):
        start, end = common_limit(measure, side), common_limit(measure, -side)
        if form.total is None or start is None or end is None or common_limit(level, side) is None:
            continue
        needs = [] if is_infinite(start) else [relation(size * start, short, form.total)]
        needs += [] if is_infinite(end) else [relation(end + (size - 1) * start, past, form.total)]
        if (is_infinite(end) or not is_infinite(start)) and holds(context, *needs):
            valley = Contender(Span(*form.span[:2]), None, level=level)
            return Optimum(context.premises, reduction, (Part((), (valley,)),), (rising,), level=level)
    raise NotShown


@recorded
def at_or_above_a_level(context: Context, reduction: Reduction, tactic: Tactic) -> Optimum:
    """Entries with a closed lower bound and a fixed sum form a compact set, where a strictly convex sum has
    one minimiser. The conditions of Karush, Kuhn and Tucker describe it. The sum implies any upper bound.
    """
    form, program = reduction.form, reduction.program
    within = form.generic.within(_knowing(context, reduction, (), (), tactic))
    lower, upper, has_lower, has_upper = form.span
    if form.gauge or form.total is None or not has_lower or lower != program.bounds.lower:
        raise NotShown
    need_true(context, relation(program.size * lower, "<", form.total), tactic)
    if not is_infinite(upper):
        room = form.total - (program.size - 1) * lower
        need_true(within, relation(room, "<=" if has_upper else "<", upper), tactic)
    level, _, rising = _rising_level(within, form, tactic)
    parts = (Part((), (Contender(Span(lower, upper), None, level=level),)),)
    return Optimum(context.premises, reduction, parts, (rising,), level=level, is_clipped=True)


@recorded
def entry_by_entry(
    context: Context,
    reduction: Reduction,
    solution: Solution,
    point: Term | None,
    multiplier: Term,
    hints: Sequence[Term],
    tactic: Tactic,
) -> Optimum:
    """The solution is that of term - multiplier*measure. Under a constraint, the point must meet it."""
    form, known = reduction.form, _knowing(context, reduction, hints, (point or ZERO, multiplier), tactic)
    within = form.generic.within(known)
    need_premises(within, solution.premises)
    problem = (form.name, form.lagrangian(multiplier), form.span.formula(form.name))
    if (solution.name, solution.objective, solution.domain) != problem:
        raise NotShown
    if point is None:
        if form.total is not None or multiplier != ZERO:
            raise NotShown
        return Optimum(context.premises, reduction, solution.parts, ())
    need_defined(within, point)
    is_best = any_of(*(all_of(*each.conditions, each.members(form.name)) for each in solution.parts))
    least = Lemma(Role.LEAST, need_true(within, form.at(is_best, point), tactic))
    lemmas = (least, *_feasible(known, form, point, multiplier, tactic))
    return Optimum(context.premises, reduction, solution.parts, lemmas, point)


@recorded
def with_scores(
    context: Context, optimum: Optimum, scores: Term, hints: Sequence[Term], tactic: Tactic
) -> Optimum:
    """An allowed family is a minimiser if the gauge alone sets it apart from the point."""
    need_premises(context, optimum.premises)
    form, program, point = optimum.form, optimum.reduction.program, optimum.point
    known, index = _knowing(context, optimum.reduction, hints, (scores,), tactic), form.generic
    if point is None:
        raise NotShown
    within = index.within(known)
    if form.gauge is None:
        need_true(within, relation(scores, "=", point), tactic)
        return replace(optimum, premises=context.premises, scores=scores)
    other = index._replace(name=within.fresh("other", scores, point, var(form.name)))
    theirs, their_point = (index.at(each, var(other.name)) for each in (scores, point))
    same = relation(form.gauge.moved(scores, their_point), "=", form.gauge.moved(theirs, point))
    need_true(other.within(within), same, tactic)
    for each in lies_in(scores, program.bounds):
        need_true(within, each, tactic)
    if program.total is not None:
        need_true(known, relation(index.total(scores), "=", program.total), tactic)
    return replace(optimum, premises=context.premises, scores=scores)


def least_term(optimum: Optimum) -> Term | None:
    """What an entry adds to the infimum, if that is finite and has a closed form."""
    if optimum.point is not None:
        return optimum.form.at(optimum.form.term, optimum.point)
    values = [(value, all_of(*part.conditions)) for part in optimum.parts if (value := part.best[0].value)]
    if len(values) < len(optimum.parts) or any(is_infinite(value) for value, _ in values):
        return None
    return values[0][0] if len(values) == 1 else cases(*values)


@recorded
def with_value(
    context: Context, optimum: Optimum, term: Term, value: Term, hints: Sequence[Term], tactic: Tactic
) -> Optimum:
    """The infimum is the constant plus what each entry adds, which is `term`."""
    need_premises(context, optimum.premises)
    form, least = optimum.form, least_term(optimum)
    known = _knowing(context, optimum.reduction, hints, (term, value), tactic)
    if least is None or form.generic.name in value.free:
        raise NotShown
    need_true(form.generic.within(known), relation(least, "=", term), tactic)
    need_true(known, relation(form.constant + form.generic.total(term), "=", value), tactic)
    return replace(optimum, premises=context.premises, value=value)


@rule("one multiplier")
def above_infimum(context: Context, optimum: Optimum) -> Shown:
    """At an allowed family, the objective is at least its infimum."""
    program = optimum.reduction.program
    need_premises(context, (*optimum.premises, *program.allowed(optimum.form.generic.name)))
    if optimum.value is None:
        raise NotShown
    parts = tuple(lemma.fact for lemma in (*optimum.reduction.lemmas, *optimum.lemmas))
    return Shown(relation(program.objective, ">=", optimum.value), parts=parts)
