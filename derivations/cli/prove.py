"""`derivations prove`."""

from textwrap import indent
from typing import Annotated

import typer

from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .shared import AnyFormat, Assume, Budget, Timeout, finish, show, show_json, show_latex


def prove(
    claim: Annotated[str, typer.Argument(help="An equation, inequality or implication, as text or LaTeX.")],
    assume: Assume = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show how the proof went.")] = False,
    output: Annotated[AnyFormat, typer.Option("--format")] = AnyFormat.text,
    budget: Budget = DEFAULT_BUDGET,
    timeout: Timeout = DEFAULT_SECONDS,
) -> None:
    """Prove or refute one claim."""
    from ..proving.verdict import prove as decide

    verdict = decide(claim, assume, budget=budget, timeout=timeout)
    if output == AnyFormat.json:
        proof = {"proof": verdict.explain().splitlines()} if explain else {}
        show_json(verdict.to_dict() | {"hint": verdict.hint} | proof)
        finish([verdict.status])
    hint = None if verdict.hint in verdict._notes else verdict.hint
    if output.is_latex:
        from ..report.latex import render
        from ..report.page import Row

        show_latex([render(verdict._page()._replace(remarks=[Row("hint", [hint])] if hint else []))], output)
    else:
        show(str(verdict))
        if hint:
            show(f"  hint: {hint}")
        if explain and verdict.explain():
            show("\n" + indent(verdict.explain(), "  "))
    finish([verdict.status])
