import copy
import json
import pickle
import pickletools
import subprocess
import sys

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

import derivations as dv
from derivations.kernel.functions import FUNCTIONS
from derivations.kernel.terms import call, var
from derivations.learning import Objective, restore
from derivations.learning.tape import Tape

Y, SCORES = np.array([1, 0, 0, 0]), np.array([0.5, -1.0, 2.0, 0.25])

# objective("pinball", weight="balanced", prior=0.1, tau=0.25), as release 0.1.0 pickles it. Never edit this.
STORED = (
    b"cderivations.learning\nrestore\np0\n((dp1\nVformat\np2\nI1\nsVloss\np3\n"
    b"VMax(tau*(y - F), (tau - 1)*(y - F))\np4\nsVweight\np5\nVbalanced\np6\nsVlabels\np7\n(lp8\nI-1\naI1\n"
    b"asVassume\np9\n(lp10\nV0 < tau\np11\naVtau < 1\np12\nasVprior\np13\nV1/10\np14\nsVparameters\np15\n"
    b"(dp16\nVtau\np17\nV1/4\np18\nsstp19\nRp20\n."
)


def test_the_balanced_weight_is_one_over_the_prior_of_the_rows_class():
    gradient, hessian = dv.objective("exponential", weight="balanced", prior=0.1)(Y, SCORES)
    signs = 2 * Y - 1
    expected = np.exp(-signs * SCORES) / np.where(Y, 0.1, 0.9)
    assert_allclose(hessian, expected)
    assert_allclose(gradient, -signs * expected)


def test_the_default_is_no_weight_and_a_formula_is_a_weight_too():
    plain = np.array(dv.objective("squared")(Y, SCORES))
    assert_allclose(plain, [2 * (SCORES - (2 * Y - 1)), [2] * 4])
    assert_allclose(dv.objective("squared", "2 + y")(Y, SCORES), plain * np.where(Y, 3, 1))


@pytest.mark.parametrize("labels", [2 * Y - 1, Y.astype(bool), Y.astype("float32"), Y.tolist(), Y[:, None]])
def test_each_way_of_writing_the_labels_gives_the_same(labels):
    objective = dv.objective("logistic", "balanced")
    assert_array_equal(objective(labels, SCORES), objective(Y, SCORES))


def test_results_have_the_shape_of_the_scores_and_leave_them_alone():
    scores = SCORES.astype("float32")[:, None]
    scores.flags.writeable = False
    gradient, hessian = dv.objective("F**2/2 - y*F")(Y, scores)
    assert gradient.shape == hessian.shape == (4, 1)
    assert_allclose(gradient.ravel(), SCORES - (2 * Y - 1))
    assert dv.objective("squared")([], [])[0].shape == (0,)


@pytest.mark.parametrize("loss", ["binomial", "(1 + y*(2*prior - 1))*(F + prior - (1 + y)/2)**2"])
def test_without_a_prior_each_call_uses_the_frequency_of_its_labels(loss):
    objective = dv.objective(loss, "balanced")
    assert_allclose(objective(Y, SCORES), dv.objective(loss, "balanced", 0.25)(Y, SCORES))
    assert_allclose(objective(1 - Y, SCORES), dv.objective(loss, "balanced", 0.75)(1 - Y, SCORES))


def test_a_sample_weight_counts_as_that_many_copies_of_the_row():
    objective, counts = dv.objective("logistic", "balanced"), np.array([2, 1, 0, 4])
    copies = objective(np.repeat(Y, counts), np.repeat(SCORES, counts))
    sums = [np.bincount(np.repeat(np.arange(4), counts), each) for each in copies]
    assert_allclose(objective(Y, SCORES, counts), sums)


def test_a_row_without_weight_adds_nothing_even_if_its_loss_overflows():
    assert dv.objective("exponential")([0], [1000.0], [0]) == ([0], [0])


def test_a_loss_may_be_written_for_the_labels_zero_and_one():
    loss = "log(1 + exp(F)) - y*F"
    assert_allclose(dv.objective(loss, labels=(0, 1))(Y, SCORES), dv.objective("logistic")(Y, SCORES))
    with pytest.warns(UserWarning, match="looks written for the labels 0 and 1"):
        dv.objective(loss)


def test_latex_sympy_and_a_minimiser_give_the_objective_of_the_name():
    y, F = sympy.symbols("y F")
    expected = dv.objective("exponential", "balanced")(Y, SCORES)
    assert_allclose(dv.objective(r"\exp(-y F)", "balanced")(Y, SCORES), expected)
    assert_allclose(dv.objective(sympy.exp(-y * F), "balanced")(Y, SCORES), expected)
    assert_allclose(dv.objective(dv.minimize("exponential", "balanced"))(Y, SCORES), expected)


def test_at_a_kink_the_gradient_is_the_mean_of_the_two_slopes():
    assert list(dv.objective("hinge")([1, 1, 1, 0], [0.5, 1, 1.5, -1])[0]) == [-1, -0.5, 0, 0.5]
    assert dv.objective("ramp")([1], [0])[0] == -0.5


def test_a_derivative_that_is_infinite_at_a_kink_stays_finite():
    gradient, hessian = dv.objective("abs(y - F)**(3/2)")([1], [1])
    assert gradient == 0
    assert 1000 < hessian < np.inf


def test_every_primitive_function_runs_on_arrays_as_it_does_on_balls():
    for name in (name for name, function in FUNCTIONS.items() if function.ball):
        tape = Tape([call(name, var("F"))])
        assert_allclose(tape(np.array([0.3]))[0], tape.balls(0.3, 128), rtol=1e-13, err_msg=name)


