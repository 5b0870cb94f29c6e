"""Which documents a project has, and its settings. This is quick to import."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ..errors import InputError

SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_NOT_SEARCHED = frozenset(("node_modules", "site-packages", "_build", "__pycache__"))


@dataclass(frozen=True)
class Settings:
    """`[tool.derivations]` of a pyproject.toml. Its paths are relative to `root`."""

    root: Path
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    strict: bool = False

    @classmethod
    def find(cls, start: Path) -> Settings:
        """From the nearest pyproject.toml that has the table, in `start` or above it."""
        for folder in (start.absolute(), *start.absolute().parents):
            if os.path.isfile(path := folder / "pyproject.toml") and (table := _table(path)) is not None:
                lists = (tuple(table.get(key, ())) for key in ("include", "exclude"))
                return cls(folder, next(lists), next(lists), table.get("strict", False))
        return cls(start.absolute())

    def _matches(self, path: Path, patterns: Sequence[str]) -> bool:
        relative = Path(os.path.relpath(path, self.root))
        names = [name for each in (relative, *relative.parents[:-1]) for name in (each.as_posix(), each.name)]
        return any(
            fnmatch(name, pattern.removeprefix("./").rstrip("/")) for pattern in patterns for name in names
        )

    def excludes(self, path: Path) -> bool:
        return self._matches(path, self.exclude)

    def selects(self, path: Path) -> bool:
        """Whether a search of a folder takes this file."""
        is_wanted = not self.include or self._matches(path, self.include)
        return path.suffix.lower() in SUFFIXES and is_wanted and not self.excludes(path)


def _table(path: Path) -> dict[str, Any] | None:
    try:
        tools = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    table = tools.get("derivations") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise InputError(f"{path}: tool.derivations must be a table")
    for key, value in (table or {}).items():
        if key not in ("include", "exclude", "strict"):
            raise InputError(
                f"{path}: [tool.derivations] has no key '{key}'; the keys are include, exclude and strict"
            )
        is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
        if not (isinstance(value, bool) if key == "strict" else is_list):
            wanted = "true or false" if key == "strict" else "a list of strings"
            raise InputError(f"{path}: {key} in [tool.derivations] must be {wanted}, not {value!r}")
    return table


def _search(folder: Path, settings: Settings) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_SEARCHED or settings.excludes(here / name))
            and not os.path.exists(here / name / "pyvenv.cfg")
        )
        yield from (here / name for name in sorted(files) if name[0] != "." and settings.selects(here / name))


def find_documents(paths: Sequence[Path], settings: Settings) -> list[Path]:
    """A file that is named is taken even if the settings exclude it."""
    found = (each for path in paths for each in (_search(path, settings) if os.path.isdir(path) else [path]))
    unique: dict[str, Path] = {}
    for path in found:
        unique.setdefault(os.path.realpath(path), path)
    return list(unique.values())


def without_inputs(paths: Sequence[Path]) -> list[Path]:
    """A file that another of them inputs is checked there, where its macros are known."""
    from .files import read_document

    included: set[Path] = set()
    sources = [path for path in paths if path.suffix.lower() in (".tex", ".ltx")]
    for path in sources if len(paths) > 1 else ():
        try:
            included |= read_document(path).included
        except InputError:  # it is reported when the file is checked
            continue
    return [path for path in paths if Path(os.path.realpath(path)) not in included]
