"""What a document, or one chain, shows about its names: which are functions and which are variables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from ...errors import InputError
from ...kernel import Term
from ...notation.latex.symbols import VECTOR_MARKS, base_name, is_digit, is_letter
from ...notation.latex.tokens import Tokens, tokenize
from ...notation.latex.transposes import TRANSPOSES
from ..files.sources import spell
from .brackets import is_list, is_lone
from .chains import Chain, Member
from .spelling import MARKS

LONGEST_MEMBER = 5_000  # characters
_UNESCAPED = re.compile(r"(?:exp|log|ln|sin|cos|tanh?|max|min|Var|Cov|Pr)(?= *[(\[])")
_CALCULUS = re.compile(r"\\int|\\partial|\\frac *\{ *d|'")
_UP_TO_T = re.compile(r"\\(?:sum|prod|int) *_[^^]{1,20}\^ *\{? *T")
_COUNTER = re.compile(r"\\(?:sum|prod) *_ *\{? *([a-w])(?![a-zA-Z_])")
_END_OF_SUM = re.compile(r"\\(?:sum|prod) *_ *\{[^^]{1,20}\^ *\{? *([A-Za-z])(?![a-zA-Z_(])")
_SEARCHED = re.compile(r"_\{ *(?:([a-w]) *\\in *\[[^,]*?\]|1 *\\leq? *([a-w]) *\\le)")
_TRANSPOSE = re.compile(r"\^ *\{? *(?:\\top|\\mathrm\{T\}|T\b)")
_PRIMED_ARRAY = re.compile(
    r"(?:\\(?:mathbf|boldsymbol|bm|mathbb) *\{(?:\\blackboard *\{)?[^{}]*\}+|\bX)"
    r"(?:_\w|_\{\w+\})?' *[\\A-Za-z](?!n |im|id|eq|e )"
    r"|(?<![\\A-Za-z])([A-Za-z])(?:_\w)?'(?:_\w)? *[A-Z] *\1"  # a quadratic form
)
_ARRAYS = re.compile(rf"{_TRANSPOSE.pattern}|\^\{{-1\}}|\\mathbf|\\boldsymbol")
_LABELLED = re.compile(
    r" *\\?([A-Za-z]+) *(?:_\w|_\{\w+\})? *\^ *\{?[01]\}? *(?:_\w|_\{\w+\})? *(?:\( *\w+ *\))? *"
)
_RAISED_ONE = re.compile(r"(\\[A-Za-z]+|[A-Za-z]) *(?:_\w|_\{\w+\})? *\^ *(?:1|\{1\})(?![\d.])")
_FUNCTION_E = re.compile(r"(?<![A-Za-z\\{])E *(?:'\(|(?::|\\colon).*\\to)")
_COMPLEMENT_OF_PI = re.compile(r"1 *- *\\pi *(?:[)}\]]|$)")
_HEAD = re.compile(r" *\\?([A-Za-z]+) *(\( *\\?\w+ *(?:, *\\?\w+ *)?\))? *")
_CAPITALS = re.compile(r"^ *([A-Z]{3,5})(?:\(.{1,9}\))? *$")
_ITERATE = re.compile(
    r" *(?:\\Delta |\\(hat|tilde|bar) )? *\{?\\?([A-Za-z]+) *\}? *"
    r"(?:_\w|_\{\w+\})? *\^ *\{ *[tk] *\+ *1 *\} *(?:_\w|_\{\w+\})? *"
)
_TOPICS = {
    "digamma": "digamma", "beta": r"beta (?:function|distr)", "sigmoid": "sigmoid|logistic function",
    "normal": r"standard normal|standard gaussian", "expectation": "expect",
}  # fmt: skip


@lru_cache(maxsize=4096)
def laid_out(source: str) -> Tokens:
    """A member's tokens are needed for its document, for its chain and for each of its readings."""
    return tokenize(source)


