"""What a page's header and its site's configuration say: which program renders it, and with which macros.

Nothing in them is run. Python and JavaScript are only searched for a table of macros.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from ..sources import Source, lex
from ..tex.macros import MANDATORY, OPTION, Macro
from ..tex.scanner import Scanner

FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=(?:#[^\n]*\n|\n){0,20}[\w#-]+[^\n]*:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)


class Dialect(Enum):
    PLAIN = auto()
    PANDOC = auto()  # Quarto and R Markdown
    MYST = auto()
    JEKYLL = auto()
    MKDOCS = auto()


# The first of these that a folder has tells the dialect. All that it has are read.
_MARKS = {
    **dict.fromkeys(
        ("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "_output.yml", "_site.yml"), Dialect.PANDOC
    ),
    **dict.fromkeys(("myst.yml", "_toc.yml", "conf.py"), Dialect.MYST),
    **dict.fromkeys(("mkdocs.yml", "mkdocs.yaml"), Dialect.MKDOCS),
    "_config.yml": Dialect.JEKYLL,
}
_CONFIGURATIONS = (".js", ".json", ".html", ".py", ".yml", ".yaml")
_TEMPLATES = ("_includes/**/*.html", "_layouts/*.html")
_TEXT_KEYS = frozenset(("header-includes", "preamble", "include-before", "text"))
_FILE_KEYS = frozenset((
    "include-in-header", "include-before-body", "in_header", "before_body", "metadata-files", "extends",
    "extra_javascript", "before_chapter_script",
))  # fmt: skip
_TABLE_KEYS = frozenset(("macros", "Macros", "math", "katex_macros"))
_WORTH_READING = re.compile("|".join(rf"{key}\s*:" for key in _TEXT_KEYS | _FILE_KEYS | _TABLE_KEYS))

_STRING = r"""(?:r|String\.raw)?(?:`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_TABLE = re.compile(r"""\b[mM]acros["']?\s*[:=]\s*(?:\{|dict\()""")
_ENTRY = re.compile(
    rf"""(?:\s|,|//[^\n]*\n|\#[^\n]*\n|/\*.*?\*/)*+ (?P<name> {_STRING} | \w+ ) \s*[:=]\s*
    (?: (?P<body> {_STRING} )
      | [\[(] \s* (?P<first> {_STRING} ) (?: \s*,\s* \d )?
        (?: \s*,\s* (?P<default> {_STRING} ) )? [\s,]* [\])] )""",
    re.VERBOSE | re.DOTALL,
)
_PHYSICS = re.compile(r"\[tex\]/physics")
_MATH_SCRIPT = re.compile(
    r"""["'}]/*((?=[\w./-]{0,200}(?:math|katex|macro))[\w./-]{1,200}(?<!\.min)\.js)\b"""
)
_RAW_FENCE = re.compile(r"^[ \t]*```.*", re.MULTILINE)
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def _unquoted(literal: str) -> str:
    if literal[-1] not in "\"'`":
        return literal
    prefix, _, text = literal[:-1].partition(literal[-1])
    return text if prefix else re.sub(r"\\([\\\"'])", r"\1", text)


class Site:
    def __init__(self, page: Path, first_text: str, tex: Scanner, macros: Sequence[Path]) -> None:
        self.tex, self.inputs = tex, tex.inputs
        self.root, self.dialect = page.parent, Dialect.PLAIN
        self._read: set[Path] = set()
        for path in macros:
            if path.suffix.lower() in _CONFIGURATIONS:
                self._read_file(path, str(page))
        self._find_configuration(page)
        front = FRONT_MATTER.match(first_text)
        header = front[1] if front else ""
        if page.suffix.lower() in (".qmd", ".rmd"):
            self.dialect = Dialect.PANDOC
        elif self.dialect == Dialect.PLAIN and re.search("format_name: *myst", header):
            self.dialect = Dialect.MYST
        elif self.dialect == Dialect.PLAIN and re.search("(?m)^layout:", header):
            self.dialect = Dialect.JEKYLL
        elif self.dialect == Dialect.JEKYLL and page.suffix.lower() == ".ipynb":
            self.dialect = Dialect.PLAIN
        self._read_settings(Source(page, header), first_line=2)

    def _find_configuration(self, page: Path) -> None:
        has, folders = self.inputs.access.has, self.inputs.access.folders_around(page)
        for depth, folder in enumerate(folders):
            if names := [name for name in _MARKS if has(folder / name)]:
                self.root, self.dialect = folder, _MARKS[names[0]]
                paths = [folder / name for name in names]
                if self.dialect == Dialect.JEKYLL:
                    paths += (path for pattern in _TEMPLATES for path in sorted(folder.glob(pattern)))
                if page.suffix.lower() == ".rmd" and page.name != "index.Rmd":
                    paths.append(folder / "index.Rmd")  # bookdown joins its chapters to this one
                paths += (each / "_metadata.yml" for each in reversed(folders[: depth + 1]))
                for path in filter(has, paths):
                    self._read_file(path, str(page))
                return

    def _read_file(self, path: Path, place: str) -> None:
        if path in self._read or not (source := self.inputs.load(path, place)):
            return
        self._read.add(path)
        suffix = path.suffix.lower()
        if suffix in (".yml", ".yaml"):
            self._read_settings(source)
            return
        text = _HTML_COMMENT.sub("", source.text)
        self.read_script(text)
        for name in _MATH_SCRIPT.findall(text) if suffix == ".html" else ():
            if script := self.inputs.find([self.root], name):
                self._read_file(script, place)
        if suffix == ".rmd" and (front := FRONT_MATTER.match(source.text)):
            self._read_settings(Source(path, front[1]), first_line=2)
        if suffix not in (".py", ".js", ".json", ".r"):
            self._read_tex(path, text)

    def _read_tex(self, path: Path, text: str) -> None:
        if "\\" in text:
            self.tex.read(Source(path, _RAW_FENCE.sub("", text)), only_macros=True)

    def read_script(self, text: str) -> None:
        """Take the macros from a configuration of MathJax or KaTeX."""
        if _PHYSICS.search(text):
            self.tex.expander.use_package("physics")
        for table in _TABLE.finditer(text):
            at = table.end()
            while entry := _ENTRY.match(text, at):
                at = entry.end()
                default = entry["default"] and _unquoted(entry["default"])
                body = _unquoted(entry["body"] or entry["first"])
                self._define(_unquoted(entry["name"]), body, default)

    def _define(self, name: str, body: str, default: str | None = None) -> None:
        def texts(latex: str) -> tuple[str, ...]:
            return tuple(token.text for token in lex(Source(self.root, latex)) if token.text[0] != "%")

        parameters = [MANDATORY] * max(map(int, re.findall(r"#([1-9])", body)), default=0)
        if default is not None:
            parameters[:1] = [OPTION._replace(default=texts(default))]
        self.tex.expander.meanings["\\" + name.lstrip("\\")] = Macro(texts(body), tuple(parameters))

    def _read_settings(self, source: Source, first_line: int = 1) -> None:
        if _PHYSICS.search(source.text):
            self.tex.expander.use_package("physics")
        if not _WORTH_READING.search(source.text):
            return
        import yaml

        try:
            settings = yaml.load(source.text, yaml.BaseLoader)  # which builds only strings, lists and dicts
            entries = list(_entries(settings, set()))
        except (yaml.YAMLError, RecursionError) as error:
            line = first_line + getattr(getattr(error, "problem_mark", None), "line", 0)
            self.tex.document.warn(
                f"{source.path}:{line}", "this is not valid YAML, so no macros are taken from it"
            )
            return
        for key, value in entries:
            if key in _TABLE_KEYS and isinstance(value, dict):
                self._read_table(value)
            for item in value if isinstance(value, list) else [value]:
                text = item.get("file", item.get("path")) if isinstance(item, dict) else item
                if isinstance(text, str) and key in _FILE_KEYS:
                    folders = [source.path.parent, self.root, self.root / "docs"]
                    if path := self.inputs.find(folders, text):
                        self._read_file(path, str(source.path))
                    elif text.endswith((".tex", ".sty")):
                        self.inputs.warn_of_missing(source.path.parent, text, str(source.path))
            if key in _TEXT_KEYS:
                lines = value if isinstance(value, list) else [value]
                text = "\n".join(line for line in lines if isinstance(line, str))
                self.read_script(text)
                self._read_tex(source.path, text)

    def _read_table(self, table: dict[str, object]) -> None:
        for name, value in table.items():
            items = (
                value
                if isinstance(value, list)
                else [value.get("macro") if isinstance(value, dict) else value]
            )
            if items and all(isinstance(item, str) for item in items):
                self._define(name, *map(str, items[:3:2]))


def _entries(node: object, seen: set[int]) -> Iterator[tuple[str, object]]:
    """Every key with its value, at any depth. What YAML's aliases repeat is walked once."""
    if id(node) in seen or not isinstance(node, dict | list):
        return
    seen.add(id(node))
    if isinstance(node, dict):
        yield from node.items()
    for child in node.values() if isinstance(node, dict) else node:
        yield from _entries(child, seen)
