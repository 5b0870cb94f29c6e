"""Documents and theorem files as pytest's tests. A document is checked when the first of its tests runs."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pytest

from ..errors import InputError
from ..support.garbage import collecting_rarely
from . import text_report
from .baseline import Baseline
from .files import read_document
from .project import Project
from .settings import SUFFIXES
from .source_text import with_source_text
from .steps import DocumentStep

_PROPERTY = "derivations"  # of a test's report, which is how results get back from xdist's workers
_OPEN_STEPS_LISTED = 20


class DocumentPlugin:
    def __init__(self, config: pytest.Config, *, strict: bool, baseline: Path | None) -> None:
        self.config = config
        self.project = Project(config.rootpath, baseline=baseline, strict=strict or None)
        self.counts: Counter[str] = Counter()
        self.unknown: Counter[str] = Counter()
        self.notes: list[str] = []
        self.read_baseline = cache(lambda path: Baseline.read(path, self.project.access))
        try:
            if path := self.project.job(config.rootpath / "document").baseline:
                self.read_baseline(path)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None

    @cached_property
    def _inputs(self) -> set[Path]:
        """The files that are checked as part of another."""
        start = self.config.invocation_params.dir
        found = self.project.documents([start / argument.partition("::")[0] for argument in self.config.args])
        return {path.resolve() for path in {*found} - {*self.project.without_inputs(found)}}

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        try:
            return self._collector(file_path, parent)
        except InputError as error:  # in a pyproject.toml
            raise parent.CollectError(str(error)) from None

    def _collector(self, path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        suffix, is_named = path.suffix.lower(), parent.session.isinitpath(path)
        if suffix == ".py":
            is_test = is_named or any(fnmatch(path.name, each) for each in self.config.getini("python_files"))
            if not is_test and not self.project.settings_of(path).excludes(path) and _states_theorem(path):
                return TheoremFile.from_parent(parent, path=path)
        if suffix not in SUFFIXES or not (is_named or self.project.settings_of(path).selects(path)):
            return None
        if path.resolve() in self._inputs:
            return None
        return DocumentFile.from_parent(parent, path=path, plugin=self)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for name, value in report.user_properties if report.when == "call" else ():
            if name == _PROPERTY and isinstance(value, dict):
                self.counts.update(value["counts"])
                self.unknown.update(value["unknown"])
                self.notes += value["notes"]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not (self.counts or self.notes):
            return
        terminalreporter.section("derivations")
        notes = sorted(set(self.notes), key=lambda note: (not note.startswith("warning"), note))
        shown = notes if self.config.getoption("verbose") > 0 else notes[:_OPEN_STEPS_LISTED]
        more = [f"and {len(notes) - len(shown)} more, which -v lists"] * (shown != notes)
        for line in (*shown, *more, *text_report.advice_on(self.unknown), text_report.summary(self.counts)):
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
    def __init__(self, *, plugin: DocumentPlugin, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    @cached_property
    def shown_path(self) -> Path:
        start = self.config.invocation_params.dir
        is_below = self.path.is_relative_to(start) and Path.cwd() == start
        return self.path.relative_to(start) if is_below else self.path

    def collect(self) -> Iterator[pytest.Item]:
        from .checking.checker import Checker

        self.job = job = self.plugin.project.job(self.shown_path)
        try:
            self.baseline = job.baseline and self.plugin.read_baseline(job.baseline)
            self.document = read_document(job.path, job.macros, job.access)
            self.checker = Checker(self.document)
        except InputError as error:  # a failing test, so that the other files are still checked
            yield Unreadable.from_parent(self, name="reading", problem=str(error))
            return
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
        if self.document.warnings and not names:
            yield Derivation.from_parent(self, name="reading", formulas=range(0), line=0)

    @cached_property
    def steps(self) -> dict[int, list[DocumentStep]]:
        found: dict[int, list[DocumentStep]] = {}
        with collecting_rarely():
            steps = self.checker.steps()
        for step in with_source_text(steps, self.document):
            found.setdefault(step._derivation, []).append(step)
        return found

    @cached_property
    def outcome(self) -> tuple[set[int], list[str]]:
        """The ids of the steps that fail, and the warnings."""
        steps, strict = (step for each in self.steps.values() for step in each), self.job.strict
        failing = [step for step in steps if step._is_alarm or (strict and step._is_open)]
        if not self.baseline:
            return set(map(id, failing)), self.document.warnings
        known, stale = self.baseline.compare(failing, {self.path, *self.document.included}, strict=strict)
        warnings = [*self.document.warnings, *map(self.baseline.describe_stale, stale)]
        return set(map(id, failing)) - set(map(id, known)), warnings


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
        failing_ids, warnings = file.outcome
        notes = [text_report.headline(step) for step in steps if step._is_open]
        notes += (f"warning: {each}" for each in warnings if 0 in self.formulas or not self.formulas)
        counts, unknown = text_report.counts_of(steps), text_report.unknown_commands(steps)
        self.user_properties.append((_PROPERTY, {"counts": counts, "unknown": unknown, "notes": notes}))
        if failing := [step for step in steps if id(step) in failing_ids]:
            pytest.fail("\n\n".join(map(text_report.diagnostic, failing)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line, f"{self.path.name} {self.name}"
