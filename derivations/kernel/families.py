"""A family of numbers F[1], ..., F[n], and the ways to speak of all its entries at once."""

from __future__ import annotations

from typing import NamedTuple

from .context import Context
from .definedness import index_range
from .intervals import Span
from .terms import (
    SCOPES,
    Head,
    Term,
    apply,
    bind,
    conjuncts,
    for_all,
    map_args,
    rename_bound,
    substitute,
    subterms,
    var,
)


class Index(NamedTuple):
    """A generic index of a range. Its name is free nowhere else."""

    name: str
    lower: Term
    upper: Term

    def total(self, term: Term) -> Term:
        return bind("sum", self.name, term, self.lower, self.upper)

    def every(self, formula: Term) -> Term:
        return for_all(self.name, self.lower, self.upper, formula)

    def entry(self, family: Head) -> Term:
        return apply(family, var(self.name))

    def at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.name: place})

    def term_of(self, fold: Term) -> Term:
        return substitute(fold.args[0], {fold.data: var(self.name)})

    @property
    def range(self) -> Term:
        return index_range(self.total(var(self.name)))

    def within(self, context: Context) -> Context:
        return context.entering(self.name, self.range)


def lies_in(value: Term, span: Span) -> list[Term]:
    return conjuncts(substitute(span.formula("#value"), {"#value": value}))


def uses(term: Term, family: Head) -> bool:
    return "apply" in term.ops and any(each.op == "apply" and each.data == family for each in subterms(term))


def with_entries(term: Term, family: Head, index: str, value: Term) -> Term:
    """With each entry of the family replaced by `value`, a formula in the index."""
    if "apply" not in term.ops:
        return term
    if term.op in SCOPES:
        term = rename_bound(term, value.free - {index})
    term = map_args(term, lambda arg: with_entries(arg, family, index, value))
    return substitute(value, {index: term.args[0]}) if term.op == "apply" and term.data == family else term
