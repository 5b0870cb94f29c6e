import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import derivations as dv

PRIOR = 0.2
POSTERIORS = np.array([0.01, 0.15, 0.2, 0.45, 0.97])
RATIOS = POSTERIORS * (1 - PRIOR) / (PRIOR * (1 - POSTERIORS))


def minimizers(result, **values):
    return [result.at(eta=eta, **values) for eta in POSTERIORS]


@pytest.mark.parametrize(
    ("loss", "parameters"),
    [
        ("exponential", {}),
        ("squared", {}),
        ("huber", {}),
        ("focal", {}),
        ("generalized_cross_entropy", {"q": 0.7123}),
        ("label_smoothing", {"s": 0.1}),
        ("(y + F)**2", {}),
    ],
)
def test_the_minimiser_is_read_back_as_its_posterior_and_its_measure(loss, parameters):
    result = dv.minimize(loss, "balanced")
    scores, objective = minimizers(result, prior=PRIOR, **parameters), dv.objective(result, **parameters)
    assert_allclose(objective.posterior(scores, prior=PRIOR), POSTERIORS, rtol=1e-9)
    assert_allclose(objective.confirmation(scores), np.log(RATIOS), atol=1e-9)


def test_an_unweighted_score_needs_the_prior_for_the_measure_but_not_for_the_posterior():
    scores, objective = minimizers(dv.minimize("binomial")), dv.objective("binomial")
    assert_allclose(objective.posterior(scores), POSTERIORS)
    assert_allclose(objective.confirmation(scores, prior=PRIOR), np.log(RATIOS), atol=1e-12)
    with pytest.raises(dv.InputError, match="this needs the prior"):
        objective.confirmation(scores)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("f", (RATIOS - 1) / (RATIOS + 1)),
        ("P(H|E) - P(H)", POSTERIORS - PRIOR),
        ("r", np.log(POSTERIORS / PRIOR)),
        ("Z", (POSTERIORS - PRIOR) / np.where(POSTERIORS < PRIOR, PRIOR, 1 - PRIOR)),
    ],
)
def test_one_score_gives_every_measure_of_the_posterior_and_the_prior(measure, expected):
    objective = dv.objective("logistic", "balanced", PRIOR)
    assert_allclose(objective.confirmation(np.log(RATIOS), measure), expected, atol=1e-12)


def test_the_score_of_a_designed_loss_is_its_measure():
    scores = POSTERIORS - PRIOR
    assert_allclose(dv.objective(dv.loss_for("d"), prior=PRIOR).confirmation(scores, "d"), scores, atol=1e-12)


def test_the_measure_keeps_its_digits_where_the_posterior_rounds_to_one():
    objective, scores = dv.objective("exponential", "balanced", PRIOR), np.array([[-1e6, -100], [100, 1e6]])
    assert_allclose(objective.confirmation(scores), 2 * scores)
    assert_allclose(objective.posterior(scores), [[0, math.exp(-200) / 4], [1, 1]])


@pytest.mark.parametrize("loss", ["squared", "squared_hinge", "huber"])
def test_a_score_beyond_the_range_of_the_minimisers_counts_as_certainty(loss):
    objective, scores = dv.objective(loss, "balanced", PRIOR), [-40, -1.2, -1, 1, 1.2, 40]
    assert list(objective.posterior(scores)) == [0, 0, 0, 1, 1, 1]
    assert list(objective.confirmation(scores, "f")) == [-1, -1, -1, 1, 1, 1]
    assert list(objective.confirmation(scores)) == [-math.inf] * 3 + [math.inf] * 3


def test_a_falling_link_is_clipped_the_other_way_round():
    assert list(dv.objective("(y + F)**2").posterior([-2, 2])) == [1, 0]


@pytest.mark.parametrize(
    ("read", "cause"),
    [
        (lambda: dv.objective("hinge").posterior([0]), "not shown to determine the posterior"),
        (lambda: dv.objective("squared", "balanced").posterior([0]), "this needs the prior"),
        (lambda: dv.objective("squared", "balanced", 0.2).posterior([0], prior=0.3), "made with prior=0.2"),
        (lambda: dv.objective("squared").confirmation([0], "s", prior=0.3), r"needs P\(E\)"),
        (lambda: dv.objective("squared").confirmation([0], "k*(P(H|E) - P(H))"), "number in place of k"),
        (lambda: dv.objective("squared").posterior([math.inf]), "must be finite"),
    ],
)
def test_a_score_that_cannot_be_read_is_refused_with_the_cause(read, cause):
    with pytest.raises(dv.InputError, match=cause):
        read()
