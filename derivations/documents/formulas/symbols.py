r"""What the scripts mean on a document's letters, as in `y^{(i)}`, `\theta^{t+1}` and `L^w_{exp}`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Self

from ...kernel import Term, var
from ...notation.latex import scripts
from ...notation.latex.symbols import LETTERS, VECTOR_MARKS, base_name, is_digit, is_letter
from ...notation.latex.tokens import BRACKETS, word_of
from ...notation.numerals import decimal
from .brackets import is_lone, parting_bar
from .parser import MemberParser, letter_of
from .spelling import MARKS, spelt

PARAMETERS = frozenset(("theta", "phi", "psi", "w"))
_INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", "t", "ell"))
_LABELS = (*scripts.STARS, ["+"], ["-"], ["*", "*"], [r"\dagger"])
_STEP = re.compile(r"[stk](?:[+-]1)?|0")
_RAISED = r"(?:[i-nt0-9](?:[+-]1)?|\([i-nt0-9](?:[+-]1)?\))"
_RAISED_LIST = re.compile(f"{_RAISED}(?:,{_RAISED})+")


@dataclass
class Symbol(scripts.Symbol):
    ACCENTS = MARKS

    reader: MemberParser
    markers: list[str] = field(default_factory=list)  # they keep its name apart from others
    superscript: str = ""  # one that is part of the name
    raised: list[Term] = field(default_factory=list)  # the indices in its superscript
    exponent_label: str = ""  # the exponent, should it turn out to be part of a function's name

    @property
    def name(self) -> str:
        return "_".join(filter(None, (self.base, *self.accents, *self.markers, self.label, self.superscript)))

    @property
    def key(self) -> str:
        """Under which its role is noted."""
        return self.base + "_" * self.has_subscript

    def read(self, *, scripts: bool = True) -> Self:
        reader = super().read(scripts=scripts).reader
        if self.turn and self.is_raised_first and len(self.indices) > 1:
            raise reader.error("this may be an entry of a transpose or the transpose of a block")
        if self.raised:
            self.indices += self.raised
            self.markers.append("sup" if len(self.raised) == 1 else f"sup{len(self.raised)}")
        if self.is_vector and self.key in reader.vocabulary.roles.plain:
            is_doubtful = self.key in reader.near.plain and not self.has_subscript
            if not (is_doubtful and reader.prefers(f"{self.base} is one name, whether bold or not")):
                self.markers.append("bold")
        return self

    def read_letter(self) -> str:
        reader, word = self.reader, self.reader.word()
        is_calligraphic = r"\mathcal" in self.marks and reader.tokens[reader.at - 1] == "{"
        if len(word) > 1 and (is_calligraphic or _is_word(reader, word)):
            reader.at += len(word)
            return word
        if (letter := letter_of(reader.peek())) is None:
            raise reader.unexpected("a letter")
        reader.take()
        return "const" if letter.lower().startswith("const") else letter

    def read_prime(self) -> bool:
        reader = self.reader
        is_function = not self.is_vector and self.key in reader.vocabulary.roles.functions
        is_derivative = reader.peek(1) == "'" or (reader.peek(1) == "(" and is_function)
        if self.turn:
            return False
        if is_derivative or not reader.vocabulary.primes_transpose:
            return super().read_prime()
        self.turn = 1
        return reader.accept("'")

    def read_subscript(self) -> None:
        reader, start = self.reader, self.reader.at
        if reader.peek() in MARKS or reader.peek() in VECTOR_MARKS:
            Symbol(reader).read(scripts=False)
            self.label = spelt(reader.tokens[start : reader.at])
            return
        tokens = reader.script(start)
        if is_ordered := reader.is_bracketed(start):  # X_{(1)} is not X_1
            self.markers.append("ordered")
        letters = {LETTERS.get(token, token) for token in tokens if base_name(token)}
        is_plain = all(is_letter(each) or is_digit(each) or each in (",", *LETTERS) for each in tokens)
        is_bound = not letters.isdisjoint(reader.indices) and not (
            is_plain and len(letters - reader.indices) > 1
        )
        is_index = (
            letters and all(map(self._has_index, letters)) and "".join(tokens) not in ("min", "lin", "kl")
        )
        is_slice = ":" in tokens or tokens[:1] in (["<"], ["<="], [">"], [">="])
        is_shifted = 0 < len(letters) < 3 and {"+", "-"} & {*tokens[1:]} and not is_slice
        if is_plain and (is_bound or is_index or (len(tokens) == 1 and is_digit(tokens[0]))):
            listed = (token for token in reader.take_script() if token != ",")
            self.indices += (
                decimal(each) if is_digit(each) else var(LETTERS.get(each, each)) for each in listed
            )
        elif is_bound or is_shifted or tokens == ["-", "1"]:
            self.indices += scripts.read_indices(reader)
        else:
            self.label, reader.at = spelt(tokens[1:-1] if is_ordered else tokens), reader.script_end(start)

    def _has_index(self, letter: str) -> bool:
        is_counter = letter in _INDEX_LETTERS or letter in self.reader.near.counters
        return is_counter or (self.base, letter) in self.reader.vocabulary.roles.entries

    def read_superscript(self) -> bool:
        reader, vocabulary = self.reader, self.reader.vocabulary
        tokens, end = reader.script(reader.at + 1), reader.script_end(reader.at + 1)
        is_side = tokens in (["+"], ["-"]) and reader.tokens[end] == "}"  # of a limit
        if self.turn or self.superscript or is_side or tokens[:1] == [r"\odot"]:
            return False
        is_enclosed = len(tokens) > 2 and (
            reader.is_bracketed(reader.at + 1) or (tokens[0], tokens[-1]) == ("[", "]")
        )
        is_word = len(tokens) == 1 and word_of(tokens[0], r"\text") not in (None, "c", "C")
        is_label = tokens in _LABELS or (tokens in (["0"], ["1"]) and self.base in vocabulary.labelled)
        is_numbered = tokens in (["1"], ["2"]) and self.base in vocabulary.numbered
        if is_word or is_label or (is_numbered and not reader.prefers(f"{self.base}^2 is a power")):
            self.superscript = spelt(tokens)
        elif {self.base, self.name} & vocabulary.iterated and _STEP.fullmatch("".join(tokens)):
            self.raised.append(reader.exponent())
        elif is_enclosed and self.name != "e" and _is_upper_index(reader, tokens):
            is_function = self.base in "fgF" and self.key in vocabulary.roles.functions
            self.primes += int(tokens[1]) if is_function and len(tokens) == 3 and is_digit(tokens[1]) else 0
            self.raised += [] if self.primes else _listed_from(reader, reader.at + 3)
        elif not is_enclosed and _RAISED_LIST.fullmatch("".join(tokens)):
            self.raised += _listed_from(reader, reader.at + 2)
        else:
            self.exponent_label = "inverse" if tokens == ["-", "1"] else spelt(tokens)
            self.exponent = reader.exponent()
            return True
        reader.at = end
        return True


def _is_word(reader: MemberParser, word: str) -> bool:
    """Whether the run of letters here is one name, such as `loss`, `MSE` or the `KL` of a divergence."""
    before, after, vocabulary = reader.tokens[reader.at - 1], reader.at + len(word), reader.vocabulary
    if before in ("^", "_") or (is_letter(before) and reader.layout.touches_previous(reader.at)):
        return False
    stem = word.removesuffix("e") if reader.tokens[after] == "^" else word
    has_vowel = len(stem) > 2 and not set("aeiou").isdisjoint(stem[1:-1] if len(stem) == 3 else stem[1:])
    is_applied = word.isupper() and reader.tokens[after] in BRACKETS
    is_spelt = word in vocabulary.words or "SS" in word or not vocabulary.roles.variables.issuperset(word)
    is_product = reader.near.has_arrays and not (is_applied and is_lone(reader.layout, after))
    is_acronym = len(word) > 2 and word.isupper() and is_spelt and not is_product
    return (
        (has_vowel or is_acronym or (is_applied and parting_bar(reader.layout, after) == r"\|"))
        and not (reader.in_integrand and "d" in word)
        and not reader.prefers(f"{word} is a product")
    )


def _listed_from(reader: MemberParser, start: int) -> list[Term]:
    reader.at = start
    with reader.enclosed():
        return reader.expressions()


def _is_upper_index(reader: MemberParser, tokens: list[str]) -> bool:
    if len(tokens) == 3 or is_lone(reader.layout, reader.at + 2):
        return True
    is_shifted = len(tokens) == 5 and tokens[1] in "tkim" and tokens[2] in "+-,"
    return is_shifted != reader.prefers("a superscript in brackets is read the other way, as index or power")
