"""Declarations, quantifiers, conditional moments and derivatives by an entry, in every notation."""

import pytest
import sympy

from derivations import InputError
from derivations.kernel import Head, Term, all_of, apply, bind, for_all, num, relation, var
from derivations.notation import Context, read, to_latex, to_text
from derivations.notation.sympy_bridge import to_sympy

X, Y, Z, f, i, j, k, m, n, x = map(var, "XYZfijkmnx")


def term(source):
    return read(source).term


def entry(name, *indices):
    return apply(Head(name, indexed=True), *indices)


def by(body, *entries):
    for each in entries:
        body = Term("partial", (body, each))
    return body


CUBE = entry("z", j) ** 3
FORMS = {
    "random(X, Y)": Term("declare", (X, Y), "random"),
    "constant(k)": Term("declare", (k,), "constant"),
    "independent(X, Y, Z)": Term("declare", (X, Y, Z), "independent"),
    "convex(f) and f(x) > 0": all_of(Term("declare", (f,), "convex"), term("f(x) > 0")),
    "increasing(f)": Term("declare", (f,), "increasing"),
    "x in Vectors(n + 1)": Term("declare", (x, n + 1), "array"),
    "X in Matrices(m, n)": Term("declare", (X, m, n), "array"),
    "ForAll(x > 0, x)": bind("forall", "x", relation(x, ">", 0)),
    "ForAll(x[i] > 0, (i, 1, n))": for_all("i", num(1), n, relation(entry("x", i), ">", 0)),
    "ForAll(j <= i, (j, 1, i), (i, 1, n))": for_all("i", num(1), n, for_all("j", num(1), i, term("j <= i"))),
    "E[X | Y]": Term("expect", (X, Y)),
    "E[X | Y = 1, Z]": Term("expect", (X, all_of(relation(Y, "=", 1), Z))),
    "E[E[X | Y] | True]": Term("expect", (Term("expect", (X, Y)),)),
    "Var(X | Y > 0 or Z > 0)": Term("variance", (X, term("Y > 0 or Z > 0"))),
    "Cov(X, Y | Z)": Term("covariance", (X, Y, Z)),
    "diff(z[j]**3, z[k])": by(CUBE, entry("z", k)),
    "diff(z[j]**3, z[k], 2)": by(CUBE, entry("z", k), entry("z", k)),
    "diff(z[j]**3, z[k], z[m])": by(CUBE, entry("z", k), entry("z", m)),
}


@pytest.mark.parametrize(("source", "expected"), FORMS.items())
def test_text_is_read_and_printed_back(source, expected):
    assert term(source) == expected
    assert term(to_text(expected)) == expected
    assert term(f"${to_latex(expected)}$") == expected


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\mathbb{E}[|X| \mid Y = 1, \mathbf{z}]", "E[abs(X) | Y = 1, z]"),
        (r"\operatorname{Var}(X | Y)", "Var(X | Y)"),
        (r"\frac{\partial}{\partial z_k} \sum_{j=1}^n z_j^2", "diff(Sum(z[j]**2, (j, 1, n)), z[k])"),
        (
            r"\frac{\partial z_j}{\partial z_k} \le \sum_{i=1}^n z_i",
            "diff(z[j], z[k]) <= Sum(z[i], (i, 1, n))",
        ),
        (
            r"\frac{\partial^2}{\partial z_k \partial t} \sum_{j=1}^n t z_j",
            "diff(Sum(t*z[j], (j, 1, n)), t, z[k])",
        ),
        (r"\forall i: p_i \ge 0", "ForAll(p[i] >= 0, i)"),
        (r"p_i \ge 0 \quad \forall i", "ForAll(p[i] >= 0, i)"),
        (r"0 < p_i < 1, \ \forall i = 1, 2, \ldots, n", "ForAll(0 < p[i] < 1, (i, 1, n))"),
        (r"\forall x > 0, \forall y \in \mathbb{R}: x > y", "ForAll(x > 0 => ForAll(x > y, y), x)"),
        (r"(\forall i \colon p_i > 0) \implies p_1 > 0", "ForAll(p[i] > 0, i) => p[1] > 0"),
        (r"P(H \mid \forall i \colon x_i > 0)", "P(H | ForAll(x[i] > 0, i))"),
        (r"X \perp\!\!\!\perp Y_1", "independent(X, Y_1)"),
        (r"g \text{ is convex} \land g(x + 1) > 0", "convex(g) and g(x + 1) > 0"),
        (r"x_1 > 0 \land \mathbf{x} \in \mathbb{R}^n", "x[1] > 0 and x in Vectors(n)"),
        (r"x \in \mathbb{R}^{m \cdot n}", "x in Vectors(m*n)"),
        (r"A \in \mathbb{R}^{m \times n}", "A in Matrices(m, n)"),
    ],
)
def test_latex_means_what_the_text_does(latex, text):
    assert term(latex) == term(text)


