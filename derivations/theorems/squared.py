"""An unweighted minimiser from Section 2 of the paper, and the way back to the posterior."""

from ..stating.theorem import Line, Theorem
from ..symbols import F, P, x

theorem = Theorem(
    "Squared loss gives the difference of the posteriors",
    risk=P(y=1, given=x) * (1 - F) ** 2 + P(y=-1, given=x) * (-1 - F) ** 2,
    minimizer=P(y=1, given=x) - P(y=-1, given=x),
    steps=[Line("F = P(y=1|x) - P(y=-1|x) <=> P(y=1|x) = (1 + F)/2", "Invert")],
)
