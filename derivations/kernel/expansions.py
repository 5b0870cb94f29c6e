"""Asymptotic expansions in a variable x that tends to +oo: finitely many terms, and a bound on the rest.

A scale is exp(c1*a1 + c2*a2 + ...), with constant c's and atoms a1 >> a2 >> ... that tend to +oo. An atom
is an integer k, for log taken k times of x, or a scale itself. The ratio of two scales tends to 0 or +oo,
unless they are equal. Constants are terms without x, each defined throughout the context.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cmp_to_key
from typing import NamedTuple, TypeVar

from .context import Context
from .definedness import literal
from .evaluation import NEGATIVE, NIL, POSITIVE
from .session import Finding, NotShown
from .terms import ONE, ZERO, Term, negate, num, relation

Scale = tuple[tuple["int | Scale", Term], ...]
Key = TypeVar("Key")
UNIT: Scale = ()
X: Scale = ((1, ONE),)


class Undetermined(Finding):
    """The answer depends on this condition, which is defined throughout the context."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


class TooFewTerms(NotShown):
    """The terms that were kept have cancelled."""


class Expansion(NamedTuple):
    """The sum of constant*scale, largest first, plus O(error). With no error it is exact for large x."""

    terms: tuple[tuple[Scale, Term], ...] = ()
    error: Scale | None = None

    @property
    def size(self) -> Scale | None:
        """A scale that bounds it, up to a constant factor; None if it is 0."""
        return self.terms[0][0] if self.terms else self.error


def decide(context: Context, condition: Term) -> bool:
    """The one truth value that a defined condition has throughout the context."""
    for effort in (0, 1, 2):
        if context.entails(condition, effort):
            return True
        if context.entails(negate(condition), effort):
            return False
    raise Undetermined(condition)


def sign_of(context: Context, constant: Term) -> int:
    value = literal(constant)
    if value is not None:
        return int(value > 0) - int(value < 0)
    known = {POSITIVE: 1, NEGATIVE: -1, NIL: 0}.get(context.signs(constant))
    if known is not None:
        return known
    if decide(context, relation(constant, ">", 0)):
        return 1
    return -1 if decide(context, relation(constant, "<", 0)) else 0


def as_scale(atom: int | Scale) -> Scale:
    return ((atom + 1, ONE),) if isinstance(atom, int) else atom


