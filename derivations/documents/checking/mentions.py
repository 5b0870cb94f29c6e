"""What the prose says of a name: that it is random, arbitrary, or a function of another."""

from __future__ import annotations

import re

from ..formulas.atoms import label
from ..formulas.vocabulary import Roles, Vocabulary
from .knowledge import Knowledge
from .passages import Passage
from .sides import Side

_LONGEST_NAME = 12  # tokens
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


def note_mention(passage: Passage, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    if passage.displayed or len(passage.subject.tokens) > _LONGEST_NAME:
        return
    lead, sequel = passage.cues.sentence, passage.sequel
    is_random = _RANDOM_BEFORE.search(lead) or _RANDOM_AFTER.match(sequel)
    is_free = not passage.chains and _ARBITRARY.search(lead)
    is_argument, depends = _FUNCTION_OF.search(lead), _DEPENDS.match(sequel)
    if not (is_random or is_free or is_argument or depends):
        return
    side = Side(passage.subject, vocabulary, Roles())
    if not side.usual or side.term.op not in ("var", "apply"):
        return
    name = label(side.term)
    if is_random:
        knowledge.random.add(name)
    if is_free:
        knowledge.release(side.term)
    if is_argument and knowledge.subject:
        knowledge.dependent.add((knowledge.subject, name))
    knowledge.subject = name if depends else ""
