"""Proof steps for the integrals that are left once antiderivatives have been tried."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, permutations

from ..kernel import (
    CALCULUS_OPS,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    ZERO,
    Fact,
    Term,
    call,
    derivative,
    exp,
    is_infinite,
    literal,
    log,
    relation,
    rules,
    sqrt,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import NEGATIVE, POSITIVE, Change, Context
from .factor_queries import combinations_for, linear_parts, summands_in
from .roots import roots
from .searcher import Attempt, Searcher

_MOST_CHANGES, _MOST_TURNS = 4, 8


def _integrals(term: Term) -> list[Term]:
    return [part for part in subterms(term, inside_binders=False) if part.op == "integral"]


def integral_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside, nodes = context.where_defined(goal), _integrals(goal)
    if nodes and goal.op in RELATIONS:
        if not goal.free and goal.op != "=" and goal.ops.isdisjoint(("apply", "oo")):
            yield partial(rules.by_evaluation, context, goal)
        for multiples in _dependences(inside, goal):
            order = relation(multiples[0][1].args[1], "<=", multiples[0][1].args[2])
            if "oo" in order.ops or goal.op == "=" or inside.entails(order):
                yield partial(rules.by_linearity, context, goal, multiples, prover.at(depth))
        for first, second in permutations(nodes, 2):
            whole = first.with_args((*first.args[:2], second.args[2]))
            new = relation(whole, "=", first + second) not in inside.premises
            if new and whole in nodes and whole not in (first, second):
                yield partial(rules.by_additivity, context, goal, first, second, prover.at(depth))
    plain = (node for node in nodes if node.args[0].ops.isdisjoint(("apply", *CALCULUS_OPS)))
    for node in islice(plain, 1):
        for changes in islice(_changes(inside, node), _MOST_CHANGES):
            yield partial(_substituted, prover, context, goal, node, changes, depth)
        if changes := _quarter_turns(inside, node):
            yield partial(rules.by_substitution, context, goal, node, changes, prover.at(depth))


def _quarter_turns(context: Context, node: Term) -> list[Change]:
    """A range of several right angles as that many copies of the first, where sines have known signs."""
    body, lower, upper = node.args
    if "oo" in node.ops or not _calls(body, node.data, "sin", "cos", "tan"):
        return []
    first, last = (context.constant(2 * bound / PI) for bound in (lower, upper))
    if first is None or last is None or (first.q, last.q) != (1, 1) or not 1 < last - first <= _MOST_TURNS:
        return []
    return [Change(k * PI / 2 + var(node.data), ZERO, PI / 2) for k in range(int(first.p), int(last.p))]


def _substituted(
    prover: Searcher, context: Context, goal: Term, node: Term, changes: list[Change], depth: int
) -> Fact:
    with prover.without_sympy():  # a good change leaves one of the forms that need no search
        return rules.by_substitution(context, goal, node, changes, prover.at(depth))


def _dependences(context: Context, goal: Term) -> Iterator[list[tuple[Term, Term]]]:
    """The gap's integrals with their coefficients, less a combination of those with stated values."""
    if goal.op == "!=" or any(p.op in ("=", ">=") and _is_combination(p) for p in context.premises):
        return
    gap = goal.args[1] - goal.args[0] if goal.op[0] == "<" else goal.args[0] - goal.args[1]
    stated = [node for premise in context.premises if premise.op == "=" for node in _integrals(premise)]
    context = context.keeping(lambda premise: "integral" not in premise.ops)  # or they would replace names
    multiples = linear_parts(context, gap, "integral")
    if not multiples or any(node.args[1:] != multiples[0][1].args[1:] for _, node in multiples):
        return
    model = multiples[0][1]
    known = [node for node in dict.fromkeys(stated) if node.args[1:] == model.args[1:]]
    name = context.fresh(model.data, goal)

    def body(node: Term) -> Term:
        return substitute(node.args[0], {node.data: var(name)})

    if len(multiples) == 1 and not known and "apply" not in model.ops and goal.op == "=":
        return
    if known:
        target = sum((coefficient * body(node) for coefficient, node in multiples), ZERO)
        vectors = [summands_in(context, each, name) for each in (target, *map(body, known))]
        if weights := combinations_for(context, vectors[0], vectors[1:]):
            yield [*multiples, *((-weight, node) for weight, node in zip(weights, known, strict=True))]
    yield multiples


