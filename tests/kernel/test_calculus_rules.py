import pytest
from kernel.scene import given, refused, term

from derivations.kernel.calculus_rules import by_divergence
from derivations.kernel.definedness import conditions
from derivations.kernel.terms import FALSE


def contradicts(series, size, *premises):
    context = given(*conditions(term(series)), *premises)
    return by_divergence(context, FALSE, term(series), term(size)).statement == FALSE


def test_series_whose_terms_keep_their_size_has_no_sum():
    assert contradicts("Sum((-1)**k, (k, 0, oo))", "1")


@pytest.mark.parametrize(
    "certificate",
    [
        ("Sum(1, (k, 0, 3))", "1"),
        ("Product(1, (k, 0, oo))", "1"),
        ("Integral(Indicator(k in Integers), (k, 0, oo))", "1"),
        ("Sum(2**(-k), (k, 0, oo))", "1", "k = 0"),
        ("Sum(2**(-k), (k, k + 1, oo))", "1"),
        ("Sum(c, (k, 0, oo))", "1 + 0/c", "c in {0, 1}"),
    ],
    ids=str,
)
def test_term_test_needs_a_series_with_its_own_index_and_a_defined_size(certificate):
    with refused():
        contradicts(*certificate)
