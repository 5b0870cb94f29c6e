"""Probabilities and expectations as algebra. This translation is part of the trusted base."""

from .model import Model, Unsupported
from .translation import translate

__all__ = ["Model", "Unsupported", "translate"]
