"""What the prose says of a name: that it is random, complex, arbitrary, updated, or a function of another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, product, takewhile

from ...kernel import Term
from ..files.sources import spell
from ..formulas.atoms import is_indexed, label
from ..formulas.chains import Member
from ..formulas.vocabulary import Roles, Vocabulary
from .knowledge import Knowledge
from .passages import Passage
from .sides import Side

_LONGEST_LIST = 60  # tokens
_ASSIGNMENTS = (r"\leftarrow", r"\gets", "←")
_OTHERS = r"(?:[\s,]|and|§)*"
_RANDOM_BEFORE = re.compile(
    rf"(?<!non-)\brandom (?:variables?|quantity|number|sample){_OTHERS}$", re.IGNORECASE
)
_RANDOM_AFTER = re.compile(rf"{_OTHERS}(?:is|are|be) (?:(?!not|non|fixed|of|the)[\w.-]+ ){{0,3}}random\b")
_ARBITRARY = re.compile(
    r"\b(?:(?:any|all|every) (?:real(?: numbers?)?|(?:\w+ )?functions?)"
    r"|(?:arbitrary|general)(?: real| function)?)\s*$"
)
_FUNCTION_OF = re.compile(r"§\s*(?:(?:is|be|as) an? (?:\w+ )?function of|depends? on|varies with)\s*$")
_DEPENDS = re.compile(r"(?:(?:is|be|as) an? (?:\w+ )?function of|depends? on|varies with) §")
_COMPLEX = re.compile(rf"{_OTHERS}(?:is|are|be) (?:an? )?complex\b")
_PLANE = re.compile(r"\s*(?:\\mathbb\s*\{?\s*C\s*\}?|\\C)\s*")


def note_mention(passage: Passage, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    for chain in passage.chains:
        subjects, sign = (chain.members[0], *chain.siblings), chain.signs[0]
        if sign.token.text in (r"\sim", "∼"):
            knowledge.random.update(map(_family, _names(subjects, vocabulary)))
        elif sign.kind == "in" and _PLANE.fullmatch(spell(chain.members[1].tokens)):
            knowledge.complex.update(map(label, _names(subjects, vocabulary)))
    tokens = passage.subject.tokens
    updated = list(takewhile(lambda token: token.text not in _ASSIGNMENTS, tokens))
    if len(updated) < len(tokens):
        for name in _names([Member([each for each in updated if each.text != "&"])], vocabulary):
            knowledge.overwrite(name)
    if not passage.displayed:
        _note_words(passage, vocabulary, knowledge)


def _note_words(passage: Passage, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    lead, sequel, subject = passage.cues.sentence, passage.sequel, [passage.subject]
    if _RANDOM_BEFORE.search(lead) or _RANDOM_AFTER.match(sequel):
        knowledge.random.update(map(_family, _names(subject, vocabulary)))
    if _COMPLEX.match(sequel):
        knowledge.complex.update(map(label, _names(subject, vocabulary)))
    if not passage.chains and _ARBITRARY.search(lead):
        for name in _names(subject, vocabulary):
            knowledge.release(name)
    if _FUNCTION_OF.search(lead):
        knowledge.dependent.update(product(knowledge.subjects, map(label, _names(subject, vocabulary))))
    knowledge.subjects = tuple(map(label, _names(subject, vocabulary))) if _DEPENDS.match(sequel) else ()


def _names(members: Iterable[Member], vocabulary: Vocabulary) -> Iterator[Term]:
    """Those of a list such as `a, b`, up to any conditioning bar."""
    for member in members:
        listed = takewhile(lambda token: token.text not in ("|", r"\mid"), member.tokens[:_LONGEST_LIST])
        for is_comma, tokens in groupby(listed, lambda token: token.text == ","):
            side = None if is_comma else Side(Member(list(tokens)), vocabulary, Roles())
            if side and side.usual and side.term.op in ("var", "apply"):
                yield side.term


def _family(name: Term) -> str:
    """If x_k is random, so is each x_i."""
    return f"{name.data.name}_i" if is_indexed(name) and name.free else label(name)
