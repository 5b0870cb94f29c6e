"""How results show themselves."""

from __future__ import annotations

from abc import ABC, abstractmethod

from . import html, latex, terminal
from .page import Page


class Displayable(ABC):
    """Prints as plain text, is typeset in Jupyter, and can be written as LaTeX."""

    @abstractmethod
    def _page(self) -> Page: ...

    def __repr__(self) -> str:
        return terminal.render(self._page())

    def _repr_html_(self) -> str:
        return html.render(self._page())

    def to_latex(self) -> str:
        """A fragment for a document that loads amsmath and amssymb."""
        return latex.render(self._page())
