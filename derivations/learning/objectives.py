"""The object that `objective` returns."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernel import Term
from ..risk.analysis import Analysis
from ..risk.setting import ETA
from . import samples
from .base import BaseObjective
from .description import Description, check_assumptions, checked_prior, names_in
from .gradients import Bounds, Gradients, number
from .readout import LogOdds, Quantity, in_log_odds, in_posterior, linked_analysis
from .tape import Floats

_ANY_PRIOR = Fraction(1, 2)  # stands in where the result does not depend on the prior
_PRIORS_KEPT = 32  # cross-validation brings one for each fold


class Objective(BaseObjective):
    """The gradient and hessian of a weighted loss. Make one with `derivations.objective`; it never changes.

    Pass it as `objective=` to the scikit-learn estimators of XGBoost and LightGBM, and pass its method
    `native` to their `train` functions. Labels are 0 and 1, or -1 and 1.
    """

    def __init__(self, description: Description) -> None:
        self._description, self._setting = description, description.setting()
        super().__init__(description, self._setting.warnings)
        self._parameters = dict(description.parameters)
        self._needs_prior = "prior" in names_in(self._setting)
        bounds = self._setting.domain.formula("F")
        self._loss_uses_prior = any("prior" in each.free for each in (*self._setting.losses, bounds))
        cache = lru_cache(_PRIORS_KEPT)
        self._weighted, self._gradients = cache(self._make_weighted), cache(self._make_gradients)
        self._log_odds, self._quantity = cache(self._make_log_odds), cache(self._make_quantity)
        self._formula = cache(self._make_formula)
        # A loss that cannot be trained with is refused now, not in the first round of boosting.
        self._weighted(description.prior or _ANY_PRIOR)
        if description.prior:
            check_assumptions(self._setting, self._values(description.prior))

    def _evaluate(
        self, y_true: ArrayLike, raw_score: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Floats, Floats]:
        positive = samples.positives(y_true)
        scores = samples.column("raw_score", raw_score, positive.size)
        weights = samples.row_weights(sample_weight, positive.size)
        prior = self._description.prior or _ANY_PRIOR
        if self._needs_prior and self._description.prior is None:
            prior = samples.frequency(positive, weights)
            check_assumptions(self._setting, self._values(prior))
        if scores.size:
            Bounds(self._setting.domain, self._values(prior)).check(scores)
        gradients, class_weights = self._weighted(prior)
        gradient, hessian = gradients(positive, scores, class_weights, weights)
        return gradient.reshape(np.shape(raw_score)), hessian.reshape(np.shape(raw_score))

    def posterior(self, raw_score: ArrayLike, *, prior: object = None) -> Floats:
        """P(y=1|x), by the proved inverse link. `prior` is that of training, if the objective has none."""
        return self._read(raw_score, self._posterior, prior)

    def confirmation(self, raw_score: ArrayLike, measure: object = "l", *, prior: object = None) -> Floats:
        """How far x confirms y = 1, by any measure that the posterior and the prior determine."""
        return self._read(
            raw_score, self._formula(measure if isinstance(measure, Hashable) else str(measure)), prior
        )

    def __repr__(self) -> str:
        own = self._description
        parts = [own.loss, f"weight {own.weight}"]
        if own.prior or self._needs_prior:
            parts.append(f"prior {float(own.prior):g}" if own.prior else "prior from the labels")
        parts += (f"{name} = {float(value):g}" for name, value in own.parameters)
        is_exact = self._weighted(own.prior or _ANY_PRIOR)[0].is_curved
        parts.append("exact hessian" if is_exact else "|gradient| where the hessian is not positive")
        return f"<Objective {'; '.join(parts)}>"

    def _values(self, prior: Fraction) -> dict[str, Fraction]:
        return {**self._parameters, "prior": prior}

    def _make_weighted(self, prior: Fraction) -> tuple[Gradients, tuple[float, float]]:
        positive, negative = (number(each, self._values(prior)) for each in self._setting.weights)
        if min(positive, negative) < 1:  # applied last, it would come too late to prevent an overflow
            return self._gradients(prior, True), (1.0, 1.0)
        return self._gradients(prior if self._loss_uses_prior else _ANY_PRIOR, False), (positive, negative)

    def _make_gradients(self, prior: Fraction, is_weighted: bool) -> Gradients:
        return Gradients(self._setting, self._values(prior), is_weighted=is_weighted)

    @cached_property
    def _analysis(self) -> Analysis:
        return linked_analysis(self._setting, self._parameters)

    def _make_log_odds(self, prior: Fraction) -> LogOdds:
        return LogOdds(self._setting, self._analysis, self._values(prior))

    @cached_property
    def _posterior(self) -> Term:
        return in_log_odds(self._setting, self._parameters, ETA)

    def _make_formula(self, measure: object) -> Term:
        return in_log_odds(self._setting, self._parameters, in_posterior(measure))

    def _make_quantity(self, formula: Term, prior: Fraction) -> Quantity:
        return Quantity(formula, {"prior": prior})

    def _read(self, raw_score: ArrayLike, formula: Term, given: object) -> Floats:
        scores = samples.numbers("raw_score", raw_score).astype(float)
        prior = self._description.prior if given is None else checked_prior(given)
        if self._description.prior not in (None, prior):
            raise InputError(f"this objective was made with prior={float(self._description.prior or 0):g}")
        _ = self._analysis  # a missing link is reported first, since no prior would help
        if prior is None and (self._loss_uses_prior or "prior" in formula.free):
            raise InputError(
                "this needs the prior; give the share of y = 1 among the training labels as prior="
            )
        if not scores.size:
            return scores
        prior = prior or _ANY_PRIOR
        Bounds(self._setting.domain, self._values(prior)).check(scores)
        log_odds = self._log_odds(prior if self._loss_uses_prior else _ANY_PRIOR)(scores.reshape(-1))
        return self._quantity(formula, prior)(log_odds).reshape(scores.shape)
