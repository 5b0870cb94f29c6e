"""Rules of logic and algebra. Each returns a Fact or raises NotShown, and asks a tactic for its subgoals."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from .context import Context, context_of
from .definedness import conditions, continuity, throughout_range
from .evaluation import PRECISIONS, Undefined, Unknown, precision
from .facts import Shown, Tactic, need, need_all, need_defined, need_true, rule
from .functions import exp, log
from .mean_value import gap_of
from .proofs import Fact, Leaf
from .quadrature import IntegratingEvaluator
from .session import NotShown
from .terms import (
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Term,
    add,
    any_of,
    call,
    fresh_name,
    implies,
    is_integer,
    negate,
    num,
    relation,
    replace,
    substitute,
    var,
)


@rule(Leaf.Z3)
def directly(context: Context, goal: Term, effort: int) -> Shown:
    """The goal follows from its normal form, by the cheap sign tests (effort 0) or by z3."""
    if context.entails(goal, 0) or context.where_defined(goal).entails(goal, 0):
        return Shown(goal, title=Leaf.NORMAL_FORM if goal.op == "=" else Leaf.SIGNS)
    if effort and context.where_defined(goal).entails(goal, effort):
        return Shown(goal)
    raise NotShown


@rule(Leaf.BALLS)
def by_evaluation(context: Context, goal: Term) -> Shown:
    """A formula without variables is true if rigorous evaluation, quadrature included, shows that it is."""
    for bits in PRECISIONS[:2]:
        context.session.spend(goal.size)
        with precision(bits), suppress(Unknown, Undefined):
            if IntegratingEvaluator({}, context.session).truth(goal):
                return Shown(goal)
            break
    raise NotShown


@rule("logic")
def by_logic(context: Context, goal: Term, tactic: Tactic, choice: int = -1) -> Shown:
    """Take a connective apart. Of a disjunction, prove the part at `choice` with the others false."""
    op, args = goal.op, goal.args
    if op == "and":
        parts = tuple(need(context, arg, tactic) for arg in args)
    elif op == "or":
        others = (negate(arg) for arg in args if arg != args[choice])
        parts = (need(context.assuming(*others), args[choice], tactic),)
    elif op == "implies":
        parts = (need(context.assuming(args[0]), args[1], tactic),)
    elif op == "iff":
        parts = (need(context, implies(*args), tactic), need(context, implies(args[1], args[0]), tactic))
    elif op == "not" and negate(args[0]) != goal:
        parts = (need(context, negate(args[0]), tactic),)
    elif op == "forall":
        renamed = context.fresh_binder(goal)
        body = renamed.args[0]
        inside = context.entering(renamed.data, *(body.args[:1] if body.op == "implies" else ()))
        if body.op == "implies":
            need_defined(context, body.args[0])
            body = body.args[1]
        parts = (need_true(inside, body, tactic),)
    else:
        raise NotShown
    return Shown(goal, parts=parts)


@rule("cases")
def by_cases(context: Context, goal: Term, alternatives: Sequence[Term], tactic: Tactic) -> Shown:
    """One of the alternatives is true at each point, and the goal holds under each."""
    inside = context.where_defined(goal)
    need_true(inside, any_of(*alternatives))
    parts = tuple(need(inside.assuming(alternative), goal, tactic) for alternative in alternatives)
    return Shown(goal, tuple(alternatives), parts)


@rule("lemmas")
def using(context: Context, goal: Term, lemmas: Sequence[Term], first: Tactic, then: Tactic) -> Shown:
    """Prove the lemmas, and the goal from them."""
    inside = context.where_defined(goal)
    parts = tuple(need_true(inside, lemma, first) for lemma in lemmas)
    return Shown(goal, (), (*parts, need(inside.assuming(*lemmas), goal, then)))


@rule("instances")
def with_instances(context: Context, goal: Term, terms: list[Term], tactic: Tactic) -> Shown:
    """What holds for all values holds for these."""
    part = need(context.where_defined(goal).instantiated(terms), goal, tactic)
    return Shown(goal, tuple(terms), (part,))


def _sides(goal: Term) -> tuple[Term, Term]:
    if goal.op not in RELATIONS:
        raise NotShown
    return goal.args[0], goal.args[1]


@rule("rearrangement")
def rearranged(context: Context, goal: Term, tactic: Tactic, factor: Term = ONE, shift: Term = ZERO) -> Shown:
    """For factor > 0, left ~ right exactly when (left - right)*factor + shift ~ shift."""
    left, right = _sides(goal)
    inside = context.where_defined(goal)
    if factor != ONE:
        need_true(inside, relation(factor, ">", 0))
    need_defined(inside, shift)
    new = relation(inside.simplify((left - right) * factor + shift), goal.op, shift)
    certificate = () if factor == ONE else (factor,)
    return Shown(goal, certificate, (_need_if_defined(inside, new, tactic),))


@rule("sum of non-negative parts")
def by_summands(context: Context, goal: Term, parts: Sequence[Term], tactic: Tactic) -> Shown:
    """A gap that is a sum of defined parts >= 0 is >= 0, and it is > 0 if its first part is."""
    gap, inside = gap_of(goal), context.where_defined(goal)
    if not parts:
        raise NotShown
    ops = (">" if goal.op in ("<", ">") else ">=", *(">=" for _ in parts[1:]))
    identity = need_true(inside, relation(gap, "=", add(*parts)))
    signs = (need(inside, relation(part, op, 0), tactic) for part, op in zip(parts, ops, strict=True))
    return Shown(goal, tuple(parts), (identity, *signs))


def _need_if_defined(context: Context, goal: Term, tactic: Tactic) -> Fact:
    """For a goal that is known to be defined throughout the context, so that saying so adds no assumption."""
    return need(context.where_defined(goal), goal, tactic)


@rule("exp of both sides")
def exponentiated(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """exp is strictly increasing, so it keeps every relation."""
    left, right = _sides(goal)
    part = _need_if_defined(context.where_defined(goal), relation(exp(left), goal.op, exp(right)), tactic)
    return Shown(goal, parts=(part,))


@rule("log of both sides")
def by_logarithms(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """log is strictly increasing, so it keeps every relation between positive sides."""
    left, right = _sides(goal)
    part = need_true(context.where_defined(goal), relation(log(left), goal.op, log(right)), tactic)
    return Shown(goal, parts=(part,))


@rule("power of both sides")
def by_powers(context: Context, goal: Term, exponent: int, tactic: Tactic) -> Shown:
    """A positive whole power is strictly increasing from 0 on, and an odd one is so everywhere."""
    inside, sides = context.where_defined(goal), _sides(goal)
    if exponent < 1:
        raise NotShown
    signs = [need_true(inside, relation(side, ">=", 0), tactic) for side in sides if exponent % 2 == 0]
    part = need(inside, Term(goal.op, tuple(side**exponent for side in sides)), tactic)
    return Shown(goal, (num(exponent),), (*signs, part))


@rule("any values")
def by_generalizing(context: Context, goal: Term, entries: Sequence[Term], tactic: Tactic) -> Shown:
    """What holds for any numbers holds for the values of unknown functions and of sums, where those are
    defined.
    """
    inside = context.where_defined(goal)
    formulas, taken = [goal, *inside.premises], {*inside.free, *goal.free}
    taken.update(name for entry in entries for name in entry.free)
    for entry in entries:
        if entry.op not in ("apply", "sum"):
            raise NotShown
        need_defined(inside, entry)
        taken.add(name := fresh_name(entry.data.name if entry.op == "apply" else "S", taken))
        formulas = [replace(each, entry, var(name)) for each in formulas]
    general = context_of(context.session, (each for each in formulas[1:] if "apply" not in each.ops))
    return Shown(goal, tuple(entries), (need(general, formulas[0], tactic),))


@rule("remainders")
def by_remainders(context: Context, goal: Term, name: str, divisor: int, tactic: Tactic) -> Shown:
    """An integer is divisor*m + r for an integer m and one of the remainders r = 0, ..., divisor - 1."""
    inside, parts = context.where_defined(goal), []
    if divisor < 1:
        raise NotShown
    need_true(inside, is_integer(var(name)))
    quotient = var(inside.fresh("m", goal, var(name)))
    for remainder in range(divisor):
        value = {name: divisor * quotient + remainder}
        premises = (is_integer(quotient), *(substitute(each, value) for each in inside.premises))
        parts.append(need(context_of(context.session, premises), substitute(goal, value), tactic))
    return Shown(goal, (var(name), num(divisor)), tuple(parts))


@rule("sine of the difference")
def by_sine(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """Between -pi and pi, a number has the sign of its sine."""
    left, right = _sides(goal)
    inside, gap = context.where_defined(goal), left - right
    subgoals = (relation(call("sin", gap), goal.op, 0), relation(gap, "<", PI), relation(gap, ">", -PI))
    parts = tuple(need(inside, subgoal, tactic) for subgoal in subgoals)
    return Shown(goal, parts=parts)


@rule("offset")
def by_offset(context: Context, goal: Term, name: str, origin: Term, tactic: Tactic) -> Shown:
    """Every value of a variable is origin + d for some d, if the origin is defined and is free of it."""
    if name in origin.free:
        raise NotShown
    inside = context.where_defined(goal)
    need_defined(inside, origin)
    shifted = {name: origin + var(inside.fresh("d", goal, origin))}
    moved = inside.keeping(lambda _: False).assuming(*(substitute(each, shifted) for each in inside.premises))
    return Shown(goal, (var(name), origin), (need(moved, substitute(goal, shifted), tactic),))


@rule("continuous integrand")
def by_integrability(context: Context, goal: Term) -> Shown:
    """A function that is continuous on a compact range has an integral there."""
    if goal.op != "exists" or goal.args[0].op != "integral" or "oo" in goal.ops:
        raise NotShown
    integral = context.fresh_binder(goal.args[0])
    body, lower, upper = integral.args
    need_defined(context, lower + upper)
    parts = need_all(
        context, throughout_range(integral, (*conditions(body), *continuity(body, integral.data)))
    )
    return Shown(goal, parts=parts)
