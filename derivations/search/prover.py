"""The search for a proof: which of the kernel's rules to try, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel import (
    RELATIONS,
    Fact,
    Term,
    has_arrays,
    negate,
    possible_signs,
    rules,
)
from ..kernel.rules import NIL, Context, constant_value
from .algebra_tactics import (
    case_split,
    compares_logs,
    contrapositions,
    entries_of,
    has_huge_power,
    implied_integers,
    instances,
    inversions,
    power_laws,
    remainders,
    root_removals,
    transformations,
    within_share,
)
from .arrays.tactics import array_attempts
from .calculus_tactics import calculus_attempts, divergences
from .congruence import congruence_attempts
from .families import signs_of_sums, with_signs
from .integral_tactics import integral_attempts
from .linearization import as_numbers, linearizations
from .multipliers import multiplier_attempts
from .sampling import truth
from .searcher import DRAWS, FIRST_DRAWS, Attempt, Searcher
from .slope_tactics import interval_attempts, slope_attempts
from .sum_tactics import fold_attempts, range_splits, squares_attempts
from .summed_premises import summed_attempts, tower_attempts, vanishing_attempts
from .tail_bounds import mean_attempts, tail_attempts
from .tangents import tangent_attempts


class Prover(Searcher):
    _contraposing = False

    def _attempts(self, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
        if context.has_arrays or has_arrays(goal):
            yield from array_attempts(self, context, goal, depth)
            return
        same = self.at(depth)
        yield from power_laws(context, goal)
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
        if self._seems_false(inside, goal, FIRST_DRAWS):
            return
        if not self._inverting and compares_logs(inside, goal):  # z3 would take each log for an unknown
            yield from inversions(self, context, goal)
        if goal.op == "=" and not goal.free:
            yield from root_removals(self, context, goal)
        yield partial(rules.directly, context, goal, 1)
        if self._seems_false(inside, goal, DRAWS):
            return
        narrow = inside.keeping(lambda premise: premise.free <= goal.free)
        if narrow is not inside and any(p.op == "=" and p not in narrow.premises for p in inside.premises):
            yield partial(rules.directly, narrow, goal, 1)  # an equation may have hidden a variable's bounds
        if lemmas := implied_integers(inside, goal):
            yield partial(rules.using, context, goal, lemmas, self.at(0), same)
            return
        if terms := instances(inside, goal):
            yield from range_splits(self, context, goal) if depth and goal.op == "=" else ()
            yield partial(rules.with_instances, context, goal, terms, same)
            return
        if goal.op == "or":
            if depth and {"sum", "apply"} <= goal.ops and any(signs_of_sums(inside, goal)):
                yield partial(with_signs, self, [goal], self.at(0), context, goal)
            yield from (
                partial(rules.by_logic, context, goal, same, place) for place in range(len(goal.args))
            )
        if depth and goal.op in RELATIONS:
            yield from tail_attempts(self, context, goal)
            yield from congruence_attempts(self, context, goal, depth)
            yield from mean_attempts(self, context, goal)
            yield from squares_attempts(self, context, goal)
            yield from tower_attempts(self, context, goal, depth)
            yield from tangent_attempts(self, context, goal, depth)
            yield from multiplier_attempts(self, context, goal, depth)
            yield from vanishing_attempts(self, context, goal)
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
                summed_attempts,
                linearizations,
                fold_attempts,
                transformations,
                slope_attempts,
                interval_attempts,
            ):
                yield from family(self, context, goal, depth)
        if depth > 1 and goal.op in RELATIONS and {"sum", "apply"} <= goal.ops:
            yield partial(within_share, context, partial(as_numbers, self, depth - 1, context, goal), depth)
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
        if any("apply" in each.ops for each in (goal, *context.premises)):
            return draws == FIRST_DRAWS and self.fails_with_tables(context, goal)
        samples = self.samples(context, goal, draws)
        if any(truth(context.session, negate(goal), values) for values in samples):
            return True
        if goal.free or goal.op not in ("!=", "<", ">") or not samples or draws < DRAWS:
            return False
        # Sides that agree to a thousand digits even after cancelling are as good as equal.
        gap = constant_value(context.simplify(goal.args[0] - goal.args[1]), context.session)
        return gap is not None and bool(possible_signs(gap) & NIL)
