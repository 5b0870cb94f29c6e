"""Settings, standard input and strings."""

import json
import os
import shlex
from pathlib import Path

import pytest
import yaml

import derivations as dv

FALSE, WITH_MACRO = "$$(x+1)^2 = x^2 + 3x + 1$$", r"$$\sq{x+1} = x^2 + 3x + 1$$"
MACRO = r"\newcommand{\sq}[1]{(#1)^2}"


def alarms(result):
    return [step["path"] for step in json.loads(result.stdout)["steps"] if step["status"] == "refuted"]


def test_standard_input_stands_for_its_file_in_the_project(run, write):
    write(rf"\documentclass{{book}} {MACRO} \input{{part/one}}", "main.tex")
    write("As it was saved.", "part/one.tex")
    for name in ("-", None):
        result = run(
            *filter(None, [name]), "--stdin-filename", "part/one.tex", input=WITH_MACRO.encode("utf-16")
        )
        assert result.exit_code == 1
        assert result.stdout.startswith("part/one.tex:1:14: refuted")


def test_standard_input_needs_a_name_and_no_other_path(run):
    assert "needs --stdin-filename" in str(run("-", input=FALSE).exception)
    assert "the only path is -" in str(run("a.md", "--stdin-filename", "b.md").exception)
    assert run("-", "--stdin-filename", "new/unsaved.md", input=FALSE).exit_code == 1


def test_a_string_is_markdown_unless_a_path_says_otherwise(write):
    assert dv.check(text=f"% {FALSE}").counts["refuted"] == 1
    assert dv.check("a.tex", text=f"% {FALSE}").steps == ()
    assert dv.check(text=WITH_MACRO, macros=write(MACRO, "macros.tex")).counts["refuted"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "or text="),
        ({"path": FALSE}, r"check\(text="),
        ({"text": b""}, "not a bytes"),
        ({"text": "", "macros": ["absent.tex"]}, "absent.tex: no such file"),
    ],
)
def test_wrong_arguments_are_named(arguments, cause):
    with pytest.raises(dv.InputError, match=cause):
        dv.check(**arguments)


def test_each_file_has_the_nearest_settings_and_else_those_of_this_folder(run, write, tmp_path, monkeypatch):
    for name in ("own/a.md", "own/drafts/b.md", "bare/c.md"):
        write(WITH_MACRO, name)
    for folder, body in (("own", "(#1)^2"), ("here", "(#1)^2 + x")):
        write(rf"\def\sq#1{{{body}}}", f"{folder}/macros.sty")
        write('[tool.derivations]\nmacros = ["macros.sty"]\nexclude = ["drafts"]', f"{folder}/pyproject.toml")
    monkeypatch.chdir(tmp_path / "here")
    steps = json.loads(run("..", "--format", "json").stdout)["steps"]
    assert [(step["path"], step["status"]) for step in steps] == [
        ("../bare/c.md", "proved"),
        ("../own/a.md", "refuted"),
    ]
    assert dv.check("../own/a.md").counts["refuted"] == 1


def test_a_broken_pyproject_of_something_else_is_passed_over(run, write):
    write("{{ template }}", "template/pyproject.toml")
    write(FALSE, "template/a.md")
    assert run().exit_code == 1


def test_the_macros_option_names_a_file(run, write):
    write(WITH_MACRO)
    write(MACRO, "macros.sty")
    assert (run().exit_code, run("--macros", "macros.sty").exit_code) == (0, 1)


def test_the_summary_lists_the_commands_that_left_most_steps_unread(run, write):
    write(r"$$\two{x} + 1 = 2 + \two{y}$$ $$\one{x} + \two{x} = 2 x$$")
    assert r"each left open: \two (2), \one (1)" in run().stdout
    write(r"\def\one#1{#1} \def\two#1{#1}", "own.sty")
    assert "unknown commands" not in run("--macros", "own.sty").stdout


def test_the_pre_commit_hook_honours_exclude(run, write):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    options = shlex.split(hook["entry"])[2:]
    write(FALSE, "drafts/a.md")
    write(FALSE, "b.md")
    write('[tool.derivations]\nexclude = ["drafts"]', "pyproject.toml")
    assert run(*options, "drafts/a.md").exit_code == 0
    assert alarms(run(*options, "drafts/a.md", "b.md", "--format", "json")) == ["b.md"]


def test_a_file_that_a_page_includes_is_checked_once(run, write):
    write(MACRO + "\n\n{{< include _part.qmd >}}", "a.qmd")
    write(WITH_MACRO, "_part.qmd")
    result = run("--format", "json")
    assert (json.loads(result.stdout)["files"], alarms(result)) == (["a.qmd"], ["_part.qmd"])


def test_confine_keeps_the_text_of_a_linked_file_out_of_the_report(run, write, tmp_path):
    secret = write(f"password {FALSE}", "secret.md")
    write("", "book/a.md").with_name("link.md").symlink_to(secret)
    assert "password" in run("book").stdout
    result = run("book", "--confine", "book")
    assert result.exit_code == 2
    assert "password" not in result.output


def test_a_file_on_another_drive_is_checked_and_recorded(run, write, monkeypatch):
    def no_way(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    write(FALSE)
    write('[tool.derivations]\nexclude = ["drafts"]\nbaseline = "known.json"', "pyproject.toml")
    monkeypatch.setattr(os.path, "relpath", no_way)
    assert run("--update-baseline").stdout.endswith("1 in the baseline, 0 new, 0 stale\n")


def test_a_fault_in_one_file_is_no_verdict_and_spares_the_others(run, write, monkeypatch):
    from derivations.documents import results

    def faulty(job, on_progress, works=results.run):
        return 1 / 0 if job.path.name == "a.md" else works(job, on_progress)

    write(FALSE, "a.md")
    write(FALSE, "b.md")
    monkeypatch.setattr(results, "run", faulty)
    result = run("--format", "json")
    assert (result.exit_code, alarms(result)) == (2, ["b.md"])
    assert "a.md: a fault in derivations" in result.stderr
