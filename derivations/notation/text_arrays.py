"""Plain-text calls on vectors and matrices. Each reads what stands between its brackets."""

from collections.abc import Callable, Mapping
from functools import partial

from ..kernel import Term
from . import build
from .text_parser import TextParser


def _unary(op: str, data: object, reader: TextParser) -> Term:
    return Term(op, (reader.expression(),), data)


def _sized(op: str, reader: TextParser) -> Term:
    return Term(op, () if reader.peek() == ")" else (reader.expression(),))


def _norm(reader: TextParser) -> Term:
    """As in numpy, the order 2 of a matrix would be its spectral norm."""
    operand, order = reader.expression(), None
    if reader.accept(","):
        order = reader.peek()
        if order not in ("1", "2", "'fro'", '"fro"'):
            raise reader.unexpected("the order 1, 2 or 'fro'")
        reader.at += 1
    return Term("norm", (operand,), order if order in ("1", "2") else None)


def _inner(reader: TextParser) -> Term:
    left = reader.expression()
    reader.expect(",")
    return Term("inner", (left, reader.expression()))


def _gradient(op: str, reader: TextParser) -> Term:
    body = reader.expression()
    if not reader.accept(","):
        raise reader.unexpected("the variable, as in grad(f, w)")
    return build.gradient(op, body, reader.operand())


def _list(reader: TextParser, item: Callable[[], list[Term]]) -> list[list[Term]]:
    reader.expect("[")
    items = [item()]
    while reader.accept(","):
        items.append(item())
    reader.expect("]")
    return items


def _matrix(reader: TextParser) -> Term:
    """`Matrix([[1, 2], [3, 4]])` row by row, or the column `Matrix([1, 2])`."""

    def row() -> list[Term]:
        if not reader.accept("["):
            return [reader.expression()]
        entries = reader.expressions()
        reader.expect("]")
        return entries

    return build.matrix(_list(reader, row))


ARRAY_FORMS: Mapping[str, Callable[[TextParser], Term]] = {
    **dict.fromkeys(("inv", "np.linalg.inv"), partial(_unary, "inverse", None)),
    **dict.fromkeys(("det", "np.linalg.det"), partial(_unary, "det", None)),
    **dict.fromkeys(("tr", "trace", "np.trace"), partial(_unary, "trace", None)),
    **dict.fromkeys(("norm", "np.linalg.norm"), _norm),
    **dict.fromkeys(("diag", "np.diag"), partial(_unary, "diag", None)),
    **dict.fromkeys(("eye", "np.eye"), partial(_sized, "identity")),
    **dict.fromkeys(("ones", "np.ones"), partial(_sized, "ones")),
    "transpose": partial(_unary, "transpose", None),
    "inner": _inner,
    "grad": partial(_gradient, "gradient"),
    "hessian": partial(_gradient, "hessian"),
    "positive_definite": partial(_unary, "definite", True),
    "positive_semidefinite": partial(_unary, "definite", False),
    "Matrix": _matrix,
}
