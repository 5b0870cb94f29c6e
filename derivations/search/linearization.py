"""Claims about sums, and so about expectations, from one inequality between their terms.

The gap is replaced by its tangent in the sums, which is a single sum. That gives Markov's and Chebyshev's
inequalities, where the gap is linear, and Jensen's, where the tangent lies below a convex function.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ..kernel import (
    ZERO,
    Fact,
    NotShown,
    Term,
    add,
    bind,
    derivative,
    index_range,
    is_finite_fold,
    relation,
    replace,
    rewrite,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context
from .algebra_tactics import instances
from .searcher import AMPLE, Attempt, Searcher

_MOST_SHARES = 3


def outermost(term: Term, op: str = "sum") -> list[Term]:
    """Its finite sums that stand within no binder, the largest first."""
    found = (part for part in subterms(term, inside_binders=False) if part.op == op and is_finite_fold(part))
    return sorted(found, key=lambda part: -part.size)


def linearizations(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if goal.op != "!=" and "apply" in goal.ops:
        inside, forms = context.where_defined(goal), [goal]
        if any(
            part.args[1:] != each.args[1:] for each in outermost(goal) for part in outermost(each.args[0])
        ):
            forms.insert(
                0, relation(inside.simplify(goal.args[0] - goal.args[1]), goal.op, 0)
            )  # in another order
        for lemma in (lemma for form in forms for lemma in _tangents(inside, form, frozenset())):
            yield partial(_by_tangent, prover, depth, context, goal, lemma)


def _by_tangent(prover: Searcher, depth: int, context: Context, goal: Term, lemma: Term) -> Fact:
    """The lemma is the costly part, so first see that it would be enough."""
    with context.session.share(0.15, AMPLE):
        if context.where_defined(goal).assuming(lemma).entails(goal):
            each = partial(_for_one_term, prover, depth, lemma.args[0].data)
            return rules.using(context, goal, [lemma], partial(rules.termwise, tactic=each), prover.at(0))
    raise NotShown


def _for_one_term(prover: Searcher, depth: int, index: str, context: Context, goal: Term) -> Fact | None:
    """The sums that do not vary with the index are now just numbers."""
    if fact := prover.search(context, goal, 0):
        return fact
    inside = context.where_defined(goal)
    for lemma in _tangents(inside, goal, frozenset((index,))):
        with suppress(NotShown):
            return _by_tangent(prover, depth, context, goal, lemma)
    return as_numbers(prover, depth, context, goal)


def as_numbers(prover: Searcher, depth: int, context: Context, goal: Term) -> Fact:
    """Prove it for any values of its sums and entries, which can then be sampled and differentiated by."""
    signs = [relation(each, op, 0) for each in outermost(goal) for op in _sign_of(context, goal, each)]
    entries = [part for part in subterms(goal, inside_binders=False) if part.op == "apply"][::-1]

    def generalized(inside: Context, _: Term) -> Fact:
        return rules.by_generalizing(inside, goal, [*outermost(goal), *entries], prover.at(max(depth, 3)))

    def instantiated(inside: Context, _: Term) -> Fact:
        return rules.with_instances(inside, goal, instances(inside.where_defined(goal), goal), generalized)

    return rules.using(context, goal, signs, partial(rules.termwise, tactic=prover.at(0)), instantiated)


def _sign_of(context: Context, goal: Term, fold: Term) -> list[str]:
    inside = context.where_defined(goal)
    renamed = inside.fresh_binder(fold)
    within, is_filled = (
        inside.entering(renamed.data, index_range(renamed)),
        relation(fold.args[1], "<=", fold.args[2]),
    )
    holding = (op for op in (">", "<", ">=", "<=") if within.entails(relation(renamed.args[0], op, 0)))
    return [op for op in holding if len(op) == 2 or inside.entails(is_filled)][:1]


def _tangents(context: Context, goal: Term, moving: frozenset[str]) -> Iterator[Term]:
    """For each group of sums over one range that vary with `moving`, the claim about their tangent."""
    sums = [each for each in outermost(goal) if moving <= each.free]
    by_index = (
        [other for other in sums if (other.data, other.args[1:]) == (each.data, each.args[1:])]
        for each in sums
    )
    by_range = ([other for other in sums if other.args[1:] == each.args[1:]] for each in sums)
    for group in dict.fromkeys(map(tuple, (*by_index, *by_range))):
        yield from _tangents_in(context, goal, group)


def _tangents_in(context: Context, goal: Term, sums: tuple[Term, ...]) -> Iterator[Term]:
    gap, (_, lower, upper) = goal.args[0] - goal.args[1], sums[0].args
    letters = {context.fresh(f"sum#{place}", goal): each for place, each in enumerate(sums)}
    lettered, name = gap, context.fresh("k", goal)
    for letter, each in letters.items():
        lettered = replace(lettered, each, var(letter))

    def term_of(fold: Term) -> Term:
        return substitute(fold.args[0], {fold.data: var(name)})

    subgradient = partial(_as_subgradient, context)
    slopes = {
        each: substitute(rewrite(derivative(lettered, n), subgradient), letters)
        for n, each in letters.items()
    }
    if any(
        part.op == "cases" or part.data in ("abs", "max", "min")
        for part in subterms(lettered, inside_binders=False)
        if part.op in ("cases", "call")
    ):
        slopes = {
            each: context.simplify(slope) for each, slope in slopes.items()
        }  # a case may have removed the kink
    tangent = add(*(slope * term_of(each) for each, slope in slopes.items()))
    rest = gap - add(*(slope * each for each, slope in slopes.items()))
    divisors = [part.args[1] for part in subterms(gap, inside_binders=False) if part.op == "div"]
    shares = [term_of(each) / each for each in sums if each in divisors]
    shares += (
        term_of(fold) / value
        for premise in context.premises
        for fold, value in ((premise.args, premise.args[::-1]) if premise.op == "=" else ())
        if fold.op == "sum" and fold.args[1:] == (lower, upper) and "sum" not in value.ops and value != ZERO
    )
    shares.append(1 / (upper - lower + 1))
    for share in [ZERO] if context.constant(rest) == 0 else shares[:_MOST_SHARES]:
        body = tangent if share == ZERO else tangent + share * rest
        yield relation(bind("sum", name, body, lower, upper), goal.op, 0)


def _as_subgradient(context: Context, node: Term) -> Term:
    """g'(u) need not exist. In its place goes s(u), if it is assumed that g(v) >= g(u) + s(u)*(v - u)."""
    if node.op == "apply" and node.data.orders == (1,):
        for premise in (
            each for each in context.premises if each.op == "forall" and each.args[0].op == "forall"
        ):
            heads = list(dict.fromkeys(part.data for part in subterms(premise) if part.op == "apply"))
            if len(heads) == 2 and heads[0].name == node.data.name:
                return Term("apply", node.args, heads[1])
    return node
