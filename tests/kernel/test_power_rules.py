from kernel.scene import each, posed, refused, search, terms

from derivations.kernel.power_rules import by_positive_bases


def applied(case):
    claim, bases = case.split("|")
    return by_positive_bases(*posed(claim), terms(*bases.split(",")), search)


@each("""
    x**a*x**b = x**(a + b) | x
    x**(a - 1)*(1 - x)**b*x/(1 - x) = x**a*(1 - x)**(b - 1) | x, 1 - x
    (-x*y)**(2*k) = (x**2)**k*y**(2*k); k in Integers | x, y
    x**a*exp(x) = exp(x)*x**(a - 2)*x**2 | x
""")
def test_law_of_exponents_holds_for_bases_of_any_sign(case):
    assert applied(case)


@each("""
    (x**2)**(1/2) = x | x
    (x**2)**a = x**(2*a) | x
    (x**a)**b = x**(a*b) | x
    sqrt(x**2) = x | x
    Abs(x)**a = x**a | x
    sign(x)*x**a = x**a | x
    Indicator(x > 0)*x**a = x**a | x
    Piecewise((x**a, x > 0), (0, True)) = x**a | x
    Piecewise((Abs(x), x < 1)) = x | x
    (x*y)**a = (-x)**a*(-y)**a*2 | x*y, -x, -y
    2**Abs(x) = 2**x | x
    x**a = y**a | x, y
    x**a > 0 | x
    Sum(Abs(x), (k, 1, 2)) = 2*x | x
""")
def test_what_is_true_of_positive_bases_only_is_refused(case):
    with refused():
        applied(case)
