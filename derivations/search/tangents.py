"""A sum of convex terms lies above its tangent, so it is least where a premise balances the terms' slopes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel import (
    Fact,
    NotShown,
    Term,
    absolute,
    derivative,
    index_range,
    indicator,
    relation,
    rewrite,
    rules,
    substitute,
    var,
)
from ..kernel.rules import Context
from .families import whole_sums
from .searcher import Attempt, Searcher

_SHARE = 0.2


def tangent_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    """For a goal whose lower side is its upper side at some value of one variable."""
    if depth < 2 or goal.op not in ("<=", ">=") or not {"sum", "apply"} <= goal.ops:
        return
    low, high = goal.args if goal.op == "<=" else goal.args[::-1]
    for name in sorted(high.free - low.free):
        folds = [each for each in whole_sums(high) if name in each.free]
        place = _value_of(name, high, low)
        if (
            len(folds) == 1
            and place
            and any("sum" in p.ops and place.free <= p.free for p in context.premises)
        ):
            yield partial(_by_tangents, prover, context, goal, folds[0], name, place)


def _value_of(name: str, general: Term, special: Term) -> Term | None:
    if general == var(name):
        return special
    if general.op != special.op or len(general.args) != len(special.args):
        return None
    pairs = (pair for pair in zip(general.args, special.args, strict=True) if name in pair[0].free)
    return next(filter(None, (_value_of(name, *pair) for pair in pairs)), None)


def _one_sided(context: Context, term: Term, name: str, side: int) -> Term:
    """The slope to this side. That of abs(u) depends, where u is 0, on the way that u moves."""

    def with_indicators(node: Term) -> Term:
        if node.op != "div" or node.args[1] != absolute(node.args[0]):
            return node
        inner = context.simplify(node.args[0])
        is_rising = context.entails(relation(side * derivative(inner, name), ">", 0))
        return 2 * indicator(relation(inner, ">=" if is_rising else ">", 0)) - 1

    return rewrite(derivative(term, name), with_indicators)


def _by_tangents(prover: Searcher, context: Context, goal: Term, fold: Term, name: str, place: Term) -> Fact:
    sides = {relation(var(name), ">=", place): 1, relation(var(name), "<=", place): -1}

    def on_one_side(inside: Context, _: Term) -> Fact:
        side = next(side for condition, side in sides.items() if condition in inside.premises)
        known = inside.where_defined(goal)
        renamed = known.fresh_binder(fold)
        term, within = renamed.args[0], known.entering(renamed.data, index_range(renamed))
        for slope in dict.fromkeys(_one_sided(within, term, name, each) for each in (side, -side)):
            height, rise = (substitute(each, {name: place}) for each in (term, slope))
            excess = renamed.with_args((term - height - (var(name) - place) * rise, *fold.args[1:]))
            if known.assuming(relation(excess, ">=", 0)).entails(goal, 2):
                return rules.by_terms(
                    inside, goal, excess, False, prover.at(2), partial(rules.directly, effort=2)
                )
        raise NotShown

    with context.session.share(_SHARE):
        return rules.by_cases(context, goal, list(sides), on_one_side)
    raise NotShown
