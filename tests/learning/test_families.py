"""Objectives for a real outcome and for several classes."""

import json
import pickle

import lightgbm
import mpmath
import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose
from scipy.special import softmax

import derivations as dv
from derivations.learning import restore

RNG = np.random.default_rng(0)
X = RNG.normal(size=(400, 2))
CLASSES = np.digitize(X[:, 0] + RNG.normal(size=400), [-0.5, 0.8])
COUNTS = RNG.poisson(np.exp(X[:, 0]))
ROWS = [[0.3, -1.2, 0.9], [2.1, 0.4, 0.2], [-700.0, 1.0, 800.0], [900.0, -900.0, 850.0]]
PRIOR = [0.5, 0.25, 0.25]
mp = mpmath.mp.clone()
mp.dps = 900


def slopes(function, at):
    """By central differences in many digits, with the objective's rule for a hessian that is not positive."""
    step = mp.mpf(10) ** -40
    before, here, after = (function(mp.mpf(at) + each * step) for each in (-1, 0, 1))
    first, second = (after - before) / (2 * step), (after - 2 * here + before) / step**2
    return float(first), float(second if second > abs(here) * mp.mpf(10) ** -810 else abs(first))


def share(scores, label):
    return mp.exp(scores[label]) / mp.fsum(map(mp.exp, scores))


