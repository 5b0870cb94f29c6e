from kernel.scene import each, given, posed, term

from derivations.kernel import smt
from derivations.kernel.terms import call, relation


@each("""
    1/x > 0; x > 0
    exp(1/x) > 1; x*y > 1; y > 0
    log(x) > log(y); x - y > 0; y > 0
    exp(x) < y; x < log(y)
    asin(x) + asin(y) > 0; x + y > 0
    atan(x) > pi/4; x - y**2 > 1
    atan(x) < -pi/4; x + y**2 < -1
    sin(x)*cos(x) <= 1/2
    erf(x) > y; x > erfinv(y)
    x > erfinv(y); erf(x) > y
    cos(x) < 1; 0 < x < 2*pi
    sin(x) < 0; pi < x < 2*pi
    cbrt(x)**2 < x; x > 1
    cos(pi*n) = 1 or cos(pi*n) = -1; n in Integers
    n**2 >= n; n in Integers
    floor(x) > x - 1
    f(x, y) = f(y, x); x <= y; y <= x
    f(x) > 0; f(y) > 0; x <= y; y <= x
""")
def test_lemmas_about_generators_prove(case):
    context, goal = posed(case)
    assert context.where_defined(goal).entails(goal, 2)


@each("""
    x != 0; x = 0 or f(1/x) > 0
    x != 0; x = 0 or Piecewise((1/x, y > 0), (1/x + 1, True)) > 0
    x != 0; x = 0 or log(Abs(x)) < exp(y)
    x <= 1; x > 1 or asin(x) < asin(y)
    x >= -1; x < -1 or asin(x) > y
    x != 1/2; x = 1/2 or exp(1/(2*x - 1)) < y
    f(x, y) = f(x, z)
    f(x, y) = f(z, y)
    f(x) = f'(y); x <= y; y <= x
    f(x) < f(y); x < y
    erf(x) < atan(y); x < y
    y < 1; y >= 1 or erf(x) < erfinv(y)
    y < 1; y >= 1 or erfinv(y) < erf(x)
    floor(x) < floor(y); x < y
    floor(x) + floor(y) = 0; x + y <= 0; x + y >= 0
    Abs(x) > Abs(y); x > y
    exp(x)*exp(y) < 1; x < y
    exp(x) + exp(y) < 0 or x + y != 0
    sin(x)**2 + cos(y)**2 = 1
    x**2 >= x
    n**2 > n; n in Integers
    n*(n - 1) >= 1 or n = 0; n in Integers
    n**2 >= 2*n; n in Integers
    n*x >= 1; n*x > 0; n in Integers
    Piecewise((x, x > 0), (0, True)) <= x
    x in Integers; y in Integers or x in Integers
    x**(1/3) <= x; x >= 0
    x*pi != x*3.141592653589793*1 + y; x > 0
""")
def test_lemmas_about_generators_prove_nothing_false(case):
    context, goal = posed(case)
    assert not context.where_defined(goal).entails(goal, 2)


def test_question_too_large_to_ask_proves_nothing():
    context, goal = posed("x**61 + y**61 + x*y > 0")
    assert not context.entails(goal, 2)


def test_premise_too_large_to_state_is_left_out():
    context, goal = posed("x**2 + y**2 >= 2*x*y; x**61 + y**61 + x*y > 0")
    assert context.entails(goal, 1)


def test_running_out_of_resources_proves_nothing(monkeypatch):
    monkeypatch.setattr(smt, "_RESOURCES", (0, 1, 1))
    context, goal = posed("x**2 + y**2 + z**2 >= x*y + y*z + z*x")
    assert not context.entails(goal, 2)


def test_suggestion_meets_polynomial_premises():
    found = given("x*y > 6", "x + y < 5", "x > 0").suggestion()
    assert found["x"] * found["y"] > 6 and found["x"] + found["y"] < 5


def test_only_an_odd_function_has_its_values_mirrored():
    assert not given("x <= -1", "x >= -1").entails(relation(call("rgamma", term("x")), "=", -1), 2)
