"""A file's text, and TeX tokens that remember where in it they stand."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError

MAX_FILE_BYTES = 2_000_000

TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|%[^\n]*|\s+|.", re.DOTALL)
_LINE_END = re.compile(r"\r\n?")


class Source:
    """A file, or one cell of a notebook."""

    def __init__(self, path: Path, text: str, cell: int | None = None) -> None:
        self.path, self.text, self.cell = path, _LINE_END.sub("\n", text), cell

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        """The offset of a line, or the end of the text if there is no such line."""
        return self._line_starts[line - 1] if line <= len(self._line_starts) else len(self.text)

    def line_text(self, line: int) -> str:
        return self._lines[line - 1]

    def place(self, offset: int) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.path}:{cell}{self.line_of(offset)}"


class Token(NamedTuple):
    """What a macro expands to stands where the macro was called."""

    text: str
    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def is_space(self) -> bool:
        return self.text.isspace()

    def spelt(self, text: str) -> Token:
        return Token(text, self.source, self.start, self.end)

    @property
    def place(self) -> str:
        return self.source.place(self.start)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def lex(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    for match in TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        yield Token(match[0], source, match.start(), match.end())


def lex_at(text: str, place: Token) -> list[Token]:
    return [place.spelt(piece) for piece in TOKEN.findall(text)]


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX. A space keeps a command apart from the letters after it."""
    return "".join(f"{t.text} " if t.text[0] == "\\" and t.text[-1].isalpha() else t.text for t in tokens)
