"""Where the sides of a claim have one form, compares just the parts in which they differ."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel import SCALAR, Fact, NotShown, Term, dimensions, is_finite_fold, relation, rewrite, rules
from ..kernel.rules import Context
from .searcher import AMPLE, Attempt, Searcher

_OPS = {"=": ("=",), "<=": ("<=", ">="), ">=": (">=", "<=")}


def _differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of parts, each within the one before, outside which the terms are the same."""
    left, right = (
        rewrite(side, lambda part: part.args[0] if part.op == "named" else part) for side in (left, right)
    )
    while (left.op, len(left.args)) == (right.op, len(right.args)):
        if left.op not in ("add", "mul", "neg", "div", "pow") and (
            left.op != "call" or left.data != right.data
        ):
            return
        pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if rules.with_equal(a, b, b) != b]
        if len(pairs) != 1:
            return
        left, right = pairs[0]
        yield left, right


def _are_parallel(left: Term, right: Term) -> bool:
    return left.op == right.op == "sum" and is_finite_fold(left) and left.args[1:] == right.args[1:]


def congruence_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if goal.op not in _OPS:
        return
    if _are_parallel(*goal.args):
        yield partial(_within_share, context, partial(rules.termwise, context, goal, prover.at(depth)))
    for left, right in list(_differences(*goal.args))[-1:]:
        if "sum" not in left.ops | right.ops:
            return
        for op in _OPS[goal.op] if dimensions(left) == dimensions(right) == SCALAR else ():
            lemma = relation(left, op, right)
            yield partial(_within_share, context, partial(_from_lemma, prover, depth, context, goal, lemma))


def _within_share(context: Context, attempt: Attempt) -> Fact:
    with context.session.share(0.05, AMPLE):
        return attempt()
    raise NotShown


def _from_lemma(prover: Searcher, depth: int, context: Context, goal: Term, lemma: Term) -> Fact:
    """The lemma is the costly part, so first see that it would be enough."""
    inside = context.where_defined(goal)
    if prover.fails_with_tables(inside, lemma) or not prover.search(inside.assuming(lemma), goal, 0):
        raise NotShown
    return rules.using(context, goal, [lemma], prover.at(depth), prover.at(0))
