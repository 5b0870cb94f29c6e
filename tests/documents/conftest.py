from collections.abc import Callable
from pathlib import Path

import pytest
from typer.testing import CliRunner

import derivations as dv
from derivations.cli import app


@pytest.fixture
def write(tmp_path: Path) -> Callable[..., Path]:
    def write(text: str | bytes, name: str = "notes.md") -> Path:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(app, ["check", *arguments], **options)


@pytest.fixture
def steps(write):
    return lambda text, name="notes.md": dv.check(write(text, name)).steps


@pytest.fixture
def statuses(steps):
    return lambda text, name="notes.md": [str(step.status) for step in steps(text, name)]


@pytest.fixture
def blamed(steps):
    def blamed(text: str, name: str = "notes.md") -> list[int]:
        return [step.line for step in steps(text, name) if step.status in ("refuted", "suspect")]

    return blamed
