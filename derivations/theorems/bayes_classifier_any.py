"""The slides' argmin chain for g classes. p[k] is a posterior, and R(l) the risk of predicting l."""

from ..stating.theorem import Line, Theorem

A_RIVAL = ["m in Integers", "1 <= m <= g"]

theorem = Theorem(
    "The Bayes classifier and its risk, for any number of classes",
    assume=["g in Integers", "l in Integers", "1 <= l <= g", "Sum(p[k], (k, 1, g)) = 1"],
    where={"R(l)": "Sum(Indicator(k != l)*p[k], (k, 1, g))"},
    steps=[
        Line(
            "R(l) = Sum(p[k], (k, 1, l - 1)) + Sum(p[k], (k, l + 1, g))", "The loss counts the other classes"
        ),
        Line("Sum(p[k], (k, 1, l - 1)) + Sum(p[k], (k, l + 1, g)) = 1 - p[l]", "The posteriors sum to 1"),
        Line("R(l) <= R(m) <=> p[l] >= p[m]", "The least risk is at the greatest posterior", assume=A_RIVAL),
        Line(
            "R(m) >= R(l) = 1 - p[l]",
            "So the Bayes risk is 1 minus the greatest posterior",
            assume=[*A_RIVAL, "p[k] <= p[l]"],
        ),
    ],
)
