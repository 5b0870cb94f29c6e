"""Pairs each formula with what the sentence around it says it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

from ..files.blocks import Block, Boundary, Directive, Math, Prose
from ..formulas.chains import Chain, Member, split_chains

_LONGEST_LEAD = 400
_FORMULA = " § "


class Purpose(Enum):
    """The words that show each purpose. The last of them before a formula counts."""

    NONE = r"(?!)"
    DEFINES = (
        r"let(?! us|'s)|define[ds]?|defining|definition|denote[ds]?|denoting|put|consider\w*|take|choose"
        r"|choosing|where|with|introduc\w+|given by|called|example|e\.g|instead|alternatively|model"
        r"|follows:|following|try"
    )
    SUPPOSES = r"if|when|whenever|suppos\w+|assum\w+|unless|provided|case|for|at|under|given|iff|until|or"
    DEMANDS = (
        r"solve[sd]?|solving|set|setting|equat(?:e|ing)|conditions?|satisf\w+|such that|requir\w+"
        r"|constraints?|subject to|roots?|must|want|need|system|equations?|solutions?|impos\w+"
        r"|restrict\w+|curve|whether"
    )
    CONCLUDES = (
        r"hence|thus|therefore|so|then|gets?|gives?|giving|yields?|yielding|obtain\w*|becomes?|find"
        r"|have(?! (?:seen|been|\w+ed)\b)|simplif\w+|rewrit\w+|reduces?|follows(?!:)|implies|leads?"
        r"|finally|consequently|arrive|reads|results? in|see that|shows?|equivalent\w*|expand\w*"
        r"|written|expressed|identity|equals?|that is"
    )


_PURPOSES = re.compile(
    "|".join(rf"\b(?P<{each.name}>{each.value})(?!\w)" for each in Purpose if each != Purpose.NONE),
    re.IGNORECASE,
)
# These only govern a formula that comes directly after them.
_NEAR_WORDS = frozenset(
    ("for", "at", "or", "with", "under", "given", "equation", "equations", "model", "case")
)
_NEW_SENTENCE = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[Ee]q)[.!?][*_)]*\s+(?=[^a-z\s])|\n\s*\n(?=\s*[^\sa-z])"
)
_ZERO_SLOPE = re.compile(
    r"\b(?:set|setting|equat\w+|put\w*)\b[^.]{0,60}\b(?:derivative|gradient|slope|this|it|§)[^.]{0,60}"
    r"\b(?:to|equal)\s+(?:zero|0|§)|first.order condition",
    re.IGNORECASE,
)
_REARRANGES = re.compile(
    r"\b(?:solving|solves|rearrang\w+|isolating|both sides|solved? (?:\w+ )?for)\b", re.IGNORECASE
)
_RESTRICTS = re.compile(
    r"\b(?:if|when|whenever|suppos\w+|assum\w+|case|unless|provided|under|let(?! us|'s)|now|otherwise"
    r"|instead|example)\b",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"\b(?:not|never|cannot|false|wrong\w*|incorrect\w*|mistake\w*|erroneous\w*|tempt\w+|naive\w*|contradict\w+"
    r"|absurd|fallac\w+|approximat\w+|roughly|up to|modulo|mod|ignor\w+|neglect\w*|drop\w*|omit\w*"
    r"|proportional|independen\w+|uncorrelated|disjoint|exclusive|which of|discard\w*|lineari[sz]\w+"
    r"|to (?:first|second|leading) order|(?:large|small) enough|sufficiently|for (?:large|small)"
    r"|in (?:binary|base|characteristic)(?! (?:class|logist))|integer division"
    r"|boolean algebra|implicitly|own derivative|working (?:in|over))\b|n't\b",
    re.IGNORECASE,
)
_PROPERTY = re.compile(
    r"\b(?:is|are|be|been) (?:an? )?(?:indicator|bernoulli|binary|idempotent|projection|involution|cente?red"
    r"|standardi[sz]ed|normali[sz]ed|unbiased|ortho\w+|0 or 1|zero or one)|\bare (?:all )?equal\b(?! to)"
    r"|\b(?:with|assum\w+) equal\b|(?<=§ )(?:is |being )?the (?:sample )?(?:mean|average)\b",
    re.IGNORECASE,
)
_EQUATES = re.compile(
    r"\b(?:equilibri\w+|steady.state|at (?:the|an) optimum|break.even|equals the|intersect\w*"
    r"|(?:on|along) the (?:\w+ )?(?:circle|sphere|curve|boundary|constraint))\b",
    re.IGNORECASE,
)
_LASTS = re.compile(r"\b(?:suppos|assum|case|let\b|set|given)", re.IGNORECASE)
_LEAVES_OPEN = re.compile(
    r"(?:\b(?:not(?: \w+)?|whether|(?:to|must|will) (?:show|prove|verify))(?: that)?|§,? +or)[\s:]*$",
    re.IGNORECASE,
)
_POSES = re.compile(r"\b(?:solv(?:e|ing)|equat(?:e|ing))(?: the equation)?[\s:]*$", re.IGNORECASE)
_OTHERWISE = re.compile(r"\b(?:otherwise|else|in general|conversely)\b", re.IGNORECASE)
_REASON = re.compile(
    r"[\s,(]*(?:because|since|as|where|with|for|in|to|up to|by|using|if|when|after|\w+ing)\b"
)
_APPEALS = re.compile(
    r"\b(?:since|because|as|us(?:e|ing)|by|with|appl\w+|plug\w+|substitut\w+|not(?:e|ing)|recall\w*|zero|vanish\w*"
    r"|standard|unit|constant|from|for|at)\b|§",
    re.IGNORECASE,
)
_CASE = re.compile(r"\b(?:if|when|case)\b", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"[\s,;(]*(?:where|with|for|if|since|because|using|provided|whenever|when|as|in which)\b"
)
_UNIT = re.compile(
    r"(?:\A|\n)[\s*_>#]{0,12}(?:(Example|Exercise|Problem|Question)|Theorem|Lemma|Proposition|Corollary)"
    r"\s*[\d.]*\s*[.:(*]"
)
_SAME_TOPIC = re.compile(r"(?:prf:)?(?:theorem|thm|lem|prop|cor|def)")
_SPACE = re.compile(r"\s+")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class Cues:
    purpose: Purpose = Purpose.NONE
    sets_slope_to_zero: bool = False
    rearranges: bool = False
    restricts: bool = False  # the sentence is about a special case, or starts afresh
    denies: bool = False  # the formula may be meant as wrong or inexact, or rests on a premise in words
    appeals: bool = False  # to some other fact, with "since" or "using"
    sentence: str = ""

    @property
    def lasts(self) -> bool:
        """Whether a case that it opens goes on after the sentence: "suppose" does, and "if" does not."""
        return bool(_LASTS.search(self.sentence))

    @property
    def leaves_open(self) -> bool:
        """Whether the formula is denied, yet to be shown, or one of several possibilities."""
        return bool(_LEAVES_OPEN.search(self.sentence))

    @property
    def poses_an_equation(self) -> bool:
        return bool(_POSES.search(self.sentence))

    @property
    def equates(self) -> bool:
        """Whether a later link of a chain may be an equation too, as at an equilibrium."""
        return bool(_EQUATES.search(self.sentence))

    @property
    def names_a_case(self) -> bool:
        return bool(_CASE.search(self.sentence))


@dataclass
class Passage:
    chains: list[Chain]
    displayed: bool
    cues: Cues
    order: int
    subject: Member  # its first expression
    adjoins: bool = False  # no words part it from the displayed formula before it
    qualifies: bool = False  # it is in the "where ..." after a formula
    sentence: int = 0  # how many sentences came before
    sequel: str = ""  # the rest of its sentence


@dataclass(frozen=True)
class Turn:
    new_topic: bool


def purpose_of(sentence: str, *, displayed: bool = False) -> Purpose:
    for match in reversed(list(_PURPOSES.finditer(sentence))):
        rest = sentence[match.end() :]
        if displayed and match.lastgroup == "SUPPOSES" and "§" in rest and not rest.rstrip().endswith("and"):
            continue  # "For x > 0," is about that inline formula
        if match[0].lower() not in _NEAR_WORDS or not _WORD.search(
            re.sub(r"\b(?:and|all|any|each)\b", "", rest)
        ):
            return Purpose[match.lastgroup or "NONE"]
    return Purpose.NONE


def _cues(sentence: str, *, displayed: bool) -> Cues:
    tests = (_ZERO_SLOPE, _REARRANGES, _RESTRICTS, _DENIES, _APPEALS)
    slope, rearranges, restricts, denies, appeals = (bool(test.search(sentence)) for test in tests)
    return Cues(
        purpose_of(sentence, displayed=displayed), slope, rearranges, restricts, denies, appeals, sentence
    )


def _sequel(blocks: list[Block], order: int) -> str:
    text = ""
    for block in blocks[order + 1 : order + 8]:
        if isinstance(block, Prose):
            text += block.text[:_LONGEST_LEAD]
        elif isinstance(block, Math) and not block.displayed:
            text += _FORMULA
        else:
            break
    return _SPACE.sub(" ", _NEW_SENTENCE.split(text.lstrip())[0])


def _in_reading_order(blocks: list[Block]) -> Iterator[Passage | Turn | Directive]:
    sentence, between, qualifies = "", "", False
    number, before = 0, ""  # of the sentences so far, and the last of them
    last: Passage | None = None
    for order, block in enumerate(blocks):
        if isinstance(block, Prose):
            block = Prose(_SPACE.sub(lambda run: "\n" * min(2, run[0].count("\n")) or " ", block.text))
            if unit := _UNIT.search(block.text):
                yield Turn(new_topic=bool(unit[1]))
            if last and not between.strip() and _QUALIFIER.match(block.text):
                qualifies = True
            *earlier, sentence = _NEW_SENTENCE.split(sentence + block.text[-2 * _LONGEST_LEAD :])
            starts_anew = bool(last and last.displayed and block.text.lstrip()[:1].isupper())
            number += len(earlier) + starts_anew + bool(_OTHERWISE.search(block.text))
            before = earlier[-1] if earlier else before
            sentence, between = sentence[-_LONGEST_LEAD:], (between + block.text)[-_LONGEST_LEAD:]
            qualifies &= not earlier and purpose_of(block.text) != Purpose.CONCLUDES
        elif isinstance(block, Math):
            adjoins = bool(last and last.displayed and block.displayed and not _WORD.search(between))
            cues = last.cues if last and adjoins else _cues(sentence, displayed=block.displayed)
            number += sentence.rstrip().endswith(".")
            sequel = _sequel(blocks, order)
            reason = sequel if _REASON.match(sequel) else ""
            if _DENIES.search(reason) or _PROPERTY.search(f"{before} {sentence} {reason}"):
                cues = replace(cues, denies=True)
            chains = split_chains(block.tokens)
            subject = chains[0].members[0] if chains else Member(block.tokens)
            last = Passage(chains, block.displayed, cues, order, subject, adjoins, qualifies, number, sequel)
            yield last
            sentence, between = "" if block.displayed else sentence + _FORMULA, ""
            qualifies &= not block.displayed
            before = "" if block.displayed else before
        elif isinstance(block, Boundary):
            sentence, between, before, qualifies, last = "", "", "", False, None
            yield Turn(new_topic=not _SAME_TOPIC.match(block.title))
        else:
            yield block


def passages(blocks: list[Block]) -> list[Passage | Turn | Directive]:
    """What follows a formula in a "where ..." clause is moved ahead of it."""
    found: list[Passage | Turn | Directive] = []
    host = number = 0
    for item in _in_reading_order(blocks):
        if isinstance(item, Passage) and item.qualifies and len(found) - host == 1:
            found.insert(host, replace(item, sentence=number))
            host += 1
            continue
        if isinstance(item, Passage):
            item, host, number = replace(item, qualifies=False), len(found), item.sentence
        found.append(item)
    return found
