"""What a result shows, in a form that the terminal, LaTeX, HTML and Markdown writers all take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel import Term
from ..notation import read, to_text


class Displayed(NamedTuple):
    """A formula on a line of its own. A wide formula gets one without asking."""

    formula: Term


Part = str | Term | Displayed
Phrase = Sequence[Part]  # words and formulas, in reading order


class Prose(str):
    """Plain text that remembers its formulas, so that a page can typeset them.

    Use it wherever a public string, such as a reason, has a formula in it. Joining strings forgets them.

    >>> from derivations.kernel import var
    >>> Prose("it fails at ", var("x") + 1)
    'it fails at x + 1'
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part, text: str | None = None) -> Prose:
        self = super().__new__(cls, plain(parts) if text is None else text)
        self.parts = parts
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Part, ...], dict[str, Any]]:
        return self.parts, {"text": str(self)}


def formula(text: str) -> Prose:
    """A formula that this package wrote as text, for a page to typeset. Decimals stay as they are."""
    with suppress(InputError):
        if "." not in text:
            return Prose(read(text).term, text=text)
    return Prose(text)


class Row(NamedTuple):
    label: str
    phrase: Phrase
    status: str = ""


class Entry(NamedTuple):
    """One step of a derivation. A `heading`, such as "Proof", starts a new group of steps with this one."""

    reason: str
    formula: Term
    status: str
    notes: Sequence[Row] = ()
    heading: str = ""


class Page(NamedTuple):
    """It is read in this order: title, statement, rows, steps, remarks. A statement is in paragraphs."""

    title: Phrase
    status: str = ""
    rows: Sequence[Row] = ()
    steps: Sequence[Entry] = ()
    statement: Sequence[Phrase] = ()
    remarks: Sequence[Row] = ()


def flat(phrase: Phrase) -> Iterator[Part]:
    """The parts, with those of each `Prose` in its place."""
    for part in phrase:
        yield from flat(part.parts) if isinstance(part, Prose) else (part,)


def plain(phrase: Phrase) -> str:
    return "".join(
        part if isinstance(part, str) else to_text(part.formula if isinstance(part, Displayed) else part)
        for part in phrase
    )


def listed(parts: Sequence[Part], separator: str = ", ") -> list[Part]:
    return [each for part in parts for each in (separator, part)][1:]


def in_words(parts: Sequence[Part]) -> list[Part]:
    """As in "a, b and c"."""
    return [*listed(parts[:-1]), " and ", parts[-1]] if len(parts) > 1 else list(parts)


def defining(*symbols: tuple[Part, str]) -> Prose:
    """A sentence that gives each symbol, or its defining equation, a meaning.

    >>> from derivations.kernel import var
    >>> defining((var("y"), "the label"), (var("F"), "the score"))
    'Let y be the label and F the score.'
    """
    clauses = [Prose(each, " " if place else " be ", words) for place, (each, words) in enumerate(symbols)]
    return Prose("Let ", *in_words(clauses), ".")


def under(heading: str, entries: Sequence[Entry]) -> list[Entry]:
    """The entries as one group, with this heading."""
    return [each._replace(heading="" if place else heading) for place, each in enumerate(entries)]
