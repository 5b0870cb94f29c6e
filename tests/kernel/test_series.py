import pytest
from kernel.scene import advisor_with, each, errors_of, gets_a_value, resolved

from derivations.kernel.terms import CALCULUS_OPS


@each("""
    Sum(k, (k, 1, n)) = Piecewise((n*(n + 1)/2*Indicator(n >= 1), n in Integers))
    Sum(1, (k, m, 1)) = Piecewise((Max(2 - m, 0), m in Integers))
    Sum(1/c, (k, 1, n)) = Piecewise((n/c, n >= 1), (0, True)); n in Integers
    Sum(q**k, (k, 0, n)) = Piecewise((n + 1, q = 1), ((q**(n + 1) - 1)/(q - 1), True)); n in Integers; n >= 0
    Sum((-1/2)**k, (k, 0, oo)) = 2/3
    Sum(q**k, (k, 0, oo)) = Piecewise((1/(1 - q), q < 1)); q > 0
    Sum(c*q**k, (k, 1, oo)) = Piecewise((c*q/(1 - q), Abs(q) < 1), (0, c = 0))
    Sum(x**(2*k)/factorial(2*k), (k, 1, oo)) = cosh(x) - 1
    Sum((-x)**(2*k + 1)/factorial(2*k + 1), (k, 0, oo)) = -sinh(x)
    Sum((-1)**k*x**(2*k)/factorial(2*k), (k, 0, oo)) = cos(x)
    Sum(c*(-1)**k*x**(2*k + 1)/factorial(2*k + 1), (k, 2, oo)) = c*(sin(x) - x + x**3/6)
    Sum(x**k/factorial(k), (k, 2, oo)) = exp(x) - 1 - x
    Sum(k**2*x**k/factorial(k), (k, 0, oo)) = x*(x + 1)*exp(x)
    Sum(k*binomial(n, k), (k, 0, n)) = n*2**(n - 1); n in Integers; n >= 0
    Sum(binomial(n, k)*(-1)**k, (k, 0, n)) = Indicator(n = 0); n in Integers; n >= 0
    Sum(k, (k, 1, k)) = k*(k + 1)/2; k in Integers; k >= 0
""")
def test_sum_has_this_closed_form(case):
    assert not errors_of(case)


@each("""
    Sum((-1)**k, (k, 0, oo))
    Sum(2**k, (k, 0, oo))
    Sum(q**k, (k, 0, oo)); q <= -1
    Sum((-1)**k*q**k, (k, 0, oo)); q <= -1
    Sum(2**(-k)*k/k, (k, 0, oo))
    Sum(2**(-k)*log(c), (k, 0, oo)); c < 0
    Sum(2**(-k), (k, 1/2, oo))
    Sum(2**(-k), (k, -oo, 0))
    Sum(sin(pi*k/2), (k, 0, oo))
    Sum(1/factorial(k), (k, -1, oo))
    Sum(k**k/factorial(k), (k, 0, oo))
""")
def test_divergent_or_undefined_series_gets_no_value(case):
    assert not gets_a_value(case)


@each("""
    Sum(1/factorial(k)/(k + 1), (k, 0, oo)) = exp(1) - 1
    Sum(Abs(k - 1)/factorial(k), (k, 0, oo)) = 2
    Sum(1/factorial(k)/(k**2 + 1), (k, 0, oo)) = 1.6194800837894073815
    Sum(Indicator(k > 0)/factorial(k), (k, 0, oo)) = exp(1) - 1
    Sum(Abs(x)**k/factorial(k), (k, 0, oo)) = exp(Abs(x))
    Sum(x**k/factorial(2*k), (k, 0, oo)) = Piecewise((cosh(sqrt(x)), x >= 0), (cos(sqrt(-x)), True))
    Sum(k*x**(2*k)/factorial(2*k), (k, 0, oo)) = x*sinh(x)/2
    Sum(Abs(x)*x**k*Abs(x)**k/factorial(2*k + 1), (k, 0, oo)) = Piecewise((sinh(x), x >= 0), (-sin(x), True))
    Sum((k + 1)/factorial(2*k), (k, 0, oo)) = cosh(1) + sinh(1)/2
    Sum(x**(2*k)/factorial(2*k), (k, m, oo)) = cosh(x) - m; m in {0, 1}
    Sum(x**(2*k)/factorial(2*k), (k, 0, n)) = 1 + n*x**2/2; n in {0, 1}
    Sum(Abs(q)**k*q**k, (k, 0, oo)) = Piecewise((1/(1 - q*Abs(q)), Abs(q) < 1))
    Sum(x**k*sign(x)/factorial(k), (k, 0, oo)) = sign(x)*exp(x)
    Sum(x**k/factorial(k), (k, m, oo)) = exp(x) - m; m in {0, 1}
    Sum(binomial(n, k), (k, -1, n)) = 2**n; n in Integers; n >= 0
    Sum(k*binomial(n, k)*x**k, (k, 0, n)) = n*x*(1 + x)**Max(n - 1, 0); n in Integers; n >= 0
    Sum(0*k, (k, 0, -oo)) + Sum(2**(-k), (k, 0, -oo)) = 0
""")
def test_series_beyond_the_rules_is_left_open_or_right(case):
    assert not resolved(case)[1].ops.isdisjoint(CALCULUS_OPS) or not errors_of(case)


@pytest.mark.parametrize(
    "candidate", ["k**2/2", "k*(k + 1)/2", "k*(k - 1)/2*(k - 2)/(k - 2)", "k*(k - 1)/2 + log(-1)", "oo"]
)
def test_antidifference_must_be_defined_and_right_at_every_index(candidate):
    case = "Sum(k, (k, 1, n)); n in Integers; n >= 1"
    assert gets_a_value(case, advisor_with(antidifferences=[candidate, "(k**2 - k)/2"]))
    assert not gets_a_value(case, advisor_with(antidifferences=[candidate]))


def test_telescoping_does_not_pass_over_a_pole():
    advisor = advisor_with(antidifferences=["-1/k"])
    assert not errors_of("Sum(1/(k*(k + 1)), (k, 1, oo)) = 1", advisor)
    assert not gets_a_value("Sum(1/(k*(k + 1)), (k, -3, oo))", advisor_with(antidifferences=["-1/k"]))
