"""Known alarms pass, and new ones fail."""

import json
import os
from pathlib import Path

import pytest

import derivations as dv

STORED = Path(__file__).parent / "baselines/format-1.json"
SLIP, OTHER = "$$(x+1)^2 = x^2 + 3x + 1$$\n\n", "$$(y+2)^2 = y^2 + 2y + 4$$\n\n"
OPTION = ("--baseline", "known.json")


@pytest.fixture
def record(run):
    def record(*arguments):
        assert run(*OPTION, "--update-baseline", *arguments).exit_code == 0
        return json.loads(Path("known.json").read_text())

    return record


def test_the_stored_format_is_written_and_read(run, write, record):
    write(SLIP, "part/notes.md")
    record()
    assert Path("known.json").read_text() == STORED.read_text()
    result = run(*OPTION)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "1 in the baseline, 0 new, 0 stale")


def test_only_a_new_alarm_fails_and_is_shown(run, write, record):
    write(SLIP)
    record()
    write(OTHER + SLIP)
    result = run(*OPTION, "--format", "github")
    assert result.exit_code == 1
    assert [line.split(",")[2] for line in result.stdout.splitlines() if "::error" in line] == ["line=1"]
    assert [step["in_baseline"] for step in json.loads(run(*OPTION, "--format", "json").stdout)["steps"]] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("edited", "status"),
    [
        ("# New\n\nText with $a$ and $$(x + 1)^2\n  = x^2+3x+1$$", 0),
        (r"$$\begin{aligned} 1 + 1 &= 2 \\ (x+1)^2 &= x^2 + 3x + 1 \end{aligned}$$", 0),
        ("$$(1+x)(1+x) = (x+1)^2 = x^2 + 3x + 1$$", 0),
        ("$$(x+2)^2 = x^2 + 3x + 1$$", 1),
        ("$$(x+1)^2 = x^2 + 4x + 1$$", 1),
        (SLIP + "<!-- derivations: reset -->\n" + SLIP, 1),
    ],
)
def test_an_entry_is_for_one_copy_of_one_step_wherever_it_moves(run, write, record, edited, status):
    write(SLIP)
    record()
    write(edited)
    assert run(*OPTION).exit_code == status


def test_entries_of_mended_steps_and_of_deleted_files_are_stale(run, write, record):
    write(SLIP, "a.md")
    write(SLIP, "b.md")
    gone = write(SLIP, "c.md")
    record()
    write("Mended.", "a.md")
    gone.unlink()
    result = run(*OPTION, "a.md")
    assert result.exit_code == 0
    assert [line.split(": ")[3] for line in result.stderr.splitlines()] == ["a.md", "c.md"]
    assert [entry["path"] for entry in record("a.md")["alarms"]] == ["b.md"]


def test_it_holds_from_another_folder_and_for_a_chapter_alone(run, write, record, monkeypatch):
    write(r"\documentclass{book} \def\s{(x+1)} \input{part/one}", "main.tex")
    write(r"\[\s^2 = x^2 + 3x + 1\]", "part/one.tex")
    write('[tool.derivations]\nbaseline = "known.json"', "pyproject.toml")
    record()
    monkeypatch.chdir("part")
    assert run("one.tex").stdout.endswith("1 in the baseline, 0 new, 0 stale\n")


def test_a_strict_run_records_open_steps_too_and_they_excuse_no_alarm(run, write, record):
    write(r"\[\unknown = (x+1)^2 = \unknown{x}{y}^{}_{}\]", "a.tex")
    assert run("--strict").exit_code == 3
    assert record("--strict")["open"]
    assert run(*OPTION, "--strict").exit_code == 0
    write(
        STORED.read_text().replace("alarms", "@").replace("open", "alarms").replace("@", "open"), "known.json"
    )
    write(SLIP, "part/notes.md")
    assert run(*OPTION, "--strict").exit_code == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<<<<<<< HEAD", "must be JSON"), ('{"name": 1}', "not a baseline"), ('{"format": 2}', "format 2")],
)
def test_a_file_that_is_no_baseline_is_not_overwritten(run, write, content, cause):
    write(SLIP)
    path = write(content, "known.json")
    error = run(*OPTION, "--update-baseline").exception
    assert isinstance(error, dv.InputError)
    assert cause in str(error)
    assert path.read_text() == content


def test_each_option_without_its_other_half_is_an_error(run, write):
    write(SLIP)
    assert "write it with --update-baseline" in str(run(*OPTION).exception)
    assert "needs --baseline" in str(run("--update-baseline").exception)


def test_a_failed_write_and_an_unreadable_document_lose_no_entry(run, write, record, monkeypatch):
    write(SLIP)
    before = record()
    write(b"\0\1\2\3\4")
    assert run(*OPTION, "--update-baseline").exit_code == 2

    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    write(OTHER)
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in str(run(*OPTION, "--update-baseline").exception)
    assert json.loads(Path("known.json").read_text()) == before
    assert sorted(os.listdir()) == ["known.json", "notes.md"]
