import pytest
from flint import fmpq
from kernel.scene import at, given, least_value, refused, search, term, terms

from derivations.kernel import solutions
from derivations.kernel.extrema import Shape
from derivations.kernel.terms import FALSE, TRUE, bind

DOWN, FLAT, UP = Shape(-1), Shape(0), Shape(1)
LINE = "(-oo, oo)"


def on_a_segment(condition, shape, objective="a*x", domain="[0, 1]"):
    return tuple(terms(condition)), least_value(given(condition), objective, domain, [], [shape])


def solved(premises, *certificate):
    context = given(*premises)
    return solutions.assembled(context, [((), least_value(context, *certificate))], search)


@pytest.fixture(scope="module")
def linear():
    minima = [on_a_segment("a > 0", UP), on_a_segment("a < 0", DOWN), on_a_segment("a = 0", FLAT)]
    return solutions.assembled(given(), minima, search)


@pytest.fixture(scope="module")
def parabola():
    return solved(["a > 0"], "a*(x - b)**2 + 1", LINE, ["b"], [DOWN, UP])


def test_parts_must_cover_the_context():
    with refused():
        solutions.assembled(given(), [on_a_segment("a > 0", UP), on_a_segment("a < 0", DOWN)], search)


@pytest.mark.parametrize("other", [{"objective": "2*a*x"}, {"domain": "[0, 2]"}])
def test_parts_must_be_about_one_problem(other):
    minima = [on_a_segment("a > 0", UP), on_a_segment("a < 0", DOWN, **other)]
    with refused():
        solutions.assembled(given("a != 0"), minima, search)


@pytest.mark.parametrize("premises", [(), ("a > 0", "x > 0")])
def test_part_must_state_the_conditions_that_its_minimum_needs(premises):
    with refused():
        solutions.assembled(given(*premises), [((), on_a_segment("a > 0", UP)[1])], search)


def argmin(solution, members):
    return bind("argmin", "x", solution.objective, solution.domain, term(members))


def infimum(solution, value, attained=TRUE):
    return bind("infimum", "x", solution.objective, solution.domain, term(value), attained)


def test_solution_is_restated_part_by_part(linear):
    goals = [infimum(linear, "Min(a, 0)"), argmin(linear, "0 <= x <= 1 and a*x <= Min(a, 0)")]
    assert [solutions.restated(given(), goal, linear, search).statement for goal in goals] == goals


def test_a_minimum_bounds_its_objective_below(parabola):
    context = given("a > 0")
    for goal, least in ((argmin(parabola, "x = b"), "a*(b - b)**2 + 1"), (infimum(parabola, "1"), "1")):
        fact = solutions.restated(context, goal, parabola, search)
        assert solutions.bounded_below(context, fact).statement == term(f"a*(x - b)**2 + 1 >= {least}")
        with refused():
            solutions.bounded_below(given(), fact)


def test_a_set_of_minimisers_gives_no_bound(linear):
    fact = solutions.restated(given(), argmin(linear, "0 <= x <= 1 and a*x <= Min(a, 0)"), linear, search)
    with refused():
        solutions.bounded_below(given(), fact)


def test_part_that_the_context_excludes_is_passed_over(linear):
    assert solutions.restated(given("a > 0"), argmin(linear, "x = 0"), linear, search).parts


def test_statement_that_fails_in_one_part_is_refused(linear):
    wrong = [
        argmin(linear, "x = 0"),
        argmin(linear, "0 <= x <= 1"),
        argmin(linear, "0 <= x <= 1 and a*x/x*x <= Min(a, 0)"),
        infimum(linear, "a"),
        infimum(linear, "0*a/a"),
        infimum(linear, "-oo"),
        infimum(linear, "0*x"),
        infimum(linear, "0", FALSE),
        bind("infimum", "x", term("x"), linear.domain, term("0"), TRUE),
        bind("infimum", "x", linear.objective, TRUE, term("0"), TRUE),
        bind("infimum", "y", linear.objective, linear.domain, term("0"), TRUE),
        bind("integral", "x", linear.objective, linear.domain, term("0"), TRUE),
    ]
    for goal in wrong:
        with refused():
            solutions.restated(given("a >= 0"), goal, linear, search)


@pytest.mark.parametrize("premises", [(), ("a > 0", "x = b")])
def test_solution_is_restated_only_under_its_premises(parabola, premises):
    with refused():
        solutions.restated(given(*premises), argmin(parabola, "x = b"), parabola, search)


def test_infimum_at_the_bottom_of_a_valley_is_not_known():
    valley = solved([], "x**2", LINE, [], [Shape(1, term("1"))])
    with refused():
        solutions.restated(given(), infimum(valley, "1"), valley, search)


def test_unbounded_objective_has_no_finite_infimum():
    line = solved([], "x", LINE, [], [UP])
    assert solutions.restated(given(), infimum(line, "-oo", FALSE), line, search).parts
    for goal in (infimum(line, "0", FALSE), infimum(line, "oo", FALSE), infimum(line, "-oo")):
        with refused():
            solutions.restated(given(), goal, line, search)


