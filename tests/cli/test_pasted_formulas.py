"""Each command reads what is pasted from code, and hints at an e or a pi that was meant otherwise."""

import pytest


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["prove", "np.log1p(torch.expm1(x)) = x"], "proved"),
        (["prove", "relu(x) - torch.relu(-x) = math.log(math.exp(x))"], "proved"),
        (["minimize", "np.log1p(np.exp(-y*F))"], "F = log(eta/(1 - eta))"),
        (["minimize", "torch.relu(1 - y*F)**2"], "F = 2*eta - 1"),
        (["minimize", "-(y*np.log(F) + (1 - y)*np.log1p(-F))", "--labels", "0,1"], "F = eta\n"),
        (["measure", "np.log1p(P(H|E)/P(H) - 1)", "--compare", "r"], "proved"),
    ],
)
def test_a_formula_may_be_pasted_from_code(cli, words, shown):
    run = cli(*words)
    assert (run.status, shown in run.out) == (0, True)


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["prove", "diff(e**x, x) = e**x"], "write exp(1)"),
        (["minimize", "e**(-y*F)"], "write exp(1)"),
        (["measure", "e**P(H|E) - e**P(H)"], "write exp(1)"),
        (["prove", r"\pi (1 - \pi) \le 1/4", "--assume", r"0 < \pi < 1"], "pi is the number"),
        (
            ["minimize", "squared", "--weight", "Piecewise((1/pi, y = 1), (1/(1 - pi), True))"],
            "pi is the number",
        ),
        (["measure", r"\frac{\eta - \pi}{1 - \pi}"], "pi is the number"),
    ],
)
def test_a_misread_name_gets_one_hint(cli, words, hint):
    run = cli(*words)
    assert (run.out + run.err).count(hint) == 1
