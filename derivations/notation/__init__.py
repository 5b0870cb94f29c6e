"""Plain text, LaTeX and sympy to terms, and back. The readers are trusted; docs/notation.md has their rules.

`from_sympy` and `to_sympy` are in `sympy_bridge`, so that importing this package does not import sympy.
"""

from .latex import Context, to_latex
from .name_hints import hints
from .reading import Reading
from .sources import Reader, read, read_expression, read_formula
from .text_printer import to_text

__all__ = [
    "Context",
    "Reader",
    "Reading",
    "hints",
    "read",
    "read_expression",
    "read_formula",
    "to_latex",
    "to_text",
]
