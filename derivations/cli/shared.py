"""What the commands have in common: options, output and exit statuses."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any, NoReturn, Protocol

import typer

from ..errors import InputError

WELL, REFUTED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3
# Terms form no cycles, and with sympy loaded each full collection is slow.
_OBJECTS_PER_COLLECTION = 200_000
_COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow", "caught": "green"}


class AnyFormat(StrEnum):
    text = "text"
    json = "json"
    latex = "latex"
    fragment = "latex-fragment"

    @property
    def is_latex(self) -> bool:
        return self in (AnyFormat.latex, AnyFormat.fragment)


class Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...

    def to_latex(self) -> str: ...


Assume = Annotated[
    list[str] | None,
    typer.Option("--assume", help='An assumption, such as "0 < p < 1". May be repeated.'),
]
Budget = Annotated[int, typer.Option(help="Units of work for each claim; the same on every run.")]
Timeout = Annotated[float, typer.Option(help="Seconds for each claim, as a backstop.")]


def show(text: str) -> None:
    """Print plain text, with the status that starts a line in colour on a terminal."""
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for word, colour in _COLOURS.items():
        styled.highlight_regex(rf"(?m)^ *{word}\b", f"bold {colour}")
    Console(soft_wrap=True, highlight=False).print(styled)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def show_latex(fragments: Iterable[str], output: AnyFormat) -> None:
    from ..report.latex import document

    print(document(fragments) if output == AnyFormat.latex else "\n\n".join(fragments))


def show_result(result: Result, output: AnyFormat) -> None:
    if output == AnyFormat.json:
        show_json(result.to_dict())
    elif output.is_latex:
        show_latex([result.to_latex()], output)
    else:
        show(str(result))


def finish(statuses: Iterable[str]) -> NoReturn:
    found = set(statuses)
    raise typer.Exit(REFUTED if "refuted" in found else UNDECIDED if "undecided" in found else WELL)


def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def run(app: typer.Typer) -> None:
    collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a terminal's encoding may lack a user's letters
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="derivations")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
