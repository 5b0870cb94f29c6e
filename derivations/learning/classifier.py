"""A scikit-learn classifier around XGBoost or LightGBM, whose probabilities are right for the loss."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ..errors import InputError
from . import samples
from .objectives import Objective
from .tape import Floats

# How each library is asked for scores without its own link.
_RAW = {"xgboost": {"output_margin": True}, "lightgbm": {"raw_score": True}}


def _raw_option(estimator: object) -> dict[str, bool]:
    for base in type(estimator).__mro__:
        if (library := base.__module__.partition(".")[0]) in _RAW and hasattr(estimator, "set_params"):
            return _RAW[library]
    raise InputError(
        f"estimator must be a scikit-learn estimator of XGBoost or LightGBM, not {type(estimator).__name__}"
    )


class BoostedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Fits a copy of `estimator` with the objective. The greater of the two labels is the positive class.

    After `fit`, `estimator_` is the fitted copy, `classes_` holds the labels and `prior_` is P(y=1).
    """

    def __init__(self, estimator: Any, objective: Objective) -> None:
        self.estimator, self.objective = estimator, objective

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, **options: Any) -> Self:
        """`options` go to the estimator's own `fit`."""
        _raw_option(self.estimator)
        if not isinstance(self.objective, Objective):
            raise InputError(
                "objective must come from derivations.objective, for two classes and one score; "
                f"not be {self.objective!r}"
            )
        settings = self.estimator.get_params()
        for name in ("class_weight", "scale_pos_weight", "is_unbalance"):
            if settings.get(name) not in (None, False) and (name, settings[name]) != ("scale_pos_weight", 1):
                raise InputError(f"leave {name} unset, and give the weight to the objective instead")
        classes, labels = np.unique(column_or_1d(y), return_inverse=True)
        if len(classes) != 2 or (classes != classes).any():
            found = "a single class" if len(classes) == 1 else f"{len(classes)} values"
            raise InputError(f"y must hold two classes, but it has {found}: {classes[:5].tolist()}")
        weights = samples.row_weights(sample_weight, len(labels))
        prior = self.objective._description.prior or samples.frequency(labels == 1, weights)
        booster = clone(self.estimator).set_params(objective=self.objective)
        self.estimator_ = booster.fit(X, labels, sample_weight=weights, **options)
        self.classes_, self.prior_ = classes, float(prior)
        return self

    @property
    def n_features_in_(self) -> int:
        return int(self.estimator_.n_features_in_)

    def decision_function(self, X: Any) -> Floats:
        """The raw score, which estimates the minimiser of the risk."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict(X, **_raw_option(self.estimator_)), dtype=float)

    def predict(self, X: Any) -> NDArray[Any]:
        """By the sign of the score. Under the balanced weight, that is the class which x confirms."""
        is_positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[is_positive.astype(int)])

    def predict_proba(self, X: Any) -> Floats:
        """The posterior of each class, with the weight taken out again."""
        positive = self.objective.posterior(self.decision_function(X), prior=self._learnt_prior)
        return np.column_stack((1 - positive, positive))

    def confirmation(self, X: Any, measure: object = "l") -> Floats:
        """How far each row confirms the positive class."""
        return self.objective.confirmation(self.decision_function(X), measure, prior=self._learnt_prior)

    @property
    def _learnt_prior(self) -> float | None:
        return None if self.objective._description.prior else self.prior_


BoostedClassifier.__module__ = "derivations.learning"  # the name under which it is pickled
