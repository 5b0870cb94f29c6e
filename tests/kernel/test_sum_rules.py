import pytest
from kernel.scene import each, given, posed, refused, search, term, terms

from derivations.kernel import sum_rules
from derivations.kernel.proofs import Fact
from derivations.kernel.terms import relation

TOTAL = "Sum(a[k], (k, 1, n))"


def credulous(context, goal):
    """Grants the rule's last subgoal, so that only its side conditions can stop it."""
    return Fact(context.premises, goal, "granted")


def test_range_splits_at_a_cut_within_it():
    context, goal = posed(f"{TOTAL} = Sum(a[k], (k, 1, n - 1)) + a[n]; n >= 1")
    assert sum_rules.by_splitting_ranges(context, goal, {term(TOTAL): terms("n - 1")}, search).parts


@pytest.mark.parametrize(
    ("fold", "cuts"),
    [
        (TOTAL, ["-1"]),
        (TOTAL, ["n + 1"]),
        (TOTAL, ["1/2"]),
        (TOTAL, ["2", "1"]),
        (TOTAL, ["x/x"]),
        ("Sum(1/(k - 1), (k, 1, n))", ["1"]),
        ("Sum(a[k], (k, 1, oo))", ["1"]),
        ("Integral(1, (k, 1, n))", ["1"]),
    ],
)
def test_cuts_must_be_rising_integers_in_the_range_of_a_defined_fold(fold, cuts):
    context, goal = posed("x > 0; n in Integers; n >= 2")
    with refused():
        sum_rules.by_splitting_ranges(context, goal, {term(fold): terms(*cuts)}, credulous)


def test_nested_sums_swap():
    context, goal = posed("Sum(Sum(a[i, j], (i, 1, n)), (j, 1, m)) = Sum(Sum(a[i, j], (j, 1, m)), (i, 1, n))")
    counted = context.assuming(*terms("n in Integers", "m in Integers"))
    assert sum_rules.by_swapping(counted, goal, goal.args[0], search).statement == goal


@each("""
    Sum(Sum(a[i, j], (i, 1, j)), (j, 1, 3)) = 0; j in Integers
    Sum(Sum(a[i, j], (i, j, 3)), (j, 1, 3)) = 0; j in Integers
    Sum(Product(a[i, j], (i, 1, 3)), (j, 1, 3)) = 0
    Sum(Sum(a[i, j], (i, 1, oo)), (j, 1, 3)) = 0
    Sum(Sum(a[i, j], (i, 1, 3)), (j, 1, oo)) = 0
    Sum(Sum(a[i, j], (i, 1, x)), (j, 1, 0)) = 0
    Integral(Integral(i*j, (i, 1, 3)), (j, 1, 3)) = 0
""")
def test_swap_needs_fixed_integer_bounds_and_one_kind_of_fold(case):
    context, goal = posed(case)
    with refused():
        sum_rules.by_swapping(context, goal, goal.args[0], credulous)


@each("""
    Sum(a[k]**2, (k, 1, n)) >= 0
    Sum(a[j], (j, 1, n)) < Sum(exp(a[k]), (k, 1, n)); n >= 1
""")
def test_sums_compare_as_their_terms_do(case):
    context, goal = posed(case)
    assert sum_rules.termwise(context, goal, search).statement == goal


@each("""
    Sum(exp(a[k]), (k, 1, n)) > 0
    0 < Sum(exp(a[k]), (k, 1, n)); n >= 0
    Sum(a[k]**2, (k, 1, n)) > 0; n >= 1
    Sum((-1)**k, (k, 1, 2)) != 0
    Sum(1, (k, 1, n)) = 1
    Sum(1, (k, 1, n)) = Sum(1, (k, 0, n))
    Sum(1, (k, 1, n)) = Sum(1, (k, 1, m))
    Sum(2, (k, 1, n)) = Product(2, (k, 1, n))
    Product(-1, (k, 1, n)) <= 0
    Sum(k, (k, 1, n)) = Sum(k, (j, 1, n))
    Sum(k, (k, -1, n)) >= 0; k > 0
""")
def test_termwise_comparison_needs_one_range_and_a_term_if_strict(case):
    with refused():
        sum_rules.termwise(*posed(case), search)


def sums(*bodies):
    return tuple(term(f"Sum({body}, (k, 1, n))" if "(k," not in body else body) for body in bodies)


def test_cauchy_schwarz_bounds_a_sum_of_products():
    f, g, h = chosen = sums("a[k]**2", "a[k]*b[k]", "b[k]**2")
    context = given("n in Integers")
    goal = relation(g**2, "<=", f * h)
    assert sum_rules.by_cauchy_schwarz(context, goal, chosen, search).statement == goal


