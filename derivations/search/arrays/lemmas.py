"""Proposes the inequalities from which a claim about arrays may follow. The kernel checks each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice, product
from typing import NamedTuple

from ...kernel import (
    ONE,
    RELATIONS,
    SCALAR,
    Dimensions,
    NotShown,
    Term,
    add,
    derivative,
    dimensions,
    matrices,
    mul,
    subterms,
)
from ...kernel.rules import Bound, Context, Inequality, Kind, Theory, Words, as_term

_MOST_SQUARES, _MOST_PAIRS, _MOST_CENTERS = 6, 8, 4
_ORDERS = ("<", "<=", ">", ">=")


class _Square(NamedTuple):
    """A word u.T @ S @ u, where S is one letter or none."""

    half: str
    weight: str


def proposals(context: Context, goal: Term) -> Iterator[list[Inequality]]:
    """Sets of lemmas, the likeliest first."""
    inside = context.where_defined(goal)
    if goal.op not in RELATIONS and goal.op != "or":
        return
    theory = Theory(inside, [goal], wants_signs=False)
    finder = Finder(theory, inside, goal)
    seen: list[list[Inequality]] = []
    for find in finder.methods():
        with suppress(NotShown):
            for lemmas in find():
                if lemmas and lemmas not in seen:
                    seen.append(lemmas)
                    yield lemmas


class Finder:
    def __init__(self, theory: Theory, context: Context, goal: Term) -> None:
        self.theory, self.goal, self.premises = theory, goal, context.premises
        self.bounds = [each for each in context.premises if each.op in (*_ORDERS, "=") and _has_numbers(each)]
        sides = [part for each in (goal, *self.bounds) for part in subterms(each) if part.op in RELATIONS]
        self.gaps = [
            _gap(each) for each in sides if dimensions(each.args[0]) == SCALAR and _has_numbers(each)
        ]
        for gap in self.gaps:
            with suppress(NotShown):
                theory.number(gap)
        theory.settle(4, 60)
        self.is_array_goal = goal.op in ("=", "!=") and dimensions(goal.args[0]) != SCALAR
        self.parts = [part for each in (goal, *self.bounds) for part in subterms(each, inside_binders=False)]
        self.closed = [p for each in (goal, *self.bounds) for p in subterms(each) if p.free <= each.free]

    def methods(self) -> list[Callable[[], Iterator[list[Inequality]]]]:
        return [
            self.triangles, self.around_a_center, self.known_forms, self.variances, self.termwise,
            self.squares, self.projections, self.pairs, self.products,
        ]  # fmt: skip

    def triangles(self) -> Iterator[list[Inequality]]:
        """A norm that is not squared, of a sum of what stands in others."""
        squared = {part.args[0] for part in self.parts if part.op == "pow"}
        inside = list(dict.fromkeys(p.args[0] for p in self.parts if p.op == "norm" and p not in squared))
        found = [
            whole.args if whole.op == "add" else (whole,) for whole in inside if whole.op in ("add", "sum")
        ]
        multiples = (
            each for whole in inside if whole.op != "sum" for each in subterms(whole, inside_binders=False)
        )
        found += ((each,) for each in multiples if each.op == "sum" and dimensions(each) != SCALAR)
        for whole in inside[:_MOST_SQUARES]:
            others = [
                each
                for each in inside[:_MOST_SQUARES]
                if each != whole and dimensions(each) == dimensions(whole)
            ]
            groups = (group for count in (2, 3) for group in combinations(others, count))
            signed = (terms for group in groups for terms in product(*((each, -each) for each in group)))
            if terms := next((each for each in signed if not self.theory.words(add(*each) - whole)), None):
                found.append(terms)
        yield [Inequality(Bound.TRIANGLE, terms) for terms in found]

    def known_forms(self) -> Iterator[list[Inequality]]:
        """The quadratic form of each matrix that is assumed semidefinite, at each vector in sight."""
        weights = [each.args[0] for each in self.premises if each.op == "definite"]
        parts = (
            part for each in (self.goal, *self.premises) for part in subterms(each, inside_binders=False)
        )
        vectors = dict.fromkeys(
            p for p in parts if p.op in ("array", "basis") and dimensions(p).columns == ONE
        )
        forms = (
            Inequality(Bound.SQUARE, (vector,), weight)
            for weight, vector in product(weights, vectors)
            if dimensions(weight).rows == dimensions(vector).rows
        )
        yield list(islice(forms, _MOST_PAIRS))

    def variances(self) -> Iterator[list[Inequality]]:
        """Vectors spread around their weighted mean by an amount that is >= 0."""
        inside = (
            part for each in self.parts if each.op == "norm" for part in subterms(each, inside_binders=False)
        )
        for fold in dict.fromkeys(part for part in inside if part.op == "sum" and dimensions(part) != SCALAR):
            body, *ends = fold.args
            factors = body.args if body.op == "mul" else (body,)
            weight = mul(*(each for each in factors if dimensions(each) == SCALAR))
            (vector,) = (each for each in factors if dimensions(each) != SCALAR)
            gap = vector - fold / fold.with_args((weight, *ends))
            yield [Inequality(Bound.SIGN, (fold.with_args((weight * matrices.inner(gap, gap), *ends)),))]

    def projections(self) -> Iterator[list[Inequality]]:
        """A projection makes no vector longer."""
        theory, found = self.theory, []
        for word in (word for gap in self.gaps[:1] for word in self._coefficients(gap) if len(word) > 2):
            middle = theory.normal(word[1:-1])
            if word[0] == theory.mirrored(word[-1]) and not theory.difference(
                theory.product(middle, middle), middle
            ):
                found.append(
                    Inequality(Bound.SQUARE, (theory.word_term(word[-1]) - theory.word_term(word[1:]),))
                )
        yield found

    def _coefficients(self, gap: Term) -> dict[str, Term]:
        """Of each word whose trace is in the gap."""
        value, words = as_term(self.theory.number(gap)), self.theory.atom_words
        return {words[name]: derivative(value, name) for name in sorted(value.free) if name in words}

    def _term(self, word: str, size: Term) -> Term:
        return self.theory.word_term(word) if word else matrices.identity(size)

    def _same(self, left: str, right: str) -> bool:
        return left == right or self.theory.opened(left) == self.theory.opened(right)

    def _turns(self, word: str) -> list[str]:
        """The forms of a trace. A number that starts with a row is not rotated."""
        if self.theory.letters[word[0]].rows == ONE:
            return [word, self.theory.mirrored(word)]
        return list(self.theory.turns(word))

    def _as_square(self, word: str) -> _Square | None:
        for turn in self._turns(word):
            half, is_odd = divmod(len(turn), 2)
            weight, right = turn[half : half + is_odd], turn[half + is_odd :]
            is_weight = not weight or self.theory.level(self.theory.word_term(weight))
            if right and self._same(self.theory.mirrored(turn[:half]), right) and is_weight:
                return _Square(right, weight)
        return None

    def _weight(self, square: _Square) -> Term | None:
        return self.theory.word_term(square.weight) if square.weight else None

    def _partner(self, word: str, square: _Square) -> str | None:
        """The v for which the word is u.T @ S @ v."""
        start = self.theory.mirrored(square.half) + square.weight
        turns = (turn for turn in self._turns(word) if self._same(turn[: len(start)], start))
        return next((turn[len(start) :] for turn in turns), None)

    def squares(self) -> Iterator[list[Inequality]]:
        """Complete one square after the other, from the longest word down."""
        if self.goal.op not in _ORDERS:
            return
        theory, gap, found = self.theory, _gap(self.goal), []
        for _ in range(_MOST_SQUARES):
            coefficients = self._coefficients(gap)
            squares = ((word, self._as_square(word)) for word in sorted(coefficients, key=len, reverse=True))
            usable = (pair for pair in squares if coefficients[pair[0]].free.isdisjoint(theory.atom_words))
            word, square = next(
                (
                    (w, s)
                    for w, s in usable
                    if s and theory.numbers.has_sign(theory.numbers.tidy(coefficients[w]), ">=")
                ),
                ("", None),
            )
            if not square:
                break
            pivot, summands = coefficients.pop(word), [theory.word_term(square.half)]
            for other, coefficient in coefficients.items():
                if (partner := self._partner(other, square)) is not None:
                    share = theory.expanded(theory.numbers.tidy(coefficient / (2 * pivot)))
                    summands.append(share * self._term(partner, dimensions(summands[0]).rows))
            found.append(Inequality(Bound.SQUARE, (add(*summands),), self._weight(square)))
            gap = gap - theory.expanded(pivot) * matrices.inner(
                add(*summands), add(*summands), self._weight(square)
            )
        yield found

    def quadratic(self, gap: Term, variable: Term) -> tuple[Term, Term] | None:
        """H and b such that the gap is w.T @ H @ w + 2*b.T @ w and what is free of w."""
        theory, shape = self.theory, dimensions(variable)
        words = theory.words(variable)
        if list(words.values()) != [1] or len(letter := next(iter(words))) != 1:
            return None
        square: list[tuple[str, Term]] = []
        linear: list[tuple[str, Term]] = []
        for word, coefficient in self._coefficients(gap).items():
            turns = [turn[1:] for turn in self._turns(word) if turn[0] == theory.mirrored(letter)]
            if middles := [turn[:-1] for turn in turns if turn.endswith(letter)]:
                square += ((middles[0], coefficient / 2), (theory.mirrored(middles[0]), coefficient / 2))
            elif turns:
                linear.append((turns[0], coefficient / 2))
        if not square or variable.args[0].data in theory.names("".join(dict(square)), *dict(square).values()):
            return None
        weight: Words = theory.reduced(square)
        return theory.term_of(weight, Dimensions(shape.rows, shape.rows)), theory.term_of(
            theory.reduced(linear), shape
        )

    def around_a_center(self) -> Iterator[list[Inequality]]:
        """A quadratic in w exceeds its value at its stationary point c by (w - c).T @ H @ (w - c)."""
        variables = [part for part in self.closed if part.op == "array" and part.args[0].op == "var"]
        gaps = self.gaps[: len(self.gaps) if self.is_array_goal else 1]
        for variable in dict.fromkeys(variables):
            for sign, gap in (
                (sign, gap) for gap in gaps for sign in ((-1, 1) if self.is_array_goal else (1,))
            ):
                found = self.quadratic(sign * gap, variable)
                if found and self.theory.level(found[0]):
                    yield self._centered(variable, *found)
        if self.is_array_goal:
            yield [Inequality(Bound.SQUARE, (self.goal.args[0] - self.goal.args[1],))]

    def _centered(self, variable: Term, weight: Term, slope: Term) -> list[Inequality]:
        if self.is_array_goal:
            return [Inequality(Bound.SQUARE, (self.goal.args[0] - self.goal.args[1],), weight)]
        theory, shape = self.theory, dimensions(variable)
        others = [
            part
            for part in self.closed
            if part != variable and not part.is_formula and dimensions(part) == shape
        ]
        for center in sorted(dict.fromkeys(others), key=lambda part: -part.size)[: 4 * _MOST_CENTERS]:
            if theory.vanishes(theory.words(matrices.matmul(weight, center) + slope), shape):
                return [Inequality(Bound.SQUARE, (variable - center,), weight)]
        return [
            Inequality(Bound.SQUARE, (variable + matrices.matmul(matrices.inverse(weight), slope),), weight)
        ]

    def termwise(self) -> Iterator[list[Inequality]]:
        """All the sums over one range as one sum, whose terms may have a sign."""
        if self.goal.op not in _ORDERS:
            return
        theory, summands = self.theory, dict[Term, list[Term]]()
        for word, coefficient in self._coefficients(_gap(self.goal)).items():
            letters = [theory.letters[letter] for letter in word]
            cuts = [cut for cut, letter in enumerate(letters) if cut and letter.kind is Kind.DIAGONAL]
            is_plain_sum = Kind.ONES in (letters[0].kind, letters[-1].kind) or len(word) == 2 or theory.ranges
            if (
                letters[0].rows == ONE
                and (cuts or is_plain_sum)
                and coefficient.free.isdisjoint(theory.atom_words)
            ):
                ranged = [cut for cut in range(1, len(word)) if letters[cut].rows in theory.ranges.values()]
                cut = (cuts or ranged or [len(word) - 1 if letters[-1].kind is Kind.ONES else 1])[0]
                size = letters[cut].rows
                index = theory.index(size).variable
                left, right = theory.word_term(word[:cut]), theory.word_term(word[cut:])
                factors = matrices.entry(left, None, index), matrices.entry(right, index)
                summands.setdefault(size, []).append(mul(theory.expanded(coefficient), *factors))
        for size, each in summands.items():
            constant = as_term(
                theory.number(
                    _gap(self.goal) - (fold := matrices.total(theory.index(size).name, size, add(*each)))
                )
            )
            if constant.free.isdisjoint(theory.atom_words):
                fold = fold.with_args((fold.args[0] + theory.expanded(constant) / size, *fold.args[1:]))
            yield [Inequality(Bound.SIGN, (fold,))]

    def _vectors(self) -> tuple[list[tuple[Term, Term | None]], list[tuple[Term, Term | None]]]:
        """What stands in norms and inner products as written, and in the squares of the normal form."""
        written: list[tuple[Term, Term | None]] = []
        for part in self.parts:
            inner = part.args[0] if part.op == "trace" else part
            if part.op == "norm":
                written.append((part.args[0], None))
            elif inner.op == "matmul" and dimensions(part) == SCALAR and part.op in ("trace", "matmul"):
                first, *middle, last = inner.args
                weight = matrices.matmul(*middle) if middle else None
                if weight and not self.theory.level(weight):
                    weight, last = None, matrices.matmul(*middle, last)
                written += ((matrices.transpose(first), weight), (last, weight))
            elif part.op == "trace":
                written += ((inner, None), (matrices.identity(dimensions(inner).rows), None))
        reduced: list[tuple[Term, Term | None]] = []
        for word in dict.fromkeys(word for gap in self.gaps for word in self._coefficients(gap)):
            if square := self._as_square(word):
                vector, weight = self.theory.word_term(square.half), self._weight(square)
                reduced.append((vector, weight))
                if weight and weight.op == "inverse":
                    reduced.append((matrices.matmul(weight, vector), weight.args[0]))
                has_ones = any(letter.kind is Kind.ONES for letter in self.theory.letters.values())
                if dimensions(vector).columns == ONE and (has_ones or square.weight):
                    reduced.append((matrices.ones(dimensions(vector).rows), weight))
            elif len(word) == 2 and self.theory.letters[word[0]].rows == ONE:
                reduced += (
                    (self.theory.word_term(each), None) for each in (self.theory.mirrored(word[0]), word[1])
                )
        return list(dict.fromkeys(written)), list(dict.fromkeys(reduced))

    def pairs(self) -> Iterator[list[Inequality]]:
        written, reduced = self._vectors()
        for vectors in (reduced, written, list(dict.fromkeys((*written, *reduced)))):
            found = [
                Inequality(Bound.CAUCHY_SCHWARZ, (u, v), weight)
                for (u, weight), (v, other) in combinations(vectors, 2)
                if weight == other and dimensions(u) == dimensions(v)
            ]
            yield from ([each] for each in found[:_MOST_PAIRS] if vectors is written and len(found) > 1)
            yield found[:_MOST_PAIRS] + [
                Inequality(Bound.SQUARE, (u,), weight) for u, weight in vectors if weight
            ]

    def products(self) -> Iterator[list[Inequality]]:
        def bounds(term: Term) -> Iterator[Inequality]:
            if term.op == "matmul":
                rest = matrices.matmul(*term.args[1:])
                yield Inequality(Bound.PRODUCT, (term.args[0], rest))
                yield from bounds(rest)

        written = self._vectors()[0]
        found = list(islice((each for vector, _ in written for each in bounds(vector)), _MOST_PAIRS))
        yield found
        pairs = (
            pair
            for pair in combinations([u for u, weight in written if not weight], 2)
            if len(set(map(dimensions, pair))) == 1
        )
        yield found and [*found, *(Inequality(Bound.CAUCHY_SCHWARZ, pair) for pair in islice(pairs, 3))]


def _has_numbers(formula: Term) -> bool:
    return not formula.ops.isdisjoint(("matmul", "norm", "trace", "sum"))


def _gap(relation: Term) -> Term:
    left, right = relation.args
    return right - left if relation.op in ("<", "<=") else left - right
