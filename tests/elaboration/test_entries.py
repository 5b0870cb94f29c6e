import pytest
from kernel.scene import each, verdict

import derivations as dv

SUM = "Sum(exp(z[j]), (j, 1, n))"


@each(f"""
    diff(log({SUM}), z[k]) = exp(z[k])/{SUM}; 1 <= k <= n
    diff(Sum(z[k]**2, (k, 1, n)), z[k]) = 2*z[k]; 1 <= k <= n
    diff(z[i], z[k]) = Indicator(i = k)
    diff(A[i, j]*A[j, i], A[i, j]) = 2*A[i, i]; i = j
    diff(exp(z[i])/{SUM}, z[k]) = exp(z[i])/{SUM}*(Indicator(i = k) - exp(z[k])/{SUM}); 1 <= k <= n
    diff(z[k]**3, z[k], 2) = 6*z[k]
""")
def test_a_derivative_by_an_entry_finds_it_under_any_index(case):
    assert verdict(case).status == "proved"


@each(f"""
    diff(log({SUM}), z[k]) = 0; 1 <= k <= n
    diff(z[i], z[k]) = 0
    diff(Sum(z[k], (k, 1, n)), z[k]) = n; 1 <= k <= n
    diff(exp(z[i])/{SUM}, z[i]) = exp(z[i])/{SUM}; 1 <= i <= n
""")
def test_a_wrong_derivative_by_an_entry_is_refuted(case):
    assert verdict(case).status == "refuted"


def test_the_entries_of_a_declared_vector_are_those_of_its_range():
    assert verdict("Sum(x[i], (i, 1, n)) > 0; x in Vectors(n); x[i] > 0").provided == ()
    assert "k <= n" in verdict("x[k] > 0; x in Vectors(n); x[i] > 0").provided
    assert "defined at no point" in verdict("x[n + 1] = x[n + 1]; x in Vectors(n)").reason


@pytest.mark.parametrize(
    "case",
    [
        "x[1, 2] = 0; x in Vectors(n)",
        "A[1] = 0; A in Matrices(m, n)",
        "x[1] = 0; x in Vectors(n); x in Vectors(2)",
    ],
)
def test_a_shape_that_does_not_fit_is_bad_input(case):
    with pytest.raises(dv.InputError, match="shape"):
        verdict(case)


def test_a_condition_shows_an_entry_without_its_guard():
    assert verdict("x[i]/x[i] = 1; x in Vectors(n)").provided[-1] == "x[i] != 0"
