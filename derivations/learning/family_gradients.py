"""The gradient and hessian on arrays, for a real outcome and for several classes."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel import (
    ONE,
    ZERO,
    Span,
    Term,
    absolute,
    branches,
    cases,
    conjuncts,
    relation,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import context_of
from ..notation import to_text
from ..risk.classes.setting import SCORES, ClassSetting
from ..risk.outcomes.setting import F, OutcomeSetting, Y
from ..search.decision import new_session
from .array_tape import ArrayTape, Inputs
from .calculus import check_continuous, is_curved, neat, resolved, shows, slope
from .class_slopes import JOINT, OTHER, OTHER_CLASS, OWN, ClassSlopes
from .curve import Curve
from .description import Values, as_terms
from .gradients import BESIDE_A_KINK, LEAST_HESSIAN, Bounds
from .pieces import pinnings, slopes_of
from .tape import Floats

_RESIDUAL, _FEW_CLASSES = var("residual#"), 24
_BLOCK = 128_000  # scores at a time, so that the arrays between operations stay near the processor


def _blocks(count: int, width: int = 1) -> Iterator[slice]:
    step = max(_BLOCK // width, 16)
    return (slice(start, start + step) for start in range(0, count, step))


def _make_positive(gradient: Floats, hessian: Floats, is_curved: bool) -> None:
    """Where the hessian is not positive, the size of the gradient takes its place."""
    if hessian.min() < LEAST_HESSIAN:
        if not is_curved:
            hessian[...] = np.where(hessian > 0, hessian, np.abs(gradient))
        np.maximum(hessian, LEAST_HESSIAN, out=hessian)


def _or_the_gradient(first: Term, second: Term) -> Term:
    """The same rule, on paper, wherever the hessian is plainly 0."""
    if second.op == "cases":
        return cases(*((_or_the_gradient(first, value), given) for value, given in branches(second)))
    return absolute(first) if second == ZERO else second


def _may_overflow(term: Term) -> bool:
    """Whether it is more than piecewise rational."""
    calls = {each.data for each in subterms(term) if each.op == "call"} - {"abs", "max", "min"}
    powers = (each.args[1] for each in subterms(term) if each.op == "pow")
    return bool(calls) or any(each.op != "num" or each.data.q != 1 for each in powers)


class OutcomeGradients:
    """A loss of the residual F - y alone is a curve in one variable, which has a form for each tail."""

    def __init__(self, setting: OutcomeSetting, values: Values) -> None:
        pinning, numbers = next(pinnings(values)), as_terms(values)
        known = (*pinning.bounds, *map(pinning.term, (*setting.pointwise, setting.domain.formula("F"))))
        context, loss = context_of(new_session(), known), pinning.term(setting.loss)
        at_zero = substitute(loss, {"y": ZERO})
        is_of_the_residual = shows(context, relation(loss, "=", substitute(at_zero, {"F": F - Y})))
        is_of_the_residual = is_of_the_residual and setting.domain == Span()
        self._bounds, self._is_bounded = Bounds(setting.domain, values), setting.domain != Span()
        self._weight = None if setting.weight == ONE else ArrayTape([substitute(setting.weight, numbers)])
        stated = [part for each in setting.pointwise for part in conjuncts(each) if "y" in part.free]
        self._limits = [(each, ArrayTape([substitute(each, numbers)])) for each in stated]
        self._slopes: Curve | ArrayTape
        if is_of_the_residual and _may_overflow(loss):
            slopes = slopes_of(substitute(setting.loss, {"y": ZERO}), Span(), values)
            self._slopes, self.is_curved = Curve(slopes.pieces, BESIDE_A_KINK), slopes.is_curved
            return
        name = _RESIDUAL.data if is_of_the_residual else "F"
        loss = resolved(context, substitute(at_zero, {"F": _RESIDUAL}) if is_of_the_residual else loss)
        check_continuous(context, loss, frozenset((name,)), setting.loss)
        first = neat(context, slope(loss, name))
        second = neat(context, slope(first, name))
        if first == ZERO:
            raise InputError(
                "the gradient of this loss is 0 at every score, so nothing can be learnt from it"
            )
        self.is_curved = is_curved(context, second)
        back = {**pinning.kept, name: F - Y if is_of_the_residual else F}
        self._slopes = ArrayTape(
            [substitute(each, back) for each in (first, _or_the_gradient(first, second))]
        )

    def _check(self, outcomes: Floats, scores: Floats) -> None:
        with np.errstate(all="ignore"):
            is_finite = math.isfinite(np.einsum("i,i", outcomes, scores))  # one pass over both
        if not is_finite and not np.isfinite(outcomes).all():
            raise InputError(f"y_true must be finite, but it holds {outcomes[~np.isfinite(outcomes)][0]}")
        if not is_finite or self._is_bounded:
            self._bounds.check(scores)
        for limit, tape in self._limits:
            tape({"y": outcomes}, [met := np.empty(outcomes.size, dtype=bool)])
            if not met.all():
                raise InputError(f"{to_text(limit)} is assumed, but a label is {outcomes[~met][0]:g}")

    def __call__(self, outcomes: NDArray[Any], scores: NDArray[Any]) -> tuple[Floats, Floats]:
        gradient, hessian = np.empty(scores.size), np.empty(scores.size)
        for rows in _blocks(scores.size):
            y, score = outcomes[rows].astype(float, copy=False), scores[rows].astype(float, copy=False)
            first, second = gradient[rows], hessian[rows]
            self._check(y, score)
            if isinstance(self._slopes, Curve):
                first[...], second[...] = self._slopes(score - y)
            else:
                self._slopes({"y": y, "F": score}, (first, second))
            if self._weight:
                self._weight({"y": y}, [weights := np.empty(y.size)])
                first *= weights
                second *= weights
            _make_positive(first, second, self.is_curved)
        return gradient, hessian


class ClassGradients:
    """For one number of classes. In a block, the classes are the first axis."""

    def __init__(self, setting: ClassSetting, size: int, values: Values, positive: Collection[str]) -> None:
        pinning = next(pinnings(values))
        slopes = ClassSlopes(setting, size, pinning, positive)
        terms = [substitute(each, pinning.kept) for each in (*slopes.own, *slopes.other)]
        rests = {name: substitute(body, pinning.kept) for name, body in slopes.rests.items()}
        self._tape, self._size, self.is_curved = ArrayTape(terms, rests, size), size, slopes.is_curved
        self._is_shifted = slopes.ignores_a_shift
        # NumPy is slow to reduce along a short axis, unless that is the outer one.
        self._order: Literal["C", "F"] = "C" if self._tape.has_sums and size <= _FEW_CLASSES else "F"
        self._bounds = Bounds(Span() if setting.total else setting.bounds, {**values, "K": Fraction(size)})

    def _inputs(self, scores: Floats, labels: Any, tables: Mapping[str, Floats]) -> Inputs:
        found = {"y": labels + 1.0, OTHER_CLASS.data: np.arange(1.0, self._size + 1)[:, None]}
        for name in self._tape.names - found.keys():
            family, _, place = name.partition(JOINT)
            table = scores if family == SCORES.name else tables[family][:, None]
            if place == OWN:
                found[name] = table[labels, np.arange(labels.size) if table is scores else 0]
            else:
                found[name] = table if place == OTHER else table[min(max(int(place), 1), self._size) - 1]
        return found

    def __call__(
        self, labels: Any, scores: NDArray[Any], tables: Mapping[str, Floats]
    ) -> tuple[Floats, Floats]:
        gradient, hessian = np.empty(scores.shape), np.empty(scores.shape)
        for rows in _blocks(labels.size, self._size):
            own, block = labels[rows], np.array(scores[rows].T, dtype=float, order=self._order)
            self._bounds.check(block)
            if self._is_shifted:  # then no exponential overflows
                block -= block.max(axis=0)
            firsts, seconds, (first, second) = gradient[rows], hessian[rows], np.empty((2, own.size))
            self._tape(self._inputs(block, own, tables), (first, second, firsts.T, seconds.T), own)
            places = np.arange(own.size) * self._size + own
            firsts.reshape(-1)[places], seconds.reshape(-1)[places] = first, second
            _make_positive(firsts, seconds, self.is_curved)
        return gradient, hessian
