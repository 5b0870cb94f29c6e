import pytest
from kernel.scene import advisor_with, each, errors_of, gets_a_value, resolved, verdict

from derivations.kernel.integrals import total
from derivations.kernel.terms import CALCULUS_OPS, INFINITY, UNDEFINED


@each("""
    Integral(1, (x, a, b)) = b - a
    Integral(Abs(x), (x, 0, a)) = a*Abs(a)/2
    Integral(Abs(x - a), (x, 0, 1)) = (a*Abs(a) + (1 - a)*Abs(1 - a))/2
    Integral(sign(x*(x - 1)), (x, -1, 2)) = 1
    Integral(x/x, (x, -1, 1)) = 2
    Integral(Abs(x)**(-1/2), (x, 0, 1)) = 2
    Integral(exp(-x**2), (x, oo, -oo)) = -sqrt(pi)
    Integral(x, (x, 0, x)) = x**2/2
    Integral(1/c, (x, 0, 1)) = 1/c
    Integral(0, (x, 0, 1/c)) = 0/c
    Integral(1/x, (x, 0, 0)) = 0
    Integral(1, (x, 1/c, 1/c)) = 0/c
    Integral(x**a, (x, 0, 1)) = Piecewise((1/(a + 1), a > -1))
    Integral(exp(-a*x), (x, 0, oo)) = Piecewise((1/a, a > 0))
    Integral(c/x, (x, 0, 1)) = Piecewise((0, c = 0))
    Integral(x**(a - 1)*exp(-b*x), (x, 0, oo)) = Piecewise((gamma(a)/b**a, a > 0 and b > 0))
    Integral(x**(a - 1)*(1 - x)**(b - 1), (x, 0, 1)) = Piecewise((beta(a, b), a > 0 and b > 0))
    Integral(exp(-x), (x, 1, oo)) = exp(-1)
    Integral(x, (x, 0, 2)) = 2
    Integral(x*exp(-x**2), (x, 0, oo)) = 1/2
""")
def test_integral_has_this_value(case):
    assert not errors_of(case)


@each("""
    Integral(1/x, (x, -1, 1))
    Integral(1/x**2, (x, -1, 1))
    Integral(x, (x, -oo, oo))
    Integral(1, (x, oo, oo))
    Integral(sin(x), (x, 0, oo))
    Integral(1/cos(x)**2, (x, 0, pi))
    Integral(sqrt(x)**2, (x, -1, 1))
    Integral(0*log(x), (x, -1, 1))
    Integral((-1)**x, (x, 0, 2))
    Integral(1/(x - a), (x, 0, 1)); 0 < a < 1
""")
def test_divergent_or_undefined_integral_gets_no_value(case):
    assert not gets_a_value(case)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Integral(1/x**2, (x, -1, 1)) = oo", "proved"),
        ("Integral(1/x, (x, 1, 0)) = -oo", "proved"),
        ("Integral(-1/x, (x, 0, 1)) = -oo", "proved"),
        ("Integral(1/x, (x, -1, 1)) = oo", "refuted"),
        ("Integral(1/x, (x, -1, 1)) = -oo", "refuted"),
        ("Integral(1/x, (x, 1, -1)) < oo", "refuted"),
    ],
)
def test_integral_is_infinite_only_if_no_part_diverges_the_other_way(claim, status):
    assert verdict(claim).status == status


@pytest.mark.parametrize(
    "candidate", ["x", "-atan(1/x)", "atan(x) + sign(x)", "atan(x) + floor(x)", "atan(x) + log(-1)", "oo"]
)
def test_antiderivative_must_be_smooth_and_right_throughout(candidate):
    case = "Integral(1/(1 + x**2), (x, -1, 1))"
    assert not errors_of(f"{case} = pi/2", advisor_with(antiderivatives=[candidate, "atan(x)"]))
    assert not gets_a_value(case, advisor_with(antiderivatives=[candidate]))


@pytest.mark.parametrize("roots", [(), ("1/2",), ("5", "-5"), ("x",), ("1/0",), ("oo",)], ids=str)
def test_pole_that_the_advisor_misses_is_not_integrated_over(roots):
    advisor = advisor_with(roots=roots, antiderivatives=["-1/x"])
    assert not gets_a_value("Integral(1/x**2, (x, -1, 1))", advisor)


def test_breaks_are_sorted_and_those_outside_the_range_ignored():
    advisor = advisor_with(roots=["5", "1/2", "0", "-5", "0*2"])
    assert not errors_of("Integral(Abs(x)*Indicator(x**2 < 9), (x, -1, 2)) = 5/2", advisor)


@each("""
    Integral(floor(x), (x, 0, 3)) = 3
    Integral(floor(2*x), (x, 0, 1)) = 1/2
    Integral(Indicator(sin(4*x) > 0), (x, 0, 1)) = pi/4
    Integral(1/(2 + cos(x)), (x, 0, 2*pi)) = 2*pi/sqrt(3)
""")
def test_integral_beyond_the_rules_is_left_open_or_right(case):
    assert not resolved(case)[1].ops.isdisjoint(CALCULUS_OPS) or not errors_of(case)


def test_undefined_part_outweighs_an_infinite_one():
    assert total([INFINITY, UNDEFINED]) == UNDEFINED
