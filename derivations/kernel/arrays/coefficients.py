"""The numbers that multiply words: rationals, and scalar terms whose variables may stand for traces."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from flint import fmpq

from ..context import Context
from ..definedness import conditions
from ..normal_form import Normalizer
from ..ring import Polynomial, Ratio
from ..session import NotShown, Session
from ..terms import ONE, Term, conjuncts, num, relation
from .writing_out import as_term

Coefficient = Any  # fmpq or Term
UNIT = fmpq(1)


def times(left: Coefficient, right: Coefficient) -> Coefficient:
    if not isinstance(left, Term):
        return left * right if not isinstance(right, Term) else right if left == 1 else num(left) * right
    return left * right if isinstance(right, Term) else times(right, left)


def over(top: Coefficient, bottom: Coefficient) -> Coefficient:
    return as_term(top) / bottom if isinstance(bottom, Term) else times(top, 1 / bottom)


class Coefficients(Context):
    """A context that grows by what is learnt. Every term that it is given is defined throughout."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, ())
        self._size = 1
        self._tidied: dict[Term, Coefficient] = {}

    def learn(self, fact: Term) -> None:
        for part in (*(each for need in conditions(fact) for each in conjuncts(need)), *conjuncts(fact)):
            if part not in self.premises:
                self._add(part)

    def _add(self, fact: Term) -> None:
        self.premises, self.free = (*self.premises, fact), self.free | fact.free
        loaded = self._form

        def absorb(form: Normalizer) -> None:
            if form is loaded:  # any other was loaded with the fact
                form.constrained = self.free
                self._absorb(form, fact)
                form.known.clear()

        self._tidied.clear()
        if loaded:
            with suppress(NotShown):
                self.run(absorb)

    def tidy(self, value: Coefficient) -> Coefficient:
        """In normal form, and a rational if it is one."""
        if not isinstance(value, Term):
            return value
        if value.op == "num":
            return value.data
        if value not in self._tidied:
            self._tidied[value] = self.run(lambda form: _plain(form.ratio(value)))
        return self._tidied[value]

    def total(self, values: list[Coefficient]) -> Coefficient:
        if len(values) == 1:
            return self.tidy(values[0])
        if any(isinstance(value, Term) for value in values):
            return self.tidy(Term("add", tuple(map(as_term, values))))
        return sum(values[1:], values[0])

    def is_zero(self, value: Coefficient) -> bool:
        return not isinstance(value, Term) and not value

    def has_sign(self, value: Coefficient, op: str) -> bool:
        if not isinstance(value, Term):
            return bool({"!=": value != 0, ">": value > 0, ">=": value >= 0}[op])
        return self.entails(relation(value, op, 0))

    def monomials(
        self, value: Coefficient, varies: Callable[[Term], bool]
    ) -> list[tuple[Coefficient, tuple[Term, ...]]]:
        """Pairs of a part that does not vary and factors that do, whose products add up to the value."""
        if not isinstance(value, Term) or not varies(value):
            return [(value, ())]
        return self.run(lambda form: _monomials(form.ratio(value), varies))


def _plain(ratio: Ratio) -> Coefficient:
    constant = ratio.constant
    return ratio.ring.term(ratio) if constant is None else constant


def _monomials(ratio: Ratio, varies: Callable[[Term], bool]) -> list[tuple[Coefficient, tuple[Term, ...]]]:
    ring = ratio.ring
    constant, factors = ring.factors(ratio.bottom)
    fixed, below = ring.one * constant, []
    for factor, power in factors:
        if varies(ring.polynomial_term(factor)):
            below += [factor] * power
        else:
            fixed *= factor**power
    found: dict[tuple[Term, ...], Polynomial] = {}
    for top, bottoms in _partial_fractions(ratio.top, below):
        reciprocals = [ONE / ring.polynomial_term(bottom) for bottom in bottoms]
        for coefficient, monomial in ring.monomials(top):
            above = []
            for generator, power in ring.powers(monomial):
                if varies(generator.term):
                    above += [generator.term] * power
                    monomial /= generator.polynomial**power
            key = tuple(sorted((*above, *reciprocals), key=repr))
            found[key] = found.get(key, 0) + monomial * coefficient
    return [(_plain(ring.fraction(top, fixed)), key) for key, top in found.items()]


def _partial_fractions(
    top: Polynomial, below: list[Polynomial]
) -> Iterator[tuple[Polynomial, list[Polynomial]]]:
    """Numerators that no factor below them divides into, each with those factors."""
    for place, factor in enumerate(below):
        quotient, top = divmod(top, factor)
        if not quotient.is_zero():
            yield from _partial_fractions(quotient, below[:place] + below[place + 1 :])
    yield top, below
