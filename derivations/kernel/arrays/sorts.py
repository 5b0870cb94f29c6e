"""The array terms, and their shapes. Everything is a matrix: a vector has one column, and a number is 1 by 1.

| op | data | args |
|---|---|---|
| array | | a variable or a member of a family, rows, columns |
| matrix | the number of columns | its entries, row by row |
| identity, ones | | the size; `ones` is a vector |
| basis | | the index of its one entry that is 1 and not 0, the size |
| matmul | | two or more factors |
| transpose, inverse, det, trace, norm | | a matrix; the norm is Frobenius' |
| diag | | the vector on the diagonal |
| gradient, hessian | bound name | a number, the point at which its partial derivatives are taken |
| definite | whether strictly | a matrix, which is then symmetric and positive (semi)definite |

`add`, `neg`, `sum`, `cases`, `diff`, `=`, `!=` and the arguments of an unknown function take arrays too. So
does one factor of a `mul`, and the top of a `div`. A size is a whole number from 1 on.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..session import NotShown
from ..terms import ARRAY_OPS, ONE, SCOPES, SYNTAX_OPS, ZERO, Term, bind, num, subterms


class Dimensions(NamedTuple):
    rows: Term
    columns: Term


SCALAR = Dimensions(ONE, ONE)


def has_arrays(*terms: Term) -> bool:
    if len(terms) == 1:  # every scalar claim asks this many times
        return not terms[0].ops.isdisjoint(ARRAY_OPS)
    return any(map(has_arrays, terms))


def array(carrier: Term, rows: Term, columns: Term = ONE) -> Term:
    return Term("array", (carrier, rows, columns))


def matmul(*factors: Term) -> Term:
    return Term("matmul", factors) if len(factors) > 1 else factors[0]


def transpose(matrix: Term) -> Term:
    return matrix.args[0] if matrix.op == "transpose" else Term("transpose", (matrix,))


def inverse(matrix: Term) -> Term:
    return Term("inverse", (matrix,))


def det(matrix: Term) -> Term:
    return Term("det", (matrix,))


def trace(matrix: Term) -> Term:
    return Term("trace", (matrix,))


def diag(vector: Term) -> Term:
    return Term("diag", (vector,))


def identity(size: Term) -> Term:
    return ONE if size == ONE else Term("identity", (size,))


def ones(size: Term) -> Term:
    return ONE if size == ONE else Term("ones", (size,))


def zeros(shape: Dimensions) -> Term:
    return ZERO if shape == SCALAR else ZERO * matmul(ones(shape.rows), transpose(ones(shape.columns)))


def basis(index: Term, size: Term) -> Term:
    return Term("basis", (index, size))


def definite(matrix: Term, *, strictly: bool) -> Term:
    return Term("definite", (matrix,), strictly)


def inner(left: Term, right: Term, weight: Term | None = None) -> Term:
    """tr(left.T @ weight @ right), which for vectors needs no trace."""
    product = matmul(transpose(left), *([weight] if weight else []), right)
    return product if dimensions(left).columns == ONE else trace(product)


def entry(matrix: Term, row: Term | None, column: Term | None = None) -> Term:
    """An entry; with None for an index, a whole row or column."""
    rows, columns = dimensions(matrix)
    before = [transpose(basis(row, rows))] if row else []
    return matmul(*before, matrix, *([basis(column, columns)] if column else []))


def total(name: str, size: Term, body: Term) -> Term:
    return bind("sum", name, body, ONE, size)


def _need(fits: bool) -> None:
    if not fits:
        raise NotShown("the shapes do not fit")


def _common(terms: Iterable[Term]) -> Dimensions:
    shapes = set(map(dimensions, terms))
    _need(len(shapes) <= 1)
    return shapes.pop() if shapes else SCALAR


def _need_scalars(terms: Iterable[Term]) -> None:
    _need(_common(terms) == SCALAR)


@lru_cache(maxsize=16384)
def dimensions(term: Term) -> Dimensions:
    """The shape of a term, and SCALAR for a formula. Raises NotShown if the shapes within it do not fit."""
    op, args = term.op, term.args
    if not has_arrays(term):
        return SCALAR
    _need(op not in SYNTAX_OPS)
    if op in ARRAY_OPS:
        return _of_array_op(term)
    if op in ("add", "neg", "named"):
        return _common(args)
    if op == "mul":
        shapes = [shape for shape in map(dimensions, args) if shape != SCALAR]
        _need(len(shapes) <= 1)
        return shapes[0] if shapes else SCALAR
    if op in ("div", "sum", "diff"):
        _need_scalars(args[1:])
        return dimensions(args[0])
    if op == "cases":
        _need_scalars(args[1::2])
        return _common(args[::2])
    if op in ("=", "!="):
        _common(args)
    elif op in ("exists", "differentiable") or (op == "apply" and not term.data.indexed):
        for arg in args:
            dimensions(arg)
    else:
        _need_scalars(args)
    return SCALAR


def _of_array_op(term: Term) -> Dimensions:
    op, args = term.op, term.args
    if op == "array":
        shape = Dimensions(*args[1:])
        _need(not has_arrays(*shape))
        _need(dimensions(args[0]) == (SCALAR if args[0].op in ("var", "apply") else shape))
        return shape
    if op == "matrix":
        _need_scalars(args)
        _need(bool(args) and len(args) % term.data == 0)
        return Dimensions(num(len(args) // term.data), num(term.data))
    if op in ("identity", "ones", "basis"):
        _need(len(args) == 1 + (op == "basis") and not has_arrays(args[-1]))
        _need_scalars(args)
        return Dimensions(args[-1], args[-1] if op == "identity" else ONE)
    shapes = list(map(dimensions, args))
    if op == "matmul":
        _need(all(left.columns == right.rows for left, right in pairwise(shapes)))
        return Dimensions(shapes[0].rows, shapes[-1].columns)
    rows, columns = shapes[-1]
    if op in ("gradient", "hessian"):
        _need(shapes[0] == SCALAR and (op == "gradient" or columns == ONE))
        return Dimensions(rows, columns if op == "gradient" else rows)
    if op == "transpose":
        return Dimensions(columns, rows)
    if op == "diag":
        _need(columns == ONE)
        return Dimensions(rows, rows)
    _need(term.data is None if op == "norm" else rows == columns)
    return shapes[0] if op == "inverse" else SCALAR


def name_of(carrier: Term) -> str:
    return str(carrier.data.name if carrier.op == "apply" else carrier.data)


@lru_cache(maxsize=4096)
def _uses(term: Term) -> frozenset[tuple[str, Dimensions]]:
    """Each name, free or bound, with each shape in which it is used."""
    inside, own = term.args, []
    if term.op == "array" and term.args[0].op in ("var", "apply"):
        inside, own = (*term.args[0].args, *term.args[1:]), [(name_of(term.args[0]), dimensions(term))]
    elif term.op in ("var", "apply", "diff", "sum", "product", "integral", "limit", "forall"):
        own = [(name_of(term), SCALAR)]
    elif term.op in ("gradient", "hessian"):
        own = [(term.data, dimensions(term.args[1]))]
    return frozenset(own).union(*map(_uses, inside))


def sorts_of(terms: Iterable[Term]) -> dict[str, Dimensions]:
    """The shape of each name. Raises NotShown if shapes do not fit, or if a name has two."""
    found: dict[str, Dimensions] = {}
    for term in terms:
        dimensions(term)
        for name, shape in _uses(term):
            _need(found.setdefault(name, shape) == shape)
        _need(not any(_binds_a_size(part) for part in subterms(term) if part.op in SCOPES))
    return found


def _binds_a_size(binder: Term) -> bool:
    return any(binder.data in size.free for size in sizes_in(binder.args[: SCOPES[binder.op]]))


def sizes_in(terms: Iterable[Term]) -> list[Term]:
    """Each size other than 1 that an array within the terms has."""
    arrays = (part for term in terms if has_arrays(term) for part in subterms(term) if part.op in ARRAY_OPS)
    return list(dict.fromkeys(size for part in arrays for size in dimensions(part) if size != ONE))
