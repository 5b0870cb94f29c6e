"""`minimize` with several classes."""

import json
import math
import pickle

import pytest

import derivations as dv
from derivations.report.latex import document

SOFTMAX = "log(Sum(exp(F[j]), (j, 1, K))) - F[y]"
SIMPLEX = ["F[j] >= 0", "Sum(F[j], (j, 1, K)) = 1"]
ETA, PRIOR = [0.7, 0.2, 0.1], [0.5, 0.3, 0.2]


@pytest.fixture(scope="module")
def softmax():
    return dv.minimize(SOFTMAX, weight="balanced", classes="K")


def test_balanced_softmax_gives_log_likelihood_ratios_for_every_number_of_classes(softmax):
    assert (softmax.status, softmax.proved_for, softmax.kind, softmax.measure) == ("proved", "K", "set", "l")
    first, _, last = softmax.at(eta=ETA, prior=PRIOR)
    assert first - last == pytest.approx(math.log(0.7 / 0.5 / (0.1 / 0.2)))
    assert len(softmax.at(eta=[0.02] * 50, prior=[0.02] * 50)) == 50


def test_a_result_is_a_plain_value_in_every_format(softmax, pdflatex):
    data = json.loads(json.dumps(softmax.to_dict()))
    assert {step["status"] for step in data["steps"]} == {"proved"}
    assert data["properties"]["confirmation_measure"]["status"] == "proved"
    assert str(pickle.loads(pickle.dumps(softmax))) == str(softmax)
    assert r"\eta_{j}" in softmax._repr_html_()
    assert pdflatex(document([softmax.to_latex()])).exists()


def test_a_linear_score_is_calibrated_but_not_proper():
    result = dv.minimize("-F[y]", assume=SIMPLEX, classes="K")
    assert result.at(eta=[0.3, 0.6, 0.1]) == [0, 1, 0]
    assert [result.properties[name].status for name in ("calibrated", "proper")] == ["proved", "refuted"]


def test_a_property_may_hold_for_two_classes_only():
    statuses = [
        dv.minimize("one_vs_all_hinge", classes=count).properties["calibrated"].status for count in (2, "K")
    ]
    assert statuses == ["proved", "refuted"]


def test_one_number_of_classes_is_the_fallback_and_proves_nothing_for_all():
    result = dv.minimize(
        "Sum((Sum(F[i], (i, 1, j)) - Indicator(y <= j))**2, (j, 1, K))", assume=SIMPLEX, classes="K"
    )
    assert (result.status, result.proved_for, result.expr) == ("undecided", 3, None)
    assert "proved for K = 3 only" in result.reason
    assert result.at(eta=ETA) == ETA
    assert result.properties["calibrated"].status == "undecided"


def test_the_least_probable_class_may_take_all_the_loss():
    result = dv.minimize("max(0, 1 - F[y])", assume="Sum(F[j], (j, 1, K)) = 0", classes="K")
    assert (result.proved_for, result.at(eta=[0.4, 0.1, 0.3, 0.2])) == ("K", [1, -3, 1, 1])
    assert "eta = [" in result.properties["calibrated"].reason


def test_a_score_may_rest_at_its_bound():
    result = dv.minimize("(1 - F[y])**2", assume=SIMPLEX, classes="K")
    assert result.at(eta=ETA) == [pytest.approx(7 / 9), pytest.approx(2 / 9), 0]
    assert result.properties["calibrated"].status == "proved"
    assert result.properties["confirmation_measure"].status != "proved"


def test_scores_that_run_off_have_no_minimiser():
    result = dv.minimize("exp(-F[y])", classes="K")
    assert (result.kind, result.at(eta=ETA)) == ("unattained", [math.inf] * 3)


