"""The normal form of array terms: sums of words, with scalar coefficients.

Every term that is normalised is defined throughout the context, for all values of the indices in it. So an
inverse may be given its rules. A part that a branch or a connective could leave undefined is checked first.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from functools import reduce

from flint import fmpq

from ..definedness import conditions, is_finite_fold
from ..functions import sqrt
from ..session import NotShown, Session
from ..terms import (
    ARRAY_OPS,
    CONNECTIVES,
    ONE,
    SCOPES,
    TRUE,
    Term,
    add,
    map_args,
    mul,
    num,
    relation,
    substitute,
)
from .coefficients import UNIT, Coefficient, times
from .inverses import Inverses
from .sorts import (
    SCALAR,
    basis,
    dimensions,
    entry,
    has_arrays,
    inner,
    matmul,
    name_of,
    total,
    transpose,
)
from .traces import Index, within
from .words import Kind, Words
from .writing_out import as_term

_LONGEST_WRITTEN_OUT = 24
_NOT_PLAIN = ARRAY_OPS | {"sum", "product", "apply"}


def is_plain(term: Term) -> bool:
    """Whether it is the same to the algebra as to the scalar rules."""
    return term.ops.isdisjoint(_NOT_PLAIN)


class Algebra(Inverses):
    """`values` has arrays that equations give, and `members` likewise the member of a family at an index.
    `single_members` has those that are given at one index only, such as w[t + 1].

    `sizes` are those of the arrays, and `ranges` the size over which each family is summed.
    """

    def __init__(self, session: Session, taken: Iterable[str]) -> None:
        super().__init__(session, taken)
        self.values: dict[str, Term] = {}
        self.members: dict[str, tuple[Index, Term]] = {}
        self.single_members: dict[Term, Term] = {}
        self.sizes: list[Term] = []
        self.ranges: dict[str, Term] = {}
        self._words: dict[Term, Words] = {}

    @abstractmethod
    def shows(self, condition: Term) -> bool:
        """Whether a condition that is defined throughout the context was shown to hold there."""

    @abstractmethod
    def on_number(self, term: Term, value: Coefficient) -> None:
        """Called with each number that arrays or a sum contribute to a scalar term."""

    def forget(self) -> None:
        super().forget()
        self._words.clear()

    def need_defined(self, term: Term) -> None:
        if not all(map(self.shows, conditions(term))):
            raise NotShown

    def number(self, term: Term) -> Coefficient:
        if dimensions(term) != SCALAR:
            raise NotShown
        return self.numbers.tidy(self.scalar(term))

    def scalar(self, term: Term, is_defined: bool = True) -> Term:
        """A number or a formula as it stands, with atoms in the place of all that is not plain."""
        op = term.op
        if is_plain(term):
            return term
        if op in ("=", "!=") and dimensions(term.args[0]) != SCALAR:
            gap = term.args[0] - term.args[1]
            return relation(self.scalar(Term("norm", (gap,)) ** 2, is_defined), op, 0)
        if term.is_formula and op in (*SCOPES, "definite", "exists", "differentiable"):
            raise NotShown
        if weighted := self._by_delta(term):
            return self.scalar(weighted, is_defined)
        if op in ARRAY_OPS or op in SCOPES or op == "apply":
            if not is_defined:
                self.need_defined(term)
            value = self.words(term).get("", fmpq(0))
            self.on_number(term, value)
            return as_term(value)
        is_defined = is_defined and op not in ("cases", *CONNECTIVES)
        return map_args(term, lambda arg: self.scalar(arg, is_defined))

    def words(self, term: Term) -> Words:
        if term not in self._words:
            self.session.spend(2)
            found = self._compute(term)
            self._words[term] = found
        return self._words[term]

    def _of_number(self, value: Coefficient) -> Words:
        return self.added([("", value)])

    def _compute(self, term: Term) -> Words:
        op, args, shape = term.op, term.args, dimensions(term)
        if method := getattr(self, f"_of_{op}_term", None):
            found: Words = method(term)
            return found
        if weighted := self._by_delta(term):
            return self.words(weighted)
        if op in SCOPES or (op == "cases" and shape != SCALAR):
            return self._opaque(term)
        if shape == SCALAR:
            return self._of_number(self.scalar(term))
        if op in ("add", "named"):
            return self.reduced(pair for arg in args for pair in self.words(arg).items())
        if op == "neg":
            return self.scaled(self.words(args[0]), -UNIT)
        if op == "div":
            return self.scaled(self.words(args[0]), as_term(UNIT) / self.scalar(args[1]))
        if op == "mul":
            return reduce(self.product, map(self.words, args))
        raise NotShown

    def _by_delta(self, term: Term) -> Term | None:
        """A choice by i = j between a and b, both defined everywhere, is b + (e_i.T @ e_j)*(a - b)."""
        if (
            term.op != "cases"
            or term.args[3:] != (TRUE,)
            or term.args[1].op not in ("=", "!=")
            or conditions(term)
        ):
            return None
        chosen, test, other, _ = term.args
        chosen, other = (chosen, other) if test.op == "=" else (other, chosen)
        for size in (index.size for index in self.indices if index.variable in test.args):
            if all(self._is_within(side, size) for side in test.args):
                return other + inner(*(basis(side, size) for side in test.args)) * (chosen - other)
        return None

    def _opaque(self, term: Term) -> Words:
        return (
            self._of_number(self.atom(term)) if dimensions(term) == SCALAR else self.normal(self.letter(term))
        )

    def _of_array_term(self, term: Term) -> Words:
        carrier = term.args[0]
        if term in self.single_members:
            return self.words(self.single_members[term])
        if carrier.op == "apply":
            return self._of_application(carrier, term)
        if carrier.op != "var" or dimensions(term) == SCALAR:
            return self.words(carrier)
        return self.words(self.values[carrier.data]) if carrier.data in self.values else self._opaque(term)

    def _of_apply_term(self, term: Term) -> Words:
        return self._of_application(term, term)

    def _of_application(self, carrier: Term, term: Term) -> Words:
        """The members x[1], ..., x[n] of a family of vectors are the columns of one matrix."""

        def at(*arguments: Term) -> Term:
            member = carrier.with_args(arguments)
            return member if term is carrier else term.with_args((member, *term.args[1:]))

        arguments = [
            self.term_of(self.words(arg), dimensions(arg)) if has_arrays(arg) else self._simplest(arg)
            for arg in carrier.args
        ]
        *others, last = arguments
        name, shape = name_of(carrier), dimensions(term)
        if name in self.members and carrier.data.indexed and not others and not carrier.data.orders:
            index, value = self.members[name]
            if self._is_within(last, index.size):
                return self.words(substitute(value, {index.name: last}))
        size = next((index.size for index in self.indices if index.variable == last), self.ranges.get(name))
        if not (carrier.data.indexed and size and shape.columns == ONE and self._is_within(last, size)):
            member = at(*arguments)
            is_scalar = shape == SCALAR and all(map(is_plain, arguments))
            return self._of_number(carrier.with_args(arguments)) if is_scalar else self._opaque(member)
        place = self.index(size, term.free - last.free | {n for each in others for n in each.free})
        columns = matmul(at(*others, place.variable), transpose(basis(*place)))
        return self.normal(self.letter(total(place.name, size, columns)) + self.unit(last, size))

    def _simplest(self, term: Term) -> Term:
        return term if term.op in ("var", "num") else self.expanded(self.number(term))

    def _is_within(self, index: Term, size: Term) -> bool:
        return is_plain(index) and self.numbers.entails(within(index, size))

    def _of_matrix_term(self, term: Term) -> Words:
        rows, columns = dimensions(term)
        units = (
            matmul(
                basis(num(place // term.data + 1), rows),
                transpose(basis(num(place % term.data + 1), columns)),
            )
            for place in range(len(term.args))
        )
        return self.words(add(*map(mul, term.args, units)))

    def _of_identity_term(self, term: Term) -> Words:
        return {"": UNIT}

    def _of_ones_term(self, term: Term) -> Words:
        return {"": UNIT} if term.args[0] == ONE else self.normal(self.letter(term, Kind.ONES))

    def _of_basis_term(self, term: Term) -> Words:
        index, size = term.args
        if size == ONE:
            return {"": UNIT}
        index = self._simplest(index)
        return self.normal(self.unit(index, size)) if is_plain(index) else self._opaque(basis(index, size))

    def _of_matmul_term(self, term: Term) -> Words:
        return reduce(self.product, map(self.words, term.args))

    def _of_transpose_term(self, term: Term) -> Words:
        return self.transposed(self.words(term.args[0]))

    def _of_inverse_term(self, term: Term) -> Words:
        return self.inverse_of(self.words(term.args[0]), dimensions(term).rows)

    def _of_trace_term(self, term: Term) -> Words:
        return self._of_number(self.trace_of(self.words(term.args[0]), dimensions(term.args[0]).rows))

    def _of_det_term(self, term: Term) -> Words:
        matrix, size = term.args[0], dimensions(term.args[0]).rows
        value = self.det_of(self.words(matrix), size)
        if matrix.op == "matmul" and all(dimensions(each) == dimensions(matrix) for each in matrix.args):
            self.equate(value, reduce(times, (self.number(Term("det", (each,))) for each in matrix.args)))
        return self._of_number(value)

    def _of_norm_term(self, term: Term) -> Words:
        square = self.number(inner(term.args[0], term.args[0]))
        if isinstance(square, Term):
            self.numbers.learn(relation(square, ">=", 0))
        return self._of_number(sqrt(as_term(square)))

    def _of_diag_term(self, term: Term) -> Words:
        size = dimensions(term).rows
        if size == ONE:
            return self.words(term.args[0])
        index = self.index(size, term.free)
        return self.reduced(self.diagonal(self.number(entry(term.args[0], index.variable)), index).items())

    def _of_sum_term(self, term: Term) -> Words:
        count = self._count(term)
        if (
            isinstance(count, fmpq)
            and count <= _LONGEST_WRITTEN_OUT
            and not (term.args[1] == ONE and term.args[2] in self.sizes)
        ):
            steps = (term.args[1] + step for step in range(int(count.floor())))
            summands = (self.words(substitute(term.args[0], {term.data: step})) for step in steps)
            return self.reduced(pair for each in summands for pair in each.items())
        if found := self.summand(term):
            return self.summed(self.words(found[0]), found[1])
        return {} if count is not None and self.numbers.has_sign(-count, ">=") else self._opaque(term)

    def _of_product_term(self, term: Term) -> Words:
        """It is the determinant of a diagonal matrix."""
        if not (found := self.summand(term)):
            return self._opaque(term)
        body, index = found
        return self._of_number(
            self.det_of(self.reduced(self.diagonal(self.number(body), index).items()), index.size)
        )

    def _count(self, fold: Term) -> Coefficient | None:
        _, lower, upper = fold.args
        if not (is_finite_fold(fold) and is_plain(lower) and is_plain(upper)):
            return None
        return self.numbers.tidy(upper - lower + 1)

    def summand(self, fold: Term) -> tuple[Term, Index] | None:
        """The body of a sum at an index, if its range is fixed and has two terms or may have more."""
        (body, lower, upper), count = fold.args, self._count(fold)
        if count is None or any(index.name in lower.free | upper.free for index in self.indices):
            return None
        size = upper if lower == ONE else as_term(count)
        if size == ONE or not self.numbers.has_sign(count, ">"):
            return None
        index = self.index(size, fold.free)
        return substitute(
            body, {fold.data: index.variable if lower == ONE else index.variable + lower - 1}
        ), index
