import pytest
from kernel.scene import at, each, given, grid, refused, span, term, terms

from derivations.kernel.intervals import Span, end_value, smooth_on, split
from derivations.kernel.terms import FALSE, INFINITY, MINUS_INFINITY, ZERO, relation


def members(interval):
    return [values["x"] for values in grid(term("x")) if at(interval.formula("x"), values)]


@pytest.mark.parametrize(("text", "count"), [("(-1, 1)", 3), ("[-1, 1)", 4), ("[-1, 1]", 5), ("(-oo, 0]", 4)])
def test_span_contains_just_the_ends_that_it_has(text, count):
    assert len(members(span(text))) == count


@each("""
    (0, 1)
    [0, 1)
    (-1, 0)
    (-1, 0]
    (-1, 1)
    [1, 1]
    [0, 0]
    (-oo, -1)
    (-oo, 1)
    [1, oo)
    (-1, oo)
""")
def test_span_lies_on_a_side_just_when_all_its_points_do(case):
    for sign in (1, -1):
        assert at(span(case).lies(sign), {}) == all(x * sign > 0 for x in members(span(case)))


def test_only_a_finite_point_is_at_a_place():
    assert Span.at(term("a")).is_at(ZERO) == relation(term("a"), "=", 0)
    assert span("[0, 1]").is_at(ZERO) == Span.at(INFINITY).is_at(ZERO) == FALSE


def test_cuts_give_open_pieces():
    pieces = split(given("a > 0"), "x", span("[0, oo)"), terms("a"))
    assert pieces == [span("(0, a)"), span("(a, oo)")]


@pytest.mark.parametrize(
    ("domain", "cuts", "premise"),
    [
        ("(0, 1)", ["1"], "a > 0"),
        ("(0, 1)", ["0"], "a > 0"),
        ("(-oo, oo)", ["2", "1"], "a > 0"),
        ("(-oo, oo)", ["0", "a"], "a >= 0"),
        ("(-oo, oo)", ["1/a"], "a >= 0"),
        ("(-oo, oo)", ["oo"], "a > 0"),
        ("(-oo, oo)", ["x"], "a > 0"),
        ("(-oo, oo)", [], "x > 0"),
        ("(1, 0)", [], "a > 0"),
        ("(oo, 0)", [], "a > 0"),
        ("(0, -oo)", [], "a > 0"),
        ("(0, oo]", [], "a > 0"),
        ("[-oo, 0)", [], "a > 0"),
    ],
)
def test_cuts_must_be_fixed_defined_and_strictly_rising(domain, cuts, premise):
    with refused():
        split(given(premise), "x", span(domain), terms(*cuts))


@pytest.mark.parametrize("text", ["Abs(x)", "Abs(x) + Abs(x - 5)", "x/x", "sign(x)", "0*log(x)"])
def test_term_with_a_kink_hole_or_jump_is_smooth_only_beside_it(text):
    assert smooth_on(given(), term(text), "x", span("(1/4, 1/2)"))[0].premises
    with refused():
        smooth_on(given(), term(text), "x", span("(-1, 1)"))


@pytest.mark.parametrize(
    ("text", "point", "side", "value"),
    [("x + 1", "0", 1, 1), ("sign(x)", "0", -1, -1), ("0**x", "0", 1, 0), ("sin(x)/x", "0", 1, 1)],
)
def test_end_value_is_the_limit_rather_than_the_value(text, point, side, value):
    assert at(end_value(given(), term(text), "x", term(point), side), {}) == value


def test_end_value_may_be_infinite():
    assert end_value(given(), term("-x"), "x", INFINITY, -1) == MINUS_INFINITY
