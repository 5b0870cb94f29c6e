r"""Tokens of LaTeX: one for each letter, digit and command, with synonyms merged and spacing dropped.

Operators get their plain-text spelling. An upright word is the one token `\text{word}`, however it was set.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...errors import InputError
from ..names import UNICODE_LETTERS
from ..parser import END
from ..text_tokens import SPELLINGS

BRACKETS: Mapping[str, str] = {"(": ")", "[": "]", r"\{": r"\}"}

_TOKEN = re.compile(
    r"""
      (?P<space> \s+ | \\[,;:!>\s]
        | \\(?: (?:neg)?(?:thin|med|thick)space | enspace | (?:display|text|script)style | (?:no)?limits )
          (?![a-zA-Z]) )
    | (?P<gap> \\(?:q?quad|hfill)(?![a-zA-Z]) | \\hspace\*?\{[^{}]*\} )
    | \\(?P<size> left|right|middle|[bB]igg?[lrm]? )(?![a-zA-Z]) \s* (?P<delimiter> \\[a-zA-Z]+ | \\?[^\s\\] )
    | \\(?P<font> text|textrm|textnormal|textit|textup|mbox|mathrm|mathsf|mathit|operatorname )
        \s* \{ (?P<word> [^{}]* ) \}
    | \{\\rm\s (?P<roman> [^{}]* ) \}
    | \\mathrm \s+ (?P<roman_letter> [a-zA-Z] )
    | \\(?:mathbb|mathbbm|mathds)(?![a-zA-Z]) \s* (?: \{\s*(?P<braced>\w)\s*\} | (?P<bare>\w) )
    | (?P<bold_one> \\(?:mathbf|boldsymbol|bm)\s*(?:\{1\}|1) )
    | \\(?P<edge> begin|end ) \s* \{ (?P<environment> [^{}]* ) \}
    | (?P<row> \\\\ (?:\[[0-9.]+(?:pt|ex|em|mm|cm)\])? )
    | \^ (?: \{ (?P<primes> (?:\s*\\prime)+ ) \s* \} | (?P<prime> \\prime ) )
    | \\not \s* (?P<negated> = | \\in(?![a-zA-Z]) )
    | \\[a-zA-Z]+ | \\. | \$\$ | <=> | [<>=]= | => | .
    """,
    re.VERBOSE | re.DOTALL,
)
_SYNONYMS = {
    "<=": r"\le \leq \leqslant \leqq", ">=": r"\ge \geq \geqslant \geqq", "!=": r"\ne \neq",
    "<": r"\lt", ">": r"\gt", "*": r"\cdot \times \ast", "/": r"\div",
    "and": r"\land \wedge \cap \& ∩", "or": r"\lor \vee \cup ∪", "not": r"\neg \lnot",
    "=>": r"\implies \Rightarrow \Longrightarrow", "<=>": r"\iff \Leftrightarrow \Longleftrightarrow",
    "in": r"\in", "not in": r"\notin", "|": r"\vert", "[": r"\lbrack", "]": r"\rbrack",
    r"\{": r"\lbrace", r"\}": r"\rbrace", r"\infty": "∞", r"\to": r"\rightarrow \longrightarrow →",
    r"\frac": r"\dfrac \tfrac \cfrac", r"\binom": r"\dbinom \tbinom",
    r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline",
    r"\mathbf": r"\boldsymbol \bm", r"\downarrow": r"\searrow", r"\uparrow": r"\nearrow",
    "Integers": r"\mathbb{Z}", "Reals": r"\mathbb{R}", "Naturals": r"\mathbb{N}",
    r"\mathbb{1}": r"\mathbb{I}", r"\begin{cases}": r"\begin{dcases}", r"\end{cases}": r"\end{dcases}",
}  # fmt: skip
_SPELLINGS = {
    **{char: token for char, token in SPELLINGS.items() if not char.isascii() or char == "=="},
    **{char: f"\\{name}" for char, name in UNICODE_LETTERS.items()},
    **{synonym: token for token, synonyms in _SYNONYMS.items() for synonym in synonyms.split()},
}
_WRAPPERS = {"$": "$", "$$": "$$", r"\[": r"\]", r"\(": r"\)"}
_BEFORE_EVENT = frozenset((END, *_WRAPPERS, *BRACKETS, "|", r"\mid", ",", "and", "or", "not", "=>", "<=>"))
_FACTORIAL_TOPIC = re.compile(r"!(?!=)|\\Gamma|\\prod|\\binom")


@dataclass
class Tokens:
    texts: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    after_gap: set[int] = field(default_factory=set)  # tokens after a space as wide as \quad
    conditioning_bars: set[int] = field(default_factory=set)  # bars that cannot open an absolute value
    partners: dict[int, int] = field(default_factory=dict)  # the closer of each brace and round bracket

    def touches_previous(self, index: int) -> bool:
        return 0 < index < len(self.spans) and self.spans[index - 1][1] == self.spans[index][0]

    def script_end(self, index: int) -> int:
        """The index after the argument that starts at `index`."""
        is_group = index < len(self.texts) and self.texts[index] == "{"
        return min((self.partners.get(index, index) if is_group else index) + 1, len(self.texts) - 1)

    def script(self, index: int) -> list[str]:
        """The tokens of the argument that starts at `index`."""
        tokens = self.texts[index : self.script_end(index)]
        return tokens[1:-1] if len(tokens) > 1 else tokens

    def inside(self, opener: int) -> list[str]:
        """The tokens in the round bracket here."""
        return self.texts[opener + 1 : self.partners.get(opener, opener)]


def word_of(token: str, *commands: str) -> str | None:
    r"""The argument of a token such as `\text{word}`, if it has one of these commands."""
    command, brace, word = token.partition("{")
    return word[:-1] if brace and word and command in commands else None


def tokenize(source: str) -> Tokens:
    found = list(_scan(source))
    significant = [index for index, (text, _) in enumerate(found) if text is not None]
    kept = _unwrap([found[index][0] or END for index in significant])
    tokens = Tokens()
    for index in significant[kept]:
        text, span = found[index]
        if index and found[index - 1][0] is None:
            tokens.after_gap.add(len(tokens.texts))
        if text == r"\mid":
            tokens.conditioning_bars.add(len(tokens.texts))
        tokens.texts.append("|" if text == r"\mid" else text or END)
        tokens.spans.append(span)
    end = tokens.spans[-1][1] if tokens.spans else 0
    tokens.texts.append(END)
    tokens.spans.append((end, end))
    _pair_brackets(tokens)
    return tokens


def _unwrap(texts: list[str]) -> slice:
    """Leave out the math delimiters, and the punctuation of the sentence on either side of the last."""
    start, end = 0, len(texts)
    if end and texts[-1] in ".,;":
        end -= 1
    if end >= 2 and _WRAPPERS.get(texts[0]) == texts[end - 1]:
        start, end = 1, end - 1
        if texts[end - 1] in ".,;":
            end -= 1
    return slice(start, end)


def _pair_brackets(tokens: Tokens) -> None:
    for opener, closer in ("{}", "()"):
        pending = []
        for index, text in enumerate(tokens.texts):
            if text == opener:
                pending.append(index)
            elif text == closer and pending:
                tokens.partners[pending.pop()] = index


def _scan(source: str) -> Iterator[tuple[str | None, tuple[int, int]]]:
    """Each token with its span. None is a wide space."""
    previous, about_factorials = END, bool(_FACTORIAL_TOPIC.search(source))
    for match in _TOKEN.finditer(source):
        start, end = match.span()
        if match[0] == "~" and previous in _BEFORE_EVENT and source[end : end + 1].strip():
            raise InputError(r"in LaTeX, ~ is a space; write \neg for 'not'", source, start)
        if (
            match[0] == "!"
            and source.startswith("=", end)
            and (not about_factorials or source[start - 1] == " ")
        ):
            raise InputError(r"'!=' is ambiguous here; write 'n! = m' or 'n \neq m'", source, start)
        if match["gap"]:
            yield None, (start, end)
        elif not match["space"] and match[0] != "~":
            for previous in _spell(match):
                yield previous, (start, end)


def _spell(match: re.Match[str]) -> list[str]:
    if match["size"]:
        return [_delimiter(match["size"], _SPELLINGS.get(match["delimiter"], match["delimiter"]))]
    if match["font"]:
        return _word(match["font"], match["word"])
    if roman := match["roman"] or match["roman_letter"]:
        return _word("mathrm", roman)
    if primes := match["primes"] or match["prime"]:
        return ["'"] * primes.count("\\")
    text = match[0]
    if letter := match["braced"] or match["bare"]:
        text = rf"\mathbb{{{letter}}}"
    elif match["bold_one"]:
        text = r"\mathbb{1}"
    elif match["edge"]:
        text = rf"\{match['edge']}{{{match['environment']}}}"
    elif match["row"]:
        text = r"\\"
    elif match["negated"]:
        text = "!=" if match["negated"] == "=" else "not in"
    return [_SPELLINGS.get(text, text)]


def _delimiter(size: str, delimiter: str) -> str:
    side = size[0] if size in ("left", "right", "middle") else size[-1]
    if delimiter == "|":
        return {"l": r"\lvert", "r": r"\rvert", "m": r"\mid"}.get(side, "|")
    # An angle bracket is no relation, and an invisible one is no full stop.
    return f"\\{size}{delimiter}" if delimiter in ("<", ">", ".") else delimiter


def _word(font: str, word: str) -> list[str]:
    word = word.replace(r"\_", "_").replace("\\ ", " ").replace("~", " ").strip()
    if font in ("mathit", "operatorname"):
        return [rf"\{font}{{{word}}}"]
    if font != "mathrm" and word in ("and", "or", "not"):
        return [word]
    return [rf"\text{{{word}}}"] if word else []
