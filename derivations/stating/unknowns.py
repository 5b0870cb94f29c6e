"""What a theorem minimises over: numbers, declared arrays, indexed families or functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..elaboration import Definitions
from ..elaboration.entries import applications, each_application
from ..kernel import (
    SCOPES,
    ZERO,
    Head,
    Term,
    all_of,
    apply,
    conjuncts,
    for_all,
    fresh_name,
    has_arrays,
    is_finite_fold,
    range_of,
    relation,
    rename_bound,
    substitute,
    subterms,
    var,
)
from ..notation import to_text
from ..probability import Unsupported


class Use(NamedTuple):
    """An unknown as it stands in a formula, with the index, lower and upper end of each sum that moves it."""

    entry: Term
    ranges: tuple[tuple[str, Term, Term], ...] = ()

    def throughout(self, formula: Term) -> Term:
        for index, lower, upper in reversed(self.ranges):
            formula = for_all(index, lower, upper, formula)
        return formula


@dataclass(frozen=True)
class Unknowns:
    """Each head is a name, or an application to distinct names, such as F[i] or f(X)."""

    heads: tuple[Term, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(Definitions.name_of, self.heads))

    @property
    def inputs(self) -> frozenset[str]:
        """The X of f(X)."""
        functions = (head for head in self.heads if head.args and not head.data.indexed)
        return frozenset(name for head in functions for name in head.free)

    @property
    def are_plain(self) -> bool:
        return all(head.op == "var" for head in self.heads)

    def occur_in(self, term: Term) -> bool:
        return not Definitions.names_in(term).isdisjoint(self.names)

    def at(self, term: Term, values: Sequence[Term]) -> Term:
        """With the values in the unknowns' places. The value of F[i] is a formula in i."""
        for head, value in zip(self.heads, values, strict=True):
            if head.op == "var":
                keeps_shape = value == ZERO and has_arrays(term)
                term = substitute(term, {head.data: ZERO * head if keeps_shape else value})
            else:
                term = each_application(term, value.free - head.free, partial(_entry, head, value))
        return term

    def equal_to(self, values: Sequence[Term]) -> Term:
        return all_of(*(relation(head, "=", value) for head, value in zip(self.heads, values, strict=True)))

    def values_in(self, formula: Term) -> tuple[Term, ...]:
        """The values, if the formula gives each unknown one and says no more."""
        values = tuple(part.args[1] for part in conjuncts(formula) if part.op == "=")
        is_solved = len(values) == len(self.heads) and not any(map(self.occur_in, values))
        return values if is_solved and formula == self.equal_to(values) else ()

    def renamed(self, suffix: str, *beside: Term) -> Unknowns:
        """A second set of the same kind, with names that are new."""
        taken = set().union(*map(Definitions.names_in, beside))
        names = (fresh_name(name + suffix, taken) for name in self.names)
        return Unknowns(
            tuple(
                apply(head.data._replace(name=name), *head.args) if head.args else var(name)
                for head, name in zip(self.heads, names, strict=True)
            )
        )

    def call(self, label: str) -> Term:
        return apply(Head(label), *map(var, self.names))

    def uses(self, *terms: Term) -> list[Use]:
        """Each unknown wherever the terms need it. Raises Unsupported if that is at unlisted places."""
        taken = frozenset().union(*(term.free for term in terms))
        found = [Use(head) for head in self.heads if head.op == "var"]
        return list(dict.fromkeys(found + [use for term in terms for use in self._uses(term, (), taken)]))

    def _uses(
        self, term: Term, around: tuple[tuple[str, Term, Term], ...], taken: frozenset[str]
    ) -> Iterator[Use]:
        if not any(each.data.name in self.names for each in applications(term)):
            return
        if term.op == "apply" and term.data.name in self.names:
            moving, ranges = set(term.free), []
            for each in reversed(around):
                if each[0] in moving:
                    ranges.append(each)
                    moving |= each[1].free | each[2].free
            yield Use(term, tuple(reversed(ranges)))
        elif ends := (term.args[1:] if is_finite_fold(term) else range_of(term)):
            term = rename_bound(term, {index for index, _, _ in around} | taken - {term.data} & term.free)
            yield from self._uses(term.args[0], (*around, (term.data, ends[0], ends[1])), taken)
        elif term.op == "partial" or (term.op in SCOPES and self._moved_by(term)):
            raise Unsupported(f"the variable's entries in {to_text(term)[:60]} are not finitely many numbers")
        else:
            yield from (use for arg in term.args for use in self._uses(arg, around, taken))

    def _moved_by(self, binder: Term) -> bool:
        entries = (each for each in subterms(binder.args[0]) if each.op == "apply")
        return any(each.data.name in self.names and binder.data in each.free for each in entries)


def _entry(head: Term, value: Term, application: Term) -> Term:
    if application.data != head.data:
        return application
    return substitute(value, {name.data: arg for name, arg in zip(head.args, application.args, strict=True)})
