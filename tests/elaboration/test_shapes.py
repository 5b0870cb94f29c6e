"""Shapes are checked, and follow from use where they are not declared."""

import pytest
from soundness.matrix_claims import claim_of

from derivations import InputError, Theorem, prove
from derivations.elaboration import ShapeError


def verdict_on(line):
    claim = claim_of(line)
    return prove(claim.statement, claim.assumptions)


def test_a_claim_without_a_sign_of_arrays_is_about_numbers():
    assert (prove("A*B = B*A").status, prove(r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}").status) == (
        "proved",
        "refuted",
    )


def test_the_most_general_shapes_are_found_and_shown():
    assert prove(r"\nabla_w \|y - Xw\|^2 = 2X^T(Xw - y)").guesses == (
        "X in Matrices(n, m)",
        "w in Vectors(m)",
        "y in Vectors(n)",
    )


def test_a_mismatch_shows_the_subterm_and_both_shapes():
    with pytest.raises(
        ShapeError, match=r"in X @ y: X has the shape \(n, d\) and y has the shape \(n, 1\)"
    ) as e:
        verdict_on("X @ y = y :: X: n,d; y: n")
    assert not e.value.is_guess


@pytest.mark.parametrize(
    "line",
    [
        "A + 1 = 1 + A :: A: n,n",
        "tr(A) = tr(A.T) :: A: m,n",
        "X @ w + b = b + X @ w :: X: n,d; w: d",
        r"(X^T X + \lambda)^{-1} = (\lambda + X^T X)^{-1}",
        "x >= 0 :: x: n",
        "x/y = x :: x y: n",
        "A @ x = A*x :: A: n,n; x: n",
        "x^T B y = B x^T y",
        "x^T B y = B x^T y :: x y: n",
    ],
)
def test_shapes_that_do_not_fit_get_no_verdict(line):
    with pytest.raises(InputError, match="shape"):
        verdict_on(line)


@pytest.mark.parametrize(
    "line",
    [
        r"\sum_{i=1}^n (y_i - w^T \phi(x_i))^2 \ge 0",
        r"\|Lx\|^2 = L^2 \|x\|^2",
        r"\operatorname{tr}(I_n) = n",
        r"$A A^{-1} = I$",
        r"\nabla_w (w^T x + w_0) = x",
        r"A_{11} \ge 0 :: A \succeq 0",
        "x_1**2 <= norm(x)**2",
        "A @ x = 0 :: A: n,n; (A @ x)[i] = 0",
        r"\frac{\partial \operatorname{tr}(AX)}{\partial X} = A^T",
        "Cov(A @ x + b) = A @ Cov(x) @ A.T",
    ],
)
def test_the_usual_reading_is_taken(line):
    assert verdict_on(line).status == "proved"


@pytest.mark.parametrize(
    "line", ["A(t) @ B(t) = B(t) @ A(t)", r"A^{-1}_{ii} = 1/A_{ii} :: A: n,n", "tr(A*B) = tr(A)*tr(B)"]
)
def test_an_operand_of_matrix_notation_is_not_taken_for_a_number(line):
    assert verdict_on(line).status == "refuted"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("$AB = BA$ :: A: n,n", "B may be a number or an array"),
        (r"\frac{\partial \operatorname{tr}(AX)}{\partial X} = A", "that of its transpose"),
        (r"\frac{\partial Ax}{\partial x} = A :: A: n,n", "no agreed layout"),
        (r"\Sigma^{1/2} x x^T = x x^T \Sigma^{1/2}", "only whole powers"),
        (r"\|A\|^2 = \operatorname{tr}(A^T A)", "Frobenius"),
        ("grad(r[1], w) = 0 :: X: n,n; r w: n; r = X @ w", "write its formula in its place"),
        ("tr(eye()) = n", "may be meant as the size"),
        ("(A @ x)[j] = (A @ x)[i] :: A: n,n; (A @ x)[i] = 0", "for one i or for all"),
    ],
)
def test_two_readings_that_differ_leave_a_claim_undecided(line, cause):
    verdict = verdict_on(line)
    assert verdict.status == "undecided"
    assert cause in verdict.reason


def test_data_beside_noise_is_not_taken_for_a_constant():
    verdict = prove("E[x.T @ eps] = 0", "E[eps] = 0", budget=60_000)
    assert (verdict.status, verdict.guesses[-1]) == ("undecided", "x is random or constant")


def test_a_capital_beside_a_random_capital_is_in_doubt():
    assert "B is random or constant" in prove("E[A @ B] = 0", "E[A] = 0", budget=1000).guesses


def test_a_theorem_takes_no_entry_of_its_variable_for_a_parameter():
    with pytest.raises(InputError, match=r"write w\[1\]"):
        Theorem("T", risk="norm(w - a)**2", variable="w", minimizer="a", assume="w_1 = 0").verify()
