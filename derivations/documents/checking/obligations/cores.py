"""Narrows a claim to the parts in which its sides differ. This module is part of the trusted base."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ....kernel import (
    HALF,
    SCOPES,
    ZERO,
    Term,
    add,
    call,
    conjuncts,
    iff,
    implies,
    is_integer,
    literal,
    mul,
    relation,
    substitute,
    var,
)
from ...formulas.atoms import DERIVATIVES, MOMENTS, is_indexed, is_name, name_of, parts, plain_text
from .operators import Stripping, common_variable, head_of, linear_parts, runs_upwards, with_variable
from .randomness import looks_random
from .shapes import NUMBER
from .statements import ORDERS, Obligation

_MOST_CORES = 12
_INCREASING = frozenset(("sqrt", "log", "exp"))


class Core(NamedTuple):
    """If it holds, and none of the `factors` is negative, so does the claim that it is a part of."""

    obligation: Obligation
    factors: tuple[Obligation, ...] = ()  # each states that one is not

    def narrowed(self, statement: Term, factors: Sequence[Term] = ()) -> Core:
        signs = (replace(self.obligation, statement=relation(each, ">=", 0)) for each in factors)
        return Core(replace(self.obligation, statement=statement), (*self.factors, *signs))


def cores(obligation: Obligation) -> list[Core]:
    """The smallest come first."""
    statement = obligation.statement
    if obligation.source or "antiderivative" in statement.ops:
        return []
    if statement.op == ">=":
        obligation = replace(obligation, statement=Term("<=", statement.args[::-1]))
    return list(islice(_within(Core(obligation)), _MOST_CORES))[::-1]


def has_own_order(statement: Term) -> bool:
    """Whether it turns on how values compare, of which a trial of the whole sees nothing."""
    return all(
        any(each.data.startswith("arg") for each in parts(side, "extremum"))
        or any(_is_comparison(each.args[0]) for each in parts(side, "prob"))
        for side in statement.args
    )


def _within(core: Core) -> Iterator[Core]:
    statement = core.obligation.statement
    if statement.op in ("=", "<=") and statement.args[0] != statement.args[1]:
        methods = (_without_common_parts, _without_operator, _by_events, _by_objectives)
        for each in next(filter(None, (list(method(core, *statement.args)) for method in methods)), ()):
            yield each
            yield from _within(each)


def _without_common_parts(core: Core, left: Term, right: Term) -> Iterator[Core]:
    """Equal parts make equal wholes, and a larger part a larger whole if that increases with it."""
    op, arrays = core.obligation.statement.op, core.obligation.arrays
    mine, theirs = (list(side.args if side.op == "add" else (side,)) for side in (left, right))
    if common := [each for each in mine if each in theirs]:
        for each in common:
            if each in theirs:
                mine.remove(each)
                theirs.remove(each)
        yield core.narrowed(Term(op, (add(*mine), add(*theirs))))
    elif left.op == right.op == "mul":
        mine, theirs = list(left.args), list(right.args)
        for end in (0, -1):  # factors need not commute
            while len(mine) > 1 < len(theirs) and mine[end] == theirs[end]:
                common.append(mine.pop(end))
                del theirs[end]
        are_numbers = not arrays or all(arrays.shape_of(each) == NUMBER for each in common)
        if common and (op == "=" or are_numbers):
            yield core.narrowed(Term(op, (mul(*mine), mul(*theirs))), common * (op != "="))
    elif (place := _only_difference(left, right)) is not None:
        inner = Term(op, (left.args[place], right.args[place]))
        is_increasing = (left.op == "call" and left.data in _INCREASING) or (
            left.op == "pow" and place == 0 and literal(left.args[1]) == HALF.data
        )
        if op == "=" or is_increasing:
            yield core.narrowed(inner)
        elif left.op == "neg":
            yield core.narrowed(Term(op, inner.args[::-1]))
        elif left.op == "div" and place == 0:
            yield core.narrowed(inner, left.args[1:])
    elif op == "=" and left.op == right.op in ("product", "limit") and left.args[1:] == right.args[1:]:
        yield from _in_bodies(core, left, right)


def _only_difference(left: Term, right: Term) -> int | None:
    """The place of the one argument in which they differ, if that is a value."""
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)) or is_indexed(left):
        return None
    places = [n for n, pair in enumerate(zip(left.args, right.args, strict=True)) if pair[0] != pair[1]]
    if len(places) != 1 or left.op in ("prob", "end", "opaque", "extremum", *SCOPES, *DERIVATIVES):
        return None
    is_formula = left.args[places[0]].is_formula or right.args[places[0]].is_formula
    return None if is_formula or (left.op in MOMENTS and places[0]) else places[0]


def _in_bodies(core: Core, left: Term, right: Term) -> Iterator[Core]:
    if name := common_variable((left, right), core.obligation):
        inner = core._replace(obligation=with_variable(core.obligation, name, left, _range(left, name)))
        bodies = (substitute(each.args[0], {each.data: var(name)}) for each in (left, right))
        yield inner.narrowed(Term("=", tuple(bodies)))


def _without_operator(core: Core, left: Term, right: Term) -> Iterator[Core]:
    """What holds for each term, outcome or point holds for the sums, expectations or extrema."""
    mine, theirs = (
        [*filter(None, (head_of(part) for part, _ in linear_parts(side)))] for side in (left, right)
    )
    is_bound = core.obligation.statement.op != "="
    for head in dict.fromkeys(
        each
        for each in (*mine, *theirs)
        if (each in mine and each in theirs) or (is_bound and each[0] == "extremum")
    ):
        if stripped := Stripping(core.obligation, head).run():
            statement, factors, binder, name = stripped
            core = core.narrowed(core.obligation.statement, factors)
            if binder:
                core = core._replace(
                    obligation=with_variable(core.obligation, name, binder, _range(binder, name))
                )
            yield core.narrowed(statement)
            return


def _range(binder: Term, name: str) -> Iterator[Term]:
    """What is known of its variable, under this name."""
    variable, ends = var(name), binder.args[1:]
    if binder.op == "lambda" and "opaque" not in ends[0].ops:
        yield from conjuncts(substitute(ends[0], {binder.data: variable}))
    elif binder.op in ("sum", "product") and ends[0].op != "end":
        yield is_integer(variable)
        bounds = (relation(ends[0], "<=", variable), relation(variable, "<=", ends[1]))
        yield from (each for each in bounds if "oo" not in each.ops)
    elif binder.op == "integral" and runs_upwards(binder):
        bounds = (relation(ends[0], "<", variable), relation(variable, "<", ends[1]))
        yield from (each for each in bounds if each.ops.isdisjoint(("oo", "end")))


def _is_comparison(event: Term) -> bool:
    return event.op in ORDERS or (event.op in ("and", "or", "not") and all(map(_is_comparison, event.args)))


def _by_events(core: Core, left: Term, right: Term) -> Iterator[Core]:
    """An event is at least as likely as one that implies it."""
    if left.op == right.op == "prob" and left.args[1] == right.args[1]:
        events, obligation = (left.args[0], right.args[0]), core.obligation
        if all(map(_is_comparison, events)):
            nodes = (part for each in events for part in parts(each, "var", "apply") if is_name(part))
            random = obligation.random.union(filter(looks_random, map(name_of, nodes)))
            inner = core._replace(obligation=replace(obligation, random=random))
            yield inner.narrowed((iff if obligation.statement.op == "=" else implies)(*events))


def _by_objectives(core: Core, left: Term, right: Term) -> Iterator[Core]:
    """Objectives that rank any two points alike are best at the same points."""
    if not all(side.op == "extremum" and side.data.startswith("arg") for side in (left, right)):
        return
    binders = left.args[0], right.args[0]
    name = common_variable(binders, core.obligation)
    other = f"{name}_prime"
    if core.obligation.statement.op != "=" or not name or other in left.free | right.free:
        return
    (first, domain), (second, other_domain) = (
        [substitute(arg, {each.data: var(name)}) for arg in each.args] for each in binders
    )
    if domain != other_domain or any(other in each.free for each in core.obligation.premises):
        return
    within = with_variable(core.obligation, name, binders[0], _range(binders[0], name))
    inner = core._replace(obligation=with_variable(within, other, binders[0], _range(binders[0], other)))
    if left.data == "argmax" and _has_logarithms(second) and not _has_logarithms(first):
        notes = inner.obligation.notes + (f"{plain_text(first)} > 0",) * (not _is_likelihood(first))
        inner, first = inner._replace(obligation=replace(inner.obligation, notes=notes)), call("log", first)
    second = second if left.data == right.data else -second
    gains = [each - substitute(each, {name: var(other)}) for each in (first, second)]
    yield inner.narrowed(iff(*(relation(each, ">", ZERO) for each in gains)))
    yield inner.narrowed(Term("=", tuple(gains)))
    yield inner.narrowed(relation(first, "=", second))


def _is_likelihood(objective: Term) -> bool:
    """Then it is positive where it is greatest."""
    factors = objective.args[: 1 if objective.op == "product" else None]
    return objective.op == "prob" or (
        objective.op in ("mul", "div", "product") and all(map(_is_likelihood, factors))
    )


def _has_logarithms(objective: Term) -> bool:
    return any(each.data == "log" for each in parts(objective, "call"))
