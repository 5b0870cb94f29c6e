"""What is said of a minimum claims no more than was proved, and is fit to print."""

import re

import pytest

import derivations as dv

CROSS_ENTROPY = "-y*log(F) - (1 - y)*log(1 - F)"


@pytest.fixture(scope="module")
def exponential():
    return dv.minimize("exponential", "balanced").to_latex()


@pytest.mark.parametrize(
    ("loss", "summary"),
    [
        ("zero_one", "any score with the sign of l"),
        ("ramp", "some scores with the sign of l"),
        ("Indicator(y*F <= 2)", "some scores with the sign of l"),
        ("max(0, min(1, -y*F))", None),  # 0 is a minimiser too
    ],
)
def test_any_score_with_the_sign_is_said_only_if_each_such_score_is_a_minimizer(loss, summary):
    assert dv.minimize(loss, "balanced").measure == summary


def test_nothing_is_said_of_a_case_that_the_assumptions_rule_out():
    assert dv.minimize("hinge", "balanced", "eta = prior").measure is None


def test_a_summary_uses_no_letter_that_is_a_parameter():
    scaled = dv.minimize("exp(-l*y*F)", "balanced", "l > 0")  # its minimiser falls as this l grows
    assert scaled.measure == "a new measure, increasing in the likelihood ratio"
    bounded = dv.minimize("squared", "balanced", ["-lambda <= F <= lambda", "lambda > 1"]).to_dict()
    assert bounded["in_likelihood_ratio"] == "F = (lambda_ - 1)/(lambda_ + 1)"


def test_a_measure_that_fails_at_a_tie_is_shown_with_that_condition():
    hinge = dv.minimize("hinge", "balanced")
    assert re.search(r"measure +sign\(l\) +if eta != prior", str(hinge))
    assert r"$F = \operatorname{sign}(l)$ if $\eta \neq \pi_{+}$" in hinge.to_latex()


def test_the_statement_comes_first_and_defines_each_symbol_before_its_use(exponential):
    statement = exponential.partition("Proof")[0]
    assert r"F^{*} = \frac{1}{2} \log \frac{" in statement
    assert r"= \frac{1}{2} \log \lambda = \frac{l}{2}" in statement
    for symbol in (r"\\eta", r"\\pi_\{\+\}", r"\\lambda", r"(?<![a-z\\])l(?![a-z])", r"R\(F\)"):
        assert statement[re.search(symbol, statement).end() :].startswith(" = "), symbol


@pytest.mark.parametrize("loss", ["exponential", "hinge", "sigmoid", "label_smoothing"])
def test_latex_has_no_formula_in_plain_text_and_no_idle_factor(loss):
    latex = dv.minimize(loss, "none" if loss == "sigmoid" else "balanced").to_latex()
    assert not re.search(r"\\mathit|\\cdot 1\b", latex)
    words = re.sub(r"(?s)\\\[.*?\\\]|\$.*?\$", "", latex)
    assert not re.search(r"[=*/]|\beta\b|textless|textgreater|textbar", words)


@pytest.mark.parametrize("loss", ["squared", "hinge", CROSS_ENTROPY])
def test_no_step_equates_a_thing_with_itself(loss):
    for step in dv.minimize(loss, labels=(0, 1) if loss == CROSS_ENTROPY else (-1, 1)).steps:
        assert len(set(step.formula.split(" = "))) == len(step.formula.split(" = "))


def test_the_balanced_logistic_bayes_risk_is_a_multiple_of_an_entropy():
    shown = str(dv.minimize("logistic", "balanced"))
    assert "conditional Bayes risk  (eta/prior + (1 - eta)/(1 - prior))*H(q)" in shown
    assert "q = eta*(1 - prior)/(eta*(1 - prior) + prior*(1 - eta))" in shown
    assert "the entropy H(q) = -q*log(q) - (1 - q)*log(1 - q)" in shown


def test_an_unweighted_loss_is_not_headed_as_a_failed_confirmation_measure():
    result = dv.minimize("exponential")
    assert "refuted" not in str(result) + result.to_latex()
    assert result.properties["confirmation_measure"].status == "refuted"


def test_a_cross_entropy_on_probabilities_needs_no_range():
    result = dv.minimize(CROSS_ENTROPY, labels=(0, 1))
    assert (result.status, str(result.expr)) == ("proved", "eta")
    assert result.to_dict()["guesses"] == ["F ranges over 0 < F < 1, where the loss is defined"]
    assert "R(F) = -eta*log(F) - (1 - eta)*log(1 - F)" in str(result)
    assert "refuted" not in str(result)


def test_parameters_are_shown_as_constants_and_cannot_be_declared_random():
    assert dv.minimize("exp(-k*y*F)", assume=["k > 0", "constant(k)", "random(y)"]).guesses == (
        "k is constant",
    )
    assert "k is constant" in str(dv.measure("k*(P(H|E) - P(H))", "k > 0"))
    with pytest.raises(dv.InputError, match=r"not random\(k\)"):
        dv.minimize("exp(-k*y*F)", assume="random(k)")


def test_a_measures_counterexample_has_whole_counts():
    reason = dv.measure("d").properties["property_M"].reason
    assert re.search(r"= \(\d+, \d+, \d+, \d+\) and \(\d+, \d+, \d+, \d+\)$", reason)
