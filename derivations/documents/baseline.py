"""A file of the alarms that are known, so that only new ones fail. docs/running-check.md has its format."""

from __future__ import annotations

import json
import os
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .files import Access, real
from .settings import relative_to
from .steps import DocumentStep

FORMAT = 1
_ALARMS, _OPEN = "alarms", "open"
_MOST_BYTES = 100_000_000


class Entry(NamedTuple):
    kind: str
    path: str  # from the baseline's folder, with forward slashes
    step: str

    @property
    def key(self) -> Entry:
        return self._replace(step="".join(self.step.split()))


class Baseline:
    """An entry names a step by its file and its source, not by its line, and is listed once for each copy."""

    def __init__(self, path: Path, entries: Iterable[Entry] = ()) -> None:
        self.path, self.entries = path, list(entries)
        self._folder = real(path.parent)
        self._name = cache(lambda file: relative_to(real(file), self._folder).as_posix())

    @classmethod
    def read(cls, path: Path, access: Access, *, may_be_new: bool = False) -> Baseline:
        if access.allows(path) and not os.path.exists(path):
            if may_be_new and os.path.isdir(path.parent):
                return cls(path)
            advice = "its folder does not exist" if may_be_new else "write it with --update-baseline"
            raise InputError(f"{path}: there is no such baseline; {advice}")
        text = access.read(path, _MOST_BYTES)
        try:
            return cls(path, _entries(path, json.loads(text)) if text.strip() or not may_be_new else ())
        except json.JSONDecodeError as error:
            raise InputError(f"{path}:{error.lineno}: a baseline must be JSON: {error.msg}") from None
        except (KeyError, TypeError, RecursionError):
            raise InputError(f"{path}: this is not a baseline of derivations check") from None

    def _by_entry(self, steps: Iterable[DocumentStep]) -> Iterator[tuple[Entry, list[DocumentStep]]]:
        """A file that two documents input may give two steps for one sign."""
        found: dict[tuple[Entry, object], list[DocumentStep]] = {}
        for step in steps:
            entry = Entry(_ALARMS if step._is_alarm else _OPEN, self._name(step.path), step._written)
            found.setdefault((entry, (step.cell, step.line, step.column)), []).append(step)
        return ((entry, same) for (entry, _), same in found.items())

    def compare(
        self, failing: Iterable[DocumentStep], checked: Collection[Path], *, strict: bool
    ) -> tuple[list[DocumentStep], list[Entry]]:
        """The steps that it knows, and its entries that no longer match anything."""
        left = Counter(entry.key for entry in self.entries)
        known = []
        for entry, same in self._by_entry(failing):
            if left[entry.key] > 0:
                left[entry.key] -= 1
                known += same
        stale, names = [], self._in_question(checked)
        for entry in self.entries:
            if left[entry.key] > 0 and entry.path in names and (strict or entry.kind == _ALARMS):
                left[entry.key] -= 1
                stale.append(entry)
        return known, stale

    def _in_question(self, checked: Collection[Path]) -> set[str]:
        """The files that a run speaks for: those that it checked, and those that are gone."""
        listed = {entry.path for entry in self.entries}
        return {
            *map(self._name, checked),
            *(name for name in listed if not os.path.exists(self._folder / name)),
        }

    def update(self, failing: Iterable[DocumentStep], checked: Collection[Path], *, strict: bool) -> None:
        """The entries of other files stay, and so do the open steps in a run that is not strict."""
        names = self._in_question(checked)
        kept = (
            each for each in self.entries if each.path not in names or not (strict or each.kind == _ALARMS)
        )
        self.entries = sorted((*kept, *(entry for entry, _ in self._by_entry(failing))))
        lists = {
            kind: [{"path": each.path, "step": each.step} for each in self.entries if each.kind == kind]
            for kind in (_ALARMS, _OPEN)
        }
        _write_atomically(self.path, json.dumps({"format": FORMAT} | lists, indent=2) + "\n")

    def describe_stale(self, entry: Entry) -> str:
        return (
            f"{self.path}: a stale entry, which --update-baseline removes: {entry.path}: {entry.step[:200]}"
        )


def _entries(path: Path, stored: Any) -> list[Entry]:
    if stored["format"] != FORMAT:
        raise InputError(
            f"{path}: this baseline has format {stored['format']!r}; this version reads {FORMAT}"
        )
    lists = {_ALARMS: stored[_ALARMS], _OPEN: stored.get(_OPEN, [])}
    found = [Entry(kind, each["path"], each["step"]) for kind, listed in lists.items() for each in listed]
    if not all(isinstance(text, str) for entry in found for text in entry):
        raise TypeError
    return found


def _write_atomically(path: Path, text: str) -> None:
    target = real(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"{path}: the baseline could not be written: {error.strerror}") from None
