"""Inequalities over a family of any size, with their cases of equality."""

import re

import pytest

from derivations import prove
from derivations.kernel.rules import replay

SIMPLEX = "Sum({0}[i], (i, 1, n)) = 1; ForAll({0}[i] > 0, (i, 1, n)); n >= 2"
P, F = SIMPLEX.format("p"), SIMPLEX.format("F")
POLICY = "Sum(beta*F[i]*log(F[i]/q[i]) - F[i]*r[i], (i, 1, n))", f"{F}; q[i] > 0; beta > 0"
GIBBS = "-Sum(p[i]*log(F[i]), (i, 1, n))", f"{P}; {F}"
SOFTMAX = "log(Sum(exp(F[i]), (i, 1, n))) - Sum(p[i]*F[i], (i, 1, n))", P


def at(text, point):
    return re.sub(r"F\[(\w)\]", lambda entry: f"({point.replace('[i]', f'[{entry[1]}]')})", text)


@pytest.mark.parametrize(
    ("risk", "assume", "point"),
    [
        (*GIBBS, "p[i]"),
        (*POLICY, "q[i]*exp(r[i]/beta)/Sum(q[j]*exp(r[j]/beta), (j, 1, n))"),
        (*SOFTMAX, "log(p[i])"),
        ("Sum(v[i]**2/F[i], (i, 1, n))", f"{F}; v[i] > 0", "v[i]/Sum(v[j], (j, 1, n))"),
    ],
)
def test_the_stationary_family_is_the_best(risk, assume, point):
    verdict = prove(f"{risk} >= {at(risk, point)}", assume.split(";"))
    assert (verdict.status, verdict.provided) == ("proved", ())
    replay(verdict._judgement.ruling)


def test_only_the_distribution_itself_gives_equality_in_gibbs_inequality():
    risk, assume = GIBBS
    claim = f"Implies({risk} <= {at(risk, 'p[i]')}, F[k] = p[k])"
    assert prove(claim, [*assume.split(";"), "1 <= k <= n"]).status == "proved"


def test_a_free_shift_leaves_the_best_scores_of_softmax_open():
    risk, assume = SOFTMAX
    claim = f"Implies({risk} <= {at(risk, 'log(p[i])')}, F[k] = log(p[k]))"
    assert prove(claim, [*assume.split(";"), "1 <= k <= n"], budget=100_000).status != "proved"


def test_a_family_that_is_not_the_best_is_refuted():
    risk, assume = GIBBS
    assert prove(f"{risk} >= {at(risk, '1/n')}", assume.split(";")).status == "refuted"


@pytest.mark.parametrize(("sign", "status"), [(">", "proved"), (">=", "refuted")])
def test_a_probability_is_below_1_only_if_the_others_are_positive(sign, status):
    assume = ["Sum(p[i], (i, 1, n)) = 1", f"ForAll(p[i] {sign} 0, (i, 1, n))", "n >= 2", "1 <= k <= n"]
    assert prove("p[k] < 1", assume).status == status
