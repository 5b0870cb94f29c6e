"""The risk by the law of total expectation, from the slides.

Input i has the probability q[i] and the prediction f[i]; p[i, k] is its joint probability with class k.
"""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "The risk by total expectation, for any number of inputs and classes",
    assume=["n in Integers", "n >= 1", "q[i] > 0"],
    steps=[
        Line(
            "Sum(Sum(L(k, f[i])*p[i, k], (k, 1, g)), (i, 1, n))"
            " = Sum(q[i]*Sum(L(k, f[i])*(p[i, k]/q[i]), (k, 1, g)), (i, 1, n))",
            "Average over the classes first, with their posteriors",
            assume="g in Integers",
        ),
        Line(
            "Sum(L(1, f[i])*p[i, 1] + L(0, f[i])*(q[i] - p[i, 1]), (i, 1, n))"
            " = Sum(q[i]*(L(1, f[i])*(p[i, 1]/q[i]) + L(0, f[i])*(1 - p[i, 1]/q[i])), (i, 1, n))",
            "Two classes, whose posteriors add up to 1",
        ),
        Line(
            "L(1, s)*P(y=1 & x) + L(0, s)*P(y=0 & x) = P(x)*(L(1, s)*P(y=1|x) + L(0, s)*(1 - P(y=1|x)))",
            "The same at one point, whose probability may be a density",
            assume=["y in {0, 1}", "P(x) > 0"],
        ),
    ],
)
