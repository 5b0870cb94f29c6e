"""The regret bound of a margin loss, and whether a binary loss is proper."""

import math

import pytest

import derivations as dv


def at(expression, **values):
    return float(expression.subs({each: values[each.name] for each in expression.free_symbols}))


@pytest.mark.parametrize(
    ("loss", "assume", "psi"),
    [
        ("hinge", (), lambda t: t),
        ("perceptron", (), lambda t: 0),
        ("exp(-k*y*F)", "k > 0", lambda t: 1 - math.sqrt(1 - t * t)),
        ("max(0, 1 - y*F)**k", "k > 1", lambda t: t * t),
        ("probit", (), lambda t: ((1 + t) * math.log(1 + t) + (1 - t) * math.log(1 - t)) / 2),
        ("max(0, 1 - y*F, 1 - 3*y*F)", (), lambda t: max(0, 2 * t - 1)),
        # The gap is min(4*theta, (1 + 5*theta)/2), which is not convex.
        ("Piecewise((3, y*F = -1), (2, y*F = 1), (4, y*F <= 0), (0, True))", (), lambda t: 3 * t),
    ],
)
def test_psi_is_the_convex_hull_of_what_a_wrong_sign_costs(loss, assume, psi):
    found = dv.minimize(loss, assume=assume).psi
    for theta in (0, 0.2, 0.5, 0.9):
        assert at(found, theta=theta, k=2) == pytest.approx(psi(theta), abs=1e-12)


def test_psi_describes_the_unweighted_loss_and_keeps_apart_from_a_parameter():
    found = dv.minimize("max(0, theta - y*F)", "balanced", "theta > 0").psi
    assert at(found, theta=3, theta_=0.5) == 1.5


@pytest.mark.parametrize(("loss", "assume"), [("pinball", ()), ("unhinged", ()), ("hinge", "eta > 3/4")])
def test_there_is_no_psi_without_a_margin_and_a_finite_risk_at_every_posterior(loss, assume):
    assert dv.minimize(loss, assume=assume).psi is None


@pytest.mark.parametrize(
    ("loss", "labels", "proper", "composite", "weight"),
    [
        ("-y*log(F) - (1 - y)*log(1 - F)", (0, 1), "proved", "proved", 1 / 0.16),
        ("(y - F)**2", (0, 1), "proved", "proved", 2),
        ("exponential", (-1, 1), "refuted", "proved", 0.5 / 0.16**1.5),
        ("hinge", (-1, 1), "refuted", "refuted", None),
        ("sigmoid", (-1, 1), "refuted", "refuted", None),
    ],
)
def test_a_loss_is_proper_by_itself_or_through_a_link(loss, labels, proper, composite, weight):
    result = dv.minimize(loss, labels=labels)
    assert (result.proper.status, result.proper_composite.status) == (proper, composite)
    assert (result.weight_function and at(result.weight_function, eta=0.2)) == pytest.approx(weight)


def test_the_summary_shows_the_bound_with_its_proof():
    result = dv.minimize("squared")
    assert "psi(theta) = theta**2" in str(result)
    data = result.to_dict()
    assert (data["psi"], data["weight_function"]) == ("theta**2", "8")
    assert {step["status"] for step in data["psi_steps"]} == {"proved"}