@dataclass
class Roles:
    """A key is a letter, with `_` after it if it has a subscript."""

    functions: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)  # variables that are not bold
    counters: set[str] = field(default_factory=set)  # letters that a sum runs over
    entries: set[tuple[str, str]] = field(default_factory=set)  # a family's letter, and an index that it has
    varying: set[str] = field(default_factory=set)  # functions whose argument is somewhere a letter
    conditioned: set[str] = field(default_factory=set)  # p(x|y) or P(X = 1)

    has_calculus: bool = False
    has_arrays: bool = False

    def note(self, source: str) -> None:
        try:
            layout = laid_out(source[:LONGEST_MEMBER])
        except InputError:
            return
        self.has_calculus |= bool(_CALCULUS.search(source))
        self.has_arrays |= bool(_ARRAYS.search(source))
        counters = {*_COUNTER.findall(source), *map("".join, _SEARCHED.findall(source))}
        self.counters |= counters
        self.entries.update(_entries(layout, counters, {*_END_OF_SUM.findall(source)}))
        index, bold, variations = 0, False, _variations(layout)
        while index < len(layout.texts) - 1:
            token = layout.texts[index]
            if word := _UNESCAPED.match(source, layout.spans[index][0]):
                index += len(word[0])
            elif (name := base_name(token)) and index not in variations:
                index = self._note_symbol(layout, index, name, bold)
            elif token == "_" or (token == "^" and layout.script(index + 1) in TRANSPOSES):
                index = layout.script_end(index + 1)
            else:
                index += 1
            bold = token in VECTOR_MARKS or (bold and (token == "{" or token in MARKS))

    def _note_symbol(self, layout: Tokens, start: int, name: str, bold: bool) -> int:
        texts, index, key, powered = layout.texts, start + 1, name, False
        is_accented = texts[start - 1] == "{" and (texts[start - 2] in MARKS or bold)
        index += is_accented and texts[index] == "}"
        resume = index
        while texts[index] in ("_", "^", "'"):
            if texts[index] == "'":
                index += 1
                continue
            script = layout.script(index + 1)
            if texts[index] == "_":
                key, resume = f"{name}_", layout.script_end(index + 1)
            powered |= texts[index] == "^" and script not in (["*"], [r"\star"])
            index = layout.script_end(index + 1)
        is_operator = (name == "d" and base_name(texts[index])) or (name, texts[index]) == ("E", "[")
        if texts[index] == "(":
            if is_list(layout, index) or (is_lone(layout, index) and not powered):
                self.functions.add(key)
                self.varying.update([key] * (not is_digit(texts[index + 1])))
            if (
                is_list(layout, index) or {"and", "or"} & {*texts[index : index + 4]}
            ) and _shows_a_distribution(name, layout.inside(index)):
                self.conditioned.add(key)
        elif not is_operator and (start or texts[index]):
            self.variables.add(key)
            self.plain.update([key] * (not bold))
        return resume


def _entries(layout: Tokens, counters: set[str], ends: set[str]) -> Iterator[tuple[str, str]]:
    r"""Those of `\sum_r^p w_r`, which are r and p, of `x_1, \dots, x_T`, and of `x_{T+1}`."""
    texts = layout.texts
    for index in (index for index, token in enumerate(texts) if token == "_"):
        before = [token for token in texts[max(0, index - 5) : index] if token not in "{}"]
        family, script = base_name(before[-1]) if before else None, layout.script(index + 1)
        if not (family and script):
            continue
        if used := counters.intersection(script):
            yield from ((family, letter) for letter in used | ends)
        elif is_letter(script[0]) and (
            script[1:] in (["+", "1"], ["-", "1"]) or (r"\dots" in before and len(script) == 1)
        ):
            yield family, script[0]


def _variations(layout: Tokens) -> set[int]:
    r"""Where the two deltas of each `\frac{\delta f}{\delta x}` stand."""
    texts = layout.texts
    tops = (index + 1 for index, token in enumerate(texts) if token == r"\frac")
    pairs = ((top + 1, layout.script_end(top) + 1) for top in tops)
    return {at for pair in pairs if all(texts[n : n + 1] == [r"\delta"] for n in pair) for at in pair}


def _shows_a_distribution(name: str, arguments: list[str]) -> bool:
    return bool({"|", "=", "and", "or"} & {*arguments}) or (
        name == "p" and all(each == "," or base_name(each) for each in arguments)
    )


