"""How the process ends when it is interrupted or cannot write: at once, and never with status 0 or 1."""

from __future__ import annotations

import errno
import os
import select
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

from .shared import BAD_INPUT

CLOSED_PIPE = 141  # what a shell shows for a death by SIGPIPE


class _Guarded:
    """typer and rich would both turn a failed write into status 1, which here means "refuted"."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> NoReturn:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            sys.exit(CLOSED_PIPE)
        print(f"error: the output could not be written: {error.strerror}", file=sys.stderr)
        sys.exit(BAD_INPUT)


def end_if_unread() -> None:
    """Stop a long run whose output nobody will read, from any thread. Workers end with their parent."""
    if not hasattr(select, "poll"):
        return
    with suppress(OSError, ValueError, AttributeError):  # it is no file
        poll = select.poll()
        poll.register(sys.stdout.fileno(), 0)
        if any(events & (select.POLLERR | select.POLLHUP) for _, events in poll.poll(0)):
            os._exit(CLOSED_PIPE)


@contextmanager
def ending_well() -> Iterator[None]:
    # Python's own handler would wait for the solver, and its exception can get lost in a finalizer.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    guarded = {name: _Guarded(stream) for name in ("stdout", "stderr") if (stream := getattr(sys, name))}
    vars(sys).update(guarded)
    try:
        yield
    except Exception:
        traceback.print_exc()
        print("error: this is a fault in derivations, not a verdict", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        for stream in guarded.values():
            stream.flush()
