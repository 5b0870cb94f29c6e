"""Proof steps for sums and products with symbolic bounds, and for claims about every integer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from ..kernel import fold_rules, rules
from ..kernel.context import Context
from ..kernel.definedness import index_range, is_finite_fold
from ..kernel.facts import Fact, Tactic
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
        plain = inside.simplify(goal.args[0] - goal.args[1])
        known = [fold for premise in inside.premises for fold in _folds(premise)]
        for fold, cut in _cuts(inside, _folds(plain), known)[:3]:
            then = partial(_split, fold, cut, prover.at(depth))
            yield partial(rules.rearranged, context, goal, then)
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


def _split(fold: Term, cut: Term, then: Tactic, context: Context, goal: Term) -> Fact:
    return fold_rules.by_splitting_range(context, goal, fold, cut, then)


def _cuts(context: Context, folds: list[Term], known: list[Term]) -> list[tuple[Term, Term]]:
    """Places strictly within a range at which another range starts or ends, or which an indicator picks."""
    found = []
    pairs = [*permutations(folds, 2), *((fold, other) for fold in folds for other in known)]
    places = [(fold, cut) for fold, other in pairs for cut in (other.args[2], other.args[1] - 1)]
    places += [(fold, at + shift) for fold in folds for at in _picked(fold) for shift in (0, -1)]
    for fold, cut in places:
        _, lower, upper = fold.args
        inner = (is_integer(cut), relation(lower - 1, "<=", cut), relation(cut, "<=", upper))
        at_an_end = any(context.constant(cut - end) == 0 for end in (lower - 1, upper))
        if not at_an_end and all(map(context.shows, inner)) and (fold, cut) not in found:
            found.append((fold, cut))
    return found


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
