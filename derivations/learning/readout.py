"""From raw scores back to the posterior, and to the measures that it determines.

A score F is the minimiser where eta*w(1)*L'(1, F) + (1 - eta)*w(-1)*L'(-1, F) = 0. So F fixes the odds
-L'(-1, F)/L'(1, F). Their logarithm is worked out first, because it keeps its digits when eta nears 0 or 1.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..kernel import ZERO, Exhausted, NotShown, Span, Term, absolute, derivative, exp, log, substitute
from ..kernel.rules import Undetermined, context_of, end_value
from ..notation import to_text
from ..risk.analysis import Analysis
from ..risk.links import inverse_link
from ..risk.loss_for import NoLoss, in_posterior_and_prior
from ..risk.measure_properties import Tabulated
from ..risk.setting import PRIOR, F, Setting, is_a_probability
from ..risk.values import value_at
from ..search.decision import new_session
from .curve import Curve
from .description import Values, as_terms
from .pieces import Cut, Smooth, on_pieces, pinnings
from .tape import Floats, constant


def linked_analysis(setting: Setting, parameters: Values) -> Analysis:
    """The minimum of the risk, if its inverse link is proved."""
    for pinning in pinnings(parameters):
        pinned = replace(
            setting,
            losses=(pinning.term(setting.losses[0]), pinning.term(setting.losses[1])),
            weights=(pinning.term(setting.weights[0]), pinning.term(setting.weights[1])),
            domain=pinning.span(setting.domain),
            assumptions=(
                *(pinning.term(each) for each in setting.assumptions if each.free - parameters.keys()),
                *pinning.bounds,
            ),
        )
        analysis = Analysis(new_session(), pinned)
        if inverse_link(analysis):
            return analysis
    if analysis.reason:
        raise InputError(
            f"the minimiser of this loss was not found, so its scores cannot be read: {analysis.reason}"
        )
    raise InputError(
        "the minimiser of this loss was not shown to determine the posterior, so its scores cannot be read "
        "as probabilities or measures; `derivations minimize` shows what they are"
    )


def in_posterior(measure: object) -> Term:
    """A confirmation measure as a formula in eta and prior."""
    try:
        term, _ = in_posterior_and_prior(Tabulated.read(new_session(), measure, ()))
    except NoLoss:
        raise InputError(f"the measure {measure} needs P(E), but a score gives only the posterior") from None
    if strangers := sorted(term.free - {"eta", "prior"}):
        raise InputError(f"write the measure with a number in place of {strangers[0]}")
    return term


def in_log_odds(setting: Setting, parameters: Values, quantity: Term) -> Term:
    """A formula in eta and prior, with F for the logarithm of the odds. The prior cancels where it can."""
    positive, negative = (substitute(each, as_terms(parameters)) for each in setting.weights)
    term = substitute(quantity, {"eta": exp(F) * negative / (exp(F) * negative + positive)})
    with suppress(NotShown, Exhausted):
        simple = context_of(new_session(), is_a_probability(PRIOR)).simplify(term)
        return term if "prior" in simple.free else simple
    return term


def _odds(part: Smooth) -> tuple[Term, ...]:
    positive, negative = (part.neat(derivative(body, "F")) for body in part.bodies)
    if ZERO in (positive, negative):
        return ()
    return (part.neat(-negative / positive),)


def _log_odds(part: Smooth) -> tuple[Term, ...]:
    return tuple(part.neat(log(absolute(each))) for each in _odds(part))


class LogOdds:
    """A score beyond the range of the minimisers counts as the nearer end, where eta is 0 or 1."""

    def __init__(self, setting: Setting, analysis: Analysis, values: Values) -> None:
        def curves(cut: Cut) -> tuple[Curve, Curve]:
            return Curve(cut.pieces(_odds)), Curve(cut.pieces(_log_odds))

        self._analysis, self._values = analysis, values
        self._odds, self._logarithm = on_pieces(setting.losses, setting.domain, values, curves)

    @cached_property
    def _two_minimizers(self) -> list[float]:
        names = self._analysis.task.objective.free | self._analysis.task.bounds.free
        values = {name: value for name, value in self._values.items() if name in names}
        return [value_at(self._analysis, {**values, "eta": Fraction(n, 3)}) for n in (1, 2)]

    def __call__(self, scores: Floats) -> Floats:
        result = np.array(np.broadcast_to(self._logarithm(scores)[0], scores.shape))
        if (beyond := np.isnan(result) | (self._odds(scores)[0] < 0)).any():
            low, high = self._two_minimizers
            result[beyond] = np.copysign(np.inf, (scores[beyond] - (low + high) / 2) * np.sign(high - low))
        return result


class Quantity:
    """A function of the log odds, with its limits where they are infinite."""

    def __init__(self, term: Term, values: Values) -> None:
        def work(cut: Cut) -> tuple[Curve, list[float]]:
            ends = [_limit(cut, cut.parts[0], 1), _limit(cut, cut.parts[-1], -1)]
            return Curve(cut.pieces(lambda part: [part.neat(part.bodies[0])])), ends

        try:
            self._curve, self._ends = on_pieces([term], Span(), values, work)
        except InputError:
            raise InputError(
                f"the measure was not shown to be piecewise smooth: {to_text(term)[:80]}"
            ) from None

    def __call__(self, log_odds: Floats) -> Floats:
        result: Floats = np.where(log_odds < 0, *self._ends)
        if (finite := np.isfinite(log_odds)).any():
            result[finite] = self._curve(log_odds[finite])[0]
        return result


def _limit(cut: Cut, part: Smooth, side: int) -> float:
    end = part.span.lower if side > 0 else part.span.upper
    with suppress(NotShown, Undetermined, Exhausted):
        return constant(cut.closed(end_value(cut.context, part.neat(part.bodies[0]), "F", end, side)))
    return math.nan
