"""Training objectives made from verified derivatives. NumPy and scikit-learn load on first use."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from ..support.extras import require

if TYPE_CHECKING:
    from .classifier import BoostedClassifier
    from .objectives import Objective, restore

__all__ = ["BoostedClassifier", "Objective", "objective", "restore"]


def objective(
    loss: object,
    weight: object = None,
    prior: object = None,
    *,
    assume: object = (),
    labels: tuple[int, int] | None = None,
    **parameters: object,
) -> Objective:
    """A callable (y_true, raw_score) -> (gradient, hessian) of the weighted loss, for gradient boosting.

    `loss` is what `minimize` takes, or a result of `minimize` or `loss_for`, which brings its own weight.
    Without `prior`, each call uses the frequency of its labels. The loss's parameters are given by name.
    Where the hessian is not positive, the size of the gradient takes its place.

    >>> objective("exponential", weight="balanced", prior=0.25)([1, 0], [0.0, 0.0])
    (array([-4.        ,  1.33333333]), array([4.        , 1.33333333]))
    """
    require("learn", "numpy", "scipy")
    from .description import describe
    from .objectives import built

    made = built(describe(loss, weight, prior, assume, labels, parameters))
    for doubt in made._setting.warnings:
        warnings.warn(doubt, stacklevel=2)
    return made


def __getattr__(name: str) -> Any:
    if name in ("Objective", "restore"):
        require("learn", "numpy", "scipy")
        from . import objectives

        return getattr(objectives, name)
    if name == "BoostedClassifier":
        require("learn", "numpy", "scipy", "sklearn")
        from .classifier import BoostedClassifier

        return BoostedClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
