import math
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from typer.testing import CliRunner

import derivations as dv
from derivations import plots
from derivations.cli import app


def labelled(axes):
    names = [text.get_text() for text in axes.get_legend().get_texts()]
    return dict(zip(names, axes.get_legend_handles_labels()[0], strict=True))


def curves(axes):
    return [line for line in axes.lines if len(line.get_xdata()) > 2]


def test_the_papers_losses_are_drawn_against_the_margin_and_differ_without_colour():
    lines = labelled(plots.losses().axes[0])
    margins = lines["squared"].get_xdata()
    assert_allclose(lines["zero_one"].get_ydata(), margins <= 0)
    assert_allclose(lines["exponential"].get_ydata(), np.exp(-margins))
    assert_allclose(lines["binomial"].get_ydata(), np.log1p(np.exp(-2 * margins)))
    assert_allclose(lines["squared"].get_ydata(), (1 - margins) ** 2, atol=1e-12)
    assert len({str(line._unscaled_dash_pattern) for line in lines.values()}) == 4


def test_a_loss_that_is_not_a_function_of_the_margin_has_a_line_for_each_class():
    lines = labelled(plots.losses("pinball", tau=0.25).axes[0])
    assert {name: line.get_ydata().max() for name, line in lines.items()} == {
        "pinball, tau = 0.25, y = 1": 1.5 * 0.75,
        "pinball, tau = 0.25, y = -1": 3.5 * 0.75,
    }


def test_each_risk_has_its_mark_at_its_lowest_point():
    figure = plots.risk("exponential", eta=0.3, prior=0.1)
    for axes, odds in zip(figure.axes, (3 / 7, 27 / 7), strict=True):
        curve, mark = axes.lines[:2]
        assert mark.get_xdata()[0] == pytest.approx(math.log(odds) / 2)
        assert mark.get_ydata()[0] == pytest.approx(curve.get_ydata().min(), rel=1e-4)
    assert [axes.get_title().splitlines()[0] for axes in figure.axes] == [
        "The risk, unweighted",
        "The risk, weight 1/P(y)",
    ]


@pytest.mark.parametrize(
    ("loss", "texts"),
    [
        ("zero_one", ["least below F = 0", "least above F = 0"]),
        ("sigmoid", ["no minimum", "no minimum"]),
    ],
)
def test_a_risk_without_a_single_minimiser_says_so(loss, texts):
    assert [axes.get_title().splitlines()[1] for axes in plots.risk(loss).axes] == texts


def test_an_unproved_minimum_is_marked_as_numeric():
    figure = plots.risk("(y - F)**2/50 + cos(3*F)")
    assert figure.axes[1].get_title().endswith("(numeric, not proved)")
    curve, mark = figure.axes[1].lines[:2]
    assert mark.get_ydata()[0] == pytest.approx(curve.get_ydata().min(), rel=1e-3)


def test_the_weight_moves_the_minimisers_zero_from_one_half_to_the_prior():
    plain, weighted = curves(plots.minimizer(dv.minimize("squared"), prior=0.2).axes[0])
    eta = np.array(plain.get_xdata())
    assert_allclose(plain.get_ydata(), 2 * eta - 1, atol=1e-12)
    assert_allclose(weighted.get_ydata(), (eta - 0.2) / (eta + 0.2 - 0.4 * eta), atol=1e-12)


def test_values_that_are_not_given_meet_the_assumptions_and_are_stated():
    result = dv.minimize("(a*y - F)**2", "balanced", ["a = 3", "prior = 3/4"])
    assert plots.risk(result).get_suptitle().endswith("a = 3, eta = 0.3, prior = 0.75")


def test_a_bounded_score_is_drawn_inside_its_bounds():
    result = dv.minimize("-y*log(F) - (1 - y)*log(1 - F)", assume="0 < F < 1", labels=(0, 1))
    scores = plots.risk(result).axes[0].lines[0].get_xdata()
    assert (scores.min(), scores.max()) == (0, 1)


def test_a_steep_loss_is_drawn_near_its_minimum():
    curve, mark = plots.risk("exp(-1000*y*F)").axes[0].lines[:2]
    assert curve.get_xdata().min() < mark.get_xdata()[0] < 0
    assert curve.get_ydata().max() < 100


