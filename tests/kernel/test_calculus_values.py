import pytest
from kernel.scene import advisor_with, each, errors_of, gets_a_value, refused, resolved, term, verdict

from derivations.elaboration.antiderivatives import up_to_a_constant


@each("""
    diff(Abs(x), x) = x/Abs(x)
    diff(x*Abs(x), x) = 2*Abs(x)
    diff(x*Abs(x), x, 2) = 2*x/Abs(x)
    diff(Max(x, y), x) = Indicator(x > y)*(x - y)/(x - y)
    diff(log(x), x) = 1/sqrt(x)**2
    diff(sqrt(x)**2, x) = sqrt(x)/sqrt(x)
    diff(x**(3/2), x) = 3*x/sqrt(x)/2
    diff(cbrt(x)**3, x) = 1
    diff(x/x, x) = 0/x
    diff(1/y, x) = 0/y
    diff(Piecewise((x, x != 0), (0, True)), x) = 1
    diff(Piecewise((x, x != 0), (1, True)), x) = x/x
    diff(Piecewise((x**2*sin(1/x) + x, x != 0), (0, True)), x) = 1; x = 0
    diff(x*y, x) = y; y = x
    diff(Integral(sign(t), (t, 0, x)), x) = x/Abs(x)
    Subs(diff(x, x), x, 1/y) = y/y
    Sum(diff(Abs(k), k), (k, 1, 3)) = 3
    Sum(diff(Abs(k), k), (k, 0, 3)) = 1/0
    limit(diff(Abs(x), x), x, -1) = -1; x > 0
""")
def test_derivative_is_defined_just_where_the_function_is_differentiable(case):
    assert not errors_of(case)


@each("""
    diff(floor(x), x); x in Integers
    diff(floor(-x**2), x); x = 0
    diff(0**x, x); x = 0
    diff((-1)**x, x)
    diff(x**a, x); x = 0; 0 < a < 1
    diff(cbrt(x), x); x = 0
    diff(acosh(x), x); x = 1
    diff(sqrt(-x**2), x)
    diff(f(sqrt(x)**2), x); x = 0
    diff(Indicator(x in Integers), x); x = 1
    diff(Sum(1, (k, 1, n)), n)
    diff(trigamma(x), x); x = 0
    diff(Integral(exp(t**2)*sign(t), (t, -1, x)), x); x = 0
""")
def test_function_gets_no_derivative_at_a_jump_a_cusp_or_an_edge(case):
    assert not gets_a_value(case)


@pytest.mark.parametrize("roots", [(), ("1",), ("1/0",), ("oo",)], ids=str)
def test_kink_that_the_advisor_misses_stays_unresolved(roots):
    for slope in ("Abs(x)", "x*Abs(x) + x"):
        _, found = resolved(f"diff({slope}, x)", advisor_with(roots=roots))
        assert "diff" in found.ops


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("diff(f(2*x), x) = 2*f'(2*x)", "proved"),
        ("diff(f(2*x), x) = f'(2*x)", "refuted"),
        ("diff(f(x - c), x) = f'(x - c)", "proved"),
        ("diff(f(c - x), x) = f'(c - x)", "refuted"),
        ("diff(f(2*x), x) = f'(0); x = 0", "refuted"),
        ("diff(f(x + 1, x), x) = Subs(diff(f(x + 1, y), x), y, x)", "refuted"),
        ("diff(f(x, x), x) = Subs(diff(f(x, y), x), y, x)", "refuted"),
        ("diff(f(y, x), x) = diff(f(y, x), y)", "refuted"),
        ("diff(f(x), x) = 0; f(x) = 0; constant(x)", "refuted"),
    ],
)
def test_unknown_function_obeys_the_chain_rule(case, status):
    assert verdict(case).status == status


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("-oo < x", "proved"),
        ("oo = -oo", "refuted"),
        ("log(x) < oo; x < 0", "refuted"),
        ("-limit(x, x, oo) = -oo", "proved"),
        ("limit(x, x, oo) = -oo", "refuted"),
        ("limit(sign(x), x, 0) < oo", "refuted"),
        ("limit(x, x, oo) > 0", "undecided"),
        ("limit(x, x, oo) < 0", "refuted"),
        ("Sum(k, (k, 1, oo)) = oo", "proved"),
        ("1 + limit(x, x, oo) = oo", "undecided"),
    ],
)
def test_only_a_whole_side_may_be_infinite(case, status):
    assert verdict(case).status == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("2*Integral(x, x) - Integral(1, x)/c = x**2 - x/c + 7", "proved"),
        ("Integral(1/x, x) = log(Abs(x))", "proved"),
        ("Integral(Abs(x), x) = x**2/2", "refuted"),
    ],
)
def test_antiderivatives_are_equal_up_to_a_constant(claim, status):
    assert verdict(claim).status == status


@each("""
    Integral(1, x) >= x
    Integral(1, x) = Integral(1, y)
    x*Integral(1, x) = x**2/2
    Integral(1, x)/x = log(x)
    1/Integral(1, x) = x
    Integral(1, x)**2 = x
    exp(Integral(0, x)) = x
    Integral(1, x)*Integral(1, x) = x
""")
def test_antiderivative_must_stand_linearly_in_an_equation(case):
    with refused():
        up_to_a_constant(term(case))


def test_integral_without_a_closed_form_is_differentiated_by_its_bound():
    found = verdict("diff(Integral(sin(t)/(1 + t**4), (t, 0, x)), x) = sin(x)/(1 + x**4)")
    assert (found.status, found.provided) == ("proved", ())
