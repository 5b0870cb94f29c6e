"""`derivations measure`."""

from typing import Annotated, Any

import typer

from ..errors import InputError
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .shared import AnyFormat, Assume, Budget, Timeout, finish, show, show_json, show_latex, show_result


def measure(
    formula: Annotated[
        str, typer.Argument(help='A formula in the probabilities of H and E, or a name such as "d".')
    ],
    loss: Annotated[
        bool, typer.Option("--loss", help="Build a loss whose minimiser is this measure.")
    ] = False,
    compare: Annotated[
        str | None, typer.Option(help="Whether this other measure ranks evidence alike.")
    ] = None,
    assume: Assume = None,
    output: Annotated[AnyFormat, typer.Option("--format")] = AnyFormat.text,
    budget: Budget = DEFAULT_BUDGET,
    timeout: Timeout = DEFAULT_SECONDS,
) -> None:
    """Prove or refute a measure's properties. The exit status is that of condition (6), or of the option."""
    from ..report.latex import render
    from ..report.page import Page, Phrase, Row, sentence
    from ..risk.measure_properties import TABLES
    from ..risk.measures import measure as examine

    limits: dict[str, Any] = {"budget": budget, "timeout": timeout}
    if loss and compare is not None:
        raise InputError("give --loss or --compare, not both")
    if loss:
        _design(formula, assume, output, limits)
    found = examine(formula, assume, **limits)
    if compare is None:
        show_result(found, output)
        undecided = (each.status for each in found.properties.values() if each.status == "undecided")
        finish([found.properties["confirmation_measure"].status, *undecided])
    verdict = found.ranks_like(compare)
    if output == AnyFormat.json:
        show_json({"ranks_alike": verdict.to_dict()})
    elif output.is_latex:
        both: Phrase = [
            found._tabulated.formula,
            " and ",
            examine(compare, assume, **limits)._tabulated.formula,
        ]
        statement: Phrase = ["The measures ", *both, " put any two tables in the same order. ", TABLES]
        rows = [Row("why", [sentence(verdict.reason)])] if verdict.reason else []
        show_latex([render(Page(["Claim"], verdict.status, rows, statement=[statement]))], output)
    else:
        alike = "they put any two tables in the same order"
        show(f"{verdict.status}: {alike if verdict.status == 'proved' else verdict.reason}")
    finish([verdict.status])


def _design(formula: str, assume: list[str] | None, output: AnyFormat, limits: dict[str, Any]) -> None:
    from ..report.latex import render
    from ..report.page import Page, Row
    from ..risk.loss_for import NoLoss, NoLossFound, loss_for
    from ..risk.measure_properties import TABLES

    try:
        result = loss_for(formula, assume, **limits)
    except (NoLoss, NoLossFound) as cause:
        status = "refuted" if isinstance(cause, NoLoss) else "undecided"
        if output == AnyFormat.json:
            show_json({"status": status, "reason": str(cause)})
        elif output.is_latex:
            rows = [Row("", cause.args[:1], status)]
            show_latex([render(Page((), rows=rows, statement=[[TABLES]]))], output)
        else:
            show(f"{status}: {cause}")
        finish([status])
    show_result(result, output)
    finish([result.status])
