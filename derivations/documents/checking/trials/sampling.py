"""Floating-point values of terms in a world. They are quick and not trusted: they choose what to ask."""

from __future__ import annotations

import cmath
import math
import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import mpmath
from flint import arb_mat

from ....kernel import TRUE, Term, branches, conjuncts, derivative, literal, rewrite, substitute, unfold
from ....notation.shapes import as_derivatives
from ...formulas.atoms import MOMENTS, is_indexed, is_name, name_of, parts
from ..context.ingredients import names
from ..obligations.randomness import moment_operands
from ..obligations.shapes import Shape
from . import matrices
from .matrices import SIZE, Unknown
from .worlds import Value, World, fraction_of, wave

_MOST_TERMS, _STEP, _NEAR = 200, 1e-4, (1e-4, 1e-5)
_QUADRATURE = 8  # how many times more work an integral may take
_ELEMENTARY = frozenset(("num", "var", "pi", "add", "mul", "neg", "div", "pow", "call", "apply", "diff"))
# An op without a rule, a matrix where a number must be, or numbers out of range.
_UNWORKABLE = (
    KeyError,
    TypeError,
    NotImplementedError,
    OverflowError,
    RecursionError,
    mpmath.libmp.NoConvergence,
)
_COSTS = {"prob": 12, "apply": 3, "opaque": 3, "sum": 3, **dict.fromkeys(MOMENTS, 12)}
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    **{
        name: getattr(math, name)
        for name in ("log", "sin", "cos", "atan", "asin", "erf", "floor", "sqrt", "gamma", "tanh", "exp")
    },
    "abs": abs,
    "rgamma": mpmath.fp.rgamma,
    "digamma": mpmath.fp.digamma,
    "trigamma": lambda x: float(mpmath.psi(1, x)),
}


class Undefined(Exception):
    """The term has no real value here."""


class _Store(NamedTuple):
    """What was worked out at a place. A term that it `ignores` has the value that it has `outside`."""

    values: dict[Term, Value]
    ignores: Callable[[Term], bool] = bool
    outside: _Store | None = None


class Place:
    """A world, with values for the bound variables."""

    __slots__ = ("children", "outcome", "shifts", "store", "values", "world")

    def __init__(self, world: World) -> None:
        self.world, self.outcome, self.store = world, 0, _Store({})
        self.values: dict[str, Value] = {}
        self.shifts: dict[Hashable, float] = {}
        self.children: dict[Hashable, Place] = {}

    def _child(self, key: Hashable, ignores: Callable[[Term], bool]) -> Place:
        child = self.children[key] = Place(self.world)
        child.store = _Store({}, ignores, self.store)
        child.values, child.shifts, child.outcome = self.values, self.shifts, self.outcome
        return child

    def binding(self, name: str, value: Value) -> Place:
        key = name, id(value) if isinstance(value, arb_mat) else value
        if (child := self.children.get(key)) is None:
            child = self._child(key, lambda term: name not in term.free)
            child.values = {**self.values, name: value}
        return child

    def pinning(self, atom: Term, value: Value) -> Place:
        """With any one term given a value."""
        if atom.op == "var":
            return self.binding(atom.data, value)
        child = self._child(None, lambda term: not names(atom) <= names(term) or atom.op not in term.ops)
        child.store.values[atom] = value
        return child

    def shifting(self, name: str, indices: tuple[float, ...], step: float) -> Place:
        if (child := self.children.get((name, indices, step))) is None:
            child = self._child((name, indices, step), lambda term: name not in names(term))
            child.shifts = {**self.shifts, (name, indices): self.shifts.get((name, indices), 0.0) + step}
        return child

    def at_outcome(self, outcome: int) -> Place:
        if (child := self.children.get(outcome)) is None:
            random = self.world.random
            child = self._child(outcome, lambda term: random.isdisjoint(names(term)) or _is_settled(term))
            child.outcome = outcome
        return child

    def of(self, term: Term) -> Value:
        values, ignores, outside = self.store
        while outside is not None and ignores(term):
            values, ignores, outside = outside
        if (found := values.get(term)) is None:
            meter = self.world.meter
            meter.left -= _COSTS.get(term.op, 1) + self.world.surcharge
            if meter.left < 0:
                raise Unknown
            found = values[term] = _RULES[term.op](self, term)
        return found

    def value(self, term: Term) -> Value:
        """Raises Undefined, or Unknown."""
        try:
            found = self.of(term)
        except (ZeroDivisionError, ValueError):
            raise Undefined from None
        except _UNWORKABLE:
            raise Unknown from None
        if isinstance(found, float) and math.isnan(found):
            raise Unknown
        return found

    def entry(self, name: str, indices: tuple[float, ...]) -> Value:
        return self.world.number(name, indices, self.outcome) + self.shifts.get((name, indices), 0)


