"""What a document is made of, whatever its format."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from .sources import Token

_DIRECTIVE = re.compile(r"[\s%]*derivations?\s*:\s*(\S*)\s*(.*?)\s*", re.DOTALL)
UNIT = re.compile(
    r"(?:\w*frame\w*|theorem|thm|lemma|lem|proposition|prop|prp|corollary|cor|claim|conjecture|cnj|example|exm"
    r"|exercise|exr|problem|question|definition|defn?|remark|rem|proof|solution|sol)\*?"
)
_VERBS = ("assume", "given", "ignore", "reset")


class Math(NamedTuple):
    tokens: list[Token]  # with macros expanded, and without comments
    displayed: bool


class Prose(NamedTuple):
    text: str


class Boundary(NamedTuple):
    """A heading, an item or a unit such as a theorem, a proof or a slide starts here, or a unit ends."""

    title: str = ""  # the kind of unit
    level: int = 0  # of a heading, from 1 for a chapter to 5 for a paragraph; 6 for an item, 0 for a unit
    closes: bool = False


class Directive(NamedTuple):
    verb: str
    argument: str
    comment: Token


ITEM, END_OF_LIST = Boundary("item", 6), Boundary("item", 6, closes=True)
Block = Math | Prose | Boundary | Directive


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    included: set[Path] = field(default_factory=set)

    def warn(self, place: str, message: str) -> None:
        self.warnings.append(f"{place}: {message}")

    def add_comment(self, text: str, comment: Token) -> None:
        """Keep the comment if it is a directive."""
        if not (match := _DIRECTIVE.fullmatch(text.strip())):
            return
        verb, argument = match.groups()
        if not text.lstrip(" \t\n%").startswith("derivations"):
            if verb in _VERBS:
                raise comment.error("a directive starts with 'derivations:'")
            return
        if verb not in _VERBS:
            near = get_close_matches(verb[:20].lower(), _VERBS, n=1)
            advice = f"did you mean '{near[0]}'?" if near else f"use one of {', '.join(_VERBS)}"
            raise comment.error(f"'{verb[:40]}' is not a directive; {advice}")
        if verb == "assume" and not argument:
            raise comment.error("'assume' needs a condition, as in: derivations: assume 0 < p < 1")
        if verb in ("ignore", "reset") and argument:
            raise comment.error(f"'{verb}' takes nothing after it, but found '{argument[:40]}'")
        self.blocks.append(Directive(verb, argument, comment))
