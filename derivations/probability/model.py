"""What the two translations have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..kernel import PROBABILITY_OPS, RELATIONS, Point, Term, subterms

_NAMES_OF_DATA = ("x", "y", "z", "eps", "epsilon", "varepsilon")


class Unsupported(Exception):
    """The claim is meaningful, but has no translation. The message says why."""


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


def event_atoms(event: Term) -> Iterator[Term]:
    """The bare names and the relations that an event is made of."""
    if event.op in ("var", "integer", *RELATIONS):
        yield event
    else:
        for arg in event.args:
            yield from event_atoms(arg)


def outside_names(term: Term) -> frozenset[str]:
    """The free names that stand outside every probability and expectation."""
    if term.op in PROBABILITY_OPS:
        return frozenset()
    if term.ops.isdisjoint(PROBABILITY_OPS):
        return term.free
    return term.free & frozenset().union(*map(outside_names, term.args))


def names_in_order(term: Term) -> list[str]:
    return [part.data for part in subterms(term) if part.op == "var" and part.data in term.free]


def looks_like_data(name: str) -> bool:
    """Features, labels and noise are often random although they are written in lower case."""
    return name.partition("_")[0].rstrip("0123456789") in _NAMES_OF_DATA


def random_in_events(probabilities: Sequence[Term], outside: frozenset[str]) -> tuple[set[str], set[str]]:
    """In each relation, the capitalised names are random; if it has none, its first name is.

    A name of data comes first, and one in `outside` last. Any other name in a relation without capitals could
    be random or constant, and so could a name of data beside a capital, unless that is its own, as in X = x.
    Returns the names that may be random, and those of them that are in doubt.
    """
    found: set[str] = set()
    unclear: set[str] = set()
    atoms = [
        atom for probability in probabilities for event in probability.args for atom in event_atoms(event)
    ]
    for atom in sorted(atoms, key=lambda each: len(each.free)):
        names = sorted(names_in_order(atom), key=lambda name: (name in outside, not looks_like_data(name)))
        capitalised = [name for name in names if name[0].isupper()]
        found.update(capitalised or ([] if found.intersection(names) else names[:1]))
        unclear.update(
            name
            for name in atom.free - outside
            if not capitalised or (looks_like_data(name) and name.capitalize() not in capitalised)
        )
    return found | unclear, unclear - found


def check_events(probabilities: Sequence[Term], numeric: Iterable[Term]) -> None:
    """Raise InputError if a bare name of an event is a number in another event, or in one of these terms."""
    atoms = [atom for each in probabilities for event in each.args for atom in event_atoms(event)]
    terms = (*numeric, *(atom for atom in atoms if atom.op != "var"))
    for atom in atoms:
        if atom.op == "var" and any(atom.data in term.free for term in terms):
            raise InputError(
                f"{atom.data} is used both as an event and as a number; "
                f"write the value that is meant, as in P({atom.data}=1)"
            )


def random_through(assumptions: Sequence[Term], claim: Term, random: set[str]) -> tuple[set[str], set[str]]:
    """The names that only assumptions without P or E mention, and tie to a random one: Z, given X = Z + 1.

    The capitalised ones are random. Other ones are constant beside a capital, and otherwise could be either.
    Returns the random names and those in doubt.
    """
    plain = [part for part in assumptions if part.ops.isdisjoint(PROBABILITY_OPS)]
    placed = claim.free.union(*(part.free for part in assumptions if part not in plain))
    found = set(random)
    while new := {
        name
        for part in plain
        if (tied := part.free & found)
        for name in part.free - placed - found
        if name[0].isupper() or not any(other[0].isupper() for other in tied)
    }:
        found |= new
    return found, {name for name in found - random if not name[0].isupper()}


def possible_densities(probabilities: Sequence[Term]) -> set[str]:
    """Bare lower-case names that are never negated or put in a union: P(x) may then be a density."""
    bare: set[str] = set()
    events: set[str] = set()

    def visit(event: Term, plain: bool) -> None:
        if event.op == "var":
            (bare if plain and not event.data[0].isupper() else events).add(event.data)
        elif event.op not in RELATIONS and event.op != "integer":
            for arg in event.args:
                visit(arg, plain and event.op == "and")

    for probability in probabilities:
        for event in probability.args:
            visit(event, True)
    return bare - events