def _is_settled(term: Term) -> bool:
    return term.op in MOMENTS and moment_operands(term)[1] == TRUE


def are_close(left: Value, right: Value, tolerance: float) -> bool:
    if isinstance(left, arb_mat) or isinstance(right, arb_mat):
        return all(are_close(a, b, tolerance) for a, b in matrices.paired(left, right))
    if math.inf in (abs(left), abs(right)):
        return bool(left == right)
    return bool(abs(left - right) <= tolerance * (abs(left) + abs(right) + 1e-4))


def _name(place: Place, term: Term) -> Value:
    name, world = name_of(term), place.world
    if term.op == "var" and name in place.values:
        return place.values[name]
    args, shape = tuple(map(place.of, term.args)), world.shapes.get((name, len(term.args)))
    if term.op == "var" and name == "I" and world.obligation.arrays:
        return matrices.IDENTITY
    if is_name(term):
        return (
            matrices.filled(shape, lambda at: place.entry(name, args + at))
            if shape
            else place.entry(name, args)
        )
    orders, seed = term.data.orders, (name, len(args), world.draw, place.outcome * (name in world.random))
    if any(orders) and any(isinstance(each, arb_mat) for each in args):
        return place.of(as_derivatives(term))
    if shape:
        args = tuple(map(matrices.digest, args))
        return matrices.filled(
            shape, lambda at: wave((seed, at), args, orders) + (len(at) > 1 and at[0] == at[1])
        )
    return wave(seed, args, orders) * world.height(name)


def _sum(place: Place, term: Term) -> Value:
    values = [place.of(arg) for arg in term.args]
    return matrices.total(values) if place.world.obligation.arrays else sum(values)


def _product(place: Place, term: Term) -> Value:
    values = [place.of(arg) for arg in term.args]
    return matrices.product(values) if place.world.obligation.arrays else math.prod(values)


def _power(place: Place, term: Term) -> Value:
    base, exponent = map(place.of, term.args)
    if isinstance(base, arb_mat):
        return matrices.power(matrices.padded(base) if place.world.twist.tall else base, exponent)
    if isinstance(found := base**exponent, complex) and not place.world.twist.imaginary:
        raise Undefined
    return found


_unfold = lru_cache(maxsize=4_000)(unfold)


def _call(place: Place, term: Term) -> Value:
    if term.data not in _FUNCTIONS:
        if (definition := _unfold(term)) is None:
            raise Unknown
        return place.of(definition)
    argument = place.of(term.args[0])
    if isinstance(argument, arb_mat):
        return (
            matrices.size_of(argument)
            if term.data == "abs"
            else matrices.mapped(_FUNCTIONS[term.data], argument)
        )
    return (
        getattr(cmath, term.data, abs)(argument)
        if isinstance(argument, complex)
        else _FUNCTIONS[term.data](argument)
    )


def _cases(place: Place, term: Term) -> Value:
    for value, condition in branches(term):
        if place.of(condition):
            return place.of(value)
    raise Undefined


def _compared(place: Place, term: Term) -> bool:
    left, right = map(place.of, term.args)
    tolerance = (
        1e-5
        if term.ops & {"diff", "partial", "limit", "integral"} or ("apply" in term.ops and place.world.shapes)
        else 1e-9
    )
    if are_close(left, right, tolerance):
        return term.op in ("=", "<=", ">=")
    return term.op == "!=" or (term.op != "=" and bool(left < right) == (term.op[0] == "<"))


