import pytest
from kernel.scene import given, posed, refused, search, term, terms

from derivations.kernel.integral_rules import Change, by_additivity, by_linearity, by_substitution
from derivations.kernel.terms import ONE, Term


def unchanged(node):
    return [Change(term("x"), *node.args[1:])]


@pytest.mark.parametrize(
    "text", ["Integral(1/x, (x, 0, 1))", "Integral(1/x, (x, -1, 1))", "Sum(1, (x, 0, 1/2))"]
)
def test_substitution_shows_only_a_convergent_integral_to_exist(text):
    with refused():
        by_substitution(given(), Term("exists", (term(text),)), term(text), unchanged(term(text)), search)


def test_no_change_of_variable_covers_even_an_empty_range():
    node = term("Integral(1, (x, 0, 0))")
    with refused():
        by_substitution(given(), Term("exists", (node,)), node, [], search)


def test_ends_of_a_change_must_meet_bounds_that_are_defined():
    node = term("Integral(1, (x, 0, c/c))")
    with refused():
        by_substitution(given(), Term("exists", (node,)), node, [Change(*terms("x", "0", "1"))], search)


@pytest.mark.parametrize("case", ["Integral(1, (x, 0, -oo)) >= 0", "Product(0, (x, 1, 0)) = 0"])
def test_linearity_needs_integrals_whose_bounds_are_in_order(case):
    context, goal = posed(case)
    with refused():
        by_linearity(context, goal, [(ONE, goal.args[0])], search)


@pytest.mark.parametrize(
    ("case", "first", "second"),
    [
        ("x > 0", "Integral(1, (t, 0, 1))", "Integral(1, (t, 1, 2))"),
        ("c != 0", "Integral(1, (t, 0, 1/c))", "Integral(1, (t, 1/c, 2))"),
        ("1 = 0", "Sum(1, (t, 0, 1))", "Sum(1, (t, 1, 2))"),
    ],
)
def test_additivity_gives_only_an_equation_between_integrals_that_exist(case, first, second):
    with refused():
        by_additivity(*posed(case), *terms(first, second), search)


def test_change_over_an_empty_range_cannot_jump_between_the_bounds():
    context, goal = posed("Integral(1, (x, -1, 1)) = 0")
    with refused():
        by_substitution(context, goal, goal.args[0], [Change(*terms("-sign(x)", "0", "0"))], search)
