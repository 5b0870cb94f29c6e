"""Chooses the translation for a claim, after checking that one applies."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel import (
    LONGEST_WRITTEN_OUT,
    PROBABILITY_OPS,
    SCOPES,
    Term,
    add,
    conjuncts,
    is_finite_fold,
    literal,
    map_args,
    moment_parts,
    mul,
    num,
    range_of,
    substitute,
    subterms,
)
from .expectations import mix
from .labels import over_labels
from .model import Model, Roles, Unsupported, outside_names
from .tables import tabulate

_LARGEST_WRITTEN_OUT = 20_000
_POLYNOMIAL_OPS = ("add", "mul", "neg", "matmul", "transpose", "trace", "diag")


def translate(claim: Term, assumptions: Sequence[Term], roles: Roles) -> Model:
    if all(term.ops.isdisjoint(PROBABILITY_OPS) for term in (claim, *assumptions)):
        return Model(claim, list(assumptions))
    stated = [_written_out(term) for term in (claim, *(p for each in assumptions for p in conjuncts(each)))]
    if roles.densities:
        stated = [over_labels(term, assumptions, roles.random) for term in stated]
    parts = [part for term in stated for part in subterms(term)]
    nodes = list(dict.fromkeys(part for part in parts if part.op in PROBABILITY_OPS))
    reaching = [
        (binder, node)
        for binder in parts
        if binder.op in SCOPES
        for scoped in binder.args[: SCOPES[binder.op]]
        for node in subterms(scoped)
        if node.op in PROBABILITY_OPS and binder.data in node.free
    ]
    for binder, node in reaching:
        _check_finitely_many(binder, node, roles)
    is_table = all(
        node.op == "prob" and not any(arg.ops & {"apply", *PROBABILITY_OPS} for arg in node.args)
        for node in nodes
    )
    if is_table and not (reaching or roles.independent or (roles.is_almost_sure and not roles.densities)):
        return tabulate(stated[0], stated[1:], nodes, roles)
    return mix(stated[0], stated[1:], nodes, roles)


def _written_out(term: Term) -> Term:
    """With each short sum of probabilities spelled out, so that its events are known."""
    if term.ops.isdisjoint(PROBABILITY_OPS) or term.op in PROBABILITY_OPS:
        return term
    if is_finite_fold(term):
        first, last = map(literal, term.args[1:])
        if (
            first is not None
            and last is not None
            and first.q == last.q == 1
            and last - first < LONGEST_WRITTEN_OUT
        ):
            items = []
            for index in range(int(first.p), int(last.p) + 1):
                items.append(_written_out(substitute(term.args[0], {term.data: num(index)})))
                if len(items) * items[-1].size > _LARGEST_WRITTEN_OUT:
                    raise Unsupported("a sum of probabilities is too long to write out")
            return (add if term.op == "sum" else mul)(*items)
    return map_args(term, _written_out)


def _check_finitely_many(binder: Term, node: Term, roles: Roles) -> None:
    """As the bound variable moves, the node must draw on finitely many random variables, up to linearity."""
    bounds = range_of(binder) or (binder.args[1:] if is_finite_fold(binder) else None)
    if bounds is not None and not any("oo" in end.ops or outside_names(end) & roles.random for end in bounds):
        return
    operands, given = moment_parts(node)
    if (
        node.op == "prob"
        or binder.data in given.free
        or not all(_separates(e, binder.data, roles) for e in operands)
    ):
        raise Unsupported(
            f"{binder.data.replace('#', '')} takes infinitely many values inside P, E, Var or Cov, "
            "which needs each term "
            "there to be a function of it times a random variable"
        )


def _separates(term: Term, name: str, roles: Roles) -> bool:
    """Whether it is a sum of products of a function of the name and a term without the name."""
    if name not in term.free or roles.random.isdisjoint(_heads_and_names(term)):
        return True
    if term.op == "pow":
        exponent = literal(term.args[1])
        return (
            exponent is not None
            and exponent.q == 1
            and exponent >= 0
            and _separates(term.args[0], name, roles)
        )
    if term.op == "div":
        top, bottom = term.args
        is_one_factor = name not in bottom.free or roles.random.isdisjoint(_heads_and_names(bottom))
        return is_one_factor and _separates(top, name, roles)
    if term.op in ("expect", "variance", "covariance"):
        operands, given = moment_parts(term)
        return name not in given.free and all(_separates(each, name, roles) for each in operands)
    if term.op == "sum" and is_finite_fold(term):
        is_fixed = all(name not in end.free and roles.random.isdisjoint(end.free) for end in term.args[1:])
        return is_fixed and _separates(term.args[0], name, roles)
    return term.op in _POLYNOMIAL_OPS and all(_separates(arg, name, roles) for arg in term.args)


def _heads_and_names(term: Term) -> frozenset[str]:
    return term.free.union(part.data.name for part in subterms(term) if part.op == "apply")
