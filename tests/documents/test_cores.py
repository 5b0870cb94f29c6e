"""What both sides share is taken off, but never so that a false step is proved."""

import pytest

PAIRS = {
    "a supremum of a sum": (
        r"\sup_{f \in F} (f(x) + f(y)) @ \sup_{f \in F} f(x) + \sup_{f \in F} f(y)", r"\le", r"\ge"
    ),
    "a supremum of a mean": (r"\sup_u E_v[g(u, v)] @ E_v[\sup_u g(u, v)]", r"\le", r"\ge"),
    "an infimum of a sum": (r"\sum_{i=1}^n \inf_u g(u, i) @ \inf_u \sum_{i=1}^n g(u, i)", r"\le", "="),
    "a negative factor": (r"\max_x (c - 2 f(x)) = c - 2 \@_x f(x)", "min", "max"),
    "a domain": (r"\max_{x \in A} 2 f(x) = 2 \max_{x \in @} f(x)", "A", "B"),
    "a factor of unknown sign": (r"\max_x (@) f(x) = (@) \max_x f(x)", "a^2 + 1", "a - b"),
    "a count": (
        r"E_\sigma[\sup_w \frac1n \sum_{i=1}^n \sigma_i \langle w, x_i \rangle]"
        r" = \frac1@ E_\sigma[\sup_w \langle w, \sum_{i=1}^n \sigma_i x_i \rangle]", "n", "2",
    ),
    "a posterior": (r"\arg\max_t p(t|x) = \arg\@_t p(x|t) p(t)", "max", "min"),
    "a shifted objective": (r"\arg\min_w (f(w) + @) = \arg\max_w -3 f(w)", "c", "w"),
    "the same event": (r"P(|X - m| \ge 2) = P((X - m)^2 \ge @)", "4", "2"),
    "a smaller event": (r"P(X \ge 2) @ P(|X| \ge 1)", r"\le", r"\ge"),
    "a random sign": (r"P(|X| \ge 2) = P(@ \ge 2)", "|-X|", "X"),
    "what is given": (r"E[X^\top e | @] = X^\top E[e | @]", "X", "Z"),
    "another member": (r"E[X_@ Y | X_i] = X_@ E[Y | X_i]", "i", "j"),
    "a summand outside": (r"\sum_{i=1}^n (f(i) + c) = @ + \sum_{i=1}^n f(i)", "nc", "c"),
    "a decreasing function": (r"\exp(@ \sup_x f(x)) \le \exp(@ \sup_x (f(x) + 1))", "2", "-2"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=PAIRS)
def test_a_true_step_is_proved_outright_and_its_false_twin_is_not(steps, text, right, wrong):
    true, false = (steps(f"$${text.replace('@', each)}$$")[-1] for each in (right, wrong))
    assert (true.status, true.assumed) == ("proved", ())
    assert false.status != "proved"


def test_the_sign_of_a_factor_is_an_assumption(steps):
    assert steps(r"$$\max_x c f(x) = c \max_x f(x)$$")[0].assumed == ("c > 0",)


def test_a_series_is_not_parted_into_divergent_ones(statuses):
    text = r"$$@ (\frac2k - \frac2{k+1}) = @ \frac2k - @ \frac2{k+1}$$".replace("@", r"\sum_{k=1}^\infty")
    assert statuses(text) != ["proved"]


def test_no_sign_is_assumed_of_a_random_variable(statuses):
    assert statuses(r"$$E[|X|] = E[X]$$") != ["proved"]


@pytest.mark.parametrize(
    "step",
    [
        r"\arg\min_\theta L = \arg\max_\theta L",
        r"\arg\min_w ((y - \hat y)^2 + w^2) = \arg\min_w w^2",
        r"\max_\theta (L + R) \le L + R",
        r"\max_w (L + f(w)) = L + \max_w f(w)",
        r"\arg\max_q (E_q[f(z)] + H(q)) = \arg\max_q H(q)",
        r"\max_S \sum_{i \in S} a_i \le \sum_{i \in S} a_i",
        r"\arg\min_\theta (\theta_A - 1)^2 = \arg\min_\theta (\theta_A - 2)^2",
        r"\arg\max_\theta (E_{z \sim q_\theta}[f(z)] + H(\theta)) = \arg\max_\theta H(\theta)",
        r"2 \mathbb{P}_0(X > 1) = 2 \mathbb{P}_1(X > 1)",
        r"\arg\max_{x \in [-2, 1]} x = \arg\max_{x \in [-2, 1]} \log(x^2)",
        r"\inf_x e^{\log x} = \inf_x x",
        r"E[P(Y = 1|X) + Z] = P(Y = 1|X) + E[Z]",
        r"E[Z \log p(X|\theta)] = E[Z] \log p(X|\theta)",
        r"\int_0^{-\infty} e^x f(x)^2 dx \ge 0",
        r"E_{\theta \sim \pi}[\theta E[X \theta]] = E[X \theta] E_{\theta \sim \pi}[\theta]",
    ],
)
def test_what_may_vary_unseen_is_not_plainly_taken_for_a_constant(steps, step):
    (found,) = steps(f"We have $${step}$$")
    assert found.status != "proved" or found.assumed


@pytest.mark.parametrize(
    "step", [r"\inf_x |x| = \inf_x x", r"\int_{-\infty}^\infty |x| f(x) dx = \int_{-\infty}^\infty x f(x) dx"]
)
def test_no_sign_is_assumed_of_a_bound_variable(statuses, step):
    assert statuses(f"$${step}$$") != ["proved"]
