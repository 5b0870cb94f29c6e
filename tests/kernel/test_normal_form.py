from kernel.scene import at, each, given, grid, is_close, posed, term

from derivations.kernel.terms import all_of


@each("""
    (x**2 - 1)/(x - 1) = x + 1
    log(x*y) = log(Abs(x)) + log(Abs(y))
    exp(log(x)/2) = sqrt(x)
    sqrt(x**2) = Abs(x)
    sqrt(x**2) = -x; x <= 0
    x**(1/2)*x**(1/3) = x**(5/6)
    exp(x/2)**2*exp(x/3)**3 = exp(2*x)
    log(12) = 2*log(2) + log(3)
    (x**a)**b = x**(a*b); x > 0
    Max(x, y) + Min(x, y) = x + y
    sin(3*x) = 3*sin(x) - 4*sin(x)**3
    sin(pi*n) = 0; n in Integers
    cos(pi*n)**2 = 1; n in Integers
    cos(pi/7) - cos(2*pi/7) + cos(3*pi/7) = 1/2
    sin(atan(x)) = x/sqrt(1 + x**2)
    asin(-x) = -asin(x)
    Phi(sqrt(2)*erfinv(1 - 2*p)) = 1 - p
    erfinv(-erf(x)) = -x
    gamma(x + 2) = x*(x + 1)*gamma(x)
    digamma(x + 1) - digamma(x) = 1/x
    floor(x + n) = floor(x) + n; n in Integers
    a*p + a*q = a; p + q = 1
    f(x + x) = f(2*x)
    Sum(2*a[k] + c, (k, 1, n)) = 2*Sum(a[j], (j, 1, n)) + n*c; n >= 1
    Sum(a[k + 1], (k, 0, n - 1)) = Sum(a[k], (k, 1, n)); n >= 1
    Sum(a[k], (k, 1, n)) = 0; n <= 0
    Product(c*exp(a[k]), (k, 1, n)) = c**n*exp(Sum(a[k], (k, 1, n))); n >= 1; c > 0
    x <= y <=> 2*y - 2*x >= 0
    2*n + 1 in Integers; n in Integers
    not sqrt(2) in Integers
""")
def test_normal_form_proves(case):
    context, goal = posed(case)
    assert context.entails(goal, 0)


@each("""
    sqrt(x**2) = x
    Abs(x*y) = x*y
    Abs(x) = x; x >= -1
    Abs(x - y) = x - y; y < 0
    exp(log(x**2)/2) = x
    (x**2)**(3/2) = x**3
    (x**a)**2 = Abs(x)**(2*a)*x
    x**a > 0; x >= 0
    x**a = Abs(x)**a
    0**x = 0
    exp(x*y) = exp(x)*exp(y)
    exp(1/x) = exp(x)
    erf(erfinv(x)/y) = x
    erf(2*erfinv(x)) = 2*x
    erf(atan(x)) = x
    sin(pi*x) = 0
    sin(pi*n/2) = 0; n in Integers
    sin(pi*n/m) = 0; n in Integers; m in Integers
    cos(pi*n) = 1; n in Integers
    sin(pi/x) = 0
    cos(atan(x)/2) = 1/sqrt(1 + x**2)
    sin(asin(x)/y) = x
    cos(x/7) - cos(2*x/7) + cos(3*x/7) = 1/2
    digamma(-x) = -digamma(x)
    floor(-x) = -floor(x)
    floor(x + y) = floor(x) + y
    floor(n/2) = n/2; n in Integers
    floor(n/m) = n; n in Integers; m in Integers
    n/m in Integers; n in Integers; m in Integers
    x/2 in Integers; x in Integers
    x in Integers; 2*x in Integers
    x in Integers; x/y in Integers
    1/2 in Integers
    not sqrt(2)*sqrt(3 + 2*sqrt(2)) - sqrt(2) in Integers
    Piecewise((1/2, x > 0), (0, True)) in Integers
    Piecewise((1/y, x > 0), (0, True)) in Integers
    Piecewise((1, x > 0), (0, True)) = 1; x >= 0
    Piecewise((1, x > 0), (0, True)) = 0
    f(x) = f(y)
    f(x) = g(x)
    x = 0; a*x = 0
    x = 0; x**2 = x
    x = 1; x**2 = 1
    x = 0; x >= 0
    x > 0; x/y > 0
    x/y > 0; x > 0; y < 0
    x/y > 0; x > 0
    x <= y <=> x < y
    x <= y <=> y <= x
    x <= y <=> x <= 2*y
    x > 0 <=> x > 1
    x > 1 <=> x > 0
    Sum(c, (k, 1, n)) = n*c
    Sum(c, (k, 1, n)) = 0
    Sum(c, (k, 1, n)) = 0; n <= 1
    Sum(a[k], (k, 1, n)) = Sum(a[k], (k, 0, n))
    Sum(a[k], (k, 1, n)) = Product(a[k], (k, 1, n))
    Sum(k*a[k], (k, 1, n)) = k*Sum(a[k], (k, 1, n)); n >= 1
    Sum(a[k]/k, (k, 1, n)) = Sum(a[k], (k, 1, n))/k; n >= 1
    Sum(Abs(k)*a[k], (k, m, n)) = Sum(k*a[k], (k, m, n)); k > 0; m <= n
    Sum(Abs(k)*a[k], (k, m, n)) = Sum(k*a[k], (k, m, n)); Symbol('#index0') > 0
    Sum(a[k]*Symbol('#index0'), (k, m, n)) = Sum(k*a[k], (k, m, n))
    Sum(Sum(a[j, k], (j, 1, m)), (k, 1, n)) = Sum(Sum(a[j, j], (j, 1, m)), (k, 1, n))
    Sum(a[k + 1/2], (k, 1, n)) = Sum(a[k + 1], (k, 1, n)); n >= 1
    Product(a[k], (k, 1, n)) > 0; n >= 1
    Product(-k, (k, 1, n)) > 0; n >= 1
    oo = oo
""")
def test_neither_the_normal_form_nor_z3_proves(case):
    context, goal = posed(case)
    assert not context.where_defined(goal).entails(goal, 1)


