"""The optimal constant model, which the slides list as a goal. N(c) counts the labels y[i] that equal c."""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "The best constant model is the most frequent class",
    assume=["n in Integers", "n >= 1"],
    where={"N(c)": "Sum(Indicator(y[i] = c), (i, 1, n))", "R(c)": "Sum(Indicator(y[i] != c), (i, 1, n))/n"},
    steps=[
        Line("R(c) = 1 - N(c)/n", "The empirical risk is the share of the other classes"),
        Line("R(c) <= R(d) <=> N(c) >= N(d)", "So the least risk is at the greatest count"),
    ],
)
