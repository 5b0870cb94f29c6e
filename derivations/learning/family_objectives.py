"""The objectives for a real outcome and for several classes."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernel import Head
from ..kernel.rules import uses
from ..notation import to_text
from ..risk.classes.instances import given_instance
from ..risk.classes.setting import PRIORS, ClassSetting
from ..risk.evaluation import Numbers, read_parameters
from ..risk.outcomes.setting import OutcomeSetting
from . import samples
from .base import BaseObjective
from .family_description import FamilyDescription
from .family_gradients import ClassGradients, OutcomeGradients
from .tape import Floats

_SIZES_KEPT = 8


class OutcomeObjective(BaseObjective):
    """The gradient and hessian of a loss for a real outcome. Make one with `derivations.objective`."""

    def __init__(self, description: FamilyDescription, setting: OutcomeSetting) -> None:
        super().__init__(description, setting.warnings)
        given: dict[str, Any] = dict(description.parameters)
        numbers = Numbers(read_parameters(given, setting.parameters))
        for each in setting.on_parameters:
            if not numbers.holds(each):
                raise InputError(f"{to_text(each)} is assumed, but these values do not meet it")
        self._gradients = OutcomeGradients(setting, given)
        self._summary = _summary(description, "real outcome", self._gradients.is_curved)

    def _evaluate(
        self, y_true: ArrayLike, raw_score: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Floats, Floats]:
        outcomes = samples.column("y_true", y_true)
        found = self._gradients(outcomes, samples.column("raw_score", raw_score, outcomes.size))
        gradient, hessian = samples.weighted(*found, samples.row_weights(sample_weight, outcomes.size))
        return gradient.reshape(np.shape(raw_score)), hessian.reshape(np.shape(raw_score))

    def __repr__(self) -> str:
        return self._summary


class ClassObjective(BaseObjective):
    """The gradient and the hessian's diagonal, for labels from 0 and scores of shape (rows, classes).

    Make one with `derivations.objective`.
    """

    def __init__(self, description: FamilyDescription, setting: ClassSetting) -> None:
        super().__init__(description, setting.warnings)
        self._setting, self._given, self._prior = setting, dict(description.parameters), description.prior
        self._gradients, self._tables = (
            lru_cache(_SIZES_KEPT)(self._make_gradients),
            lru_cache(_SIZES_KEPT)(self._make_tables),
        )
        # A loss that cannot be trained with is refused now, not in the first round of boosting.
        lists = (each for each in (self._prior, *self._given.values()) if isinstance(each, tuple))
        self._size = setting.size or next(map(len, lists), None)
        size = self._size or 3
        self._tables(size, self._prior)
        self._summary = _summary(
            description, f"{description.classes} classes", self._gradients(size).is_curved
        )

    def _make_tables(self, size: int, prior: tuple[Fraction, ...] | None) -> dict[str, Floats]:
        """Checks the parameters too. Until the labels give the priors, equal ones stand in."""
        equal, setting = [Fraction(1, size)] * size, self._setting
        unknown = {"eta"} if prior else {"eta", "prior"}
        known = tuple(
            each
            for each in setting.assumptions
            if not any(uses(each, Head(n, indexed=True)) for n in unknown)
        )
        given = {**self._given, "eta": equal, "prior": prior or equal}
        instance = given_instance(replace(setting, assumptions=known), given)
        numbers = Numbers({})
        return {name: np.array(list(map(numbers.rounded, table))) for name, table in instance.tables.items()}

    def _make_gradients(self, size: int) -> ClassGradients:
        numbers = {name: value for name, value in self._given.items() if not isinstance(value, tuple)}
        positive = [name for name, table in self._tables(size, self._prior).items() if table.min() > 0]
        return ClassGradients(self._setting, size, numbers, positive)

    def _evaluate(
        self, y_true: ArrayLike, raw_score: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Floats, Floats]:
        given = samples.column("y_true", y_true)
        scores = samples.table("raw_score", raw_score, given.size, self._size)
        size = scores.shape[1]
        labels, weights = samples.class_labels(given, size), samples.row_weights(sample_weight, given.size)
        prior = self._prior
        if prior is None and PRIORS in self._setting.families:
            prior = samples.frequencies(labels, weights, size)
        tables = self._tables(size, prior)
        found = self._gradients(size)(labels, scores, tables)
        return samples.weighted(*found, weights)

    def __repr__(self) -> str:
        return self._summary


def _summary(description: FamilyDescription, family: str, is_curved: bool) -> str:
    stored = description.to_dict()
    parts = [description.loss, family, f"weight {stored['weight']}"]
    parts += [f"prior {stored['prior']}"] if description.prior else []
    parts += (f"{name} = {value}" for name, value in stored["parameters"].items())
    parts.append("exact hessian" if is_curved else "|gradient| where the hessian is not positive")
    return f"<Objective {'; '.join(parts).replace(chr(39), '')}>"
