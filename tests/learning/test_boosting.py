"""The paper's closing claim, and the adapters, with the real libraries."""

import pickle

import lightgbm
import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import derivations as dv
from derivations.learning import BoostedClassifier

PRIOR, ROUNDS, RATE = 0.1, 30, 0.25
GRID = np.linspace(-1, 1, 81)[:, None]
L = 2 * GRID[:, 0]  # for unit normals about -1 and 1
TARGETS = {"exponential": L / 2, "binomial": L / 2, "squared": np.tanh(L / 2)}
XGBOOST = {"max_depth": 2, "learning_rate": RATE, "reg_lambda": 0, "n_jobs": 1}
LIGHTGBM = {"num_leaves": 4, "learning_rate": RATE, "n_jobs": 1, "verbose": -1}


def xgboost_native(objective, X, y, at, weights=None, rounds=ROUNDS):
    data = xgboost.DMatrix(X, y, weight=weights, nthread=1)
    model = xgboost.train({**XGBOOST, "base_score": 0}, data, rounds, obj=objective.native)
    return model.predict(xgboost.DMatrix(at, nthread=1), output_margin=True)


def xgboost_estimator(objective, X, y, at, weights=None):
    model = xgboost.XGBClassifier(objective=objective, n_estimators=ROUNDS, **XGBOOST)
    return model.fit(X, y, sample_weight=weights).predict(at, output_margin=True)


def lightgbm_native(objective, X, y, at, weights=None, rounds=ROUNDS):
    data = lightgbm.Dataset(X, y, weight=weights)
    return lightgbm.train({**LIGHTGBM, "objective": objective.native}, data, rounds).predict(
        at, num_threads=1
    )


def lightgbm_estimator(objective, X, y, at, weights=None):
    model = lightgbm.LGBMClassifier(objective=objective, n_estimators=ROUNDS, **LIGHTGBM)
    return model.fit(X, y, sample_weight=weights).predict(at, raw_score=True)


NATIVE = [xgboost_native, lightgbm_native]
INTERFACES = [*NATIVE, xgboost_estimator, lightgbm_estimator]
ESTIMATORS = [
    xgboost.XGBClassifier(n_estimators=ROUNDS, **XGBOOST),
    lightgbm.LGBMClassifier(n_estimators=ROUNDS, **LIGHTGBM),
]


def gaussians(rows):
    rng = np.random.default_rng(rows)
    y = (rng.random(rows) < PRIOR).astype(int)
    return rng.normal(2 * y - 1)[:, None], y


def rms(errors):
    return np.sqrt(np.mean(errors**2))


# A feature with three values: the rows of each class at each value.
POSITIVES, NEGATIVES, VALUES = np.array([10, 30, 60]), np.array([500, 300, 100]), np.arange(3.0)[:, None]
TABLE = np.repeat(np.tile(VALUES, (2, 1)), [*POSITIVES, *NEGATIVES], axis=0), np.repeat([1, 0], [100, 900])
RATIOS = (POSITIVES / 100) / (NEGATIVES / 900)
POSTERIORS = POSITIVES / (POSITIVES + NEGATIVES)


@pytest.mark.parametrize("fit", NATIVE)
@pytest.mark.parametrize("loss", TARGETS)
def test_a_weighted_ensemble_approaches_the_measure_and_an_unweighted_one_does_not(fit, loss):
    def error(weight, rows):
        return rms(fit(dv.objective(loss, weight), *gaussians(rows), GRID) - TARGETS[loss])

    few, more, many = (error("balanced", rows) for rows in (500, 5_000, 50_000))
    assert few > more > many
    assert many < 0.08
    assert error("none", 50_000) > 0.5


@pytest.mark.parametrize("fit", INTERFACES)
@pytest.mark.parametrize(
    ("loss", "measure"),
    [
        ("exponential", np.log(RATIOS) / 2),
        ("logistic", np.log(RATIOS)),
        ("squared", (RATIOS - 1) / (RATIOS + 1)),
    ],
)
def test_on_a_discrete_feature_the_score_is_the_empirical_measure(fit, loss, measure):
    assert_allclose(fit(dv.objective(loss, "balanced"), *TABLE, VALUES), measure, atol=2e-3)