@pytest.mark.parametrize(
    "bodies",
    [
        ("-1", "0", "0"),
        ("0", "0", "-1"),
        ("1", "2", "1"),
        ("1/x**2", "0", "1"),
        ("1", "Sum(1, (k, 0, n))", "1"),
        ("1", "Product(1, (k, 1, n))", "1"),
        ("Sum(1, (k, 1, oo))",) * 3,
    ],
)
def test_cauchy_schwarz_needs_its_inequalities_for_each_term_of_one_range(bodies):
    context, goal = posed("x = x; n in Integers")
    with refused():
        sum_rules.by_cauchy_schwarz(context, goal, sums(*bodies), search)


def test_induction_proves_from_a_base_and_a_step():
    context, goal = posed("2**n >= n + 1; n in Integers; n >= 0")
    assert sum_rules.by_induction(context, goal, "n", 0, search).statement == goal


@each("""
    n >= 0; n in Integers
    n*(1 - n) <= 0; n >= 0
    sin(pi*n) = 0; n >= 0
    n >= 1; n in Integers; n >= 0
    n <= 0; n in Integers; n >= 0
    n*(n - 3) >= 0; n in Integers; n >= 2
    n >= 1/n; n in Integers; n >= 0; n != 1
    (2 - n)/(1 - n)**2 > 0; n in Integers; n >= 0
""")
def test_induction_needs_integers_a_base_and_a_step_that_stand_alone(case):
    with refused():
        sum_rules.by_induction(*posed(case), "n", 0, search)


def test_cauchy_schwarz_gives_no_more_than_its_inequalities():
    with refused():
        sum_rules.by_cauchy_schwarz(*posed("x > 0; n in Integers"), sums("1", "1", "1"), search)


@pytest.mark.parametrize(
    ("fold", "origin", "step"),
    [
        (TOTAL, "1/2", 1),
        (TOTAL, "x/x", 1),
        (TOTAL, "0", 2),
        ("Sum(1/k, (k, 0, n))", "0", 1),
        ("Integral(k, (k, 1, n))", "0", 1),
    ],
)
def test_new_index_must_run_over_the_same_integers(fold, origin, step):
    with refused():
        sum_rules.by_reindexing(
            *posed("x > 0 or n > 0; n in Integers"), term(fold), term(origin), step, credulous
        )


@each("""
    Sum(Sum(a[i, j], (j, 0, i)), (i, 1, 3)) = 0
    Sum(Sum(a[i, j], (j, 1, 2*i)), (i, 1, 3)) = 0; i = 0
    Sum(Sum(a[i, j], (j, i, i)), (i, 1, 3)) = 0; i = 1
    Sum(Sum(a[i, j], (j, 1, i*i/i)), (i, 1, 3)) = 0
    Sum(Sum(a[i, j], (j, 1, i + x)), (i, 1, 0)) = 0; x <= 0
    Sum(Product(a[i, j], (j, 1, i)), (i, 1, 3)) = 0
    Sum(Sum(a[i, j], (j, -oo, i)), (i, 1, 3)) = 0
    Integral(Integral(i*j, (j, 1, i)), (i, 1, 3)) = 0
""")
def test_triangle_needs_integer_bounds_and_a_corner_within_both_ranges(case):
    context, goal = posed(case)
    with refused():
        sum_rules.by_swapping_triangle(context, goal, goal.args[0], credulous)


def test_a_sum_of_terms_that_are_not_negative_bounds_each():
    context, goal = posed(f"{TOTAL} >= 0; ForAll(a[k] >= 0, (k, 1, n)); n >= 1")
    assert sum_rules.by_terms(context, goal, term(TOTAL), False, search, search).parts


@pytest.mark.parametrize(
    ("fold", "premises", "strictly"),
    [
        (TOTAL, "n >= 1", False),
        (TOTAL, "ForAll(a[k] >= 0, (k, 1, n)); n >= 2", True),
        (TOTAL, "ForAll(a[k] > 0, (k, 1, n)); n >= 1", True),
        ("Sum(1/(k - 1)**2, (k, 1, n))", "n >= 2", False),
        ("Product(1/2, (k, 1, n))", "n >= 2", False),
    ],
)
def test_only_a_defined_sum_of_enough_terms_of_one_sign_bounds_them(fold, premises, strictly):
    context, goal = posed(f"x > 0; n in Integers; {premises}")
    with refused():
        sum_rules.by_terms(context, goal, term(fold), strictly, search, credulous)


def test_equals_stand_for_equals_within_a_sum_but_not_where_a_name_is_bound():
    changed = sum_rules.with_equal(
        term("Sum(Sum(a[i], (i, 1, n))*b[j], (j, 1, m)) + Sum(Sum(a[i], (i, 1, n)), (n, 1, m))"),
        term(TOTAL),
        term("x"),
    )
    assert changed == term("Sum(x*b[j], (j, 1, m)) + Sum(Sum(a[i], (i, 1, n)), (n, 1, m))")


@pytest.mark.parametrize("new", ["2", "y/y"])
def test_the_equal_must_be_shown_to_be_defined_and_equal(new):
    context, goal = posed("x > 0; x = 1")
    with refused():
        sum_rules.by_equals(context, goal, term("x"), term(new), credulous)
