from kernel.scene import each, errors_of, gets_a_value, given, refused, resolved, term

from derivations.kernel.limits import one_sided_limit
from derivations.kernel.terms import CALCULUS_OPS, INFINITY, ZERO, call


@each("""
    limit(sin(x)/x, x, 0) = 1
    limit((1 - cos(x))/x**2, x, 0) = 1/2
    limit(x**x, x, 0, '+') = 1
    limit(0**x, x, 0, '+') = 0
    limit((x - x)**(x - x), x, 0) = 1
    limit(sign(x), x, 0, '-') = -1
    limit(x*exp(x), x, -oo) = 0
    limit(sqrt(x**2 + x) + x, x, -oo) = -1/2
    limit(x**(-3)*x**3, x, -oo) = 1
    limit((1 + a/x)**x, x, oo) = exp(a)
    limit(exp(x + exp(-x)) - exp(x), x, oo) = 1
    limit(log(2*x + 1) - log(x), x, oo) = log(2)
    limit(x*exp(x**2)*erfc(x), x, oo) = 1/sqrt(pi)
    limit(atan(x), x, -oo) = -pi/2
    limit(sin(x)/x, x, oo) = 0
    limit(gamma(x + 1/2)/gamma(x)/sqrt(x), x, oo) = 1
    limit((x + 1)*gamma(x), x, -1) = -1
    limit(acos(1 - x)/sqrt(x), x, 0, '+') = sqrt(2)
    limit(floor(x)/x, x, oo) = 1
    limit(floor(1 - x**2), x, 0) = 0
    limit(floor(1 + x - x), x, 0) = 1
    limit(Indicator(x in Integers), x, 0) = 0
    limit(Indicator(x > 1 and not x < 2), x, oo) = 1
    limit(Indicator(x > 1 and x < 2), x, oo) = 0
    limit(Indicator(x < 1 or x > 2), x, oo) = 1
    limit(x, x, x + 1) = x + 1
    limit(limit(x/(x + y), y, 0), x, 0) = 1
""")
def test_limit_has_this_value(case):
    assert not errors_of(case)


@each("""
    limit(floor(x), x, a, '-') = ceiling(a) - 1
    limit(floor(x), x, a) = Piecewise((floor(a), a not in Integers))
    limit(exp(-a*x), x, oo) = Piecewise((0, a > 0), (1, a = 0))
    limit(x**a, x, 0, '+') = Piecewise((0, a > 0), (1, a = 0))
    limit(x**a, x, 0, '-') = Piecewise((0, a > 0), (1, a = 0)); a in Integers
    limit((a*x + 1)/(a*x + 2), x, oo) = Piecewise((1/2, a = 0), (1, True))
    limit(atan(a*x), x, oo) = sign(a)*pi/2
    limit(Abs(a*x + 1)/x, x, oo) = Abs(a)
    limit(Piecewise((a, x > 0), (b, True)), x, 0) = Piecewise((a, a = b))
    limit(Indicator(a > 0)*x, x, 1) = Indicator(a > 0)
    limit(0*log(a)*x, x, 0) = 0*log(a)
    limit(0*x, x, 1/a) = 0/a
    limit(1, x, 1/a) = a/a
    limit(exp(a/x), x, 0) = Piecewise((1, a = 0))
    limit(Piecewise((1, x > 0 or 1/a > 0), (0, True)), x, oo) = 1
""")
def test_limit_follows_each_case_of_its_parameters(case):
    assert not errors_of(case)


@each("""
    limit(sign(x), x, 0)
    limit(1/x, x, 0)
    limit(1/x**2, x, 0)
    limit(x**x, x, 0)
    limit(0**x, x, 0, '-')
    limit(1/(x - x), x, 0)
    limit(sqrt(x), x, 0, '-')
    limit(0*log(x), x, -oo)
    limit(0*loggamma(x), x, -3/2)
    limit(asin(1 + x), x, 0, '+')
    limit(x**a, x, 0, '-'); a = 1/2
    limit(log(x)**0, x, -oo)
    limit(0*1**log(x), x, -oo)
    limit(Piecewise((1, x < 0)), x, oo)
    limit(sin(x), x, oo)
    limit(exp(sin(x)), x, oo)
    limit(atan(sin(x)), x, oo)
    limit(sin(x)/sin(x), x, oo)
    limit(sqrt(sin(x))/x, x, oo)
    limit((-1)**x/x, x, oo)
    limit(x - floor(x), x, oo)
    limit(exp(floor(x) - x), x, oo)
    limit(floor(sin(x)), x, oo)
    limit(1/gamma(x), x, -oo)
    limit(digamma(x)/x, x, -oo)
    limit(x**2*binomial(1/2, x), x, oo)
    limit(Indicator(x in Integers), x, oo)
    limit(Indicator(sin(x) in Integers), x, oo)
    limit(Indicator(x + 1/x in Integers), x, oo)
    limit(Indicator(sin(x) > 0), x, oo)
    limit(Indicator(x > 0 and 1/a > 0), x, oo); a = 0
    limit(f(x), x, 0)
""")
def test_limit_that_does_not_exist_gets_no_value(case):
    assert not gets_a_value(case)


@each("""
    limit(Indicator(1 + x - x in Integers), x, oo) = 1
    limit(Indicator(log(-x) > 0 or x > 0), x, oo) = 1
    limit(Indicator(1/a > 0 or x > 0), x, oo) = 1; a = 0
    limit(Indicator(x*log(a) > 0 or x > 0), x, oo) = 1; a = 0
    limit(x**12*(sin(1/x)**2 + cos(1/x)**2 - 1), x, oo) = 0
    limit(x**6*exp(x**2)*erfc(x)*sqrt(pi) - x**5 + x**3/2 - 3*x/4, x, oo) = 0
    limit(x**4*(digamma(x) - log(x) + 1/(2*x) + 1/(12*x**2)), x, oo) = 1/120
    limit((trigamma(1 + x) - trigamma(1) + 3*x)/x, x, 0) = 0.595886193680811
    limit((digamma(1 + x) - digamma(1) - x*trigamma(1))/x**2, x, 0) = -1.202056903159594
""")
def test_limit_beyond_the_rules_is_left_open_or_right(case):
    assert not resolved(case)[1].ops.isdisjoint(CALCULUS_OPS) or not errors_of(case)


def test_variable_of_a_limit_is_free_in_neither_the_context_nor_the_point():
    for context, point in ((given("x > 0"), ZERO), (given(), term("x"))):
        with refused():
            one_sided_limit(context, term("x"), "x", point, 1)


def test_alternating_sequence_tends_to_zero_only_if_its_size_does():
    assert one_sided_limit(given(), term("(-1/2)**k"), "k", INFINITY, -1, at_integers=True) == ZERO
    with refused():
        one_sided_limit(given(), term("(-1)**k"), "k", INFINITY, -1, at_integers=True)


def test_only_an_odd_function_takes_its_form_at_minus_infinity_from_plus_infinity():
    with refused():
        one_sided_limit(given(), call("rgamma", term("-x")), "x", INFINITY, -1)
