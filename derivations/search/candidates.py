"""Proposals for the minimisers of a weighted sum of losses in a few variables. None is proved here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import combinations, islice
from random import Random

from flint import fmpq, fmpq_mat

from ..kernel import (
    ONE,
    ZERO,
    NotShown,
    Term,
    add,
    branches,
    derivative,
    num,
    relation,
    replace,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context
from .decision import prover_of
from .factor_queries import combinations_for
from .roots import boundaries
from .sampling import Values, approximate, as_rational, truth
from .tidy import tidy

_Point = tuple[Term, ...]
_Plane = tuple[Term, ...]  # the coefficient of each variable, and then the constant
_WEIGHTINGS, _MOST_OPTIONS = 1500, 64


def weighted(context: Context, shares: Sequence[Term], sizes: Sequence[Term]) -> Term:
    pairs = ((share, tidy(context, size)) for share, size in zip(shares, sizes, strict=True))
    return add(*(share if size == ONE else size * share for share, size in pairs if size != ZERO))


def no_worse(context: Context, shares: Sequence[Term], ours: Sequence[Term], theirs: Sequence[Term]) -> Term:
    """That our losses weigh no more than theirs, with each share on the side where it is added."""
    gaps = [context.simplify(b - a) for a, b in zip(ours, theirs, strict=True)]
    values = [value for value in map(context.constant, gaps) if value is not None]
    unit = num(reduce(fmpq.gcd, values) or 1) if len(values) == len(gaps) else ONE
    is_lost = [context.entails(relation(each, "<", 0)) for each in gaps]
    left, right = (
        weighted(
            context,
            shares,
            [
                sign * each / unit if lost == (sign < 0) else ZERO
                for each, lost in zip(gaps, is_lost, strict=True)
            ],
        )
        for sign in (1, -1)
    )
    return relation(left, ">=", right)


def _pieces(term: Term) -> Iterator[Term]:
    """The term with each way of choosing its branches."""
    for part in subterms(term):
        if part.op == "cases" or (part.op == "call" and part.data in ("abs", "max", "min")):
            options = [value for value, _ in branches(part)] if part.op == "cases" else list(part.args)
            for option in [*options, -options[0]] if part.data == "abs" else options:
                yield from _pieces(replace(term, part, option))
            return
    yield term


class Candidates:
    """The risk is the sum of each share times its loss, and `allowed` are linear conditions on the names."""

    def __init__(
        self,
        context: Context,
        names: Sequence[str],
        shares: Sequence[Term],
        losses: Sequence[Term],
        allowed: Sequence[Term],
    ) -> None:
        self.context, self.names, self.shares, self.losses, self.allowed = (
            context,
            names,
            shares,
            losses,
            allowed,
        )
        self.risk = add(*(share * loss for share, loss in zip(shares, losses, strict=True)))

    @cached_property
    def has_free_shift(self) -> bool:
        amount = var(self.context.fresh("c", self.risk))
        moved = substitute(self.risk, {name: var(name) + amount for name in self.names})
        return not self.allowed and self.context.entails(relation(moved, "=", self.risk))

    @cached_property
    def _equations(self) -> list[_Plane]:
        gaps = [each.args[0] - each.args[1] for each in self.allowed if each.op == "="]
        return [self._plane(each) for each in (*gaps, *[var(self.names[-1])] * self.has_free_shift)]

    def found(self) -> list[_Point]:
        pieces = (each for loss in self.losses for each in islice(_pieces(loss), _MOST_OPTIONS))
        if all(map(self._is_linear, pieces)):
            return self._corners()
        slopes = [derivative(self.risk, name) for name in self.names]
        if all(map(self._is_linear, slopes)):
            return [self._solved(list(map(self._plane, slopes)), self._equations)]
        return [tuple(tidy(self.context, each / add(*self.shares)) for each in self.shares)]

    def _is_linear(self, term: Term) -> bool:
        slopes = (self.context.simplify(derivative(term, name)) for name in self.names)
        return all(each.free.isdisjoint(self.names) for each in slopes)

    def _plane(self, term: Term) -> _Plane:
        parts = (
            *(derivative(term, name) for name in self.names),
            substitute(term, dict.fromkeys(self.names, ZERO)),
        )
        return tuple(map(self.context.simplify, parts))

    def _solved(self, slopes: Sequence[_Plane], equations: Sequence[_Plane]) -> _Point:
        """Where the equations hold, and the slopes are a combination of their normals."""
        rows = [
            (*each[:-1], *(plane[place] for plane in equations), each[-1])
            for place, each in enumerate(slopes)
        ]
        rows += [(*each[:-1], *[ZERO] * (len(equations) if slopes else 0), each[-1]) for each in equations]
        *columns, last = (
            {num(place): each for place, each in enumerate(column)} for column in zip(*rows, strict=True)
        )
        weights = combinations_for(self.context, last, columns)
        if not weights:
            raise NotShown
        return tuple(self._shortest(-each) for each in weights[: len(self.names)])

    def _shortest(self, value: Term) -> Term:
        """An equation among the premises may have hidden that this is a share."""
        same = (each for each in self.shares if self.context.constant(value - each) == 0)
        return next(same, None) or tidy(self.context, value)

    def _corners(self) -> list[_Point]:
        """A piecewise linear risk is least where its kinks and the bounds meet, whatever the shares are."""
        gaps = (gap for term in (*self.losses, *self.allowed) for gap in boundaries(term))
        planes = dict.fromkeys(
            self._plane(each) for gap in gaps for each in islice(_pieces(gap), _MOST_OPTIONS)
        )
        found: dict[_Point, None] = {}
        names = frozenset().union(*(each.free for each in (*self.losses, *self.allowed))) - set(self.names)
        everything = add(*map(var, sorted(names)))
        for values in prover_of(self.context.session).samples(self.context, everything)[: 4 if names else 1]:
            corners = self._corners_at(list(planes), values)
            found |= dict.fromkeys(self._solved((), corners[each]) for each in self._ever_best(list(corners)))
        if not found:
            raise NotShown
        return sorted(found, key=repr)

    def _corners_at(self, planes: Sequence[_Plane], values: Values) -> dict[tuple[fmpq, ...], list[_Plane]]:
        """The losses at each allowed corner, with the planes that meet there."""
        session, count = self.context.session, len(self.names)

        def number(term: Term, at: Values) -> fmpq:
            return as_rational(approximate(session, term, at)) or fmpq(0)

        numbers = {plane: [number(each, values) for each in plane] for plane in (*planes, *self._equations)}
        leading = {plane: next(filter(None, row[:-1]), None) for plane, row in numbers.items()}
        distinct = {tuple(each / leading[p] for each in numbers[p]): p for p in planes if leading[p]}
        corners, seen = {}, set()
        for chosen in combinations(distinct.values(), count - len(self._equations)):
            session.spend(count**2)
            meeting = [*chosen, *self._equations]
            matrix = fmpq_mat([numbers[each][:-1] for each in meeting])
            if matrix.det():
                place = tuple(matrix.solve(fmpq_mat([[-numbers[each][-1]] for each in meeting])).entries())
                at = {**values, **dict(zip(self.names, map(num, place), strict=True))}
                if place not in seen and all(truth(session, each, at) for each in self.allowed):
                    corners[tuple(number(loss, at) for loss in self.losses)] = meeting
                seen.add(place)
        return corners

    def _ever_best(self, corners: Sequence[tuple[fmpq, ...]]) -> list[tuple[fmpq, ...]]:
        draw, heights = Random(0), [list(map(float, each)) for each in corners]
        best = set()
        for _ in range(_WEIGHTINGS if corners else 0):
            weights = [draw.expovariate(1) ** draw.choice((0.3, 1, 2)) for _ in self.losses]
            risks = [sum(w * loss for w, loss in zip(weights, each, strict=True)) for each in heights]
            best.add(risks.index(min(risks)))
        return [corners[place] for place in sorted(best)]
