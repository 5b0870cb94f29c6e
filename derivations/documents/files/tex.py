"""The blocks of a LaTeX file and of the files that it inputs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .blocks import Boundary, Document, Math, Prose
from .macros import Stream
from .sources import Source, Token, lex, read_text

MAX_DOCUMENT_CHARACTERS = 10_000_000
MAX_INPUTS = 5_000

DISPLAYS = frozenset(
    name + star
    for name in (
        "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath",
        "IEEEeqnarray", "math",
    )
    for star in ("", "*")
)  # fmt: skip
_NOT_TEXT = frozenset((
    "verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "tikzpicture", "pspicture",
    "filecontents", "filecontents*", "algorithmic", "alltt",
    "choices", "oneparchoices", "checkboxes", "multipleChoice", "selectAll",  # mostly wrong on purpose
))  # fmt: skip
_HEADINGS = frozenset((r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\frametitle"))
_UNIT = re.compile(
    r"(?:\w*frame\w*|theorem|thm|lemma|lem|proposition|prop|corollary|cor|example|exercise|problem|question"
    r"|definition|defn)\*?"
)
_INPUTS = frozenset((r"\input", r"\include", r"\subfile"))
_WITHOUT_WORDS = frozenset((r"\label", r"\ref", r"\eqref", r"\cite", r"\url", r"\vspace", r"\hspace"))
# Outside formulas, a macro is only expanded if it brings one of these.
_STRUCTURE = frozenset((r"\begin", r"\end", r"\[", r"\]", "$", r"\(", *_INPUTS))


def read_tex(path: Path) -> Document:
    return _Scanner(path).scan()


class _Scanner:
    def __init__(self, path: Path) -> None:
        self.document = Document()
        self.stream = Stream(lambda comment: self.document.add_comment(comment.text, comment))
        self.root = path
        self.reading: list[Path] = []
        self.words: list[str] = []
        self.characters = self.inputs = 0
        self.stream.open(self._tokens_of(Source(path, read_text(path))))

    def _tokens_of(self, source: Source) -> Iterator[Token]:
        self.reading.append(source.path.resolve())
        yield from lex(source)
        # A command at the very end still belongs to this file.
        yield Token(" ", source, len(source.text), len(source.text))
        self.reading.pop()

    def scan(self) -> Document:
        while token := self.stream.take():
            if token.text[0] in "\\$":
                self._command(token)
            else:
                self.words.append(" " if token.text in "{}~" else token.text)
        self._flush()
        return self.document

    def _flush(self) -> None:
        if self.words:
            self.document.blocks.append(Prose("".join(self.words)))
            self.words.clear()

    def _boundary(self, title: str) -> None:
        self._flush()
        self.document.blocks.append(Boundary(title))

    def _command(self, token: Token) -> None:
        stream, text = self.stream, token.text
        in_package = token.source.path.suffix == ".sty"
        if stream.define(token):
            return
        if text in (r"\usepackage", r"\RequirePackage"):
            stream.option()
            for name in stream.name().split(","):
                self._load_package(name.strip(), token)
        elif text in _INPUTS:
            self._input(token)
        elif in_package:
            return
        elif text == "$":
            self._formula("$$" if stream.accept("$") else "$", token)
        elif text in (r"\[", r"\("):
            self._formula(r"\]" if text == r"\[" else r"\)", token)
        elif text == r"\begin":
            self._environment(stream.name(), token)
        elif text == r"\end":
            if stream.name() == "document" and len(self.reading) == 1:
                stream.files.clear()
        elif text in stream.macros and not _STRUCTURE.isdisjoint(stream.macros[text].body):
            stream.expand(token)
        elif text in _HEADINGS:
            self._boundary("")
        elif text in _WITHOUT_WORDS:
            stream.accept("*")
            stream.argument()
        elif text in (r"\verb", r"\lstinline"):
            self._skip_inline_code()
        elif text == r"\iffalse":
            self._skip_false_branch()
        else:
            self.words.append("\n\n" if text in (r"\item", r"\par") else " ")

    def _environment(self, name: str, token: Token) -> None:
        if name in DISPLAYS:
            if name.startswith(("alignat", "IEEE")):
                self.stream.argument()
            self._formula(rf"\end{{{name}}}", token)
        elif name in _NOT_TEXT:
            self.stream.keeps_comments = True
            while (inner := self.stream.take()) and not (
                inner.text == r"\end" and self.stream.name() == name
            ):
                pass
            self.stream.keeps_comments = False
        elif _UNIT.fullmatch(name):
            self._boundary(name)
        elif name == "proof":
            self.words.append("\n\nProof. ")

    def _formula(self, closer: str, opener: Token) -> None:
        self._flush()
        tokens = self.stream.formula(closer)
        if tokens is None:
            place = opener.source.place(opener.start)
            self.document.warnings.append(f"{place}: no {closer} closes this formula, so it is not checked")
        else:
            self.document.blocks.append(Math(tokens, displayed=closer not in ("$", r"\)", r"\end{math}")))

    def _skip_inline_code(self) -> None:
        stream = self.stream
        stream.keeps_comments = True
        stream.accept("*")
        if fence := stream.take():
            closer = "}" if fence.text == "{" else fence.text
            while (token := stream.take()) and token.text[-1] != closer and "\n" not in token.text:
                pass
        stream.keeps_comments = False

    def _skip_false_branch(self) -> None:
        depth = 1
        self.stream.keeps_comments = True
        while depth and (token := self.stream.take()):
            if token.text.startswith(r"\if") and token.text not in (r"\iff", r"\ifthenelse"):
                depth += 1
            elif token.text == r"\fi" or (token.text == r"\else" and depth == 1):
                depth -= 1
        self.stream.keeps_comments = False

    def _file_name(self) -> str:
        stream = self.stream
        if stream.accept("{", past_spaces=True):
            tokens = stream.until("}")
        else:
            tokens = []
            while (token := stream.take()) and not token.is_space and token.text != "}":
                tokens.append(token)
        known = {name: macro.body for t in tokens if (macro := stream.macros.get(name := t.text))}
        return "".join("".join(known.get(token.text, token.text)) for token in tokens).strip().strip('"')

    def _find(self, names: tuple[str, ...], token: Token) -> Path | None:
        """TeX looks beside the main file; people also expect it to look beside the file that asks."""
        for folder in (self.root.parent, token.source.path.parent):
            for name in names:
                if os.path.isfile(path := os.path.normpath(folder / name)):
                    return Path(path)
        return None

    def _input(self, token: Token) -> None:
        name = self._file_name()
        path = self._find((f"{name}.tex", name), token)
        if path is None:
            place = token.source.place(token.start)
            self.document.warnings.append(f"{place}: the input file '{name[:200]}' was not found")
        elif path.resolve() in self.reading:
            raise token.error(f"{path} inputs itself, directly or through other files; this is a loop")
        else:
            self._open(path, token)

    def _load_package(self, name: str, token: Token) -> None:
        path = self._find((f"{name}.sty",), token)
        if path and path.resolve() not in self.document.included:
            self._open(path, token)

    def _open(self, path: Path, token: Token) -> None:
        source = Source(path, read_text(path))
        self.characters += len(source.text)
        self.inputs += 1
        if self.characters > MAX_DOCUMENT_CHARACTERS or self.inputs > MAX_INPUTS:
            raise token.error(
                f"the inputs pass the limit of {MAX_DOCUMENT_CHARACTERS:,} characters or {MAX_INPUTS:,} files"
            )
        self.document.included.add(path.resolve())
        self.stream.open(self._tokens_of(source))
