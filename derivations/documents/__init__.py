"""Checks the derivations in LaTeX, Markdown and notebook files.

`files` finds the formulas and the prose, `formulas` reads them as chains of terms, and `checking` works out
what each relation sign claims and puts that to the kernel. docs/checking-documents.md has the rules.
"""

from typing import TYPE_CHECKING, Any

from .steps import DocumentStep, StepStatus

if TYPE_CHECKING:
    from .results import DocumentReport, check

__all__ = ["DocumentReport", "DocumentStep", "StepStatus", "check"]


def __getattr__(name: str) -> Any:
    """The checker loads the kernel, which finding files does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import results

    return getattr(results, name)
