"""Indexed families and the sums over them, as a tactic needs to see them. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..kernel import (
    RELATIONS,
    SCOPES,
    Fact,
    Head,
    NotShown,
    Term,
    apply,
    bind,
    for_all,
    fresh_name,
    index_range,
    is_finite_fold,
    map_args,
    relation,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Tactic, with_equal
from .searcher import Searcher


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

    def term_of(self, fold: Term) -> Term:
        return substitute(fold.args[0], {fold.data: var(self.name)})

    def within(self, context: Context) -> Context:
        return context.entering(self.name, index_range(self.total(var(self.name))))


def uses(term: Term, family: Head) -> bool:
    return "apply" in term.ops and any(each.op == "apply" and each.data == family for each in subterms(term))


def with_entries(term: Term, family: Head, index: str, value: Term) -> Term:
    """With each entry of the family replaced by `value`, a formula in the index."""
    if "apply" not in term.ops:
        return term
    if term.op in SCOPES and term.data in value.free - {index}:
        name = fresh_name(term.data, term.free | value.free)
        inside = (substitute(arg, {term.data: var(name)}) for arg in term.args[: SCOPES[term.op]])
        term = bind(term.op, name, *inside, *term.args[SCOPES[term.op] :])
    term = map_args(term, lambda arg: with_entries(arg, family, index, value))
    return substitute(value, {index: term.args[0]}) if term.op == "apply" and term.data == family else term


def whole_sums(term: Term, bound: frozenset[str] = frozenset()) -> list[Term]:
    """The finite sums in it that vary with no index around them, inner ones first."""
    if "sum" not in term.ops:
        return []
    inner, scope = bound | {term.data} if term.op in SCOPES else bound, SCOPES.get(term.op, 0)
    found = [
        s for place, arg in enumerate(term.args) for s in whole_sums(arg, inner if place < scope else bound)
    ]
    is_whole = term.op == "sum" and is_finite_fold(term) and bound.isdisjoint(term.free)
    return list(dict.fromkeys(found + [term] * is_whole))


def stated_sums(context: Context, ops: Iterable[str] = ("=",)) -> list[tuple[Term, Term]]:
    """Each sum that a premise relates to something, with that something."""
    return [
        (fold, value)
        for premise in context.premises
        if premise.op in ops
        for fold, value in (premise.args, premise.args[::-1])
        if fold.op == "sum" and is_finite_fold(fold) and (value.op != "sum" or fold is premise.args[0])
    ]


def evaluated(context: Context, term: Term, apart_from: Head | None = None) -> Term:
    """The normal form, with their stated values for the sums, except for the sums over one family."""
    values = [
        (form, value)
        for fold, value in stated_sums(context)
        if "sum" not in value.ops and not (apart_from and uses(fold, apart_from))
        for form in (fold, context.simplify(fold))
        if form.op == "sum"
    ]
    for _ in range(3):
        before = term
        for fold, value in values:
            term = with_equal(term, fold, value)
        term = context.simplify(term)
        if term == before:
            break
    return term


def sign_of_sum(context: Context, fold: Term) -> Term | None:
    """How the sum compares with 0, if its terms plainly all do so."""
    renamed = context.fresh_binder(fold)
    within = context.entering(renamed.data, index_range(renamed))
    is_filled = context.entails(relation(fold.args[1], "<=", fold.args[2]))
    ops = (">", "<", ">=", "<=") if is_filled else (">=", "<=")
    holding = (op for op in ops if within.entails(relation(renamed.args[0], op, 0)))
    return next((relation(fold, op, 0) for op in holding), None)


def signs_of_sums(context: Context, *terms: Term) -> Iterator[Term]:
    """The signs that are news. Each may rest on those before it."""
    for fold in dict.fromkeys(each for term in terms for each in whole_sums(term)):
        with suppress(NotShown):
            sign = None if context.entails(relation(fold, ">", 0), 0) else sign_of_sum(context, fold)
            if sign and not context.entails(sign, 0):
                yield sign
                context = context.assuming(sign)


def inner_sums(term: Term) -> list[Term]:
    """The sums whose signs matter to the normal form: those in a denominator, a function or a power."""
    parts = (each for each in subterms(term) if each.op in ("div", "call", "pow"))
    inner = {fold for each in parts for fold in whole_sums(each.args[each.op == "div"])}
    return [fold for fold in whole_sums(term) if fold in inner]


def with_signs(prover: Searcher, terms: Iterable[Term], then: Tactic, context: Context, goal: Term) -> Fact:
    """Go on with `then`, once the sums in the terms have been given the signs of their terms."""

    def by_terms(inside: Context, sign: Term) -> Fact:
        return rules.termwise(inside, sign, prover.at(0))

    def after(signs: list[Term]) -> Tactic:
        if not signs:
            return then
        return lambda inside, _: rules.using(inside, goal, signs[:1], by_terms, after(signs[1:]))

    return rules.need(context, goal, after(list(signs_of_sums(context.where_defined(goal), *terms))))


class Letters:
    """Plain variables for entries and sums, so that a claim about one term becomes a claim about numbers."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self.values: dict[str, Term] = {}

    def new(self, stem: str, value: Term) -> Term:
        self._taken.add(name := fresh_name(stem, self._taken))
        self.values[name] = value
        return var(name)

    def of(self, term: Term) -> Term:
        while open_parts := _open_parts(term := self._known(term)):
            part = open_parts[0]
            self.new(part.data.name if part.op == "apply" else "S", part)
        return term

    def _known(self, term: Term) -> Term:
        for name, value in sorted(self.values.items(), key=lambda pair: -pair[1].size):
            if value.op in ("apply", "sum"):
                term = with_equal(term, value, var(name))
        return term

    def facts(self, premises: Iterable[Term], names: Iterable[str]) -> list[Term]:
        """The premises that the letters can express, as far as they bear on these names."""
        lettered = (self._known(each) for each in premises if each.op in RELATIONS or each.op == "or")
        plain = [
            each for each in dict.fromkeys(lettered) if each.ops.isdisjoint(("apply", *SCOPES, "integer"))
        ]
        wanted = frozenset(names)
        return [each for each in plain if each.free and each.free <= wanted]


def _open_parts(term: Term) -> list[Term]:
    parts = (each for each in subterms(term, inside_binders=False) if each.op in ("apply", "sum"))
    return sorted(parts, key=lambda each: -each.size)
