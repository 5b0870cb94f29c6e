"""Markdown as GitHub, Jupyter, Jekyll, MkDocs, MyST, Quarto and R Markdown render it.

`site` finds the dialect and the macros, `regions` the parts that are not running text, `dollars` tells a
formula from a price, and `scanner` turns the text into blocks.
"""

from .reading import read_markdown, read_notebook

__all__ = ["read_markdown", "read_notebook"]
