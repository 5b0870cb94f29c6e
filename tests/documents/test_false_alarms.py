"""Right steps that look like slips, each beside a slip of the same look."""

import pytest

PAIRS = {
    "another case": (
        r"We get $$h = f(y/a)/a + f(y/b)/b.$$ @ The chain rule gives $$h = -f(y/a)/a + f(y/b)/b$$",
        r"If $a < 0$ the order turns.", "",
    ),
    "the contrary case": (r"Suppose that $a > 0$. @ Then $$h = -y/a = y/|a|$$", r"If $a < 0$ it turns.", ""),
    "a mistake that is shown": (r"We @ computed $$\int_{-1}^1 x^2 dx = 0$$", "would have", "have"),
    "a second loss": (r"$$L(y_i, z_i) = (y_i - z_i)^2$$ Next, $$L(@) = |y_i - z_i|$$", "y_i, z_i", None),
    "a display that goes on": (
        r"$$Q = a^2 + b^2 + c$$ In other terms, @ $$= (a + b)^2 + c$$", r"$$a^2 + 2ab + b^2 + c$$", ""
    ),
    "an equation in one letter": (r"Taking limits, $$2x^2 = x^2 + 2$$@", "", None),
    "a sign that the words give": (r"The product is negative, so $s = |xy| = -@$.", "xy", "2xy"),
    "rows": (r"$$a = x w^T x w^T = w x^T x w^T$$@", "", None),
    "a symmetric factor": (r"Let $@^T = @$. $$a = (U S V^T)^T = V S U^T$$", "S", "B"),
    "an identity matrix": (r"$$a = r U z - (1 + r) U z = U (r I - (1 @ r) I) z$$", "+", "-"),
    "all values of a parameter": (r"$$p(t|k) = \frac{p(k|t) p(t)}{\int_0^1 p(k|t) p(t) dt}$$@", "", None),
    "a table of rules": (
        r"\begin{align} f(x) &= e^x \to f'(x) = e^x \\ f(x) &= \log x \to f'(x) = @/x \end{align}", "1", "2"
    ),
    "a posterior with indices": (r"$$p(Y_n = k|x_n) \propto p(x_n|Y_n = k) p(Y_n = k)$$@", "", None),
    "a long denominator": (r"$$L = 2c p(x|A)/2c p(x|B) = p(x|A)/p(x|B)$$@", "", None),
    "a zero vector": (r"$$c\boldsymbol{0} + c\boldsymbol{0} = c\boldsymbol{0}$$@", "", None),
    "a dot product": (r"Let $u, v \in \mathbb{R}^n$. $$u @ v := s$$", r"\cdot", ""),
    "a contradiction": (r"$$a = 1 \implies 0 @ = 1$$", "", "+ 2"),
    "a recurrence": (r"$$v = a_t (1 - b_{t-1}) + 1 - a_t = 1 - b_t + a_t - a_t$$@", "", None),
    "entries from 0": (r"$$f = \sum_{j=0}^d w_j x_j = w^\top x$$@", "", None),
    "orthonormal columns": (r"$$s = \|W W^\top x\|^2 + x^\top x = \|W^\top x\|^2 + x^\top x$$@", "", None),
    "whole values": (r"$$F = P(X \le 1) = P(X = 0) + P(X = 1)$$@", "", None),
    "a total": (r"$$v = 0 \frac{N_0}{N} + \frac{N_1}{N} - N_1^2/N^2 = N_1 N_0/N^2$$@", "", None),
    "a martingale": (r"Consumption obeys $$E_t[c_{t+1}] = c_t$$@", "", None),
    "a function between its values": (r"Let $m = 1/r$. $$m = \int_0^\infty S(t) dt = 1/r$$@", "", None),
    "any variable": (r"Let $Y = aX$. For any variables $X, Y$, $r(X, aY) = r(X, Y)$.@", "", None),
}  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=PAIRS)
def test_only_the_slip_is_blamed(blamed, text, right, wrong):
    assert not blamed(text.replace("@", right))
    assert wrong is None or blamed(text.replace("@", wrong))


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} 0 &= \sum_i 2 x_i (y_i - b x_i) \\ 0 &= \sum_i x_i (y_i @ b x_i) \end{align}",
        r"\begin{align} s &= (a - b)^2 && \text{by definition} \\ &= a^2 @ 2ab + b^2 \end{align}",
        r"\begin{align} s &= (a - b)^2 & k := a + 1, p := 1 - b \\ &= a^2 @ 2ab + b^2 \end{align}",
        r"\begin{align} s &= (a + b)^2 & t &= (a - b)^2 \\ &= (b + a)^2 & &= a^2 @ 2ab + b^2 \end{align}",
        r"Let $L = pc - c^2$. The first-order condition is $$\frac{dL}{dc} = p @ 2c = 0$$",
        r"$$\binom{n}{3} = \frac{n (n - 1) (n @ 2)}{6}$$",
    ],
    ids=[
        "a row set to zero",
        "after a remark",
        "after a substitution",
        "in a second column",
        "a first-order condition",
        "a count",
    ],
)
def test_a_wrong_sign_is_blamed(blamed, text):
    assert not blamed(text.replace("@", "-"))
    assert blamed(text.replace("@", "+"))


def test_an_i_beside_arrays_is_not_tried_as_the_imaginary_unit(statuses):
    assert statuses(r"$$v = i A^\top x + j x = A^\top x + 2 j x$$")[-1] != "proved"
