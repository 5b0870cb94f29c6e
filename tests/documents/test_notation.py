"""How formulas are read."""

from pathlib import Path

import pytest

from derivations.documents.files.sources import Source, lex, spell
from derivations.documents.formulas.atoms import plain_text
from derivations.documents.formulas.chains import split_chains
from derivations.documents.formulas.reader import read_member
from derivations.documents.formulas.vocabulary import Vocabulary, roles_of
from derivations.errors import InputError
from derivations.notation import read

TRUE_AND_FALSE = [
    (r"\left( a + b \right)^2 \,=\, a^2 + @ab + b^2 \; .", "2", "3"),
    (
        r"\textcolor{red}{(a-b)}(a+b) \overset{\text{(1)}}{=} \underbrace{a^2}_{\text{big}} @ b^2 \label{x}",
        "-",
        "+",
    ),
    (r"(\hat\theta_j - y^{(i)})^2 = \hat{\theta}_j^2 @ 2 \hat\theta_j y^{(i)} + (y^{(i)})^2", "-", "+"),
    (r"(α + β)² = α² + @αβ + β²", "2", "4"),
    (r"a(b + c) = ab @ ac", "+", "-"),
    (r"\frac{d}{dx} \sin 2x = @\cos 2x", "2", ""),
    (r"\frac{\partial^2}{\partial x \partial y} (x^2 y^3) = @ x y^2", "6", "5"),
    (r"\frac{\partial}{\partial \sigma^2} \left[\frac{r}{\sigma^2}\right] = -\frac{r}{\sigma^@}", "4", "3"),
    (r"\frac{\partial}{\partial w_j} \sum_{k=1}^n w_k^2 = @ w_j", "2", "3"),
    (r"(x^3 + x)' = @x^2 + 1", "3", "2"),
    (r"\sum_{i=1}^n (x_i - \mu) = \sum_{i=1}^n x_i @ n\mu", "-", "+"),
    (r"\sum_{k=1}^n k = \frac{n(n @ 1)}{2}", "+", "-"),
    (r"\int_0^1 x^2 \,\mathrm{d}x = \left[ \frac{x^3}{@} \right]_0^1", "3", "2"),
    (r"\int_1^2 2t \, dt = \left. t^@ \right|_1^2", "2", "3"),
    (r"\int_1^2 (2t + 1) dt = t^2 @ t \Big|_{t=1}^{t=2}", "+", "-"),
    (r"\int x e^x dx = (x @ 1) e^x + C", "-", "+"),
    (r"\lim_{x \to 0} \frac{\sin 3x}{x} = @", "3", "1"),
    (r"{n \choose 2} = {n(n @ 1) \over 2}", "-", "+"),
    (r"P(A \mid B) = \frac{\Pr(B \vert A) P(A)}{P(@)}", "B", "A"),
    (r"P(A^c) + P(B) = 1 @ P(A) + P(B)", "-", "+"),
    (r"\mathrm{Var}(aX + b) = a^@ \mathrm{Var}(X)", "2", "3"),
    (r"\mathbb{E}[(X - \mathbb{E}[X])^2] = \mathbb{E}[X^2] @ \mathbb{E}[X]^2", "-", "+"),
    (r"\arg\min_c (c - a)^2 + (c - b)^2 = \frac{a @ b}{2}", "+", "-"),
    (r"(a \pm b)^2 = a^2 \pm @ab + b^2", "2", "4"),
    (r"2\frac{1}{2} + 50\% = @", "3", "4"),
]


@pytest.mark.parametrize(("formula", "right", "wrong"), TRUE_AND_FALSE)
def test_a_true_step_is_proved_and_its_misprint_is_refuted(statuses, formula, right, wrong):
    assert statuses(f"$${formula.replace('@', right)}$$") == ["proved"]
    assert statuses(f"$${formula.replace('@', wrong)}$$") == ["refuted"]


@pytest.mark.parametrize(
    "formula",
    [
        r"\log 8 = 3",
        r"\log(1+x)^2 = 2\log(1+x)",
        r"\frac{1}{2} x / 2y = \frac{xy}{4}",
        r"\sum_{i=1}^n x_i + c = \sum_{i=1}^n (x_i + c)",
    ],
)
def test_a_less_likely_reading_proves_a_step_and_is_listed_as_assumed(steps, formula):
    (step,) = steps(f"$${formula}$$")
    assert step.status == "proved"
    assert step.assumed


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"T(n) + 1 = O(n^2)", "growth"),
        (r"\int f \, dx + du = 2x \, dx", "differential"),
        (r"a \boxplus b = b \boxplus a", r"\boxplus"),
    ],
)
def test_unknown_notation_is_unread_with_its_reason_and_the_rest_goes_on(steps, formula, reason):
    unread, later = steps(f"$${formula}$$\n\n$$(s+t)^2 = s^2 + 2st + t^2$$")
    assert (unread.status, later.status) == ("unread", "proved")
    assert reason in unread.message


