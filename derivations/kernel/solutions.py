"""A minimum for every value of the parameters, and what follows from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .context import Context
from .definedness import is_infinite
from .extrema import Contender, Minimum, minimizers
from .facts import Shown, Tactic, need, need_defined, need_premises, need_true, recorded, rule
from .intervals import Span
from .proofs import Conclusion, Fact
from .session import NotShown
from .terms import FALSE, ONE, TRUE, Term, all_of, any_of, iff, implies, relation, substitute, var


class Part(NamedTuple):
    """Where the conditions hold, each minimising sequence has a subsequence that tends to one of `best`."""

    conditions: tuple[Term, ...]
    best: tuple[Contender, ...]

    @property
    def attained(self) -> tuple[Contender, ...]:
        return tuple(each for each in self.best if not each.side)

    def members(self, name: str) -> Term:
        return any_of(*(each.members(name) for each in self.attained))


@dataclass(frozen=True)
class Solution(Conclusion):
    """Wherever the premises hold, so do the conditions of some part."""

    premises: tuple[Term, ...]
    objective: Term
    name: str
    domain: Term
    parts: tuple[Part, ...]
    proofs: tuple[Fact, ...]


@recorded
def assembled(
    context: Context, minima: Sequence[tuple[tuple[Term, ...], Minimum]], tactic: Tactic
) -> Solution:
    """Minima of one objective, each under some conditions, which together cover the context."""
    problems = {(each.data, each.args[0], each.args[1]) for each in (m.argmin.statement for _, m in minima)}
    if len(problems) != 1:
        raise NotShown
    name, objective, domain = problems.pop()
    proofs = []
    for conditions, minimum in minima:
        inside = context.assuming(*conditions)
        if name in inside.free:
            raise NotShown
        proofs.append(minimizers(inside, minimum))
    if all(conditions for conditions, _ in minima):
        need_true(context, any_of(*(all_of(*conditions) for conditions, _ in minima)), tactic)
    parts = tuple(Part(conditions, minimum.best) for conditions, minimum in minima)
    return Solution(context.premises, objective, name, domain, parts, tuple(proofs))


@recorded
def substituted(
    context: Context,
    solution: Solution,
    values: Mapping[str, Term],
    objective: Term,
    tactic: Tactic,
    factor: Term = ONE,
) -> Solution:
    """A solution holds for any values that meet its premises, and a positive factor moves no minimiser."""
    name = solution.name
    if name in context.free or name in values or any(name in t.free for t in (factor, *values.values())):
        raise NotShown

    def there(term: Term) -> Term:
        return substitute(term, values)

    for value in values.values():
        need_defined(context, value)
    for premise in (*map(there, solution.premises), relation(factor, ">", 0)):
        need_true(context, premise, tactic)
    domain, proofs = there(solution.domain), solution.proofs
    if factor != ONE or objective != there(solution.objective):
        same = relation(objective, "=", factor * there(solution.objective))
        proofs += (need_true(context.assuming(domain), same, tactic),)

    def moved(contender: Contender) -> Contender:
        span, value, side, level = contender
        if value is not None and not is_infinite(value):
            value = there(value) if factor == ONE else factor * there(value)
        return Contender(
            Span(there(span.lower), there(span.upper), *span[2:]), value, side, level and there(level)
        )

    parts = (
        Part(tuple(map(there, each.conditions)), tuple(map(moved, each.best))) for each in solution.parts
    )
    return Solution(context.premises, objective, name, domain, tuple(parts), proofs)


@rule("instance")
def instance(context: Context, fact: Fact, values: Mapping[str, Term], tactic: Tactic) -> Shown:
    """A fact holds for any values of its variables that are defined and meet its premises."""
    for value in values.values():
        need_defined(context, value)
    parts = [need_true(context, substitute(premise, values), tactic) for premise in fact.premises]
    statement = substitute(fact.statement, values)
    return Shown(statement, tuple(values.values()), (fact, *parts))


@rule("no less than the minimum")
def bounded_below(context: Context, fact: Fact) -> Shown:
    """On its domain, an objective is nowhere below its infimum, or its value at its one minimiser."""
    need_premises(context, fact.premises)
    statement, name = fact.statement, fact.statement.data
    if statement.op not in ("argmin", "infimum"):
        raise NotShown
    objective, domain, least = statement.args[:3]
    if statement.op == "argmin":
        if least.op != "=" or least.args[0] != var(name) or name in least.args[1].free:
            raise NotShown
        need_defined(context, least.args[1])
        least = substitute(objective, {name: least.args[1]})
    if name in least.free:
        raise NotShown
    need_defined(context, least)
    bound = relation(objective, ">=", least)
    return Shown(bound if domain == TRUE else implies(domain, bound), (), (fact,))


@rule("piece by piece")
def restated(context: Context, goal: Term, solution: Solution, tactic: Tactic) -> Shown:
    """An argmin or an infimum holds if it agrees with each part of a solution that the context meets."""
    name = solution.name
    if goal.op not in ("argmin", "infimum") or name in context.free:
        raise NotShown
    if (goal.data, *goal.args[:2]) != (name, solution.objective, solution.domain):
        raise NotShown
    need_premises(context, solution.premises)
    facts = []
    for part in solution.parts:
        inside = context.assuming(*part.conditions)
        if inside is not context and inside.entails(FALSE):
            continue
        agreement = _agreement(goal, part, name)
        if agreement != TRUE:
            facts.append((need if agreement == FALSE else need_true)(inside, agreement, tactic))
    return Shown(goal, (), (*solution.proofs, *facts))


def _agreement(goal: Term, part: Part, name: str) -> Term:
    stated = goal.args[2]
    if goal.op == "argmin":
        return TRUE if stated == part.members(name) else iff(stated, part.members(name))
    known = part.best[0].value
    if known is None or name in stated.free or goal.args[3] != (TRUE if part.attained else FALSE):
        return FALSE
    if is_infinite(stated) or is_infinite(known):
        return TRUE if stated == known else FALSE
    return relation(stated, "=", known)


def _throughout(solution: Solution, formulas: Sequence[Term]) -> Term:
    return all_of(
        *(
            implies(all_of(*part.conditions), formula) if part.conditions else formula
            for part, formula in zip(solution.parts, formulas, strict=True)
            if formula != TRUE
        )
    )


def has_minimizer(solution: Solution) -> Term:
    """Under the solution's premises, a formula that holds exactly where the infimum is attained."""
    return _throughout(solution, [TRUE if part.attained else FALSE for part in solution.parts])


def minimizers_lie(solution: Solution, sign: int) -> Term:
    """Under the premises, a formula that holds exactly where every minimiser has this sign: 1, 0 or -1."""
    formulas = [all_of(*(each.lies(sign, solution.name) for each in p.attained)) for p in solution.parts]
    return _throughout(solution, formulas)


def other_signs_do_worse(solution: Solution, sign: int) -> Term:
    """Under the premises, a formula that holds exactly where the infimum over the points that lack this
    sign, 1 or -1, is above the whole infimum: that is, where no minimising sequence stays among them.
    """
    formulas = [all_of(*(each.lies(sign, solution.name) for each in p.best)) for p in solution.parts]
    return _throughout(solution, formulas)
