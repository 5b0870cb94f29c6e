"""What a verdict says beyond its status, and what input is refused."""

import json
import os
import subprocess
import sys

import pytest
import sympy

import derivations as dv


@pytest.mark.parametrize(
    ("claim", "assume", "provided"),
    [
        ("x/x = 1", [], ("x != 0",)),
        ("x/x = 1", ["x > 2"], ()),
        ("exp(log(x)) = x", [], ("x > 0",)),
        ("sqrt(x)**2 = x", [], ("x >= 0",)),
        ("log(a*b) = log(a) + log(b)", ["a > 0"], ("b > 0",)),
        ("log(x)/x = log(x)*x**-1", [], ("x > 0",)),
        ("diff(abs(x), x) = sign(x)", [], ("x != 0",)),
        ("1/(1 + exp(x)) < 1", [], ()),
    ],
)
def test_provided_lists_just_the_conditions_that_the_assumptions_do_not_give(claim, assume, provided):
    verdict = dv.prove(claim, assume)
    assert (verdict.status, verdict.provided) == ("proved", provided)


def test_a_claim_that_is_defined_nowhere_is_refuted():
    verdict = dv.prove("log(-1 - x**2) = log(-1 - x**2)")
    assert verdict.status == "refuted"
    assert "defined at no point" in verdict.reason


def test_a_counterexample_is_a_small_fraction_and_comes_with_both_sides():
    verdict = dv.prove("sqrt(1 - 4*p*(1 - p)) = 1 - 2*p", "0 < p < 1")
    p = sympy.sympify(verdict.counterexample["p"])
    assert sympy.Rational(1, 2) < p < 1
    assert p.q <= 4
    assert verdict.values == (str(2 * p - 1), str(1 - 2 * p))


@pytest.mark.parametrize(
    ("claim", "fails"),
    [
        ("Indicator(x <= 0) = (1 - sign(x))/2", lambda x: x == 0),
        ("Indicator(x**2 = 2) = 0", lambda x: x**2 == 2),
        ("max(0, 10**-12 - abs(x - 0.731)) = 0", lambda x: abs(x * 1000 - 731) < sympy.Rational(1, 10**9)),
        ("min(x, 10**30) = x", lambda x: x > 10**30),
        ("exp(x)*exp(-x) = 1 + 10**-30", lambda x: x.is_real),
    ],
    ids=["tie", "irrational tie", "thin set", "huge value", "off by 1e-30"],
)
def test_counterexamples_that_sampling_misses_are_found(claim, fails):
    assert fails(sympy.sympify(dv.prove(claim).counterexample["x"]))


def test_close_sides_are_shown_with_enough_digits_to_differ():
    left, right = dv.prove("exp(pi*sqrt(163)) = 262537412640768744").values
    assert left.startswith("262537412640768743.99999")
    assert right == "262537412640768744"


def test_a_false_sum_is_refuted_at_a_small_size_with_its_entries():
    verdict = dv.prove("Sum(x[i]**2, (i, 1, n)) = Sum(x[i], (i, 1, n))**2", ["n in Integers", "n >= 1"])
    point = {name: sympy.sympify(value) for name, value in verdict.counterexample.items()}
    assert point["n"] == 2
    assert point["x[1]"] * point["x[2]"] != 0


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("x**2 = 4 => x = 2", "it loses the solution x = -2"),
        ("x = 2 => x**2 = 4", "it gains the solution x = -2"),
        ("2*x = 4 => x = 2", "the two have the same solutions"),
        ("exp(x) = 0 => x = 2", "the premise is never true"),
    ],
)
def test_an_implication_notes_what_happens_to_the_solutions(claim, reason):
    assert dv.prove(claim).reason == reason


def test_an_equation_is_solved_to_refute_what_is_said_to_follow_from_it():
    verdict = dv.prove("p*exp(-F) = (1 - p)*exp(F) => F = log(p/(1 - p))", "0 < p < 1")
    p, score = (sympy.sympify(verdict.counterexample[name]) for name in "pF")
    assert sympy.simplify(sympy.exp(2 * score) - p / (1 - p)) == 0
    assert score != 0


def test_a_hint_names_an_assumption_that_makes_the_claim_provable():
    assert dv.prove("sqrt(x**2) = x").hint == "it is proved if you also assume x >= 0"


def test_a_hint_names_an_edit_whose_result_is_proved():
    hint = dv.prove("diff(exp(-2*x), x) = 2*exp(-2*x)").hint
    assert dv.prove(hint.partition("then it is proved: ")[2]).status == "proved"


def test_a_proved_claim_has_no_hint_and_no_counterexample():
    verdict = dv.prove("x + x = 2*x")
    assert (verdict.hint, verdict.counterexample, verdict.values) == (None, None, None)


@pytest.mark.parametrize(
    ("claim", "rule"),
    [
        ("tanh(x) = 2*sigmoid(2*x) - 1", "[normal form]"),
        ("cosh(x) <= exp(x**2/2)", "[monotonicity"),
        ("Integral(x, (x, 0, 2)) = 2", "[calculus]"),
    ],
)
def test_explain_names_the_rules_of_the_proof(claim, rule):
    assert rule in dv.prove(claim).explain()


def test_a_verdict_is_not_a_boolean():
    with pytest.raises(TypeError, match="status"):
        bool(dv.prove("x = x"))


def test_text_latex_and_sympy_give_the_same_verdict():
    x = sympy.Symbol("x", real=True)
    forms = ("abs(x) = x", r"\left|x\right| = x", sympy.Eq(abs(x), x))
    assert [dv.prove(form).counterexample for form in forms] == [{"x": "-1"}] * 3


def test_verdicts_depend_on_neither_the_hash_seed_nor_earlier_calls():
    claims = ["a*b + c <= max(a, b, c)**2 + 9", "x**2 + y**2 = 3 => x*y < 1", "log(u*v) = log(u) + log(v)"]
    script = (
        "import sys, json, derivations as d; print(json.dumps([d.prove(c).to_dict() for c in sys.argv[1:]]))"
    )
    here = [dv.prove(claim).to_dict() for claim in reversed(claims)][::-1]
    for seed in ("1", "2"):
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        output = subprocess.check_output([sys.executable, "-c", script, *claims], env=environment)
        assert json.loads(output) == here


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x = 1", {"assume": ["x > 1", "x < 0"]}, "contradict"),
        ("x = 1", {"assume": "exp(x) < 0"}, "contradict"),
        ("x = 1", {"assume": {"x": 1}}, "assume must be"),
        ("x + oo = 1", {}, "infinity is not a number"),
        ("f(x) = 1", {"assume": "f(x, y) > 0"}, "arguments"),
        ("x[1] = x_1", {}, r"write x\[1\]"),
        ("x = x", {"budget": 0}, "budget"),
        ("x = x", {"budget": 1.5}, "budget"),
        ("x = x", {"timeout": float("nan")}, "timeout"),
    ],
)
def test_bad_input_is_refused_with_its_cause(claim, options, message):
    with pytest.raises(dv.InputError, match=message):
        dv.prove(claim, **options)


@pytest.mark.parametrize("claim", ["", "x +", "x + 1", "(x = 1", True, None, 3])
def test_what_is_no_claim_is_refused(claim):
    with pytest.raises(dv.InputError):
        dv.prove(claim)


def test_text_is_never_run(tmp_path):
    target = tmp_path / "written"
    with pytest.raises(dv.InputError):
        dv.prove(f"open({str(target)!r}, 'w') = 1")
    assert not target.exists()
