"""Inequalities over an indexed family, and their cases of equality, by Lagrange's multipliers.

Once a multiple of each constraint is added, the gap is a sum with one term for each entry, and each term is
least at the same point. That is a claim about plain numbers, which is proved once and summed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..kernel import (
    ZERO,
    Fact,
    Head,
    NotShown,
    Term,
    all_of,
    any_of,
    conditions,
    conjuncts,
    derivative,
    negate,
    relation,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Index, by_monotonicity, context_of, gap_of, uses
from .families import Letters, inner_sums, signs_of_sums, whole_sums, with_signs
from .searcher import Attempt, Searcher
from .separation import Separated, multipliers_at, normalized, separations, stationary_points

_SHARE, _SCALAR_DEPTH = 0.3, 3
_INEQUALITIES = ("<", "<=", ">", ">=")


class Plan(NamedTuple):
    """`entry` is what the separated form's variable stands for, and `point` where its terms are least."""

    form: Separated
    entry: Term
    point: Term
    multipliers: list[Term]


def multiplier_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if "apply" not in goal.ops:
        return
    signed = whole_sums(goal) if goal.args[1] == ZERO and goal.args[0].op == "sum" else inner_sums(goal)
    if any(signs_of_sums(context.where_defined(goal), *signed)):
        yield partial(with_signs, prover, signed, prover.at(0), context, goal)
    if depth < 2:
        return
    if goal.op in _INEQUALITIES and "sum" in goal.ops:
        for family in _families(goal):
            yield partial(_by_multipliers, prover, context, goal, goal, family)
    elif goal.op == "=":  # perhaps a premise says that the least value is reached
        for premise in reversed(context.premises):
            if premise.op in ("<=", ">=", "=") and "sum" in premise.ops and not _is_constraint(premise):
                ops = ("<=", ">=") if premise.op == "=" else (negate(premise).op + "=",)
                for bound in (Term(op, premise.args) for op in ops):
                    for family in (each for each in _families(bound) if uses(goal, each)):
                        yield partial(_by_multipliers, prover, context, goal, bound, family)
    if goal.op in _INEQUALITIES and (places := _places(goal)):
        for fold in _stated_over(context, goal):
            for strictly in (True, False):
                then = partial(rules.with_instances, terms=places, tactic=partial(rules.directly, effort=1))
                yield partial(
                    rules.by_terms, context, goal, fold, strictly, partial(rules.directly, effort=0), then
                )


def by_multipliers(prover: Searcher, context: Context, goal: Term) -> Fact | None:
    """This method alone, for a caller who knows the claim to be about a best family."""
    with suppress(NotShown):
        if goal.op in ("and", "implies"):
            return rules.by_logic(context, goal, partial(by_multipliers, prover))
        for attempt in multiplier_attempts(prover, context, goal, 2):
            with suppress(NotShown):
                return attempt()
    return prover.search(context, goal, 1)


def _is_constraint(premise: Term) -> bool:
    return premise.op == "=" and any(
        fold.op == "sum" and fold.args[0].op == "apply" and "apply" not in value.ops
        for fold, value in (premise.args, premise.args[::-1])
    )


def _places(goal: Term) -> list[Term]:
    entries = (each for each in subterms(goal, inside_binders=False) if each.op == "apply")
    return list(dict.fromkeys(each.args[0] for each in entries if len(each.args) == 1))


def _stated_over(context: Context, goal: Term) -> list[Term]:
    """The sums of a family's own entries that a premise gives a value, if the goal has such an entry."""
    stated = (side for each in context.premises if _is_constraint(each) for side in each.args)
    return [fold for fold in stated if fold.op == "sum" and uses(goal, fold.args[0].data)]


