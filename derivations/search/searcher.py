"""What the tactics share: a search that remembers its subgoals, and sample points to guide it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from ..kernel import (
    CALCULUS_OPS,
    Fact,
    NotShown,
    Session,
    Term,
    negate,
    num,
    possible_signs,
    relation,
    var,
)
from ..kernel.rules import NEGATIVE, POSITIVE, Context, Tactic
from .antiderivatives import antiderivatives, antidifferences
from .further_roots import all_roots
from .sampling import TABLE, Sampler, Values, approximate, interleaved, truth
from .worker import ask_sympy

Attempt = Callable[[], Fact]
DEEPEST = 6
AMPLE = 6000  # units of work for one standard argument, however small the budget
_SIDE_CONDITION_DEPTH = 2
_MOST_NESTED_GOALS = 24
_SAMPLES, DRAWS, FIRST_DRAWS, _TABLES = 24, 150, 6, 3


class Searcher(ABC):
    """The kernel's advisor. `depth` counts the steps of real search that a subgoal may still take."""

    roots = staticmethod(all_roots)

    def __init__(self) -> None:
        self._proved: dict[tuple[Context, Term], Fact] = {}
        self._failed: dict[tuple[Context, Term], int] = {}
        self._open: set[tuple[Context, Term]] = set()
        self._samples: dict[tuple[Context, frozenset[str], int], list[Values]] = {}
        self._depth, self._inverting = DEEPEST, 0
        self.may_ask_sympy, self.wanted_sympy = True, False

    def antiderivatives(self, context: Context, body: Term, name: str) -> Iterator[Term]:
        yield from antiderivatives(context, body, name)
        for job in ("integrate by rule", "integrate by hand", "integrate"):
            yield from self.from_sympy(context, job, body, name)

    def antidifferences(self, context: Context, body: Term, name: str) -> Iterator[Term]:
        yield from antidifferences(context, body, name)
        yield from self.from_sympy(context, "antidifference", body, name)

    def from_sympy(self, context: Context, job: str, term: Term, name: str) -> list[Term]:
        if not term.ops.isdisjoint(("apply", "integral", "sum", "limit")):
            return []
        if not self.may_ask_sympy:
            self.wanted_sympy = True
            return []
        positive = [each for each in term.free if context.entails(relation(var(each), ">", 0), 0)]
        return ask_sympy(context.session, job, term, name, positive)

    @contextmanager
    def without_sympy(self) -> Iterator[None]:
        before, self.may_ask_sympy = (self.may_ask_sympy, self.wanted_sympy), False
        try:
            yield
        finally:
            self.may_ask_sympy, self.wanted_sympy = before

    def prove(self, context: Context, goal: Term) -> Fact | None:
        return self.search(context, goal, min(self._depth - 1, _SIDE_CONDITION_DEPTH))

    def at(self, depth: int) -> Tactic:
        return partial(self.search, depth=depth)

    def without_inversions(self, context: Context, goal: Term) -> Fact | None:
        """Depth 0 for the result of an inversion, which might otherwise be inverted without end."""
        self._inverting += 1
        try:
            return self.search(context, goal, 0)
        finally:
            self._inverting -= 1

    def search(self, context: Context, goal: Term, depth: int) -> Fact | None:
        key = (context, goal)
        if key in self._proved:
            return self._proved[key]
        depth = max(depth, 0)
        if self._failed.get(key, -1) >= depth or key in self._open or len(self._open) > _MOST_NESTED_GOALS:
            return None
        self._open.add(key)
        outer, self._depth = self._depth, depth
        try:
            with suppress(NotShown):
                for attempt in self._attempts(context, goal, depth):
                    with suppress(NotShown):
                        self._proved[key] = attempt()
                        return self._proved[key]
        finally:
            self._open.discard(key)
            self._depth = outer
        self._failed[key] = depth
        return None

    @abstractmethod
    def _attempts(self, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
        """The rules to try on a goal, in order."""

    def samples(self, context: Context, term: Term, draws: int = DRAWS) -> list[Values]:
        """Some points of the context, to tell hopeless subgoals from promising ones."""
        key = (context, term.free | context.free, draws)
        if key not in self._samples:
            found: list[Values] = []
            if "apply" not in term.ops and not any("apply" in premise.ops for premise in context.premises):
                sampler = Sampler(context, term.free)
                further = [sampler.scattered()] if draws > FIRST_DRAWS and sampler.names else []
                drawn = islice(interleaved(sampler.simplest(), *further), draws)
                distinct = {tuple(values.values()): values for values in drawn}.values()
                certain = (
                    v for v in distinct if all(_meets(context.session, p, v) for p in context.premises)
                )
                found = list(islice(certain, _SAMPLES))
            self._samples[key] = found
        return self._samples[key]

    def fails_with_tables(self, context: Context, goal: Term) -> bool:
        """Whether it was seen to be false in the context, with arbitrary values for the unknown functions."""
        key, session = (context, goal.free | context.free, 0), context.session
        if key not in self._samples:
            is_hopeless = any(each.op == "=" and "apply" in each.ops for each in context.premises)
            points = () if is_hopeless else Sampler(context, goal.free).generic(_TABLES)
            drawn = (values | {TABLE: num(turn)} for turn, values in enumerate(points))
            self._samples[key] = [v for v in drawn if all(truth(session, p, v) for p in context.premises)]
        return any(truth(session, negate(goal), values) for values in self._samples[key])

    def sampled_signs(self, context: Context, term: Term) -> int:
        """Which of NEGATIVE and POSITIVE the term was seen to be."""
        seen = 0
        for values in self.samples(context, term):
            value = approximate(context.session, term, values)
            if value is not None and possible_signs(value) in (NEGATIVE, POSITIVE):
                seen |= possible_signs(value)
        return seen


def _meets(session: Session, premise: Term, values: Values) -> bool:
    """An equation between irrational values, or a universal condition, can at best not be seen to fail."""
    outcome = truth(session, premise, values)
    if outcome is None:
        return premise.op in ("=", "forall") and premise.ops.isdisjoint(CALCULUS_OPS)
    return outcome
