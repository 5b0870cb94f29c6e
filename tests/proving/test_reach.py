"""Claims of each kind that the prover is meant to decide. benchmarks/claims_reach.txt has many more."""

import pytest

import derivations as dv

PROVED, PROVIDED, REFUTED = ("proved", False), ("proved", True), ("refuted", False)
COUNT, INDEX = ["n in Integers", "n >= 1"], ["l in Integers", "1 <= l <= n"]


def cases(*rows):
    return pytest.mark.parametrize(("expected", "claim", "assume"), rows, ids=[row[1] for row in rows])


def outcome(claim, assume):
    """The status, and whether anything is provided."""
    verdict = dv.prove(claim, assume, timeout=300)
    return verdict.status, bool(verdict.provided)


@cases(
    (PROVED, "a**3 + b**3 + c**3 = 3*a*b*c", ["a+b+c = 0"]),
    (PROVED, "x**5 = 5*x + 3", ["x**2 = x+1"]),
    (PROVED, "1/(1+a+a*b) + 1/(1+b+b*c) + 1/(1+c+c*a) = 1", ["a*b*c = 1", "a > 0", "b > 0", "c > 0"]),
    (REFUTED, "x**4 + y**4 = 1", ["x**2+y**2 = 1"]),
    (REFUTED, "a/b = (a+c)/(b+d)", ["b > 0", "d > 0"]),
    (PROVED, "x**3 + 1/x**3 = 18", ["x + 1/x = 3"]),
)
def test_rational_functions_are_decided_also_under_equations(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "log(sigmoid(x)) = -softplus(-x)", []),
    (PROVED, "acosh(cosh(x)) = Abs(x)", []),
    (REFUTED, "acosh(cosh(x)) = x", []),
    (PROVED, "atanh(a)+atanh(b) = atanh((a+b)/(1+a*b))", ["-1 < a < 1", "-1 < b < 1"]),
    (PROVED, "6**x = 2**x*3**x", []),
    (PROVED, "log(3+2*sqrt(2)) = 2*log(1+sqrt(2))", []),
    (PROVED, "p**y*(1-p)**(1-y) = (1-p)*exp(y*log(p/(1-p)))", ["0 < p < 1"]),
    (REFUTED, "log(1+x) = x - x**2/2", ["0 < x < 1/10**6"]),
)
def test_exp_log_and_hyperbolic_functions_and_their_inverses_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "sqrt(5+2*sqrt(6)) = sqrt(2)+sqrt(3)", []),
    (PROVED, "cbrt(2+sqrt(5)) + cbrt(2-sqrt(5)) = 1", []),
    (PROVED, "((3+2*5**(1/4))/(3-2*5**(1/4)))**(1/4) = (5**(1/4)+1)/(5**(1/4)-1)", []),
    (PROVED, "sqrt(x+2*sqrt(x-1)) + sqrt(x-2*sqrt(x-1)) = 2", ["1 <= x <= 2"]),
    (PROVIDED, "x**(a+b) = x**a*x**b", []),
    (PROVED, "(-1)**(n*(n+1)) = 1", ["n in Integers"]),
    (REFUTED, "sqrt(x**2*y) = x*sqrt(y)", ["y > 0"]),
    (REFUTED, "(-8)**(1/3) = -2", []),
    (REFUTED, "0**x = 0", []),
)
def test_roots_and_symbolic_powers_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "Max(a, Min(b, c)) = Min(Max(a, b), Max(a, c))", []),
    (PROVED, "Min(Max(x, a), b) = Max(Min(x, b), a)", ["a <= b"]),
    (REFUTED, "Min(Max(x, a), b) = Max(Min(x, b), a)", []),
    (PROVED, "sign(log(p/(1-p))) = sign(2*p-1)", ["0 < p < 1"]),
    (REFUTED, "sign(x)**2 = 1", []),
    (REFUTED, "Indicator(x>=y)+Indicator(y>=x) = 1", []),
    (PROVED, "Max(t*u, (t-1)*u) = u*(t - Indicator(u<0))", []),
)
def test_piecewise_functions_are_decided_with_their_ties(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "sin(3*x) = 3*sin(x)-4*sin(x)**3", []),
    (PROVED, "cos(pi/7)*cos(2*pi/7)*cos(3*pi/7) = 1/8", []),
    (PROVED, "4*atan(1/5)-atan(1/239) = pi/4", []),
    (PROVED, "atan(x)+atan(1/x) = pi/2", ["x > 0"]),
    (REFUTED, "asin(sin(x)) = x", []),
    (REFUTED, "asin(2*x/(1+x**2)) = 2*atan(x)", []),
    (PROVED, "cos(n*pi) = (-1)**n", ["n in Integers"]),
)
def test_trigonometric_functions_and_their_inverses_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "Phi(x)+Phi(-x) = 1", []),
    (PROVED, "gamma(x+2) = x*(x+1)*gamma(x)", ["x > 0"]),
    (PROVED, "digamma(x+1) = digamma(x)+1/x", ["x > 0"]),
    (
        PROVED,
        "binomial(n, k) = binomial(n-1, k-1)+binomial(n-1, k)",
        ["n in Integers", "k in Integers", "1 <= k <= n"],
    ),
    (PROVED, "gamma(x)*gamma(x+1/2) = 2**(1-2*x)*sqrt(pi)*gamma(2*x)", ["x > 0"]),
    (REFUTED, "factorial(2*n) = 2*factorial(n)", ["n in Integers", "n >= 1"]),
    (REFUTED, "Phi(x) = 1", ["x > 40"]),
)
def test_special_functions_are_decided_with_their_recurrences(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "a/(b+c)+b/(a+c)+c/(a+b) >= 3/2", ["a > 0", "b > 0", "c > 0"]),
    (PROVED, "(a*x+b*y+c*z)**2 <= (a**2+b**2+c**2)*(x**2+y**2+z**2)", []),
    (PROVED, "a**4+b**4+c**4+d**4 >= 4*a*b*c*d", []),
    (REFUTED, "x**4*y**2+x**2*y**4-3*x**2*y**2+1 > 0", []),
    (REFUTED, "(x*y-1)**2+x**2 >= 10**(-20)", []),
)
def test_polynomial_inequalities_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "log(x) <= x-1", ["x > 0"]),
    (PROVED, "exp(t*a+(1-t)*b) <= t*exp(a)+(1-t)*exp(b)", ["0 <= t <= 1"]),
    (PROVED, "log(1+exp(-x))/log(2) >= Indicator(x<=0)", []),
    (PROVED, "log(1-p+p*exp(t))-p*t <= t**2/8", ["0 <= p <= 1"]),
    (PROVED, "(1+x)*log(1+x)-x >= x**2/(2+2*x/3)", ["x >= 0"]),
    (PROVED, "1-Phi(x) <= exp(-x**2/2)/2", ["x >= 0"]),
    (REFUTED, "cosh(x) <= exp(0.49999*x**2)", []),
    (REFUTED, "log(1+x) >= x-x**2", ["x >= -0.7"]),
    (REFUTED, "x*log(x) > -exp(-1)", ["x > 0"]),
)
def test_the_inequalities_of_learning_theory_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVIDED, "diff(f(x)*g(x), x) = diff(f(x), x)*g(x)+f(x)*diff(g(x), x)", []),
    (REFUTED, "diff(f(x)*g(x), x) = diff(f(x), x)*diff(g(x), x)", []),
    (PROVED, "diff(x**x, x) = x**x*(log(x)+1)", ["x > 0"]),
    (PROVED, "diff(Max(0, 1-x)**2, x) = -2*Max(0, 1-x)", []),
    (PROVIDED, "diff(log(Abs(x)), x) = 1/x", []),
    (PROVED, "diff(Integral(exp(-t**2), (t, 0, x**2)), x) = 2*x*exp(-x**4)", []),
)
def test_derivatives_are_decided_also_of_unknown_functions(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "limit((1+x/n)**n, n, oo) = exp(x)", []),
    (PROVED, "limit(log(exp(a*t)+exp(b*t))/t, t, oo) = Max(a, b)", []),
    (PROVIDED, "limit((a**x-1)/x, x, 0) = log(a)", []),
    (REFUTED, "limit(Abs(x)/x, x, 0) = 1", []),
    (REFUTED, "limit(x**t, t, oo) = 0", ["0 <= x <= 1"]),
)
def test_limits_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "Integral(x**2*exp(-(x-m)**2/(2*s**2))/(s*sqrt(2*pi)), (x, -oo, oo)) = m**2+s**2", ["s > 0"]),
    (PROVED, "Integral(x**(-a-1)*exp(-b/x), (x, 0, oo)) = gamma(a)/b**a", ["a > 0", "b > 0"]),
    (
        PROVED,
        "Integral((1+x**2/v)**(-(v+1)/2), (x, -oo, oo)) = sqrt(v*pi)*gamma(v/2)/gamma((v+1)/2)",
        ["v > 0"],
    ),
    (PROVED, "Integral(exp(-a*x)*cos(b*x), (x, 0, oo)) = a/(a**2+b**2)", ["a > 0"]),
    (PROVED, "Integral(log(x)/sqrt(x), (x, 0, 1)) = -4", []),
    (PROVIDED, "Integral(x**(-a), (x, 1, oo)) = 1/(a-1)", []),
    (PROVED, "Integral(exp(-x**4), (x, 0, 1)) < 0.85", []),
    (
        PROVIDED,
        "Integral(a*f(x)+g(x), (x, 0, 1)) = a*Integral(f(x), (x, 0, 1))+Integral(g(x), (x, 0, 1))",
        [],
    ),
    (
        PROVIDED,
        "Integral((x-m)**2*f(x), (x, -oo, oo)) = Integral(x**2*f(x), (x, -oo, oo))-m**2",
        ["Integral(f(x),(x,-oo,oo)) = 1", "Integral(x*f(x),(x,-oo,oo)) = m"],
    ),
    (
        PROVIDED,
        "Integral(a*f(x)+g(x), (x, 0, 1)) = a*Integral(f(x), (x, 0, 1))+Integral(g(x), (x, 0, 1))",
        [],
    ),
    (REFUTED, "Integral(f(x)*g(x), (x, 0, 1)) = Integral(f(x), (x, 0, 1))*Integral(g(x), (x, 0, 1))", []),
    (REFUTED, "Integral(1/x**2, (x, -1, 1)) = -2", []),
    (PROVED, "Integral(x*exp(x), x) = (x-1)*exp(x)", []),
    (REFUTED, "Integral(log(x), x) = x*log(x)", []),
)
def test_integrals_and_antiderivatives_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "Sum(k**3, (k, 1, n)) = Sum(k, (k, 1, n))**2", ["n in Integers", "n >= 0"]),
    (PROVIDED, "Sum(x**k, (k, 0, oo)) = 1/(1-x)", []),
    (
        PROVED,
        "Sum((x[i]-Sum(x[j], (j, 1, n))/n)**2, (i, 1, n))"
        " = Sum(x[i]**2, (i, 1, n))-Sum(x[i], (i, 1, n))**2/n",
        ["n in Integers", "n >= 1"],
    ),
    (PROVED, "Sum(x[i+1]-x[i], (i, 1, n)) = x[n+1]-x[1]", ["n in Integers", "n >= 0"]),
    (PROVED, "Sum(x[n+1-i], (i, 1, n)) = Sum(x[i], (i, 1, n))", ["n in Integers", "n >= 1"]),
    (
        PROVED,
        "log(Product(p**y[i]*(1-p)**(1-y[i]), (i, 1, n)))"
        " = Sum(y[i], (i, 1, n))*log(p)+(n-Sum(y[i], (i, 1, n)))*log(1-p)",
        ["n in Integers", "n >= 1", "0 < p < 1"],
    ),
    (PROVED, "log(Sum(exp(z[i]), (i, 1, n))) >= z[k]", ["n in Integers", "k in Integers", "1 <= k <= n"]),
    (PROVED, "Sum(x[i], (i, 1, n)) <= n*M", ["n in Integers", "n >= 1", "x[i] <= M"]),
    (
        PROVED,
        "-Sum(p[i]*log(p[i]), (i, 1, n)) <= log(n)",
        ["n in Integers", "n >= 1", "p[i] > 0", "Sum(p[i],(i,1,n)) = 1"],
    ),
    (PROVED, "Product(1+1/k, (k, 1, n)) = n+1", ["n in Integers", "n >= 1"]),
    (
        PROVED,
        "Sum(Indicator(i<=m)*x[i], (i, 1, n)) = Sum(x[i], (i, 1, m))",
        ["n in Integers", "m in Integers", "1 <= m <= n"],
    ),
    (
        REFUTED,
        "Sum(x[i]*y[i], (i, 1, n)) = Sum(x[i], (i, 1, n))*Sum(y[i], (i, 1, n))",
        ["n in Integers", "n >= 1"],
    ),
    (REFUTED, "Sum(Indicator(k=l)*p[k], (k, 1, n)) = p[l]", ["n in Integers", "l >= 1", "n >= 1"]),
    (PROVED, "Sum(Indicator(k=l)*p[k], (k, 1, n)) = p[l]", ["n in Integers", "1 <= l <= n"]),
    (REFUTED, "Sum(x[i], (i, 1, n)) <= 6", ["n in Integers", "n >= 1", "0 <= x[i] <= 1"]),
)
def test_sums_and_products_with_symbolic_bounds_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVIDED, "E[(X-E[X])**2] = E[X**2]-E[X]**2", []),
    (PROVIDED, "Var(a*X+b*Y) = a**2*Var(X)+b**2*Var(Y)+2*a*b*Cov(X, Y)", []),
    (REFUTED, "E[X*Y] = E[X]*E[Y]", []),
)
def test_expectation_is_linear_with_variance_and_covariance(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "-p*exp(-F)+(1-p)*exp(F) = 0 => F = log(p/(1-p))/2", ["0 < p < 1"]),
    (PROVED, "x**2 = 4 => x = 2 or x = -2", []),
    (REFUTED, "x*log(x) = 0 => x = 0", []),
    (PROVED, "2**x = 8 => x = 3", []),
    (
        PROVED,
        "diff(Sum((x[i]-m)**2, (i, 1, n)), m) = 0 => m = Sum(x[i], (i, 1, n))/n",
        ["n in Integers", "n >= 1"],
    ),
    (REFUTED, "sin(x) = 0 => x = 0", []),
)
def test_implications_between_equations_are_decided(expected, claim, assume):
    assert outcome(claim, assume) == expected


@cases(
    (PROVED, "Sum(Indicator(k != l)*p[k], (k, 1, n)) = Sum(p[k], (k, 1, n)) - p[l]", [*COUNT, *INDEX]),
    (PROVED, "Sum(Indicator(2*k = 2*l)/k, (k, 1, n)) = 1/l", [*COUNT, *INDEX]),
    (PROVED, "Sum(Indicator(k = n + 1)*p[k], (k, 1, n)) = 0", COUNT),
    (PROVED, "Sum(Indicator(y[k] >= c), (k, 1, n)) + Sum(Indicator(y[k] < c), (k, 1, n)) = n", COUNT),
    (REFUTED, "Sum(Indicator(y[k] >= c), (k, 1, n)) + Sum(Indicator(y[k] <= c), (k, 1, n)) = n", COUNT),
    (REFUTED, "Sum(Indicator(k**2 = l**2)*p[k], (k, -n, n)) = p[l]", [*COUNT, *INDEX]),
)
def test_an_indicator_picks_terms_of_a_sum(expected, claim, assume):
    assert outcome(claim, assume) == expected
