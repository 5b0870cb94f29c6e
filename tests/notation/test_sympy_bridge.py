"""sympy objects arrive with their meaning and their assumptions, and go back again."""

import pytest
import sympy as sp

from derivations.errors import InputError
from derivations.kernel.functions import FUNCTIONS
from derivations.kernel.terms import Head, Term, apply, call, num, var
from derivations.notation import read, to_text
from derivations.notation.sympy_bridge import from_sympy, symbols_by_name, to_sympy

x, y, n, k = sp.symbols("x y n k")
positive = sp.Symbol("t", positive=True)
f, a = sp.Function("f"), sp.IndexedBase("a")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (x / 2 - 3 * y / x**2, "x/2 - 3*y/x**2"),
        (sp.E + 1 / sp.sqrt(x), "exp(1) + 1/sqrt(x)"),
        (sp.Float("0.1") * x, "x/10"),
        (sp.Float("0.25", 40), "1/4"),
        (sp.Mul(x, sp.Pow(x, -1), evaluate=False), "x/x"),
        (sp.Pow(1 / x, -1, evaluate=False), "1/(1/x)"),
        (sp.log(x, 2, evaluate=False), "log(x, 2)"),
        (sp.digamma(x) + sp.Max(x, 1), "Max(1, x) + digamma(x)"),
        (sp.Heaviside(x), "Piecewise((1, x > 0), (0, x < 0), (1/2, True))"),
        (sp.KroneckerDelta(k, n), "Piecewise((1, Eq(k, n)), (0, True))"),
        (sp.Limit(1 / x, x, 0), "limit(1/x, x, 0, '+')"),
        (sp.Limit(1 / x, x, 0, "+-"), "limit(1/x, x, 0)"),
        (sp.Limit(1 / x, x, sp.oo), "limit(1/x, x, oo)"),
        (sp.Sum(a[k], (k, 1, n)), "Sum(a[k], (k, 1, n))"),
        (sp.Integral(x, x), "Integral(x, x)"),
        (f(x).diff(x, 2), "diff(f(x), x, 2)"),
        (f(x).diff(x).subs(x, 0), "Subs(diff(f(x), x), x, 0)"),
        (sp.Contains(n, sp.Integers), "n in Integers"),
        (sp.Contains(x, sp.Interval.Ropen(0, 1), evaluate=False), "0 <= x < 1"),
        (sp.Implies(x > 0, sp.Ne(x, 0)), "x > 0 => x != 0"),
        (sp.Symbol("η") + sp.Symbol(r"\mu_1"), "mu_1 + eta"),
        (sp.Symbol("pi"), "Symbol('pi')"),
    ],
)
def test_a_sympy_object_is_read_as_it_arrives(expr, text):
    assert to_text(read(expr).term) == text


@pytest.mark.parametrize(
    ("assumptions", "premises"),
    [
        ({"real": True}, []),
        ({"positive": True}, ["s > 0"]),
        ({"nonnegative": True}, ["s >= 0"]),
        ({"negative": True}, ["s < 0"]),
        ({"positive": False}, ["s <= 0"]),
        ({"nonzero": True}, ["s != 0"]),
        ({"zero": True}, ["s = 0"]),
        ({"integer": True, "positive": True}, ["s > 0", "s in Integers"]),
        ({"noninteger": True}, ["s != 0", "s not in Integers"]),
        ({"even": True}, ["s in Integers", "s/2 in Integers"]),
        ({"odd": True}, ["s != 0", "s in Integers", "(s - 1)/2 in Integers"]),
        ({"even": False}, ["s != 0", "s/2 not in Integers"]),
    ],
)
def test_assumptions_become_premises(assumptions, premises):
    assert [to_text(premise) for premise in read(sp.Symbol("s", **assumptions)).premises] == premises


def test_only_free_symbols_give_premises():
    assert read(sp.Integral(positive, (positive, -1, 1))).premises == ()
    assert read(sp.Derivative(positive**2, positive)).premises == (read("t > 0").term,)


def test_dummies_with_one_name_stay_apart():
    assert len(read(sp.Dummy("x") + sp.Dummy("x") + x).term.free) == 3


