"""sympy's matrix expressions as terms. Its indices start at 0, and those of terms at 1."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.tensor.array.array_derivatives import ArrayDerivative

from ..errors import InputError
from ..kernel import ONE, ZERO, Term, add, matrices, mul, num, relation
from . import build

Read = Callable[[Any], Term]
_UNARY = {
    sympy.Transpose: "transpose",
    sympy.Adjoint: "transpose",
    sympy.Inverse: "inverse",
    sympy.Trace: "trace",
    sympy.Determinant: "det",
    sympy.DiagMatrix: "diag",
}
_PROPERTIES: dict[str, Callable[[Term], Term]] = {
    "symmetric": lambda matrix: relation(matrix, "=", matrices.transpose(matrix)),
    "invertible": lambda matrix: relation(matrices.det(matrix), "!=", 0),
    "positive_definite": lambda matrix: matrices.definite(matrix, strictly=True),
}


def read_matrix_node(node: Any, read: Read) -> Term | None:
    """None if the node is none of those that matrices bring. `read` converts its parts."""
    kind = type(node)
    if kind in _UNARY:
        return Term(_UNARY[kind], (read(node.args[0]),))
    if isinstance(node, sympy.MatrixBase):
        return build.matrix([list(map(read, row)) for row in node.tolist()])
    if isinstance(node, sympy.AppliedPredicate):
        return _property(node, read)
    convert = _CONVERTERS.get(kind)
    return convert(node, read) if convert else None


def _product(node: Any, read: Read) -> Term:
    numbers = [read(arg) for arg in node.args if not arg.is_Matrix]
    product = matrices.matmul(*(read(arg) for arg in node.args if arg.is_Matrix))
    return -product if numbers == [num(-1)] else mul(*numbers, product)


def _entry(node: Any, read: Read) -> Term:
    indices = (read(index + 1) for index in node.indices)
    return Term("entry", (read(node.parent), *indices))


def _derivative(node: Any, read: Read) -> Term:
    """By a matrix, sympy's derivative of a number has the layout of `grad`."""
    body = read(node.expr)
    for variable, count in node.variable_count:
        if not isinstance(variable, sympy.Symbol | sympy.MatrixSymbol):
            raise InputError("only a Symbol or a MatrixSymbol can be differentiated by")
        body = build.derivative(body, read(variable), build.derivative_order(read(count)))
    return body


def _property(node: Any, read: Read) -> Term:
    name, subject = node.function.name, node.arguments[0]
    if name == "orthogonal" and subject.is_Matrix:
        square = matrices.matmul(matrices.transpose(read(subject)), read(subject))
        return relation(square, "=", Term("identity", (read(subject.rows),)))
    if name not in _PROPERTIES or not subject.is_Matrix:
        raise InputError(
            "of sympy's Q, only symmetric, invertible, orthogonal and positive_definite are supported, "
            "for a matrix; write a relation"
        )
    return _PROPERTIES[name](read(subject))


def _ones(node: Any, read: Read) -> Term:
    rows, columns = (Term("ones", (read(size),)) for size in node.shape)
    return rows if columns.args == (ONE,) else matrices.matmul(rows, matrices.transpose(columns))


_CONVERTERS: dict[type, Callable[[Any, Read], Term]] = {
    sympy.MatAdd: lambda node, read: add(*map(read, node.args)),
    sympy.MatMul: _product,
    sympy.MatPow: lambda node, read: read(node.base) ** read(node.exp),
    sympy.Identity: lambda node, read: Term("identity", (read(node.rows),)),
    sympy.ZeroMatrix: lambda node, read: ZERO * _ones(node, read),
    sympy.OneMatrix: _ones,
    sympy.matrices.expressions.matexpr.MatrixElement: _entry,
    ArrayDerivative: _derivative,
}
