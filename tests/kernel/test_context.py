import pytest
from kernel.scene import given, posed, term, terms

from derivations.kernel.terms import bind


def for_all(text):
    return bind("forall", "k", term(text))


def test_showing_needs_definedness_as_well():
    context, goal = posed("x/x = 1")
    assert context.entails(goal) and not context.shows(goal)


def test_assuming_adds_the_premises_that_are_new():
    assert given("x > 0").assuming(*terms("x > 0", "y > 0")).premises == tuple(terms("x > 0", "y > 0"))


def test_universal_is_not_instantiated_at_infinity():
    context = given(for_all("k < k + 1"))
    assert context.instantiated(terms("oo")) is context


def test_only_an_implication_is_discharged_by_its_first_part():
    context = given(for_all("k > 0 or f(k) > 0"), "x > 0").instantiated(terms("x"))
    assert not context.entails(term("f(x) > 0"))


def test_universal_applies_only_where_all_of_its_range_is_known():
    outside = given(for_all("(k > 0 and k < n) => f(k) > 0"), "x > 0")
    assert not outside.instantiated(terms("x")).entails(term("f(x) > 0"))
    assert outside.assuming(term("x < n")).instantiated(terms("x")).entails(term("f(x) > 0"))


def test_equation_is_solved_only_for_a_variable_in_which_it_is_linear():
    assert given("x > 0", "x**2 + x = 2").solved() == {}


@pytest.mark.parametrize(("text", "value"), [("2*x/x", 2), ("1/x", None), ("x", None)])
def test_constant_has_no_variable_above_or_below(text, value):
    assert given().constant(term(text)) == value


def test_ring_grows_with_the_number_of_variables():
    total = " + ".join(f"x{place}" for place in range(30))
    assert given().entails(term(f"({total})*2 = {total} + {total}"), 0)
    assert not given().entails(term(f"{total} = 0"), 0)
