"""Checks the derivations in LaTeX, Markdown and notebook files.

`files` finds the formulas and the prose, `formulas` reads them as chains of terms, and `checking` works out
what each relation sign claims and puts that to the kernel. docs/checking-documents.md has the rules.
"""

from .results import DocumentReport, check
from .steps import DocumentStep, StepStatus

__all__ = ["DocumentReport", "DocumentStep", "StepStatus", "check"]
