"""The measure f, equation (11) of the paper, and how it is tied to l."""

from ..report.page import sentence
from ..stating.theorem import Line, Theorem
from ._measures import POSITIVE_TABLE, claims_about

DEFINITION = "(P(E|H) - P(E|~H))/(P(E|H) + P(E|~H))"

theorem = Theorem(
    sentence("f obeys (6), hypothesis symmetry and property M; f = tanh(l/2)"),
    where={"f(a, b, c, d)": "(a/(a + c) - b/(b + d))/(a/(a + c) + b/(b + d))"},
    steps=[
        *claims_about("f", DEFINITION),
        Line(
            f"{DEFINITION} = tanh(log(P(E|H)/P(E|~H))/2)",
            sentence("It is a function of l"),
            assume=POSITIVE_TABLE,
        ),
    ],
)
