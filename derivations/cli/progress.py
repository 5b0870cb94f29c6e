"""Watches a run of `derivations check`: shows its progress, and ends it if nobody will read the report."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .ending import end_if_unread

_SECONDS_BEFORE_BAR, _SECONDS_BETWEEN_UPDATES = 1.0, 0.2


@contextmanager
def watched(files: int) -> Iterator[Callable[[Path, float], None]]:
    """What it gives takes a file and the share of it that is done."""
    watcher = _Watcher(files)
    watcher.start()
    try:
        yield watcher.advance
    finally:
        watcher.finished.set()
        watcher.join()


class _Watcher(threading.Thread):
    def __init__(self, files: int) -> None:
        super().__init__(daemon=True)
        self.files, self.finished = files, threading.Event()
        self._shares: dict[Path, float] = {}
        self._done, self._latest = 0.0, ""

    def advance(self, path: Path, share: float) -> None:
        self._done += share - self._shares.get(path, 0)
        self._shares[path], self._latest = share, path.name

    def run(self) -> None:
        if sys.platform != "win32":  # so that the main thread can hold signals back
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        if self.finished.wait(_SECONDS_BEFORE_BAR):
            return
        if sys.stderr and sys.stderr.isatty():
            self._show_bar()
        while not self.finished.wait(_SECONDS_BETWEEN_UPDATES):
            end_if_unread()

    def _show_bar(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        from ..documents.text_report import printable

        name = TextColumn("{task.description}", markup=False)
        with Progress(
            *(BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), name),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            bar.console.show_cursor()  # a signal leaves no time to bring it back
            task = bar.add_task("", total=self.files)
            while not self.finished.wait(_SECONDS_BETWEEN_UPDATES):
                end_if_unread()
                bar.update(task, completed=self._done, description=printable(self._latest[:40]), refresh=True)
