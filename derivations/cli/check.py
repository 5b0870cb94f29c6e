"""`derivations check`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .progress import watched
from .shared import BAD_INPUT, REFUTED, UNDECIDED, WELL, show_json

if TYPE_CHECKING:
    from ..documents.batch import Batch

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
            help="LaTeX, Markdown or notebook files, folders, or - for standard input. Default: .",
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
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Known alarms; only others fail.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Record this run's alarms in the baseline.")
    ] = False,
    macros: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", readable=False, help="A file with further macros. May be repeated."),
    ] = None,
    confine: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", exists=True, file_okay=False, help="Read no file outside this folder."
        ),
    ] = None,
    force_exclude: Annotated[
        bool, typer.Option("--force-exclude", help="Apply the exclude setting to named files too.")
    ] = False,
    stdin_filename: Annotated[
        Path | None,
        typer.Option(metavar="NAME", readable=False, help="The file that standard input stands for."),
    ] = None,
) -> None:
    """Check the derivations in documents, as they are written."""
    from ..documents.baseline import Baseline
    from ..documents.batch import check_all
    from ..documents.files import Access
    from ..documents.project import Project
    from ..documents.settings import SUFFIXES

    unsaved = _standard_input(paths or [], stdin_filename)
    project = Project(Path.cwd(), tuple(macros or ()), Access(confine, unsaved), baseline, strict)
    files = [unsaved[0]] if unsaved else project.documents(paths or [Path()])
    if not files:
        raise InputError(f"no document was found; the files that are checked end in {', '.join(SUFFIXES)}")
    files = [path for path in files if not (force_exclude and project.settings_of(path).excludes(path))]
    work = [project.job(path) for path in project.without_inputs(files)]
    if update_baseline and not all(job.baseline for job in work):
        raise InputError("--update-baseline needs --baseline FILE, or the baseline setting")
    stored = dict.fromkeys(job.baseline for job in work if job.baseline)
    baselines = [Baseline.read(path, project.access, may_be_new=update_baseline) for path in stored]
    with watched(len(work)) as on_progress:
        batch = check_all(work, jobs, on_progress)
    for each in baselines:
        batch.hold_against(each, update=update_baseline)
    _report(batch, output, has_baseline=bool(stored), show=show)
    if batch.errors:
        raise typer.Exit(BAD_INPUT)
    failing = batch.failing
    raise typer.Exit(REFUTED if any(step._is_alarm for step in failing) else UNDECIDED if failing else WELL)


def _standard_input(paths: list[Path], name: Path | None) -> tuple[Path, bytes] | None:
    from ..documents.files.access import MAX_BYTES_WITH_IMAGES

    if name is None:
        if Path("-") in paths:
            raise InputError("- needs --stdin-filename NAME, whose ending tells the format, as in notes.tex")
        return None
    if paths not in ([], [Path("-")]):
        raise InputError("with --stdin-filename, the only path is -, for standard input")
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return name, sys.stdin.buffer.read(MAX_BYTES_WITH_IMAGES + 1)


def _report(batch: "Batch", output: CheckFormat, *, has_baseline: bool, show: bool) -> None:
    from ..documents import text_report as text

    messages = [
        *(f"warning: {each}" for each in batch.warnings),
        *(f"error: {each}" for each in batch.errors),
    ]
    for message in messages:
        print(text.printable(message), file=sys.stderr)
    failing = batch.failing
    summary = [*text.advice(batch.steps), text.totals(batch.steps)]
    summary += [
        f"{len(batch.known)} in the baseline, {len(failing)} new, {len(batch.stale)} stale"
    ] * has_baseline
    if output == CheckFormat.json:
        show_json(_as_json(batch, has_baseline=has_baseline))
    elif output == CheckFormat.html:
        from ..documents.web_page import web_page

        print(web_page(batch.files, batch.steps, batch.known, messages))
    elif output == CheckFormat.github:
        for level, each in ((message.partition(":")[0], message) for message in messages):
            print(text.annotation(level, each, title="derivations"))
        for step in failing:
            print(text.step_annotation(step, "error" if step._is_alarm else "warning"))
        print("\n".join(summary))
    else:
        flagged = set(map(id, failing))
        shown = (
            text.diagnostic(step) + "\n" if id(step) in flagged else text.brief(step)
            for step in (batch.steps if show else failing)
        )
        _print_in_color("\n".join((*shown, *summary)))


def _as_json(batch: "Batch", *, has_baseline: bool) -> dict[str, object]:
    from ..documents import text_report as text

    known = set(map(id, batch.known))
    found: dict[str, object] = {
        "files": list(map(str, batch.files)),
        "steps": [
            step.to_dict() | ({"in_baseline": id(step) in known} if has_baseline else {})
            for step in batch.steps
        ],
        "counts": text.counts_of(batch.steps),
        "warnings": batch.warnings,
        "errors": batch.errors,
        "unknown_commands": text.unknown_commands(batch.steps),
    }
    stale = [{"path": entry.path, "step": entry.step} for entry in batch.stale]
    return found | ({"stale": stale} if has_baseline else {})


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
