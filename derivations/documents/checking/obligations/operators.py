"""Takes one sum, integral, expectation or extremum off both sides of a claim.

This module is part of the trusted base. The claim must be linear in what is taken off.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ....kernel import (
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    SCOPES,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    fresh_name,
    literal,
    substitute,
    var,
)
from ...formulas.atoms import MOMENTS, is_name, name_of, parts
from ..context.ingredients import names, numeric_names
from .conventions import COUNTERS
from .randomness import moment_operands
from .statements import Obligation

_AVERAGES = frozenset(("sum", "integral", "expect", "mean"))
_OPERATORS = _AVERAGES | {"extremum"}
Factors = tuple[Term, ...]
Head = tuple[Any, ...]


class Stripped(NamedTuple):
    statement: Term
    factors: Factors  # that must not be negative
    binder: Term | None  # one of those that were taken off
    name: str  # of its variable


def runs_upwards(integral: Term) -> bool:
    start, end = integral.args[1:]
    low, high = literal(start), literal(end)
    is_endless = start.op == "end" or (start == MINUS_INFINITY != end) or (end == INFINITY != start)
    return is_endless or (low is not None and high is not None and low < high)


def head_of(term: Term) -> Head | None:
    """What operators must share to be the same: a range, a law with what it is given, or a domain."""
    if term.op == "extremum" and not term.data.startswith("arg"):
        return term.op, substitute(term.args[0].args[1], {term.args[0].data: var("#")})
    return (term.op, term.op == "mean" and term.data, *term.args[1:]) if term.op in _AVERAGES else None


def _map_linear(term: Term, change: Callable[[Term, Factors], Term], factors: Factors = ()) -> Term:
    """Changes each part in which the term is linear, given what that is multiplied or divided by."""
    if term.ops.isdisjoint(_OPERATORS) or term.op not in ("add", "neg", "mul", "div"):
        return change(term, factors)
    if term.op in ("add", "neg"):
        factors += (MINUS_ONE,) * (term.op == "neg")
        return term.with_args(_map_linear(arg, change, factors) for arg in term.args)
    place = max(n for n, arg in enumerate(term.args) if arg.ops & _OPERATORS) if term.op == "mul" else 0
    before, after = term.args[:place], term.args[place + 1 :]
    return term.with_args(
        (*before, _map_linear(term.args[place], change, (*factors, *before, *after)), *after)
    )


def linear_parts(term: Term) -> list[tuple[Term, Factors]]:
    found: list[tuple[Term, Factors]] = []

    def note(part: Term, factors: Factors) -> Term:
        found.append((part, factors))
        return part

    _map_linear(term, note)
    return found


def common_variable(binders: Sequence[Term], obligation: Obligation) -> str:
    """One name for their variables. There is none if a probability would get another letter."""
    name = fresh_name(
        binders[0].data, frozenset().union(*map(names, (obligation.statement, *obligation.premises)))
    )
    if not all(_shows_its_variable(each) for each in binders if each.op == "lambda"):
        return ""
    renamed = (each for each in binders if each.data != name)
    return "" if any(each.data in event.free for each in renamed for event in parts(each, "prob")) else name


def _shows_its_variable(objective: Term) -> bool:
    """It does not if its letter is in the name of a range, a law or another quantity, such as theta_A."""
    body, name = objective.args[0], objective.data
    texts = [each.data.text for each in parts(body, "mean", "end", "opaque") if name not in each.free]
    texts += names(body) - {name, f"{name}_at"}
    letter = name.partition("_")[0]
    return name in body.free and not any(letter in re.findall("[A-Za-z]+", each) for each in texts)


def _held_fixed(objectives: Iterable[Term]) -> Iterator[str]:
    """A loss L or a fit y-hat may depend on what is optimized, although it does not show that."""
    for objective in objectives:
        summands = [part for part, _ in linear_parts(objective.args[0])]
        summands = [each for part in summands for each in (part.args if part.op == "add" else (part,))]
        varying = frozenset().union(*(names(each) for each in summands if objective.data in each.free))
        for name in sorted(set().union(*map(numeric_names, summands)) - varying - COUNTERS):
            if name[0].isupper() or "_hat" in name or name == "ell":
                yield f"{name} does not depend on {objective.data}"


def with_variable(obligation: Obligation, name: str, binder: Term, known: Iterable[Term]) -> Obligation:
    """Under the binder, whose variable gets this name."""
    arrays = obligation.arrays
    if arrays:
        own = (((name, 0), shape) for key, shape in arrays.shapes if key == (binder.data, 0))
        arrays = arrays._replace(shapes=(*(each for each in arrays.shapes if each[0] != (name, 0)), *own))
    objectives = [each for each in parts(obligation.statement, "lambda") if binder.op == "lambda"]
    return replace(
        obligation,
        notes=(*obligation.notes, *_held_fixed(objectives)),
        premises=(*obligation.premises, *known),
        arrays=arrays,
        random=obligation.random - {name},
    )


class Stripping:
    def __init__(self, obligation: Obligation, head: Head) -> None:
        self.obligation, self.head, self.statement = obligation, head, obligation.statement
        self.is_bound = self.statement.op != "="

    def run(self) -> Stripped | None:
        if self.head[0] == "extremum":
            return self._extrema()
        pairs = [pair for side in self.statement.args for pair in linear_parts(side)]
        own = [part for part, _ in pairs if head_of(part) == self.head]
        rest = [part for part, _ in pairs if part not in own]
        if own[0].op in MOMENTS:
            constants = (*rest, *(factor for _, factors in pairs for factor in factors))
            return (
                self._stripped(None, "") if all(self._is_fixed(each, own[0]) for each in constants) else None
            )
        is_monotone = own[0].op == "sum" or runs_upwards(own[0])
        name = common_variable(own, self.obligation)
        is_linear = all(each == ZERO for each in rest) and (is_monotone or not self.is_bound)
        return self._stripped(own[0], name) if name and is_linear else None

    def _is_fixed(self, term: Term, moment: Term) -> bool:
        """Whether it is the same at all outcomes that the expectation averages."""
        given = [each for each in conjuncts(moment_operands(moment)[1]) if is_name(each)]
        drawn = moment.data.drawn if moment.op == "mean" else ()
        if term in given or (term.op in MOMENTS - {"mean"} and moment_operands(term)[1] == TRUE):
            return term in given or names(term).isdisjoint(drawn)
        if term.op in ("var", "apply") and name_of(term) in self.obligation.random.union(drawn):
            return False
        is_captured = term.op in SCOPES and any(term.data in each.free for each in given)
        is_unknown = term.op == "opaque" and bool(term.data.commands)
        return not (is_captured or is_unknown) and all(self._is_fixed(arg, moment) for arg in term.args)

    def _extrema(self) -> Stripped | None:
        """A supremum that must be small may be at any point. The others are at least their values there."""
        found = [
            each
            for side, sign in zip(self.statement.args, (1, -1), strict=True)
            for each in self._signed(side, sign)
        ]
        free = [is_nested for _, sign, _, is_nested in found if sign > 0]
        is_matched = free in ([], [False]) if self.is_bound else len(free) == 1 == len(found) - 1
        binders = [node.args[0] for node, *_ in found]
        name = common_variable(binders, self.obligation) if is_matched else ""
        others = (each for each in parts(self.statement, *SCOPES) if each not in binders)
        if not name or any(each.data == name for each in others):
            return None
        return self._stripped(binders[0], name, tuple(each for _, _, sizes, _ in found for each in sizes))

    def _signed(
        self, term: Term, sign: int, is_nested: bool = False
    ) -> Iterator[tuple[Term, int, Factors, bool]]:
        """Each extremum, with 1 if it is a supremum that must be small or an infimum that must be large."""
        for part, factors in linear_parts(term):
            signs, sizes = zip(*_sign_and_sizes(*factors), strict=True) if factors else ((), ())
            own = sign * (-1) ** sum(signs)
            if head_of(part) == self.head:
                yield part, own * (1 if part.data in ("max", "sup") else -1), sizes, is_nested
            elif self._is_entered(part):
                for node, inner, more, _ in self._signed(part.args[0], own, True):
                    yield node, inner, (*sizes, *more), True

    def _is_entered(self, part: Term) -> bool:
        """Whether it is an expectation or a sum of extrema, of whose domain and signs it binds nothing."""
        if not (self.is_bound and part.op in ("expect", "mean", "sum") and "extremum" in part.ops):
            return False
        outside = (self.head[1], *(factor for _, factors in linear_parts(part.args[0]) for factor in factors))
        if part.op == "sum":
            return all(part.data not in each.free for each in outside)
        return all(self._is_fixed(each, part) for each in outside)

    def _stripped(self, binder: Term | None, name: str, factors: Factors = ()) -> Stripped:
        def body(part: Term, _: Factors) -> Term:
            if head_of(part) == self.head:
                inner = part.args[0] if part.op == "extremum" else part
                return substitute(inner.args[0], {inner.data: var(name)}) if binder else inner.args[0]
            is_entered = self.head[0] == "extremum" and self._is_entered(part)
            return part.with_args((_map_linear(part.args[0], body), *part.args[1:])) if is_entered else part

        sides = (_map_linear(side, body) for side in self.statement.args)
        return Stripped(self.statement.with_args(sides), factors, binder, name)


def _sign_and_sizes(*factors: Term) -> Iterator[tuple[bool, Term]]:
    """Each factor without its written minus sign, and whether it has one."""
    for each in factors:
        if each.op in ("mul", "div", "neg"):
            yield from _sign_and_sizes(*each.args, *[MINUS_ONE] * (each.op == "neg"))
        else:
            yield each == MINUS_ONE, -each if each == MINUS_ONE else each
