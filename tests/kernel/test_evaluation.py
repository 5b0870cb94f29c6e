import pytest
from flint import arb, fmpq
from kernel.scene import at, each, is_close, new_session, term

from derivations.kernel.evaluation import (
    ANY_SIGN,
    NEGATIVE,
    NIL,
    POSITIVE,
    Unknown,
    possible_signs,
    precision,
)
from derivations.kernel.quadrature import IntegratingEvaluator
from derivations.kernel.session import Exhausted


@each("""
    0**0 = 1
    0**(1/2) = 0
    0**pi = 0
    (-2)**(-3) = -1/8
    (8/27)**(2/3) = 4/9
    Sum(1/0, (k, 1, 0)) = 0
    Product(k, (k, 3, 1)) = 1
    Sum(k, (k, -1, 3)) = 5
    1/0 > 0 or 1 > 0
    not (1/0 > 0 and 1 < 0)
    0 > 1 => 1/0 > 0
    not pi in Integers
    not 1/2 in Integers
    2**(1/2) > 1.414
    (1/2)**(1/2) < 0.708
    exp(10**(-30)) > 1
""")
def test_is_true(case):
    assert at(term(case), {}) is True


@each("""
    1/0
    0**(-1)
    0**(-1/2)
    0**(-pi)
    (-8)**(1/3)
    (-1)**pi
    0*log(0)
    Sum(1, (k, 1/2, 2))
    Sum(1, (k, 1, pi))
    Piecewise((1, 0 > 1))
    1/0 > 0 or 1 < 0
""")
def test_is_undefined(case):
    assert at(term(case), {}) is None


@each("""
    sin(pi) = 0
    sin(pi) != 0
    sin(pi) >= 0
    sin(pi) < 0 or 1/0 > 0
    1/0 > 0 or sin(pi) < 0
    1/sin(pi)
    sin(pi)**(-1)
    sin(pi)**(1/2)
    0**sin(pi)
    (-1)**(1 + sin(pi))
    log(sin(pi))
    sin(pi) in Integers
    floor(sin(pi)) = 0
    exp(exp(exp(exp(100)))) - 1 > 0
    x > 0
    f(0)
    limit(x, x, 0)
    Sum(1, (k, 1, 10**12))
    binomial(-1, -1)
""")
def test_a_ball_that_allows_both_answers_gives_neither(case):
    with pytest.raises(Unknown):
        at(term(case), {})


def test_possible_signs_leave_out_only_what_a_ball_excludes():
    from_zero = arb(1, 1).nonnegative_part()
    assert possible_signs(arb(0, 1)) == ANY_SIGN
    assert possible_signs(from_zero) == NIL | POSITIVE
    assert possible_signs(-from_zero) == NIL | NEGATIVE
    assert possible_signs(arb(0)) == possible_signs(fmpq(0)) == NIL


def test_a_power_of_a_ball_around_zero_is_a_ball():
    assert at(term("x**2 < 5"), {"x": arb(0, 2)})


def integrated(text, session=None):
    with precision(64):
        return IntegratingEvaluator({}, session or new_session()).value(term(text))


@pytest.mark.parametrize(
    ("integral", "value"),
    [
        ("Integral(x**x, (x, 1, 2))", 2.0504462345347313),
        ("Integral(1/x**2, (x, -1, -2))", -0.5),
        ("Integral(x**(-2), (x, 1, 2))", 0.5),
        ("Integral(Abs(x), (x, -2, -1))", 1.5),
        ("Integral(tanh(x) + atan(x) + asin(x), (x, -1/2, 1/2))", 0),
        ("Integral(log(x)*sqrt(x)/x**(1/2), (x, 1, exp(1)))", 1),
    ],
)
def test_quadrature_encloses_the_value(integral, value):
    assert is_close(integrated(integral), value)


def test_quadrature_is_right_across_a_kink_and_past_a_branch_point():
    assert integrated("Integral(atan(x), (x, -20, 30))").overlaps(
        at(term("30*atan(30) - 20*atan(20) - log(901/401)/2"), {})
    )


@each("""
    Integral(1/x, (x, -1, 2))
    Integral(0/x, (x, -1, 2))
    Integral((1/x)**0, (x, -1, 2))
    Integral(log(x), (x, -2, -1))
    Integral(x**(1/2), (x, -2, -1))
    Integral(asin(x), (x, 2, 3))
    Integral(loggamma(x), (x, -7/4, -5/4))
    Integral(Abs(x), (x, -1, 2))
    Integral(floor(x), (x, 0, 2))
    Integral(sign(x), (x, -1, 2))
    Integral(exp(-x), (x, 0, oo))
    limit(x, x, 1)
""")
def test_quadrature_gives_nothing_unless_the_integrand_is_real_and_analytic(case):
    with pytest.raises(Unknown):
        integrated(case)


def test_the_time_limit_is_not_swallowed_by_quadrature():
    session = new_session()
    calls = iter(range(3))

    def spend(_work):
        if next(calls, None) is None:
            raise session.out_of_time()

    session.spend = spend
    with pytest.raises(Exhausted):
        integrated("Integral(exp(x), (x, 0, 1))", session)
