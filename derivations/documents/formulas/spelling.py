r"""Names that keep two symbols apart, and how they are shown.

A name is a letter and its parts, joined by underscores. Accents and plain subscripts are spelt as in
plain text, `theta_hat_j`. The parts in `_MARKERS`, and a script with signs such as `{_alpha_/_2_}`, are
internal: `shown_name` turns them into the author's notation.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from ...notation.latex.symbols import ACCENTS, VECTOR_MARKS

MARKS = {**ACCENTS, r"\dot": "dot", r"\ddot": "ddot", r"\breve": "breve", r"\mathfrak": "frak"}
MARKS |= {
    r"\overrightarrow": "right",
    r"\overleftarrow": "left",
    r"\underline": "under",
    r"\blackboard": "bb",
}
_LONE_SIGNS = {"+": "plus", "-": "minus", "*": "star", r"\star": "star"}
_FONTS = {"bb": r"\mathbb", "frak": r"\mathfrak", "bold": r"\mathbf"}
SEPARATORS = {"given": " | ", "with": "; ", "versus": " || ", "into": " -> "}
_MARKERS = re.compile(rf"{'|'.join(_FONTS)}|sup\d?|ordered|prime|inverse|at|(?:{'|'.join(SEPARATORS)})\d+")
_SCRIPT = r"\{_.*?_\}"
_NAME = re.compile(rf"(?<![\\\w])([A-Za-z][A-Za-z0-9]*(?:_(?:{_SCRIPT}|[A-Za-z0-9]+))+)(\[[^\[\]]*\])?")
_PART = re.compile(f"{_SCRIPT}|[^_]+")


def spelt(tokens: list[str]) -> str:
    """A script as part of a name."""
    if len(tokens) == 1 and tokens[0] in _LONE_SIGNS:
        return _LONE_SIGNS[tokens[0]]
    parts: list[str] = []
    accents: list[str] = []
    has_accent = False
    for is_run, run in groupby(_without_idle_braces(tokens), lambda each: len(each) == 1 and each.isalnum()):
        for token in ["".join(run)] if is_run else run:
            if token in MARKS:
                accents.insert(0, MARKS[token])
                has_accent |= token != r"\mathcal"
            elif token != "_" and token not in VECTOR_MARKS:
                words = re.findall(r"[^\W_]+", re.sub(r"^\\(?:text|math[a-z]+)", "", token))
                parts += [*(words or [token.lstrip("\\") * (1 + (token == r"\|"))]), *accents]
                accents = []
    words = [part for part in parts if part != ","]
    if not has_accent and all(word.isalnum() and not _MARKERS.fullmatch(word) for word in words):
        return "_".join(words)
    return "_".join(("{", *({"{": "(", "}": ")"}.get(part, part) for part in parts), "}"))


def _without_idle_braces(tokens: list[str]) -> list[str]:
    """Those of a script within a script stay, if they hold a sign."""
    kept: list[str] = []
    opened: list[int] = []
    for token in tokens:
        if token == "}" and opened:
            start = opened.pop()
            has_sign = not {*"+-*/,:|"}.isdisjoint(kept[start + 1 :]) and len(kept) > start + 2
            if not (has_sign and kept[start - 1 : start] in (["_"], ["^"])):
                kept[start], token = "_", "_"
        opened += [len(kept)] * (token == "{")
        kept.append(token)
    return kept


def shown_name(text: str) -> str:
    """Each name in the text in the author's notation."""
    return _NAME.sub(_shown_match, text) if "_" in text else text


def _shown_match(match: re.Match[str]) -> str:
    is_scripted = re.search("_(?:sup|ordered)", match[1])
    if match[2] and is_scripted:
        return with_indices(match[1], shown_name(match[2][1:-1]).split(", "))
    return with_indices(match[1], ()) + shown_name(match[2] or "")


def with_indices(name: str, indices: Sequence[str]) -> str:
    r"""The name of `x_j^{(i)}` or `x_{(i)}` and its indices, which may also be its last parts."""
    letter, *parts = _PART.findall(name)
    markers = [part for part in parts if _MARKERS.fullmatch(part)]
    parts = [_shown_script(part) for part in parts if part not in markers]
    while parts and parts[0] in MARKS.values():
        letter += f"_{parts.pop(0)}"
    for font in filter(None, map(_FONTS.get, markers)):
        letter = f"{font}{{{letter}}}"
    raised, lowered = "^{-1}" * ("inverse" in markers), list(indices)
    for count in (int(marker[3:] or 1) for marker in markers if marker.startswith("sup")):
        last = lowered or parts
        raised += f"^({', '.join(last[-count:]) or '.'})"
        del last[-count:]
    if "ordered" in markers:
        parts, lowered = [f"({', '.join((*parts, *lowered)) or '.'})"], []
    entry = f"[{', '.join(lowered)}]" if lowered else ""
    return "_".join((letter, *parts)) + "'" * markers.count("prime") + entry + raised


def _shown_script(part: str) -> str:
    if not part.startswith("{_"):
        return part
    return shown_name(re.sub(r"(?<!\w)_|_(?!\w)", "", part))
