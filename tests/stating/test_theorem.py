"""Theorems as users write them."""

import json
import pickle

import pytest
import sympy

from derivations import InputError, Line, Misprint, Theorem
from derivations.symbols import F, P, x, y


def statuses(theorem):
    return [str(step.status) for step in theorem.verify().steps]


def test_the_derivation_does_not_depend_on_the_stated_result():
    right, wrong = (Theorem("t", risk="(a - F)**2 + F**2", minimizer=m).verify() for m in ("a/2", "a"))
    assert [step.formula for step in right.steps[:-1]] == [step.formula for step in wrong.steps[:-1]]
    assert (right.status, wrong.status) == ("proved", "refuted")
    assert wrong.steps[-1].repair.reason == "a should be a/2"


@pytest.mark.parametrize(
    ("risk", "stated"),
    [
        ("-(F - 1)**2", "1"),  # a maximum
        ("F**3", "0"),  # a saddle
        ("(F**2 - 1)**2", "1"),  # one of two
        ("3*F**4 - 4*F**3 - 12*F**2", "-1"),  # only a local minimum
        ("exp(F)", "0"),  # no minimum
    ],
)
def test_a_point_that_is_not_the_one_global_minimum_is_refuted(risk, stated):
    assert Theorem("t", risk=risk, minimizer=stated).verify().status == "refuted"


@pytest.mark.parametrize(
    ("risk", "stated", "assume"),
    [
        ("(F**2 - 1)**2", "F = 1 or F = -1", []),
        ("abs(F - 1) + abs(F + 1)", "-1 <= F <= 1", []),
        ("(F - 2)**2", "F = 1", ["0 <= F <= 1"]),
        ("-a*log(F) - (1 - a)*log(1 - F)", "F = a", ["0 < F < 1", "0 < a < 1"]),
    ],
)
def test_a_set_of_minimisers_and_a_bounded_variable_are_proved(risk, stated, assume):
    assert Theorem("t", risk=risk, minimizers=stated, assume=assume).verify().status == "proved"


def test_a_minimum_that_is_not_found_is_undecided_but_a_wrong_one_can_be_refuted():
    assert Theorem("t", risk="F**2 + sin(7*F)").verify().status == "undecided"
    assert Theorem("t", risk="F**2 + sin(7*F)", minimizer=0).verify().status == "refuted"


def test_a_derivation_is_true_exactly_when_it_is_proved():
    lines = ["a = a", "a = 2*a"]
    found = [Theorem("t", steps=[line]).verify(budget=20_000) for line in lines]
    found.append(Theorem("t", risk="F**2 + sin(7*F)").verify(budget=2000))
    assert [(bool(each), each.status) for each in found] == [
        (True, "proved"),
        (False, "refuted"),
        (False, "undecided"),
    ]


def test_a_theorem_and_its_derivation_survive_pickling_before_any_repair_is_sought():
    theorem = Theorem("t", risk=(F - 1) ** 2, minimizer=2, steps=[Line("R(0) = 2")])
    derivation = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(theorem)).verify()))
    assert [step.repair.reason for step in derivation.steps[-2:]] == ["2 should be 1"] * 2


def test_two_dummies_of_one_name_are_two_variables():
    first, second = sympy.Dummy("a"), sympy.Dummy("a")
    assert Theorem("t", risk=(F - first) ** 2, minimizer=first).verify().status == "proved"
    assert Theorem("t", risk=(F - first) ** 2, minimizer=second).verify().status == "refuted"


def test_the_risk_is_a_function_of_its_variable_through_a_definition():
    theorem = Theorem(
        "t", risk="u**2", where={"u": "F - a"}, minimizer="a", steps=["R(a) = 0", "R(0) = R(1)"]
    )
    assert statuses(theorem)[-2:] == ["proved", "refuted"]


def test_a_step_about_another_r_than_the_risk_is_not_decided():
    same, other = (
        {"risk": "(F - 1)**2", "where": {"R(t)": body}, "steps": ["R(1) = 0", "R(5) = 0"]}
        for body in ("(t - 1)**2", "0")
    )
    assert statuses(Theorem("t", **same))[-2:] == ["proved", "refuted"]
    assert statuses(Theorem("t", **other))[-2:] == ["proved", "undecided"]


def test_labels_0_and_1_and_another_variable_work():
    risk = P(y=1, given=x) * (1 - sympy.Symbol("p")) ** 2 + P(y=0, given=x) * sympy.Symbol("p") ** 2
    assert Theorem("Brier", risk=risk, variable="p", minimizer=P(y=1, given=x)).verify().status == "proved"


def test_a_misprint_must_be_refuted():
    assert Theorem("t", steps=[Misprint("(a + b)**2 = a**2 + b**2")]).verify().status == "proved"
    true = Theorem("t", steps=[Misprint("a + b = b + a")]).verify()
    assert true.status == "refuted"
    assert "marked as a misprint, but it is true" in str(true)


