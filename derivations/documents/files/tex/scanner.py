"""Turns LaTeX into blocks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from ..access import Access, Inputs
from ..blocks import END_OF_LIST, ITEM, UNIT, Block, Boundary, Document, Math, Prose
from ..sources import Source, Token
from . import running_text as known
from .expander import Expander, Runaway, package_macros
from .formulas import DISPLAYS, INLINE_CLOSERS, read_formula
from .inclusion import Inclusion
from .loops import unroll
from .macros import Macro
from .stream import Frame, text_of


class Scanner:
    """Macros carry over from one text that it reads to the next."""

    def __init__(self, root: Path, access: Access) -> None:
        self.document = Document()
        self.expander = Expander(dict(package_macros("latex")), self._warn, self._directive)
        self.expander.reserved = {r"\item", *known.LEVELS, *known.SILENT, *known.THEOREM_DEFINERS}
        self.stream, self.scopes = self.expander.stream, self.expander.scopes
        self.inputs = Inputs(access, self.document, lambda: self.inclusion.is_wanted)
        self.inclusion: Inclusion = Inclusion(self.expander, self.inputs, root)
        self._words: list[str] = []
        self._stray: Token | None = None  # the first thing in these words that only a formula can have
        self._units: dict[str, str] = {}  # what the document's own theorem-like environments are
        self._seen: set[tuple[Source, int]] = set()
        self._in_preamble = True

    def read(self, source: Source, *, only_macros: bool = False) -> None:
        self.inclusion.open(source, is_package=only_macros)
        self.run()

    def read_part(self, source: Source, start: int, end: int) -> None:
        self.stream.open(Frame(source, start, end))
        self.run()

    def read_command(self, source: Source, start: int, limit: int) -> int:
        """Carry out the one definition or input that starts here, and tell where it ends."""
        stream, floor = self.stream, len(self.stream.frames) + 1
        stream.open(frame := Frame(source, start, limit))
        token = stream.take()
        while token:
            try:
                _ = self.expander.carry_out(token) or self.expander.expand(token)
            except Runaway as runaway:
                raise runaway.error() from None
            while len(stream.frames) > floor:
                self.run()
            token = stream.take() if frame.waiting and frame.waiting[-1].start == start else None
        stream.close()
        return min((token.start for token in frame.waiting if token.start > start), default=frame.at)

    def read_call(self, source: Source, start: int) -> int:
        """Read the one macro call or condition that starts here, with what it opens; tell where it ends."""
        stream, floor = self.stream, len(self.stream.frames) + 1
        stream.open(frame := Frame(source, start, len(source.text)))
        token = stream.take()
        while token:
            try:
                if not self.expander.expand(token):
                    self._take_in(token)
            except Runaway as runaway:
                raise runaway.error() from None
            while len(stream.frames) > floor:
                self.run()
            frame.rewind()
            token = stream.take() if frame.waiting else None
        self._flush()
        stream.close()
        return frame.at

    def read_macro_files(self, paths: Sequence[Path]) -> None:
        """Their definitions also stand in for later ones that cannot be followed."""
        for path in paths:
            self.read(Source(path, self.inputs.access.read(path)), only_macros=True)
        self.expander.stand_ins = dict(self.expander.meanings)

    def formula_of(self, tokens: list[Token]) -> list[Token] | None:
        """A formula whose extent is known, expanded."""
        if not tokens:
            return []
        self.stream.open(Frame(tokens[0].source, waiting=tokens[::-1]))
        found = read_formula(self.expander, tokens[0], "")
        self.stream.close()
        self.expander.conditions.open.clear()
        return found

    def run(self) -> None:
        """Read the file that was opened last, and close it."""
        stream, floor = self.stream, len(self.stream.frames)
        while True:
            try:
                self._say(stream.words())
                if (token := self.expander.next(floor)) is None:
                    break
                self._take_in(token)
            except Runaway as runaway:
                self._warn(runaway.call, f"{runaway.cause}, so it is passed over")
                self.expander.abandon(runaway.call)
        self._flush()
        stream.close()

    def _take_in(self, token: Token) -> None:
        stream, text = self.stream, token.text
        if self.expander.carry_out(token) or text == "~":
            self._say(" ")
        elif text in stream.code_marks:
            stream.put_back([token])
            _ = stream.skip_literal() or stream.take()
        elif text[0] not in "\\$":
            self._say(text)
            if text == "^":
                self._note_stray(token)
        elif text in (r"\foreach", r"\@for") and not self.scopes.hidden:
            unroll(self.expander, token)
        elif text in known.CODE_MARKERS | known.CODE_UNMARKERS:
            _, _, mark = stream.accept("*"), stream.option(), stream.name()[-1:]
            (stream.code_marks.add if mark and text in known.CODE_MARKERS else stream.code_marks.discard)(
                mark
            )
        elif not self.inclusion.in_package or text in known.THEOREM_DEFINERS:
            self._command(token)

    def _note_stray(self, token: Token) -> None:
        if self._is_shown and not self.expander.conditions.doubt:
            self._stray = self._stray or token

    @property
    def _is_shown(self) -> bool:
        return self.inclusion.is_wanted and not (self.inclusion.in_package or self.scopes.hidden)

    def _warn(self, token: Token, message: str) -> None:
        if self._is_shown:
            self.document.warn(token.place, message)

    def _directive(self, comment: Token) -> None:
        is_shared = self._in_preamble and not self.inclusion.is_wanted
        if (self._is_shown or is_shared) and not self.expander.conditions.doubt:
            self.document.add_comment(comment.text, comment)

    def _say(self, words: str) -> None:
        if words and self._is_shown and not self.expander.conditions.doubt:
            self._words.append(words)

    def _flush(self) -> None:
        if words := "".join(self._words):
            self.document.blocks.append(Prose(words))
        if self._stray and "=" in words:
            message = "this looks like a formula, but what opens it is unknown, so it is not checked"
            self.document.warn(self._stray.place, message)
        self._words, self._stray = [], None

    def _add(self, block: Block) -> None:
        if self._is_shown:
            self._flush()
            self.document.blocks.append(block)

    def _command(self, token: Token) -> None:
        stream, name = self.stream, self.expander.name_of(token)
        self.expander.spend(0, token)
        if name == "$":
            self._formula("$$" if stream.accept("$", past_spaces=False) else "$", token)
        elif name in known.CLOSERS:
            self._formula(known.CLOSERS[name], token)
        elif name == r"\ensuremath" and stream.accept("{"):
            self._formula("}", token)
        elif name in (r"\begin", r"\end"):
            environment = text_of(self.expander.expanded(stream.argument()))
            (self._begin if name == r"\begin" else self._end)(environment, token)
        elif name in known.LEVELS:
            self._add(Boundary("", known.LEVELS[name]))
            stream.option()
        elif name in (r"\item", r"\choice"):
            self._add(ITEM)
            self._say("\n\n")
        elif name in known.LITERALS and self._skips_literal(known.LITERALS[name]):
            self._say(" ")
        elif name in known.ONLY_IN_MATH:
            self._note_stray(token)
            self._say(" ")
        elif name in known.SILENT:
            self.expander.call(known.SILENT[name], token)
        elif name in known.THEOREM_DEFINERS:
            self._new_theorem()
        elif not self._starts_environment(name[1:], token):
            self._say("\n\n" if name == r"\par" else " ")

    def _skips_literal(self, arguments_before: int) -> bool:
        for _ in range(arguments_before):
            self.stream.option()
            self.stream.argument()
        return self.stream.skip_literal()

    def _new_theorem(self) -> None:
        stream = self.stream
        stream.accept("*")
        _, name, _, title = stream.option(), stream.name(), stream.option(), stream.name().lower()
        self._units[name] = title if UNIT.fullmatch(title) else name

    def _starts_environment(self, name: str, token: Token) -> bool:
        r"""One environment is often built on another with `\equation` for `\begin{equation}`."""
        if not (name in DISPLAYS or known.CODE_ENVIRONMENT.fullmatch(name)):
            return False
        outer = next((group.name for group in reversed(self.scopes.groups[-5:]) if group.name != "{"), "")
        if not self.expander.is_defined_environment(outer):
            return False
        if name in DISPLAYS:
            self._display(name, token)
        else:
            self._skip_verbatim(outer, token)
        return True

    def _begin(self, name: str, token: Token) -> None:
        expander = self.expander
        if name == "document":
            self._in_preamble = False
            return
        if name in DISPLAYS:
            self._display(name, token)
            return
        group = self.scopes.begin(name, token)
        unit = self._units.get(name, name if UNIT.fullmatch(name) else "")
        if unit:
            self._add(Boundary(unit))
            self._say("\n\nProof. " * (name == "proof"))
            group.on_end = lambda: self._add(Boundary(unit, closes=True))
        elif name.rstrip("*") in ("itemize", "enumerate", "description"):
            group.on_end = lambda: self._add(END_OF_LIST)
        if name in known.NO_ARGUMENT or self._is_boxed_away(name):
            group.hidden = True
        elif expander.is_defined_environment(name):
            start = expander.meanings[f"\\{name}"]
            if not (isinstance(start, Macro) and expander.call(start, token.spelt(f"\\{name}"))):
                self.stream.put_back([token.spelt(f"\\{name}")])
        elif known.CODE_ENVIRONMENT.fullmatch(name):
            self._skip_verbatim(name, token)
        elif name in known.COLUMNS:
            for _ in range(known.COLUMNS[name]):
                self.stream.option()
                self.stream.argument()
        elif self.stream.comes_next(known.BARE_EQUATION):
            self._note_stray(token)

    def _is_boxed_away(self, name: str) -> bool:
        """Whether the environment sets its content in a box that it never uses."""
        start, end = (self.expander.meanings.get(f"\\{edge}{name}") for edge in ("", "end"))
        if not (isinstance(start, Macro) and isinstance(end, Macro)):
            return False
        return r"\setbox" in start.commands and end.commands == {r"\egroup"}

    def _end(self, name: str, token: Token) -> None:
        if name == "document":
            if not self.expander.conditions.doubt:
                frame = self.stream.frames[-1]
                frame.at, frame.waiting = frame.end, []
        elif self.expander.is_defined_environment(name) and name not in known.NO_ARGUMENT | DISPLAYS:
            self.expander.end_environment(name, token)
        else:
            self.scopes.end(name)

    def _skip_verbatim(self, name: str, token: Token) -> None:
        around = [group.name for group in self.scopes.groups[-3:]]
        wrappers = (each for each in around if self._closes(each, name))
        names = "|".join(map(re.escape, (name, *wrappers)))
        if not self.stream.skip_to(rf"\\end\s*\{{(?:{names})\}}"):
            self._warn(token, rf"no \end{{{name}}} closes this, so the rest of the file is not checked")

    def _closes(self, outer: str, inner: str) -> bool:
        end = self.expander.meanings.get(rf"\end{outer}")
        return isinstance(end, Macro) and rf"\end{{{inner}}}" in "".join(end.body)

    def _display(self, name: str, token: Token) -> None:
        if name.startswith(("empheq", "dmath", "IEEE")):
            self.stream.option()
        if name.startswith(("alignat", "xalignat", "xxalignat", "IEEE", "empheq")):
            self.stream.argument()
        self._formula(rf"\end{{{name}}}", token)

    def _formula(self, closer: str, opener: Token) -> None:
        self._flush()
        tokens = read_formula(self.expander, opener, closer)
        # A macro may set its argument twice, as to measure it first.
        is_written = opener.source.text.startswith(opener.text, opener.start)
        if (
            tokens is None
            or not self._is_shown
            or (is_written and (opener.source, opener.start) in self._seen)
        ):
            return
        if is_written and self.stream.frames[-1].waiting:
            self._seen.add((opener.source, opener.start))
        self._add(Math(tokens, displayed=closer not in INLINE_CLOSERS))
