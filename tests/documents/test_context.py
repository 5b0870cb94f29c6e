"""What a relation sign claims, given the text around it."""

import pytest

import derivations as dv

RISK = r"""The label is $y \in \{-1, 1\}$, and the loss is
$$\ell(y, s) = e^{-ys}.$$
The risk has the slope
$$\frac{\partial E_{y|x} \ell(y, s)}{\partial s} = -P(y=1|x) e^{-s} + P(y=-1|x) e^{s}.$$
Setting the derivative to zero, we get
$$e^{2s} = \frac{P(y=1|x)}{P(y=-1|x)},$$
$$s = \frac{1}{2} \log \frac{P(y=1|x)}{P(y=-1|x)}.$$
"""


def test_a_risk_is_minimised_step_by_step(statuses):
    assert statuses(RISK) == ["given", "given", "proved", "proved", "proved"]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("= -P(y=1|x)", "= -2P(y=1|x)", 4), ("e^{2s} =", "e^{s} =", 6), (r"\frac{1}{2} \log", r"\log", 7)],
)
def test_a_slip_in_minimising_a_risk_is_blamed_on_its_line_alone(blamed, old, new, line):
    assert blamed(RISK.replace(old, new)) == [line]


def test_a_new_name_defines_and_the_rest_of_its_chain_is_checked(statuses):
    assert statuses("$$v := (a+1)^2 = a^2 + 2a + 1$$") == ["given", "proved"]
    assert statuses("$$v = (a+1)^2 = a^2 + a + 1$$") == ["given", "refuted"]


def test_an_inline_definition_is_used_and_cited(steps):
    _, step = steps("Let $g(t) = t^3$.\n\n$$g'(2u) = 12 u^2$$")
    assert (step.status, step.uses) == ("proved", (1,))


def test_a_definition_after_where_reaches_back(statuses):
    assert statuses("$$p^2 + pq = p$$ where $q = 1 - p$.") == ["proved", "given"]


def test_a_restated_name_is_compared_with_its_definition(statuses):
    text = "The area is $$A = (r+1)^2 - r^2.$$ Hence $$A = 2r @ 1.$$"
    assert statuses(text.replace("@", "+")) == ["given", "proved"]
    assert statuses(text.replace("@", "-")) == ["given", "refuted"]


@pytest.mark.parametrize("turn", ["Now let", "\n\n# Another\n\nWe have", "In the second case we have"])
def test_a_name_is_rebound_where_the_text_moves_on(statuses, turn):
    text = f"$$f(x) = x^2$$ {turn} $$f(x) = x^3$$ so $$f'(x) = 3x^2$$"
    assert statuses(text) == ["given", "given", "proved"]


def test_membership_is_a_premise(statuses):
    assert statuses(r"With $y \in \{-1, 1\}$, $$L = (y - s)^2 = (1 - ys)^2$$") == ["given", "given", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$2x - 4 \overset{!}{=} x + 1$$",
        "$$x^2 - 3x + 2 = 0$$",
        "We solve $$(x+y)^2 = x^2 + y^2$$",
        "If $xy = x + y$, stop.",
    ],
)
def test_a_condition_is_given(statuses, text):
    assert statuses(text) == ["given"]


def test_rows_with_their_own_left_sides_must_follow(steps):
    rows = r"Solve $$\begin{aligned} a(x+1) &= bx \\ ax + a &= bx \\ x &= \frac{a}{b @ a} \end{aligned}$$"
    assert [step.status for step in steps(rows.replace("@", "-"))] == ["given", "proved", "proved"]
    assert [step.status for step in steps(rows.replace("@", "+"))] == ["given", "proved", "refuted"]


def test_an_arrow_claims_a_consequence(statuses):
    assert statuses(r"$$y = 2x + c \iff x = \frac{y - c}{2}$$") == ["given", "proved"]
    assert statuses(r"$$y = 2x + c \iff x = \frac{y + c}{2}$$") == ["given", "refuted"]
    assert statuses(r"$$Y = g(X) = X + c \iff X = g^{-1}(Y) = X - c$$")[-1] == "refuted"


def test_an_equation_may_be_solved_for_the_estimate(statuses):
    text = r"$$\frac{dL}{dp} = \frac{k}{p} - \frac{n-k}{1-p}$$"
    text += r" Setting this to zero gives $$\hat p = \frac{k}{n}$$"
    assert statuses(text)[-1] == "proved"


def test_a_system_is_not_a_rearrangement(blamed):
    assert (
        blamed(r"Take the system $$\begin{aligned} x + y &= 3 \\ x - y &= 3 \\ 2x &= 6 \end{aligned}$$") == []
    )