def _families(bound: Term) -> list[Head]:
    """Those that stand inside a function or a power within a sum. One that is on one side only goes first."""
    found = dict.fromkeys(
        entry.data
        for fold in whole_sums(bound)
        for entry in subterms(fold)
        if entry.op == "apply" and entry.data.indexed and len(entry.args) == 1
    )
    if bound.ops.isdisjoint(("call", "pow", "div")):
        return []
    return sorted(found, key=lambda family: all(uses(side, family) for side in bound.args))[:3]


def _by_multipliers(prover: Searcher, context: Context, goal: Term, bound: Term, family: Head) -> Fact:
    def signed(inside: Context, _: Term) -> Fact | None:
        for plan in _plans(inside, bound, family):
            with suppress(NotShown):
                then = partial(_summed, prover, plan, bound)
                return with_signs(prover, (plan.entry, plan.point), then, inside, goal)
        return None

    with context.session.share(_SHARE):
        return with_signs(prover, inner_sums(bound), signed, context, goal)
    raise NotShown


def _plans(context: Context, bound: Term, family: Head) -> Iterator[Plan]:
    model = next(each for each in whole_sums(bound) if uses(each, family))
    index = Index(context.fresh("index", bound), *model.args[1:])
    name, entry = context.fresh("t", bound), index.entry(family)
    for form in separations(context, gap_of(bound), family, index, name):
        if form.gauge:
            moved = normalized(form.gauge, index, form.constraints[0].term, entry, name)
            yield from (Plan(form, moved, *found) for found in stationary_points(context, form))
            continue
        general, special = sorted(bound.args, key=lambda side: not uses(side, family))
        stated = _stated_point(general, special, family, index)
        if stated is not None and (multipliers := multipliers_at(context, form, stated)) is not None:
            yield Plan(form, entry, stated, multipliers)
        else:
            yield from (Plan(form, entry, *found) for found in stationary_points(context, form))


def _stated_point(general: Term, special: Term, family: Head, index: Index) -> Term | None:
    """If one side is the other at some value of the family, that value."""
    if general.op == "apply" and general.data == family and general.args[0].op == "var":
        return None if uses(special, family) else substitute(special, {general.args[0].data: var(index.name)})
    if general.op != special.op or len(general.args) != len(special.args):
        return None
    if general.op == "sum":
        return _stated_point(index.term_of(general), index.term_of(special), family, index)
    pairs = (pair for pair in zip(general.args, special.args, strict=True) if uses(pair[0], family))
    return next(filter(None, (_stated_point(*pair, family, index) for pair in pairs)), None)


def _excesses(plan: Plan, stationary: Term) -> Iterator[Term]:
    """Ways to write how far a term is above its least value. The first is free of the point's formula."""
    form, name = plan.form, plan.form.name
    active = [c.term for c, m in zip(form.constraints, plan.multipliers, strict=True) if m != ZERO]
    curved = [each for each in active if name in derivative(each, name).free]
    if len(curved) == len(active) == 1 or not curved:
        base = curved[0] if curved else var(name)
        slope = form.at(derivative(form.term, name) / derivative(base, name), stationary)
        yield form.term - form.at(form.term, stationary) - slope * (base - form.at(base, stationary))
    whole = form.lagrangian(plan.multipliers)
    yield whole - form.at(whole, plan.point)


def _summed(prover: Searcher, plan: Plan, bound: Term, context: Context, goal: Term) -> Fact | None:
    form, index = plan.form, plan.form.index
    inside = context.where_defined(goal)
    within = index.within(inside)
    stationary = var(within.fresh("s", form.term, var(form.name)))
    own = {form.name: plan.entry, stationary.data: plan.point}
    for excess in _excesses(plan, stationary):
        is_general = stationary.data in excess.free
        plain = Letters(within.free | excess.free)
        scalar, least = plain.of(excess), stationary if is_general else plain.of(plan.point)
        values = own | plain.values
        fold = index.total(substitute(scalar, values))
        with suppress(NotShown):
            enough = bound if len(bound.op) == 2 else Term(bound.op + "=", bound.args)
            known = inside.where_defined(fold)
            if not known.assuming(*signs_of_sums(known, *inner_sums(fold)), relation(fold, ">=", 0)).entails(
                enough, 2
            ):
                continue
            facts = [*plain.facts(within.premises, scalar.free), *_own_facts(within, scalar, own)]
            lemma = relation(scalar, ">=", 0)
            if goal != enough:
                lemma = all_of(lemma, any_of(relation(scalar, ">", 0), relation(var(form.name), "=", least)))
            fact = _about_numbers(prover, context_of(context.session, facts), lemma, form.name, least)
            return _concluded(prover, plan, fold, fact, values, context, goal)
    return None


