"""Conditionals. Of one that cannot be settled, both branches give their macros and neither is checked."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from ..sources import Token
from .definitions import switch_name
from .macros import NO_VALUE, YES, Macro, Meaning, Unsettled
from .stream import Frame, Stream, text_of


class Truth(Enum):
    TRUE = auto()
    FALSE = auto()
    # It asks about a command that no file defines, though a package or the command line still might.
    PRESUMABLY_TRUE = auto()
    PRESUMABLY_FALSE = auto()
    UNSETTLED = auto()

    @classmethod
    def of(cls, fact: bool, *, is_certain: bool = True) -> Truth:
        if is_certain:
            return cls.TRUE if fact else cls.FALSE
        return cls.PRESUMABLY_TRUE if fact else cls.PRESUMABLY_FALSE

    @property
    def holds(self) -> bool:
        return self in (Truth.TRUE, Truth.PRESUMABLY_TRUE)

    @property
    def is_certain(self) -> bool:
        return self in (Truth.TRUE, Truth.FALSE)

    def negated(self) -> Truth:
        return self if self == Truth.UNSETTLED else Truth.of(not self.holds, is_certain=self.is_certain)


class Branch(NamedTuple):
    condition: Token
    truth: Truth
    doubt: Token | None  # the outermost condition around it that is not settled


_UNSETTLED = r"\if unsettled"
_RELATIONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
# No \fi ends these, though they start with "if".
_NO_CONDITION = re.compile(
    r"\\if(?:f|(?:def|cs|str|bool)\w+|(?:num|dim)(?:comp|equal|greater|less|odd)|inlist\w*)"
)
_BRINGS_FORMULAS = re.compile(r"\$|\\[\[(]|\\(?:ensuremath|input|include|(?:sub)?import|subfile|begin)")
_COMPARISON = re.compile(r"(-?\d{1,18})([=<>])(-?\d{1,18})")


class Conditions:
    def __init__(
        self,
        stream: Stream,
        meanings: dict[str, Meaning],
        *,
        expand: Callable[[Token], bool],
        expanded: Callable[[list[Token]], list[Token]],
        warn: Callable[[Token, str], None],
    ) -> None:
        self.stream, self.meanings = stream, meanings
        self._expand, self._expanded, self._warn = expand, expanded, warn
        self.open: list[Branch] = []
        self.in_formula = False
        self.last_doubt: Token | None = None
        self._tests: dict[str, Callable[[], Truth]] = {
            r"\iftrue": lambda: Truth.TRUE,
            r"\iffalse": lambda: Truth.FALSE,
            r"\ifmmode": lambda: Truth.of(self.in_formula),
            **dict.fromkeys(
                (r"\ifhmode", r"\ifvmode"), lambda: Truth.FALSE if self.in_formula else Truth.UNSETTLED
            ),
            r"\if": self._same_character,
            r"\ifx": self._same_meaning,
            r"\ifnum": self._numbers_compare,
            r"\ifdefined": lambda: self._is_defined(self.stream.name()),
            r"\ifcsname": lambda: self._is_defined("\\" + self._text(self.stream.until(r"\endcsname") or [])),
            _UNSETTLED: lambda: Truth.UNSETTLED,
        }
        # These are followed by their two branches as arguments.
        choices: dict[str, Callable[[], Truth]] = {
            r"\ifthenelse": lambda: self._test_of_ifthen(stream.argument()),
            r"\iftoggle": lambda: self._switch(switch_name("toggle", stream.name())),
            r"\ifbool": lambda: self._switch(switch_name("bool", stream.name())),
            r"\ifdef": lambda: self._is_defined(stream.name()),
            r"\ifcsdef": lambda: self._is_defined("\\" + self._text(stream.argument())),
            r"\ifblank": lambda: Truth.of(not stream.name()),
            r"\ifstrequal": lambda: Truth.of(stream.name() == stream.name()),
            r"\IfNoValueTF": lambda: Truth.of(stream.name() == NO_VALUE),
            r"\IfBooleanTF": lambda: Truth.of(stream.name() == YES),
            r"\@ifpackageloaded": lambda: self._is_defined(rf"\ver@{stream.name()}"),
        }
        self.commands: dict[str, Callable[[Token], None]] = {
            **{name: partial(self._enter, test) for name, test in self._tests.items()},
            **{name: partial(self._choose, test) for name, test in choices.items()},
            **dict.fromkeys((r"\else", r"\or"), self._leave_branch),
            r"\fi": self._end,
            r"\unless": self._unless,
            r"\ifcase": self._case,
            r"\@ifnextchar": self._choose_by_next,
        }

    @property
    def doubt(self) -> Token | None:
        return self.open[-1].doubt if self.open else None

    def warn_of_doubt(self, condition: Token) -> None:
        self._warn(condition, "this condition cannot be settled, so what depends on it is not checked")

    def enter_unknown(self, token: Token) -> bool:
        r"""Whether this is a conditional that nothing here can test, such as `\ifdim` or a class's switch."""
        if not self._is_unknown_test(token):
            return False
        self._enter(self._tests[_UNSETTLED], token)
        return True

    def _is_unknown_test(self, token: Token) -> bool:
        name = self._resolved(token.text)
        if not name.startswith(r"\if") or _NO_CONDITION.fullmatch(name) or name in self.commands:
            return False
        meaning = self.meanings.get(token.text)
        if isinstance(meaning, Macro):
            return False
        return meaning is Unsettled.MEANING or self.stream.peek(past_spaces=False) != "{"

    def _resolved(self, name: str) -> str:
        meaning = self.meanings.get(name)
        return meaning if isinstance(meaning, str) else name

    def _push(self, token: Token, truth: Truth) -> None:
        is_open = truth == Truth.UNSETTLED
        self.last_doubt = token if is_open else self.last_doubt
        self.open.append(Branch(token, truth, self.doubt or (token if is_open else None)))

    def _enter(self, test: Callable[[], Truth], token: Token) -> None:
        truth = test()
        if truth.holds or truth == Truth.UNSETTLED or self._skip(token, truth, r"\else") == r"\else":
            self._push(token, truth)

    def _unless(self, token: Token) -> None:
        test = self._tests.get(self._resolved(self.stream.name()), self._tests[_UNSETTLED])
        self._enter(lambda: test().negated(), token)

    def _case(self, token: Token) -> None:
        number = self._number()
        for _ in range(0 if number is None else number if number >= 0 else 1000):
            if (stop := self._skip(token, Truth.FALSE, r"\or", r"\else")) == r"\else":
                break
            if stop != r"\or":
                return
        self._push(token, Truth.UNSETTLED if number is None else Truth.TRUE)

    def _leave_branch(self, token: Token) -> None:
        if self.open and self.open[-1].truth != Truth.UNSETTLED:
            branch = self.open.pop()
            self._skip(branch.condition, branch.truth)

    def _end(self, token: Token) -> None:
        del self.open[-1:]

    def _skip(self, condition: Token, truth: Truth, *stops: str) -> str:
        r"""Pass over a branch, and tell what ended it: one of `stops`, `\fi`, or nothing."""
        depth, previous = 0, ""
        skipped: list[Token] = []
        while token := self.stream.take():
            name = self._resolved(token.text)
            if not depth and (name == r"\fi" or name in stops):
                self._note_skipped(condition, truth, skipped)
                return name
            if name.startswith(r"\if") and previous != r"\newif":
                depth += name in self._tests or name == r"\ifcase" or self._is_unknown_test(token)
            depth -= name == r"\fi"
            previous = name
            skipped += [token] * (not truth.is_certain)
            self.stream.words()
        self._warn(condition, r"no \fi closes this condition, so the rest of the file is not checked")
        return ""

    def _note_skipped(self, condition: Token, truth: Truth, skipped: list[Token]) -> None:
        if not truth.is_certain and (self.in_formula or _BRINGS_FORMULAS.search(text_of(skipped))):
            self._warn(
                condition, "no file defines what this condition asks for, so one branch is not checked"
            )

    def _choose(self, test: Callable[[], Truth], token: Token) -> None:
        truth, yes, no = test(), self.stream.argument(), self.stream.argument()
        if truth == Truth.UNSETTLED:
            self.stream.put_back([token.spelt(_UNSETTLED), *yes, *no, token.spelt(r"\fi")])
        else:
            self._note_skipped(token, truth, no if truth.holds else yes)
            self.stream.put_back(yes if truth.holds else no)

    def _choose_by_next(self, token: Token) -> None:
        mark, yes, no = self.stream.name(), self.stream.argument(), self.stream.argument()
        self.stream.put_back(yes if self.stream.peek() == {r"\bgroup": "{"}.get(mark, mark) else no)

    def _text(self, tokens: list[Token]) -> str:
        return text_of(self._expanded(tokens))

    def _is_defined(self, name: str) -> Truth:
        return (
            Truth.of(self._resolved(name) != r"\relax") if name in self.meanings else Truth.PRESUMABLY_FALSE
        )

    def _switch(self, name: str) -> Truth:
        return {r"\iftrue": Truth.TRUE, r"\iffalse": Truth.FALSE}.get(self._resolved(name), Truth.UNSETTLED)

    def _operand(self, *, past_spaces: bool) -> Token | None:
        """The next token after expansion. The end of the condition itself is left alone."""
        while token := self.stream.take_visible() if past_spaces else self.stream.take():
            if token.text in (r"\else", r"\fi") or token.text[0] != "\\" or not self._expand(token):
                return token
            past_spaces = True
        return None

    def _same_character(self) -> Truth:
        starts_with_command = self.stream.peek().startswith("\\")
        pair = self._operand(past_spaces=True), self._operand(past_spaces=starts_with_command)
        first, second = (self._resolved(token.text) if token else "" for token in pair)
        if any(text.startswith("\\") and text != r"\relax" for text in (first, second)):
            return Truth.UNSETTLED
        return Truth.of(first == second)

    def _same_meaning(self) -> Truth:
        names = [token.text if (token := self.stream.take_visible()) else "" for _ in range(2)]
        first, second = (self.meanings.get(name, name) for name in names)
        if Unsettled.MEANING in (first, second):
            return Truth.UNSETTLED
        unknown = [name for name in names if name.startswith("\\") and name not in self.meanings]
        if first != second and len(unknown) == 2 and any(re.search("(?i)undef|^.relax$", n) for n in unknown):
            return Truth.PRESUMABLY_TRUE
        return Truth.of(first == second)

    def _number(self) -> int | None:
        digits, token = "", self._operand(past_spaces=True)
        while token and (token.text.isdecimal() or (token.text == "-" and not digits)) and len(digits) < 18:
            digits += token.text
            token = self.stream.take()
        self.stream.put_back([token] if token else [])
        return int(digits) if digits.strip("-") else None

    def _numbers_compare(self) -> Truth:
        left = self._number()
        relation = next(filter(self.stream.accept, _RELATIONS), None)
        right = self._number() if left is not None and relation else None
        if left is None or right is None or relation is None:
            return Truth.UNSETTLED
        return Truth.of(_RELATIONS[relation](left, right))

    def _test_of_ifthen(self, tokens: list[Token]) -> Truth:
        if not tokens:
            return Truth.UNSETTLED
        test = Stream(lambda _: None)
        test.open(Frame(tokens[0].source, waiting=tokens[::-1]))
        is_negated = bool(test.accept(r"\not") or test.accept(r"\NOT"))
        if test.accept(r"\boolean"):
            truth = self._switch(switch_name("bool", test.name()))
        elif test.accept(r"\isempty"):
            truth = Truth.of(not test.name())
        elif test.accept(r"\isundefined"):
            truth = self._is_defined(test.name()).negated()
        elif test.accept(r"\equal"):
            left, right = self._text(test.argument()), self._text(test.argument())
            is_open = left != right and left and right and "\\" in left + right
            truth = Truth.UNSETTLED if is_open else Truth.of(left == right)
        else:
            found = _COMPARISON.fullmatch("".join(self._text(tokens).split()))
            return Truth.of(_RELATIONS[found[2]](int(found[1]), int(found[3]))) if found else Truth.UNSETTLED
        return Truth.UNSETTLED if test.peek() else truth.negated() if is_negated else truth
