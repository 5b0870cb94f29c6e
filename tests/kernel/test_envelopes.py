import pytest
from kernel.scene import given, least_value, refused, search, span, term

from derivations.kernel.envelopes import convex_by_infimum
from derivations.kernel.extrema import Shape
from derivations.kernel.replay import replay
from derivations.kernel.solutions import assembled

LINE, VALLEY = "(-oo, oo)", [Shape(-1), Shape(1)]


def convexity(function, line, *certificate):
    inside = given("0 < p", "p < 1")
    solution = assembled(inside, [((), least_value(inside, *certificate))], search)
    return convex_by_infimum(given(), term(function), "p", span("(0, 1)"), solution, term(line), search)


def test_a_line_less_the_infimum_is_convex():
    replay(convexity("p + p**2", "p", "x**2 - 2*p*x", LINE, ["p"], VALLEY))


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(("-p**2", "0", "x**2 + p**2", LINE, ["0"], VALLEY), id="objective not affine"),
        pytest.param(("-p**2", "-2*p**2", "x**2 - 2*p*x", LINE, ["p"], VALLEY), id="no line"),
        pytest.param(("-p**2", "0", "x**2 - 2*p*x", LINE, ["p"], VALLEY), id="another function"),
        pytest.param(("-p**2", "0", "x", "[p**2, oo)", [], [Shape(1)]), id="the domain moves"),
    ],
)
def test_other_functions_are_refused(case):
    with refused():
        convexity(*case)
