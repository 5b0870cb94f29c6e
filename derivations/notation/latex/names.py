"""What a symbol stands for: a constant, a variable, or a function applied to the bracket after it."""

import re

from ...kernel import ONE, PI, ZERO, Head, Term, all_of, apply, var
from .. import build
from ..limits import MAX_NAMES, TOO_MANY_NAMES
from ..names import KNOWN_FUNCTIONS, LETTER_NAMES
from . import functions
from .parser import LatexParser
from .scripts import EULER, Symbol
from .symbols import VECTOR_MARKS, is_letter, starts_symbol
from .tokens import BRACKETS
from .transposes import WORDS, transposed

_TWO_INDICES = re.compile(r"_([i-l])_?([i-l])")
_CONSTANTS = {"e": EULER, "pi": PI}
# Before a letter, these usually form one quantity with it.
INCREMENTS = frozenset(("d", r"\Delta", r"\delta"))
_SHORT_WORDS = LETTER_NAMES | {"eps", "inf", "oo", "in", "if", "or", "and", "arg", "std"}


def read_name(reader: LatexParser) -> Term:
    if name := functions.operator_name(reader.peek()):
        reader.take()
        return functions.read_operator(reader, name, reader.at - 1)
    if reader.peek() in VECTOR_MARKS and reader.script(reader.at + 1) == ["0"]:
        reader.at = reader.script_end(reader.at + 1)
        return ZERO  # of the shape that its place calls for
    if (unescaped := _read_word(reader)) is not None:
        return unescaped
    if functions.starts_letter_function(reader):
        return functions.read_letter_function(reader)
    symbol = Symbol(reader).read()
    if entry := _entry_of_result(reader, symbol):
        return entry
    if symbol.turn:
        reader.findings.transposed.add(symbol.name)
        _note_variable(reader, symbol)
        return symbol.raising(value(reader, symbol))
    opener = reader.peek() if reader.at not in reader.layout.after_gap else ""
    if opener in ("(", "[") and _constant(reader, symbol) is None:
        if reader.surveying:
            return _survey_bracket(reader, symbol)
        if _is_applied(reader, symbol):
            return _application(reader, symbol)
    elif opener in ("(", "[") and reader.holds_one_symbol(reader.at) and symbol.exponent is None:
        raise reader.error(rf"{symbol.name} is a constant here; write \cdot for a product", symbol.start)
    elif _may_be_increment(reader, symbol):
        _refuse_increment(reader, symbol)
    else:
        _note_variable(reader, symbol)
    if symbol.letter.startswith(r"\text") and _constant(reader, symbol) is None:
        _refuse_prose(reader, symbol)
    return symbol.raising(value(reader, symbol))


def _entry_of_result(reader: LatexParser, symbol: Symbol) -> Term | None:
    r"""`A^{-1}_{ij}` and `A^\top_{ij}` are entries of the inverse and of the transpose."""
    letters = _TWO_INDICES.fullmatch(symbol.label)
    indices = list(map(var, letters.groups())) if letters else symbol.indices
    is_entry = len(indices) == 2 and symbol.base[0].isupper() and "every" not in all_of(*indices).ops
    is_of_result = symbol.is_raised_first or (symbol.turn and symbol.stem in reader.context.matrices)
    if is_entry and symbol.exponent == -ONE and not is_of_result and symbol.stem in reader.context.matrices:
        raise reader.error(
            "this may be an entry of the inverse or the inverse of an entry; use brackets", symbol.start
        )
    if not (is_entry and is_of_result and reader.speaks_of_arrays):
        return None
    if symbol.exponent not in (None, -ONE):
        raise reader.error(
            "this may be an entry of a power or a power of an entry; use brackets", symbol.start
        )
    matrix = transposed(var(symbol.stem), symbol.turn)
    return Term("entry", (Term("inverse", (matrix,)) if symbol.exponent else matrix, *indices))


def read_variable(reader: LatexParser, *, scripts: bool = True) -> tuple[Term, Symbol]:
    """A symbol in a place where it cannot be a function."""
    symbol = Symbol(reader).read(scripts=scripts)
    if symbol.turn:
        raise reader.error("expected a variable without a transpose", symbol.start)
    _note_variable(reader, symbol)
    return value(reader, symbol), symbol


def read_bound_symbol(
    reader: LatexParser, *, is_index: bool = False, or_entry: bool = False
) -> tuple[Term, Symbol]:
    term, symbol = read_variable(reader)
    if or_entry and build.is_entry(term) and not symbol.is_vector:
        return term, symbol
    if term.op != "var" or (symbol.is_vector and not or_entry):
        raise reader.error("expected a variable that is not a constant, indexed or bold", symbol.start)
    if not is_index:
        reader.continuous.setdefault(term.data, symbol.start)
        if symbol.label:
            reader.labelled.setdefault(symbol.stem, symbol.start)
    return term, symbol


