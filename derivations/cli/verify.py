"""`derivations verify`."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from .shared import AnyFormat, finish, show, show_json

if TYPE_CHECKING:
    from ..steps import Derivation, Step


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
    from ..names import find
    from ..report.latex import document
    from ..theorems import NAMES, load

    theorems = {find(name, NAMES) or name: load(name) for name in names or NAMES}
    derivations = {name: theorem.verify() for name, theorem in theorems.items()}
    if output == AnyFormat.json:
        show_json({"theorems": [{"name": name} | each.to_dict() for name, each in derivations.items()]})
    elif output == AnyFormat.latex:
        print(document(each.to_latex() for each in derivations.values()))
    elif steps:
        show("\n\n".join((*map(str, derivations.values()), _totals(list(derivations.values())))))
    else:
        show("\n".join(_summary(derivations)))
    finish(each.status for each in derivations.values())


def _summary(derivations: dict[str, "Derivation"]) -> Iterator[str]:
    from ..report.terminal import table
    from ..steps import is_established

    yield table([(each.status, name, each.title) for name, each in derivations.items()])
    yield ""
    for step in (step for each in derivations.values() for step in each.steps):
        if step.misprint and step.status == "refuted":
            yield _misprint(step)
        elif step.misprint or not is_established(step):
            yield str(step)
    yield _totals(list(derivations.values()))


def _misprint(step: "Step") -> str:
    verdict = step.verdict
    point = re.sub("^it (fails at|loses the solution) ", "at ", verdict.reason)
    lines = [point, *([f"the sides are {' and '.join(verdict.values)}"] if verdict.values else [])]
    lines += [f"repair, proved: {step.repair.reason}"] if step.repair else []
    return f"caught  {step.reason}\n" + indent("\n".join(lines), " " * 8)


def _totals(derivations: list["Derivation"]) -> str:
    steps = [step for each in derivations for step in each.steps]
    misprints = [step for step in steps if step.misprint]
    return (
        f"theorems proved: {sum(each.status == 'proved' for each in derivations)} of {len(derivations)}; "
        f"steps proved: {sum(step.status == 'proved' and not step.misprint for step in steps)}; "
        f"misprinted lines caught: {sum(step.status == 'refuted' for step in misprints)} of {len(misprints)}"
    )
