"""Runs each Theorem of a test file as a test, and with `--derivations` each derivation of a document.

It imports nothing more unless a test file has done so, or that option is given.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import pytest


def _test_of(theorem: Any) -> Callable[[], None]:
    def test() -> None:
        derivation = theorem.verify()
        if not derivation:
            pytest.fail(str(derivation), pytrace=False)

    return test


def pytest_pycollect_makeitem(collector: Any, name: str, obj: object) -> list[pytest.Item] | None:
    if "derivations.stating.theorem" not in sys.modules or name.startswith("__"):
        return None
    from .stating.discovery import theorems_in

    found = list(theorems_in(name, obj, collector.module.__name__))
    if not found or (isinstance(obj, type) and collector.istestclass(obj, name)):
        return None  # pytest goes into a test class by itself
    # A theorem that has a name of its own is run under that name only.
    named = {id(each) for each in vars(collector.obj).values()} - {id(obj)}
    return [
        pytest.Function.from_parent(collector, name=label, callobj=_test_of(theorem))
        for label, theorem in found
        if id(theorem) not in named
    ]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    for name, purpose in (
        ("derivations", "check the derivations in LaTeX, Markdown and notebook files, and theorem files"),
        ("derivations-strict", "the same, and fail a step that is undecided, unread or needs an assumption"),
    ):
        group.addoption(f"--{name}", action="store_true", help=purpose)
        parser.addini(name.replace("-", "_"), purpose, type="bool", default=False)
    purpose = "the same, and pass the alarms that are in this baseline"
    group.addoption("--derivations-baseline", metavar="FILE", help=purpose)
    parser.addini("derivations_baseline", purpose, type="paths")


def pytest_configure(config: pytest.Config) -> None:
    wanted, strict = (
        config.getoption(name) or config.getini(name) for name in ("derivations", "derivations_strict")
    )
    named = config.getoption("derivations_baseline")
    baseline = (
        config.invocation_params.dir / named
        if named
        else next(iter(config.getini("derivations_baseline")), None)
    )
    if wanted or strict or baseline:
        from .documents.collection import DocumentPlugin

        config.pluginmanager.register(
            DocumentPlugin(config, strict=strict, baseline=baseline), "derivations-documents"
        )
