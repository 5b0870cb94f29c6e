import pytest
from kernel.scene import given, posed, term

from derivations.kernel.expansions import UNIT, Algebra, Expansion, TooFewTerms, Undetermined, decide, sign_of
from derivations.kernel.terms import ONE, ZERO, num


def power(exponent):
    """The scale x**exponent."""
    return ((1, num(exponent) if isinstance(exponent, int) else term(exponent)),)


def series(*pairs, error=None):
    return Expansion(tuple((power(n) if n else UNIT, num(c)) for n, c in pairs), error and power(error))


@pytest.mark.parametrize(("case", "sign"), [("-2", -1), ("0", 0), ("a; a > 1", 1), ("a - b; a = b", 0)])
def test_constant_has_one_sign_throughout_the_context(case, sign):
    assert sign_of(*posed(case)) == sign


@pytest.mark.parametrize("case", ["a", "a; a >= 0", "a; a <= 0", "a; a != 0"])
def test_sign_that_varies_asks_for_a_case_split(case):
    with pytest.raises(Undetermined):
        sign_of(*posed(case))


def test_condition_is_decided_either_way():
    assert [decide(given("a > 1"), term(text)) for text in ("a > 0", "a < 0")] == [True, False]


def test_scales_are_ordered_by_growth():
    algebra, log, exp = Algebra(given("0 < a < 1"), 3), ((2, ONE),), ((power(1), ONE),)
    rising = [power(-1), UNIT, log, power("a"), power(1), algebra.scale_product(power(1), log), exp]
    for i, left in enumerate(rising):
        assert [algebra.compare(left, right) for right in rising] == [
            (i > j) - (i < j) for j in range(len(rising))
        ]


def test_terms_within_the_error_are_dropped():
    total = Algebra(given(), 3).add(series((2, 1), error=-1), series((-1, 5), (-2, 5)))
    assert total == series((2, 1), error=-1)


def test_first_term_that_is_cut_off_becomes_the_error():
    assert Algebra(given(), 1).add(series((2, 1)), series((1, 1))) == series((2, 1), error=1)


def test_error_of_either_factor_is_scaled_by_the_other():
    algebra, rough, exact = Algebra(given(), 3), series((1, 1), error=-1), series((3, 2))
    assert algebra.multiply(rough, exact) == algebra.multiply(exact, rough) == series((4, 2), error=2)


def test_leading_term_is_the_first_that_is_not_zero():
    algebra = Algebra(given("a**2 <= 0"), 3)
    assert algebra.led(Expansion(((power(1), term("a")), (UNIT, -ONE))))[0] == -1
    with pytest.raises(TooFewTerms):
        algebra.led(Expansion(((power(1), term("a")),), UNIT))


def test_taylor_series_carries_its_remainder():
    assert Algebra(given(), 5).taylor([ONE, ZERO], series((-1, 1))) == series((0, 1), error=-2)


@pytest.mark.parametrize("argument", [series((0, 1)), series((1, 1)), Expansion((), UNIT)])
def test_taylor_series_needs_an_argument_that_tends_to_zero(argument):
    with pytest.raises(TooFewTerms):
        Algebra(given(), 3).taylor([ONE, ONE], argument)
