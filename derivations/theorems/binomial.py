"""An unweighted minimiser from Section 2 of the paper, and the way back to the posterior."""

from sympy import exp, log

from ..stating.theorem import Line, Theorem
from ..symbols import F, P, x

theorem = Theorem(
    "Binomial log-likelihood loss gives half the log odds",
    risk=P(y=1, given=x) * log(1 + exp(-2 * F)) + P(y=-1, given=x) * log(1 + exp(2 * F)),
    minimizer=log(P(y=1, given=x) / P(y=-1, given=x)) / 2,
    steps=[Line("F = log(P(y=1|x)/P(y=-1|x))/2 <=> P(y=1|x) = 1/(1 + exp(-2*F))", "Invert")],
)
