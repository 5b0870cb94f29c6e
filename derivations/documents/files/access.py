"""The one place that opens a document's files, and that knows which of them may be opened."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from .blocks import Document
from .sources import MAX_FILE_BYTES, Source

MAX_BYTES_WITH_IMAGES = 100_000_000
MAX_DOCUMENT_CHARACTERS = 50_000_000
MAX_INPUTS = 20_000

IMAGE = re.compile(r"data:[\w/+.;=-]{1,120};base64,[\w+/=]+(?:\n[\w+/=]{60,})*+", re.ASCII)
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_FOLDERS_ABOVE = 6


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@dataclass(frozen=True)
class Access:
    confine: Path | None = None  # no file outside this folder is opened
    unsaved: tuple[Path, str | bytes] | None = None  # content that stands in for a file's

    def allows(self, path: Path) -> bool:
        if self.confine is None:
            return True
        target, folder = real(path), real(self.confine)
        # A checkout in CI may keep a token in .git.
        return target.is_relative_to(folder) and ".git" not in target.relative_to(folder).parts

    def _stand_in(self, path: Path) -> str | bytes | None:
        return self.unsaved[1] if self.unsaved and real(self.unsaved[0]) == real(path) else None

    def has(self, path: Path) -> bool:
        return "\0" not in str(path) and (
            self._stand_in(path) is not None or (self.allows(path) and os.path.isfile(path))
        )

    def read(self, path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
        content = self._stand_in(path)
        if content is None:
            content = self._bytes(path, most_bytes)
        if len(content) > most_bytes:
            raise too_large(path, most_bytes)
        text = content if isinstance(content, str) else _decoded(content)
        if "\0" in text:
            raise InputError(f"{path}: this is a binary file, not text")
        return text

    def _bytes(self, path: Path, most_bytes: int) -> bytes:
        if not self.allows(path):
            raise InputError(f"{path}: reading is confined to {self.confine}, and this leads out of it")
        if not os.path.exists(path):
            raise InputError(f"{path}: no such file or folder")
        if not os.path.isfile(path):
            raise InputError(f"{path}: this is not a regular file")
        try:
            with path.open("rb") as file:
                return file.read(min(most_bytes, os.fstat(file.fileno()).st_size) + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    def folders_around(self, path: Path) -> list[Path]:
        """The file's folder and those above it, as far as its repository reaches."""
        found: list[Path] = []
        folder = path.parent
        while len(found) <= _FOLDERS_ABOVE and self.allows(folder):
            found.append(folder)
            if os.path.exists(folder / ".git") or real(folder) == real(folder).parent:
                break
            folder = Path(os.path.normpath(folder / os.pardir))
        return found


def too_large(path: Path, most_bytes: int = MAX_FILE_BYTES) -> InputError:
    return InputError(f"{path}: the file is larger than the limit of {most_bytes:,} bytes")


def _decoded(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


class Inputs:
    """Loads the files that one document asks for. One that cannot be had costs a warning."""

    def __init__(self, access: Access, document: Document, is_wanted: Callable[[], bool]) -> None:
        self.access, self.document, self._is_wanted = access, document, is_wanted
        self.characters = self._count = 0

    def _warn(self, place: str, message: str) -> None:
        if self._is_wanted():
            self.document.warn(place, message)

    def is_barred(self, path: Path) -> bool:
        return not self.access.allows(path)

    def find(self, folders: list[Path], *names: str) -> Path | None:
        paths = (Path(os.path.normpath(folder / name)) for folder in folders for name in names)
        return next(filter(self.access.has, paths), None)

    def warn_of_missing(self, folder: Path, name: str, place: str) -> None:
        is_barred = any(self.is_barred(folder / each) for each in (name, f"{name}.tex"))
        cause = f"leads out of {self.access.confine}, so it is not read" if is_barred else "was not found"
        self._warn(place, f"the input file '{name[:200]}' {cause}")

    def load(self, path: Path, place: str) -> Source | None:
        self._count += 1
        if self.characters > MAX_DOCUMENT_CHARACTERS or self._count > MAX_INPUTS:
            limits = f"{MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_INPUTS:,} files"
            raise InputError(f"{place}: the inputs pass the limit of {limits}")
        try:
            source = Source(path, self.access.read(path))
        except InputError as error:
            self._warn(place, f"skipped {error}")
            return None
        self.characters += len(source.text)
        return source
