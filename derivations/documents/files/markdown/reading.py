"""Markdown files and notebooks."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path

from ....errors import InputError
from ..access import IMAGE, MAX_BYTES_WITH_IMAGES, Access, too_large
from ..blocks import Document, Prose
from ..sources import MAX_FILE_BYTES, Source
from .scanner import MarkdownScanner

_MAGIC = re.compile(r"\s*%%(latex|markdown)\b")


def read_markdown(path: Path, macros: Sequence[Path], access: Access) -> Document:
    return _read(path, [Source(path, access.read(path, MAX_BYTES_WITH_IMAGES))], macros, access)


def read_notebook(path: Path, macros: Sequence[Path], access: Access) -> Document:
    sources = []
    try:
        for number, cell in enumerate(json.loads(access.read(path, MAX_BYTES_WITH_IMAGES))["cells"], 1):
            kind, text = cell["cell_type"], "".join(cell.get("source", ""))
            is_header = kind == "raw" and number == 1 and text.startswith("---")
            if kind == "markdown" or is_header or (kind == "code" and _MAGIC.match(text)):
                sources.append(Source(path, text, number))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: a notebook must be JSON: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a notebook of format 4, with a list of cells") from None
    return _read(path, sources, macros, access)


def _read(path: Path, sources: list[Source], macros: Sequence[Path], access: Access) -> Document:
    scanner = MarkdownScanner(path, macros, access, sources[0].text if sources else "")
    size = sum(len(source.text) for source in sources)
    for source in sources if size > MAX_FILE_BYTES else ():
        for image in IMAGE.finditer(source.text):
            size -= len(image[0])
            scanner.document.warn(source.place(image.start()), "skipped a pasted image")
    if size > MAX_FILE_BYTES:
        raise too_large(path)
    for source in sources:
        magic = _MAGIC.match(source.text)
        scanner.scan(source, has_code=not (magic and magic[1] == "latex"))
        scanner.document.blocks += [Prose("\n\n")] * (source.cell is not None)
    return scanner.document
