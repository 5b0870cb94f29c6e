"""Proof steps that split a goal into cases, or put it into a form that is easier to decide."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import lcm
from operator import ne

from flint import arb

from ..kernel import (
    CALCULUS_OPS,
    HALF,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Fact,
    NotShown,
    Term,
    add,
    conditions,
    is_integer,
    literal,
    negate,
    num,
    relation,
    replace,
    rules,
    substitute,
    subterms,
    unfold,
    var,
)
from ..kernel.rules import HIGHEST_DEGREE, NEGATIVE, POSITIVE, Context, Tactic, by_identity, gap_of
from .factor_queries import Part, factored, parts_of
from .roots import roots
from .sampling import approximate
from .searcher import Attempt, Searcher
from .squares import square_parts

_HIGHEST_ROOT = 12


def instances(context: Context, goal: Term) -> list[Term]:
    """The arguments of unknown functions, if the universal premises say something new about them."""
    if not any(premise.op == "forall" for premise in context.premises):
        return []
    forms = [goal]
    if "sum" in goal.ops and goal.op in RELATIONS:  # its normal form may have split terms off
        forms.append(context.simplify(goal.args[0] - goal.args[1]))
    parts = (part for form in forms for part in subterms(form, inside_binders=False))
    applications = (part for part in parts if part.op == "apply")
    terms = list(dict.fromkeys(arg for application in applications for arg in application.args))
    bounds = (each for each in context.premises if each.op == "forall" and "=" not in each.ops)
    shifts = dict.fromkeys(
        substitute(arg, {each.data: ZERO})
        for each in bounds
        for part in subterms(each)
        for arg in (part.args if part.op == "apply" else ())
        if arg.op == "add" and arg.free == {each.data}
    )  # q[k] stands in a premise about q[t - 1] at t = k + 1
    terms = list(dict.fromkeys((*terms, *(context.simplify(at - by) for at, by in product(terms, shifts)))))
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
                    return _alternatives(context, condition)
    return []


def _alternatives(context: Context, condition: Term) -> list[Term]:
    """The condition and its opposite. One that leaves only a tie becomes an equation, which can be solved."""
    if condition.op in ("<", "<=", ">", ">="):
        strict = condition if len(condition.op) == 1 else negate(condition)
        if context.entails(Term(strict.op + "=", strict.args)):
            return [Term("=", strict.args), strict]
    return [condition, negate(condition)]


def _branching(term: Term) -> list[Term]:
    if term.op == "cases":
        return [part for part in subterms(term.args[1]) if part.op in (*RELATIONS, "integer")]
    if term.op == "call" and term.data == "abs":
        return [relation(term.args[0], ">=", 0)]
    if term.op in ("sum", "product") and "oo" not in term.ops:
        return [relation(term.args[1], "<=", term.args[2])]
    return []


def implied_integers(context: Context, goal: Term) -> list[Term]:
    """That an exponent is whole, where a power's being defined says so only among other alternatives."""
    alternatives = (each for each in context.premises if each.op == "or" and "integer" in each.ops)
    wholes = dict.fromkeys(part for each in alternatives for part in subterms(each) if part.op == "integer")
    wholes.update(dict.fromkeys([is_integer(var(name)) for each in wholes for name in sorted(each.free)]))
    new = (each for each in wholes if each.free & goal.free and each not in context.premises)
    # The normal form takes a variable for an integer only from a premise that says just that.
    useful = (each for each in new if each.args[0].op == "var" or not context.entails(each, 0))
    return list(filter(context.shows, useful))


def compares_logs(context: Context, goal: Term) -> bool:
    """Whether the gap is a sum of logs with numbers for coefficients."""
    if goal.op not in RELATIONS or "call" not in goal.ops or not goal.free:
        return False
    parts = parts_of(context, goal.args[0] - goal.args[1])
    return len(parts) > 1 and all(
        part.is_call("log") and part.degree == 1 and not part.coefficient.free for part in parts
    )


