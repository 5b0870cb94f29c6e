import pytest
from kernel.scene import at, given, grid, least_value, refused, search, span, surveyed, term

from derivations.kernel.extrema import Shape, least

DOWN, FLAT, UP = Shape(-1), Shape(0), Shape(1)
VALLEY, PEAK = Shape(1, term("1")), Shape(-1, term("1"))
LINE = "(-oo, oo)"


def minimizers(minimum):
    members = minimum.argmin.statement.args[2]
    return [float(values["x"]) for values in grid(term("x")) if at(members, values)]


@pytest.mark.parametrize(
    ("objective", "domain", "cuts", "shapes", "points", "infimum"),
    [
        ("(x - 1)**2", LINE, ["1"], [DOWN, UP], [1], "0"),
        ("Abs(x) + Abs(x - 1)", LINE, ["0", "1"], [DOWN, FLAT, UP], [0, 0.5, 1], "1"),
        ("(x**2 - 1)**2", LINE, ["-1", "0", "1"], [DOWN, UP, DOWN, UP], [-1, 1], "0"),
        ("exp(x)", LINE, [], [UP], [], "0"),
        ("Indicator(0 <= x < 1)", "(-1, 1]", ["0"], [FLAT, FLAT], [-0.5, 1], "0"),
        ("Piecewise((0, x < 0), (x, x > 0), (1, True))", "[-1, 1]", ["0"], [FLAT, UP], [-1, -0.5], "0"),
        ("x**2", LINE, ["0"], [Shape(sign, within=span(LINE)) for sign in (-1, 1)], [0], "0"),
        ("x - sign(x)", "[-1, 1]", ["0"], [UP, Shape(1, within=span("(0, 1)"))], [], "-1"),
        ("x + Indicator(x = 0)", "[0, 1]", [], [Shape(1, within=span("(0, 1)"))], [], "0"),
        ("x", LINE, [], [UP], [], "-oo"),
        ("x", "[0, 1]", [], [UP], [0], "0"),
        ("x", "(0, 1]", [], [UP], [], "0"),
        ("-x**2", "[-1, 2]", [], [PEAK], [2], "-4"),
        ("-x**2", "[-2, 2)", [], [PEAK], [-2], "-4"),
        ("Indicator(x <= 0)", LINE, ["0"], [FLAT, FLAT], [0.5, 1, 2], "0"),
        ("Indicator(x = 0)", "[-1, 1]", ["0"], [FLAT, FLAT], [-1, -0.5, 0.5, 1], "0"),
        ("Abs(x) + Indicator(x = 0)", LINE, ["0"], [DOWN, UP], [], "0"),
        ("Abs(x) + Indicator(x <= 0)", LINE, ["0"], [DOWN, UP], [], "0"),
        ("x - 2*Indicator(x = 1)", "[0, 1]", [], [UP], [1], "-1"),
        ("x - Indicator(x >= 1)", "[0, 2]", ["1"], [UP, UP], [0, 1], "0"),
        ("Piecewise((x, x < 1), (-1, True))", "[0, 2]", ["1"], [UP, FLAT], [1, 2], "-1"),
        ("Piecewise((-1, x < 0), (1 - x, True))", "[-1, 1]", ["0"], [FLAT, DOWN], [-1, -0.5], "-1"),
        ("Piecewise((x, x <= 1), (x - 2, True))", "[0, 2]", ["1"], [UP, UP], [], "-1"),
        ("Piecewise((-1/x**2, x != 0), (0, True))", LINE, ["0"], [DOWN, UP], [], "-oo"),
        ("Piecewise((1/x**2, x != 0), (-1, True))", LINE, ["0"], [UP, DOWN], [0], "-1"),
    ],
)
def test_only_the_true_set_of_winners_is_accepted(objective, domain, cuts, shapes, points, infimum):
    minimum = least_value(given(), objective, domain, cuts, shapes)
    value, attained = minimum.infimum.statement.args[2:]
    assert minimizers(minimum) == points
    assert value == term(infimum) or at(value, {}) == at(term(infimum), {})
    assert at(attained, {}) == bool(points)


def test_valley_has_its_bottom_where_the_slope_is_zero():
    minimum = least_value(given(), "x**4 + x**2 - 6*x", LINE, [], [VALLEY])
    assert (minimizers(minimum), minimum.infimum) == ([1], None)


@pytest.mark.parametrize(("bottom", "sign"), [(-1, -1), (0, 0), (1, 1)])
@pytest.mark.parametrize("domain", [LINE, "(-2, 2)"])
def test_bottom_of_a_valley_has_one_sign(domain, bottom, sign):
    (best,) = least_value(given(), f"(x - {bottom})**2", domain, [], [VALLEY]).best
    assert [each for each in (-1, 0, 1) if at(best.lies(each, "x"), {})] == [sign]


