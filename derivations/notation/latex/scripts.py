r"""One decorated letter, such as `\hat\theta_j^*`: its accents, its scripts and its plain-text name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self

from ...kernel import ONE, Term, exp
from .parser import LatexParser
from .symbols import ACCENTS, LETTERS, VECTOR_MARKS, base_name, is_digit, is_letter
from .tokens import word_of
from .transposes import read_transpose, transposed

EULER = exp(ONE)
STARS = (["*"], [r"\star"])
_SIGNS = {"+": "plus", "-": "minus"}
_LABEL_COMMANDS = {r"\max": "max", r"\min": "min", r"\log": "log", r"\exp": "exp", "*": "star"}


@dataclass
class Symbol:
    """A subclass gives letters, primes and scripts other meanings."""

    ACCENTS: ClassVar[Mapping[str, str]] = ACCENTS

    reader: LatexParser
    start: int = 0
    letter: str = ""  # the token that it is built on
    base: str = ""
    marks: list[str] = field(default_factory=list)  # accents and fonts, innermost first
    label: str = ""  # a subscript that is part of the name
    indices: list[Term] = field(default_factory=list)
    starred: bool = False
    primes: int = 0
    exponent: Term | None = None
    turn: int = 0  # 1 for a transpose, and -1 for its inverse
    has_subscript: bool = False
    is_raised_first: bool = False  # whether its superscript is written before its subscript

    @property
    def accents(self) -> list[str]:
        return [self.ACCENTS[mark] for mark in self.marks if mark in self.ACCENTS]

    def _spell(self, label: str) -> str:
        stem = "_".join((self.base, *self.accents)) if self.marks else self.base
        return stem + label + ("_star" if self.starred else "")

    @property
    def stem(self) -> str:
        """The name without its subscript."""
        return self._spell("")

    @property
    def name(self) -> str:
        return self._spell(self.label)

    @property
    def is_verbatim(self) -> bool:
        r"""Whether it is a `\mathit{name}`, which never has a built-in meaning."""
        return self.letter.startswith(r"\mathit")

    @property
    def is_vector(self) -> bool:
        return not VECTOR_MARKS.isdisjoint(self.marks)

    @property
    def is_bare(self) -> bool:
        return not (self.marks or self.starred or self.is_verbatim or self.has_subscript)

    def raising(self, value: Term) -> Term:
        """Its value with its transpose or its exponent."""
        if self.exponent is None:
            return transposed(value, self.turn)
        return exp(self.exponent) if value == EULER else value**self.exponent

    def read(self, *, scripts: bool = True) -> Self:
        reader, braces, self.start = self.reader, 0, self.reader.at
        while (token := reader.peek()) in self.ACCENTS or token in VECTOR_MARKS or token == "{":
            if token == "{":
                reader.insist("a letter")
            else:
                self.marks.insert(0, reader.take())
            braces += reader.accept("{")
        self.letter, self.base = reader.peek(), self.read_letter()
        for _ in range(braces):
            if self._takes_subscript():
                self.read_subscript()
            if not reader.accept("}"):
                raise reader.unexpected("'}', as an accent or a font goes on one letter")
        while scripts:
            if self._takes_subscript():
                self.read_subscript()
            elif self.exponent is not None or reader.peek() not in ("'", "^"):
                break
            elif reader.peek() == "'":
                scripts = self.read_prime()
            else:
                scripts = self._read_transpose() or self.read_superscript()
        return self

    def _takes_subscript(self) -> bool:
        if self.has_subscript or not self.reader.accept("_"):
            return False
        self.has_subscript, self.is_raised_first = True, bool(self.turn or self.exponent)
        return True

    def _read_transpose(self) -> bool:
        if self.turn:
            return False
        is_array = self.is_vector or self.name in self.reader.known_arrays
        self.turn = read_transpose(self.reader, is_array, self.base[0].isupper())
        return bool(self.turn)

    def read_letter(self) -> str:
        if not (base := base_name(self.reader.peek())):
            raise self.reader.unexpected("a letter")
        self.reader.take()
        return base

    def read_prime(self) -> bool:
        self.primes += 1
        return self.reader.accept("'")

    def read_superscript(self) -> bool:
        """Whether the one here belongs to the symbol."""
        reader = self.reader
        if reader.script(reader.at + 1) in STARS and not self.starred:
            self.starred, reader.at = True, reader.script_end(reader.at + 1)
            return True
        if self.turn or not reader.at_exponent():
            return False
        if reader.is_bracketed(reader.at + 1) and self.name != "e":
            raise reader.error(
                "a superscript in brackets may be an index, a derivative or a power; write x_i, f''(x) "
                "or x^{n+1}"
            )
        self.exponent = reader.exponent()
        return True

    def read_subscript(self) -> None:
        """Tell indices from a label."""
        reader = self.reader
        tokens, end = reader.script(reader.at), reader.script_end(reader.at)
        if len(tokens) == 1 and (digits := word_of(tokens[0], r"\mathit") or "").isdecimal():
            self.label, reader.at = digits, end  # as in mu1, with no underscore
            return
        if (self.letter, self.name) == (r"\delta", "delta") and tokens[1:] and not all(map(is_digit, tokens)):
            raise reader.error(
                r"this may be Kronecker's delta; write \mathbb{1}[i = j], or use another letter"
            )
        stem = self.stem + "_star" * (reader.tokens[end] == "^" and reader.script(end + 1) in STARS)
        label = _label(tokens)
        letters = {LETTERS.get(token, token) for token in tokens} if label else set()
        is_indexed = stem in reader.usage.indexed or stem in reader.context.indexed
        if label is None or self.is_verbatim or is_indexed or not letters.isdisjoint(reader.indices):
            if label and any(word_of(token, r"\text") for token in tokens):
                raise reader.error("a letter with indices cannot have a word as a subscript too; rename it")
            self.indices = read_indices(reader)
            if not self.is_verbatim:
                reader.findings.indexed.add(stem)
            return
        self.label = f"_{label}"
        if tokens[0] in _SIGNS and not reader.context.lists(self.name):
            raise reader.error(
                r"this may be a positive or negative part; write \max(x, 0), or x_{\mathrm{pos}}"
            )
        reader.findings.label_letters |= letters
        reader.at = end
        reader.refuse_overhang()


def _label(tokens: list[str]) -> str | None:
    """A subscript as a part of a name, or None if it can only be an index."""
    if tokens == ["0", "-", "1"]:
        return "0_1"
    if len(tokens) == 1 and tokens[0] in _SIGNS:
        return _SIGNS[tokens[0]]
    parts = []
    for token in tokens:
        word = word_of(token, r"\text") or LETTERS.get(token) or _LABEL_COMMANDS.get(token)
        if is_letter(token) or is_digit(token) or token == ",":
            parts.append(token)
        elif (
            word and word.isascii() and word.replace("_", "").isalnum() and (token != "*" or len(tokens) == 1)
        ):
            parts.append(f",{word},")
        else:
            return None
    return "_".join(filter(None, "".join(parts).split(","))) or None


def read_indices(reader: LatexParser) -> list[Term]:
    tokens = reader.script(reader.at)
    if reader.is_bracketed(reader.at):
        reader.refuse("a subscript in brackets may be an order statistic; for an index, write x_i")
    if len(tokens) <= 1:
        return [reader.argument()]
    reader.expect("{")
    with reader.enclosed("}"):
        if all(is_letter(token) or token in LETTERS for token in tokens):
            if len(tokens) > 2 and not reader.indices.issuperset(tokens):
                reader.refuse(r"this may be a label or several indices; write x_{i,j,k} or use \text")
        elif all(map(str.isalnum, tokens)) and not all(map(is_digit, tokens)):
            reader.refuse(r"this may be one index or two; write x_{2 \cdot i} or x_{2,i}")
        else:
            return reader.indices_of_entry()
        return [reader.single_token() for _ in tokens]
