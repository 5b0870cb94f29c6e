"""Proof steps for calculus whose value depends on parameters: take their cases one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel import (
    CALCULUS_OPS,
    INFINITY,
    Term,
    absolute,
    conditions,
    relation,
    rewrite,
    rules,
    subterms,
    var,
)
from ..kernel.rules import Context
from .algebra_tactics import within_share
from .searcher import Attempt, Searcher

_MOST_PARAMETERS = 3


def calculus_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside = context.where_defined(goal)
    nodes = [part for part in subterms(goal, inside_binders=False) if part.op in CALCULUS_OPS]
    nodes = [node for node in nodes if "apply" not in node.ops and node.op != "product"]
    if not any(0 < len(node.free) <= _MOST_PARAMETERS for node in nodes):
        return
    yield partial(rules.by_resolving, context, goal, prover.at(depth - 1))
    for quantity in _telling(inside.fresh_binder(nodes[0])):
        if all(map(inside.shows, conditions(quantity))) and inside.signs(quantity).bit_count() > 1:
            signs = [relation(quantity, op, 0) for op in ("<", "=", ">")]
            attempt = partial(rules.by_cases, context, goal, signs, prover.at(depth))
            yield partial(within_share, context, attempt, depth)
            return


def divergences(context: Context, goal: Term) -> Iterator[Attempt]:
    """A case in which a series is said to have a sum is empty if its terms do not tend to 0."""
    inside = context.where_defined(goal)
    for node in (premise.args[0] for premise in inside.premises if premise.op == "exists"):
        if node.op == "sum" and node.args[2] == INFINITY and "apply" not in node.ops:
            series = inside.fresh_binder(node)
            size = absolute(rewrite(series.args[0], partial(_unsigned, series.data)))
            yield partial(rules.by_divergence, context, goal, series, size)


def _unsigned(name: str, term: Term) -> Term:
    varies = term.op == "pow" and name in term.args[1].free
    return absolute(term.args[0]) ** term.args[1] if varies else term


def _telling(node: Term) -> Iterator[Term]:
    """Quantities on whose signs the value may depend."""
    for part in subterms(node.args[0], inside_binders=False):
        if part.op == "pow" and part.args[1].free:
            base, exponent = part.args
            if base.free and node.data not in base.free:
                yield from (base, base + 1, base - 1) if "oo" in node.ops else (base,)
            elif node.data not in exponent.free:
                yield from (exponent, exponent - 1, exponent + 1)
    if node.op != "sum":
        yield from map(var, sorted(node.free))
