"""Names in LaTeX, spelt so that the reader gives the same name back."""

import re
from collections.abc import Set

from ..names import LETTER_NAMES
from .symbols import ACCENTS, is_letter

_COMMANDS = {suffix: command for command, suffix in ACCENTS.items()}
_NAME = re.compile(r"([A-Za-z]+)([0-9]*)((?:_[A-Za-z0-9]+)*)")
_ESCAPES = {
    **{char: f"\\{char}" for char in "_#$%&{}"},
    "\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", " ": r"\ ",
}  # fmt: skip


def verbatim(name: str) -> str:
    """The name in a form that has no built-in meaning and whose subscripts are always indices."""
    if name in LETTER_NAMES:
        return rf"\mathit{{\{name}}}"
    return rf"\mathit{{{''.join(map(_escape, name))}}}"


def _escape(char: str) -> str:
    return _ESCAPES.get(char, char) if " " <= char <= "~" else f"U+{ord(char):04X}"


def _letter(name: str) -> str | None:
    return name if is_letter(name) else f"\\{name}" if name in LETTER_NAMES else None


def decorated(name: str, *, bound: Set[str], indexed: Set[str]) -> str | None:
    r"""`theta_hat_j` as `\hat{\theta}_{j}`, or None if it would be read as something else."""
    match = _NAME.fullmatch(name)
    text = _letter(match[1]) if match else None
    if not match or not text or name in ("e", "pi"):
        return None
    stem, parts = match[1], match[3].split("_")[1:]
    if match[2]:
        return None if parts else rf"{text}_{{\mathit{{{match[2]}}}}}"
    # \mathcal has capital letters only.
    while parts and parts[0] in _COMMANDS and (parts[0] != "cal" or (is_letter(text) and text.isupper())):
        text, stem = f"{_COMMANDS[parts[0]]}{{{text}}}", f"{stem}_{parts[0]}"
        del parts[0]
    star = ""
    if parts[-1:] == ["star"]:
        star, stem, parts = "^{*}", f"{stem}_star", parts[:-1]
    if not parts:
        return text + star
    if stem in indexed or (match[1] == "delta" and len(parts) > 1):
        return None
    labels = [
        part if part.isdigit() else (part not in bound and _letter(part)) or rf"\mathrm{{{part}}}"
        for part in parts
    ]
    return f"{text}_{{{','.join(labels)}}}{star}"
