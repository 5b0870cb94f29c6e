import pytest
from kernel.scene import each, given, posed, refused, search, term, terms

from derivations.kernel import logic_rules
from derivations.kernel.terms import INFINITY, bind, relation, var


def for_all(name, text):
    return bind("forall", name, term(text))


def exists(text):
    return bind("exists", None, term(text))


def test_direct_proof_may_assume_that_the_goal_is_defined():
    context, goal = posed("sqrt(x)*Abs(x) = sqrt(x)*x")
    assert logic_rules.directly(context, goal, 0).statement == goal


@pytest.mark.parametrize("effort", [0, 1, 2])
def test_direct_proof_refuses_a_goal_that_fails_at_one_point(effort):
    with refused():
        logic_rules.directly(*posed("(x - y)**2 > 0"), effort)


def test_evaluation_proves_a_true_closed_formula():
    context, goal = posed("Integral(exp(x**2), (x, 0, 1)) > 1.46")
    assert logic_rules.by_evaluation(context, goal).statement == goal


@each("""
    Integral(exp(x**2), (x, 0, 1)) > 1.47
    sqrt(2)*sqrt(2) != 2
    1/0 > 0
    x > 0
""")
def test_evaluation_refuses_what_is_false_undefined_or_open(case):
    with refused():
        logic_rules.by_evaluation(*posed(case))


@each("""
    x**2 >= 0 and exp(x) > 0
    x > 0 or x <= 0
    x > 1 => x > 0
    x > 0 <=> x**3 > 0
    not x**2 < 0
""")
def test_logic_takes_a_true_connective_apart(case):
    context, goal = posed(case)
    assert logic_rules.by_logic(context, goal, search).statement == goal


@each("""
    x**2 >= 0 and x > 0
    x > 0 and x**2 >= 0
    x > 0 or x < 0
    x > 0 or x > 0
    x > 0 => x > 1
    x > 1 <=> x > 0
    x > 0 <=> x > 1
    not x**2 > 0
    not x in Integers
    x > 0
""")
def test_logic_refuses_a_false_connective(case):
    with refused():
        logic_rules.by_logic(*posed(case), search)


def test_logic_proves_a_universal_from_its_body():
    goal = for_all("x", "x > 0 => log(x) < x")
    assert logic_rules.by_logic(given(), goal, search).statement == goal


@each("""
    x > 0; x > 0
    x/x = 1
    1/x > 0 => x > 0
    x >= 0 => log(x) < x
""")
def test_universal_must_be_defined_and_true_at_every_value(case):
    context, body = posed(case)
    with refused():
        logic_rules.by_logic(context, bind("forall", "x", body), search)


def test_cases_that_cover_the_context_prove_the_goal():
    context, goal = posed("Abs(x) >= x")
    assert len(logic_rules.by_cases(context, goal, terms("x < 0", "x >= 0"), search).parts) == 2


@pytest.mark.parametrize(
    "alternatives", [(), ("x < 0", "x > 0"), ("1/x > 0", "1/x <= 0"), ("x != 0", "x = 0")], ids=str
)
def test_cases_may_neither_miss_a_point_nor_fail_at_one(alternatives):
    with refused():
        logic_rules.by_cases(*posed("x**2 > 0"), terms(*alternatives), search)


@pytest.mark.parametrize("lemma", ["x != 0", "x/x = 1", "x = x"])
def test_lemma_must_be_defined_and_true_and_give_the_goal(lemma):
    with refused():
        logic_rules.using(*posed("x**2 > 0"), terms(lemma), search, search)


def test_goal_follows_from_a_true_lemma():
    context, goal = posed("x*exp(y) >= x*(1 + y); x > 0")
    assert logic_rules.using(context, goal, terms("exp(y) >= 1 + y"), search, search).statement == goal


def test_universal_premise_holds_at_a_term():
    context, goal = given(for_all("k", "k > 0 => f(k) > 0"), "x > 0"), term("f(2*x) > 0")
    assert logic_rules.with_instances(context, goal, terms("2*x"), search).statement == goal


@pytest.mark.parametrize(
    ("body", "goal", "instance"),
    [("f(k) > 0", "x != 0", "1/x"), ("k > 0 => f(k) > 0", "f(x) > 0", "x"), ("k < k + 1", "x > 0", "oo")],
)
def test_instance_gives_neither_its_own_definedness_nor_its_guard(body, goal, instance):
    with refused():
        logic_rules.with_instances(given(for_all("k", body)), term(goal), terms(instance), search)


def test_relation_survives_a_positive_factor_and_a_shift():
    context, goal = posed("x*exp(y) < exp(y); x < 1")
    assert logic_rules.rearranged(context, goal, search, *terms("exp(-y)", "y")).statement == goal


