"""Why one derivation serves every weight. L is any loss, and R(e, F) its plain risk at the posterior e."""

from ..stating.theorem import Line, Theorem

BALANCED = "P(y=1|x)/P(y=1)*L(1, F) + P(y=-1|x)/P(y=-1)*L(-1, F)"
FACTOR = "(P(x|y=1) + P(x|y=-1))/P(x)"

theorem = Theorem(
    "For any loss, weighting only moves the posterior",
    assume=["y in {-1, 1}", "0 < P(y=1|x) < 1"],
    where={"R(e, F)": "e*L(1, F) + (1 - e)*L(-1, F)", "lambda": "P(x|y=1)/P(x|y=-1)"},
    steps=[
        Line(
            f"{BALANCED} = {FACTOR}*R(lambda/(1 + lambda), F)",
            "The balanced risk is a multiple of a plain one",
        ),
        Line(
            f"{FACTOR} > 0 and 0 < lambda/(1 + lambda) < 1", "The factor is positive, and that is a posterior"
        ),
        Line(
            "u*e*L(1, F) + v*(1 - e)*L(-1, F) = (u*e + v*(1 - e))*R(u*e/(u*e + v*(1 - e)), F)",
            "Any positive weights act likewise",
            assume=["u > 0", "v > 0", "0 < e < 1"],
        ),
    ],
)
