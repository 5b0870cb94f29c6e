import pytest
from kernel.scene import each, term, terms, verdict

import derivations as dv
from derivations.elaboration import model_of
from derivations.probability import Unsupported


def translated(case):
    claim, *assumptions = terms(*case.split(";"))
    return model_of(claim, assumptions)


def test_claim_without_probabilities_is_left_alone():
    model = translated("x > 0; x > 1")
    assert (model.claim, model.assumptions) == (term("x > 0"), terms("x > 1"))


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("Sum(P(y=k), (k, 1, 3)) = 1; y in {1, 2, 3}", "proved"),
        ("Sum(P(y=k), (k, 1, 3)) = 1; 1 <= y <= 3", "refuted"),
        ("Product(P(y=k), (k, 1, 2)) = P(y=1)*P(y=2)", "proved"),
        ("Sum(P(y=k), (k, 1, 0)) = 0", "proved"),
    ],
)
def test_short_sum_of_probabilities_is_written_out(case, status):
    assert verdict(case).status == status


@each("""
    diff(P(X < t), t) = 0
    Sum(P(y=k), (k, 1, oo)) = 1
    E[X|Y] = E[X|Z]
    E[X] = 0; ForAll(E[Abs(X - t)] > 0, t)
    diff(E[Abs(X - t)], t) = 0
    diff(E[(X + t)**(1/2)], t) = 0
    diff(E[(X + t)**(-1)], t) = 0
    diff(E[X**t], t) = 0
    diff(E[exp(X*t)**2], t) = 0
    diff(Cov(X, exp(X*t)), t) = 0
    P(x)*E[Y]**2 <= E[Y]**2
    y*P(y=1) = 1; y = 1
    y*P(y=1) = 1; y = 1 or y = c
    y*P(y=1) = 1; y = 1 <=> y = y
    P(1/X > 0) = P(X > 0)
    P(H) = 1; P(X > 0) = X
    P(A & B & C & D & F & G & H & I & J & K & L & M & N) = 0
    P(A) + P(B) + P(C) + P(D) + P(F) + P(G) + P(H) = 0
""")
def test_claim_that_no_finite_model_captures_has_no_translation(case):
    with pytest.raises(Unsupported):
        translated(case)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("Sum(P(k), (k, 1, 3)) = 1", "is a number, not an event"),
        ("Integral(P(x), (x, 0, 1)) = P(x)", "is a number, not an event"),
        ("P(y) = P(y=1)", "both as an event and as a number"),
        ("P(H) = 1; H > 0", "both as an event and as a number"),
        ("P(H) = Symbol('mass#00')", "cannot contain #"),
    ],
)
def test_name_with_two_roles_is_bad_input(case, message):
    with pytest.raises(dv.InputError, match=message):
        translated(case)