@pytest.mark.parametrize("fit", INTERFACES)
def test_sample_weights_reach_the_objective(fit):
    X, y = TABLE
    weights = np.where((X[:, 0] == 0) & (y == 1), 11, 1)
    ratios = (np.array([110, 30, 60]) / 200) / (NEGATIVES / 900)
    assert_allclose(
        fit(dv.objective("logistic", "balanced"), X, y, VALUES, weights), np.log(ratios), atol=2e-3
    )


@pytest.mark.parametrize("fit", NATIVE)
def test_a_designed_loss_learns_its_measure_from_labels_that_are_signs(fit):
    X, y = TABLE
    assert_allclose(fit(dv.objective(dv.loss_for("d")), X, 2 * y - 1, VALUES), POSTERIORS - 0.1, atol=2e-3)


@pytest.mark.parametrize("fit", NATIVE)
def test_losses_that_are_straight_or_not_convex_still_learn(fit):
    assert_allclose(fit(dv.objective("hinge", "balanced"), *TABLE, VALUES)[::2], [-1, 1], atol=RATE)
    # The stand-in hessian is too large, so the steps are shorter and more of them are needed.
    assert_allclose(
        fit(dv.objective("savage", "balanced"), *TABLE, VALUES, rounds=100), np.log(RATIOS), atol=2e-3
    )


def test_the_wrong_adapter_is_named():
    objective, (X, y) = dv.objective("squared"), TABLE
    with pytest.raises(dv.InputError, match=r"take objective\.native"):
        xgboost.train(XGBOOST, xgboost.DMatrix(X, y, nthread=1), 1, obj=objective)
    with pytest.raises(dv.InputError, match="takes the objective itself"):
        lightgbm.LGBMClassifier(objective=objective.native, **LIGHTGBM).fit(X, y)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=["xgboost", "lightgbm"])
class TestClassifier:
    def test_it_gives_posteriors_measures_and_the_confirmed_class(self, estimator):
        X, y = TABLE
        model = BoostedClassifier(estimator, dv.objective("exponential", "balanced"))
        model = pickle.loads(pickle.dumps(model.fit(X, np.array(["common", "rare"])[y])))
        assert_allclose(model.predict_proba(VALUES), np.c_[1 - POSTERIORS, POSTERIORS], atol=1e-3)
        assert_allclose(model.confirmation(VALUES), np.log(RATIOS), atol=4e-3)
        assert list(model.predict(VALUES)) == ["common", "common", "rare"]
        assert (model.prior_, model.n_features_in_) == (0.1, 1)

    def test_it_can_be_cross_validated(self, estimator):
        model = BoostedClassifier(estimator, dv.objective("squared", "balanced"))
        assert cross_val_score(model, *gaussians(2000), cv=2, scoring="balanced_accuracy").min() > 0.75

    def test_it_refuses_a_single_class_and_an_unfitted_use(self, estimator):
        model = BoostedClassifier(estimator, dv.objective("squared"))
        with pytest.raises(dv.InputError, match="a single class"):
            model.fit(VALUES, [1, 1, 1])
        with pytest.raises(NotFittedError):
            model.predict(VALUES)


@pytest.mark.parametrize(
    ("estimator", "loss", "cause"),
    [
        (LogisticRegression(), dv.objective, "XGBoost or LightGBM, not LogisticRegression"),
        (lightgbm.LGBMClassifier(class_weight="balanced"), dv.objective, "leave class_weight unset"),
        (xgboost.XGBClassifier(scale_pos_weight=9), dv.objective, "leave scale_pos_weight unset"),
        (xgboost.XGBClassifier(), str, "must come from derivations.objective"),
    ],
)
def test_the_classifier_refuses_what_would_spoil_its_probabilities(estimator, loss, cause):
    with pytest.raises(dv.InputError, match=cause):
        BoostedClassifier(estimator, loss("squared")).fit(*TABLE)
