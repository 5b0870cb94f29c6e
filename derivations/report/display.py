"""How results show themselves."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod

from . import html, latex, markdown, terminal
from .page import Page


class Displayable(ABC):
    """Prints as plain text, is typeset in a notebook, and can be written as LaTeX."""

    @abstractmethod
    def _page(self) -> Page: ...

    def _typeset_page(self) -> Page:
        """A result that a terminal shows best as a table may give running text here."""
        return self._page()

    def __repr__(self) -> str:
        return terminal.render(self._page())

    def _repr_html_(self) -> str:
        return html.render(self._typeset_page())

    def _repr_markdown_(self) -> str:
        return markdown.render(self._typeset_page())

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """IPython applies `include` and `exclude` itself."""
        bundle = {"text/plain": repr(self), "text/markdown": self._repr_markdown_()}
        return bundle if _withhold_html() else bundle | {"text/html": self._repr_html_()}

    def to_latex(self) -> str:
        """A fragment for a document that loads amsmath and amssymb."""
        return latex.render(self._typeset_page())


def _withhold_html() -> bool:
    """VS Code and Colab prefer HTML to Markdown, yet leave its formulas raw. Whether this is one of them."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not ("google.colab" in sys.modules or "__vsc_ipynb_file__" in shell.user_ns):
        return False
    shell.display_formatter.formatters["text/html"].for_type(Displayable, lambda _result: None)
    return True
