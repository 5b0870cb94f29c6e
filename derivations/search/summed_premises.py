"""What holds at each index holds of the sums: premises, and products of them, added up over a range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, product

from ..kernel import (
    ONE,
    RELATIONS,
    Fact,
    NotShown,
    Term,
    bind,
    index_range,
    indicator,
    mul,
    negate,
    range_of,
    relation,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, gap_of
from .linearization import outermost
from .searcher import Attempt, Searcher

_MOST_PRODUCTS = 12


def summed_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    if not {"sum", "apply"} <= goal.ops or goal.op == "!=":
        return
    inside = context.where_defined(goal)
    universals = [each for each in inside.premises if range_of(each)]
    for lemmas in (_equations(universals), _products(inside, goal, universals)):
        if new := [each for each in lemmas if each not in inside.premises]:
            yield partial(_by_lemmas, prover, context, goal, new)
    if depth > 1 and any(_picks_an_index(each) for each in outermost(goal)):
        yield partial(rules.rearranged, context, goal, partial(_with_index_picked, prover, depth - 1))


def tower_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    """An inner sum that is known at each index, as E[eps|X] = 0 has it, is known under any outer weights."""
    inside, lemmas = context.where_defined(goal), list[Term]()
    equations = (each for each in inside.premises if range_of(each) and _conclusion(each).op == "=")
    if depth > 1 and (known := [each for each in equations if "sum" in _conclusion(each).ops]):
        with suppress(NotShown):
            lemmas = [
                each for each in dict.fromkeys(_weighted(inside, goal, known)) if each not in inside.premises
            ]
    if lemmas:
        yield partial(rules.using, context, goal, lemmas, partial(_each_term, prover), prover.at(depth - 1))


def _weighted(context: Context, goal: Term, known: list[Term]) -> Iterator[Term]:
    """Each known equation, summed under the weights that its inner sum has in the goal or in a premise."""
    name = context.fresh("k", goal)
    stated = (each for each in (goal, *context.premises) if each.op in RELATIONS and "sum" in each.ops)
    gaps = (context.simplify(each.args[0] - each.args[1]) for each in stated)
    for universal, fold in product(known, (fold for gap in gaps for fold in outermost(gap))):
        if range_of(universal) == fold.args[1:] and "sum" in fold.args[0].ops:
            sides = substitute(_conclusion(universal), {universal.data: var(name)}).args
            mean, value = sorted(sides, key=lambda side: "sum" not in side.ops)
            weight = context.simplify(substitute(fold.args[0], {fold.data: var(name)}) / mean)
            if "sum" not in weight.ops:
                yield relation(bind("sum", name, weight * (mean - value), *fold.args[1:]), "=", 0)


def vanishing_attempts(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """An equation holds at each index if its gaps, squared or of one sign, have a weighted sum of 0."""
    if goal.op != "=" or "apply" not in goal.ops:
        return
    inside, gap = context.where_defined(goal), goal.args[0] - goal.args[1]
    stated = (each for each in inside.premises if each.op in ("=", "<=", ">=") and "sum" in each.ops)
    ranges = dict.fromkeys(fold.args[1:] for each in stated for fold in outermost(each))
    name = inside.fresh("k", goal)
    for index, (lower, upper) in product(sorted(goal.free), ranges):
        if inside.shows(index_range(bind("sum", index, gap, lower, upper)), 0) and index not in upper.free:
            weights = [
                substitute(gap_of(_conclusion(each)), {each.data: var(name)})
                for each in inside.premises
                if range_of(each) == (lower, upper)
                and _conclusion(each).op in ("<", ">")
                and "sum" not in each.ops
            ]
            each = substitute(gap, {index: var(name)})
            for weight, size in product((*weights[:2], ONE), (each**2, each, -each)):
                fold = bind("sum", name, weight * size, lower, upper)
                yield partial(_by_vanishing, prover, context, goal, fold, index)


def _by_vanishing(prover: Searcher, context: Context, goal: Term, fold: Term, index: str) -> Fact:
    def at_the_index(inside: Context, _: Term) -> Fact:
        return rules.with_instances(inside, goal, [var(index)], partial(rules.directly, effort=2))

    with context.session.share(0.1):
        if context.where_defined(goal).entails(relation(fold, "<=", 0)):
            return rules.by_terms(context, goal, fold, False, prover.at(0), at_the_index)
    raise NotShown


def _conclusion(universal: Term) -> Term:
    return universal.args[0].args[1]


def _equations(universals: list[Term]) -> Iterator[Term]:
    """Each equation about the entries, summed where its condition holds, as uncorrelated terms' is."""

    def total(formula: Term) -> Term | None:
        if (ends := range_of(formula)) and (body := total(_conclusion(formula))):
            return bind("sum", formula.data, body, *ends)
        if formula.op == "implies" and (body := total(formula.args[1])):
            return indicator(formula.args[0]) * body
        return formula.args[0] - formula.args[1] if formula.op == "=" and "sum" in formula.ops else None

    return (relation(each, "=", 0) for each in map(total, universals) if each)


