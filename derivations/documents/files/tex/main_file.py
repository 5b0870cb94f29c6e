"""Reads a LaTeX file. A chapter is read as a part of the document that inputs it, for that one's macros."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ....errors import InputError
from ..access import Access, real
from ..blocks import Document
from ..sources import Source
from .scanner import Scanner

_CLASS = re.compile(r"^[^%\n]*?\\documentclass\s*(?:\[([^\]]*)\])?\s*\{\s*([^{}]*?)\s*\}", re.MULTILINE)
_ROOT = re.compile(r"^%+ *! *TeX +root *= *(.*\S)", re.MULTILINE | re.IGNORECASE)
_MOST_GUESSES = 10


def is_main_file(text: str) -> bool:
    found = _CLASS.search(text) if r"\documentclass" in text else None
    return (found[2] != "subfiles") if found else r"\begin{document}" in text


def read_tex(path: Path, macros: Sequence[Path], access: Access) -> Document:
    source = Source(path, access.read(path))
    for main in _main_files(source, macros, access):
        scanner = _scanner(main, macros, access)
        scanner.inclusion.chapter = path
        try:
            scanner.read(Source(main, access.read(main)))
        except InputError:
            if scanner.inclusion.has_reached_chapter:
                raise
            continue
        if not scanner.inclusion.has_reached_chapter:  # its line there may be commented out
            scanner.inclusion.open(source, folder=main.parent)
            scanner.run()
        return scanner.document
    return _alone(source, macros, access)


def read_tex_alone(path: Path, macros: Sequence[Path], access: Access) -> Document:
    return _alone(Source(path, access.read(path)), macros, access)


def _alone(source: Source, macros: Sequence[Path], access: Access) -> Document:
    scanner = _scanner(source.path, macros, access)
    scanner.read(source)
    return scanner.document


def _scanner(root: Path, macros: Sequence[Path], access: Access) -> Scanner:
    scanner = Scanner(root, access)
    scanner.read_macro_files(macros)
    return scanner


def _main_files(source: Source, macros: Sequence[Path], access: Access) -> Iterator[Path]:
    """The likeliest first: one that it names, one that names it, and one that inputs it through others."""
    path, text = source.path, source.text
    if is_main_file(text):
        return
    for named in filter(None, (_ROOT.search(text), _CLASS.search(text))):
        for ending in ("", ".tex"):
            main = Path(os.path.normpath(path.parent / f"{named[1]}{ending}"))
            if access.has(main) and real(main) != real(path):
                yield main
    saved, unnamed = Access(access.confine), []
    for folder in access.folders_around(path):
        relative = Path(os.path.relpath(path.with_suffix(""), folder)).as_posix()
        mention = re.compile(rf"\\\w+\s*\{{(?:\./)?{re.escape(relative)}(?:\.tex)?\}}")
        for main in _mains_in(folder, saved, _stamp(folder)):
            with suppress(InputError):
                lines = mention.findall(saved.read(main))
                if any(re.search("input|include|subfile", each.partition("{")[0]) for each in lines):
                    yield main
                else:
                    unnamed.append(main)
    for main in unnamed[:_MOST_GUESSES]:
        if real(path) in _known_inputs(main, tuple(macros), saved, _stamp(main) + _stamp(path.parent)):
            yield main


def _stamp(path: Path) -> tuple[object, ...]:
    """It changes when what was remembered of a file or a folder may no longer hold."""
    try:
        return real(path), path.stat().st_mtime_ns
    except OSError:
        return ()


@lru_cache(maxsize=64)
def _mains_in(folder: Path, access: Access, stamp: object) -> list[Path]:
    found = []
    for path in sorted((*folder.glob("*.tex"), *folder.glob("*.ltx"))):
        with suppress(InputError):
            found += [path] * is_main_file(access.read(path))
    return found


@lru_cache(maxsize=64)
def _known_inputs(main: Path, macros: tuple[Path, ...], access: Access, stamp: object) -> set[Path]:
    try:
        return read_tex_alone(main, macros, access).included
    except InputError:
        return set()
