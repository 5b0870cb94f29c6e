"""A proof names what it took for granted, and a premise given in words prevents blame."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"Let $N$ and $X$ be random variables. $$E[NX] = N E[X]$$",
        r"Let $S = X + Y$. $$E[S X] = S E[X]$$",
        r"Let $a, b$ be random variables. Then $$2E[b X] = 2 b E[X]$$",
        r"Let $b_i \sim N(0, 1)$. Then $$2E[b_j X] = 2 b_j E[X]$$",
        r"Let $t | x \sim N(0,1)$. Then $$2E[t X] = 2 t E[X]$$",
        r"Let $m = 2X$. $$E[m X] = m E[X]$$",
        r"$$E[f(X)] + 1 = f(X) + 1$$",
        r"$$E[Var(X|Y)] + 1 = Var(X|Y) + 1$$",
        r"$$E[E[X|Y]^2] + 1 = E[X|Y]^2 + 1$$",
        r"$$E[Z E[X|Y] | W] + 1 = E[X|Y] E[Z|W] + 1$$",
        r"$$E_{\theta \sim p}[\theta X] + 1 = \theta E_{\theta \sim p}[X] + 1$$",
        r"Let $N \sim Poisson(1)$. $$2 E[\sum_{i=1}^N X_i] = 2 \sum_{i=1}^N E[X_i]$$",
    ],
)
def test_nothing_random_is_taken_out_of_an_expectation(statuses, text):
    assert statuses(text)[-1] in ("undecided", "refuted", "suspect")


@pytest.mark.parametrize(
    "text",
    [
        r"$$\int_{x>0} f(x) dx = \int_{x<0} f(x) dx$$",
        r"$$X_{(1)} + 1 = X_1 + 1$$",
        r"Let $y \in \{0, 1\}$. Now let $y \in \mathbb{R}$. $$2 \sum_y y = 2$$",
        r"$$\min_{x \ge 1} f(x) = \min_{x \le 1} f(x)$$",
        r"Let $g(x) = \max_y h(x,y)$. $$v = 2 g(y) = 2 \max_y h(y,y) + 0$$",
    ],
)
def test_different_ranges_and_bound_variables_are_kept_apart(statuses, text):
    assert statuses(text)[-1] in ("undecided", "given")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (r"$$E[WX] = W E[X]$$", "W is not random"),
        (r"$$E[\epsilon^2] = \epsilon^2$$", "epsilon is not random"),
        (r"If $x > 0$ we are done, and otherwise $$|x| = x$$", "x > 0"),
        (r"Let $x > 0$. Now take any real $x$. $$\sqrt{x^2} = x$$", "x > 0"),
        (r"Let $x > 0$. Now let $x \in \mathbb{R}$. $$|x| = x$$", "x > 0"),
        (r"We must show that $x > 0$. $$|x| + 1 = 1 + x$$", "x > 0"),
        (r"Let $x \ge 0$. Now let $x = a - b$. $$|x| + 1 = x + 1$$", "x > 0"),
        (r"Let $z \in \mathbb{C}$. $$|z|^2 + 1 = z^2 + 1$$", "z is real"),
        (r"$$(-1)^{2x} + 1 = 2$$", "x is an integer"),
        (r"We find $$\sin(x) = x \cos(y)$$ Hence $$2\sin(x) = 2x \cos(y)$$", "line 1, which is undecided"),
    ],
)
def test_a_proof_says_what_it_took_for_granted(steps, text, note):
    step = steps(text)[-1]
    assert (step.status, step.assumed) == ("proved", (note,))


@pytest.mark.parametrize(
    "text",
    [
        r"$$E[X \theta] = E[X] E[\theta]$$",
        r"$$\frac{d}{d\theta} (\theta p_\theta(x)) = p_\theta(x)$$",
        r"$$\sum_i a_i \sum_{j \in S_i} x_j = (\sum_i a_i) (\sum_{j \in S_i} x_j)$$",
        r"Let $u = x^2$ and $v = u + 1$. $$\frac{d}{dx} (x v) = v$$",
        r"$y$ is a function of $x$. $$\frac{d}{dx} (x^2 + y^2) = 2x$$",
        r"$$\frac{\partial}{\partial x_i} (x_i x_j) = x_j$$",
        r"$$\frac{\partial}{\partial x_1} (x_1 \bar{x}) = \bar{x}$$",
        r"Let $y = 3x$. $$\arg\min_x (x-y)^2 = y$$",
        r"Let $z_i = w x_i$. Let $L(w) = w z_1$. $$L(2) = 2 L(1)$$",
        r"$$f(x) = 2x, \quad 0 \le x \le 1$$ Then $$\int_0^2 f(x) dx = 4$$",
        r"If $x = 0$, it is trivial. In general, $$(x+1)^2 = x^2 + 1$$",
        r"Let $f(x) = x^2$. For any function $f$, $$f(2x) = 4 f(x)$$",
        r"$$x = 1 \text{ or } x = 2$$ Hence $$x + 1 = 3$$",
        r"We claim $$\sin(x) = x \cos(y)$$ Hence $$\sin(x) = x \cos(y)$$",
    ],
)
def test_nothing_is_proved_from_a_dependence_that_is_ignored_or_a_supposition_that_has_ended(statuses, text):
    assert statuses(text)[-1] != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"$$E[aX + b] = a E[X] + b$$",
        r"$$E[(X - \mu)^2] = E[X^2] - 2\mu E[X] + \mu^2$$",
        r"Suppose $x > 0$. Then $$|x| = x$$",
        r"$$f(x) = 2x, \quad 0 \le x \le 1$$ Then $$\int_0^1 f(x) dx = 1$$",
        r"$$\frac{\partial}{\partial x_1} (x_1 x_2) = x_2$$",
        r"$$2 \max_x f(x) + 1 = 1 + 2 \max_x f(x)$$",
        r"$$\gamma \max_{a'} Q(a') - Q(a) = -Q(a) + \gamma \max_{a'} Q(a')$$",
        r"$$\arg\min_x x^2 - 4x = 2$$",
    ],
)
def test_a_sound_step_assumes_nothing(steps, text):
    step = steps(text)[-1]
    assert (step.status, step.assumed) == ("proved", ())


def test_an_equation_to_be_solved_does_not_redefine_its_function(statuses):
    text = "$$f(x) = x^2$$ Solve $$f(x) = 2x$$ Then $$2 f(5) = @$$"
    assert statuses(text.replace("@", "50"))[-1] == "proved"
    assert statuses(text.replace("@", "20"))[-1] != "proved"


def test_the_index_of_a_derivative_is_not_that_of_the_sum_under_it(blamed):
    text = r"$$\frac{\partial}{\partial x_i} \sum_{i=1}^n x_i^2 = @ x_i$$"
    assert blamed(text.replace("@", "2")) == []
    assert blamed(text.replace("@", "3")) == [1]


@pytest.mark.parametrize(
    "text",
    [
        r"$$E[X^2] = E[X]$$ because $X$ is an indicator.",
        r"The estimator is unbiased. $$M = Var(T) + (E[T] - \theta)^2 = Var(T)$$",
        r"$$V = Var(X_1) + Var(X_2) = 2 Var(X_1)$$",
        r"At the optimum we have $$MR = 100 - 2q = 20 + 2q = MC$$",
        r"$$(1+x)^2 = 1 + 2x + x^2 = 1 + 2x$$ to first order.",
        r"$$T(n) = 2n^2 + 3n \le 3n^2$$ for $n$ large enough.",
        r"$$\sin 30 = \frac12$$",
        r"$$\frac{1000}{3} = 333$$",
        r"$$\frac{3}{12} \times 100 = 25\%$$",
        r"$$\int \sin x \cos x dx = \frac12 \sin^2 x + C = -\frac12 \cos^2 x + C$$",
        r"$$y = e^{x + C} = C e^x$$",
    ],
)
def test_a_step_that_words_or_custom_justify_is_undecided(statuses, text):
    assert statuses(text)[-1 - ("MC" in text)] == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        r"$$(1+x)^2 = 1 + x + x^2$$ which is not negative.",
        r"$$\int 2(x+1) dx = (x+1)^2 + C = x^2 + x + C$$",
        r"$$\frac{1000}{3} = 335$$",
        r"$$111 + 222 = 334$$",
    ],
)
def test_a_slip_that_no_custom_explains_is_refuted(statuses, text):
    assert statuses(text)[-1] == "refuted"


def test_a_name_is_not_said_to_be_constant_if_it_may_as_well_be_random(steps):
    assert steps(r"$$2G = 2(G - E[G]) + 2E[G]$$")[0].assumed == ()


def test_a_sign_is_not_proved_by_assuming_it(statuses):
    assert statuses(r"We have $$f(K) + g(K) > 1$$ and so $$f(K) > 0$$")[-1] != "proved"


def test_two_members_of_a_family_have_one_joint_probability(statuses):
    assert statuses(r"$$P(Z_i = 1, Z_j = 1) = P(Z_i = 1) P(Z_j = 1 | Z_i = 1)$$") == ["proved"]
    assert statuses(r"$$P(Z_i = 1, Z_j = 0) = P(Z_i = 0, Z_j = 1)$$") != ["proved"]
