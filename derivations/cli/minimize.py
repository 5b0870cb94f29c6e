"""`derivations minimize`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .shared import AnyFormat, Assume, Budget, Timeout, finish, show_result


class Labels(StrEnum):
    signs = "-1,1"
    bits = "0,1"


def minimize(
    loss: Annotated[
        str, typer.Argument(help='A formula in the label y and the score F, or a name such as "hinge".')
    ],
    weight: Annotated[
        str,
        typer.Option(
            help='"none", "balanced" or a formula in y and prior; for several classes also "1,2,5".'
        ),
    ] = "none",
    assume: Assume = None,
    labels: Annotated[Labels, typer.Option(help="The values of y.")] = Labels.signs,
    classes: Annotated[int | None, typer.Option(help="The number of classes, for the loss zero_one.")] = None,
    costs: Annotated[
        str | None, typer.Option(help='For the loss zero_one: a row for each true class, as in "0,1;5,0".')
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw the loss, risks and minimisers: a .png, .svg or .pdf."),
    ] = None,
    output: Annotated[AnyFormat, typer.Option("--format")] = AnyFormat.text,
    budget: Budget = DEFAULT_BUDGET,
    timeout: Timeout = DEFAULT_SECONDS,
) -> None:
    """Derive the global minimum of a loss's risk."""
    from ..support.name_lookup import find

    limits: dict[str, Any] = {"budget": budget, "timeout": timeout}
    if plot is not None:
        if classes is not None or costs is not None:
            raise InputError("--plot draws a loss of one score; it does not go with --classes or --costs")
        from ..plots import canvas, overview

        canvas.check_file(plot)
    if classes is None and costs is None:
        from ..risk.minimizer import minimize as derive

        result = derive(loss, weight, assume, labels=(-1, 1) if labels == Labels.signs else (0, 1), **limits)
        show_result(result, output)
        if plot is not None:
            canvas.save(overview(result), plot)
        finish([result.status])
    if not find(loss, ["zero_one"]):
        raise InputError("--classes and --costs go with the loss zero_one")
    from ..risk.multiclass import bayes_rule

    matrix = None if costs is None else [_split(row) for row in costs.split(";")]
    weights = _split(weight) if "," in weight else weight
    rule = bayes_rule(classes, weight=weights, costs=matrix, assume=assume, **limits)
    show_result(rule, output)
    finish([rule.status])


def _split(text: str) -> list[str]:
    """At the commas outside brackets."""
    parts, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "," and not depth:
            parts.append("")
        else:
            parts[-1] += char
    return parts
