"""The search for a proof: which of the kernel's rules to try, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from ..kernel import (
    CALCULUS_OPS,
    RELATIONS,
    Fact,
    NotShown,
    Session,
    Term,
    negate,
    possible_signs,
    relation,
    rules,
    var,
)
from ..kernel.rules import NEGATIVE, NIL, POSITIVE, Context, Tactic, constant_value
from .algebra_tactics import (
    case_split,
    compares_logs,
    contrapositions,
    entries_of,
    has_huge_power,
    implied_integers,
    instances,
    inversions,
    remainders,
    root_removals,
    transformations,
)
from .antiderivatives import antiderivatives, antidifferences
from .calculus_tactics import calculus_attempts, divergences
from .further_roots import all_roots
from .integral_tactics import integral_attempts
from .sampling import Sampler, Values, approximate, interleaved, truth
from .slope_tactics import interval_attempts, slope_attempts
from .sum_tactics import fold_attempts, range_splits
from .worker import ask_sympy

Attempt = Callable[[], Fact]
DEEPEST = 6
_SIDE_CONDITION_DEPTH = 2
_MOST_NESTED_GOALS = 24
_SAMPLES, _DRAWS, _FIRST_DRAWS = 24, 150, 6


class Prover:
    """The kernel's advisor. `depth` counts the steps of real search that a subgoal may still take."""

    roots = staticmethod(all_roots)

    def __init__(self) -> None:
        self._proved: dict[tuple[Context, Term], Fact] = {}
        self._failed: dict[tuple[Context, Term], int] = {}
        self._open: set[tuple[Context, Term]] = set()
        self._samples: dict[tuple[Context, frozenset[str], int], list[Values]] = {}
        self._depth, self._inverting, self._contraposing = DEEPEST, 0, False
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

    def _attempts(self, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
        same = self.at(depth)
        yield partial(rules.directly, context, goal, 0)
        if goal.op in ("and", "iff", "implies", "forall") or (
            goal.op == "not" and negate(goal.args[0]) != goal
        ):
            yield partial(rules.by_logic, context, goal, same)
            return
        if goal.op == "exists":
            yield partial(rules.by_integrability, context, goal)
        if "integral" in goal.ops:
            yield from integral_attempts(self, context, goal, depth)
        inside = context.where_defined(goal)
        if self._seems_false(inside, goal, _FIRST_DRAWS):
            return
        if not self._inverting and compares_logs(inside, goal):  # z3 would take each log for an unknown
            yield from inversions(self, context, goal)
        if goal.op == "=" and not goal.free:
            yield from root_removals(self, context, goal)
        yield partial(rules.directly, context, goal, 1)
        if self._seems_false(inside, goal, _DRAWS):
            return
        narrow = inside.keeping(lambda premise: premise.free <= goal.free)
        if narrow is not inside and any(p.op == "=" and p not in narrow.premises for p in inside.premises):
            yield partial(rules.directly, narrow, goal, 1)  # an equation may have hidden a variable's bounds
        if lemmas := implied_integers(inside, goal):
            yield partial(rules.using, context, goal, lemmas, self.at(0), same)
            return
        if terms := instances(inside, goal):
            yield partial(rules.with_instances, context, goal, terms, same)
            return
        if goal.op == "or":
            yield from (
                partial(rules.by_logic, context, goal, same, place) for place in range(len(goal.args))
            )
        if depth and goal.op in RELATIONS:
            yield from range_splits(self, context, goal)
        if alternatives := case_split(inside, goal):
            yield partial(rules.by_cases, context, goal, alternatives, same)
            yield partial(rules.directly, context, goal, 2)
            return
        if goal.op in RELATIONS and not self._inverting:
            yield from inversions(self, context, goal)
        yield partial(rules.directly, context, goal, 2)
        if has_huge_power(goal):
            return
        if depth and (entries := entries_of(goal)):  # variables can be sampled, and differentiated by
            yield partial(rules.by_generalizing, context, goal, entries, same)
            if not any(premise.op == "forall" and "=" in premise.ops for premise in inside.premises):
                return  # there is no recurrence that induction could use
        if depth:
            yield from remainders(self, context, goal)
            yield from divergences(context, goal)
        if depth and goal.op in RELATIONS:
            for family in (
                calculus_attempts,
                fold_attempts,
                transformations,
                slope_attempts,
                interval_attempts,
            ):
                yield from family(self, context, goal, depth)
        if depth > 2 and not self._contraposing:
            yield from (
                partial(self._contraposed, each) for each in contrapositions(self, context, goal, depth)
            )

    def _contraposed(self, attempt: Attempt) -> Fact:
        self._contraposing = True
        try:
            return attempt()
        finally:
            self._contraposing = False

    def _seems_false(self, context: Context, goal: Term, draws: int) -> bool:
        samples = self.samples(context, goal, draws)
        if any(truth(context.session, negate(goal), values) for values in samples):
            return True
        if goal.free or goal.op not in ("!=", "<", ">") or not samples or draws < _DRAWS:
            return False
        # Sides that agree to a thousand digits even after cancelling are as good as equal.
        gap = constant_value(context.simplify(goal.args[0] - goal.args[1]), context.session)
        return gap is not None and bool(possible_signs(gap) & NIL)

    def samples(self, context: Context, term: Term, draws: int = _DRAWS) -> list[Values]:
        """Some points of the context, to tell hopeless subgoals from promising ones."""
        key = (context, term.free | context.free, draws)
        if key not in self._samples:
            found: list[Values] = []
            if "apply" not in term.ops and not any("apply" in premise.ops for premise in context.premises):
                sampler = Sampler(context, term.free)
                further = [sampler.scattered()] if draws > _FIRST_DRAWS and sampler.names else []
                drawn = islice(interleaved(sampler.simplest(), *further), draws)
                distinct = {tuple(values.values()): values for values in drawn}.values()
                certain = (
                    v for v in distinct if all(_meets(context.session, p, v) for p in context.premises)
                )
                found = list(islice(certain, _SAMPLES))
            self._samples[key] = found
        return self._samples[key]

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