def test_a_member_with_dots_is_skipped(statuses):
    assert statuses(r"$$\sum_{k=1}^n 2k = 2 + 4 + \dots + 2n = n(n+1)$$")[-1] == "proved"
    assert statuses(r"$$\sum_{k=1}^n 2k = 2 + 4 + \dots + 2n = n(n-1)$$")[-1] == "refuted"


def test_each_link_has_its_own_relation_and_each_sign_is_counted(statuses):
    assert statuses(r"$$(a-b)^2 + 2ab = a^2 + b^2 \ge 2ab \approx 7$$") == ["proved", "proved", "undecided"]
    assert statuses(r"$$(a-b)^2 + 2ab = a^2 + b^2 < 2ab$$") == ["proved", "refuted"]


def test_a_decimal_may_be_rounded(steps):
    (rounded,), (wrong,) = steps(r"$$\frac{2}{3} = 0.67$$"), steps(r"$$\frac{2}{3} = 0.69$$")
    assert (rounded.status, rounded.assumed, wrong.status) == ("proved", ("0.67 is rounded",), "refuted")


def test_rounded_operands_are_not_blamed(blamed):
    assert blamed(r"$$t = 0.333 \cdot 6 x = 2x$$") == []


def test_a_step_that_needs_positive_symbols_says_so(write):
    report = dv.check(write(r"$$\sqrt{a^2 b^2} + c = a |b| + c$$"))
    assert (report.steps[0].status, report.steps[0].assumed) == ("proved", ("a > 0",))
    assert (report.counts["proved"], report.counts["assumed"]) == (1, 1)


@pytest.mark.parametrize(
    "text",
    [
        r"$$v = n p q = n p (1 - p)$$",
        r"$$Z = P(A \cap B) = P(A) P(B)$$",
        r"$$m = E[XY] = E[X] E[Y]$$",
        r"A common mistake is $$(a+b)^2 = a^2 + b^2$$",
    ],
)
def test_a_step_with_a_missing_premise_is_undecided(statuses, text):
    assert statuses(text)[-1] == "undecided"


def test_an_earlier_equation_is_a_premise(statuses):
    assert statuses("Suppose $p + q = 1$. $$m = p^2 + pq + q = 2 - p - q$$")[-1] == "proved"


def test_the_middle_of_two_failing_links_is_blamed_once(blamed):
    assert blamed("$$(a+b)^2\n= a^2 + ab + b^2\n= a^2 + 2ab + b^2$$") == [2]


def test_a_stray_symbol_is_blamed_if_the_members_around_it_agree(blamed):
    assert blamed("$$v = (a+b)^2\n= a^2 + 2ab + c^2\n= a(a + 2b) + b^2$$") == [2]


def test_a_step_that_rests_on_a_blamed_line_says_so(steps):
    *_, last = steps(
        RISK.replace("= -P(y=1|x)", "= -2P(y=1|x)").replace(r"e^{2s} = ", "e^{2s} = 2").rsplit("$$s =")[0]
    )
    assert (last.status, last.assumed) == ("proved", ("line 4, which is blamed",))


def test_a_refutation_has_a_counterexample_both_values_and_a_repair(steps):
    (step,) = steps("$$(x+1)^2 = x^2 + 3x + 1$$")
    x = int(step.counterexample["x"])
    assert step.values == (str((x + 1) ** 2), str(x**2 + 3 * x + 1))
    assert step.repair == "the right side should be x**2 + 2*x + 1"


def test_differing_integrals_are_shown_with_their_values(steps):
    (step,) = steps(r"$$\int_0^\infty x^2 e^{-x} dx = \int_0^\infty x e^{-x} dx$$")
    assert (step.status, step.values) == ("refuted", ("2", "1"))


def test_a_difference_without_a_certificate_is_suspect(statuses):
    text = r"$$\log \sum_{k=1}^n e^{z_k} = \max(z) + \sum_{k=1}^n e^{z_k - \max(z)}$$"
    assert statuses(text) == ["suspect"]


def test_integrals_are_compared_through_their_integrands(steps):
    (step,) = steps(
        r"$$\int_{\mathcal{X}} p(x) \log \frac{p(x)}{q(x)} dx"
        r" = -\int_{\mathcal{X}} p(t) \log \frac{q(t)}{p(t)} dt$$"
    )
    assert step.status == "proved"
    assert any("integrals" in each for each in step.provided)


@pytest.mark.parametrize(
    "comment", ["<!-- derivations: assume x < 0 -->", r"<!-- derivations: assume $x \le -1$ -->"]
)
def test_assume_gives_a_premise(steps, statuses, comment):
    (step,) = steps(comment + r" $$\sqrt{x^2} = -x$$")
    assert (step.status, step.assumed) == ("proved", ())
    assert statuses(comment + r" $$\sqrt{x^2} = x$$") == ["refuted"]


