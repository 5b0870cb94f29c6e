import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from derivations.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the `derivations` command in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["derivations", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a LaTeX document, and fails with the log's end if it does not compile."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def run(source):
        (tmp_path / "page.tex").write_text(source)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
        return tmp_path / "page.pdf"

    return run
