"""The laws that every loss and every measure obeys: what was derived agrees with plain numerics."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from hypothesis.strategies import SearchStrategy

from ..errors import InputError
from ..kernel import Term, is_infinite
from ..notation.sympy_bridge import to_sympy
from ..proving.steps import is_established
from ..risk import numeric_minimum
from ..risk.families import minimize
from ..risk.measures import Measure, measure
from ..risk.minimizer import Minimizer
from ..risk.setting import ETA, PRIOR
from .class_laws import check_classes
from .outcome_laws import check_outcomes
from .strategies import Distribution
from .trials import Trial, check_examples, expect, run_trials, short

_ROUNDING, _NEARBY, _EXACT = 1e-12, 1e-7, 1e-35


def _close(first: Any, second: Any, tolerance: float) -> bool:
    return bool(first == second or abs(first - second) <= tolerance * max(1, abs(second)))


def _all_decided(result: Minimizer | Measure) -> None:
    for name, verdict in result.properties.items():
        expect(verdict.status != "undecided", lambda: f"{name} is undecided: {verdict.reason}")  # noqa: B023


def _proved(result: Any) -> Any:
    expect(result.status == "proved", lambda: f"the minimum is undecided: {result.reason}")
    for step in result.steps:
        expect(is_established(step), lambda: f"a step is not proved:\n{step}")  # noqa: B023
    return result


def check_loss(
    loss: object,
    assume: object = (),
    *,
    labels: tuple[int, int] = (-1, 1),
    classes: int | str | None = None,
    outcome: str | None = None,
    examples: int = 15,
    **parameters: SearchStrategy[Any],
) -> None:
    """Test that a loss is decided, and agrees with Hypothesis instances. With labels, also when balanced."""
    check_examples(examples)
    family: dict[str, Any] = {"labels": labels, "classes": classes, "outcome": outcome}
    results: list[Any] = []
    for weight in ("none",) if outcome else ("none", "balanced"):
        results.append(_proved(minimize(loss, weight, assume, **family)))
    if outcome:
        check_outcomes(results[0], examples, parameters)
    elif classes is not None:
        _all_decided(results[1])
        check_classes(results[0], examples, parameters)
        check_classes(results[1], examples, parameters)
    else:
        _check_binary(results[0], results[1], examples, parameters)


def _check_binary(
    plain: Minimizer, balanced: Minimizer, examples: int, parameters: Mapping[str, SearchStrategy[Any]]
) -> None:
    _all_decided(balanced)
    setting = balanced._analysis.setting

    def check(trial: Trial) -> None:
        for result in (plain, balanced):
            _check_minimum(result, trial)
        _check_properties(plain, balanced, trial)
        if "prior" not in plain._analysis.task.objective.free | setting.domain.formula("F").free:
            _check_reweighting(plain, balanced, trial)

    terms = (*setting.losses, setting.domain.formula("F"))
    run_trials(check, terms, setting.assumptions, examples, parameters, "F")


def _risk(result: Minimizer) -> Term:
    """Written out afresh from the classes' losses."""
    setting = result._analysis.setting
    positive, negative = setting.losses
    if setting.is_weighted:
        return ETA / PRIOR * positive + (1 - ETA) / (1 - PRIOR) * negative
    return ETA * positive + (1 - ETA) * negative


def _at(result: Minimizer, trial: Trial, posterior: Fraction | None = None) -> float | None:
    """None where the risk falls in more than one direction."""
    distribution = trial.distribution
    try:
        return result.at(
            eta=posterior or distribution.posterior, prior=distribution.prior, **trial.parameters
        )
    except InputError as error:
        if "no minimiser" not in str(error):
            raise
        return None


def _beside_jumps(result: Minimizer, trial: Trial) -> list[Any]:
    """No grid finds an infimum that is only approached at a jump, so the search is also sent there."""
    limits = (each for branch in result._analysis.branches for each in branch.best if each.side)
    finite = (each for each in limits if not is_infinite(each.span.lower))
    places = (trial.along(each.span.lower, "F")(0) + each.side * _EXACT for each in finite)
    return [place for place in places if numeric_minimum.mp.isfinite(place)]


def _exactly(term: Term, trial: Trial) -> Any:
    """With fractions put in before any rounding, which would break a tie such as 1/10 = 1 - 9/10."""
    values = {"eta": trial.distribution.posterior, "prior": trial.distribution.prior, **trial.parameters}
    expression = to_sympy(term)
    exact = expression.subs({each: values[each.name] for each in expression.free_symbols})
    return numeric_minimum.compiled(exact)({})


