import pytest
import sympy
from kernel.scene import each, hurried, verdict

import derivations as dv


@each("""
    P(H|E) = P(E|H)*P(H)/P(E)
    P(H or E) = P(H) + P(E) - P(H & E)
    P(Implies(H, E)) = 1 - P(H & ~E)
    P(Equivalent(H, E)) = P(H & E) + P(~H & ~E)
    P(X > 1) <= P(X > 0)
    P(1 < X) = P(X > 1)
    P(X**2 < 0) = 0
    P(1 > 2) = 0
    P(X > Y & Y > 0) <= P(X > 0)
    P(X > 0) = P(X >= 1); X in Integers
    P(y=1) + P(y=-1) = 1; y in {-1, 1}
    P(y=1) + P(y=-1) = y**2; y in {-1, 1}
    P(x) = P(x|y=1)*P(y=1) + P(x|y=-1)*P(y=-1); y in {-1, 1}
    P(X > c) <= P(X > d); c >= d
    P(X > 0) = 1; X = Z + 1; Z > 0
    P(X > 0) = 1; X**3 > 0
    P(y=1) + P(y > 1) + P(y < 1) = y**0; y in Integers
    P(X > 0) = 1; X > 1 or Y > 1; Y < 0 or Y = 0
    P(X > 0)*c > 1; X > 0 or X**2 < 0; c > 1
    P(X > 0) = 1; X > 1 or X**3 > 8
    P(X > 0) = 1; X > 1 or Y > 1; Y < 0
    P(E) > 0; P(H|E) = 1/2
    T*P(X > T) <= T*P(X > 0); T > 0
""")
def test_law_of_probability_is_proved(case):
    assert verdict(case).status == "proved"


@each("""
    P(H|E) = P(E|H)
    P(H & E) = P(H)*P(E)
    P(H) > 0
    P(H) < 1
    P(y=1) + P(y=-1) = 1
    P(X >= 0) = P(X > 0)
    P(X > 0) = P(X >= 1)
    P(X > 0 & X < 5) = P(X > 0 & X < 5 & X not in Integers)
    P(X > 0) = 1
    P(X < 0) = 1
    P(X in Integers) = 1
    P(X > 0) = 1; X > 1 or Y > 1
    P(X > A & X > B) = Min(P(X > A), P(X > B))
    P(X > 0)*P(X <= 0) = 0; X = Z
    P(X=x | Y=y) = P(Y=y | X=x)
    P(y=k)*k = 1; k = 1
    P(y=1) = y**2; y in {-1, 1}
    T*P(X > T) >= T*P(X > 0); T > 0
    P(x|y=1) = P(y=1|x)
""")
def test_false_law_is_refuted(case):
    assert verdict(case).status == "refuted"


@each("""
    P(x|y=1) <= 1
    P(x & y=1) <= P(y=1)
    P(x & z) <= P(x)
""")
def test_density_has_no_upper_bound_and_may_also_be_a_probability(case):
    assert hurried(case) == "undecided"


@pytest.mark.parametrize("case", ["P(x) + P(~x) = 1", "P(x or z) >= P(x)", "P(X & Z) <= P(X)"])
def test_name_that_is_negated_joined_or_capitalised_is_an_event(case):
    assert verdict(case).status == "proved"


@each("""
    P(a < x & b < x) = Min(P(a < x), P(b < x))
    P(u > a & u > b) = Min(P(u > a), P(u > b))
    P(X > c & c > 0) = P(X > c)*Indicator(c > 0)
    P(X > T)*Indicator(T > 1) = 0; X <= 1
    P(y*F > 0) >= Min(P(F > 0), P(F < 0)); y in {-1, 1}
    P(u > 0)*P(u <= 0) = 0; u = c
    y*P(y=1) = 1; y = 1
    P(y=1)*Indicator(y=1) = 1; y > 0; y in {-1, 1}
    P(y=1)*exp(-y*F) = exp(-F); y*F = F; F > 0
    P(y=1)*y = P(y=1); y = 1 or y > 1
""")
def test_claim_that_turns_on_which_names_are_random_is_undecided(case):
    assert hurried(case) == "undecided"


def test_conditioning_event_must_be_possible():
    assert verdict("P(H|E) + P(~H|E) = 1").provided == ("P(E) != 0",)
    assert verdict("P(H | X > 1 & X < 0) = 0").status == "refuted"


def test_counterexample_is_a_distribution_that_gives_the_stated_values():
    found = {name: sympy.Rational(value) for name, value in verdict("P(H|E) = P(H)").counterexample.items()}
    cells = [found.get(f"P({h} & {e})", 0) for h in ("H", "~H") for e in ("E", "~E")]
    assert sum(cells) == 1 and min(cells) >= 0
    assert found["P(H|E)"] == cells[0] / (cells[0] + cells[2]) != cells[0] + cells[1]


@each("""
    P(X > 0) = 1; X > 1; X < 0
    P(X > Y) = 1; X > Y; X < Y
    P(H) = 0; P(H & E) > P(H)
    P(H) = 0; P(X > 1) > P(X > 0)
""")
def test_distribution_that_cannot_exist_is_bad_input(case):
    with pytest.raises(dv.InputError, match="contradict"):
        verdict(case)
