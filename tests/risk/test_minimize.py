"""`minimize`, against minimisers that are known in closed form or were found with mpmath."""

import json
import math
from fractions import Fraction
from functools import cache

import mpmath
import pytest
import sympy

import derivations as dv

ETA, PRIOR, F, Y = sympy.symbols("eta prior F y")
POSTERIORS = [Fraction(1, 1000), Fraction(3, 10), Fraction(17, 20)]
minimize = cache(dv.minimize)


def logit(eta):
    return math.log(eta / (1 - eta))


def statuses(result):
    return [str(verdict.status) for verdict in result.properties.values()]


CLOSED = {
    "savage": ("1/(1 + exp(y*F))**2", (), {}, logit),
    "hinge": ("max(0, 1 - y*F)", (), {}, lambda e: 1 if e > 0.5 else -1),
    "cusp": ("sqrt(abs(y - F))", (), {}, lambda e: 1 if e > 0.5 else -1),
    "cloglog": (
        "-(1 + y)/2*log(1 - exp(-exp(F))) + (1 - y)/2*exp(F)",
        (),
        {},
        lambda e: math.log(-math.log(1 - e)),
    ),
    "probit": ("-log(Phi(y*F))", (), {}, lambda e: math.sqrt(2) * mpmath.erfinv(2 * e - 1)),
    "power": ("abs(y - F)**p", ("p > 1",), {"p": 3}, lambda e: math.tanh(logit(e) / 4)),
    "alpha": ("a/(a - 1)*(1 - (1 + exp(-y*F))**(1/a - 1))", ("a > 1",), {"a": 4}, lambda e: 4 * logit(e)),
    "cost": (
        "(1 + y - 2*c*y)*max(0, 1 - y*F)",
        ("0 < c < 1",),
        {"c": Fraction(1, 4)},
        lambda e: 1 if e > 0.25 else -1,
    ),
    "lasso": ("(y - F)**2 + abs(F)", (), {}, lambda e: math.copysign(max(abs(2 * e - 1) - 0.5, 0), e - 0.5)),
    "bounded": ("exp(-y*F)", ("-1/2 <= F <= 1/2",), {}, lambda e: max(-0.5, min(0.5, logit(e) / 2))),
    "strict 0-1": ("Indicator(y*F < 0)", (), {}, lambda e: 0),
}


@pytest.mark.parametrize("name", CLOSED)
def test_a_closed_form_is_the_known_minimiser(name):
    loss, assume, values, known = CLOSED[name]
    result = minimize(loss, assume=assume)
    assert (result.status, result.kind) == ("proved", "closed")
    for eta in POSTERIORS:
        expected = pytest.approx(float(known(float(eta))), rel=1e-12)
        assert result.at(eta=eta, **values) == expected
        assert float(result.expr.subs({ETA: eta, **values})) == expected


def test_a_local_minimum_does_not_pass_for_the_global_one():
    result = minimize("truncated_squared")
    assert (result.at(eta=0.7), result.at(eta=0.85)) == (pytest.approx(0.4), 1)
    general = dv.minimize("min(t, (1 - y*F)**2)", "balanced", "2 < t < 4", timeout=200)
    assert (general.status, general.at(eta=0.85, prior=0.5, t=3)) == ("proved", 1)


@pytest.mark.parametrize(
    ("loss", "phi"),
    [
        ("focal", lambda m: mpmath.log(1 + mpmath.exp(-m)) / (1 + mpmath.exp(m)) ** 2),
        ("log(1 + exp(-y*F)) + F**2/20", lambda m: mpmath.log(1 + mpmath.exp(-m)) + m**2 / 20),
        ("log(1 + (y - F)**2)", lambda m: mpmath.log(1 + (1 - m) ** 2)),
        ("1 - exp(-2*(1 - y*F)**2)", lambda m: 1 - mpmath.exp(-2 * (1 - m) ** 2)),
    ],
)
def test_an_implicit_minimiser_is_the_nearest_float(loss, phi):
    result = minimize(loss)
    assert (result.status, result.kind) == ("proved", "implicit")
    with mpmath.workdps(50):

        def risk(score):
            return (7 * phi(score) + 3 * phi(-score)) / 10

        start = min((mpmath.mpf(n) / 50 for n in range(-200, 201)), key=risk)
        assert result.at(eta=0.7) == float(mpmath.findroot(lambda s: mpmath.diff(risk, s), start))


