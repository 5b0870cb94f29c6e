"""Theorem 2 of the paper. It is true, but the last two lines of its proof are misprinted."""

from sympy import exp

from ..report.page import sentence
from ..stating.theorem import Line, Misprint, Theorem
from ..symbols import F, P, l, x

risk = P(y=1, given=x) / P(y=1) * exp(-F) + P(y=-1, given=x) / P(y=-1) * exp(F)

theorem = Theorem(
    sentence("Weighted exponential loss gives l/2"),
    risk=risk,
    minimizer=l / 2,
    where={"L(k, F)": "exp(-k*F)", "l": l},
    steps=[
        Line("R(F) = P(y=1|x)*(L(1, F)/P(y=1)) + P(y=-1|x)*(L(-1, F)/P(y=-1))", "The risk of the loss (17)"),
        Line("R(F) = P(y=1|x)/P(y=1)*exp(-F) + P(y=-1|x)/P(y=-1)*exp(F)", "The risk, written out"),
        Line("diff(R(F), F) = -P(y=1|x)/P(y=1)*exp(-F) + P(y=-1|x)/P(y=-1)*exp(F)", "Its derivative"),
        Misprint(
            "diff(R(F), F) = 0 => exp(2*F) = P(y=1|x)*P(y=-1)/(P(y=1|x)*P(y=1))",
            "Theorem 2, last line but one of the proof",
        ),
        Misprint(
            "diff(R(F), F) = 0 => F = 1/2*log(P(y=1|x)*P(y=-1)/(P(y=1|x)*P(y=1))) = 1/2*l",
            "Theorem 2, last line of the proof",
        ),
    ],
)
