"""A minimisation over a family of any size, reduced to a sum with one term for each entry."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .context import Context
from .definedness import is_infinite
from .facts import Tactic, need_defined, need_true, recorded
from .families import Index, lies_in, uses, with_entries
from .functions import exp
from .intervals import Span, split
from .proofs import Conclusion, Fact
from .session import NotShown
from .terms import INFINITY, ONE, ZERO, Head, Term, is_integer, relation, substitute, var


class Program(NamedTuple):
    """A family is allowed if its `size` entries lie within `bounds`, and add up to any `total`."""

    objective: Term
    family: Head
    size: Term
    bounds: Span = Span()
    total: Term | None = None

    def allowed(self, name: str) -> list[Term]:
        index = Index(name, ONE, self.size)
        entry = index.entry(self.family)
        fixed = [] if self.total is None else [relation(index.total(entry), "=", self.total)]
        return [*map(index.every, lies_in(entry, self.bounds)), *fixed]


class Gauge(NamedTuple):
    """A common shift of the entries, or a common positive factor, that the objective ignores.

    It multiplies each entry's measure by `growth`, and so can make the measures add up to 1. Under the
    degree 0 an entry is its own measure, and a shift makes them add up to 0.
    """

    is_shift: bool
    degree: Term

    @property
    def total(self) -> Term:
        return ZERO if self.degree == ZERO else ONE

    def moved(self, entry: Term, amount: Term) -> Term:
        return entry + amount if self.is_shift else amount * entry

    def growth(self, amount: Term) -> Term:
        return exp(self.degree * amount) if self.is_shift else amount**self.degree


class Separation(NamedTuple):
    """`term` and `measure` are formulas in the index and in one entry, called `name`.

    A family is reduced if its entries lie in the span, and their measures add up to any `total`.
    """

    generic: Index
    name: str
    term: Term
    constant: Term
    measure: Term
    total: Term | None
    span: Span
    gauge: Gauge | None = None

    def at(self, formula: Term, value: Term) -> Term:
        return substitute(formula, {self.name: value})

    def lagrangian(self, multiplier: Term) -> Term:
        return self.term if multiplier == ZERO else self.term - multiplier * self.measure


class Role(StrEnum):
    """What a lemma does in the proof of a minimum."""

    INVARIANCE = "invariance"
    SEPARATION = "separation"
    RISING = "rising"
    STATIONARY = "stationary"
    LEAST = "least"
    FEASIBLE = "feasible"


class Lemma(NamedTuple):
    role: Role
    fact: Fact


@dataclass(frozen=True)
class Reduction(Conclusion):
    """Up to the gauge, the allowed families are the reduced ones. On those, the objective is the constant
    plus the sum of the terms.
    """

    premises: tuple[Term, ...]
    program: Program
    form: Separation
    lemmas: tuple[Lemma, ...]


@recorded
def reduced(context: Context, program: Program, form: Separation, tactic: Tactic) -> Reduction:
    """The span lies within the bounds, and holds each value that the constraint leaves an entry."""
    _check_names(context, program, form)
    for condition in (is_integer(program.size), relation(program.size, ">=", 2)):
        need_true(context, condition)
    index, position = form.generic, var(form.name)
    entry, within = index.entry(program.family), index.within(context)
    split(context, form.name, program.bounds, ())
    split(within, form.name, form.span, ())
    need_defined(context, program.total or ZERO)
    known = [index.every(each) for each in lies_in(entry, program.bounds)]
    measures = index.total(form.at(form.measure, entry))
    if form.gauge:
        limits = _check_gauge(context, program, form, form.gauge, tactic)
        known += [relation(measures, ">", 0)] * (form.gauge.degree != ZERO)
        lemmas = [_invariance(context.assuming(*known), program, form, form.gauge, tactic)]
    elif (form.measure, form.total) == (position, program.total):
        limits, lemmas = _left_by_the_others(program, position), []
    else:
        raise NotShown
    possible = within.assuming(*lies_in(position, program.bounds), *limits)
    for each in lies_in(position, form.span):
        need_true(possible, each, tactic)
    for each in lies_in(position, program.bounds):
        need_true(within.assuming(*lies_in(position, form.span)), each, tactic)
    known += map(index.every, lies_in(entry, form.span))
    known += [] if form.total is None else [relation(measures, "=", form.total)]
    total = index.total(form.at(form.term, entry))
    same = relation(program.objective, "=", total if form.constant == ZERO else form.constant + total)
    lemmas.append(Lemma(Role.SEPARATION, need_true(context.assuming(*known), same, tactic)))
    return Reduction(context.premises, program, form, tuple(lemmas))


def _check_names(context: Context, program: Program, form: Separation) -> None:
    degree = form.gauge.degree if form.gauge else ZERO
    fixed = (
        *context.premises,
        program.size,
        *program.bounds[:2],
        program.total or ZERO,
        form.constant,
        degree,
    )
    names = {form.generic.name, form.name}
    if (
        len(names) < 2
        or form.generic[1:] != (ONE, program.size)
        or any(names & each.free for each in (*fixed, program.objective))
        or any(uses(each, program.family) for each in (*fixed, form.term, form.measure, *form.span[:2]))
    ):
        raise NotShown


def _left_by_the_others(program: Program, entry: Term) -> list[Term]:
    """The other entries, of which there is at least one, each take their lower bound or more."""
    lower, _, has_lower, _ = program.bounds
    if program.total is None or is_infinite(lower):
        return []
    return [relation(entry, "<=" if has_lower else "<", program.total - (program.size - 1) * lower)]


def _amount(context: Context, program: Program, form: Separation, gauge: Gauge) -> tuple[Context, Term]:
    amount = var(context.fresh("c", program.objective, form.measure, var(form.name), var(form.generic.name)))
    return context if gauge.is_shift else context.assuming(relation(amount, ">", 0)), amount


def _check_gauge(
    context: Context, program: Program, form: Separation, gauge: Gauge, tactic: Tactic
) -> list[Term]:
    """Each orbit has one reduced family, and an allowed one. Returns what follows for a reduced entry.

    A shift needs free entries. A factor needs entries >= 0 that are not all 0.
    """
    position, bounds = var(form.name), program.bounds
    if form.total != gauge.total or bounds[:2] != (Span()[:2] if gauge.is_shift else (ZERO, INFINITY)):
        raise NotShown
    if not gauge.is_shift and (bounds.has_lower or program.total is not None):
        need_true(context, relation(program.total or ZERO, ">", 0))
    if gauge.degree == ZERO:
        if not gauge.is_shift or form.measure != position:
            raise NotShown
        return []
    need_true(context, relation(gauge.degree, ">", 0), tactic)
    inside, amount = _amount(form.generic.within(context), program, form, gauge)
    moved = form.at(form.measure, gauge.moved(position, amount))
    inside = inside.assuming(*lies_in(position, bounds))
    need_true(inside, relation(moved, "=", gauge.growth(amount) * form.measure), tactic)
    need_true(inside.assuming(*lies_in(position, Span(*bounds[:2]))), relation(form.measure, ">", 0), tactic)
    return [relation(form.measure, "<=" if bounds.has_lower else "<", 1)]


def _invariance(context: Context, program: Program, form: Separation, gauge: Gauge, tactic: Tactic) -> Lemma:
    inside, amount = _amount(context, program, form, gauge)
    entry = gauge.moved(form.generic.entry(program.family), amount)
    moved = with_entries(program.objective, program.family, form.generic.name, entry)
    return Lemma(Role.INVARIANCE, need_true(inside, relation(moved, "=", program.objective), tactic))
