"""Which documents are checked, and each one with which settings. This is quick to import."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .files import Access, Role, inputs_of, real, role_of
from .settings import Settings

_NOT_SEARCHED = frozenset(("node_modules", "site-packages", "_build", "_site", "_book", "__pycache__"))


class Job(NamedTuple):
    path: Path
    macros: tuple[Path, ...]
    access: Access
    baseline: Path | None
    strict: bool


@dataclass
class Project:
    """The options here come before the settings. `start` has the settings of a file without its own."""

    start: Path
    macros: tuple[Path, ...] = ()
    access: Access = field(default_factory=Access)
    baseline: Path | None = None
    strict: bool | None = None
    _nearest: dict[Path, Settings | None] = field(default_factory=dict)

    def settings_of(self, path: Path) -> Settings:
        """From the nearest pyproject.toml above the file that has the table."""
        return (
            self._above(Path(os.path.abspath(path)).parent) or self._above(self.start) or Settings(self.start)
        )

    def _above(self, folder: Path) -> Settings | None:
        if folder not in self._nearest:
            is_top = folder == folder.parent
            self._nearest[folder] = Settings.of(folder) or (None if is_top else self._above(folder.parent))
        return self._nearest[folder]

    def job(self, path: Path) -> Job:
        settings = self.settings_of(path)
        strict = settings.strict if self.strict is None else self.strict
        return Job(
            path, (*settings.macros, *self.macros), self.access, self.baseline or settings.baseline, strict
        )

    def _search(self, folder: Path) -> Iterator[Path]:
        for parent, folders, files in os.walk(folder):
            here = Path(parent)
            folders[:] = sorted(
                name
                for name in folders
                if not (name.startswith(".") or name in _NOT_SEARCHED)
                and not (self.settings_of(here / name).excludes(here / name))
                and not os.path.exists(here / name / "pyvenv.cfg")
            )
            paths = (here / name for name in sorted(files) if name[0] != ".")
            yield from (path for path in paths if self.settings_of(path).selects(path))

    def documents(self, paths: Sequence[Path]) -> list[Path]:
        """A file that is named is taken even if the settings exclude it."""
        unique: dict[Path, Path] = {}
        for path in paths:
            for each in self._search(path) if os.path.isdir(path) else [path]:
                unique.setdefault(real(each), each)
        return list(unique.values())

    def without_inputs(self, paths: Sequence[Path]) -> list[Path]:
        """A file that another of them inputs is checked there, where it stands in the text."""
        if len(paths) < 2:
            return list(paths)
        inputs: set[Path] = set()
        roles = {path: role_of(path, self.access) for path in paths}
        for path in sorted(paths, key=roles.__getitem__, reverse=True):
            if roles[path] != Role.SINGLE and real(path) not in inputs:
                inputs |= inputs_of(path, self.job(path).macros, self.access)
        return [path for path in paths if real(path) not in inputs]
