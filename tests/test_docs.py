"""The examples in the README, the docs and the docstrings run, and show what they say."""

import doctest
import importlib
import re
import runpy
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import derivations

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PACKAGE = Path(derivations.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def fences(page, language):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if fences(page, language)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_sessions_show_their_real_output(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(fences(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_show_their_real_output(page, cli):
    for session in fences(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session):
            program, *arguments = shlex.split(command)
            if program == "cat":  # this shows a file that later commands read
                Path(*arguments).write_text(shown, encoding="utf-8")
                continue
            run = cli(*arguments)
            assert doctest.OutputChecker().check_output(shown, run.out + run.err, FLAGS), run.out + run.err


@pytest.mark.parametrize("page", pages_with("python"))
def test_example_test_files_pass(page):
    for source in fences(page, "python"):
        Path("example.py").write_text(source, encoding="utf-8")
        for name, value in runpy.run_path("example.py").items():
            if isinstance(value, derivations.Theorem):
                assert value.verify().status == "proved"
            elif name.startswith("test_"):
                value()


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstrings_show_their_real_output(module):
    assert doctest.testmod(importlib.import_module(module), optionflags=FLAGS).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
