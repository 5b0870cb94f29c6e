"""Checks many files, in parallel if asked. One that cannot be checked does not stop the others."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from . import workers
from .baseline import Baseline, Entry
from .project import Job
from .steps import DocumentStep

if TYPE_CHECKING:
    from .results import DocumentReport


class _Checked(NamedTuple):
    job: Job
    failing: list[DocumentStep]
    files: frozenset[Path]  # with its inputs


@dataclass
class Batch:
    files: list[Path] = field(default_factory=list)
    steps: list[DocumentStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    known: list[DocumentStep] = field(default_factory=list)  # they would fail, but a baseline has them
    stale: list[Entry] = field(default_factory=list)
    _checked: list[_Checked] = field(default_factory=list)
    _reported: set[tuple[object, ...]] = field(default_factory=set)

    @property
    def failing(self) -> list[DocumentStep]:
        known = set(map(id, self.known))
        return [step for each in self._checked for step in each.failing if id(step) not in known]

    def add(self, job: Job, outcome: DocumentReport | str) -> None:
        """A file that several documents input is reported once."""
        if isinstance(outcome, str):
            self.errors += [outcome] * (outcome not in self.errors)
            return
        keys = [(step._place, step.status, step.reading) for step in outcome.steps]
        steps = [step for step, key in zip(outcome.steps, keys, strict=True) if key not in self._reported]
        failing = [step for step in steps if step._is_alarm or (job.strict and step._is_open)]
        self.files.append(outcome.path)
        self.steps += steps
        self.warnings += (each for each in outcome.warnings if (each,) not in self._reported)
        self._checked.append(_Checked(job, failing, outcome._inputs | {job.path}))
        self._reported.update(keys, zip(outcome.warnings))

    def hold_against(self, baseline: Baseline, *, update: bool) -> None:
        own = [each for each in self._checked if each.job.baseline == baseline.path]
        failing = [step for each in own for step in each.failing]
        files = {path for each in own for path in each.files}
        strict = any(each.job.strict for each in own)
        if update:
            baseline.update(failing, files, strict=strict)
        known, stale = baseline.compare(failing, files, strict=strict)
        self.known += known
        self.stale += stale
        self.warnings += map(baseline.describe_stale, stale)


def _outcome(job: Job, on_progress: workers.Progress) -> DocumentReport | str:
    from .results import run

    try:
        return run(job, on_progress)
    except InputError as error:
        return str(error)
    except Exception as error:
        return f"{job.path}: a fault in derivations stopped the check of this file: {error!r:.300}"


def _size(job: Job) -> int:
    return os.path.getsize(job.path) if os.path.isfile(job.path) else 0


def check_all(jobs: Sequence[Job], at_once: int, on_progress: Callable[[Path, float], None]) -> Batch:
    """`on_progress` gets a file and the share of it that is done."""
    batch, count = Batch(), min(workers.usable(at_once), len(jobs))
    if count <= 1:
        for job in jobs:
            on_progress(job.path, 0.0)
            batch.add(job, _outcome(job, partial(on_progress, job.path)))
            on_progress(job.path, 1.0)
        return batch
    queue = sorted(jobs, key=_size, reverse=True)  # so that no long file starts last
    results = workers.run_all(
        _outcome, queue, count, lambda index, share: on_progress(queue[index].path, share)
    )
    outcomes = {queue[index].path: result for index, result in results.items()}
    for job in jobs:
        outcome = outcomes[job.path]
        if isinstance(outcome, workers.Death):
            outcome = f"{job.path}: not checked, because its worker process {outcome}"
        batch.add(job, outcome)
    return batch
