"""Arrays in a document's terms. Which names are arrays is settled later, from scope and use."""

from __future__ import annotations

from ...errors import InputError
from ...kernel import ONE, ZERO, Head, Term, apply, call, var
from ...notation.latex import arrays
from ...notation.latex.transposes import read_transpose, transposed
from .atoms import Piece, label
from .brackets import holds_arguments
from .parser import MemberParser
from .spelling import spelt
from .symbols import Symbol

# The grammar gives these ops, which `as_document_term` replaces.
KERNEL_OPS = frozenset(("inverse", "matrix", "identity", "ones", "every"))
_SIZES = frozenset("DKMNT")


def as_document_term(node: Term) -> Term:
    if node.op == "inverse":
        return node.args[0] ** -ONE
    if node.op == "matrix":
        if "opaque" in node.ops:
            raise InputError("a matrix with dots or with unknown entries is not read")
        return Term("grid", node.args, node.data)
    if node.op in ("identity", "ones"):
        return var("I") if node.op == "identity" else Term("ones")
    return (
        Term("opaque", (), Piece(":", "a whole row or column is not read", ()))
        if node.op == "every"
        else node
    )


def read_postfix(reader: MemberParser, term: Term) -> Term:
    r"""Transposes, `x^{\odot 2}`, and the subscripts of `(AB)_{ij}` and `(x)_+`."""
    if term.is_formula:  # the complement of an event
        return term ** reader.exponent() if reader.in_event and reader.at_exponent() else term
    while True:
        script = reader.script(reader.at + 1)
        if turn := read_transpose(reader, False) or (
            reader.vocabulary.primes_transpose and reader.accept("'")
        ):
            term = transposed(term, turn)
        elif reader.peek() == "^" and script in ([r"\odot", "2"], [r"\odot", "3"]):
            square, reader.at = Term("entrywise", (term, term)), reader.script_end(reader.at + 1)
            term = square if script[1] == "2" else Term("entrywise", (square, term))
        elif reader.tokens[reader.at - 1] in ")]}" and "=" not in script and reader.accept("_"):
            (place := Symbol(reader)).read_subscript()
            head = Head(f"entry_{place.label}".rstrip("_"))
            term = call("max", term, ZERO) if place.label == "plus" else apply(head, term, *place.indices)
        else:
            return term


def read_ones(reader: MemberParser) -> Term:
    term = arrays.read_ones(reader)
    if term.op in ("identity", "ones") and term.args:
        size = label(term.args[0])
        if holds_arguments(reader.layout, reader.at) or (size[0].isupper() and size not in _SIZES):
            raise reader.error("the indicator of a set is not read")
    return term


def read_named_norm(reader: MemberParser, body: Term) -> Term:
    return apply(Head(f"norm_{spelt(reader.take_script())}"), body)
