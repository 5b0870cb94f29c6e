"""Hypothesis strategies, and checks against plain numerics that fail by AssertionError."""

from .instances import check_instances
from .laws import check_loss, check_measure
from .strategies import Distribution, distributions, probabilities

__all__ = ["Distribution", "check_instances", "check_loss", "check_measure", "distributions", "probabilities"]
