"""`measure`, against properties that are known from the literature or were worked out on tables."""

import json
import re
from fractions import Fraction

import pytest

import derivations as dv

NAMES = [
    "confirmation_measure",
    "hypothesis_symmetry",
    "evidence_symmetry",
    "commutativity_symmetry",
    "total_symmetry",
    "property_M",
    "function_of_likelihood_ratio",
]
PHI = "(P(H&E) - P(H)*P(E))/sqrt(P(H)*P(E)*P(~H)*P(~E))"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("d", "++-----"),
        ("r", "+--+---"),
        ("l", "++---++"),
        ("f", "++---++"),
        ("s", "+++-++-"),
        ("Z", "++---+-"),
        ("carnap", "+++++--"),
        ("gaifman", "-------"),
        ("yule_q", "++++++-"),
        (PHI, "++++++-"),
        ("P(y=1|x) - P(y=1)", "++-----"),
        ("eta - prior", "++-----"),
        (r"\log \frac{P(E \mid H)}{P(E \mid \neg H)}", "++---++"),
        ("P(H&E)/P(H or E)", "---+-+-"),
    ],
)
def test_each_property_is_decided(formula, expected):
    found = dv.measure(formula).properties
    assert list(found) == NAMES
    assert "".join({"proved": "+", "refuted": "-"}[each.status] for each in found.values()) == expected


def test_a_counterexample_is_a_table_of_small_counts():
    verdict = dv.measure("d").properties["commutativity_symmetry"]
    a, b, c, d = (Fraction(verdict.counterexample[name]) for name in "abcd")
    total = a + b + c + d
    assert a / (a + b) - (a + c) / total != a / (a + c) - (a + b) / total
    assert f"(H&E, ~H&E, H&~E, ~H&~E) = ({a}, {b}, {c}, {d})" in verdict.reason


def test_the_two_tables_named_against_property_m_show_the_fall():
    reason = dv.measure("d").properties["property_M"].reason
    assert reason.startswith("it falls with the count of H&E")
    first, second = ([*map(Fraction, each.split(", "))] for each in re.findall(r"\(([\d/, ]+)\)", reason))
    assert (first[0] < second[0], first[1:]) == (True, second[1:])
    before, after = (a / (a + b) - (a + c) / (a + b + c + d) for a, b, c, d in (first, second))
    assert after < before


def test_a_failure_only_at_an_extreme_table_is_found():
    verdict = dv.measure("P(H|E) - P(H) + Indicator(P(H) < 1/100000)").properties["confirmation_measure"]
    assert verdict.status == "refuted"


def test_a_parameter_may_share_its_name_with_a_count():
    formula = "a*(P(H|E) - P(H))"
    assert dv.measure(formula, "a > 0").properties["confirmation_measure"].status == "proved"
    assert dv.measure(formula).properties["confirmation_measure"].status == "refuted"


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("l", "f", "proved"),
        ("r", "finch", "proved"),
        ("yule_q", "log_odds_ratio", "proved"),
        ("d", "(P(H|E) - P(H))**3", "proved"),
        ("d", "r", "refuted"),
        ("d", "P(H) - P(H|E)", "refuted"),
        ("d", "(P(H|E) - P(H))**2", "refuted"),
        ("l", "sign(P(H|E) - P(H))", "refuted"),
    ],
)
def test_whether_two_measures_rank_alike(first, second, status):
    assert dv.measure(first).ranks_like(second).status == status


def test_a_measure_is_json_and_can_be_compared_as_an_object():
    found = dv.measure("f")
    assert json.loads(json.dumps(found.to_dict()))["properties"]["property_M"]["status"] == "proved"
    assert found.ranks_like(dv.measure("l")).status == "proved"
    assert {symbol.name for symbol in found.expr.free_symbols} == {"P(E|H)", "P(E|~H)"}


@pytest.mark.parametrize(
    ("formula", "assume", "message"),
    [
        ("finsh", (), "did you mean finch"),
        ("a + 1", (), "formula in the probabilities"),
        ("P(A|B) - P(A)", (), "made of H and E"),
        ("g(P(H))", (), "unknown function"),
        ("H*P(E)", (), "H is an event"),
        ("log(P(H|E) - P(H))", (), "must be defined"),
        ("P(H|E) > P(H)", (), "is a condition"),
        ("d", "P(H) > 1/2", "parameters only"),
        ("k*P(H)", ["k > 1", "k < 0"], "contradict"),
    ],
)
def test_bad_input_names_its_cause(formula, assume, message):
    with pytest.raises(dv.InputError, match=message):
        dv.measure(formula, assume)
