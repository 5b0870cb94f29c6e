"""Sums of words in letters that do not commute, and rewriting by equations between them.

A word is a string with one character for each letter. The empty word is an identity matrix or the number 1.
Words are ordered by length and then by their characters, so a newer letter is the first to be rewritten.
"""

from __future__ import annotations

import heapq
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..session import Session, TooLarge
from ..terms import ONE, Term, relation
from .coefficients import UNIT, Coefficient, Coefficients, over, times
from .sorts import dimensions, transpose
from .writing_out import as_term

Words = dict[str, Coefficient]

_LONGEST_WORD, _MOST_WORDS = 64, 4000


class Kind(Enum):
    PLAIN = auto()
    ONES = auto()
    BASIS = auto()  # its detail is the index
    DIAGONAL = auto()  # its detail is an index, and the factors of the entry at that index
    INVERSE = auto()  # its detail is the words that it inverts


@dataclass
class Letter:
    """`term` is its value. `mirror` is the letter of its transpose."""

    term: Term
    rows: Term
    columns: Term
    kind: Kind
    detail: Any
    mirror: str


def order(word: str) -> tuple[int, str]:
    return len(word), word


class Rewriter(ABC):
    """Each rule, and each rewriting, is an equation that holds throughout the context."""

    def __init__(self, session: Session) -> None:
        self.session, self.numbers = session, Coefficients(session)
        self.letters: dict[str, Letter] = {}
        self.rules: dict[str, Words] = {}
        self.unused: list[Words] = []  # these are 0, but their first coefficient may be 0 too
        self._normal: dict[str, Words] = {}
        self._overlaps: list[tuple[int, str, str, int]] = []

    @abstractmethod
    def merged(self, left: str, right: str) -> Words | None:
        """The product of two letters, if it is simpler than their word."""

    @abstractmethod
    def closed(self, word: str) -> Coefficient:
        """The trace of a word that is not empty."""

    def forget(self) -> None:
        """Drop what a new rule could rewrite further."""
        self._normal.clear()

    def new_letter(
        self, term: Term, kind: Kind = Kind.PLAIN, detail: Any = None, *, symmetric: bool = False
    ) -> str:
        rows, columns = dimensions(term)
        own = chr(len(self.letters))
        mirror = own if symmetric else chr(len(self.letters) + 1)
        self.letters[mirror] = Letter(transpose(term), columns, rows, kind, detail, own)
        self.letters[own] = Letter(term, rows, columns, kind, detail, mirror)
        return own

    def mirrored(self, word: str) -> str:
        return "".join([self.letters[letter].mirror for letter in reversed(word)])

    def added(self, summands: Iterable[tuple[str, Coefficient]]) -> Words:
        gathered: dict[str, list[Coefficient]] = {}
        for word, coefficient in summands:
            gathered.setdefault(word, []).append(coefficient)
        if len(gathered) > _MOST_WORDS:
            self.session.remark("a product of matrices is too large to expand")
            raise TooLarge
        totals = ((word, self.numbers.total(each)) for word, each in gathered.items())
        return {word: total for word, total in totals if not self.numbers.is_zero(total)}

    def reduced(self, summands: Iterable[tuple[str, Coefficient]]) -> Words:
        """The normal form of a sum of multiples of any words."""
        return self.added(
            (new, times(coefficient, factor))
            for word, coefficient in summands
            for new, factor in self.normal(word).items()
        )

    def product(self, left: Words, right: Words) -> Words:
        self.session.spend(len(left) * len(right))
        return self.reduced((u + v, times(a, b)) for u, a in left.items() for v, b in right.items())

    def transposed(self, words: Words) -> Words:
        return self.reduced((self.mirrored(word), coefficient) for word, coefficient in words.items())

    def difference(self, left: Words, right: Words) -> Words:
        return self.reduced((*left.items(), *((word, -each) for word, each in right.items())))

    def normal(self, word: str) -> Words:
        found = self._normal.get(word)
        if found is None:
            if len(word) > _LONGEST_WORD:
                self.session.remark("a product of matrices is too long")
                raise TooLarge
            self.session.spend(2 + len(self.rules) // 8)
            step = self._without_number(word)
            step = self.rewritten(word) if step is None else step
            found = self._normal[word] = {word: UNIT} if step is None else self.reduced(step.items())
        return found

    def _without_number(self, word: str) -> Words | None:
        """A row, then matrices, then a column, make a number, which commutes with all."""
        start = None
        for place, letter in enumerate(word):
            if self.letters[letter].rows == ONE:
                start = place
            if start is not None and self.letters[letter].columns == ONE:
                return {word[:start] + word[place + 1 :]: self.closed(word[start : place + 1])}
        return None

    def rewritten(self, word: str) -> Words | None:
        """The word after one step, if there is one."""
        for lead, rest in self.rules.items():
            if (start := word.find(lead)) >= 0:
                return _within(word, start, len(lead), rest)
        for start in range(len(word) - 1):
            if (simpler := self.merged(word[start], word[start + 1])) is not None:
                return _within(word, start, 2, simpler)
        return None

    def assume_zero(self, words: Words) -> None:
        pending = [words, {self.mirrored(word): each for word, each in words.items()}]
        while pending:
            pending += self._add_rule(self.reduced(pending.pop(0).items()))

    def _add_rule(self, zero: Words) -> list[Words]:
        """Returns the equations that must be looked at again, or that follow."""
        if not zero:
            return []
        lead = max(zero, key=order)
        if not lead:
            self.numbers.learn(relation(as_term(zero[lead]), "=", 0))
            return []
        if not self.numbers.has_sign(zero[lead], "!="):
            self.unused.append(zero)
            return []
        rest = self.added((word, -over(each, zero[lead])) for word, each in zero.items() if word != lead)
        covered = [{**self.rules.pop(old), old: -UNIT} for old in list(self.rules) if lead in old]
        self.rules[lead] = rest
        self.forget()
        for other in self.rules:
            for first, second in {(lead, other): 0, (other, lead): 0}:
                for shared in range(1, min(len(first), len(second))):
                    if first.endswith(second[:shared]):
                        heapq.heappush(self._overlaps, (len(first + second) - shared, first, second, shared))
        if list(rest) == [""] and self.numbers.has_sign(rest[""], "!="):  # a one-sided inverse is two-sided
            covered += ({lead[cut:] + lead[:cut]: -UNIT, **rest} for cut in self.square_joints(lead))
        return covered

    def square_joints(self, word: str) -> Iterator[int]:
        """The places at which a square word falls into two square ones."""
        size = self.letters[word[0]].rows
        return (cut for cut in range(1, len(word)) if self.letters[word[cut]].rows == size)

    def complete(self, longest: int, most: int) -> None:
        """Where two rules apply to one short word, the two results are equal. That is a further rule."""
        while most and self._overlaps and self._overlaps[0][0] <= longest:
            _, first, second, shared = heapq.heappop(self._overlaps)
            if first in self.rules and second in self.rules:
                word, most = first + second[shared:], most - 1
                left = _within(word, 0, len(first), self.rules[first])
                right = _within(word, len(first) - shared, len(second), self.rules[second])
                self.assume_zero(self.difference(left, right))


def _within(word: str, start: int, length: int, middle: Words) -> Words:
    return {word[:start] + part + word[start + length :]: each for part, each in middle.items()}
