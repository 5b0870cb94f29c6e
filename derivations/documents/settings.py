"""`[tool.derivations]` of a pyproject.toml."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import Access

SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".qmd", ".rmd", ".ipynb")
_LIST, _TRUTH, _FILE = "a list of strings", "true or false", "the name of a file"
_KEYS = {"include": _LIST, "exclude": _LIST, "macros": _LIST, "baseline": _FILE, "strict": _TRUTH}


def relative_to(path: Path, folder: Path) -> Path:
    """The way from a folder to a path. On Windows, a path on another drive stays whole."""
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:
        return path.absolute()


@dataclass(frozen=True)
class Settings:
    """The patterns are relative to `root`."""

    root: Path
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    macros: tuple[Path, ...] = ()
    baseline: Path | None = None
    strict: bool = False

    @classmethod
    def of(cls, folder: Path) -> Settings | None:
        """From this very folder, if its pyproject.toml has the table."""
        if not os.path.isfile(path := folder / "pyproject.toml") or (table := _table(path)) is None:
            return None
        return cls(
            folder,
            tuple(table.get("include", ())),
            tuple(table.get("exclude", ())),
            tuple(folder / name for name in table.get("macros", ())),
            folder / table["baseline"] if "baseline" in table else None,
            table.get("strict", False),
        )

    def _matches(self, path: Path, patterns: Sequence[str]) -> bool:
        relative = relative_to(path, self.root)
        names = [name for each in (relative, *relative.parents[:-1]) for name in (each.as_posix(), each.name)]
        return any(
            fnmatch(name, pattern.removeprefix("./").rstrip("/")) for pattern in patterns for name in names
        )

    def excludes(self, path: Path) -> bool:
        return self._matches(path, self.exclude)

    def selects(self, path: Path) -> bool:
        """Whether a search of a folder takes this file."""
        is_wanted = path.suffix.lower() in SUFFIXES and (
            not self.include or self._matches(path, self.include)
        )
        return is_wanted and not self.excludes(path)


def _table(path: Path) -> dict[str, Any] | None:
    text = Access().read(path)
    try:  # a broken one that is not about this program, such as a template, is none of its business
        tools = tomllib.loads(text).get("tool") if "derivations" in text else None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    table = tools.get("derivations") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise InputError(f"{path}: tool.derivations must be a table")
    for key, value in (table or {}).items():
        if key not in _KEYS:
            raise InputError(
                f"{path}: [tool.derivations] has no key '{key}'; the keys are {', '.join(_KEYS)}"
            )
        fits = {
            _LIST: isinstance(value, list) and all(map(_is_name, value)),
            _TRUTH: isinstance(value, bool),
            _FILE: _is_name(value),
        }
        if not fits[_KEYS[key]]:
            raise InputError(f"{path}: {key} in [tool.derivations] must be {_KEYS[key]}, not {value!r}")
    return table


def _is_name(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value