def _derivative(place: Place, term: Term) -> Value:
    if not place.world.shapes and (formula := _formal(term)):
        return place.of(formula)
    body, point = term.args[0], place.of(term.args[1])
    if _nesting(term, ("diff", "partial")) > 2:
        raise Unknown
    name = name_of(term.args[1]) if term.op == "partial" else term.data
    indices = tuple(map(place.of, term.args[1].args)) if term.op == "partial" else ()

    def slope(at: tuple[float, ...]) -> Value:
        def moved(step: float) -> Value:
            inner = place.shifting(name, indices + at, step) if term.op == "partial" or at else place
            return (
                inner if term.op == "partial" else inner.binding(name, matrices.moved(point, at, step))
            ).of(body)

        return (moved(_STEP) - moved(-_STEP)) / (2 * _STEP)

    return matrices.slopes(point, slope) if isinstance(point, arb_mat) else slope(())


@lru_cache(maxsize=4_000)
def _formal(slope: Term) -> Term | None:
    """By the rules of differentiation, which lose no digits."""

    def worked_out(node: Term) -> Term:
        return (
            substitute(derivative(node.args[0], node.data), {node.data: node.args[1]})
            if node.op == "diff"
            else node
        )

    found = rewrite(slope, worked_out) if slope.ops <= _ELEMENTARY else None
    return (
        found
        if found and found.ops <= _ELEMENTARY and not any(map(is_indexed, parts(found, "apply")))
        else None
    )


@lru_cache(maxsize=4_000)
def _nesting(term: Term, ops: tuple[str, ...]) -> int:
    return 0 if term.ops.isdisjoint(ops) else (term.op in ops) + max(_nesting(arg, ops) for arg in term.args)


def _series(place: Place, term: Term) -> Value:
    first, last = map(place.of, term.args[1:])
    if last == math.inf and is_formal(term):
        last = first + SIZE
    if first != int(first) or not (last == math.inf or last == int(last)):
        raise Unknown

    def item(index: int) -> Value:
        return _at(place, term, float(index))

    if last != math.inf:
        if last - first > 10 * _MOST_TERMS:
            raise Unknown
        return (matrices.total if term.op == "sum" else matrices.product)(
            list(map(item, range(int(first), int(last) + 1)))
        )
    total = small = 0
    for index in range(int(first), int(first) + _MOST_TERMS * (term.op == "sum")):
        total += (following := item(index))
        small = small + 1 if abs(following) < 1e-14 * abs(total) else 0
        if small > 3:
            return total
    raise Unknown


def _at(place: Place, binder: Term, number: float) -> Value:
    """The body where the variable is this number, or an array made from it."""
    shape = place.world.shapes.get((binder.data, 0))
    value = matrices.sample(shape, number) if shape else number
    return place.binding(binder.data, value).of(binder.args[0])


def is_formal(fold: Term) -> bool:
    """Whether an integral or a series says too little to have a value, so that a few points stand for it."""
    is_general = not fold.args[0].ops.isdisjoint(("apply", "prob", "opaque", "transpose", "norm", *MOMENTS))
    return fold.args[1].op == "end" or (is_general and any("oo" in end.ops for end in fold.args[1:]))