def _is_combination(premise: Term) -> bool:
    """Whether it has the form in which the rule of linearity leaves its result."""
    first = premise.args[0].args[0] if premise.args[0].op == "add" else premise.args[0]
    return premise.args[1] == ZERO and first.op == "mul" and first.args[-1].op == "integral"


def _changes(context: Context, node: Term) -> Iterator[list[Change]]:
    """Changes that may give one of Euler's integrals, or Gauss's."""
    (body, lower, upper), name, t = node.args, node.data, var(node.data)
    outside = context.keeping(lambda premise: name not in premise.free)
    if name in lower.free | upper.free:
        return
    if lower == ZERO and upper in (ONE, INFINITY) and _calls(body, name, "log"):
        yield [Change(exp(-t), ZERO if upper == ONE else MINUS_INFINITY, INFINITY)]
    if not (is_infinite(lower) or is_infinite(upper)):
        if _calls(body, name, "sin", "cos") and outside.constant(upper - lower - PI / 2) == 0:
            yield [Change(lower + call("asin", sqrt(t)), ZERO, ONE)]
        line = lower + (upper - lower) * t
        for power, _, _ in _monomials(outside.assuming(relation(t, "<", 1)), body, name, line):
            if power != ONE:
                yield [Change(substitute(line, {name: t ** (1 / power)}), ZERO, ONE)]
        if (lower, upper) != (ZERO, ONE):
            yield [Change(line, ZERO, ONE)]
        return
    for rays in _rays(outside, node):
        for power, scale, constant in _monomials(outside, body, name, rays[-1]):
            # What stands in an exponent becomes t, and a base c*(1 + u) becomes c/(1 - t).
            new, end = (t / scale, INFINITY) if constant is None else (constant / scale * t / (1 - t), ONE)
            yield [Change(substitute(ray, {name: new ** (1 / power)}), ZERO, end) for ray in rays]


def _calls(term: Term, name: str, *functions: str) -> bool:
    return any(part.op == "call" and part.data in functions and name in part.free for part in subterms(term))


def _rays(context: Context, node: Term) -> Iterator[list[Term]]:
    """Maps of the positive numbers whose images make up an infinite range."""
    (body, lower, upper), t = node.args, var(node.data)
    if not (is_infinite(lower) and is_infinite(upper)):
        yield [upper - t if is_infinite(lower) else lower + t]
        return
    for part in subterms(body, inside_binders=False):
        even = (part.op == "pow" and literal(part.args[1]) in (2, 4, 6)) or part.data == "abs"
        for centre in roots(context, part.args[0], node.data)[:1] if even else ():
            yield [centre - t, centre + t]
    yield [log(t)]


def _monomials(
    context: Context, body: Term, name: str, ray: Term
) -> Iterator[tuple[Term, Term, Term | None]]:
    """(k, |c|, d) for each base or denominator d + c*t**k, and (k, |c|, None) for each such exponent."""
    t = var(name)
    inside, seen = context.assuming(relation(t, ">", 0)), set()
    for part in reversed(list(subterms(substitute(body, {name: ray}), inside_binders=False))):
        is_exp = part.op == "call" and part.data == "exp"
        if not (is_exp or part.op in ("pow", "div") or (part.op == "call" and part.data == "sqrt")):
            continue
        inner = inside.simplify(part.args[part.op == "div"])
        if name not in inner.free:
            continue
        slope = inside.simplify(t * derivative(inner, name))
        power = inside.simplify(t * derivative(slope, name) / slope)
        if name in power.free or power == ZERO:
            continue
        scale, constant = inside.simplify(slope / power / t**power), inside.simplify(inner - slope / power)
        sign = {POSITIVE: 1, NEGATIVE: -1}.get(inside.signs(scale))
        found = (power, scale if sign == 1 else -scale, None if is_exp else constant)
        if (
            sign
            and (is_exp or constant != ZERO)
            and name not in scale.free | constant.free
            and found not in seen
        ):
            seen.add(found)
            yield found
