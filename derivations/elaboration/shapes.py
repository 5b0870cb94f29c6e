"""Checks shapes, finds the most general ones where none is declared, and writes each size into the terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from ..errors import InputError
from ..kernel import (
    DERIVATIVE_OPS,
    ONE,
    SCALAR,
    SCOPES,
    TRUE,
    ZERO,
    Dimensions,
    Term,
    absolute,
    all_of,
    bind,
    conjuncts,
    fresh_name,
    has_arrays,
    literal,
    moment_parts,
    mul,
    num,
    subterms,
    var,
)
from ..kernel import matrices as build
from ..notation import to_text
from ..probability import Unsupported
from .array_names import Form, identity_size, is_whole_power

_HIGHEST_POWER = 32
_SIZE_NAMES = "nmdkpqr"


class ShapeError(InputError):
    """`term` is where the shapes do not fit. `is_guess`: a name in it has a shape that was not declared."""

    term: Term
    is_guess = False


class Typed(NamedTuple):
    term: Term
    shape: Dimensions
    written: Term


class Shapes(NamedTuple):
    """The shape of each array, and of each member of a family of arrays."""

    whole: Mapping[str, Dimensions]
    members: Mapping[str, Dimensions]


class IsNarrow(Exception):
    """A name that was taken for a matrix has one row or one column, so products with it must be read anew."""


def _is_zero(term: Term) -> bool:
    return term == ZERO or (term.op in ("neg", "array", "transpose") and _is_zero(term.args[0]))


class Inference:
    def __init__(
        self, terms: Sequence[Term], stated: Shapes, forms: Mapping[str, Form], equal: Mapping[str, Term]
    ) -> None:
        self.equal, self.guessed = equal, forms
        self.whole, self.members = dict(stated.whole), dict(stated.members)
        self.guesses: list[str] = []
        self.unknown: dict[Term, tuple[str, int] | None] = {}  # with the axis of a name that it stands for
        self._solved: dict[Term, Term] = {}
        self._likely: list[tuple[Term, Term]] = []
        self._ranges: dict[str, Term] = {}
        self._strict = self._averaged = self._inverted = False
        alone = {part.data for term in terms for part in subterms(term) if part.op == "var"}
        for name, form in forms.items():
            if not identity_size(name):
                sizes = (self.new_size((name, axis)) if many else ONE for axis, many in enumerate(form.value))
                (self.whole if name in alone else self.members)[name] = Dimensions(*sizes)

    def new_size(self, owner: tuple[str, int] | None = None) -> Term:
        self.unknown[size := var(f"size#{len(self.unknown)}")] = owner
        return size

    def size(self, size: Term) -> Term:
        while size in self._solved:
            size = self._solved[size]
        return self.equal.get(size.data, size) if size.op == "var" else size

    def _unify(self, left: Term, right: Term) -> bool:
        left, right = sorted((self.size(left), self.size(right)), key=self.unknown.__contains__)
        if left == right or right not in self.unknown:
            return left == right
        if left == ONE:
            owners = [owner for size, owner in self.unknown.items() if self.size(size) == right]
            is_guess = all(owner and self.guessed[owner[0]] is Form.MATRIX for owner in owners)
            if is_guess and not self._inverted:  # inv(X.T @ X + c) lacks an identity, and X is no vector
                raise IsNarrow(owners[-1])
            return False
        self._solved[right] = left
        return True

    def misfit(self, term: Term, *parts: Typed, advice: str = "") -> ShapeError:
        def described(part: Typed) -> str:
            sizes = ("?" if size in self.unknown else to_text(size) for size in map(self.size, part.shape))
            verb = "is a number, of" if part.shape == SCALAR else "has the"
            return f"{to_text(part.written)[:60]} {verb} shape ({', '.join(sizes)})"

        names = {build.name_of(part) for part in subterms(term) if part.op in ("var", "apply")}
        guessed = sorted(name for name in names & self.guessed.keys() if not identity_size(name))
        notes = [advice] * bool(advice) + [f"the shape of {', '.join(guessed)} is not declared"] * bool(
            guessed
        )
        found = " and ".join(map(described, parts))
        error = ShapeError("; ".join((f"the shapes do not fit in {to_text(term)[:120]}: {found}", *notes)))
        error.term, error.is_guess = term, bool(guessed)
        return error

    def formula(self, term: Term) -> Term:
        self._strict = "matmul" in term.ops
        return self.of(term).term

    def of(self, term: Term) -> Typed:
        read = getattr(self, f"_read_{'add' if term.op in ('=', '!=') else term.op}", self._read_scalars)
        outer = self._inverted
        self._inverted |= term.op == "inverse" or (term.op == "pow" and term.args[1] == -ONE)
        (new, shape), self._inverted = read(term), outer
        return Typed(new, shape, term)

    def number(self, term: Term, within: Term, advice: str = "") -> Term:
        found = self.of(term)
        if found.shape != SCALAR:
            raise self.misfit(within, found, advice=advice or "a number, of shape (1, 1), is needed there")
        return found.term

    def _read_scalars(self, term: Term) -> tuple[Term, Dimensions]:
        is_order = term.op in ("<", "<=", ">", ">=")
        advice = "only numbers, of shape (1, 1), are compared; see positive_semidefinite(A)" * is_order
        if term.op in SCOPES and term.data in self.whole:
            raise InputError(f"{term.data} is an array, so it cannot be bound in {to_text(term)[:60]}")
        return term.with_args([self.number(arg, term, advice) for arg in term.args]), SCALAR

    def _leaf(self, carrier: Term, shape: Dimensions) -> tuple[Term, Dimensions]:
        shape = Dimensions(*map(self.size, shape))
        return carrier if shape == SCALAR else build.array(carrier, *shape), shape

    def _read_var(self, term: Term) -> tuple[Term, Dimensions]:
        name = term.data
        if name in self.guessed and (match := identity_size(name)):
            self.guesses.append(f"{name} is an identity matrix")
            size = match[1] and (num(int(match[1])) if match[1].isdigit() else var(match[1]))
            return self._read_identity(Term("identity", (size,) if size else ()))
        if name in self.members:
            raise InputError(f"{name} is a family of arrays, so it needs an index, as in {name}[i]")
        return self._leaf(term, self.whole.get(name, SCALAR))

    def _read_array(self, term: Term) -> tuple[Term, Dimensions]:
        return self.of(term.args[0])[:2]

    def _read_apply(self, term: Term) -> tuple[Term, Dimensions]:
        name = term.data.name
        if not term.data.indexed and name not in self.whole:
            value = term.with_args([self.of(arg).term for arg in term.args])
            return self._leaf(value, self.members.get(name, SCALAR))
        if not term.data.indexed:
            raise InputError(f"{name} is an array, and no function; write {name}[i] or {name} @ x")
        if name in self.guessed and identity_size(name) and len(term.args) == 1:
            self.guesses.append(f"{to_text(term)} is an identity matrix")
            return self._read_identity(Term("identity", term.args))
        if name in self.whole or (name in self.guessed and identity_size(name)):
            return self._entry(term, self.of(var(name)), term.args)
        return self._leaf(self._read_scalars(term)[0], self.members.get(name, SCALAR))

    def _read_entry(self, term: Term) -> tuple[Term, Dimensions]:
        return self._entry(term, self.of(term.args[0]), term.args[1:])

    def _entry(self, term: Term, matrix: Typed, indices: Sequence[Term]) -> tuple[Term, Dimensions]:
        rows, columns = matrix.shape
        if len(indices) == 1 and rows == ONE and columns != ONE:
            indices = (Term("every"), *indices)
        elif len(indices) == 1 and self._unify(columns, ONE):
            indices = (*indices, Term("every"))
        if len(indices) != 2:
            raise self.misfit(
                term, matrix, advice="write an entry as A[i, j], a row as A[i, :] and a column as A[:, j]"
            )
        units: list[list[Term]] = []
        for index, size in zip(indices, matrix.shape, strict=True):
            units.append([] if index.op == "every" else [build.basis(self.number(index, term), size)])
            if index.op == "var" and index.data in self._ranges:
                self._likely.append((size, self._ranges[index.data]))
        shape = Dimensions(ONE if units[0] else rows, ONE if units[1] else columns)
        return build.matmul(*map(build.transpose, units[0]), matrix.term, *units[1]), shape

    def _given_size(self, term: Term) -> Term:
        size = self.size(term.args[0]) if term.args else self.new_size()
        if has_arrays(size) or not size.free.isdisjoint(self.whole):
            raise InputError(f"the size in {to_text(term)[:60]} must be a number, and no array")
        return size

    def _read_identity(self, term: Term) -> tuple[Term, Dimensions]:
        size = self._given_size(term)
        return build.identity(size), Dimensions(size, size)

    def _read_ones(self, term: Term) -> tuple[Term, Dimensions]:
        size = self._given_size(term)
        return build.ones(size), Dimensions(size, ONE)

    def _read_matrix(self, term: Term) -> tuple[Term, Dimensions]:
        new = self._read_scalars(term)[0]
        shape = Dimensions(num(len(term.args) // term.data), num(term.data))
        return new.args[0] if shape == SCALAR else new, shape

    def _alike(self, term: Term, args: Sequence[Term]) -> tuple[list[Term], Dimensions]:
        """Of one shape. A 0 takes that of the others."""
        parts = {place: self.of(arg) for place, arg in enumerate(args) if not _is_zero(arg)}
        first, *others = parts.values() or [Typed(ZERO, SCALAR, ZERO)]
        for other in others:
            if not all(map(self._unify, first.shape, other.shape)):
                has_number = SCALAR in (first.shape, other.shape) and term.op == "add"
                advice = "a number is not broadcast, so write it times eye(n) or ones(n)" * has_number
                if term.ops & DERIVATIVE_OPS and not advice:
                    advice = "a gradient has the shape of its variable, and is not transposed"
                raise self.misfit(term, first, other, advice=advice)
        zero = build.zeros(first.shape)
        return [parts[place].term if place in parts else zero for place in range(len(args))], first.shape

    def _read_add(self, term: Term) -> tuple[Term, Dimensions]:
        args, shape = self._alike(term, term.args)
        return term.with_args(args), SCALAR if term.is_formula else shape

    _read_neg = _read_add

    def _read_cases(self, term: Term) -> tuple[Term, Dimensions]:
        values, shape = self._alike(term, term.args[::2])
        tests = [self.number(test, term) for test in term.args[1::2]]
        return term.with_args(part for pair in zip(values, tests, strict=True) for part in pair), shape

    def _joined(self, term: Term, left: Typed, right: Typed, advice: str = "") -> Typed:
        if not self._unify(left.shape.columns, right.shape.rows):
            raise self.misfit(term, left, right, advice=advice)
        factors = left.term.args if left.term.op == "matmul" else (left.term,)
        written = left.written.args if left.written.op == term.op else (left.written,)
        shape = Dimensions(left.shape.rows, right.shape.columns)
        return Typed(build.matmul(*factors, right.term), shape, term.with_args((*written, right.written)))

    def _read_matmul(self, term: Term) -> tuple[Term, Dimensions]:
        found, *others = map(self.of, term.args)
        numbers: Sequence[Term] = ()
        if found.term.op == "mul" and found.shape != SCALAR:  # its array is last; c*A @ B is c*(A @ B)
            numbers, found = found.term.args[:-1], found._replace(term=found.term.args[-1])
        for other in others:
            advice = "write a multiple as c*A" * (SCALAR in (found.shape, other.shape))
            found = self._joined(term, found, other, advice)
        return mul(*numbers, found.term), found.shape

    def _read_mul(self, term: Term) -> tuple[Term, Dimensions]:
        """Arrays side by side are multiplied in their order. A row up to the next column is a number."""
        numbers, pending = list[Term](), list[Typed]()
        for factor in map(self.of, term.args):
            if factor.shape != SCALAR and pending and self._strict:
                raise self.misfit(term, pending[-1], factor, advice="write a product of matrices with @")
            if factor.shape != SCALAR and pending and factor.shape.rows != ONE:
                if pending[-1].shape == factor.shape:
                    self.guesses.append("matrices are multiplied as matrices, and not entry by entry")
                factor = self._joined(term, pending.pop(), factor)
            if factor.shape == SCALAR:
                numbers.append(factor.term)
            else:
                pending.append(factor)
        if not pending:
            return mul(*numbers), SCALAR
        found = pending[0]
        for factor in pending[1:]:
            found = self._joined(term, found, factor)
        return mul(*numbers, found.term), found.shape

    def _read_div(self, term: Term) -> tuple[Term, Dimensions]:
        top = self.of(term.args[0])
        return top.term / self.number(
            term.args[1], term, "only a number, of shape (1, 1), divides; see inv(A)"
        ), top.shape

    def _square(self, term: Term) -> Typed:
        matrix = self.of(term.args[0])
        if not self._unify(*matrix.shape):
            raise self.misfit(term, matrix, advice="it must be square")
        return matrix

    def _read_pow(self, term: Term) -> tuple[Term, Dimensions]:
        base, power = self.of(term.args[0]), literal(term.args[1])
        if base.shape == SCALAR:
            if power == -1:
                self._refuse_on_an_entry(term, "inv(A)[i, j] or 1/A[i, j]")
            if self._averaged and base.term.op == "norm" and power == 2:  # to show that it is a polynomial
                return build.trace(
                    build.matmul(build.transpose(base.term.args[0]), base.term.args[0])
                ), SCALAR
            return base.term ** self.number(term.args[1], term), SCALAR
        if not self._unify(*base.shape):
            raise self.misfit(term, base, advice="only a square matrix has powers; see norm(x)**2")
        if power is None or not is_whole_power(term) or abs(power) > _HIGHEST_POWER:
            raise Unsupported(f"only whole powers of a matrix, up to {_HIGHEST_POWER}, are supported")
        factor = base.term if power > 0 else build.inverse(base.term) if power else None
        if factor is None:  # defined where the matrix is
            return build.identity(base.shape.rows) + ZERO * base.term, base.shape
        return build.matmul(*[factor] * abs(int(power.p))), base.shape

    def _refuse_on_an_entry(self, term: Term, advice: str) -> None:
        entry = term.args[0]
        if (
            entry.op == "apply"
            and len(entry.args) == 2
            and entry.data.name in self.whole
            and "every" not in entry.ops
        ):
            raise InputError(
                f"{to_text(term)[:60]} may be meant of the matrix or of its entry; write {advice}"
            )

    def _entrywise(self, term: Term, vector: Typed) -> Term:
        index, size = var(f"k#{term.depth}"), vector.shape.rows
        value = term.with_args([build.matmul(build.transpose(build.basis(index, size)), vector.term)])
        return build.total(index.data, size, value * build.basis(index, size))

    def _read_call(self, term: Term) -> tuple[Term, Dimensions]:
        if len(term.args) > 1:
            return self._read_scalars(term)
        argument = self.of(term.args[0])
        if argument.shape == SCALAR:
            return term.with_args([argument.term]), SCALAR
        if (
            term.data == "abs"
            and not self._strict
            and ONE not in argument.shape
            and self._unify(*argument.shape)
        ):
            self.guesses.append(f"|{to_text(term.args[0])}| is a determinant")
            return build.det(argument.term), SCALAR
        if term.data == "abs" or argument.shape.columns != ONE:
            raise self.misfit(
                term, argument, advice="a number, of shape (1, 1), is needed there; see norm and det"
            )
        self.guesses.append(f"{term.data} is taken of each entry")
        return self._entrywise(term, argument), argument.shape

    def _whole_array(self, term: Term, operand: Term) -> Typed:
        if operand.op == "apply" and len(operand.args) == 1 and operand.data.name in self.whole:
            name = operand.data.name
            raise self.misfit(
                term,
                self.of(var(name)),
                self.of(operand),
                advice=f"give a family of vectors another name than {name}",
            )
        return self.of(operand)

    def _read_transpose(self, term: Term) -> tuple[Term, Dimensions]:
        new, (rows, columns), _ = self._whole_array(term, term.args[0])
        self._refuse_on_an_entry(term, "A.T[i, j] or A[i, j]")
        return new if rows == columns == ONE else build.transpose(new), Dimensions(columns, rows)

    def _read_inverse(self, term: Term) -> tuple[Term, Dimensions]:
        new, shape, _ = self._square(term)
        return 1 / new if shape == SCALAR else build.inverse(new), shape

    def _read_det(self, term: Term) -> tuple[Term, Dimensions]:
        new, shape, _ = self._square(term)
        return new if shape == SCALAR and not term.is_formula else term.with_args([new]), SCALAR

    _read_trace = _read_definite = _read_det

    def _read_diag(self, term: Term) -> tuple[Term, Dimensions]:
        vector = self.of(term.args[0])
        if not self._unify(vector.shape.columns, ONE):
            raise self.misfit(term, vector, advice="diag takes a vector, of shape (n, 1)")
        return build.diag(vector.term), Dimensions(vector.shape.rows, vector.shape.rows)

    def _read_norm(self, term: Term) -> tuple[Term, Dimensions]:
        found = self._whole_array(term, term.args[0])
        if found.shape == SCALAR:
            return absolute(found.term), SCALAR
        if term.data and ONE not in found.shape:
            raise Unsupported(
                r"of a matrix, only the Frobenius norm is supported; write \|A\|_F for that one"
            )
        if term.data != "1":
            return Term("norm", (found.term,)), SCALAR
        if found.shape.rows == ONE:
            found = Typed(build.transpose(found.term), Dimensions(found.shape.columns, ONE), term)
        sizes = self._entrywise(absolute(term), found)
        return build.matmul(build.transpose(build.ones(found.shape.rows)), sizes), SCALAR

    def _read_inner(self, term: Term) -> tuple[Term, Dimensions]:
        (left, right), shape = self._alike(term, term.args)
        product = build.matmul(build.transpose(left), right)
        return product if shape.columns == ONE else build.trace(product), SCALAR

    def _read_sum(self, term: Term) -> tuple[Term, Dimensions]:
        if term.data in self.whole:
            return self._read_scalars(term)
        lower, upper = (self.number(bound, term) for bound in term.args[1:])
        outer, upper = self._ranges, self.size(upper)
        is_size = (
            lower == ONE and not has_arrays(upper) and "oo" not in upper.ops and upper.free.isdisjoint(outer)
        )
        self._ranges = {**outer, term.data: upper if is_size else ONE}
        body, self._ranges = self.of(term.args[0]), outer
        return term.with_args((body.term, lower, upper)), body.shape

    def _read_gradient(self, term: Term) -> tuple[Term, Dimensions]:
        point = self.of(term.args[1])
        if point.shape != SCALAR:
            self.whole.setdefault(term.data, point.shape)
        variable, body = self.of(var(term.data)), self.of(term.args[0])
        if not all(map(self._unify, variable.shape, point.shape)):
            raise self.misfit(term, variable, point)
        if term.op == "diff" and variable.shape == SCALAR:
            return term.with_args((body.term, point.term)), body.shape
        if body.shape != SCALAR and term.op == "diff":
            raise Unsupported(f"the derivative of an array by the array {term.data} has no agreed layout")
        if body.shape != SCALAR:
            raise self.misfit(term, body, variable, advice="only a number, of shape (1, 1), has a gradient")
        rows, columns = variable.shape
        if term.op == "hessian" and not self._unify(columns, ONE):
            raise self.misfit(term, variable, advice="a hessian is by a vector, of shape (n, 1)")
        self.guesses += [f"a derivative by {term.data} has the shape of {term.data}"] * (term.op == "diff")
        op = "hessian" if term.op == "hessian" else "gradient"
        return bind(op, term.data, body.term, point.term), Dimensions(
            rows, rows if op == "hessian" else columns
        )

    _read_hessian = _read_diff = _read_gradient

    def _read_partial(self, term: Term) -> tuple[Term, Dimensions]:
        body, entry = term.args
        name = entry.data.name
        if name in self.members:
            raise Unsupported(f"a derivative by a member of the family {name} is not supported")
        if name not in self.whole:
            return self._read_scalars(term)
        return self._entry(term, self.of(bind("gradient", name, body, var(name))), entry.args)

    def _read_expect(self, term: Term) -> tuple[Term, Dimensions]:
        """The covariance of vectors u and v is that of each entry of u with each entry of v."""
        (written, given), outer = moment_parts(term), self._averaged
        self._averaged = True
        operands = list(map(self.of, written))
        parts = [each if each.op == "var" else self.number(each, term) for each in conjuncts(given)]
        rest = [all_of(*parts)] * (len(term.args) > len(written))
        self._averaged = outer
        if term.op == "expect" or all(each.shape == SCALAR for each in operands):
            return term.with_args((*(each.term for each in operands), *rest)), operands[0].shape
        if not all(self._unify(each.shape.columns, ONE) for each in operands):
            raise self.misfit(term, *operands, advice="only vectors, of shape (n, 1), have a covariance")

        def mean(body: Term) -> Term:
            return Term("expect", (body, *rest))

        def outer_product(left: Term, right: Term) -> Term:
            return build.matmul(left, build.transpose(right))

        u, v, shape = (
            operands[0].term,
            operands[-1].term,
            Dimensions(operands[0].shape.rows, operands[-1].shape.rows),
        )
        if given == TRUE:
            return mean(outer_product(u - mean(u), v - mean(v))), shape
        return mean(outer_product(u, v)) - outer_product(mean(u), mean(v)), shape

    _read_variance = _read_covariance = _read_expect

    def values(self, taken: set[str]) -> tuple[dict[str, Term], list[Term]]:
        """A size that is still unknown is the end of a sum over that index, or else gets a new name."""
        for size, likely in self._likely:
            if likely != ONE and self.size(size) in self.unknown:
                self._unify(size, likely)
        names = _size_names(taken)
        invented = {size: var(next(names)) for size in self.unknown if self.size(size) == size}
        self._solved |= invented
        return {size.data: self.size(size) for size in self.unknown}, list(invented.values())


def _size_names(taken: set[str]) -> Iterator[str]:
    yield from (name for name in _SIZE_NAMES if name not in taken)
    yield from (fresh_name(f"n{number}", taken) for number in count(1))
