"""Reads a letter with its accents and scripts, and tells a subscript that is an index from a label."""

from ...kernel import Term
from .parser import LatexParser
from .symbols import ACCENTS, LETTERS, VECTOR_MARKS, Symbol, base_name, is_digit, is_letter
from .tokens import word_of
from .transposes import read_transpose

_STARS = (["*"], [r"\star"])
_SIGNS = {"+": "plus", "-": "minus"}
_LABEL_COMMANDS = {r"\max": "max", r"\min": "min", r"\log": "log", r"\exp": "exp", "*": "star"}


def read_symbol(reader: LatexParser, *, scripts: bool = True) -> Symbol:
    symbol = Symbol(reader.at)
    braced = []
    while reader.peek() in ACCENTS or reader.peek() in VECTOR_MARKS:
        symbol.marks.insert(0, reader.take())
        braced.append(reader.accept("{"))
    symbol.base = base_name(reader.peek()) or ""
    if not symbol.base:
        raise reader.unexpected("a letter")
    symbol.letter = reader.take()
    for has_brace in reversed(braced):
        if has_brace:
            if reader.peek() == "_" and symbol.subscript_at is None:
                _read_subscript(reader, symbol, symbol.stem)
            if not reader.accept("}"):
                raise reader.unexpected("'}', as an accent or a font goes on one letter")
    if scripts:
        _read_scripts(reader, symbol)
    return symbol


def _read_scripts(reader: LatexParser, symbol: Symbol) -> None:
    while True:
        if reader.peek() == "_" and symbol.subscript_at is None:
            symbol.is_raised_first = bool(symbol.turn or symbol.exponent)
            after = reader.script_end(reader.at + 1)
            star_follows = reader.peek(after - reader.at) == "^" and reader.script(after + 1) in _STARS
            _read_subscript(reader, symbol, symbol.stem + ("_star" if star_follows else ""))
        elif symbol.exponent is not None:
            return
        elif reader.accept("'"):
            symbol.primes += 1
        elif reader.peek() == "^" and reader.script(reader.at + 1) in _STARS and not symbol.starred:
            symbol.starred, reader.at = True, reader.script_end(reader.at + 1)
        elif not symbol.turn and (turn := _read_transpose(reader, symbol)):
            symbol.turn = turn
        elif reader.at_exponent() and not symbol.turn:
            if reader.is_bracketed(reader.at + 1) and symbol.name != "e":
                raise reader.error(
                    "a superscript in brackets may be an index, a derivative or a power; write x_i, f''(x) "
                    "or x^{n+1}"
                )
            symbol.exponent = reader.exponent()
        else:
            return


def _read_transpose(reader: LatexParser, symbol: Symbol) -> int:
    if reader.peek() != "^":
        return 0
    is_array = symbol.is_vector or symbol.name in reader.known_arrays
    return read_transpose(reader, is_array, symbol.base[0].isupper())


def _read_subscript(reader: LatexParser, symbol: Symbol, stem: str) -> None:
    reader.expect("_")
    symbol.subscript_at = reader.at
    tokens = reader.script(reader.at)
    if len(tokens) == 1 and (digits := word_of(tokens[0], r"\mathit") or "").isdecimal():
        symbol.label, reader.at = digits, reader.script_end(reader.at)  # as in mu1, with no underscore
        return
    if (
        symbol.name == "delta"
        and symbol.letter == r"\delta"
        and len(tokens) > 1
        and not all(map(is_digit, tokens))
    ):
        raise reader.error(r"this may be Kronecker's delta; write \mathbb{1}[i = j], or use another letter")
    label = _label(tokens)
    letters = {LETTERS.get(token, token) for token in tokens} if label else set()
    is_indexed = stem in reader.usage.indexed or stem in reader.context.indexed
    if label is None or symbol.is_verbatim or is_indexed or not letters.isdisjoint(reader.indices):
        if label and any(word_of(token, r"\text") for token in tokens):
            raise reader.error("a letter with indices cannot have a word as a subscript too; rename it")
        symbol.indices = read_indices(reader, tokens)
        if not symbol.is_verbatim:
            reader.findings.indexed.add(stem)
        return
    symbol.label = f"_{label}"
    if tokens[0] in _SIGNS and not reader.context.lists(symbol.name):
        raise reader.error(r"this may be a positive or negative part; write \max(x, 0), or x_{\mathrm{pos}}")
    reader.findings.label_letters |= letters
    reader.at = reader.script_end(reader.at)
    reader.refuse_overhang()


def _label(tokens: list[str]) -> str | None:
    """A subscript as a part of a name, or None if it can only be an index."""
    if tokens == ["0", "-", "1"]:
        return "0_1"
    if len(tokens) == 1 and tokens[0] in _SIGNS:
        return _SIGNS[tokens[0]]
    parts = []
    for token in tokens:
        word = word_of(token, r"\text") or LETTERS.get(token) or _LABEL_COMMANDS.get(token)
        if is_letter(token) or is_digit(token) or token == ",":
            parts.append(token)
        elif (
            word and word.isascii() and word.replace("_", "").isalnum() and (token != "*" or len(tokens) == 1)
        ):
            parts.append(f",{word},")
        else:
            return None
    return "_".join(filter(None, "".join(parts).split(","))) or None


def read_indices(reader: LatexParser, tokens: list[str]) -> list[Term]:
    if reader.is_bracketed(reader.at):
        raise reader.error("a subscript in brackets may be an order statistic; for an index, write x_i")
    if len(tokens) <= 1:
        return [reader.argument()]
    reader.expect("{")
    if all(is_letter(token) or token in LETTERS for token in tokens):
        if len(tokens) > 2 and not reader.indices.issuperset(tokens):
            raise reader.error(r"this may be a label or several indices; write x_{i,j,k} or use \text")
        indices = [reader.single_token() for _ in tokens]
    elif all(map(str.isalnum, tokens)) and not all(map(is_digit, tokens)):
        raise reader.error(r"this may be one index or two; write x_{2 \cdot i} or x_{2,i}")
    else:
        with reader.enclosed():
            indices = reader.indices_of_entry()
    reader.expect("}")
    return indices
