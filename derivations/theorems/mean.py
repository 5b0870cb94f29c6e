"""The best constant guess at a random number, under squared error."""

from ..stating.theorem import Theorem

theorem = Theorem(
    "The mean minimises the squared error",
    risk="E[(Y - c)**2]",
    variable="c",
    minimizer="E[Y]",
    minimum="Var(Y)",
)
