"""Plain text is read exactly as written, or refused with advice."""

import subprocess
import sys
from fractions import Fraction

import pytest

from derivations.errors import InputError
from derivations.kernel.functions import FUNCTIONS, INTERNAL
from derivations.kernel.terms import Head, apply, call, num, var
from derivations.notation import read, read_expression, read_formula


def tree(source):
    return repr(read(source).term)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x/x", "div(x, x)"),
        ("a - b + c", "add(a, neg(b), c)"),
        ("a*b*c/d*e", "mul(div(mul(a, b, c), d), e)"),
        ("a/b/c", "div(div(a, b), c)"),
        ("-1/2", "div(neg(1), 2)"),
        ("-x**2", "neg(pow(x, 2))"),
        ("a^b**c", "pow(a, pow(b, c))"),
        ("2**-x*y", "mul(pow(2, neg(x)), y)"),
        ("-n!", "neg(call(factorial, n))"),
        ("2**n!", "pow(2, call(factorial, n))"),
        ("0.1 + 25e-3 + .5 + 2.", "add(1/10, 1/40, 1/2, 2)"),
        ("E*I*N*S*Q*e*beta*gamma*lambda", "mul(E, I, N, S, Q, e, beta, gamma, lambda)"),
        ("pi + inf", "add(pi(), oo())"),
        ("log(x, 2)", "call(logb, x, 2)"),
        ("polygamma(1, x)", "call(trigamma, x)"),
        ("Piecewise((a, x > 0), (b, True))", "cases(a, >(x, 0), b, true())"),
        ("diff(u, x, 2, y)", "diff(y, diff(x, diff(x, u, x), x), y)"),
        ("Subs(diff(x**2, x), x, 1)", "diff(x, pow(x, 2), 1)"),
        ("Integral(x, x)", "antiderivative(x, x, x)"),
        ("Sum(i, (i, 1, j), (j, 1, n))", "sum(j, sum(i, i, 1, j), 1, n)"),
        ("limit(x, x, 0)", "limit(x, x, 0, 0)"),
        ("Limit(x, x, 0, dir='-')", "limit(x, x, 0, -1)"),
        ("limit(x, x, oo, '-')", "limit(x, x, oo(), 0)"),
        ("0 < p <= 1", "and(<(0, p), <=(p, 1))"),
        ("x > 0 & x < 1 | ~y = 1", "or(and(>(x, 0), <(x, 1)), not(=(y, 1)))"),
        ("a = 1 or b = 1 => c = 1", "implies(or(=(a, 1), =(b, 1)), =(c, 1))"),
        ("x!=1", "!=(x, 1)"),
        ("n! = 1", "=(call(factorial, n), 1)"),
        ("n not in Integers", "not(integer(n))"),
        ("x in Reals", "true()"),
        ("P(H)", "prob(H, true())"),
        ("P(~H & E)", "prob(and(not(H), E), true())"),
        ("P(A, B or C | y=1, D)", "prob(and(A, or(B, C)), and(=(y, 1), D))"),
        ("P(X > 1 | Y < 2)", "prob(>(X, 1), <(Y, 2))"),
        ("E[X] + Var(X) + Cov(X, Y)", "add(expect(X), variance(X), covariance(X, Y))"),
    ],
)
def test_text_is_read_without_simplification(source, expected):
    assert tree(source) == expected


@pytest.mark.parametrize(
    ("source", "same"),
    [
        ("η_1 − π·μ2 ≤ ∞", "eta_1 - pi*mu2 <= oo"),
        ("Eq(Rational(1, 2), x)", "1/2 == x"),
        ("And(Lt(a, b), Not(Ge(a, 0)))", "a < b and not a >= 0"),
        ("Indicator(x > 0)", "Piecewise((1, x > 0), (0, True))"),
        ("y in {-1, 1}", "y = -1 or y = 1"),
        ("x in [0, 1)", "0 <= x < 1"),
        ("x in (0, oo)", "0 < x"),
        ("Derivative(u, (x, 2))", "diff(u, x, x)"),
        ("P(Or(A, B))", "P(A or B)"),
    ],
)
def test_synonyms_give_the_same_term(source, same):
    assert read(source) == read(same)


