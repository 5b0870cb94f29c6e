"""Declarations, quantifiers, conditional moments and derivatives by an entry, in every notation."""

import pytest

from derivations import InputError
from derivations.kernel import Head, Term, all_of, apply, bind, for_all, num, relation, var
from derivations.notation import read, to_text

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
        ("x[i] in Vectors(n)", "bare name"),
        ("ForAll(x[i] > 0, (i, 1, i))", "its own bounds"),
        ("ForAll(x[i] > 0)", "a range or a variable"),
        ("ForAll(x, x)", "expected a condition"),
        ("E[X | Y | Z]", "one conditioning bar"),
        ("E[X | Y + 1]", "expected an event"),
        ("Cov(X | Z, Y)", "Cov"),
        ("diff(f(x), f(x))", "an entry"),
    ],
)
def test_a_malformed_form_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read(source)
