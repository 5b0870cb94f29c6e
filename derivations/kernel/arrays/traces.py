"""Numbers made of words: traces, entries and sums over an index. A variable, an atom, stands for each.

An entry is e_i.T @ A @ e_j, and the sum over i of g(i)*e_i @ e_i.T is a diagonal letter. So a sum over an
index becomes a product of matrices.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from ..normal_form import canonical
from ..session import Session
from ..terms import ONE, Term, add, all_of, fresh_name, is_integer, mul, relation, substitute, var
from .coefficients import UNIT, Coefficient, times
from .sorts import Dimensions, basis, diag, identity, matmul, ones, total, trace, zeros
from .words import Kind, Rewriter, Words, order
from .writing_out import as_term

Factors = tuple[Term, ...]


class Index(NamedTuple):
    """A variable of which only its range is known. What is shown of it holds for all of 1, ..., size."""

    variable: Term
    size: Term

    @property
    def name(self) -> str:
        return str(self.variable.data)


def within(index: Term, size: Term) -> Term:
    return all_of(is_integer(index), relation(1, "<=", index), relation(index, "<=", size))


class Traces(Rewriter):
    """`atoms` has the value of each atom, and `atom_words` the word of each that is a trace."""

    def __init__(self, session: Session, taken: Iterable[str]) -> None:
        super().__init__(session)
        self.taken = set(taken)
        self.atoms: dict[str, Term] = {}
        self.atom_words: dict[str, str] = {}
        self.indices: list[Index] = []
        self._atom_by_key: dict[Hashable, Term] = {}
        self._letter_by_key: dict[Hashable, str] = {}
        self._closed: dict[str, Coefficient] = {}
        self._opened: dict[str, Words] = {}

    @abstractmethod
    def number(self, term: Term) -> Coefficient:
        """The normal form of a term of shape 1 by 1."""

    @abstractmethod
    def on_new_trace(self, atom: Term, word: str) -> None: ...

    def forget(self) -> None:
        super().forget()
        self._closed.clear()
        self._opened.clear()

    def fresh(self, stem: str) -> Term:
        self.taken.add(name := fresh_name(stem, self.taken))
        return var(name)

    def atom(self, value: Term, key: Hashable = None) -> Term:
        key = key or canonical(value)
        if key not in self._atom_by_key:
            self._atom_by_key[key] = self.fresh(f"t#{len(self.atoms) + 1}")
            self.atoms[self._atom_by_key[key].data] = value
        return self._atom_by_key[key]

    def letter(self, value: Term, kind: Kind = Kind.PLAIN, detail: object = None) -> str:
        key = detail if kind is Kind.DIAGONAL else canonical(value)
        if key not in self._letter_by_key:
            self._letter_by_key[key] = self.new_letter(value, kind, detail, symmetric=kind is Kind.DIAGONAL)
        return self._letter_by_key[key]

    def unit(self, index: Term, size: Term) -> str:
        return self.letter(basis(index, size), Kind.BASIS, index)

    def index(self, size: Term, taken: Iterable[str] = ()) -> Index:
        """The first index of this size that is not taken. The size is at least 1."""
        for index in self.indices:
            if index.size == size and index.name not in taken:
                return index
        self.indices.append(index := Index(self.fresh(f"i#{len(self.indices) + 1}"), size))
        self.numbers.learn(within(*index))
        return index

    def expanded(self, value: Coefficient) -> Term:
        return substitute(as_term(value), self.atoms)

    def word_term(self, word: str) -> Term:
        return matmul(*(self.letters[letter].term for letter in word))

    def term_of(self, words: Words, shape: Dimensions) -> Term:
        def summand(word: str) -> Term:
            matrix = self.word_term(word) if word else identity(shape.rows)
            return matrix if words[word] == 1 else self.expanded(words[word]) * matrix

        return add(*map(summand, sorted(words, key=order))) if words else zeros(shape)

    def names(self, word: str = "", *values: Coefficient) -> set[str]:
        """The variables on which a word and some numbers depend."""
        found = {name for letter in word for name in self.letters[letter].term.free}
        for name in (name for value in values if isinstance(value, Term) for name in value.free):
            found |= self.atoms[name].free if name in self.atoms else {name}
        return found

    def trace_of(self, words: Words, size: Term) -> Coefficient:
        parts = [times(each, self._trace(word) if word else size) for word, each in words.items()]
        return self.numbers.total(parts) if parts else fmpq(0)

    def _trace(self, word: str) -> Coefficient:
        word = self._from_its_row(word)
        return self.value_of(word) if self.letters[word[0]].rows == ONE else self.closed(word)

    def value_of(self, word: str) -> Coefficient:
        """Of a word of shape 1 by 1."""
        return self.normal(word).get("", fmpq(0))

    def _from_its_row(self, word: str) -> str:
        cut = next((cut for cut, letter in enumerate(word) if self.letters[letter].rows == ONE), 0)
        return word[cut:] + word[:cut]

    def turns(self, word: str) -> Iterator[str]:
        """The words with the same trace, by rotation and transposition."""
        for each in (word, self.mirrored(word)):
            yield from (each[cut:] + each[:cut] for cut in range(len(each)))

    def opened(self, word: str) -> Words:
        """Rewritten, with no number taken out."""
        if word not in self._opened:
            self.session.spend(1 + len(self.rules) // 8)
            step = self.rewritten(word)
            self._opened[word] = (
                {word: UNIT}
                if step is None
                else self.added(
                    (w, times(a, b)) for each, a in step.items() for w, b in self.opened(each).items()
                )
            )
        return self._opened[word]

    def closed(self, word: str) -> Coefficient:
        if word not in self._closed:
            value = self._least_trace(word)
            self._closed[word] = value
        return self._closed[word]

    def _least_trace(self, word: str) -> Coefficient:
        for turn in self.turns(word):
            words = self.opened(turn)
            is_rewritten = turn == word and word not in words
            if is_rewritten or all(order(self._from_its_row(each)) < order(word) for each in words):
                return self.trace_of(words, self.letters[turn[0]].rows)
            if list(words.values()) == [-UNIT] and next(iter(words)) in self.turns(word):
                return fmpq(0)  # it is its own negative
        kinds = [self.letters[letter].kind for letter in word]
        size = self.letters[word[0]].columns
        if kinds == [Kind.DIAGONAL]:
            column = self.letter(ones(size), Kind.ONES)
            return self.value_of(self.mirrored(column) + word + column)
        if len(word) == 2 and {Kind.ONES, Kind.BASIS}.issuperset(kinds):
            if Kind.ONES in kinds:
                return UNIT if Kind.BASIS in kinds else self.numbers.tidy(size)
            i, j = (self.letters[letter].detail for letter in word)
            if i == j or self.numbers.entails(relation(i, "!=", j), 0):
                return fmpq(int(i == j))
        is_number = self.letters[word[0]].rows == ONE
        value = self.word_term(word) if is_number else trace(self.word_term(word))
        atom = self.atom(value, self._network(word) if is_number and Kind.DIAGONAL in kinds else word)
        if atom.data not in self.atom_words:
            self.atom_words[atom.data] = word
            self.on_new_trace(atom, word)
        return atom

    def _network(self, word: str) -> Hashable:
        """u.T @ diag(g) @ v is the sum of u*g*v, whichever of the three stands on the diagonal."""

        def reading(word: str) -> Hashable:
            places = [p for p, letter in enumerate(word) if self.letters[letter].kind is Kind.DIAGONAL]
            first, last = places[0], places[-1]
            ends: list[tuple[Coefficient, Index]] = []
            for end, place in ((word[:first], first), (self.mirrored(word[last + 1 :]), last)):
                index = self.index(self.letters[word[place]].rows, self.names(word))
                weight = self.entry_of(word[place], index.variable) if not ends or first < last else UNIT
                ends.append((times(self.value_of(end + self.unit(*index)), weight), index))
            if first == last:
                ends = [(times(ends[0][0], ends[1][0]), ends[0][1])]
            summands = tuple(
                (index, frozenset(self._split(self.numbers.tidy(g), index))) for g, index in ends
            )
            return summands, frozenset(self.opened(word[first + 1 : last]).items())

        return frozenset((reading(word), reading(self.mirrored(word))))

    def _split(self, value: Coefficient, index: Index) -> list[tuple[Coefficient, Factors]]:
        return self.numbers.monomials(value, lambda part: index.name in self.names("", part))

    def entry_of(self, diagonal: str, at: Term) -> Coefficient:
        index, factors = self.letters[diagonal].detail
        entry = mul(*factors)
        return entry if at == index.variable else self._moved(entry, index, at)

    def _moved(self, value: Coefficient, index: Index, at: Term) -> Coefficient:
        return self.number(substitute(self.expanded(value), {index.name: self.expanded(at)}))

    def diagonal(self, value: Coefficient, index: Index) -> Words:
        """The diagonal matrix that has this value at the index."""
        return self.added(
            (word, times(outside, each))
            for outside, factors in self._split(self.numbers.tidy(value), index)
            for word, each in self._diagonal(factors, index).items()
        )

    def _diagonal(self, factors: Factors, index: Index) -> Words:
        if not factors:
            return {"": UNIT}
        first = self.index(index.size, self.names("", *factors) - {index.name})
        if first != index:
            return self.diagonal(self._moved(mul(*factors), index, first.variable), first)
        entries = total(index.name, index.size, self.expanded(mul(*factors)) * basis(*index))
        return {self.letter(diag(entries), Kind.DIAGONAL, (index, factors)): UNIT}

    def merged(self, left: str, right: str) -> Words | None:
        kinds = self.letters[left].kind, self.letters[right].kind
        if Kind.DIAGONAL not in kinds:
            return None
        diagonal, other = (left, right) if kinds[0] is Kind.DIAGONAL else (right, left)
        if self.letters[other].kind is Kind.DIAGONAL:
            index = self.index(self.letters[left].rows, self.names(left + right))
            return self.diagonal(
                times(*(self.entry_of(each, index.variable) for each in (left, right))), index
            )
        if self.letters[other].kind is Kind.BASIS:
            return {other: self.entry_of(diagonal, self.letters[other].detail)}
        index, factors = self.letters[diagonal].detail
        if self.letters[other].kind is not Kind.ONES or not self._columns(factors, index):
            return None
        vector = self._vector(factors, index)
        return vector if other == right else {self.mirrored(word): each for word, each in vector.items()}

    def _around(self, factor: Term, index: Index) -> tuple[bool, str, bool] | None:
        """For an atom such as e_i.T @ M @ e_i: whether e_i is on its left, M, and whether on its right."""
        word, unit = self.atom_words.get(factor.data, "") if factor.op == "var" else "", self.unit(*index)
        left, right = word.startswith(self.mirrored(unit)), word.endswith(unit)
        middle = word[left : len(word) - right]
        return (left, middle, right) if (left or right) and index.name not in self.names(middle) else None

    def _columns(self, factors: Factors, index: Index) -> list[tuple[str, int]]:
        """The vectors of which a factor is the entry, each with that factor's place. The last is the best."""
        found = [
            (around[1] if around[0] else self.mirrored(around[1]), place)
            for place, factor in enumerate(factors)
            if (around := self._around(factor, index)) and around[0] != around[2]
        ]
        return sorted(
            found,
            key=lambda pair: (any(self.letters[c].kind is Kind.DIAGONAL for c in pair[0]), order(pair[0])),
        )

    def _vector(self, factors: Factors, index: Index) -> Words:
        """The vector whose entry at the index is the product of the factors."""
        columns = self._columns(factors, index)
        column, place = columns[-1] if columns else (self.letter(ones(index.size), Kind.ONES), len(factors))
        rest = self._diagonal(factors[:place] + factors[place + 1 :], index)
        return {word + column: each for word, each in rest.items()}

    def _total(self, factors: Factors, index: Index) -> Coefficient:
        for place, factor in enumerate(factors):
            if (around := self._around(factor, index)) and around[0] and around[2]:
                rest = self._diagonal(factors[:place] + factors[place + 1 :], index)
                return self.trace_of(self.product({around[1]: UNIT}, rest), index.size)
            word = self.atom_words.get(factor.data, "") if factor.op == "var" else ""
            moving = [self.letters[letter] for letter in word if index.name in self.names(letter)]
            if moving and all(
                each.kind is Kind.PLAIN and ONE not in (each.rows, each.columns) for each in moving
            ):
                inside = self._summed(word, factors[:place] + factors[place + 1 :], index)
                return self.trace_of(inside, self.letters[word[0]].rows)
        columns = self._columns(factors, index)
        column, place = columns[-1] if columns else (self.letter(ones(index.size), Kind.ONES), len(factors))
        rest = self._vector(factors[:place] + factors[place + 1 :], index)
        return self.product({self.mirrored(column): UNIT}, rest).get("", fmpq(0))

    def summed(self, words: Words, index: Index) -> Words:
        """The sum over all values of the index."""
        return self.reduced(
            (new, times(outside, each))
            for word, coefficient in words.items()
            for outside, factors in self._split(coefficient, index)
            for new, each in self._summed(word, factors, index).items()
        )

    def _summed(self, word: str, factors: Factors, index: Index) -> Words:
        places = [place for place, letter in enumerate(word) if index.name in self.letters[letter].term.free]
        if not places:
            return {word: self._total(factors, index)}
        start, end, unit = places[0], places[-1] + 1, self.unit(*index)
        if word[start:end] == unit + self.mirrored(unit):
            middle = self._diagonal(factors, index)
        elif word[start:end] == unit:
            middle = self._vector(factors, index)
        elif word[start:end] == self.mirrored(unit):
            middle = {self.mirrored(part): each for part, each in self._vector(factors, index).items()}
        else:
            middle = {self._series(word[start:end], factors, index): UNIT}
        return {word[:start] + part + word[end:]: each for part, each in middle.items()}

    def _series(self, word: str, factors: Factors, index: Index) -> str:
        """A letter for a sum that is no product."""
        turned = self.opened(self.mirrored(word))
        if len(turned) == 1 and turned[other := next(iter(turned))] == 1 and order(other) < order(word):
            return self.mirrored(self._series(other, factors, index))
        body = mul(self.expanded(mul(*factors)), self.word_term(word))
        letter = self.letter(total(index.name, index.size, body))
        if turned == {word: UNIT} and self.mirrored(letter) not in self.rules:
            self.assume_zero({letter: UNIT, self.mirrored(letter): -UNIT})
        return letter
