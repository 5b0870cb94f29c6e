"""The slides' example: equal priors, and normals of one variance about mu_1 (y = 0) and mu_2 (y = 1)."""

from ..stating.theorem import Line, Theorem

DENSITY = {"phi(mu, x)": "exp(-(x - mu)**2/(2*sigma**2))/(sigma*sqrt(2*pi))"}

theorem = Theorem(
    "Two Gaussians: the boundary is midway between the means",
    assume="sigma > 0",
    where={**DENSITY, "eta(x)": "(phi(mu_2, x)/2)/(phi(mu_1, x)/2 + phi(mu_2, x)/2)"},
    steps=[
        Line(
            "eta(x) = 1/(1 + exp(-(mu_2 - mu_1)*(x - (mu_1 + mu_2)/2)/sigma**2))", "The posterior is logistic"
        ),
        Line("eta(x) = 1/2 <=> x = (mu_1 + mu_2)/2", "The boundary", assume="mu_1 != mu_2"),
        Line(
            "eta(x) >= 1/2 <=> x >= (mu_1 + mu_2)/2",
            "Each class has the side of its mean",
            assume="mu_1 < mu_2",
        ),
        Line("eta(x) >= 1/2 <=> x <= (mu_1 + mu_2)/2", "Also in the other order", assume="mu_1 > mu_2"),
    ],
)
