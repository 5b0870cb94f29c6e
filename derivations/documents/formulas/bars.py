"""Tells the bars of norms, absolute values and conditions apart, where they are typed alike."""

from __future__ import annotations

import re

from ..files.sources import Token

_NESTED_BARS = re.compile(r"\|[^|]+\| *[-+]")


def with_double_bars(tokens: list[Token]) -> list[Token]:
    r"""`||` is `\|`, but not in `|a||b|` or `||a| - |b||`."""
    texts = [token.text for token in tokens]
    is_open = [False]  # whether a single bar is, in each bracket
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.text in ("(", "[", "{"):
            is_open.append(False)
        elif token.text in (")", "]", "}") and len(is_open) > 1:
            is_open.pop()
        elif token.text == "|" and texts[index : index + 1] == ["|"] and not is_open[-1]:
            if not (nested := _NESTED_BARS.match("".join(texts[index : index + 80]))):
                token, index = token._replace(text=r"\|", end=tokens[index].end), index + 1
            is_open[-1] = bool(nested)
        elif token.text == "|":
            is_open[-1] = not is_open[-1]
        found.append(token)
    return found


def with_conditioning_bars(tokens: list[Token]) -> list[Token]:
    r"""A `\lvert` or `\rvert` without a partner in its bracket is the bar of p(a | b)."""
    pending: list[list[int]] = [[]]
    for index, token in enumerate(tokens):
        if token.text in ("(", "["):
            pending.append([])
        elif token.text == r"\rvert" and pending[-1] and tokens[pending[-1][-1]].text == r"\lvert":
            pending[-1].pop()
        elif token.text in (r"\lvert", r"\rvert"):
            pending[-1].append(index)
        elif token.text in (")", "]") and len(pending) > 1 and len(lone := pending.pop()) == 1:
            following = next((each.text for each in tokens[lone[0] + 1 : index] if not each.is_space), "_")
            tokens[lone[0]] = tokens[lone[0]].spelt(r"\mid") if following not in "_^" else tokens[lone[0]]
    return tokens
