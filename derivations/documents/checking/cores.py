"""Narrows a claim to the parts in which its sides differ. This module is part of the trusted base."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...kernel import (
    INFINITY,
    SCOPES,
    Term,
    fresh_name,
    is_integer,
    literal,
    relation,
    substitute,
    var,
)
from ..formulas.atoms import (
    DERIVATIVES,
    MOMENTS,
    is_indexed,
)
from .ingredients import names
from .obligations import Obligation


def cores(obligation: Obligation) -> Iterator[Obligation]:
    """Claims about ever smaller parts, each of which gives the one before: equal parts make equal wholes."""
    statement = obligation.statement
    while (
        not obligation.source and statement.op in ("=", "<=", ">=") and "antiderivative" not in statement.ops
    ):
        left, right = statement.args
        if left.op != right.op or not (step := _inside(left, right, obligation)):
            return
        statement = statement.with_args(step[:2])
        yield (
            obligation := replace(obligation, statement=statement, premises=(*obligation.premises, *step[2:]))
        )


def _inside(left: Term, right: Term, obligation: Obligation) -> tuple[Term, ...] | None:
    """The parts in which two terms differ, and then what is known of a variable that was bound there."""
    op, is_equation = left.op, obligation.statement.op == "="
    if op == "extremum" and left.data == right.data and (is_equation or not left.data.startswith("arg")):
        left, right, op = left.args[0], right.args[0], "lambda"
    if op in ("sum", "product", "integral", "limit", "lambda"):
        is_monotone = op in ("sum", "lambda") or (op == "integral" and left.args[1].op == "end")
        name = fresh_name(
            left.data, frozenset().union(left.free, right.free, *map(names, obligation.premises))
        )
        if "prob" in left.ops and not name == left.data == right.data:
            return None
        first, second = (
            [substitute(arg, {side.data: var(name)}) for arg in side.args[: SCOPES[op]]]
            for side in (left, right)
        )
        if (*first[1:], *left.args[SCOPES[op] :]) != (*second[1:], *right.args[SCOPES[op] :]) or not (
            is_equation or is_monotone
        ):
            return None
        return first[0], second[0], *_range(left, var(name))
    if left.data != right.data or op in ("prob", "end", *DERIVATIVES) or not left.args:
        return None
    if op in ("add", "mul") and (is_equation or op == "add"):
        mine, theirs = list(left.args), list(right.args)
        for end in (0, -1):  # factors need not commute
            while len(mine) > 1 < len(theirs) and mine[end] == theirs[end]:
                del mine[end], theirs[end]
        if len(mine) == len(left.args):
            return None
        return tuple(each[0] if len(each) == 1 else Term(op, tuple(each)) for each in (mine, theirs))
    pairs = [(place, a, b) for place, (a, b) in enumerate(zip(left.args, right.args, strict=False)) if a != b]
    is_monotone = op in ("expect", "mean") and [place for place, *_ in pairs] == [0]
    if len(left.args) != len(right.args) or len(pairs) != 1 or not (is_equation or is_monotone):
        return None
    is_value = not (
        pairs[0][1].is_formula
        or pairs[0][2].is_formula
        or (op in MOMENTS and pairs[0][0])
        or is_indexed(left)
    )
    return pairs[0][1:] if is_value and op != "opaque" else None


def _range(binder: Term, variable: Term) -> Iterator[Term]:
    if binder.op in ("sum", "product") and binder.args[1].op != "end":
        yield is_integer(variable)
        ends = ((binder.args[1], variable), (variable, binder.args[2]))
        yield from (relation(a, "<=", b) for a, b in ends if "oo" not in a.ops | b.ops)
    elif binder.op == "integral" and (start := literal(binder.args[1])) is not None:
        end = literal(binder.args[2])
        if binder.args[2] == INFINITY or (end is not None and start < end):
            yield relation(binder.args[1], "<", variable)
            yield from [relation(variable, "<", binder.args[2])] * (end is not None)