def test_a_loss_with_two_valleys_has_both_as_minimisers_at_the_tie():
    result = minimize("1 - exp(-2*(1 - y*F)**2)", "balanced")
    assert [str(case.kind) for case in result.cases] == ["implicit", "set", "implicit"]
    assert statuses(result) == ["refuted", "proved", "refuted"]


def test_the_cases_show_a_tie_that_the_kind_disregards():
    below, tie, above = minimize("hinge").cases
    assert (below.condition, below.minimizers) == (sympy.Lt(ETA, sympy.S.Half), sympy.Eq(F, -1))
    assert tie.kind == "set"
    assert tie.minimizers.as_set() == sympy.Interval(-1, 1)
    assert above.verdict.status == "proved"


@pytest.mark.parametrize(
    ("loss", "kind", "value"),
    [
        ("ramp", "set", 1),
        ("sigmoid", "unattained", math.inf),
        ("unhinged", "unattained", math.inf),
        ("(1 - (1 + exp(-y*F))**(-2))/2", "unattained", math.inf),  # its stationary point is the maximum
        ("max(1 - y*F, (1 - y*F)/10)", "mixed", 1),
    ],
)
def test_other_kinds_of_minimum(loss, kind, value):
    assert (minimize(loss).kind, minimize(loss).at(eta=0.7)) == (kind, value)


def test_an_undecided_result_says_why_and_marks_its_estimate():
    result = minimize("F**2/10 - sin(3*y*F)")
    assert (result.status, result.kind, result.expr, result.cases) == ("undecided", None, None, ())
    assert result.reason
    assert "not proved" in repr(result.at(eta=0.9))
    assert result.at(eta=0.9) == pytest.approx(0.50944, abs=1e-4)
    assert "numeric, not proved" in str(result)
    assert statuses(result)[1:] == ["undecided", "undecided"]


def test_a_small_budget_leaves_it_undecided():
    result = dv.minimize("focal", budget=300)
    assert result.status == "undecided"
    assert "budget" in result.reason
    assert str(result).startswith("undecided")


@pytest.mark.parametrize(
    ("loss", "name"),
    [
        ("exponential", "l/2"),
        ("logistic", "l"),
        ("squared", "f"),
        ("hinge", "sign(l)"),
        ("zero_one", "any score with the sign of l"),
        ("focal", "a new measure, increasing in l"),
        ("matsushita", "a new measure, increasing in l"),
        ("exp(-y*F - y)", None),
    ],
)
def test_a_balanced_result_is_named(loss, name):
    assert minimize(loss, "balanced").measure == name


def test_an_unweighted_result_is_no_measure():
    assert minimize("exponential").measure is None
    assert minimize("exponential").properties["confirmation_measure"].status == "refuted"


@pytest.mark.parametrize(
    ("loss", "failure"),
    [
        ("hinge", "for eta = prior, not every minimiser is 0"),
        ("sigmoid", "there is not always a minimiser"),
        ("perceptron", "for eta > prior, not every minimiser is positive"),
    ],
)
def test_the_part_of_confirmation_that_fails_is_named(loss, failure):
    assert minimize(loss, "balanced").properties["confirmation_measure"].reason.startswith(failure)


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("exponential", "proved proved proved"),
        ("savage", "refuted proved proved"),
        ("perceptron", "proved refuted refuted"),
        ("Indicator(y*F < 0)", "refuted refuted refuted"),
        ("zero_one", "refuted proved refuted"),
        ("arc_x4", "proved proved proved"),
    ],
)
def test_convexity_calibration_and_confirmation(loss, expected):
    assert statuses(minimize(loss, "balanced")) == expected.split()


