"""What the text says of a name: that it is random, a matrix, arbitrary, updated, or a function of another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, takewhile

from ....errors import InputError
from ....kernel import Term
from ...files.sources import spell
from ...formulas.atoms import name_of
from ...formulas.chains import Member
from ...formulas.reader import read_member
from ...formulas.vocabulary import Roles, Vocabulary
from .discourse import FORMULA, Passage
from .scopes import Declaration, Scope, Trait

_LONGEST_LIST = 60  # tokens
_ASSIGNMENTS = (r"\leftarrow", r"\gets", "←")
_NOUNS = {
    Trait.RANDOM: r"(?<!non-)random(?: \w+)?",
    Trait.CONSTANT: r"(?:constant|fixed|non-?random|deterministic)(?: vectors?| matri(?:x|ces))?|constants",
    Trait.COMPLEX: r"complex(?: numbers?)?",
    Trait.ARRAY: r"vectors?|matri(?:x|ces)",
    Trait.SYMMETRIC: r"symmetric(?: \w+)?|definite(?: \w+)?|"
    r"(?:covariance|precision|correlation|projection|kernel|Gram) matri\w+|Hessian",
    Trait.SCALAR: r"scalars?|real(?: numbers?)?",
}  # fmt: skip
_OTHERS = rf"(?:[\s,]|and|{FORMULA})*"
_ADJECTIVES = rf"(?:(?!(?:not|of|in|for|with|to|by|and|that|than|on|from)\b)[\w.{FORMULA}-]+ ){{0,5}}"
_LINK = re.compile(r"[\[\]*_]|\(/?[\w/#.:-]*\)")  # Markdown's links and emphasis
_BEFORE = {
    trait: re.compile(rf"\b(?:{noun})(?:\s+{FORMULA}(?:,| and|, and))*\s*$") for trait, noun in _NOUNS.items()
}
_AFTER = {
    trait: re.compile(rf"{_OTHERS}(?:is|are|be) {_ADJECTIVES}(?:{noun})\b") for trait, noun in _NOUNS.items()
}
_ARBITRARY = re.compile(
    r"\b(?:any|all|every|arbitrary|general)(?: real(?: numbers?)?| (?:\w+ )?functions?)\s*$|\barbitrary\s*$"
)
_ANY = re.compile(r"\b[Ff]or any (?:\w+ ){1,2}$")
_FUNCTION_OF = r"(?:(?:is|be|as) an? (?:\w+ )?function of|depends? on|varies with)"
_SPACE_OF = re.compile(
    r"\s*\\(?:mathbb|mathbf|mathds)\s*\{?\s*([RC])\s*\}?\s*(?:\^\s*(?:\{(.*)\}|(\w|\\\w+)))?\s*", re.DOTALL
)


class Mentions:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._latest: list[Term] = []  # the names in the inline formula before
        self._latest_text = ""

    def note(self, passage: Passage, scope: Scope) -> None:
        for chain in passage.chains:
            subjects, sign = (chain.members[0], *chain.siblings), chain.signs[0]
            if sign.kind == "~":
                self._declare(scope, subjects, Declaration(Trait.RANDOM))
            elif sign.kind == "in" and (space := _SPACE_OF.fullmatch(spell(chain.members[1].tokens))):
                self._note_space(scope, subjects, space)
        tokens = passage.subject.tokens
        updated = list(takewhile(lambda token: token.text not in _ASSIGNMENTS, tokens))
        for name in self._names(
            [Member([each for each in updated if each.text != "&"])] * (len(updated) < len(tokens))
        ):
            scope.forget(name_of(name), scope.units[-1])
        if not passage.displayed:
            self._note_words(passage, scope)

    def _note_space(self, scope: Scope, subjects: Iterable[Member], space: re.Match[str]) -> None:
        power = (space[2] or space[3] or "").strip()
        if space[1] == "C":
            self._declare(scope, subjects, Declaration(Trait.COMPLEX))
        elif power not in ("", "+", "1"):
            self._declare(scope, subjects, Declaration(Trait.ARRAY, self._sizes(power)))
        else:
            for name in self._names(subjects):
                scope.release(name_of(name))
            self._declare(scope, subjects, Declaration(Trait.SCALAR))

    def _sizes(self, text: str) -> tuple[Term, ...]:
        with suppress(InputError):
            sizes = [
                read_member(each, self.vocabulary, Roles(), frozenset()).term
                for each in text.split(r"\times")
            ]
            return (
                tuple(sizes)
                if len(sizes) < 3
                and all(each.ops <= {"var", "num", "add", "mul", "neg", "apply"} for each in sizes)
                else ()
            )
        return ()

    def _note_words(self, passage: Passage, scope: Scope) -> None:
        lead, sequel, subject = (
            _LINK.sub("", passage.lead[-120:]),
            _LINK.sub("", passage.sequel[:200]),
            [passage.subject],
        )
        traits = Trait(0)
        for trait in _NOUNS:
            traits |= trait if _BEFORE[trait].search(lead[-60:]) or _AFTER[trait].match(sequel) else Trait(0)
        text = spell(passage.subject.tokens[:_LONGEST_LIST])
        is_sized = (
            _BEFORE[Trait.ARRAY].search(lead[-60:])
            and r"\times" in self._latest_text
            and re.search(rf"{FORMULA}\s*(?:\w+ ){{1,3}}$", lead)
        )
        if traits:
            traits &= ~Trait.SCALAR if Trait.ARRAY in traits else ~Trait(0)
            self._declare(
                scope, subject, Declaration(traits, self._sizes(self._latest_text) if is_sized else ())
            )
        if (
            r"\times" in text
            and re.search(rf"{FORMULA}\s*(?:is|be|are) (?:an?|the)?\s*$", lead)
            and re.match(rf"\s*{_ADJECTIVES}(?:{_NOUNS[Trait.ARRAY]})", sequel)
        ):
            for name in self._latest:
                scope.declare(name, Declaration(Trait.ARRAY, self._sizes(text)))
        if not passage.chains and _ARBITRARY.search(lead):
            for name in self._names(subject):
                scope.release(name_of(name))
        for name in self._names(subject) if not passage.chains and _ANY.search(lead) else ():
            scope.forget(name_of(name), scope.sentence_region)
        if re.search(rf"{FORMULA}\s*{_FUNCTION_OF}\s*$", lead):
            for name in self._latest:
                scope.declare(name, Declaration(varies_with=frozenset(map(name_of, self._names(subject)))))
        is_described = re.match(r"\s*(?:is|be|are|as|depends?|varies)\b", sequel)
        self._latest, self._latest_text = list(self._names(subject)) if is_described else [], text

    def _declare(self, scope: Scope, subjects: Iterable[Member], declaration: Declaration) -> None:
        for name in self._names(subjects):
            scope.declare(name, declaration)

    def _names(self, members: Iterable[Member]) -> Iterator[Term]:
        """Those of a list such as `a, b`, up to any conditioning bar."""
        for member in members:
            listed = takewhile(lambda token: token.text not in ("|", r"\mid"), member.tokens[:_LONGEST_LIST])
            for is_comma, tokens in groupby(listed, lambda token: token.text == ","):
                with suppress(InputError):
                    term = (
                        None
                        if is_comma
                        else read_member(spell(tokens), self.vocabulary, Roles(), frozenset()).term
                    )
                    yield from [term] if term and term.op in ("var", "apply") else ()
