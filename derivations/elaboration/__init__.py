"""Turns what was written into a closed claim. Every guess about a name is made here, and is shown.

This package is part of the trusted base.
"""

from .claims import Claim, Closed, Elaboration, Rival, check_names, check_sense, elaborate, model_of
from .definitions import Definitions
from .frames import Frame

__all__ = [
    "Claim",
    "Closed",
    "Definitions",
    "Elaboration",
    "Frame",
    "Rival",
    "check_names",
    "check_sense",
    "elaborate",
    "model_of",
]