def _own_facts(within: Context, scalar: Term, own: dict[str, Term]) -> Iterator[Term]:
    """The signs of the entry and of the point, and whatever else makes the excess defined."""
    for name in sorted(own.keys() & scalar.free):
        holding = (op for op in (">", "<", ">=", "<=") if within.entails(relation(own[name], op, 0)))
        yield from [relation(var(name), op, 0) for op in holding][:1]
    yield from (part for each in conditions(scalar) for part in conjuncts(each))


def _about_numbers(prover: Searcher, context: Context, lemma: Term, name: str, least: Term) -> Fact:
    """The excess is 0 at the point, and grows on each side of it."""
    with suppress(NotShown):
        return rules.directly(context, lemma, 1)
    wanted = lemma if lemma.op == ">=" else relation(lemma.args[0].args[0], ">", 0)
    sides = [relation(var(name), op, least) for op in ("<", ">", "=")]

    def on_one_side(inside: Context, goal: Term) -> Fact | None:
        if sides[2] in inside.premises:
            return prover.search(inside, goal, 1)
        side = 1 if sides[1] in inside.premises else -1
        growing = partial(
            by_monotonicity, name=name, anchor=least, side=side, tactic=prover.at(_SCALAR_DEPTH)
        )
        return rules.using(inside, goal, [wanted], growing, prover.at(0))

    with suppress(NotShown):
        return rules.by_cases(context, lemma, sides, on_one_side)
    return rules.need(context, lemma, prover.at(_SCALAR_DEPTH))


def _concluded(
    prover: Searcher,
    plan: Plan,
    fold: Term,
    fact: Fact,
    values: dict[str, Term],
    context: Context,
    goal: Term,
) -> Fact:
    """The lemma holds at each index, so the sum is >= 0; and if that is 0, each entry is at the point."""
    index, directly = plan.form.index, partial(rules.directly, effort=2)

    def from_lemma(within: Context, claim: Term) -> Fact:
        def applied(inside: Context, _: Term) -> Fact:
            return rules.instance(inside, fact, values, prover.at(1))

        return rules.using(within, claim, [substitute(fact.statement, values)], applied, directly)

    def at_the_point(inside: Context, _: Term) -> Fact:
        return rules.by_cases(inside, goal, [relation(fold, ">", 0), relation(fold, "<=", 0)], by_case)

    def by_case(inside: Context, _: Term) -> Fact:
        if relation(fold, ">", 0) in inside.premises:
            return directly(inside, goal)
        each = index.every(relation(plan.entry, "=", plan.point))
        return rules.using(inside, goal, [each], partial(rules.by_logic, tactic=from_lemma), finish)

    def finish(inside: Context, _: Term) -> Fact:
        """Under a gauge, a constraint on the family's own sum fixes what the normalising took away."""
        places = list(dict.fromkeys(place for each in (goal, *inside.premises) for place in _places(each)))
        at_places = partial(rules.with_instances, terms=places, tactic=directly)
        if not plan.form.gauge:
            return at_places(inside, goal)
        same = relation(index.total(plan.entry), "=", index.total(plan.point))
        return rules.using(inside, goal, [same], partial(rules.termwise, tactic=directly), at_places)

    then = directly if fact.statement.op == ">=" else at_the_point
    return rules.by_terms(context, goal, fold, False, from_lemma, then)
