import mpmath
import pytest
from flint import acb, arb
from kernel.scene import each, is_close, new_session, term

from derivations.kernel.evaluation import Unknown, precision
from derivations.kernel.quadrature import IntegratingEvaluator, _NotAnalytic
from derivations.kernel.session import Exhausted


def integrate(text, session=None):
    with precision(64):
        return IntegratingEvaluator({}, session or new_session()).value(term(text))


@pytest.mark.parametrize(
    ("body", "reference"),
    [
        ("exp(x**2)*sin(x) - cos(x)", lambda x: mpmath.exp(x**2) * mpmath.sin(x) - mpmath.cos(x)),
        ("x**x/log(1 + x)", lambda x: x**x / mpmath.log(1 + x)),
        ("Abs(x - 3) + Abs(x)*2 + (x - 3)**(-3)", lambda x: 3 + x + (x - 3) ** -3),
        ("atan(x) + asin(x/3)*erf(x)", lambda x: mpmath.atan(x) + mpmath.asin(x / 3) * mpmath.erf(x)),
        ("gamma(x) + sigmoid(x)", lambda x: mpmath.gamma(x) + mpmath.sigmoid(x)),
    ],
)
def test_ball_agrees_with_ordinary_quadrature(body, reference):
    assert is_close(integrate(f"Integral({body}, (x, 1, 2))"), mpmath.quad(reference, [1, 2]))


@each("""
    Integral(1/(x - 1/3), (x, 0, 1))
    Integral(0/x, (x, -1, 2))
    Integral((1/x)**0, (x, -1, 2))
    Integral(Abs(x), (x, -1, 2))
    Integral(floor(x), (x, 0, 2))
    Integral(floor(x), (x, -1/2, 1/4))
    Integral(log(x - 2), (x, 0, 1))
    Integral((x - 2)**(1/2), (x, 0, 1))
    Integral((x - 2)**x, (x, 0, 1))
    Integral(asin(x + 2), (x, 0, 1))
    Integral(loggamma(x), (x, -7/4, -5/4))
    Integral(x*log(-1), (x, 0, 1))
    Integral((1/(x - x))**0, (x, 0, 1))
    Integral(f(x), (x, 0, 1))
    Integral(exp(-x), (x, 0, oo))
    Integral(x*y, (x, 0, 1))
    limit(x, x, 1)
""")
def test_integrand_that_is_not_real_and_analytic_gets_no_value(case):
    with pytest.raises(Unknown):
        integrate(case)


@pytest.mark.parametrize(
    ("body", "exact"),
    [
        ("Abs(x - 1/3)", 5 / 18),
        ("sign(x - 1/3)", 1 / 3),
        ("floor(3*x)", 1),
        (
            "atan(30*x - 10)",
            float(mpmath.quad(lambda x: mpmath.atan(30 * x - 10), mpmath.linspace(0, 1, 31))),
        ),
    ],
)
def test_kink_jump_or_nearby_cut_gives_no_wrong_ball(body, exact):
    try:
        ball = integrate(f"Integral({body}, (x, 0, 1))")
    except Unknown:
        ball = None
    assert ball is None or abs(float(ball.mid()) - exact) <= float(ball.rad()) + 1e-13


def test_interruption_inside_the_integrand_is_not_taken_for_a_value():
    session = new_session()

    def spend(work):
        if not work:
            raise Exhausted

    session.spend = spend
    with pytest.raises(Exhausted):
        integrate("Integral(x, (x, 0, 1))", session)


def test_ball_that_meets_a_branch_cut_of_atan_is_not_analytic():
    evaluator, on_the_cut = IntegratingEvaluator({}, new_session()), acb(arb(0, 0.1), 2)
    with pytest.raises(_NotAnalytic):
        evaluator._holomorphic(term("atan(x)"), "x", on_the_cut, {})
