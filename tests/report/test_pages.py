"""Results as LaTeX and HTML: they compile, and users' text stays text."""

import pytest

import derivations as dv
from derivations.report.latex import document

HOSTILE = r"<script>alert(1)</script> $x$ \input{/etc/passwd} 100% a_b & #1 {é} λ ^~"


@pytest.fixture(scope="module")
def hostile():
    return dv.Theorem(
        HOSTILE, steps=[dv.Line("a_b + 1 > a_b", HOSTILE), dv.Misprint("a = 2*a", HOSTILE)]
    ).verify()


def test_users_text_stays_text_in_html(hostile):
    for page in (hostile._repr_html_(), hostile.steps[0]._repr_html_()):
        assert "<script>" not in page
        assert "&lt;script&gt;" in page
        assert "$x$" not in page


def test_users_text_stays_text_in_latex(hostile, pdflatex):
    assert r"\input" not in hostile.to_latex()
    assert pdflatex(document([hostile.to_latex()])).exists()


def test_every_kind_of_result_compiles(pdflatex):
    losses = ("hinge", "focal", "zero_one", "sigmoid", "F**2/10 - sin(3*y*F)")
    results = [dv.minimize(loss, "balanced") for loss in losses]
    results += [dv.measure("Z"), dv.loss_for("Z"), dv.bayes_rule(3, weight="balanced")]
    assert pdflatex(document(each.to_latex() for each in results)).exists()


def test_each_result_shows_its_status_in_a_notebook_and_in_plain_text():
    shown = [
        dv.prove("sqrt(x**2) = x"),
        dv.measure("d"),
        dv.measure("d").properties,
        dv.minimize("hinge", "balanced"),
    ]
    for result in shown:
        assert "refuted" in result._repr_html_()
        assert "refuted" in repr(result)
