"""Formulas in normal form: two-valued, and equal to their source wherever that is defined."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq

from .evaluation import ALLOWED, ANY_SIGN, NEGATIVE, NIL, POSITIVE
from .ring import Polynomial, Ring
from .terms import FALSE, TRUE, Term, all_of, any_of, negate, relation

RELATION_OF = {signs: op for op, signs in ALLOWED.items()}


class Sign(NamedTuple):
    """The polynomial has one of these signs."""

    polynomial: Polynomial
    signs: int


class Atom(NamedTuple):
    """A formula that is not about signs has this truth value."""

    formula: Term
    value: bool


class Junction(NamedTuple):
    """All of the parts hold if `conjunctive`, and otherwise at least one."""

    conjunctive: bool
    parts: tuple[Proposition, ...]


Proposition = bool | Sign | Atom | Junction


class Bound(NamedTuple):
    value: fmpq
    strict: bool


class Interval(NamedTuple):
    lower: Bound | None = None
    upper: Bound | None = None

    def meet(self, other: Interval) -> Interval:
        lowers = [bound for bound in (self.lower, other.lower) if bound]
        uppers = [bound for bound in (self.upper, other.upper) if bound]
        return Interval(
            max(lowers, default=None), min(uppers, key=lambda b: (b.value, not b.strict), default=None)
        )

    @staticmethod
    def around(value: fmpq, signs: int) -> Interval:
        """The numbers whose difference from `value` has one of the signs."""
        bound = Bound(value, not signs & NIL)
        return Interval(None if signs & NEGATIVE else bound, None if signs & POSITIVE else bound)


def junction(conjunctive: bool, parts: Iterable[Proposition]) -> Proposition:
    kept: list[Proposition] = []
    for part in parts:
        if not isinstance(part, bool):
            kept.append(part)
        elif part != conjunctive:
            return part
    return Junction(conjunctive, tuple(kept)) if len(kept) > 1 else kept[0] if kept else conjunctive


def negation(proposition: Proposition) -> Proposition:
    if isinstance(proposition, bool):
        return not proposition
    if isinstance(proposition, Sign):
        return Sign(proposition.polynomial, ANY_SIGN & ~proposition.signs)
    if isinstance(proposition, Atom):
        return Atom(proposition.formula, not proposition.value)
    return Junction(not proposition.conjunctive, tuple(map(negation, proposition.parts)))


def formula_of(proposition: Proposition, ring: Ring) -> Term:
    if isinstance(proposition, bool):
        return TRUE if proposition else FALSE
    if isinstance(proposition, Sign):
        return relation(ring.polynomial_term(proposition.polynomial), RELATION_OF[proposition.signs], 0)
    if isinstance(proposition, Atom):
        return proposition.formula if proposition.value else negate(proposition.formula)
    parts = (formula_of(part, ring) for part in proposition.parts)
    return all_of(*parts) if proposition.conjunctive else any_of(*parts)


def polynomials_of(proposition: Proposition) -> list[Polynomial]:
    if isinstance(proposition, Junction):
        return [polynomial for part in proposition.parts for polynomial in polynomials_of(part)]
    return [proposition.polynomial] if isinstance(proposition, Sign) else []
