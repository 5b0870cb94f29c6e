"""Expectations over a variable with finitely many values, written out in its probabilities."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..kernel import (
    PROBABILITY_OPS,
    SCOPES,
    Term,
    add,
    conjuncts,
    literal,
    map_args,
    moment_parts,
    relation,
    substitute,
    subterms,
    var,
)
from .model import bare_names, symbols_of


def listed_values(assumptions: Iterable[Term]) -> dict[str, list[Term]]:
    """The distinct values of each name that an assumption such as `y in {-1, 1}` lists."""
    found: dict[str, list[Term]] = {}
    for part in (part for each in assumptions for part in conjuncts(each) if part.op == "or"):
        is_list = all(
            e.op == "=" and e.args[0].op == "var" and literal(e.args[1]) is not None for e in part.args
        )
        if is_list and len(part.free) == 1:
            values = {literal(each.args[1]): each.args[1] for each in part.args}
            found.setdefault(min(part.free), list(values.values()))
    return found


def over_labels(term: Term, assumptions: Iterable[Term], random: Collection[str]) -> Term:
    """E[g(y) | x] is the sum of P(y=k|x)*g(k) over the values k of y, if nothing else in g is random."""
    values = listed_values(assumptions)

    def varying(part: Term) -> set[str]:
        if part.op in PROBABILITY_OPS:
            return set(moment_parts(part)[1].free)
        if part.ops.isdisjoint(PROBABILITY_OPS):
            return {name for name in symbols_of(part) if name in random}
        return set().union(*map(varying, part.args))

    def at(part: Term, name: str, value: Term) -> Term:
        if part.ops.isdisjoint(PROBABILITY_OPS):
            return substitute(part, {name: value})
        return part if part.op in PROBABILITY_OPS else map_args(part, lambda arg: at(arg, name, value))

    def written_out(node: Term) -> Term:
        if node.op not in PROBABILITY_OPS:
            return map_args(node, written_out) if node.ops & PROBABILITY_OPS else node
        (body, *_), given = moment_parts(node)
        names = varying(body)
        has_binder = body.ops & PROBABILITY_OPS and body.ops & set(SCOPES)
        if node.op != "expect" or has_binder or len(names) != 1 or (name := names.pop()) not in values:
            return node
        # A value cannot be put for the variable where a probability within is conditioned on it.
        inner = (moment_parts(part)[1] for part in subterms(node) if part.op in PROBABILITY_OPS)
        if name in given.free.union(*map(bare_names, inner)) or (
            "apply" in body.ops and any(p.data.name in random for p in subterms(body) if p.op == "apply")
        ):
            return node
        return add(
            *(Term("prob", (relation(var(name), "=", k), given)) * at(body, name, k) for k in values[name])
        )

    return written_out(term)
