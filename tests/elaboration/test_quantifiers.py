import pytest
from kernel.scene import each, verdict


@each("""
    Sum(Sum(p[j], (j, 1, i)), (i, 1, n)) >= 0; p[i] >= 0
    x[2] > 0; x[i] > 0; 1 <= i <= n[1]; n[1] = 2
    Sum(x[i], (i, 1, n)) >= 0; ForAll(x[i] > 0, (i, 1, n))
    ForAll(x[i] <= Sum(x[j], (j, 1, n)), (i, 1, n)); x[i] >= 0
    x[k] <= Sum(x[j], (j, 1, n)); x[i] >= 0; 1 <= k <= n
    f(2) > 0; ForAll(f(t) > 0, t)
    E[X[1] + X[2]] = 2*mu; E[X[i]] = mu
    E[S + X[3]] = 3*mu; E[X[i]] = mu; S = X[1] + X[2]
    g(a) <= g(b); a < b; increasing(g)
    g(t*a + (1 - t)*b) <= t*g(a) + (1 - t)*g(b); 0 <= t <= 1; convex(g)
""")
def test_an_assumption_reaches_all_of_its_range(case):
    assert verdict(case).status == "proved"


@each("""
    x[5] > 0; x[i] > 0; 1 <= i <= n[1]; n[1] = 2
    Sum(x[i], (i, 1, n + 1)) >= 0; ForAll(x[i] > 0, (i, 1, n))
    x[1] > 0; x[i] > 0; constant(i)
    ForAll(x[i] > 0, (i, 1, 3)); x[1] > 0
    ForAll(x[i] > 0, (i, 1, n)); x[n] > 0
    g(a) >= g(b); a < b; increasing(g)
    g((a + b)/2) >= (g(a) + g(b))/2; convex(g)
""")
def test_an_assumption_reaches_no_further(case):
    assert verdict(case).status == "refuted"


@pytest.mark.parametrize(
    ("case", "advice"),
    [
        ("x[n + 2] = 4*x[n]; x[n + 1] = 2*x[n]", "ForAll(x[n + 1] = 2*x[n], n)"),
        ("x[k] > 0; 1 <= k <= n; x[n] > 0", "constant(n)"),
        ("f(-1) = f(1); f(-x) = f(x)", "constant(x)"),
        ("diff(Sum(z[j]**2, (j, 1, n)), z[k]) = 2*z[k]", "1 <= k <= n"),
        ("diff(u, x) = 2*x; u = x**2", "constant"),
        ("diff(v, x) = 0; u = x**2; v = u + 1", "constant"),
        ("Integral(u, (x, 0, 1)) = u; u = x**2", "constant"),
    ],
)
def test_a_verdict_that_turns_on_an_unstated_range_or_dependence_is_undecided(case, advice):
    found = verdict(case)
    assert found.status == "undecided"
    assert advice in found.reason


@each("""
    E[X[3]] = 4; E[X[i + 1]] = 2*E[X[i]]; E[X[1]] = 1
    E[X[1] + Y[2]] = 3*mu; E[X[i]] = mu; Y[i] = 2*X[i]
""")
def test_a_counterexample_heeds_a_premise_at_indices_that_the_claim_does_not_name(case):
    assert verdict(case, budget=25_000).status != "refuted"


@pytest.mark.parametrize(("limit", "reach"), [("i != j", "i"), ("i < j", "i, j with i < j")])
def test_a_limit_on_a_pair_of_indices_does_not_leave_one_of_them_free(limit, reach):
    found = verdict(f"x[1] > 0; x[i] > 0; A[i, j] = 0; {limit}", budget=100)
    assert found.guesses[0] == f"x[i] > 0 for all {reach}"


def test_increasing_may_or_may_not_be_strict():
    assert verdict("g(a) < g(b); a < b; increasing(g)", budget=25_000).status == "undecided"


def test_a_guessed_quantifier_is_shown_with_its_range():
    assert verdict("x[2] > 0; x[i] > 0; 1 <= i <= 3").guesses == ("x[i] > 0 for all i with 1 <= i, i <= 3",)
    assert verdict("x[2] > 0; ForAll(x[i] > 0, (i, 1, 3))").guesses == ()


def test_a_universal_claim_is_about_where_it_is_defined():
    assert verdict("ForAll(log(x[i]) < x[i], (i, 1, n))").provided == ("x[i] > 0",)