def _numbered(text: str) -> Iterator[str]:
    """The letters of a chain that have a raised 1 in some places and a raised 2 in all the others."""
    for letter in () if r"\dots" in text else {*_RAISED_ONE.findall(text)}:
        use = rf"(?<![\\A-Za-z]){re.escape(letter)}(?![a-z]) *(?:_\w|_\{{\w+\}})? *(?:\^ *(\d|\{{\d\}}))?"
        if {raised.strip("{}") for raised in re.findall(use, text)} == {"1", "2"}:
            yield letter.lstrip("\\")


def roles_of(sources: Iterable[str]) -> Roles:
    roles = Roles()
    for source in sources:
        roles.note(source)
    return roles


@dataclass
class Vocabulary:
    """What holds throughout a document, and what the formulas read so far have settled."""

    roles: Roles = field(default_factory=Roles)
    topics: set[str] = field(default_factory=set)  # keys of _TOPICS that the prose mentions
    rebound: set[str] = field(default_factory=set)  # letters that the document defines itself
    labelled: set[str] = field(default_factory=set)  # letters on which a raised 0 or 1 is no power
    numbered: set[str] = field(default_factory=set)  # and those on which a raised 1 or 2 is none
    words: set[str] = field(default_factory=set)  # runs of capitals that stand alone as a member, as MSE
    iterated: set[str] = field(default_factory=set)  # letters on which a raised t counts the steps
    counts_to_t: bool = False  # then a raised T may be a power
    e_is_a_function: bool = False  # then E(x) is no expectation
    primes: int = 0  # how many more transposes are written with a prime than with a T

    bold: set[tuple[str, bool]] = field(default_factory=set)  # names, and whether they have an index
    values: dict[str, tuple[Term, ...]] = field(default_factory=dict)  # after y \in \{-1, 1\}
    ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # the latest bounds of each index
    integration_variable: str = "x"

    @property
    def primes_transpose(self) -> bool:
        return self.primes > 0

    def note_formula(self, chains: list[Chain], subject: Member) -> None:
        """Nobody writes a lone x^0 or x^1 for a power, so that is a label."""
        if match := _LABELLED.fullmatch(spell(subject.tokens[:40])):
            self.labelled.add(match[1])
        self.e_is_a_function |= bool(_FUNCTION_E.search(spell(subject.tokens[:40])))
        for chain in chains:
            sources = [spell(member.tokens) for member in chain.members]
            text = " = ".join(sources)
            self.numbered.update(_numbered(text))
            self.e_is_a_function |= bool(_FUNCTION_E.search(text))
            self.topics.update(["expectation"] * bool(re.search(r"(?<![A-Za-z])E *\[", text)))
            for source in sources:
                self.roles.note(source)
                self.words.update(_CAPITALS.findall(source))
                self.counts_to_t |= bool(_UP_TO_T.search(source))
                self.primes += len(_PRIMED_ARRAY.findall(source)) - len(_TRANSPOSE.findall(source))
                self.rebound.update(["pi"] * bool(_COMPLEMENT_OF_PI.search(source)))
            if (
                (step := _ITERATE.fullmatch(sources[0]))
                and chain.signs[0].kind == "="
                and {*"+-"} & {*sources[1]}
            ):
                mark = rf"{step[1]} *\{{?\\?" if step[1] else "(?<![a-zA-Z])"
                is_bare = re.search(rf"{mark}{step[2]}(?![a-zA-Z]| *\}}? *[_^])", sources[1])
                self.iterated.update(["_".join(filter(None, (step[2], step[1])))] * (not is_bare))
            head, kind = _HEAD.fullmatch(sources[0]), chain.signs[0].kind
            if head and head[1] in ("e", "pi"):
                is_bound = kind in ("=", ":=", "~", "in") and not re.search(r"lim|sum|\d\.\d", sources[1])
                self.rebound.update([head[1]] * (is_bound and not head[2]))
            elif head and head[2] and kind in ("=", ":="):
                self.rebound.update([head[1]] * (head[1] != "B" or "Gamma" not in sources[1]))

    def note_prose(self, text: str) -> None:
        self.topics.update(topic for topic, words in _TOPICS.items() if re.search(words, text, re.IGNORECASE))