@pytest.mark.parametrize("lead", [r"Let $A, B \in \mathbb{R}^{n \times n}$.", "These are square matrices."])
def test_matrices_are_not_taken_to_commute(statuses, lead):
    assert statuses(f"{lead}\n$$(A + B) A = A A + A B$$")[-1] == "refuted"
    assert statuses(f"{lead}\n$$(A + B) A = A A + B A$$")[-1] == "proved"


def test_a_function_is_not_taken_to_be_a_factor(statuses):
    assert statuses("$$f(x + y) = f(x) + f(y)$$") != ["proved"]


def test_conditional_and_joint_arguments_are_told_apart(statuses):
    assert statuses("$$2 H(X|Y) = H(X,Y) + H(X,Y)$$") == ["undecided"]


def test_a_derivative_of_an_unexplained_name_is_not_taken_to_be_zero(statuses):
    assert "proved" not in statuses(r"$$\frac{dy}{dx} + x = x$$")
    assert statuses(r"$$\frac{d}{dx} y^2 = 2y \frac{dy}{dx}$$") == ["proved"]


def test_the_imaginary_unit_is_not_refuted_as_a_real(blamed):
    assert blamed(r"$$z = (a + ib)(a - ib) = a^2 + b^2$$") == []


@pytest.mark.parametrize("environment", ["align", "align*", "eqnarray", "gather", "multline"])
def test_each_row_of_a_display_is_a_step_on_its_own_line(steps, environment):
    sign = "&=&" if environment == "eqnarray" else "&=" if "align" in environment else "="
    rows = rf"(a+b)^2 {sign} (a+b)(a+b) \\" + "\n" + rf"{sign} a^2 + ab + b^2"
    found = steps(f"\\begin{{{environment}}}\n{rows}\n\\end{{{environment}}}", "a.tex")
    assert [(step.line, step.status) for step in found] == [(2, "proved"), (3, "refuted")]


def test_a_decorated_letter_in_a_raised_bracket_is_an_index_not_a_power(statuses):
    assert "proved" not in statuses(r"$$\log p^{(\mathcal{N})} = \mathcal{N} \log p$$")


def test_cases_are_read(statuses):
    cases = r"\begin{cases} x & \text{if } x \ge 0, \\ -x & \text{otherwise.} \end{cases}"
    assert statuses(f"$$|x| = {cases}$$") == ["proved"]


def test_the_reading_keeps_decimals_and_subscripts(steps):
    (step,) = steps(r"$$0.25 x_1 + 0.25 x_1 = x_1/2$$")
    assert step.reading == "0.25*x_1 + 0.25*x_1 = x_1/2"


def reading(latex, *taken):
    chain, *_ = split_chains(list(lex(Source(Path("a.md"), f"0 = {latex}"))))
    vocabulary, source = Vocabulary(), spell(chain.members[1].tokens)
    vocabulary.note_formula([chain], chain.members[0])
    return read_member(source, vocabulary, roles_of([source]), frozenset(taken))


