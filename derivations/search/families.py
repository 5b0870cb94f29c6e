"""Indexed families and the sums over them, as a tactic needs to see them. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..kernel import (
    RELATIONS,
    SCOPES,
    Fact,
    Head,
    NotShown,
    Term,
    for_all,
    fresh_name,
    index_range,
    is_finite_fold,
    relation,
    rules,
    subterms,
    var,
)
from ..kernel.rules import Context, Tactic, uses, with_equal
from .searcher import Searcher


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


def stated_values(context: Context, apart_from: Head | None = None) -> list[tuple[Term, Term]]:
    """The sums that have a stated value, as written and in normal form, except those over one family."""
    return [
        (form, value)
        for fold, value in stated_sums(context)
        if "sum" not in value.ops and not (apart_from and uses(fold, apart_from))
        for form in (fold, context.simplify(fold))
        if form.op == "sum"
    ]


def evaluated(context: Context, term: Term, apart_from: Head | None = None) -> Term:
    """The normal form, with their stated values for the sums."""
    values = stated_values(context, apart_from)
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


def sizes_of_sums(context: Context, term: Term) -> Iterator[Term]:
    """That each sum of several positive terms is positive, and exceeds each of them."""
    for fold in whole_sums(term):
        if sign_of_sum(context, fold) == relation(fold, ">", 0):
            renamed = context.fresh_binder(fold)
            yield relation(fold, ">", 0)
            yield for_all(renamed.data, fold.args[1], fold.args[2], relation(fold, ">", renamed.args[0]))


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
            self.new(_stem(part), part)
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


def _stem(part: Term) -> str:
    if part.op != "apply":
        return "S"
    return "_".join((part.data.name, *(each.data for each in part.args if each.op == "var")))


def _open_parts(term: Term) -> list[Term]:
    parts = (each for each in subterms(term, inside_binders=False) if each.op in ("apply", "sum"))
    return sorted(parts, key=lambda each: -each.size)
