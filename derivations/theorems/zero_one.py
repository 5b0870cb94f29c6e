"""Equation (5) of the paper, which names one member of the set of minimisers."""

from sympy import Piecewise

from ..stating.theorem import Line, Theorem
from ..symbols import F, P, x

BEST = "(F > 0 and P(y=1|x) >= 1/2) or (F < 0 and P(y=-1|x) >= 1/2)"

theorem = Theorem(
    "The 0-1 loss predicts the more probable class (5)",
    risk=P(y=1, given=x) * Piecewise((0, F > 0), (1, True))
    + P(y=-1, given=x) * Piecewise((0, -F > 0), (1, True)),
    minimizers=BEST,
    steps=[
        Line(
            f"F = Piecewise((1, P(y=1|x) >= 1/2), (-1, P(y=-1|x) > 1/2)) => {BEST}",
            "The score of (5) is one of the minimisers",
        )
    ],
)
