"""The notebooks run from top to bottom, and are stored so that they can be read without running."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def statuses(notebook):
    shown = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs_of(notebook))
    return set(re.findall(r"(?m)^\W*(?:Verdict )?(proved|refuted|caught|undecided)\b", "\n".join(shown)))


def test_all_notebooks_are_found():
    assert [path.name[0] for path in NOTEBOOKS] == list("12345678")


@each_notebook
def test_a_notebook_runs_without_warnings_and_reaches_the_stored_kinds_of_verdict(
    path, tmp_path, monkeypatch
):
    # With no kernel of the user's in sight, "python3" is the interpreter that runs the tests.
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    stored = statuses(notebook)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert [each.text for each in outputs_of(notebook) if "Warning" in each.get("text", "")] == []
    assert statuses(notebook) == stored
    assert "proved" in stored
    assert "undecided" not in stored


@each_notebook
def test_a_notebook_is_stored_with_its_outputs_and_nothing_about_the_computer(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    pictures = [
        each.data.pop("image/png") for each in outputs_of(notebook) if "image/png" in each.get("data", ())
    ]
    assert pictures
    assert not re.search(r"/(tmp|home|Users|usr|root|work)/|site-packages|https?://", json.dumps(notebook))
    for target in re.findall(r"\]\(([^)]+\.(?:ipynb|md))\)", json.dumps(notebook)):
        assert (path.parent / target).exists()
