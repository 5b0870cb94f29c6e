"""Theorem 1 of the paper. c and c_neg are the values of any confirmation measure at y = 1 and at y = -1."""

from sympy import Piecewise

from ..stating.theorem import Line, Theorem
from ..symbols import F, P, x


def condition_6(value: str, label: int) -> list[str]:
    return [f"P(y={label}|x) {op} P(y={label}) => {value} {op} 0" for op in "><="]


BEST = "(F > 0 and c >= 0) or (F < 0 and c <= 0)"
BY_POSTERIOR = "Piecewise((1, P(y=1|x) >= P(y=1)), (-1, P(y=-1|x) > P(y=-1)))"

theorem = Theorem(
    "Weighted 0-1 loss gives the sign of any confirmation measure",
    risk=P(y=1, given=x) / P(y=1) * Piecewise((0, F > 0), (1, True))
    + P(y=-1, given=x) / P(y=-1) * Piecewise((0, -F > 0), (1, True)),
    minimizers=BEST,
    assume=condition_6("c", 1),
    where={"L(k, F)": "Piecewise((0, k*F > 0), (1, k*F <= 0))"},
    steps=[
        Line("R(F) = P(y=1|x)*(L(1, F)/P(y=1)) + P(y=-1|x)*(L(-1, F)/P(y=-1))", "The risk of the loss (15)"),
        Line(
            "P(y=1|x)/P(y=1) >= P(y=-1|x)/P(y=-1) <=> P(y=1|x)/P(y=1) >= (1 - P(y=1|x))/(1 - P(y=1))",
            "Complements",
        ),
        Line("P(y=1|x)/P(y=1) >= (1 - P(y=1|x))/(1 - P(y=1)) <=> P(y=1|x) >= P(y=1)", "Clear the fractions"),
        Line("P(y=1|x)/P(y=1) < P(y=-1|x)/P(y=-1) <=> P(y=-1|x) > P(y=-1)", "The other case"),
        Line(
            f"{BY_POSTERIOR} = Piecewise((1, c >= 0), (-1, c_neg > 0))",
            "The two forms of (16) agree",
            assume=condition_6("c_neg", -1),
        ),
        Line(f"F = {BY_POSTERIOR} => {BEST}", "The score of (16) is one of the minimisers"),
        Line(f"{BEST} <=> F != 0", "At a tie, every score but 0 is a minimiser", assume="P(y=1|x) = P(y=1)"),
    ],
)
