"""From a file to the blocks that it typesets: formulas, prose, directives and section boundaries."""

import re
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from ...errors import InputError
from .access import Access, real
from .blocks import Document
from .markdown import read_markdown, read_notebook
from .tex import is_main_file, read_tex, read_tex_alone

__all__ = ["Access", "Role", "inputs_of", "read_document", "real", "role_of"]

_READERS = {
    **dict.fromkeys((".tex", ".ltx"), read_tex),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), read_markdown),
    ".ipynb": read_notebook,
}
_BRINGS_FILES = re.compile(
    r"\\[a-z]*(?:input|include|import|subfile)|\{[%{< -]*include|8<-|\bchild\s*[=:]", re.I
)


class Role(IntEnum):
    SINGLE = 0  # it inputs nothing
    PART = 1  # it may input files, and may be an input itself
    MAIN = 2


def read_document(path: Path, macros: Sequence[Path] = (), access: Access | None = None) -> Document:
    """`macros` are files whose definitions are read first."""
    access = access or Access()
    if path.suffix.lower() not in _READERS:
        cause = f"only {', '.join(_READERS)} files can be checked"
        raise InputError(
            f"{path}: {cause if access.has(path) or path.exists() else 'no such file or folder'}"
        )
    document = _READERS[path.suffix.lower()](path, macros, access)
    document.warnings = list(dict.fromkeys(document.warnings))
    return document


def role_of(path: Path, access: Access) -> Role:
    """From a glance at its text, which is much quicker than reading it."""
    reader = _READERS.get(path.suffix.lower())
    try:
        text = access.read(path) if reader in (read_tex, read_markdown) else ""
    except InputError:
        return Role.SINGLE
    if reader is read_tex and is_main_file(text):
        return Role.MAIN
    return Role.PART if _BRINGS_FILES.search(text) else Role.SINGLE


def inputs_of(path: Path, macros: Sequence[Path], access: Access) -> set[Path]:
    """The files that are read as a part of this one. If it cannot be read, checking it will say why."""
    reader = _READERS[path.suffix.lower()]
    try:
        document = (read_tex_alone if reader is read_tex else reader)(path, macros, access)
    except InputError:
        return set()
    return document.included - {real(path)}
