"""The installed plugin, run on a small project."""

import json
import re
import subprocess
import sys

import pytest

NOTES = """Let $u = a + b$. Then
$$u^2 = a^2 + 2ab + b^2$$
but
$$(x+1)^2 = x^2 + 3x + 1$$
and the variance is
$$v = npq = np(1-p)$$
"""
THEOREM = """from derivations import Theorem

square = Theorem("A square", steps=["(a + b)**2 = a**2 + 2*a*b + b**2"])

def test_helper():
    raise AssertionError
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "pytest.ini").write_text("[pytest]\n")

    def run(*arguments):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "-p",
            "no:hypothesispytest",
            *arguments,
        ]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def test_each_derivation_and_theorem_is_a_test(run, tmp_path):
    (tmp_path / "facts.py").write_text(THEOREM)
    (tmp_path / "script.py").write_text("raise SystemExit('imported')")
    (tmp_path / "loop.tex").write_text(r"\input{loop}")
    output = run("--derivations")
    assert "2 failed, 3 passed" in output
    assert "FAILED notes.md::line4" in output
    assert "notes.md:4:13: refuted: the two sides are not equal" in output
    assert "this is a loop" in output
    assert "notes.md:6:13: undecided" in output


def test_strict_mode_fails_what_is_undecided_and_is_summed_up_under_xdist(run, tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nderivations_strict = true\n")
    output = run("-n", "2")
    assert "2 failed, 1 passed" in output
    assert "5 steps: 1 proved, 1 refuted, 0 suspect, 1 undecided, 0 unread, 2 given" in output


def test_unused_it_collects_no_document_and_imports_nothing_heavy(run, tmp_path):
    (tmp_path / "test_light.py").write_text(
        "import sys\n\ndef test_light():\n"
        "    assert not {'sympy', 'z3', 'flint', 'derivations.documents'} & {*sys.modules}\n"
    )
    assert "1 passed" in run()


WAYS = """from derivations import Theorem

def make():
    return Theorem("A square", steps=["(a + 1)**2 = a**2 + {}*a + 1"])

assigned = make()
listed = [make(), ("nested", make())]
keyed = dict(first=make())
again = [assigned]

class Results:
    inside = make()

class TestResults:
    inside = make()
    several = [make()]

def test_asserted():
    assert make().verify()
"""
NAMES = [
    *("assigned", "listed[0]", "listed[1][1]", "keyed[first]", "Results.inside"),
    *("TestResults::inside", "TestResults::several[0]", "test_asserted"),
]


def test_a_wrong_theorem_fails_and_a_right_one_passes_however_it_is_kept(run, tmp_path):
    (tmp_path / "test_right.py").write_text(WAYS.format(2))
    (tmp_path / "test_wrong.py").write_text(WAYS.format(3))
    output = run("-rA")
    assert f"{len(NAMES)} failed, {len(NAMES)} passed" in output
    for name in NAMES:
        assert f"PASSED test_right.py::{name}" in output
        assert f"FAILED test_wrong.py::{name}" in output


def test_a_file_that_lists_its_theorems_is_found(run, tmp_path):
    (tmp_path / "notes.md").unlink()
    (tmp_path / "facts.py").write_text(
        "import derivations as dv\nall = [dv.Theorem('t', steps=[s]) for s in ('a = a', 'a = 2*a')]\n"
    )
    assert "1 failed, 1 passed" in run("--derivations")


def test_a_baseline_passes_its_alarms_and_its_stale_entries_are_listed(run, tmp_path):
    alarms = [{"path": "notes.md", "step": step} for step in ("(x+1)^2 = x^2 + 3x + 1", "1 = 2")]
    (tmp_path / "known.json").write_text(json.dumps({"format": 1, "alarms": alarms}))
    (tmp_path / "new.md").write_text(NOTES)
    output = run("--derivations-baseline=known.json")
    assert re.findall(r"FAILED (\S+)", output) == ["new.md::line4"]
    assert "removes: notes.md: 1 = 2" in output
