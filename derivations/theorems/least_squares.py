"""Ordinary least squares, for any numbers of examples and features."""

from ..stating.theorem import Theorem

DATA = ["X in Matrices(n, d)", "y in Vectors(n)", "w in Vectors(d)"]

theorem = Theorem(
    "Least squares",
    risk="norm(y - X @ w)**2",
    variable="w",
    assume=[*DATA, "det(X.T @ X) != 0"],
    minimizer="inv(X.T @ X) @ X.T @ y",
)
