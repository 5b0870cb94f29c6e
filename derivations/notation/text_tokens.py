"""Tokens of plain text. They are bare strings, for speed: positions are worked out only for an error."""

import re
from itertools import islice

from ..errors import InputError
from .names import canonical_name
from .numerals import DECIMAL
from .parser import END

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""not\s+in\b|{_NAME}(?:\.(?!T\b){_NAME})*'*|\.T\b|{DECIMAL}|\*\*|<=>|[<>=!]=|=>|'[^']*'|"[^"]*"|\S"""
)
# `|` keeps its own spelling, because it is also the conditioning bar.
SPELLINGS = {
    "^": "**", "==": "=", "&": "and", "~": "not",
    "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "⋅": "*", "×": "*", "∞": "oo",
    "¬": "not", "∧": "and", "∨": "or", "∈": "in", "∉": "not in", "⇒": "=>", "⇔": "<=>",
}  # fmt: skip
_NEGATED_MEMBERSHIP = re.compile(r"not\s+in")
_TIGHT_INEQUALITY = re.compile(r"(?<=[\w)\]])!=")
_FACTORIAL_TOPIC = re.compile(r"!(?!=)|factorial|[gG]amma\(|[pP]roduct\(|binomial|^\s*[0-9]+!=")


def tokenize(source: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(source)
    if "!=" in source:
        _refuse_possible_factorial(source)
    if "not" in source:
        tokens = ["not in" if _NEGATED_MEMBERSHIP.fullmatch(token) else token for token in tokens]
    if not source.isascii():
        tokens = [_spell_out(source, token, index) for index, token in enumerate(tokens)]
    return [*map(SPELLINGS.get, tokens, tokens), END]


def token_span(source: str, index: int) -> tuple[int, int]:
    match = next(islice(_TOKEN.finditer(source), index, None), None)
    return match.span() if match else (len(source), len(source))


def _spell_out(source: str, token: str, index: int) -> str:
    if not (token[0].isalnum() or token[0] == "_"):
        return token
    name = token.rstrip("'")
    try:
        return canonical_name(name) + token[len(name) :]
    except InputError as error:
        raise InputError(error.message, source, token_span(source, index)[0]) from None


def _refuse_possible_factorial(source: str) -> None:
    """`x!=1` is an inequality, but `n!=n*(n-1)!` and `0!=1` may well be equations."""
    about_factorials = _FACTORIAL_TOPIC.search(source)
    for match in _TIGHT_INEQUALITY.finditer(source):
        if about_factorials or source.startswith(" ", match.end()):
            raise InputError("'!=' is ambiguous here; write 'n! = m' or 'n != m'", source, match.start())
