"""Expands macros and conditionals, and carries out definitions and groups."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

from ....errors import InputError
from ..sources import Source, Token
from .conditions import Conditions
from .definitions import Definition, Definitions
from .macros import Macro, Meaning, Scopes, Unsettled
from .stream import Frame, Stream, text_of

MAX_EXPANSION = 200_000  # tokens that one call may add
MAX_TOTAL_EXPANSION = 5_000_000  # and as many again for each MB of the files
MAX_NESTING = 60

LEAVE = r"\end "  # with a name after it: an environment's own closing code is done
_GROUP_STARTS = frozenset(("{", r"\begingroup", r"\bgroup"))
_GROUP_ENDS = frozenset(("}", r"\endgroup", r"\egroup"))
_PROGRAMMING = frozenset((
    r"\futurelet", r"\afterassignment", r"\aftergroup", r"\catcode", r"\mathcode", r"\loop", r"\advance",
    r"\setbox", r"\sbox", r"\ooalign", r"\mathpalette", r"\scantokens", r"\uppercase", r"\lowercase",
))  # fmt: skip
_STRUCTURE = frozenset((r"\begin", r"\end", r"\[", r"\]", r"\input", r"\include"))
_DELIMITERS = frozenset((r"\[", r"\]", r"\(", r"\)", r"\input", r"\include"))
_PACKAGES = files(__package__) / "packages"


class Runaway(Exception):
    def __init__(self, call: Token) -> None:
        self.call = call
        self.cause = f"the macro {call.text} expands without end, or to too much text"

    def error(self) -> InputError:
        return self.call.error(f"{self.cause}; is it a loop?")


@cache
def package_macros(name: str) -> dict[str, Meaning]:
    """What one of the packages that come with this one defines. It is empty for any other name."""
    if name not in {each.name.removesuffix(".sty") for each in _PACKAGES.iterdir()}:
        return {}
    source = Source(Path(name), (_PACKAGES / f"{name}.sty").read_text(encoding="utf-8"))
    expander = Expander({}, lambda _token, _message: None, lambda _comment: None)
    expander.stream.open(Frame(source, 0, len(source.text)))
    while token := expander.next(1):
        expander.carry_out(token)
    return expander.meanings


class Expander:
    def __init__(
        self,
        meanings: dict[str, Meaning],
        warn: Callable[[Token, str], None],
        on_directive: Callable[[Token], None],
    ) -> None:
        self.meanings, self.warn, self._on_directive = meanings, warn, on_directive
        self.stream = Stream(lambda brace: warn(brace, "no } closes this argument"))
        self.scopes = Scopes(meanings, are_local=True)
        self.conditions = Conditions(
            self.stream, meanings, expand=self.expand, expanded=self.expanded, warn=warn
        )
        self.stand_ins: dict[str, Meaning] = {}  # for commands whose own definitions cannot be followed
        self.reserved: Container[str] = ()  # outside formulas, no definition changes these
        self.commands: dict[str, Callable[[Token], None]] = self.conditions.commands | {
            r"\expandafter": self._expand_after,
            r"\csname": self._command_from_name,
            r"\detokenize": self._characters,
            r"\string": self._characters,
        }
        self.allowance = MAX_TOTAL_EXPANSION
        self._definers = Definitions(self.stream, meanings, self.expanded).readers
        self._latest: tuple[Source, int] | None = None  # where the call in hand stands
        self._added = self._nesting = 0
        self._is_global = False

    def name_of(self, token: Token) -> str:
        r"""A command made with `\let` keeps the built-in meaning, even if that name is redefined later."""
        meaning = self.meanings.get(token.text)
        return meaning if isinstance(meaning, str) else token.text

    def next(self, floor: int) -> Token | None:
        """The next token that does not expand. None at the end of the file that is `floor` deep."""
        stream = self.stream
        while True:
            token = stream.take()
            if token is None:
                if len(stream.frames) <= floor:
                    return None
                stream.close()
            elif token.text[0] == "%":
                self._on_directive(token)
            elif token.text[0] != "\\" or not self.expand(token):
                return token

    def expand(self, token: Token) -> bool:
        """Put back what the token expands to, if it does."""
        name, in_formula = token.text, self.conditions.in_formula
        meaning = self.meanings.get(name)
        if name in (r"\begin", r"\end") or (not in_formula and name in self.reserved):
            return False
        is_opaque = isinstance(meaning, Unsettled) or (
            isinstance(meaning, Macro) and self._is_opaque(meaning)
        )
        # In running text it is better followed badly than not at all, if it decides what is typeset.
        if is_opaque and (in_formula or name in _DELIMITERS or not self.decides_what_is_typeset(name)):
            meaning = self.stand_ins.get(name)
        if isinstance(meaning, Macro):
            return self.call(meaning, token)
        command = self.commands.get(meaning if isinstance(meaning, str) else name)
        if name == r"\or" and not self.conditions.open:  # MathJax has it as a connective
            return False
        if command is None:
            return self.conditions.enter_unknown(token)
        self._nesting += 1
        try:
            if self._nesting > MAX_NESTING:
                raise Runaway(token)
            command(token)
        finally:
            self._nesting -= 1
        return True

    def decides_what_is_typeset(self, name: str) -> bool:
        meaning = self.meanings.get(name)
        return isinstance(meaning, Macro) and (meaning.swallows or bool(meaning.commands & _STRUCTURE))

    def _is_opaque(self, macro: Macro) -> bool:
        """Whether it is built on parts of TeX, or of a package, that are not known here."""
        return macro.is_expl3 or any(
            name in _PROGRAMMING or ("@" in name and not (name in self.meanings or name in self.commands))
            for name in macro.commands - {r"\@"}
        )

    def call(self, macro: Macro, token: Token) -> bool:
        arguments = macro.arguments(self.stream, token)
        size = 0 if arguments is None else macro.size(arguments)
        place = token.source, token.start
        self._added = self._added * (place == self._latest) + max(1, size - sum(map(len, arguments or ())))
        self._latest = place
        if self._added > MAX_EXPANSION:
            raise Runaway(token)
        self.spend(size + 1, token)
        if arguments is not None:
            self.stream.put_back(list(macro.applied(token, arguments)))
        return arguments is not None

    def spend(self, tokens: int, place: Token) -> None:
        self.allowance -= tokens
        if self.stream.looked_ahead > self.allowance:
            raise place.error(
                "the text up to here takes too much work to read; is there a loop, or an open bracket?"
            )

    def abandon(self, call: Token) -> None:
        """Drop what a runaway call has brought, and never expand that macro again."""

        def is_brought(token: Token) -> bool:
            return (token.source, token.start) == (call.source, call.start)

        self.meanings[call.text] = Unsettled.MEANING
        frame, conditions, groups = self.stream.frames[-1], self.conditions.open, self.scopes.groups
        frame.waiting = [token for token in frame.waiting if not is_brought(token)]
        while conditions and is_brought(conditions[-1].condition):
            conditions.pop()
        while groups and is_brought(groups[-1].opener):
            self.scopes.unwind(len(groups) - 1)

    def expanded(self, tokens: list[Token]) -> list[Token]:
        r"""As in the body of an `\edef`."""
        if not any(token.text[0] == "\\" for token in tokens):
            return tokens
        stream, found = self.stream, []
        stream.open(Frame(tokens[0].source, waiting=tokens[::-1]))
        floor, conditions = len(stream.frames), len(self.conditions.open)
        try:
            while token := self.next(floor):
                found += stream.argument() if token.text in (r"\noexpand", r"\unexpanded") else [token]
        finally:
            del stream.frames[floor - 1 :], self.conditions.open[conditions:]
        return found

    def _expand_after(self, token: Token) -> None:
        first, second = self.stream.take_visible(), self.stream.take_visible()
        if second and not (second.text[0] == "\\" and self.expand(second)):
            self.stream.put_back([second])
        self.stream.put_back([first] if first else [])

    def _command_from_name(self, token: Token) -> None:
        name = text_of(self.expanded(self.stream.until(r"\endcsname") or []))
        self.stream.put_back([token.spelt("\\" + (re.sub(r"\s+", "", name) or "relax"))])

    def _characters(self, token: Token) -> None:
        self.stream.put_back([token.spelt(char) for char in re.sub(r"[\\{}$%]", "?", self.stream.name())])

    def carry_out(self, token: Token) -> bool:
        """If a definition or a group starts or ends with this token, see to it."""
        name = self.name_of(token)
        if name in _GROUP_STARTS:
            self.scopes.begin("{", token)
        elif name in _GROUP_ENDS:
            self.scopes.end("{")
        elif name.startswith(LEAVE):
            self.scopes.end(name.removeprefix(LEAVE))
        elif name == r"\global":
            self._is_global = True
        elif name in self._definers:
            for definition in self._definers[name](token.spelt(name)):
                self.define(definition._replace(globally=definition.globally or self._is_global))
            self._is_global = False
            self.spend(len(self.scopes.groups), token)
        else:
            self._is_global &= name in (r"\long", r"\protected") or token.is_space
            return False
        return True

    def define(self, definition: Definition) -> None:
        name, meaning = definition.name, definition.meaning
        current = self.meanings.get(name, r"\relax")
        if definition.if_new and current != r"\relax":
            return
        if self.conditions.doubt and current not in (r"\relax", meaning):
            meaning = Unsettled.MEANING
        self.scopes.set(name, meaning, globally=definition.globally)

    def use_package(self, name: str, options: Iterable[str] = (), *, with_macros: bool = True) -> None:
        if with_macros and rf"\ver@{name}" not in self.meanings:
            for each in (name, *(f"{name}-{option}" for option in options)):
                self.meanings |= package_macros(each)
        self.meanings[rf"\ver@{name}"] = Macro(())

    def is_defined_environment(self, name: str) -> bool:
        return f"\\{name}" in self.meanings and rf"\end{name}" in self.meanings

    def end_environment(self, name: str, token: Token) -> None:
        self.stream.put_back([token.spelt(rf"\end{name}"), token.spelt(LEAVE + name)])
