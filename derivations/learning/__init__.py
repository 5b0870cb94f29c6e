"""Training objectives made from verified derivatives. NumPy and scikit-learn load on first use."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, overload

from ..support.extras import require

if TYPE_CHECKING:
    from .base import BaseObjective
    from .classifier import BoostedClassifier
    from .objectives import Objective
    from .storage import restore

__all__ = ["BoostedClassifier", "Objective", "objective", "restore"]


@overload
def objective(
    loss: object, weight: object = ..., prior: object = ..., *, classes: int | str, **options: Any
) -> BaseObjective: ...


@overload
def objective(loss: object, weight: object = ..., *, outcome: str, **options: Any) -> BaseObjective: ...


@overload
def objective(loss: object, weight: object = ..., prior: object = ..., **options: Any) -> Objective: ...


def objective(
    loss: object,
    weight: object = None,
    prior: object = None,
    *,
    assume: object = (),
    labels: tuple[int, int] | None = None,
    classes: int | str | None = None,
    outcome: str | None = None,
    **parameters: object,
) -> Any:
    """A callable (y_true, raw_score) -> (gradient, hessian) of the weighted loss, for gradient boosting.

    `loss` is what `minimize` takes, or a result of `minimize` or `loss_for`, which brings its own weight.
    Without `prior`, each call uses the frequency of its labels. The loss's parameters are given by name.
    Where the hessian is not positive, the size of the gradient takes its place.
    With `classes`, labels run from 0, and the scores and both results have a column for each class.

    >>> objective("exponential", weight="balanced", prior=0.25)([1, 0], [0.0, 0.0])
    (array([-4.        ,  1.33333333]), array([4.        , 1.33333333]))
    """
    require("learn", "numpy", "scipy")
    from ..risk.classes.minimizer import ClassMinimizer
    from ..risk.families import is_real
    from ..risk.outcomes.minimizer import OutcomeMinimizer
    from .description import describe
    from .family_description import describe_family
    from .storage import built

    if (
        is_real(outcome, classes, labels)
        or classes is not None
        or isinstance(loss, ClassMinimizer | OutcomeMinimizer)
    ):
        made = built(describe_family(loss, weight, prior, assume, classes, parameters))
    else:
        made = built(describe(loss, weight, prior, assume, labels, parameters))
    for doubt in made._warnings:
        warnings.warn(doubt, stacklevel=2)
    return made


def __getattr__(name: str) -> Any:
    if name in ("Objective", "restore"):
        require("learn", "numpy", "scipy")
        from . import storage

        return getattr(storage, name)
    if name == "BoostedClassifier":
        require("learn", "numpy", "scipy", "sklearn")
        from .classifier import BoostedClassifier

        return BoostedClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
