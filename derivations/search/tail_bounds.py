"""Markov's inequality for any function h of what an event compares: h(u) >= h(c) wherever u passes c.

The square gives Chebyshev's inequality, and a function that the claim averages gives Chernoff's and its kin.
Jensen's inequality for exp and log, and the triangle inequality, are likewise sums of one plain inequality.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ..kernel import (
    ONE,
    TRUE,
    Fact,
    NotShown,
    Term,
    absolute,
    bind,
    exp,
    index_range,
    indicator,
    log,
    mul,
    relation,
    replace,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, context_of
from .linearization import outermost
from .searcher import AMPLE, Attempt, Searcher

_ORDERS = ("<", "<=", ">", ">=")
_WEIGHT, _SIZE, _LEVEL = map(var, ("weight#", "size#", "level#"))
_EXCESSES = {
    "abs": [_WEIGHT * (absolute(_SIZE) - _SIZE), _WEIGHT * (absolute(_SIZE) + _SIZE)],
    "exp": [_WEIGHT * (exp(_SIZE) - 1 - _SIZE)],
    "log": [_WEIGHT * (_SIZE - 1 - log(_SIZE))],
}


class _Tail(NamedTuple):
    """A sum of weight*Indicator(event). The event is in the letters, for which `values` has the terms."""

    fold: Term
    event: Term
    values: dict[str, Term]

    def summed(self, body: Term) -> Term:
        return bind("sum", self.fold.data, substitute(body, self.values), *self.fold.args[1:])


def tail_attempts(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    if goal.op not in _ORDERS or not {"sum", "cases", "apply"} <= goal.ops:
        return
    inside = context.where_defined(goal)
    for tail in _tails(inside, goal):
        inner = indicator(tail.event)
        for height, share in product(_heights(goal, tail), (inner, 1 - inner)):
            excess = _WEIGHT * (height - substitute(height, {_SIZE.data: _LEVEL}) * share)
            yield partial(_by_excess, prover, context, goal, tail, height, excess)


def mean_attempts(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """For abs of a multiple of a sum, and for exp or log of a weighted mean."""
    if goal.op not in _ORDERS or not {"sum", "call", "apply"} <= goal.ops:
        return
    for part in subterms(goal, inside_binders=False):
        if part.op != "call" or part.data not in _EXCESSES or not (folds := outermost(mean := part.args[0])):
            continue
        fold = context.where_defined(goal).fresh_binder(folds[0])
        body = fold.args[0]
        weight = substitute(folds[1].args[0], {folds[1].data: var(fold.data)}) if folds[1:] else ONE
        entry = context.simplify(body / weight)
        size = entry if part.data == "abs" else entry - mean if part.data == "exp" else entry / mean
        terms = _Tail(fold, TRUE, {_WEIGHT.data: weight, _SIZE.data: size, _LEVEL.data: ONE})
        yield partial(_by_excess, prover, context, goal, terms, _SIZE, *_EXCESSES[part.data])


def _factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def _tails(context: Context, goal: Term) -> Iterator[_Tail]:
    for fold in map(context.fresh_binder, outermost(goal)):
        factors = _factors(fold.args[0])
        for factor in (each for each in factors if each.op == "cases" and each == indicator(each.args[1])):
            event = factor.args[1]
            moving = [fold.data in side.free for side in event.args]
            if event.op in _ORDERS and sum(moving) == 1:
                letters = [_SIZE if moves else _LEVEL for moves in moving]
                values = {letter.data: side for letter, side in zip(letters, event.args, strict=True)}
                weight = mul(*(each for each in factors if each != factor))
                yield _Tail(fold, event.with_args(letters), values | {_WEIGHT.data: weight})


def _heights(goal: Term, tail: _Tail) -> list[Term]:
    """The functions of the size that the goal's other sums average, and then the size and its square."""
    found = []
    for other in (each for each in outermost(goal) if each.args[1:] == tail.fold.args[1:]):
        factors = _factors(substitute(other.args[0], {other.data: var(tail.fold.data)}))
        averaged = mul(*(each for each in factors if each != tail.values[_WEIGHT.data]))
        height = replace(averaged, tail.values[_SIZE.data], _SIZE)
        if _SIZE.data in height.free and tail.fold.data not in height.free and "cases" not in height.ops:
            found.append(height)
    found += (
        _SIZE ** part.args[1] for part in subterms(goal) if part.op == "pow" and part.args[1].op == "num"
    )
    return list(dict.fromkeys((*found, _SIZE**2, _SIZE)))


def _by_excess(
    prover: Searcher, context: Context, goal: Term, tail: _Tail, height: Term, *excesses: Term
) -> Fact:
    """That an excess is never negative is a claim about three numbers, which is proved once and summed."""
    inside, lemmas = (
        context.where_defined(goal),
        {relation(tail.summed(each), ">=", 0): each for each in excesses},
    )
    within = inside.entering(tail.fold.data, index_range(tail.fold)).instantiated([var(tail.fold.data)])
    signs = [relation(each, ">=", 0) for each in (_WEIGHT, _SIZE, _LEVEL, -_LEVEL, height)]
    signs.append(relation(_LEVEL, ">", 0))

    def summed(at: Context, lemma: Term) -> Fact:
        fact = rules.need(numbers, relation(lemmas[lemma], ">=", 0), prover.at(2))

        def for_one_term(one: Context, claim: Term) -> Fact:
            index = var(min(claim.free - inside.free - goal.free))
            values = {name: substitute(each, {tail.fold.data: index}) for name, each in tail.values.items()}
            return rules.instance(one, fact, values, prover.at(0))

        return rules.termwise(at, lemma, for_one_term)

    with context.session.share(0.05, AMPLE):
        known = [each for each in signs if within.entails(substitute(each, tail.values), 0)]
        numbers = context_of(context.session, (*known, *(p for p in inside.premises if _is_about(p, height))))
        is_true = not any(prover.fails_with_tables(numbers, relation(each, ">=", 0)) for each in excesses)
        if is_true and inside.assuming(*lemmas).entails(goal):
            return rules.using(context, goal, list(lemmas), summed, prover.at(0))
    raise NotShown


def _is_about(premise: Term, height: Term) -> bool:
    """Whether it bears on the function's parameters, or is said of an unknown function at all reals."""
    if "sum" in premise.ops:
        return False
    return not premise.free.isdisjoint(height.free) or (not premise.free and "apply" in height.ops)