def test_the_numeric_minimum_follows_the_repair_while_the_printed_line_is_flat():
    lines = labelled(plots.theorem_2(prior=0.2).axes[0])
    assert_allclose(lines["as printed: refuted"].get_ydata(), math.log(2))
    eta, found = lines["minimum of the risk, by numeric search"].get_data()
    assert_allclose(np.interp(eta, *lines["repaired: proved"].get_data()), found, atol=1e-9)


@pytest.mark.parametrize(("means", "prior"), [((-1, 1), 0.5), ((3, 0), 0.1)])
def test_the_boundary_is_where_the_densities_cross_and_the_error_is_the_shaded_area(means, prior):
    axes = plots.gaussians(*means, 1.2, prior=prior).axes[0]
    first, second, boundary = axes.lines
    crossing = [np.interp(boundary.get_xdata()[0], *each.get_data()) for each in (first, second)]
    assert crossing[0] == pytest.approx(crossing[1])
    x, y = axes.collections[0].get_paths()[0].vertices.T
    area = abs(np.dot(x, np.roll(y, 1)) - np.dot(y, np.roll(x, 1))) / 2
    assert float(list(labelled(axes))[-1].split()[-1]) == pytest.approx(area, rel=2e-3)


def test_a_users_dollars_stay_text():
    figure = plots.losses(r"$\exp(-yF)$")
    (text,) = figure.axes[0].get_legend().get_texts()
    assert (text.get_text(), text.get_parse_math()) == (r"$\exp(-yF)$", False)
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.risk("squared", eta=2), "eta < 1 is assumed, but eta = 2"),
        (lambda: plots.minimizer("squared", tau=1), "no parameter tau"),
        (lambda: plots.losses("hinge", tau=1), "none of these losses has a parameter tau"),
        (lambda: plots.theorem_2(prior=0), "strictly between 0 and 1"),
        (lambda: plots.gaussians(1, 1), "must differ"),
        (lambda: plots.gaussians(sigma=0), "sigma must be positive"),
    ],
)
def test_bad_values_are_refused_with_the_cause(draw, cause):
    with pytest.raises(dv.InputError, match=cause):
        draw()


def test_the_command_writes_the_picture_and_prints_the_same_text(tmp_path):
    arguments = ["minimize", "squared", "--weight", "balanced"]
    result = CliRunner().invoke(app, [*arguments, "--plot", str(tmp_path / "squared.svg")])
    assert (result.exit_code, result.output) == (0, CliRunner().invoke(app, arguments).output)
    assert "The risk, weight 1/P(y)" in (tmp_path / "squared.svg").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--plot", "risk.txt"], "must end in .png"),
        (["--plot", "nowhere/risk.png"], "there is no folder nowhere"),
        (["--plot", "folder.png"], "cannot write folder.png"),
        (["--plot", "risk.png", "--classes", "4"], "draws the simplex of three"),
    ],
)
def test_the_command_refuses_a_plot_that_it_cannot_make(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.png").mkdir()
    error = CliRunner().invoke(app, ["minimize", "squared", *options]).exception
    assert isinstance(error, dv.InputError)
    assert cause in str(error)


def test_without_matplotlib_the_command_gives_the_install_command(tmp_path):
    code = "import sys; sys.modules['matplotlib'] = None; from derivations.cli import main; main()"
    command = [sys.executable, "-c", code, "minimize", "squared", "--plot", str(tmp_path / "risk.png")]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("error: matplotlib is not installed")
    assert 'pip install ".[plot]"' in result.stderr


def test_the_regret_bound_is_drawn_for_each_loss():
    lines = labelled(plots.regret("squared", "max(0, 2 - y*F)").axes[0])
    thetas = lines["squared"].get_xdata()
    assert_allclose(lines["squared"].get_ydata(), thetas**2)
    assert_allclose(lines["max(0, 2 - y*F)"].get_ydata(), 2 * thetas)
    with pytest.raises(dv.InputError, match="no regret bound"):
        plots.regret("pinball")


def test_the_simplex_shows_a_tie_where_no_class_has_a_majority():
    cells = plots.simplex("one_vs_all_hinge").axes[0].collections[0].get_array()
    assert np.bincount(cells.astype(int)).tolist() == [len(cells) // 4] * 4


def test_each_functional_is_marked_among_the_outcomes():
    lines = labelled(plots.functionals("squared", "pinball", values=[1, 2, 9], tau=0.5).axes[0])
    places = {name: line.get_xdata()[0] for name, line in lines.items()}
    assert places == {"squared: the mean": 4, "pinball, tau = 0.5: the tau-quantile": 2}