def test_given_ignore_and_reset(statuses):
    wrong = "$$(a+b)^2 = a^2 + b^2$$\n"
    assert statuses(f"% derivations: given\n{wrong}", "a.tex") == ["given"]
    assert statuses(f"% derivations: ignore\n{wrong}{wrong}", "a.tex") == ["refuted"]
    text = "$q = 1 - p$\n@\n$$p^2 + pq = p$$"
    assert statuses(text.replace("@", ""), "a.tex")[-1] == "proved"
    assert statuses(text.replace("@", "% derivations: reset"), "a.tex")[-1] != "proved"


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("asume x > 0", "did you mean 'assume'"),
        ("assume", "needs a condition"),
        ("assume x >", "cannot read"),
        ("assume x", "no relation"),
    ],
)
def test_a_mistyped_directive_is_an_error_on_its_line(steps, directive, cause):
    with pytest.raises(dv.InputError, match=f"notes.md:2: .*{cause}"):
        steps(f"Text.\n<!-- derivations: {directive} -->")


@pytest.mark.parametrize(
    "text",
    [
        r"$$L = (y - s)^2 = (1 - ys)^2$$",
        r"$$v = E[(X - \mu)^2] = E[X^2] - \mu^2$$",
        r"$$c = \sum_{j=1}^n w_j (a + z_j) = a + \sum_{j=1}^n w_j z_j$$",
        r"$$c = n + \sin(n \pi) = n$$",
        r"$$L(y, f(x)) = (y - f(x))^2 \quad \text{or} \quad L(y, f(x)) = 2 (y - f(x))^2$$",
        r"Let $f(x) = x^x$. Plot $y = f(x) = x^3 - 1$.",
        r"Let $f(x) = \sqrt{x}$. Then $$f^2(x) = \sqrt{\sqrt{x}}$$",
        r"$$\frac{d}{dx} (x^2 y) = \frac{d}{dx} (3x + y)$$",
        r"$$\begin{aligned} \frac{200N}{N+1} &\ge 199 \\ 200N &\ge 199N + 199 \end{aligned}$$",
        r"$$r x (1 - x/K) = rK/4 \implies (x - K/2)^2 = 0$$",
        r"$$P(G = 5) = P(G = 0) = 1/2$$",
        r"$$0 = 2a - 2b = a - b$$",
        r"Let $c = s t$. $$v = c / s^2 = c / (1 + t)$$",
    ],
)
def test_what_authors_leave_unsaid_raises_no_alarm(blamed, text):
    assert blamed(text) == []


def test_x_bar_is_assumed_to_be_the_mean(steps):
    (step,) = steps(r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n (x_i^2) - n \bar{x}^2$$")
    assert (step.status, step.assumed) == ("proved", ("x_bar is the mean",))


def test_one_case_of_a_function_is_not_applied_silently(steps):
    text = r"$$g(t) = 2t \quad \text{if } t > 1$$ So $$g(a) + g(b) = 2a + 2b$$"
    assert steps(text)[-1].assumed == ("the case of line 1 applies",)


def test_the_square_of_a_defined_name_is_a_claim(statuses):
    assert statuses("Let $u = a + b$. Then $$u^2 = a^2 + 2ab + b^2$$") == ["given", "proved"]
    assert statuses("Let $u = a + b$. Then $$u^2 = a^2 + b^2$$") == ["given", "refuted"]


def test_ignore_also_covers_a_formula_that_has_a_where_clause(blamed):
    assert blamed("<!-- derivations: ignore -->\n$$(a+b)^2 = a^2 + b^2$$ where $a > 0$.") == []


@pytest.mark.parametrize(
    "formula",
    [
        r"\int_{-1}^1 |x| dx = \int_{-1}^1 x \, dx",
        r"X \, E[Y] = E[XY]",
        r"E[X] + X = E[2X]",
        r"\sum_{k=3}^{1} c = -c",
        r"\sum_{i=1}^n x_i y_i = \sum_{i=1}^n x_i \cdot \sum_{i=1}^n y_i",
        r"E_p[X] + 1 = E_q[X] + 1",
        r"\int_{\mathcal{X}} f(x) dx = \int_{\mathcal{Y}} f(x) dx",
        r"\arg\min_c (c^3 - 3c) = 1",
    ],
)
def test_linearity_and_calculus_shortcuts_prove_nothing_false(statuses, formula):
    assert "proved" not in statuses(f"$${formula}$$")


def test_a_function_redefined_in_the_middle_of_a_chain_is_rebound(statuses):
    assert statuses(r"$g(x) = x^2$ and later $$u = g(x) = \ln x$$ so $$g(1) + 1 = 1$$")[-1] == "proved"


def test_an_assumed_conditional_variance_is_not_taken_for_a_plain_one(statuses):
    text = "<!-- derivations: assume Var(X|Y) = 0 -->\n$$\\operatorname{Var}(X) + 1 = 1$$"
    assert "proved" not in statuses(text)
