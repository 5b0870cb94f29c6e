"""Proof steps for transcendental inequalities: find the least gap, and show that it rises from there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import fmpq

from ..kernel import (
    CALCULUS_OPS,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Fact,
    NotShown,
    Term,
    all_of,
    conditions,
    derivative,
    is_infinite,
    negate,
    num,
    possible_signs,
    relation,
    rules,
    substitute,
    var,
)
from ..kernel.rules import NEGATIVE, POSITIVE, Context, by_intervals, by_monotonicity, gap_of
from .algebra_tactics import within_share
from .factor_queries import factored, parts_of
from .roots import roots
from .sampling import approximate, as_rational
from .searcher import Attempt, Searcher

_INEQUALITIES = ("<", "<=", ">", ">=")
_MOST_SPLITS = 3


def slope_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if goal.op not in _INEQUALITIES or not goal.free or "apply" in goal.ops:
        return
    inside = context.where_defined(goal)
    plans: list[tuple[tuple[int, int], int, Term, str]] = []
    for factor in _scalings(inside, gap_of(goal)):
        gap = inside.simplify(gap_of(goal) * factor)
        for name in sorted(gap.free):
            if (
                "integer" not in {premise.op for premise in inside.premises if premise.free == {name}}
                or len(gap.free) == 1
            ):
                slope = inside.simplify(derivative(gap, name))
                plans.append((_difficulty(inside, slope), len(plans), factor, name))
    for _, _, factor, name in sorted(plans):
        then = partial(_along, prover, name, depth, _MOST_SPLITS)
        yield partial(within_share, context, partial(rules.rearranged, context, goal, then, factor), depth)


def _difficulty(context: Context, slope: Term) -> tuple[int, int]:
    """How many transcendental parts the factors of unknown sign still have, and how large those are."""
    unclear = [factor for factor, power in factored(context, slope).open if power % 2]
    parts = [part for factor in unclear for part in parts_of(context, factor) if part.term.free]
    mixed = sum(part.term.op == "call" for part in parts) + any(part.term.op == "var" for part in parts)
    return mixed, sum(factor.size for factor in unclear)


def _scalings(context: Context, gap: Term) -> list[Term]:
    """Positive factors after which differentiating may remove a transcendental part."""
    cleared = factored(context, gap).positive
    found = [ONE, cleared]
    for part in parts_of(context, gap * cleared):
        if part.term.op == "call" and part.term.free:
            divisor = part.coefficient * part.term**part.degree if part.is_call("exp") else part.coefficient
            signs = context.signs(divisor)
            if signs in (POSITIVE, NEGATIVE):
                found.append(cleared / divisor * (1 if signs == POSITIVE else -1))
    distinct: list[Term] = []
    for factor in found:
        if all(context.simplify(factor / other).free for other in distinct):
            distinct.append(factor)
    return distinct


def bounds_of(prover: Searcher, context: Context, name: str, side: int) -> list[Term]:
    """Terms that the variable stays above (side 1) or below, the nearest first, and last an infinity."""
    op, found = ">=" if side > 0 else "<=", []
    for premise in context.premises:
        if premise.op in _INEQUALITIES and name in premise.free:
            for root in roots(context, premise.args[0] - premise.args[1], name):
                if root not in found and context.shows(relation(var(name), op, root)):
                    found.append(root)
    nearest = sorted(
        found, key=lambda bound: -sum(context.entails(relation(bound, op, other), 0) for other in found)
    )
    return [*nearest, MINUS_INFINITY if side > 0 else INFINITY]


def _along(prover: Searcher, name: str, depth: int, splits: int, context: Context, goal: Term) -> Fact | None:
    """Split at the slope's zeros until it has one sign, and start from the end where the gap is least."""
    with suppress(NotShown):
        return rules.directly(context, goal, 1)
    inside, gap = context.where_defined(goal), gap_of(goal)
    if name in inside.solved():
        return prover.search(context, goal, depth - 1)
    slope = derivative(gap, name)
    signs = prover.sampled_signs(inside, slope)
    for side, against in ((1, NEGATIVE), (-1, POSITIVE)):
        for anchor in () if signs & against else bounds_of(prover, inside, name, side)[:2]:
            start = None if is_infinite(anchor) else substitute(gap, {name: anchor})
            if start is None or not prover.sampled_signs(inside, start) & NEGATIVE:
                with suppress(NotShown):
                    return by_monotonicity(context, goal, name, anchor, side, prover.at(depth - 1))
    for cut in _cuts(prover, inside, slope, name) if splits else ():
        ops = ("<", ">", "=") if goal.op in ("<", ">") else ("<=", ">=")
        sides = [relation(var(name), op, cut) for op in ops]
        with suppress(NotShown):
            return rules.by_cases(context, goal, sides, partial(_along, prover, name, depth, splits - 1))
    if splits and gap.free == {name} and (box := _turning_place(prover, inside, gap, name)):
        outside = [relation(var(name), op, num(end)) for op, end in zip(("<=", ">="), box, strict=True)]

        def by_place(part: Context, goal: Term) -> Fact | None:
            if any(side in part.premises for side in outside):
                return _along(prover, name, depth, splits - 1, part, goal)
            return by_intervals(part, goal, {name: box})

        return rules.by_cases(context, goal, [all_of(*map(negate, outside)), *outside], by_place)
    return None


