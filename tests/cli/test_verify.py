"""`derivations verify`."""

import json

from derivations import Theorem
from derivations.symbols import l
from derivations.theorems import NAMES, theorem_2


def test_the_whole_library_is_proved_and_its_misprints_caught(cli):
    status, out, _ = cli("verify")
    assert status == 0
    assert [line.split()[1] for line in out.splitlines() if line.startswith("proved")] == list(NAMES)
    assert out.count("repair, proved: ") == 4
    assert "undecided" not in out
    assert "provided" not in out


def test_a_changed_theorem_exits_1_and_shows_the_step(cli, monkeypatch):
    monkeypatch.setattr(theorem_2, "theorem", Theorem("Changed", risk=theorem_2.risk, minimizer=l))
    status, out, _ = cli("verify", "theorem-2")
    assert status == 1
    assert "Compare with the stated result" in out


def test_an_undecided_theorem_exits_3(cli, monkeypatch):
    monkeypatch.setattr(theorem_2, "theorem", Theorem("Hard", risk="F**2 + sin(7*F)"))
    assert cli("verify", "theorem-2").status == 3


def test_steps_show_the_derivation(cli):
    status, out, _ = cli("verify", "Theorem_4", "--steps")
    assert status == 0
    assert "Differentiate" in out
    assert "Rewrite by Bayes' rule" in out


def test_json_has_each_step_with_its_verdict(cli):
    (theorem,) = json.loads(cli("verify", "margin-form", "--format", "json").out)["theorems"]
    assert (theorem["name"], theorem["status"]) == ("margin-form", "proved")
    assert theorem["steps"][-1]["verdict"]["counterexample"]["f"] == "0"


def test_the_latex_of_the_whole_library_compiles(cli, pdflatex):
    assert pdflatex(cli("verify", "--format", "latex").out).exists()


def test_an_unknown_name_exits_2_with_near_matches(cli):
    status, out, err = cli("verify", "theorem2x")
    assert (status, out) == (2, "")
    assert "did you mean theorem-2" in err
