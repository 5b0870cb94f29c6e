"""Candidate points of a context, the most readable first. They need not meet all of its premises."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import Any
from zlib import crc32

from flint import arb, fmpq, fmpz_mat

from ..kernel import (
    ALLOWED,
    RELATIONS,
    TWO,
    NotShown,
    Session,
    Term,
    exp,
    num,
    possible_signs,
    sqrt,
    substitute,
)
from ..kernel.rules import Context, Evaluator, Undefined, Unknown, Value, precision, to_rational
from .further_roots import all_roots, is_periodic
from .roots import boundaries, roots

Values = dict[str, Term]


def _numbers(text: str) -> list[Term]:
    return [num(fmpq(word)) for word in text.split()]


SIMPLE = _numbers("1 0 2 -1 1/2 1/3 3 -2 3/4 1/4 2/3 -1/2 3/2 4 5 1/10 9/10 -3 10 -1/4 -10 1/100 99/100 6 7")
# No two are alike in size, so that a false equation is unlikely to hold at them by accident.
_GENERIC = _numbers("-13/7 9/11 17/5 -5/13 3/17 19/13 -23/7")
_POOLS = (_numbers("1/7 2/5 5/7 9/11 3/13 4/7 7/8"), _GENERIC, _numbers("3/2 1/5 7/3 4 2/3 6 5/4"))
TABLE = "table#"  # among a point's values, it says that unknown functions have values too
_SIMPLER_OPTIONS = 8
EXTREME = [
    num(sign * fmpq(10) ** power) for power in (2, -3, 3, 6, -6, 12, -12, 40, -40, 400) for sign in (1, -1)
] + [exp(num(10**12)), exp(num(-(10**12)))]


def truth(session: Session, formula: Term, values: Values) -> bool | None:
    """At low precision. An undefined formula counts as false."""
    session.spend(1 + formula.size // 4)
    with precision(64):
        try:
            return _evaluator(session, values).truth(formula)
        except Undefined:
            return False
        except Unknown:
            return None


def approximate(session: Session, term: Term, values: Values) -> Value | None:
    session.spend(1 + term.size // 4)
    with precision(128):
        try:
            return _evaluator(session, values).value(term)
        except (Undefined, Unknown):
            return None


def _pick(options: Sequence[Any], *seed: object) -> Any:
    return options[crc32(repr(seed).encode()) % len(options)]


class _WithTables(Evaluator):
    """Unknown functions get arbitrary values at rational places, which differ with the number at TABLE."""

    def _calculus(self, term: Term) -> Value:
        place = [self.value(arg) for arg in term.args] if term.op == "apply" else [None]
        if not all(isinstance(each, fmpq) for each in place):
            raise Unknown
        turn = int(self.values[TABLE].p)
        pool = _pick(_POOLS, turn, term.data) if turn else _POOLS[0]
        return _pick(pool, turn, term.data, place).data

    def truth(self, formula: Term) -> bool:
        return formula.op == "differentiable" or super().truth(formula)


def _evaluator(session: Session, values: Values) -> Evaluator:
    constants, kind = Evaluator({}, session), _WithTables if TABLE in values else Evaluator
    return kind({name: constants.value(value) for name, value in values.items()}, session)


def as_rational(value: Value | None) -> fmpq | None:
    if isinstance(value, arb):
        return to_rational(value.mid()) if abs(value.mid().man_exp()[1]) < 3000 else None
    return value


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator strictly between two others, by continued fractions."""
    if low < 0 < high:
        return fmpq(0)
    if high <= 0:
        return -simplest_between(-high, -low)
    wholes = []
    while low.floor() + 1 >= high:
        wholes.append(whole := low.floor())
        if low == whole:
            low = 1 / (high - whole)
            break
        low, high = 1 / (high - whole), 1 / (low - whole)
    found = fmpq(low.floor() + 1)
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found


def around(session: Session, marks: Iterable[Term], *, closely: bool = False) -> list[Term]:
    """The closed terms that are defined, and simple numbers between and beside them."""
    defined = {mark: at for mark in marks if (at := approximate(session, mark, {})) is not None}
    placed = {place: mark for mark, at in defined.items() if (place := as_rational(at)) is not None}
    # Beside a huge irrational mark, a fraction would be too long to find or to read.
    huge = [mark for mark, at in defined.items() if not isinstance(at, fmpq) and abs(at) > 10**20]
    beyond = [each for mark in huge for each in (mark, 2 * mark, mark / 2)]
    placed = {place: mark for place, mark in placed.items() if mark not in huge}
    if not placed:
        return beyond
    places = sorted(placed)
    edges = [places[0] - 2, *places, places[-1] + 2]
    found = [*placed.values(), *beyond]
    for low, high in pairwise(edges):
        middle = simplest_between(low, high)
        found += map(num, (middle, simplest_between(low, middle), simplest_between(middle, high)))
        for power in (3, 9, 30) if closely else ():
            step = (high - low) / 10**power
            found += map(num, (simplest_between(low, low + step), simplest_between(high - step, high)))
    return found + [num(2 * place) for place in (places[0], places[-1]) if placed[place].op == "num"]


