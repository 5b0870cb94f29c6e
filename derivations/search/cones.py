"""A weighted sum of piecewise linear losses, bounded from its values at the extreme weights of a region.

For fixed weights the bound is linear arithmetic, which z3 finds easy. The rest is about plain numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations

from flint import fmpq, fmpq_mat

from ..kernel import Fact, NotShown, Term, add, all_of, num, relation, rules, substitute, var
from ..kernel.rules import Context, context_of

_Vector = tuple[fmpq, ...]
_directly = partial(rules.directly, effort=2)


def _dot(first: Sequence[Term], second: Sequence[Term]) -> Term:
    return add(*(a * b for a, b in zip(first, second, strict=True)))


def _by_its_like(context: Context, goal: Term) -> Fact:
    """From the premises in just the same names, if they suffice: the others only slow z3 down."""
    with suppress(NotShown):
        return rules.directly(context.keeping(lambda premise: premise.free == goal.free), goal, 0)
    with suppress(NotShown):
        return rules.directly(context.keeping(lambda premise: premise.free <= goal.free), goal, 1)
    return _directly(context, goal)


def _rays(walls: Sequence[_Vector], size: int) -> list[_Vector]:
    """The corners of the weights >= 0 that add up to 1 and have a product >= 0 with each wall."""
    walls = [*walls, *(tuple(fmpq(at == each) for at in range(size)) for each in range(size))]
    found: dict[_Vector, None] = {}
    for chosen in combinations(walls, size - 1):
        matrix = fmpq_mat([*map(list, chosen), [1] * size])
        if matrix.det():
            ray = tuple(matrix.solve(fmpq_mat([[0]] * (size - 1) + [[1]])).entries())
            if all(sum(a * b for a, b in zip(ray, wall, strict=True)) >= 0 for wall in walls):
                found[ray] = None
    return list(found)


class Cone:
    """The shares under which the losses `best` do at least as well as each of `others`."""

    def __init__(
        self, shares: Sequence[Term], losses: Sequence[Term], best: _Vector, others: Sequence[_Vector]
    ) -> None:
        walls = [tuple(a - b for a, b in zip(each, best, strict=True)) for each in others if each != best]
        self.rays = _rays(walls, len(best))
        touching = (
            w for w in walls if sum(not sum(map(fmpq.__mul__, w, r)) for r in self.rays) >= len(best) - 1
        )
        self.walls = list(touching)
        self.weights, self.gaps = ([var(f"{stem}#{at}") for at in range(len(best))] for stem in "ud")
        gaps = (loss - num(least) for loss, least in zip(losses, best, strict=True))
        self.values = {
            each.data: value
            for each, value in zip((*self.weights, *self.gaps), (*shares, *gaps), strict=True)
        }

    def tactic(self, context: Context, goal: Term) -> Fact | None:
        """For the bound on the sum; or, if it is reached inside the region, for what follows from that."""
        with suppress(NotShown):
            if goal.op == "implies":
                return rules.by_logic(context, goal, partial(self._from_rays, True))
            if goal.op == "and":
                return rules.by_logic(context, goal, self.tactic)
            with suppress(NotShown):
                return rules.directly(context, goal, 0)
            return self._from_rays(False, context, goal)
        return None

    def _from_rays(self, is_reached: bool, context: Context, goal: Term) -> Fact:
        excess = _dot(self.weights, self.gaps)
        bounds = [relation(_dot(list(map(num, ray)), self.gaps), ">=", 0) for ray in self.rays]
        region = [
            relation(_dot(list(map(num, wall)), self.weights), ">" if is_reached else ">=", 0)
            for wall in self.walls
        ]
        premises = [*(relation(each, ">", 0) for each in self.weights), *region, *bounds]
        premises += [relation(excess, "<=", 0)] * is_reached
        wanted = (
            all_of(*(relation(each, "=", 0) for each in self.gaps))
            if is_reached
            else relation(excess, ">=", 0)
        )
        fact = _directly(context_of(context.session, premises), wanted)
        names = frozenset().union(*(self.values[each.data].free for each in self.gaps))

        def on_scores(inside: Context, claim: Term) -> Fact:
            return _directly(inside.keeping(lambda premise: premise.free <= names), claim)

        def instance(inside: Context, _: Term) -> Fact:
            return rules.instance(inside, fact, self.values, _by_its_like)

        def concluded(inside: Context, _: Term) -> Fact:
            then = on_scores if is_reached else _by_its_like
            return rules.using(inside, goal, [substitute(wanted, self.values)], instance, then)

        return rules.using(
            context, goal, [substitute(each, self.values) for each in bounds], on_scores, concluded
        )