def read_bound_variable(reader: LatexParser, *, is_index: bool = False) -> Term:
    term, symbol = read_bound_symbol(reader, is_index=is_index)
    if symbol.exponent is not None:
        raise reader.error("expected a variable without a power", symbol.start)
    return term


def read_declared_name(reader: LatexParser, *, is_function: bool) -> Term:
    """The name in a declaration, which may be that of a function or an indexed variable."""
    symbol = Symbol(reader).read()
    if (
        symbol.indices
        or symbol.primes
        or symbol.turn
        or symbol.exponent is not None
        or _constant(reader, symbol)
    ):
        raise reader.error(r"a declaration takes bare names, as in X \perp Y", symbol.start)
    if is_function:
        if (
            symbol.letter in functions.LETTER_FUNCTIONS
            and symbol.is_bare
            and not reader.context.lists(symbol.name)
        ):
            raise reader.error(f"{symbol.name} is a known function; use another letter", symbol.start)
        reader.findings.functions.add(symbol.name)
    _register(reader, symbol, symbol.name)
    return var(symbol.name)


def read_declared_function(reader: LatexParser) -> Term:
    r"""`\mathop{f}(x + 1)`, which says that f is a function."""
    reader.expect(r"\mathop")
    reader.expect("{")
    symbol = Symbol(reader).read()
    if symbol.letter.startswith(r"\text"):
        raise reader.error(rf"write \operatorname{{{symbol.base}}}", symbol.start)
    reader.expect("}")
    return _application(reader, symbol, declared=True)


def value(reader: LatexParser, symbol: Symbol) -> Term:
    """The symbol as a constant or a variable, without its exponent."""
    name = symbol.name + "_prime" * symbol.primes
    if symbol.primes and name not in reader.context.variables:
        raise reader.error(
            "a prime may mark a derivative or a second variable; write f'(x), or a subscript", symbol.start
        )
    if constant := _constant(reader, symbol):
        return constant
    _register(reader, symbol, name)
    if symbol.indices:
        return _checked(reader, symbol, Head(name, indexed=True), symbol.indices)
    return var(name)


def _constant(reader: LatexParser, symbol: Symbol) -> Term | None:
    is_rebound = reader.context.lists(symbol.name) or symbol.name in reader.usage.transposed
    if symbol.is_bare and not symbol.primes and not is_rebound:
        return _CONSTANTS.get(symbol.name)
    return None


def _keys(symbol: Symbol) -> list[str]:
    """Where its role is noted, the most specific first. All members of an indexed family share a role."""
    family = [f"{symbol.stem}[]"] if symbol.has_subscript else []
    return family if symbol.indices else [symbol.name, *family]


def _note_variable(reader: LatexParser, symbol: Symbol) -> None:
    reader.findings.variables.update(_keys(symbol))
    if not symbol.indices and symbol.name in reader.context.functions:
        raise reader.error(f"{symbol.name} is a function, so it needs an argument", symbol.start)


def _register(reader: LatexParser, symbol: Symbol, name: str) -> None:
    """Refuse two symbols that differ on paper but would get the same name."""
    if not symbol.is_verbatim:
        spelling = symbol.letter, tuple(symbol.marks), symbol.starred
        key = name, bool(symbol.indices)
        if reader.spellings.setdefault(key, spelling) != spelling:
            raise reader.error(f"two different symbols would both be called {name}; rename one", symbol.start)
    if symbol.is_vector:
        reader.vectors.setdefault(Head(name, indexed=True) if symbol.indices else name, symbol.start)
    if len(reader.findings.variables) > 2 * MAX_NAMES or len(reader.spellings) > MAX_NAMES:
        raise reader.error(TOO_MANY_NAMES, symbol.start)


def _survey_bracket(reader: LatexParser, symbol: Symbol) -> Term:
    """Note whether the bracket shows a function, and return a stand-in with the same variables."""
    follows_a_row, args = symbol.start == reader.after_transpose, reader.bracketed()
    if symbol.primes or len(args) > 1 or functions.is_simple(args[0]):
        reader.findings.functions.update(_keys(symbol))
    elif symbol.name[0].isupper() and follows_a_row:  # as in x^T W (y - z)
        reader.findings.variables.update(_keys(symbol))
    exponent = [symbol.exponent] if symbol.exponent else []
    return apply(Head(symbol.name), var(symbol.name), *symbol.indices, *exponent, *args)


