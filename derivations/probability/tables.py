"""Probabilities as ratios of the cells of a joint table, so that Bayes' rule and complements are algebra.

A cell is an unnormalised mass >= 0. A name that may stand for a density is an event of the table times a
positive scale, which reaches every density; a counterexample has scale 1, and so is a discrete distribution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import prod

from flint import fmpq

from ..kernel import (
    ALLOWED,
    FALSE,
    TRUE,
    Point,
    Term,
    add,
    all_of,
    any_of,
    conditions,
    literal,
    mul,
    negate,
    num,
    possible_signs,
    relation,
    rewrite,
    substitute,
    var,
)
from ..notation import to_text
from .model import Model, Roles, Unsupported, event_atoms, outside_names, symbols_of

_MOST_OUTCOMES, _MOST_CELLS = 4096, 64
_Truths = dict[Term, bool]


@dataclass
class Table(Model):
    cells: list[tuple[Term, Term]] = field(default_factory=list)  # (outcome, mass)

    def distribution(self, point: Point) -> dict[str, Term | list[Term]]:
        total = add(*(mass for _, mass in self.cells))
        return {
            to_text(Term("prob", (outcome, TRUE))): point.closed(mass / total) for outcome, mass in self.cells
        }


def _holds(event: Term, truths: _Truths) -> bool:
    if event in truths:
        return truths[event]
    parts = [_holds(arg, truths) for arg in event.args]
    if event.op in ("and", "true"):
        return all(parts)
    if event.op in ("or", "false"):
        return any(parts)
    return (
        not parts[0]
        if event.op == "not"
        else parts[0] == parts[1]
        if event.op == "iff"
        else parts[0] <= parts[1]
    )


def _is_threshold(atom: Term) -> bool:
    """Whether it compares one variable with a number, or calls it an integer."""
    shapes = sorted(
        "var" if arg.op == "var" else "other" if literal(arg) is None else "number" for arg in atom.args
    )
    return shapes == (["var"] if atom.op == "integer" else ["number", "var"])


def _is_true_at(threshold: Term, value: fmpq) -> bool:
    if threshold.op == "integer":
        return bool(value.q == 1)
    left, right = (value if (number := literal(arg)) is None else number for arg in threshold.args)
    return bool(possible_signs(left - right) & ALLOWED[threshold.op])


def _values_of(name: str, atoms: list[Term], support: list[Term]) -> list[tuple[Term, _Truths]]:
    """One possible value of a variable for each way in which its comparisons with numbers can come out."""
    all_atoms = [*atoms, *(atom for constraint in support for atom in event_atoms(constraint))]
    marks = sorted({value for atom in all_atoms for arg in atom.args if (value := literal(arg)) is not None})
    edges = [min(marks, default=fmpq(0)) - 2, *marks, max(marks, default=fmpq(0)) + 2]
    values = list(reversed(marks))
    for low, high in pairwise(edges):
        next_whole = fmpq(low.floor() + 1)
        values += [next_whole] * bool(next_whole < high) + [(low + min(high, next_whole)) / 2]
    found: dict[tuple[bool, ...], tuple[Term, _Truths]] = {}
    for value in values:
        truths = {atom: _is_true_at(atom, value) for atom in all_atoms}
        if all(_holds(constraint, truths) for constraint in support):
            found.setdefault(
                tuple(truths[atom] for atom in atoms), (relation(var(name), "=", num(value)), truths)
            )
    return list(found.values())


def _either_way(atom: Term) -> list[tuple[Term, _Truths]]:
    return [(atom, {atom: True}), (negate(atom), {atom: False})]


def tabulate(claim: Term, stated: Sequence[Term], probabilities: list[Term], roles: Roles) -> Table:
    random = set(roles.random)
    support = [part for part in stated if "prob" not in part.ops and part.free & random]
    atoms = list(dict.fromkeys(a for p in probabilities for event in p.args for a in event_atoms(event)))
    bare = [atom for atom in atoms if atom.op == "var"]
    relations = [atom for atom in atoms if atom.op != "var"]
    if any("apply" in part.ops and symbols_of(part) & random - part.free for part in stated):
        raise Unsupported("a name cannot yet be both a random variable and an indexed one")
    if any(map(conditions, relations)):
        raise Unsupported("an event is not defined at every outcome")
    numbers = random - {atom.data for atom in bare}
    if any("prob" in part.ops and outside_names(part) & numbers for part in stated):
        raise Unsupported("an assumption cannot yet have a random variable both inside and outside P")
    constraints = [(part, list(event_atoms(part))) for part in support]
    tangled = {name for atom in relations if not _is_threshold(atom) for name in atom.free}
    tangled |= {
        n for c, parts in constraints if len(c.free) > 1 or not all(map(_is_threshold, parts)) for n in c.free
    }
    simple = sorted({name for atom in relations for name in atom.free} - tangled)
    loose = [atom for atom in relations if not atom.free or not atom.free <= set(simple)]
    axes = [
        _values_of(n, [a for a in relations if n in a.free], [c for c in support if n in c.free])
        for n in simple
    ]
    axes += map(_either_way, (*loose, *bare))
    if prod(map(len, axes)) > _MOST_OUTCOMES:
        raise Unsupported(f"the events have more than {_MOST_OUTCOMES} joint outcomes")
    outcomes = _distinguishable(axes, probabilities, loose)
    if len(outcomes) > _MOST_CELLS:
        raise Unsupported(f"the joint table has more than {_MOST_CELLS} cells")

    masses = [var(f"mass#{place:02}") for place in range(len(outcomes))]
    total = add(*masses)
    scales = {name: var(f"scale#{name}") for name in sorted(roles.densities)}

    def unconditional(event: Term) -> Term:
        inside = (mass for mass, (_, truths) in zip(masses, outcomes, strict=True) if _holds(event, truths))
        factors = dict.fromkeys(
            scales[a.data] for a in event_atoms(event) if a.op == "var" and a.data in scales
        )
        return Term("named", (mul(*factors, add(*inside) / total),), Term("prob", (event, TRUE)))

    def translated(node: Term) -> Term:
        if node.op != "prob":
            return node
        event, given = node.args
        if given == TRUE:
            return unconditional(event)
        return Term("named", (unconditional(all_of(event, given)) / unconditional(given),), node)

    premises = [*(relation(mass, ">=", 0) for mass in masses), relation(total, ">", 0)]
    premises += (relation(scale, ">", 0) for scale in scales.values())
    premises += _reachable(
        masses, outcomes, loose, [c for c in support if c.free & tangled], random & tangled
    )
    new_claim, *kept = (
        rewrite(each, translated) for each in (claim, *(p for p in stated if p not in support))
    )
    outside = new_claim.free.union(*(each.free for each in kept))
    premises += [*kept, *(support if numbers & outside else ())]
    concrete = [relation(scale, "=", 1) for scale in scales.values()]
    # A name in doubt is random for a proof and constant for a counterexample, so either reading agrees.
    concrete += (
        relation(_in_cell(name, place), "=", _in_cell(name, 0))
        for name in sorted(roles.doubtful)
        for place in range(1, len(masses))
    )
    concrete += (
        relation(_in_cell(name, place), "=", var(name))
        for name in sorted(roles.doubtful & outside)
        for place in range(len(masses))
    )
    cells = [(outcome, mass) for (outcome, _), mass in zip(outcomes, masses, strict=True)]
    return Table(new_claim, premises if masses else [FALSE], concrete, random=frozenset(random), cells=cells)


def _distinguishable(
    axes: list[list[tuple[Term, _Truths]]], probabilities: list[Term], loose: list[Term]
) -> list[tuple[Term, _Truths]]:
    """One outcome of each kind that the probabilities can tell apart; it carries the mass of them all."""
    events = [*loose, *(event for p in probabilities for event in (all_of(*p.args), p.args[1]))]
    found: dict[tuple[bool, ...], tuple[Term, _Truths]] = {}
    for choice in product(*axes):
        truths = {atom: truth for _, part in choice for atom, truth in part.items()}
        found.setdefault(
            tuple(_holds(e, truths) for e in events), (all_of(*(label for label, _ in choice)), truths)
        )
    return list(found.values())


def _in_cell(name: str, place: int) -> Term:
    return var(f"{name}#{place:02}")


def _reachable(
    masses: list[Term],
    outcomes: list[tuple[Term, _Truths]],
    loose: list[Term],
    support: list[Term],
    names: set[str],
) -> Iterator[Term]:
    """A cell with any mass contains an outcome, at which the random variables take some values."""
    for place, (mass, (_, truths)) in enumerate(
        zip(masses, outcomes, strict=True) if loose or support else ()
    ):
        there = all_of(*(atom if truths[atom] else negate(atom) for atom in loose), *support)
        yield any_of(relation(mass, "=", 0), substitute(there, {n: _in_cell(n, place) for n in names}))
