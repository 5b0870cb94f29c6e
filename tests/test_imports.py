"""Heavy libraries load only when they are needed."""

import subprocess
import sys

import pytest

import derivations

HEAVY = {"sympy", "z3", "flint", "numpy", "matplotlib", "hypothesis"}


@pytest.mark.parametrize("arguments", [["-c", "import derivations"], ["-m", "derivations", "--help"]])
def test_importing_and_help_load_nothing_heavy(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "derivations" in loaded
    assert not loaded & HEAVY


def test_each_public_name_loads():
    assert all(getattr(derivations, name).__name__ == name for name in derivations.__all__)
    assert not hasattr(derivations, "simplify")
