"""A solution's parts, tidied and merged into the fewest cases that a reader needs."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from flint import fmpq

from ..kernel import (
    FALSE,
    TRUE,
    ZERO,
    NotShown,
    Span,
    Term,
    all_of,
    any_of,
    cases,
    conjuncts,
    iff,
    is_infinite,
    num,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Contender, Context, Part, Solution
from ..search.decision import prover_of
from ..search.roots import roots
from ..search.sampling import approximate, as_rational
from ..search.tidy import solved_for, tidy, union


class Kind(StrEnum):
    CLOSED = "closed"
    IMPLICIT = "implicit"
    SET = "set"
    UNATTAINED = "unattained"
    MIXED = "mixed"


@dataclass(frozen=True)
class Branch:
    """One case. `places` are the solution's parts that make it up, and `members` describes its minimisers."""

    condition: Term
    best: tuple[Contender, ...]
    members: Term
    places: tuple[int, ...]
    is_thin: bool  # it holds at isolated values of the pivot only

    @property
    def attained(self) -> list[Contender]:
        return [each for each in self.best if not each.side]

    @property
    def kind(self) -> Kind:
        if len(self.attained) != 1:
            return Kind.SET if self.attained else Kind.UNATTAINED
        only = self.attained[0]
        return Kind.IMPLICIT if only.level else Kind.CLOSED if only.span.is_point else Kind.SET

    @property
    def point(self) -> Term | None:
        """The minimiser; of several, the middle of the first stretch, or a point near its one end."""
        if not self.attained or self.attained[0].level:
            return None
        lower, upper, has_lower, has_upper = self.attained[0].span
        if is_infinite(lower):
            return ZERO if is_infinite(upper) else upper if has_upper else upper - 1
        if is_infinite(upper):
            return lower if has_lower else lower + 1
        return lower if lower == upper else (lower + upper) / 2


def piecewise(pairs: list[tuple[Term, Term]], *, complete: bool = True) -> Term:
    """Values under conditions. If those leave nothing out, the last needs none."""
    if complete and len({value for value, _ in pairs}) == 1:
        return pairs[0][0]
    return cases(*pairs[:-1], (pairs[-1][0], TRUE if complete else pairs[-1][1]))


def whole_set(branches: list[Branch]) -> Term:
    """The condition that holds exactly at the minimisers, whichever case applies."""
    return any_of(*(all_of(*conjuncts(each.condition), each.members) for each in branches if each.attained))


def branches_of(context: Context, solution: Solution, pivot: str | None) -> list[Branch]:
    found: list[tuple[Branch, list[tuple[Term, ...]]]] = []
    # Broad parts first, so that a boundary can join a neighbour whose formula holds on it too.
    for place, part in sorted(enumerate(solution.parts), key=lambda pair: len(_equations(pair[1]))):
        inside = context.assuming(*part.conditions)
        if part.conditions and inside.entails(FALSE):
            continue
        conditions = _readable(context, part.conditions, pivot)
        is_thin = any(pivot in each.free for each in _equations(part))
        for index, (branch, regions) in enumerate(found):
            if _describes(inside, branch, part, solution.name):
                joined = replace(branch, places=(*branch.places, place), is_thin=branch.is_thin and is_thin)
                found[index] = joined, [*regions, conditions]
                break
        else:
            best = tuple(_tidied(inside, each) for each in part.best)
            members = any_of(
                *(_members(inside, each, solution.name, pivot) for each in best if not each.side)
            )
            found.append((Branch(TRUE, best, members, (place,), is_thin), [conditions]))
    if len(found) == 1:
        return [_restyled(context, found[0][0], solution.name)]
    branches = [replace(branch, condition=union(context, regions)) for branch, regions in found]
    branches = [_restyled(context, each, solution.name) for each in branches]
    return sorted(branches, key=lambda each: _position(context.assuming(each.condition), pivot))


def _restyled(context: Context, branch: Branch, name: str) -> Branch:
    """A minus sign in front of the minimiser may have suited only the first of the parts that were joined."""
    if len(branch.places) == 1 or branch.kind != Kind.CLOSED or branch.best[0].span.lower.op != "neg":
        return branch
    best = tuple(_tidied(context.assuming(branch.condition), each) for each in branch.best)
    return replace(branch, best=best, members=any_of(*(each.members(name) for each in best if not each.side)))


def _equations(part: Part) -> list[Term]:
    return [each for each in part.conditions if each.op == "="]


def _readable(context: Context, conditions: tuple[Term, ...], pivot: str | None) -> tuple[Term, ...]:
    """Solved for the pivot. Where that has one value, the bounds that the value meets are left out."""
    found: list[Term] = []
    for each in conditions:
        before = context.assuming(*found)
        if pivot and var(pivot) not in each.args[:1]:
            each = solved_for(context, each, pivot)
        elif each.args and each.args[0].op == "var":
            each = each.with_args((each.args[0], *(tidy(before, arg) for arg in each.args[1:])))
        found.append(each)
    for tie in [each for each in found if pivot and each.op == "=" and each.args[0] == var(pivot)][:1]:
        there = {tie.args[0].data: tie.args[1]}
        return tuple(each for each in found if each is tie or not context.shows(substitute(each, there)))
    return tuple(found)


def _tidied(context: Context, contender: Contender) -> Contender:
    span = contender.span
    lower = tidy(context, span.lower)
    return contender._replace(
        span=Span(lower, lower if span.is_point else tidy(context, span.upper), *span[2:])
    )


def _members(context: Context, contender: Contender, name: str, pivot: str | None) -> Term:
    """An equation with no closed form reads best when solved for the pivot."""
    if contender.level is not None and pivot is not None:
        within = contender.span.formula(name)
        inside = context.assuming(within)
        with suppress(NotShown):
            for root in roots(inside, contender.level, pivot):
                equation = relation(var(pivot), "=", tidy(inside, root))
                if inside.shows(iff(equation, relation(contender.level, "=", 0))):
                    return all_of(*conjuncts(within), equation)
        level = tidy(inside, contender.level)
        equation = relation(level.args[0] if level.op == "div" else level, "=", 0)
        if inside.shows(iff(equation, relation(contender.level, "=", 0))):
            return all_of(*conjuncts(within), equation)
    return contender.members(name)


def _describes(context: Context, branch: Branch, part: Part, name: str) -> bool:
    def same(first: Term | None, second: Term | None) -> bool:
        if first is None or second is None or is_infinite(first) or is_infinite(second):
            return first == second
        return context.shows(relation(first, "=", second))

    def alike(ours: Contender, theirs: Contender) -> bool:
        return (
            (ours.side, ours.span[2:], ours.level is None)
            == (theirs.side, theirs.span[2:], theirs.level is None)
            and all(map(same, ours.span[:2], theirs.span[:2]))
            and (not ours.side or same(ours.value, theirs.value))
        )

    ours, theirs = (branch.attained, part.attained) if part.attained else (branch.best, part.best)
    if len(ours) != len(theirs) or not all(map(alike, ours, theirs)):
        return False
    return all(each.level is None for each in theirs) or context.shows(
        iff(branch.members, part.members(name))
    )


def _position(context: Context, pivot: str | None) -> fmpq:
    """Roughly where the case lies along the pivot."""
    samples = prover_of(context.session).samples(context, var(pivot)) if pivot else []
    values = (as_rational(approximate(context.session, sample[pivot or ""], {})) for sample in samples)
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else num(1, 2).data
