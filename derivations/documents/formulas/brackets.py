"""What a bracket holds, from a glance at its tokens."""

from __future__ import annotations

from collections.abc import Iterator

from ...notation.latex.symbols import VECTOR_MARKS, base_name, is_digit
from ...notation.latex.tokens import Tokens
from .spelling import MARKS

OPENERS = frozenset(("(", "[", "{", r"\{", r"\lvert", r"\langle", r"\lfloor", r"\lceil"))
CLOSERS = frozenset((")", "]", "}", r"\}", r"\rvert", r"\rangle", r"\rfloor", r"\rceil", r"\end{cases}"))
_SEPARATORS = frozenset((",", ";", "=", "<", ">", "<=", ">="))


def nesting(token: str) -> int:
    """1 for a token that opens something, and -1 for one that closes it."""
    return (token in OPENERS or token[:6] == r"\begin") - (token in CLOSERS or token[:4] == r"\end")


def _outermost(layout: Tokens, opener: int) -> Iterator[int]:
    """The tokens in the bracket here that are in no further bracket."""
    depth = 0
    for index, token in enumerate(layout.texts[opener : opener + 400], opener):
        depth += nesting(token)
        if depth <= 0:
            return
        if depth == 1:
            yield index


def parting_bar(layout: Tokens, opener: int) -> str:
    r"""The `|` or `\|` that has no partner in the bracket here, if any."""
    bars = [index for index in _outermost(layout, opener) if layout.texts[index] in ("|", r"\|")]
    double = sum(layout.texts[index] != "|" for index in bars)
    is_given = (len(bars) - double) % 2 or not layout.conditioning_bars.isdisjoint(bars)
    return r"\|" if double % 2 else "|" if is_given else ""


def has_comma(layout: Tokens, opener: int) -> bool:
    return any(layout.texts[index] == "," for index in _outermost(layout, opener))


def is_list(layout: Tokens, opener: int) -> bool:
    """Whether the bracket here holds a comma, a relation or a parting bar, as only arguments do."""
    has_separator = any(layout.texts[index] in _SEPARATORS for index in _outermost(layout, opener))
    return has_separator or bool(parting_bar(layout, opener))


def is_lone(layout: Tokens, opener: int) -> bool:
    """Whether the bracket here holds one symbol or number, which a factor would not need it for."""
    index, end = opener + 1, layout.partners.get(opener, opener)
    letters = digits = 0
    while index < end:
        token = layout.texts[index]
        if token == "_" or (token == "^" and layout.texts[index + 1 : index + 3] == ["{", "("]):
            index = layout.script_end(index + 1)
            continue
        if token == "^" and {"*", r"\star"} & {*layout.texts[index + 1 : index + 3]}:
            index = layout.script_end(index + 1)
            continue
        if token == "(" and letters == 1 and layout.partners.get(index) == end - 1:
            return layout.texts[index - 1] in "fghFG" or is_lone(layout, index)  # g(h(x + 1))
        if base_name(token):
            letters += 1
        elif is_digit(token) or token == ".":
            digits = 1
        elif token not in MARKS and token not in VECTOR_MARKS and token not in ("{", "}", "'"):
            return False
        index += 1
    return letters + digits == 1


def holds_arguments(layout: Tokens, index: int) -> bool:
    """Whether a round bracket stands here that a factor would not have."""
    return layout.texts[index] == "(" and (is_lone(layout, index) or is_list(layout, index))
