"""The quick, seeded run over claims about arrays. benchmarks/matrix_soundness.py runs many more."""

from types import SimpleNamespace

import pytest

import derivations as dv
from soundness.matrix_audit import audit
from soundness.matrix_claims import claim_of, numbered


def test_no_verdict_contradicts_the_oracle():
    findings = {number: audit(numbered(number), budget=30_000) for number in range(40)}
    assert {number: each.fault for number, each in findings.items() if each.fault} == {}
    assert {each.status for each in findings.values() if each.checked} == {"proved", "refuted"}


SWAP = {"n": "2", "A": "Matrix([[0, 1], [1, 0]])"}


@pytest.mark.parametrize(
    ("line", "lie", "fault"),
    [
        ("A @ B = B @ A :: A B: n,n; A = A.T; B = B.T", None, "proved, but false"),
        ("grad(tr(A @ X), X) = A :: A X: n,n", None, "proved, but false"),
        ("Cov(x + y) = Cov(x) + Cov(y) :: x y: n; random(x, y)", None, "proved, but false"),
        ("inv(A) @ A = eye(n) :: A: n,n", None, "proved, but undefined"),
        ("A @ x = x :: A: m,n; x: n", None, "proved, but false|shapes do not fit"),
        ("A = A.T :: A: n,n", SWAP, "no counterexample"),
        ("A = eye(n) :: A: n,n; positive_definite(A)", SWAP, "no counterexample"),
        ("A = 0 :: A: n,n", SWAP | {"n": "3"}, "wrong shape"),
    ],
)
def test_the_audit_catches_a_prover_that_lies(monkeypatch, line, lie, fault):
    verdict = SimpleNamespace(
        status="refuted" if lie else "proved", guesses=(), provided=(), counterexample=lie
    )
    monkeypatch.setattr(dv, "prove", lambda *_: verdict)
    assert any(each in audit(claim_of(line)).fault for each in fault.split("|"))
