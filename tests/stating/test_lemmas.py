"""A step may rest on the steps before it, and on other theorems."""

from derivations import Line, Misprint, Theorem
from derivations.kernel.replay import replay

BOUND = "log(1 + t) >= 2*t/(2 + t)"
PRODUCT = "log(1 + a**2)*log(1 + b**2) >= 4*a**2*b**2/((2 + a**2)*(2 + b**2))"


def last(*steps, **arguments):
    return Theorem("t", steps=steps, **arguments).verify(budget=60_000).steps[-1]


def test_an_earlier_step_is_used_at_other_values():
    assert last(PRODUCT).status == "undecided"
    step = last(Line(BOUND, assume="t >= 0"), PRODUCT)
    assert step.status == "proved"
    replay(step.verdict._judgement.ruling)


def test_a_theorem_uses_another_and_names_it():
    theorem = Theorem("t", steps=[PRODUCT], uses=[Theorem("A bound", steps=[BOUND], assume="t >= 0")])
    derivation = theorem.verify(budget=60_000)
    assert derivation
    assert "uses  proved: A bound" in str(derivation)


def test_a_step_is_not_used_beyond_its_assumptions():
    assert last(Line(BOUND, assume="t >= 1"), PRODUCT).status == "undecided"


def test_a_refuted_step_proves_nothing():
    assert last("log(1 + t) >= t", PRODUCT).status == "undecided"
    assert last(Misprint("a = a + 1"), "b = b + 1").status == "refuted"
