import pytest
from flint import arb, fmpq
from kernel.scene import at, each, term

from derivations.kernel.evaluation import ANY_SIGN, NEGATIVE, NIL, POSITIVE, Unknown, possible_signs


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


@pytest.mark.parametrize(
    ("text", "ball"),
    [
        ("0**x", arb(1, 1).nonnegative_part()),
        ("0**(-x)", arb(1, 1).nonnegative_part()),
        ("x**(-1/2)", arb(0, 1)),
    ],
)
def test_a_power_is_unknown_if_its_ball_touches_the_edge_of_the_domain(text, ball):
    with pytest.raises(Unknown):
        at(term(text), {"x": ball})
