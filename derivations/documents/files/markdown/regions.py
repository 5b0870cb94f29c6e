"""The parts of a Markdown text that are not running text: code, math fences, headings and their like."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from ..blocks import END_OF_LIST, ITEM, UNIT, Boundary
from ..sources import Source


class Content(Enum):
    CODE = auto()
    TEXT = auto()
    MATH = auto()
    EQUATIONS = auto()  # a blank line parts one from the next
    TEX = auto()
    INCLUDE = auto()


class Region(NamedTuple):
    start: int
    end: int
    content: Content = Content.CODE
    boundary: Boundary | None = None
    files: tuple[str, ...] = ()  # that it includes
    warning: str = ""


# MkDocs' admonitions and tabs, footnotes and definition lists indent their content, which is not code.
_INDENTS = re.compile(r"(?:!!!|\?\?\?\+?|===[!+]*) +[\w\"]|\[\^[^\]\s]+\]:|:\s+\S")
_DIRECTIVE = re.compile(r"\{\s*([=\w:-]+)([^}]*)\}\s*(.*)")
_CODE = re.compile(
    r"code.*|source.*|literalinclude|raw|eval-rst|mermaid|graphviz|dot|tikz|toctree|bibliography|.*test.*|glue.*"
    r"|jupyter-.*|i?python\d?|r|julia|bash|sh|sql|stan|js|ojs|css|rcpp|cpp|octave|text|verbatim|comment|embed|=.*",
    re.IGNORECASE,
)
_KNITTED_TEXT = re.compile(r"block2?|asis|hypothesis|markdown")
_CHILDREN = re.compile(r"\bchild\s*[=:]\s*(?:c?[(\[]([^)\]]*)|([^\s,}]+))")
_RST_MATH = re.compile(r"\.\. math::|:math:`")
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:[^\n]*\n)*(?:[ \t]*---\n(?:[^\n]*\n){0,30}?[ \t]*---\n)?")
_DEEPEST_NESTING = 10


def _indented_container(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    begin, indent = state.bMarks[first] + state.tShift[first], state.sCount[first]
    if indent - state.blkIndent >= 4 or not _INDENTS.match(state.src, begin, state.eMarks[first]):
        return False
    if silent:
        return True
    end = first + 1
    while end < last and (state.isEmpty(end) or state.sCount[end] >= indent + 4):
        end += 1
    outer, state.blkIndent = state.blkIndent, indent + 4
    state.push("container_open", "div", 1)
    state.md.block.tokenize(state, first + 1, end)
    state.push("container_close", "div", -1)
    state.blkIndent, state.line = outer, end
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}).disable(["inline", "lheading", "reference"])
_PARSER.block.ruler.before("fence", "container", _indented_container, {"alt": ["paragraph"]})


def directive_content(name: str, *, runs_code: bool) -> Content:
    """In Quarto and R Markdown a name in braces is mostly a language, and in MyST it mostly holds text."""
    if name in ("math", "include", "=latex", "=tex"):
        return {"math": Content.EQUATIONS, "include": Content.INCLUDE}.get(name, Content.TEX)
    is_text = (unit_of(name) or _KNITTED_TEXT.fullmatch(name)) if runs_code else not _CODE.fullmatch(name)
    return Content.TEXT if is_text else Content.CODE


def after_options(source: Source, start: int, end: int) -> int:
    """Where the content of a directive starts."""
    options = _OPTIONS.match(source.text, start, end)
    return options.end() if options else start


def unit_of(name: str) -> str:
    """The kind of theorem-like unit that a directive, a class or a label stands for, if any."""
    kind = name.removeprefix("prf:").partition("-")[0]
    return kind if UNIT.fullmatch(kind) or name.startswith("prf:") else ""


def regions(
    source: Source, text: str, first_line: int, *, runs_code: bool, depth: int = 0
) -> Iterator[Region]:
    list_end = 0
    for token in _PARSER.parse(text):
        if token.type.endswith("list_open") and token.map and not token.level:
            list_end = source.start_of(first_line + token.map[1])
        elif token.type.endswith("list_close") and not token.level:
            yield Region(list_end, list_end, boundary=END_OF_LIST)
        if token.map is None or token.type not in ("fence", "code_block", "heading_open", "list_item_open"):
            continue
        start, end = (source.start_of(first_line + line) for line in token.map)
        if token.type == "code_block":
            yield Region(start, end)
        elif token.type != "fence":
            heading = Boundary("", len(token.markup)) if token.type == "heading_open" else None
            yield Region(start, start, boundary=heading or ITEM)
        else:
            line = first_line + token.map[0] + 1
            inside = source.start_of(line), source.start_of(line + len(re.findall(r".*\n|.+", token.content)))
            name, attributes, argument = (
                found.groups() if (found := _DIRECTIVE.match(token.info.strip())) else ("",) * 3
            )
            content = directive_content(name, runs_code=runs_code) if name else Content.CODE
            if token.info.strip() == "math":
                content = Content.MATH
            files: tuple[str, ...] = (argument,)
            if runs_code and (
                found := _CHILDREN.search(attributes + token.content[:200] * token.content.startswith("#|"))
            ):
                content, files = Content.INCLUDE, tuple((found[1] or found[2] or "").split(","))
            if content == Content.TEXT and depth < _DEEPEST_NESTING:
                unit = unit_of(name)
                starts, ends = not name.endswith("-end"), not name.endswith("-start")
                title = source.text.rfind(argument, start, inside[0]) if "$" in argument else inside[0]
                yield Region(start, max(start, title), boundary=Boundary(unit) if unit and starts else None)
                yield Region(inside[0], after_options(source, *inside))
                yield from regions(source, token.content, line, runs_code=runs_code, depth=depth + 1)
                yield Region(inside[1], end, boundary=Boundary(unit, closes=True) if unit and ends else None)
            elif content == Content.EQUATIONS and argument:
                at = source.text.rfind(argument, start, inside[0])
                yield from (Region(start, at), Region(at, inside[1], Content.MATH), Region(inside[1], end))
            else:
                warning = ""
                if inside[1] == len(source.text) and content == Content.CODE:
                    warning = f"no {token.markup} closes this code, so the rest of the text is not checked"
                elif name == "eval-rst" and _RST_MATH.search(token.content):
                    warning = "the formulas in this reStructuredText are not checked"
                yield Region(start, inside[0], warning=warning)
                yield Region(*inside, content, files=files)
                yield Region(inside[1], end)
