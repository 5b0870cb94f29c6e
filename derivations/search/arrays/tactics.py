"""Which of the kernel's rules to try on a goal with arrays, or in a context with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel import (
    DERIVATIVE_OPS,
    ONE,
    Fact,
    NotShown,
    Term,
    has_arrays,
    literal,
    matrices,
    negate,
    relation,
    rules,
    subterms,
)
from ...kernel.rules import Context, Tactic
from ..congruence import congruence_attempts
from ..searcher import AMPLE, Attempt, Searcher
from .abstraction import as_numbers, is_about_sums
from .lemmas import proposals

_SHARE_OF_A_LEMMA = 0.04


def array_attempts(searcher: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    same = searcher.at(depth)
    if goal in context.premises:
        yield partial(rules.by_premise, context, goal)
    if not has_arrays(goal):
        numbers = context.keeping(lambda premise: not has_arrays(premise))
        yield partial(_found, searcher.at(0 if goal.ops & {"sum", "apply"} else min(depth, 1)), numbers, goal)
    if goal.op in ("and", "iff", "implies", "forall") or (goal.op == "not" and negate(goal.args[0]) != goal):
        yield partial(rules.by_logic, context, goal, same)
        return
    if any(each.ops & DERIVATIVE_OPS for each in (goal, *context.premises)):
        yield partial(rules.by_differentiating, context, goal, partial(_without_derivatives, searcher, depth))
        if not any("apply" in each.ops for each in (goal, *context.premises)):
            return
    yield from _algebra_attempts(searcher, context, goal, depth)


def _found(tactic: Tactic, context: Context, goal: Term) -> Fact:
    if fact := tactic(context, goal):
        return fact
    raise NotShown


def _without_derivatives(searcher: Searcher, depth: int, context: Context, goal: Term) -> Fact | None:
    """The derivatives that are left are those of unknown functions."""
    if not any(each.ops & DERIVATIVE_OPS for each in (goal, *context.premises)):
        return searcher.search(context, goal, depth)
    for attempt in _algebra_attempts(searcher, context, goal, depth):
        with suppress(NotShown):
            return attempt()
    return None


def _within_share(context: Context, attempt: Attempt) -> Fact:
    with context.session.share(_SHARE_OF_A_LEMMA, AMPLE):
        return attempt()
    raise NotShown


def _algebra_attempts(searcher: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    same, numbers = searcher.at(depth), searcher.at(min(depth, 1))
    algebra = partial(rules.by_matrix_algebra, context, goal)
    yield partial(algebra, (), 1, searcher.at(0))
    if not depth:
        return
    if goal.op == "definite":
        yield partial(rules.by_quadratic_form, context, goal, same)
    elif goal.op == "or":
        yield from (partial(rules.by_logic, context, goal, same, place) for place in range(len(goal.args)))
    elif goal.op in ("!=", ">") and goal.args[0].op == "det":
        if _may_be_definite(searcher, context, goal.args[0].args[0]):
            yield partial(rules.by_definiteness, context, goal, same)
        if goal.op == "!=" and not any(
            each.op in ("<", "<=") and has_arrays(each) for each in context.premises
        ):
            yield from _entry_attempts(context, goal, same)
            return  # without a bound on some norm, the inequalities below say nothing of a determinant
    elif goal.op == "=" and goal.args[0].op == "det" and negate(goal) not in context.premises:
        yield partial(rules.by_cases, context, goal, [goal, negate(goal)], searcher.at(0))
    if depth > 1 and "sum" in goal.ops:
        yield from congruence_attempts(searcher, context, goal, depth)
    if depth > 1 and "sum" in goal.ops and is_about_sums(goal):
        yield partial(as_numbers, context, goal, searcher.at(depth + 1))
    if depth > 1 and goal.op == "=":
        yield partial(algebra, (), 2, numbers)
    with suppress(NotShown, RecursionError):
        for lemmas in proposals(context, goal):
            yield partial(_within_share, context, partial(algebra, lemmas, 1, numbers))
    yield from _entry_attempts(context, goal, same)
    if depth > 1:
        yield from (
            partial(rules.by_cases, context, goal, each, same) for each in _empty_or_not(context, goal)
        )
    if depth > 2:
        yield partial(algebra, (), 3, same)


def _may_be_definite(searcher: Searcher, context: Context, matrix: Term) -> bool:
    has_a_reason = "add" in matrix.ops or any(each.op in ("definite", "forall") for each in context.premises)
    return has_a_reason and bool(
        searcher.search(context, relation(matrix, "=", matrices.transpose(matrix)), 0)
    )


def _entry_attempts(context: Context, goal: Term, tactic: Tactic) -> Iterator[Attempt]:
    if all(literal(size) is not None for size in matrices.sizes_in((goal, *context.premises))):
        yield partial(rules.by_entries, context, goal, tactic)


def _empty_or_not(context: Context, goal: Term) -> Iterator[list[Term]]:
    """The first sum of which it is not known whether it has a term."""
    for fold in (part for part in subterms(goal, inside_binders=False) if part.op == "sum"):
        _, lower, upper = fold.args
        filled = relation(ONE, "<=", upper) if lower == ONE else relation(lower, "<=", upper)
        if "oo" not in filled.ops and not (context.entails(filled) or context.entails(negate(filled))):
            yield [filled, negate(filled)]
            return
