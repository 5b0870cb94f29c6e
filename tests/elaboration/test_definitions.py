"""A definition's expectation does not average over what is passed to it."""

import pytest

import derivations as dv


@pytest.mark.parametrize(
    ("body", "step", "status"),
    [
        ("E[(Y - c)**2]", "R(E[Y]) = Var(Y)", "proved"),
        ("E[(Y - c)**2]", "R(Y) = 0", "undecided"),
        ("E[(Y - c)**2]", "R(E[Y|X]) = E[Var(Y|X)]", "undecided"),
        ("E[(Y - c)**2|X]", "R(E[Y|X]) = Var(Y|X)", "proved"),
        ("E[(Y - c)**2|X]", "R(X) = Var(Y|X) + (X - E[Y|X])**2", "proved"),
    ],
)
def test_a_random_argument_is_passed_only_where_the_expectation_holds_it_fixed(body, step, status):
    assert dv.Theorem("Passing", where={"R(c)": body}, steps=[step]).verify().status == status


def test_a_definition_may_bind_its_own_name():
    theorem = dv.Theorem(
        "Gauss", where={"u": "Sum(u, (u, 1, n))"}, steps=["u = n*(n + 1)/2"], assume="n >= 1"
    )
    assert theorem.verify().status == "proved"
