"""`derivations measure`."""

import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["d"], 0, "c(H,E) is not c(E,H)"),
        (["gaifman"], 1, "it is not negative"),
        (["l", "--compare", "f"], 0, "same order"),
        (["d", "--compare", "r"], 1, "order two tables differently"),
        (["r", "--loss"], 0, "The round trip"),
        (["s", "--loss"], 1, "also needs P(E)"),
        (["eta - prior + log(eta/prior)", "--loss"], 3, "no loss was found"),
    ],
)
def test_the_exit_status_is_that_of_the_question(cli, arguments, status, text):
    run = cli("measure", *arguments)
    assert run.status == status
    assert text in run.out
    assert isinstance(json.loads(cli("measure", *arguments, "--format", "json").out), dict)


@pytest.mark.parametrize("arguments", [["d"], ["d", "--compare", "r"], ["s", "--loss"]])
def test_the_latex_compiles(cli, pdflatex, arguments):
    assert pdflatex(cli("measure", *arguments, "--format", "latex").out).exists()


def test_two_questions_at_once_exit_2(cli):
    assert cli("measure", "d", "--loss", "--compare", "r").status == 2