def moved(solution, objective, factor="1", premises=(), **values):
    values = {name: term(value) for name, value in values.items()}
    return solutions.substituted(given(*premises), solution, values, term(objective), search, term(factor))


def test_substitution_moves_the_minimizer_and_a_factor_scales_the_value(parabola):
    new = moved(parabola, "6*(x - c)**2 + 3", "3", a="2", b="c")
    goals = [argmin(new, "x = c"), infimum(new, "3")]
    assert [solutions.restated(given(), goal, new, search).statement for goal in goals] == goals


@pytest.mark.parametrize(
    ("objective", "factor", "premises", "values"),
    [
        ("-1*(x - b)**2 + 1", "1", (), {"a": "-1"}),
        ("-((x - b)**2 + 1)", "-1", (), {"a": "1"}),
        ("0*x", "0", (), {"a": "1"}),
        ("exp(x)*((x - b)**2 + 1)", "exp(x)", (), {"a": "1"}),
        ("exp(x)*(x - b)**2 + 1", "1", (), {"a": "exp(x)"}),
        ("1*(0 - b)**2 + 1", "1", (), {"a": "1", "x": "0"}),
        ("1*(x - 1/c)**2 + 1", "1", (), {"a": "1", "b": "1/c"}),
        ("x**2", "1", (), {"a": "1"}),
        ("1*(x - b)**2 + 1", "2", (), {"a": "1"}),
        ("((x - b)**2 + 1)*x/x", "1", (), {"a": "1"}),
        ("(x - b)**2*sign(x) + 1", "1", ("x > 0",), {"a": "1"}),
    ],
)
def test_substitution_must_meet_the_premises_and_give_the_objective(
    parabola, objective, factor, premises, values
):
    with refused():
        moved(parabola, objective, factor, premises, **values)


@pytest.mark.parametrize(
    ("certificate", "attained", "signs", "strictly"),
    [
        (("(x - 1)**2", LINE, ["1"], [DOWN, UP]), True, [1], [1]),
        (("x**2", LINE, ["0"], [DOWN, UP]), True, [0], []),
        (("exp(x)", LINE, [], [UP]), False, [-1, 0, 1], [-1]),
        (("Indicator(x <= 0)", LINE, ["0"], [FLAT, FLAT]), True, [1], [1]),
        (("Indicator(x < 0)", LINE, ["0"], [FLAT, FLAT]), True, [], []),
        (("Abs(x) + Indicator(x <= 0)", LINE, ["0"], [DOWN, UP]), False, [-1, 0, 1], [1]),
        (("Abs(x) + Indicator(x = 0)", LINE, ["0"], [DOWN, UP]), False, [-1, 0, 1], []),
        (("Piecewise((-x, x < 0), (0, x > 0), (1, True))", LINE, ["0"], [DOWN, FLAT]), True, [1], []),
    ],
)
def test_properties_follow_from_the_best_places(certificate, attained, signs, strictly):
    solution = solved([], *certificate)
    assert at(solutions.has_minimizer(solution), {}) == attained
    assert [sign for sign in (-1, 0, 1) if at(solutions.minimizers_lie(solution, sign), {})] == signs
    assert [sign for sign in (-1, 1) if at(solutions.other_signs_do_worse(solution, sign), {})] == strictly


def test_property_is_asked_of_each_part_under_its_conditions(linear):
    positive = solutions.minimizers_lie(linear, 1)
    assert [at(positive, {"a": fmpq(a)}) for a in (-1, 0, 1)] == [True, False, False]


def test_conditions_that_are_undefined_at_a_point_do_not_cover_it():
    with refused():
        solutions.assembled(given(), [on_a_segment("1/a > 0", UP), on_a_segment("1/a < 0", DOWN)], search)


def test_substitution_moves_the_bottom_of_a_valley():
    new = moved(solved([], "(x - b)**2", LINE, [], [Shape(1, term("1"))]), "(x - c)**2", b="c")
    assert solutions.restated(given(), argmin(new, "x = c"), new, search).parts


def test_factor_leaves_an_infinite_infimum_as_it_is():
    new = moved(solved([], "x", LINE, [], [UP]), "2*x", "2")
    assert solutions.restated(given(), infimum(new, "-oo", FALSE), new, search).parts


def test_fact_holds_at_values_that_meet_its_premises():
    fact = search(given("a > 0"), term("a**3 > 0"))
    assert solutions.instance(given(), fact, {"a": term("exp(b)")}, search).statement == term("exp(b)**3 > 0")
    for value in ("b", "1/b**2", "oo"):
        with refused():
            solutions.instance(given(), fact, {"a": term(value)}, search)


@pytest.mark.parametrize(("statement", "value"), [("a < a + 1", "oo"), ("a in Integers or 1 > 0", "1/b")])
def test_fact_has_no_instance_at_an_undefined_value(statement, value):
    with refused():
        solutions.instance(given(), search(given(), term(statement)), {"a": term(value)}, search)
