"""The quick, seeded run. benchmarks/soundness.py is the long one."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import derivations as dv
from soundness.audit import audit
from soundness.generation import FAMILIES, Claim, any_claim, mutant, true_claim
from soundness.trees import parse

QUICK = settings(
    max_examples=12, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
RANDOMS = st.randoms(use_true_random=False)


@pytest.mark.parametrize("family", FAMILIES)
@QUICK
@given(random=RANDOMS)
def test_no_true_claim_is_refuted_and_provided_is_exact(family, random):
    claim = true_claim(random, family)
    assert audit(claim).fault is None, claim


@pytest.mark.parametrize("family", FAMILIES)
@QUICK
@given(random=RANDOMS)
def test_no_false_mutant_is_proved_and_counterexamples_re_evaluate(family, random):
    claim = mutant(random, true_claim(random, family))
    assert audit(claim).fault is None, claim


def test_most_claims_are_decided_with_evidence_that_the_oracle_can_check():
    findings = [audit(any_claim(Random(seed))) for seed in range(200)]
    statuses = Counter(finding.status for finding in findings)
    assert [finding.fault for finding in findings if finding.fault] == []
    assert statuses["undecided"] <= 0.25 * len(findings)
    assert min(statuses["proved"], statuses["refuted"]) >= 0.2 * len(findings)
    assert sum(finding.checked for finding in findings) >= 0.85 * (statuses["proved"] + statuses["refuted"])


@pytest.mark.parametrize(
    ("statement", "lie", "fault"),
    [
        ("sqrt(x**2) == x", {"status": "proved"}, "proved, but false"),
        ("x/x == 1", {"status": "proved"}, "but undefined"),
        ("x == x", {"status": "proved", "provided": ("x > 0",)}, "is not needed"),
        ("sqrt(x**2) == x", {"status": "refuted", "counterexample": {"x": "2"}}, "is no counterexample"),
        ("x/x == 1", {"status": "refuted", "reason": "defined at no point"}, "but defined at"),
    ],
)
def test_the_audit_catches_a_prover_that_lies(monkeypatch, statement, lie, fault):
    verdict = SimpleNamespace(**{"provided": (), "reason": ""} | lie)
    monkeypatch.setattr(dv, "prove", lambda *_, **__: verdict)
    assert fault in audit(Claim("rational", parse(statement), (), true=False)).fault
