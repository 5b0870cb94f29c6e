import pytest
from kernel.scene import at, given, grid, posed, refused, search, span, term, terms

from derivations.kernel.increasing import increasing, order_preserved, same_order

LINE = "(-oo, oo)"


def shown_increasing(strictly, function, domain, *cuts):
    return increasing(given(), term(function), "x", span(domain), terms(*cuts), strictly, search)


@pytest.mark.parametrize(
    "certificate",
    [(True, "x**3", LINE, "0"), (True, "x + sign(x)", LINE, "0"), (False, "Max(x, 0)", "[-1, 1]", "0")],
    ids=str,
)
def test_function_is_increasing(certificate):
    strictly, function, domain = certificate[:3]
    expected = order_preserved(term(function), "x", span(domain), strictly)
    assert shown_increasing(*certificate).statement == expected


@pytest.mark.parametrize(
    "certificate",
    [
        (True, "Max(x, 0)", LINE, "0"),
        (False, "x**2", LINE),
        (False, "-1/x", LINE),
        (False, "-1/x", LINE, "0"),
        (False, "Piecewise((-1/x, x != 0), (0, True))", LINE, "0"),
        (False, "x*x/x", LINE, "0"),
        (False, "x - Indicator(x > 0)", LINE, "0"),
        (False, "x - Indicator(x >= 0)", LINE, "0"),
        (False, "x + Indicator(x = 0)", "[0, 1]"),
        (False, "x - Indicator(x = 1)", "[0, 1]"),
    ],
    ids=str,
)
def test_flat_piece_pole_hole_or_drop_is_refused(certificate):
    with refused():
        shown_increasing(*certificate)


@pytest.mark.parametrize(
    ("function", "domain", "strictly", "holds"),
    [
        ("x**2", "[0, 2]", True, True),
        ("x**2", LINE, False, False),
        ("Max(x, 0)", LINE, False, True),
        ("Max(x, 0)", LINE, True, False),
    ],
)
def test_order_is_preserved_just_by_increasing_functions(function, domain, strictly, holds):
    statement = order_preserved(term(function), "x", span(domain), strictly)
    assert all(at(statement, values) for values in grid(statement)) == holds


def in_the_same_order(case, function, domain):
    context, goal = posed(case)
    return same_order(context, goal, term(function), "x", span(domain), [], search).statement == goal


def test_increasing_function_keeps_and_reflects_order():
    assert in_the_same_order("u < v <=> u**2 < v**2; u >= 0; v >= 0", "x**2", "[0, oo)")


@pytest.mark.parametrize(
    ("case", "function"),
    [
        ("u < v <=> u**2 < v**2; u >= 0", "x**2"),
        ("u < v <=> u**2 < v**2; v >= 0", "x**2"),
        ("u < v <=> u**2 < v; u >= 0; v >= 0", "x**2"),
        ("u < v <=> u**2 > v**2; u >= 0; v >= 0", "x**2"),
        ("u < v and u**2 < v**2; u >= 0; v >= 0", "x**2"),
        ("u < v <=> 1 < 1; u >= 0; v >= 0", "1"),
    ],
)
def test_same_order_needs_both_points_in_the_domain_of_a_strict_rise(case, function):
    with refused():
        in_the_same_order(case, function, "[0, oo)")
