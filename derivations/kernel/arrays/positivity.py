"""Which matrices are positive definite or semidefinite, by the way in which they are built.

A number counts as a 1 by 1 matrix: it is definite if it is > 0, and semidefinite if it is >= 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum

from ..session import Session
from ..terms import ONE, Term, relation
from .algebra import Algebra
from .coefficients import UNIT, Coefficient, over
from .sorts import SCALAR, dimensions, entry, identity, matmul, transpose
from .words import Kind, Words, order


class Level(IntEnum):
    UNKNOWN = 0
    SEMIDEFINITE = 1
    DEFINITE = 2


def _of_sum(levels: Iterable[Level]) -> Level:
    found = Level.SEMIDEFINITE
    for level in levels:
        if not level:
            return level
        found = max(found, level)
    return found


def _factors(term: Term) -> list[Term]:
    if term.op == "transpose" and term.args[0].op == "matmul":
        return [transpose(each) for each in reversed(_factors(term.args[0]))]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "matmul" else [term]


class Positivity(Algebra):
    """`known` has the matrices of which a premise says it. With `wants_signs`, each number gets its sign."""

    def __init__(self, session: Session, taken: Iterable[str]) -> None:
        super().__init__(session, taken)
        self.known: list[tuple[Words, Level]] = []
        self.wants_signs = False
        self._noted: set[Term] = set()

    def note(self, value: Coefficient, level: Level) -> None:
        if level and isinstance(value, Term):
            self.numbers.learn(relation(value, ">" if level is Level.DEFINITE else ">=", 0))

    def on_number(self, term: Term, value: Coefficient) -> None:
        if self.wants_signs and term.op in ("matmul", "trace", "sum") and term not in self._noted:
            self._noted.add(term)
            self.note(value, self._by_structure(term))

    def on_new_trace(self, atom: Term, word: str) -> None:
        ends = {self.letters[letter].kind for letter in (word[0], word[-1])}
        if self.wants_signs or ends == {Kind.ONES}:
            self.note(atom, self._by_structure(self.atoms[atom.data]))

    def on_new_determinant(self, atom: Term, matrix: Term) -> None:
        self.note(atom, self.level(matrix))

    def level(self, term: Term) -> Level:
        shape = dimensions(term)
        if shape.rows != shape.columns:
            return Level.UNKNOWN
        self.session.spend(2)
        found = self._by_structure(term)
        if found is Level.DEFINITE:
            return found
        words = self.words(term)
        if shape == SCALAR:
            return max(found, self._sign(words[""])) if words else Level.SEMIDEFINITE
        found = max(found, self._by_words(words))
        return Level.DEFINITE if found and self.is_invertible(words) else found

    def _sign(self, value: Coefficient) -> Level:
        if not self.numbers.has_sign(value, ">="):
            return Level.UNKNOWN
        return Level.DEFINITE if self.numbers.has_sign(value, ">") else Level.SEMIDEFINITE

    def _by_structure(self, term: Term) -> Level:
        op, args = term.op, term.args
        if op == "matmul":
            return self._of_product(_factors(term))
        if op == "trace":
            return max(self._of_trace(args[0]))
        if op == "sum":
            found = self.summand(term)
            return self.level(found[0]) if found else Level.UNKNOWN
        if dimensions(term) == SCALAR:
            return Level.UNKNOWN
        if op in ("transpose", "named"):
            return self.level(args[0])
        if op == "array" and args[0].op == "var" and args[0].data in self.values:
            return self.level(self.values[args[0].data])
        if op == "identity":
            return Level.DEFINITE
        if op == "inverse":
            return Level.DEFINITE if self.level(args[0]) else Level.UNKNOWN
        if op == "add":
            return _of_sum(map(self.level, args))
        if op in ("mul", "div"):
            matrix = next(arg for arg in args if dimensions(arg) != SCALAR)
            found_level = self.level(matrix)
            factor = term.with_args(ONE if arg == matrix else arg for arg in args)
            return found_level and min(found_level, self.level(factor))
        if op == "diag":
            return self.level(entry(args[0], self.index(dimensions(term).rows, term.free).variable))
        return Level.UNKNOWN

    def _of_product(self, factors: list[Term]) -> Level:
        """B.T @ S @ B is semidefinite if S is, and definite if S is and B has independent columns."""
        first, *middle, last = factors
        if dimensions(transpose(first)) != dimensions(last):
            return Level.UNKNOWN
        if self.difference(self.words(transpose(first)), self.words(last)):
            return Level.UNKNOWN
        rows, columns = dimensions(last)
        found = self.level(matmul(*middle) if middle else identity(rows))
        if found is not Level.DEFINITE:
            return found
        is_injective = (rows == columns and self.is_invertible(self.words(last))) or self.is_invertible(
            self.words(matmul(first, last))
        )
        return found if is_injective else Level.SEMIDEFINITE

    def _of_trace(self, matrix: Term) -> Iterator[Level]:
        """A trace does not change by rotation, and tr(A @ B) >= 0 if both are semidefinite."""
        factors = _factors(matrix)
        yield self.level(matrix)
        for cut in range(1, len(factors)):
            yield self._of_product(factors[cut:] + factors[:cut])
            if found := self.level(matmul(*factors[:cut])):
                yield min(found, self.level(matmul(*factors[cut:])))

    def _by_words(self, words: Words) -> Level:
        """A multiple of one that is known, and words that are each semidefinite."""
        found = self._each_word(words) or self._around_a_diagonal(words)
        for known, level in self.known if found is not Level.DEFINITE else ():
            known = self.reduced(known.items())
            lead = max(known, key=order, default="")
            if len(known) > 1 and lead and lead in words and self.numbers.has_sign(known[lead], "!="):
                factor = self.numbers.tidy(over(words[lead], known[lead]))
                rest = self.difference(words, self.scaled(known, factor))
                found = max(found, _of_sum((min(level, self._sign(factor)), self._each_word(rest))))
        return found

    def _around_a_diagonal(self, words: Words) -> Level:
        """B.T @ D @ B is semidefinite if the entries of the diagonal matrix D are >= 0."""
        outer = min(words, key=len)[: min(map(len, words)) // 2]
        middles = {word[len(outer) : len(word) - len(outer)]: each for word, each in words.items()}
        if any(
            word != outer + middle + self.mirrored(outer)
            for word, middle in zip(words, middles, strict=False)
        ):
            return Level.UNKNOWN
        if len(middles) < len(words) or not any(middles):
            return Level.UNKNOWN
        found = self._diagonal_entry(middles, self.letters[max(middles, key=len)[0]].rows)
        level = self._sign(found[0]) if found else Level.UNKNOWN
        return min(level, Level.SEMIDEFINITE) if outer else level

    def _each_word(self, words: Words) -> Level:
        return _of_sum(self._of_word(word, each) for word, each in words.items())

    def _of_word(self, word: str, coefficient: Coefficient) -> Level:
        found = Level.UNKNOWN
        for known, level in self.known:
            if (factor := self.multiple({word: coefficient}, known)) is not None:
                found = max(found, min(level, self._sign(factor)))
        own = self._by_structure(self.word_term(word)) if word else Level.DEFINITE
        if own is Level.SEMIDEFINITE and self.is_invertible({word: UNIT}):
            own = Level.DEFINITE
        return max(found, own and min(own, self._sign(coefficient)))
