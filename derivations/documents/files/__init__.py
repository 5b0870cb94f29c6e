"""From a file to the blocks that it typesets: formulas, prose, directives and section boundaries."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from .access import Access
from .blocks import Document
from .markdown import read_markdown, read_notebook
from .tex import read_tex

_READERS = {
    **dict.fromkeys((".tex", ".ltx"), read_tex),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), read_markdown),
    ".ipynb": read_notebook,
}


def read_document(path: Path, macros: Sequence[Path] = (), access: Access | None = None) -> Document:
    """`macros` are files whose definitions are read first."""
    access = access or Access()
    if path.suffix.lower() not in _READERS:
        if access.has(path) or path.is_dir():
            raise InputError(f"{path}: only {', '.join(_READERS)} files can be checked")
        access.read(path)  # which says what is wrong with it
    document = _READERS[path.suffix.lower()](path, macros, access)
    document.warnings = list(dict.fromkeys(document.warnings))
    return document
