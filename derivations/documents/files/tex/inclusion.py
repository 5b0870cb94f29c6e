"""The commands that bring in other files: inputs, packages and classes."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..access import Inputs, real
from ..sources import Source, Token
from .expander import Expander
from .stream import Frame, is_blank, text_of

_TOKENS_PER_CHARACTER = 5
_PACKAGE_SUFFIXES = (".sty", ".cls", ".clo", ".def")


@dataclass
class OpenFile:
    path: Path  # with links resolved
    folder: Path  # where its own inputs are looked for first
    is_package: bool
    options: frozenset[str] = frozenset()
    declared: dict[str, list[Token]] = field(default_factory=dict)  # the code of a package's options


class Inclusion:
    def __init__(self, expander: Expander, inputs: Inputs, root: Path) -> None:
        self.expander, self.stream, self.inputs, self.root = expander, expander.stream, inputs, root
        self.files: list[OpenFile] = []
        self.chapter: Path | None = None  # if set, the document is only read for the sake of this file
        self.has_reached_chapter = False
        self._class_options: frozenset[str] = frozenset()
        self._only: set[str] | None = None
        self._packages: set[Path] = set()
        families: dict[str, Callable[[Token], None]] = {
            "input @input @@input subfile subfileinclude includestandalone": self._input,
            "include": self._include,
            "includeonly": self._include_only,
            "import subimport inputfrom subinputfrom includefrom subincludefrom": self._import,
            "IfFileExists InputIfFileExists": self._if_exists,
            "usepackage RequirePackage RequirePackageWithOptions require": self._use_packages,
            "documentclass LoadClass LoadClassWithOptions": self._use_class,
            "DeclareOption": self._declare_option,
            "ExecuteOptions ProcessOptions": self._run_options,
            "endinput": self._end_input,
            "jobname": lambda token: self.stream.put_back([*map(token.spelt, root.stem)]),
        }
        expander.commands |= {f"\\{name}": run for names, run in families.items() for name in names.split()}

    @property
    def in_package(self) -> bool:
        return bool(self.files) and self.files[-1].is_package

    @property
    def is_wanted(self) -> bool:
        """Whether the text in hand belongs to what was asked for."""
        return self.chapter is None or self.has_reached_chapter

    def open(
        self,
        source: Source,
        *,
        folder: Path | None = None,
        is_package: bool = False,
        options: frozenset[str] = frozenset(),
        is_group: bool = False,
    ) -> None:
        expander, scopes, conditions = self.expander, self.expander.scopes, self.expander.conditions.open
        is_package = is_package or self.in_package or source.path.suffix in _PACKAGE_SUFFIXES
        folder = folder or (self.files[-1].folder if self.files else source.path.parent)
        file = OpenFile(real(source.path), folder, is_package, options)
        is_chapter = not self.is_wanted and self.chapter is not None and file.path == real(self.chapter)
        if is_chapter and self.chapter:
            source, self.has_reached_chapter = Source(self.chapter, source.text), True
            conditions.clear()
            for group in scopes.groups:
                group.hidden, group.on_end = False, None
        groups, branches = len(scopes.groups), len(conditions)
        if is_group:
            scopes.begin("file", Token(" ", source, 0, 0))

        def close() -> None:
            self.files.pop()
            del conditions[branches:]
            for group in scopes.groups[groups:]:
                if group.hidden and group.name != "{":
                    scopes.unwind(groups)
                    message = rf"no \end{{{group.name}}} closes this, so the rest of the file is not checked"
                    expander.warn(group.opener, message)
                    break
            if is_package or is_group:
                scopes.unwind(groups)
            if is_chapter:
                for frame in self.stream.frames:
                    frame.at, frame.waiting = frame.end, []

        self.files.append(file)
        expander.allowance += _TOKENS_PER_CHARACTER * len(source.text)
        self.stream.open(Frame(source, 0, len(source.text), on_close=close))

    def _text(self, tokens: list[Token]) -> str:
        return text_of(self.expander.expanded(tokens))

    def _list(self, tokens: list[Token] | None) -> list[str]:
        return [item.strip() for item in self._text(tokens or []).split(",")]

    def _file_name(self) -> str:
        stream, tokens = self.stream, []
        if stream.peek() == "{":
            tokens = stream.argument()
        else:
            token = stream.take_visible()
            while token and not (is_blank(token) or token.text in ("}", r"\relax", r"\fi", r"\else")):
                tokens.append(token)
                token = stream.take()
            stream.put_back([token] if token else [])
        return re.sub(r'["{}]', "", self._text(tokens)).replace(r"\_", "_")

    def _folders(self, token: Token) -> list[Path]:
        """TeX looks beside the main file; people also expect it to look beside the file that asks."""
        listed = re.findall(r"\{([^{}\\]+)\}", self._text([token.spelt(r"\input@path")]))
        own = [file.folder for file in self.files[-1:]]
        return [
            *own,
            self.root.parent,
            *(self.root.parent / each for each in listed),
            token.source.path.parent,
        ]

    def _find(self, name: str, token: Token) -> Path | None:
        return self.inputs.find(self._folders(token), f"{name}.tex", name)

    def _input(self, token: Token) -> None:
        self.stream.option()
        name = self._file_name()
        path = self._find(name, token)
        is_subfile = not token.text.endswith("input")
        self._read(
            path, name, token, folder=path.parent if path and is_subfile else None, is_group=is_subfile
        )

    def _include(self, token: Token) -> None:
        name = self._file_name()
        path = self._find(name, token)
        if self._only is None or name in self._only or self.chapter:
            self._read(path, name, token)
        else:
            self.expander.warn(token, rf"\includeonly leaves '{name[:200]}' out of this document")

    def _include_only(self, token: Token) -> None:
        self._only = set(self._list(self.stream.argument()))

    def _import(self, token: Token) -> None:
        self.stream.accept("*")
        relative, name = self._file_name(), self._file_name()
        bases = self._folders(token)[0 if "sub" in token.text else 1 :]
        folder = next(
            (base / relative for base in bases if self.inputs.find([base / relative], f"{name}.tex", name)),
            bases[0] / relative,
        )
        path = self.inputs.find([folder], f"{name}.tex", name)
        self._read(path, Path(relative, name).as_posix(), token, folder=folder)

    def _if_exists(self, token: Token) -> None:
        name, yes, no = self._file_name(), self.stream.argument(), self.stream.argument()
        reads = "Input" in token.text
        if self._find(name, token) is None:
            if reads and self.inputs.is_barred(self.root.parent / name):
                self._read(None, name, token)
            self.stream.put_back(no)
        else:
            self.stream.put_back([*yes, *map(token.spelt, [r"\input", "{", *name, "}"] * reads)])

    def _read(
        self,
        path: Path | None,
        name: str,
        token: Token,
        *,
        folder: Path | None = None,
        is_group: bool = False,
    ) -> None:
        if path is None:
            if not self.in_package:  # which inputs files of the TeX distribution
                self.inputs.warn_of_missing(self.root.parent, name, token.place)
            return
        target, doubt = real(path), self.expander.conditions.doubt
        # A file that guards itself against being read twice may be entered once more.
        if sum(file.path == target for file in self.files) > 1:
            if doubt:
                return
            raise token.error(f"{path} inputs itself, directly or through other files; this is a loop")
        if not doubt:
            self.inputs.document.included.add(target)
        if source := self.inputs.load(path, token.place):
            self.open(source, folder=folder, is_group=is_group)

    def _load(self, name: str, suffix: str, options: frozenset[str], token: Token) -> None:
        path = self.inputs.find(self._folders(token), name + suffix)
        self.expander.use_package(name, options, with_macros=path is None)
        if path and real(path) not in self._packages:
            self._packages.add(real(path))
            if source := self.inputs.load(path, token.place):
                self.open(source, options=options | self._class_options)

    def _use_packages(self, token: Token) -> None:
        options = frozenset(self._list(self.stream.option()))
        first, *others = self._list(self.stream.argument())
        if others:
            later = [r"\usepackage", "[", *",".join(options), "]", "{", *",".join(others), "}"]
            self.stream.put_back([token.spelt(text) for text in later if text not in "\\%"])
        self._load(first, ".sty", options, token)

    def _use_class(self, token: Token) -> None:
        options, name = frozenset(self._list(self.stream.option())), self._file_name()
        if token.text == r"\documentclass" and len(self.files) == 1:
            self._class_options = options
        if name == "subfiles" and len(self.files) > 1:
            self.stream.skip_to(r"\\begin\s*\{document\}")
        else:
            self._load(name, ".cls", options, token)

    def _declare_option(self, token: Token) -> None:
        name, code = self.stream.name(), self.stream.argument()
        for file in self.files[-1:]:
            file.declared[name] = code

    def _run_options(self, token: Token) -> None:
        for file in self.files[-1:]:
            chosen = self._list(self.stream.argument()) if "Execute" in token.text else file.options
            self.stream.put_back(
                [each for name, code in file.declared.items() if name in chosen for each in code]
            )

    def _end_input(self, token: Token) -> None:
        """TeX reads the line to its end."""
        frame = self.stream.frames[-1]
        if not self.expander.conditions.doubt:
            line_end = frame.source.text.find("\n", max(0, frame.at - 1), frame.end)
            frame.end = frame.end if line_end < 0 else line_end
