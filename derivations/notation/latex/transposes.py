"""What shows that a formula is about arrays, and when a superscript T is a transpose."""

from itertools import pairwise

from ...kernel import Term
from .parser import LatexParser
from .symbols import VECTOR_MARKS

NORM_BARS = {r"\|": r"\|", r"\Vert": r"\Vert", r"\lVert": r"\rVert"}
_OPS = {"tr": "trace", "Tr": "trace", "trace": "trace", "det": "det", "diag": "diag"}
WORDS = {
    spelling: op
    for word, op in _OPS.items()
    for spelling in (f"\\{word}", rf"\text{{{word}}}", rf"\operatorname{{{word}}}")
}
TRANSPOSES = ([r"\top"], [r"\intercal"], [r"\text{T}"], [r"\mathsf", "T"])
_SIGNS = frozenset((*NORM_BARS, *WORDS, *VECTOR_MARKS, r"\top", r"\intercal", r"\nabla", r"\langle"))
_LETTERS = ("T", r"\text{T}")


def shows_arrays(tokens: list[str]) -> bool:
    shown = [token for token in tokens if token not in ("{", "}")]
    return not _SIGNS.isdisjoint(tokens) or any(a == "^" and b in _LETTERS for a, b in pairwise(shown))


def transposed(term: Term, turn: int = 1) -> Term:
    """A `turn` of -1 is the inverse of the transpose, and 0 leaves the term as it is."""
    if not turn:
        return term
    return Term("transpose", (Term("inverse", (term,)) if turn < 0 else term,))


def read_transpose(reader: LatexParser, is_array: bool, is_capital: bool = False) -> int:
    r"""Read `^\top` as 1 and `^{-\top}` as -1. Anything else is left, as 0.

    A plain T is an exponent where it is also a variable, unless the base is known to be an array. So is
    the T of `^{-T}`, unless the base looks like a matrix among other arrays.
    """
    script = reader.script(reader.at + 1) if reader.peek() == "^" else []
    turn = -1 if script[:1] == ["-"] else 1
    letters = [token for token in script[turn < 0 :] if token not in ("{", "}")]
    if letters == ["T"] and not is_array:
        if turn < 0 and not (is_capital and reader.speaks_of_arrays):
            return 0
        if reader.is_variable("T"):
            if not reader.surveying and (reader.known_arrays or not _SIGNS.isdisjoint(reader.tokens)):
                raise reader.error(r"T is a variable too; write ^\top, or ^{\mathit{T}} for a power")
            return 0
    elif letters not in (["T"], *TRANSPOSES):
        return 0
    reader.at = reader.script_end(reader.at + 1)
    return turn
