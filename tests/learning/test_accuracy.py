"""Gradients and hessians against sympy's derivatives in mpmath, which share no code with them."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

import derivations as dv
from derivations.notation import read_expression
from derivations.notation.sympy_bridge import to_sympy
from derivations.risk.catalog import LOSSES

PRIOR = 0.1
PARAMETERS = {
    "pinball": {"tau": 0.3},
    "epsilon_insensitive": {"epsilon": 0.25},
    "generalized_cross_entropy": {"q": 0.7123},
    "label_smoothing": {"s": 0.05},
}
SIZES = (1e-7, 0.03, 0.4, 0.93, 1.3, 2.9, 7.0, 19.0, 41.0, 120.0, 250.0, 353.0, 400.0, 690.0, 720.0, 1100.0)
SCORES = [sign * size for size in SIZES for sign in (1, -1)]
F = sympy.Symbol("F", real=True)


def true_derivatives(formula, label, scores, values, digits=1200):
    exact = {
        name: sympy.Rational(str(value)) for name, value in {**values, "prior": PRIOR, "y": label}.items()
    }
    loss = to_sympy(read_expression(formula).term, {"F": F})
    loss = loss.subs({symbol: exact[symbol.name] for symbol in loss.free_symbols - {F}})
    weight = 1 / exact["prior"] if label == 1 else 1 / (1 - exact["prior"])
    slopes = [weight * sympy.diff(loss, F, order) for order in (1, 2)]
    off_kinks = {"DiracDelta": lambda *_: 0, "Heaviside": lambda u, *_: int(u > 0)}
    function = sympy.lambdify(F, slopes, [off_kinks, "mpmath"])
    with mpmath.workdps(digits):
        return [function(mpmath.mpf(score)) for score in scores]


def assert_accurate(objective, formula, scores=SCORES, values=None, digits=1200):
    for label in (1, -1):
        found = zip(*objective([label] * len(scores), scores), strict=True)
        truths = true_derivatives(formula, label, scores, values or {}, digits)
        for score, ours, (first, second) in zip(scores, found, truths, strict=True):
            expected = (float(first), float(second if second > 0 else abs(first)))
            if 0 < second < 1e-300:  # it is 0 as a float, so the gradient may stand in for it
                expected = (expected[0], min((0, abs(expected[0])), key=lambda each: abs(each - ours[1])))
            assert ours == pytest.approx(expected, rel=1e-9, abs=1e-295), (label, score)
            assert ours[1] > 0


@pytest.mark.parametrize("name", [name for name in LOSSES if name not in ("zero_one", "probit")])
def test_each_catalogue_loss_is_accurate_from_tiny_to_huge_scores(name):
    values = PARAMETERS.get(name, {})
    objective = dv.objective(name, weight="balanced", prior=PRIOR, **values)
    assert_accurate(objective, LOSSES[name][0], values=values)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("log(cosh(y - F))", {}),
        ("log(1 + exp(F)) - (1 + y)/2*F", {}),
        ("log(1 + exp(-a*y*F))/a", {"a": 2.345}),
        ("(1 - sigmoid(y*F))**g*softplus(-y*F)", {"g": 1.5}),
        ("exp(-y*F*(1 + c*(1 + y)))", {"c": Fraction(1, 4)}),
        ("abs(y - F)**p", {"p": 1.5}),
        ("1 - tanh(y*F)", {}),
        ("2**(-y*F)", {}),
    ],
)
def test_a_users_loss_is_accurate_from_tiny_to_huge_scores(formula, values):
    assert_accurate(dv.objective(formula, "balanced", PRIOR, **values), formula, values=values)


def test_the_probit_loss_is_accurate_where_the_normal_tail_underflows():
    """sympy writes that tail as 1 + erf, which would need 260,000 digits here."""
    with mpmath.workdps(40):
        ratios = [mpmath.npdf(score) / mpmath.ncdf(score) for score in SCORES]
        expected = [(float(-r), float(r * (r + score))) for r, score in zip(ratios, SCORES, strict=True)]
    found = dv.objective("probit")([1] * len(SCORES), SCORES)
    np.testing.assert_allclose(np.transpose(found), expected, rtol=1e-9, atol=1e-295)


def test_a_removable_singularity_costs_no_digits():
    formula = "Piecewise((1, F = 0), (y*F/(exp(y*F) - 1), True))"
    scores = [1e-13, -1e-9, 1e-5, -1e-3, 0.1, -3.0]
    assert_accurate(dv.objective(formula, "balanced", PRIOR), "y*F/(exp(y*F) - 1)", scores, digits=100)


@pytest.mark.parametrize("measure", ["d", "r", "l", "Z"])
def test_a_designed_loss_is_accurate_from_tiny_to_huge_scores(measure):
    designed = dv.loss_for(measure)
    assert_accurate(dv.objective(designed, prior=PRIOR), designed.to_dict()["loss"])


@pytest.mark.parametrize("name", ["matsushita", "cauchit", "tangent", "distance_weighted", "quartic"])
def test_algebraic_tails_keep_their_digits_at_astronomical_scores(name):
    scores = [sign * 10.0**power for power in (4, 9, 17, 60, 120, 200) for sign in (1, -1)]
    assert_accurate(dv.objective(name, "balanced", PRIOR), LOSSES[name][0], scores)


@pytest.mark.parametrize("name", ["binomial", "logistic", "savage", "focal", "madaboost", "hinge"])
def test_bounded_gradients_stay_finite_at_the_largest_floats(name):
    scores = [1e5, 1e18, 1e150, 1.7e308]
    with np.errstate(all="raise"):
        gradient, hessian = dv.objective(name)([1] * 4 + [0] * 4, scores * 2)
    assert list(gradient[:4]) == [0] * 4
    assert gradient[4:] == pytest.approx([{"binomial": 2, "savage": 0}.get(name, 1)] * 4)
    assert np.isfinite(hessian).all()


def test_a_small_weight_prevents_an_overflow_that_the_loss_alone_would_have():
    gradient, _ = dv.objective("exponential", weight="1/1000")([0, 0], [712.0, 730.0])
    assert gradient[0] == pytest.approx(float(mpmath.exp(712) / 1000), rel=1e-12)
    assert gradient[1] == math.inf


def test_a_row_gets_the_same_values_alone_as_among_many():
    rng = np.random.default_rng(0)
    y, scores = rng.integers(2, size=40_000), rng.normal(size=40_000) * 10 ** rng.uniform(-1, 2.3, 40_000)
    rows = rng.choice(len(y), 50)
    for objective in (dv.objective("focal", "balanced", PRIOR), dv.objective("pinball", tau=0.3)):
        alone = np.hstack([objective(y[[row]], scores[[row]]) for row in rows])
        np.testing.assert_allclose(np.array(objective(y, scores))[:, rows], alone, rtol=1e-13)
