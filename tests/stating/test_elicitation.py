"""A theorem about the mean of a convex loss, whose minimisers no moment gives."""

import pytest

import derivations as dv

ABSOLUTE = {"risk": "E[abs(Y - c)]", "variable": "c"}


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        ({"minimizers": "P(Y <= c) >= 1/2 and P(Y >= c) >= 1/2"}, "proved"),
        ({"minimizers": "P(Y <= c) = 1/2"}, "refuted"),
        ({"minimizer": "E[Y]"}, "refuted"),
    ],
)
def test_the_minimisers_of_the_absolute_error_are_the_medians(stated, status):
    assert dv.Theorem("T", **ABSOLUTE, **stated).verify().status == status


def test_the_names_may_be_any_and_the_variable_bounded():
    assume = ["0 < y < 1", "random(F)", "constant(y)", "c >= 0"]
    found = dv.Theorem("T", risk="E[max(y*(F - c), (y - 1)*(F - c))]", variable="c", assume=assume).verify()
    assert found.result == "(c = 0 or P(F<c) <= y) and y <= P(F<=c)"


@pytest.mark.parametrize(
    ("assume", "status"),
    [(["P(Y <= m) >= 1/2", "P(Y >= m) >= 1/2"], "proved"), (["P(Y <= m) >= 1/2"], "refuted")],
)
def test_prove_sums_the_tangents_at_a_median(assume, status):
    assert dv.prove("E[abs(Y - c)] >= E[abs(Y - m)]", assume).status == status
