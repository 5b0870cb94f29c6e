"""The loss of "Long-tail learning via logit adjustment", by Aditya Krishna Menon and others.

It needs no weight. By the theorem `softmax`, the adjusted scores differ by the log of the posteriors' ratio.
"""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "Logit adjustment gives the scores of balanced softmax",
    steps=[
        Line(
            "Sum(prior[j]*exp(F[j]), (j, 1, K)) = Sum(exp(F[j] + log(prior[j])), (j, 1, K))",
            "The loss is that of softmax, at each score plus the log of its prior",
            assume=["K in Integers", "prior[j] > 0"],
        ),
        Line(
            "F_1 - F_2 = log(P(x|y=1)/P(x|y=2))",
            "So at its minimiser, two scores differ by the log-likelihood ratio",
            assume=[
                "P(y=1|x) > 0",
                "P(y=2|x) > 0",
                "F_1 + log(P(y=1)) - F_2 - log(P(y=2)) = log(P(y=1|x)/P(y=2|x))",
            ],
        ),
    ],
)
