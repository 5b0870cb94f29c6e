"""The rules for sums, integrals and changes of form, each with a right certificate and with wrong ones."""

from dataclasses import dataclass, field

import mpmath
import pytest

from derivations.kernel import calculus_rules, identities, integral_rules, logic_rules, sum_rules
from derivations.kernel.context import context_of
from derivations.kernel.integral_rules import Change
from derivations.kernel.session import NotShown
from derivations.kernel.terms import FALSE, INFINITY, MINUS_INFINITY, Term, subterms
from derivations.notation import read_expression, read_formula, to_text
from derivations.search.decision import new_session, prover_of

COUNT = ("n in Integers", "n >= 1")


def term(text):
    return {"oo": INFINITY, "-oo": MINUS_INFINITY}.get(text) or read_expression(text).term


@dataclass
class Scene:
    claim: str
    assume: tuple[str, ...] = ()
    session: object = field(default_factory=new_session)

    def __post_init__(self):
        self.goal = read_formula(self.claim).term
        self.context = context_of(self.session, [read_formula(each).term for each in self.assume])

    def nodes(self, op):
        return [part for part in subterms(self.goal, inside_binders=False) if part.op == op]

    def accepts(self, rule, *certificate, tactic=True):
        """The subgoals get only the normal form and z3, so the rule itself must do the work."""

        def plainly(context, goal):
            return logic_rules.directly(context, goal, 2)

        prover_of(self.session).may_ask_sympy = False
        try:
            fact = rule(self.context, self.goal, *certificate, *[plainly] * tactic)
        except NotShown:
            return False
        return fact.statement == self.goal


@pytest.mark.parametrize(
    ("claim", "assume", "exponent", "valid"),
    [
        ("sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)", (), 2, True),
        ("sqrt(3 - 2*sqrt(2)) = 1 - sqrt(2)", (), 2, False),
        ("x = y", ("x**2 = y**2",), 2, False),
        ("x = y", ("x**3 = y**3",), 3, True),
        ("x = y", ("x > 0", "y > 0"), 0, False),
        ("x < y", ("x > y", "y > 0"), -1, False),
    ],
)
def test_an_even_power_needs_sides_that_are_not_negative(claim, assume, exponent, valid):
    assert Scene(claim, assume).accepts(logic_rules.by_powers, exponent) == valid


@pytest.mark.parametrize(
    ("claim", "assume", "valid"),
    [
        ("p[i]**2 > p[j]", ("p[i] > 1", "p[j] < 1"), True),
        ("p[i] = p[j]", (), False),
        ("f(x) > 0", ("f(y) > 0",), False),
        ("u[i] > 0", ("u_ > 0", "u[j] > 0"), False),
    ],
)
def test_different_entries_become_different_variables(claim, assume, valid):
    scene = Scene(claim, assume)
    assert scene.accepts(logic_rules.by_generalizing, scene.nodes("apply")) == valid


@pytest.mark.parametrize(
    ("claim", "assume", "divisor", "valid"),
    [
        ("n*(n + 1)/2 in Integers", ("n in Integers",), 2, True),
        ("n*(n + 1)/2 in Integers", (), 2, False),
        ("n/2 in Integers", ("n in Integers",), 2, False),
        ("n = 5", ("n in Integers",), 0, False),
        ("n >= 2*m", ("n in Integers",), 2, False),
    ],
)
def test_remainders_cover_every_integer(claim, assume, divisor, valid):
    assert Scene(claim, assume).accepts(logic_rules.by_remainders, "n", divisor) == valid


@pytest.mark.parametrize(
    ("claim", "origin", "step", "valid"),
    [
        ("Sum(x[n + 1 - i], (i, 1, n)) = Sum(x[i], (i, 1, n))", "n + 1", -1, True),
        ("Sum(x[n - i], (i, 1, n)) = Sum(x[i], (i, 1, n))", "n", -1, False),
        ("Sum(x[i - n], (i, n + 1, 2*n)) = Sum(x[i], (i, 1, n))", "n", 1, True),
        ("Sum(x[i], (i, 2, 2*n)) = Sum(x[2*i], (i, 4, 4*n))", "0", 2, False),
        ("Sum(x[i], (i, 1, n)) = Sum(x[i + c], (i, 1 - c, n - c))", "c/2", 1, False),
    ],
)
def test_an_index_may_be_shifted_or_reflected_by_an_integer(claim, origin, step, valid):
    scene = Scene(claim, COUNT)
    assert scene.accepts(sum_rules.by_reindexing, scene.goal.args[0], term(origin), step) == valid


