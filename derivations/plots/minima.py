"""Figures of a loss, its risk and its minimisers."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import InputError
from ..kernel import Span, Term, all_of
from ..notation import to_text
from ..risk.analysis import Analysis
from ..risk.branches import Kind
from ..risk.minimizer import Minimizer
from ..risk.setting import Setting, read_setting
from ..search.decision import new_session
from .canvas import LITERAL, guide, label, line_style, panels, shortened
from .scene import (
    Values,
    analysis_of,
    both_weightings,
    completed,
    function_of,
    holds,
    minimizers_at,
    parameters_of,
    value_of,
)

_OF_THE_PAPER = ("zero_one", "exponential", "binomial", "squared")
_REACH = 2.5  # of the scores that are shown, unless a minimiser lies farther out
_STEEP = 100  # times the loss at the score 0
_DOT: dict[str, Any] = {"marker": "o", "clip_on": False, "zorder": 3}
_BAR: dict[str, Any] = {"linewidth": 7, "alpha": 0.3, "solid_capstyle": "butt"}


def losses(*losses: object, **values: object) -> Figure:
    """Each loss against the margin y*F; by default, the four of the paper.

    A loss that is not a function of the margin gets a line for each class.
    """
    settings = [
        each._analysis.setting
        if isinstance(each, Minimizer)
        else read_setting(new_session(), each, "none", (), (-1, 1))
        for each in losses or _OF_THE_PAPER
    ]
    if strangers := sorted(values.keys() - {"prior"}.union(*map(parameters_of, settings))):
        raise InputError(f"none of these losses has a parameter {strangers[0]}")
    lines = []
    for given, setting in zip(losses or _OF_THE_PAPER, settings, strict=True):
        own = completed(setting, {n: v for n, v in values.items() if n in {"prior", *parameters_of(setting)}})
        name = shortened(given if isinstance(given, str) else to_text(setting.loss), 28)
        lines += _margin_lines(setting, own, ", ".join((name, *_stated(own, setting.loss.free))))
    figure, (axes,) = panels()
    for place, (name, margins, heights) in enumerate(lines):
        axes.plot(margins, heights, label=name.strip("_"), **line_style(place))
    _fit_losses(axes, [heights for _, _, heights in lines])
    label(axes, "Losses against the margin", "margin yF", "loss", "upper right")
    return figure


def risk(loss: object, **values: object) -> Figure:
    """The risk against the score, with its minimum: unweighted beside weighted.

    `loss` is a result of `minimize`, or what it takes. Give `eta`, `prior` and parameters by name.
    """
    pair, known = _staged(loss, values)
    figure, axes = panels(columns=2)
    _draw_risks(axes, pair, known)
    _headed(figure, pair[1].setting, known, ("eta", "prior"))
    return figure


def minimizer(loss: object, **values: object) -> Figure:
    """The minimisers against the posterior, unweighted and weighted. Give `prior` and parameters by name."""
    pair, known = _staged(loss, values)
    figure, (axes,) = panels()
    _draw_minimizers(axes, pair, known)
    _headed(figure, pair[1].setting, known, ("prior",))
    return figure


def overview(loss: object, **values: object) -> Figure:
    """The loss for each class, the minimisers and both risks. This is what `minimize --plot` draws."""
    pair, known = _staged(loss, values)
    setting = pair[1].setting
    figure, axes = panels(2, 2)
    scores = _scores(setting, known, _reach(setting, known, 0))
    heights = [_heights(each, scores, known) for each in setting.losses]
    for place, class_label in enumerate(setting.labels):
        axes[0].plot(scores, heights[place], label=f"y = {class_label}", **line_style(place + 2))
    _fit_losses(axes[0], heights)
    label(axes[0], "The loss for each class", "score F", "loss")
    _draw_minimizers(axes[1], pair, known)
    _draw_risks(axes[2:], pair, known)
    _headed(figure, setting, known, ("eta", "prior"))
    return figure


def _staged(loss: object, values: dict[str, object]) -> tuple[tuple[Analysis, Analysis], Values]:
    analysis = analysis_of(loss)
    known = completed(analysis.setting, values)
    return both_weightings(analysis), known


def _stated(values: Values, names: Collection[str]) -> list[str]:
    return [f"{name} = {float(value):g}" for name, value in sorted(values.items()) if name in names]


def _headed(figure: Figure, setting: Setting, values: Values, names: Iterable[str]) -> None:
    stated = ", ".join(_stated(values, {*names, *parameters_of(setting)}))
    width = int(figure.get_figwidth() * 10)
    figure.suptitle(f"L = {shortened(to_text(setting.loss), width)}\n{shortened(stated, width)}", **LITERAL)


def _reach(setting: Setting, values: Values, least: float) -> float:
    """How far out to draw: at least this far, and not so far that a steep loss dwarfs everything."""
    heights, reach = [function_of(each, "F", values) for each in setting.losses], _REACH
    limit = _STEEP * max(1, *(abs(height(0)) for height in heights))
    is_unbounded = setting.domain == Span()
    while (
        is_unbounded
        and reach > least + 1e-9
        and not all(h(s * reach) < limit for h in heights for s in (1, -1))
    ):
        reach *= 0.8
    return max(reach, least)


def _scores(setting: Setting, values: Values, reach: float) -> Any:
    lower, upper = (value_of(end, values) for end in (setting.domain.lower, setting.domain.upper))
    return np.linspace(max(lower, min(-reach, upper - reach)), min(upper, max(reach, lower + reach)), 501)


def _heights(term: Term, scores: Any, values: Values) -> Any:
    return np.array(list(map(function_of(term, "F", values), scores.tolist())))


def _margin_lines(setting: Setting, values: Values, name: str) -> list[tuple[str, Any, Any]]:
    scores = _scores(setting, values, _REACH)
    positive, negative = (_heights(each, scores, values) for each in setting.losses)
    if np.allclose(scores, -scores[::-1]) and np.allclose(positive, negative[::-1], equal_nan=True):
        return [(name, scores, positive)]
    return [(f"{name}, y = 1", scores, positive), (f"{name}, y = {setting.labels[1]}", -scores, negative)]


def _fit_losses(axes: Axes, curves: Sequence[Any]) -> None:
    """A steep loss is cut off, so that it does not flatten the rest."""
    guide(axes, x=0, y=0)
    if finite := [each[np.isfinite(each)] for each in curves if np.isfinite(each).any()]:
        bottom, top = min(each.min() for each in finite), max(each.max() for each in finite)
        middle = max(np.median(each) for each in finite)
        top = min(top, bottom + 4 * (middle - bottom)) if middle > bottom + (top - bottom) / 1000 else top
        if top > bottom:
            axes.set_ylim(bottom - (top - bottom) / 25, top + (top - bottom) / 25)


def _weighting(analysis: Analysis) -> str:
    setting = analysis.setting
    if not setting.is_weighted:
        return "unweighted"
    return f"weight {'1/P(y)' if setting.weight_name == 'balanced' else shortened(setting.weight_name, 24)}"


def _caveat(analysis: Analysis) -> str:
    return " (numeric, not proved)" if analysis.reason else ""


def _draw_risks(panels_: Sequence[Axes], pair: Sequence[Analysis], values: Values) -> None:
    found = [minimizers_at(each, values).stretches for each in pair]
    ends = [abs(end) for stretches in found for ends in stretches for end in ends if math.isfinite(end)]
    scores = _scores(pair[0].setting, values, _reach(pair[0].setting, values, 1.5 * max(ends, default=0)))
    for place, (axes, analysis, stretches) in enumerate(zip(panels_, pair, found, strict=True)):
        heights = _heights(analysis.task.objective, scores, values)
        axes.plot(scores, heights, **line_style(1 - place))
        height = function_of(analysis.task.objective, "F", values)
        for lower, upper in stretches:
            shown = np.clip([lower, upper], scores[0], scores[-1])
            style = _DOT if lower == upper else _BAR
            axes.plot(shown, [height(shown.mean())] * 2, color="black", **style)
        where = " and ".join(_stretch_text(*each) for each in stretches)
        verdict = f"least {where}" if stretches else "no minimum"
        guide(axes, x=0)
        title = f"The risk, {_weighting(analysis)}\n{shortened(verdict, 48)}{_caveat(analysis)}"
        label(axes, title, "score F", "risk")


def _stretch_text(lower: float, upper: float) -> str:
    start, end = (f"{round(each, 12) + 0.0:.3g}" for each in (lower, upper))
    if lower == upper:
        return f"at F = {start}"
    if math.isinf(lower):
        return "for every F" if math.isinf(upper) else f"below F = {end}"
    return f"above F = {start}" if math.isinf(upper) else f"between F = {start} and {end}"


def _posteriors(analysis: Analysis, values: Values) -> list[Fraction]:
    """Fewer where each needs a search, and always the usual places of a tie."""
    count = 20 if analysis.reason else 50 if analysis.kind == Kind.IMPLICIT else 400
    points = {Fraction(step, count) for step in range(1, count)} | {Fraction(1, 100), Fraction(99, 100)}
    assumed = all_of(*analysis.setting.assumptions)
    return [eta for eta in sorted(points | {values["prior"]}) if holds(assumed, {**values, "eta": eta})]


def _draw_minimizers(axes: Axes, pair: Sequence[Analysis], values: Values) -> None:
    tables = [
        [(eta, minimizers_at(a, {**values, "eta": eta})) for eta in _posteriors(a, values)] for a in pair
    ]
    sizes = [abs(end) for table in tables for _, found in table for ends in found.stretches for end in ends]
    reach = 1.3 * (float(np.quantile([size for size in sizes if size < math.inf] or [0], 0.95)) or 1)
    for place, (analysis, table) in enumerate(zip(pair, tables, strict=True)):
        style, hatch = line_style(1 - place), ("\\\\\\", "///")[place]
        band = {"facecolor": "none", "edgecolor": style["color"], "hatch": hatch, "linewidth": 0}
        has_band = False
        for _, run in groupby(table, key=lambda row: (row[1].case, len(row[1].stretches))):
            posteriors, found = zip(*run, strict=True)
            places = list(map(float, posteriors))
            for stretch in zip(*(each.stretches for each in found), strict=True):
                lower, upper = np.array(stretch).T
                bounds = np.clip([lower, upper], -2 * reach, 2 * reach)
                if (lower == upper).all():
                    axes.plot(places, lower, **style)
                elif len(places) == 1:
                    axes.plot(places * 2, bounds.ravel(), **style)
                else:
                    has_band = True
                    axes.fill_between(places, bounds[0], bounds[1], **band)
        name = _weighting(analysis) + _caveat(analysis)
        name += ": no minimum" * (analysis.kind == Kind.UNATTAINED)
        if has_band:
            axes.fill_between([], [], label=name, **band)
        else:
            axes.plot([], [], label=name, **style)
    axes.axvline(float(values["prior"]), color="black", linestyle=":", linewidth=1, label="the prior")
    guide(axes, x=0.5, y=0)
    floor = min(value_of(pair[0].setting.domain.lower, values), 0) - reach / 20
    axes.set(xlim=(0, 1), ylim=(max(-reach, floor), reach))
    label(axes, "The minimiser", "posterior eta = P(y=1|x)", "score F", "lower right")
