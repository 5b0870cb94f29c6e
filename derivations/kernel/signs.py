"""The one engine for side conditions: which signs a polynomial in the generators can take.

A set of signs is a mask of NEGATIVE, NIL and POSITIVE. The cheap tests are here; z3 is asked last.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import comb

from flint import arb, fmpq

from . import smt
from .definedness import literal
from .evaluation import ANY_SIGN, NEGATIVE, NIL, POSITIVE, constant_value, possible_signs, to_rational
from .functions import FUNCTIONS
from .proofs import Leaf
from .propositions import (
    Atom,
    Bound,
    Interval,
    Junction,
    Proposition,
    Sign,
    junction,
    negation,
    polynomials_of,
)
from .ring import Generator, Polynomial, Ratio, Ring
from .session import TooLarge
from .terms import Term
from .trial_models import TrialModels

NONZERO, NONNEGATIVE, NONPOSITIVE = NEGATIVE | POSITIVE, NIL | POSITIVE, NEGATIVE | NIL
_MOST_COEFFICIENTS = 4000
_UNKNOWNS = ("var", "apply", "fold")  # generators whose intervals rest on no other signs
_Coefficients = dict[tuple[int, ...], fmpq]


def flipped(signs: int) -> int:
    return signs & NIL | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)


def product_signs(left: int, right: int) -> int:
    found = (right if left & POSITIVE else 0) | (flipped(right) if left & NEGATIVE else 0)
    return found | (NIL if left & NIL and right else 0)


def _sum_signs(left: int, right: int) -> int:
    either = (left | right) & NONZERO
    return ANY_SIGN if either == NONZERO else either | left & right & NIL


def _power_signs(signs: int, power: int) -> int:
    return signs if power % 2 else signs & NIL | (POSITIVE if signs & NONZERO else 0)


class Signs:
    """Knows the propositions that hold at every point of a context."""

    def __init__(self, ring: Ring, same_sign: Callable[[Polynomial], Ratio | None]) -> None:
        """`same_sign` may give a simpler ratio that has a polynomial's sign at every point."""
        self.ring, self._same_sign = ring, same_sign
        self._lemmas: dict[str, list[Proposition]] = {}
        self.facts: list[Proposition] = []
        self._given: dict[str, int] = {}
        self._linear: dict[str, tuple[Polynomial, int]] = {}
        self._atoms: dict[Term, bool] = {}
        self._stated: dict[int, Interval] = {}
        self._intervals: dict[int, Interval] = {}
        self._found: dict[str, int] = {}
        self._unsigned: set[tuple[str, int]] = set()
        self._constants: dict[Term, Interval] = {}
        self._names: list[set[str]] = []  # in each fact
        self._models: TrialModels | None = None

    def assume(self, fact: Proposition) -> None:
        if isinstance(fact, Junction) and fact.conjunctive:
            for part in fact.parts:
                self.assume(part)
        elif fact is not True:
            self.facts.append(fact)
            self._unsigned.clear()
            if isinstance(fact, Atom):
                self._atoms[fact.formula] = fact.value
            elif isinstance(fact, Sign):
                self._learn(fact.polynomial, fact.signs)

    def _learn(self, polynomial: Polynomial, signs: int) -> None:
        """Record the signs, and what they imply for a factor once the other factors' signs are known."""
        self._record(polynomial, signs)
        constant, factors = self.ring.factors(polynomial)
        if len(factors) == 1 and factors[0][1] == 1:
            return
        unsettled = []
        for factor, power in factors:
            if not signs & NIL:
                self._record(factor, NONZERO)
            known = _power_signs(self.quick(factor), power)
            if known in (POSITIVE, NEGATIVE):
                constant *= 1 if known == POSITIVE else -1
            else:
                unsettled.append((factor, power))
        if len(unsettled) == 1 and unsettled[0][1] % 2:
            self._record(unsettled[0][0], signs if constant > 0 else flipped(signs))

    def _record(self, polynomial: Polynomial, signs: int) -> None:
        lead = polynomial.leading_coefficient()
        monic, signs = polynomial / lead, signs if lead > 0 else flipped(signs)
        key = str(monic)
        signs = self._given[key] = self._given.get(key, ANY_SIGN) & signs
        used = self.ring.powers(monic) if monic.total_degree() == 1 else []
        if len(used) > 1 and signs != NONZERO and all(each.kind in _UNKNOWNS for each, _ in used):
            self._linear[key] = monic, signs
        if len(used) == 1:
            generator = used[0][0]
            root = self.ring.whole(generator.polynomial - monic).constant
            before = self._stated.get(generator.index, Interval())
            self._stated[generator.index] = before.meet(Interval.around(root, signs))
        self.forget()

    def forget(self) -> None:
        """Drop answers that a new fact could sharpen."""
        self._intervals.clear()
        self._found.clear()
        self._unsigned.clear()

    def interval(self, generator: Generator) -> Interval:
        found = self._intervals.get(generator.index)
        if found is None:
            found = self._own_interval(generator).meet(self._stated.get(generator.index, Interval()))
            if generator.integer:
                found = _whole_numbers_of(found)
            self._intervals[generator.index] = found
        return found

    def enclosure(self, constant: Term) -> Interval:
        """Short rational bounds on a closed term."""
        if constant not in self._constants:
            value = constant_value(constant, self.ring.session)
            self._constants[constant] = Interval() if value is None else _enclose(value)
        return self._constants[constant]

    def _own_interval(self, generator: Generator) -> Interval:
        found = Interval()
        if generator.kind == "root":
            found = Interval.around(fmpq(0), _power_signs(self.quick(generator.args[0].top), 2))
        elif generator.kind == "parity":
            found = Interval(Bound(fmpq(-1), False), Bound(fmpq(1), False))
        elif generator.kind == "call":
            found = self._call_interval(generator)
        if not generator.term.free and generator.kind != "choice":
            found = found.meet(self.enclosure(generator.term))
        return found

    def _call_interval(self, generator: Generator) -> Interval:
        function, argument = FUNCTIONS[generator.detail], generator.args[0]
        lower, upper, attained = function.range
        found = Interval(
            None if lower is None else self.enclosure(lower).lower,
            None if upper is None else self.enclosure(upper).upper,
        )
        if not attained:
            found = Interval(*(bound and Bound(bound.value, True) for bound in found))
        if self.quick(argument.bottom) & NIL:  # there the generator is not tied to its argument
            return found
        signs = self.quick_ratio(argument)
        if function.name == "abs" or (function.name == "rgamma" and signs == POSITIVE):
            return found.meet(Interval.around(fmpq(0), _power_signs(signs, 2)))
        if function.increasing and (
            function.domain is None or (function.name == "log" and signs == POSITIVE)
        ):
            for at, value in function.values.items():
                if (exact := literal(value)) is not None:
                    offset = self.quick_ratio(argument - self.ring.number(at.data))
                    found = found.meet(Interval.around(exact, offset))
        return found

    def quick_ratio(self, ratio: Ratio) -> int:
        return product_signs(self.quick(ratio.top), self.quick(ratio.bottom) & NONZERO)

    def quick(self, polynomial: Polynomial) -> int:
        """The signs that the cheap tests leave possible."""
        if polynomial.is_constant():
            return NIL if polynomial.is_zero() else possible_signs(polynomial.leading_coefficient())
        lead = polynomial.leading_coefficient()
        monic = polynomial / lead
        key = str(monic)
        signs = self._found.get(key)
        if signs is None:
            signs = self._given.get(key, ANY_SIGN)
            for test in (self._by_coefficients, self._by_ball, self._by_factors, self._by_linear_facts):
                if signs.bit_count() > 1:
                    signs &= test(monic)
            self._found[key] = signs
        return signs if lead > 0 else flipped(signs)

    def _by_ball(self, polynomial: Polynomial) -> int:
        if any(generator.term.free for generator, _ in self.ring.powers(polynomial)):
            return ANY_SIGN
        value = constant_value(self.ring.polynomial_term(polynomial), self.ring.session)
        return ANY_SIGN if value is None else possible_signs(value)

    def _by_factors(self, polynomial: Polynomial) -> int:
        constant, factors = self.ring.factors(polynomial)
        if len(factors) == 1 and factors[0][1] == 1:
            return ANY_SIGN
        signs = possible_signs(constant)
        for factor, power in factors:
            signs = product_signs(signs, _power_signs(self.quick(factor), power))
        return signs

    def _by_linear_facts(self, polynomial: Polynomial) -> int:
        """It is a multiple of a linear fact plus a rest, as n - 1 is (n - i) + (i - 1)."""
        found = ANY_SIGN
        for fact, signs in self._linear.values() if polynomial.total_degree() == 1 else ():
            slopes = (
                (polynomial.derivative(g.index), fact.derivative(g.index)) for g, _ in self.ring.powers(fact)
            )
            for multiple in {
                a.leading_coefficient() / b.leading_coefficient() for a, b in slopes if not a.is_zero()
            }:
                rest = polynomial - multiple * fact
                if len(rest) <= 2:
                    own = self.quick(rest) if rest.is_constant() else self._by_coefficients(rest)
                    found &= _sum_signs(signs if multiple > 0 else flipped(signs), own)
        return found

    def _by_coefficients(self, polynomial: Polynomial) -> int:
        """Write it in products of (g - lower) and (upper - g), which are >= 0, and read off the signs."""
        used = self.ring.powers(polynomial)
        intervals = [self.interval(generator) for generator, _ in used]
        table = {tuple(int(e[g.index]) for g, _ in used): c for e, c in polynomial.terms()}
        for place, ((_, degree), interval) in enumerate(zip(used, intervals, strict=True)):
            if len(table) * (degree + 1) ** 2 > 8 * _MOST_COEFFICIENTS:
                if interval.lower is None or interval.lower.value < 0:
                    return ANY_SIGN
                intervals[place] = Interval(Bound(fmpq(0), interval.lower.strict or interval.lower.value > 0))
                continue
            self.ring.session.spend(1 + len(table) * degree // 4)
            if interval == Interval() and any(exponents[place] % 2 for exponents in table):
                return ANY_SIGN
            table = _in_distances(table, place, degree, interval)
        signs = 0
        for coefficient in filter(None, table.values()):
            signs |= POSITIVE if coefficient > 0 else NEGATIVE
        if signs == NONZERO:
            return ANY_SIGN
        ends = [_ends(degree, interval) for (_, degree), interval in zip(used, intervals, strict=True)]
        return signs | (NIL if _may_vanish([each for each in table if table[each]], ends) else 0)

    def simplified(self, proposition: Proposition) -> Proposition:
        """The proposition without the parts that the cheap tests decide."""
        if isinstance(proposition, Sign):
            signs = self.quick(proposition.polynomial)
            return proposition if signs & proposition.signs and signs & ~proposition.signs else (
                not signs & ~proposition.signs
            )  # fmt: skip
        if isinstance(proposition, Atom) and proposition.formula in self._atoms:
            return self._atoms[proposition.formula] == proposition.value
        if isinstance(proposition, Junction):
            found = junction(proposition.conjunctive, map(self.simplified, proposition.parts))
            return True if _covers_all_signs(found) else found
        return proposition

    def lemmas_for(self, proposition: Proposition) -> list[Proposition]:
        """True propositions that tie the factors in it, and in the facts, to simpler ratios."""
        if not any(
            generator.is_call("exp") or generator.is_call("atan")
            for generator in self.ring.generators.values()
        ):
            return []
        polynomials = (p for each in (proposition, *self.facts) for p in polynomials_of(each))
        factors = {str(factor): factor for p in polynomials for factor, _ in self.ring.factors(p)[1]}
        for key, factor in factors.items():
            if key not in self._lemmas:
                self._lemmas[key] = []  # finding it may ask for signs again
                if (other := self._simpler(factor)) is not None and not other.top.is_zero():
                    product = self.ring.times(other.top, other.bottom)
                    agree = (
                        junction(True, (Sign(factor, s), Sign(product, s))) for s in (NEGATIVE, NIL, POSITIVE)
                    )
                    self._lemmas[key] = [junction(False, (Sign(other.bottom, NIL), *agree))]
        return [lemma for key in factors for lemma in self._lemmas[key]]

    def _simpler(self, polynomial: Polynomial) -> Ratio | None:
        try:
            return self._same_sign(polynomial)
        except TooLarge:
            return None

    def entails(self, proposition: Proposition, effort: int = 1) -> bool:
        """For the normal form's own questions, which gain nothing from a contradiction among other facts."""
        return self.shown_by(proposition, effort, locally=True) is not None

    def _facts_about(self, proposition: Proposition) -> list[Proposition]:
        """Those that share a variable with it, directly or through others."""

        def names(each: Proposition) -> set[str]:
            used = (generator for p in polynomials_of(each) for generator, _ in self.ring.powers(p))
            return {name for generator in used for name in generator.term.free or ("",)}

        self._names += map(names, self.facts[len(self._names) :])
        reached, before = names(proposition), -1
        while len(reached) > before:
            before = len(reached)
            reached.update(*(own for own in self._names if own & reached))
        return [fact for fact, own in zip(self.facts, self._names, strict=True) if own <= reached]

    def shown_by(self, proposition: Proposition, effort: int, *, locally: bool = False) -> Leaf | None:
        proposition = self.simplified(proposition)
        if proposition is True or any(fact is False for fact in self.facts):
            return Leaf.SIGNS
        if not effort:
            return None
        opposite, self._models = negation(proposition), self._models or TrialModels(self.ring, self.interval)
        if self._models.finds((opposite, *(self._facts_about(opposite) if locally else self.facts))):
            return None
        return Leaf.Z3 if smt.check(self, opposite, effort).impossible else None

    def weak_sign(self, polynomial: Polynomial, most_effort: int = 1) -> int | None:
        """1 if it is never negative, -1 if it is never positive, and None if neither was shown."""
        if (key := (str(polynomial), most_effort)) in self._unsigned:
            return None
        for effort in range(most_effort + 1):
            for sign, signs in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
                if self.entails(Sign(polynomial, signs), effort):
                    if effort:
                        self._record(polynomial, signs)
                    return sign
        self._unsigned.add(key)
        return None


def _covers_all_signs(proposition: Proposition) -> bool:
    """Whether it is a disjunction that allows every sign to one polynomial."""
    if not isinstance(proposition, Junction) or proposition.conjunctive:
        return False
    allowed: dict[str, int] = defaultdict(int)
    for part in proposition.parts:
        if isinstance(part, Sign):
            allowed[str(part.polynomial)] |= part.signs
    return ANY_SIGN in allowed.values()


def _ends(degree: int, interval: Interval) -> list[int]:
    """For each end that a generator may reach, the one exponent whose products are not 0 there."""
    lower, upper = interval
    nearest = lower or upper
    first = [] if nearest and nearest.strict else [0]
    return [*first, degree] if lower and upper and not upper.strict else first


def _may_vanish(products: list[tuple[int, ...]], ends: list[list[int]], place: int = 0) -> bool:
    """Whether all the products are 0 at some corner. If they are at any point, they are at a corner."""
    if not products or place == len(ends):
        return not products
    options = ([each for each in products if each[place] == end] for end in ends[place])
    return any(_may_vanish(left, ends, place + 1) for left in (options if ends[place] else [products]))


def _in_distances(table: _Coefficients, place: int, degree: int, interval: Interval) -> _Coefficients:
    """Re-express one generator: by its distance from its one bound, or in Bernstein's basis between two."""
    lower, upper = interval
    origin = lower or upper
    if origin is None:
        return table
    stride = upper.value - lower.value if lower and upper else fmpq(1 if lower else -1)
    if origin.value or stride != 1:
        table = _spread(
            table,
            place,
            lambda k: ((j, comb(k, j) * origin.value ** (k - j) * stride**j) for j in range(k + 1)),
        )
    if lower and upper:
        table = _spread(table, place, lambda k: ((k + j, comb(degree - k, j)) for j in range(degree - k + 1)))
    return table


def _spread(
    table: _Coefficients, place: int, image: Callable[[int], Iterable[tuple[int, fmpq]]]
) -> _Coefficients:
    result: _Coefficients = defaultdict(fmpq)
    for exponents, coefficient in table.items():
        for power, weight in image(exponents[place]):
            if weight:
                result[(*exponents[:place], power, *exponents[place + 1 :])] += coefficient * weight
    return result


def _whole_numbers_of(interval: Interval) -> Interval:
    lower, upper = interval
    return Interval(
        lower and Bound(fmpq(lower.value.floor() + 1 if lower.strict else lower.value.ceil()), False),
        upper and Bound(fmpq(upper.value.ceil() - 1 if upper.strict else upper.value.floor()), False),
    )


def _enclose(value: arb | fmpq) -> Interval:
    if isinstance(value, fmpq):
        return Interval.around(value, NIL)
    middle, radius = value.mid(), value.rad()
    if any(abs(part.man_exp()[1]) > 4500 for part in (middle, radius)):
        return Interval()
    centre, spread = to_rational(middle), to_rational(radius)
    unit = fmpq(2) ** (centre.p.bit_length() - centre.q.bit_length() - 32)
    return Interval(
        Bound((((centre - spread) / unit).floor() - 1) * unit, True),
        Bound((((centre + spread) / unit).ceil() + 1) * unit, True),
    )
