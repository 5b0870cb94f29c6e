"""`derivations minimize` and `derivations losses`."""

import json

import pytest


def test_one_line_gives_the_derivation_and_the_measure(cli):
    status, out, _ = cli("minimize", "1/(1+exp(y*F))**2", "--weight", "balanced")
    assert status == 0
    assert "F = log(eta*(1 - prior)/(prior*(1 - eta)))" in out
    assert "F = l\n" in out


def test_a_loss_may_start_with_a_minus_and_use_labels_0_and_1(cli):
    arguments = ("-y*log(F) - (1-y)*log(1-F)", "--labels", "0,1", "--assume", "0 < F < 1", "--format", "json")
    assert json.loads(cli("minimize", *arguments).out)["expr"] == "eta"


def test_an_undecided_minimum_exits_3_with_estimates(cli):
    status, out, _ = cli("minimize", "F**2/10 - sin(3*y*F)", "--format", "json")
    assert status == 3
    assert len(json.loads(out)["estimates"]) == 4


def test_the_latex_compiles(cli, pdflatex):
    assert pdflatex(cli("minimize", "huber", "--format", "latex").out).exists()


def test_several_classes_take_weights_and_costs(cli):
    assert "greatest likelihood" in cli("minimize", "zero_one", "--classes", "3", "--weight", "balanced").out
    status, out, _ = cli("minimize", "zero_one", "--costs", "0,1;max(2, 5),0", "--weight", "1,2")
    assert status == 0
    assert "P(y=1|x) >= 10*P(y=2|x)" in out


@pytest.mark.parametrize(
    ("arguments", "expr"),
    [
        (["Sum(exp(F[j]), (j, 1, K)) - F[y]", "--classes", "K"], "log(eta[j])"),
        (["poisson", "--outcome", "real"], "log(E[y])"),
    ],
)
def test_each_family_comes_in_each_format(cli, pdflatex, arguments, expr):
    status, out, _ = cli("minimize", *arguments)
    assert status == 0
    assert f" = {expr}\n" in out
    assert json.loads(cli("minimize", *arguments, "--format", "json").out)["expr"] == expr
    assert pdflatex(cli("minimize", *arguments, "--format", "latex").out).exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["minimize", "exp(-y*F"], "^"),
        (["minimize", "exp(-m)"], "margin"),
        (["minimize", "hinge", "--classes", "3"], "leave out classes"),
        (["minimize", "softmax", "--classes", "many"], "K or a whole number"),
        (["minimize", "zero_one", "--classes", "K"], "needs a number of classes"),
        (["minimize", "softmax", "--costs", "0,1;1,0"], "zero_one"),
        (["minimize", "-log(F[y])"], "--classes K"),
        (["losses", "hinj"], "did you mean hinge"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_the_atlas_is_derived_in_each_format(cli):
    status, out, _ = cli("losses", "hinge", "sigmoid")
    assert status == 0
    assert "F = -1 if eta < 1/2; F = 1 if eta > 1/2" in out
    (entry,) = json.loads(cli("losses", "squared", "--format", "json").out)["losses"]
    assert (entry["minimizer"], entry["measure"]) == ("F = 2*eta - 1", "f")
    assert cli("losses", "squared", "--format", "markdown").out.count("\n") == 3
