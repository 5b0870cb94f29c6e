"""`derivations prove`."""

import json
from functools import partial

import pytest


@pytest.fixture
def prove(cli):
    return partial(cli, "prove")


def test_a_proved_claim_exits_0_and_lists_what_it_needs(prove):
    status, out, _ = prove("log(a*b) = log(a) + log(b)", "--assume", "a > 0")
    assert status == 0
    assert out.splitlines() == ["proved: log(a*b) = log(a) + log(b)", "  provided b > 0"]


def test_a_refuted_claim_exits_1_with_the_point_both_sides_and_a_hint(prove):
    status, out, _ = prove("sqrt(x**2) = x")
    assert status == 1
    assert "x = -1" in out
    assert "the left side is 1 and the right side is -1" in out
    assert "hint: it is proved if you also assume x >= 0" in out


def test_an_undecided_claim_exits_3_with_the_reason(prove):
    status, out, _ = prove("cosh(x) <= exp(x**2/2)", "--budget", "50")
    assert status == 3
    assert out.startswith("undecided")
    assert "budget" in out


@pytest.mark.parametrize(
    "arguments",
    [
        ["x +"],
        ["x = 1", "-a", "x > 1", "-a", "x < 0"],
        ["x = x", "--budget", "0"],
        ["x = x", "--format", "pdf"],
        [],
    ],
)
def test_bad_input_exits_2_with_a_message_and_no_traceback(prove, arguments):
    status, out, err = prove(*arguments)
    assert (status, out) == (2, "")
    assert "error" in err.lower()
    assert "Traceback" not in err


@pytest.mark.parametrize(
    "claim", ["-x**2 <= 0", "-a*a <= 0", "-abs(x) <= x", r"\frac{x}{2} + \frac{x}{2} = x"]
)
def test_a_claim_may_start_with_a_minus_sign_or_be_latex(prove, claim):
    assert prove(claim)[0] == 0


def test_explain_shows_the_rules(prove):
    assert "[monotonicity" in prove("cosh(x) <= exp(x**2/2)", "--explain")[1]
    assert "[monotonicity" not in prove("cosh(x) <= exp(x**2/2)")[1]


def test_json_holds_the_verdict_and_on_request_the_proof(prove):
    refuted = json.loads(prove("sqrt(x**2) = x", "--format", "json")[1])
    assert (refuted["status"], refuted["counterexample"]) == ("refuted", {"x": "-1"})
    assert refuted["values"] == ["1", "-1"]
    proved = json.loads(prove("x + x = 2*x", "--format", "json", "--explain")[1])
    assert proved["proof"] == ["x + x = 2*x   [normal form]"]
