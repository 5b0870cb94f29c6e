"""What names mean: Greek letters, reserved words, and which called names are unknown functions."""

import re
import unicodedata
from collections.abc import Mapping

from ..errors import InputError
from ..kernel import FALSE, FUNCTIONS, INFINITY, INTERNAL, PI, TRUE, UNDEFINED, Function, Term


def _unicode_name(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}"


# The letters that LaTeX has a command for.
GREEK = frozenset((
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu",
    "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
    "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega",
))  # fmt: skip
LETTER_NAMES = GREEK | {"ell"}
UNICODE_LETTERS: Mapping[str, str] = {
    **{unicodedata.lookup(_unicode_name(name)): name for name in GREEK},
    "ϵ": "epsilon",
    "ϑ": "theta",
    "ϕ": "phi",
    "ϱ": "rho",
    "\N{MICRO SIGN}": "mu",
    "ℓ": "ell",
}

CONSTANTS: Mapping[str, Term] = {
    "pi": PI, "oo": INFINITY, "inf": INFINITY, "True": TRUE, "False": FALSE, "undefined": UNDEFINED,
}  # fmt: skip
KEYWORDS = frozenset(("and", "or", "not", "in"))
# Applied to names, these declare something about them. Otherwise they are ordinary names.
FUNCTION_DECLARATIONS = ("increasing", "convex")
DECLARATIONS = ("random", "constant", "independent", *FUNCTION_DECLARATIONS)
ARRAYS = ("Vectors", "Matrices")  # with one size, and with two

KNOWN_FUNCTIONS: Mapping[str, Function] = {
    name: function
    for function in FUNCTIONS.values()
    if function.name not in INTERNAL
    for name in (function.name, *function.aliases, function.sympy or function.name)
}

_FUNCTION_NAME = re.compile(r"([^\W\d_]+)[0-9]*(?:_\w+)?")
_PROBABILITY_NAME = re.compile(r"(?:P\(|E\[|Var[(\[]|Cov\().*[)\]]")
# Read as unknown functions, these would get true claims refuted.
_NEVER_UNKNOWN = frozenset(("zeta", "pi", "P", "E"))


def canonical_name(written: str) -> str:
    """The name with Greek letters spelt out: `η_1` is `eta_1`."""
    if written.isascii():
        return written
    return "_".join(map(_canonical_part, written.split("_")))


def _canonical_part(part: str) -> str:
    letters = part.rstrip("0123456789")
    if letters in UNICODE_LETTERS:
        return UNICODE_LETTERS[letters] + part[len(letters) :]
    for char in part:
        # Superscripts and styled letters look like something else than a part of a name.
        if char not in UNICODE_LETTERS and not char.isascii() and not _is_plain_letter(char):
            raise InputError(f"{char!r} cannot be part of a name; write powers as x**2 and subscripts as x_1")
    if not UNICODE_LETTERS.keys().isdisjoint(part):
        raise InputError(f"{part!r} may be a product or one name; join its letters with * or with _")
    return part


def _is_plain_letter(char: str) -> bool:
    return unicodedata.category(char) in ("Ll", "Lu", "Lo") and unicodedata.normalize("NFKC", char) == char


def is_spellable(name: str) -> bool:
    """Whether plain text reads this name as the variable of that name."""
    if name in CONSTANTS or name in KEYWORDS or not name.isidentifier():
        return False
    return all(char.isascii() or (_is_plain_letter(char) and char not in UNICODE_LETTERS) for char in name)


def is_unknown_function(name: str) -> bool:
    """Whether `name(x)` is an arbitrary function, and not a typo or a function that the table lacks."""
    match = _FUNCTION_NAME.fullmatch(name)
    if not match or name in _NEVER_UNKNOWN or name in KNOWN_FUNCTIONS:
        return False
    return len(match[1]) == 1 or match[1] in LETTER_NAMES


def is_probability_name(name: str) -> bool:
    """Whether a symbol's name, such as `P(y=1|x)`, spells a probability or a moment."""
    return _PROBABILITY_NAME.fullmatch(name) is not None
