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
