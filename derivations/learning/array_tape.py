"""Formulas in several arrays, in floats wherever those suffice and otherwise in Arb balls."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from ..kernel import PI, TRUE, Term, branches
from ..kernel.rules import precision
from .tape import Operations, on_arrays, on_balls

Inputs = Mapping[str, Any]  # arrays whose last axis runs over the rows, or has length 1
_LABELS = "labels#"
_BITS = 1280  # enough for the exponential of any float
_LOGIC: dict[str, Callable[..., Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
    "integer": lambda value: value == np.floor(value),
}
_to_balls, _middles = np.frompyfunc(arb, 1, 1), np.frompyfunc(lambda each: float(arb(each)), 1, 1)


def _in_floats(value: Any) -> Any:
    return np.asarray(_middles(value), dtype=float)


def _without_the_own(size: int, values: Any, labels: Any) -> Any:
    """The sum over the classes, less the one that labels each row."""
    entries = np.array(np.broadcast_to(values, (size, labels.size)))
    entries[labels, np.arange(labels.size)] = 0
    return entries.sum(axis=0)


def _sign(values: Any) -> Any:
    """NumPy's own has a branch for each entry, which random signs make slow."""
    return np.subtract(values > 0, values < 0, dtype=np.int8).astype(float)


_IN_FLOATS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "sign": _sign,
}


@cache
def _function(name: str, is_exact: bool) -> Callable[..., Any]:
    if name == "where":
        return np.where
    if not is_exact:
        return _LOGIC.get(name) or _IN_FLOATS.get(name) or on_arrays(name)
    if name in ("and", "or", "not"):
        return _LOGIC[name]
    if name in _LOGIC:
        return lambda *values: _LOGIC[name](*map(_in_floats, values))
    ball = (lambda each: arb((each > 0) - (each < 0))) if name == "sign" else on_balls(name)
    return lambda *values: np.frompyfunc(ball, len(values), 1)(*values)


class _Program(NamedTuple):
    constants: Sequence[Any]
    inputs: Sequence[tuple[int, str]]
    steps: Sequence[tuple[int, Callable[..., Any], Sequence[int]]]

    def run(self, inputs: Inputs, targets: Mapping[int, Any]) -> list[Any]:
        """Where it can, it writes a slot straight into its target."""
        slots = list(self.constants)
        for slot, name in self.inputs:
            slots[slot] = inputs[name]
        for slot, function, operands in self.steps:
            values = [slots[each] for each in operands]
            is_direct = slot in targets and isinstance(function, np.ufunc)
            slots[slot] = function(*values, out=targets[slot]) if is_direct else function(*values)
        return slots


class ArrayTape(Operations):
    """A name in `rests` stands for the sum of its formula over all the `size` classes but the row's own."""

    def __init__(self, terms: Sequence[Term], rests: Mapping[str, Term] | None = None, size: int = 0) -> None:
        self._rests, self._size, self.names = rests or {}, size, set[str]()
        super().__init__(terms)

    def _translate(self, term: Term) -> int:
        if term.op == "var" and term.data in self._rests:
            return self._emit("rest", self._lower(self._rests[term.data]), self._emit("input", _LABELS))
        if term.op == "var":
            self.names.add(term.data)
            return self._emit("input", term.data)
        if term.op == "cases":
            *others, (last, condition) = branches(term)
            found = self._lower(last) if condition == TRUE else self._emit("undefined")
            for value, given in reversed(others if condition == TRUE else branches(term)):
                found = self._emit("where", self._lower(given), self._lower(value), found)
            return found
        if term.op in ("and", "or"):
            return reduce(lambda a, b: self._emit(term.op, a, b), map(self._lower, term.args))
        if term.op in _LOGIC or (term.op, term.data) == ("call", "sign"):
            return self._emit(term.data or term.op, *map(self._lower, term.args))
        return super()._translate(term)

    def _program(self, is_exact: bool) -> _Program:
        slots, inputs, steps = list[Any]([None] * len(self._steps)), [], []
        for slot, (name, operands) in enumerate(self._steps):
            if name == "input":
                inputs.append((slot, operands[0]))
            elif name in ("constant", "undefined"):
                ball = (
                    arb("nan") if not operands else arb.pi() if operands[0] == PI else arb(operands[0].data)
                )
                slots[slot] = ball if is_exact else np.float64(ball)
            elif slot:
                function = (
                    partial(_without_the_own, self._size) if name == "rest" else _function(name, is_exact)
                )
                steps.append((slot, function, operands))
        return _Program(slots, inputs, steps)

    @cached_property
    def _in_floats(self) -> _Program:
        with precision(_BITS):
            return self._program(False)

    @property
    def has_sums(self) -> bool:
        return any(name == "rest" for name, _ in self._steps)

    def __call__(self, inputs: Inputs, results: Sequence[Any], labels: Any = None) -> None:
        """Fills an array for each formula, those with fewer axes first. The rows are the last axis."""
        inputs, targets = (
            {**inputs, _LABELS: labels},
            dict(zip(self._outputs[::-1], results[::-1], strict=True)),
        )
        try:
            with np.errstate(all="raise", under="ignore"):
                self._fill(results, self._in_floats.run(inputs, targets))
        except FloatingPointError:
            with np.errstate(all="ignore"):
                self._carefully(inputs, results)

    def _fill(self, results: Sequence[Any], slots: Sequence[Any]) -> None:
        for result, slot in zip(results, self._outputs, strict=True):
            if slots[slot] is not result:
                result[...] = slots[slot]

    def _carefully(self, inputs: Inputs, results: Sequence[Any]) -> None:
        """Balls take over in the rows where something overflowed on the way, or a result is missing."""
        self._fill(results, slots := self._in_floats.run(inputs, {}))
        failed = np.zeros(results[0].shape[-1], dtype=bool)
        for doubts in (*(np.isinf(each) for each in slots if each is not None), *map(np.isnan, results)):
            failed |= doubts.any(axis=0) if np.ndim(doubts) > 1 else doubts
        picked = {
            name: each[..., failed] if np.shape(each)[-1:] == failed.shape else each
            for name, each in inputs.items()
        }
        with precision(_BITS):
            balls = {name: _to_balls(np.asarray(picked[name], dtype=float)) for name in self.names}
            slots = self._program(True).run({**picked, **balls}, {})
            for result, slot in zip(results, self._outputs, strict=True):
                result[..., failed] = _in_floats(slots[slot])
