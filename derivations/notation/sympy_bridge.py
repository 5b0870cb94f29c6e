"""Between sympy and terms. Unlike the rest of the package, importing this module imports sympy."""

from .sympy_reader import from_sympy, symbols_by_name
from .sympy_writer import to_sympy

__all__ = ["from_sympy", "symbols_by_name", "to_sympy"]