class Sampler:
    def __init__(self, context: Context, names: Iterable[str]) -> None:
        self.context, self.session = context, context.session
        try:
            self.solved = context.solved()
        except NotShown:
            self.solved = {}
        self.solved = {name: value for name, value in self.solved.items() if "apply" not in value.ops}
        self.names = sorted({*names, *context.free} - self.solved.keys())
        self.premises = [substitute_all(premise, self.solved) for premise in context.premises]
        self._own = {name: [p for p in self.premises if p.free == {name}] for name in self.names}
        self._options: dict[str, list[Term]] = {name: [] for name in self.names}
        self._sources = {name: self._admissible(name) for name in self.names}

    def _allows(self, name: str, value: Term) -> bool:
        return all(self._may_hold(premise, name, value) for premise in self._own[name])

    def _may_hold(self, premise: Term, name: str, value: Term) -> bool:
        if (
            value.op == "num" and premise.op in RELATIONS and premise.size == 3
        ):  # a plain bound, the usual case
            left, right = (value if side.op == "var" else side for side in premise.args)
            if left.op == right.op == "num":
                return bool(possible_signs(left.data - right.data) & ALLOWED[premise.op])
        return truth(self.session, premise, {name: value}) is not False

    def _admissible(self, name: str) -> Iterator[Term]:
        yield from (value for value in SIMPLE if self._allows(name, value))
        edges = around(self.session, self.marks(self._own[name], name, {}))
        yield from (
            value for value in dict.fromkeys(edges) if value not in SIMPLE and self._allows(name, value)
        )

    def options(self, name: str, count: int = 100) -> list[Term]:
        """At least that many values that meet the premises about this variable alone, if it has so many."""
        known = self._options[name]
        known += islice(self._sources[name], max(0, count - len(known)))
        return known

    def marks(self, formulas: Iterable[Term], name: str, others: Values) -> list[Term]:
        """Values of one variable at which something changes, once the others are fixed."""
        nowhere = self.context.keeping(lambda _: False)
        gaps = dict.fromkeys(gap for formula in formulas for gap in boundaries(formula) if name in gap.free)
        fixed = (substitute(gap, others) for gap in gaps if gap.size < 400)
        found: list[Term] = []
        for gap in sorted((gap for gap in fixed if gap.free == {name}), key=lambda g: is_periodic(g, name)):
            near = [mark.data for mark in found if mark.op == "num"][:2] * is_periodic(gap, name)
            if (key := ("marks", gap, *map(num, near))) not in self.session.answers:
                self.session.answers[key] = all_roots(nowhere, gap, name, near)
            found += self.session.answers[key]
        return found

    def completed(self, values: Values) -> Values:
        values = dict(values)
        for name, term in reversed(self.solved.items()):
            value = approximate(self.session, term, values)
            values[name] = num(value) if isinstance(value, fmpq) else substitute(term, values)
        return values

    def simplest(self) -> Iterator[Values]:
        """Every combination of options, by the sum of their ranks."""
        for total in range(30 * len(self.names) + 1):
            counts = [len(self.options(name, total + 1)) for name in self.names]
            if 0 in counts or total > sum(counts) - len(counts):
                return
            for ranks in _compositions(total, counts):
                yield self.completed(
                    {name: self._options[name][i] for name, i in zip(self.names, ranks, strict=True)}
                )

    def generic(self, count: int) -> Iterator[Values]:
        """A few points that lie on no simple line."""
        for turn in range(count):
            values = {}
            for place, name in enumerate(self.names):
                start = (turn + 2 * place) % len(_GENERIC)
                rotated = (*_GENERIC[start:], *_GENERIC[:start], TWO)
                allowed = next((value for value in rotated if self._allows(name, value)), None)
                values[name] = allowed or (self.options(name, 2) or SIMPLE)[-1]
            yield self.completed(values)

    def simpler(self, values: Values, suits: Callable[[Values], bool]) -> Values:
        """The point with its values replaced, one at a time, by more readable ones that still suit."""
        for name in self.names * 2:
            options = self.options(name, _SIMPLER_OPTIONS)[:_SIMPLER_OPTIONS]
            if values[name].op == "num":
                options += (num(rounded(values[name].data, fmpq(1, 10**n))) for n in (1, 2, 4, 8))
            for option in options:
                trial = self.completed({**values, name: option})
                if option == values[name] or suits(trial):
                    values = trial
                    break
        return values

    def scattered(self, extra: Sequence[Term] = ()) -> Iterator[Values]:
        """Endless seeded draws from the options, and half of the time from the admissible `extra` values."""
        chance = random.Random(0)
        pools = {
            name: (self.options(name), [v for v in extra if self._allows(name, v)]) for name in self.names
        }
        while all(any(pool) for pool in pools.values()):
            drawn = {
                name: chance.choice(chance.choice([p for p in pool if p])) for name, pool in pools.items()
            }
            yield self.completed(drawn)

    def at_boundaries(
        self, formulas: Sequence[Term], rounds: int, *, closely: bool = False
    ) -> Iterator[Values]:
        """Fix all variables but one, and put that one on and beside every boundary."""
        formulas = [*(substitute_all(formula, self.solved) for formula in formulas), *self.premises]
        seen = set()
        for base in interleaved(islice(self.simplest(), rounds), islice(self.scattered(), rounds)):
            for name in self.names:
                others = {other: base[other] for other in self.names if other != name}
                if (key := (name, *others.values())) not in seen:
                    seen.add(key)
                    for value in dict.fromkeys(
                        around(self.session, self.marks(formulas, name, others), closely=closely)
                    ):
                        yield self.completed({**others, name: value})

    def solutions(self, equation: Term) -> Iterator[Values]:
        """A few points on an equation: roots in the least constrained variable, with the others simple."""
        gap = substitute_all(equation.args[0] - equation.args[1], self.solved)
        names = [name for name in self.names if name in gap.free]
        if not names:
            return
        name = min(names, key=lambda each: sum(each in premise.free for premise in self.premises))
        found = roots(self.context, gap, name)
        bases = filter(self.plausible, islice(self.simplest(), 40)) if found else ()
        others = ({other: base[other] for other in self.names if other != name} for base in bases)
        for fixed in islice({tuple(each.values()): each for each in others}.values(), 6):
            for root in (substitute(root, fixed) for root in found):
                if (value := approximate(self.session, root, {})) is not None:
                    yield self.completed({**fixed, name: num(value) if isinstance(value, fmpq) else root})

    def suggested(self, context: Context) -> Iterator[Values]:
        """z3's model of a narrower context, first rounded to simple fractions."""
        try:
            model, solved = context.suggestion(), context.solved()
        except NotShown:
            return
        if model is None:
            return
        readings = [
            {name: num(rounded(value, tolerance)) for name, value in model.items()}
            for tolerance in (fmpq(1, 8), fmpq(1, 1000), fmpq(1, 10**9), None)
        ]
        surds = {name: surd for name, value in model.items() if (surd := _as_surd(value))}
        for reading in [*readings, *([readings[-1] | surds] if surds else [])]:
            values = {name: (self.options(name, 1) or SIMPLE)[0] for name in self.names} | reading
            for name, term in reversed(solved.items()):
                value = approximate(self.session, term, values)
                values[name] = num(value) if isinstance(value, fmpq) else substitute(term, values)
            yield self.completed({name: values[name] for name in self.names})

    def plausible(self, values: Values) -> bool:
        return all(truth(self.session, premise, values) is not False for premise in self.context.premises)


