"""Figures of the two sources: the misprint in the paper, and the example in the slides."""

from __future__ import annotations

import math
from fractions import Fraction
from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure

from .. import theorems
from ..errors import InputError
from ..kernel import Term, log
from ..notation import read_formula
from ..proving.steps import Step
from ..risk import numeric_minimum
from ..risk.values import exact
from ..theorems.theorem_2 import risk
from .canvas import ORANGE, RED, guide, label, line_style, panels
from .scene import function_of


def _probability(name: str, value: object) -> Fraction:
    number = exact(name, value)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return number


def _score(step: Step) -> Term:
    """F, from a line that concludes with exp(2*F) = ..."""
    conclusion = read_formula(step.formula).term.args[1]
    return log(conclusion.args[1]) / 2


def theorem_2(prior: object = 0.2) -> Figure:
    """The score that the proof of Theorem 2 prints, the verifier's repair, and the risk's numeric minimum."""
    share = _probability("prior", prior)

    def distribution(eta: Fraction) -> dict[str, Fraction]:
        return {"P(y=1)": share, "P(y=-1)": 1 - share, "P(y=1|x)": eta, "P(y=-1|x)": 1 - eta}

    def least(eta: Fraction) -> float:
        numbers = {name: numeric_minimum.number(value) for name, value in distribution(eta).items()}
        return float(
            numeric_minimum.lowest(numeric_minimum.along(numeric_minimum.compiled(risk), "F", numbers)).place
        )

    printed = next(step for step in theorems.load("theorem-2").verify().steps if step.misprint)
    figure, (axes,) = panels()
    posteriors = [Fraction(step, 200) for step in range(2, 199)]
    for place, (name, step) in enumerate((("repaired", printed.repair), ("as printed", printed))):
        if step is not None:
            score = _score(step)
            heights = [function_of(score, "F", distribution(eta))(0) for eta in posteriors]
            axes.plot(
                np.array(posteriors, float), heights, label=f"{name}: {step.status}", **line_style(place)
            )
    dots = [Fraction(step, 10) for step in range(1, 10)]
    name = "minimum of the risk, by numeric search"
    axes.plot(np.array(dots, float), list(map(least, dots)), "o", color="black", fillstyle="none", label=name)
    guide(axes, y=0)
    axes.set_xlim(0, 1)
    title = f"The last lines of the proof of Theorem 2, at P(y=1) = {float(share):g}"
    title += f"\nRepair: {printed.repair.reason}" if printed.repair else ""
    label(axes, title, "posterior P(y=1|x)", "score F", "upper left")
    return figure


def gaussians(mu_1: object = -1, mu_2: object = 1, sigma: object = 1, *, prior: object = 0.5) -> Figure:
    """Normal densities about mu_1 (y = 0) and mu_2 (y = 1), with the Bayes boundary and the Bayes error."""
    first, second, spread = (
        float(exact(*each)) for each in (("mu_1", mu_1), ("mu_2", mu_2), ("sigma", sigma))
    )
    share = float(_probability("prior", prior))
    if spread <= 0:
        raise InputError(f"sigma must be positive, not {sigma}")
    if first == second:
        raise InputError("mu_1 and mu_2 must differ, or there is no boundary")
    boundary = (first + second) / 2 + spread**2 * math.log((1 - share) / share) / (second - first)
    classes = [(1 - share, NormalDist(first, spread)), (share, NormalDist(second, spread))]
    (left_share, left), (right_share, right) = classes if first < second else classes[::-1]
    error = left_share * (1 - left.cdf(boundary)) + right_share * right.cdf(boundary)
    ends = min(first, second, boundary) - 3.5 * spread, max(first, second, boundary) + 3.5 * spread
    around = np.linspace(-4, 4, 161) * spread
    places = np.unique([*np.linspace(*ends, 201), *(first + around), *(second + around), boundary])
    heights = [np.array([weight * each.pdf(x) for x in places]) for weight, each in classes]
    figure, (axes,) = panels()
    for place, style in enumerate((line_style(3), line_style(0))):
        axes.plot(places, heights[place], label=f"P(y={place}) p(x|y={place})", **style)
    axes.axvline(
        boundary, color=ORANGE, linewidth=2, linestyle="--", label=f"boundary x = {boundary + 0.0:.3g}"
    )
    shading = {"facecolor": (RED, 0.25), "edgecolor": RED, "hatch": "///", "linewidth": 0}
    axes.fill_between(places, np.minimum(*heights), label=f"Bayes error {error:.4g}", **shading)  # type: ignore[arg-type]
    axes.set(xlim=ends, ylim=(0, 1.35 * np.max(heights)))
    label(axes, "Two Gaussians and the Bayes classifier", "x", "joint density", "upper right")
    return figure
