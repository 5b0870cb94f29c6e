import pytest
import sympy
from kernel.scene import each, hurried, verdict

import derivations as dv


@each("""
    E[a*X + b] = a*E[X] + b
    E[E[X]] = E[X]
    Var(X) = E[X**2] - E[X]**2
    Var(X + c) = Var(X)
    Cov(X, Y) = E[X*Y] - E[X]*E[Y]
    E[X] > 0; X > 0
    E[Indicator(X > 0)] = P(X > 0)
    E[X*Indicator(X > 0)]*P(H|G) = E[X*Indicator(X > 0)]*P(H & G)/P(G)
    E[(y - F)**2] = E[y**2] - 2*E[y*F] + E[F**2]
    diff(E[(X - t)**2], t) = 2*(t - E[X])
""")
def test_law_of_expectation_is_proved(case):
    assert verdict(case).status == "proved"


@each("""
    E[X*Y] = E[X]*E[Y]
    E[x*y] = E[x]*E[y]
    E[X*E[X]] = E[X**2]
    Var(u) = 0; random(u)
    E[X] = 0; Var(X) = 0
    E[Integral(X, (X, 0, 1))] = E[X]
""")
def test_false_law_is_refuted(case):
    assert verdict(case).status == "refuted"


@each("""
    E[(y - F)**2] >= Var(F)
    E[y*F]**2 = E[F]**2; y in {-1, 1}
    E[x_1*Y] = 0; E[Y] = 0
    Var(X + eps) = Var(X)
    Cov(X, c) = 0
    Var(c) = 0
    E[N*X] = N*E[X]
    Cov(X, c) = 0; E[c*X] = 1
    Var(u) = 0; u = c
""")
def test_claim_that_turns_on_which_names_are_random_is_undecided(case):
    assert hurried(case) == "undecided"


def test_moments_are_provided_to_exist():
    assert verdict("E[X + Y] = E[X] + E[Y]").provided == ("E[X + Y] exists", "E[X] exists", "E[Y] exists")


def test_counterexample_has_the_stated_moments():
    found = {
        name: sympy.sympify(value) for name, value in verdict("E[X**2] = E[X]**2").counterexample.items()
    }
    outcomes = list(zip(found["X"], found["with probabilities"], strict=True))
    moments = [sum(x**order * chance for x, chance in outcomes) for order in range(3)]
    assert moments == [1, found["E[X]"], found["E[X**2]"]]
    assert min(found["with probabilities"]) > 0


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("E[a*b] = 0", "cannot tell whether a is random"),
        ("E[H] = P(H)", "both as an event and as a number"),
    ],
)
def test_unclear_role_of_a_name_is_bad_input(case, message):
    with pytest.raises(dv.InputError, match=message):
        verdict(case)
