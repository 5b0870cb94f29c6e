"""The slips that authors make are blamed, and their right twins are not."""

import pytest

SHAPES = r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^d$. "
SLIPS = {
    "a transpose": (r"$$(AB)^\top = @$$", r"B^\top A^\top", r"A^\top B^\top"),
    "a gradient": (r"$$\nabla_w \|Xw - y\|^2 = @X^\top (Xw - y)$$", "2", ""),
    "a hat matrix": (
        r"Let $b = (X^T W X)^{-1} X^T W y$. $$r = y - Xb = (I - X (X^T W X)^{-1} X^T @) y$$",
        "W",
        "",
    ),
    "an index": (r"$$\frac{u_i v_j}{v_j} = u_@$$", "i", "j"),
    "a defined name that varies": (r"Let $s = x + e^x$. $$\frac{d}{dx} (x s) = s @$$", "+ x + x e^x", ""),
    "a restatement": (
        r"Start from $$D = \log \frac{a}{b}.$$ Splitting it, $$D = \log a @ \log b.$$",
        "-",
        "+",
    ),
    "Bayes' rule": (r"$$P(A \mid B) = \frac{P(B \mid A) @}{P(B)}$$", "P(A)", ""),
    "a remainder": (r"$$e^x = 1 + x + @ x^2 + O(x^3)$$", r"\frac12", ""),
    "a Taylor polynomial": (r"$$f(x + h) \approx f(x) + h f'(x) + @ h^2 f''(x)$$", r"\frac12", ""),
    "a proportion": (r"$$p(t|x) \propto t^a t^{b-1} \propto t^{a + b @}$$", "- 1", ""),
    "a density": (r"$$L = \log N(x; m, s^2) = -\frac12 \log(2\pi s^2) - \frac{(x-m)^2}{@s^2}$$", "2", ""),
    "a cross term": (r"$$V = E[(X + Y)^2] = E[X^2] + E[Y^2] @ 2 E[XY]$$", "+", "-"),
    "beside an unknown command": (r"$$(a+b)^2 + \foo{a} = a^2 @ 2ab + b^2 + \foo{a}$$", "+", "-"),
    "a divergent integral": (r"$$I = \int_0^\infty e^{-x} e^{-2x} dx = \int_0^\infty e^{@3x} dx$$", "-", ""),
    "an end of a sum": (r"$$D = \sum_{t=1}^T (z_{t+1} - z_t) = z_{T+1} - z_@$$", "1", "2"),
    "within a mean": (r"$$V = E[(aX + bY)^2] = E[a^2 X^2 + b^2 Y^2 @ 2abXY]$$", "+", "-"),
    "a braced operator": (
        r"$${\mathbb{E}}[(X - c)^2] = {\mathbb{E}}[X^2] @ 2c {\mathbb{E}}[X] + c^2$$",
        "-",
        "+",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), SLIPS.values(), ids=SLIPS)
def test_a_slip_is_blamed_and_its_correction_is_proved(statuses, text, right, wrong):
    assert statuses(text.replace("@", right))[-1] == "proved"
    assert statuses(text.replace("@", wrong))[-1] in ("refuted", "suspect")


def test_shapes_that_cannot_fit_are_a_slip_even_in_a_definition(steps):
    wrong, right = (steps(SHAPES + f"$$g = 2 {each} (X w - y)$$")[-1] for each in ("X", "X^T"))
    assert (wrong.status, right.status) == ("suspect", "given")
    assert "(n, d)" in wrong.message
    assert "2*X.T*(X*w - y)" in wrong.message


def test_a_theorem_is_compared_with_the_end_of_its_proof(steps):
    text = r"""\begin{theorem} Let $S = (a + b)^2 - (a - b)^2$ and $T = S + a$. Then
    \[ T = a (@ b + 1). \] \end{theorem}
    \begin{proof} \[ T = S + a = 4ab + a. \] \end{proof}"""
    right, wrong = (steps(text.replace("@", each), "a.tex")[2] for each in "42")
    assert (right.line, right.status, wrong.status) == (2, "proved", "refuted")


def test_an_approximation_without_a_remainder_says_which_order_it_took(steps):
    (step,) = steps(r"$$\log(1+x) \approx x - x^2/2$$")
    assert step.assumed == ("the Taylor polynomial of order 2 at x = 0 is meant",)


def test_a_form_says_that_its_matrix_must_be_symmetric(steps):
    (step,) = steps(r"$$(x - m)^T \Sigma (x - m) = x^T \Sigma x - 2 m^T \Sigma x + m^T \Sigma m$$")
    assert (step.status, step.assumed) == ("proved", ("Sigma is symmetric",))


def test_an_unproved_line_does_not_prove_its_own_repetition(steps):
    step = steps(r"$$\sin x + y = x \cos y + z$$ and again $$\sin x + y = x \cos y + z$$")[-1]
    assert step.status == "undecided"


