"""The blocks of Markdown, in a file or in the cells of a notebook."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from ...errors import InputError
from .blocks import Boundary, Document, Math, Prose
from .macros import Stream
from .sources import MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES, Source, Token, lex, read_text
from .tex import DISPLAYS

_PARSER = MarkdownIt("commonmark", {"html": False}).disable(["inline", "lheading", "reference"])
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w#-]+[^\n]*:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_MATH_FENCE = re.compile(r"math|\{math\}.*")
# MyST directives whose content is Markdown again.
_CONTAINER = re.compile(
    r"\{(prf:\w+|note|tip|hint|warning|important|caution|attention|admonition|seealso|dropdown|margin"
    r"|exercise|solution|proof|theorem|tab-item|tab-set|card|topic|sidebar|toggle)\}"
)
_UNIT = re.compile(r"prf:(?!proof)|exercise|theorem")
_OPTIONS = re.compile(r"(?:[ \t]*:[\w-]+:[^\n]*\n)*(?:[ \t]*---\n(?:[^\n]*\n)*?[ \t]*---\n)?")
_OPENER = re.compile(
    r"""(?P<comment> <!-- ) | (?P<raw> <(?P<tag>pre|code|script|style)\b ) | (?P<role> \{math\}` | \$` )
      | (?P<code> `+ ) | (?P<colons> ^:::+[ ]*\{math\}[^\n]*\n )
      | \\begin\{ (?P<environment> [a-zA-Z]+\*? ) \} | (?P<math> \$\$? | \\\\?[\[(] ) | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_INLINE_END = re.compile(r"\\.|[{}$]|\n[ \t]*\n", re.DOTALL)
_LINK_TARGET = re.compile(r"\]\([^()\n]*\)")
_ESCAPED = {r"\_": "_", r"\'": "'", r"\*": "*"}
_DEEPEST_NESTING = 10
_LONGEST_INLINE = 2000


class _Region(NamedTuple):
    """Lines that are not running text."""

    start: int
    end: int
    kind: str  # fence, indented, math or heading
    title: str = ""


def read_markdown(path: Path) -> Document:
    scanner = _Scanner()
    scanner.scan(Source(path, read_text(path)))
    return scanner.document


def read_notebook(path: Path) -> Document:
    try:
        cells = json.loads(read_text(path, MAX_NOTEBOOK_BYTES))["cells"]
        texts = {n: "".join(c["source"]) for n, c in enumerate(cells, 1) if c["cell_type"] == "markdown"}
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: a notebook must be JSON: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a notebook of format 4, with a list of cells") from None
    if sum(map(len, texts.values())) > MAX_FILE_BYTES:
        raise InputError(f"{path}: its Markdown is longer than the limit of {MAX_FILE_BYTES:,} characters")
    scanner = _Scanner()
    for number, text in texts.items():
        scanner.scan(Source(path, text, number))
        scanner.document.blocks.append(Prose("\n\n"))
    return scanner.document


def _regions(source: Source, text: str, first_line: int, depth: int) -> Iterator[_Region]:
    for token in _PARSER.parse(text):
        if token.map is None or token.type not in ("fence", "code_block", "heading_open"):
            continue
        start, end = (source.start_of(first_line + line) for line in token.map)
        inner_line = first_line + token.map[0] + 1
        inner = source.start_of(inner_line), source.start_of(inner_line + token.content.count("\n"))
        container = _CONTAINER.match(token.info.strip())
        if token.type != "fence":
            yield _Region(start, *((start, "heading") if token.markup else (end, "indented")))
        elif _MATH_FENCE.fullmatch(token.info.strip()):
            yield from (_Region(start, inner[0], "fence"), _Region(*inner, "math"))
            yield _Region(inner[1], end, "fence")
        elif container and depth < _DEEPEST_NESTING:
            yield _Region(start, inner[0], "heading" if _UNIT.match(container[1]) else "fence", container[1])
            yield from _regions(source, token.content, inner_line, depth + 1)
            yield _Region(inner[1], end, "fence")
        else:
            yield _Region(start, end, "fence")


class _Scanner:
    """Macros carry over from one formula, and one cell, to the next."""

    def __init__(self) -> None:
        self.document = Document()
        self.stream = Stream(lambda comment: self.document.add_comment(comment.text, comment))

    def scan(self, source: Source) -> None:
        self.source, self.text = source, source.text
        self.absent: set[str] = set()  # closers that the rest of the text lacks
        front = _FRONT_MATTER.match(source.text)
        at = front.end() if front else 0
        regions = list(_regions(source, source.text[at:], source.line_of(at), 0))
        for region in [*regions, _Region(len(self.text), len(self.text), "fence")]:
            at = self._running_text(at, region.start)
            if at > region.start:  # it only looked like a block, being inside a formula or a comment
                continue
            if region.kind == "heading":
                self.document.blocks.append(Boundary(region.title))
            elif region.kind == "math":
                self._formula(self._after_options(region.start), region.end, displayed=True)
            at = region.end

    def _after_options(self, start: int) -> int:
        options = _OPTIONS.match(self.text, start)
        return options.end() if options else start

    def _running_text(self, at: int, limit: int) -> int:
        """Read up to `limit`, or past it to the end of what is open there."""
        prose_start = at
        while at < limit and (match := _OPENER.search(self.text, at, limit)):
            inside = self._enclosed(match)
            if inside is None:
                at = match.end()
                continue
            start, end, at = inside
            self._prose(prose_start, match.start())
            prose_start = at
            if match["comment"]:
                self.document.add_comment(self.text[start:end], Token("", self.source, match.start(), at))
            elif not (match["code"] or match["raw"]):
                is_inline = match["role"] or match[0] == "$" or match[0].endswith("(")
                self._formula(start, end, displayed=not is_inline)
        self._prose(prose_start, limit)
        return max(at, limit)

    def _prose(self, start: int, end: int) -> None:
        if start < end:
            self.document.blocks.append(Prose(_LINK_TARGET.sub("]", self.text[start:end])))

    def _enclosed(self, opener: re.Match[str]) -> tuple[int, int, int] | None:
        """Where the content starts and ends, and where the text goes on. None if nothing is opened."""
        start = opener.end()
        if opener["math"] == "$":
            end = self._inline_end(start)
            return None if end is None else (start, end, end + 1)
        if name := opener["environment"]:
            if name not in DISPLAYS | {"aligned", "split", "gathered"}:
                return None
            found = self._closed(start, rf"\end{{{name}}}")
            return found and (opener.start(), found[2], found[2])
        if opener["code"] or opener["role"]:
            closer = opener["code"] or ("`$" if opener[0] == "$`" else "`")
            end = self.text.find(closer, start, start + _LONGEST_INLINE)
            return None if end < 0 or "\n\n" in self.text[start:end] else (start, end, end + len(closer))
        if opener["colons"]:
            return self._closed(self._after_options(start), ":::")
        if opener["comment"] or opener["raw"]:
            return self._closed(start, "-->" if opener["comment"] else f"</{opener['tag']}>")
        found = self._closed(start, _CLOSERS[opener[0]]) if opener["math"] else None
        if found is None and opener[0] == "$$":
            self.document.warnings.append(f"{self.source.place(start)}: no $$ closes this formula")
        return found

    def _closed(self, start: int, closer: str) -> tuple[int, int, int] | None:
        end = -1 if closer in self.absent else self.text.find(closer, start)
        if end < 0:
            self.absent.add(closer)
            return None
        return start, end, end + len(closer)

    def _inline_end(self, start: int) -> int | None:
        depth = 0
        for match in _INLINE_END.finditer(self.text, start, start + _LONGEST_INLINE):
            depth += (match[0] == "{") - (match[0] == "}")
            if match[0][0] == "\n":
                return None
            if match[0] == "$" and depth <= 0:
                end = match.start()
                is_price = self.text[end + 1 : end + 2].isdigit() or (
                    self.text[start].isdigit() and self.text[end - 1].isspace()
                )
                return None if is_price else end
        return None

    def _formula(self, start: int, end: int, *, displayed: bool) -> None:
        self.stream.open(self._tokens(start, end))
        self.document.blocks.append(Math(self.stream.formula("") or [], displayed))

    def _tokens(self, start: int, end: int) -> Iterator[Token]:
        """Without Markdown's escapes and the marks of a block quote."""
        line_start = self.source.start_of(self.source.line_of(start))
        margin = self.text[line_start : min(start, line_start + 40)]
        quoted = margin[: len(margin) - len(margin.lstrip("> \t"))].count(">")
        marks_left = 0
        for token in lex(self.source, start, end):
            if token.is_space:
                marks_left = quoted if "\n" in token.text else marks_left
            elif token.text == ">" and marks_left:
                marks_left -= 1
                continue
            else:
                marks_left = 0
            if token.text[0] == "%" and self.text[token.start - 1].isdigit():
                yield token.spelt(r"\%")  # more likely a percentage than a comment
                yield from lex(self.source, token.start + 1, token.end)
            else:
                yield token.spelt(_ESCAPED.get(token.text, token.text))
