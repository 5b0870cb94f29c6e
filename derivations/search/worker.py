"""A process for sympy's searches, which have no budget and can only be stopped by being killed."""

from __future__ import annotations

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any

from ..kernel import Session, Term

_WORK_PER_JOB = 5000
_SHARE_OF_TIME, _SHORTEST_WAIT = 0.2, 4.0  # the seconds include loading sympy


class _Worker:
    def __init__(self) -> None:
        # A fixed hash seed makes sympy's answers repeatable; -P keeps the working folder off the path.
        environment = {
            **os.environ,
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        }
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.sympy_jobs"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        self.replies: queue.Queue[list[Term] | None] = queue.Queue()
        threading.Thread(target=self._listen, args=(self.process.stdout,), daemon=True).start()

    def _listen(self, pipe: IO[bytes]) -> None:
        with suppress(Exception), pipe:
            while True:
                self.replies.put(pickle.load(pipe))
        self.replies.put(None)

    def ask(self, request: tuple[Any, ...], seconds: float) -> list[Term] | None:
        assert self.process.stdin
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        return self.replies.get(timeout=max(seconds, 0.01))

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            with suppress(OSError):
                assert self.process.stdin
                self.process.stdin.close()
            self.process.wait()


_lock = threading.Lock()
_running: list[_Worker] = []


def start() -> _Worker:
    """Starting early lets sympy load while other work goes on."""
    if not _running or _running[0].owner != os.getpid():
        _running[:] = [_Worker()]
    return _running[0]


@atexit.register
def stop() -> None:
    while _running:
        _running.pop().stop()


def ask_sympy(session: Session, job: str, term: Term, name: str, positive: Iterable[str] = ()) -> list[Term]:
    """Candidates from a job of `sympy_jobs`, or none if it fails or takes too long."""
    session.spend(_WORK_PER_JOB)
    request = (job, term, name, tuple(sorted(positive)))
    if request not in session.answers:
        with _lock:
            reply = None
            patience = max(session.seconds * _SHARE_OF_TIME, min(_SHORTEST_WAIT, 0.4 * session.seconds))
            try:
                reply = start().ask(request, min(session.seconds_left, patience, 1e6))
            except queue.Empty:
                session.remark("a search by sympy reached its time limit, so another run may differ")
            except OSError:
                session.remark("the process for sympy's searches could not be run")
            finally:
                if reply is None:  # also on Ctrl-C, so that a late reply is never taken for the next one
                    stop()
        session.answers[request] = reply or []
    candidates: list[Term] = session.answers[request]
    return candidates
