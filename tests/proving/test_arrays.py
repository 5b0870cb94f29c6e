"""Verdicts on claims about vectors and matrices, with their evidence."""

import pytest
import sympy
from soundness.matrix_claims import LAWS, claim_of

from derivations import Theorem, prove
from derivations.kernel import rules

DATA = ["X in Matrices(n, d)", "y in Vectors(n)", "w in Vectors(d)"]


def verdict_on(line, **limits):
    claim = claim_of(line)
    return prove(claim.statement, claim.assumptions, **limits)


@pytest.mark.parametrize("law", LAWS, ids=lambda law: law.statement)
def test_each_law_is_proved_for_all_sizes(law):
    assert prove(law.statement, law.assumptions).status == "proved"


@pytest.mark.parametrize("family", sorted({law.family for law in LAWS}))
def test_a_proof_can_be_replayed(family):
    law = next(law for law in LAWS if law.family == family)
    ruling = prove(law.statement, law.assumptions)._judgement.ruling
    assert ruling.status == "proved"
    rules.replay(ruling)


def test_an_inverse_brings_its_condition_unless_that_follows():
    assert verdict_on("inv(A) @ A = eye(n) :: A: n,n").provided == ("det(A) != 0",)
    assert verdict_on("inv(A) @ A = eye(n) :: A: n,n; positive_definite(A)").provided == ()
    assert verdict_on("inv(diag(tanh(v))).T = inv(diag(tanh(v))) :: v: n").provided == (
        "det(diag(tanh(v))) != 0",
    )


def test_a_counterexample_is_exact_matrices_that_meet_the_premises():
    point = verdict_on("Q @ Q.T = eye(n) :: Q: n,p; Q.T @ Q = eye(p)").counterexample
    matrix = sympy.sympify(point["Q"])
    assert matrix.T * matrix == sympy.eye(matrix.cols)
    assert matrix * matrix.T != sympy.eye(matrix.rows)


def test_an_identity_of_small_matrices_is_refuted_at_a_larger_size():
    verdict = verdict_on("tr(A @ A @ B @ B @ A @ B) = tr(B @ A @ B @ B @ A @ A) :: A B: n,n")
    assert int(verdict.counterexample["n"]) >= 3


def test_a_counterexample_meets_a_given_covariance():
    assert verdict_on("E[norm(x)**2] = 1 :: x: n; random(x); E[x] = 0; Cov(x) = eye(n)").status == "refuted"


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        (r"\nabla_w \|y - Xw\|^2 = 2X(Xw - y)", "X should be X.T"),
        ("inv(A @ B) = inv(A) @ inv(B)", "should be inv(B) @ inv(A)"),
        ("Cov(A @ x) = A.T @ Cov(x) @ A :: A: n,n; x: n; random(x)", "should be A @ Cov(x) @ A.T"),
        ("grad(norm(y - X @ w)**2, w) = X.T @ (X @ w - y)", "should be 2*X.T @ (X @ w - y)"),
        ("grad(x.T @ A @ x, x) = 2*A @ x", "also assume A = A.T"),
    ],
)
def test_a_slip_gets_a_proved_repair(line, hint):
    assert hint in verdict_on(line).hint


def test_a_huge_product_ends_within_the_budget():
    verdict = verdict_on("(A + B + C)**30 = (C + B + A)**29 @ (A + B + C) :: A B C: n,n", budget=50_000)
    assert verdict.status == "undecided"


def test_a_huge_size_need_not_be_written_out():
    assert verdict_on("(A @ B).T = B.T @ A.T :: A B: 1000000,1000000").status == "proved"


def test_a_wrong_minimiser_over_a_vector_is_refuted():
    risk, wrong = "norm(y - X @ w)**2 + c*norm(w)**2", "inv(X.T @ X + 2*c*eye(d)) @ X.T @ y"
    derivation = Theorem("Ridge", risk=risk, variable="w", assume=[*DATA, "c > 0"], minimizer=wrong).verify()
    assert derivation.status == "refuted"


def test_a_counterexample_is_sought_where_a_quadratic_is_least():
    nearly = "inv(X.T @ X + eye(d)/1000) @ X.T @ y"
    assert prove(f"norm(y - X @ w)**2 >= norm(y - X @ {nearly})**2", DATA).status == "refuted"


def test_the_minimiser_of_a_quadratic_is_found():
    theorem = Theorem(
        "Ridge", risk="norm(y - X @ w)**2 + c*norm(w)**2", variable="w", assume=[*DATA, "c > 0"]
    )
    assert theorem.verify().result == "w = inv(c*eye(d) + X.T @ X) @ X.T @ y"


def test_a_minimiser_0_has_the_shape_of_the_variable():
    theorem = Theorem("Form", risk="w.T @ S @ w", variable="w", assume="positive_definite(S)", minimizer="0")
    assert theorem.verify().status == "proved"
