"""What the figures have in common: their look, their text and their files."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from ..errors import InputError

# Okabe and Ito's colours. Each line also has dashes of its own, so that colour is never needed.
BLUE, RED, GREEN, ORANGE, PURPLE = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7"
SKY = "#56b4e9"  # light enough for an area under black lines
_DASHES = (
    "-",
    (0, (5, 2)),
    (0, (1, 1.3)),
    (0, (6, 1.5, 1, 1.5)),
    (0, (10, 3)),
    (0, (5, 1.5, 1, 1.5, 1, 1.5)),
)
_COLOURS = (BLUE, RED, GREEN, "black", PURPLE, ORANGE)
_MARKERS = ("", "o", "s", "^", "x")
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a user's $ is not the start of a formula


class Picture(Figure):
    """It is not registered with pyplot, so it needs no backend and is freed like any other object."""

    def _repr_png_(self) -> bytes:
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def panels(rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    size = (6.4, 4.0) if columns == 1 else (4.5 * columns, 3.6 * rows)
    figure = Picture(figsize=size, layout="constrained", facecolor="white")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def line_style(place: int) -> dict[str, Any]:
    turn, place = divmod(place, len(_DASHES))
    marker = {"marker": _MARKERS[turn % len(_MARKERS)], "markevery": 0.1, "markersize": 4}
    return {"color": _COLOURS[place], "linestyle": _DASHES[place], "linewidth": 2, **marker}


def guide(axes: Axes, *, x: float | None = None, y: float | None = None) -> None:
    style: dict[str, Any] = {"color": "#bbbbbb", "linewidth": 0.8, "zorder": 0}
    if x is not None:
        axes.axvline(x, **style)
    if y is not None:
        axes.axhline(y, **style)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def label(axes: Axes, title: str, x: str, y: str, place: Any = "best") -> None:
    axes.set_title(title, fontsize=11, **LITERAL)
    axes.set_xlabel(x, **LITERAL)
    axes.set_ylabel(y, **LITERAL)
    handles, texts = axes.get_legend_handles_labels()
    if handles:
        legend = axes.legend(handles, [""] * len(handles), loc=place, fontsize=9, handlelength=3)
        for shown, text in zip(legend.get_texts(), texts, strict=True):
            shown.set(text=text, **LITERAL)


def check_file(path: Path) -> None:
    formats = sorted(set(FigureCanvasBase.get_supported_filetypes()) - {"pgf"})  # that one needs LaTeX
    if path.suffix[1:].lower() not in formats:
        raise InputError(f"the name of the plot's file must end in .png, .svg or .pdf, but it is {path}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
