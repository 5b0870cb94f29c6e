import pickle

import pytest
import sympy

import derivations as dv


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("a**2 + b**2 >= a*b", []),
        ("sqrt(x**2) = x", []),
        ("Var(X) = 0", []),
        ("P(H|E) <= 1", []),
        ("sin(x) != 2*x", ["x > 0"]),
    ],
)
def test_a_verdict_takes_kilobytes_and_survives_pickling(claim, assume):
    verdict = dv.prove(claim, assume)
    stored = pickle.dumps(verdict)
    copy = pickle.loads(stored)
    assert len(stored) < 50_000
    assert (copy.to_dict(), copy.explain(), copy.hint) == (verdict.to_dict(), verdict.explain(), verdict.hint)


def test_two_dummies_of_one_name_are_two_variables():
    a, b = sympy.Dummy("x"), sympy.Dummy("x")
    assert (dv.prove(a > 0, [b > 0]).status, dv.prove(a > 0, [a > 1]).status) == ("refuted", "proved")
