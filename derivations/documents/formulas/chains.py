"""Splits a formula into chains, such as `a = b <= c`, by its rows, columns, commas, words and arrows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...notation.latex.symbols import ACCENTS, LETTERS, VECTOR_MARKS
from ..files.sources import Token, spell
from .markup import CITES, DEFINES, DEMANDS, GAP, NAMES, REMARKED, ROW, strip_markup

_SIGNS = {
    synonym: sign
    for sign, synonyms in {
        "=": "=", DEFINES: DEFINES, NAMES: NAMES, DEMANDS: DEMANDS, CITES: CITES, "==": r"\equiv ≡",
        "<": r"< \lt", ">": r"> \gt", "<=": r"\le \leq \leqslant \leqq ≤",
        ">=": r"\ge \geq \geqslant \geqq ≥",
        "!=": r"\ne \neq ≠", "in": r"\in ∈", "~": r"\sim ∼",
        "set": r"\notin \subset \subseteq \supset \supseteq", "approx": r"\approx \simeq \cong ≈",
        "propto": r"\propto ∝", "order": r"\ll \gg \lesssim \gtrsim \asymp \prec \succ \preceq \succeq",
    }.items()
    for synonym in synonyms.split()
}  # fmt: skip
_EQUIVALENCES = frozenset((r"\Leftrightarrow", r"\iff", r"\Longleftrightarrow", "⇔", "⟺"))
_ARROWS = _EQUIVALENCES | {r"\Rightarrow", r"\Longrightarrow", r"\implies", r"\therefore", "⇒", "⟹", "∴"}
# These part two statements, but claim nothing that can be checked.
_DIVIDERS = {
    r"\forall": "for all", "∀": "for all", r"\exists": "such that", r"\Leftarrow": "if", r"\because": "since",
    r"\land": "and", r"\wedge": "and", r"\lor": "or", r"\vee": "or", ":": ":", r"\to": "to", "→": "to",
    r"\rightarrow": "to", r"\longrightarrow": "to", r"\mapsto": "to", r"\leftarrow": "to", r"\gets": "to",
    r"\leadsto": "to", r"\rightsquigarrow": "to",
}  # fmt: skip
_OPENERS = frozenset(("(", "[", r"\{", r"\langle"))
_CLOSERS = frozenset((")", "]", r"\}", r"\rangle"))
_OPERATORS = frozenset(("+", "-", r"\cdot", r"\times", "/", "*", r"\pm"))
_PLAIN = frozenset((*" _^{}(),'+-", *LETTERS, *ACCENTS, *VECTOR_MARKS, r"\boldsymbol", r"\mathbb"))
_CONNECTIVE = re.compile(
    r"[(\[,;]|(?:if|iff|for|and|or|where|with|when|whenever|since|because|as|so|thus|hence|then|therefore|such"
    r"|s\.t|subject|by|using|from|given|i\.e|otherwise|else|but|at|on|provided|which|while|unless)\b",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(r"\b(?:if|for|when|whenever|provided|given|at|on|unless|as|mod)\b", re.IGNORECASE)
_QUALIFYING = re.compile(r"\b(?:where|with|since|because|such|s\.t|subject|using)\b", re.IGNORECASE)
_NUMBERING = re.compile(r"\(\s*(?:[\d.]+[a-z]?|\*+|\\ast ?|\\star ?|[ivx]+)\s*\)|\\(?:eq)?ref.*")


class Sign(NamedTuple):
    kind: str  # a key of _SIGNS' table
    token: Token


@dataclass
class Member:
    tokens: list[Token] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # where each further row starts
    remarked: bool = False

    @property
    def has_dots(self) -> bool:
        return any(token.text == r"\dots" for token in self.tokens)

    @property
    def last(self) -> str:
        return next((token.text for token in reversed(self.tokens) if not token.is_space), "")


@dataclass
class Chain:
    """The first member is empty if the chain goes on from an earlier formula."""

    members: list[Member] = field(default_factory=lambda: [Member()])
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""  # the words before it, in the formula
    after_arrow: bool = False
    after_equivalence: bool = False  # the arrow points both ways
    starts_row: bool = True
    siblings: list[Member] = field(default_factory=list)  # the a of "a, b > 0"
    conditions: list[Chain] = field(default_factory=list)  # "if x > 0", after it
    is_condition: bool = False
    is_list: bool = False  # as in "i = 1, ..., n"
    in_system: bool = False
    is_alternative: bool = False  # as in "x = 1 or x = 2"
    doubtful: bool = False  # something beside it was not understood, and may restrict it


class _Item(NamedTuple):
    kind: str  # math, sign, arrow, words, comma, gap or row
    tokens: list[Token]

    @property
    def text(self) -> str:
        return self.tokens[0].text


def split_chains(tokens: list[Token]) -> list[Chain]:
    if all(token.text in _PLAIN or token.text.isalnum() for token in tokens):
        return []  # as most inline formulas are
    tokens = strip_markup(tokens)
    visible = [token.text for token in tokens if not token.is_space and token.text not in ".,"]
    is_system = visible[:1] == [r"\begin{cases}"] and visible[-1] == r"\end{cases}"
    if is_system:
        tokens = [token for token in tokens if not token.text.endswith("{cases}")]
    chains = _Splitter(list(_items(tokens))).run()
    for chain in chains:
        chain.in_system = is_system
        chain.is_alternative = any(each.lead.split()[:1] == ["or"] for each in chains[1:])
    return chains


def _items(tokens: list[Token]) -> Iterator[_Item]:
    """Brackets may span rows. One that is still open where a row starts with a sign was never closed."""
    braces = brackets = environments = 0
    run: list[Token] = []
    at_row_start = False
    for index, token in enumerate(tokens):
        text = token.text
        environments += text.startswith(r"\begin{") - text.startswith(r"\end{")
        braces = max(0, braces + (text == "{") - (text == "}"))
        brackets = max(0, brackets + (text in _OPENERS) - (text in _CLOSERS))
        if text in _SIGNS and at_row_start and not environments:
            brackets = 0
        at_row_start = text == ROW or (at_row_start and (token.is_space or text in ("&", GAP)))
        is_nested = braces or brackets or environments > 0
        if kind := None if is_nested else _kind(tokens, index):
            if any(not each.is_space for each in run):
                yield _Item("math", run)
            run = []
            yield _Item(kind, [token])
        elif text in ("&", GAP, ROW) and not environments:
            run.append(token.spelt("\n" if text == ROW else " "))
        else:
            run.append(token.spelt(" ") if text == GAP else token)
    if any(not each.is_space for each in run):
        yield _Item("math", run)


def _kind(tokens: list[Token], index: int) -> str | None:
    text = tokens[index].text
    before, after = (tokens[i].text if 0 <= i < len(tokens) else "" for i in (index - 1, index + 1))
    if before in ("^", "_", r"\not"):
        return None
    if text in ",;.":
        is_in_number = after.isdigit() and (text == "." or (text == "," and before.isdigit()))
        return None if is_in_number else "comma"
    if text in _SIGNS or text in _ARROWS:
        return "sign" if text in _SIGNS else "arrow"
    if text in _DIVIDERS or (text.startswith((r"\text{", r"\mathrm{")) and _is_prose(tokens, index)):
        return "words"
    return "row" if text == ROW else "gap" if text in ("&", GAP) else None


def _is_prose(tokens: list[Token], index: int) -> bool:
    """Whether upright text is part of the sentence, and not the name of a quantity."""
    words = tokens[index].text.partition("{")[2][:-1]
    before = next((t.text for t in reversed(tokens[max(0, index - 6) : index]) if not t.is_space), ROW)
    after = next((t.text for t in tokens[index + 1 : index + 7] if not t.is_space and t.text != "&"), "")
    if before in _OPERATORS or after in ("^", "_"):
        return False
    if _CONNECTIVE.match(words) or words.endswith(":"):
        return True
    is_operand = after in _SIGNS or after in _OPERATORS or after in _OPENERS
    stands_apart = before in (GAP, "&", ROW, ",", ".") and (" " in words or after in ("", ROW, GAP))
    return stands_apart and not is_operand and tokens[index].text.startswith(r"\text")


def _is_aside(piece: Chain) -> bool:
    """Whether it stands in brackets, after something else in its row."""
    tokens = piece.members[0].tokens
    return not piece.starts_row and bool(tokens) and (tokens[0].text, tokens[-1].text) == ("(", ")")


class _Splitter:
    def __init__(self, items: list[_Item]) -> None:
        self.items = items
        self.chains: list[Chain] = []
        self.closed: set[int] = set()  # the ids of the chains, which may go on after a remark
        self.chain = Chain()
        self.host: Chain | None = None  # what a condition here would qualify, and what a sign would continue
        self.separators: list[_Item] = []  # since the last piece of mathematics
        self.column = 0
        self.in_row: dict[int, Chain] = {}  # the chain that has a sign in each column
        self.in_row_above: dict[int, Chain] = {}

    def run(self) -> list[Chain]:
        for index, item in enumerate(self.items):
            if item.kind == "sign":
                self._sign(item.tokens[0])
            elif item.kind == "math":
                self._math(index)
            else:
                self._separator(item)
                continue
            self.separators = []
        self._close()
        if self.host and _CONDITIONAL.search(self._words()):
            self.host.doubtful = True
        return self.chains

    def _separator(self, item: _Item) -> None:
        self.separators.append(item)
        self.column = 0 if item.kind == "row" else self.column + (item.text == "&")
        if item.kind == "row" and self.in_row:
            self.in_row_above, self.in_row = self.in_row, {}

    def _seen(self, *kinds: str) -> bool:
        return any(item.kind in kinds for item in self.separators)

    def _words(self) -> str:
        found = (item.text for item in self.separators if item.kind == "words")
        return " ".join(_DIVIDERS.get(text) or text.partition("{")[2][:-1] for text in found)

    def _sign(self, token: Token) -> None:
        sign, chain = Sign(_SIGNS[token.text], token), self.chain
        is_remark = chain.is_condition or (not chain.signs and (chain.lead or _is_aside(chain)))
        if self._seen("row") and self.host and is_remark:
            self._close()  # a remark stood at the end of the last row
            chain = self.chain = self.host
        elif self._seen("arrow"):
            self._start()
            chain = self.chain
        elif (above := self.in_row_above.get(self.column, chain)) is not chain and self._is_cell_opening():
            self._close()  # a sign carries on its own column, and not what stood further along the row
            chain = self.chain = self.host = above
        self.in_row[self.column] = chain
        if chain.signs and not chain.members[-1].tokens:  # "= \\ =", or "<=" as typed in a program
            pair = chain.signs[-1].kind + sign.kind
            chain.signs[-1] = sign._replace(kind=pair) if pair in ("<=", ">=") else sign
            return
        chain.signs.append(sign)
        chain.members.append(Member())

    def _is_cell_opening(self) -> bool:
        """Whether a sign here has no left side of its own."""
        cells = sum(item.text == "&" for item in self.separators)
        return bool(self.chain.signs) and not self.chain.after_arrow and (self._seen("row") or cells > 1)

    def _math(self, index: int) -> None:
        tokens = self.items[index].tokens
        if self._seen("gap") and _NUMBERING.fullmatch(spell(tokens).strip()) and not self._awaits_operand():
            return
        if self.separators and not self._continues(index):
            self._start()
        member = self.chain.members[-1]
        visible = [place for place, token in enumerate(tokens) if not token.is_space]
        tokens = tokens[visible[0] : visible[-1] + 1]
        if self._seen("row") and member.tokens:
            member.rows.append(len(member.tokens))
            if member.last == tokens[0].text and member.last in _OPERATORS:  # repeated after the break
                member.tokens.pop()
                member.rows[-1] -= 1
        member.tokens += [tokens[0].spelt(" ")] * bool(member.tokens)
        member.tokens += [token for token in tokens if token.text != REMARKED]
        member.remarked |= any(token.text == REMARKED for token in tokens)

    def _awaits_operand(self) -> bool:
        member = self.chain.members[-1]
        return not member.tokens or member.last in _OPERATORS

    def _has_sign_ahead(self, index: int) -> bool:
        """Whether a relation follows before the row or the statement ends."""
        ahead = (item.kind for item in self.items[index : index + 12] if item.kind not in ("math", "gap"))
        return next(ahead, "") == "sign"

    def _continues(self, index: int) -> bool:
        if self._seen("arrow", "words", "comma"):
            return False
        if self._awaits_operand() or not (self.chain.signs or self._seen("row")):
            return True
        first = next(token.text for token in self.items[index].tokens if not token.is_space)
        is_indented = self.separators[-1].kind == "gap"
        if not self._has_sign_ahead(index):
            return first in _OPERATORS or (self._seen("row") and is_indented)
        if first not in _OPERATORS:
            return False
        if first == "-" and self.chain.signs and not (self._seen("row") and is_indented):
            self.chain.doubtful |= not self._seen("row")
            return False
        return True

    def _start(self) -> None:
        previous, words = self.chain, self._words()
        self._close()
        self.chain = chain = Chain(lead=words, after_arrow=self._seen("arrow"), starts_row=self._seen("row"))
        chain.after_equivalence = any(each.text in _EQUIVALENCES for each in self.separators)
        in_row = not (chain.starts_row or chain.after_arrow)
        if in_row and not previous.signs and self._seen("comma") and not words:
            chain.siblings = [*previous.siblings, previous.members[0]][-20:]
        if in_row and not (previous.signs and words):
            chain.lead = words or previous.lead
        is_qualifier = _CONDITIONAL.search(chain.lead) or _QUALIFYING.search(chain.lead)
        chain.is_condition = bool(
            self.host and not chain.after_arrow and (is_qualifier or (in_row and previous.is_condition))
        )
        if in_row and previous.signs and not words and not self._seen("gap"):
            previous.is_list = True  # until the next piece turns out to have a sign of its own
        if chain.starts_row and not chain.is_condition and not words:
            self.host = self.host if not previous.signs and previous.lead else None

    def _close(self) -> None:
        chain = self.chain
        if self.chains and self.chains[-1] is chain:
            return
        if not chain.signs:
            if self.host and chain.members[0].tokens and not self.host.is_list:
                self.host.doubtful |= not chain.lead or bool(_CONDITIONAL.search(chain.lead))
            self._unwrap_remark(chain)
            return
        if self.chains and (not chain.siblings or chain.signs[0].kind != "="):
            self.chains[-1].is_list = False
        if id(chain) in self.closed:
            return
        self.closed.add(id(chain))
        self.chains.append(chain)
        is_bound = all(sign.kind in ("<", ">", "<=", ">=", "!=", "in") for sign in chain.signs)
        if (
            self.host
            and not chain.after_arrow
            and (chain.is_condition or (is_bound and not chain.starts_row))
        ):
            chain.is_condition = True
            self.host.conditions.append(chain)
        else:
            self.host = chain

    def _unwrap_remark(self, remark: Chain) -> None:
        """A condition in brackets at the end of a row, as in `x = y \\quad (y > 0)`."""
        tokens = remark.members[0].tokens
        if self.host and _is_aside(remark):
            self.host.members[-1].remarked = True
            inner = _Splitter(list(_items(tokens[1:-1]))).run() if len(tokens) < 60 else []
            for chain in inner:
                chain.is_condition = True
            self.host.conditions += inner
            self.chains += inner
