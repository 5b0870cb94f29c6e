"""The library proves the paper and the slides, catches their misprints, and fails if a result is changed."""

import re
from fractions import Fraction
from functools import cache

import pytest
import sympy
from hypothesis import find, given, settings

from derivations import InputError, Line, Theorem
from derivations.symbols import F, P, f, l, x
from derivations.testing import Distribution, check_instances, distributions
from derivations.theorems import NAMES, load, theorem_1, theorem_2, theorem_3, theorem_4, zero_one

WITH_A_RISK = [
    *("zero-one", "exponential", "binomial", "squared", "margin-form"),
    *("theorem-1", "theorem-2", "theorem-3", "theorem-4", "discriminator", "mean"),
    *("median", "softmax"),
]
OVER_A_VECTOR = ["least-squares", "ridge", "weighted-least-squares"]  # check_instances draws no arrays
PRINTED = "log(P(y=1|x)*P(y=-1)/(P(y=1|x)*P(y=1)))/2"
REPAIRED = "log(P(y=1|x)*P(y=-1)/(P(y=-1|x)*P(y=1)))/2"
HALF_L = "log(P(x|y=1)/P(x|y=-1))/2"
SEEDED = settings(derandomize=True, database=None, deadline=None)
positive, negative = P(y=1, given=x), P(y=-1, given=x)


@cache
def verified(name):
    return load(name).verify()


def misprints(name):
    return [step for step in verified(name).steps if step.misprint]


@pytest.mark.parametrize("name", NAMES)
def test_each_step_is_proved_with_nothing_provided_but_that_moments_exist(name):
    assert verified(name).status == "proved"
    for step in verified(name).steps:
        provisos = [
            each for each in step.verdict.provided if not re.fullmatch(r"(E|Var|Cov)\W.* exists", each)
        ]
        assert (step.status, provisos) == ("refuted" if step.misprint else "proved", [])


@pytest.mark.parametrize("name", ["theorem-2", "theorem-3", "theorem-4"])
def test_a_weighted_minimiser_is_derived_before_it_is_compared(name):
    reasons = [step.reason for step in verified(name).steps]
    starts = ["Differentiate", "Solve for", "No other score", "Rewrite by Bayes", "Compare with"]
    places = [next(i for i, reason in enumerate(reasons) if reason.startswith(each)) for each in starts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("name", "repairs"),
    [
        ("theorem-2", ["in the denominator, P(y=1|x) should be P(y=-1|x)"] * 2),
        ("theorem-4", ["R_log(F) should be R_sqr(F)"]),
        ("margin-form", ["in the definition of L(y, f), y*f < 0 should be y*f <= 0"]),
    ],
)
def test_each_misprint_gets_a_counterexample_and_a_proved_repair(name, repairs):
    assert [step.repair.reason for step in misprints(name)] == repairs
    for step in misprints(name):
        assert step.verdict.counterexample
        assert (step.repair.status, step.repair.verdict.provided) == ("proved", ())


def test_the_counterexample_to_theorem_2s_line_is_stationary_and_fails_the_line():
    point = {
        name: sympy.sympify(value) for name, value in misprints("theorem-2")[0].verdict.counterexample.items()
    }
    eta, prior, score = point["P(y=1|x)"], point["P(y=1)"], point["F"]
    slope = -eta / prior * sympy.exp(-score) + (1 - eta) / (1 - prior) * sympy.exp(score)
    assert abs(slope.evalf(30)) < 1e-25
    assert abs((sympy.exp(2 * score) - (1 - prior) / prior).evalf()) > 1e-3


def flipped(risk):
    return risk.subs({P(y=1): P(y=-1), P(y=-1): P(y=1)}, simultaneous=True)


