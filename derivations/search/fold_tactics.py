"""Proof steps for sums and products with symbolic bounds, and for claims about every integer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from ..kernel import fold_rules, rules
from ..kernel.context import Context
from ..kernel.definedness import index_range, is_finite_fold
from ..kernel.terms import ONE, RELATIONS, ZERO, Term, is_integer, relation, substitute, subterms, var

if TYPE_CHECKING:
    from .prover import Attempt, Prover

_FIRST_INTEGERS = (10, 7, 6, 5, 4, 3, 2, 1, 0, -1)


def _folds(term: Term) -> list[Term]:
    return [part for part in subterms(term, inside_binders=False) if is_finite_fold(part)]


def fold_attempts(prover: Prover, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside, deeper = context.where_defined(goal), prover.at(depth - 1)
    folds = _folds(goal)
    if folds:
        yield partial(fold_rules.termwise, context, goal, deeper)
        if lemmas := _term_bounds(inside, goal, folds):
            yield partial(rules.using, context, goal, lemmas, deeper, deeper)
        for triple in _squares_between(inside, goal):
            yield partial(fold_rules.by_cauchy_schwarz, context, goal, triple, prover.at(0))
        if plan := _range_plan(inside, goal):
            yield partial(fold_rules.by_splitting_ranges, context, goal, plan, prover.at(0))
        for fold in folds:
            if fold.args[0].op == fold.op:
                yield partial(fold_rules.by_swapping, context, goal, fold, prover.at(min(depth - 1, 1)))
    for name in sorted(goal.free) if depth > 1 else ():
        if is_integer(var(name)) in inside.premises and not _is_induction_step(inside, goal, name):
            first = next(
                (n for n in _FIRST_INTEGERS if inside.entails(relation(var(name), ">=", n), 0)), None
            )
            if first is not None:
                yield partial(
                    fold_rules.by_induction, context, goal, name, first, prover.at(min(depth - 1, 3))
                )


def _is_induction_step(context: Context, goal: Term, name: str) -> bool:
    return any(p.op == goal.op and substitute(p, {name: var(name) + 1}) == goal for p in context.premises)


def _range_plan(context: Context, goal: Term) -> dict[Term, list[Term]]:
    """For each fold, the places strictly within it where another range starts or ends, or an indicator switches."""
    relations = (each for each in (goal, *context.premises) if each.op in RELATIONS and _folds(each))
    plain = (context.simplify(each.args[0] - each.args[1]) for each in relations)
    folds = list(dict.fromkeys(fold for term in plain for fold in _folds(term)))
    places = [at for fold in folds for at in (fold.args[2], fold.args[1] - 1)]
    places += [at + shift for fold in folds for at in _picked(fold) for shift in (0, -1)]
    places = list(dict.fromkeys(context.simplify(at) for at in places if context.shows(is_integer(at))))
    plan = {}
    for fold in folds:
        cuts: list[Term] = []
        _, lower, upper = fold.args
        for at in sorted(
            places, key=lambda at: sum(context.entails(relation(other, "<=", at)) for other in places)
        ):
            ordered = (relation(cuts[-1] if cuts else lower - 1, "<=", at), relation(at, "<=", upper))
            if all(map(context.entails, ordered)) and all(
                context.constant(at - end) != 0 for end in (lower - 1, upper)
            ):
                cuts.append(at)
        if cuts:
            plan[fold] = cuts
    return plan


def _squares_between(context: Context, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Sums of f, g and h over one range with g**2 = f*h, where f may also be 1."""
    sums = [fold for fold in _folds(context.simplify(goal.args[0] - goal.args[1])) if fold.op == "sum"]
    for middle in sums if goal.op != "=" else ():
        others = [
            each
            for each in sums
            if each != middle and (each.data, each.args[1:]) == (middle.data, middle.args[1:])
        ]
        for first, last in combinations([middle.with_args((ONE, *middle.args[1:])), *others], 2):
            if context.constant(middle.args[0] ** 2 - first.args[0] * last.args[0]) == 0:
                yield first, middle, last


def _picked(fold: Term) -> list[Term]:
    """The terms that the body's conditions compare with the index."""
    found = []
    for part in subterms(fold.args[0], inside_binders=False):
        if part.op in RELATIONS and fold.data in part.free:
            gap = part.args[0] - part.args[1]
            at_zero = substitute(gap, {fold.data: ZERO})
            found.append(at_zero / (at_zero - substitute(gap, {fold.data: ONE})))
    return found


def _term_bounds(context: Context, goal: Term, folds: list[Term]) -> list[Term]:
    """That a sum has the sign of its terms, for the sums whose terms plainly have one."""
    lemmas = []
    for fold in folds if goal.op != "=" else ():
        renamed = context.fresh_binder(fold)
        within = context.entering(renamed.data, index_range(renamed))
        for op in (">", "<", ">=", "<=") if fold.op == "sum" else ():
            lemma = relation(fold, op, 0)
            if within.entails(relation(renamed.args[0], op, 0)) and (
                len(op) == 2 or context.entails(relation(fold.args[1], "<=", fold.args[2]))
            ):
                lemmas += [] if lemma in context.premises or lemma == goal else [lemma]
                break
    return lemmas