READINGS = r"""
\nabla \log P(y|x;\theta^*)  ::  diff(log(P(y|x & theta_star)), theta_star)
\nabla \ell((x,y),\hat\theta)  ::  diff(ell((x, y), theta_hat), theta_hat)
\nabla \|x - \theta^*\|^2  ::  \nabla\|x-\theta^*\|^2
\nabla f(x)^\top y  ::  f'(x).T*y
\nabla^2 L(\theta)^{-1}  ::  L''(theta)**(-1)
\boldsymbol{\nabla}_w f(w)^2  ::  diff(f(w)**2, w)
x^{\odot 2}  ::  entrywise(x, x)
ln10 + ln x  ::  log(10) + log(x)
\int_0^1 \sqrt{d_id_j} dx + \Delta_i x  ::  Integral(sqrt(d[i]*d[j]), (x, 0, 1)) + Delta[i]*x
\rho(s \to s', 1)  ::  rho(s -> s', 1)
\hat y^{(i),t}  ::  y_hat^(i, t)
x_j^{(i)} + x^{(i)}_j + x_i^{(j)}  ::  x[j]^(i) + x[j]^(i) + x[i]^(j)
2 {\partial\xi}/{\partial z_i} \cdot y  ::  2*diff(xi, z[i])*y
d/dx (x^2)  ::  diff(x**2, x)
\frac{dg}{dh}(h(x))  ::  g'(h(x))
\frac{\delta f}{\delta\theta}  ::  diff(f, theta)
\frac{\delta f}{\delta\theta} + \delta  ::  delta*f/(delta*theta) + delta
\frac{df^{-1}}{dx}  ::  diff(f^{-1}, x)
\max_{1\le j\le m} \lvert b_j \rvert  ::  max(Abs(b[j]), 1 <= j and j <= m and j in Integers)
\max_{r \in [p]} b_r + X_{{i}}  ::  max(b[r], 1 <= r and r <= p and r in Integers) + X[i]
\max_{0 < x \le 1} x  ::  max(x, 0 < x <= 1)
\mathbb{V}\mathrm{ar}(X)  ::  Var(X)
SSR(\mathbf b) + KL(p||q)  ::  SSR(b) + KL(p || q)
\gamma(a b - \|x\|\|y\|) + \gamma  ::  gamma*(a*b - norm(x)*norm(y)) + gamma
|a||b| + |c||d| + ||x||  ::  Abs(a)*Abs(b) + Abs(c)*Abs(d) + norm(x)
\sum_{\tau\le j<i} a_j  ::  Sum(a[j], (j, tau, i - 1))
\prod_{i<k<t} k  ::  Product(k, (k, i + 1, t - 1))
\sum_{i = 1, \dots, n} i + \sum_{i \in \{0, 1, \dots, m\}} i  ::  Sum(i, (i, 1, n)) + Sum(i, (i, 0, m))
\sum_{i>T} r^i  ::  Sum(r**i, (i, T + 1, oo))
\sum_{\substack{j=1\\j\ne i}}^n j  ::  Sum(Piecewise((j, Ne(j, i)), (0, True)), (j, 1, n))
f(x_1, x_2, \dots, x_N)  ::  f(x_1, \dots, x[N])
\sum_{t=1}^T x_t - x_T  ::  Sum(x[t], (t, 1, T)) - x[T]
G(t) + G(0) - \bar G  ::  G(t) + G(0) - G_bar
w(t+1) - w(t) + w  ::  w(t + 1) - w(t) + w
\underbrace{a}_\text{the first} - \color{red}{b + c} & {\text{; a remark}}  ::  a - b + c
\mathrm{diag}(a, b) + \sin^n x + \sin^{-1} x  ::  diag(a, b) + sin(x)**n + asin(x)
\int_0^1 q_i \, dq_i + \lim_{x \to x_0} (x - x_0)  ::  Integral(q_i, (q_i, 0, 1)) + limit(x - x_0, x, x_0)
y(\langle w, x \rangle + b) + y  ::  y*(inner(w, x) + b) + y
\mathbf{x}^\top_i \mathbb{I}_n \mathbf{1}_n  ::  x[i].T*I*ones()
E[X \lvert Y] + E(D^2)  ::  E[X|Y] + E[D**2]
E(X) + E'(X)  ::  E(X) + diff(E(X), X)
\sum_{\text{all } y} y + \sum_{\text{odd } k} k  ::  Sum(y, y) + Sum(k, k in \text{odd}k)
\mathop{\sum\sum}_{0<i<j\le n} i  ::  Sum(Sum(Piecewise((i, i < j), (0, True)), (j, 1, n)), (i, 1, n))
\sum\sum_{i \ne j} a_{ij}  ::  Sum(Sum(Piecewise((a[i, j], Ne(i, j)), (0, True)), j), i)
\sum\sum_j a_j b_i  ::  Sum(Sum(a[j]*b[i], j), i)
a ~ b ~~~~ t < 1  ::  a*b
P(i, i+1) + P(A, B)  ::  P(i, i + 1) + P(A & B)
\mathbb{P}_{}[A] + h_a(0) + h_b + p^\mu(x) + p  ::  P(A) + h_a(0) + h_b + p_mu(x) + p
x'Px  ::  x.T*P*x
(\omega^1 - \omega^2) + x^1 + x^2 + x  ::  omega_1 - omega_2 + x**1 + x**2 + x
\mathbf x' + x + \mathbb{X} + X_{(1)}  ::  \mathbf{x}' + x + \mathbb{X} + X_(1)
z_{\alpha/2} + f_{\theta^t} + L_\text{sup}  ::  z_{alpha/2} + f_{theta^t} + L_{sup}
\sigma_{\hat\beta} + \hat\sigma_\beta  ::  sigma_{beta_hat} + sigma_hat_beta
"""


