"""What shows that a formula is about arrays, and when a superscript T is a transpose."""

from collections.abc import Sequence
from itertools import pairwise

from ...errors import InputError
from ...kernel import ARRAY_OPS, Term, all_of, subterms
from ..names import GREEK
from .parser import LatexParser
from .symbols import VECTOR_MARKS
from .tokens import tokenize

NORM_BARS = {r"\|": r"\|", r"\Vert": r"\Vert", r"\lVert": r"\rVert"}
ARRAY_WORDS = {"tr": "trace", "Tr": "trace", "trace": "trace", "det": "det", "diag": "diag"}
WORDS = {
    spelling: op
    for word, op in ARRAY_WORDS.items()
    for spelling in (f"\\{word}", rf"\text{{{word}}}", rf"\operatorname{{{word}}}")
}
TRANSPOSES = (["T"], [r"\top"], [r"\intercal"], [r"\text{T}"], [r"\mathsf", "T"])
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
    r"""Read `^\top` as 1 and `^{-\top}` as -1. Anything else is left, as 0."""
    script = reader.script(reader.at + 1) if reader.peek() == "^" else []
    turn = -1 if script[:1] == ["-"] else 1
    letters = [token for token in script[turn < 0 :] if token not in ("{", "}")]
    if letters not in TRANSPOSES or (
        letters == ["T"] and not (is_array or reader.t_transposes(turn, is_capital))
    ):
        return 0
    reader.at = reader.after_transpose = reader.script_end(reader.at + 1)
    return turn


def t_transposes(reader: LatexParser, turn: int, is_capital: bool) -> bool:
    """T is an exponent where it is also a variable, and in `^{-T}` on what does not look like a matrix."""
    if turn < 0 and not (is_capital and reader.speaks_of_arrays):
        return False
    is_variable = reader.is_variable("T")
    if is_variable and not reader.surveying and (reader.known_arrays or not _SIGNS.isdisjoint(reader.tokens)):
        raise reader.error(r"T is a variable too; write ^\top, or ^{\mathit{T}} for a power")
    return not is_variable


def check_transposes(source: str, terms: Sequence[Term]) -> None:
    """Refuse a claim whose only sign of arrays is a plain T on small Greek letters, as in a power."""
    whole = all_of(*terms)
    if whole.ops & ARRAY_OPS == {"transpose"} and "declare" not in whole.ops:
        stems = {
            name.partition("_")[0] for part in subterms(whole) if part.op == "transpose" for name in part.free
        }
        is_greek = stems and all(stem in GREEK and stem.islower() for stem in stems)
        if is_greek and _SIGNS.isdisjoint(tokenize(source).texts):
            raise InputError(
                r"^T may be a transpose or a power here; write ^\top, or ^{\mathit{T}} for a power"
            )
