"""Checks many files, in parallel if asked. One that cannot be read does not stop the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from ..errors import InputError
from .results import DocumentReport, check_file
from .steps import DocumentStep


@dataclass
class Batch:
    files: list[Path] = field(default_factory=list)
    steps: list[DocumentStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    _reported: set[tuple[object, ...]] = field(default_factory=set)

    def add(self, outcome: DocumentReport | str) -> None:
        """A file that several documents input is reported once."""
        if isinstance(outcome, str):
            self.errors += [outcome] * (outcome not in self.errors)
            return
        keys = [(step._place, step.status, step.reading) for step in outcome.steps]
        self.files.append(outcome.path)
        self.steps += (
            step for step, key in zip(outcome.steps, keys, strict=True) if key not in self._reported
        )
        self.warnings += (each for each in outcome.warnings if (each,) not in self._reported)
        self._reported.update(keys, zip(outcome.warnings))


def _outcome(path: Path, on_progress: Callable[[float], None] = lambda _: None) -> DocumentReport | str:
    try:
        return check_file(path, on_progress)
    except InputError as error:
        return str(error)


def check_all(paths: Sequence[Path], jobs: int, on_progress: Callable[[float], None]) -> Batch:
    """`on_progress` gets the number of files that are done, with a fraction for the one in hand."""
    batch = Batch()
    if min(jobs, len(paths)) <= 1:
        for done, path in enumerate(paths):
            batch.add(_outcome(path, partial(lambda whole, part: on_progress(whole + part), done)))
        return batch
    # A fork would copy the progress bar's thread and its locks.
    with ProcessPoolExecutor(min(jobs, len(paths)), get_context("spawn")) as pool:
        for done, outcome in enumerate(pool.map(_outcome, paths), 1):
            batch.add(outcome)
            on_progress(done)
    return batch
