"""The quick, seeded run over random names, families, antiderivatives and definitions."""

from itertools import product
from random import Random
from types import SimpleNamespace

import pytest

import derivations as dv
from soundness import families, structured, structured_audit, theorems
from soundness.generation import Claim
from soundness.trees import parse
from soundness.wordings import Wording, folded, renamed, reordered

BUDGET, SECONDS = 8000, 600  # so that the budget ends each claim, and never the clock


@pytest.mark.parametrize("family", families.STRUCTURED)
def test_no_verdict_contradicts_the_oracle(family):
    """The budget leaves many undecided, so claims are drawn until the oracle has checked enough verdicts."""
    checked = 0
    for seed, make in product(range(50), (structured.true_claim, structured.any_claim)):
        case = families.worded(Random(seed), family, make)
        finding = families.examined(case, BUDGET, SECONDS)
        assert not finding.fault, case
        if (checked := checked + finding.checked) == 4:
            break
    assert checked == 4


def test_no_verdict_on_a_theorem_contradicts_the_oracle():
    cases = [theorems.any_theorem(Random(seed)) for seed in range(20)]
    findings = [families.examined(case, BUDGET, SECONDS) for case in cases]
    assert [(case, each.fault) for case, each in zip(cases, findings, strict=True) if each.fault] == []
    assert {each.status for each in findings if each.checked} == {"proved", "refuted"}


@pytest.mark.parametrize(
    ("risk", "ending", "stated", "fault"),
    [
        ("a*(F - 1)**2", "imizer", "(1,)", "another point"),
        ("(F**2 - 1)**2", "imizers", "log(F) = 0", "another point"),
        ("(F - a)**2", "imizer", "(sqrt(a)**2,)", "undefined"),
        ("(F - a)**2", "imum", "-1", "not attained"),
    ],
)
def test_the_audit_catches_a_theorem_that_is_passed_wrongly(monkeypatch, risk, ending, stated, fault):
    monkeypatch.setattr(dv.Theorem, "verify", lambda _: SimpleNamespace(status="proved"))
    theorem = theorems.Theorem(parse(risk), {ending: parse(stated)}, (), parse("F = a"), False, true=False)
    assert fault in theorems.audit(theorem).fault


@pytest.mark.parametrize("reword", [renamed, reordered, folded])
def test_another_wording_never_turns_proved_into_refuted_or_back(reword):
    agreed = 0
    for number in (each for each in range(400) if each % 30 != 29):
        case, random = families.numbered(number), Random(number)
        plain = Wording(*(case.claim if isinstance(case, families.Worded) else case)[1:3])
        if agreed < 15 and "known" not in repr(tuple(plain)) and (other := reword(random, plain)) != plain:
            statuses = {families.status_of(each, budget=BUDGET, timeout=SECONDS) for each in (plain, other)}
            assert statuses != {"proved", "refuted"}, (plain, other)
            agreed += statuses in ({"proved"}, {"refuted"})
    assert agreed == 15


PAIRWISE = "independent(X, Y); independent(X, Z); independent(Y, Z)"
COIN = {"X": "[0, 1]", "with probabilities": "[1/2, 1/2]"}


@pytest.mark.parametrize(
    ("case", "lie", "fault"),
    [
        ("Var(X) = (X - E(X))**2", {}, "proved, but false"),
        ("E(X, Y) = E(X)", {}, "proved, but false"),
        (f"E(X*Y*Z) = E(X)*E(Y)*E(Z); {PAIRWISE}", {}, "proved, but false"),
        ("E(g(X)) >= g(E(X)); increasing(g)", {}, "proved, but false"),
        ("Sum(p[i], (i, 1, n + 1)) >= 0; ForAll(p[i] >= 0, (i, 1, n))", {}, "proved, but false"),
        ("diff(Sum(p[i], (i, 1, n)), p[k]) = 1", {}, "proved, but false"),
        ("Integral(1, x) = x + sign(x)", {}, "proved, but false"),
        ("Var(X) = 1/4", {"counterexample": COIN}, "is no counterexample"),
        ("E(X*Y) = 0; independent(X, Y)", {"counterexample": COIN | {"Y": "[0, 1]"}}, "no counterexample"),
        ("Var(X) = 0", {"counterexample": COIN | {"with probabilities": "[1, 1]"}}, "is no distribution"),
        ("p[1] > 0; every(p[i] > 0, i)", {"counterexample": {"p[1]": "0"}}, "is no counterexample"),
    ],
)
def test_the_audit_catches_a_prover_that_lies(monkeypatch, case, lie, fault):
    status = "refuted" if lie else "proved"
    monkeypatch.setattr(dv, "prove", lambda *_: SimpleNamespace(status=status, guesses=(), reason="", **lie))
    statement, *assumptions = map(parse, case.split(";"))
    claim = Claim("moments", statement, tuple(assumptions), true=False)
    assert fault in structured_audit.audit(claim, Wording(statement, claim.assumptions)).fault