def inversions(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Undo logs by exp, and inverse trigonometric functions by the sine, which leaves algebra."""
    inside, gap = context.where_defined(goal), goal.args[0] - goal.args[1]
    if "call" not in goal.ops and "pow" not in goal.ops:
        return
    positive = factored(inside, gap).positive
    parts = parts_of(inside, gap * positive)
    logs = [part for part in parts if part.is_call("log")]
    if logs and all(part.degree == 1 for part in logs):
        scale = _unit_coefficient(inside, logs[0].coefficient, positive)
        scaled = [literal(inside.simplify(part.coefficient * scale / positive)) for part in logs]
        if None not in scaled:
            whole = lcm(*(int(value.q) for value in scaled if value))
            then = partial(_apply, rules.exponentiated, prover.without_inversions)
            yield partial(rules.rearranged, context, goal, then, scale * whole)
    angles = [part.term for part in parts if part.is_call("atan", "asin")]
    if angles and all(part.term in (*angles, PI) or part.term.op == "var" for part in parts):
        by_sine = partial(_apply, rules.by_sine, prover.without_inversions)
        yield partial(by_sine, context, goal)
        yield partial(rules.rearranged, context, goal, by_sine, ONE / 2)


def transformations(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside, gap = context.where_defined(goal), goal.args[0] - goal.args[1]
    shape = factored(inside, gap)
    if len(shape.open) > 1:
        yield from _by_factors(prover, context, goal, [factor for factor, _ in shape.open], depth)
    parts = parts_of(inside, gap * shape.positive)
    if goal.op in ("<=", ">=") and len(goal.free) > 2 and all(p.term.op in ("var", "pow") for p in parts):
        yield partial(rules.rearranged, context, goal, partial(_by_squares, prover), shape.positive)
    if any(part.is_call("rgamma", "digamma") for part in parts):
        yield from special_identities(prover, context, goal)
    if lemmas := _exact_angles(inside, parts):
        yield partial(rules.using, context, goal, lemmas, prover.at(0), prover.at(0))
    if any(part.is_call("exp") or part.term.op == "pow" for part in parts):
        yield from _by_logarithms(prover, context, goal, shape.positive, depth)
    if goal.op != "!=" and all(part.term.op in ("var", "pow") for part in parts):
        yield from _by_squaring(prover, context, goal, parts, depth)
    if goal.op in ("=", "!="):
        yield from _by_inequalities(prover, context, goal, depth)


def power_laws(context: Context, goal: Term) -> Iterator[Attempt]:
    """For an equation with powers whose bases may not be positive."""
    if goal.op != "=" or "pow" not in goal.ops:
        return

    def factors(term: Term) -> list[Term]:
        if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.q == 1:
            return factors(term.args[0])
        return [f for arg in term.args for f in factors(arg)] if term.op in ("mul", "div", "neg") else [term]

    bases: list[Term] = []
    for power in subterms(goal, inside_binders=False):
        if power.op == "pow" and power.args[1].free:
            is_whole = context.entails(is_integer(power.args[1]), 0)
            bases += factors(power.args[0]) if is_whole else power.args[:1]
    unclear = [b for b in dict.fromkeys(bases) if b.free and not context.entails(relation(b, ">", 0), 0)]
    if unclear:
        yield partial(rules.by_positive_bases, context, goal, unclear, partial(rules.directly, effort=0))


def entries_of(goal: Term) -> list[Term]:
    """The values of unknown functions, if variables in their place would leave an inequality in none."""
    if "apply" not in goal.ops or goal.op not in RELATIONS or not goal.ops.isdisjoint(CALCULUS_OPS):
        return []
    return [part for part in subterms(goal) if part.op == "apply"][::-1]


def has_huge_power(goal: Term) -> bool:
    """Whether the normal form will leave a power unexpanded, so that further search is slow and in vain."""
    powers = (part for part in subterms(goal) if part.op == "pow" and len(part.args[0].free) > 1)
    return "pow" in goal.ops and any(abs(literal(each.args[1]) or 0) > HIGHEST_DEGREE for each in powers)


def root_removals(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Raise both sides to a power if one of them is a root of a constant."""
    for side in goal.args:
        power = (unfold(side) or side) if side.op == "call" else side
        exponent = literal(power.args[1]) if power.op == "pow" else None
        if exponent is not None and 1 < exponent.q <= _HIGHEST_ROOT:
            yield partial(rules.by_powers, context, goal, int(exponent.q), prover.at(0))


def special_identities(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Reflection and duplication, for values of gamma or digamma whose arguments are so related."""
    inside = context.where_defined(goal)
    calls = [part for part in subterms(inside.simplify(goal.args[0] - goal.args[1])) if part.op == "call"]
    for function, name in (("rgamma", "gamma"), ("digamma", "digamma")):
        for u, v in product([part.args[0] for part in calls if part.data == function][:5], repeat=2):
            for law, offset in (("reflection", u + v), ("duplication", v - 2 * u)):
                whole = inside.constant(offset)
                if whole is not None and whole.q == 1:
                    yield partial(by_identity, context, goal, f"{law} of {name}", u, prover.at(0))


def remainders(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Cases modulo 2 or 6, for an integer under a floor, in a power of -1, or in a claim of being whole."""
    telling = (
        part
        for part in subterms(goal, inside_binders=False)
        if part.op == "integer"
        or (part.op == "call" and part.data in ("floor", "ceiling", "cos", "sin"))
        or (part.op == "pow" and (literal(part.args[0]) or 0) < 0)
    )
    for name in sorted({name for part in telling for name in part.free}):
        for divisor in (2, 6) if is_integer(var(name)) in context.premises else ():
            yield partial(rules.by_remainders, context, goal, name, divisor, prover.at(0))


def contrapositions(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    """For a plain goal and a transcendental premise: where the goal fails, so does the premise."""
    if goal.op not in RELATIONS or not goal.ops.isdisjoint(("call", "apply", *CALCULUS_OPS)):
        return
    for premise in context.premises:
        hard = any(part.free and (part.op == "call" or _is_power(part)) for part in subterms(premise))
        if hard and premise.op in RELATIONS and premise.op != "!=" and goal.free & premise.free:
            then = partial(_against, prover, premise, depth)
            yield partial(rules.by_cases, context, goal, [goal, negate(goal)], then)


def _against(prover: Searcher, premise: Term, depth: int, context: Context, goal: Term) -> Fact | None:
    if goal in context.premises:
        return prover.search(context, goal, 0)
    others = context.keeping(partial(ne, premise))
    return rules.using(
        context, goal, [negate(premise)], lambda _, new: prover.search(others, new, depth - 1), prover.at(0)
    )


def _by_squares(prover: Searcher, context: Context, goal: Term) -> Fact:
    parts = square_parts(context.where_defined(goal), gap_of(goal))
    return rules.by_summands(context, goal, parts, prover.at(0))


def _exact_angles(context: Context, parts: list[Part]) -> list[Term]:
    """For each constant angle that seems to be a simple multiple of pi, that it is."""
    lemmas = []
    for angle in (part.term for part in parts if part.is_call("atan", "asin") and not part.term.free):
        steps = approximate(context.session, 120 * angle / PI, {})
        if isinstance(steps, arb) and (whole := steps.unique_fmpz()) is not None:
            lemmas.append(relation(angle, "=", num(int(whole), 120) * PI))
    return [lemma for lemma in lemmas if lemma not in context.premises]


def _is_power(term: Term) -> bool:
    if term.op in ("mul", "div"):
        return any(map(_is_power, term.args))
    return (term.op == "call" and term.data == "exp") or (term.op == "pow" and bool(term.args[1].free))


def _by_logarithms(
    prover: Searcher, context: Context, goal: Term, factor: Term, depth: int
) -> Iterator[Attempt]:
    """Worth it where one side is a product of powers, as it stands or once like terms are collected."""
    inside, deeper = context.where_defined(goal), prover.at(depth - 1)
    signs = inside.signs if "apply" in goal.ops else partial(prover.sampled_signs, inside)
    if any(map(_is_power, goal.args)) and all(signs(side) == POSITIVE for side in goal.args):
        yield partial(within_share, context, partial(rules.by_logarithms, context, goal, deeper), depth)
        return
    numerator = inside.simplify((goal.args[0] - goal.args[1]) * factor)
    subtracted = [term.args[0] for term in numerator.args if term.op == "neg"]
    alone = numerator.op == "add" and 1 in (len(subtracted), len(numerator.args) - len(subtracted))
    has_log = any(part.op == "call" and part.data == "log" and part.free for part in subterms(numerator))
    if alone and subtracted and not has_log:
        then = partial(_apply, rules.by_logarithms, deeper)
        attempt = partial(rules.rearranged, context, goal, then, factor, add(*subtracted))
        yield partial(within_share, context, attempt, depth)


def _by_squaring(
    prover: Searcher, context: Context, goal: Term, parts: list[Part], depth: int
) -> Iterator[Attempt]:
    """Remove a square root by multiplying with the conjugate, where that is positive."""
    inside = context.where_defined(goal)
    gap = inside.simplify(goal.args[0] - goal.args[1])
    surds = (part.term for part in reversed(parts) if part.term.op == "pow" and part.term.args[1] == HALF)
    conjugates = [replace(gap, surd, -surd) for surd in surds if surd.free]
    for conjugate in sorted(conjugates, key=lambda each: inside.signs(each).bit_count())[:1]:
        sign = {POSITIVE: 1, NEGATIVE: -1}.get(prover.sampled_signs(inside, conjugate))
        if sign:
            usable = relation(sign * conjugate, ">", 0)
            by_case = partial(_times_conjugate, prover, inside, usable, depth)
            yield partial(rules.by_cases, context, goal, [negate(usable), usable], by_case)


def _times_conjugate(
    prover: Searcher, outer: Context, usable: Term, depth: int, context: Context, goal: Term
) -> Fact | None:
    if usable not in context.premises:
        return prover.search(context, goal, 0)
    return rules.rearranged(
        context, goal, lambda _, new: prover.search(outer, new, depth - 1), usable.args[0]
    )


def within_share(context: Context, attempt: Attempt, depth: int) -> Fact:
    with context.session.share(0.04 * depth):
        return attempt()
    raise NotShown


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
    prover: Searcher, context: Context, goal: Term, factors: list[Term], depth: int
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


def _by_inequalities(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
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
    # It takes both signs, so it can only avoid 0 across a place that the context leaves out.
    for name in sorted(goal.free):
        others = (var(other) for other in sorted(goal.free) if other > name)
        for root in dict.fromkeys((*roots(inside, left - right, name), ZERO, *others)):
            sides = [relation(var(name), side, root) for side in ("<", ">")]
            if inside.entails(relation(var(name), "!=", root)) and _is_open(inside, sides[0]):
                yield partial(rules.by_cases, context, goal, sides, deeper)
