"""What the rewritings of the normal form may ask of the normaliser that calls them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Protocol

from flint import fmpq

from .propositions import Proposition
from .ring import Ratio, Restart, Ring
from .signs import Signs
from .terms import Term

# Pairs of a term and an irreducible fold (or 1), whose products add up to a sum, or multiply to a product.
Parts = list[tuple[Term, Term]]


@dataclass
class Choices:
    """What survives a restart of the ring."""

    solved: dict[str, Term] = field(default_factory=dict)  # variables that an equation determines
    units: dict[Hashable, list[tuple[fmpq, fmpq]]] = field(default_factory=dict)
    shifts: dict[Hashable, fmpq] = field(default_factory=dict)

    def unit(self, family: Hashable, coefficient: fmpq, most: int) -> fmpq:
        """A number of which the coefficient is a small multiple, shared within the family where it can be."""
        size = abs(coefficient)
        units = self.units.setdefault(family, [])
        for place, (unit, largest) in enumerate(units):
            finer, largest = unit.gcd(size), max(largest, size)
            if largest / finer <= most:
                units[place] = finer, largest
                if finer != unit:
                    raise Restart
                return unit
        units.append((size, size))
        return size


class Form(Protocol):
    ring: Ring
    signs: Signs
    choices: Choices
    constrained: frozenset[str]
    summands: Callable[[Term], Parts]

    def ratio(self, term: Term) -> Ratio: ...

    def primitive(self, name: str, argument: Ratio) -> Ratio: ...

    def proposition(self, formula: Term) -> Proposition: ...