def rounded(value: fmpq, tolerance: fmpq | None) -> fmpq:
    if tolerance is None or not value:
        return value
    return simplest_between(value - abs(value) * tolerance, value + abs(value) * tolerance)


def _as_surd(value: fmpq) -> Term | None:
    """The root of a small quadratic of which a long fraction is the rounding, found by lattice reduction."""
    if not 60 < value.height_bits() < 400:
        return None
    rows = [[*(int(i == power) for i in range(3)), (value**power * 10**26).floor()] for power in range(3)]
    c, b, a, _ = fmpz_mat(rows).lll().tolist()[0]
    if not a or max(map(abs, (a, b, c))) > 10**6 or b**2 <= 4 * a * c:
        return None
    centre, root = fmpq(-b, 2 * a), sqrt(num(fmpq(b**2 - 4 * a * c, 4 * a**2)))
    return num(centre) + (root if value > centre else -root)


def substitute_all(term: Term, solved: Values) -> Term:
    for name, value in solved.items():
        term = substitute(term, {name: value})
    return term


def interleaved(*sources: Iterator[Values]) -> Iterator[Values]:
    for group in zip_longest(*sources):
        yield from (values for values in group if values is not None)


def _compositions(total: int, limits: list[int]) -> Iterator[tuple[int, ...]]:
    if not limits:
        yield from [()] if total == 0 else []
        return
    room = sum(limits[1:]) - len(limits[1:])
    for first in range(max(0, total - room), min(total, limits[0] - 1) + 1):
        for rest in _compositions(total - first, limits[1:]):
            yield (first, *rest)