def _products(context: Context, goal: Term, universals: list[Term]) -> Iterator[Term]:
    """Products of bounds, such as weight*x*(1 - x) >= 0, whose sums bring in no new sum."""
    name, gaps = context.fresh("k", goal), dict[tuple[Term, Term], list[Term]]()
    for universal in universals if goal.op != "=" else ():
        ends, bound = range_of(universal), _conclusion(universal)
        if ends and bound.op in ("<", "<=", ">", ">=") and "sum" not in bound.ops:
            gaps.setdefault(ends, []).append(substitute(gap_of(bound), {universal.data: var(name)}))
    products = [
        bind("sum", name, mul(*factors), *ends)
        for ends, own in gaps.items()
        for count in (2, 3)
        for factors in islice(combinations(own, count), _MOST_PRODUCTS)
    ]
    if products:
        stated = (
            each for each in context.premises if each.op in ("=", "<", "<=", ">", ">=") and "sum" in each.ops
        )
        known = {fold for each in (goal, *stated) for fold in _sums_of(context, each.args[0] - each.args[1])}
        yield from (relation(each, ">=", 0) for each in products if _sums_of(context, each) <= known)


def _sums_of(context: Context, term: Term) -> set[Term]:
    return set(outermost(context.simplify(term)))


def _by_lemmas(prover: Searcher, context: Context, goal: Term, lemmas: list[Term]) -> Fact:
    """The lemmas are the costly part, so first see that they would be enough."""
    with context.session.share(0.3):
        if context.where_defined(goal).assuming(*lemmas).entails(goal):
            return rules.using(context, goal, lemmas, partial(_each_term, prover), prover.at(0))
    raise NotShown


def _each_term(prover: Searcher, context: Context, goal: Term) -> Fact | None:
    term = goal.args[0]
    if term.op == "sum":
        return rules.termwise(context, goal, partial(_each_term, prover))
    if term.op == "mul" and (choice := term.args[0]).op == "cases" and choice == indicator(choice.args[1]):
        return rules.by_cases(context, goal, [choice.args[1], negate(choice.args[1])], prover.at(0))
    return prover.search(context, goal, 0)


def _picks_an_index(fold: Term) -> bool:
    """Whether a sum within it tests its own index against this one's, as in Indicator(y[j] = k)."""
    inner = outermost(fold.args[0]) if "cases" in fold.ops else []
    tests = ((each, part) for each in inner for part in subterms(each.args[0]) if part.op == "=")
    return any({fold.data, each.data} <= test.free for each, test in tests)


def _with_index_picked(prover: Searcher, depth: int, context: Context, goal: Term) -> Fact:
    """The test picks one k for each j, so the sum over j goes outside."""
    for outer in filter(_picks_an_index, outermost(goal)):
        return rules.by_swapping(context, goal, outer, partial(rules.rearranged, tactic=prover.at(depth)))
    raise NotShown
