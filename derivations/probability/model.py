"""What the two translations have in common."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kernel import (
    PROBABILITY_OPS,
    RELATIONS,
    SCOPES,
    ZERO,
    Point,
    Term,
    conditions,
    conjuncts,
    rewrite,
    subterms,
)


class Unsupported(Exception):
    """The claim is meaningful, but has no translation. The message says why."""


class Roles(NamedTuple):
    """What each name is. One that is not `random` is a constant; the other sets lie within that one."""

    random: frozenset[str] = frozenset()
    doubtful: frozenset[str] = frozenset()  # a counterexample must keep these constant
    events: frozenset[str] = frozenset()
    densities: frozenset[str] = frozenset()  # events whose probability may be a density
    independent: tuple[tuple[str, ...], ...] = ()
    # Whether a random name outside P and E is the variable itself, rather than any one of its values.
    is_almost_sure: bool = False


@dataclass
class Model:
    """A claim without probabilities. It holds at all of its points only if the original does in all models.

    Each of its points that also meets `concrete` is a distribution that exists.
    """

    claim: Term
    assumptions: list[Term]
    concrete: list[Term] = field(default_factory=list)
    existing: list[Term] = field(default_factory=list)  # expectations that are taken to be finite
    random: frozenset[str] = frozenset()

    def distribution(self, point: Point) -> dict[str, Term | list[Term]]:
        """The distribution that a point stands for, as closed terms."""
        return {}

    def varies(self, term: Term) -> bool:
        """Whether a part of the claim has different values at different outcomes."""
        return False

    def as_written(self, condition: Term) -> Term | None:
        """A condition on the model in the user's names; None if it is only about the model, and true."""
        return rewrite(rewrite(condition, _without_zeros), _without_guard)


def _without_guard(node: Term) -> Term:
    """An entry of a declared array is guarded by its range, which is a condition of its own."""
    is_guarded = node.op == "cases" and len(node.args) == 2 and node.args[0].op == "apply"
    return node.args[0] if is_guarded else node


def _without_zeros(node: Term) -> Term:
    """A derivative by an entry leaves z[j] + 0*Indicator(j = k) behind."""
    is_idle = (
        node.op == "add" and len(node.args) == 2 and node.args[1].op == "mul" and node.args[1].args[0] == ZERO
    )
    return node.args[0] if is_idle and not conditions(node.args[1]) else node


def event_atoms(event: Term) -> Iterator[Term]:
    """The bare names and the relations that an event is made of."""
    if event.op in ("var", "integer", *RELATIONS):
        yield event
    else:
        for arg in event.args:
            yield from event_atoms(arg)


def bare_names(given: Term) -> frozenset[str]:
    """The names that a condition lists by themselves."""
    return frozenset(part.data for part in conjuncts(given) if part.op == "var")


def symbols_of(term: Term) -> frozenset[str]:
    """Its free variables and its indexed ones."""
    entries = (part for part in subterms(term) if part.op == "apply") if "apply" in term.ops else ()
    return term.free.union(each.data.name for each in entries if each.data.indexed)


def outside_names(term: Term) -> frozenset[str]:
    """The free and the indexed variables that stand outside every probability and expectation."""
    if term.op in PROBABILITY_OPS:
        return frozenset()
    if term.ops.isdisjoint(PROBABILITY_OPS):
        return symbols_of(term)
    scope = SCOPES.get(term.op, 0)
    own = {term.data.name} if term.op == "apply" and term.data.indexed else set()
    inner = (
        outside_names(arg) - {term.data} if i < scope else outside_names(arg)
        for i, arg in enumerate(term.args)
    )
    return frozenset(own).union(*inner)
