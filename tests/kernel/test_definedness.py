from flint import fmpq
from kernel.scene import at, each, given, grid, is_close, term

from derivations.kernel.definedness import conditions, continuity, is_finite, smoothness
from derivations.kernel.differentiation import derivative
from derivations.kernel.terms import FALSE, UNDEFINED, all_of, bind, cases

X = frozenset("x")
STEP = fmpq(1, 10**15)

TERMS = """
    x/y
    1/(1/x)
    0*log(x)
    x**y
    x**2 + x**(-1)
    x**0 + y**(1/2)
    x**(-1/2)
    x**(3/2)
    (-1)**x
    0**x
    2**x
    x/(1/0)
    log(0) + x
    log(-1) + x
    sqrt(0)*x
    Abs(x)*Max(x, y)
    floor(x) + sign(y*x)
    acosh(x) + asin(y)
    logit(x/2)
    Sum(1/(k - x), (k, 1, y))
    Sum(Abs(k - x), (k, 1, 2))
    Sum(x, (k, 1/2, 2))
    Sum(1, (k, 1, x))
    Sum(k*y, (y, 1, y))*x
    Sum(x**2, (x, 1, 2))*x
    Product(x - k, (k, 1, 2))
    Piecewise((1/x, y > 0))
    Piecewise((x, log(x) >= 0))
    Piecewise((x, x > 0 and 1/y > 0), (1/x, y = 0))
    Piecewise((log(x), x > 0), (1/x, sqrt(y) > 1), (sqrt(-x - 1), True))
    Piecewise((1, x in Integers), (x, True))
    Piecewise((x, x >= y), (2*x + 1, True))
"""
FORMULAS = """
    x <= 0 or log(x) > 1/y
    1/x > 0 or 1/y > 0
    1/x > 0 and 1/y > 0
    1/x > 0 and log(x*y) + 1/x > 0
    1/x > 0 => log(y) > 0
    1/x > 0 <=> y > 0
    not 1/x in Integers
"""


def in_order(formulas, values):
    """Whether all are true. Each one that is reached must be defined."""
    for formula in formulas:
        truth = at(formula, values)
        assert truth is not None, (formula, values)
        if not truth:
            return False
    return True


@each(TERMS.rstrip() + FORMULAS)
def test_conditions_hold_exactly_where_evaluation_succeeds(case):
    item = term(case)
    for values in grid(item):
        assert spelled_out(conditions(item), values) == (at(item, values) is not None), values


def spelled_out(formulas, values):
    """As `in_order`, with each statement about all indices checked at the integers of the grid."""
    for formula in formulas:
        points = [{**values, formula.data: fmpq(k)} for k in range(-3, 4)] if formula.op == "forall" else []
        if not (
            all(at(formula.args[0], point) for point in points) if points else in_order([formula], values)
        ):
            return False
    return True


@each(TERMS)
def test_where_it_is_called_smooth_the_formal_derivative_is_the_slope_on_both_sides(case):
    item = term(case)
    for values in grid(item):
        if spelled_out(smoothness(item, X), values):
            for step in (STEP, -STEP):
                rise = at(term(f"(({case}) - before)/step"), moved(values, step, at(item, values)))
                assert is_close(at(derivative(item, "x"), values), rise, 1e-6), values


def moved(values, step, before):
    return {**values, "x": values["x"] + step, "before": before, "step": step}


@each(TERMS)
def test_where_it_is_called_continuous_it_does_not_jump(case):
    item = term(case)
    for values in grid(item):
        if at(item, values) is not None and at(all_of(*continuity(item, "x")), values):
            for step in (STEP, -STEP):
                nearby = at(item, {**values, "x": values["x"] + step})
                assert nearby is None or is_close(nearby, at(item, values), 1e-6), values


@each("""
    limit(x*t, t, 0)
    Sum(x**k, (k, 0, oo))
    Integral(exp(-x*t), (t, 0, oo))
    Integral(f(x*t), (t, 0, 1))
    trigamma(x)
""")
def test_no_rule_differentiates_through(case):
    assert FALSE in smoothness(term(case), X)


@each("""
    Integral(1/(t - x), (t, 0, 1)); x >= 1
    Integral(Abs(t), (t, -1, x)); x > 1
    Integral(t, (t, 0, Abs(x))); x = 0
    Integral(Abs(x), (x, -1, x)); x > 1
""")
def test_leibniz_rule_needs_smooth_bounds_and_an_integrand_that_is_smooth_up_to_them(case):
    integral, premise = case.split(";")
    context = given(premise)
    assert not all(context.session.advisor.search(context, c, 0) for c in smoothness(term(integral), X))


def test_calculus_needs_defined_bounds_and_a_value():
    assert conditions(term("Integral(t, (t, 0, 1/x))"))[0] == term("x != 0")
    assert conditions(term("Sum(1/k**2, (k, n, oo))"))[0] == term("n in Integers")
    assert [part.op for part in conditions(term("diff(log(x), x)"))] == [">", "exists"]


def test_an_unknown_function_is_smooth_only_where_it_is_differentiable():
    assert [part.data for part in smoothness(term("f(2*x)"), X)] == [("f", 1)]
    assert continuity(term("f(x)"), "x") == (FALSE,)


def test_infinity_may_only_be_a_whole_bound():
    assert is_finite(term("1 + Integral(exp(x), (x, -oo, 0))"))
    for text in ("oo", "-oo", "1/oo", "Integral(x, (x, 0, oo + 1))", "Integral(oo, (x, 0, 1))"):
        assert not is_finite(term(text))


def test_cases_without_a_branch_are_defined_nowhere():
    assert conditions(UNDEFINED) == (FALSE,)


def test_a_quantified_condition_may_change_anywhere():
    assert FALSE in smoothness(cases((term("1"), bind("forall", "k", term("k**2 + 1 > x")))), X)


@each("""
    binomial(sqrt(x), 0); x = 0
    loggamma(x); x = -3/2
""")
def test_a_call_is_not_smooth_where_only_its_definition_is(case):
    text, premise = case.split(";")
    assert not given(premise).shows(all_of(*smoothness(term(text), X)), 2)
