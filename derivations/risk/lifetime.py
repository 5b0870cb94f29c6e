"""A result works things out when asked, and keeps no solver or ring between one request and the next."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..kernel import Session

_at_work: set[Session] = set()


@contextmanager
def working(session: Session) -> Iterator[None]:
    """Release the session when the outermost such block ends, so that inner ones share its caches."""
    if session in _at_work:
        yield
        return
    _at_work.add(session)
    try:
        yield
    finally:
        _at_work.discard(session)
        session.release()
