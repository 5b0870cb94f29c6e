"""The steps of a run as one web page, which needs no script and no network."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from ..report.formulas import inline
from .steps import DocumentStep
from .text_report import advice, counts_of, excerpts, notes, printable, totals

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --shade: #8881; --line: #8885;
  --good: #238636; --bad: #da3633; --open: #b07d00 }
body { font: 16px/1.45 system-ui, sans-serif; margin: 2em auto; max-width: 60em; padding: 0 1em }
h1 { font-size: 1.5em } h2 { font-size: 1.2em; margin-top: 1.8em }
p, li, summary, dd, th { overflow-wrap: anywhere }
.wide { overflow-x: auto; overflow-y: hidden }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid var(--line); padding: .25em .7em; text-align: right }
th:first-child { text-align: left; padding-left: 0; min-width: 9em } thead th { white-space: nowrap }
tbody th { font-weight: normal } td.none { opacity: .4 } td.alarm { color: var(--bad); font-weight: bold }
summary { cursor: pointer; padding: .15em 0 }
.step { border-left: 4px solid var(--hue, var(--line)); margin: .5em 0; padding-left: .8em }
.step[open] { margin: 1.2em 0 } .step > summary > b { color: var(--hue, inherit) }
.proved { --hue: var(--good) } .refuted, .suspect { --hue: var(--bad) }
.undecided, .unread { --hue: var(--open) }
.formula { display: block; padding: .5em 0 .5em 1.2em }
math { font-size: 1.15em; margin: .15em 0 }
pre { background: var(--shade); margin: .4em 0; padding: .5em;
  white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: #fd04; color: inherit }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15em 1em; margin: .4em 0 }
dt { opacity: .7 } dd { margin: 0 }
"""
_COLUMNS = ("refuted", "suspect", "proved", "undecided", "unread", "given")
_BEFORE_A_SIGN = frozenset("([,=<>≤≥≠")
_BREAKS = frozenset("=<>≤≥≠+−")
_ATTRIBUTES = frozenset((
    "mathvariant", "stretchy", "fence", "form", "accent", "width", "linethickness", "displaystyle",
    "columnalign", "movablelimits", "minsize", "maxsize", "lspace", "rspace",
))  # fmt: skip


def _text(words: object) -> str:
    return html.escape(printable(str(words)))


def _markup(node: Element) -> str:
    """The converter's own writer does not escape text."""
    tag = node.tag if re.fullmatch("m[a-z]+", node.tag) else "mrow"
    attributes = "".join(
        f' {key}="{html.escape(value)}"' for key, value in node.items() if key in _ATTRIBUTES
    )
    children = _spaced(node) if tag == "mrow" else node
    return f"<{tag}{attributes}>{html.escape(_symbol(node))}{''.join(map(_markup, children))}</{tag}>"


def _symbol(node: Element) -> str:
    return html.unescape(node.text or "")


def _spaced(row: Element) -> Iterator[Element]:
    """With the spaces that TeX would set, and a browser does not."""
    yield from row[:1]
    for before, node in pairwise(row):
        if _symbol(node) == "−" and _symbol(before) in _BEFORE_A_SIGN:
            node.set("form", "prefix")  # else it is spaced like a subtraction
        follows_function = _is_function(before) and node.tag not in ("mo", "mrow")
        if follows_function or (_is_function(node) and (before.tag != "mo" or _symbol(before) == ")")):
            yield Element("mspace", width="0.17em")
        yield node


def _is_function(node: Element) -> bool:
    name = node[0] if node.tag in ("msub", "msup", "msubsup") else node
    return name.tag == "mi" and len(_symbol(name)) > 1


def _pieces(formula: Element) -> Iterator[Element]:
    """A browser breaks no formula, so one starts at each outermost sign. Else the right side may not show."""
    piece, before = Element("mrow"), ""
    for node in formula[0]:
        symbol = _symbol(node)
        if len(piece) and symbol in _BREAKS and before not in _BEFORE_A_SIGN:
            yield piece
            piece = Element("mrow")
            node.set("form", "infix")
        piece.append(node)
        before = symbol
    yield piece


