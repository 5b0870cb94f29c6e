import pytest
from kernel.scene import at, each, given, grid, posed, term

from derivations.kernel import sign_lemmas
from derivations.kernel.evaluation import NEGATIVE, NIL, POSITIVE, possible_signs
from derivations.kernel.terms import all_of


@each("""
    x**2 + y**4 + 1 > 0
    p*(1 - p) > 0; 0 < p < 1
    1 - p*q >= 0; 0 <= p <= 1; 0 <= q <= 1
    3 - p - q > 0; 0 <= p <= 1; 0 <= q <= 1
    x > 0; x*y > 0; y > 0
    x < 0; x*y > 0; y < 0
    x != 0; x*y != 0
    n >= 1; n > 0; n in Integers
    n <= 1; n < 3/2; n in Integers
    exp(x) > 1; x > 0
    log(x) <= 0; 0 < x <= 1
    sqrt(x) > 0; x > 0
    Abs(x) > 0; x != 0
    erf(x) < 1
    gamma(x) > 0; x > 0
    pi**2 < 10
    x**201 + x > 0; x >= 1
    sin(2*x) > 0; 0 < x < 1
""")
def test_cheap_tests_prove(case):
    context, goal = posed(case)
    assert context.entails(goal, 0)


@each("""
    x**2 + y**2 >= 2*x*y
    exp(x) >= 1 + x
    log(x) <= x - 1; x > 0
    exp(x) > exp(y); x > y
    atan(x) < pi/2
    atan(x) + atan(y) > 0; x + y > 0
    f(x) = f(y); x <= y; y <= x
    n + 1 <= m; n < m; n in Integers; m in Integers
    sqrt(x) <= (1 + x)/2; x >= 0
    Piecewise((x, x > 0), (0, True)) >= x
    exp(x) > y; x > log(y)
    a*exp(2*x) > b; 2*x > log(b) - log(a); a > 0; b > 0
    x < tan(y); atan(x) < y; 0 < y < 1
    trigamma(x) > 0; x > 0
""")
def test_z3_proves(case):
    context, goal = posed(case)
    assert context.entails(goal, 2)


@each("""
    x**2 > 0
    x**3 >= 0
    x**201 + x + 1 > 0
    x**201 + x + 1 > 0; x > -2
    x**201 + x > 0; x >= 0
    x**2 + x >= 0
    p*(1 - p) > 0; 0 <= p < 1
    p*(1 - p) > 0; 0 < p <= 1
    1 - p > 0; 0 <= p <= 1
    1 - p + q > 0; 0 <= p <= 1; 0 <= q <= 1
    p*q + (1 - p)*(1 - q) > 0; 0 <= p <= 1; 0 <= q <= 1
    x > 0; x >= 0
    x < 1; x <= 1
    x > 0; x > -1; x >= 0
    x > 0; x != 0
    x > 0; x*y > 0
    x >= 0; x*y >= 0; y >= 0
    x > 0; x**2*y > 0; y > 0
    x != 0; x*y >= 0
    x > 0; x + y > 0
    x > 0; x + y >= 0; y <= 0
    x > 0; x + y < 0; y <= 0
    x >= 0; x + y > 0; y >= 0
    x != 0; x + y > 0; y > 0
    y > 1; x > y; x >= 1
    x > 1; x < y; y >= 1
    x < y or x > y
    x <= y and x >= y
    x <= y or x > 2*y
    x > 0; x > 0 or y > 0
    x > 1; x**2 > 1
    n >= 1; n >= 0; n in Integers
    n <= 0; n <= 1; n in Integers
    n >= 1; n > 0
    n + 1 <= m; n < m; n in Integers
    n/2 >= 1; n/2 > 0; n in Integers
    sqrt(x) > 0
    Abs(x) > 0
    sin(x) < 1
    sin(x) > -1
    asin(x) < pi/2
    asin(x) > -pi/2
    cos(pi*n) > -1; n in Integers
    cos(pi*n) < 1; n in Integers
    exp(x) > 1; x >= 0
    exp(x) > 1 + x
    log(x) < x - 1
    gamma(x) > 0
    gamma(x) > 1; x > 1
    cos(x) > 1; x > 0
    sin(x) > sin(y); x > y
    cos(x) + cos(y) = 0; x + y <= 0; x + y >= 0
    digamma(x) > digamma(y); x > y
    exp(x) = atan(y); x <= y; y <= x
    f(x) = g(y); x <= y; y <= x
    sin(2*x) > 0; 0 <= x < 1
    sin(2*x) > 0; 0 < x < 2
    cos(2*x) > 0; 0 < x < 1
    floor(x) < x
    sqrt(2) > 1.41421356237309504881
    sqrt(2) < 1.41421356237309504880
    x*sqrt(2) > x*1.41421356237309504881; x > 0
    x*sqrt(2) < x*1.41421356237309504880; x > 0
    x*pi > x*3.1415926536; x > 0
    x != 0; x = 0 or exp(1/x) > 0
    x != 0; x = 0 or atan(1/x) > 1
    x != 0; x = 0 or log(Abs(x)) < 1
    x != 0; x = 0 or log(Abs(x)) < log(2 + y**2) + exp(y)
    x != 0; x = 0 or Piecewise((1/x, y > 0), (0, True)) > 1
    x <= 1; x > 1 or asin(x) >= asin(y)
    y > 0; x*y > 0 or x = 0; x >= 0
    x < tan(y); atan(x) < y; 0 < y < 3
    exp(x) > y; x > log(Abs(y)) - 1
    x in Integers; not x in Integers or y > 0
""")
def test_no_effort_proves(case):
    context, goal = posed(case)
    assert not context.where_defined(goal).entails(goal, 2)


