"""Proposals for an objective over a family: one term for each entry, and a point where all are stationary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ..kernel import ONE, ZERO, Head, NotShown, Term, add, derivative, log, relation, substitute, var
from ..kernel.rules import NEGATIVE, POSITIVE, Context, Gauge, Index, uses, with_entries, with_equal
from .factor_queries import combinations_for, summands_in
from .families import evaluated, signs_of_sums, stated_sums, whole_sums
from .roots import roots


class Constraint(NamedTuple):
    """The terms, a formula in one entry, add up to `total`."""

    term: Term
    total: Term


def normalized(gauge: Gauge, index: Index, measure: Term, entry: Term, name: str) -> Term:
    """The entry, moved with all the others until their measures add up to the gauge's total."""
    norm, degree = index.total(substitute(measure, {name: entry})), gauge.degree
    if degree == ZERO:
        return entry - norm / (index.upper - index.lower + 1)
    if gauge.is_shift:
        return entry - (log(norm) if degree == ONE else log(norm) / degree)
    return entry / (norm if degree == ONE else norm ** (1 / degree))


@dataclass(frozen=True)
class Separated:
    """The objective is `constant` plus a `term` for each entry, called `name`, after any normalising."""

    index: Index
    name: str
    term: Term
    constant: Term
    bounds: tuple[Term, ...]
    constraints: tuple[Constraint, ...]
    gauge: Gauge | None = None

    def at(self, formula: Term, value: Term) -> Term:
        return substitute(formula, {self.name: value})

    def lagrangian(self, multipliers: Sequence[Term]) -> Term:
        pairs = zip(multipliers, self.constraints, strict=True)
        return add(self.term, *(each * constraint.term for each, constraint in pairs if each != ZERO))


def separations(
    context: Context, objective: Term, family: Head, index: Index, name: str
) -> Iterator[Separated]:
    def term_of(fold: Term) -> Term | None:
        term = with_equal(index.term_of(fold), index.entry(family), var(name))
        is_in_range = all(context.constant(a - b) == 0 for a, b in zip(fold.args[1:], index[1:], strict=True))
        return term if is_in_range and not uses(term, family) else None

    def linear(form: Term, bounds: tuple[Term, ...]) -> tuple[Term, Term, tuple[Term, ...]] | None:
        folds = [each for each in whole_sums(form) if uses(each, family)]
        terms = {context.fresh(f"sum#{place}", form): term_of(each) for place, each in enumerate(folds)}
        for letter, fold in zip(terms, folds, strict=True):
            form = with_equal(form, fold, var(letter))
        slopes = {letter: context.simplify(derivative(form, letter)) for letter in terms}
        if (
            not folds
            or uses(form, family)
            or any(not each.free.isdisjoint(terms) for each in slopes.values())
        ):
            return None
        parts = [slopes[letter] * term for letter, term in terms.items() if term is not None]
        constant = substitute(form, dict.fromkeys(terms, ZERO))
        if len(parts) < len(terms):
            return None
        return within.assuming(*bounds).simplify(add(*parts)), context.simplify(constant), bounds

    within, reduced = index.within(context), evaluated(context, objective)
    own = tuple(
        each
        for each in (with_equal(premise, index.entry(family), var(name)) for premise in within.premises)
        if each.op in ("<", "<=", ">", ">=") and name in each.free and each.ops.isdisjoint(("sum", "apply"))
    )
    signs = tuple(each for each in own if {*each.args} == {var(name), ZERO})  # which a factor keeps
    if found := linear(reduced, own):
        stated = (pair for pair in stated_sums(context, ("=", "<=", ">=")) if uses(pair[0], family))
        terms = ((term_of(fold), value) for fold, value in stated if not uses(value, family))
        yield Separated(
            index, name, *found, tuple(Constraint(t, value) for t, value in terms if t is not None)
        )
        return
    for form in dict.fromkeys((evaluated(context, objective, family), reduced)):
        for fold in sorted((each for each in whole_sums(form) if uses(each, family)), key=lambda f: f.size):
            term = term_of(fold)
            with suppress(NotShown):
                gauge = term and _gauge(context, form, family, index, name, fold, term)
                if term and gauge:
                    on_slice = evaluated(context, with_equal(form, fold, gauge.total), family)
                    if found := linear(on_slice, () if gauge.is_shift else signs):
                        yield Separated(index, name, *found, (Constraint(term, gauge.total),), gauge)


