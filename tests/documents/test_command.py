"""`derivations check`, and how reports are shown."""

import json
import subprocess
import sys

import pytest

import derivations as dv
from derivations.notation import read, to_latex

TRUE, FALSE = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n", "Text.\n$$(x+1)^2 = x^2 + 3x + 1$$\n"
OPEN = "$$v = npq = np(1-p)$$"


def test_a_slip_is_shown_with_its_place_carets_values_and_repair(run, write):
    write(FALSE)
    result = run("notes.md")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "notes.md:2:13: refuted: the two sides are not equal",
        "  |",
        "2 | $$(x+1)^2 = x^2 + 3x + 1$$",
        "  |             ^^^^^^^^^^^^",
        "  = read as: (x + 1)**2 = x**2 + 3*x + 1",
        "  = counterexample: x = 1",
        "  = values: the left side is 4 and the right side is 5",
        "  = help: the right side should be x**2 + 2*x + 1; then the step is proved",
        "",
        "1 step: 0 proved, 1 refuted, 0 suspect, 0 undecided, 0 unread, 0 given",
    ]


@pytest.mark.parametrize(
    ("text", "lenient", "strict"),
    [(TRUE, 0, 0), (FALSE, 1, 1), (OPEN, 0, 3), (r"$$\oint = 1$$", 0, 3), (r"$$\sqrt{a^2} = a$$", 0, 3)],
)
def test_exit_statuses(run, write, text, lenient, strict):
    write(text)
    assert (run("notes.md").exit_code, run("notes.md", "--strict").exit_code) == (lenient, strict)


def test_show_echoes_each_reading(run, write):
    write(TRUE)
    assert "read as: (a + b)**2 = a**2 + 2*a*b + b**2" in run("notes.md", "--show").stdout


def test_a_bad_file_does_not_stop_the_others(run, write):
    write(b"\x00\x01\x02\x03\x04", "a.tex")
    write(FALSE, "b.md")
    result = run("a.tex", "absent.md", "b.md")
    assert result.exit_code == 2
    assert result.stderr.count("error: ") == 2
    assert "b.md:2:13: refuted" in result.stdout


def test_a_folder_is_searched_and_an_input_file_is_checked_once(run, write):
    write(r"\def\s{(a+b)} \input{part}", "book/main.tex")
    write(r"\[\s^2 = a^2 + b^2\]", "book/part.tex")
    write(FALSE, ".hidden/a.md")
    found = json.loads(run("--format", "json").stdout)
    assert found["files"] == ["book/main.tex"]
    assert [(step["path"], step["status"]) for step in found["steps"]] == [("book/part.tex", "refuted")]
    assert found["counts"]["refuted"] == 1


def test_jobs_give_the_same_output(run, write):
    write(FALSE, "a.md")
    write(OPEN, "b.md")
    assert run(".", "--jobs", "2", "--format", "json").stdout == run(".", "--format", "json").stdout


def test_settings_come_from_pyproject(run, write):
    write(FALSE, "drafts/a.md")
    write(OPEN, "b.md")
    write('[tool.derivations]\nexclude = ["drafts"]\nstrict = true', "pyproject.toml")
    assert [run(*each).exit_code for each in ([], ["--no-strict"], ["drafts/a.md"])] == [3, 0, 1]


@pytest.mark.parametrize(
    ("table", "cause"),
    [("strct = true", "no key 'strct'"), ('exclude = "a"', "list of strings"), ("=", "line 2")],
)
def test_a_mistyped_setting_is_an_error(run, write, table, cause):
    write(f"[tool.derivations]\n{table}", "pyproject.toml")
    error = run().exception
    assert isinstance(error, dv.InputError)
    assert cause in str(error)


def test_a_github_annotation_is_one_line_whatever_the_name(run, write):
    write(FALSE, "a,b%.md")
    annotation, _ = run(".", "--format", "github").stdout.splitlines()
    assert annotation.startswith(
        "::error title=derivations (refuted),file=a%2Cb%25.md,line=2,endLine=2,col=13,"
    )


def test_in_html_the_text_of_a_document_stays_text(run, write):
    path = write(r"<img src=x> $$a \text{<script>} \foo = b$$ " + FALSE[6:], "<b>.md")
    for page in (run(".", "--format", "html").stdout, dv.check(path)._repr_html_()):
        assert "&lt;b&gt;.md" in page
        assert not any(tag in page for tag in ("<script", "<img", "<b>.md"))


def test_control_characters_do_not_reach_the_terminal(run, write):
    write("\x1b[2J " + FALSE[6:])
    assert "\x1b" not in run("notes.md").stdout


def test_a_report_is_typeset_in_a_notebook_and_plain_elsewhere(write):
    report = dv.check(write(FALSE))
    assert r"$\displaystyle " + to_latex(read("(x + 1)**2").term) in report._repr_html_()
    assert repr(report).endswith(
        "notes.md: 1 step: 0 proved, 1 refuted, 0 suspect, 0 undecided, 0 unread, 0 given"
    )


def test_help_loads_no_solver():
    code = "import sys, derivations.cli, derivations.pytest_plugin\n"
    code += "print({'sympy', 'z3', 'flint'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
