import pytest
from kernel.scene import each, new_session, point, refused, search, term, terms, verdict

from derivations.kernel import logic_rules
from derivations.kernel.rulings import Problem


def problem(case, concrete=()):
    claim, *assumptions = terms(*case.split(";"))
    return Problem(new_session(), claim, assumptions, terms(*concrete))


def proof(posed):
    return search(posed.context.assuming(*posed.needs), posed.goal)


def test_point_where_a_link_fails_refutes():
    ruling = problem("0 <= x**2 <= x; x > 0").refuted_at(point(x="2"))
    assert (ruling.status, ruling.failed) == ("refuted", term("x**2 <= x"))


@pytest.mark.parametrize(
    ("case", "values"),
    [
        ("x > 0", {"x": "1"}),
        ("x > 0; x > 1", {"x": "-1"}),
        ("x > 0; 1/x > -1", {"x": "0"}),
        ("x > 0; y > 0", {"x": "-1"}),
        ("1 < 0 and x = x", {}),
        ("1 < 0 and f(1) = f(1)", {}),
        ("x/x = 1", {"x": "0"}),
        ("x > 0 and 1/x > 0", {"x": "0"}),
        ("x**2 = 2", {"x": "sqrt(2)"}),
        ("x > 0; x**2 != 2", {"x": "-sqrt(2)"}),
        ("x > 0; x**2 != 2; x < 0", {"x": "-sqrt(2)"}),
        ("1 < 0 and x = x", {"x": "1/0"}),
        ("1 < 0 and x = x", {"x": "y"}),
        ("1 < 0 and x = x", {"x": "oo"}),
        ("1 < 0 and 1/(x**2 - 2) > 0", {"x": "sqrt(2)"}),
    ],
)
def test_counterexample_must_be_real_admitted_defined_and_false(case, values):
    assert problem(case).refuted_at(point(**values)) is None


def test_counterexample_must_meet_the_concrete_conditions():
    posed = problem("x > 0", concrete=["y = 1"])
    assert posed.refuted_at(point(x="0", y="1")).status == "refuted"
    assert posed.refuted_at(point(x="0", y="2")) is None


def test_proof_may_not_use_the_concrete_conditions():
    assert proof(problem("y = 1", concrete=["y = 1"])) is None


def test_claim_that_is_defined_nowhere_is_refuted():
    ruling = problem("log(x) = log(x); x < 0").refuted_as_undefined(point(x="-1"), search)
    assert (ruling.status, ruling.failed) == ("refuted", None)


@each("""
    log(x) = log(x)
    log(x) = log(x); x < 0; x > 0
    log(x) = log(x); x < -2
""")
def test_refutation_as_undefined_needs_a_proof_and_an_admitted_point(case):
    with refused():
        problem(case).refuted_as_undefined(point(x="-1"), search)


def test_proof_needs_a_point_where_the_claim_is_defined():
    posed = problem("x/x = 1; x < 1")
    assert posed.proved(proof(posed), point(x="-1")).provided == (term("x != 0"),)
    for witness in ("0", "2"):
        with refused():
            posed.proved(proof(posed), point(x=witness))


def test_proof_of_something_else_is_refused():
    posed = problem("x > 0")
    for fact in (
        logic_rules.directly(posed.context, term("x = x"), 0),
        logic_rules.directly(posed.context.assuming(term("x > 1")), posed.goal, 0),
    ):
        with refused():
            posed.proved(fact, point(x="2"))


@pytest.mark.parametrize(
    ("case", "provided"),
    [
        ("x/x = 1; x > 0", ()),
        ("1/(x**2 - x + 1) > 0", ()),
        ("x/x = y/y", ("x != 0", "y != 0")),
        ("log(x)*x/x = log(x)", ("x > 0",)),
        ("log(x)/log(x) = 1", ("x > 0", "log(x) != 0")),
        ("log(2*x) = log(x) + log(2)", ("x > 0",)),
        ("0*sqrt(x) = 0*sqrt(y)/x", ("x >= 0", "y >= 0", "x != 0")),
        ("0*gamma(x) = 0; x <= 0", ("x not in Integers",)),
        ("diff(Abs(x), x) = sign(x)", ("x != 0",)),
        ("Integral(x**a, (x, 0, 1)) = 1/(a + 1)", ("a + 1 > 0",)),
        ("Sum(k, (k, 1, n)) >= 0", ("n in Integers",)),
    ],
)
def test_provided_lists_just_what_the_assumptions_do_not_give(case, provided):
    found = verdict(case)
    assert (found.status, found.provided) == ("proved", provided)


def test_assumption_is_not_resolved_with_its_own_help():
    posed = problem("x > 0; diff(Abs(x), x) = 1")
    assert posed.refuted_at(point(x="0")) is None
    assert posed.refuted_at(point(x="-1")) is None
