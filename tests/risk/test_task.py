"""The interval on which an objective is defined."""

import pytest

import derivations as dv
from derivations.notation import read, to_text
from derivations.risk.task import defined_range
from derivations.search.decision import new_session


def range_of(objective, *assume):
    span, _ = defined_range(new_session(), read(objective).term, "D", [read(each).term for each in assume])
    return to_text(span.formula("D"))


@pytest.mark.parametrize(
    ("objective", "assume", "expected"),
    [
        ("p*log(D) + q*log(1 - D)", ["p > 0"], "0 < D < 1"),
        ("P(H)*log(D) + P(~H)*log(1 - D)", ["0 < P(H) < 1"], "0 < D < 1"),
        ("log(D/(1 - D))", [], "0 < D < 1"),
        ("-sqrt(1 - D**2)", [], "-1 <= D <= 1"),
        ("D - log(D - a)", [], "a < D"),
        ("D + 1/D", ["D >= 0"], "0 < D"),
        ("log(D)", ["D <= 3"], "0 < D <= 3"),
        ("log(a*D)", ["a < 0"], "D < 0"),
        ("log(1 + exp(D)) - log(Phi(D))", [], "True"),
    ],
)
def test_the_range_is_where_the_objective_is_defined(objective, assume, expected):
    assert range_of(objective, *assume) == expected


@pytest.mark.parametrize("objective", ["1/D", "log(D**2 - 1)", "log(a*D)", "log(D - 1) + log(-D)"])
def test_points_that_form_no_interval_are_refused(objective):
    with pytest.raises(dv.InputError, match="interval of D"):
        range_of(objective)


def test_a_cross_entropy_on_probabilities_needs_no_bounds():
    result = dv.minimize("-y*log(F) - (1 - y)*log(1 - F)", labels=(0, 1)).to_dict()
    assert (result["status"], result["expr"], result["assumptions"]) == ("proved", "eta", ["0 < F < 1"])
