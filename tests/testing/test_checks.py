"""The strategies reach the extremes, and the checks fail when they should."""

from fractions import Fraction

import pytest
from hypothesis import find, settings
from hypothesis import strategies as st

from derivations import InputError, Minimizer, Theorem
from derivations.probability import contingency
from derivations.testing import Distribution, check_instances, check_loss, check_measure, distributions

SEEDED = settings(derandomize=True, database=None, max_examples=500)


@pytest.mark.parametrize(
    "wanted",
    [
        lambda d: d.prior < 1e-6,
        lambda d: d.posterior < 1e-6,
        lambda d: d.posterior > 1 - 1e-6,
        lambda d: d.posterior == d.prior != Fraction(1, 2),
    ],
)
def test_distributions_reach_extremes_and_ties(wanted):
    assert sum(find(distributions(), wanted, settings=SEEDED).cells.values()) == 1


def test_a_distribution_evaluates_formulas_and_refuses_what_it_cannot():
    distribution = Distribution(Fraction(1, 10), Fraction(3, 10), Fraction(1, 5))
    assert distribution.value("P(H & ~E) + k*eta", k=2) == pytest.approx(0.64)
    for formula, message in [
        ("k*eta", "give a value for k"),
        ("P(A)", "knows the events"),
        ("log(-eta)", "no real"),
    ]:
        with pytest.raises(InputError, match=message):
            distribution.value(formula)
    with pytest.raises(InputError, match="without mass"):
        Distribution(Fraction(1, 10), Fraction(1, 2), Fraction(1, 2))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ({"risk": "(F - a)**2", "minimizer": "a + 1/1000000"}, "has the risk"),
        ({"risk": "abs(F - 1) + abs(F + 1)", "minimizer": 0}, "does as well"),
        ({"risk": "abs(F - 1) + abs(F + 1)", "minimizers": "0 <= F <= 1"}, "is not stated"),
        ({"risk": "abs(F - 1) + abs(F + 1)", "minimizers": "-2 <= F <= 1"}, "has the risk"),
        ({"risk": "exp(F) + F**2", "minimizers": "exp(F) + 3*F = 0"}, "is not stated"),
        ({"risk": "F**2", "minimizer": "log(-1 - a**2)"}, "no real value"),
    ],
)
def test_a_wrong_statement_fails_its_instances(statement, message):
    with pytest.raises(AssertionError, match=message):
        check_instances(Theorem("t", **statement), examples=3)


@pytest.mark.parametrize(
    "statement",
    [
        {"risk": "exp(F) + F**2", "minimizers": "exp(F) + 2*F = 0"},
        {"risk": "(F - 2)**2", "minimizer": "a", "assume": ["0 <= F <= a", "0 < a < 1"]},
    ],
)
def test_an_equation_and_a_bounded_variable_pass(statement):
    check_instances(Theorem("t", **statement), examples=5)


def test_assumptions_that_are_hard_to_meet_take_a_strategy():
    theorem = Theorem("t", risk="(F - a)**2", minimizer="a", assume="a > 100")
    with pytest.raises(InputError, match="give a strategy, as in a="):
        check_instances(theorem, examples=1)
    check_instances(theorem, examples=3, a=st.integers(101, 200))


def test_a_theorem_without_a_risk_has_no_instances():
    with pytest.raises(InputError, match="has a risk"):
        check_instances(Theorem("t", steps=["a = a"]))


def test_the_laws_hold_for_an_infimum_at_a_jump():
    check_loss("Piecewise((1, y*F <= 1), ((y*F)**2/2, True))", examples=3)


def test_the_laws_fail_for_a_loss_that_is_undecided():
    with pytest.raises(AssertionError, match="undecided"):
        check_loss("F**2/10 - sin(3*y*F)")


def test_the_laws_notice_a_wrong_minimiser(monkeypatch):
    right = Minimizer.at
    monkeypatch.setattr(Minimizer, "at", lambda self, **values: right(self, **values) + 0.001)
    with pytest.raises(AssertionError, match="does better"):
        check_loss("squared", examples=1)


def test_the_laws_notice_a_wrongly_defined_property(monkeypatch):
    monkeypatch.setitem(contingency.SYMMETRIES, "evidence_symmetry", ((0, 1, 2, 3), False))
    with pytest.raises(AssertionError, match="evidence_symmetry is proved, but fails"):
        check_measure("d")
