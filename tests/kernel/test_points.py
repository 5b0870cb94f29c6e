import pytest
from flint import fmpq
from kernel.scene import new_session, point, refused, term

from derivations.kernel.points import Inspector, Lambda, Point
from derivations.kernel.terms import Term


def with_f(body, *parameters, **values):
    return Point(point(**values).values, {"f": Lambda(parameters or ("t",), term(body))})


def inspect(at, careful=True):
    return Inspector(new_session(), at, careful=careful)


def test_numbers_and_total_functions_are_concrete():
    assert with_f("1/(1 + t**2)", x="log(2)").is_concrete(new_session())


@pytest.mark.parametrize(
    "at",
    [
        *(point(x=value) for value in ("y", "oo", "1 > 0", "g(1)", "log(0)", "1/(sqrt(2)**2 - 2)")),
        *(with_f(body) for body in ("1/t", "t + y", "g(t)", "t > 0")),
        with_f("t", "t", "t"),
    ],
)
def test_point_with_an_open_or_undefined_value_is_not_concrete(at):
    assert not at.is_concrete(new_session())


def test_instance_is_differentiated_as_often_as_the_primes_say():
    assert inspect(with_f("t**3", x="2")).value(term("f(x) + f'(x) + f''(x)"), 5) == 8 + 12 + 12


def test_instance_with_a_kink_has_no_derivative():
    with refused():
        with_f("Abs(t)").with_functions(term("f'(x)"))
    differentiable = Term("differentiable", (term("x"),), ("f", 1))
    assert inspect(with_f("Abs(t)", x="0")).is_true(differentiable) is None
    assert inspect(with_f("t", x="0")).is_true(differentiable) is True


def test_instance_must_take_as_many_arguments_as_it_is_given():
    with refused():
        with_f("t").with_functions(term("f(x, y)"))


def test_constant_instance_is_undefined_at_an_undefined_argument():
    assert inspect(with_f("1", x="0")).is_defined(term("f(1/x) = 1")) is False


def test_parameter_of_an_instance_does_not_capture():
    assert inspect(with_f("s - t", "s", "t", s="1", t="3")).value(term("f(t, s)"), 5) == fmpq(2)


@pytest.mark.parametrize(
    ("formula", "quick", "careful"),
    [
        ("x > 1", True, True),
        ("x > 2", False, False),
        ("log(-x) < 1", False, False),
        ("x**2 = 2", None, True),
        ("x**2 != 2", None, None),
        ("x**2 > 2", None, None),
        ("(x**2 - 2)/(x**2 - 2) = 1", None, None),
        ("y**2 >= 0", None, None),
        ("f(x) = f(x)", None, None),
        ("diff(x**2, x) > 2", None, True),
    ],
)
def test_truth_at_a_point_is_certain_or_withheld(formula, quick, careful):
    found = [inspect(point(x="sqrt(2)"), care).is_true(term(formula)) for care in (False, True)]
    assert found == [quick, careful]


@pytest.mark.parametrize(
    ("formula", "defined"),
    [
        ("1/x > 9", True),
        ("0 < log(-x)", False),
        ("sqrt(x**2 - 2) = 0", True),
        ("1/(x**2 - 2) = 0", None),
        ("x > 0 or log(-x) > 0", True),
        ("x < 0 or log(-x) > 0", False),
    ],
)
def test_definedness_at_a_point_is_certain_or_withheld(formula, defined):
    assert inspect(point(x="sqrt(2)")).is_defined(term(formula)) is defined


def test_value_has_the_digits_that_were_asked_for():
    assert inspect(point(x="exp(-100)")).value(term("exp(x) - 1"), 30).rel_accuracy_bits() >= 100
