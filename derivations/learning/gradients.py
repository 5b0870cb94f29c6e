"""The weighted gradient and hessian of a loss whose names all have values."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel import Span, Term, is_infinite
from ..notation import to_text
from ..risk.setting import Setting
from ..search.decision import new_session
from ..search.sampling import approximate
from .curve import Curve
from .description import Values, as_terms
from .pieces import are_mirror_images, slopes_of
from .samples import Mask, finite_range, weighted
from .tape import Floats, constant

_BLOCK = 16000  # rows at a time, so that the arrays between operations stay in the processor's cache
BESIDE_A_KINK = 2.0**-27  # where a derivative that is infinite at a kink is taken instead
LEAST_HESSIAN = np.finfo(float).tiny


def number(term: Term, values: Values) -> float:
    if is_infinite(term):
        return constant(term)
    return float(approximate(new_session(), term, as_terms(values)) or 0)


class Bounds:
    """The range of the scores, in floats."""

    def __init__(self, domain: Span, values: Values) -> None:
        self._domain, self._ends = domain, [number(end, values) for end in (domain.lower, domain.upper)]

    def check(self, scores: NDArray[Any]) -> None:
        if self._domain == Span() and np.isfinite(scores).all():
            return
        (lowest, highest), (lower, upper), domain = finite_range(scores), self._ends, self._domain
        too_low = lowest < lower or (lowest == lower and not domain.has_lower)
        if too_low or highest > upper or (highest == upper and not domain.has_upper):
            stray = lowest if too_low else highest
            raise InputError(
                f"the loss needs {to_text(domain.formula('F'))}, but a score is {stray:g}; "
                "start the learner inside that range, and keep its steps small"
            )


class Gradients:
    """With `is_weighted`, the weights are part of the formulas; otherwise each call brings them."""

    def __init__(self, setting: Setting, values: Values, *, is_weighted: bool) -> None:
        losses = setting.losses
        if is_weighted:
            losses = (setting.weights[0] * losses[0], setting.weights[1] * losses[1])
        self._by_margin = are_mirror_images(losses, setting.domain, values)
        slopes = [slopes_of(loss, setting.domain, values) for loss in losses[: 2 - self._by_margin]]
        if all(each.is_flat for each in slopes):
            raise InputError(
                "the gradient of this loss is 0 at every score, so nothing can be learnt from it"
            )
        self.is_curved = all(each.is_curved for each in slopes)
        self._may_bend_down = any(each.may_bend_down for each in slopes)
        self._curves = [Curve(each.pieces, BESIDE_A_KINK) for each in slopes]

    def __call__(
        self,
        positive: Mask,
        scores: NDArray[Any],
        class_weights: tuple[float, float],
        row_weights: NDArray[Any] | None,
    ) -> tuple[Floats, Floats]:
        gradient, hessian = np.empty((2, scores.size))
        signed_weights = np.array([-class_weights[1], class_weights[0]])
        for start in range(0, scores.size, _BLOCK):
            rows = slice(start, start + _BLOCK)
            classes = positive[rows]
            signed = signed_weights.take(classes.astype(np.intp), mode="clip")
            weights = np.abs(signed)
            if self._by_margin:
                first, second = self._curves[0](scores[rows] * (signed / weights))
            else:
                first, second = self._by_class(classes, scores[rows].astype(float, copy=False))
            if self._may_bend_down:
                second = np.where(second > 0, second, np.abs(first))
            with np.errstate(over="ignore", under="ignore"):
                np.multiply(first, signed if self._by_margin else weights, out=gradient[rows])
                np.multiply(second, weights, out=hessian[rows])
            if np.min(second) < LEAST_HESSIAN:  # the weights are at least 1
                np.maximum(hessian[rows], LEAST_HESSIAN, out=hessian[rows])
        return weighted(gradient, hessian, row_weights)

    def _by_class(self, positive: Mask, scores: Floats) -> list[Any]:
        results = [np.empty_like(scores), np.empty_like(scores)]
        for curve, members in zip(self._curves, (positive, ~positive), strict=True):
            if (rows := members.nonzero()[0]).size:
                for result, values in zip(results, curve(scores.take(rows)), strict=True):
                    result[rows] = values
        return results