def _integral(place: Place, term: Term) -> Value:
    start, end = map(place.of, term.args[1:])
    if is_formal(term) or place.world.twist.formal:
        first = (
            1
            if term.args[1].op == "end" or (start == -math.inf and end == math.inf)
            else start + 1
            if start > -math.inf
            else end - SIZE - 1
        )
        return matrices.total([_at(place, term, first + float(step)) for step in range(SIZE)])
    if _nesting(term, ("integral",)) > 1:
        raise Unknown

    def height(number: float) -> Value:
        try:
            return _at(place, term, number)
        except (OverflowError, ZeroDivisionError, ValueError):
            if abs(number) > 50 or min(abs(number - start), abs(number - end)) < 1e-9:
                return 0.0  # a tail that matters shows in the error estimate
            raise Unknown from None

    points = [start, 1.0, end] if start < 1 < end == math.inf and start > -math.inf else [start, end]
    meter, left = place.world.meter, place.world.meter.left
    meter.left *= _QUADRATURE
    try:
        total, error = mpmath.fp.quad(height, points, error=True, maxdegree=5 + (start == -math.inf))
    finally:
        meter.left = min(left, meter.left // _QUADRATURE)
    if not error <= 1e-7 * (abs(total) + 1e-3) or abs(total) > 1e9:
        raise Unknown
    return total


def _limit(place: Place, term: Term) -> Value:
    """Only a value that floating point shows beyond doubt. The kernel is better at limits."""
    target, side = place.of(term.args[1]), int(term.args[2].data)
    near = [
        math.copysign(step**-2, target) if math.isinf(target) else target + sign * step**2
        for sign in ((side,) if side else (1, -1))
        for step in _NEAR
    ]
    try:
        found = [_at(place, term, number) for number in near]
    except (Undefined, ZeroDivisionError, ValueError):
        raise Unknown from None
    if not all(abs(each - found[0]) < 1e-6 * (1 + abs(each)) for each in found) or not is_formal_limit(term):
        raise Unknown
    return found[0] if abs(found[0]) > 1e-6 else 0.0


def is_formal_limit(limit: Term) -> bool:
    """Differences that cancel would leave only noise."""
    return "add" not in limit.args[0].ops or "div" not in limit.args[0].ops


def _moment(place: Place, term: Term) -> Value:
    world, (operands, given) = place.world, moment_operands(term)
    known = [
        world.observed.index(n)
        for each in conjuncts(given)
        if is_name(each) and (n := name_of(each)) in world.observed
    ]
    rest = [each for each in conjuncts(given) if not (is_name(each) and name_of(each) in world.observed)]
    law = term.data.text if term.op == "mean" else ""
    parameters = [place.of(arg) for arg in term.args[2:] if name_of(arg) not in world.random] if law else []
    outcomes = [n for n in world.outcomes if all((n ^ place.outcome) >> bit & 1 == 0 for bit in known)]
    weights = [
        world.weight(law, n)
        * wave(n, parameters) ** bool(parameters)
        * _chance(place, rest, n) ** (not world.twist.independent)
        for n in outcomes
    ]
    values = [[place.at_outcome(n).of(operand) for n in outcomes] for operand in operands]

    def mean(items: Sequence[Value]) -> Value:
        return matrices.total([item * weight for item, weight in zip(items, weights, strict=True)]) / sum(
            weights
        )

    if term.op in ("expect", "mean"):
        return mean(values[0])
    first, last = (
        [item - center for center in [mean(each)] for item in each] for each in (values[0], values[-1])
    )
    return mean([matrices.product([a, matrices.transposed(b)]) for a, b in zip(first, last, strict=True)])


def _atoms(event: Term) -> Iterator[Term]:
    if event.op in ("and", "or", "not"):
        for arg in event.args:
            yield from _atoms(arg)
    else:
        yield event


def _holds(event: Term, truths: dict[Term, bool]) -> bool:
    if event in truths:
        return truths[event]
    inner = [_holds(arg, truths) for arg in event.args]
    return all(inner) if event.op == "and" else any(inner) if event.op == "or" else not inner[0]


def _atom_chance(place: Place, atom: Term, outcome: int) -> float:
    if atom.op in ("<", "<=", ">", ">="):
        left, right = (matrices.digest(place.at_outcome(outcome).of(side)) for side in atom.args)
        return float(0.5 + math.tanh((right - left) * (1 if atom.op[0] == "<" else -1)) / 2)
    if atom.op == "!=":
        return 1 - _atom_chance(place, Term("=", atom.args), outcome)
    subject, value = atom.args if atom.op == "=" else (atom, atom)
    name = name_of(subject).replace("_prime", "") if is_name(subject) else repr(subject.data)
    seed = name, tuple(map(place.of, subject.args)) if is_indexed(subject) else (), outcome, place.world.draw
    support = place.world.obligation.listed.get(name) or _support(place.world.obligation.terms, subject)
    shape = place.world.shapes.get((name, 0))
    return wave(seed, [place.of(value)]) / _mass(seed, tuple(support), shape)


@lru_cache(maxsize=2_000)
def _mass(seed: Hashable, support: tuple[float, ...], shape: Shape | None) -> float:
    return sum(wave(seed, [matrices.sample(shape, n) if shape else n]) for n in support)


@lru_cache(maxsize=200)
def _support(terms: tuple[Term, ...], subject: Term) -> tuple[float, ...]:
    """If several values of a variable are named, they may be all."""
    equations = (
        atom
        for term in terms
        for node in parts(term, "prob")
        for atom in parts(node, "=")
        if atom.args[0] == subject
    )
    named = sorted({float(value) for atom in equations if (value := literal(atom.args[1])) is not None})
    return tuple(named) if len(named) > 1 else tuple(map(float, range(1, SIZE + 1)))


def _chance(place: Place, events: Sequence[Term], outcome: int) -> float:
    atoms = {atom: _atom_chance(place, atom, outcome) for event in events for atom in _atoms(event)}
    if all(event in atoms for event in events):
        return math.prod(atoms.values())
    if len(atoms) > 6:
        raise Unknown
    cells = (dict(zip(atoms, truths, strict=True)) for truths in product((True, False), repeat=len(atoms)))
    return sum(
        math.prod(chance if truths[atom] else 1 - chance for atom, chance in atoms.items())
        for truths in cells
        if all(_holds(event, truths) for event in events)
    )


def _probability(place: Place, term: Term) -> float:
    world, (event, given) = place.world, map(conjuncts, term.args)
    outcomes = world.outcomes[: 1 if world.twist.independent else 2]
    joint, total = (
        sum(world.weight("", n) * _chance(place, each, n) for n in outcomes)
        for each in (event + given, given)
    )
    return joint / total


def _extremum(place: Place, term: Term) -> Value:
    """Over a few points, which the domain chooses."""
    inner = term.args[0]
    start = fraction_of(repr(inner.args[1].args[:1] and inner.args[1].args[0].data), inner.args[1].op) * (
        inner.args[1] != TRUE
    )
    values = [_at(place, inner, start + step) for step in (0.3, 1.7)]
    if term.data.startswith("arg"):
        return wave(term.data, values)
    return min(values) if term.data in ("min", "inf") else max(values)


def _piece(place: Place, term: Term) -> Value:
    text, world = term.data.text, place.world
    return wave((text, world.draw), list(map(place.of, term.args))) * world.height(text)


def _plain(function: Callable[..., Value]) -> Callable[[Place, Term], Value]:
    return lambda place, term: function(*map(place.of, term.args))


_RULES: dict[str, Callable[[Place, Term], Value]] = {
    "num": lambda _, term: int(term.data.p) / int(term.data.q),
    "pi": _plain(lambda: math.pi), "oo": _plain(lambda: math.inf), "true": _plain(lambda: True),
    "var": _name, "apply": _name, "add": _sum, "mul": _product, "pow": _power, "call": _call, "cases": _cases,
    "neg": _plain(operator.neg), "div": _plain(matrices.quotient), "not": _plain(operator.not_),
    "and": lambda place, term: all(map(place.of, term.args)),
    "or": lambda place, term: any(map(place.of, term.args)),
    "iff": _plain(operator.eq),
    "implies": lambda place, term: not place.of(term.args[0]) or place.of(term.args[1]),
    "integer": _plain(lambda number: number == int(number)),
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), _compared), **dict.fromkeys(MOMENTS, _moment),
    "diff": _derivative, "partial": _derivative, "sum": _series, "product": _series, "integral": _integral,
    "limit": _limit, "prob": _probability, "extremum": _extremum,
    "end": lambda _, term: float(SIZE if term.data.is_last else 1),
    "opaque": _piece,
    "law": lambda place, term: wave(term.data, list(map(place.of, term.args))),
    "norm": lambda place, term: matrices.norm(place.of(term.args[0]), term.data),
    "grid": lambda place, term: matrices.grid(list(map(place.of, term.args)), term.data),
    **{op: _plain(function) for op, function in matrices.OPERATIONS.items()},
}  # fmt: skip
