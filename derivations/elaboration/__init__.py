"""Turns what was written into a closed claim. Every guess about a name is made here, and is shown.

This package is part of the trusted base.
"""

from .arrays import shape_declarations, shapes_of
from .claims import Claim, Closed, Elaboration, Rival, check_names, check_sense, elaborate, model_of
from .definitions import Definitions
from .frames import Frame
from .losses import CLASS_PRIOR, by_class, measure_guesses
from .parameters import check_closed_form, parameter_guesses, read_conditions, with_hints
from .shapes import ShapeError

__all__ = [
    "CLASS_PRIOR",
    "Claim",
    "Closed",
    "Definitions",
    "Elaboration",
    "Frame",
    "Rival",
    "ShapeError",
    "by_class",
    "check_closed_form",
    "check_names",
    "check_sense",
    "elaborate",
    "measure_guesses",
    "model_of",
    "parameter_guesses",
    "read_conditions",
    "shape_declarations",
    "shapes_of",
    "with_hints",
]
