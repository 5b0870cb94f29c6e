"""The measure l, equation (10) of the paper."""

from ..report.page import sentence
from ..stating.theorem import Theorem
from ._measures import claims_about

theorem = Theorem(
    sentence("l obeys (6), hypothesis symmetry and property M"),
    where={"l(a, b, c, d)": "log((a/(a + c))/(b/(b + d)))"},
    steps=claims_about("l", "log(P(E|H)/P(E|~H))"),
)
