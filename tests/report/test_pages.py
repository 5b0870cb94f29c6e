"""Results as LaTeX and HTML: they compile, and users' text stays text."""

import re
from math import comb

import pytest
from markdown_it import MarkdownIt

import derivations as dv
from derivations.notation import read, to_text
from derivations.report.formulas import inline
from derivations.report.latex import document
from derivations.search.tidy import without_units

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
        dv.minimize("hinge", "balanced").properties,
    ]
    for result in shown:
        assert "refuted" in result._repr_html_()
        assert "refuted" in repr(result)


@pytest.mark.parametrize(
    "words",
    [
        ["prove", "Sum(r**k, (k, 1, oo)) = 1/(1 - r)", "--assume", "0 < r < 1"],
        ["minimize", "squared"],
        ["measure", "d", "--compare", "r"],
    ],
)
def test_a_fragment_is_the_document_without_its_preamble(cli, pdflatex, words):
    whole, fragment = (cli(*words, "--format", each).out for each in ("latex", "latex-fragment"))
    assert r"\documentclass" not in fragment
    assert whole == document([fragment.rstrip()]) + "\n"
    assert pdflatex(whole).exists()


def test_long_formulas_are_broken_to_fit_the_page(pdflatex):
    expanded = " + ".join(f"{comb(14, k)}*a**{k}*b**{14 - k}" for k in range(15))
    many = ", ".join(f"a**{k} + b**{k}" for k in range(2, 20))
    results = [
        dv.prove(f"(a + b)**14 = {expanded}"),
        dv.prove(f"g({many}) = g({many})"),
        dv.bayes_rule(4, weight="balanced"),
    ]
    log = (
        pdflatex(document(each.to_latex() for each in results))
        .with_suffix(".log")
        .read_text(errors="replace")
    )
    assert "Overfull" not in log


def test_a_steps_own_assumption_stays_in_that_steps_sentence():
    steps = [dv.Line("sqrt(a**2) = a", "First", assume="a > 0"), dv.Line("b + b = 2*b", "Second")]
    assert "First, assuming $a > 0$:\n\\[" in dv.Theorem("T", steps=steps).verify().to_latex()


def test_what_steps_share_is_said_once():
    steps = [dv.Line(each, "Clearly", assume=["a > 0", "b > 0"]) for each in ("a*b > 0", "a + b > 0")]
    steps.append(dv.Line("a/b > 0", "Also", assume=["a > 0", "b > 0"]))
    latex = dv.Theorem("T", steps=steps).verify().to_latex()
    assert (latex.count("Clearly"), latex.count("$a > 0$")) == (1, 1)
    assert "Also, under the same assumptions:" in latex
    assert dv.minimize("zero_one").to_latex().count("is flat for") == 1


@pytest.mark.parametrize(
    ("claim", "latex"),
    [
        ("-2*a/b = c", r"-\frac{2 a}{b} = c"),
        ("c - (-a/b) = 0", r"c - \left(-\frac{a}{b}\right) = 0"),
        ("(-a/b)**2 = c", r"\left(-\frac{a}{b}\right)^{2} = c"),
        ("(-a + b)/c = 0", r"\frac{-a + b}{c} = 0"),
        ("diff(x, x) = 1", r"\frac{d x}{dx} = 1"),
        ("0 < t and t < 1 and u > 0", r"0 < t < 1 \text{ and } u > 0"),
        ("P(y=1 & x) > 0", r"P(y = 1, x) > 0"),
        ("P(H & ~E) > 0", r"P(H \cap \neg E) > 0"),
    ],
)
def test_a_formula_is_set_as_a_paper_sets_it(claim, latex):
    assert inline(read(claim).term) == latex


def test_a_derivative_keeps_the_weights_of_the_risk_in_front():
    slope = r"R'(F) = -\frac{\eta}{\pi_{+}} \exp(-F) + \frac{1 - \eta}{1 - \pi_{+}} \exp(F)"
    assert slope in dv.minimize("exponential", "balanced").to_latex()
    assert "1*" not in " ".join(each.formula for each in dv.minimize("(2 + y)*(y - F)**2").steps)


