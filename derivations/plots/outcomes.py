"""The figure of losses for a real outcome: where each puts the score, on one sample."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..errors import InputError
from ..kernel import add, all_of, var
from ..kernel.rules import context_of
from ..notation import to_text
from ..risk.evaluation import Numbers, numbers_in
from ..risk.families import minimize
from ..risk.outcomes.minimizer import OutcomeMinimizer
from ..risk.outcomes.setting import OutcomeSetting
from ..risk.values import exact
from ..search.decision import new_session, prover_of
from .canvas import label, line_style, panels, shortened
from .scene import Values, function_of, holds

_USUAL = ("squared", "absolute", "log_cosh")
_LOWER = 0.66  # of the panel; the legend has the rest
_SKEWED = [round(math.exp(0.8 * NormalDist().inv_cdf((rank + 0.5) / 61)), 2) for rank in range(61)]
_SAMPLES = (
    _SKEWED,
    [each / 8 for each in _SKEWED],
    [each - 2 for each in _SKEWED],
    list(map(round, _SKEWED)),
)


def functionals(*losses: object, values: Sequence[object] | None = None, **parameters: object) -> Figure:
    """The minimiser of each loss among a sample of y, by default a skewed one, and each loss's risk.

    A loss is a result of `minimize` with `outcome="real"`, or what it takes. Give parameters by name.
    """
    losses = losses or _USUAL
    results = [e if isinstance(e, OutcomeMinimizer) else minimize(e, outcome="real") for e in losses]
    if strangers := sorted(parameters.keys() - set().union(*(each._setting.parameters for each in results))):
        raise InputError(f"none of these losses has a parameter {strangers[0]}")
    known = [_completed(each._setting, parameters) for each in results]
    sample = _allowed_sample(results, known) if values is None else numbers_in("values", values)
    places = [result.at(sample, None, **given) for result, given in zip(results, known, strict=True)]
    outcomes = list(map(float, sample))
    low, high = (end(*outcomes, *filter(math.isfinite, places)) for end in (min, max))
    scores = np.linspace(low - (high - low or 1) / 20, high + (high - low or 1) / 20, 61)
    figure, (left, right) = panels(columns=2)
    left.hist(outcomes, bins=24, color="#dddddd")
    left.set_ylim(top=left.get_ylim()[1] / _LOWER)
    for number, (loss, result, given, place) in enumerate(zip(losses, results, known, places, strict=True)):
        setting, style = result._setting, line_style(number)
        name = shortened(loss if isinstance(loss, str) else to_text(setting.loss), 24).strip("_")
        name = ", ".join((name, *(f"{each} = {float(value):g}" for each, value in sorted(given.items()))))
        meaning = "numeric, not proved" if result.reason else result.functional
        left.axvline(
            place, label=shortened(f"{name}: {meaning}" if meaning else name, 52), ymax=_LOWER, **style
        )
        heights = _risks(setting, given, sample, scores.tolist())
        right.plot(
            scores, (heights - np.nanmin(heights)) / (np.ptp(heights[~np.isnan(heights)]) or 1), **style
        )
    label(left, "The minimisers among the outcomes", "outcome y, and score F", "count", "upper right")
    label(right, "The risks", "score F", "excess risk, scaled to 1")
    return figure


def _risks(
    setting: OutcomeSetting, given: Values, sample: Sequence[Fraction], scores: Sequence[float]
) -> Any:
    """With nan at the scores that are not allowed."""
    picks = sorted(sample)[:: math.ceil(len(sample) / 200)]  # a curve needs no more
    losses = [function_of(setting.weighted, "F", {**given, "y": each}) for each in picks]
    allowed = (holds(setting.domain.formula("F"), {**given, "F": Fraction(each)}) for each in scores)
    return np.array(
        [
            sum(loss(at) for loss in losses) if is_in else math.nan
            for at, is_in in zip(scores, allowed, strict=True)
        ]
    )


def _completed(setting: OutcomeSetting, given: Mapping[str, object]) -> dict[str, Fraction]:
    """What is not given gets a simple value that meets the assumptions."""
    values = {name: exact(name, value) for name, value in given.items() if name in setting.parameters}
    session, missing = new_session(), sorted(setting.parameters - values.keys())
    context = context_of(session, setting.on_parameters)
    for sample in prover_of(session).samples(context, add(*map(var, missing)))[:1]:
        values |= {name: exact(name, Numbers({}).rounded(sample[name])) for name in missing}
    return values


def _allowed_sample(results: Sequence[OutcomeMinimizer], known: Sequence[Values]) -> list[Fraction]:
    pairs = [
        (all_of(*result._setting.pointwise), given) for result, given in zip(results, known, strict=True)
    ]
    for sample in (numbers_in("values", each) for each in _SAMPLES):
        if all(holds(assumed, {**given, "y": y}) for assumed, given in pairs for y in sample):
            return sample
    raise InputError("give values of y that meet the assumptions, as in values=[1, 2, 7]")
