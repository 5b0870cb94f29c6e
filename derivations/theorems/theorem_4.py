"""Theorem 4 of the paper. Its proof labels the derivative with the loss of Theorem 3."""

from ..report.page import sentence
from ..stating.theorem import Line, Misprint, Theorem
from ..symbols import F, P, f, x
from . import theorem_3

risk = P(y=1, given=x) / P(y=1) * (1 - F) ** 2 + P(y=-1, given=x) / P(y=-1) * (-1 - F) ** 2

theorem = Theorem(
    sentence("Weighted squared loss gives f"),
    risk="R_sqr(F)",
    minimizer=f,
    where={"L(k, F)": "(k - F)**2", "f": f, "R_sqr(F)": risk, "R_log(F)": theorem_3.risk},
    steps=[
        Line(
            "R_sqr(F) = P(y=1|x)*(L(1, F)/P(y=1)) + P(y=-1|x)*(L(-1, F)/P(y=-1))", "The risk of the loss (21)"
        ),
        Line("R_sqr(F) = P(y=1|x)/P(y=1)*(1 - F)**2 + P(y=-1|x)/P(y=-1)*(1 + F)**2", "The risk, written out"),
        Misprint(
            "diff(R_log(F), F) = -2*P(y=1|x)/P(y=1)*(1 - F) + 2*P(y=-1|x)/P(y=-1)*(1 + F)",
            "Theorem 4, the label of the derivative",
        ),
        Line(
            "diff(R_sqr(F), F) = 0 => "
            "F = (P(y=1|x)/P(y=1) - P(y=-1|x)/P(y=-1))/(P(y=1|x)/P(y=1) + P(y=-1|x)/P(y=-1))",
            "Set the derivative to zero",
        ),
        Line(
            "diff(R_sqr(F), F) = 0 => F = (P(x|y=1) - P(x|y=-1))/(P(x|y=1) + P(x|y=-1)) = f",
            "Apply Bayes' rule",
        ),
    ],
)
