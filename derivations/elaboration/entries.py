"""The entries of indexed variables: their ranges, and derivatives by one of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from ..errors import InputError
from ..kernel import (
    ONE,
    SCOPES,
    ZERO,
    Term,
    all_of,
    bind,
    cases,
    indicator,
    is_integer,
    map_args,
    relation,
    rename_bound,
    rewrite,
    subterms,
    var,
)
from ..notation import to_text
from .declarations import shape_text

Shapes = Mapping[str, tuple[Term, ...]]


def applications(*terms: Term) -> Iterator[Term]:
    return (part for term in terms if "apply" in term.ops for part in subterms(term) if part.op == "apply")


def within(index: Term, lower: Term, upper: Term) -> tuple[Term, ...]:
    return is_integer(index), relation(lower, "<=", index), relation(index, "<=", upper)


def check_entries(terms: Iterable[Term], shapes: Shapes) -> None:
    for term in terms:
        for entry in applications(term):
            shape = shapes.get(entry.data.name)
            if shape is not None and (not entry.data.indexed or len(entry.args) != len(shape)):
                raise InputError(f"{to_text(entry)} is no entry of an array of shape {shape_text(shape)}")


def declared_range(entry: Term, shapes: Shapes) -> list[Term]:
    """The conditions under which an entry of a declared array exists."""
    pairs = zip(entry.args, shapes.get(entry.data.name, ()), strict=False)
    return [condition for index, size in pairs for condition in within(index, ONE, size)]


def each_application(term: Term, brought: frozenset[str], change: Callable[[Term], Term]) -> Term:
    """Change each application into a term that brings in these names, which no binder may capture."""
    if "apply" not in term.ops:
        return term
    if term.op in SCOPES:
        term = rename_bound(term, brought) if term.data in brought else term
    term = map_args(term, lambda arg: each_application(arg, brought, change))
    return change(term) if term.op == "apply" else term


def guarded(term: Term, shapes: Shapes) -> Term:
    """With each entry of a declared array undefined outside its range."""

    def guard(entry: Term) -> Term:
        return cases((entry, all_of(*declared_range(entry, shapes)))) if entry.data.name in shapes else entry

    sizes = frozenset().union(*(size.free for shape in shapes.values() for size in shape))
    return each_application(term, sizes, guard) if shapes else term


def with_partials_spelled_out(term: Term, shapes: Shapes) -> Term:
    """The derivative by z[k] is that by t, at 0, once each z[j] has become z[j] + t*Indicator(j = k)."""

    def spelled_out(node: Term) -> Term:
        if node.op != "partial":
            return node
        body, entry = node.args
        if any(each.data.name == entry.data.name for each in applications(*entry.args)):
            raise InputError(f"cannot differentiate by {to_text(entry)}, whose index depends on it")
        step = f"step#{node.depth}"

        def moved(other: Term) -> Term:
            if other.data != entry.data:
                return other
            same = all_of(*(relation(j, "=", k) for j, k in zip(other.args, entry.args, strict=True)))
            return other + var(step) * indicator(same)

        slope = bind("diff", step, each_application(body, entry.free, moved), ZERO)
        return slope + ZERO * entry if entry.data.name in shapes else slope  # undefined where the entry is

    return rewrite(term, spelled_out) if "partial" in term.ops else term


def summed_ranges(*terms: Term) -> dict[tuple[str, int], set[tuple[Term, Term]]]:
    """For a family and a place among its indices, the fixed ranges over which sums and products take it."""
    found: dict[tuple[str, int], set[tuple[Term, Term]]] = {}
    for term in terms:
        for fold in (part for part in subterms(term) if part.op in ("sum", "product")):
            body, lower, upper = fold.args
            for entry in applications(body):
                for place, index in enumerate(entry.args):
                    if entry.data.indexed and index == var(fold.data):
                        ranges = found.setdefault((entry.data.name, place), set())
                        ranges.update([(lower, upper)] if lower.free | upper.free <= term.free else [])
    return found