@pytest.mark.parametrize(
    ("case", "signs"),
    [
        ("x**2", NIL | POSITIVE),
        ("x - y; x < y", NEGATIVE),
        ("2*x*y - x**2 - y**2 - 1", NEGATIVE),
        ("x*y; x >= 0; y <= 0", NIL | NEGATIVE),
        ("x; x != 0", NEGATIVE | POSITIVE),
    ],
)
def test_signs_are_exactly_those_that_occur(case, signs):
    context, item = posed(case)
    assert context.signs(item) == signs


def with_the_same_sign(context, item):
    def find(form):
        form.ratio(term("exp(z)"))  # logs are only undone where some exp occurs
        other = sign_lemmas.same_sign(form, form.ratio(item).top)
        return None if other is None else form.ring.term(other)

    return context.run(find)


@each("""
    3*exp(2*x) - y; y > 0
    y*exp(x) + exp(x) - 2*exp(y); y > 0
    log(y) - 2*x + 1/7; y > 0
    log(3)/2 - log(y) + x; y > 0
    2*atan(x) - y + 1/7; -2 <= y <= 2
    y - atan(x) + 1/7; -1 <= y <= 1
""")
def test_sign_lemma_gives_a_term_with_the_same_sign(case):
    context, item = posed(case)
    other = with_the_same_sign(context, item)
    for values in grid(item):
        if at(all_of(*context.premises), values):
            assert possible_signs(at(other, values)) == possible_signs(at(item, values)), values


@each("""
    exp(x) - y
    exp(x) - y; y >= 0
    exp(x) + y; y > 0
    exp(x) + exp(y) - 1
    exp(1/x) - 2
    exp(x) - Abs(1/y) - 1
    exp(x) - 2 - sin(y)
    exp(x) - 1 - f(y)**2
    exp(log(y)**2) - 2
    log(y) - x
    log(y) - x; y >= 0
    log(y)*x - 1; y > 0
    log(y) - sqrt(x); y > 0; x > 0
    atan(x) - y
    atan(x) - y; y > 0
    atan(x) - y; y < 0
    atan(x) - y; -pi/2 <= y <= pi/2
    atan(x)**2 - 1
    atan(x)*y - 1
    atan(x) - atan(y)
    sqrt(2) + atan(x)/10 - 1
""")
def test_sign_lemma_does_not_apply(case):
    assert with_the_same_sign(*posed(case)) is None


def test_contexts_of_one_session_do_not_share_facts():
    anywhere, goal = given(), term("sqrt(x**2) + y**2 >= x + 2*x*y - x**2 + (Abs(x) - x)*2")
    assert anywhere.assuming(term("x > 0")).entails(goal)
    assert not anywhere.assuming(term("x < 0")).entails(goal)
    assert not anywhere.entails(goal)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [("n >= 1", True), ("n > 1", False), ("2*n > i", True), ("n <= 1", False), ("n >= 2*i", False)],
)
def test_one_linear_fact_gives_a_sign_without_z3(claim, holds):
    assert given("i >= 1", "i <= n").entails(term(claim), 0) is holds


def test_question_with_a_plain_counterexample_is_not_put_to_z3():
    context = given("x*y > 0", "f(1) > y")
    assert not any(context.entails(term(claim)) for claim in ("x > 0", "f(2) > y", "exp(x) < y"))
    assert context.session.solver is None