def _check_minimum(result: Minimizer, trial: Trial) -> None:
    height = trial.along(_risk(result), "F")
    lower, upper = trial.ends(result._analysis.setting.domain)
    found, place = (
        numeric_minimum.lowest(height, lower, upper, _beside_jumps(result, trial)),
        _at(result, trial),
    )
    is_attained = place is not None and math.isfinite(place)
    if place is None or not is_attained:
        far = [height(side * numeric_minimum.FARTHEST) for side in (-1, 1) if not place or side * place > 0]
        runs_off = found.is_far_out and place is not None and place * found.place > 0
        is_least = place is None or runs_off or min(far) <= found.value + _NEARBY * max(1, abs(found.value))
        expect(is_least, lambda: f"no minimiser was derived, but {short(found.place)} does best")
    else:
        value = height(numeric_minimum.number(place))
        is_least = (
            value <= found.value
            or _close(value, found.value, _ROUNDING)
            or _close(place, found.place, _NEARBY)
        )
        expect(is_least, lambda: f"the derived minimiser is {place}, but {short(found.place)} does better")
        if (closed := result._analysis.expression) is not None:
            stated = _exactly(closed, trial)
            expect(_close(stated, place, _ROUNDING), lambda: f"expr disagrees with at(), {place}")
    if result._bayes_risk and not (found.is_far_out and (is_attained or abs(found.value) > 1e6)):
        stated = trial.value(result._bayes_risk.term)
        complaint = f"the Bayes risk is derived as {short(stated)}, but is {short(found.value)}"
        expect(_close(stated, found.value, 1e-5), lambda: complaint)
    if result._link and place is not None and is_attained:
        link = trial.along(result._link.term, "F")
        around = [
            link(numeric_minimum.number(place) + side * _ROUNDING * max(abs(place), 1e-20))
            for side in (-1, 1)
        ]
        posterior = numeric_minimum.number(trial.distribution.posterior)
        is_between = min(around) - _EXACT <= posterior <= max(around) + _EXACT
        expect(
            is_between or math.inf in around, lambda: f"the inverse link does not give eta back at {place}"
        )


def _check_reweighting(plain: Minimizer, balanced: Minimizer, trial: Trial) -> None:
    prior, posterior = trial.distribution.prior, trial.distribution.posterior
    ratio = posterior * (1 - prior) / (prior * (1 - posterior))
    if all("eta" not in each.free for each in plain._analysis.setting.assumptions):
        ours, theirs = _at(balanced, trial), _at(plain, trial, ratio / (1 + ratio))
        is_same = ours == theirs or (None not in (ours, theirs) and _close(ours, theirs, _ROUNDING))
        expect(
            is_same, lambda: f"balanced gives {ours}, but the posterior lambda/(1 + lambda) gives {theirs}"
        )


def _sign(value: Any) -> int:
    return int(value > 0) - int(value < 0)


def _check_properties(plain: Minimizer, balanced: Minimizer, trial: Trial) -> None:
    holds = {name for name, verdict in balanced.properties.items() if verdict.status == "proved"}
    prior, posterior = trial.distribution.prior, trial.distribution.posterior
    setting = plain._analysis.setting
    if "confirmation_measure" in holds:
        place = _at(balanced, trial)
        agrees = place is not None and math.isfinite(place) and _sign(place) == _sign(posterior - prior)
        expect(agrees, lambda: f"it is proved to confirm, but its minimiser is {place}")
    if "calibrated" in holds and 2 * posterior != 1 and (best := _at(plain, trial)) is not None:
        expect(
            _sign(best) == _sign(2 * posterior - 1), lambda: f"it is proved calibrated, but {best} is best"
        )
    places = [each for each in numeric_minimum.grid(*trial.ends(setting.domain)) if abs(each) < 10][1:-1:3]
    for loss in setting.losses if "convex" in holds else ():
        height = trial.along(loss, "F")
        for low, high in pairwise(places):
            dent = 2 * height((low + high) / 2) - height(low) - height(high)
            expect(dent <= _EXACT * max(1, abs(height(low))), lambda: "it is proved convex, but has a dent")


def check_measure(
    formula: object, assume: object = (), *, examples: int = 30, **parameters: SearchStrategy[Any]
) -> None:
    """Test that a measure's properties are decided, and that the proved ones hold on Hypothesis tables."""
    result = measure(formula, assume)
    _all_decided(result)
    term, holds = result._tabulated.formula, [n for n, v in result.properties.items() if v.status == "proved"]

    def check(trial: Trial) -> None:
        value = partial(_on_table, term, trial.parameters)
        a, b, c, d = trial.distribution.cells.values()
        here = value(a, b, c, d)
        laws: dict[str, Callable[[], bool]] = {
            "confirmation_measure": lambda: _sign(here) == _sign(a * d - b * c) or abs(here) < _EXACT,
            "hypothesis_symmetry": lambda: _close(here, -value(b, a, d, c), _ROUNDING),
            "evidence_symmetry": lambda: _close(here, -value(c, d, a, b), _ROUNDING),
            "commutativity_symmetry": lambda: _close(here, value(a, c, b, d), _ROUNDING),
            "total_symmetry": lambda: _close(here, value(d, c, b, a), _ROUNDING),
            "property_M": lambda: (
                max(value(a, 2 * b, c, d), value(a, b, 2 * c, d)) - _EXACT
                <= here
                <= min(value(2 * a, b, c, d), value(a, b, c, 2 * d)) + _EXACT
            ),
            "function_of_likelihood_ratio": lambda: all(
                _close(here, other, _ROUNDING)
                for other in (value(3 * a, b, 3 * c, d), value(a, b, a + 2 * c, b + 2 * d))
            ),
        }
        for name in holds:
            expect(laws[name](), lambda: f"{name} is proved, but fails here")  # noqa: B023

    run_trials(check, (term,), result._tabulated.assumptions, examples, parameters)


def _on_table(term: Term, parameters: dict[str, Fraction], *counts: Fraction) -> Any:
    a, b, c, _ = counts
    return Trial(Distribution((a + c) / sum(counts), a / (a + b), (a + b) / sum(counts)), parameters).value(
        term
    )
