"""The slides write the 0-1 loss of a score f as 1{yf < 0}, which charges nothing for f = 0."""

from ..report.page import sentence
from ..stating.theorem import Line, Misprint, Theorem

theorem = Theorem(
    sentence("The slides' margin form is minimised by f = 0 alone"),
    risk="eta*L(1, f) + (1 - eta)*L(-1, f)",
    minimizer=0,
    variable="f",
    assume="0 < eta < 1",
    where={"L(y, f)": "Indicator(y*f < 0)"},
    steps=[
        Line("R(0) = 0", "Its risk there is 0"),
        Misprint(
            "R(Piecewise((1, eta >= 1/2), (-1, True))) <= R(f)",
            "Slides, the margin form: the Bayes rule should minimise it",
        ),
    ],
)
