"""Theorem 3 of the paper."""

from sympy import exp, log

from ..report.page import sentence
from ..stating.theorem import Line, Theorem
from ..symbols import F, P, l, x

risk = P(y=1, given=x) / P(y=1) * log(1 + exp(-2 * F)) + P(y=-1, given=x) / P(y=-1) * log(1 + exp(2 * F))
ODDS_RATIO = "P(y=1|x)*P(y=-1)/(P(y=-1|x)*P(y=1))"

theorem = Theorem(
    sentence("Weighted binomial log-likelihood loss gives l/2"),
    risk=risk,
    minimizer=l / 2,
    where={"L(k, F)": "log(1 + exp(-2*k*F))", "l": l},
    steps=[
        Line("R(F) = P(y=1|x)*(L(1, F)/P(y=1)) + P(y=-1|x)*(L(-1, F)/P(y=-1))", "The risk of the loss (19)"),
        Line(
            "R(F) = P(y=1|x)/P(y=1)*log(1 + exp(-2*F)) + P(y=-1|x)/P(y=-1)*log(1 + exp(2*F))",
            "The risk, written out",
        ),
        Line(
            "diff(R(F), F) = -2*P(y=1|x)/P(y=1)*exp(-2*F)/(1 + exp(-2*F))"
            " + 2*P(y=-1|x)/P(y=-1)*exp(2*F)/(1 + exp(2*F))",
            "Its derivative",
        ),
        Line(f"diff(R(F), F) = 0 => exp(2*F) = {ODDS_RATIO}", "Set it to zero"),
        Line(f"diff(R(F), F) = 0 => F = 1/2*log({ODDS_RATIO}) = 1/2*l", "Take logarithms"),
    ],
)