CHANGES = {
    "2 without the half": (theorem_2.risk, l),
    "2 with f for l": (theorem_2.risk, f / 2),
    "2 with the weight flipped": (flipped(theorem_2.risk), l / 2),
    "3 without the half": (theorem_3.risk, l),
    "3 with f for l": (theorem_3.risk, f / 2),
    "3 with the weight flipped": (flipped(theorem_3.risk), l / 2),
    "4 halved": (theorem_4.risk, f / 2),
    "4 with l for f": (theorem_4.risk, l),
    "4 with the weight flipped": (flipped(theorem_4.risk), f),
    "unweighted exponential without the half": (
        positive * sympy.exp(-F) + negative * sympy.exp(F),
        sympy.log(positive / negative),
    ),
    "unweighted squared negated": (positive * (1 - F) ** 2 + negative * (1 + F) ** 2, negative - positive),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_result_is_refuted_in_the_comparison_alone(change):
    risk, stated = CHANGES[change]
    theorem = Theorem(change, risk=risk, minimizer=stated)
    assert [step.reason for step in theorem.verify().steps if step.status != "proved"] == [
        "Compare with the stated result"
    ]
    assert theorem.verify().status == "refuted"


@pytest.mark.parametrize("change", ["2 without the half", "3 with the weight flipped", "4 with l for f"])
def test_hypothesis_also_rejects_a_changed_result(change):
    risk, stated = CHANGES[change]
    with pytest.raises(AssertionError, match="the stated minimiser"):
        check_instances(Theorem(change, risk=risk, minimizer=stated), examples=5)


ZERO_ONE = "P(y=1|x)/{}*Indicator(F <= 0) + P(y=-1|x)/{}*Indicator(F >= 0)"


@pytest.mark.parametrize(
    ("weights", "stated"),
    [
        (("P(y=-1)", "P(y=1)"), theorem_1.BEST),
        (("P(y=1)", "P(y=-1)"), "(F > 0 and c > 0) or (F < 0 and c <= 0)"),
        (("P(y=1)", "P(y=-1)"), "(F >= 0 and c >= 0) or (F < 0 and c <= 0)"),
        (("P(y=1)", "P(y=-1)"), zero_one.BEST),
    ],
    ids=["the weight flipped", "the tie lost", "0 admitted", "the unweighted rule"],
)
def test_a_changed_theorem_1_is_refuted(weights, stated):
    theorem = Theorem(
        "1", risk=ZERO_ONE.format(*weights), minimizers=stated, assume=theorem_1.condition_6("c", 1)
    )
    assert theorem.verify().status == "refuted"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("gaussian-error", "/(2*sigma))", "/sigma)"),
        ("gaussian-boundary", "x = (mu_1 + mu_2)/2", "x = mu_1 + mu_2"),
        ("constant-model", "N(c) >= N(d)", "N(c) <= N(d)"),
        ("bayes-classifier-any", "= 1 - p[l]", "= p[l]"),
        ("binary-rule", "1 - Max(eta, 1 - eta)", "Max(eta, 1 - eta)"),
        ("measure-f", "P(E|~H))/2)", "P(E|~H)))"),
        ("reweighting", "R(lambda/(1 + lambda), F)", "R(1/(1 + lambda), F)"),
    ],
)
def test_a_changed_line_of_the_slides_is_refuted(name, old, new):
    original = verified(name).to_dict()
    step = next(each for each in original["steps"] if old in each["formula"])
    changed = Theorem(
        name,
        where=dict(each.split(" = ", 1) for each in original["definitions"]),
        steps=[Line(step["formula"].replace(old, new), assume=step["verdict"]["assumptions"])],
    )
    assert changed.verify().status == "refuted"


def test_the_list_of_theorems_with_a_risk_is_complete():
    assert {name for name in NAMES if load(name)._text.statement} == {*WITH_A_RISK, *OVER_A_VECTOR}


@pytest.mark.parametrize("name", WITH_A_RISK)
def test_each_stated_minimiser_is_what_a_numeric_search_finds(name):
    check_instances(load(name), examples=20)


def test_hypothesis_finds_and_shrinks_a_counterexample_to_the_printed_line():
    found = find(distributions(), lambda d: abs(d.value(PRINTED) - d.value(HALF_L)) > 1e-9, settings=SEEDED)
    assert found.prior == Fraction(1, 2)
    assert found.posterior.denominator <= 4


@SEEDED
@given(distributions())
def test_hypothesis_finds_none_to_the_repaired_line(distribution):
    assert distribution.value(REPAIRED) == pytest.approx(distribution.value(HALF_L), abs=1e-12)


def test_the_printed_line_gives_1_0986_for_0_6750():
    distribution = Distribution(prior=Fraction(1, 10), posterior=Fraction(3, 10), evidence=Fraction(1, 5))
    assert (round(distribution.value(PRINTED), 4), round(distribution.value(HALF_L), 4)) == (1.0986, 0.6750)


def test_an_unknown_name_lists_near_matches():
    with pytest.raises(InputError, match="did you mean theorem-"):
        load("theorm-2")
