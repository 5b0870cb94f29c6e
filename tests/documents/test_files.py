"""Containers, macros, encodings and limits."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import derivations as dv
from derivations.documents.files.sources import MAX_FILE_BYTES

TRUE, FALSE = "(a+b)^2 = a^2 + 2ab + b^2", "(a+b)^2 = a^2 + 3ab + b^2"


@pytest.mark.parametrize(
    "template",
    [
        "$@$", "$$@$$", r"\[@\]", r"\(@\)", "```math\n@\n```", "```{math}\n:label: one\n\n@\n```",
        "{math}`@`",
        "$$\n@\n$$ {#eq-one}", "> $$\n> @\n> $$", "\\begin{equation}\n@\n\\end{equation}",
        "````{prf:theorem}\n$$@$$\n````", "- item\n\n  $$@$$",
    ],
)  # fmt: skip
def test_markdown_formulas_are_found(statuses, template):
    assert statuses(template.replace("@", FALSE), "a.qmd") == ["refuted"]


@pytest.mark.parametrize(
    "template",
    [
        "`$@$`",
        "```python\n$$@$$\n```",
        "text\n\n    $$@$$",
        "<!-- $$@$$ -->",
        r"\$@\$",
        "---\ntitle: $@$\n---\n",
    ],
)
def test_code_and_comments_in_markdown_are_not_formulas(statuses, template):
    assert statuses(template.replace("@", FALSE)) == []


@pytest.mark.parametrize(
    "template", ["% $@$", r"\begin{verbatim}$@$\end{verbatim}", r"\iffalse $@$ \fi", r"\verb|$@$|"]
)
def test_code_and_comments_in_latex_are_not_formulas(statuses, template):
    assert statuses(template.replace("@", FALSE), "a.tex") == []


def test_a_notebook_has_its_markdown_cells_checked(steps):
    cells = [
        ("code", f"# $${FALSE}$$"),
        ("markdown", "Let $u = a + b$."),
        ("markdown", "Then\n$$u^2 - a^2 = b^2 + ab$$"),
    ]
    notebook = {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    found = steps(json.dumps(notebook), "a.ipynb")
    assert [(step.cell, step.line, step.status) for step in found] == [(2, 1, "given"), (3, 2, "refuted")]


def test_macros_are_expanded_and_blamed_where_they_are_called(steps):
    text = r"""\newcommand{\sq}[2][2]{\left(#2\right)^{#1}}
\def\half#1{\frac{#1}{2}}
\DeclareMathOperator{\Exp}{exp}
\[ \sq{\half x} = \sq[3]{\half x} / \half{x} % a comment
 = \sq{x} \Exp(0) \]"""
    found = steps(text, "a.tex")
    assert [(step.line, step.column, step.status) for step in found] == [(4, 19, "proved"), (5, 4, "refuted")]


def test_a_slide_is_read_as_it_looks_after_its_last_overlay(statuses):
    assert statuses(r"\[ (a+b)^2 = a^2 + \only<1>{?}\only<2->{2ab} + \alert<2>{b^2} \]", "a.tex") == [
        "proved"
    ]


def test_an_input_file_gives_macros_and_steps_with_its_own_name(write):
    write(r"\newcommand{\s}{(a+b)}", "macros.tex")
    write("\n\\[\\s^2 = a^2 + b^2\\]", "parts/one.tex")
    report = dv.check(write(r"\input{macros} \include{parts/one} \input{absent}", "main.tex"))
    assert [(step.path.name, step.line, step.status) for step in report.steps] == [("one.tex", 2, "refuted")]
    assert len(report.warnings) == 1
    assert "'absent' was not found" in report.warnings[0]


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(steps, name, encoding, newline):
    text = f"Café.\n\n$${TRUE}$$\n\nNaïf\n$$(a+b)^2 = a^2 + b^2 + a \\cdot b$$".replace("\n", newline)
    found = steps(text.encode(encoding), name)
    assert [(step.line, step.column, step.status) for step in found] == [
        (3, 13, "proved"),
        (6, 13, "refuted"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", r"\def\a{\a\a} $\a$", "loop"),
        ("a.md", r"$\newcommand{\a}{x\a} \a$", "loop"),
        ("a.tex", r"\input{a}", "loop"),
        ("a.tex", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"),
        ("a.md", "x" * (MAX_FILE_BYTES + 1), "limit of 2,000,000 bytes"),
        ("a.ipynb", "{", "must be JSON"),
        ("a.ipynb", "[1]", "not a notebook"),
        ("a.pdf", "", "only .tex"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_gets_a_clear_message(steps, name, content, cause):
    with pytest.raises(dv.InputError, match=cause):
        steps(content, name)


def test_a_formula_after_many_blank_lines_keeps_its_line(steps):
    assert [step.line for step in steps("\n" * 100_000 + f"$${TRUE}$$", "a.tex")] == [100_001]


def test_a_missing_file_and_a_wrong_argument_are_input_errors(tmp_path):
    with pytest.raises(dv.InputError, match="no such file"):
        dv.check(tmp_path / "a.tex")
    with pytest.raises(dv.InputError, match="not a list"):
        dv.check(["a.tex"])


@pytest.mark.parametrize(
    "formula",
    ["(" * 2000 + "x" + ")" * 2000, "x+" * 5000 + "x", r"\frac{1}{" * 400 + "x" + "}" * 400],
    ids=len,
)
def test_a_huge_formula_is_unread(statuses, formula):
    assert statuses(f"$${formula} = x$$") == ["unread"]


@pytest.mark.parametrize(
    "formula", ["9^{9^{9^9}} = 1", "(10^{9})! = 2", r"\sum_{k=1}^{10^{30}} k^k = 3", "1/0 = 2/0"]
)
def test_a_huge_or_undefined_number_is_not_proved(statuses, formula):
    assert "proved" not in statuses(f"$${formula}$$")


SYMBOLS = r"""x y f p E P d e 0 1 2.5 + - = < \le := ( ) [ ] { } ^ _ | , . ' ! & \\ $ $$ % # \{ \} <!-- -->"""
COMMANDS = r"""\frac \sqrt \sum \int \lim \to \infty \partial \log \hat \mathbf \text \left \right \in \dots
\begin{cases} \end{cases} \begin{align} \end{align} \def \newcommand \input \overset \underbrace \over \only
\iff \arg\min \pm \quad \mid ``` let where"""
PIECES = SYMBOLS.split() + COMMANDS.split()


@settings(max_examples=250, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join), min_size=2, max_size=3),
    st.sampled_from(["a.md", "a.tex"]),
)
def test_any_text_gives_steps_within_the_file_or_an_input_error(steps, members, name):
    text = f"$$ {' = '.join(members)} $$"
    try:
        found = steps(text, name)
    except dv.InputError as error:
        assert name in str(error)
    else:
        assert all(step.line == 1 and 1 <= step.column <= len(text) for step in found)