class Algebra:
    """Arithmetic on expansions that keeps at most `length` terms."""

    def __init__(self, context: Context, length: int) -> None:
        self.context, self.length = context, length
        self._comparisons: dict[tuple[Scale, Scale], int] = {}

    def constant_product(self, left: Term, right: Term) -> Term:
        if left.op == right.op == "num":
            return num(left.data * right.data)
        return right if left == ONE else left if right == ONE else left * right

    def _tidy(self, summands: list[Term]) -> Term:
        self.context.session.spend(len(summands))
        if all(summand.op == "num" for summand in summands):
            return num(sum(summand.data for summand in summands))
        simple = self.context.simplify(Term("add", tuple(summands)) if len(summands) > 1 else summands[0])
        value = literal(simple)
        return simple if value is None else num(value)

    def _collected(
        self, items: Iterable[tuple[Key, Term]], compare: Callable[[Key, Key], int]
    ) -> tuple[tuple[Key, Term], ...]:
        groups: list[tuple[Key, list[Term]]] = []
        rank = cmp_to_key(compare)
        for key, constant in sorted(items, key=lambda item: rank(item[0]), reverse=True):
            if groups and compare(groups[-1][0], key) == 0:
                groups[-1][1].append(constant)
            else:
                groups.append((key, [constant]))
        return tuple((key, total) for key, constants in groups if (total := self._tidy(constants)) != ZERO)

    def _compare_atoms(self, left: int | Scale, right: int | Scale) -> int:
        if isinstance(left, int) and isinstance(right, int):
            return (right > left) - (right < left)
        return self.compare(as_scale(left), as_scale(right))

    def scale_product(self, left: Scale, right: Scale) -> Scale:
        return self._collected((*left, *right), self._compare_atoms) if left and right else left or right

    def scale_power(self, scale: Scale, exponent: Term) -> Scale:
        return tuple((atom, self._tidy([self.constant_product(c, exponent)])) for atom, c in scale)

    def compare(self, left: Scale, right: Scale) -> int:
        """1 if left/right tends to +oo, -1 if it tends to 0, and 0 if they are equal."""
        if left == right:
            return 0
        if (left, right) not in self._comparisons:
            ratio = self.scale_product(left, self.scale_power(right, num(-1)))
            signs = (sign_of(self.context, constant) for _, constant in ratio)
            self._comparisons[left, right] = next((sign for sign in signs if sign), 0)
        return self._comparisons[left, right]

    def build(self, terms: Iterable[tuple[Scale, Term]], *errors: Scale | None) -> Expansion:
        error = max(
            (scale for scale in errors if scale is not None), key=cmp_to_key(self.compare), default=None
        )
        visible = (term for term in terms if error is None or self.compare(term[0], error) > 0)
        kept = self._collected(visible, self.compare)
        if len(kept) > self.length:
            return Expansion(kept[: self.length], kept[self.length][0])
        return Expansion(kept, error)

    def constant(self, value: Term) -> Expansion:
        return self.build([(UNIT, value)])

    def add(self, *parts: Expansion) -> Expansion:
        return self.build((term for part in parts for term in part.terms), *(part.error for part in parts))

    def multiply(self, left: Expansion, right: Expansion) -> Expansion:
        errors = (
            self.scale_product(one.error, other.size)
            for one, other in ((left, right), (right, left))
            if one.error is not None and other.size is not None
        )
        terms = (
            (self.scale_product(s, t), self.constant_product(a, b))
            for s, a in left.terms
            for t, b in right.terms
        )
        return self.build(terms, *errors)

    def times(self, expansion: Expansion, constant: Term, scale: Scale = UNIT) -> Expansion:
        return self.multiply(expansion, Expansion(((scale, constant),)))

    def led(self, expansion: Expansion) -> tuple[int, Expansion]:
        """Its sign for large x, and the expansion from its first term that is not 0."""
        for place, (_, constant) in enumerate(expansion.terms):
            if sign := sign_of(self.context, constant):
                return sign, Expansion(expansion.terms[place:], expansion.error)
        if expansion.error is not None:
            raise TooFewTerms
        return 0, Expansion()

    def relative_rest(self, led: Expansion) -> Expansion:
        """The small e for which it equals its first term times 1 + e."""
        scale, constant = led.terms[0]
        return self.times(Expansion(led.terms[1:], led.error), 1 / constant, self.scale_power(scale, num(-1)))

    def parts(self, expansion: Expansion) -> tuple[Expansion, Term, Expansion]:
        """The terms that grow, the constant, and the rest. The rest tends to 0 if `is_small` says so."""
        by_growth: dict[int, list[tuple[Scale, Term]]] = {1: [], 0: [], -1: []}
        for term in expansion.terms:
            by_growth[self.compare(term[0], UNIT)].append(term)
        constant = by_growth[0][0][1] if by_growth[0] else ZERO
        return Expansion(tuple(by_growth[1])), constant, Expansion(tuple(by_growth[-1]), expansion.error)

    def is_small(self, expansion: Expansion) -> bool:
        return expansion.size is None or self.compare(expansion.size, UNIT) < 0

    def taylor(self, coefficients: Sequence[Term], small: Expansion) -> Expansion:
        """An analytic function of something that tends to 0, from its first Taylor coefficients."""
        if not self.is_small(small):
            raise TooFewTerms
        if small.size is None:
            return self.constant(coefficients[0])
        power, parts = (
            self.constant(ONE),
            [Expansion((), self.scale_power(small.size, num(len(coefficients))))],
        )
        for place, coefficient in enumerate(coefficients):
            power = self.multiply(power, small) if place else power
            parts.append(self.times(power, coefficient))
        return self.add(*parts)