def test_unknown_functions_and_indexed_variables_are_applications():
    x = var("x")
    assert read("L_exp(x, 1)").term == apply(Head("L_exp"), x, num(1))
    assert read("phi''(x)").term == apply(Head("phi", (2,)), x)
    assert read("a[x, 1]").term == apply(Head("a", indexed=True), x, num(1))
    assert read("Function('loss')(x)").term == apply(Head("loss"), x)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_function_is_read_by_all_its_names_unless_internal(function):
    args = [var("x"), var("y")][: function.arity or 2]
    for name in (function.name, *function.aliases):
        source = f"{name}({', '.join(arg.data for arg in args)})"
        if function.name in INTERNAL:
            with pytest.raises(InputError, match="not known"):
                read(source)
        else:
            assert read(source).term == call(function.name, *args)


@pytest.mark.parametrize(
    ("source", "advice", "position"),
    [
        ("2x", "2*x", 1),
        ("(a)(b)", "2*x", 3),
        ("log x", "log(x)", 4),
        ("1 + lgo(x)", "did you mean log", 4),
        ("sinc(x)", "not known", 0),
        ("zeta(2)", "not known", 0),
        ("pi(1 + x)", "not known", 0),
        ("exp(x, y)", "one argument", 0),
        ("max(x)", "two or more", 0),
        ("exp[x]", "round brackets", 0),
        ("p + p(1-p)", "p*(...)", 4),
        ("gamma(1 - gamma)", "gamma*(...)", 0),
        ("p[1-p]", "p*(...)", 0),
        ("f(x) + f(x, y)", "same number", 7),
        ("f'(x, y)", "one argument", 0),
        ("x' + 1", "prime", 0),
        ("|x|", "abs(x)", 0),
        ("x²", "x**2", 0),
        ("2*πr", "product or one name", 2),
        ("n!!", "double factorial", 2),
        ("n!=n*(n-1)!", "ambiguous", 1),
        ("0!=1", "ambiguous", 1),
        ("a != b != c", "'and'", 7),
        ("a=1 => b=1 => c=1", "ambiguous", 11),
        ("x => 0", ">=", 0),
        ("a, b > 0", "one formula", 1),
        ("1 + (x > 0)", "indicator", 4),
        ("Piecewise((1, x))", "condition", 14),
        ("n in Naturals", "include 0", 5),
        ("log(x) in Reals", "only a variable", 10),
        ("x in [0, oo]", "open at infinity", 11),
        ("P(A|B|C)", "one conditioning bar", 5),
        ("P((A|B))", "ambiguous", 0),
        ("P(x + 1)", "event", 2),
        ("Subs(P(x), x, 1)", "substitute", 14),
        ("diff(u, x, 0)", "positive whole number", 11),
        ("Sum(k, k)", "range", 7),
        ("Sum(k, (pi, 1, 2))", "name of a variable", 8),
        ("Integral(x, x, 0, 1)", "(x, a, b)", 13),
        ("polygamma(2, x)", "0 and 1", 13),
        ("(x + 1", "')'", 6),
        ("", "end of the formula", 0),
        ("__import__('os')", "not known", 0),
    ],
)
def test_a_refusal_gives_advice_and_a_position(source, advice, position):
    with pytest.raises(InputError) as caught:
        read(source)
    assert advice in caught.value.message
    assert (caught.value.source, caught.value.position) == (source, position)


def test_python_numbers_are_exact():
    assert [tree(value) for value in (3, Fraction(-2, 6), 0.1, -2.5e-7)] == [
        "3",
        "-1/3",
        "1/10",
        "-1/4000000",
    ]


@pytest.mark.parametrize("value", [True, False, 0.1 + 0.2, float("nan"), float("inf"), None, 1j, b"x", ["x"]])
def test_other_python_values_are_refused(value):
    with pytest.raises(InputError):
        read(value)


def test_the_sort_can_be_insisted_on():
    assert read_formula("x > 0") == read("x > 0")
    assert read_expression("x") == read("x")
    with pytest.raises(InputError, match="is a value"):
        read_formula("x + 1")
    with pytest.raises(InputError, match="is a condition"):
        read_expression("x > 1")


def test_reading_and_printing_text_do_not_import_sympy():
    program = (
        "import sys, derivations.notation as n; n.to_latex(n.read('$x^2$').term); n.read('x'); n.read(1);"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