def test_a_hessian_that_is_not_positive_gives_way_to_the_size_of_the_gradient():
    for name in ("hinge", "savage"):
        gradient, hessian = dv.objective(name)([1], [-3.0])
        assert hessian == -gradient > 0
        assert "|gradient|" in repr(dv.objective(name))
    assert repr(dv.objective("exponential", "balanced", 0.1)) == (
        "<Objective exp(-y*F); weight balanced; prior 0.1; exact hessian>"
    )


def test_a_bounded_score_is_accepted_inside_its_range_only():
    objective = dv.objective("-y*log(F) - (1 - y)*log(1 - F)", labels=(0, 1), assume="0 < F < 1")
    assert_allclose(objective([1, 0], [0.25, 0.5]), [[-4, 2], [16, 4]])
    with pytest.raises(dv.InputError, match=r"needs 0 < F.*but a score is 0;"):
        objective([1, 0], [0.0, 0.5])


def test_a_parameter_may_have_a_name_that_means_something_in_python():
    gradient, _ = dv.objective("exec*(y - F)**2 + np*F", exec=3, np=1)([1], [0])
    assert gradient == -5


@pytest.mark.parametrize(
    ("loss", "options", "cause"),
    [
        ("zero_one", {}, "jumps at F = 0"),
        ("0*F + y", {}, "gradient of this loss is 0"),
        ("abs(sin(y*F))", {}, "not shown to be smooth"),
        ("log(y*F)", {}, "must be defined"),
        ("logistc", {}, "did you mean logistic"),
        ("pinball", {}, "give a value for tau"),
        ("pinball", {"tau": 2}, "tau < 1 is assumed, but tau = 2"),
        ("pinball", {"tau": "x"}, "tau must be a finite number"),
        ("hinge", {"wieght": 1}, "no parameter wieght; it has none"),
        ("hinge", {"eta": 0.5}, "cannot be the name of a parameter"),
        ("hinge", {"prior": 1}, "strictly between 0 and 1"),
        ("hinge", {"prior": float("nan")}, "prior must be a finite number"),
        ("hinge", {"prior": 0.7, "assume": "prior < 1/2"}, "is assumed, but prior = 0.7"),
        ("hinge", {"weight": "balance"}, "weight must be"),
    ],
)
def test_a_loss_that_cannot_be_trained_with_is_refused_at_once(loss, options, cause):
    with pytest.raises(dv.InputError, match=cause):
        dv.objective(loss, **options)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        (([1, 2], [0, 0]), "labels must be 0 and 1, or -1 and 1, but they are 1, 2"),
        (([-1, 0, 1], [0, 0, 0]), "but they are -1, 0, 1"),
        (([1, np.nan], [0, 0]), "but they are 1, nan"),
        ((["yes", "no"], [0, 0]), "y_true must hold real numbers"),
        (([1, 1], [0, 0]), "a single class, the positive one"),
        (([0, 0], [0, 0]), "a single class, the negative one"),
        (([], []), "there are no labels"),
        (([1, 0], [0, 0], [0, 1]), "labels that have weight are of a single class"),
        (([1, 0], [0]), "2 labels, but raw_score has 1"),
        (([1, 0], [[0, 0], [0, 0]]), r"its shape is \(2, 2\)"),
        (([1, 0], [0, np.nan]), "must be finite, but it holds nan"),
        (([1, 0], [0, [1, 2]]), "raw_score must be an array of numbers"),
        (([1, 0], [0, 0], [1, -1]), "sample_weight must be finite and not negative"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(arrays, cause):
    with pytest.raises(dv.InputError, match=cause):
        dv.objective("logistic", "balanced")(*arrays)


def test_a_single_class_is_enough_once_the_prior_is_given():
    assert_allclose(dv.objective("squared", "balanced", 0.25)([1, 1], [0, 1])[0], [-8, 0])


def test_a_pickle_from_the_first_release_opens():
    objective = pickle.loads(STORED)
    assert isinstance(objective, Objective)
    assert_allclose(objective([1, 0], [0, 0])[0], [-0.25 / 0.1, 0.75 / 0.9])


def test_a_pickle_names_one_public_function_and_holds_plain_data():
    objective = dv.objective(dv.loss_for("d"), prior=1 / 3)
    stored = pickle.dumps(objective, protocol=2)
    assert [arg for op, arg, _ in pickletools.genops(stored) if op.name == "GLOBAL"] == [
        "derivations.learning restore"
    ]
    assert restore(json.loads(json.dumps(objective.to_dict()))) == pickle.loads(stored) == objective
    assert pickle.loads(pickle.dumps(objective.native)) == copy.deepcopy(objective).native


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "format 3; upgrade"),
        ({"format": None}, "not the description"),
        ({"prior": "1/0"}, "damaged"),
        ({"parameters": None}, "damaged"),
    ],
)
def test_a_description_from_the_future_or_a_damaged_one_is_refused(change, cause):
    with pytest.raises(dv.InputError, match=cause):
        restore({**dv.objective("squared").to_dict(), **change})


def test_a_missing_extra_is_reported_with_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    with pytest.raises(ImportError, match=r'numpy is not installed.*pip install "\.\[learn\]"'):
        dv.objective("squared")


def test_naming_the_function_loads_no_heavy_library():
    code = (
        "import sys, derivations; derivations.objective; print({'numpy', 'sympy', 'z3'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
