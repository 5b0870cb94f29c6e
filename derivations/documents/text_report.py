"""A document's steps as a linter shows them: the place, the source with carets, and the evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .steps import DocumentStep

_STATUSES = ("proved", "refuted", "suspect", "undecided", "unread", "given")
_WIDEST, _MARGIN = 150, 30
_COMMANDS_LISTED = 10


def counts_of(steps: Sequence[DocumentStep]) -> dict[str, int]:
    found = Counter(str(step.status) for step in steps)
    assumed = sum(step.status == "proved" and bool(step.assumed) for step in steps)
    return {status: found[status] for status in _STATUSES} | {"assumed": assumed}


def totals(steps: Sequence[DocumentStep]) -> str:
    return summary(counts_of(steps))


def summary(counts: Mapping[str, int]) -> str:
    total = sum(counts[status] for status in _STATUSES)
    parts = {status: f"{counts[status]} {status}" for status in _STATUSES}
    if counts["assumed"]:
        parts["proved"] += f" ({counts['assumed']} of them under an assumption)"
    return f"{total} step{'s' * (total != 1)}: {', '.join(parts.values())}"


def unknown_commands(steps: Iterable[DocumentStep]) -> dict[str, int]:
    """How many steps each one left open, the most first."""
    found = Counter(name for step in steps if step._is_open for name in set(step._unknown))
    return dict(sorted(found.items(), key=lambda pair: (-pair[1], pair[0])))


def advice(steps: Iterable[DocumentStep]) -> list[str]:
    return advice_on(unknown_commands(steps))


def advice_on(unknown: Mapping[str, int]) -> list[str]:
    """The lines that tell an author what to define."""
    most = ", ".join(f"{name} ({count})" for name, count in Counter(unknown).most_common(_COMMANDS_LISTED))
    text = (
        f"unknown commands, with the steps that each left open: {most}\n"
        "help: define them in a file, and name it with --macros or in the macros setting"
    )
    return [printable(text)] if most else []


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def headline(step: DocumentStep) -> str:
    message = step.message or ("under an assumption" if step.assumed else "")
    return ": ".join(filter(None, (step._place, step.status, message)))


def notes(step: DocumentStep, *, with_reading: bool = True) -> Iterator[tuple[str, str]]:
    """The evidence, as pairs of a label and a text."""
    if with_reading and step.reading:
        yield "read as", step.reading
    if step.uses:
        yield "using", f"line{'s' * (len(step.uses) > 1)} {', '.join(map(str, step.uses))}"
    for label, items in (("assumed", step.assumed), ("provided", step.provided)):
        if items:
            yield label, "; ".join(items)
    if step.counterexample:
        yield "counterexample", ", ".join(f"{name} = {text}" for name, text in step.counterexample.items())
    if step.values:
        yield "values", f"the left side is {step.values[0]} and the right side is {step.values[1]}"
    if step.repair:
        yield "help", f"{step.repair}; then the step is proved"


def excerpts(step: DocumentStep) -> Iterator[tuple[int, str, str, str]]:
    """Each line's number, and its text before, in and after the step. A long line is cut down."""
    for number, text in enumerate(step._source, step.line):
        start = step.column - 1 if number == step.line else len(text) - len(text.lstrip())
        end = step.end_column - 1 if number == step.end_line else len(text.rstrip())
        before, inside, after = text[:start], text[start:end], text[end:].rstrip()
        if len(text) > _WIDEST:
            before = before if len(before) <= _MARGIN else "..." + before[-_MARGIN:]
            after = after if len(after) <= _MARGIN else after[:_MARGIN] + "..."
            if len(inside) > _WIDEST:
                inside, after = inside[:_WIDEST], "..."
        yield number, before, inside, after


def diagnostic(step: DocumentStep) -> str:
    margin = " " * len(str(step.end_line))
    lines = [headline(step), f"{margin} |"]
    for number, before, inside, after in excerpts(step):
        lines.append(f"{number:>{len(margin)}} | {before}{inside}{after}")
        lines.append(f"{margin} | {' ' * len(before)}{'^' * max(1, len(inside))}")
    lines += (f"{margin} = {label}: {text}" for label, text in notes(step))
    return printable("\n".join(lines))


def brief(step: DocumentStep) -> str:
    details = (f"\n    {label}: {text}" for label, text in notes(step))
    return printable(headline(step) + "".join(details))


def _escaped(text: str, also: Iterable[str] = "") -> str:
    for char in ("%", "\r", "\n", *also):
        text = text.replace(char, f"%{ord(char):02X}")
    return text


def annotation(level: str, message: str, **properties: object) -> str:
    """A command for GitHub Actions, on one line whatever the document holds."""
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    return f"::{level} {listed}::{_escaped(printable(message))}"


def step_annotation(step: DocumentStep, level: str) -> str:
    message = "\n".join((headline(step), *(f"{label}: {text}" for label, text in notes(step))))
    place: dict[str, object] = {"file": step.path.as_posix()}
    if step.cell is None:  # a line of a cell is not a line of the file
        place |= {"line": step.line, "endLine": step.end_line}
        place |= {"col": step.column, "endColumn": step.end_column} if step.line == step.end_line else {}
    return annotation(level, message, title=f"derivations ({step.status})", **place)
