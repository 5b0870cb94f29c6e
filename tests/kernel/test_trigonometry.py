import pytest
from kernel.scene import at, disagreements, each, is_close, posed

from derivations import prove
from derivations.kernel.terms import PI, call
from derivations.kernel.trigonometry import EXACT_ANGLES


@pytest.mark.parametrize("n", EXACT_ANGLES)
def test_exact_angle_has_this_cosine_and_sine(n):
    for name, value in zip(("cos", "sin"), EXACT_ANGLES[n], strict=True):
        assert is_close(at(value, {}), at(call(name, PI / n), {}))


@each("""
    sin(3*x - y/2)*cos(x/3)
    sin(x - 7*pi/6) + cos(11*pi/12) + sin(pi/5)
    cos(3*pi/7)**3 + sin(2*pi/9)**4
    cos(1)**3 + cos(pi**2/7)**3
    cos(pi*x) + sin(pi*x)
    cos(3*pi*n) + cos(2*pi*n) + sin(pi*n); n in Integers
    cos(pi*n/2) + sin(pi*n/2); n in Integers
    sin(pi*n/(n**2 + 2)); n in Integers
    sin(pi/(x**2 + 2))
    sin(n); n in Integers
    sin(2*atan(x)) + cos(-3*atan(x))
    sin(atan(x)/2) + cos(-3*asin(x/2)/2)
    sin(atan(x)/3)
    sin(atan(x)/(y**2 + 2))
    sin(2*asin(x/3)) + cos(asin(x/3))
    sin(erf(x))
""")
def test_normal_form_keeps_the_value(case):
    context, item = posed(case)
    assert not disagreements(context, context.simplify(item), item)


@each("""
    Abs(sin(2*x)) = sin(2*x); 0 < x < 3/2
    Abs(sin(2*x)) = -sin(2*x); -3/2 < x < 0
    Abs(cos(2*x)) = cos(2*x); -1/2 < x < 1/2
    cos((q - p)/(2*(p + q - 2*q*p))) > 0; 0 < q < 1; 0 < p < 1
    cos(pi*(q - p)/(2*(p + q - 2*q*p))) > 0; 0 < q < 1; 0 < p < 1
    cos(pi*(k - 1)/(2*(k + 1))) > 0; k > 0
""")
def test_sign_of_a_small_angle_survives_expansion(case):
    context, goal = posed(case)
    assert context.entails(goal, 1)


@each("""
    sin(2*x) > 0; 0 <= x < 1
    sin(2*x) < 0; -1 < x <= 0
    sin(2*x) > 0; 0 < x < 2
    sin(2*x) < 0; -2 < x < 0
    cos(2*x) > 0; -1 < x < 0
    cos(pi*x) > 0; 0 < x <= 1/2
    cos(pi*(k - 1)/(2*(k + 1))) > 0; k >= 0
    cos(2/(1 + x**2)) > 0
    sin(1/x) > 0; x > 0
""")
def test_angle_at_or_past_the_end_of_its_half_turn_has_no_known_sign(case):
    context, goal = posed(case)
    assert not context.entails(goal, 1)


@pytest.mark.parametrize(
    ("claim", "assume", "status"),
    [
        ("atan(tan(x)) = x", "-1 < x < 1", "proved"),
        ("atan(-1*tan(x)) = -x", "-1 < x < 1", "proved"),
        ("atan(-tan(x)) = x", "-1 < x < 1", "refuted"),
        ("atan(2*tan(x)) = x", "-1 < x < 1", "refuted"),
        ("atan(tan(x)) = x", "0 < x < 2", "refuted"),
        ("atan(tan(x)) = x", "-2 < x < 0", "refuted"),
    ],
)
def test_atan_undoes_tan_only_within_a_quarter_turn(claim, assume, status):
    assert prove(claim, assume).status == status
