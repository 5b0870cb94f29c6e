"""The figure of a loss for three classes, on the simplex of their posteriors."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.tri import Triangulation

from ..errors import InputError
from ..notation import to_text
from ..risk.classes.instances import Instance, given_instance, trial_instances
from ..risk.classes.minimizer import ClassMinimizer
from ..risk.classes.numeric import NumericRisk
from ..risk.classes.setting import ClassSetting
from ..risk.evaluation import Numbers, as_term
from ..risk.families import minimize
from ..risk.lifetime import working
from .canvas import GREEN, LITERAL, ORANGE, SKY, panels, shortened

_CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])
_COLOURS, _TIE = (SKY, ORANGE, GREEN, "#dddddd"), 3
_FINE, _COARSE, _SAME = 36, 18, 1e-4
_PRIOR = (Fraction(6, 10), Fraction(3, 10), Fraction(1, 10))


def simplex(loss: object, **values: object) -> Figure:
    """At each posterior of three classes, the class with a minimiser's greatest score, and the least risk.

    `loss` is a result of `minimize` with `classes`, or what it takes. Give `prior` and parameters by name.
    """
    result = loss if isinstance(loss, ClassMinimizer) else minimize(loss, classes=3)
    analysis, setting = result._analysis, result._setting
    if setting.size not in (None, 3):
        raise InputError(f'the simplex shows three classes, not {setting.size}; give classes=3 or "K"')
    with working(analysis.session):
        instance = _instance(result, values)
        answer = analysis.answer or analysis.for_size(3)
        exact = answer if answer and not answer.needs_a_search else None
        counts, triangles = _mesh(_FINE if exact else _COARSE)
        risk, leaders, heights = NumericRisk(setting, 3), [], []
        # Just off each triangle's centre, which may lie on a border between the classes.
        for cell in (10 * counts[triangles].sum(axis=1) + (0, 1, 2)).tolist():
            posteriors = [as_term(Fraction(each, sum(cell))) for each in cell]
            there = instance._replace(tables={**instance.tables, "eta": posteriors})
            scores = exact.at(there) if exact else risk.least(there, is_rough=True).place
            leaders.append(_leader(scores))
            heights.append(risk.height(there)(np.clip(scores, -50, 50).tolist()))
    places = counts / counts[0].sum() @ _CORNERS
    mesh = Triangulation(places[:, 0], places[:, 1], triangles)
    figure, (left, right) = panels(columns=2)
    left.tripcolor(mesh, facecolors=leaders, cmap=ListedColormap(_COLOURS), vmin=0, vmax=_TIE)
    names = ("class 1", "class 2", "class 3", "a tie")
    patches = [Patch(color=_COLOURS[each], label=names[each]) for each in sorted(set(leaders))]
    left.legend(handles=patches, loc="upper right", fontsize=9)
    shades = right.tripcolor(mesh, facecolors=np.ma.masked_invalid(heights), cmap="viridis")
    figure.colorbar(shades, ax=right, shrink=0.8)
    caveat = "" if exact else " (numeric)" if answer else " (numeric, not proved)"
    _frame(left, f"The greatest score{caveat}\ndashes part the most probable classes")
    _frame(right, f"The conditional Bayes risk{caveat}")
    figure.suptitle(_heading(setting, instance), **LITERAL)
    return figure


def _instance(result: ClassMinimizer, values: Mapping[str, object]) -> Instance:
    """What is not given gets simple values that meet the assumptions."""
    setting = result._setting
    simple = next(trial_instances(result._analysis.session, setting, [3]), None)
    if simple is None:
        raise InputError("no values for three classes were found that meet the assumptions")

    def exact(term: Any) -> Fraction:
        return Fraction(Numbers({}).rounded(term)).limit_denominator(10**6)

    known: dict[str, object] = {name: exact(simple.numbers[name]) for name in setting.parameters}
    known |= {n: list(map(exact, table)) for n, table in simple.tables.items() if n not in setting.tables}
    return given_instance(setting, {**known, "prior": _PRIOR, **values})


def _mesh(steps: int) -> tuple[Any, Any]:
    """Points whose three counts add up to `steps`, and the triangles between them."""
    points = [(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]
    place = {point[:2]: at for at, point in enumerate(points)}
    options = (((a + shift, b + shift), (a + 1, b), (a, b + 1)) for a, b in place for shift in (0, 1))
    triangles = [[place[each] for each in option] for option in options if set(option) <= place.keys()]
    return np.array(points), np.array(triangles)


def _leader(scores: Sequence[float]) -> int:
    _, second, first = sorted(scores)
    return _TIE if first == second or first - second < _SAME else scores.index(first)


def _frame(axes: Axes, title: str) -> None:
    axes.fill(*_CORNERS.T, fill=False, color="black", linewidth=1)
    for label, (corner, other) in enumerate(zip(_CORNERS, np.roll(_CORNERS, 1, axis=0), strict=True), 1):
        border = np.array([_CORNERS.mean(axis=0), (corner + other) / 2])
        axes.plot(*border.T, color="black", linestyle="--", linewidth=1.2)
        shift = 0.04 if label == 3 else -0.05
        axes.text(corner[0], corner[1] + shift, f"eta[{label}] = 1", ha="center", va="center", fontsize=9)
    axes.set(aspect="equal", xlim=(-0.12, 1.12), ylim=(-0.1, 0.95))
    axes.set_axis_off()
    axes.set_title(title, fontsize=11, **LITERAL)


def _heading(setting: ClassSetting, instance: Instance) -> str:
    shown = (each.name for each in setting.families if each.name != "eta")
    stated = [f"{name} = [{', '.join(map(to_text, instance.tables[name]))}]" for name in shown]
    stated += (f"{name} = {to_text(instance.numbers[name])}" for name in sorted(setting.parameters))
    stated += [f"weight {setting.weight_name}"] * (setting.weight_name != "none" and not setting.listed)
    return f"L = {shortened(to_text(setting.loss), 90)}\n{shortened(', '.join(stated), 90)}".strip()
