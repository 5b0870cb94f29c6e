"""The algebra of a context: its premises as values, rules, definite matrices and facts about the atoms.

A premise that cannot be used is left out, which only weakens what can be proved.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from ..context import Context, context_of
from ..definedness import conditions, index_range, is_finite_fold
from ..session import NotShown
from ..terms import (
    ONE,
    ZERO,
    Term,
    conjuncts,
    indicator,
    is_integer,
    relation,
    substitute,
    subterms,
    var,
)
from .algebra import is_plain
from .coefficients import UNIT, Coefficient
from .positivity import Level, Positivity
from .sorts import (
    SCALAR,
    Dimensions,
    basis,
    dimensions,
    entry,
    has_arrays,
    matmul,
    name_of,
    sizes_in,
    sorts_of,
    total,
    transpose,
)
from .traces import Index
from .words import Kind, Words

_MOST_CANCELLED = 3


def _symbols(term: Term) -> set[str]:
    return {*term.free, *(name_of(part) for part in subterms(term) if part.op == "apply")}


def _is_nonzero_det(formula: Term) -> bool:
    return formula.op in ("!=", ">", "<") and formula.args[0].op == "det" and formula.args[1] == ZERO


class Theory(Positivity):
    """It is built afresh for the `terms` that it will be asked about, so that its answers can be repeated."""

    def __init__(self, context: Context, terms: Sequence[Term], *, wants_signs: bool) -> None:
        everything = (*context.premises, *terms)
        super().__init__(context.session, sorts_of(everything))
        self.context, self.wants_signs, self.sizes = context, wants_signs, sizes_in(everything)
        self._true = set(context.premises)
        for premise in context.premises:
            if is_plain(premise) and premise.op != "forall":
                self.numbers.learn(premise)
        for size in self.sizes:
            if not (
                is_plain(size) and all(map(self.numbers.shows, (is_integer(size), relation(size, ">=", 1))))
            ):
                raise NotShown
        self._find_ranges(everything)
        stated = [premise for premise in context.premises if not is_plain(premise) and premise.op != "forall"]
        instances = list(self._instances(terms))
        self._true.update(each for each, _ in instances)
        pending = [pair for pair in (*((each, ()) for each in stated), *instances) if not self._define(*pair)]
        self._wants_dets = any("det" in term.ops for term in terms)
        for premise, indices in sorted(pending, key=lambda pair: _precedence(pair[0])):
            with suppress(NotShown):
                self._assume(premise, indices[0] if len(indices) == 1 else None)

    def _find_ranges(self, terms: Sequence[Term]) -> None:
        folds = (part for term in terms if "sum" in term.ops for part in subterms(term) if part.op == "sum")
        self._axes = list(self.sizes)
        for fold in folds:
            size = fold.args[2]
            is_fixed = is_finite_fold(fold) and is_plain(size) and size.free <= self.numbers.free
            if (
                is_fixed
                and fold.args[1] == ONE
                and size != ONE
                and self.numbers.shows(relation(size, ">=", 1), 0)
            ):
                if (size.op == "num" and size not in self.sizes) or not self.numbers.shows(
                    is_integer(size), 0
                ):
                    continue
                self._axes += [size] * (size not in self._axes)
                for part in subterms(fold.args[0]):
                    if part.op == "apply" and part.args[-1] == var(fold.data):
                        self.ranges.setdefault(name_of(part), size)

    def _instances(self, terms: Sequence[Term]) -> Iterator[tuple[Term, tuple[Index, ...]]]:
        """Universal premises at the indices in use. Those are listed, if nothing is known of any of them."""
        pending: list[tuple[Term, tuple[Term, ...]]] = [
            (premise, ()) for premise in self.context.premises if premise.op == "forall"
        ]
        if not pending:
            return
        firsts = [self.index(size) for size in self._axes]
        generic = {index.variable: index for index in firsts}
        if any(_has_nested_indices(term) for term in (*terms, *self.context.premises)):
            generic |= {(other := self.index(each.size, [each.name])).variable: other for each in firsts}
        places = dict.fromkeys(generic)
        for term in terms:
            used = (
                p.args[0] if p.op == "basis" else p.args[-1]
                for p in subterms(term)
                if p.op in ("basis", "apply")
            )
            for place in used:
                if place.free <= term.free and is_plain(place) and not conditions(place):
                    places.setdefault(place)
        for universal, outer in pending:  # grows by the nested ones
            for place in places:
                self.session.spend(1 + universal.size // 4)
                instance = substitute(universal.args[0], {universal.data: place})
                while instance.op == "implies" and is_plain(guard := instance.args[0]):
                    if not self.numbers.shows(guard, 0):
                        break
                    instance = instance.args[1]
                else:
                    chosen = (*outer, place)
                    is_general = len(generic.keys() & chosen) == len(chosen)
                    for part in conjuncts(instance):
                        if part.op == "forall":
                            pending.append((part, chosen))
                        else:
                            yield part, tuple(generic[each] for each in chosen if is_general)

    def _define(self, premise: Term, indices: tuple[Index, ...]) -> bool:
        """Take an equation for the value of an array, of each entry, or of each member of a family."""
        index = indices[0] if len(indices) == 1 else None
        for head, value in (premise.args, premise.args[::-1]) if premise.op == "=" else ():
            carrier = head.args[0] if head.op == "array" else head
            vector = head.args[1] if head.op == "matmul" else head
            is_whole = not any(each.name in premise.free for each in self.indices)
            if is_whole and head.op == "array" and carrier.op == "var" and dimensions(head) != SCALAR:
                if self._is_new(carrier.data, value):
                    self.values[carrier.data] = value
                    return True
            elif is_whole and head.op == "array" and carrier.op == "apply":
                if self._is_new_member(head, value):
                    self.single_members[head] = value
                    return True
            elif index and carrier.op == "apply" and carrier.args == (index.variable,):
                if carrier.data.indexed and not carrier.data.orders and self._is_new(name_of(carrier), value):
                    self.members[name_of(carrier)] = index, value
                    return True
            elif vector.op == "array" and vector.args[0].op == "var":
                whole = _from_entries(vector, head, value, indices)
                if whole and self._is_new(vector.args[0].data, value):
                    self.values[vector.args[0].data] = whole
                    return True
        return False

    def _is_new(self, name: str, value: Term) -> bool:
        """Whether the name has no value yet, and would not be given in terms of itself."""
        given = self.values | {each: member for each, (_, member) in self.members.items()}
        reached, pending = set[str](), _symbols(value)
        while pending:
            reached |= pending
            pending = {each for known in pending & given.keys() for each in _symbols(given[known])} - reached
        return name not in given and name not in reached

    def _is_new_member(self, member: Term, value: Term) -> bool:
        pending = [value]
        for term in pending:  # grows by the values of those within it
            parts = list(subterms(term))
            if member in parts:
                return False
            pending += (self.single_members[part] for part in parts if part in self.single_members)
        return member not in self.single_members and name_of(member.args[0]) not in self.ranges

    def _assume(self, premise: Term, index: Index | None) -> None:
        op, args = premise.op, premise.args
        if op == "definite":
            return self.assume_definite(args[0], Level.DEFINITE if premise.data else Level.SEMIDEFINITE)
        if op == "=" and index and dimensions(args[0]).columns == ONE:
            self._assume_for_all(self.words(args[0] - args[1]), index, dimensions(args[0]))
        if op == "=" and dimensions(args[0]) != SCALAR:
            (left, right), (rows, columns) = map(self.words, args), dimensions(args[0])
            if self._wants_dets and rows == columns:
                self.equate(self.det_of(left, rows), self.det_of(right, rows))
            return self.assume_zero(self.difference(left, right))
        if _is_nonzero_det(premise):
            self.inverse_of(self.words(args[0].args[0]), dimensions(args[0].args[0]).rows)
            if op == "!=" and not self._wants_dets:
                return None
        return self.numbers.learn(self.scalar(premise))

    def _assume_for_all(self, zero: Words, index: Index, shape: Dimensions) -> None:
        """Vectors that are 0 at each index are the columns of a zero matrix; numbers also its diagonal."""
        columns = self.summed(self.product(zero, {self.mirrored(self.unit(*index)): UNIT}), index)
        diagonal = self.diagonal(zero[""], index) if zero and shape == SCALAR else {}
        self.assume_zero(columns)
        self.assume_zero(diagonal)

    def assume_definite(self, matrix: Term, level: Level) -> None:
        words, size = self.words(matrix), dimensions(matrix).rows
        if not any(words):
            self.note(words.get(""), level)
            return
        self.assume_zero(self.difference(words, self.transposed(words)))
        self.known.append((words, level))
        if level is Level.DEFINITE:
            self.inverse_of(self.reduced(words.items()), size)

    def shows(self, condition: Term) -> bool:
        if condition in self._true:
            return True
        if condition.op == "and":
            return all(map(self.shows, condition.args))
        if condition.op == "forall":
            return self._shows_for_all(condition)
        if condition.op == "!=" and _is_nonzero_det(condition):
            matrix = condition.args[0].args[0]
            if self.is_invertible(self.words(matrix)) or self.level(matrix) is Level.DEFINITE:
                return True
        with suppress(NotShown):
            return self.numbers.entails(self.scalar(condition))
        return False

    def _shows_for_all(self, universal: Term) -> bool:
        for size in self._axes:
            fold = total(universal.data, size, ZERO)
            if universal.args[0].args[:1] == (index_range(fold),) and universal.data not in size.free:
                place = {universal.data: self.index(size, universal.free).variable}
                body = substitute(universal.args[0].args[1], place)
                return universal.args[0].op == "implies" and all(map(self.shows, (*conditions(body), body)))
        return False

    def settle(self, longest: int, most: int) -> None:
        """Complete the rules, and tell the older atoms what the newer rules make of them."""
        self.complete(longest, most)
        while self.unused:  # its inner product with each of its words is 0
            zero = self.unused.pop()
            for word in filter(None, zero):
                product = self.product({self.mirrored(word): UNIT}, zero)
                self.equate(self.trace_of(product, self.letters[word[-1]].columns), 0 * UNIT)
        for name, word in list(self.atom_words.items()) if self.rules else ():
            self.equate(var(name), self.closed(word))

    def any_entry(self, words: Words, shape: Dimensions) -> Coefficient:
        """An entry at indices of which nothing is known."""
        taken = self.names("".join(words), *words.values())
        ends = []
        for size in shape:
            index = None if size == ONE else self.index(size, taken)
            taken |= {index.name} if index else set()
            ends.append(self.unit(*index) if index else "")
        found = self.reduced((self.mirrored(ends[0]) + word + ends[1], each) for word, each in words.items())
        return self.numbers.total([*found.values()] or [ZERO])

    def vanishes(self, words: Words, shape: Dimensions) -> bool:
        """Whether it was shown to be 0, perhaps once it is multiplied by invertible matrices."""
        if not words or self.numbers.is_zero(self.any_entry(words, shape)):
            return True
        for side in (words, self.transposed(words)) if shape != SCALAR else ():
            for _ in range(_MOST_CANCELLED):
                leading = [word[0] for word in side if word and self.letters[word[0]].kind is Kind.INVERSE]
                if leading and not (side := self.product(self.letters[max(leading)].detail, side)):
                    return True
        return False

    def scalar_context(self, goal: Term) -> Context:
        """The facts that bear on a goal about atoms. Each point of the context extends to one of these."""
        facts = [*self.numbers.premises, *(each for each in self.context.premises if not has_arrays(each))]
        for name, word in self.atom_words.items():
            if [self.letters[letter].kind for letter in word] == [Kind.BASIS] * 2:
                same = relation(self.letters[word[0]].detail, "=", self.letters[word[1]].detail)
                facts.append(relation(var(name), "=", indicator(same)))
        symbols = {fact: _symbols(fact) if "apply" in fact.ops else fact.free for fact in facts}
        reached, before = _symbols(goal), -1
        while len(reached) > before:
            before = len(reached)
            reached.update(*(names for names in symbols.values() if not reached.isdisjoint(names)))
        return context_of(self.session, (fact for fact, names in symbols.items() if names <= reached))


def _from_entries(matrix: Term, head: Term, value: Term, indices: tuple[Index, ...]) -> Term | None:
    """The array whose entries are given, if the head is its entry at these indices."""
    sizes = [size for size in dimensions(matrix) if size != ONE]
    for ordered in (
        permutations(indices) if dimensions(matrix).rows != ONE and len(indices) == len(sizes) else ()
    ):
        if [each.size for each in ordered] == sizes and head == entry(
            matrix, *(each.variable for each in ordered)
        ):
            whole = value * matmul(basis(*ordered[0]), *(transpose(basis(*each)) for each in ordered[1:]))
            for index in ordered:
                whole = total(index.name, index.size, whole)
            return whole
    return None


def _has_nested_indices(term: Term) -> bool:
    binders = (part for part in subterms(term) if part.op in ("sum", "forall"))
    return any(not part.args[0].ops.isdisjoint(("sum", "forall", "diag")) for part in binders)


def _precedence(premise: Term) -> tuple[bool, bool, bool, int]:
    """Signs of entries first, then symmetry, and smaller premises before larger ones."""
    is_sign = premise.op in ("<", "<=", ">", ">=") and premise.ops.isdisjoint(
        ("inverse", "det", "sum", "norm")
    )
    is_symmetry = premise.op == "=" and premise.args[0] == transpose(premise.args[1])
    return not is_sign, not is_symmetry, _is_nonzero_det(premise) and premise.size > 8, premise.size