@each("""
    log(x*y)
    log(x**2*y**4/4)
    log(sqrt(x*y)*Abs(x - 1)*exp(y))
    sqrt(x*y)/sqrt(x**2*y**2 + 1)
    (x/y)**(-3/2)
    (x**2)**(3/2) + (x*y)**(1/3)
    sqrt(sqrt(x)*exp(y))
    x**y
    x**y; x >= 0
    x**y; x > 0
    x**(1/61)
    (x - x)**y
    exp(y*log(x**2) - 3*log(Abs(x))/2)
    exp((x + 1)/(y + 1))
    x/Abs(x) + Abs(x*y - y)
    1/(sqrt(x) + 1) + 1/sqrt(y)
    real_root(x, 3) + Abs(y)**3
    Piecewise((log(x), x > 0), (log(-x), x < 0), (1/y, True))
    Piecewise((1/x, x*y > 0 or 1/x > 1), (y, y <= x))
    cos(2*x + y) + sin(x/2 - pi/3)
    cos(pi*x*y) + sin(pi*(x + 1/2)); x in Integers; y in Integers
    cos(pi*x/2); x in Integers
    sin(2*atan(x) - asin(y))
    cos(3*pi/8) + sin(pi/10) + cos(5*pi/12)*x + sin(2*pi/9)
    gamma(x + 2) + gamma(x) + binomial(y, 2)
    digamma(x - 1/3) + digamma(x + 5/3) + trigamma(y + 2) + trigamma(y)
    digamma(x + 50) + digamma(x + 1)
    floor(3*x/2 + y); x in Integers
    erf(-x) + atan(1 - y)
    x/y + y; x*y = 1
    x + y; x + exp(x - 1) = y
    Sum(x*k + 1/x, (k, 1, y))
    Sum((x + k)/(k*x), (k, 1, y)); y >= 1
    Sum(Abs(k - 1), (k, x, y)); x <= y
    Product(-2*x*(k + x)**2/k, (k, 1, y)); y >= 1
    Product((k - 3)*(k + x), (k, x, y)); x <= y; y <= 2
""")
def test_simplified_term_is_defined_and_equal_wherever_its_source_is_defined(case):
    context, source = posed(case)
    simple, premises = context.simplify(source), all_of(*context.premises)
    points = [v for v in grid(source) if at(premises, v) and at(source, v) is not None]
    assert points
    for values in points:
        assert at(simple, values) is not None, values
        assert is_close(at(simple, values), at(source, values)), values


def test_an_equation_is_not_solved_for_a_variable_that_is_on_both_sides():
    assert given("x = exp(-x)").solved() == {}
    assert given("y = x*exp(x)").solved().keys() == {"y"}


def test_a_power_too_large_to_expand_is_left_alone():
    context = given()
    assert context.entails(term("(a + b + c + 1)**100000 = (1 + c + b + a)**100000"), 0)
    assert not context.entails(term("(a + b + c + 1)**100001 >= 0"), 0)
