"""`minimize` with a real outcome."""

import math
import pickle

import pytest

import derivations as dv


def real(loss, *assume, weight="none"):
    return dv.minimize(loss, weight, assume, outcome="real")


@pytest.mark.parametrize(
    ("loss", "assume", "weight", "kind", "functional", "best"),
    [
        ("(log(y) - log(F))**2", ["y > 0"], "none", "closed", "the geometric mean", 2),
        ("F/y - log(F/y)", ["y > 0", "F > 0"], "none", "closed", "the harmonic mean", 12 / 7),
        ("(y - F)**2", ["y > 0"], "y", "closed", "the mean under the weight y", 3),
        ("abs(log(y) - log(F))", ["y > 0"], "none", "set", "the median", 2),
        ("abs(y - F)", ["y > 0"], "y", "set", "the median under the weight y", 4),
        ("3*max(y - F, 0) + max(F - y, 0)", [], "none", "set", "the 3/4-quantile", 4),
        ("abs(3/4 - Indicator(y < F))*(y - F)**2", [], "none", "implicit", "the 3/4-expectile", 3),
        ("(y - F)**2 + abs(y - F)", [], "none", "implicit", None, 13 / 6),
        ("abs(log(y/F)) + abs(y - F)/F + abs(y - F)/y", ["y > 0", "F > 0"], "none", "implicit", None, 2),
    ],
)
def test_a_loss_elicits_its_functional(loss, assume, weight, kind, functional, best):
    result = real(loss, *assume, weight=weight)
    assert (result.status, result.kind, result.functional) == ("proved", kind, functional)
    assert result.at([1, 2, 4]) == pytest.approx(best)
    assert {step.status for step in result.steps} == {"proved"}
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_what_must_be_finite_is_provided():
    assert real("(y - F)**2").provided == ("E[(y - F)**2] exists", "E[y] exists", "E[y**2] exists")


def test_outcomes_that_are_never_negative_need_not_have_a_positive_mean():
    result = real("exp(F) - y*F", "y >= 0")
    assert result.kind == "mixed"
    assert (result.at([0]), result.at([0, 2])) == (-math.inf, 0)


def test_a_bound_on_the_score_stops_the_median():
    result = real("abs(y - F)", "F >= 0")
    assert (result.functional, result.at([-3, -2, 5]), result.at([-3, 2, 5])) == (None, 0, 2)


def test_a_loss_with_several_valleys_is_undecided_and_estimated():
    result = real("log(1 + (y - F)**2)")
    assert (result.status, result.expr) == ("undecided", None)
    estimate = result.at([0, 100], [0.4, 0.6])
    assert estimate == pytest.approx(100, abs=0.1)
    assert "not proved" in repr(estimate)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dv.minimize("(y - F)**2", outcome="binary"), 'must be "real"'),
        (lambda: dv.minimize("poisson"), 'give outcome="real"'),
        (lambda: real("(y - F)**2", weight="balanced"), "a formula in y"),
        (lambda: real("(y - F)**2", weight="y"), "must be positive"),
        (lambda: real("F - y*log(y/F)"), "must be defined"),
        (lambda: real("(y - F)**2", "F > y"), "cannot depend on y"),
        (lambda: real("(y - F)**2", "y > 0", "y < 0"), "contradict"),
        (lambda: real("abs(y - F)").at([1, 2], [0.5, 0.6]), "must add up to 1"),
        (lambda: real("abs(y - F)").at([1, 2], [1]), "2 values, but 1"),
        (lambda: real("abs(y - F)/y", "y > 0").at([1, -2]), "y = -2 does not"),
        (lambda: real("pinball").at([1, 2]), "give a value for tau"),
    ],
)
def test_bad_input_says_what_to_write(call, message):
    with pytest.raises(dv.InputError, match=message):
        call()
