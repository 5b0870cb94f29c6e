"""Which names an assumption is about for all their values, and which values a free index takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..kernel import (
    PROBABILITY_OPS,
    SCOPES,
    Term,
    all_of,
    bind,
    conjuncts,
    for_all,
    fresh_name,
    implies,
    is_finite_fold,
    is_infinite,
    is_integer,
    range_of,
    relation,
    substitute,
    subterms,
    var,
)
from ..notation import to_text
from .declarations import Declarations
from .entries import applications, declared_range, summed_ranges


class Strengthening(NamedTuple):
    """What the user may also have meant to assume, and how to say which."""

    assumptions: tuple[Term, ...]
    advice: str


class Quantified(NamedTuple):
    assumptions: list[Term]
    guesses: list[str]
    stronger: list[Strengthening]


def opened(statement: Term, taken: set[str]) -> tuple[Term, list[Term]]:
    """What is claimed for all i of a range is claimed for a new free i that is assumed to be in it."""
    assumed: list[Term] = []
    while range_of(statement):
        statement = _with_free_variable(statement, taken)
        assumed += conjuncts(statement.args[0])
        statement = statement.args[1]
    return _opened_within(statement, taken), assumed


def _with_free_variable(universal: Term, taken: set[str]) -> Term:
    taken.add(name := fresh_name(universal.data, taken))
    return substitute(universal.args[0], {universal.data: var(name)})


def _opened_within(statement: Term, taken: set[str]) -> Term:
    """Like any claim, a universal one is only about the places where it is defined."""
    if statement.op == "forall":
        return _opened_within(_with_free_variable(statement, taken), taken)
    if statement.op == "implies":
        return implies(statement.args[0], _opened_within(statement.args[1], taken))
    if statement.op == "and":
        return statement.with_args(_opened_within(arg, taken) for arg in statement.args)
    return statement


def _arguments(term: Term) -> frozenset[str]:
    """The free names that stand as an index, or in an argument of an unknown function."""
    return term.free & frozenset().union(*(each.free for each in applications(term)))


def _sizes(terms: Iterable[Term]) -> set[str]:
    """The free names that stand in the range of a binder."""
    return {
        name
        for term in terms
        for binder in subterms(term)
        if binder.op in SCOPES
        for bound in range_of(binder) or binder.args[SCOPES[binder.op] :]
        for name in bound.free & term.free
    }


def _families(term: Term, indices: set[str]) -> set[str]:
    return {each.data.name for each in applications(term) if each.free & indices}


class _Quantifier:
    def __init__(self, statement: Term, parts: Sequence[Term], stated: Declarations, fixed: set[str]) -> None:
        self.statement, self.parts, self.shapes = statement, parts, stated.shapes
        terms = (statement, *parts)
        sizes = (size for shape in stated.shapes.values() for size in shape)
        self.fixed = fixed.union(stated.constant, *(size.free for size in sizes))
        self.sizes, self.ranges = _sizes(terms), summed_ranges(*terms)
        bound = {part.data for term in terms for part in subterms(term) if part.op in SCOPES}
        indices = {name for each in applications(*terms) if each.data.indexed for name in each.free}
        general = bound | (indices - self._bounds_of_free_indices())
        self.general = general - self.sizes - statement.free - self.fixed

    def _bounds_of_free_indices(self) -> set[str]:
        """Beside a claim about x[k], the n of k <= n may be a size, so x[n] > 0 may be about one entry."""
        indices = _arguments(self.statement)
        orders = (
            part for part in self.parts if part.op in ("<", "<=", ">", ">=") and "apply" not in part.ops
        )
        return {name for part in orders if part.free & indices for name in part.free}

    def _limits(self, part: Term, names: Sequence[str]) -> tuple[list[Term], list[str]]:
        """What the other assumptions ask of these names, and the names with any others that this ranges over.

        A pair of indices can always differ, so i != j is no limit on an assumption that lacks one of them.
        """
        names, limits = list(names), []
        for name in names:  # grows
            for other in self.parts:
                further = sorted((other.free & self.general).difference(names))
                if name in other.free - _arguments(other) and not (further and other.op == "!="):
                    limits.append(other)
                    names += further
        for entry in applications(part):
            ranges = declared_range(entry, self.shapes)
            limits += (
                each
                for each in ranges
                if each.free.intersection(names) and each.free <= part.free | self.fixed
            )
        return list(dict.fromkeys(each for each in limits if each != part)), names

    def closed(self, part: Term, names: Sequence[str]) -> tuple[Term, str]:
        """The assumption for all values of the names that the other assumptions allow them, and in words."""
        limits, names = self._limits(part, names)
        formula = implies(all_of(*limits), part) if limits else part
        words = [to_text(each) for each in limits if each.op != "integer"]
        # A moment for each of infinitely many indices has no finite model, so those in use are taken.
        used = self._in_use(part, names) if part.ops & PROBABILITY_OPS else []
        # A rival reading generalises a name that the claim has too, and a range may mention it.
        apart = {name: var(f"{name}#") for name in names if any(name in a.free | b.free for a, b in used)}
        formula = substitute(formula, apart)
        for name in (apart[each].data if each in apart else each for each in names):
            ranged = [
                substitute(formula, {name: a}) if a == b else for_all(name, a, b, formula) for a, b in used
            ]
            formula = all_of(*ranged) if used else bind("forall", name, formula)
        restriction = f" with {', '.join(words)}" if words else ""
        return formula, f"{to_text(part)} for all {', '.join(names)}{restriction}"

    def _in_use(self, part: Term, names: Sequence[str]) -> list[tuple[Term, Term]]:
        """Ranges with every index at which the part can bear on the claim; none if that is unclear.

        It bears through its own families, and through those that other general assumptions tie to them. One
        that shifts its index, as a recurrence does, reaches from any index to all.
        """
        general = [each for each in self.parts if each == part or _arguments(each) & self.general]
        moving = self.general.union(names)
        heads = _families(part, moving)
        for _ in general:
            heads = heads.union(*(own for each in general if (own := _families(each, moving)) & heads))
        found: list[tuple[Term, Term] | None] = []

        def visit(term: Term, ranges: dict[str, tuple[Term, Term] | None], anywhere: set[str]) -> None:
            for index in term.args if term.op == "apply" and term.data.name in heads else ():
                if not index.free.isdisjoint(ranges):
                    found.append(ranges[index.data] if index.op == "var" else None)
                elif index.free.isdisjoint(anywhere):
                    found.append((index, index))
                elif index.op != "var":
                    found.append(None)
            ends = (term.args[1], term.args[2]) if is_finite_fold(term) else range_of(term)
            is_fixed = ends and all(end.free.isdisjoint((*ranges, *anywhere)) for end in ends)
            for place, arg in enumerate(term.args):
                own = {term.data: ends if is_fixed else None} if place < SCOPES.get(term.op, 0) else {}
                visit(arg, ranges | own, anywhere)

        for term in (self.statement, *self.parts):
            visit(term, {}, moving if term == part else self.general if term in general else set())
        return [] if None in found else list(dict.fromkeys(filter(None, found)))

    def _places(self, term: Term, name: str) -> list[tuple[str, int]]:
        """Where the name is a whole index of a family that is summed over."""
        places = (
            (e.data.name, place)
            for e in applications(term)
            for place, i in enumerate(e.args)
            if i == var(name)
        )
        return [place for place in places if place in self.ranges]

    def _range(self, term: Term, name: str) -> tuple[Term, Term] | None:
        found = {ends for place in self._places(term, name) for ends in self.ranges[place]}
        return next((ends for ends in found if len(found) == 1 and not any(map(is_infinite, ends))), None)

    def reaches_further(self, part: Term) -> bool:
        """Whether one of its unknown functions is used elsewhere with other arguments."""
        own = set(applications(part))
        heads = {each.data.name for each in own}
        for term in (self.statement, *self.parts):
            bound = {each.data for each in subterms(term) if each.op in SCOPES}
            uses = (each for each in applications(term) if each.data.name in heads)
            if term != part and any(each not in own or each.free & bound for each in uses):
                return True
        return False

    def free_indices(self) -> Iterator[tuple[str, tuple[Term, Term] | None]]:
        """The claim's free indices into summed families, each with that range if nothing else limits it."""
        for name in sorted(self.statement.free - self.sizes - self.fixed):
            if self._places(self.statement, name):
                limits = (p for p in self.parts if p.op != "integer" and name in p.free - _arguments(p))
                yield name, None if any(limits) else self._range(self.statement, name)


