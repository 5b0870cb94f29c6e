"""A first pass over a document, for what its names are."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...notation.latex.symbols import base_name
from ..files.blocks import Block, Prose
from ..files.sources import spell
from ..formulas.chains import Member
from ..formulas.vocabulary import Roles, Vocabulary
from .passages import Passage
from .premises import is_array_space

_ARRAY_WORD = re.compile(r"\b(?:matri(?:x|ces)|vectors?|tensors?)\W{0,4}$")
_ARRAY = re.compile(r"\\begin\{\w*matrix")
_COMPLEMENT_OF_PI = re.compile(r"1 *- *\\pi *(?:[)}\]]|$)")


def _lone_key(member: Member) -> str | None:
    """The key of a member that is one name, unless it is bold."""
    texts = [token.text for token in member.tokens if not token.is_space]
    start = next((n for n, text in enumerate(texts[:3]) if text not in (r"\hat", r"\tilde", r"\bar", "{")), 0)
    name, rest = (
        base_name(texts[start]) if texts else None,
        [text for text in texts[start + 1 :] if text != "}"],
    )
    if not name or (rest and (rest[0] != "_" or len(rest) > (6 if "{" in rest else 2))):
        return None
    return name + "_" * bool(rest)


def survey(blocks: list[Block], found: Iterable[Passage]) -> Vocabulary:
    vocabulary = Vocabulary(roles=Roles())
    vocabulary.note_prose(" ".join(block.text for block in blocks if isinstance(block, Prose)))
    for passage in found:
        before = blocks[passage.order - 1]
        if isinstance(before, Prose) and _ARRAY_WORD.search(before.text[-30:]) and not passage.displayed:
            vocabulary.matrices.update(filter(None, [_lone_key(passage.subject)]))
        for chain in passage.chains:
            sources = [spell(member.tokens) for member in chain.members]
            for source in sources:
                vocabulary.roles.note(source)
            vocabulary.rebound.update(["pi"] * any(map(_COMPLEMENT_OF_PI.search, sources)))
            key, kind = _lone_key(chain.members[0]), chain.signs[0].kind
            if key and ((kind == "in" and is_array_space(sources[1])) or _ARRAY.search(sources[1][:20])):
                vocabulary.matrices.update([key, *filter(None, map(_lone_key, chain.siblings))])
            if (
                key in ("e", "pi")
                and kind in ("=", ":=", "~", "in")
                and not re.search(r"lim|sum|\d\.\d", sources[1])
            ):
                vocabulary.rebound.add(key)
            head = re.fullmatch(r" *\\?(\w+) *\( *\\?\w+ *(?:, *\\?\w+ *)?\) *", sources[0])
            if head and kind in ("=", ":=") and head[1] != "pi" and head[1] != "e":
                vocabulary.rebound.update([head[1]] * (head[1] != "B" or "Gamma" not in sources[1]))
    vocabulary.matrices |= vocabulary.roles.transposed
    return vocabulary
