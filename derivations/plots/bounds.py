"""The figure of the regret bound."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from ..errors import InputError
from ..notation import to_text
from ..risk.minimizer import Minimizer, minimize
from .canvas import guide, label, line_style, panels, shortened
from .scene import completed, function_of, parameters_of

_USUAL = ("hinge", "squared", "exponential", "logistic")
_THETAS = np.linspace(1e-9, 1 - 1e-9, 201)


def regret(*losses: object, **values: object) -> Figure:
    """The transform psi of each margin loss: the least excess risk that an excess 0-1 risk implies."""
    results = [each if isinstance(each, Minimizer) else minimize(each) for each in losses or _USUAL]
    settings = [each._analysis.setting for each in results]
    if strangers := sorted(values.keys() - {"prior"}.union(*map(parameters_of, settings))):
        raise InputError(f"none of these losses has a parameter {strangers[0]}")
    figure, (axes,) = panels()
    for place, (given, result, setting) in enumerate(zip(losses or _USUAL, results, settings, strict=True)):
        name = shortened(given if isinstance(given, str) else to_text(setting.loss), 28)
        if (found := result._transform) is None:
            raise InputError(f"no regret bound was proved for {name}; it needs a loss of the margin y*F")
        own = parameters_of(setting)
        known = completed(setting, {n: v for n, v in values.items() if n in {"prior", *own}})
        name = ", ".join((name, *(f"{each} = {float(known[each]):g}" for each in sorted(own))))
        psi, gap = (
            list(map(function_of(each, found.name, known), _THETAS)) for each in (found.psi, found.gap)
        )
        axes.plot(_THETAS, psi, label=name.strip("_"), **line_style(place))
        if found.gap != found.psi:
            thin = {**line_style(place), "linewidth": 0.8}
            axes.plot(_THETAS, gap, label="before its convex hull is taken", **thin)
    guide(axes, y=0)
    label(axes, "The regret bound", "excess 0-1 risk theta", "least excess risk psi(theta)", "upper left")
    return figure
