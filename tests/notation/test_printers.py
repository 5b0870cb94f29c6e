"""Printed terms look as a person would write them, and read back with the same meaning."""

import shutil
import subprocess
from hashlib import blake2b

import pytest
import sympy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from derivations.kernel import terms
from derivations.kernel.functions import FUNCTIONS, INTERNAL
from derivations.kernel.terms import FALSE, TRUE, Head, Term, apply, bind, call, num, var
from derivations.notation import read, to_latex, to_text
from derivations.notation.latex import read_latex
from derivations.notation.shapes import as_derivatives
from derivations.notation.sympy_bridge import to_sympy

PRIME = 2**127 - 1
OFFERED = [function for function in FUNCTIONS.values() if function.name not in INTERNAL]
SPECIAL_CASES = {"cbrt": ("root", 3), "log2": ("logb", 2), "log10": ("logb", 10)}
x, F = var("x"), var("F")


def fingerprint(*parts):
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=15).digest())


def respelt(term):
    """One spelling for what has two."""
    if term.op == "apply" and term.data.orders:
        return as_derivatives(term)
    if term.op == "call" and term.data in SPECIAL_CASES:
        general, parameter = SPECIAL_CASES[term.data]
        return call(general, *term.args, num(parameter))
    if term.op == "pow" and term.args[0] == call("exp", num(1)):
        return call("exp", term.args[1])
    return term


def operands(term, op):
    return [part for arg in term.args for part in operands(arg, op)] if term.op == op else [term]


def meaning(term, divisors, bound=()):
    """Arithmetic modulo a prime, with every other node as a random function of its arguments."""
    term = respelt(term)
    if term.op == "num":
        return int(term.data.p) * pow(int(term.data.q), -1, PRIME) % PRIME
    if term.op == "var":
        return fingerprint(bound.index(term.data) if term.data in bound else term.data)
    scope = terms.SCOPES.get(term.op, 0)
    args = operands(term, term.op) if term.op in ("and", "or") else term.args
    values = [
        meaning(arg, divisors, (term.data, *bound) if i < scope else bound) for i, arg in enumerate(args)
    ]
    if term.op == "div":
        if term.args[1].op != "num":
            divisors.add(values[1] if term.args[1].free else 1)
        return values[0] * pow(values[1], PRIME - 2, PRIME) % PRIME
    if term.op in ("add", "neg"):
        return (sum(values) if term.op == "add" else -values[0]) % PRIME
    if term.op == "mul":
        return int(sympy.prod(values)) % PRIME
    return fingerprint(term.op, None if scope else term.data, values)


def assert_same_meaning(first, second):
    divisors = {1}, {1}
    assert meaning(first, divisors[0]) == meaning(second, divisors[1])
    assert divisors[0] == divisors[1]


NAMES = st.sampled_from((
    "x", "y", "i", "k", "d", "e", "E", "P", "T", "eta", "delta", "gamma", "psi", "Gamma", "pi", "prior",
    "x_1", "a_1", "mu1", "y_i", "theta_hat_j", "F_star", "L_exp", "sin", "x_prime",
))  # fmt: skip
# Name, arity, and whether it is indexed.
HEADS = [("f", 1, False), ("g", 1, False), ("L_log", 2, False), ("psi", 1, False), ("loss", 1, False)]
HEADS += [("a", 1, True), ("x", 1, True), ("w_pos", 2, True), ("delta", 2, True), ("E", 1, True)]
LEAVES = st.one_of(
    NAMES.map(var),
    st.integers(-3, 12).map(num),
    st.builds(num, st.integers(-7, 7), st.integers(2, 5)),
    st.sampled_from((terms.PI, terms.INFINITY, terms.UNDEFINED, call("exp", num(1)))),
)


