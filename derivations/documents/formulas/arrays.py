"""The notation of vectors and matrices. Which names are arrays is settled later, from scope and use."""

from __future__ import annotations

from ...kernel import ONE, ZERO, Head, Term, apply, call
from . import symbols
from .parser import MemberParser
from .spelling import spelt
from .vocabulary import TRANSPOSES

MATRICES = tuple(rf"\begin{{{name}}}" for name in ("pmatrix", "bmatrix", "matrix", "vmatrix", "array"))
_NORMS = {"": "any", "1": "1", "2": "2", "F": None}
WORDS = {"tr": "trace", "Tr": "trace", "trace": "trace", "det": "det", "diag": "diag"}


def transposed(term: Term) -> Term:
    return Term("transpose", (term,))


def transposing_script(reader: MemberParser) -> int:
    """1 if the superscript here is a transpose, -1 if it is also an inverse, and otherwise 0."""
    script = reader.script(reader.at + 1) if reader.peek() == "^" else []
    sign = -1 if script[:1] == ["-"] else 1
    letters = [each for each in script[sign < 0 :] if each not in "{}"]
    if letters == ["T"] and reader.vocabulary.counts_to_t:
        ahead = reader.script_end(reader.at + 1) - reader.at
        return sign * symbols.at_symbol(reader, ahead)
    return sign * (letters in TRANSPOSES)


def read_postfix(reader: MemberParser, term: Term) -> Term:
    """Transposes, and the subscripts of `(AB)_{ij}` and `(x)_+`."""
    while True:
        if sign := transposing_script(reader):
            reader.at = reader.script_end(reader.at + 1)
            term = transposed(term) if sign > 0 else transposed(term) ** -ONE
        elif reader.peek() == "^" and reader.script(reader.at + 1) in ([r"\odot", "2"], [r"\odot", "3"]):
            for factor in [term] * (int(reader.script(reader.at + 1)[1]) - 1):
                term = Term("entrywise", (term, factor))
            reader.at = reader.script_end(reader.at + 1)
        elif reader.vocabulary.primes_transpose and reader.accept("'"):
            term = transposed(term)
        elif (
            reader.peek() == "_"
            and reader.tokens[reader.at - 1] in ")]}"
            and "=" not in reader.script(reader.at + 1)
        ):
            symbol = symbols.Symbol()
            symbols.read_subscript(reader, symbol)
            if symbol.subscript == "plus":
                term = call("max", term, ZERO)
            else:
                term = apply(Head(f"entry_{symbol.subscript}".rstrip("_")), term, *symbol.indices)
        else:
            return term


def read_norm(reader: MemberParser) -> Term:
    reader.take()
    with reader.enclosed(bar_ends=True):
        body = reader.expression()
    reader.expect(r"\|")
    power = reader.exponent() if reader.at_exponent() else None
    kind = ""
    if reader.accept("_"):
        kind, reader.at = spelt(reader.script(reader.at)), reader.script_end(reader.at)
    term = Term("norm", (body,), _NORMS[kind]) if kind in _NORMS else apply(Head(f"norm_{kind}"), body)
    return term if power is None else term**power


def read_grid(reader: MemberParser) -> Term:
    name, rows = reader.take(), list[list[Term]]([[]])
    closer = name.replace("begin", "end")
    with reader.enclosed():
        while not reader.accept(closer):
            rows[-1].append(reader.expression())
            if reader.accept(r"\\"):
                rows.append([])
            elif reader.peek() != closer:
                reader.expect("&")
    rows = [row for row in rows if row]
    entries = tuple(entry for row in rows for entry in row)
    if len({len(row) for row in rows}) != 1 or any("opaque" in entry.ops for entry in entries):
        raise reader.error("a matrix with dots or with rows of different lengths is not read")
    grid = Term("grid", entries, len(rows[0]))
    return Term("det", (grid,)) if "vmatrix" in name else grid
