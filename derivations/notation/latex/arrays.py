r"""The notation of vectors and matrices: `^\top`, `\|x\|`, `\langle x, y \rangle`, `\det`."""

from collections.abc import Callable, Mapping

from ...kernel import ONE, ZERO, Term, matrices, mul, sqrt
from .. import build
from .constructs import read_bars, read_indicator
from .derivatives import read_gradient
from .functions import with_inner_script
from .names import read_name
from .parser import LatexParser
from .scripts import read_indices
from .symbols import LETTERS, VECTOR_MARKS, is_digit
from .tokens import BRACKETS
from .transposes import NORM_BARS, WORDS, read_transpose, transposed

ORDERS = (r"\succ", r"\succeq", r"\prec", r"\preceq")
_NORMS = {"1": "1", "2": "2", "F": None, r"\text{F}": None}
_ANGLES = {r"\langle": r"\rangle", r"\left<": r"\right>"}


def _weighted_norm(reader: LatexParser, body: Term) -> Term:
    letter = next((token for token in reader.script(reader.at) if token not in (*VECTOR_MARKS, "{")), "")
    if not LETTERS.get(letter, letter)[:1].isupper():
        raise reader.error(r"the norms that are known are \|x\|_1, \|x\|_2, \|A\|_F and \|x\|_A")
    return sqrt(mul(transposed(body), Term("array", (reader.argument(),)), body))


def read_norm(reader: LatexParser, read_other: Callable[..., Term] = _weighted_norm) -> Term:
    """Bare bars leave it open which norm of a matrix is meant. `read_other` reads an unusual subscript."""
    closers = (NORM_BARS[reader.peek()],) if reader.peek() in NORM_BARS else ("|", "|")
    reader.at += len(closers)
    with reader.enclosed(bar_ends=True):
        body = reader.expression()
    for closer in closers:
        reader.expect(closer)
    power = reader.exponent() if reader.at_exponent() else None
    if not reader.accept("_"):
        term = Term("norm", (body,), "any")
    elif len(script := reader.script(reader.at)) == 1 and script[0] in _NORMS:
        term = Term("norm", (body,), _NORMS[reader.take_script()[0]])
    else:
        term = read_other(reader, body)
    return term if power is None else term**power


def _bars(reader: LatexParser) -> Term:
    is_double = reader.peek(1) == "|" and reader.layout.touches_previous(reader.at + 1)
    return read_norm(reader) if is_double and reader.speaks_of_arrays else read_bars(reader)


def read_angles(reader: LatexParser) -> Term:
    """An inner product, which only a lenient reader gets with other than two operands."""
    closer = _ANGLES[reader.take()]
    with reader.enclosed(closer):
        operands = [reader.expression()]
        if reader.peek() != ",":
            reader.insist("','")
        while reader.peek() == ",":
            if len(operands) == 2:
                reader.insist(f"'{closer}'")
            reader.take()
            operands.append(reader.expression())
    return Term("inner", tuple(operands))


def _word(reader: LatexParser) -> Term:
    start, token = reader.at, reader.take()
    if token.startswith(r"\text") and not reader.starts_factor():
        reader.at = start
        return read_name(reader)
    return read_array_function(reader, WORDS[token], start)


def read_array_function(reader: LatexParser, op: str, start: int) -> Term:
    r"""What follows the word in `\det(A)`, or in `\det A` where no factor follows that could belong to it."""
    if reader.at_bracket():
        operand, *others = reader.bracketed()
        if others:
            raise reader.error("this takes one argument; for a diagonal matrix, give a vector", start)
        return Term(op, (with_inner_script(reader, operand) if op == "trace" else operand,))
    operand = reader.as_expression(reader.factor(), start)
    if reader.starts_factor() and reader.peek() not in WORDS:
        reader.refuse("it is not clear where this argument ends; put it in brackets")
        if (op == "trace") != reader.prefers(f"the argument of {op} ends elsewhere"):
            operand = mul(operand, reader.as_expression(reader.product(reader.factors()), start))
    return Term(op, (operand,))


def read_ones(reader: LatexParser) -> Term:
    r"""`\mathbf{1}` is a vector of ones, and `\mathbb{I}` an identity matrix, unless a condition follows."""
    size = reader.script(reader.at + 2) if reader.peek(1) == "_" else []
    if not reader.speaks_of_arrays or reader.peek(1) in BRACKETS or len(size) > 1:
        return read_indicator(reader)
    op = "identity" if "I" in reader.source[slice(*reader.span(reader.at))] else "ones"
    reader.take()
    turn = read_transpose(reader, is_array=True)
    sizes = (reader.argument(another_follows=True),) if reader.accept("_") else ()
    return transposed(Term(op, sizes), turn)


def read_matrix(reader: LatexParser) -> Term:
    closer, rows = reader.take().replace("begin", "end"), list[list[Term]]()
    with reader.enclosed(closer):
        while not rows or (reader.accept(r"\\") and reader.peek() != closer):
            rows.append([reader.expression()])
            while reader.accept("&"):
                rows[-1].append(reader.expression())
    return Term("det", (build.matrix(rows),)) if "vmatrix" in closer else build.matrix(rows)


# The last two take the place of those in the table of other constructs.
CONSTRUCTS: Mapping[str, Callable[[LatexParser], Term]] = {
    **dict.fromkeys(NORM_BARS, read_norm),
    **dict.fromkeys(_ANGLES, read_angles),
    **dict.fromkeys(WORDS, _word),
    **dict.fromkeys((rf"\begin{{{kind}matrix}}" for kind in "pbv"), read_matrix),
    r"\nabla": read_gradient,
    "|": _bars,
    r"\mathbb{1}": read_ones,
}


def read_postfix(reader: LatexParser, term: Term) -> Term:
    """The transpose of a factor, and the subscript of `(AB)_{ij}`."""
    if term.is_formula:
        return term
    if not is_digit(reader.tokens[reader.at - 1]) or term.op != "num":
        names = build.names_in(term)
        is_array = not names.isdisjoint(reader.known_arrays)
        term = transposed(term, read_transpose(reader, is_array, any(name[0].isupper() for name in names)))
    has_capital = any(name[0].isupper() for name in term.free) and len(reader.script(reader.at + 1)) > 1
    if (
        (reader.speaks_of_arrays or has_capital)
        and reader.tokens[reader.at - 1] in (")", "]")
        and reader.accept("_")
    ):
        term = Term("entry", (term, *read_indices(reader)))
    return term


def definite(left: Term, order: str, right: Term) -> Term:
    """A comparison in Loewner's order."""
    larger, smaller = (left, right) if "succ" in order else (right, left)
    gap = larger if smaller == ZERO else -smaller if larger == ZERO else larger - smaller
    return matrices.definite(gap, strictly=not order.endswith("eq"))


def is_vector(term: Term, vectors: frozenset[str]) -> bool:
    """Whether it is written as a column, so that a dot beside it is an inner product."""
    if term.op == "var" or build.is_entry(term):
        return matrices.name_of(term) in vectors
    if term.op == "mul":
        is_number = any(each.op == "transpose" and is_vector(each.args[0], vectors) for each in term.args)
        return not is_number and is_vector(term.args[-1], vectors)
    return term.op in ("add", "neg", "div", "sum") and is_vector(term.args[0], vectors)


def is_inverse_of_a_capital(term: Term) -> bool:
    return term.op == "pow" and term.args[1] == -ONE and any(name[0].isupper() for name in term.free)
