"""Proofs about an objective's slope on one piece of a variable's range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ..kernel import ONE, ZERO, Fact, NotShown, Term, mul, relation, rules, substitute, subterms, var
from ..kernel.rules import NEGATIVE, POSITIVE, Context, by_monotonicity
from .comparisons import DEPTH
from .decision import prover_of
from .factor_queries import factored


def tactic_for(name: str, pivot: str | None, context: Context, goal: Term) -> Fact | None:
    """The prover, after some ideas of its own. `pivot` is the parameter in which the slope is linear."""
    prover = prover_of(context.session)
    with suppress(NotShown):
        return rules.directly(context, goal, 1)
    if name in goal.free and goal.op in ("<", ">") and goal.args[1] == ZERO:
        for attempt in (_by_level, _by_offset):
            with suppress(NotShown), context.session.share(0.1):
                return attempt(name, pivot, context, goal)
    if name in goal.free and goal.op == "or" and [part.op for part in goal.args] == ["!=", ">"]:
        with suppress(NotShown):
            return _by_bend(name, context, goal)
    return prover.search(context, goal, DEPTH)


def _ends(name: str, context: Context) -> Iterator[tuple[Term, int]]:
    """The variable's bounds, the latest first, each with the side of it that the variable is on."""
    for premise in reversed(context.premises):
        if premise.op == "<" and var(name) in premise.args:
            is_above = premise.args[1] == var(name)
            if name not in (end := premise.args[not is_above]).free:
                yield end, 1 if is_above else -1


def _by_offset(name: str, _pivot: str | None, context: Context, goal: Term) -> Fact:
    """Measured from an end that is a logarithm, the exponentials become algebraic."""
    for end, _ in _ends(name, context):
        if any(part.op == "call" and part.data != "tan" for part in subterms(end)):
            with suppress(NotShown):
                return rules.by_offset(context, goal, name, end, prover_of(context.session).at(0))
    raise NotShown


def _by_level(name: str, pivot: str | None, context: Context, goal: Term) -> Fact:
    """The slope is a positive scale times a monotone level, which has the right sign at one end."""
    prover, slope = prover_of(context.session), goal.args[0]
    scales = [ONE]
    if pivot in slope.free:
        negative, positive = (substitute(slope, {pivot: end}) for end in (ZERO, ONE))
        scales.insert(0, negative - positive)
    for scale in scales:
        sign = prover.sampled_signs(context, scale)
        if sign in (NEGATIVE, POSITIVE):
            with suppress(NotShown):
                factor = ONE if scale == ONE else 1 / context.simplify(scale if sign == POSITIVE else -scale)
                return rules.rearranged(context, goal, partial(_from_an_end, name), factor)
    raise NotShown


def _from_an_end(name: str, context: Context, goal: Term) -> Fact | None:
    for end, side in _ends(name, context):
        with suppress(NotShown):
            return by_monotonicity(context, goal, name, end, side, _simply)
    return None


def _simply(context: Context, goal: Term) -> Fact | None:
    """Without search, and first without the premises about other variables, which only slow it down."""
    prover = prover_of(context.session)
    narrow = context.keeping(lambda premise: premise.free <= goal.free)
    return prover.search(narrow, goal, 0) or prover.search(context, goal, 0)


def _by_bend(name: str, context: Context, goal: Term) -> Fact:
    """The level is not 0, or it rises: where it does not, it has been moving away from 0 since an end."""
    prover, (level, slope) = prover_of(context.session), (part.args[0] for part in goal.args)
    _, sign, unclear = factored(context, slope)
    bend = sign * mul(*(factor for factor, power in unclear if power % 2))
    rising = relation(bend, ">", 0)

    def by_case(part: Context, _goal: Term) -> Fact:
        if rising in part.premises:
            return rules.by_logic(part, goal, lambda _, each: prover.search(part, each, 1), 1)
        op = "<" if prover.sampled_signs(part, level) == NEGATIVE else ">"
        return rules.using(part, goal, [relation(level, op, 0)], partial(_from_an_end, name), prover.at(0))

    return rules.by_cases(context, goal, [rising, relation(bend, "<=", 0)], by_case)
