"""The members of a chain, each read in as many ways as are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ...errors import InputError
from ...kernel import Term
from ..files.sources import spell
from ..formulas.chains import Member
from ..formulas.reader import Reading, read_member
from ..formulas.vocabulary import Roles, Vocabulary

_MOST_READINGS = 10


class Side:
    def __init__(self, member: Member, vocabulary: Vocabulary, near: Roles) -> None:
        self.member, self.vocabulary, self.near = member, vocabulary, near
        self.source = spell(member.tokens)
        self.problem = "" if member.tokens else "a side of this relation is missing"
        self._readings: dict[frozenset[str], Reading | None] = {}
        self.usual = self.read(frozenset())

    def read(self, taken: frozenset[str]) -> Reading | None:
        if taken and self.usual and taken.isdisjoint(self.usual.alternatives):
            return self.usual
        if taken not in self._readings:
            try:
                if self.member.has_dots:
                    raise InputError("an expression with dots is not read")
                self._readings[taken] = read_member(self.source, self.vocabulary, self.near, taken)
            except InputError as error:
                self._readings[taken] = None
                self.problem = self.problem or ("" if taken else error.message)
        return self._readings[taken]

    @property
    def term(self) -> Term:
        assert self.usual
        return self.usual.term

    @cached_property
    def letters(self) -> frozenset[str]:
        roles = Roles()
        roles.note(f"{self.source}+")
        return frozenset(key.rstrip("_") for key in roles.variables)


class Link(NamedTuple):
    left: Side
    op: str
    right: Side

    @property
    def term(self) -> Term:
        return Term(self.op, (self.left.term, self.right.term))

    @property
    def decimals(self) -> dict[Term, fmpq]:
        return {
            key: unit
            for side in (self.left, self.right)
            if side.usual
            for key, unit in side.usual.decimals.items()
        }

    def readings(self) -> Iterator[tuple[tuple[str, ...], Term, Term]]:
        """The alternatives taken and the two sides, the likeliest reading first."""
        usual = [side.usual for side in (self.left, self.right) if side.usual]
        options = list(dict.fromkeys(each for reading in usual for each in reading.alternatives))
        alike = [(), *((each,) for each in options), *combinations(options[:4], 2)]
        choices = [(taken, taken) for taken in alike[:_MOST_READINGS]]
        for each in [each for each in options if "reaches" in each or "elsewhere" in each][:2]:
            choices += [((each,), ()), ((), (each,))]  # the two sides may be set out differently
        seen = set()
        for on_left, on_right in choices:
            left, right = self.left.read(frozenset(on_left)), self.right.read(frozenset(on_right))
            taken = on_left or on_right
            if left and right and (left.term, right.term) not in seen:
                seen.add((left.term, right.term))
                yield taken, left.term, right.term
