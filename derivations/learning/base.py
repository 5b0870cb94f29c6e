"""What the objectives of all families have in common: how boosters call them, and how they are stored."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol, Self

from numpy.typing import ArrayLike

from ..errors import InputError
from .tape import Floats


class Stored(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


class BaseObjective(ABC):
    def __init__(self, description: Stored, warnings: Sequence[str]) -> None:
        self._stored, self._warnings = description, warnings

    @abstractmethod
    def _evaluate(
        self, y_true: ArrayLike, raw_score: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Floats, Floats]: ...

    def __call__(
        self, y_true: ArrayLike, raw_score: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """The gradient and the hessian for each score."""
        # XGBoost looks for the name sample_weight, and LightGBM counts the parameters.
        if hasattr(raw_score, "get_label"):
            raise InputError(
                "xgboost.train and lightgbm.train take objective.native, not the objective itself"
            )
        return self._evaluate(y_true, raw_score, sample_weight)

    def native(self, raw_score: ArrayLike, data: Any) -> tuple[Floats, Floats]:
        """For `xgboost.train(..., obj=)` and the parameter "objective" of `lightgbm.train`.

        The labels and any sample weights come from the DMatrix or Dataset.
        """
        if not hasattr(data, "get_label"):
            raise InputError("a scikit-learn estimator takes the objective itself, not objective.native")
        weights = data.get_weight()
        return self(data.get_label(), raw_score, None if weights is None or not len(weights) else weights)

    def to_dict(self) -> dict[str, Any]:
        """The versioned description that `derivations.learning.restore` takes. It can be written as JSON."""
        return self._stored.to_dict()

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseObjective) and self._stored == other._stored

    def __hash__(self) -> int:
        return hash(self._stored)
