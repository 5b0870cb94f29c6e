"""The members of a chain, each read in as many ways as are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from itertools import combinations
from typing import Any, NamedTuple

from flint import fmpq

from ....errors import InputError
from ....kernel import Term
from ...files.sources import spell
from ...formulas.chains import Member
from ...formulas.reader import Reading, read_member, unknown_commands
from ...formulas.vocabulary import Roles, Vocabulary

_MOST_READINGS = 7


class Side:
    def __init__(self, member: Member, vocabulary: Vocabulary, near: Roles) -> None:
        self.member, self.vocabulary, self.near = member, vocabulary, near
        self.source = spell(member.tokens)
        self.problem = "" if member.tokens else "a side of this relation is missing"
        self._readings: dict[frozenset[str], Reading | None] = {}
        self.usual: Reading | None = None
        self.usual = self.read(frozenset())

    def read(self, taken: frozenset[str]) -> Reading | None:
        if self.usual and taken.isdisjoint(self.usual.alternatives):
            return self.usual
        if taken not in self._readings:
            try:
                self._readings[taken] = read_member(self.source, self.vocabulary, self.near, taken)
            except InputError as error:
                self._readings[taken] = None
                self.problem = self.problem or ("" if taken else error.message)
        return self._readings[taken]

    def reading_as(self, term: Term) -> Side:
        side = copy(self)
        side.usual = Reading(term, (), self.usual.decimals if self.usual else {})
        return side

    @property
    def term(self) -> Term:
        assert self.usual
        return self.usual.term

    @property
    def is_set(self) -> bool:
        text = self.source.strip()
        return (
            text.startswith(r"\{") and text.endswith(r"\}") and (not self.usual or self.term.op == "opaque")
        )

    @property
    def is_opaque(self) -> bool:
        """Whether it was not read, or has dots that stand for more than a list."""
        return not self.usual or (
            self.member.has_dots and self.term.op in ("add", "opaque") and "opaque" in self.term.ops
        )

    @property
    def unknown(self) -> tuple[str, ...]:
        return () if self.usual else unknown_commands([token.text for token in self.member.tokens])


class Link(NamedTuple):
    left: Side
    op: str
    right: Side
    data: Any = None

    @property
    def term(self) -> Term:
        return Term(self.op, (self.left.term, self.right.term), self.data)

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
