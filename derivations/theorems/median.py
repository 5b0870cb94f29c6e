"""The best constant guess at a random number, under absolute error."""

from ..stating.theorem import Theorem

theorem = Theorem(
    "The medians minimise the absolute error",
    risk="E[abs(Y - c)]",
    variable="c",
    minimizers="P(Y < c) <= 1/2 <= P(Y <= c)",
)