def _typeset(step: DocumentStep) -> str:
    if step._formula is None:
        return ""
    latex = inline(step._formula)
    try:
        pieces = _pieces(convert_to_element(latex, display="block"))
        formula = "<wbr>".join(f'<math displaystyle="true">{_markup(piece)}</math>' for piece in pieces)
    except Exception:  # the converter's errors have no common class
        formula = f"<code>{_text(step.reading)}</code>"
    return f'<span class="formula wide">{formula}</span>'


def _step(step: DocumentStep, *, is_open: bool) -> str:
    source = "\n".join(
        f"{number} | {_text(before)}<mark>{_text(inside)}</mark>{_text(after)}"
        for number, before, inside, after in excerpts(step)
    )
    evidence = "".join(
        f"<dt>{'repair' if label == 'help' else label}</dt><dd>{_text(text)}</dd>"
        for label, text in notes(step)
    )
    message = step.message or ("under an assumption" if step.assumed else "")
    return (
        f'<details class="step {step.status}"{" open" * is_open}><summary><b>{step.status}</b> '
        f"<code>{_text(step._place)}</code> {_text(message)}{_typeset(step)}</summary>"
        f"<pre>{source}</pre><dl>{evidence}</dl></details>"
    )


def _table(by_file: dict[Path, list[DocumentStep]]) -> Iterator[str]:
    heads = "".join(f"<th>{name}</th>" for name in ("file", "steps", *_COLUMNS))
    yield f'<h2 id="files">Files</h2>\n<div class="wide"><table><thead><tr>{heads}</tr></thead><tbody>'
    for number, (path, steps) in enumerate(by_file.items()):
        counts = counts_of(steps)
        kinds = {name: "none" if not counts[name] else "alarm" * (name in _COLUMNS[:2]) for name in _COLUMNS}
        cells = "".join(f'<td class="{kinds[name]}">{counts[name]}</td>' for name in _COLUMNS)
        name = f'<a href="#file-{number}">{_text(path)}</a>' if steps else _text(path)
        yield f"<tr><th>{name}</th><td>{len(steps)}</td>{cells}</tr>"
    yield "</tbody></table></div>"


def _body(
    files: Sequence[Path],
    steps: Sequence[DocumentStep],
    known: Sequence[DocumentStep],
    messages: Sequence[str],
) -> Iterator[str]:
    by_file: dict[Path, list[DocumentStep]] = {path: [] for path in files}
    for step in steps:
        by_file.setdefault(step.path, []).append(step)
    old = set(map(id, known))
    alarms = [step for step in steps if step._is_alarm and id(step) not in old]
    yield f"<h1>derivations check</h1>\n<p>{totals(steps)}</p>"
    remarks = [*messages, *advice(steps)]
    to_remarks = f' · <a href="#remarks">What was not checked ({len(remarks)})</a>' * bool(remarks)
    yield f'<p><a href="#files">Counts by file</a>{to_remarks}</p>'
    yield f"<h2>{len(alarms) or 'No'} {'new ' * bool(known)}alarm{'s' * (len(alarms) != 1)}</h2>"
    yield from (_step(step, is_open=True) for step in alarms)
    if in_baseline := [step for step in known if step._is_alarm]:
        yield f"<h2>{len(in_baseline)} in the baseline</h2>"
        yield from (_step(step, is_open=False) for step in in_baseline)
    if remarks:
        yield from (
            '<h2 id="remarks">Not checked</h2>\n<ul>',
            *(f"<li>{_text(each)}</li>" for each in remarks),
            "</ul>",
        )
    yield from _table(by_file)
    yield "<h2>The other steps</h2>"
    for number, (path, own) in enumerate(by_file.items()):
        others = [_step(step, is_open=False) for step in own if not step._is_alarm]
        if own:
            yield f'<details><summary>{_text(path)} ({len(others)})</summary><div id="file-{number}">'
            yield from (*others, "</div></details>")


def web_page(
    files: Sequence[Path],
    steps: Sequence[DocumentStep],
    known: Sequence[DocumentStep],
    messages: Sequence[str],
) -> str:
    """`known` are the steps that a baseline has, and `messages` are warnings and errors."""
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>derivations check</title>\n<style>{_STYLE}</style>",
        *_body(files, steps, known, messages),
        "</html>",
    ]
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()