def test_an_assumption_on_the_number_of_classes_is_kept():
    result = dv.minimize(
        "brier", assume=["K/2 in Integers", "1 <= j <= K"], weight="5 - y", classes="K", budget=30_000
    )
    with pytest.raises(dv.InputError, match="is assumed"):
        result.at(eta=ETA)
    with pytest.raises(dv.InputError, match="for y = 5"):
        result.at(eta=[0.1] * 5 + [0.5])


def test_minimisers_that_are_not_all_known_give_no_expr():
    result = dv.minimize("Sum((F[j] - Indicator(j = y))**2, (j, 1, 2))", classes=3)
    assert (result.kind, result.expr, result.at(eta=ETA)[:2]) == ("set", None, ETA[:2])


def test_a_case_that_the_assumptions_rule_out_is_dropped():
    result = dv.minimize(
        "max(F[1] + Indicator(y = 2), F[2] + Indicator(y = 1)) - F[y]",
        assume=["K = 2", "eta[1] > 1/2"],
        classes="K",
    )
    assert (result.status, result.proved_for) == ("proved", 2)
    assert [case["minimizers"] for case in result.to_dict()["cases"]] == ["F[1] = c + 1 and F[2] = c"]


def test_weights_may_be_listed():
    scores = dv.minimize("log_score", weight=[1, 2, 5], classes=3).at(eta=ETA)
    assert scores == pytest.approx([0.7 / 1.6, 0.4 / 1.6, 0.5 / 1.6])


@pytest.mark.parametrize(
    ("loss", "options", "message"),
    [
        ("-F[y]", {}, 'add classes="K"'),
        ("-F[y]", {"outcome": "real"}, 'add classes="K"'),
        ("softmax", {}, 'give classes="K"'),
        ("exp(-y*F)", {"classes": 3}, r"write F\[y\]"),
        ("F[4] - F[y]", {"classes": 3}, "out of range"),
        ("F[3] - F[y]", {"classes": "K"}, "out of range"),
        ("Sum(exp(F[j]), (j, 0, K - 1)) - F[y]", {"classes": "K"}, "counted from 1"),
        ("exp(F[j]) - F[y]", {"classes": "K"}, "not summed over"),
        (SOFTMAX, {"classes": 1}, "from 2"),
        (SOFTMAX, {"classes": 3, "outcome": "real"}, "not both"),
        (SOFTMAX, {"classes": 3, "labels": (0, 1)}, "labels are for two classes"),
        (SOFTMAX, {"classes": 3, "weight": [1, 2]}, "needs classes=2"),
        (SOFTMAX, {"classes": 3, "weight": "2 - y"}, "must be positive"),
        (SOFTMAX, {"classes": 3, "assume": "F[1] > F[2]"}, "bound all scores alike"),
        (SOFTMAX, {"classes": 3, "assume": "F[j] in Integers"}, "confine it to an interval"),
        (SOFTMAX, {"classes": 3, "assume": ["F[j] >= 1/2", "j >= 2"]}, "j stands for every class"),
        (SOFTMAX, {"classes": 3, "assume": "random(a)"}, "leave out random"),
        ("crammer_singer", {"classes": 4}, "assumes K = 3"),
    ],
)
def test_bad_input_says_what_to_write(loss, options, message):
    with pytest.raises(dv.InputError, match=message):
        dv.minimize(loss, **options)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"eta": [0.7, 0.2, 0.2], "prior": PRIOR}, "must add up to 1"),
        ({"eta": [0.8, 0.2, 0], "prior": PRIOR}, "must be positive"),
        ({"eta": ETA, "prior": [0.5, 0.5]}, "each of 3 classes"),
        ({"eta": ETA}, "give a list for prior"),
        ({"eta": 0.7, "prior": PRIOR}, "list of numbers"),
        ({"eta": ETA, "prior": PRIOR, "q": 1}, "no parameter q"),
    ],
)
def test_bad_values_say_what_to_write(softmax, values, message):
    with pytest.raises(dv.InputError, match=message):
        softmax.at(**values)
