"""Runs each Theorem of a test file as a test. It imports nothing more unless such a file has done so."""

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
    module = sys.modules.get("derivations.theorem")
    if module and isinstance(obj, module.Theorem):
        return pytest.Function.from_parent(collector, name=name, callobj=_test_of(obj))
    return None