def quantified(
    statement: Term, parts: Sequence[Term], stated: Declarations, fixed: Iterable[str]
) -> Quantified:
    """An assumption such as p[k] >= 0 holds for every k, unless the claim has k free or k is a size.

    Any other argument of an unknown function is one number. That it was meant to be any is a rival reading,
    except for the `fixed` names.
    """
    if not any("apply" in term.ops for term in (statement, *parts)):
        return Quantified(list(parts), [], [])
    quantifier, found = _Quantifier(statement, parts, stated, set(fixed)), Quantified([], [], [])
    for part in parts:
        arguments = _arguments(part) - quantifier.fixed
        if names := sorted(arguments & quantifier.general):
            formula, words = quantifier.closed(part, names)
            found.assumptions.extend(conjuncts(formula))
            found.guesses.append(words)
            continue
        found.assumptions.append(part)
        if arguments and quantifier.reaches_further(part):
            names = sorted(arguments)
            text, listed = to_text(part), ", ".join(names)
            advice = (
                f"{text} may be assumed for one {listed} or for all; "
                f"assume constant({listed}) or ForAll({text}, {listed})"
            )
            found.guesses.append(f"{text} is assumed for one {listed} only")
            found.stronger.append(Strengthening((quantifier.closed(part, names)[0],), advice))
    for name, ends in quantifier.free_indices():
        index = var(name)
        if is_integer(index) not in parts:
            found.assumptions.append(is_integer(index))
            found.guesses.append(f"{name} is an integer")
        if ends:
            bounds = all_of(relation(ends[0], "<=", index), relation(index, "<=", ends[1]))
            advice = (
                f"the index {name} may be meant to lie in the range of the sum; if so, "
                f"assume {to_text(bounds)}"
            )
            found.stronger.append(Strengthening(tuple(conjuncts(bounds)), advice))
    return found
