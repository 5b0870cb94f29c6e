"""The paper's question for K classes. Class j has the score F[j], and u[j] is its weighted posterior."""

from ..stating.theorem import Line, Theorem

RISK = "Sum(u[j]*(log(Sum(exp(F[i]), (i, 1, K))) - F[j]), (j, 1, K))"

theorem = Theorem(
    "Balanced softmax gives log-likelihood ratios",
    risk=RISK,
    variable="F[j]",
    assume=["K in Integers", "u[j] > 0"],
    minimizer="log(u[j])",
    unique=False,
    steps=[
        Line(
            f"diff({RISK}, F[k]) = Sum(u[j], (j, 1, K))/Sum(exp(F[i]), (i, 1, K))*exp(F[k]) - u[k]",
            "At every minimiser, each of these slopes vanishes",
            assume=["k in Integers", "1 <= k <= K"],
        ),
        Line(
            "F_1 - F_2 = log(u_1/u_2)",
            "That fixes the difference of the scores of any two classes",
            assume=["c > 0", "u_1 = c*exp(F_1)", "u_2 = c*exp(F_2)"],
        ),
        Line(
            "(P(y=1|x)/P(y=1))/(P(y=2|x)/P(y=2)) = P(x|y=1)/P(x|y=2)",
            "Under the balanced weight, it is the log of their likelihood ratio",
            assume=["P(y=1|x) > 0", "P(y=2|x) > 0"],
        ),
    ],
)