@pytest.mark.parametrize(
    ("loss", "options", "by_hand"),
    [
        ("softmax", {"weight": "balanced", "prior": PRIOR}, lambda F, y: -mp.log(share(F, y)) / PRIOR[y]),
        (
            "one_vs_all_logistic",
            {"weight": [1, 2, 3]},
            lambda F, y: (y + 1) * (sum(mp.log1p(mp.exp(f)) for f in F) - F[y]),
        ),
        ("focal", {}, lambda F, y: -((1 - share(F, y)) ** 2) * mp.log(share(F, y))),
        ("samme", {}, lambda F, y: mp.exp((sum(F) / 3 - F[y]) / 2)),
        ("weston_watkins", {}, lambda F, y: sum(max(0, 1 + f - F[y]) for f in F)),
        ("crammer_singer", {}, lambda F, y: max(f + (j != y) for j, f in enumerate(F)) - F[y]),
        (
            "Sum((Sum(F[i], (i, 1, j)) - m[y])**2, (j, 1, K))",
            {"m": [1, 2, 4]},
            lambda F, y: sum((sum(F[: j + 1]) - 2**y) ** 2 for j in range(3)),
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_class_slopes_agree_with_many_digits_even_at_extreme_scores(loss, options, by_hand):
    objective = dv.objective(loss, classes=3, **options)
    for label in (0, 2):
        rows = [list(map(mp.mpf, row)) for row in ROWS]
        wanted = [
            [slopes(lambda t: by_hand([*row[:k], t, *row[k + 1 :]], label), row[k]) for k in range(3)]  # noqa: B023
            for row in rows
        ]
        found = np.stack(objective([label] * len(ROWS), ROWS), axis=-1)
        assert_allclose(found[..., 0], np.array(wanted)[..., 0], rtol=1e-9, atol=1e-14)
        is_plain = (
            slice(2) if loss == "focal" else slice(None)
        )  # far out, its hessian's sign is lost in rounding
        assert_allclose(found[is_plain, :, 1], np.array(wanted)[is_plain, :, 1], rtol=1e-9, atol=1e-14)
        assert (found[..., 1] > 0).all()


@pytest.mark.parametrize(
    ("loss", "options", "by_hand"),
    [
        ("poisson", {}, lambda F, y: mp.exp(F) - y * F),
        ("tweedie", {"p": 1.37}, lambda F, y: mp.exp(0.63 * F) / 0.63 + y * mp.exp(-0.37 * F) / 0.37),
        (
            "(y + 2)*log(exp(F) + 2) - y*F",
            {"assume": "y >= 0"},
            lambda F, y: (y + 2) * mp.log(mp.exp(F) + 2) - y * F,
        ),
        ("log_cosh", {}, lambda F, y: mp.log(mp.cosh(y - F))),
        (
            "huber",
            {"delta": 1, "weight": "1 + y**2"},
            lambda F, y: (1 + y * y) * ((y - F) ** 2 / 2 if abs(y - F) < 1 else abs(y - F) - 0.5),
        ),
        ("(y - F)*(1/4 - Indicator(y < F))", {}, lambda F, y: (y - F) * (0.25 - (y < F))),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_real_slopes_agree_with_many_digits_even_at_extreme_scores(loss, options, by_hand):
    labels, scores = [0, 3, 0.5, 0, 1000, 2], [0.25, -1.5, 400, -800, 1001.5, 800]
    wanted = [slopes(lambda t: by_hand(t, mp.mpf(y)), F) for y, F in zip(labels, scores, strict=True)]  # noqa: B023
    found = dv.objective(loss, outcome="real", **options)(labels, scores)
    assert_allclose(np.transpose(found), wanted, rtol=1e-9, atol=1e-200)


def scaled(objective, factor):
    def both(scores, data):
        gradient, hessian = objective.native(scores, data)
        return gradient, factor * hessian

    return both


SOFTMAX, POISSON = ("softmax", {"classes": 3}, CLASSES), ("poisson", {"outcome": "real"}, COUNTS)
WEIGHTS = RNG.uniform(0.5, 2, 400)


@pytest.mark.parametrize(
    ("case", "built_in", "factor", "common"),
    [
        (SOFTMAX, "multi:softprob", 2, {"num_class": 3}),
        (POISSON, "count:poisson", np.exp(0.7), {"max_delta_step": 0.7}),
    ],
)
def test_xgboost_trains_as_with_its_own_objective(case, built_in, factor, common):
    loss, family, labels = case
    data = xgboost.DMatrix(X, labels, weight=WEIGHTS, base_margin=np.zeros((400, common.get("num_class", 1))))
    settings = {"max_depth": 2, "nthread": 1, **common}
    theirs = xgboost.train({**settings, "objective": built_in}, data, 8)
    ours = xgboost.train(settings, data, 8, obj=scaled(dv.objective(loss, **family), factor))
    assert_allclose(*(each.predict(data, output_margin=True) for each in (ours, theirs)), atol=1e-4)


@pytest.mark.parametrize(
    ("case", "built_in", "factor", "common"),
    [(SOFTMAX, "multiclass", 3 / 2, {"num_class": 3}), (POISSON, "poisson", np.exp(0.7), {})],
)
def test_lightgbm_trains_as_with_its_own_objective(case, built_in, factor, common):
    loss, family, labels = case
    settings = {"num_leaves": 4, "num_threads": 1, "verbose": -1, "boost_from_average": False, **common}
    models = (
        lightgbm.train({**settings, "objective": each}, lightgbm.Dataset(X, labels, weight=WEIGHTS), 8)
        for each in (scaled(dv.objective(loss, **family), factor), built_in)
    )
    assert_allclose(*(each.predict(X, raw_score=True) for each in models), atol=1e-4)


@pytest.mark.parametrize("kind", [xgboost.XGBClassifier, lightgbm.LGBMClassifier])
def test_a_scikit_learn_estimator_takes_the_objective_itself(kind):
    objective = dv.objective("softmax", "balanced", classes="K")
    is_xgboost = kind is xgboost.XGBClassifier
    model = kind(
        objective=objective, n_estimators=30, max_depth=1, n_jobs=1, **({} if is_xgboost else {"verbose": -1})
    )
    scores = model.fit(X, CLASSES).predict(X, **{"output_margin" if is_xgboost else "raw_score": True})
    weights = 1 / np.bincount(CLASSES)[CLASSES]
    assert_allclose(np.average(softmax(scores, axis=1), axis=0, weights=weights), 1 / 3, atol=0.02)


def test_format_2_opens_whole_from_json_and_from_a_pickle():
    stored = {
        "format": 2,
        "loss": "w[y]*(F[y] - a)**2",
        "weight": ["1", "2"],
        "classes": 2,
        "assume": ["a > 0"],
        "prior": ["1/4", "3/4"],
        "parameters": {"a": "1/2", "w": ["0", "3"]},
    }
    objective = restore(json.loads(json.dumps(stored)))
    assert objective == dv.objective(
        stored["loss"], [1, 2], [0.25, 0.75], assume="a > 0", classes=2, a=0.5, w=[0, 3]
    )
    assert pickle.loads(pickle.dumps(objective)).to_dict() == stored
    assert objective([1], [[0, 0]])[0].tolist() == [[0, -6]]


def test_a_result_brings_its_family_and_its_weight():
    objective = dv.objective(dv.minimize("(y - F)**2", "y", "y > 0", outcome="real"))
    assert np.array(restore(objective.to_dict())([2], [5])).tolist() == [[12], [4]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dv.objective("exp(-F[y])"), 'add classes="K"'),
        (lambda: dv.objective("softmax", classes=3)([0, 3], ROWS[:2]), "from 0 to 2, but one is 3"),
        (lambda: dv.objective("softmax", classes=3)([0, 0.5], ROWS[:2]), "one is 0.5"),
        (lambda: dv.objective("softmax", classes=3)([0, 1], [0.0, 1.0]), r"\(2, 3\), but its shape"),
        (lambda: dv.objective("softmax", classes=3)([0], [[0, np.nan, 1]]), "must be finite"),
        (lambda: dv.objective("softmax", "balanced", classes="K")([0, 2], ROWS[:2]), "no label is 1"),
        (lambda: dv.objective("softmax", prior=[0.5, 0.6, 0.1], classes=3), "add up to 1"),
        (lambda: dv.objective("Sum(Indicator(F[j] > F[y]), (j, 1, K))", classes=3), "cannot see a jump"),
        (lambda: dv.objective("Indicator(abs(y - F) > 1)", outcome="real"), "cannot see a jump"),
        (lambda: dv.objective("pinball", outcome="real", tau=2), "is assumed"),
        (lambda: dv.objective("poisson", outcome="real")([1, -2], [0, 0]), "a label is -2"),
        (lambda: dv.objective("poisson", outcome="real")([np.nan], [0]), "y_true must be finite"),
        (lambda: dv.objective("gamma_deviance", outcome="real")([1], [0]), "a score is 0"),
        (lambda: restore({"format": 2, "loss": "F"}), "damaged"),
    ],
)
def test_bad_input_says_what_to_write(call, message):
    with pytest.raises(dv.InputError, match=message):
        call()
