"""A stream of TeX tokens that learns the document's macros and expands them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .sources import Token, lex_at

MAX_EXPANSION = 200_000  # tokens that one call may expand to
MAX_TOTAL_EXPANSION = 5_000_000
_BUILT_IN = "\0"  # hides a command from expansion

_COMMAND_DEFINERS = frozenset(
    (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
)
_XPARSE_DEFINERS = frozenset(rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare", "Provide"))


class Macro(NamedTuple):
    body: list[str]
    arity: int = 0
    default: list[Token] | None = None  # of the first argument, if that is optional
    starred: bool = False  # whether a call may have a star and a size, which change nothing


def _text(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


class Stream:
    def __init__(self, on_comment: Callable[[Token], None]) -> None:
        self.macros: dict[str, Macro] = {}
        self.files: list[Iterator[Token]] = []
        self._on_comment = on_comment
        self._waiting: list[Token] = []  # the next token is the last
        self._expanded = self._expanded_in_all = 0
        self.keeps_comments = False

    def take(self) -> Token | None:
        if self._waiting:
            return self._waiting.pop()
        self._expanded = 0
        while self.files:
            token = next(self.files[-1], None)
            if token is None:
                self.files.pop()
            elif token.text[0] != "%" or self.keeps_comments:
                return token
            else:
                self._on_comment(token)
        return None

    def put_back(self, *tokens: Token) -> None:
        self._waiting += reversed(tokens)

    def open(self, tokens: Iterator[Token]) -> None:
        """Read these tokens first, and then go on."""
        self.files += [iter(self._waiting[::-1]), tokens]
        self._waiting = []

    def take_visible(self) -> Token | None:
        token = self.take()
        while token and token.is_space:
            token = self.take()
        return token

    def accept(self, text: str, *, past_spaces: bool = False) -> bool:
        token = self.take_visible() if past_spaces else self.take()
        if token and token.text != text:
            self.put_back(token)
        return bool(token and token.text == text)

    def until(self, closer: str) -> list[Token]:
        """The tokens before the next `closer` that is outside braces."""
        found, depth = [], 0
        while (token := self.take()) and not (token.text == closer and depth <= 0):
            depth += (token.text == "{") - (token.text == "}")
            found.append(token)
        return found

    def argument(self) -> list[Token]:
        token = self.take_visible()
        if token and token.text == "}":
            self.put_back(token)
            return []
        return [] if token is None else self.until("}") if token.text == "{" else [token]

    def name(self) -> str:
        return _text(self.argument())

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[", past_spaces=True) else None

    def define(self, token: Token) -> bool:
        """If a definition starts with this token, read it."""
        command = token.text
        if command in _COMMAND_DEFINERS:
            self.accept("*")
            name, count = self.name(), _text(self.option() or [])
            default = self.option()
            macro = Macro(self._body(), int(count) if count in tuple("123456789") else 0, default)
            if command != r"\providecommand" or name not in self.macros:
                self.macros[name] = macro
        elif command in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            name, parameters = self.name(), _text(self.until("{")).replace(" ", "")
            self._define_plain(name, parameters, [each.text for each in self.until("}")])
        elif command in _XPARSE_DEFINERS:
            name, kinds = self.name(), self.name().replace(" ", "")
            self._define_plain(name, "#1#2#3#4#5#6#7#8#9"[: 2 * len(kinds)], self._body())
            if kinds.strip("m"):
                self.macros.pop(name, None)
        elif command == r"\DeclareMathOperator":
            self.accept("*")
            name = self.name()
            self.macros[name] = Macro([r"\operatorname", "{", *self._body(), "}"])
        elif command == r"\DeclarePairedDelimiter":
            name, opener, closer = self.name(), self._body(), self._body()
            self.macros[name] = Macro([r"\left", *opener, "#", "1", r"\right", *closer], 1, starred=True)
        elif command == r"\let":
            self._alias()
        elif command in (r"\newenvironment", r"\renewenvironment"):
            self.accept("*")
            for read in (self.argument, self.option, self.option, self.argument, self.argument):
                read()
        else:
            return False
        return True

    def _body(self) -> list[str]:
        return [token.text for token in self.argument()]

    def _define_plain(self, name: str, parameters: str, body: list[str]) -> None:
        """A macro with delimited parameters stays unknown, so that formulas with it are unread."""
        self.macros.pop(name, None)
        if "#1#2#3#4#5#6#7#8#9".startswith(parameters):
            self.macros[name] = Macro(body, len(parameters) // 2)

    def _alias(self) -> None:
        name = self.name()
        self.accept("=", past_spaces=True)
        if not (target := self.take_visible()):
            return
        if target.text in (r"\relax", r"\undefined"):
            self.macros.pop(name, None)
        else:
            # It keeps the built-in meaning, even if the target is redefined later.
            self.macros[name] = self.macros.get(target.text) or Macro([_BUILT_IN + target.text])

    def expand(self, call: Token) -> None:
        macro = self.macros[call.text]
        arguments = []
        if macro.starred:
            self.accept("*")
            self.option()
        if macro.default is not None:
            given = self.option()
            arguments.append([call.spelt(each.text) for each in macro.default] if given is None else given)
        spent = self._expanded
        arguments += [self.argument() for _ in range(macro.arity - len(arguments))]
        result: list[Token] = []
        body = iter(macro.body)
        for text in body:
            number = next(body, "#") if text == "#" else ""
            if number.isdecimal() and 0 < int(number) <= len(arguments):
                result += arguments[int(number) - 1]
            else:
                result.append(call.spelt(text))
            if len(result) > MAX_EXPANSION:
                break
        self._expanded = spent + len(result) + 1
        self._expanded_in_all += len(result) + 1
        if self._expanded > MAX_EXPANSION or self._expanded_in_all > MAX_TOTAL_EXPANSION:
            raise call.error(f"the macro {call.text} expands without end, or to too much text; is it a loop?")
        self.put_back(*result)

    def formula(self, closer: str) -> list[Token] | None:
        """The expanded tokens up to `closer`. None if an inline formula is open at its paragraph's end."""
        found: list[Token] = []
        depth = 0
        while token := self.take():
            text = token.text
            if text in self.macros:
                self.expand(token)
                continue
            if text == r"\end":
                text = rf"\end{{{self.name()}}}"
            if text == closer and (depth <= 0 or closer != "$"):
                return found
            if closer == "$$" == text * 2 and depth <= 0 and self.accept("$"):
                return found
            if closer in ("$", r"\)") and text.count("\n") > 1:
                return None
            if not self.define(token):
                depth += (text == "{") - (text == "}")
                found += (
                    lex_at(text, token) if text != token.text else [token.spelt(text.removeprefix(_BUILT_IN))]
                )
        return None if closer else found