@pytest.mark.parametrize(
    ("expr", "cause"),
    [
        (sp.Eq(x, x), "already evaluated"),
        (sp.Float(0.1) + 0.2, "short decimal"),
        (sp.Float(2) ** 10**9, "digits"),
        (sp.I * x, "not a real number"),
        (sp.zoo, "not a real number"),
        (sp.nan, "not a real number"),
        (sp.Permanent(sp.MatrixSymbol("A", 2, 2)), "not supported"),
        (sp.zeta(x), "not supported"),
        (sp.And(x, y), "condition is needed"),
        (sp.Symbol("s", imaginary=True), "imaginary"),
        (sp.Symbol("s", complex=True), "complex"),
        (sp.Symbol("s", prime=True), "prime"),
        (sp.Symbol("s", rational=True), "rational"),
        (sp.Symbol("s", commutative=False), "commutative"),
        (x + sp.Symbol("x", positive=True), "two different Symbols"),
        (sp.Symbol("η") + sp.Symbol("eta"), "two different Symbols"),
        (sp.Function("f", positive=True)(x), "assumptions"),
        (sp.IndexedBase("a", positive=True)[k], "assumptions"),
        (sp.Function("sigmoid")(x), "known function"),
        (f(x) + f(x, y), "same number"),
        (a[sp.Idx("i", 5)], "range"),
        (sp.Derivative(f(x), (x, n)), "order"),
        (sp.Derivative(f(x) ** 2, f(x)), "plain Symbol"),
        (sp.Limit(x, sp.Symbol("m", integer=True), sp.oo), "over the reals"),
    ],
)
def test_what_cannot_be_expressed_is_refused(expr, cause):
    with pytest.raises(InputError, match=cause):
        read(expr)


@pytest.mark.parametrize("text", ["P(y=1|x)", "P(x|y=-1)", "P(~H & E)", "E[X**2]", "Var(X)", "Cov(X, Y)"])
def test_a_probability_is_the_symbol_named_by_its_text(text):
    assert to_sympy(read(text).term) == sp.Symbol(text)
    assert from_sympy(sp.Symbol(text)) == read(text)


@pytest.mark.parametrize(
    "expr",
    [
        sp.log(x / (1 - x)) / 2 - sp.exp(-y) * sp.pi,
        sp.Piecewise((x, (x > 0) & (y <= 1)), (-sp.oo, True)),
        sp.Sum(a[k, 1] * f(k), (k, 1, n)) + sp.Product(k, (k, 1, n)),
        sp.Integral(x, (x, 0, y)) + sp.Limit(x, x, 0, "-") + f(2 * x).diff(x),
        sp.Eq(x, 1) | sp.Contains(n, sp.Integers),
    ],
)
def test_sympy_objects_come_back_unchanged(expr):
    assert to_sympy(from_sympy(expr).term) == expr


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_function_has_a_value_in_sympy(function):
    args = [num(3, 2) if function.name == "acosh" else num(1, 3), num(3)][: function.arity or 2]
    assert to_sympy(call(function.name, *args)).evalf().is_real


def test_the_callers_symbols_stand_for_free_variables_only():
    symbols = symbols_by_name(positive + 1)
    assert to_sympy(read("abs(t)").term, symbols) == positive
    assert to_sympy(read("Integral(abs(t), (t, -1, 0))").term, symbols).function == abs(sp.Symbol("t"))


def test_a_derivative_of_an_unknown_function_is_taken_before_the_arguments_go_in():
    term = apply(Head("f", (1, 0)), var("x"), var("x"))
    assert to_sympy(term).replace(f, lambda u, v: u**2 * v).doit() == 2 * x**2


def test_a_named_term_becomes_its_value():
    assert to_sympy(Term("named", (var("x"),), var("y"))) == x


@pytest.mark.parametrize("text", ["2*9**9**9**9 + 1", "factorial(10**9)", "(2*x)**10**12"])
def test_huge_values_are_left_unevaluated(text):
    assert len(str(to_sympy(read(text).term))) < 100