@pytest.mark.parametrize(("latex", "text"), [row.split("  ::  ") for row in READINGS.strip().splitlines()])
def test_a_member_is_read_and_shown_as_its_author_means_it(latex, text):
    assert plain_text(reading(latex).term) == text


@pytest.mark.parametrize(
    ("latex", "likelier", "other"),
    [
        (r"a/bc", "a/(b*c)", "a/b*c"),
        (r"2\frac{1}{2}", "2 + 1/2", "2*(1/2)"),
        (r"\sin x y", "sin(x*y)", "sin(x)*y"),
        (r"\sin(1+x)^2", "sin(1+x)**2", "sin((1+x)**2)"),
        (r"\mathbb{E}(X - m)^2", "E[(X - m)**2]", "E[X - m]**2"),
        (r"\prod_{i=1}^n i \cdot c", "Product(i, (i, 1, n))*c", "Product(i*c, (i, 1, n))"),
        (r"\sum_{k=1}^n k + k", "Sum(k + k, (k, 1, n))", "Sum(k, (k, 1, n)) + k"),
        (r"\mathrm{tr} A B", "tr(A*B)", "tr(A)*B"),
    ],
)
def test_what_prove_refuses_as_doubtful_has_two_readings_in_a_document(latex, likelier, other):
    with pytest.raises(InputError):
        read(f"${latex}$")
    usual = reading(latex)
    assert usual.term == read(likelier).term
    assert reading(latex, *usual.alternatives).term == read(other).term


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{j=m}^n a_j + \sum_{j<m} a_j = \sum_{j=m}^n a_j",
        r"\sum_{j=1}^n a_j + \sum_{j>n} a_j = \sum_{j=1}^n a_j",
        r"2 A_{i:} = A_{:i} + A_{i:}",
        r"\frac{\partial}{\partial x_2} f(x_1, \dots, x_5) + 1 = 1",
        r"P(\exists i: X_i > t) + P(\exists i: X_i \le t) = 1",
        r"\mathbb{1}_A - \mathbb{1}_B + 1 = 1",
        r"2 A^\top_{ij} = A_{ij} + A_{ij}",
        r"\lim_{x_1 \to 0} 2 x_1 = 2 x_1",
        r"\int_0^1 f(x_1, \dots, x_n) \, dx_2 = f(x_1, \dots, x_n)",
        r"[1] + [2] = [3]",
        r"\Theta(n) - \Theta(n) + 1 = 1",
        r"2 \tilde O(n) - O_P(1) = \tilde O(n) + \tilde O(n) - O_P(1)",
    ],
)
def test_what_is_written_differently_or_vaguely_is_not_proved_outright(steps, formula):
    (step,) = steps(f"$${formula}$$")
    assert step.status != "proved" or step.assumed


@pytest.mark.parametrize("name", [r"\hat y", r"\Delta\theta"])
def test_a_raised_step_on_a_decorated_name_is_an_index(steps, name):
    update, _ = steps(rf"$${name}^{{t+1}} = {name}^t - g$$ and $$2 {name}^t = 0$$")
    assert "^(t + 1)" in update.reading


def test_a_chain_goes_on_below_a_bracketed_remark_which_is_its_condition(steps):
    rows = r"(a+b)^2 &= a^2 + 2ab + b^2 \\ &= c + 2ab + b^2 & (a^2 = c) \\ &= c + 2ab + d & (b^2 = d)"
    found = steps(rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$")
    assert [step.status for step in found] == ["proved"] * 3 + ["given"] * 2


def test_a_message_has_no_internal_names(steps):
    (step,) = steps(r"$$2(\mathbf{x} + x) = 2x + y' z_{\alpha/2}$$")
    assert r"\mathbf{x}, y', z_{alpha/2}" in step.message


def test_an_i_with_two_indices_is_no_identity_matrix(steps):
    assert "I[n, k]" in steps(r"$$a = \sum_{k=1}^K I_{nk} \mathbf{x}_n$$")[0].reading
