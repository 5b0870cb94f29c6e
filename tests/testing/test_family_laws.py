"""`check_loss` for several classes and for a real outcome."""

import pytest
from hypothesis import strategies as st

import derivations as dv
from derivations.testing import check_loss

POISSON = "Sum(exp(F[j]), (j, 1, K)) - F[y]"


def test_a_loss_of_either_family_passes():
    check_loss(POISSON, classes=3, examples=2)
    check_loss("k*(y - F)**2", "k > 0", outcome="real", examples=3, y=st.integers(-99, 99))


def test_an_undecided_minimum_fails():
    with pytest.raises(AssertionError, match="undecided"):
        check_loss("log(1 + (y - F)**2)", outcome="real")


@pytest.mark.parametrize(
    ("kind", "loss", "family", "wrong"),
    [
        (dv.ClassMinimizer, POISSON, {"classes": 2}, [1.0, 2.0]),
        (dv.OutcomeMinimizer, "abs(y - F)", {"outcome": "real"}, 9.0),
    ],
)
def test_a_wrong_minimiser_is_beaten_by_the_search(monkeypatch, kind, loss, family, wrong):
    monkeypatch.setattr(kind, "at", lambda *_, **__: wrong)
    with pytest.raises(AssertionError, match="does better"):
        check_loss(loss, examples=1, **family)