def _gauge(
    context: Context, form: Term, family: Head, index: Index, name: str, fold: Term, term: Term
) -> Gauge | None:
    amount, within = var(context.fresh("c", form, term)), index.within(context)
    for is_shift in (True, False):
        growth = derivative(term, name) / term * (ONE if is_shift else var(name))
        degree = within.assuming(relation(var(name), ">", 0)).simplify(growth)
        is_plain = is_shift and term == var(name)
        if is_plain or (degree.free.isdisjoint((name, index.name)) and degree != ZERO):
            gauge = Gauge(is_shift, ZERO if is_plain else degree)
            moved = with_entries(form, family, index.name, gauge.moved(index.entry(family), amount))
            inside = context.assuming(relation(amount, ">", 0), *[relation(fold, ">", 0)] * (not is_plain))
            if evaluated(inside, moved - form, family) == ZERO:
                return gauge
    return None


def multipliers_at(context: Context, form: Separated, point: Term) -> list[Term] | None:
    """The multipliers, the same for all entries, under which each term is stationary at the point."""
    within = form.index.within(context.assuming(*signs_of_sums(context, point)))
    target, *vectors = (
        summands_in(within, form.at(derivative(each, form.name), point), form.index.name)
        for each in (-form.term, *(constraint.term for constraint in form.constraints))
    )
    if all(evaluated(within, each) == ZERO for each in target.values()):
        return [ZERO] * len(vectors)
    return combinations_for(within, target, vectors) or None


def stationary_points(context: Context, form: Separated) -> Iterator[tuple[Term, list[Term]]]:
    """Points that meet the constraint, if there is one, each with its multiplier."""
    index, name, bounds = form.index, form.name, form.bounds
    if not form.constraints:
        within = index.within(context)
        yield from ((root, []) for root in roots(within, derivative(form.term, name), name))
    for place, (term, total) in enumerate(form.constraints):
        multiplier = var(context.fresh("m", form.term, term))
        sign = multiplier_sign(index.within(context).assuming(*bounds), form, term)
        inside = context.assuming(*([relation(multiplier, sign, 0)] if sign else []))
        slope = derivative(form.term + multiplier * term, name)
        for root in _roots_within(index.within(inside), slope, name, bounds):
            with suppress(NotShown):
                gap = evaluated(inside, index.total(form.at(term, root)) - total)
                signed = inside.assuming(*signs_of_sums(inside, gap))
                for value in _roots_within(signed, gap, multiplier.data, inside.premises):
                    known = context.assuming(*signs_of_sums(context, value))
                    point = index.within(known).simplify(substitute(root, {multiplier.data: value}))
                    yield point, [value if each == place else ZERO for each in range(len(form.constraints))]


def _roots_within(context: Context, term: Term, name: str, bounds: Sequence[Term]) -> Iterator[Term]:
    own = [each for each in bounds if name in each.free]
    outside = context.keeping(lambda premise: name not in premise.free)
    for root in roots(context.assuming(*own), term, name, within=True):
        with suppress(NotShown):
            broken = (Term("not", (substitute(each, {name: root}),)) for each in own)
            if not any(outside.entails(each, 0) for each in broken):
                yield root


def multiplier_sign(context: Context, form: Separated, constraint: Term) -> str | None:
    """ ">" or "<", if only multipliers of that sign can make a term stationary."""
    with suppress(NotShown):
        ratio = -derivative(form.term, form.name) / derivative(constraint, form.name)
        return {POSITIVE: ">", NEGATIVE: "<"}.get(context.where_defined(ratio).signs(ratio))
    return None
