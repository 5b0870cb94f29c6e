r"""Loops over a list, with which a document defines a family of macros or inputs its chapters."""

from __future__ import annotations

import re

from ..sources import Token, lex_at
from .expander import Expander
from .stream import text_of

_MOST_ROUNDS = 200
_ITEM = re.compile(r"[\w./-]+")


def unroll(expander: Expander, token: Token) -> None:
    r"""`\foreach \x in {...} {...}` or `\@for\x:=...\do{...}`. Any other form is left as it stands."""
    stream, is_pgf = expander.stream, token.text == r"\foreach"
    opening = "{" if is_pgf else "="
    head = stream.until(opening)
    listed = None if head is None else stream.until("}" if is_pgf else r"\do")
    variable = re.fullmatch(r"(\\[a-zA-Z@]+)\s*(?:in|:)", text_of(head or []))
    items = _items(text_of(expander.expanded(listed))) if variable and listed else None
    if variable is None or items is None or stream.peek() != "{":
        closing = [] if listed is None else [*listed, token.spelt("}" if is_pgf else " ")]
        stream.put_back([] if head is None else [*head, token.spelt(opening), *closing])
        return
    body = stream.argument()
    start, end = (lex_at(brace * is_pgf, token) for brace in "{}")
    rounds = ([*start, *lex_at(rf"\def{variable[1]}{{{item}}}", token), *body, *end] for item in items)
    tokens = [each for one in rounds for each in one]
    expander.spend(len(tokens), token)
    stream.put_back(tokens)


def _items(text: str) -> list[str] | None:
    """With `a,...,z` and `1,...,9` written out. None for a list that is more than names and numbers."""
    items = [item.strip() for item in text.split(",")]
    if len(items) == 3 and items[1] == "...":
        first, _, last = items
        if re.fullmatch(r"\d{1,4} \d{1,4}", f"{first} {last}"):
            items = [str(number) for number in range(int(first), int(last) + 1)]
        elif len(first) == len(last) == 1:
            items = [chr(code) for code in range(ord(first), ord(last) + 1)]
    is_plain = all(_ITEM.fullmatch(item) and "..." not in item for item in items)
    return items if is_plain and 0 < len(items) <= _MOST_ROUNDS else None
