"""The laws of a loss for a real outcome: what was derived agrees with a numeric search."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from ..errors import InputError
from ..kernel import Term, add, substitute, var
from ..risk import numeric_minimum
from ..risk.branches import Kind
from ..risk.outcomes.minimizer import OutcomeMinimizer
from ..risk.outcomes.setting import averaged, mean
from .strategies import probabilities
from .trials import Trial, expect, run_trials, short

_VALUES, _MASSES = ([f"{stem}[{place}]" for place in range(1, 5)] for stem in "yP")
_ROUNDING = 1e-11


def _over_four_outcomes(term: Term) -> Term:
    total = add(*map(var, _MASSES))
    return averaged(term, list(map(var, _VALUES)), [var(each) / total for each in _MASSES])


def check_outcomes(
    result: OutcomeMinimizer, examples: int, strategies: Mapping[str, SearchStrategy[Any]]
) -> None:
    setting = result._setting
    assumed = [substitute(each, {"y": var(value)}) for each in setting.pointwise for value in _VALUES]
    assumed += map(_over_four_outcomes, setting.moments)
    risk = _over_four_outcomes(mean(setting.weighted))
    terms = (risk, setting.domain.formula("F"), *map(var, _VALUES))
    chosen = {"P": probabilities(), **strategies}
    run_trials(partial(_check, result, risk), terms, list(dict.fromkeys(assumed)), examples, chosen, "F")


def _check(result: OutcomeMinimizer, risk: Term, trial: Trial) -> None:
    setting, answer = result._setting, result._answer
    values, masses = ([trial.parameters[each] for each in names] for names in (_VALUES, _MASSES))
    parameters = {name: trial.parameters[name] for name in setting.parameters}
    try:
        place = result.at(values, [each / sum(masses) for each in masses], **parameters)
    except InputError as error:
        if "no minimiser" in str(error):
            return
        raise
    height, (lower, upper) = trial.along(risk, "F"), trial.ends(setting.domain)
    marks = (numeric_minimum.number(each) for each in values)
    inside = [each for each in marks if (lower is None or lower < each) and (upper is None or each < upper)]
    found = numeric_minimum.lowest(height, lower, upper, inside)
    slack = _ROUNDING * max(1, abs(found.value))
    if not math.isfinite(place):
        far = height(math.copysign(numeric_minimum.FARTHEST * 10, place))
        expect(
            far <= found.value + slack, lambda: f"no minimiser was derived, but {short(found.place)} is best"
        )
        return
    least = height(numeric_minimum.number(place))
    is_least = least <= found.value + slack
    expect(is_least, lambda: f"the derived minimiser is {place}, but {short(found.place)} does better")
    if answer and answer.kind == Kind.CLOSED and answer.expression:
        stated = trial.value(_over_four_outcomes(answer.expression))
        expect(
            abs(stated - place) <= _ROUNDING * max(1, abs(place)),
            lambda: f"expr disagrees with at(), {place}",
        )
    if answer and answer.bayes_risk:
        value = trial.value(_over_four_outcomes(answer.bayes_risk))
        expect(
            abs(value - least) <= slack,
            lambda: f"the Bayes risk is derived as {short(value)}, but is {short(least)}",
        )
