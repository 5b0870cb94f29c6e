"""Probabilities and expectations as algebra. This is trusted, and guesses nothing about a name."""

from .labels import over_labels
from .model import Model, Roles, Unsupported, bare_names, event_atoms, outside_names, symbols_of
from .translation import translate

__all__ = [
    "Model",
    "Roles",
    "Unsupported",
    "bare_names",
    "event_atoms",
    "outside_names",
    "over_labels",
    "symbols_of",
    "translate",
]
