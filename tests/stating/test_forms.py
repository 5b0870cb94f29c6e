"""Statements as papers make them."""

import pytest

from derivations import InputError, Theorem
from derivations.testing import check_instances

SIMPLEX = ["p[i] > 0", "Sum(p[i], (i, 1, n)) = 1"]
MEDIAN = "abs(F - 1) + abs(F + 1)"

# True theorems, each with a change that makes it false.
FORMS = {
    "a loss": ({"loss": "exp(-y*F)", "minimizer": "log(eta/(1 - eta))/2"}, {"weight": "balanced"}),
    "a named loss with a weight": (
        {"loss": "logistic", "weight": "balanced", "minimizer": "log(P(x|y=1)/P(x|y=-1))"},
        {"weight": "none"},
    ),
    "a loss on probabilities": (
        {"loss": "-y*log(F) - (1 - y)*log(1 - F)", "labels": (0, 1), "minimizer": "P(y=1|x)"},
        {"minimizer": "P(y=0|x)"},
    ),
    "a loss of a real outcome": (
        {"loss": "F - y*log(F)", "assume": "y > 0", "minimizer": "E[y|x]"},
        {"minimizer": "E[y**2|x]"},
    ),
    "an expectation over labels": (
        {"risk": "E[(y - F)**2 | x]", "assume": "y in {0, 2, 5}", "minimizer": "2*P(y=2|x) + 5*P(y=5|x)"},
        {"minimizer": "2*P(y=5|x) + 5*P(y=2|x)"},
    ),
    "a conditional expectation": (
        {"risk": "E[(Y - F)**2 | X]", "minimizer": "E[Y | X]", "minimum": "Var(Y | X)"},
        {"minimum": "E[Y**2 | X]"},
    ),
    "a variance": (
        {"risk": "Var(X - c*Z)", "variable": "c", "assume": "Var(Z) > 0", "minimizer": "Cov(X, Z)/Var(Z)"},
        {"minimizer": "Cov(X, Z)"},
    ),
    "a sum": (
        {"risk": "Sum((v[i] - F)**2, (i, 1, n))", "minimizer": "Sum(v[j], (j, 1, n))/n"},
        {"minimizer": "Sum(v[j], (j, 1, n))/(n + 1)"},
    ),
    "a likelihood": (
        {
            "objective": "Sum(log(r) - r*t[i], (i, 1, n))",
            "variable": "r",
            "assume": "t[i] > 0",
            "maximizer": "n/Sum(t[i], (i, 1, n))",
        },
        {"maximizer": "Sum(t[i], (i, 1, n))/n"},
    ),
    "an integral": (
        {"risk": "Integral((t - F)**2, (t, 0, b))", "assume": "b > 0", "minimizer": "b/2"},
        {"minimizer": "b/3"},
    ),
    "a maximum": (
        {"objective": "a*t - t**2/2", "variable": "t", "maximum": "a**2/2"},
        {"maximum": "a**2"},
    ),
    "a minimum by cases": (
        {"risk": "(F - a)**2", "assume": "F >= 0", "minimum": "Min(a, 0)**2"},
        {"minimum": "0"},
    ),
    "one of several minimisers": ({"risk": MEDIAN, "minimizer": 1, "unique": False}, {"unique": True}),
    "some of the minimisers": (
        {"risk": MEDIAN, "minimizers": "0 < F < 1", "unique": False},
        {"minimizers": "0 < F < 2"},
    ),
    "a condition with a domain": (
        {"risk": "(F**2 - 1)**2", "assume": "F > -1", "minimizers": "log(F) = 0"},
        {"assume": ()},
    ),
    "a hypothesis": (
        {"risk": "a*exp(-F) + exp(F)", "assume": "a > 0", "minimizer": "log(a)/2"},
        {"assume": ()},
    ),
    "two variables": (
        {"risk": "(a - s)**2 + (a - b)**2", "variable": ["a", "b"], "minimizer": ["s", "s"], "minimum": 0},
        {"minimizer": ["s", "0"]},
    ),
    "two variables on a line": (
        {"risk": "a**2 + b**2", "variable": ["a", "b"], "assume": "a + b = 1", "minimizer": ["1/2", "1/2"]},
        {"minimizer": [0, 0]},
    ),
    "a valley": (
        {"risk": "(a - b)**2", "variable": ["a", "b"], "minimizer": [0, 0], "unique": False},
        {"unique": True},
    ),
    "a family": (
        {
            "risk": "-Sum(p[i]*log(F[i]), (i, 1, n))",
            "variable": "F[i]",
            "assume": [*SIMPLEX, "Sum(F[i], (i, 1, n)) = 1"],
            "minimizer": "p[i]",
        },
        {"minimizer": "1/n"},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_true_statement_is_proved_and_its_false_twin_refuted(form):
    true, change = FORMS[form]
    assert Theorem(form, **true).verify().status == "proved"
    assert Theorem(form, **true | change).verify().status == "refuted"


@pytest.mark.parametrize("form", FORMS)
def test_numeric_instances_agree(form):
    true, change = FORMS[form]
    check_instances(Theorem(form, **true), examples=3)
    with pytest.raises(AssertionError):
        check_instances(Theorem(form, **true | change), examples=20)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"steps": ["a = a"]}, "needs a Theorem that has a risk"),
        ({"risk": "g(F)", "minimizer": 0}, "unknown function"),
        ({"risk": "E[(X*Y - F)**2]", "assume": "independent(X, Y)", "minimizer": 0}, "declares independent"),
        ({"risk": "Sum((v[i] - F)**2, (i, 1, n))", "assume": "n > 9", "minimizer": 0}, "no value up to 6"),
        ({"risk": "Sum((F - 1)**2/2**k, (k, 1, oo))", "minimizer": 1}, "no formula in finitely many"),
        ({"risk": "a**2 + b**2", "variable": ["a", "b"], "minimum": 0}, "needs a stated minimizer="),
    ],
)
def test_where_no_instance_can_be_drawn_the_error_says_why(arguments, cause):
    with pytest.raises(InputError, match=cause):
        check_instances(Theorem("t", **arguments))


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ({"risk": "E[(Y - F)**2 | X]"}, "F = E[Y|X]"),
        ({"loss": "(y - F)**2"}, "F = 2*P(y=1|x) - 1"),
        ({"risk": "abs(F - 1) + abs(F + 1)"}, "-1 <= F <= 1"),
        ({"risk": "(a + b - 1)**2 + (a - b)**2", "variable": ["a", "b"]}, "a = 1/2 and b = 1/2"),
    ],
)
def test_a_result_that_is_not_stated_is_found_and_shown(arguments, result):
    theorem = Theorem("t", **arguments)
    derivation = theorem.verify()
    assert (derivation.status, derivation.result) == ("proved", result)
    assert result in str(derivation).partition("Proof")[0]
    check_instances(theorem, examples=2)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ({"risk": "exp(F)", "minimum": 0}, "undecided"),  # an infimum, which some call the minimum
        ({"risk": "exp(F)", "minimum": 1}, "refuted"),
        ({"risk": "F", "minimum": 0}, "refuted"),
        ({"risk": "(F - a)**2", "minimizer": "a + sqrt(-a**2)"}, "refuted"),
        ({"risk": "(F - a)**2", "minimum": "0/a"}, "refuted"),
        ({"risk": "(F - 1/a)**2", "minimizer": "1/a"}, "proved"),  # at a = 0 there is no risk
        ({"risk": "(F - 1/3)**2", "assume": "F in Integers", "minimizer": "1/3"}, "refuted"),
        ({"risk": "(F - 1/3)**2", "assume": "F in Integers", "minimizer": 0}, "proved"),
        (
            {
                "risk": "Sum((v[i] - F)**2, (i, 1, n))",
                "assume": "n >= 0",
                "minimizer": "Sum(v[i], (i, 1, n))/n",
            },
            "refuted",
        ),
        ({"risk": "g(F) + (F - 1)**2", "assume": "convex(g)", "minimizer": 1}, "refuted"),
        ({"risk": "g(F)", "assume": ["increasing(g)", "F >= 0"], "minimizer": 0, "unique": False}, "proved"),
        ({"risk": "(a - b)**2", "variable": ["a", "b"], "minimizers": "a = b"}, "proved"),
        ({"risk": "(a - b)**2", "variable": ["a", "b"], "minimizers": "a = b and a >= 0"}, "refuted"),
        ({"risk": "(a - b)**2", "variable": ["a", "b"], "minimizers": "a**2 + b**2 < 0"}, "undecided"),
        ({"risk": "E[(Y - f(X))**2]", "variable": "f(X)", "minimizer": "E[Y|X]", "unique": False}, "proved"),
        ({"risk": "E[(Y - f(X))**2]", "variable": "f(X)", "minimizer": "E[Y]"}, "refuted"),
        ({"risk": "E[(Y - f(X))**2]", "variable": "f(X)", "minimizer": "Y"}, "undecided"),
        ({"risk": "E[abs(Y - F)]", "assume": "random(Y)", "minimizer": "Y"}, "undecided"),
        ({"risk": "E[(Y - F)**2]", "minimizer": "E[Y|X]"}, "refuted"),
        ({"risk": "E[exp(F - Y) - F]", "minimizer": "-log(E[exp(-Y)])"}, "proved"),
        (
            {"risk": "P(y*F <= 0|x)", "assume": "y in {-1, 1}", "minimum": "Min(P(y=1|x), P(y=-1|x))"},
            "proved",
        ),
        ({"risk": "(F + 1)**2", "assume": "0 <= F <= a", "minimizer": 0}, "proved"),  # so a >= 0 is assumed
        ({"risk": "exp(F)", "minimizer": "oo"}, "undecided"),
        ({"risk": "exp(F)", "minimizers": "F >= oo"}, "undecided"),
        ({"risk": "max(0, F)", "minimizers": "-oo < F <= 0"}, "proved"),
        ({"risk": "F", "assume": ["F >= p[i]", "p[1] = 1", "p[i] <= 1"], "minimizer": 1}, "undecided"),
        ({"risk": "F", "assume": "ForAll(F >= p[i], (i, 1, 2))", "minimizer": "max(p[1], p[2])"}, "proved"),
        ({"risk": "F", "assume": ["F >= Y", "random(Y)"], "minimizer": "Y"}, "undecided"),
        ({"loss": "exp(-y*F)", "steps": "R(F) = eta*exp(-F) + (1 - eta)*exp(F)"}, "proved"),
        ({"loss": "exp(-y*F)", "weight": "balanced", "minimizer": "l/2"}, "proved"),
        ({"loss": "exp(-y*F)", "weight": "balanced", "minimizer": "f"}, "refuted"),
        ({"loss": "(y - F)**2", "labels": (0, 1), "weight": "balanced", "minimizer": "(1 + f)/2"}, "proved"),
        ({"loss": "poisson", "outcome": "real", "minimizer": "log(E[y])"}, "proved"),
        ({"objective": "-F**2", "maximizer": 0, "steps": "R(F) <= 0"}, "undecided"),
        ({"loss": "(y - F)**2", "outcome": "real", "steps": "R(y) = 0"}, "undecided"),
        ({"risk": "E[(Y - F)**2]", "minimizers": "Y <= F <= Y", "unique": False}, "undecided"),
        ({"risk": "E[abs(Y - F)]", "minimizer": "Y", "unique": False}, "undecided"),
        ({"risk": "P(y != F)", "minimizer": "y", "unique": False}, "undecided"),
        ({"risk": "F**2", "minimizers": "F**2 = -1", "unique": False}, "undecided"),
        ({"risk": "(u - 1)**2 + (F - 2)**2", "assume": "u = F - 1", "minimizer": 2}, "undecided"),
        (
            {"risk": "(w[1] - 1)**2", "variable": "w[i]", "assume": "w in Vectors(2)", "minimizer": 1},
            "refuted",
        ),
        (
            {
                "risk": "E[(f(X) + X**2)**2]",
                "variable": "f(X)",
                "assume": "convex(f)",
                "minimizer": "-X**2",
                "unique": False,
            },
            "undecided",
        ),
        ({"risk": "-log(F) - log(a - F)", "minimizer": "a/2"}, "undecided"),
        (
            {
                "risk": "Integral((t - F)**2*p(t), (t, 0, 1))",
                "assume": "Integral(p(t), (t, 0, 1)) = 1",
                "minimizer": "Integral(t*p(t), (t, 0, 1))",
            },
            "proved",
        ),
    ],
)
def test_the_claim_that_is_judged_is_the_one_that_was_made(arguments, status):
    limits = {"budget": 150_000} if status == "undecided" else {}
    assert Theorem("t", **arguments).verify(**limits).status == status


def test_a_name_that_only_the_result_has_is_pointed_out():
    derivation = Theorem("t", risk="(F - a)**2", minimizer="b").verify()
    assert derivation.status == "refuted"
    assert "b stands only in the stated result" in str(derivation)


def test_a_result_that_depends_on_a_parameter_is_shown_case_by_case():
    text = str(Theorem("t", risk="(F - a)**2", assume="F >= 0").verify())
    assert "F = a if a > 0" in text
    assert "F = 0 if a <= 0" in text


def test_what_is_taken_for_granted_is_listed():
    derivation = Theorem("t", risk="Sum((v[i] - F/a)**2, (i, 1, n))").verify()
    assert set(derivation.to_dict()["assumptions"]) == {"n >= 1", "n in Integers", "a != 0"}
