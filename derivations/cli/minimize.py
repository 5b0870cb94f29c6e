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


class Outcome(StrEnum):
    real = "real"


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
    labels: Annotated[Labels, typer.Option(help="The values of y, for two classes.")] = Labels.signs,
    classes: Annotated[
        str | None,
        typer.Option(metavar="K", help="K for any number of classes, or one number. The scores are F[j]."),
    ] = None,
    outcome: Annotated[Outcome | None, typer.Option(help="y is a real number, of any distribution.")] = None,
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

    options: dict[str, Any] = {"assume": assume, "budget": budget, "timeout": timeout}
    count, weights = _count(classes), _split(weight)
    is_of_classes = classes is not None or costs is not None
    options["weight"] = weights if is_of_classes and len(weights) > 1 else weight
    if outcome is None and is_of_classes and find(loss, ["zero_one"]):
        _by_bayes_rule(count, costs, plot, output, options)
    if costs is not None:
        raise InputError("--costs goes with the loss zero_one, and not with --outcome")
    if plot is not None:
        from .. import plots
        from ..plots import canvas

        canvas.check_file(plot)
        if count not in (None, "K", 3):
            raise InputError("--plot draws the simplex of three classes; give --classes 3 or --classes K")
    from ..risk.families import minimize as derive

    pair = (-1, 1) if labels == Labels.signs else (0, 1)
    options |= {"labels": pair, "classes": count, "outcome": outcome and outcome.value}
    result = derive(loss, **options)
    show_result(result, output)
    if plot is not None:
        draw: Any = plots.functionals if outcome else plots.simplex if count else plots.overview
        canvas.save(draw(result), plot)
    finish([result.status])


def _count(classes: str | None) -> int | str | None:
    try:
        return classes if classes in (None, "K") else int(classes or "")
    except ValueError:
        raise InputError(f"--classes takes K or a whole number, not {classes!r}") from None


def _by_bayes_rule(
    count: int | str | None, costs: str | None, plot: Path | None, output: AnyFormat, options: dict[str, Any]
) -> None:
    from ..risk.multiclass import bayes_rule

    if plot is not None:
        raise InputError("--plot draws scores; it does not go with zero_one and --classes or --costs")
    if isinstance(count, str):
        raise InputError(
            "zero_one needs a number of classes, as in --classes 3; "
            "for every K, see `derivations verify bayes-classifier-any`"
        )
    matrix = None if costs is None else [_split(row) for row in costs.split(";")]
    rule = bayes_rule(count, costs=matrix, **options)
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
