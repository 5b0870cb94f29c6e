import pytest
from kernel.scene import at, given, grid, least_value, refused, search, term

from derivations.kernel.extrema import Shape
from derivations.kernel.reflection import mirrored

DOWN, FLAT, UP = Shape(-1), Shape(0), Shape(1)
RIGHT = "[0, oo)"


def whole(half, is_even, center="0", side=1, premises=()):
    return mirrored(given(*premises), half, term(center), side, is_even, search)


@pytest.mark.parametrize(
    ("certificate", "is_even", "points"),
    [
        (("(x**2 - 1)**2", RIGHT, ["1"], [DOWN, UP]), True, [-1, 1]),
        (("(x**2 - 1)**2", RIGHT, [], [Shape(1, term("x*(x + 1)"))]), True, [-1, 1]),
        (("(x - 1)**2", RIGHT, ["1"], [DOWN, UP]), False, [1]),
    ],
)
def test_minimizers_of_the_line_come_from_those_of_a_half(certificate, is_even, points):
    members = whole(least_value(given(), *certificate), is_even).argmin.statement.args[2]
    assert [values["x"] for values in grid(members) if at(members, values)] == points


@pytest.mark.parametrize(
    ("certificate", "options"),
    [
        (("(x**2 - 1)**2", RIGHT, ["1"], [DOWN, UP]), {"is_even": False}),
        (("(x - 1)**2", RIGHT, ["1"], [DOWN, UP]), {"is_even": True}),
        (("(x + 1)**2", RIGHT, [], [UP]), {"is_even": False}),
        (("(x + 1)**2", RIGHT, [], [UP]), {"is_even": False, "side": -1}),
        (("x**2", "[1, oo)", [], [UP]), {"is_even": True}),
        (("1/(1 + x**2)", RIGHT, [], [DOWN]), {"is_even": True}),
        (("Max(x**2, 1)", RIGHT, ["1"], [FLAT, UP]), {"is_even": True}),
        (("sqrt(x)", RIGHT, [], [UP]), {"is_even": True}),
        (("x**2 + Indicator(x < 0)", RIGHT, [], [UP]), {"is_even": False}),
        (("x**2", RIGHT, [], [UP]), {"is_even": True, "premises": ["x > 0"]}),
    ],
)
def test_mirror_image_needs_a_continuous_objective_that_compares_as_stated(certificate, options):
    half = least_value(given(), *certificate)
    with refused():
        whole(half, **options)


def test_half_holds_only_under_its_premises():
    half = least_value(given("a > 0"), "a*x**2", RIGHT, [], [UP])
    with refused():
        whole(half, is_even=True)
