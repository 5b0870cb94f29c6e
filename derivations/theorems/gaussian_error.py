"""The Bayes error of the slides' example: the area under the lower of the two joint densities."""

from ..stating.theorem import Line, Theorem
from .gaussian_boundary import DENSITY

theorem = Theorem(
    "Two Gaussians: the Bayes error is a tail of the normal distribution",
    assume="sigma > 0",
    where=DENSITY,
    steps=[
        Line(
            "Integral(min(phi(mu_1, x)/2, phi(mu_2, x)/2), (x, -oo, oo)) = Phi(-abs(mu_1 - mu_2)/(2*sigma))",
            "Integrate the probability of the less likely class",
        )
    ],
)