def _is_applied(reader: LatexParser, symbol: Symbol) -> bool:
    name, key = symbol.name, _keys(symbol)[0]
    if not symbol.indices and name in reader.context.functions:
        return True
    is_function = key in reader.usage.functions
    is_variable = reader.is_variable(key) or (bool(symbol.indices) and name in reader.context.indexed)
    is_inverse = reader.speaks_of_arrays and symbol.exponent == -ONE and name[0].isupper()
    is_variable = is_variable or ((symbol.is_vector or is_inverse) and not is_function)
    if is_function != is_variable:
        return is_function
    problem = (
        "is used both as a variable and as a function" if is_function else "may be a factor or a function"
    )
    raise reader.error(
        rf"{name} {problem}; write a \cdot (b + c) for a product, or \mathop{{f}}(x + 1) for a function",
        symbol.start,
    )


def _application(reader: LatexParser, symbol: Symbol, *, declared: bool = False) -> Term:
    name, indexed = symbol.name, reader.peek() == "["
    if symbol.exponent is not None or symbol.turn:
        raise reader.error(
            r"a superscript on a function may be a power, an inverse or a label; write f(x)^2, or "
            r"\cdot for a product",
            symbol.start,
        )
    if symbol.indices or symbol.is_vector:
        raise reader.error(
            r"a function cannot be indexed or bold; write f(i, x), or \cdot for a product", symbol.start
        )
    args = reader.bracketed()
    if not (declared or name in reader.context.functions or functions.is_arbitrary(name, len(args))):
        raise reader.error(
            rf"{name}(...) may be a function with a fixed meaning, and none is known by this spelling; write "
            rf"\cdot for a product, \mathop{{f}}(...) for an arbitrary function, or \operatorname{{name}}",
            symbol.start,
        )
    if symbol.primes and (len(args) > 1 or indexed):
        raise reader.error(r"a prime needs a function of one argument; write \frac{\partial}{\partial x}")
    _register(reader, symbol, name)
    indexed = indexed and not declared and name not in reader.context.functions
    return _checked(reader, symbol, Head(name, (symbol.primes,) if symbol.primes else (), indexed), args)


def _checked(reader: LatexParser, symbol: Symbol, head: Head, args: list[Term]) -> Term:
    with reader.blaming(symbol.start):
        return build.application(head, args, reader.shapes)


def _may_be_increment(reader: LatexParser, symbol: Symbol) -> bool:
    is_sign = symbol.letter in INCREMENTS and symbol.is_bare and symbol.exponent is None
    return is_sign and starts_symbol(reader.peek()) and reader.starts_factor()


def _refuse_increment(reader: LatexParser, symbol: Symbol) -> None:
    if reader.surveying:
        return
    if not reader.is_variable(symbol.name) or (symbol.name == "d" and reader.has_integral):
        raise reader.error(
            rf"{symbol.name} before a letter may be a differential or a change; write \cdot for a product, "
            "or give the quantity a name",
            symbol.start,
        )


def _refuse_prose(reader: LatexParser, symbol: Symbol) -> None:
    """An upright word is a variable only where it cannot be an operator, a unit or part of a sentence."""
    if (
        symbol.start == reader.juxtaposed_at
        or reader.starts_factor()
        or symbol.base.lower().startswith("const")
    ):
        raise reader.error(
            rf"the word '{symbol.base}' is not understood here; a variable is \mathit{{{symbol.base}}}",
            symbol.start,
        )


def _read_word(reader: LatexParser) -> Term | None:
    """Read a function that lacks its backslash, and refuse other runs of letters that look like words."""
    start, tokens, word = reader.at, reader.tokens, reader.word()
    if len(word) < 2 or (reader.layout.touches_previous(start) and is_letter(tokens[start - 1])):
        return None
    end = start + len(word)
    if tokens[end] in BRACKETS and functions.is_operator_name(word):
        reader.at = end
        return functions.read_operator(reader, word, start)
    if tokens[end] in BRACKETS and (op := WORDS.get(f"\\{word}")) and reader.speaks_of_arrays:
        reader.at = end
        return Term(op, (reader.CONSTRUCTS[tokens[end]](reader),))
    if tokens[end] == "^":
        word = word.removesuffix("e")
    if _looks_like_word(word) or (len(word) > 2 and tokens[end] == "("):
        raise reader.error(
            rf"'{word[:40]}' may be a word or a product; write a command with its backslash, a long name as "
            r"\mathit{name}, and a product with spaces",
            start,
        )
    return None


def _looks_like_word(word: str) -> bool:
    has_inner_vowel = len(word) > 2 and not set("aeiou").isdisjoint(word[1:])
    return has_inner_vowel or word in _SHORT_WORDS or any(name in word for name in KNOWN_FUNCTIONS)
