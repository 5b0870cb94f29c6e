"""A repair is one that an author would make, or there is none."""

import pytest

import derivations as dv
from derivations.notation import read, to_text
from derivations.search.edits import edits


@pytest.mark.parametrize(
    ("claim", "assume", "repaired"),
    [
        ("diff(p**2/2, p) = 2*p", [], "diff(p**2/2, p) = p"),
        ("2*p = diff(p**2/2, p)", [], "p = diff(p**2/2, p)"),
        ("diff(-p**2/2, p) = -2*p", [], "diff(-p**2/2, p) = -p"),
        ("diff(x**2, x) = -2*x", [], "diff(x**2, x) = 2*x"),
        ("log(x**2) = 2*log(x) + 1", ["x > 0"], "log(x**2) = 2*log(x)"),
        ("diff(x**2/2, x) = x/2", [], "diff(x**2/2, x) = x"),
        ("diff(x**2, x) = 2*x**2", [], "diff(x**2, x) = 2*x"),
        ("diff(sqrt(x), x) = 1/sqrt(x)", ["x > 0"], "diff(sqrt(x), x) = 1/(2*sqrt(x))"),
        ("diff(log(x**2), x) = 1/x", ["x > 0"], "diff(log(x**2), x) = 2/x"),
        ("x/4 + x/2 = 3*x/2", [], "x/4 + x/2 = 3*x/4"),
        ("Sum(i, (i, 1, n)) = n*(n - 1)/2", ["n >= 1"], "Sum(i, (i, 1, n)) = n*(n + 1)/2"),
        ("log(x) <= x - 2", [], "log(x) <= x - 1"),
        ("2 + x <= exp(x)", [], "1 + x <= exp(x)"),
    ],
)
def test_a_repair_is_written_as_an_author_would(claim, assume, repaired):
    assert dv.prove(claim, assume).hint.partition("then it is proved: ")[2] == repaired


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("limit((1 + 1/n)**n, n, oo) = 1", []),
        ("limit(1/x, x, 0) = 0", []),
        ("sqrt(x) = x", []),
        ("Sum(x[i], (i, 1, n)) = 0", ["n >= 1"]),
        ("log(x) <= x - 5", []),
    ],
)
def test_no_repair_changes_the_question_empties_a_sum_or_slackens_a_bound(claim, assume):
    assert dv.prove(claim, assume).hint is None


def test_a_repair_quotes_enough_to_be_found():
    assert dv.prove("(x + 3)**2 = x**2 + 3*x + 9").hint.startswith("3*x should be 6*x;")


def test_a_sums_bound_moves_by_one_at_most():
    claim = read("y = Sum(x[i], (i, 1, n))").term
    bounds = {to_text(each.new) for each in edits(claim) if to_text(each.old) == "n"}
    assert bounds - {"y", "i"} == {"n - 1", "n + 1"}
