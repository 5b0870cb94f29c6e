"""`loss_for`: each loss is minimised again from its formula alone, and compared with the measure."""

import math
from fractions import Fraction

import pytest

import derivations as dv
from derivations.testing import check_loss


def ratio(eta, prior):
    return eta * (1 - prior) / (prior * (1 - eta))


MEASURES = {
    "d": lambda eta, prior: eta - prior,
    "r": lambda eta, prior: math.log(eta / prior),
    "l": lambda eta, prior: math.log(ratio(eta, prior)),
    "f": lambda eta, prior: (ratio(eta, prior) - 1) / (ratio(eta, prior) + 1),
    "Z": lambda eta, prior: (eta - prior) / (1 - prior if eta >= prior else prior),
    "finch": lambda eta, prior: eta / prior - 1,
    "P(H) - P(H|E)": lambda eta, prior: prior - eta,
}


@pytest.mark.parametrize("name", MEASURES)
def test_the_designed_loss_has_the_measure_as_its_minimiser(name):
    designed = dv.loss_for(name)
    assert (designed.status, designed.warnings) == ("proved", ())
    assert {(step.status, step.verdict.provided) for step in designed.steps} == {("proved", ())}
    assert designed.steps[-1].reason.startswith("The round trip")
    assert ("prior" not in {symbol.name for symbol in designed.loss.free_symbols}) == (name in ("l", "f"))
    again = dv.minimize(designed.loss, weight="balanced")
    for eta, prior in [(Fraction(3, 10), Fraction(1, 10)), (Fraction(1, 50), Fraction(2, 3))]:
        assert again.at(eta=eta, prior=prior) == pytest.approx(MEASURES[name](eta, prior), rel=1e-12)


def test_a_designed_loss_agrees_with_numeric_minimisation():
    check_loss(dv.loss_for("Z").loss, examples=8)


@pytest.mark.parametrize(
    ("formula", "bounds", "value"),
    [
        ("P(E|H)/P(E|~H) - 1", "-1 < F", 20 / 7),
        ("(P(E|H) - P(E))/(P(E|H) + P(E))", "-1 < F < (1 - prior)/(prior + 1)", 1 / 2),
    ],
)
def test_a_restricted_score_is_reported(formula, bounds, value):
    designed = dv.loss_for(formula)
    assert designed.warnings == (f"the score is restricted to {bounds}",)
    assert designed.at(eta=0.3, prior=0.1) == pytest.approx(value)


def test_a_measure_object_brings_its_assumptions():
    assert dv.loss_for(dv.measure("k*(P(H|E) - P(H))", "k > 0")).at(eta=0.5, prior=0.25, k=2) == 0.5


def test_the_result_names_its_measure():
    assert [dv.loss_for(each).measure for each in ("d", "gaifman")] == ["d", "P(~H)/P(~H|E)"]


@pytest.mark.parametrize("name", ["s", "carnap", "nozick"])
def test_a_measure_that_needs_the_evidence_has_no_loss(name):
    with pytest.raises(dv.InputError, match=r"also needs P\(E\).*same P\(H\|E\) and P\(H\)"):
        dv.loss_for(name)


@pytest.mark.parametrize("formula", ["(P(H|E) - P(H))**2", "eta - prior + log(eta/prior)"])
def test_a_measure_without_a_usable_inverse_is_told_so(formula):
    with pytest.raises(dv.InputError, match="no loss was found"):
        dv.loss_for(formula)
