import pytest
from kernel.scene import term, terms

from derivations.probability.model import outside_names, possible_densities, random_in_events, random_through


@pytest.mark.parametrize(
    ("probabilities", "outside", "random", "in_doubt"),
    [
        (["P(X > c)"], "", "X", ""),
        (["P(X = x)"], "", "X", ""),
        (["P(y*F > 0)"], "", "Fy", "y"),
        (["P(y*F > 0)"], "y", "F", ""),
        (["P(y*F > 0)", "P(y = 1)"], "", "Fy", ""),
        (["P(u > c)"], "", "cu", "c"),
        (["P(c < x)"], "", "cx", "c"),
        (["P(c < u)"], "c", "u", ""),
        (["P(c < u)", "P(u > 0)"], "", "cu", "c"),
    ],
)
def test_names_of_events_are_random_constant_or_in_doubt(probabilities, outside, random, in_doubt):
    assert random_in_events(terms(*probabilities), frozenset(outside)) == (set(random), set(in_doubt))


def test_randomness_spreads_through_plain_assumptions():
    assumptions = terms("X = Z + c", "Z = W", "u = v", "u = d", "V > 0")
    assert random_through(assumptions, term("P(X > u) = d"), {"X", "u"}) == (set("XZWuv"), {"v"})


def test_outside_names_leave_out_bound_ones_and_those_only_within_p():
    assert outside_names(term("a*P(X > c) = Sum(k*E[b*X], (k, 1, n))")) == {"a", "n"}


def test_only_a_lower_case_name_in_conjunctions_may_be_a_density():
    assert possible_densities(
        terms("P(x & H | y = 1)", "P(u | ~v)", "P(w or H)", "P(v & w)", "P(~(s & t))")
    ) == {"x", "u"}
