"""Rational functions over Q in generators, which stand for variables and for non-rational subterms.

Every generator denotes a total function of the variables: where its term is undefined, it takes some value
that satisfies its lemmas. A `Ratio` equals the term that it came from wherever that term is defined, and
its denominator is not zero there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from math import comb
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from .evaluation import LARGEST_EXACT_BITS
from .session import Session, TooLarge
from .terms import ONE, Term, add, mul, num

Polynomial = Any  # fmpq_mpoly

RING_SIZES = (10, 24, 64, 256)
MOST_MONOMIALS = 50_000
HIGHEST_DEGREE = 2000
_MOST_PRODUCTS = 4_000_000
_MOST_BITS = 1 << 27
# FLINT cannot be interrupted. Beyond these sizes a fraction is left uncancelled, or a polynomial unfactored.
_LARGEST_GCD = (5000, 300)
_LARGEST_FACTORED = (600, 100)


class Restart(Exception):
    """The ring must be built again, with more room or with finer generators."""


@dataclass(eq=False)
class Generator:
    """`kind` is var, opaque, call, apply, root, choice, parity or fold. `detail` depends on the kind."""

    kind: str
    term: Term
    args: tuple[Ratio, ...] = ()
    detail: Any = None
    integer: bool = False
    index: int = 0
    polynomial: Polynomial = field(default=None, repr=False)

    def is_call(self, name: str) -> bool:
        return self.kind == "call" and self.detail == name


class Ratio:
    __slots__ = ("bottom", "ring", "top")

    def __init__(self, ring: Ring, top: Polynomial, bottom: Polynomial) -> None:
        self.ring, self.top, self.bottom = ring, top, bottom

    @property
    def key(self) -> tuple[str, str]:
        return str(self.top), str(self.bottom)

    @property
    def constant(self) -> fmpq | None:
        if self.top.is_constant() and self.bottom.is_one():
            return fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()
        return None

    def __neg__(self) -> Ratio:
        return Ratio(self.ring, -self.top, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        ring = self.ring
        if self.bottom == other.bottom:
            return ring.fraction(self.top + other.top, self.bottom)
        _, mine, theirs = ring.without_gcd(self.bottom, other.bottom)
        top = ring.times(self.top, theirs) + ring.times(other.top, mine)
        return ring.fraction(top, ring.times(self.bottom, theirs))

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        ring = self.ring
        return ring.fraction(ring.times(self.top, other.top), ring.times(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * Ratio(self.ring, other.bottom, other.top)

    def __pow__(self, exponent: int) -> Ratio:
        top, bottom = (self.top, self.bottom) if exponent >= 0 else (self.bottom, self.top)
        return self.ring.fraction(_raised(top, abs(exponent)), _raised(bottom, abs(exponent)))

    def scaled(self, factor: fmpq | int) -> Ratio:
        return Ratio(self.ring, self.top * factor, self.bottom) if factor else self.ring.number(0)


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    if exponent > 1 and not base.is_zero():
        bits = exponent * (max(c.height_bits() for c in base.coeffs()) + len(base).bit_length() - 1)
        degree = int(base.total_degree()) * exponent
        if degree > HIGHEST_DEGREE or bits > LARGEST_EXACT_BITS:
            raise TooLarge
        used = sum(1 for each in base.degrees() if each)
        monomials = min(comb(exponent + len(base) - 1, exponent), comb(degree + used, used))
        if monomials > MOST_MONOMIALS or monomials * bits > _MOST_BITS:
            raise TooLarge
    return base**exponent


def _within(polynomial: Polynomial, limits: tuple[int, int]) -> bool:
    return len(polynomial) <= limits[0] and bool(polynomial.total_degree() <= limits[1])


class Ring:
    def __init__(self, session: Session, size: int) -> None:
        self.session, self.size = session, size
        self._flint = fmpq_mpoly_ctx.get(("g", size), "lex")
        self.one = self._flint.constant(1)
        self.generators: dict[int, Generator] = {}
        self._by_key: dict[Hashable, Generator] = {}
        self._relations: list[tuple[Generator, int, Polynomial]] = []
        self._written: dict[str, Term] = {}
        self._factored: dict[str, tuple[fmpq, list[tuple[Polynomial, int]]]] = {}

    def number(self, value: fmpq | int) -> Ratio:
        return Ratio(self, self._flint.constant(value), self.one)

    def whole(self, polynomial: Polynomial) -> Ratio:
        return Ratio(self, polynomial, self.one)

    def find(self, key: Hashable) -> Ratio | None:
        generator = self._by_key.get(key)
        return None if generator is None else self.whole(generator.polynomial)

    def adjoin(
        self, key: Hashable, generator: Generator, power: tuple[int, Polynomial] | None = None
    ) -> Ratio:
        """Add a generator. `power` = (q, p) says that its q-th power is the polynomial p in older ones."""
        if len(self.generators) == self.size:
            raise Restart
        # Newer generators come first in the monomial order, so g**q leads g**q - p.
        generator.index = self.size - 1 - len(self.generators)
        generator.polynomial = self._flint.gen(generator.index)
        self.generators[generator.index] = self._by_key[key] = generator
        if power:
            self.relate(generator, power[0], generator.polynomial ** power[0] - power[1])
        return self.whole(generator.polynomial)

    def relate(self, generator: Generator, order: int, zero: Polynomial) -> None:
        """Reduce by a polynomial that is 0, and that the newest generator's power leads."""
        self._relations.insert(0, (generator, order, zero))

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        products = len(left) * len(right)
        if products > 64:
            bits = sum(max(c.height_bits() for c in side.coeffs()) for side in (left, right))
            if products > _MOST_PRODUCTS or products * bits > 8 * _MOST_BITS:
                raise TooLarge
            self.session.spend(products // 64)
        return left * right

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        if polynomial.total_degree() < 2:
            return polynomial
        degrees = polynomial.degrees()
        for generator, order, relation in self._relations:
            if degrees[generator.index] >= order:
                times = int(degrees[generator.index]) // order
                growth = comb(times + len(relation) - 2, times) if len(relation) > 1 else 1
                if len(polynomial) * growth > _MOST_PRODUCTS:
                    raise TooLarge
                polynomial = polynomial % relation
                degrees = polynomial.degrees()
        return polynomial

    def without_gcd(self, left: Polynomial, right: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
        if left.is_constant() or right.is_constant():
            return self.one, left, right
        if _within(left, _LARGEST_GCD) and _within(right, _LARGEST_GCD):
            self.session.spend(2 + (len(left) + len(right)) // 2)
            common = left.gcd(right)
            if not common.is_one():
                return common, left / common, right / common
        return self.one, left, right

    def fraction(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        if self._relations:
            top, bottom = self.reduced(top), self.reduced(bottom)
        if (
            top.is_zero() or bottom.is_zero()
        ):  # a term that divides by 0 is defined nowhere: any value will do
            return self.number(0)
        for side in (top, bottom):
            if len(side) > MOST_MONOMIALS or side.total_degree() > HIGHEST_DEGREE:
                raise TooLarge
            if side.leading_coefficient().height_bits() > LARGEST_EXACT_BITS:
                raise TooLarge
        if bottom.is_one():
            return Ratio(self, top, bottom)
        _, top, bottom = self.without_gcd(top, bottom)
        roots = [(generator, order) for generator, order, _ in self._relations if generator.kind != "call"]
        degrees = bottom.term_content().degrees() if roots else ()
        for generator, order in roots:
            # A root that divides the denominator is not zero, so it can be cleared from there.
            if degree := int(degrees[generator.index]):
                multiplier = generator.polynomial ** (order - degree)
                return self.fraction(top * multiplier, bottom * multiplier)
        lead = bottom.leading_coefficient()
        return Ratio(self, top / lead, bottom / lead)

    def factors(self, polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A constant and powers of polynomials, with positive leading coefficients, whose product it is."""
        if polynomial.is_constant():
            return (fmpq(0) if polynomial.is_zero() else polynomial.leading_coefficient()), []
        key = str(polynomial)
        if key not in self._factored:
            content = polynomial.term_content()
            found = [(generator.polynomial, power) for generator, power in self.powers(content)]
            rest = polynomial / content
            if rest.total_degree() > 1 and _within(rest, _LARGEST_FACTORED):
                self.session.spend(20 + 4 * len(rest))
                constant, irreducible = rest.factor()
                found += [(factor, int(power)) for factor, power in irreducible]
            else:
                constant = content_of(rest)
                found += [] if rest.is_constant() else [(rest / constant, 1)]
            self._factored[key] = constant, found
        return self._factored[key]

    def factors_of(self, ratio: Ratio) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        (top, above), (bottom, below) = self.factors(ratio.top), self.factors(ratio.bottom)
        return top / bottom, [*above, *((factor, -power) for factor, power in below)]

    def powers(self, polynomial: Polynomial) -> list[tuple[Generator, int]]:
        """The generators that occur, oldest first, each with its highest power."""
        if polynomial.is_constant():
            return []
        degrees = polynomial.degrees()
        return [(generator, int(degrees[i])) for i, generator in self.generators.items() if degrees[i]]

    def as_generator(self, polynomial: Polynomial) -> Generator | None:
        if len(polynomial) == 1 and polynomial.total_degree() == 1 and polynomial.leading_coefficient() == 1:
            return self.powers(polynomial)[0][0]
        return None

    def monomials(self, polynomial: Polynomial) -> Iterator[tuple[fmpq, Polynomial]]:
        self.session.spend(len(polynomial))
        for exponents, coefficient in polynomial.terms():
            yield coefficient, self._flint.term(exp_vec=exponents)

    def pieces(self, ratio: Ratio) -> Iterator[tuple[fmpq, Ratio]]:
        """Rational multiples of simple fractions that add up to the ratio."""
        quotient, remainder = divmod(ratio.top, ratio.bottom)
        for coefficient, monomial in self.monomials(quotient):
            yield coefficient, self.whole(monomial)
        for coefficient, monomial in self.monomials(remainder):
            _, top, bottom = self.without_gcd(monomial, ratio.bottom)
            yield coefficient, Ratio(self, top, bottom)

    def is_integer(self, polynomial: Polynomial) -> bool:
        return all(generator.integer for generator, _ in self.powers(polynomial)) and all(
            coefficient.q == 1 for coefficient in polynomial.coeffs()
        )

    def polynomial_term(self, polynomial: Polynomial) -> Term:
        if (key := str(polynomial)) not in self._written:
            self._written[key] = self._write(polynomial)
        return self._written[key]

    def _write(self, polynomial: Polynomial) -> Term:
        used = [generator for generator, _ in self.powers(polynomial)]
        self.session.spend(len(polynomial))
        summands = []
        for exponents, coefficient in polynomial.terms():
            powers = [(generator.term, int(exponents[generator.index])) for generator in used]
            parts = [term if power == 1 else term**power for term, power in powers if power]
            summand = mul(*parts) if abs(coefficient) == 1 else mul(num(abs(coefficient)), *parts)
            summands.append(summand if coefficient > 0 else -summand)
        return add(*sorted(summands, key=lambda summand: summand.op == "neg"))

    def term(self, ratio: Ratio) -> Term:
        """A term that is defined, and equal to the ratio, wherever the ratio's source is defined."""
        top, bottom = self.polynomial_term(ratio.top), self.polynomial_term(ratio.bottom)
        return top if bottom == ONE else top / bottom


def content_of(polynomial: Polynomial) -> fmpq:
    """The constant whose removal leaves coprime integer coefficients, the leading one positive."""
    content = fmpq(0)
    for coefficient in polynomial.coeffs():
        content = content.gcd(coefficient)
    return content if polynomial.leading_coefficient() > 0 else -content
