import pytest
from kernel.scene import each, hurried, verdict


@pytest.mark.parametrize("assumption", ["x = 0", "x in Integers", "x**2 <= 0"])
def test_antiderivatives_are_not_compared_at_isolated_points(assumption):
    assert hurried(f"Integral(cos(pi*x)**2, x) = x; {assumption}") == "undecided"


@each("""
    Integral(1, x) = x + sign(x)
    Integral(0, x) = floor(x)
    Integral(Piecewise((1, x <= 1), (2, True)), x) = Piecewise((x, x <= 1), (2*x, True))
    Integral(1, x) + Indicator(x > a) = x
    Integral(1, x) = x + sign(x); x >= 0
    Integral(1, x) = x + 0**(x**2)
    Integral(Piecewise((-1/x**2, x > 0), (0, True)), x) = Piecewise((1/x, x > 0), (0, True))
""")
def test_an_antiderivative_that_jumps_is_refuted(case):
    assert "jumps" in verdict(case).reason


@each("""
    Integral(Piecewise((1, x <= 1), (2, True)), x) = Piecewise((x, x <= 1), (2*x - 1, True))
    Integral(abs(x), x) = x**2*sign(x)/2
    Integral(1/x, x) = log(abs(x)) + sign(x)
    Integral(1, x) = x + sign(x); x > 0
    Integral(f'(x), x) = f(x)
""")
def test_an_antiderivative_need_only_be_continuous_where_the_integrand_lives(case):
    assert verdict(case).status == "proved"
