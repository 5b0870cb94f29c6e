"""Least squares with a weight matrix. A diagonal one gives each example its own weight."""

from ..stating.theorem import Theorem
from .least_squares import DATA

theorem = Theorem(
    "Weighted least squares",
    risk="(y - X @ w).T @ W @ (y - X @ w)",
    variable="w",
    assume=[*DATA, "W in Matrices(n, n)", "positive_definite(W)", "det(X.T @ X) != 0"],
    minimizer="inv(X.T @ W @ X) @ X.T @ W @ y",
)
