"""`derivations verify`."""

from typing import Annotated

import typer

from .shared import AnyFormat, finish, show, show_json


def verify(
    names: Annotated[
        list[str] | None, typer.Argument(help="Theorems of the library; all if none is named.")
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show each derivation.")] = False,
    output: Annotated[AnyFormat, typer.Option("--format")] = AnyFormat.text,
) -> None:
    """Prove the library's theorems, and refute the known misprints."""
    from ..search import worker

    worker.start()
    from ..report import latex, terminal
    from ..theorems import select

    derivations = {name: theorem.verify() for name, theorem in select(names or ()).items()}
    if output == AnyFormat.json:
        show_json({"theorems": [{"name": name} | each.to_dict() for name, each in derivations.items()]})
    elif output == AnyFormat.latex:
        print(latex.document(map(latex.derivation, derivations.values())))
    else:
        show(terminal.library(derivations, steps=steps))
    finish(each.status for each in derivations.values())
