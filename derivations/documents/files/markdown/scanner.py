"""Turns Markdown into blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..access import IMAGE, Access, real
from ..blocks import Block, Boundary, Math, Prose
from ..sources import Source, Token, lex
from ..tex.formulas import DISPLAYS
from ..tex.running_text import hides_its_content
from ..tex.scanner import Scanner
from .dollars import LONGEST_INLINE, inline_end
from .regions import Content, Region, after_options, directive_content, regions, unit_of
from .site import FRONT_MATTER, Dialect, Site

_OPENER = re.compile(
    r"""(?P<comment> <!-- | \{::comment\} )
      | <(?P<tag> pre|code|script|style|textarea )\b (?P<attributes> [^<>]{0,200} ) >
      | (?P<role> \{math\}` | \$` ) | (?P<code> `+ )
      | ^[ \t>]* (?P<colons> :::+ ) [ ]* (?P<info> [^\n]* ) \n?
      | \{%-? \s* (?P<liquid> math|katex|latex|comment|highlight|raw|endraw
                           | include (?: _relative | -markdown )? ) \s
        (?P<details> [^%\n]{0,200}? ) -?%\}
      | \{\{< \s* include \s+ (?P<shortcode> [^>\n]{1,200}? ) \s* >\}\}
      | ^[ \t]* -+8<-+ (?: [ ]+ "(?P<snippet> [^"\n]+ )"
                         | \n (?P<snippets> (?: [^\n]* \n ){1,50}? ) [ \t]* -+8<-+ $ )
      | (?P<address> (?<=\]) \( [^()\s$]{0,500} \$ [^()\s]{0,500} \) | <https?:// [^<>\s]{1,500} >
                   | <\w+ [ ] [^<>$]{0,500} =" [^<>"$]{0,500} \$ [^<>]{0,500} >
                   | ^[ ]{0,3} \[ [^\]\n^]{1,200} \]: [ ]+ [^\s$\\] \S* (?: [ ]+ ["(] [^\n]* [")] )? $ )
      | (?P<percent> ^%[^\n]* )
      | (?P<tex> \\(?: (?:re)?newcommand | providecommand | def | let | input | usepackage
                      | Declare(?:MathOperator|PairedDelimiter) ) \*? [ ]* [\\{] )
      | \\begin\{ (?P<environment> [a-zA-Z]+\*? ) \} | (?P<math> \$\$? | \\\\?[\[(] )
      | (?P<command> \\[a-zA-Z]+ ) | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_ENVIRONMENTS = DISPLAYS | {"aligned", "split", "gathered"}
_COMMENT_CLOSERS = {"<!--": "-->", "{::comment}": "{:/"}
_SHORTCODE = re.compile(r"\{\{<\s*include\s+([^>\n]{1,200}?)\s*>\}\}")
_PART_OPTION = re.compile(r"\s*:(?:start|end)-(?:line|at|after|before):|\s*:lines:")
_LINK_TARGET = re.compile(r"\]\([^()\n]*\)")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_LAYOUT_EDGE = re.compile(r"\\(begin|end)\b")
_HIDDEN = re.compile(r"\.?hidden\b|\.content-hidden(?![^}]*(?:when|unless)-)")
_ESCAPED = {r"\_": "_", r"\'": "'", r"\*": "*"}
_ENTITIES = re.compile(r"&(?:amp;)?(lt|gt|amp);")
_PARAGRAPH = re.compile(r"\n[ \t]*\n(?:#+ \w|[A-Z][a-z]*,? [a-z]{2,},? [a-z]{2,}\b)")
_DEEPEST_INCLUDE = 20
_LONGEST_DEFINITION = 5000


class _Div(NamedTuple):
    unit: str
    hidden: bool
    place: str


class MarkdownScanner:
    """Macros carry over from one formula, cell and included file to the next."""

    def __init__(self, path: Path, macros: Sequence[Path], access: Access, first_text: str) -> None:
        self.tex = Scanner(path, access)
        self.tex.scopes.are_local = False  # as in MathJax
        del self.tex.expander.meanings[r"\empty"]  # which is the empty set there
        self.tex.read_macro_files(macros)
        self.document = self.tex.document
        self.site = Site(path, Source(path, first_text).text, self.tex, macros)
        self.divs: list[_Div] = []
        self.reading = [real(path)]

    def scan(self, source: Source, *, has_code: bool = True) -> None:
        depth = len(self.divs)
        _Page(self, source).scan(has_code=has_code)
        for div in self.divs[depth:]:
            if div.hidden:
                self.document.warn(div.place, "no ::: closes this, so the rest of the text is not checked")
        del self.divs[depth:]

    def add(self, block: Block) -> None:
        if not (self.divs and self.divs[-1].hidden):
            self.document.blocks.append(block)

    def include(self, name: str, folders: list[Path], place: str, *, is_partial: bool) -> None:
        inputs, name = self.tex.inputs, name.strip("\"' ")
        path = inputs.find([self.site.root], name[1:]) if name[:1] == "/" else inputs.find(folders, name)
        suffix = Path(name).suffix.lower()
        if suffix not in (".md", ".markdown", ".qmd", ".rmd", ".tex"):
            return
        if path is None:
            inputs.warn_of_missing(folders[0], name, place)
        elif is_partial:
            self.document.warn(place, f"only a part of {path} is included, so it is not read here")
        elif real(path) in self.reading or len(self.reading) > _DEEPEST_INCLUDE:
            self.document.warn(place, f"{path} includes itself, directly or through other files")
        elif source := inputs.load(path, place):
            self.document.included.add(real(path))
            self.reading.append(real(path))
            self.scan(source, has_code=suffix != ".tex")
            self.reading.pop()


class _Page:
    def __init__(self, scanner: MarkdownScanner, source: Source) -> None:
        self.scanner, self.source, self.text = scanner, source, source.text
        self.tex, self.site = scanner.tex, scanner.site
        self.is_pandoc = self.site.dialect == Dialect.PANDOC
        self.absent: set[str] = set()  # closers that the rest of the text lacks
        self.said = 0  # how far the prose has been given out
        self.has_code = True

    def scan(self, *, has_code: bool) -> None:
        front = FRONT_MATTER.match(self.text)
        at, self.has_code = front.end() if front else 0, has_code
        without_images = IMAGE.sub(lambda image: "\n" * image[0].count("\n"), self.text[at:])
        found = regions(self.source, without_images, self.source.line_of(at), runs_code=self.is_pandoc)
        for region in [*(found if has_code else ()), Region(len(self.text), len(self.text))]:
            at = self._running_text(at, region.start)
            if at > region.start:  # it only looked like a block, being inside a formula or a comment
                continue
            if region.boundary:
                self.scanner.add(region.boundary)
            if region.warning:
                self.scanner.document.warn(self.source.place(region.start), region.warning)
            self._region(region)
            at = region.end

    def _region(self, region: Region) -> None:
        start, end = region.start, region.end
        if region.content == Content.INCLUDE:
            for name in region.files:
                self._include(name, start - 1, is_partial=bool(_PART_OPTION.search(self.text, start, end)))
        elif region.content == Content.TEX:
            self.tex.read_part(self.source, start, end)
        elif region.content == Content.MATH:
            self._formula(start, end, displayed=True)
        elif region.content == Content.EQUATIONS:
            start = after_options(self.source, start, end)
            for gap in _BLANK_LINE.finditer(self.text, start, end):
                edges = _LAYOUT_EDGE.findall(self.text, start, gap.start())
                if edges.count("begin") <= edges.count("end"):
                    self._formula(start, gap.start(), displayed=True)
                    start = gap.end()
            self._formula(start, end, displayed=True)

    def _include(self, name: str, offset: int, *folders: Path, is_partial: bool = False) -> None:
        around = [*folders, self.source.path.parent, self.site.root]
        self.scanner.include(name, around, self.source.place(offset), is_partial=is_partial)

    def _running_text(self, at: int, limit: int) -> int:
        """Read up to `limit`, or past it to the end of what is open there."""
        self.said = at
        while at < limit and (match := _OPENER.search(self.text, at, limit)):
            end = self._construct(match)
            at = match.end() if end is None else end
            self.said = self.said if end is None else end
        self._say(limit)
        return max(at, limit)

    def _say(self, end: int) -> None:
        if self.said < end:
            self.scanner.add(Prose(_LINK_TARGET.sub("]", IMAGE.sub("", self.text[self.said : end]))))
            self.said = end

    def _construct(self, opener: re.Match[str]) -> int | None:
        """Read what starts here, and tell where the text goes on. None if it is only prose."""
        if opener["math"] or opener["role"] or opener["environment"]:
            return self._math(opener)
        if opener["code"]:
            end = self._inline_closer(opener.end(), opener["code"]) if self.has_code else None
            if end is not None:
                self._say(opener.start())
            return None if end is None else end + len(opener["code"])
        if opener["percent"] and self.has_code and self.site.dialect != Dialect.MYST:
            self._say(opener.start() + 1)
            return self.said
        if opener.lastgroup is None or (opener["command"] and not self._is_raw_tex(opener["command"])):
            return None
        self._say(opener.start())
        if opener["colons"]:
            return self._div(opener)
        if opener["liquid"]:
            return self._liquid(opener)
        if opener["command"]:
            return self.tex.read_call(self.source, opener.start())
        if opener["tex"]:
            limit = min(opener.start() + _LONGEST_DEFINITION, len(self.text))
            gap = _BLANK_LINE.search(self.text, opener.start(), limit)
            return self.tex.read_command(self.source, opener.start(), gap.start() if gap else limit)
        if opener["percent"]:
            self._comment(opener[0], opener.start(), opener.end())
        elif opener["shortcode"]:
            self._include(opener["shortcode"], opener.start())
        elif listed := opener["snippet"] or opener["snippets"]:
            for name, colon, _ in (line.partition(":") for line in listed.split("\n") if ";" not in line):
                self._include(name, opener.start(), is_partial=bool(colon))
        elif not opener["address"]:
            return self._html(opener)
        return opener.end()

    def _is_raw_tex(self, command: str) -> bool:
        """Pandoc hands the commands in running text to LaTeX, where they may open a formula or hide text."""
        return self.is_pandoc and (
            command == r"\iffalse" or self.tex.expander.decides_what_is_typeset(command)
        )

    def _comment(self, text: str, start: int, end: int) -> None:
        self.scanner.document.add_comment(text, Token("", self.source, start, end))

    def _closer(self, start: int, closer: str) -> int | None:
        end = -1 if closer in self.absent else self.text.find(closer, start)
        if end < 0:
            self.absent.add(closer)
        return None if end < 0 else end

    def _inline_closer(self, start: int, closer: str) -> int | None:
        end = self.text.find(closer, start, start + LONGEST_INLINE)
        return None if end < 0 or "\n\n" in self.text[start:end] else end

    def _warn_of_open(self, opener: re.Match[str], closer: str) -> None:
        self.scanner.document.warn(self.source.place(opener.start()), f"no {closer} closes this formula")

    def _math(self, opener: re.Match[str]) -> int | None:
        start, name = opener.end(), opener["environment"]
        if opener[0] == "$":
            closer, end = "$", inline_end(self.text, start)
        elif opener["role"]:
            closer = "`$" if opener[0] == "$`" else "`"
            end = self._inline_closer(start, closer)
        elif name and not self._is_tex_environment(name):
            return None
        else:
            closer = rf"\end{{{name}}}" if name else _CLOSERS[opener[0]]
            end = self._closer(start, closer)
            if end is None and (name or closer == "$$"):
                self._warn_of_open(opener, closer)
        if end is None:
            return None
        after = end + len(closer)
        if closer == "$$" and self._reads_as_prose(start, end):
            self._warn_of_open(opener, closer)
            return None
        self._say(opener.start())
        if name and (name not in _ENVIRONMENTS or name.startswith(("empheq", "IEEE"))):
            self.tex.read_part(self.source, opener.start(), after)
        elif included := _SHORTCODE.fullmatch(self.text[start:end].strip()):  # as a file of macros is
            self._include(included[1], start)
        elif name:
            self._formula(opener.start(), after, displayed=True)
        else:
            is_inline = (
                opener["role"] or closer[-1] == ")" or closer == "$" or self._is_in_line(opener, after)
            )
            self._formula(start, end, displayed=not is_inline)
        return after

    def _is_tex_environment(self, name: str) -> bool:
        is_known = name in _ENVIRONMENTS or self.tex.expander.is_defined_environment(name)
        return is_known or (self.is_pandoc and hides_its_content(name))

    def _reads_as_prose(self, start: int, end: int) -> bool:
        """Whether a paragraph or a heading lies between two $$. Then the first is a stray one."""
        return bool(_PARAGRAPH.search(self.text, start, end))

    def _is_in_line(self, opener: re.Match[str], end: int) -> bool:
        """Jekyll's kramdown has $$ for inline formulas too."""
        if self.site.dialect != Dialect.JEKYLL or opener[0] != "$$":
            return False
        line_start = self.source.start_of(self.source.line_of(opener.start()))
        before = self.text[max(line_start, opener.start() - 80) : opener.start()]
        return bool(
            re.search(
                r"\w", re.sub("<[^>]*>", "", before + " " + self.text[end : end + 80].partition("\n")[0])
            )
        )

    def _html(self, opener: re.Match[str]) -> int | None:
        closer = _COMMENT_CLOSERS[opener[0]] if opener["comment"] else f"</{opener['tag']}>"
        if (end := self._closer(opener.end(), closer)) is None:
            return None
        content, attributes = self.text[opener.end() : end], opener["attributes"] or ""
        if opener["comment"]:
            self._comment(content, opener.start(), end + len(closer))
        elif "math/tex" in attributes:
            self._formula(opener.end(), end, displayed="display" in attributes)
        elif opener["tag"] == "script":
            self.site.read_script(content)
        return end + len(closer)

    def _liquid(self, opener: re.Match[str]) -> int:
        name, details = opener["liquid"], opener["details"].split()
        if name.startswith("include") and details:
            self._include(details[0], opener.start(), *[self.site.root / "_includes"] * (name == "include"))
        if name.startswith("include") or name.endswith("raw") or name in self.absent:
            return opener.end()
        closer = re.compile(rf"\{{%-?\s*end{name}\s*-?%\}}").search(self.text, opener.end())
        if closer is None:
            self.absent.add(name)
            self.scanner.document.warn(self.source.place(opener.start()), f"no end{name} closes this")
            return opener.end()
        if name not in ("comment", "highlight"):
            inside = self.text[opener.end() : closer.start()]
            if "$" in inside:
                return opener.end()
            self._formula(opener.end(), closer.start(), displayed="\n" in inside or "display" in details)
        return closer.end()

    def _div(self, opener: re.Match[str]) -> int:
        """A fenced div of Pandoc, or a directive of MyST between colons."""
        info, divs, start = opener["info"].strip(" :"), self.scanner.divs, opener.end()
        if not info:
            if divs and (unit := divs.pop().unit):
                self.scanner.add(Boundary(unit, closes=True))
            return start
        directive = re.match(r"\{([\w:-]+)\}\s*(.*)", info)
        content = directive_content(directive[1], runs_code=False) if directive else Content.TEXT
        if (
            directive
            and content != Content.TEXT
            and (end := self._closer(start, opener["colons"])) is not None
        ):
            self._region(Region(start, end, content, files=(directive[2],)))
            return end + len(opener["colons"])
        names = [directive[1]] if directive else re.findall(r"(?:^|[.#])([\w-]+)", info.partition("=")[0])
        unit = next(filter(None, map(unit_of, names)), "")
        is_hidden = bool(_HIDDEN.match(info.lstrip("{ "))) or any(div.hidden for div in divs[-1:])
        if unit:
            self.scanner.add(Boundary(unit))
        divs.append(_Div(unit, is_hidden, self.source.place(opener.start())))
        if directive and "$" in directive[2]:
            return self.text.index(directive[2], opener.start())
        return after_options(self.source, start, len(self.text)) if directive else start

    def _formula(self, start: int, end: int, *, displayed: bool) -> None:
        if (tokens := self.tex.formula_of(list(self._tokens(start, end)))) is not None:
            self.scanner.add(Math(tokens, displayed))

    def _tokens(self, start: int, end: int) -> Iterator[Token]:
        """Without Markdown's escapes and the marks of a block quote."""
        line_start = self.source.start_of(self.source.line_of(start))
        margin = self.text[line_start : min(start, line_start + 40)]
        if start == line_start:  # the content of a fence, whose first line tells how deep it is quoted
            margin = self.source.line_text(max(1, self.source.line_of(start) - 1))
        quoted = margin[: len(margin) - len(margin.lstrip("> \t"))].count(">")
        marks_left, resume = quoted * (start == line_start), start
        for token in lex(self.source, start, end):
            if token.start < resume:
                continue
            if token.is_space:
                marks_left = quoted if "\n" in token.text else marks_left
            elif token.text == ">" and marks_left:
                marks_left -= 1
                continue
            else:
                marks_left = 0
            if token.text == "&" and (entity := _ENTITIES.match(self.text, token.start, end)):
                resume = entity.end()
                yield Token({"lt": "<", "gt": ">", "amp": "&"}[entity[1]], self.source, token.start, resume)
            elif token.text[0] == "%" and self.text[token.start - 1].isdigit():
                yield token.spelt(r"\%")  # more likely a percentage than a comment
                yield from lex(self.source, token.start + 1, token.end)
            elif token.text[0] != "%" or "derivation" in token.text:
                yield token.spelt(_ESCAPED.get(token.text, token.text))
