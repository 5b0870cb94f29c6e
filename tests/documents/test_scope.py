"""What the text has said reaches only as far as the text means it to."""

import pytest


def outcome(step):
    return "assumed" if step.status == "proved" and step.assumed else str(step.status)


@pytest.mark.parametrize(
    ("doubtful", "sound"),
    [
        (
            "Let $y \\in \\{0, 1\\}$.\n\n# Regression\n\n$$2y^2 + 1 = 2y + 1$$",
            "Let $y \\in \\{0, 1\\}$.\n\n$$2y^2 + 1 = 2y + 1$$",
        ),
        (
            r"Let $w = 2a$. Update $w \leftarrow w + 1$. Then $$3w + 1 = 6a + 1$$",
            r"Let $w = 2a$. Update $v \leftarrow v + 1$. Then $$3w + 1 = 6a + 1$$",
        ),
        (
            r"At $x = 1$ we have $y = x$. The slope is $$\frac{d}{dx}(y^2) = 2x$$",
            r"We have $y = x$. The slope is $$\frac{d}{dx}(y^2) = 2x$$",
        ),
        (
            r"Let $g(a) = E[aX]$. Then $$2g(X) + 1 = 2E[X^2] + 1$$",
            r"Let $g(a) = E[aX]$. Then $$2g(b) + 1 = 2bE[X] + 1$$",
        ),
        (r"Solve $$x + 1 = 3 \iff x^2 + 1 = 5$$", r"Solve $$x + 1 = 3 \iff 2x + 2 = 6$$"),
        (r"$$\phi + \varphi = 2\phi$$", r"$$\varphi + \varphi = 2\varphi$$"),
        (r"$$E_X[XY] + 1 = E[XY] + 1$$", r"$$E_X[2X] + 1 = 2E[X] + 1$$"),
    ],
    ids=[
        "a new section",
        "an update",
        "at a point",
        "a random argument",
        "iff",
        "two phis",
        "a partial mean",
    ],
)
def test_a_step_that_needs_more_than_was_said_is_not_plainly_proved(steps, doubtful, sound):
    assert outcome(steps(doubtful)[-1]) in ("assumed", "undecided")
    assert outcome(steps(sound)[-1]) == "proved"


def test_an_optimum_at_a_bound_is_not_blamed(blamed):
    assert blamed(r"Let $p \in [0, 1]$. Then $$\arg\max_p (2p - p^2/4) = 1$$") == []
    assert blamed(r"Then $$\arg\max_p (2p - p^2/4) = 1$$") == [1]


def test_a_definition_in_the_last_item_of_an_exercise_ends_with_it(steps):
    exercise = r"\begin{exercise}\begin{enumerate}\item Let $g(x) = x^2$.\end{enumerate}\end{exercise}"
    assert steps(exercise + "$$g(2a) + 1 = 4g(a) + 1$$", "notes.tex")[-1].status == "undecided"


def test_the_number_of_terms_of_a_sum_is_positive_in_its_section(steps):
    mean, root = r"Let $m = \sum_{i=1}^n x_i$. ", r"$$\sqrt{n^2 y} = n \sqrt{y}$$"
    assert steps(mean + root)[-1].assumed == ()
    assert "n > 0" in steps(f"{mean}\n\n# Other\n\n{root}")[-1].assumed


def test_a_product_that_vanishes_does_so_among_further_factors(statuses):
    step = r"$$\mathbf{c} + \mathbf{B} \mathbf{X} \mathbf{b} = \mathbf{c}$$"
    assert statuses(rf"Suppose that $\mathbf{{B}} \mathbf{{X}} = 0$. {step}")[-1] == "proved"
    assert statuses(rf"Suppose that $\mathbf{{X}} \mathbf{{B}} = 0$. {step}")[-1] != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $p \in [0, 1]$. $$p^2 + p = 2p$$",
        r"Let $p = x - y$. $$|p| + 1 = p + 1$$",
        r"Take any real $p$. $$|p| + 1 = p + 1$$",
    ],
)
def test_a_count_that_gets_another_meaning_is_no_count(steps, text):
    step = steps(r"Let $s = \sum_{j=1}^p a_j$. " + text)[-1]
    assert step.status != "proved" or step.assumed


def test_a_special_value_does_not_prove_a_later_step_about_its_letter(steps):
    special = "Let $n = N$. Then the sample is the population. Nothing varies. Now take a smaller one. "
    assert steps(special + r"$$V = s^2 (N - n) = s^3 (N - n)$$")[-1].status == "undecided"
    assert steps(special + r"$$V = n + n^2 = n (1 + N)$$")[-1].assumed == ("n = N of line 1 still holds",)


@pytest.mark.parametrize(
    ("items", "name"),
    [
        (r"\begin{itemize}\item Suppose that $x > 0$.\end{itemize}", "notes.tex"),
        ("- Suppose that $x > 0$.", "notes.md"),
    ],
)
def test_a_supposition_in_the_last_item_ends_with_the_list(steps, items, name):
    assert steps(items + "\n\nIn general $$|x| + 1 = x + 1$$", name)[-1].assumed == ("x > 0",)


@pytest.mark.parametrize(
    "text",
    [
        r"We have $s = \sum_{j=1}^T a_j$. With a temperature $T > 0$, $$1/T \le 1$$",
        r"Let $A^\top x = 0$. $$\nabla_x b^\top A^\top x = 0$$",
        r"Let $W$ be a random variable. $$E[P(A|W) + Z] = P(A|W) + E[Z]$$",
    ],
)
def test_what_holds_in_one_place_is_not_carried_to_another(statuses, text):
    assert statuses(text)[-1] != "proved"


def test_an_inequality_that_is_only_mentioned_does_not_last(steps):
    mention, step = "For values $a b > 9$ the loss grows. ", r"$$s = |a b - 9| = a b - 9$$"
    assert steps(mention + step)[-1].status == "proved"
    assert steps(mention + "So it goes on. " * 9 + step)[-1].status != "proved"


@pytest.mark.parametrize("opening", ["Let $N$ be a random variable.", r"Let $N \sim Poisson(1)$."])
def test_a_term_picked_at_random_is_not_taken_for_a_constant_in_silence(steps, opening):
    claim = "$$E[Z a_N] = E[Z] a_N$$"
    assert not steps(claim)[-1].assumed
    assert steps(f"{opening} {claim}")[-1].assumed == ("a_N is not random",)