def _turning_place(prover: Searcher, context: Context, gap: Term, name: str) -> tuple[fmpq, fmpq] | None:
    """Two sampled fractions around a zero of the slope, which intervals can bridge without solving for it."""
    slopes = {}
    for values in prover.samples(context, gap):
        height, slope = (approximate(context.session, each, values) for each in (gap, derivative(gap, name)))
        if values[name].op == "num" and height is not None and height > 0 and slope is not None:
            slopes[values[name].data] = possible_signs(slope)
    turns = (ends for ends in pairwise(sorted(slopes)) if {*map(slopes.get, ends)} == {NEGATIVE, POSITIVE})
    return next(turns, None)


def _cuts(prover: Searcher, context: Context, slope: Term, name: str) -> list[Term]:
    """The first place within the context where the slope seems to vanish."""
    others = [var(other) for other in sorted(slope.free - {name})]
    guesses = (
        ZERO,
        ONE,
        *others,
        MINUS_ONE,
        HALF,
        *(-other for other in others),
        *(1 - other for other in others),
    )
    samples = prover.samples(context, slope)
    for cut in (*guesses, *prover.roots(context, slope, name)):
        there = [
            approximate(context.session, substitute(slope, {name: cut}), values) for values in samples[:6]
        ]
        if any(value is not None and possible_signs(value) in (NEGATIVE, POSITIVE) for value in there):
            continue
        below = relation(var(name), "<=", cut)
        usable = any(value is not None for value in there) and all(map(context.shows, conditions(cut)))
        if usable and not (context.entails(below) or context.entails(Term(">=", below.args))):
            return [cut]
    return []


def interval_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if goal.op == "=" or not 0 < len(goal.free) <= 2 or not goal.ops.isdisjoint(("apply", *CALCULUS_OPS)):
        return
    inside = context.where_defined(goal)
    ends = {
        name: [_rational_bound(prover, inside, name, side) for side in (1, -1)] for name in sorted(goal.free)
    }
    box = {name: (low, high) for name, (low, high) in ends.items() if low is not None and high is not None}
    if len(box) == len(ends):
        yield partial(by_intervals, context, goal, box)
    elif len(ends) == 1 and depth > 1 and not any(premise in inside.premises for premise in _far(*ends)):
        # Intervals near the origin, and the other methods beyond.
        far = _far(*ends)
        yield partial(
            rules.by_cases, context, goal, [*far, all_of(*map(negate, far))], prover.at(min(depth - 1, 3))
        )


def _far(name: str) -> list[Term]:
    return [relation(var(name), ">", 4), relation(var(name), "<", -4)]


def _rational_bound(prover: Searcher, context: Context, name: str, side: int) -> fmpq | None:
    for bound in bounds_of(prover, context, name, side):
        value = approximate(context.session, bound, {})
        if (rational := as_rational(value)) is not None:
            return rational if isinstance(value, fmpq) else fmpq((rational * 2**20).floor() - 2 * side, 2**20)
    return None
