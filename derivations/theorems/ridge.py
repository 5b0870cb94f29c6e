"""A penalty on the squared norm makes the minimiser unique, whatever the features are."""

from ..stating.theorem import Theorem
from .least_squares import DATA

theorem = Theorem(
    "Ridge regression",
    risk="norm(y - X @ w)**2 + lambda*norm(w)**2",
    variable="w",
    assume=[*DATA, "lambda > 0"],
    minimizer="inv(X.T @ X + lambda*eye(d)) @ X.T @ y",
)
