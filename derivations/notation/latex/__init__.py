"""LaTeX formulas, read and printed."""

from .context import NO_CONTEXT, Context
from .printer import to_latex
from .reader import LatexReader, looks_like_latex, read_latex
from .transposes import check_transposes

__all__ = [
    "NO_CONTEXT",
    "Context",
    "LatexReader",
    "check_transposes",
    "looks_like_latex",
    "read_latex",
    "to_latex",
]
