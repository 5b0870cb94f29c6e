"""Inequalities by the mean value theorem, and by interval arithmetic."""

from __future__ import annotations

from itertools import islice

from flint import arb, fmpq

from .context import Context
from .definedness import conditions, continuity, is_infinite, smoothness
from .differentiation import derivative
from .evaluation import ALLOWED, ANY_SIGN, Evaluator, Undefined, Unknown, possible_signs, precision
from .expansions import Undetermined
from .facts import Shown, Tactic, holds, need, need_all, need_true, rule
from .limits import one_sided_limit
from .proofs import Leaf
from .session import NotShown
from .terms import INFINITY, MINUS_INFINITY, RELATIONS, Term, num, relation, substitute, var

_STRICT = {"<=": "<", ">=": ">"}
_MOST_BOXES = 3000


def gap_of(goal: Term) -> Term:
    """The term that an inequality says is positive, or not negative."""
    if goal.op not in ("<", "<=", ">", ">="):
        raise NotShown
    left, right = goal.args
    return left - right if goal.op[0] == ">" else right - left


@rule("monotonicity")
def by_monotonicity(
    context: Context, goal: Term, name: str, anchor: Term, side: int, tactic: Tactic
) -> Shown:
    """The gap starts out >= 0 at the anchor, and does not fall as the variable moves from there to its value.

    The variable is on the given side of the anchor (1 for above), which may be infinite. The gap must be
    smooth strictly in between, and continuous at the variable's end. At the anchor it is continuous, or
    has a limit. A strict inequality needs a strict start, or a strict slope over a real distance.
    """
    gap, position = gap_of(goal), var(name)
    if name in anchor.free or side not in (1, -1) or anchor == (INFINITY if side > 0 else MINUS_INFINITY):
        raise NotShown
    context = context.where_defined(goal)
    beyond = () if is_infinite(anchor) else (relation(position, ">" if side > 0 else "<", anchor),)
    if beyond:
        need_true(context, relation(position, ">=" if side > 0 else "<=", anchor))
    apart = all(context.entails(formula) for formula in beyond)
    need_all(context, continuity(gap, name))
    start = _start(context, gap, name, anchor, side, apart)
    strict = goal.op in ("<", ">")
    strict_slope = strict and apart and not context.entails(relation(start, ">", 0), 2)
    at_start = need_true(context, relation(start, ">" if strict and not strict_slope else ">=", 0), tactic)
    between = _between(context, name, beyond, side)
    need_all(between, smoothness(gap, frozenset((name,))))
    slope = relation(derivative(gap, name) * side, ">" if strict_slope else ">=", 0)
    along = need(between.where_defined(slope), slope, tactic)
    return Shown(goal, (position, anchor), (at_start, along))


def _start(context: Context, gap: Term, name: str, anchor: Term, side: int, apart: bool) -> Term:
    if not is_infinite(anchor):
        needed = [substitute(part, {name: anchor}) for part in (*conditions(gap), *continuity(gap, name))]
        if all(context.shows(part) for part in needed) or (not apart and holds(context, *needed)):
            return substitute(gap, {name: anchor})
    if not apart:
        raise NotShown
    moving = context.fresh(name, gap, anchor)
    try:
        start = one_sided_limit(context, substitute(gap, {name: var(moving)}), moving, anchor, side)
    except (Undetermined, Undefined):
        raise NotShown from None
    if is_infinite(start):
        raise NotShown
    return start


def _between(context: Context, name: str, beyond: tuple[Term, ...], side: int) -> Context:
    """A context that still holds when the variable moves anywhere strictly between it and the anchor."""
    moved = {name: var(context.fresh(name, var(name), *beyond))}
    nearer = relation(moved[name], "<" if side > 0 else ">", var(name))
    segment = context.assuming(nearer, *(substitute(formula, moved) for formula in beyond))
    kept = [premise for premise in context.premises if name not in premise.free]
    for premise in context.premises:
        if name in premise.free and premise.op != "=":
            options = [Term(_STRICT[premise.op], premise.args)] if premise.op in _STRICT else []
            lasting = (option for option in (*options, premise) if segment.shows(substitute(option, moved)))
            kept += islice(lasting, 1)
    return context.keeping(lambda _: False).assuming(*kept, *beyond)


@rule(Leaf.BALLS)
def by_intervals(context: Context, goal: Term, box: dict[str, tuple[fmpq, fmpq]]) -> Shown:
    """The context lies in the box, which is covered by smaller ones on which balls show the relation."""
    if goal.op not in RELATIONS or not goal.free <= box.keys() or not box:
        raise NotShown
    inside = context.where_defined(goal)
    for name, (low, high) in box.items():
        need_all(inside, (relation(var(name), ">=", num(low)), relation(var(name), "<=", num(high))))
    gap, pending = goal.args[0] - goal.args[1], [box]
    slopes = {name: derivative(gap, name) for name in box}
    for _ in range(_MOST_BOXES):
        if not pending:
            return Shown(goal)
        current = pending.pop()
        context.session.spend(gap.size)
        signs = _signs_on(context, gap, slopes, current)
        if not signs & ALLOWED[goal.op]:
            break
        if signs & ~ALLOWED[goal.op]:
            widest = max(current, key=lambda name: current[name][1] - current[name][0])
            low, high = current[widest]
            if high - low < fmpq(1, 2**40):
                break
            pending += [
                {**current, widest: half} for half in ((low, (low + high) / 2), ((low + high) / 2, high))
            ]
    raise NotShown


def _signs_on(context: Context, gap: Term, slopes: dict[str, Term], box: dict[str, tuple[fmpq, fmpq]]) -> int:
    """By direct evaluation, and where the gap is smooth on the box also by the mean value form."""
    with precision(64):
        balls = {name: arb(low).union(arb(high)) for name, (low, high) in box.items()}
        centre = {name: (low + high) / 2 for name, (low, high) in box.items()}
        everywhere, signs = Evaluator(balls, context.session), ANY_SIGN
        try:
            signs = possible_signs(everywhere.value(gap))
            if signs.bit_count() > 1 and all(map(everywhere.truth, smoothness(gap, frozenset(box)))):
                value = Evaluator(centre, context.session).value(gap)
                for name, slope in slopes.items():
                    value += everywhere.value(slope) * (balls[name] - centre[name])
                signs &= possible_signs(value)
        except (Undefined, Unknown):
            pass
        return signs
