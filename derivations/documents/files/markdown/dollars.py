"""Where an inline formula ends, and whether a dollar sign opens one at all."""

from __future__ import annotations

import re

LONGEST_INLINE = 2000

_MARK = re.compile(r"\\.|[{}$]|\n[ \t]*\n", re.DOTALL)
_COMMAND_OR_GROUP = re.compile(r"\\[a-zA-Z]+|\{[^{}]*\}")
_WORD = re.compile(r"[^\W\d_]{2}")
_PHRASE = re.compile(r"[^\W\d_]{3}[,.;:]?\s+[^\W\d_]{2,}\s+[^\W\d_]{2}")
_AMOUNT = re.compile(r"\s?\d[\d,.]*\w{0,2}[\s,.;:/(*_–-]*")
_AMOUNT_AND_WORDS = re.compile(r"\s?\d[\d,.]*\s[\w\s,.;:]*[^\W\d_]{2}[\w\s,.;:]*")
_ENDS_CELL = re.compile(r"\s?\d[\d,.]*\w{0,2}[\s*]*\|[\s*]*$|.*</t[dh]>")
_OPENS = re.compile(r"(?<=[\s(\[*_])\$[^\s.,;:!?)]")


def inline_end(text: str, start: int) -> int | None:
    """The place of the closing dollar, for an opening one just before `start`."""
    depth = 0
    for match in _MARK.finditer(text, start, start + LONGEST_INLINE):
        depth += (match[0] == "{") - (match[0] == "}")
        if match[0][0] == "\n":
            return None
        if match[0] == "$" and depth <= 0:
            return match.start() if _is_formula(text, start, match.start()) else None
    return None


def _is_formula(text: str, start: int, end: int) -> bool:
    """Jupyter allows spaces inside the dollars, and Pandoc does not, so there the content decides."""
    content = text[start:end]
    bare = _COMMAND_OR_GROUP.sub("§", content)
    if "`" in re.sub(r"`(?:r|\{\w+\}) [^`]*`", "", bare):
        return False  # the second dollar is in code
    if text[end + 1 : end + 2].isdigit() and (content[-1:].isspace() or "\\" not in content):
        return False
    if _AMOUNT_AND_WORDS.fullmatch(content) or _ENDS_CELL.match(content):
        return False
    if _OPENS.match(text, end) and (_WORD.search(bare) or _AMOUNT.fullmatch(content)):
        return "\\" in content and not _PHRASE.search(bare)
    is_loose = content[:1].isspace() or content[-1:].isspace()
    return not (is_loose and "\\" not in content and _PHRASE.search(bare))
