"""What a refuted verdict shows beside its counterexample."""

import pytest

import derivations as dv


@pytest.mark.parametrize(
    ("claim", "values"),
    [
        ("exp(log(3) - 2*log(2)) = 3/2", ("3/4", "3/2")),
        ("sqrt(2) = 3/2", ("1.4142", "1.5000")),
        ("log(2) = 1", ("0.69315", "1")),
        ("3/4 + exp(-100) = 3/2", ("0.75000", "1.5000")),
    ],
)
def test_both_values_are_in_one_form(claim, values):
    assert dv.prove(claim).values == values


@pytest.mark.parametrize(
    ("claim", "assume", "fact", "values"),
    [
        ("limit((1 + 1/n)**n, n, oo) = 1", [], "limit((1 + 1/n)**n, n, oo) = exp(1)", ("2.7183", "1")),
        ("limit(1/x, x, oo) = oo", [], "limit(1/x, x, oo) = 0", ("0", "oo")),
        ("Sum(1/k, (k, 1, oo)) = 1", [], "Sum(1/k, (k, 1, oo)) = oo", ("oo", "1")),
        ("Sum(r**k, (k, 1, oo)) = 1/(1 - r)", ["0 < r < 1"], "Sum(r**k, (k, 1, oo)) = r/(1 - r)", ("1", "2")),
        ("limit(1/x, x, 0) = 0", [], "limit(1/x, x, 0) has no finite value", None),
    ],
)
def test_a_refuted_limit_or_series_shows_its_true_value(claim, assume, fact, values):
    verdict = dv.prove(claim, assume)
    assert (verdict.reason.partition("; in fact ")[2], verdict.values) == (fact, values)


def test_a_true_value_comes_with_the_condition_that_it_needs():
    fact = dv.prove("Integral(exp(-a*x), (x, 0, oo)) = a").reason.partition("; in fact ")[2]
    equation, _, condition = fact.partition(" if ")
    assert condition
    assert (dv.prove(equation, condition).status, dv.prove(equation, condition).provided) == ("proved", ())


@pytest.mark.parametrize("claim", ["diff(e**x, x) = e**x", "limit((1 + 1/n)**n, n, oo) = e"])
def test_a_free_e_is_the_hint_where_it_explains_the_failure(claim):
    verdict = dv.prove(claim)
    assert verdict.status == "refuted"
    assert "exp(1)" in verdict.hint
    assert verdict.to_dict()["notes"] == [verdict.hint]


def test_an_ordinary_e_gets_no_hint_but_a_pi_that_looks_like_a_prior_does_even_if_proved():
    assert dv.prove("d + e = e - d").to_dict()["notes"] == []
    verdict = dv.prove(r"\pi (1 - \pi) \le 1/4")
    assert verdict.status == "proved"
    assert "pi is the number" in str(verdict)
