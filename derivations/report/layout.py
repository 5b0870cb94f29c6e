"""A page as running text with displayed formulas, which is what the three typeset formats share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..kernel import Term
from . import formulas
from .page import Displayed, Entry, Page, Phrase, Rounded, Row, flat

_MARKS = ",.:;"
# A label that ends in one of these is the start of a sentence, or its continuation, and no caption.
_CONTINUING = ("if", "at", "with", "provided", "since", "where")
_OPENING = ("assume", "for", "is", "elsewhere")
_IN_PROSE = {"why": "", "values": "", "read as": "Here "}  # what opens a sentence, for a label
_BEFORE_A_FORMULA = ("is", "has", "gives", "that", "then")  # a reason that ends in one needs no colon
_MOST_IN_A_DISPLAY = 8  # a page cannot end within a display


class Math(NamedTuple):
    latex: str


class Display(NamedTuple):
    latex: str


class Styled(NamedTuple):
    """`style` is title, heading, label or status."""

    style: str
    parts: Sequence[str | Math]


class EndOfProof(NamedTuple):
    pass


Piece = str | Math | Display | Styled | EndOfProof
Paragraph = list[Piece]


class _Lines(NamedTuple):
    """Formulas under each other, each in its lines. They may still get their punctuation."""

    formulas: list[formulas.Case]


_Draft = list[Piece | _Lines]


def _inline(phrase: Phrase) -> list[str | Math]:
    return [part if isinstance(part, str) else Math(_latex(part)) for part in flat(phrase)]


def _latex(part: Term | Displayed | Rounded) -> str:
    if isinstance(part, Rounded):
        digits, _, power = part.text.partition("e")
        return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
    return formulas.inline(part.formula if isinstance(part, Displayed) else part)


def _drafted(phrase: Phrase) -> _Draft:
    found: _Draft = []
    for part in flat(phrase):
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, Displayed):
            if not (found and isinstance(found[-1], _Lines)):
                found.append(_Lines([]))
            assert isinstance(found[-1], _Lines)
            found[-1].formulas.extend(formulas.cases(part.formula, ("if", part.condition)))
        elif isinstance(part, Rounded) or formulas.fits_in_a_line(_latex(part)):
            found.append(Math(_latex(part)))
        elif len(found) > 1 and found[-1] in (", ", " and ") and isinstance(before := found[-2], _Lines):
            found[-2:] = [_Lines([*before.formulas, *formulas.cases(part)])]
        else:
            found.append(_Lines(formulas.cases(part)))
    return found


def _display(cases: Sequence[formulas.Case], mark: str) -> Display:
    rows = formulas.rows(cases, mark)
    if len(rows) == 1:
        return Display(rows[0].removeprefix("& ").replace("{-}", "-").replace(" && ", r" \quad "))
    return Display("\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}")


def _finished(draft: _Draft) -> Paragraph:
    """The punctuation after a displayed formula goes into it."""
    found: Paragraph = []
    pending = [each for each in draft if each != ""]
    for place, piece in enumerate(pending):
        if isinstance(piece, _Lines):
            after, mark = pending[place + 1] if place + 1 < len(pending) else None, ""
            if isinstance(after, str):
                mark = after[0] if after[0] in _MARKS else ""
                pending[place + 1] = after.removeprefix(mark).lstrip()
            for start in range(0, len(piece.formulas), _MOST_IN_A_DISPLAY):
                end = start + _MOST_IN_A_DISPLAY
                found.append(_display(piece.formulas[start:end], "," if piece.formulas[end:] else mark))
        elif piece != "":
            found.append(piece)
    return found


def _capitalized(parts: Sequence[str | Math]) -> list[str | Math]:
    """A first word that may be a name, such as x or eta_1, is left as it is."""
    first = parts[0] if parts else ""
    word = first.partition(" ")[0] if isinstance(first, str) else ""
    if isinstance(first, str) and word.rstrip(",:;").isalpha() and len(word) > 1:
        return [first[0].upper() + first[1:], *parts[1:]]
    return list(parts)


def _status(status: str) -> Styled:
    return Styled("status", [status])


def _last_word(words: str) -> str:
    return words.rpartition(" ")[2].lower()


def _sentence(row: Row) -> _Draft:
    label, body = _capitalized(_inline([row.label] if row.label else [])), _drafted(row.phrase)
    if row.status:
        body = [_status(row.status), *(["; ", *body] if body else [])]
    if row.label in _IN_PROSE and body:
        opening, first = _IN_PROSE[row.label], body[0]
        return (
            [opening, *body] if opening or not isinstance(first, str) else [*_capitalized([first]), *body[1:]]
        )
    if _last_word(row.label) in (*_CONTINUING, *_OPENING):
        return [*label, " ", *body]
    return [Styled("label", [*label, ":"]), " ", *body] if label else body


def _ended(draft: _Draft) -> _Draft:
    last = draft[-1] if draft else "."
    return draft if isinstance(last, str) and last.endswith((".", "?", "!")) else [*draft, "."]


def _rows(rows: Sequence[Row]) -> Iterator[_Draft]:
    """A row without a label continues the one before it."""
    draft: _Draft = []
    for row in filter(any, rows):
        if row.label and draft:
            yield _ended(draft)
            draft = []
        is_open = draft and isinstance(draft[-1], str) and _last_word(draft[-1].rstrip()) in _CONTINUING
        draft += [" " if is_open else ", ", *_sentence(row)] if draft else _sentence(row)
    if draft:
        yield _ended(draft)


def _assumed(entry: Entry) -> Phrase:
    return [part for note in entry.notes if note.label == "assume" for part in note.phrase]


def _conditions(entry: Entry) -> tuple[list[tuple[str, Term]], list[Row]]:
    """The first notes "if" and "at", which are set beside the formula, and the notes that follow it."""
    beside, notes = [], [note for note in entry.notes if note.label != "assume"]
    while notes and notes[0].label in ("if", "at"):
        only, *more = notes[0].phrase
        if more or not isinstance(only, Term):
            break
        beside.append((notes.pop(0).label, only))
    return beside, notes


def _lead_in(entry: Entry, is_marked: bool, assumed_before: Phrase) -> _Draft:
    """The words before a step's formula: its reason, its status and its own assumptions."""
    draft, assumed = _drafted([entry.reason] if entry.reason else []), _assumed(entry)
    if draft and isinstance(draft[-1], str):
        draft[-1] = draft[-1].rstrip(".:")
    runs_on = _last_word(entry.reason) in _BEFORE_A_FORMULA
    if is_marked or entry.status != "proved":
        status = _status(entry.status)
        draft, runs_on = [*draft, " (", status, ")"] if draft else [status], False
    if assumed:
        is_repeated = assumed == assumed_before and len(assumed) > 1
        words = _drafted(["under the same assumptions"] if is_repeated else ["assuming ", *assumed])
        draft += [", ", *words] if draft else [str(words[0]).capitalize(), *words[1:]]
        return [*draft, ". Then" if isinstance(draft[-1], _Lines) else "," if runs_on else ":"]
    return [*draft, ":"] if draft and not runs_on else draft


