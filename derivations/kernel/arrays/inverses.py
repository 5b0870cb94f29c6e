"""Inverses and determinants of sums of words."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import pairwise
from os.path import commonprefix

from flint import fmpq

from ..session import NotShown, Session
from ..terms import ONE, Term, call, relation
from .coefficients import UNIT, Coefficient, over, times
from .sorts import Dimensions, det, inverse
from .traces import Index, Traces
from .words import Kind, Words, order
from .writing_out import as_term

_MOST_SUMMANDS_FACTORED = 4


class Inverses(Traces):
    def __init__(self, session: Session, taken: Iterable[str]) -> None:
        super().__init__(session, taken)
        self._inverses: list[tuple[Words, Words]] = []
        self._determinants: list[tuple[Words, Term]] = []

    @abstractmethod
    def on_new_determinant(self, atom: Term, matrix: Term) -> None: ...

    def scaled(self, words: Words, factor: Coefficient) -> Words:
        return self.reduced((word, times(factor, each)) for word, each in words.items())

    def multiple(self, words: Words, other: Words) -> Coefficient | None:
        """The number by which the other must be multiplied, if one is found and that one is no number."""
        other = self.reduced(other.items())
        if words.keys() != other.keys() or not any(other):
            return None
        if not self.difference(words, other):
            return UNIT
        lead = max(other, key=order)
        if not self.numbers.has_sign(other[lead], "!="):
            return None
        factor = self.numbers.tidy(over(words[lead], other[lead]))
        return None if self.difference(words, self.scaled(other, factor)) else factor

    def _blocks(self, word: str) -> list[str]:
        """The shortest square words whose product it is."""
        return [word[a:b] for a, b in pairwise((0, *self.square_joints(word), len(word)))] if word else []

    def is_invertible(self, words: Words) -> bool:
        """Whether a square matrix is made of those that are known to be."""
        for known, _ in self._inverses:
            if (factor := self.multiple(words, known)) is not None:
                return self.numbers.has_sign(factor, "!=")
        if len(words) != 1:
            return False
        ((word, factor),) = words.items()
        blocks = self._blocks(word)
        if len(blocks) == 1:
            return (
                len(word) == 1
                and self.letters[word].kind is Kind.INVERSE
                and self.numbers.has_sign(factor, "!=")
            )
        return all(self.is_invertible({each: UNIT}) for each in blocks) and self.numbers.has_sign(
            factor, "!="
        )

    def inverse_of(self, words: Words, size: Term) -> Words:
        """Of a matrix that is invertible throughout the context."""
        if not words:
            raise NotShown
        for known, found in self._inverses:
            if (factor := self.multiple(words, known)) is not None:
                return self.scaled(found, self._reciprocal(factor))
        if len(words) == 1:
            ((word, factor),) = words.items()
            return self.scaled(self._inverse_of_word(word, size), self._reciprocal(factor))
        return self._new_inverse(words, size)

    def _reciprocal(self, nonzero: Coefficient) -> Coefficient:
        if self.numbers.is_zero(nonzero := self.numbers.tidy(nonzero)):
            raise NotShown
        if isinstance(nonzero, Term):
            self.numbers.learn(relation(nonzero, "!=", 0))
        return over(UNIT, nonzero)

    def _inverse_of_word(self, word: str, size: Term) -> Words:
        """If a product of square matrices is invertible, so is each."""
        if len(word) == 1 and self.letters[word].kind is Kind.INVERSE:
            return self.reduced(self.letters[word].detail.items())
        if len(blocks := self._blocks(word)) == 1:
            return self._new_inverse({word: UNIT}, size)
        found = {"": UNIT}
        for block in blocks:
            found = self.product(self.inverse_of({block: UNIT}, size), found)
        return found

    def _new_inverse(self, words: Words, size: Term) -> Words:
        turned = self.transposed(words)
        found = self._inverse_of_diagonal(words, size) or self._sherman_morrison(words, size)
        if not found:
            matrix = self.term_of(words, Dimensions(size, size))
            is_symmetric = not self.difference(words, turned)
            letter = self.new_letter(inverse(matrix), Kind.INVERSE, words, symmetric=is_symmetric)
            self.letters[self.mirrored(letter)].detail = turned
            for side in ((letter + word for word in words), (word + letter for word in words)):
                self.assume_zero({**dict(zip(side, words.values(), strict=True)), "": -UNIT})
            found = {letter: UNIT}
        self._inverses += ((words, found), (turned, self.transposed(found)))
        return self.reduced(found.items())

    def _diagonal_entry(self, words: Words, size: Term) -> tuple[Coefficient, Index] | None:
        if not all(self.letters[letter].kind is Kind.DIAGONAL for word in words for letter in word):
            return None
        index = self.index(size, self.names("".join(words), *words.values()))
        unit = self.unit(*index)
        return self.reduced((self.mirrored(unit) + w + unit, c) for w, c in words.items()).get(
            "", fmpq(0)
        ), index

    def _inverse_of_diagonal(self, words: Words, size: Term) -> Words | None:
        found = self._diagonal_entry(words, size)
        return found and self.diagonal(self._reciprocal(found[0]), found[1])

    def _updated(self, words: Words) -> tuple[Words, Words, Words] | None:
        """An invertible M, a column u and a row v such that the words are M + u @ v."""
        rest, outer = {}, {}
        for word, each in words.items():
            cut = next((cut for cut, letter in enumerate(word) if self.letters[letter].rows == ONE), None)
            if cut is None:
                rest[word] = each
            else:
                outer[word[:cut], word[cut:]] = each
        if not outer or not self.is_invertible(rest):
            return None
        (column, row), pivot = next(iter(outer.items()))
        if not self.numbers.has_sign(pivot, "!="):
            if len(outer) > 1:
                return None
            return rest, {column: pivot}, {row: UNIT}
        u = {left: each for (left, right), each in outer.items() if right == row}
        v = {right: over(each, pivot) for (left, right), each in outer.items() if left == column}
        return None if self.difference(self.difference(words, rest), self.product(u, v)) else (rest, u, v)

    def _sherman_morrison(self, words: Words, size: Term) -> Words | None:
        """inv(M + u @ v) = inv(M) - inv(M) @ u @ v @ inv(M)/(1 + v @ inv(M) @ u), whose divisor is not 0."""
        if not (parts := self._updated(words)):
            return None
        base = self.inverse_of(parts[0], size)
        column, row = self.product(base, parts[1]), self.product(parts[2], base)
        divisor = self.numbers.total([UNIT, *self.product(row, parts[1]).values()])
        return self.difference(base, self.scaled(self.product(column, row), self._reciprocal(divisor)))

    def det_of(self, words: Words, size: Term) -> Coefficient:
        if not words or size == ONE:
            return words.get("", fmpq(0))
        if len(words) > 1:
            return self._determinant(words, size)
        ((word, factor),) = words.items()
        value = _power(factor, size)
        for block in self._blocks(word):
            if len(block) == 1 and self.letters[block].kind is Kind.INVERSE:
                inverted = self.det_of(self.reduced(self.letters[block].detail.items()), size)
                value = times(value, self._reciprocal(inverted))
            else:
                value = times(value, self._determinant({block: UNIT}, size))
        return self.numbers.tidy(value)

    def _determinant(self, words: Words, size: Term) -> Coefficient:
        for known, atom in self._determinants:
            if (factor := self.multiple(words, known)) is not None:
                return times(_power(factor, size), atom)
        matrix = self.term_of(words, Dimensions(size, size))
        atom = self.atom(det(matrix))
        self._determinants += ((words, atom), (self.transposed(words), atom))
        self.on_new_determinant(atom, matrix)
        if self.is_invertible(words):
            self.numbers.learn(relation(atom, "!=", 0))
        for value in self._other_forms(words, size):
            self.equate(atom, value)
        return atom

    def equate(self, left: Coefficient, right: Coefficient) -> None:
        if not self.numbers.is_zero(self.numbers.total([left, -right])):
            self.numbers.learn(relation(as_term(left), "=", as_term(right)))

    def _other_forms(self, words: Words, size: Term) -> Iterator[Coefficient]:
        """Values of a determinant, by det(M + N) = det(M)*det(I + inv(M) @ N) and det(I + U @ V) =
        det(I + V @ U), as the product of a positive diagonal, or as that of a similar matrix.
        """
        if (found := self._diagonal_entry(words, size)) and self.numbers.has_sign(found[0], ">"):
            logs = self.summed({"": self.numbers.tidy(call("log", as_term(found[0])))}, found[1])
            yield call("exp", as_term(logs.get("", fmpq(0))))
        if similar := self._similar(words, size):
            yield self.det_of(similar, size)
        if parts := self._updated(words):
            corner = self.product(parts[2], self.product(self.inverse_of(parts[0], size), parts[1]))
            yield times(self.det_of(parts[0], size), self.numbers.total([UNIT, *corner.values()]))
        elif 1 < len(words) <= _MOST_SUMMANDS_FACTORED:
            for word in ("",) if "" in words else words:
                if self.is_invertible(part := {word: words[word]}):
                    rest = self.product(self.inverse_of(part, size), self.difference(words, part))
                    yield times(self.det_of(part, size), self._shifted(rest, size))

    def _similar(self, words: Words, size: Term) -> Words | None:
        """inv(P) @ M @ P, for the first letter P of M, if that is shorter."""
        first = max(words, key=order)[:1]
        if len(words) < 2 or self.letters[first].columns != size:
            return None
        letter = {first: UNIT}
        undoing = self.inverse_of(letter, size) if self.is_invertible(letter) else self.transposed(letter)
        if self.product(undoing, letter) != {"": UNIT}:
            return None
        found = self.product(self.product(undoing, words), letter)
        return found if sum(map(len, found)) < sum(map(len, words)) else None

    def _shifted(self, words: Words, size: Term) -> Coefficient:
        """det(I + words), with the words rotated to their least form."""
        options = [(words, size)]
        if len(words) == 1 and (word := next(iter(words))):
            options += (({turn: words[word]}, self.letters[turn[0]].rows) for turn in self.turns(word))
        elif shared := commonprefix(list(words)):  # noqa: RUF071 (these are words, not paths)
            rotated = {word[len(shared) :] + shared: each for word, each in words.items()}
            options += [(rotated, self.letters[shared[-1]].columns)] * (
                self.letters[shared[-1]].columns != size
            )
        reduced = [(self.reduced(each.items()), rows) for each, rows in options]
        least, size = min(reduced, key=lambda pair: sorted(map(order, pair[0]), reverse=True))
        return self.det_of(self.added((("", UNIT), *least.items())), size)


def _power(base: Coefficient, size: Term) -> Coefficient:
    return UNIT if base == 1 else as_term(base) ** size
