"""Checks on the arrays that a learner hands over."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError

Mask = NDArray[np.bool_]


def numbers(name: str, given: ArrayLike) -> NDArray[Any]:
    """In the type that they came in, so that a million rows are not copied just to be checked."""
    try:
        array = np.asarray(given)
        array = array.astype(float) if array.dtype == object else array
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers, not {type(given).__name__}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.ravel()[:3].tolist()}")
    return array


def column(name: str, given: ArrayLike, length: int | None = None) -> NDArray[Any]:
    array = numbers(name, given)
    if array.ndim > 2 or array.shape[1:] not in ((), (1,)):
        raise InputError(f"{name} must have one number for each row, but its shape is {array.shape}")
    if length is not None and array.size != length:
        raise InputError(f"there are {length} labels, but {name} has {array.size} values")
    return array.reshape(-1)


def positives(y_true: ArrayLike) -> Mask:
    labels = column("y_true", y_true)
    positive: Mask = labels == 1
    others = labels.size - np.count_nonzero(positive)
    if not any(np.count_nonzero(labels == negative) == others for negative in (0, -1)):
        found = np.unique(labels)
        listed = ", ".join(f"{each:g}" for each in found[:5]) + ", ..." * (len(found) > 5)
        raise InputError(f"labels must be 0 and 1, or -1 and 1, but they are {listed}")
    return positive


def table(name: str, given: ArrayLike, length: int, width: int | None) -> NDArray[Any]:
    array = numbers(name, given)
    if array.ndim != 2 or array.shape != (length, width or array.shape[1]) or array.shape[1] < 2:
        raise InputError(
            f"{name} must have a row for each label and a column for each class, "
            f"({length}, {width or 'K'}), but its shape is {array.shape}"
        )
    return array


def class_labels(given: NDArray[Any], size: int) -> NDArray[np.intp]:
    with np.errstate(invalid="ignore"):
        labels = given.astype(np.intp, copy=False)
    if labels.size and (labels.min() < 0 or labels.max() >= size or (labels != given).any()):
        stray = given[(labels != given) | (labels < 0) | (labels >= size)][0]
        raise InputError(f"labels must be whole numbers from 0 to {size - 1}, but one is {stray:g}")
    return labels


def frequencies(labels: NDArray[np.intp], weights: NDArray[Any] | None, size: int) -> tuple[Fraction, ...]:
    masses = list(map(Fraction, np.bincount(labels, weights, size).tolist()))
    if not all(masses):
        counted = "no label" if weights is None else "no label that has weight"
        raise InputError(
            f"{counted} is {masses.index(Fraction(0))}, so they give no prior; "
            "supply each class, or give prior="
        )
    total = sum(masses)
    return tuple(each / total for each in masses)


def weighted(gradient: Any, hessian: Any, weights: NDArray[Any] | None) -> tuple[Any, Any]:
    """In place, with one weight for each row."""
    if weights is None:
        return gradient, hessian
    for each in (gradient, hessian):
        each[weights == 0] = 0  # also where the row's own value is infinite
        with np.errstate(over="ignore", under="ignore"):
            np.multiply(each.T, weights, out=each.T)
    return gradient, hessian


def row_weights(sample_weight: ArrayLike | None, length: int) -> NDArray[Any] | None:
    if sample_weight is None:
        return None
    weights = column("sample_weight", sample_weight, length)
    if weights.size and not 0 <= weights.min() <= weights.max() < np.inf:
        raise InputError("sample_weight must be finite and not negative")
    return weights


def frequency(positive: Mask, weights: NDArray[Any] | None) -> Fraction:
    """Of the positive class, with each row counted by its weight."""
    if weights is None:
        count = int(np.count_nonzero(positive))
        masses = [Fraction(count), Fraction(positive.size - count)]
    else:
        masses = [Fraction(float((weights * rows).sum(dtype=float))) for rows in (positive, ~positive)]
    if not all(masses):
        found = f"a single class, the {'positive' if masses[0] else 'negative'} one"
        counted = "labels" if weights is None else "labels that have weight"
        cause = f"the {counted} are of {found}" if any(masses) else f"there are no {counted}"
        raise InputError(f"{cause}, so they give no prior; supply both classes, or give prior=")
    return masses[0] / (masses[0] + masses[1])


def finite_range(scores: NDArray[Any]) -> tuple[float, float]:
    lowest, highest = float(scores.min()), float(scores.max())
    if not -np.inf < lowest <= highest < np.inf:
        bad = scores[~np.isfinite(scores)]
        raise InputError(f"raw_score must be finite, but it holds {bad[0]}")
    return lowest, highest
