"""TeX tokens from a stack of open files, and the ways to take arguments from them. Nothing is expanded."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..sources import TOKEN, Source, Token

# In an address or in code, % and $ are ordinary characters. The command's token spans its argument.
_LITERAL = re.compile(
    r"""\\(?: (?:url|href|nolinkurl) [ ]* \{ (?: [^{}\n] | \{ [^{}\n]* \} ){0,2000} \}
        | path \{ [^{}\\\n]{0,500} [%$] [^{}\n]{0,500} \}
        | (?: [vV]erb \*? | lstinline (?: \[ [^\]\n]{0,200} \] )?+
            | mintinline (?: \[ [^\]\n]{0,200} \] )?+ \{ [\w+-]+ \} )
          (?: (?<!verb) \{ (?: [^{}\n] | \{ [^{}\n]* \} ){0,500} \}
            | (?!\#\d) ([^a-zA-Z\s\\}]) [^\n]{0,500}? \1 ) )""",
    re.VERBOSE,
)
_TAKES_LITERAL = frozenset(
    (r"\url", r"\href", r"\nolinkurl", r"\path", r"\verb", r"\Verb", r"\lstinline", r"\mintinline")
)
_LITERAL_ARGUMENT = re.compile(
    r"""(?: \[ [^\]\n]{0,200} \] )?+
    (?: \{ (?: [^{}\n] | \{ [^{}\n]* \} ){0,2000} \} | ([^a-zA-Z\s\\{}]) [^\n]{0,2000}? \1 )""",
    re.VERBOSE,
)
_DIRECTIVE = re.compile(r"[\s%]*derivations?\s*:")
_SPECIAL = "\\$%{}~^"
_WORDS = re.compile(f"[^{re.escape(_SPECIAL)}]+")
LITERAL = r"\verb*"  # no token of a text is spelt so


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens if token.text[0] != "%").strip()


def is_blank(token: Token) -> bool:
    return token.text[0] == "%" or token.text.isspace()


@dataclass
class Frame:
    """A stretch of a file, after the tokens that are waiting. Of its comments, only directives are tokens."""

    source: Source
    at: int = 0
    end: int = 0
    waiting: list[Token] = field(default_factory=list)  # the next token is the last
    on_close: Callable[[], None] | None = None

    def lex(self) -> Token | None:
        source = self.source
        while match := TOKEN.match(source.text, self.at, self.end):
            text, start, self.at = match[0], self.at, match.end()
            if text in _TAKES_LITERAL and (literal := _LITERAL.match(source.text, start, self.end)):
                text, self.at = LITERAL, literal.end()
            if text[0] != "%" or _DIRECTIVE.match(text):
                return Token(text, source, start, self.at)
        return None

    def rewind(self) -> None:
        """Give back to the text the tokens that were only looked at."""
        while self.waiting:
            text, source, start, end = self.waiting[0]
            if source is not self.source or end != self.at or source.text[start:end] != text:
                return
            self.at = self.waiting.pop(0).start


class Stream:
    """No argument reaches past the end of a file, so one stray brace cannot hide the files after it."""

    def __init__(self, on_unclosed: Callable[[Token], None]) -> None:
        self.frames: list[Frame] = []
        self.looked_ahead = 0  # tokens that were taken in vain
        self.code_marks: set[str] = set()  # characters that stand around code in running text
        self._on_unclosed = on_unclosed

    def open(self, frame: Frame) -> None:
        self.frames.append(frame)

    def close(self) -> None:
        if on_close := self.frames.pop().on_close:
            on_close()

    def take(self) -> Token | None:
        """None at the end of the file that is being read."""
        frame = self.frames[-1]
        return frame.waiting.pop() if frame.waiting else frame.lex()

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.frames[-1].waiting += reversed(tokens)

    def words(self) -> str:
        """The plain text that comes next, if any. This is much quicker than its tokens."""
        frame = self.frames[-1]
        if waiting := frame.waiting:
            stops, taken = {*_SPECIAL, *self.code_marks}, []
            while waiting and waiting[-1].text[0] not in stops:
                taken.append(waiting.pop().text)
            return "".join(taken)
        words = match[0] if (match := _WORDS.match(frame.source.text, frame.at, frame.end)) else ""
        for mark in self.code_marks:
            words = words.partition(mark)[0]
        frame.at += len(words)
        return words

    def skip_literal(self) -> bool:
        """Pass over an address or code, in braces or between two like marks, if it is not yet in tokens."""
        frame = self.frames[-1]
        frame.rewind()
        match = None if frame.waiting else _LITERAL_ARGUMENT.match(frame.source.text, frame.at, frame.end)
        frame.at = match.end() if match else frame.at
        return match is not None

    def take_visible(self) -> Token | None:
        directives = []
        while (token := self.take()) and is_blank(token):
            directives += [token] * (token.text[0] == "%")
        self.put_back(directives)
        return token

    def peek(self, *, past_spaces: bool = True) -> str:
        taken = []
        while token := self.take():
            taken.append(token)
            if not (past_spaces and is_blank(token)):
                break
        self.put_back(taken)
        return token.text if token else ""

    def accept(self, text: str, *, past_spaces: bool = True) -> Token | None:
        return self.take_visible() if self.peek(past_spaces=past_spaces) == text else None

    def until(self, *closer: str, nests: str = "") -> list[Token] | None:
        """The tokens before `closer`, outside braces and pairs that `nests` opens. None if there is none."""
        found: list[Token] = []
        depth, pairs, size = 0, 0, len(closer)
        while depth >= 0 and (token := self.take()):
            found.append(token)
            text = token.text
            is_outside = not depth or (depth == 1 and text == "}" and size > 1)  # as in \end{name}
            if is_outside and (text == closer[-1] or (closer[-1] == " " and token.is_space)):
                if not pairs and tuple(each.text for each in found[-size:-1]) == closer[:-1]:
                    return found[:-size]
                pairs -= bool(pairs)
            elif not depth and text == nests:
                pairs += 1
            depth += (text == "{") - (text == "}")
        self.put_back(found)
        self.looked_ahead += len(found)
        return None

    def enclosed(self, opener: str, closer: str) -> list[Token] | None:
        """What stands between these, if the opener comes next."""
        if not (first := self.accept(opener)):
            return None
        found = self.until(closer, nests=opener if opener not in ("{", closer) else "")
        if found is None:
            self.put_back([first])
        return found

    def option(self) -> list[Token] | None:
        return self.enclosed("[", "]")

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}") or not (token := self.take_visible()):
            return []
        found = self.until("}") if token.text == "{" else [token]
        if found is None:
            self._on_unclosed(token)
        return found or []

    def name(self) -> str:
        return text_of(self.argument())

    def comes_next(self, pattern: re.Pattern[str]) -> bool:
        frame = self.frames[-1]
        return not frame.waiting and bool(pattern.match(frame.source.text, frame.at, frame.end))

    def skip_to(self, pattern: str) -> bool:
        """Pass over the text, unread, up to where a regular expression matches. False if it never does."""
        frame, closer = self.frames[-1], re.compile(pattern)
        frame.rewind()
        waiting = frame.waiting
        if inside := closer.search("".join(token.text for token in reversed(waiting))):
            left = inside.start()
            while left > 0:
                left -= len(waiting.pop().text)
            return True
        match = closer.search(frame.source.text, frame.at, frame.end)
        frame.at = match.start() if match else frame.end
        return match is not None