def test_valley_away_from_zero_is_judged_by_its_span():
    (best,) = least_value(given(), "(x**2 - 4)**2", "(-oo, -3/2)", [], [VALLEY]).best
    assert [each for each in (-1, 0, 1) if at(best.lies(each, "x"), {})] == [-1]


@pytest.mark.parametrize(
    "certificate",
    [
        pytest.param(("x**2", LINE, [], [UP]), id="wrong slope"),
        pytest.param(("x", LINE, [], [FLAT]), id="not flat"),
        pytest.param(("0*x", LINE, [], [UP]), id="flat called rising"),
        pytest.param(("0*x", LINE, [], [DOWN]), id="flat called falling"),
        pytest.param(("-1/x", LINE, [], [UP]), id="pole in a piece"),
        pytest.param(("x - sign(x)", LINE, [], [UP]), id="jump in a piece"),
        pytest.param(("-1/x", LINE, ["0"], [UP, UP]), id="undefined at a cut"),
        pytest.param(("log(x)", "[0, 1]", [], [UP]), id="undefined at an end"),
        pytest.param(("x**2", LINE, [], [Shape(0, term("1"))]), id="flat with a scale"),
        pytest.param(("-x**2", LINE, [], [Shape(1, term("-1"))]), id="negative scale"),
        pytest.param(("x**4", LINE, [], [Shape(1, term("x**2"))]), id="scale with a zero"),
        pytest.param(("x**2", LINE, [], [PEAK]), id="valley called peak"),
        pytest.param(("(x**2 - 1)**2", LINE, [], [VALLEY]), id="two valleys"),
        pytest.param(("(x**2 - 1)**2", LINE, [], [VALLEY._replace(is_steady=False)]), id="two, unsteady"),
        pytest.param(("x**2", "(1, 2)", [], [VALLEY]), id="bottom below the span"),
        pytest.param(("x**2", "(-2, -1)", [], [VALLEY]), id="bottom above the span"),
        pytest.param(("x**2", "(0, 1)", [], [VALLEY]), id="bottom at the lower end"),
        pytest.param(("x**2", "(-1, 0)", [], [VALLEY]), id="bottom at the upper end"),
        pytest.param(("exp(x)", LINE, [], [VALLEY]), id="bottom at minus infinity"),
        pytest.param(("exp(-x)", LINE, [], [VALLEY]), id="bottom at infinity"),
        pytest.param(("x**3", "(0, 1)", [], [VALLEY]), id="flat at the lower end"),
        pytest.param(("3*x**4 - 4*x**3", LINE, [], [VALLEY._replace(is_steady=False)]), id="terrace"),
        pytest.param(
            ("-x**2", "(-1, 1)", ["0"], [UP, Shape(1, within=span("(-1, 0)"))]), id="run that ends early"
        ),
        pytest.param(
            ("x**2", "(-1, 1)", ["0"], [Shape(1, within=span("(0, 1)")), UP]), id="run that starts late"
        ),
        pytest.param(
            ("Abs(x)", "(-1, 1)", ["0"], [Shape(1, within=span("(0, 1)"))] * 2), id="run to the right"
        ),
        pytest.param(
            ("Abs(x)", "(-1, 1)", ["0"], [Shape(-1, within=span("(-1, 0)"))] * 2), id="run to the left"
        ),
    ],
)
def test_survey_refuses_a_wrong_shape(certificate):
    with refused():
        surveyed(given(), *certificate)


@pytest.mark.parametrize("premise", ["a >= 0", "a <= 0"])
def test_tie_for_some_parameters_has_no_one_set_of_winners(premise):
    context = given(premise)
    terrain = surveyed(context, "a*Indicator(x > 0)", "(-1, 1)", ["0"], [FLAT, FLAT])
    for winners in ({0, 1}, {2}, {0, 1, 2}):
        with refused():
            least(context, terrain, winners, search)


@pytest.mark.parametrize(
    ("objective", "shapes"), [("x**3 - 3*x", [PEAK, VALLEY]), ("3*x - x**3", [VALLEY, PEAK])]
)
def test_valley_cannot_be_compared_with_another_contender(objective, shapes):
    context = given()
    terrain = surveyed(context, objective, "[-3, 3]", ["0"], shapes)
    for winners in ({0}, {1}, {0, 1}):
        with refused():
            least(context, terrain, winners, search)


@pytest.mark.parametrize("premises", [(), ("a > 0", "x > 0")])
def test_terrain_holds_only_under_its_premises(premises):
    terrain = surveyed(given("a > 0"), "a*x", "[0, 1]", [], [UP])
    with refused():
        least(given(*premises), terrain, {0}, search)
