"""Where units of the text start and end, and what the clause before a formula says that it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ...files.blocks import Block, Boundary, Directive, Math, Prose
from ...formulas.chains import Chain, Member, split_chains

_LONGEST_LEAD = 400
FORMULA = "§"  # stands for an inline formula in a sentence


class Mood(Enum):
    ASSERTED = auto()
    AIMED = auto()  # "we must show that": a claim on which nothing may rest yet
    DEFINED = auto()  # "let", "where"
    SUPPOSED = auto()  # "suppose": until the unit ends
    CONDITIONAL = auto()  # "if": until the sentence ends
    POSED = auto()  # an equation to be solved, or a constraint
    DOUBTED = auto()  # asked about, or shown as a mistake


class Unit(Enum):
    SECTION = auto()
    EXAMPLE = auto()
    THEOREM = auto()
    PROOF = auto()
    CASE = auto()


# A cue of the first kind governs its clause, and one of the second only a formula that directly follows it.
_CUES = {
    Mood.DOUBTED: (
        r"whether|claims that|mistake\w*|wrong\w*|false\w*|incorrect\w*|not (?:true|the case)|would have",
        "not",
    ),
    Mood.AIMED: (r"(?:show|prove|verify|check) that", "show|prove|claim"),
    Mood.DEFINED: (
        r"let(?! us|'s)|defin(?:e[ds]?|ing)|denot\w+|consider\w*",
        r"where|with|put|tak(?:e|ing)|choos\w+|write|(?:^|we |and |to |now |us )set|(?-i:Set)",
    ),
    Mood.SUPPOSED: (r"suppos\w+|assum(?:e|ing)", r"given|case ?\d*"),
    Mood.CONDITIONAL: (r"if|iff|when(?:ever)?|unless|provided|until", "for|at|on|or"),
    Mood.POSED: (
        r"solve|solving(?! for)|such that|subject to|conditions?|constraints?|requir\w+|want|need",
        "setting|equations?",
    ),
}
_FILLERS = rf"(?:[\s:,(]|\b(?:all|any|each|every|some|and|the|an?|both)\b|{FORMULA})*$"
_CUE = re.compile(
    "|".join(
        rf"\b(?P<{mood.name}>(?:{far})\b|(?:{near})\b(?={_FILLERS}))" for mood, (far, near) in _CUES.items()
    ),
    re.IGNORECASE,
)
# A new clause starts after these.
_CLAUSE = re.compile(
    rf"(?<!{FORMULA})(?<!{FORMULA} )[,;](?=\s*(?:\w|$))|,\s*(?=we|the|it|this)"
    r"|\b(?:then|hence|thus|therefore|so|we (?:get|have|obtain|find|see)|gives|yields|becomes)\b",
    re.IGNORECASE,
)
_NEW_SENTENCE = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[Ee]q)[.!?][*_)]*\s+(?=[^a-z\s])|\n\s*\n(?=\s*[^\sa-z])"
    r"|\b(?=otherwise\b|else\b)"
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][*_)]*\s*$")
_STATIONARY = re.compile(
    rf"\b(?:set|setting|equat\w+|put\w*)\b[^.]{{0,60}}\b(?:derivative|gradient|slope|this|it|{FORMULA})[^.]{{0,60}}"
    rf"\b(?:to|equal)\s+(?:zero|0|{FORMULA})|first.order condition",
    re.IGNORECASE,
)
_INEXACT = re.compile(
    r"\b(?:approximat(?:ely|ion|e[ds]|ing)|roughly|up to|modulo|mod"
    r"|ignoring|neglecting|dropping|omitting|proportional"
    r"|to (?:first|second|leading) order|(?:large|small) enough|sufficiently)\b",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"[\s,;(]*(?:where|with|for|if|since|because|using|provided|whenever|when|as|in which)\b"
)
_UNITS = {
    Unit.EXAMPLE: r"ex(?:ample|ercise|m|r)|problem|question",
    Unit.THEOREM: r"theorem|thm|lem(?:ma)?|prop(?:osition)?|prp|cor(?:ollary)?|claim",
    Unit.PROOF: r"proof",
    Unit.CASE: r"case|\w*frame|item",
}
_UNIT = "|".join(f"(?P<{unit.name}>{words})" for unit, words in _UNITS.items())
_ENVIRONMENT = re.compile(rf"(?:prf:|[.#])?(?:{_UNIT})(?![a-z])", re.IGNORECASE)
_RUN_IN_HEADING = re.compile(rf"(?:\A|\n)[\s*_>#]{{0,12}}(?=[A-Z])(?i:{_UNIT})\s*[\d.]*\s*[.:(*]")
_CASE = re.compile(r"\b(?:if|when)\b", re.IGNORECASE)
_THEN, _WHERE = re.compile(r"\b[Tt]hen\b"), re.compile(r"\bwhere\b")
_ENUMERATOR = re.compile(r"\n\n(?:\(?[a-hIVX]{1,3}|\(?\d\d?|\([ivx]{1,4})[.)] ")
_SPACE = re.compile(r"\s+")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass
class Passage:
    """One formula, with its sentence."""

    chains: list[Chain]
    displayed: bool
    order: int
    subject: Member  # its first expression
    mood: Mood
    lead: str
    sequel: str
    sentence: int  # how many came before
    adjoins: bool = False  # no words part it from the displayed formula before it
    follows_matrices: bool = False  # the prose since the last formula has that word
    concludes: bool = False  # it is what a theorem claims
    qualifies: bool = False  # it is in the "where ..." after a formula

    @property
    def is_stationary(self) -> bool:
        """Whether it is said to come from setting a derivative to zero."""
        return bool(_STATIONARY.search(self.lead))

    @property
    def opens_a_case(self) -> bool:
        return self.mood == Mood.CONDITIONAL and bool(_CASE.search(self.lead))

    @property
    def is_inexact(self) -> bool:
        return bool(_INEXACT.search(self.lead) or _INEXACT.search(self.sequel))


class Turn(NamedTuple):
    """`is_enclosed`: the text also marks where the unit ends."""

    unit: Unit
    level: int = 0
    closes: bool = False
    is_enclosed: bool = False


def mood_of(lead: str, sequel: str, *, displayed: bool) -> Mood:
    if sequel.rstrip().endswith("?"):
        return Mood.DOUBTED
    clause = _CLAUSE.split(lead)[-1].lstrip()
    cues = list(_CUE.finditer(clause))
    moods = [Mood[cue.lastgroup or ""] for cue in cues]
    if not cues or Mood.DOUBTED in moods:
        return Mood.DOUBTED if cues else Mood.ASSERTED
    rest = clause[cues[-1].end() :].rstrip()
    if displayed and cues[-1][0].lower() in ("for", "at", "on", "or"):
        return Mood.ASSERTED
    # In "If x > 0, F." and "For x > 0 F", the condition is complete before F.
    is_complete = FORMULA in rest and not rest.endswith(("and", "or"))
    is_last = displayed or (rest.endswith(",") and not _WORD.search(sequel))
    if is_complete and is_last and (moods[-1] == Mood.CONDITIONAL or rest.endswith((",", ":"))):
        return Mood.ASSERTED
    return moods[-1]


def _sequel(blocks: list[Block], order: int) -> str:
    """The rest of the sentence, with the mark that ends it."""
    text = ""
    for block in blocks[order + 1 : order + 8]:
        if isinstance(block, Prose):
            text += block.text[:_LONGEST_LEAD]
        elif isinstance(block, Math) and not block.displayed:
            text += FORMULA
        else:
            break
    end = _NEW_SENTENCE.search(text := text.lstrip())
    return _SPACE.sub(" ", text[: end.start() + 1] if end else text)


def _turn(boundary: Boundary) -> Turn | None:
    named = _ENVIRONMENT.match(boundary.title)
    unit = Unit[named.lastgroup or ""] if named else None
    if boundary.level:
        is_minor = boundary.level > 4 or unit in (Unit.PROOF, Unit.CASE)
        return (
            Turn(unit or Unit.CASE, boundary.level, boundary.closes)
            if is_minor
            else Turn(Unit.SECTION, boundary.level)
        )
    return unit and Turn(unit, closes=boundary.closes, is_enclosed=True)


def _last_mark(block: Math) -> str:
    marks = (token.text for token in reversed(block.tokens[-30:]) if not token.is_space)
    return next((text for text in marks if text in ".?" or text.isdigit()), "") if block.displayed else ""


def _in_reading_order(blocks: list[Block]) -> Iterator[Passage | Turn | Directive]:
    lead, between, number, qualifies = "", "", 0, False
    last: Passage | None = None
    for order, block in enumerate(blocks):
        if isinstance(block, Prose):
            text = _SPACE.sub(lambda run: "\n" * min(2, run[0].count("\n")) or " ", block.text)
            for heading in _RUN_IN_HEADING.finditer(text if not lead.strip() else " " + text.lstrip(" ")):
                yield Turn(Unit[heading.lastgroup or ""], 5)
            yield from [Turn(Unit.CASE, 5)] * bool(_ENUMERATOR.search(text))
            qualifies |= bool(last and not between.strip() and _QUALIFIER.match(text))
            *earlier, lead = _NEW_SENTENCE.split(lead + text[-2 * _LONGEST_LEAD :])
            number += len(earlier) + bool(
                last and last.displayed and not between and text.lstrip()[:1].isupper()
            )
            lead, between = lead[-_LONGEST_LEAD:], (between + text)[-_LONGEST_LEAD:]
            qualifies &= not earlier and not _CLAUSE.search(text.lstrip(" \n,;").replace(",", ""))
        elif isinstance(block, Math):
            if _SENTENCE_END.search(lead):
                lead, number, qualifies = "", number + 1, False
            sequel, chains = _sequel(blocks, order), split_chains(block.tokens)
            if block.displayed and sequel[:1].isupper():
                sequel = "?" * (sequel.endswith("?") and bool(re.search(r"correct|true|right", sequel)))
            subject = chains[0].members[0] if chains else Member(block.tokens)
            ending = "?" if _last_mark(block) == "?" else sequel
            mood = (
                mood_of(lead, ending, displayed=block.displayed)
                if chains or block.displayed
                else Mood.ASSERTED
            )
            passage = Passage(chains, block.displayed, order, subject, mood, lead, sequel, number)
            if last and last.displayed and block.displayed and not _WORD.search(between):
                passage.mood, passage.lead, passage.adjoins = last.mood, last.lead, True
            passage.qualifies, passage.follows_matrices = qualifies, "matri" in between
            yield (last := passage)
            lead, between = "" if block.displayed else lead + FORMULA, ""
            qualifies &= not block.displayed
        elif isinstance(block, Boundary):
            lead, between, number, qualifies, last = "", "", number + 1, False, None
            yield from filter(None, [_turn(block)])
        else:
            yield block


def passages(blocks: list[Block]) -> list[Passage | Turn | Directive]:
    """What follows a formula in a "where ..." clause is moved ahead of it."""
    found: list[Passage | Turn | Directive] = []
    host = number = 0
    for item in _in_reading_order(blocks):
        if isinstance(item, Passage) and item.qualifies and len(found) - host == 1:
            item.sentence = number
            found.insert(host, item)
            host += 1
            continue
        if isinstance(item, Passage):
            item.qualifies, host, number = False, len(found), item.sentence
        found.append(item)
    for start, turn in enumerate(found):
        if isinstance(turn, Turn) and turn.unit == Unit.THEOREM and not turn.closes:
            _mark_conclusions(found, start + 1)
    return found


def _mark_conclusions(items: list[Passage | Turn | Directive], start: int) -> None:
    """What a theorem displays after its "then", or else last."""
    stated, is_after_then = list[tuple[Passage, bool]](), False
    for place in range(start, len(items)):
        if isinstance(item := items[place], Turn) and item.unit != Unit.CASE and place > start:
            break
        if isinstance(item, Passage):
            is_after_then |= bool(_THEN.search(item.lead))
            is_claimed = item.displayed and item.mood == Mood.ASSERTED and not _WHERE.search(item.lead)
            stated += [(item, is_after_then)] * is_claimed
    for passage, _ in [each for each in stated if each[1]] or stated[-1:]:
        passage.concludes = True