@st.composite
def expressions(draw, depth=3):
    def several(count):
        return tuple(draw(expressions(depth - 1)) for _ in range(count))

    kind = draw(st.integers(0, 13)) if depth > 0 else 0
    if kind <= 1:
        return draw(LEAVES)
    if kind <= 4:
        return Term("add" if kind == 2 else "mul", several(draw(st.integers(2, 3))))
    if kind <= 7:
        return Term(("neg", "div", "pow")[kind - 5], several(1 if kind == 5 else 2))
    if kind == 8:
        function = draw(st.sampled_from(OFFERED))
        return call(function.name, *several(function.arity or 3))
    if kind == 9:
        name, arity, indexed = draw(st.sampled_from(HEADS))
        args = several(arity)
        if indexed and terms.UNDEFINED in args:
            return args[0]
        orders = (2, 1)[:arity] if name in ("g", "L_log") and draw(st.booleans()) else ()
        return apply(Head(name, orders, indexed), *args)
    if kind == 10:
        last = draw(st.just(TRUE) | formulas(depth - 1))
        values = draw(st.just((terms.ONE, terms.ZERO))) if last == TRUE else several(2)
        return terms.cases((values[0], draw(formulas(depth - 1))), (values[1], last))
    name, (body,) = draw(NAMES), several(1)
    if kind == 11:
        return bind(draw(st.sampled_from(("sum", "product", "integral"))), name, body, *several(2))
    if kind == 12:
        point = draw(st.just(var(name)) | expressions(depth - 1))
        return bind(draw(st.sampled_from(("diff", "antiderivative"))), name, body, point)
    point = draw(expressions(depth - 1))
    return bind("limit", name, body, point, num(0 if "oo" in point.ops else draw(st.integers(-1, 1))))


@st.composite
def formulas(draw, depth=3, events=False):
    kind = draw(st.integers(0, 7)) if depth > 0 else 0
    if kind <= 1 and events and draw(st.booleans()):
        return var(draw(NAMES))
    if kind <= 1:
        sides = draw(expressions(depth - 1)), draw(expressions(depth - 1))
        return Term(draw(st.sampled_from(terms.RELATIONS)), sides)
    if kind == 2:
        return terms.is_integer(draw(expressions(depth - 1)))
    op = terms.CONNECTIVES[kind - 3]
    return Term(op, tuple(draw(formulas(depth - 1, events)) for _ in range(1 if op == "not" else 2)))


EVENTS = formulas(2, events=True)
STATISTICS = st.one_of(
    st.tuples(EVENTS, st.just(TRUE) | EVENTS).map(lambda args: Term("prob", args)),
    st.builds(Term, st.sampled_from(("expect", "variance")), st.tuples(expressions(2))),
    st.builds(Term, st.just("covariance"), st.tuples(expressions(1), expressions(1))),
)
TERMS = st.one_of(expressions(), expressions(), formulas(), st.builds(terms.mul, expressions(1), STATISTICS))
QUICK = settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@QUICK
@given(TERMS)
def test_text_reads_back_with_the_same_meaning(term):
    assert_same_meaning(read(to_text(term)).term, term)


@QUICK
@given(TERMS)
def test_latex_reads_back_with_the_same_meaning(term):
    assert_same_meaning(read_latex(to_latex(term)), term)


@pytest.mark.parametrize("function", OFFERED, ids=lambda function: function.name)
def test_each_function_reads_back_from_both_notations(function):
    term = call(function.name, *[x + 1, F][: function.arity or 2]) ** 2
    assert_same_meaning(read(to_text(term)).term, term)
    assert_same_meaning(read_latex(to_latex(term)), term)


LOOKS = [
    ("a - b*c/(u*v)", r"a - \frac{b c}{u v}"),
    ("-(a + b)**2 - (-x)", r"-(a + b)^{2} - (-x)"),
    ("(a**b)**c + a**b**c", r"(a^{b})^{c} + a^{b^{c}}"),
    ("2*eta*(1 - eta)", r"2 \eta \cdot (1 - \eta)"),
    ("Max(Abs(x), theta_hat_j)", r"\max(\left|x\right|, \hat{\theta}_{j})"),
    ("Piecewise((1, Eq(x, 0) | (x > 1)), (0, True))", r"\mathbf{1}_{\{x = 0 \lor x > 1\}}"),
    ("0 < p < 1", "0 < p < 1"),
    ("y in {-1, 1}", r"y \in \{-1, 1\}"),
    ("x not in Integers", r"x \notin \mathbb{Z}"),
    ("P(x|y=-1)", r"P(x \mid y = -1)"),
    ("P(~H & E)", r"P(\neg H \cap E)"),
    ("Sum(x[i], (i, 1, n))*x[1]", r"\left(\sum_{i=1}^{n} x_{i}\right) x_{1}"),
    ("diff(f(x), x, 2)", r"\frac{d^{2}}{dx^{2}} f(x)"),
    ("limit(x, x, 0, '+')", r"\lim_{x \to 0^{+}} x"),
    ("undefined", r"\text{undefined}"),
]


