"""A page as running text with displayed formulas, which is what the three typeset formats share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..kernel import TRUE, Term
from . import formulas
from .page import Displayed, Entry, Page, Phrase, Rounded, Row, flat

_MARKS = ",.:;"
# A label that ends in one of these is the start of a sentence, or its continuation, and no caption.
_CONTINUING = ("if", "at", "with", "provided", "since", "where")
_OPENING = ("assume", "for", "is", "elsewhere")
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
            found[-1].formulas.extend(formulas.cases(*part))
        elif isinstance(part, Rounded) or formulas.fits_in_a_line(_latex(part)):
            found.append(Math(_latex(part)))
        elif found[-1:] == [", "] and len(found) > 1 and isinstance(before := found[-2], _Lines):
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
    if isinstance(first, str) and word.isalpha() and len(word) > 1:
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
        draft += [", ", *_sentence(row)] if draft else _sentence(row)
    if draft:
        yield _ended(draft)


def _condition(entry: Entry) -> tuple[tuple[Term, str], Sequence[Row]]:
    """What a first note "if" or "at" says, which is set beside the formula, and the other notes."""
    if entry.notes and entry.notes[0].label in ("if", "at"):
        only, *more = entry.notes[0].phrase
        if isinstance(only, Term) and not more:
            return (only, entry.notes[0].label), entry.notes[1:]
    return (TRUE, "if"), entry.notes


def _steps(run: Sequence[Entry], is_marked: bool) -> _Draft:
    """Steps with one reason and one status. The reason is given once."""
    draft, status = _drafted([run[0].reason] if run[0].reason else []), run[0].status
    if draft and isinstance(draft[-1], str):
        draft[-1] = draft[-1].rstrip(".:")
    if is_marked or status != "proved":
        draft += [" (", _status(status), "):"] if draft else [_status(status), ":"]
    elif draft and _last_word(run[0].reason) not in _BEFORE_A_FORMULA:
        draft.append(":")
    for entry in run:
        condition, notes = _condition(entry)
        if not (draft and isinstance(draft[-1], _Lines)):
            draft += [*([". Likewise,"] if entry is not run[0] else []), _Lines([])]
        assert isinstance(draft[-1], _Lines)
        draft[-1].formulas.extend(formulas.cases(entry.formula, *condition))
        for note in notes:
            if note.label in (*_CONTINUING, "assume"):  # as a sentence, it would seem to be the next step's
                draft += [
                    f", {'assuming' if note.label == 'assume' else note.label} ",
                    *_drafted(note.phrase),
                ]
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
        runs = groupby(group, key=lambda each: (each.reason, each.status))
        drafts = [_steps(list(run), page.status != "proved") for _, run in runs]
        if heading := group[0].heading:
            drafts[0][:0] = [Styled("heading", [*_inline([heading]), "."]), " "]
        if heading == "Proof" and all(each.status == "proved" for each in group):
            drafts[-1].append(EndOfProof())
        yield from drafts
    yield from _rows(page.remarks)


def paragraphs(page: Page, box: str = r"\qquad \blacksquare") -> list[Paragraph]:
    """`box` is the LaTeX that ends a proof within a displayed formula."""
    found = list(map(_finished, _drafts(page)))
    for paragraph in found:
        if (
            len(paragraph) > 1
            and isinstance(paragraph[-1], EndOfProof)
            and isinstance(paragraph[-2], Display)
        ):
            paragraph[-2:] = [Display(f"{paragraph[-2].latex} {box}")]
    return found
