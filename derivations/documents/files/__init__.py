"""From a file to its blocks: formulas, prose, directives and section boundaries."""

from pathlib import Path

from ...errors import InputError
from .blocks import Document
from .markdown import read_markdown, read_notebook
from .tex import read_tex

_READERS = {
    **dict.fromkeys((".tex", ".ltx"), read_tex),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), read_markdown),
    ".ipynb": read_notebook,
}


def read_document(path: Path) -> Document:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.suffix.lower() not in _READERS:
        raise InputError(f"{path}: only {', '.join(_READERS)} files can be checked")
    return _READERS[path.suffix.lower()](path)
