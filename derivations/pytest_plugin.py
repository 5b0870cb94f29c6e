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
        if derivation.status != "proved":
            pytest.fail(str(derivation), pytrace=False)

    return test


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Item | None:
    module = sys.modules.get("derivations.stating.theorem")
    if module and isinstance(obj, module.Theorem):
        return pytest.Function.from_parent(collector, name=name, callobj=_test_of(obj))
    return None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("derivations")
    for name, purpose in (
        ("derivations", "check the derivations in LaTeX, Markdown and notebook files, and theorem files"),
        ("derivations-strict", "the same, and fail a step that is undecided, unread or needs an assumption"),
    ):
        group.addoption(f"--{name}", action="store_true", help=purpose)
        parser.addini(name.replace("-", "_"), purpose, type="bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    wanted, strict = (
        config.getoption(name) or config.getini(name) for name in ("derivations", "derivations_strict")
    )
    if wanted or strict:
        from .documents.collection import DocumentPlugin

        config.pluginmanager.register(DocumentPlugin(config, strict=strict), "derivations-documents")
