"""Finds the theorems that a module states, for pytest and for `derivations verify FILE.py`."""

from __future__ import annotations

import sys
import traceback
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from ..errors import InputError
from .theorem import Theorem


def theorems_in(name: str, value: object, module: str) -> Iterator[tuple[str, Theorem]]:
    """Each theorem in a value, with a name for it. The module's own classes are searched, too."""
    seen: set[int] = set()

    def visit(label: str, item: object) -> Iterator[tuple[str, Theorem]]:
        # Only types are asked, since a lazy proxy would run code to answer for itself.
        kind = type(item)
        if id(item) in seen or kind.__name__ == "ParameterSet":  # pytest.param belongs to its test
            return
        if issubclass(kind, Theorem):
            assert isinstance(item, Theorem)
            seen.add(id(item))
            yield label, item
        elif parts := _parts(item, module):
            seen.add(id(item))
            for suffix, part in parts:
                yield from visit(label + suffix, part)

    return visit(name, value)


def _parts(item: object, module: str) -> list[tuple[str, object]]:
    if not issubclass(type(item), dict | list | tuple | deque | set | frozenset | type):
        return []
    if isinstance(item, type):
        own = item.__module__ == module
        return [(f".{key}", part) for key, part in vars(item).items() if own and not key.startswith("__")]
    if isinstance(item, dict):
        return [(f"[{key}]", part) for key, part in item.items()]
    assert isinstance(item, list | tuple | deque | set | frozenset)
    ordered = sorted(item, key=repr) if isinstance(item, set | frozenset) else item
    return [(f"[{place}]", part) for place, part in enumerate(ordered)]


def theorems_of(namespace: Mapping[str, object]) -> dict[str, Theorem]:
    """Each theorem of a module once, by its first name."""
    module, found = str(namespace.get("__name__")), dict[Theorem, str]()
    for name, value in list(namespace.items()):
        for label, theorem in () if name.startswith("__") else theorems_in(name, value, module):
            found.setdefault(theorem, label)
    return {label: theorem for theorem, label in found.items()}


def run_file(path: Path) -> tuple[dict[str, Theorem], InputError | None]:
    """A file's theorems, and the assertion that stopped it early, if one did.

    It is run as an import would run it. What it prints goes to stderr, so as not to spoil the report.
    """
    spec = spec_from_file_location(f"_theorems_{path.stem}", path)
    if not (spec and spec.loader and path.is_file()):
        raise InputError(f"there is no file {path}")
    module, stopped = module_from_spec(spec), None
    sys.modules[spec.name] = module
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except AssertionError as error:
        stopped = _failure(path, error)
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from None
    finally:
        sys.path.remove(folder)
    found = theorems_of(vars(module))
    if not found:
        raise stopped or InputError(
            f"{path} has no theorem; assign each Theorem to a name, or put it in a list, a dict or a class"
        )
    return found, stopped


def _failure(path: Path, error: BaseException) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [each.lineno for each in frames if Path(each.filename).resolve() == path.resolve()]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    kind = [] if isinstance(error, InputError) else [type(error).__name__]
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    return InputError(": ".join(filter(None, (f"{path}:{line}" if line else str(path), *kind, cause))))
