import pytest
from flint import fmpq
from kernel.scene import at, each, grid, is_close, term

from derivations.kernel.definedness import smoothness
from derivations.kernel.differentiation import derivative
from derivations.kernel.terms import UNDEFINED, all_of


@each("""
    x*y*x - x/y + y/x + x/(1 + x)
    x**0 + x**3 + x**(-2) + x**(3/2)
    x**y
    y**x + x**x
    exp(x*y)*log(x)
    Abs(x - y) + Max(x, 1) + cbrt(x)
    Piecewise((x**2, x > y), (-x, x > 0), (1, True))
    floor(x)*x
""")
def test_formal_derivative_is_the_slope_wherever_the_term_is_smooth(case):
    item, step = term(case), fmpq(1, 10**9)
    smooth = [values for values in grid(item) if at(all_of(*smoothness(item, frozenset("x"))), values)]
    assert smooth
    for values in smooth:
        above, below = (at(item, {**values, "x": values["x"] + shift}) for shift in (step, -step))
        assert is_close((above - below) / (2 * step), at(derivative(item, "x"), values), 1e-8), values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f(x)", "f'(x)"),
        ("f'(2*x)", "f''(2*x)*2"),
        ("Integral(y, (y, 0, x))", "x"),
        ("Integral(y, (y, x, 0))", "-x"),
        ("Integral(x, (x, 0, x))", "x"),
        ("Integral(x*y, (y, 0, 1))", "Integral(y, (y, 0, 1))"),
    ],
)
def test_chain_rule_and_leibniz_rule(text, expected):
    assert derivative(term(text), "x") == term(expected)


@pytest.mark.parametrize("text", ["trigamma(x)", "limit(x*y, y, 0)"])
def test_term_without_a_rule_has_no_formal_derivative(text):
    assert derivative(term(text), "x") == UNDEFINED
