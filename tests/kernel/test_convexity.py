import pytest
from kernel.scene import at, given, grid, refused, search, span, term, terms

from derivations.kernel.convexity import chord_inequality, convex

LINE = "(-oo, oo)"


def shown_convex(function, domain, *cuts):
    return convex(given(), term(function), "x", span(domain), terms(*cuts), search)


@pytest.mark.parametrize(
    "certificate",
    [("exp(x)", LINE, "0"), ("Max(0, 1 - x)", LINE, "1"), ("-sqrt(x)", "[0, 1]"), ("1/x", "(0, oo)")],
    ids=str,
)
def test_function_is_convex(certificate):
    function, domain = certificate[:2]
    assert shown_convex(*certificate).statement == chord_inequality(term(function), "x", span(domain))


@pytest.mark.parametrize(
    "certificate",
    [
        ("x**3", LINE),
        ("-Abs(x)", LINE),
        ("-Abs(x)", LINE, "0"),
        ("Indicator(x > 0)", LINE, "0"),
        ("Indicator(x >= 0)", LINE, "0"),
        ("-Indicator(x = 0)", "[0, 1]"),
        ("-Indicator(x = 1)", "[0, 1]"),
        ("1/x", "[0, 1]"),
        ("x/x", LINE, "0"),
        ("Piecewise((1/x**2, x != 0), (0, True))", LINE, "0"),
        ("-sqrt(Abs(x))", LINE, "0"),
        ("f(x)", LINE),
    ],
    ids=str,
)
def test_bend_jump_hole_or_cusp_is_not_convex(certificate):
    with refused():
        shown_convex(*certificate)


@pytest.mark.parametrize(
    ("function", "domain", "holds"),
    [("x**3", "[0, 2]", True), ("x**3", LINE, False), ("t*x**2", LINE, False)],
)
def test_chord_inequality_is_true_just_of_convex_functions(function, domain, holds):
    statement = chord_inequality(term(function), "x", span(domain))
    assert all(at(statement, values) for values in grid(statement)) == holds