def test_a_lines_own_assumption_does_not_reach_the_next():
    assert statuses(Theorem("t", steps=[Line("abs(a) = a", assume="a > 0"), "abs(a) = a"])) == [
        "proved",
        "refuted",
    ]


def test_definitions_bring_their_variables_into_a_derivative():
    where = {"u": "x**2", "g(t)": "t*u"}
    assert statuses(Theorem("t", where=where, steps=["diff(g(3), x) = 6*x", "diff(u, x) = 0"])) == [
        "proved",
        "refuted",
    ]


def test_a_step_in_latex_stays_as_printed():
    step = Theorem("t", steps=[r"\frac{x}{x} = 1"]).verify().steps[0]
    assert (step.formula, step.verdict.provided) == ("x/x = 1", ("x != 0",))


def test_a_repair_does_not_make_an_inequality_vacuous():
    step = Theorem("t", where={"g(t)": "t**2"}, steps=["g(a) <= g(0)"]).verify().steps[0]
    assert step.repair.formula == "g(a) >= g(0)"


def test_a_derivation_is_json():
    derivation = Theorem("t", assume="a > 0", steps=[Misprint("log(a**2) = log(a)", "Power")]).verify()
    step = json.loads(json.dumps(derivation.to_dict()))["steps"][0]
    assert (step["reason"], step["status"], step["repair"]["status"]) == ("Power", "refuted", "proved")


def test_probabilities_are_named_symbols():
    assert [each.name for each in (P(y=1, given=x), P(x, given={y: -1}))] == ["P(y=1|x)", "P(x|y=-1)"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs steps"),
        ({"minimizer": 0}, "minimizer= needs a risk="),
        ({"risk": F**2, "minimizer": 0, "minimizers": "F = 0"}, "minimizer= and minimizers= exclude"),
        ({"risk": F**2, "minimizer": 0, "maximum": 0}, "minimizer= and maximum= exclude"),
        ({"risk": F**2, "loss": "exp(-y*F)"}, "risk= and loss= exclude"),
        ({"risk": F**2, "weight": "balanced"}, "weight= goes with loss="),
        ({"objective": F**2}, "objective= needs a stated result"),
        ({"risk": F**2, "unique": False}, "unique=False goes with"),
        ({"risk": "F**2 +"}, "^risk=: "),
        ({"risk": F**2, "minimum": "F > 0"}, "^minimum=: expected an expression"),
        ({"risk": F**2, "minimum": F}, "minimum= cannot mention F"),
        ({"risk": F**2, "minimizer": [1, -1]}, "minimizer= needs one value for each of F"),
        ({"risk": F**2, "variable": "F + 1"}, "variable= must be a name"),
        ({"risk": F**2, "variable": ["F", "F"]}, "variable= must list"),
        ({"risk": F**2, "variable": "F[i]"}, "but the risk has F"),
        ({"risk": "Sum(F[i]**2, (i, 1, n))"}, r'variable="F\[i\]"'),
        ({"risk": "Sum((F[k] - k)**2, (k, 1, n))", "variable": "F[i]", "minimizer": "k"}, "has the index k"),
        ({"risk": "E[f(X)**2]", "variable": "f(X)", "assume": "f'(X) >= 0"}, "but assume= has f'"),
        ({"risk": "log(-1 - F**2)", "minimizer": 0}, "defined nowhere"),
        ({"loss": "exp(-F)"}, "loss= does not mention the label"),
        ({"loss": "exp(-y*F)", "weight": "balance"}, "^weight=: "),
        ({"loss": "exp(-y*F)", "labels": (1, 1)}, "labels= must be"),
        ({"loss": "exp(-y*F)", "labels": (0, 1), "assume": "y in {1, 2}"}, "labels= disagrees"),
        ({"loss": "-y*log(F) - (1 - y)*log(1 - F)", "minimizer": "eta"}, r"labels=\(0, 1\)"),
        ({"steps": ["a = a"], "uses": ["a = a"]}, "uses= must list theorems"),
        ({"risk": "a**2", "minimizer": 0}, "does not mention F"),
        ({"risk": F**2, "minimizer": F}, "cannot mention F"),
        ({"steps": ["a + b"]}, "expected a relation"),
        ({"steps": ["a = a"], "where": {"u": "v", "v": "1"}}, "before it is defined"),
        ({"steps": ["g(1, 2) = 1"], "where": {"g(t)": "t"}}, "does not match its definition"),
        ({"steps": ["a = a"], "where": ["u"]}, "must be a dict"),
        ({"steps": [True]}, "bare True"),
        ({"steps": ["a = a"], "assume": ["a > 1", "a < 0"]}, "contradict"),
    ],
)
def test_misuse_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        Theorem("t", **arguments).verify()
