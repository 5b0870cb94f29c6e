r"""The notation of vectors and matrices: `^\top`, `\|x\|`, `\langle x, y \rangle`, `\nabla_w`, `\det`."""

from collections.abc import Callable, Mapping
from functools import partial

from ...kernel import ONE, ZERO, Head, Term, apply, bind, matrices, mul, sqrt, var
from .. import build
from . import calculus, functions
from .names import read_name, read_variable
from .parser import LatexParser
from .scripts import read_indices, read_symbol
from .symbols import LETTERS, VECTOR_MARKS, is_digit, starts_symbol
from .tokens import BRACKETS
from .transposes import NORM_BARS, WORDS, read_transpose, transposed

ORDERS = (r"\succ", r"\succeq", r"\prec", r"\preceq")
_NORMS = {"1": "1", "2": "2", "F": None, r"\text{F}": None}
_ANGLES = {r"\langle": r"\rangle", r"\left<": r"\right>"}


def _norm(reader: LatexParser, closers: tuple[str, ...]) -> Term:
    """Bare bars leave it open which norm of a matrix is meant."""
    reader.at += len(closers)
    with reader.enclosed(bar_ends=True):
        body = reader.expression()
    for closer in closers:
        reader.expect(closer)
    power = reader.exponent() if reader.at_exponent() else None
    term = _subscripted_norm(reader, body) if reader.accept("_") else Term("norm", (body,), "any")
    return term if power is None else term**power


def _subscripted_norm(reader: LatexParser, body: Term) -> Term:
    script = reader.script(reader.at)
    if len(script) == 1 and script[0] in _NORMS:
        reader.at = reader.script_end(reader.at)
        return Term("norm", (body,), _NORMS[script[0]])
    letter = next((token for token in script if token not in (*VECTOR_MARKS, "{")), "")
    if not LETTERS.get(letter, letter)[:1].isupper():
        raise reader.error(r"the norms that are known are \|x\|_1, \|x\|_2, \|A\|_F and \|x\|_A")
    return sqrt(mul(transposed(body), Term("array", (reader.argument(),)), body))


def _bars(single: Callable[[LatexParser], Term], reader: LatexParser) -> Term:
    is_double = reader.peek(1) == "|" and reader.layout.touches_previous(reader.at + 1)
    return _norm(reader, ("|", "|")) if is_double and reader.speaks_of_arrays else single(reader)


def _inner(reader: LatexParser) -> Term:
    closer = _ANGLES[reader.take()]
    with reader.enclosed():
        left = reader.expression()
        reader.expect(",")
        right = reader.expression()
    reader.expect(closer)
    return Term("inner", (left, right))


def _word(reader: LatexParser) -> Term:
    r"""`\det(A)`, or `\det A` where no factor follows that could belong to it."""
    start, token = reader.at, reader.take()
    if token.startswith(r"\text") and not reader.starts_factor():
        reader.at = start
        return read_name(reader)
    if reader.peek() in BRACKETS or reader.is_bracketed(reader.at):
        operand, *others = reader.bracketed()
        if others:
            raise reader.error("this takes one argument; for a diagonal matrix, give a vector", start)
        if WORDS[token] == "trace":
            functions.refuse_outer_script(reader, operand)
    else:
        operand = reader.as_expression(reader.factor(), start)
        if reader.starts_factor() and reader.peek() not in WORDS:
            raise reader.error("it is not clear where this argument ends; put it in brackets")
    return Term(WORDS[token], (operand,))


def _gradient(reader: LatexParser) -> Term:
    r"""`\nabla_w` and `\nabla_w^2` reach as far as a derivative. `\nabla f(x)` is by the argument of f."""
    start, op, name = reader.at, "gradient", None
    reader.take()
    for _ in range(2):
        if reader.peek() == "^" and reader.script(reader.at + 1) == ["2"]:
            op, reader.at = "hessian", reader.script_end(reader.at + 1)
        elif not name and reader.accept("_"):
            is_braced = reader.accept("{")
            name = read_variable(reader, scripts=is_braced)[0]
            if is_braced:
                reader.expect("}")
    if name and not (reader.peek(1) == "(" and _is_function(reader)):
        return build.gradient(op, calculus.differentiated(reader, reader.factors(), {name}), name)
    symbol = read_symbol(reader) if starts_symbol(reader.peek()) else None
    if not symbol or symbol.indices or symbol.exponent or symbol.primes or reader.peek() != "(":
        raise reader.error(r"write a gradient as \nabla f(x), or with its variable, as in \nabla_w", start)
    reader.findings.functions.add(symbol.name)
    head, args = Head(symbol.name), reader.bracketed()
    value = build.application(head, args, reader.shapes)
    if name or [arg.op for arg in args] == ["var"]:
        return build.gradient(op, value, name or args[0])
    if len(args) > 1:
        raise reader.error(r"a function of several arguments needs the variable, as in \nabla_w", start)
    return bind(op, argument := f"{symbol.name}_argument", apply(head, var(argument)), args[0])


def _is_function(reader: LatexParser) -> bool:
    name = LETTERS.get(reader.peek(), reader.peek())
    return not reader.surveying and name in reader.usage.functions and not reader.is_variable(name)


def _ones(indicator: Callable[[LatexParser], Term], reader: LatexParser) -> Term:
    r"""`\mathbf{1}` is a vector of ones, and `\mathbb{I}` an identity matrix, unless a condition follows."""
    size = reader.script(reader.at + 2) if reader.peek(1) == "_" else []
    if not reader.speaks_of_arrays or reader.peek(1) in BRACKETS or len(size) > 1:
        return indicator(reader)
    op = "identity" if "I" in reader.source[slice(*reader.span(reader.at))] else "ones"
    reader.take()
    turn = read_transpose(reader, is_array=True)
    sizes = (reader.argument(another_follows=True),) if reader.accept("_") else ()
    return transposed(Term(op, sizes), turn)


def _written_out(reader: LatexParser) -> Term:
    closer, rows = reader.take().replace("begin", "end"), list[list[Term]]()
    with reader.enclosed():
        while not rows or (reader.accept(r"\\") and reader.peek() != closer):
            rows.append([reader.expression()])
            while reader.accept("&"):
                rows[-1].append(reader.expression())
    reader.expect(closer)
    return Term("det", (build.matrix(rows),)) if "vmatrix" in closer else build.matrix(rows)


def constructs(others: Mapping[str, Callable[[LatexParser], Term]]) -> dict[str, Callable[..., Term]]:
    """The constructs of arrays. Two of them share their first token with one of the others."""
    return {
        **{opener: partial(_norm, closers=(closer,)) for opener, closer in NORM_BARS.items()},
        **dict.fromkeys(_ANGLES, _inner),
        **dict.fromkeys(WORDS, _word),
        **dict.fromkeys((rf"\begin{{{kind}matrix}}" for kind in "pbv"), _written_out),
        r"\nabla": _gradient,
        "|": partial(_bars, others["|"]),
        r"\mathbb{1}": partial(_ones, others[r"\mathbb{1}"]),
    }


def read_zero(reader: LatexParser) -> Term | None:
    r"""`\mathbf{0}`, whose shape is that of its place."""
    if reader.peek() not in VECTOR_MARKS or reader.script(reader.at + 1) != ["0"]:
        return None
    reader.at = reader.script_end(reader.at + 1)
    return ZERO


def read_postfix(reader: LatexParser, term: Term) -> Term:
    """The transpose of a factor, and the subscript of `(AB)_{ij}`."""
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
        term = Term("entry", (term, *read_indices(reader, reader.script(reader.at))))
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
