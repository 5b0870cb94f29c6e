"""Proof steps that split a goal into cases, or put it into a form that is easier to decide."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import lcm
from typing import TYPE_CHECKING

from ..kernel import rules
from ..kernel.context import Context
from ..kernel.definedness import conditions, literal
from ..kernel.evaluation import NEGATIVE, POSITIVE
from ..kernel.facts import Fact, Tactic
from ..kernel.terms import ONE, RELATIONS, ZERO, Term, add, negate, relation, subterms, var
from .shapes import factored, parts_of

if TYPE_CHECKING:
    from .prover import Attempt, Prover


def instances(context: Context, goal: Term) -> list[Term]:
    """The arguments of unknown functions, if the universal premises say something new about them."""
    if not any(premise.op == "forall" for premise in context.premises):
        return []
    applications = (part for part in subterms(goal, inside_binders=False) if part.op == "apply")
    terms = list(dict.fromkeys(arg for application in applications for arg in application.args))
    return terms if context.instantiated(terms).premises != context.premises else []


def _is_open(context: Context, condition: Term) -> bool:
    defined = all(map(context.entails, conditions(condition)))
    return defined and not (context.entails(condition) or context.entails(negate(condition)))


def case_split(context: Context, goal: Term) -> list[Term]:
    """Alternatives that fix a variable with few values, a branch of a piecewise term, or an empty range."""
    for premise in context.premises:
        if premise.free & goal.free and premise.op == "=" and len(premise.free) == 1:
            zeros = [
                relation(factor, "=", 0)
                for factor, _ in factored(context, premise.args[0] - premise.args[1]).open
            ]
            if len(zeros) > 1 and not any(zero in context.premises for zero in zeros):
                return zeros
        finite = premise.op == "or" and all(option.op == "=" for option in premise.args)
        if (
            finite
            and premise.free & goal.free
            and all(option not in context.premises for option in premise.args)
        ):
            return list(premise.args)
    relations = (part for part in (goal, *context.premises) if part.op in RELATIONS and part.free)
    for formula in relations:
        if formula is not goal and (
            formula.free.isdisjoint(goal.free) or formula.ops.isdisjoint(("call", "cases", "sum", "product"))
        ):
            continue
        for part in subterms(context.simplify(formula.args[0] - formula.args[1]), inside_binders=False):
            for condition in _branching(part):
                if _is_open(context, condition):
                    return [condition, negate(condition)]
    return []


def _branching(term: Term) -> list[Term]:
    if term.op == "cases":
        return [part for part in subterms(term.args[1]) if part.op in (*RELATIONS, "integer")]
    if term.op == "call" and term.data == "abs":
        return [relation(term.args[0], ">=", 0)]
    if term.op in ("sum", "product") and "oo" not in term.ops:
        return [relation(term.args[1], "<=", term.args[2])]
    return []


def transformations(prover: Prover, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside, deeper = context.where_defined(goal), prover.at(depth - 1)
    gap = goal.args[0] - goal.args[1]
    shape = factored(inside, gap)
    if len(shape.open) > 1:
        yield from _by_factors(prover, context, goal, [factor for factor, _ in shape.open], depth)
    parts = parts_of(inside, gap * shape.positive)
    logs = [part for part in parts if part.is_call("log")]
    if logs and all(part.degree == 1 for part in logs):
        scale = _unit_coefficient(inside, logs[0].coefficient, shape.positive)
        scaled = [literal(inside.simplify(part.coefficient * scale / shape.positive)) for part in logs]
        if None not in scaled:
            whole = lcm(*(int(value.q) for value in scaled if value))
            then = partial(_apply, rules.exponentiated, prover.at(0))
            yield partial(rules.rearranged, context, goal, then, scale * whole)
    if any(part.is_call("atan", "asin") for part in parts):
        yield partial(rules.by_sine, context, goal, prover.at(0))
        yield partial(rules.rearranged, context, goal, partial(_apply, rules.by_sine, prover.at(0)), ONE / 2)
    if any(part.is_call("exp") or part.term.op == "pow" for part in parts) and not logs:
        numerator = inside.simplify(gap * shape.positive)
        subtracted = add(*(term.args[0] for term in numerator.args if term.op == "neg"))
        if numerator.op == "add" and subtracted != ZERO:
            then = partial(_apply, rules.by_logarithms, deeper)
            yield partial(rules.rearranged, context, goal, then, shape.positive, subtracted)
    if goal.op in ("=", "!="):
        yield from _by_inequalities(prover, context, goal, depth)


def _apply(rule: Callable[[Context, Term, Tactic], Fact], then: Tactic, context: Context, goal: Term) -> Fact:
    return rule(context, goal, then)


def _unit_coefficient(context: Context, coefficient: Term, positive: Term) -> Term:
    """A positive factor that also clears the coefficient, if its sign is known."""
    signs = context.signs(coefficient)
    return (
        positive / coefficient
        if signs == POSITIVE
        else -positive / coefficient
        if signs == NEGATIVE
        else positive
    )


def _by_factors(
    prover: Prover, context: Context, goal: Term, factors: list[Term], depth: int
) -> Iterator[Attempt]:
    """Settle the sign of the simplest factor: by a lemma if it seems fixed, and otherwise by cases."""
    inside, factor = context.where_defined(goal), min(factors, key=lambda each: each.size)
    if goal.op == "=":
        vanishing = (each for each in factors if not prover.sampled_signs(inside, each))
        for each in vanishing:
            yield partial(
                rules.using, context, goal, [relation(each, "=", 0)], prover.at(depth - 1), prover.at(0)
            )
        return
    alternatives = [relation(factor, op, 0) for op in (">", "<", "=")]
    if not any(alternative in inside.premises for alternative in alternatives):
        op = {POSITIVE: ">", NEGATIVE: "<"}.get(prover.sampled_signs(inside, factor))
        if op:
            yield partial(
                rules.using, context, goal, [relation(factor, op, 0)], prover.at(depth - 1), prover.at(depth)
            )
        yield partial(rules.by_cases, context, goal, alternatives, prover.at(depth - 1 + (len(factors) > 2)))


def _by_inequalities(prover: Prover, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    left, right = goal.args
    deeper, inside = prover.at(depth - 1), context.where_defined(goal)
    if goal.op == "=":
        if goal.free:
            lemmas = [relation(left, op, right) for op in ("<=", ">=")]
            yield partial(rules.using, context, goal, lemmas, prover.at(min(depth - 1, 1)), prover.at(0))
        return
    op = {POSITIVE: ">", NEGATIVE: "<"}.get(prover.sampled_signs(inside, left - right))
    if op:
        yield partial(rules.using, context, goal, [relation(left, op, right)], deeper, prover.at(0))
        return
    for name in sorted(goal.free):
        for root in (*prover.roots(inside, left - right, name), ZERO):
            sides = [relation(var(name), side, root) for side in ("<", ">", "=")]
            if _is_open(inside, sides[0]):
                yield partial(rules.by_cases, context, goal, sides, deeper)
