"""Vectors and matrices in plain text, LaTeX and sympy."""

import pytest
import sympy
from soundness.matrix_claims import LAWS

from derivations import InputError, prove
from derivations.notation import Context, read, to_latex, to_text
from derivations.notation.sympy_bridge import to_sympy

SQUARE = Context.of(read("A in Matrices(n, n)").term)
READINGS = r"""
w^T x  ::  w.T*x
(AB)^\top + A^\intercal + A^{\mathsf{T}} + x_1^{\mathrm T}  ::  (A*B).T + A.T + A.T + x_1.T
A^{-T} A^{-\top} A^T  ::  inv(A).T*inv(A).T*A.T
(1 + r)^{-T} + e^{-T}  ::  (1 + r)**(-T) + exp(-T)
\sum_{t=1}^T \gamma^T  ::  Sum(gamma**T, (t, 1, T))
e^T e \cdot \pi^\top \pi  ::  e.T*e*Symbol('pi').T*Symbol('pi')
\|x\|_2^2 + \|x\|^2_1  ::  norm(x, 2)**2 + norm(x, 1)**2
\lVert A \rVert_F + \left\|x\right\| \|y\|  ::  norm(A) + norm(x)*norm(y)
||\mathbf{x}||^2  ::  norm(x)**2
\|x\|_A  ::  sqrt(x.T*A*x)
\langle x, y \rangle  ::  inner(x, y)
\mathbf{w} \cdot (\mathbf{x} + \mathbf{y})  ::  inner(w, x + y)
\nabla_w w^T A w + \nabla^2_{\mathbf{v}} \|\mathbf{v}\|^2  ::  grad(w.T*A*w, w) + hessian(norm(v)**2, v)
\nabla f(x)^T y  ::  grad(f(x), x).T*y
\operatorname{tr}(AB) + \mathrm{Tr}[A]  ::  tr(A*B) + tr(A)
\log\det A + \det A \det B  ::  log(det(A)) + det(A)*det(B)
\mathrm{tr} + 1  ::  tr + 1
\mathbf{1}_n^T x + \mathbf{0}  ::  ones(n).T*x + 0
A \succ 0 \land A \preceq B  ::  positive_definite(A) and positive_semidefinite(B - A)
(AB)_{ij} + A^\top_{ij} + A^{-1}_{ij}  ::  (A*B)[i, j] + A.T[i, j] + inv(A)[i, j]
(x - \mu)^T W (x - \mu)  ::  (x - mu).T*W*(x - mu)
\begin{pmatrix} a & b \\ c & 1 \end{pmatrix}  ::  Matrix([[a, b], [c, 1]])
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_latex_is_read_as_authors_mean_it(line):
    source, meant = line.split("  ::  ")
    assert to_text(read(source).term) == meant


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\det A B", "where this argument ends"),
        (r"\|x\|_\infty", "norms that are known"),
        (r"\operatorname{tr}(A + B)^2", "argument or to the whole"),
        (r"\sum_{t=1}^T w^T \|x\|", "T is a variable too"),
        (r"A_{ij}^{-1}", "entry of the inverse"),
        (r"A^2_{ij}", "entry of a power"),
        (r"\nabla (f + g)", "with its variable"),
        ("Matrix([[1, 2], [3]])", "one length"),
        ("grad(x, x + 1)", "expected"),
    ],
)
def test_what_could_mean_two_things_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read(source, context=SQUARE)


def test_a_plain_t_on_greek_letters_alone_is_no_sign_of_arrays():
    with pytest.raises(InputError, match="transpose or a power"):
        prove(r"(\alpha + \beta)^T = \alpha^T + \beta^T")
    assert prove(r"\gamma^T > 0", [r"\gamma > 0", "T > 0"]).guesses == ()


def test_the_product_sign_binds_as_in_python():
    assert prove("A*c @ B = c*(A @ B)", ["A in Matrices(n, n)", "B in Matrices(n, n)"]).status == "proved"


def test_plain_text_is_printed_so_that_it_reads_back():
    for term in (read(law.statement).term for law in LAWS):
        assert to_text(read(to_text(term)).term) == to_text(term)


def test_printed_latex_compiles(pdflatex):
    lines = "\n".join(f"\\[{to_latex(read(law.statement).term)}\\]" for law in LAWS)
    pdflatex(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{lines}\end{{document}}"
    )


@pytest.mark.parametrize("law", LAWS[::9], ids=lambda law: law.statement)
def test_a_law_printed_as_latex_is_still_proved(law):
    assert prove(f"${to_latex(read(law.statement).term)}$", law.assumptions).status == "proved"


def test_a_starred_family_is_printed_with_its_star():
    assert r"F^{*}_{i}" in to_latex(read("Sum(F_star[i], (i, 1, n))").term)


n, i = sympy.symbols("n i")
A, B, x = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", n, n), sympy.MatrixSymbol("x", n, 1)
UNIT = sympy.Identity(n)


@pytest.mark.parametrize(
    ("left", "right", "assume", "status"),
    [
        (A * B, B * A, [], "refuted"),
        ((UNIT + A * B).I * A, A * (UNIT + B * A).I, [], "proved"),
        (sympy.Determinant(2 * A), 2**n * sympy.Determinant(A), [], "proved"),
        (A * A.T, UNIT, [sympy.Q.orthogonal(A)], "proved"),
        (A - A.T, sympy.ZeroMatrix(n, n), [sympy.Q.symmetric(A)], "proved"),
        (sympy.Sum(x[i, 0] ** 2, (i, 0, n - 1)), sympy.Trace(x.T * x), [], "proved"),
        (sympy.Derivative(sympy.Trace(A * B), B), A.T, [], "proved"),
    ],
)
def test_sympys_matrix_expressions_are_claims(left, right, assume, status):
    assert prove(sympy.Eq(left, right, evaluate=False), assume).status == status


def test_a_gradient_is_not_handed_to_sympy_as_something_else():
    with pytest.raises(InputError, match="no way to say"):
        to_sympy(read("grad(w**2, w)").term)