def test_the_bayes_risk_and_the_inverse_link():
    result = minimize("exponential")
    assert result.bayes_risk.subs(ETA, Fraction(1, 5)) == Fraction(4, 5)
    assert result.inverse_link.subs(F, sympy.log(2)) == Fraction(4, 5)
    assert minimize("hinge").inverse_link is None


def test_any_positive_weight_moves_the_posterior():
    result = minimize("logistic", "2 + y*prior")
    assert result.at(eta=0.5, prior=0.5) == pytest.approx(math.log(5 / 3))
    assert result.loss == sympy.log(1 + sympy.exp(-Y * F))


def test_a_loss_may_know_the_prior():
    assert minimize("(F - (1 + y)/2 + prior)**2").expr == ETA - PRIOR


def test_labels_0_and_1_with_a_bounded_score():
    result = dv.minimize("-y*log(F) - (1 - y)*log(1 - F)", assume="0 < F < 1", labels=(0, 1))
    assert (result.expr, result.warnings) == (ETA, ())


def test_a_loss_written_for_other_labels_is_warned_of():
    assert "labels 0 and 1" in minimize("log(1 + exp(F)) - y*F").warnings[0]
    assert "labels -1 and 1" in dv.minimize("exp(-y*F)", labels=(0, 1)).warnings[0]


def test_latex_and_sympy_losses_are_read():
    scale = sympy.Symbol("k", positive=True)
    assert dv.minimize(sympy.exp(-scale * Y * F)).expr == sympy.log(ETA / (1 - ETA)) / (2 * scale)
    assert minimize(r"\frac{1}{2}(y - F)^2").expr == 2 * ETA - 1


def test_the_result_is_json():
    data = json.loads(json.dumps(minimize("hinge", "balanced").to_dict()))
    assert (data["kind"], data["measure"], len(data["cases"])) == ("closed", "sign(l)", 3)
    assert {step["status"] for step in data["steps"]} == {"proved"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"loss": "y + 1"}, "has no score F"),
        ({"loss": "exp(-y*f)"}, r'must be called F, not f: write "exp\(-y\*F\)"'),
        ({"loss": "exp(-m)"}, r"If m is the margin y\*F"),
        ({"loss": "g(y*F)"}, "g is an unknown function"),
        ({"loss": "hinj"}, "did you mean hinge"),
        ({"loss": "eta*F**2"}, "eta is the posterior"),
        ({"loss": "log(y*F)"}, "the loss must be defined"),
        ({"loss": "y*F > 0"}, "is a condition"),
        ({"loss": "hinge", "weight": "y"}, "the weight must be positive, but for y = -1"),
        ({"loss": "hinge", "weight": "balansed"}, "weight must be"),
        ({"loss": "hinge", "weight": "F**2 + 1"}, "F is the score"),
        ({"loss": "exp(-a*y*F)", "assume": ["a > 1", "a < 0"]}, "contradict"),
        ({"loss": "hinge", "assume": ["F != 0"]}, "confine it to an interval"),
        ({"loss": "hinge", "assume": ["y > 0"]}, "y is -1 or 1"),
        ({"loss": "hinge", "labels": (1, 2)}, "labels must be"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(dv.InputError, match=message):
        dv.minimize(**arguments)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"eta": 0.3}, "give a value for prior"),
        ({"eta": 1, "prior": 0.1}, "eta < 1 is assumed"),
        ({"eta": 0.3, "prior": 0.1, "k": 1}, "no parameter k"),
        ({"eta": math.nan, "prior": 0.1}, "finite number"),
        ({"eta": "0.3", "prior": 0.1}, "finite number"),
    ],
)
def test_bad_values_name_their_cause(values, message):
    with pytest.raises(dv.InputError, match=message):
        minimize("exponential", "balanced").at(**values)


def test_a_minimiser_with_a_long_root_is_still_shown_to_confirm():
    linex = minimize("exp(1 - y*F) - (1 - y*F) - 1", "balanced")
    assert linex.properties["confirmation_measure"].status == "proved"