@pytest.mark.parametrize(
    ("inner", "swapped", "valid"),
    [
        ("(j, 1, i)", "(i, j, n)), (j, 1, n)", True),
        ("(j, 1, i - 1)", "(i, j + 1, n)), (j, 1, n - 1)", True),
        ("(j, 0, i)", "(i, j, n)), (j, 0, n)", False),
        ("(j, 1, i + 1)", "(i, j - 1, n)), (j, 1, n + 1)", False),
        ("(j, 1, 2*i)", "(i, j - i, n)), (j, 1, n + i)", False),
    ],
)
def test_a_triangle_may_be_summed_by_rows_or_by_columns(inner, swapped, valid):
    scene = Scene(f"Sum(Sum(a[i, j], {inner}), (i, 1, n)) = Sum(Sum(a[i, j], {swapped})", COUNT)
    assert scene.accepts(sum_rules.by_swapping_triangle, scene.goal.args[0]) == valid


@pytest.mark.parametrize(
    ("claim", "changes", "valid"),
    [
        ("Integral(exp(-x**3), (x, 0, oo)) = gamma(4/3)", [("x**(1/3)", "0", "oo")], True),
        ("Integral(exp(-x**3), (x, 0, oo)) = gamma(4/3)", [("x**(-1/3)", "0", "oo"), ("x", "0", "1")], False),
        ("Integral(x**2, (x, 0, 1)) = 1/3", [("1 - x", "0", "1")], True),
        ("Integral(x**2, (x, 0, 1)) = -1/3", [("1 - x", "0", "1")], False),
        ("Integral(x**2, (x, 0, 2)) = 1/3", [("x", "0", "1")], False),
        ("Integral(x**2, (x, -1, 1)) = 1/3", [("x", "0", "1")], False),
        ("Integral(x**2, (x, -1, 1)) = 2/3", [("-x", "0", "1"), ("x", "0", "1")], True),
        ("Integral(x**2, (x, -1, 2)) = 8/3", [("x", "-1", "0"), ("x", "1", "2")], False),
        ("Integral(x**2, (x, 0, oo)) = 1/3", [("x", "0", "1")], False),
        ("Integral(x, (x, 1, 4)) = 15/2", [("x**2", "-1", "2")], False),
        ("Integral(x**-2, (x, 1, -1)) = 2", [("-1/x", "-1", "1")], False),
        ("Integral(1, (x, 0, 3)) = 2", [("x + Indicator(x > 1)", "0", "2")], False),
        ("Integral(1/x, (x, 0, 1)) > 0", [("exp(-x)", "0", "oo")], False),
        ("Integral(x, (x, 0, 1)) = 0", [], False),
    ],
)
def test_a_change_of_variable_is_smooth_and_monotone_and_covers_the_range(claim, changes, valid):
    scene, certificate = Scene(claim), [Change(*map(term, each)) for each in changes]
    assert scene.accepts(integral_rules.by_substitution, scene.goal.args[0], certificate) == valid


@pytest.mark.parametrize(
    ("claim", "assume", "coefficients", "valid"),
    [
        ("Integral(2*f(x), (x, a, b)) = 2*Integral(f(t), (t, a, b))", (), ("1", "-2"), True),
        ("Integral(2*f(x), (x, a, b)) = Integral(f(t), (t, a, b))", (), ("1", "-1"), False),
        ("Integral(f(x), (x, 0, 1)) = Integral(f(x), (x, 0, 2))", (), ("1", "-1"), False),
        ("Integral(x*f(x), (x, 0, 1)) = x*Integral(f(x), (x, 0, 1))", (), ("1", "-x"), False),
        ("Integral(f(x)**2, (x, a, b)) >= 0", ("a < b",), ("1",), True),
        ("Integral(f(x)**2, (x, a, b)) >= 0", (), ("1",), False),
        ("Integral(f(x)**2, (x, oo, 0)) >= 0", (), ("1",), False),
        ("Integral(f(x)**2, (x, 0, 1)) > 0", (), ("1",), False),
        ("Integral(x*f(x)**2, (x, -1, oo)) >= 0", (), ("1",), False),
        ("Integral(x*f(x), (x, a, b)) = 0", (), ("1",), False),
    ],
)
def test_integrals_over_one_range_combine_as_their_integrands_do(claim, assume, coefficients, valid):
    scene = Scene(claim, assume)
    multiples = list(zip(map(term, coefficients), scene.nodes("integral"), strict=True))
    assert scene.accepts(integral_rules.by_linearity, multiples) == valid


