"""Looks for values of the generators at which some propositions hold, so that z3 need not be asked.

Most questions about signs have the answer "not always", and a few trials show that. Nothing rests on them:
a wrong model could only cost a proof.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from flint import arb, fmpq

from .evaluation import NIL, Unknown, Value, possible_signs, precision
from .functions import FUNCTIONS
from .propositions import Atom, Bound, Interval, Proposition, Sign, polynomials_of
from .ring import Generator, Polynomial, Ratio, Ring

_TRIES, _MOST_MOVED, _MOST_MOVES = 6, 3, 5
_VALUES = [fmpq(each, 8) for each in (16, 4, 24, 2, 8, -8, 0, 6, -4, -16, 40, -24, 1, 96)]
_ZERO = fmpq(0)
_BIT = Interval(Bound(_ZERO, False), Bound(fmpq(1), False))


def _fits(value: Value, interval: Interval, is_integer: bool) -> bool:
    lower, upper = interval
    return (
        (not lower or value > lower.value or (value == lower.value and not lower.strict))
        and (not upper or value < upper.value or (value == upper.value and not upper.strict))
        and (value.q == 1 or not is_integer)
    )


class TrialModels:
    """A random walk: it moves one unknown of the first proposition that fails."""

    def __init__(self, ring: Ring, interval: Callable[[Generator], Interval]) -> None:
        self._ring, self._interval, self._chance = ring, interval, random.Random(0)
        self._chosen: dict[Hashable, Value] = {}
        self._limits: dict[Hashable, tuple[Interval, bool]] = {}
        self._values: dict[Generator, tuple[Value, list[Hashable]]] = {}  # with the unknowns that they use
        self._used: list[Hashable] = []  # by the latest proposition
        self._terms: dict[int, tuple[Polynomial, list[tuple[fmpq, list[tuple[Generator, int]]]]]] = {}

    def finds(self, propositions: Sequence[Proposition]) -> bool:
        before, moved = dict(self._chosen), dict[Hashable, int]()
        self._values.clear()  # a new fact may have narrowed an interval
        with precision(64):
            for _ in range(_TRIES):
                self._ring.session.spend(2 + len(propositions) // 4)
                failing = next((each for each in propositions if not self._surely(each)), None)
                if failing is None:
                    return True
                if not self._mend(failing, moved):
                    break
        self._chosen = before
        return False

    def _mend(self, failing: Proposition, moved: dict[Hashable, int]) -> bool:
        """Indices are moved last, and otherwise the unknowns that were the first to be moved before."""
        keys = list(dict.fromkeys(self._used))
        self._chance.shuffle(keys)
        keys.sort(key=lambda each: (self._limits[each][1], -moved.get(each, _TRIES)))
        for key in keys[:_MOST_MOVED]:
            start = self._chosen[key]
            for value in self._moves(key, failing):
                self._ring.session.spend(2)
                self._put(key, value)
                if self._surely(failing):
                    moved.setdefault(key, len(moved))
                    return True
            self._put(key, start)
        return False

    def _moves(self, key: Hashable, failing: Proposition) -> Iterator[Value]:
        """Values around the root of a secant, which chance would miss, and then some usual ones."""
        start, near, turn = self._chosen[key], [], self._chance.randrange(len(_VALUES))
        for polynomial in polynomials_of(failing)[:1]:
            with suppress(Unknown, ZeroDivisionError):
                height = self._polynomial(polynomial)
                self._put(key, start + 1)
                root = start - height / (self._polynomial(polynomial) - height)
                near = [root + 1, root - 1, root] * (isinstance(root, fmpq) and root.height_bits() < 64)
        moves = (*near, _ZERO, *_VALUES[turn:], *_VALUES[:turn])
        return islice(
            (each for each in moves if each != start and _fits(each, *self._limits[key])), _MOST_MOVES
        )

    def _put(self, key: Hashable, value: Value) -> None:
        self._chosen[key] = value
        self._values = {each: known for each, known in self._values.items() if key not in known[1]}

    def _surely(self, proposition: Proposition) -> bool:
        self._used = []
        with suppress(Unknown):
            return self._holds(proposition)
        return False

    def _holds(self, proposition: Proposition) -> bool:
        if isinstance(proposition, bool):
            return proposition
        if isinstance(proposition, Atom):
            self._chosen.setdefault(proposition.formula, fmpq(proposition.value))
            return bool(self._unknown(proposition.formula, _BIT, True)) == proposition.value
        if isinstance(proposition, Sign):
            signs = possible_signs(self._polynomial(proposition.polynomial))
            if signs & proposition.signs and signs & ~proposition.signs:
                raise Unknown
            return bool(signs & proposition.signs)
        return (all if proposition.conjunctive else any)(map(self._holds, proposition.parts))

    def _unknown(self, key: Hashable, interval: Interval, is_integer: bool) -> Value:
        before, self._limits[key] = self._chosen.get(key), (interval, is_integer)
        if before is not None and _fits(before, interval, is_integer):
            self._used.append(key)
            return before
        ends = [end.value for end in interval if end]
        near = [end + step for end in ends for step in (1, -1, 0)] + [sum(ends, _ZERO) / 2]
        value = next((each for each in (*_VALUES, *near) if _fits(each, interval, is_integer)), None)
        if value is None:
            raise Unknown
        self._put(key, value)
        self._used.append(key)
        if before is not None:  # what was checked with the earlier value must be checked again
            raise Unknown
        return value

    def _polynomial(self, polynomial: Polynomial) -> Value:
        if id(polynomial) not in self._terms:  # it is kept, so that its id is not used again
            used = [generator for generator, _ in self._ring.powers(polynomial)]
            terms = [(c, [(g, int(e[g.index])) for g in used if e[g.index]]) for e, c in polynomial.terms()]
            self._terms[id(polynomial)] = polynomial, terms
        total, terms = _ZERO, self._terms[id(polynomial)][1]
        if len(terms) > 4:
            self._ring.session.spend(len(terms) // 4)
        for product, powers in terms:
            for generator, power in powers:
                product *= self._generator(generator) ** power
            total += product
        return total

    def _ratio(self, ratio: Ratio) -> Value:
        if ratio.bottom.is_one():
            return self._polynomial(ratio.top)
        top, bottom = self._polynomial(ratio.top), self._polynomial(ratio.bottom)
        if possible_signs(bottom) & NIL:
            raise Unknown
        return top / bottom

    def _generator(self, generator: Generator) -> Value:
        if generator in self._values:
            self._used += self._values[generator][1]
        else:
            start, value = len(self._used), self._compute(generator)
            if not (value.is_finite() if isinstance(value, arb) else fmpq(value).height_bits() < 500):
                raise Unknown
            self._values[generator] = value, list(dict.fromkeys(self._used[start:]))
        return self._values[generator][0]

    def _compute(self, generator: Generator) -> Value:
        kind, args = generator.kind, generator.args
        if kind == "choice":
            return self._ratio(args[not self._holds(generator.detail)])
        if kind == "parity":
            return 2 * self._unknown(generator, _BIT, True) - 1
        if kind == "root":
            base = self._ratio(args[0])
            return _ZERO if base == 0 else arb(base).root(generator.detail)
        if kind == "call":
            function, value = FUNCTIONS[generator.detail], self._ratio(args[0])
            if function.ball is None or not abs(value) < 1000:
                raise Unknown
            value = function.ball(value if function.exact else arb(value))
            return value if isinstance(value, arb) else fmpq(value)
        if generator.term.op == "pi":
            return arb.pi()
        key: Hashable = generator
        if kind == "apply":  # equal arguments give equal values
            key = generator.detail, *(round(float(self._ratio(each)), 9) for each in args)
        return self._unknown(key, self._interval(generator), generator.integer)
