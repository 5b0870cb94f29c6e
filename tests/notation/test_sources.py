import pytest
import sympy

from derivations import InputError
from derivations.kernel import ONE, exp, relation, var
from derivations.notation import Reader, to_text


def test_two_dummies_of_one_name_are_two_variables_across_formulas():
    a, b = sympy.Dummy("x"), sympy.Dummy("x")
    formulas = [a > 0, b > 0, a < 1]
    reader = Reader(formulas)
    assert [to_text(reader.formula(each).term) for each in formulas] == ["x > 0", "x_ > 0", "x < 1"]


@pytest.mark.parametrize(
    "other",
    [
        "x > 0",
        "= x + 1",
        r"\frac{x}{2} > 0",
        r"$x(b + c) > 0$",
        sympy.Symbol("x") > 0,
        sympy.Symbol("P(H|x)"),
        sympy.Function("x")(1),
        {"u": [("x",)]},
        {"x": 1},
    ],
)
def test_a_dummy_differs_from_a_name_in_another_source(other):
    dummy = sympy.Dummy("x")
    assert Reader(dummy, None, other).expression(dummy).term == var("x_")


def test_a_dummy_keeps_its_name_and_premises_when_nothing_else_has_the_name():
    dummy = sympy.Dummy("x", positive=True)
    assert Reader(dummy, "xs > exp(y)").expression(dummy) == (var("x"), (relation(var("x"), ">", 0),))


def test_a_source_that_the_reader_was_not_given_cannot_take_a_dummys_name():
    reader = Reader()
    reader.formula(sympy.Dummy("x") > 0)
    with pytest.raises(InputError, match="both a Dummy and another variable"):
        reader.formula("x > 0")


def test_a_dummy_does_not_rebind_eulers_number():
    dummy = sympy.Dummy("e")
    reader = Reader(dummy, "$e$")
    assert reader.expression("$e$", [reader.expression(dummy).term]).term == exp(ONE)


def test_latex_shares_the_names_of_the_terms_beside_it():
    reader = Reader()
    assert to_text(reader.formula("$x_1 > 0$", [reader.expression("x[i]").term]).term) == "x[1] > 0"
