"""`derivations prove`."""

from textwrap import indent
from typing import Annotated

import typer

from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .shared import Assume, Budget, TextOrJson, Timeout, finish, show, show_json


def prove(
    claim: Annotated[str, typer.Argument(help="An equation, inequality or implication, as text or LaTeX.")],
    assume: Assume = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show how the proof went.")] = False,
    output: Annotated[TextOrJson, typer.Option("--format")] = TextOrJson.text,
    budget: Budget = DEFAULT_BUDGET,
    timeout: Timeout = DEFAULT_SECONDS,
) -> None:
    """Prove or refute one claim."""
    from ..proving.verdict import prove as decide

    verdict = decide(claim, assume, budget=budget, timeout=timeout)
    if output == TextOrJson.json:
        proof = {"proof": verdict.explain().splitlines()} if explain else {}
        show_json(verdict.to_dict() | {"hint": verdict.hint} | proof)
    else:
        show(str(verdict))
        if verdict.hint:
            show(f"  hint: {verdict.hint}")
        if explain and verdict.explain():
            show("\n" + indent(verdict.explain(), "  "))
    finish([verdict.status])
