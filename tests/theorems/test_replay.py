"""Every ruling of the library stands on its own: as a copy, in a fresh session, with no search."""

import pickle
from dataclasses import replace
from functools import cache

import pytest

from derivations.kernel import NotShown, Status, negate
from derivations.kernel.replay import replay, steps_of
from derivations.kernel.solutions import Solution
from derivations.search.searcher import Searcher
from derivations.theorems import NAMES, load


@cache
def rulings(name):
    steps = load(name).verify().steps
    return [step.verdict._judgement.ruling for step in (*steps, *(s.repair for s in steps if s.repair))]


@pytest.mark.parametrize("name", NAMES)
def test_each_proof_and_refutation_is_replayed_without_search(name, monkeypatch):
    copies = pickle.loads(pickle.dumps(rulings(name)))
    monkeypatch.delattr(Searcher, "search")
    assert copies == rulings(name) != []
    for ruling in copies:
        replay(ruling)


def test_a_misprint_cannot_be_passed_off_as_proved():
    refuted = next(ruling for ruling in rulings("theorem-2") if ruling.status == Status.REFUTED)
    with pytest.raises(NotShown):
        replay(replace(refuted, status=Status.PROVED, failed=None))


def test_a_proof_of_a_minimum_holds_its_solution_and_proves_no_other_claim():
    ruling = next(each for each in rulings("theorem-2") if each.posed.claim.op == "argmin")
    assert any(isinstance(step, Solution) for step in steps_of(ruling))
    with pytest.raises(NotShown):
        replay(replace(ruling, posed=replace(ruling.posed, claim=negate(ruling.posed.claim))))
