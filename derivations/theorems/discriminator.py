"""Proposition 1 of "Generative Adversarial Nets", by Ian Goodfellow and others.

At one point, p is the density of the data and q that of the generator.
"""

from ..stating.theorem import Theorem

theorem = Theorem(
    "The optimal discriminator of a GAN",
    objective="p*log(D) + q*log(1 - D)",
    variable="D",
    assume=["p > 0", "q > 0"],
    maximizer="p/(p + q)",
)