@pytest.mark.parametrize(("text", "latex"), LOOKS)
def test_terms_print_as_a_person_would_write_them(text, latex):
    term = read(text).term
    assert (to_text(term), to_latex(term)) == (text, latex)


STATEMENTS = [
    (num(-1, 2) ** num(-2) - num(-3) / num(1, 2), "(-1/2)**(-2) - (-3/(1/2))"),
    (Term("named", (x,), read("P(H)").term) * 2, "P(H)*2"),
    (Term("exists", (read("diff(abs(x), x)").term,)), "diff(Abs(x), x) exists"),
    (Term("differentiable", (x,), ("f", 1)), "f is differentiable at x"),
    (Term("differentiable", (x,), ("f", 2)), "f is twice differentiable at x"),
    (Term("differentiable", (x,), ("f", 3)), "f is 3 times differentiable at x"),
    (bind("forall", "x", read("x**2 >= 0").term), "ForAll(x**2 >= 0, x)"),
    (bind("argmin", "F", F**2, TRUE, read("F = 0").term),
     "the minimum of F**2 over F is attained exactly where F = 0"),
    (bind("argmin", "F", F, TRUE, FALSE), "there is no minimum of F over F"),
    (bind("infimum", "F", F, read("F > 0").term, num(0), FALSE),
     "the infimum of F over F with F > 0 is 0, not attained"),
    (var("a b_%#&^~\\{é") + call("rgamma", x), "Symbol('a b_%#&^~\\\\{é') + rgamma(x)"),
]  # fmt: skip


@pytest.mark.parametrize(("term", "text"), STATEMENTS)
def test_terms_that_only_the_kernel_makes_are_printed_too(term, text):
    assert to_text(term) == text


def test_numbers_print_beyond_the_digit_limit_of_python():
    assert to_text(num(10**5000)) == to_latex(num(10**5000)) == "1" + "0" * 5000


@pytest.mark.parametrize(
    "source",
    [
        "cbrt(-8) + root(-32, 5) + log(8, 2)",
        "max(1, 2) - min(abs(-3), 4)/2**-1 + 3! + ceil(1/2)",
        "Piecewise((1, 0 < x < 1 or x = 2), (2, x != 3 and not x in Integers), (3, True))",
        "Sum(k, (k, 1, 3)) + Integral(t, (t, 0, 1)) + Subs(diff(t**2, t), t, 3) + limit(abs(t)/t, t, 0, '-')",
    ],
)
def test_sympy_gives_printed_text_the_same_value(source):
    term = read(source).term
    for value in (sympy.Rational(1, 2), 2, 3, sympy.Rational(7, 2)):
        printed, built = (e.subs("x", value).doit() for e in (sympy.sympify(to_text(term)), to_sympy(term)))
        assert sympy.simplify(printed - built) == 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_printed_latex_compiles(tmp_path):
    samples = [read(text).term for text, _ in LOOKS] + [term for term, _ in STATEMENTS]
    samples += [call(f.name, *[x, read("E[x]").term][: f.arity or 2]) for f in FUNCTIONS.values()]
    settings(QUICK, max_examples=100)(given(TERMS)(lambda term: samples.append(term)))()
    body = "\n".join(rf"\[ {to_latex(term)} \]" for term in samples)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}"
    (tmp_path / "terms.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "terms.tex"]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert result.returncode == 0, result.stdout[-1000:]