def test_declarations_give_latex_the_roles_of_their_names():
    context = Context.of(term("convex(g)"), term("z in Vectors(n)"))
    latex = r"\frac{\partial}{\partial z_k} g(z_1 + 1)"
    assert read(latex, context=context).term == term("diff(g(z[1] + 1), z[k])")


@pytest.mark.parametrize("source", ["diff(z[j]**3, z[k], 2)", "E[X | Y = 1, Z]", "Cov(X, Y | Z)"])
def test_sympy_gives_back_what_it_has_a_form_for(source):
    assert term(to_sympy(term(source))) == term(source)


def test_sympy_differentiates_by_an_entry():
    z, index = sympy.IndexedBase("z"), sympy.Symbol("k")
    assert term(sympy.Derivative(z[index] ** 2, z[index])) == term("diff(z[k]**2, z[k])")


def test_declaring_words_are_ordinary_names_when_not_applied():
    assert term("random + constant[i]") == var("random") + entry("constant", i)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("independent(X)", "two or more"),
        ("independent(X, X)", "two or more different"),
        ("random(x + 1)", "bare names"),
        ("random(x[i])", "bare names"),
        ("constant(pi)", "bare names"),
        ("convex(log)", "known function"),
        ("x in Vectors(m, n)", "write the sizes"),
        ("x in Matrices", "write the sizes"),
        ("x[2*i] in Vectors(n)", "bare name"),
        ("ForAll(x[i] > 0, (i, 1, i))", "its own bounds"),
        ("ForAll(x[i] > 0)", "a range or a variable"),
        ("ForAll(x, x)", "expected a condition"),
        ("E[X | Y | Z]", "one conditioning bar"),
        ("E[X | Y + 1]", "expected an event"),
        ("Cov(X, Y, Z)", "Cov"),
        ("diff(f(x), f(x))", "an entry"),
        ("Subs(diff(t*z[k], z[k]), t, z[k])", "cannot substitute"),
        (r"\forall x, y > 0 \; x y > 0", "second variable"),
        (r"a_x > x_1 \quad \forall x_1", "how far back"),
        (r"X \perp Y \perp Z", "two names"),
        (r"X \perp Y \mid Z", "no condition"),
        (r"X + Y \perp Z", "expected"),
        (r"X \perp Y + Z", "expected a value"),
        (r"\Phi \text{ is convex}", "known function"),
        (r"\mathbb{E}[2|X|]", "one conditioning bar"),
        (r"\forall i \in \{1, 3, \dots, n\} \colon x_i > 0", "steps of one"),
        (r"\forall i \in \{1, \dots, i\} \colon x_i > 0", "its own bounds"),
        (r"\forall x \in \mathbb{R}^n \colon x_1 > 0", "real variable"),
        (r"\forall i \, (x_i > 0) \implies y > 0", "may or may not be under"),
        (r"y > 0 \implies x_i > 0 \quad \forall i", "how far back"),
        (r"x \in \mathbb{R}^n_+", "expected an operator"),
        (r"x \in \mathbb{R}^{a \times b \times c}", "one size or two"),
        (r"\frac{\partial}{\partial z_k} \sum_{j=1}^n z[j]^2", "indices elsewhere"),
        (r"\frac{\partial}{\partial z_k} \sum_{j=1}^n \mathit{z}_j^2", "indices elsewhere"),
        (r"\frac{\partial}{\partial z_k} z_j z_k = \sum_{j=1}^n z_j", "under the derivative"),
        (r"\frac{\partial L}{\partial z_k} = \sum_{j=1}^n z_j", "not stated how"),
    ],
)
def test_a_malformed_form_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read(source)