@pytest.mark.parametrize(
    ("case", "factor", "shift"),
    [
        ("x > 0; x < 0", "-1", "0"),
        ("x = 1", "0", "0"),
        ("x >= 1; 0 <= x <= 1", "1/(x - x)", "0"),
        ("x**2 > 0", "1/x**2", "0"),
        ("x**2 > 0", "1", "1/x"),
        ("x > 0", "1", "oo"),
        ("x > 0 or x > 1", "1", "0"),
        ("x > 0", "2", "1"),
    ],
)
def test_rearrangement_needs_a_positive_factor_and_a_defined_shift(case, factor, shift):
    with refused():
        logic_rules.rearranged(*posed(case), search, *terms(factor, shift))


def test_gap_is_positive_if_its_first_part_is():
    context, goal = posed("exp(x) + y**2 > 0")
    assert logic_rules.by_summands(context, goal, terms("exp(x)", "y**2"), search).statement == goal


@pytest.mark.parametrize(
    ("case", "parts"),
    [
        ("x**2 + y**2 > 0", ("x**2", "y**2")),
        ("0 < x**2", ("x**2",)),
        ("0 > 0", ()),
        ("1 + x >= 0", ("1", "x")),
        ("x >= 0", ("x**2",)),
        ("x >= 0", ("sqrt(x)**2",)),
        ("x**2 = 0", ("x**2",)),
    ],
)
def test_summands_must_be_defined_add_up_and_have_their_signs(case, parts):
    with refused():
        logic_rules.by_summands(*posed(case), terms(*parts), search)


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        (logic_rules.exponentiated, "log(x) < log(2*x)"),
        (logic_rules.by_logarithms, "x**a < y**a; 0 < x < y; a > 0"),
        (logic_rules.by_sine, "asin(x) = atan(x/sqrt(1 - x**2))"),
    ],
)
def test_increasing_function_keeps_a_relation(rule, case):
    context, goal = posed(case)
    assert rule(context, goal, search).statement == goal


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        (logic_rules.exponentiated, "log(x) < log(x)"),
        (logic_rules.exponentiated, "x > 0 or x > 1"),
        (logic_rules.by_logarithms, "x < 2*x"),
        (logic_rules.by_logarithms, "x = Abs(x)"),
        (logic_rules.by_sine, "pi = 0"),
        (logic_rules.by_sine, "0 = pi"),
        (logic_rules.by_sine, "1 < 0"),
    ],
)
def test_function_must_be_increasing_where_the_sides_lie(rule, case):
    with refused():
        rule(*posed(case), search)


def test_offset_moves_the_goal_and_the_premises_together():
    context, goal = posed("exp(x) > exp(y); x > y")
    assert logic_rules.by_offset(context, goal, "x", term("y"), search).statement == goal


@pytest.mark.parametrize(
    ("case", "origin"),
    [("x > 1; x > 0", "1"), ("y*x**0 != 0", "1/y"), ("x = 2*d", "d"), ("x**2 > 0", "1/x"), ("x > 0", "oo")],
)
def test_offset_needs_a_defined_origin_and_a_new_variable(case, origin):
    with refused():
        logic_rules.by_offset(*posed(case), "x", term(origin), search)


def test_offset_refuses_an_origin_that_moves_with_the_variable():
    with refused():
        logic_rules.by_offset(*posed("x**2 >= 0"), "x", term("-x"), search)


def test_continuous_function_is_integrable_on_a_compact_range():
    goal = exists("Integral(sqrt(x)*exp(x**2), (x, 0, b))")
    assert logic_rules.by_integrability(given("b > 0"), goal).statement == goal


@each("""
    Integral(1/x, (x, 0, 1))
    Integral(1/x, (x, 1, 0))
    Integral(1/x, (x, -1, 1)); x > 2
    Integral(1, (x, 0, oo))
    Integral(1, (x, 0, 1/b))
    Integral(f(x), (x, 0, 1))
    Integral(Piecewise((1/x, x > 0), (0, True)), (x, 0, 1))
    limit(sign(x), x, 0)
    limit(1, x, 0)
""")
def test_integrability_needs_continuity_on_a_closed_finite_range(case):
    context, item = posed(case)
    with refused():
        logic_rules.by_integrability(context, bind("exists", None, item))


def test_integrability_proves_nothing_but_existence():
    with refused():
        logic_rules.by_integrability(*posed("Integral(1, (x, 0, 1)) = 2"))


def test_infinity_is_not_a_number_in_a_lemma():
    with refused():
        logic_rules.using(*posed("x**2 >= 0"), [relation(var("x"), "<", INFINITY)], search, search)


def test_power_of_both_sides_must_itself_be_proved():
    with refused():
        logic_rules.by_powers(*posed("x < y"), 3, search)
