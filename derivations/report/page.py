"""What a result shows, in a form that the terminal, LaTeX, HTML and Markdown writers all take."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel import TRUE, Term, all_of, conjuncts
from ..notation import read, to_text
from ..notation.names import GREEK
from ..notation.shapes import is_chain


class Displayed(NamedTuple):
    """A formula on a line of its own. A wide formula gets one without asking.

    Several in a row are set under each other, as cases.
    """

    formula: Term
    condition: Term = TRUE


class Rounded(NamedTuple):
    """A decimal, such as 0.75000 or 1.2e-30, whose digits are to be kept."""

    text: str


Part = str | Term | Displayed | Rounded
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
    if re.fullmatch(r"-?\d+\.\d*(e[-+]?\d+)?", text):
        return Prose(Rounded(text))
    with suppress(InputError):
        if not re.search(r"\d\.", text):
            return Prose(read(text).term, text=text)
    return Prose(text)


def sentence(text: str) -> Prose:
    """A sentence that this package wrote as text, with its formulas picked out. Never for a user's text.

    >>> sentence("p[i] >= 0 for all i").parts[1]
    ' for all '
    """
    if isinstance(text, Prose):
        return text
    words = re.findall(r"\s+|[,;:.](?=\s|$)|(?:[^\s,;:.]|[,;:.](?=\S))+", text)
    marks, depth = [], 0
    for place, word in enumerate(words):
        is_article = word == "a" and re.match(r" (?!is\b)[a-z]{2}", "".join(words[place + 1 : place + 3]))
        is_symbol = word in (*GREEK, "prior") or re.search(r"^[A-Za-z]$|^-$|[][()=<>*/+_|&~]|\d", word)
        is_reference = re.fullmatch(r"\(\d+\)", word)
        marks.append(bool(depth or (is_symbol and not is_article and not is_reference)))
        depth += sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
    for place in range(1, len(words) - 1):
        marks[place] |= words[place].isspace() and marks[place - 1] and marks[place + 1]
    runs = (
        (key, "".join(w for w, _ in run))
        for key, run in groupby(zip(words, marks, strict=True), itemgetter(1))
    )
    return Prose(*(formula(run) if is_formula else run for is_formula, run in runs), text=text)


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
    return "".join(map(_plain, phrase))


def _plain(part: Part) -> str:
    if isinstance(part, Displayed):
        return to_text(part.formula) + (f"   if {to_text(part.condition)}" if part.condition != TRUE else "")
    return part.text if isinstance(part, Rounded) else part if isinstance(part, str) else to_text(part)


def listed(parts: Sequence[Part], separator: str = ", ") -> list[Part]:
    return [each for part in parts for each in (separator, part)][1:]


def listed_values(values: Mapping[str, str]) -> Prose:
    return Prose(*listed([formula(f"{name} = {value}") for name, value in values.items()]))


def in_words(parts: Sequence[Part]) -> list[Part]:
    """As in "a, b and c"."""
    return [*listed(parts[:-1]), " and ", parts[-1]] if len(parts) > 1 else list(parts)


def chained(conditions: Sequence[Term]) -> list[Term]:
    """With 0 < p < 1 for the two conditions 0 < p and p < 1."""
    found: list[Term] = []
    for each in conditions:
        both = all_of(*conjuncts(found[-1]), each) if found else TRUE
        if all(link.op in ("<", "<=") for link in both.args) and is_chain(both):
            found[-1] = both
        else:
            found.append(each)
    return found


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
