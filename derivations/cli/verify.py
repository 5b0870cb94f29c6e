"""`derivations verify`."""

import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..errors import InputError
from .shared import AnyFormat, collect_rarely, finish, show, show_json, show_latex

if TYPE_CHECKING:
    from ..proving.steps import Derivation, Step


class _Outcome(NamedTuple):
    """What is printed of one theorem, in a form that can pass between processes."""

    name: str
    title: str
    status: str
    shown: Any
    counts: Counter[tuple[str, bool]]  # of steps, by their status and whether they are misprints


def verify(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Python files of theorems, or names from the library; all of it by default."),
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show each derivation.")] = False,
    output: Annotated[AnyFormat, typer.Option("--format")] = AnyFormat.text,
) -> None:
    """Prove your theorems or the library's, and refute the known misprints."""
    from ..theorems import NAMES

    outcomes = _of_named(names, output, steps) if names else _in_two_processes(NAMES, output, steps)
    from ..report.terminal import table

    shown = [each.shown for each in outcomes if each.shown]
    if output == AnyFormat.json:
        show_json({"theorems": shown})
    elif output.is_latex:
        show_latex(shown, output)
    elif steps:
        show("\n\n".join((*shown, _totals(outcomes))))
    else:
        listed = table([(each.status, each.name, each.title) for each in outcomes])
        show("\n".join((listed, "", *shown, _totals(outcomes))))
    finish(each.status for each in outcomes)


def _of_named(names: Sequence[str], output: AnyFormat, steps: bool) -> list[_Outcome]:
    from ..support.name_lookup import resolve
    from ..theorems import NAMES

    chosen = dict.fromkeys(
        Path(name) if name.endswith(".py") else resolve(name, NAMES, "theorem") for name in names
    )
    return [
        outcome
        for each in chosen
        for outcome in (
            _of_file(each, output, steps) if isinstance(each, Path) else [_of_library(each, output, steps)]
        )
    ]


def _of_file(path: Path, output: AnyFormat, steps: bool) -> list[_Outcome]:
    from ..stating.discovery import run_file

    theorems, stopped = run_file(path)
    outcomes = []
    for name, theorem in theorems.items():
        try:
            outcomes.append(_outcome(f"{path}::{name}", theorem.verify(), output, steps))
        except InputError as error:
            raise InputError(f"{path}::{name}: {error}") from None
    if stopped:
        # The file may have asserted the very theorem that is wrong.
        if all(each.status == "proved" for each in outcomes):
            raise stopped
        print(f"warning: the file stopped early, at {stopped}", file=sys.stderr)
    return outcomes


def _in_two_processes(names: Sequence[str], output: AnyFormat, steps: bool) -> list[_Outcome]:
    """A second process works from the end of the list, if there is a core for it and it can be started."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    work = partial(_of_library, output=output, steps=steps)
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    if (os.cpu_count() or 1) > 1:
        with suppress(OSError, NotImplementedError, BrokenExecutor):
            pool = ProcessPoolExecutor(1, get_context("spawn"), signal.signal, ignore_ctrl_c)
            try:
                offered = {name: pool.submit(work, name) for name in reversed(names)}
                return [work(name) if offered[name].cancel() else offered[name].result() for name in names]
            finally:
                pool.shutdown(cancel_futures=True)
    return list(map(work, names))


def _of_library(name: str, output: AnyFormat, steps: bool) -> _Outcome:
    from ..theorems import load

    collect_rarely()
    return _outcome(name, load(name).verify(), output, steps)


def _outcome(name: str, derivation: "Derivation", output: AnyFormat, steps: bool) -> _Outcome:
    shown: Any
    if output == AnyFormat.json:
        shown = {"name": name} | derivation.to_dict()
    elif output.is_latex:
        shown = derivation.to_latex()
    else:
        shown = str(derivation) if steps else "\n".join(_remarks(derivation))
    counts = Counter((str(step.status), step.misprint) for step in derivation.steps)
    return _Outcome(name, derivation.title, str(derivation.status), shown, counts)


def _remarks(derivation: "Derivation") -> Iterator[str]:
    from ..proving.steps import is_established

    for step in derivation.steps:
        if step.misprint and step.status == "refuted":
            yield _misprint(step)
        elif step.misprint or not is_established(step):
            yield str(step)


def _misprint(step: "Step") -> str:
    verdict = step.verdict
    point = re.sub("^it (fails at|loses the solution) ", "at ", verdict.reason)
    lines = [point, *([f"the sides are {' and '.join(verdict.values)}"] if verdict.values else [])]
    lines += [f"repair, proved: {step.repair.reason}"] if step.repair else []
    return f"caught  {step.reason}\n" + indent("\n".join(lines), " " * 8)


def _totals(outcomes: list[_Outcome]) -> str:
    counts = sum((each.counts for each in outcomes), Counter[tuple[str, bool]]())
    misprints = sum(count for (_, is_misprint), count in counts.items() if is_misprint)
    return (
        f"theorems proved: {sum(each.status == 'proved' for each in outcomes)} of {len(outcomes)}; "
        f"steps proved: {counts['proved', False]}; "
        f"misprinted lines caught: {counts['refuted', True]} of {misprints}"
    )
