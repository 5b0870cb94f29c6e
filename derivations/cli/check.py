"""`derivations check`."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .shared import BAD_INPUT, REFUTED, UNDECIDED, WELL, show_json

if TYPE_CHECKING:
    from ..documents.batch import Batch

_SECONDS_BEFORE_BAR = 1.0
_STYLES = {"refuted|suspect": "bold red", "undecided|unread": "bold yellow", "proved": "bold green"}


class CheckFormat(StrEnum):
    text = "text"
    json = "json"
    github = "github"
    html = "html"


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="LaTeX, Markdown or notebook files, or folders; this folder if none is named.",
            readable=False,
        ),
    ] = None,
    output: Annotated[CheckFormat, typer.Option("--format")] = CheckFormat.text,
    show: Annotated[bool, typer.Option("--show", help="Show how each step was read.")] = False,
    strict: Annotated[
        bool | None,
        typer.Option(
            "--strict/--no-strict", help="Exit with 3 if a step is undecided, unread or needs an assumption."
        ),
    ] = None,
    jobs: Annotated[int, typer.Option(min=0, help="Files to check at once; 0 for one on each core.")] = 1,
) -> None:
    """Check the derivations in documents, as they are written."""
    from ..documents.batch import check_all
    from ..documents.project import SUFFIXES, Settings, find_documents, without_inputs

    settings = Settings.find(Path.cwd())
    strict = settings.strict if strict is None else strict
    files = without_inputs(find_documents(paths or [Path()], settings))
    if not files:
        raise InputError(f"no document was found; the files that are checked end in {', '.join(SUFFIXES)}")
    with _progress_bar(len(files)) as on_progress:
        batch = check_all(files, jobs or os.cpu_count() or 1, on_progress)
    _report(batch, output, show=show, strict=strict)
    if batch.errors:
        raise typer.Exit(BAD_INPUT)
    if any(step._is_alarm for step in batch.steps):
        raise typer.Exit(REFUTED)
    raise typer.Exit(UNDECIDED if strict and any(step._is_open for step in batch.steps) else WELL)


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[float], None]]:
    """On a terminal, once the run has turned out to be long."""
    from rich.console import Console
    from rich.progress import Progress

    console, start = Console(stderr=True), time.monotonic()
    progress = Progress(console=console, transient=True, redirect_stdout=False)
    task = progress.add_task("Checking", total=total)

    def advance(done: float) -> None:
        progress.update(task, completed=done)
        if console.is_terminal and time.monotonic() - start > _SECONDS_BEFORE_BAR:
            progress.start()

    try:
        yield advance
    finally:
        if progress.live.is_started:
            progress.stop()


def _report(batch: "Batch", output: CheckFormat, *, show: bool, strict: bool) -> None:
    from ..documents import text_report as text
    from ..documents.page_report import web_page

    messages = [
        *(f"warning: {each}" for each in batch.warnings),
        *(f"error: {each}" for each in batch.errors),
    ]
    for message in messages:
        print(text.printable(message), file=sys.stderr)
    flagged = [step for step in batch.steps if step._is_alarm or (strict and step._is_open)]
    if output == CheckFormat.json:
        steps = [step.to_dict() for step in batch.steps]
        found = {"files": list(map(str, batch.files)), "steps": steps, "counts": text.counts_of(batch.steps)}
        show_json(found | {"warnings": batch.warnings, "errors": batch.errors})
    elif output == CheckFormat.html:
        print(web_page(batch.steps, messages))
    elif output == CheckFormat.github:
        for level, each in ((message.partition(":")[0], message) for message in messages):
            print(text.annotation(level, each, title="derivations"))
        for step in flagged:
            print(text.step_annotation(step, "error" if step._is_alarm else "warning"))
        print(text.totals(batch.steps))
    else:
        shown = (
            text.diagnostic(step) + "\n" if step._is_alarm or (strict and step._is_open) else text.brief(step)
            for step in (batch.steps if show else flagged)
        )
        _print_in_color("\n".join((*shown, text.totals(batch.steps))))


def _print_in_color(report: str) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True, highlight=False)
    if not console.is_terminal:
        print(report)
        return
    styled = Text(report)
    for words, style in _STYLES.items():
        styled.highlight_regex(rf"(?<=\d: )(?:{words})\b", style)
    styled.highlight_regex(r"(?m)(?<= )\^+$", "bold red")
    console.print(styled)