def test_a_blamed_step_does_not_excuse_a_later_one(blamed):
    assert blamed("$$(x+1)^2 = x^2 + 3x + 1$$\n$$3^2 = 5$$") == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $s_n = \frac{2n}{n+1}$. Since $\lim_{n \to \infty} s_n = 2$, it converges.",
        r"$$\int_1^\infty \frac1x dx = \lim_{b \to \infty} \int_1^b \frac1x dx$$",
        r"Let $u = e^x$. $$I = \int \frac{e^x}{1 - u^2} du = \int \frac{u}{1 - u^2} du$$",
        r"Here $X_i = 1$ marks one party, and $X_i = 2$ marks another.",
        r"$$P(|X| > t) = P(X < -t) + P(X > t)$$",
        r"$$x^2 y + y^3 = 3x + y$$",
        r"$$v = \sum_{j=1}^n \delta_{ij} q_j = q_i$$",
        r"$$\mathbf{x} = \mathbf{A}^{-1}\mathbf{A}\mathbf{x} = \mathbf{A}^{-1} \lambda \mathbf{x}$$",
        r"Let $A \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$. For a square one, $$f = x^T A x$$",
        r"$$M = U U^\top - c U S^2 U^\top = U (I - c S^2) U^\top$$",
        r"Let $b = u + v$. Then $L(0) > L(b) = L(-b)$.",
        r"Let $\epsilon \sim N(0, 1)$ and $y = b x + \epsilon$. $$\frac{d}{db} (y - bx)^2 = -2x (y - bx)$$",
    ],
)
def test_a_right_step_or_an_equation_is_not_blamed(blamed, text):
    assert blamed(text) == []


def test_a_derivative_by_one_value_of_a_function_sees_it_in_a_sum(statuses):
    assert statuses(r"$$\frac{\partial}{\partial f(x_i)} \sum_{j=1}^n f(x_j)^2 + c = c$$") != ["proved"]


@pytest.mark.parametrize(
    ("declarations", "formula"),
    [
        ("independent(X, Y)", r"Var(X + Y) = Var(X) + Var(Y)"),
        ("increasing(g)", r"g(x + 1) + 1 \ge g(x) + 1"),
        ("positive_definite(S), x in Vectors(n)", r"x^T S x + 1 \ge 1"),
        ("ForAll(p[i] > 0, (i, 1, n))", r"\sum_{i=1}^n |p_i| = \sum_{i=1}^n p_i"),
        ("constant(W)", "2E[WX] = 2W E[X]"),
    ],
)
def test_a_declaration_settles_a_step_outright(steps, declarations, formula):
    (before,), (after,) = (
        steps(f"{each}$${formula}$$") for each in ("", f"<!-- derivations: assume {declarations} -->")
    )
    assert before.status != "proved" or before.assumed
    assert (after.status, after.assumed) == ("proved", ())


def test_capitals_that_must_commute_are_said_to_be_numbers(steps):
    (step,) = steps("$$(AB)^{-1} = A^{-1} B^{-1}$$")
    assert (step.status, step.assumed) == ("proved", ("A is a number", "B is a number"))


def test_a_solution_is_held_against_the_true_derivative_if_the_written_one_is_blamed(blamed):
    text = "$$L(m) = (a - m)^2 + (b - m)^2$$\n$$L'(m) = 2(a - m) - 2(b - m)$$\n"
    text += "Setting this to zero, we get\n$$m = @$$"
    assert blamed(text.replace("@", "(a + b)/2")) == [2]
    assert blamed(text.replace("@", "(a + b)/3")) == [2, 4]


def test_a_raised_letter_that_counts_steps_is_no_power(steps):
    *_, step = steps(r"$$w^{t+1} = w^t - g$$ so $$w^t w^t + 1 = w^{2t} + 1$$")
    assert step.status != "proved"
    assert step.reading.startswith("w^(t)*w^(t)")


def test_that_a_moment_is_finite_is_not_proved_by_taking_it_to_exist(statuses):
    assert statuses(r"$$E[X^2] + 1 < \infty$$") == ["given"]


def test_messages_have_the_notation_of_the_author(steps):
    (step,) = steps(r"$$2 H(X|Y) + x^{(i)} = H(X|Y) + KL(p \| q)$$")
    assert step.reading.startswith("2*H(X | Y) + x^(i) = H(X | Y) + ")
    assert "_given" not in step.message
    assert "_sup" not in step.message


def test_a_gradient_reaches_over_the_factors_that_have_its_variable(steps):
    (right,) = steps(r"$$\nabla_x x^\top A x = (A + A^\top) x$$")
    assert (right.status, right.assumed) == ("proved", ())
    assert steps(r"$$\nabla_x x^\top A x = A x$$")[0].status in ("refuted", "suspect")
    assert steps(r"$$\nabla_x b^\top A x = A^\top b$$")[0].status == "proved"
