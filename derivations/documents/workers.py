"""Runs a function on many inputs in other processes. None outlives the run; a dead one costs one input."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")
Progress = Callable[[float], None]

_MOST_ON_WINDOWS = 61  # it cannot wait for more at once
_SECONDS_BETWEEN_REPORTS = 0.2
_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Death(NamedTuple):
    status: int | None

    def __str__(self) -> str:
        is_signal = self.status is not None and self.status < 0
        return (
            f"was killed by signal {-(self.status or 0)}" if is_signal else f"ended with status {self.status}"
        )


def usable(wanted: int) -> int:
    """How many workers to start, where 0 asks for one on each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(wanted or cores, _MOST_ON_WINDOWS) if sys.platform == "win32" else wanted or cores


def run_all(
    work: Callable[[Input, Progress], Output],
    inputs: Sequence[Input],
    count: int,
    on_progress: Callable[[int, float], None],
) -> dict[int, Output | Death]:
    """The result for each index. `on_progress` gets an index and the share of that input that is done."""
    results: dict[int, Output | Death] = {}
    waiting = list(reversed(range(len(inputs))))
    workers: dict[Any, BaseProcess] = {}  # by connection
    busy: dict[Any, int] = {}
    shares = [0.0] * len(inputs)

    def assign(connection: Connection) -> None:
        busy[connection] = waiting.pop()
        with suppress(OSError):  # its death shows when its answer is read
            connection.send(inputs[busy[connection]])

    with _ending_with_this_process(workers):
        while waiting or busy:
            while waiting and len(busy) < count:
                assign(_start(work, workers))
            ready: list[Any] = wait(list(busy), _SECONDS_BETWEEN_REPORTS)
            for connection in ready:
                index, message = busy[connection], _receive(connection, workers[connection])
                if isinstance(message, float):
                    shares[index] = message
                    continue
                results[index] = message
                on_progress(index, 1.0)
                del busy[connection]
                if waiting and not isinstance(message, Death):
                    assign(connection)
                else:
                    _stop(workers.pop(connection))
                    connection.close()
            for index in busy.values():
                on_progress(index, shares[index])
    return results


def _receive(connection: Connection, worker: BaseProcess) -> Any:
    try:
        return connection.recv()
    except (EOFError, OSError):
        worker.join(1)
        return Death(worker.exitcode)


def _stop(worker: BaseProcess) -> None:
    worker.kill()
    worker.join()


def _start(work: Callable[..., object], workers: dict[Any, BaseProcess]) -> Connection:
    context = get_context("spawn")  # a fork would copy the locks of other threads
    ours, theirs = context.Pipe()
    worker = context.Process(target=_serve, args=(work, theirs), daemon=True)
    with _signals_held():
        worker.start()
        workers[ours] = worker
    theirs.close()
    return ours


@contextmanager
def _signals_held() -> Iterator[None]:
    """A worker inherits this, so Ctrl-C cannot give a traceback while it starts."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # which lets the signals through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _ending_with_this_process(workers: dict[Any, BaseProcess]) -> Iterator[None]:
    def restore() -> None:
        for worker in workers.values():
            _stop(worker)
        for number, handler in before.items():
            signal.signal(number, handler)

    def on_signal(number: int, _frame: object) -> None:
        restore()
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    heeded = [number for number in _STOPS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.getsignal(number) for number in heeded}
    try:
        for number in heeded:
            signal.signal(number, on_signal)
        yield
    finally:
        restore()


def _serve(work: Callable[[Any, Progress], object], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent acts on it
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            connection.send(work(connection.recv(), lambda share: connection.send(float(share))))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