def test_linearity_may_not_bring_in_an_integral_that_is_not_known_to_exist():
    scene = Scene("Integral(f(x) - f(x), (x, 0, 1)) = 0")
    extra = term("Integral(f(x), (x, 0, 1))")
    own = (term("1"), scene.goal.args[0])
    assert scene.accepts(integral_rules.by_linearity, [own])
    assert not scene.accepts(integral_rules.by_linearity, [own, (term("0"), extra)])


@pytest.mark.parametrize(
    ("second", "total", "valid"),
    [
        ("f(x), (x, 1, 2)", "Integral(f(x), (x, 0, 2))", True),
        ("f(x), (x, 0, 2)", "Integral(f(x), (x, 0, 2))", False),
        ("g(x), (x, 1, 2)", "Integral(f(x), (x, 0, 2))", False),
        ("f(t), (x, 1, 2)", "Integral(f(x), (x, 0, 2))", False),
    ],
)
def test_adjacent_ranges_of_one_integrand_add_up(second, total, valid):
    scene = Scene(f"Integral(f(x), (x, 0, 1)) + Integral({second}) = {total}")
    assert scene.accepts(integral_rules.by_additivity, *scene.goal.args[0].args) == valid


@pytest.mark.parametrize(
    ("body", "size", "valid"),
    [
        ("(-1)**k", "1", True),
        ("(-2)**k", "2**k", True),
        ("(-1/2)**k", "(1/2)**k", False),
        ("1/2**k", "2", False),
    ],
)
def test_a_series_diverges_if_its_terms_do_not_tend_to_zero(body, size, valid):
    scene = Scene(f"Sum({body}, (k, 0, oo)) = 7")
    assert scene.accepts(calculus_rules.by_divergence, scene.goal.args[0], term(size), tactic=False) == valid


def test_divergence_contradicts_only_a_series_that_is_known_to_have_a_sum():
    scene = Scene("1 = 2")
    assert not scene.accepts(
        calculus_rules.by_divergence, term("Sum(2**k, (k, 0, oo))"), term("2**k"), tactic=False
    )


@pytest.mark.parametrize(("value", "valid"), [("0", True), ("1", False)])
def test_calculus_is_resolved_under_the_premises_of_a_case(value, valid):
    assert (
        Scene(f"limit(x**t, t, oo) = {value}", ("0 < x < 1",)).accepts(calculus_rules.by_resolving) == valid
    )


@pytest.mark.parametrize("name", identities.IDENTITIES)
@pytest.mark.parametrize("u", ["0.3", "-2.7", "5.125"])
def test_each_classical_identity_holds_numerically(name, u):
    def value(node: Term):
        if node.op in ("num", "var", "pi"):
            return {"var": mpmath.mpf(u), "pi": +mpmath.pi}.get(node.op) or mpmath.mpf(to_text(node))
        operations = {"add": mpmath.fadd, "mul": mpmath.fmul, "neg": mpmath.fneg, "div": mpmath.fdiv}
        operation = (operations | {"pow": mpmath.power}).get(node.op) or getattr(mpmath, node.data)
        return operation(*map(value, node.args))

    with mpmath.workdps(40):
        left, right = map(value, identities.IDENTITIES[name].args)
        assert mpmath.almosteq(left, right, 1e-30)


def test_an_identity_is_not_assumed_where_it_is_undefined():
    scene = Scene("1 = 2")
    scene.goal = FALSE
    assert not scene.accepts(identities.by_identity, "reflection of digamma", term("1"))
    reflection = Scene("gamma(x)*gamma(1 - x)*sin(pi*x) = pi", ("0 < x < 1",))
    assert reflection.accepts(identities.by_identity, "reflection of gamma", term("x"))
