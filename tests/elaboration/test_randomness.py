import pytest
from kernel.scene import each, hurried, verdict

import derivations as dv


@pytest.mark.parametrize(
    ("case", "guesses"),
    [
        ("P(X > c) <= 1", ("X is random", "c is constant")),
        ("P(X = x) <= 1", ("X is random", "x is constant")),
        ("P(y*F > 0) <= 1", ("F is random", "y is random or constant")),
        ("P(u > c) <= 1", ("c is random or constant", "u is random")),
        ("P(x|y=1) >= 0", ("P(x) may be a density", "y is random")),
        ("E[a*x + b] = a*E[x] + b", ("a is constant", "b is constant", "x is random")),
        ("E[X] = E[X]; X = Z + c", ("X is random", "Z is random", "c is constant")),
        ("E[a*X] = a*E[X]; random(X); constant(a)", ()),
        ("P(H|E) >= 0", ()),
        ("E[X*f(1)] = f(1)*E[X]", ("X is random", "f is constant")),
    ],
)
def test_each_guess_is_shown_in_text_and_json(case, guesses):
    found = verdict(case)
    assert (found.status, found.guesses, found.to_dict()["guesses"]) == ("proved", guesses, list(guesses))
    assert all(guess in str(found) for guess in guesses)


@each("""
    Var(x) = (x - E[x])**2
    Var(x) = 0; -1 <= x - E[x] <= 1
    E[X] = X
    E[x**2] = x*E[x]
    Var(c) = 0; random(c)
    E[a*X] = a*E[X]; random(a)
    E[X[i]] = X[i]
    P(y=1) = Indicator(y=1); random(y)
""")
def test_a_random_name_outside_an_expectation_is_still_random(case):
    assert verdict(case).status == "refuted"


@each("""
    Var(c) = 0; constant(c)
    E[N*X] = N*E[X]; constant(N)
    E[(y - F)**2] = Var(y) + (E[y] - F)**2; constant(F)
    E[a*b] = b*E[a]; random(a); constant(b)
    X = 0; X >= 0; X <= E[X] - E[X]
    X > 0 => E[X] > 0
    diff(E[(y - F)**2], F) = 2*(F - E[y])
    E[d] = 0; d = X - E[X]
""")
def test_declarations_and_use_settle_what_is_random(case):
    assert verdict(case).status == "proved"


@pytest.mark.parametrize(
    ("case", "advice"),
    [
        ("Var(u) = (u - E[u])**2", "random(u)"),
        ("E[c] = c", "constant(c)"),
        ("E[N*X] = N*E[X]", "constant(N)"),
        ("E[f(x)*g(x)] = g(x)*E[f(x)]", "constant(x)"),
        ("E[d*X] = d*E[X]; d = X - E[X]", "random(d)"),
        ("E[X*W(t)] = W(t)*E[X]", "constant(W)"),
        ("Var(Y) = a**2*Var(X); Y = a*X + eps", "random(eps)"),
        ("E[f(1)*X] = f(1)*E[X]; f(t) = t*X", "random(f)"),
        ("E[X] = 0; E[X|A] = 0", "random(A)"),
        ("E[P(A|B)] = P(A)*P(B)/P(B)", "random(B)"),
        ("X > 0 or E[X] <= 0", "one by one"),
    ],
)
def test_two_plausible_readings_that_differ_leave_it_undecided_with_advice(case, advice):
    found = verdict(case, budget=25_000)
    assert found.status == "undecided"
    assert advice in found.reason


@each("""
    E[Sum(X[i], (i, 1, N))] = E[N]*mu; E[X[i]] = mu; N >= 1
    Var(N)*Sum(k, (k, 1, N)) = 0
""")
def test_the_end_of_a_sum_is_random_if_it_has_a_moment_to_itself(case):
    found = verdict(case, budget=25_000)
    assert found.status != "proved"
    assert "N is random" in found.guesses


def test_a_probability_given_a_label_varies_with_that_label():
    assert hurried("E[P(y=1|x)]*P(z) = P(y=1|x)*P(z); x in {0, 1}") != "proved"


def test_pairwise_independence_is_not_mutual():
    pairs = "independent(X, Y); independent(X, Z); independent(Y, Z)"
    assert hurried(f"E[X*Y*Z] = E[X]*E[Y]*E[Z]; {pairs}") != "proved"
    assert verdict("E[X*Y*Z] = E[X]*E[Y]*E[Z]; independent(X, Y, Z)").status == "proved"


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("E[X] = 0; random(X); constant(X)", "both random and constant"),
        ("random(X)", "is a declaration"),
        ("E[X] = 0; random(X) or a > 0", "is a declaration"),
        ("E[X] = 0; X[1] > 0", "both alone and with arguments"),
    ],
)
def test_a_misused_declaration_is_bad_input(case, message):
    with pytest.raises(dv.InputError, match=message):
        verdict(case)