def _steps(run: Sequence[Entry], is_marked: bool, assumed_before: Phrase) -> _Draft:
    """Steps with one reason and one status. The reason is given once, and so is a note that they share."""
    draft, parts = _lead_in(run[0], is_marked, assumed_before), list(map(_conditions, run))
    is_shared = all(notes == parts[0][1] for _, notes in parts) and run[0].status == "proved"
    for place, (entry, (conditions, notes)) in enumerate(zip(run, parts, strict=True)):
        if not (place and isinstance(draft[-1], _Lines)):
            draft += [*([". Likewise,"] if place else []), _Lines([])]
        assert isinstance(draft[-1], _Lines)
        draft[-1].formulas.extend(formulas.cases(entry.formula, *conditions))
        for note in [] if is_shared and run[place + 1 :] else notes:
            if note.label in _CONTINUING:
                draft += [f", {note.label} ", *_drafted(note.phrase)]
            elif note.status and not note.label:
                draft += ["; then it is ", _status(note.status), ": ", *_drafted(note.phrase)]
            else:
                draft += [". " if note.label else "; ", *_sentence(note)]
    return _ended(draft)


def _groups(entries: Iterable[Entry]) -> list[list[Entry]]:
    groups: list[list[Entry]] = []
    for entry in entries:
        if entry.heading or not groups:
            groups.append([])
        groups[-1].append(entry)
    return groups


def _drafts(page: Page) -> Iterator[_Draft]:
    if page.title:
        status: _Draft = [" (", _status(page.status), ")"] if page.status else []
        yield [Styled("title", _capitalized(_inline(page.title))), *status]
    yield from map(_drafted, page.statement)
    yield from _rows(page.rows)
    for group in _groups(page.steps):
        # Under a title that says "proved", only the exceptions need a mark.
        runs = [
            list(run) for _, run in groupby(group, lambda each: (each.reason, each.status, _assumed(each)))
        ]
        drafts = [
            _steps(run, page.status != "proved", _assumed(before[0]) if before else ())
            for before, run in zip([[], *runs], runs, strict=False)
        ]
        if heading := group[0].heading:
            drafts[0][:0] = [Styled("heading", [*_inline([heading]), "."]), " "]
        if heading == "Proof" and all(each.status == "proved" for each in group):
            drafts[-1].append(EndOfProof())
        yield from drafts
    yield from _rows(page.remarks)


def _with_box(latex: str) -> str:
    return rf"{latex} \qquad \square"


def paragraphs(page: Page, with_box: Callable[[str], str] = _with_box) -> list[Paragraph]:
    """`with_box` marks a displayed formula as the end of a proof."""
    found = list(map(_finished, _drafts(page)))
    for paragraph in found:
        if (
            len(paragraph) > 1
            and isinstance(paragraph[-1], EndOfProof)
            and isinstance(paragraph[-2], Display)
        ):
            paragraph[-2:] = [Display(with_box(paragraph[-2].latex))]
    return found
