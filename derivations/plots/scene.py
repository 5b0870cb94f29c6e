"""A result at particular numbers: the values that the figures draw."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel import INFINITY, ONE, Term, add, is_infinite, num, relation, var
from ..kernel.rules import context_of
from ..notation import to_text
from ..notation.sympy_bridge import to_sympy
from ..risk import numeric_minimum
from ..risk.analysis import Analysis
from ..risk.minimizer import Minimizer, minimize
from ..risk.setting import ETA, PRIOR, Setting, is_a_probability
from ..risk.values import exact, value_at
from ..search.decision import new_session, prover_of
from ..search.sampling import approximate, as_rational

Values = Mapping[str, Fraction]
# At these, the unweighted minimiser and the balanced one have opposite signs.
_PREFERRED = {"prior": Fraction(1, 10), "eta": Fraction(3, 10)}


@lru_cache(maxsize=256)
def _compiled(term: Term) -> numeric_minimum.Compiled:
    return numeric_minimum.compiled(to_sympy(term))


def _numbers(values: Values) -> dict[str, Any]:
    return {name: numeric_minimum.number(value) for name, value in values.items()}


def function_of(term: Term, name: str, values: Values) -> Callable[[float | Fraction], float]:
    """With nan wherever it has no finite value, which matplotlib leaves blank."""
    height = numeric_minimum.along(_compiled(term), name, _numbers(values))
    return lambda place: (
        found if math.isfinite(found := float(height(numeric_minimum.number(place)))) else math.nan
    )


def value_of(term: Term, values: Values) -> float:
    if is_infinite(term):
        return math.inf if term == INFINITY else -math.inf
    return float(_compiled(term)(_numbers(values)))


def holds(formula: Term, values: Values) -> bool:
    with suppress(ArithmeticError, TypeError, ValueError):
        return bool(_compiled(formula)(_numbers(values)))
    return False


def analysis_of(loss: object) -> Analysis:
    return (loss if isinstance(loss, Minimizer) else minimize(loss, "balanced"))._analysis


def both_weightings(analysis: Analysis) -> tuple[Analysis, Analysis]:
    """Without a weight and with one, which is the balanced weight if the result has none."""
    setting = analysis.setting
    if setting.is_weighted:
        return Analysis(new_session(), replace(setting, weights=(ONE, ONE), weight_name="none")), analysis
    balanced = replace(setting, weights=(1 / PRIOR, 1 / (1 - PRIOR)), weight_name="balanced")
    return analysis, Analysis(new_session(), balanced)


def parameters_of(setting: Setting) -> frozenset[str]:
    terms = (*setting.losses, *setting.weights, setting.domain.formula("F"), *setting.assumptions)
    return frozenset().union(*(each.free for each in terms)) - {"F", "eta", "prior"}


def completed(setting: Setting, given: Mapping[str, object]) -> dict[str, Fraction]:
    """Values for eta, prior and each parameter: those given, and simple ones that meet the assumptions."""
    values = {name: exact(name, value) for name, value in given.items() if value is not None}
    names = parameters_of(setting) | {"eta", "prior"}
    if strangers := sorted(values.keys() - names):
        raise InputError(f"there is no parameter {strangers[0]}; the names are {', '.join(sorted(names))}")
    known = (*is_a_probability(ETA), *is_a_probability(PRIOR), *setting.assumptions)
    for each in known:
        if each.free <= values.keys() and not holds(each, values):
            place = ", ".join(f"{name} = {given[name]}" for name in sorted(each.free))
            raise InputError(f"{to_text(each)} is assumed, but {place}")
    wishes = {**_PREFERRED, **dict.fromkeys(sorted(parameters_of(setting)), Fraction(1))}
    for name, wish in wishes.items():
        if name not in values and _sample(known, {**values, name: wish}, names) is not None:
            values[name] = wish
    if (found := _sample(known, values, names)) is None:
        raise InputError(
            f"give values for {', '.join(sorted(names - values.keys()))} that meet the assumptions"
        )
    return found


def _sample(known: tuple[Term, ...], values: Values, names: frozenset[str]) -> dict[str, Fraction] | None:
    session = new_session()
    pins = (relation(var(name), "=", num(v.numerator, v.denominator)) for name, v in values.items())
    context = context_of(session, (*known, *pins))
    for sample in prover_of(session).samples(context, add(*map(var, sorted(names))))[:1]:
        rest = {name: as_rational(approximate(session, sample[name], {})) for name in names - values.keys()}
        return {**values, **{name: Fraction(str(value)) for name, value in rest.items()}}
    return None


class Minimizers(NamedTuple):
    """Each stretch of minimisers by its ends, which are equal for a single score."""

    case: int
    stretches: tuple[tuple[float, float], ...]


def minimizers_at(analysis: Analysis, values: Values) -> Minimizers:
    """For an undecided result, a numeric estimate."""
    for case, branch in enumerate(analysis.branches):
        if holds(branch.condition, values):
            if any(each.level for each in branch.attained):
                return Minimizers(case, _single(analysis, values))
            spans = (each.span for each in branch.attained)
            return Minimizers(
                case, tuple((value_of(s.lower, values), value_of(s.upper, values)) for s in spans)
            )
    return Minimizers(-1, _single(analysis, values))


def _single(analysis: Analysis, values: Values) -> tuple[tuple[float, float], ...]:
    with suppress(InputError):
        if math.isfinite(place := float(value_at(analysis, values))):
            return ((place, place),)
    return ()