def test_a_minimiser_and_its_link_are_written_as_a_person_would():
    found = dv.minimize("sqrt(1 + F**2) - y*F", "balanced").to_dict()
    assert found["expr"].startswith("(eta - prior)/")
    link = "prior*(F + 1)/(prior*(F + 1) + (1 - prior)*(1 - F))"
    assert dv.minimize("squared", "balanced").to_dict()["inverse_link"] == link


def test_a_risk_has_each_class_weight_worked_out():
    page = repr(dv.minimize("exponential", "Piecewise((c, y = 1), (1 - c, True))", "0 < c < 1"))
    assert "R(F) = eta*c*exp(-F) + (1 - eta)*(1 - c)*exp(F)" in page


def test_a_power_is_not_written_as_the_exponential_of_a_logarithm():
    found = dv.minimize("Piecewise((F**(-q), y = 1), (q*F, True))", assume=["q > 0", "F > 0"]).to_dict()
    assert found["status"] == "proved"
    assert "exp(" not in found["expr"] + found["steps"][0]["formula"]


@pytest.mark.parametrize(
    ("written", "neat"),
    [
        ("exp(-1*F)", "exp(-F)"),
        ("-(-1)*a*b", "a*b"),
        ("(0 - F)**2", "(-F)**2"),
        ("1 - 1*F", "1 - F"),
        ("0*log(F)",) * 2,
    ],
)
def test_the_units_that_a_label_leaves_are_dropped(written, neat):
    assert to_text(without_units(read(written).term)) == neat


def test_a_property_that_fails_is_denied_in_words():
    latex = dv.minimize("sigmoid").to_latex()
    assert "The loss is not convex: " in latex
    assert r"If $\eta = \frac{1}{2}$, every score is a minimiser." in latex


def test_a_verdict_has_no_formula_in_plain_text():
    for claim, assume in [
        ("Var(X + Y) = Var(X) + Var(Y)", []),
        ("Sum(p[i], (i, 1, n)) > 2**-30", ["p[i] > 0"]),
    ]:
        words = re.sub(r"(?s)\\\[.*?\\\]|\$.*?\$", "", dv.prove(claim, assume).to_latex())
        assert not re.search(r"[\d/*\[]|\b[XYpi]\b|textgreater", words), words


@pytest.fixture
def shell():
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    yield InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    InteractiveShell.clear_instance()


def test_a_notebook_gets_text_html_and_markdown(shell):
    for result in (dv.prove("x/2 + x/2 = x"), dv.minimize("squared"), dv.measure("f").properties):
        bundle, _ = shell.display_formatter.format(result)
        assert set(bundle) == {"text/plain", "text/html", "text/markdown"}
        assert all("proved" in each for each in bundle.values())
    assert "$$\n\\frac{x}{2} + \\frac{x}{2} = x.\n$$" in dv.prove("x/2 + x/2 = x")._repr_markdown_()


def test_a_front_end_that_leaves_formulas_in_html_raw_gets_markdown_alone(shell):
    shell.user_ns["__vsc_ipynb_file__"] = "notes.ipynb"
    bundle, _ = shell.display_formatter.format(dv.prove("x/2 + x/2 = x"))
    assert set(bundle) == {"text/plain", "text/markdown"}


def test_users_text_stays_text_in_markdown(hostile):
    rendered = MarkdownIt("commonmark").render(hostile._repr_markdown_())
    assert "&lt;script&gt;" in rendered
    assert "<script>" not in rendered
    assert "$x$" not in rendered


def test_a_repaired_result_is_stated_and_not_compared_with_itself():
    wrong = dv.Theorem("T", risk="(2*F - a)**2", minimizer="a").verify()
    assert wrong.steps[-1].repair.formula == "F = a/2"
