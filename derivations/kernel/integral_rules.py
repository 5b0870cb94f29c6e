"""Rules for integrals that have no antiderivative at hand: change of variable, linearity and additivity."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .context import Context
from .definedness import is_finite, is_infinite, smoothness
from .differentiation import derivative
from .evaluation import Undefined
from .expansions import Undetermined
from .facts import Shown, Tactic, holds, need, need_all, need_defined, need_true, rule
from .integrals import integral
from .limits import one_sided_limit
from .session import NotShown
from .terms import INFINITY, MINUS_INFINITY, UNDEFINED, Term, add, relation, replace, substitute, var


class Change(NamedTuple):
    """The old variable is `formula`, in which the same name now runs from `start` up to `end`."""

    formula: Term
    start: Term
    end: Term


def _between(context: Context, name: str, lower: Term, upper: Term) -> Context:
    """The context strictly between two bounds, which are shown to be in order. `name` is fresh."""
    if lower == INFINITY or upper == MINUS_INFINITY:
        raise NotShown
    ends = [relation(lower, "<", var(name)), relation(var(name), "<", upper)]
    finite = [end for end in ends if not any(map(is_infinite, end.args))]
    for bound in (lower, upper):
        if not is_infinite(bound):
            need_defined(context, bound)
    if len(finite) == 2:
        need_true(context, relation(lower, "<=", upper))
    return context.entering(name, *finite)


def _need_same_place(context: Context, first: Term, second: Term) -> None:
    if not (is_infinite(first) or is_infinite(second)):
        need_true(context, relation(first, "=", second))
    elif first != second:
        raise NotShown


def _changed(context: Context, node: Term, change: Change) -> tuple[Term, Term, Term]:
    """The lower and upper end of the change's image, and the finite value of the integral over that."""
    name = context.fresh(node.data, node, change.start, change.end, *_parameters(change.formula, node.data))
    formula = substitute(change.formula, {node.data: var(name)})
    inside = _between(context, name, change.start, change.end)
    if not is_finite(formula) or formula.is_formula:
        raise NotShown
    if not any(map(is_infinite, change[1:])):
        need_true(context, relation(change.start, "<", change.end))
    need_all(inside, smoothness(formula, frozenset((name,))))
    slope = derivative(formula, name)
    direction = next((sign for sign in (1, -1) if holds(inside, relation(sign * slope, ">", 0))), 0)
    if not direction:
        raise NotShown
    body = substitute(node.args[0], {node.data: formula}) * (direction * slope)
    try:
        ends = [
            one_sided_limit(context, formula, name, *end) for end in ((change.start, 1), (change.end, -1))
        ]
        value = integral(context, body, name, change.start, change.end)
    except (Undefined, Undetermined):
        raise NotShown from None
    if value == UNDEFINED or is_infinite(value):
        raise NotShown
    lower, upper = ends[::direction]
    return lower, upper, value


def _parameters(formula: Term, name: str) -> list[Term]:
    return [var(each) for each in formula.free - {name}]


@rule("substitution")
def by_substitution(
    context: Context, goal: Term, node: Term, changes: Sequence[Change], then: Tactic
) -> Shown:
    """For g smooth on an open interval, with g' > 0 or g' < 0 throughout, f has the same integral over g's
    image as f(g)*|g'| has over the interval. The images must follow one another from bound to bound.
    """
    if node.op != "integral" or not changes:
        raise NotShown
    inside, reached, values = context.where_defined(goal), node.args[1], []
    for change in changes:
        lower, upper, value = _changed(inside, node, change)
        _need_same_place(inside, reached, lower)
        reached = upper
        values.append(value)
    _need_same_place(inside, reached, node.args[2])
    certificate = tuple(relation(var(node.data), "=", change.formula) for change in changes)
    if goal == Term("exists", (node,)):
        return Shown(goal, certificate)
    if "exists" in goal.ops:
        raise NotShown
    new = replace(goal, node, add(*values))
    return Shown(goal, certificate, (need_true(inside, new, then),))


@rule("linearity of the integral")
def by_linearity(
    context: Context, goal: Term, multiples: Sequence[tuple[Term, Term]], tactic: Tactic
) -> Shown:
    """Of integrals over one range that all exist, a linear combination is 0, or is >= 0, if that of the
    integrands is so between the bounds, wherever it is defined. For >= the bounds must be in order.

    `multiples` pairs coefficients with integrals; the combination is used as = 0 if the goal is an equation.
    """
    inside, op = context.where_defined(goal), "=" if goal.op == "=" else ">="
    if not multiples or any(
        node.op != "integral" or node.args[1:] != multiples[0][1].args[1:] for _, node in multiples
    ):
        raise NotShown
    combination = add(*(coefficient * node for coefficient, node in multiples))
    need_defined(inside, combination)
    name = inside.fresh(multiples[0][1].data, goal, combination)
    bodies = (c * substitute(node.args[0], {node.data: var(name)}) for c, node in multiples)
    _, lower, upper = multiples[0][1].args
    if op == "=" and is_finite(lower + upper) and not inside.entails(relation(lower, "<=", upper)):
        within = inside.entering(name, relation((var(name) - lower) * (upper - var(name)), ">", 0))
    else:
        within = _between(inside, name, lower, upper)
    pointwise = need(within, relation(add(*bodies), op, 0), tactic)
    rest = need(inside.assuming(relation(combination, op, 0)), goal, tactic)
    return Shown(goal, parts=(pointwise, rest))


@rule("adjacent ranges")
def by_additivity(context: Context, goal: Term, first: Term, second: Term, tactic: Tactic) -> Shown:
    """If a function's integrals from a to b, b to c and a to c all exist, the last is the others' sum."""
    if first.op != "integral" or second != first.with_args((first.args[0], first.args[2], second.args[-1])):
        raise NotShown
    inside, whole = context.where_defined(goal), first.with_args((*first.args[:2], second.args[2]))
    equation = relation(whole, "=", first + second)
    need_defined(inside, equation)
    part = need(inside.assuming(equation), goal, tactic)
    return Shown(goal, (equation,), (part,))
