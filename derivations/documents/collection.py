"""Documents and theorem files as pytest's tests. A document is checked when the first of its tests runs."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ..errors import InputError
from . import text_report
from .project import SUFFIXES, Settings, find_documents, without_inputs
from .steps import DocumentStep

_PROPERTY = "derivations"  # of a test's report, which is how results get back from xdist's workers
_OPEN_STEPS_LISTED = 20


class DocumentPlugin:
    def __init__(self, config: pytest.Config, *, strict: bool) -> None:
        try:
            self.settings = Settings.find(config.rootpath)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        self.config, self.strict = config, strict or self.settings.strict
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []

    @cached_property
    def _inputs(self) -> set[Path]:
        """The LaTeX files that are checked as part of another."""
        start = self.config.invocation_params.dir
        named = [start / argument.partition("::")[0] for argument in self.config.args]
        found = find_documents(named, self.settings)
        return {path.resolve() for path in {*found} - {*without_inputs(found)}}

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        suffix, is_named = file_path.suffix.lower(), parent.session.isinitpath(file_path)
        if suffix == ".py":
            is_test = is_named or any(
                fnmatch(file_path.name, each) for each in self.config.getini("python_files")
            )
            if not is_test and not self.settings.excludes(file_path) and _states_theorem(file_path):
                return TheoremFile.from_parent(parent, path=file_path)
        if suffix not in SUFFIXES or not (is_named or self.settings.selects(file_path)):
            return None
        if suffix in (".tex", ".ltx") and file_path.resolve() in self._inputs:
            return None
        return DocumentFile.from_parent(parent, path=file_path, strict=self.strict)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for name, value in report.user_properties if report.when == "call" else ():
            if name == _PROPERTY and isinstance(value, dict):
                self.counts.update(value["counts"])
                self.notes += value["notes"]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not (self.counts or self.notes):
            return
        terminalreporter.section("derivations")
        notes = sorted(self.notes)
        shown = notes if self.config.getoption("verbose") > 0 else notes[:_OPEN_STEPS_LISTED]
        more = [f"and {len(notes) - len(shown)} more, which -v lists"] * (shown != notes)
        for line in (*shown, *more, text_report.summary(self.counts)):
            terminalreporter.write_line(text_report.printable(line))


def _states_theorem(path: Path) -> bool:
    """Whether importing a file builds a Theorem. Other files are not imported, so nothing in them runs."""
    try:
        source = path.read_bytes()
        body = ast.parse(source).body if b"Theorem" in source and b"derivations" in source else []
    except (OSError, SyntaxError, ValueError):
        return False
    return any(map(_builds_theorem, body))


def _builds_theorem(node: ast.AST) -> bool:
    """A function's body is not run by an import."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "Theorem":
        return True
    is_deferred = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    is_script = isinstance(node, ast.If) and "__name__" in ast.unparse(node.test)
    return not (is_deferred or is_script) and any(map(_builds_theorem, ast.iter_child_nodes(node)))


class TheoremFile(pytest.Module):
    """Only its theorems are tests."""

    def istestfunction(self, obj: object, name: str) -> bool:
        return False

    def istestclass(self, obj: object, name: str) -> bool:
        return False


class DocumentFile(pytest.File):
    def __init__(self, *, strict: bool, **options: Any) -> None:
        super().__init__(**options)
        self.strict = strict

    @cached_property
    def shown_path(self) -> Path:
        start = self.config.invocation_params.dir
        is_below = self.path.is_relative_to(start) and Path.cwd() == start
        return self.path.relative_to(start) if is_below else self.path

    def collect(self) -> Iterator[pytest.Item]:
        from .checking.checker import Checker
        from .files import read_document

        try:
            document = read_document(self.shown_path)
            self.checker = Checker(document)
        except InputError as error:  # a failing test, so that the other files are still checked
            yield Unreadable.from_parent(self, name="reading", problem=str(error))
            return
        self.warnings = document.warnings
        names: Counter[str] = Counter()
        for place, formulas in self.checker.derivations():
            source = place.source
            prefix = "" if source.path == self.shown_path else f"{source.path.name}-"
            name = f"{prefix}{'' if source.cell is None else f'cell{source.cell}-'}line{place.line}"
            names[name] += 1
            name += f"-{names[name]}" * (names[name] > 1)
            yield Derivation.from_parent(
                self, name=name, formulas=formulas, line=0 if prefix else place.line - 1
            )
        if self.warnings and not names:
            yield Derivation.from_parent(self, name="reading", formulas=range(0), line=0)

    @cached_property
    def steps(self) -> dict[int, list[DocumentStep]]:
        found: dict[int, list[DocumentStep]] = {}
        for step in self.checker.steps():
            found.setdefault(step._derivation, []).append(step)
        return found


class Unreadable(pytest.Item):
    def __init__(self, *, problem: str, **options: Any) -> None:
        super().__init__(**options)
        self.problem = problem

    def runtest(self) -> None:
        pytest.fail(text_report.printable(self.problem), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


class Derivation(pytest.Item):
    def __init__(self, *, formulas: Sequence[int], line: int, **options: Any) -> None:
        super().__init__(**options)
        self.formulas, self.line = formulas, line

    def runtest(self) -> None:
        file = self.parent
        assert isinstance(file, DocumentFile)
        steps = [step for number in self.formulas for step in file.steps.get(number, [])]
        notes = [text_report.headline(step) for step in steps if step._is_open]
        notes += (f"warning: {each}" for each in file.warnings if 0 in self.formulas or not self.formulas)
        self.user_properties.append((_PROPERTY, {"counts": text_report.counts_of(steps), "notes": notes}))
        if failing := [step for step in steps if step._is_alarm or (file.strict and step._is_open)]:
            pytest.fail("\n\n".join(map(text_report.diagnostic, failing)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line, f"{self.path.name} {self.name}"
