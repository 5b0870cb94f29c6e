"""What a command can mean, and the groups to which a meaning is local."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from ..sources import Token, lex_at
from .stream import Stream

NO_VALUE, YES, NO = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_EXPL3 = re.compile(r"\\[a-z]+_[a-z_]+:[nNcVvoxefTFw]")


class Kind(Enum):
    MANDATORY = auto()
    OPTIONAL = auto()  # between two marks
    FLAG = auto()  # one mark, such as a star
    SCRIPT = auto()  # an argument after a mark, such as ^
    DELIMITED = auto()  # up to the marks
    LITERAL = auto()  # code, which is dropped
    PREFIX = auto()  # marks that must come first; this is no argument


class Parameter(NamedTuple):
    kind: Kind
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)

    def read(self, stream: Stream, call: Token) -> list[Token] | None:
        """None if the call does not fit."""
        found = None
        match self.kind:
            case Kind.MANDATORY:
                return stream.argument()
            case Kind.LITERAL:
                return [] if stream.skip_literal() else None
            case Kind.FLAG:
                return [call.spelt(YES if stream.accept(self.marks[0]) else NO)]
            case Kind.PREFIX:
                return [] if all(map(stream.accept, self.marks)) else None
            case Kind.DELIMITED:
                return stream.until(*self.marks)
            case Kind.OPTIONAL:
                found = stream.enclosed(*self.marks)
            case Kind.SCRIPT:
                found = stream.argument() if stream.accept(self.marks[0]) else None
        return [call.spelt(text) for text in self.default] if found is None else found


MANDATORY, STAR, OPTION = (
    Parameter(Kind.MANDATORY),
    Parameter(Kind.FLAG, ("*",)),
    Parameter(Kind.OPTIONAL, ("[", "]")),
)


def up_to_end(environment: str, place: Token) -> Parameter:
    return Parameter(Kind.DELIMITED, tuple(each.text for each in lex_at(rf"\end{{{environment}}}", place)))


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()

    @cached_property
    def _pieces(self) -> list[str | int]:
        """The body, with the index of an argument in the place of each #1 to #9."""
        pieces: list[str | int] = []
        body = iter(self.body)
        for text in body:
            after = next(body, "#") if text == "#" else ""
            is_slot = after.isdecimal() and 0 < int(after) <= self.arity
            pieces += [int(after) - 1] if is_slot else [text] if after in ("", "#") else [text, after]
        return pieces

    @cached_property
    def arity(self) -> int:
        return sum(each.kind != Kind.PREFIX for each in self.parameters)

    @cached_property
    def commands(self) -> frozenset[str]:
        return frozenset(text for text in self.body if text[0] in "\\$")

    @cached_property
    def swallows(self) -> bool:
        return len({piece for piece in self._pieces if isinstance(piece, int)}) < self.arity

    @cached_property
    def is_expl3(self) -> bool:
        return bool(_EXPL3.search("".join(self.body)))

    def arguments(self, stream: Stream, call: Token) -> list[list[Token]] | None:
        """None if the call does not fit, and then the arguments are still there to be read."""
        found: list[list[Token]] = []
        for parameter in self.parameters:
            if (argument := parameter.read(stream, call)) is None:
                stream.put_back([token for each in found for token in each])
                return None
            found += [argument] * (parameter.kind != Kind.PREFIX)
        return found

    def size(self, arguments: Sequence[Sequence[Token]]) -> int:
        return sum(len(arguments[piece]) if isinstance(piece, int) else 1 for piece in self._pieces)

    def applied(self, call: Token, arguments: Sequence[Sequence[Token]]) -> Iterator[Token]:
        for piece in self._pieces:
            yield from arguments[piece] if isinstance(piece, int) else (call.spelt(piece),)


class Unsettled(Enum):
    """The meaning of a command that is defined, though it cannot be told as what."""

    MEANING = auto()


Meaning = Macro | str | Unsettled  # a string is the built-in command, or the character, that `\let` gave it


@dataclass
class Group:
    name: str  # an environment's, or "{"
    opener: Token
    on_end: Callable[[], None] | None = None
    hidden: bool = False  # what stands in it is no part of the argument of the text
    shadowed: dict[str, Meaning | None] = field(default_factory=dict)


class Scopes:
    def __init__(self, meanings: dict[str, Meaning], *, are_local: bool) -> None:
        self.meanings, self.are_local = meanings, are_local
        self.groups: list[Group] = []

    @property
    def hidden(self) -> bool:
        return bool(self.groups) and self.groups[-1].hidden

    def set(self, name: str, meaning: Meaning | None, *, globally: bool = False) -> None:
        if globally:
            for group in self.groups:
                group.shadowed.pop(name, None)
        elif self.groups and self.are_local:
            self.groups[-1].shadowed.setdefault(name, self.meanings.get(name))
        self._store(name, meaning)

    def _store(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def begin(self, name: str, opener: Token) -> Group:
        self.groups.append(Group(name, opener, hidden=self.hidden))
        return self.groups[-1]

    def end(self, name: str) -> None:
        """An environment's end also ends what was left open in it. A brace ends no environment."""
        reach = 1 if name == "{" else 50
        for depth in reversed(range(max(0, len(self.groups) - reach), len(self.groups))):
            if self.groups[depth].name == name:
                self.unwind(depth)
                return

    def unwind(self, depth: int) -> None:
        while len(self.groups) > depth:
            group = self.groups.pop()
            for name, meaning in group.shadowed.items():
                self._store(name, meaning)
            if group.on_end:
                group.on_end()
