"""What one call shares: its work budget, its time limit, and the untrusted advisor."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .proofs import Fact, Frame
from .terms import Term

Place = TypeVar("Place", contravariant=True)
Answer = TypeVar("Answer")


class Exhausted(Exception):
    """The call's budget or time is spent. The message says which."""


class NotShown(Exception):
    """A rule does not apply, or its side conditions were not proved. Other rules may still succeed."""


class TooLarge(NotShown):
    """An expansion or a number would pass a size limit."""


class Finding(Exception):
    """Carries a mathematical conclusion, so one that comes out of untrusted code must not be believed."""


class Advisor(Protocol[Place]):
    """Makes suggestions, each of which the kernel checks."""

    def prove(self, context: Place, goal: Term) -> Fact | None: ...

    def antiderivatives(self, context: Place, body: Term, name: str) -> Iterable[Term]: ...

    def antidifferences(self, context: Place, body: Term, name: str) -> Iterable[Term]: ...

    def roots(self, context: Place, term: Term, name: str) -> Iterable[Term]: ...


class Session:
    """The budget counts work, so it runs out at the same place on every run. The clock is only a backstop."""

    def __init__(
        self, advisor: Advisor[Any], budget: int = DEFAULT_BUDGET, seconds: float = DEFAULT_SECONDS
    ) -> None:
        self.advisor, self.budget, self.seconds = advisor, budget, seconds
        self.solver: Any = None
        self.answers: dict[Hashable, Any] = {}
        self.contexts: dict[tuple[Term, ...], Any] = {}  # by their premises
        self.frame: Frame | None = None
        self.remarks: list[str] = []
        self.renew()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a fresh session with the same limits and the same kind of advisor."""
        return _fresh, (type(self.advisor), self.budget, self.seconds)

    def release(self) -> None:
        """Drop z3's context, which is large, and all that is cached. The session stays usable."""
        self.advisor, self.solver = type(self.advisor)(), None
        self.answers, self.contexts = {}, {}

    def renew(self) -> None:
        """Start a further claim with a whole budget, keeping what is cached."""
        self.spent = 0
        self._ceiling = self.budget
        self._deadline = time.monotonic() + self.seconds
        self.remarks.clear()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.budget:
            raise Exhausted(f"the work budget of {self.budget:,} ran out; a larger budget may decide it")
        if time.monotonic() > self._deadline:
            raise self.out_of_time()
        if self.spent > self._ceiling:
            raise ShareSpent

    def out_of_time(self) -> Exhausted:
        return Exhausted(f"the time limit of {self.seconds:g} s struck, so another run may differ")

    @contextmanager
    def share(self, fraction: float, least: int = 0) -> Iterator[None]:
        """Abandon the block once it has used this part of the budget, and `least`, to give others a turn."""
        outer = self._ceiling
        self._ceiling = min(outer, self.spent + max(int(self.budget * fraction), least))
        try:
            yield
        except ShareSpent:
            if self.spent > outer:
                raise
        finally:
            self._ceiling = outer

    @contextmanager
    def overtime(self, work: int) -> Iterator[None]:
        """Let the block do this much work, even if the budget or a share of it would end before."""
        before = self.budget, self._ceiling
        self.budget, self._ceiling = (max(each, self.spent + work) for each in before)
        try:
            yield
        finally:
            self.budget, self._ceiling = before

    def ask(self, kind: type[Answer], find: Callable[[], Answer | None]) -> Answer | None:
        """Find an answer, and record it for the rule at work. In a replay, take the recorded one instead.

        The caller must check that the answer is to its question.
        """
        frame, answer = self.frame, None
        if frame is None:
            return find()
        self.frame = None  # how the answer is found is no part of the rule's proof
        try:
            found = find() if frame.script is None else next(frame.script, None)
            answer = found if isinstance(found, kind) else None
        finally:
            self.frame = frame
            frame.answers.append(answer)
        return answer

    def remark(self, text: str) -> None:
        """Keep a cause that may explain an undecided claim."""
        if text not in self.remarks:
            self.remarks.append(text)


def _fresh(advisor: type[Advisor[Any]], budget: int, seconds: float) -> Session:
    return Session(advisor(), budget, seconds)


class ShareSpent(Exception):
    """Ends the innermost `Session.share` block."""
