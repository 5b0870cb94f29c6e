r"""Decorated names such as `\hat\theta_j`, `y^{(i)}` and `L^w_{exp}`, and whether a bracket applies them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import reduce

from ...kernel import ONE, PI, Head, Term, apply, call, exp, var
from ...notation.latex.symbols import LETTERS, VECTOR_MARKS, base_name, is_digit, is_letter
from ...notation.latex.tokens import BRACKETS, word_of
from ...notation.numerals import decimal
from .opaque import with_dots_tied
from .parser import MemberParser
from .spelling import spelt
from .vocabulary import MARKS, TRANSPOSES, is_list, is_lone, parting_bar

EULER = exp(ONE)
_INDEX_LETTERS = frozenset(("i", "j", "k", "l", "m", "n", "t", "ell"))
_USUAL_FUNCTIONS = frozenset(("f", "g", "h", "F", "G", "phi", "psi", "Phi", "Gamma", "ell"))
PARAMETERS = frozenset(("theta", "phi", "psi", "w"))
_STEP = re.compile(r"[stk](?:[+-]1)?|0")
_NEXT_STEP = re.compile(r"\([a-z][+-]1")
_RAISED = r"(?:[i-nt0-9](?:[+-]1)?|\([i-nt0-9](?:[+-]1)?\))"
_RAISED_LIST = re.compile(f"{_RAISED}(?:,{_RAISED})+")
_SEPARATORS = {"|": "given", ";": "with", r"\|": "versus", r"\to": "into"}
_IN_PROBABILITY = ("", "p", "P")
# A letter, its number of arguments: the function that it is if the prose has this topic.
_BUILT_IN = {
    ("Gamma", 1): ("gamma", ""), ("psi", 1): ("digamma", "digamma"), ("Phi", 1): ("Phi", "normal"),
    ("B", 2): ("beta", "beta"), ("sigma", 1): ("sigmoid", "sigmoid"),
}  # fmt: skip


@dataclass
class Symbol:
    letter: str = ""
    suffixes: list[str] = field(default_factory=list)  # from accents
    subscript: str = ""
    superscript: str = ""
    indices: list[Term] = field(default_factory=list)
    raised: list[Term] = field(default_factory=list)  # the indices in its superscript
    primes: int = 0
    exponent: Term | None = None
    exponent_label: str = ""  # the superscript, should it turn out to be part of a function's name
    is_bold: bool = False
    has_subscript: bool = False
    parameter: str = ""  # a Greek subscript, as in p_theta

    @property
    def name(self) -> str:
        return "_".join(filter(None, (self.letter, *self.suffixes, self.subscript, self.superscript)))

    @property
    def key(self) -> str:
        return self.letter + "_" * self.has_subscript


def _letter(token: str) -> str | None:
    if word := word_of(token, r"\text", r"\mathit"):
        return None if word == "d" else re.sub(r"\W+", "_", word, flags=re.ASCII).strip("_") or None
    return base_name(token)


def at_symbol(reader: MemberParser, ahead: int = 0) -> bool:
    token = reader.peek(ahead)
    return token in MARKS or token in VECTOR_MARKS or _letter(token) is not None


def word_at(reader: MemberParser) -> str:
    """The run of letters that starts here."""
    end = reader.at
    while is_letter(reader.tokens[end]) and (end == reader.at or reader.layout.touches_previous(end)):
        end += 1
    return "".join(reader.tokens[reader.at : end])


def _read_letter(reader: MemberParser) -> str:
    word = word_at(reader)
    is_inside = is_letter(reader.tokens[reader.at - 1]) and reader.layout.touches_previous(reader.at)
    after = reader.at + len(word)
    is_applied = word.isupper() and reader.tokens[after] in BRACKETS
    is_divergence = is_applied and parting_bar(reader.layout, after) == r"\|"
    if len(word) > 2 - is_divergence and not is_inside and reader.tokens[reader.at - 1] not in ("^", "_"):
        stem = word.removesuffix("e") if reader.peek(len(word)) == "^" else word
        has_vowel = len(stem) > 2 and not set("aeiou").isdisjoint(stem[1:-1] if len(stem) == 3 else stem[1:])
        is_spelt = (
            word in reader.vocabulary.words
            or "SS" in word
            or not reader.vocabulary.roles.variables.issuperset(word)
        )
        is_product = reader.near.has_arrays and not (is_applied and is_lone(reader.layout, after))
        is_word = has_vowel or is_divergence or (word.isupper() and is_spelt and not is_product)
        if (
            is_word
            and not (reader.in_integrand and "d" in word)
            and not reader.prefers(f"{word} is a product")
        ):
            reader.at += len(word)
            return word
    letter = _letter(reader.peek())
    if letter is None:
        raise reader.unexpected("a letter")
    reader.take()
    return "const" if letter.lower().startswith("const") else letter


def read_symbol(reader: MemberParser, *, scripts: bool = True) -> Symbol:
    symbol, braces = Symbol(), 0
    while (token := reader.peek()) in MARKS or token in VECTOR_MARKS or token == "{":
        braces += reader.take() == "{"
        symbol.is_bold |= token in VECTOR_MARKS
        symbol.suffixes[:0] = [MARKS[token]] if token in MARKS else []
    is_calligraphic = "cal" in symbol.suffixes and braces and len(word := word_at(reader)) > 1
    if is_calligraphic:
        symbol.letter, reader.at = word, reader.at + len(word)
    else:
        symbol.letter = _read_letter(reader)
    for _ in range(braces):
        if reader.peek() == "_" and not symbol.has_subscript:
            read_subscript(reader, symbol)
        if not reader.accept("}"):
            raise reader.error("an accent or a font on more than one letter is not supported")
    while scripts and _read_script(reader, symbol):
        pass
    if symbol.raised:
        symbol.indices += symbol.raised
        symbol.suffixes.append("sup" if len(symbol.raised) == 1 else f"sup{len(symbol.raised)}")
    if symbol.is_bold and symbol.key in reader.vocabulary.roles.plain:
        is_doubtful = symbol.key in reader.near.plain and not symbol.has_subscript
        is_alike = is_doubtful and reader.prefers(f"{symbol.letter} is one name, whether bold or not")
        symbol.suffixes += ["bold"] * (not is_alike)
    return symbol


def _read_script(reader: MemberParser, symbol: Symbol) -> bool:
    if reader.peek() == "_" and not symbol.has_subscript:
        read_subscript(reader, symbol)
    elif reader.peek() == "'" and not _is_transposing_prime(reader, symbol):
        reader.take()
        symbol.primes += 1
    elif reader.peek() == "^" and symbol.exponent is None and not symbol.superscript:
        return _read_superscript(reader, symbol)
    else:
        return False
    return True


def _is_transposing_prime(reader: MemberParser, symbol: Symbol) -> bool:
    is_applied = (
        reader.peek(1) == "(" and not symbol.is_bold and symbol.key in reader.vocabulary.roles.functions
    )
    return reader.vocabulary.primes_transpose and not is_applied and reader.peek(1) != "'"


def read_subscript(reader: MemberParser, symbol: Symbol) -> None:
    reader.expect("_")
    if reader.peek() in MARKS or reader.peek() in VECTOR_MARKS:
        start = reader.at
        read_symbol(reader, scripts=False)
        symbol.subscript, symbol.has_subscript = spelt(reader.tokens[start : reader.at]), True
        return
    tokens, symbol.has_subscript = reader.script(reader.at), True
    end = reader.script_end(reader.at)
    if is_ordered := reader.is_bracketed(reader.at):  # X_{(1)} is not X_1
        symbol.suffixes.append("ordered")
    is_slice = ":" in tokens or tokens[:1] in (["<"], ["<="], [">"], [">="])
    letters = {LETTERS.get(token, token) for token in tokens if base_name(token)}
    is_plain = all(
        is_letter(token) or is_digit(token) or token == "," or token in LETTERS for token in tokens
    )
    is_bound = not letters.isdisjoint(reader.indices) and not (is_plain and len(letters - reader.indices) > 1)
    is_index = (
        bool(letters)
        and all(_is_index(reader, symbol, letter) for letter in letters)
        and "".join(tokens) not in ("min", "lin", "kl")
    )
    if tokens and all(map(is_digit, tokens)) and len(tokens) == 1:
        symbol.indices.append(reader.argument(another_follows=True))
    elif (is_bound or is_index) and is_plain:
        symbol.indices += (
            decimal(token) if is_digit(token) else var(LETTERS.get(token, token))
            for token in tokens
            if token != ","
        )
    elif (is_bound or tokens == ["-", "1"] or (0 < len(letters) < 3 and {"+", "-"} & {*tokens[1:]})) and not (
        is_slice and not is_bound
    ):
        _read_indices(reader, symbol)
    else:
        symbol.subscript = spelt(tokens[1:-1] if is_ordered else tokens)
        symbol.parameter = symbol.subscript if symbol.subscript in PARAMETERS else ""
    reader.at = end


def _is_index(reader: MemberParser, symbol: Symbol, letter: str) -> bool:
    is_counter = letter in _INDEX_LETTERS or letter in reader.near.counters
    return is_counter or (symbol.letter, letter) in reader.vocabulary.roles.entries


def _read_indices(reader: MemberParser, symbol: Symbol) -> None:
    reader.expect("{")
    with reader.enclosed():
        symbol.indices += reader.expressions()
    reader.expect("}")


def _read_superscript(reader: MemberParser, symbol: Symbol) -> bool:
    tokens, end = reader.script(reader.at + 1), reader.script_end(reader.at + 1)
    is_enclosed = len(tokens) > 2 and (
        reader.is_bracketed(reader.at + 1) or (tokens[0], tokens[-1]) == ("[", "]")
    )
    is_word = len(tokens) == 1 and word_of(tokens[0], r"\text") not in (None, "T", "c", "C")
    if tokens in (["+"], ["-"]) and reader.tokens[end] == "}":  # the side of a limit
        return False
    if tokens[:1] == [r"\odot"]:
        return False
    is_iterated = not reader.vocabulary.iterated.isdisjoint((symbol.letter, symbol.name))
    is_label = tokens in (["0"], ["1"]) and symbol.letter in reader.vocabulary.labelled
    letters = [each for each in tokens if each not in "{}-"]
    if letters in TRANSPOSES and (
        letters != ["T"] or not reader.vocabulary.counts_to_t or _is_factor(reader, end)
    ):
        return False
    if is_word or is_label or tokens in (["*"], [r"\star"], ["+"], ["-"], ["*", "*"], [r"\dagger"]):
        symbol.superscript, reader.at = spelt(tokens), end
    elif is_iterated and _STEP.fullmatch("".join(tokens)):
        symbol.raised.append(reader.exponent())
    elif not is_enclosed and _RAISED_LIST.fullmatch("".join(tokens)):
        reader.at += 2
        with reader.enclosed():
            symbol.raised += reader.expressions()
        reader.at = end
    elif is_enclosed and symbol.name != "e" and _is_upper_index(reader, tokens):
        if (
            len(tokens) == 3
            and is_digit(tokens[1])
            and symbol.key in reader.vocabulary.roles.functions - {"x"}
        ):
            symbol.primes += int(tokens[1]) * (symbol.letter in "fgF")
        if not symbol.primes:
            reader.at += 3
            with reader.enclosed():
                symbol.raised += reader.expressions()
        reader.at = end
    else:
        symbol.exponent_label = "inverse" if tokens == ["-", "1"] else spelt(tokens)
        symbol.exponent = reader.exponent()
    return True


def _is_factor(reader: MemberParser, index: int) -> bool:
    return at_symbol(reader, index - reader.at)


def _is_upper_index(reader: MemberParser, tokens: list[str]) -> bool:
    if len(tokens) == 3 or is_lone(reader.layout, reader.at + 2):
        return True
    is_shifted = len(tokens) == 5 and tokens[1] in "tkim" and tokens[2] in "+-,"
    return is_shifted != reader.prefers("a superscript in brackets is read the other way, as index or power")


def _atom(reader: MemberParser, symbol: Symbol) -> Term:
    name = symbol.name + "_prime" * symbol.primes
    is_rebound = name in reader.vocabulary.rebound and not (
        name == "e" and symbol.exponent and symbol.exponent.free
    )
    if name in ("e", "pi") and not (is_rebound or symbol.indices or symbol.is_bold):
        return EULER if name == "e" else PI
    term = apply(Head(name, indexed=True), *symbol.indices) if symbol.indices else var(name)
    if symbol.is_bold:
        reader.vocabulary.bold.add((name, bool(symbol.indices)))
    return term


def read_atom(reader: MemberParser, *, scripts: bool = True) -> Term:
    """A symbol in a place where it cannot be a function."""
    return _powered(reader, read_symbol(reader, scripts=scripts))


def _powered(reader: MemberParser, symbol: Symbol) -> Term:
    term = _atom(reader, symbol)
    if symbol.exponent is None:
        return term
    return exp(symbol.exponent) if term == EULER else term**symbol.exponent


def read_name(reader: MemberParser) -> Term:
    """A factor that starts with a letter."""
    first = reader.peek()
    symbol = read_symbol(reader)
    is_word = len(symbol.letter) > 1 and first not in LETTERS and symbol.letter not in LETTERS.values()
    if reader.peek() == "(" and _is_order_of_growth(reader, symbol):
        raise reader.error("orders of growth are not checked")
    if _is_applied(reader, symbol, is_word):
        return _application(reader, symbol)
    if symbol.letter == "I" and not symbol.suffixes and symbol.has_subscript and reader.near.has_arrays:
        symbol.subscript, symbol.indices = "", []  # the size of an identity matrix
    if (
        first in ("d", r"\Delta", r"\delta")
        and symbol.name == symbol.letter
        and not (symbol.exponent or symbol.indices)
    ):
        return _increment(reader, symbol)
    if first.startswith(r"\text") and is_word and (at_symbol(reader) or _follows_number(reader, first)):
        raise reader.error(f"the word '{symbol.letter}' is not understood here")
    return _powered(reader, symbol)


def _is_order_of_growth(reader: MemberParser, symbol: Symbol) -> bool:
    if symbol.indices or not {*symbol.suffixes} <= {"cal", "tilde"} or symbol.superscript:
        return False
    if symbol.letter in ("O", "o"):
        return symbol.subscript in _IN_PROBABILITY
    is_own = symbol.key in reader.vocabulary.rebound or symbol.key in reader.near.variables
    inside = reader.tokens[reader.at : reader.layout.partners.get(reader.at, reader.at)]
    return (
        symbol.key in ("Theta", "Omega")
        and not (is_own or symbol.is_bold or symbol.exponent or is_list(reader.layout, reader.at))
        and PARAMETERS.isdisjoint(map(base_name, inside))
        and not reader.prefers(f"{symbol.letter}(...) is no order of growth")
    )


def _follows_number(reader: MemberParser, word: str) -> bool:
    """A unit, as in `3 \\text{kg}`."""
    is_last = reader.tokens[reader.at - 1] == word
    return is_last and is_digit(reader.tokens[reader.at - 2]) and word.islower()


def _increment(reader: MemberParser, symbol: Symbol) -> Term:
    if not (at_symbol(reader) and reader.starts_factor()):
        return _atom(reader, symbol)
    if symbol.letter == "d":
        is_alone = reader.at == 1 and not reader.peek(2)
        if "d" not in reader.near.variables and (reader.vocabulary.roles.has_calculus or is_alone):
            raise reader.error("a differential outside an integral or a derivative is not supported")
        return _atom(reader, symbol)
    if (symbol.letter == "delta") != reader.prefers(f"\\{symbol.letter} is read the other way, as a change"):
        return _atom(reader, symbol)
    changing = read_symbol(reader)
    changing.letter = f"{symbol.letter}_{changing.letter}"
    return _powered(reader, changing)


def _is_applied(reader: MemberParser, symbol: Symbol, is_word: bool) -> bool:
    opener, at = reader.peek(), reader.at
    if reader.is_bracketed(at):
        opener, at = "(", at + 1
    if opener not in BRACKETS:
        return False
    if is_list(reader.layout, at) or (symbol.primes and opener == "("):
        return True
    key, near, far = symbol.key, reader.near, reader.vocabulary.roles
    if symbol.name in ("e", "pi") and (symbol.exponent is not None or key not in far.functions):
        return False
    inside = reader.tokens[at : reader.layout.partners.get(at, at)]
    after = reader.layout.partners.get(at, at) + 1
    if (
        reader.tokens[after] == "^"
        and reader.script(after + 1) in TRANSPOSES
        and symbol.letter in map(base_name, inside)
    ):
        return False  # an outer product
    if is_word or "cal" in symbol.suffixes:
        likely, doubtful = True, key in near.variables
    elif opener != "(":
        likely, doubtful = False, key in far.functions or key not in far.variables
    elif is_lone(reader.layout, at):
        is_value = is_digit(inside[1]) and key not in far.varying
        is_factor = key in near.variables and (symbol.exponent is not None or is_value)
        is_defined = key in reader.vocabulary.rebound or (
            symbol.exponent_label == "inverse" and key in far.functions
        )
        likely, doubtful = is_defined or not is_factor, key in near.variables
    elif key in near.varying and _NEXT_STEP.fullmatch("".join(inside)) and symbol.letter != inside[1]:
        likely, doubtful = True, key in near.variables or key in far.variables
    elif key in near.variables or (not symbol.has_subscript and symbol.letter in map(base_name, inside)):
        likely, doubtful = False, key in near.functions or key in reader.vocabulary.rebound & far.functions
    elif key in near.functions or key in far.functions:
        likely, doubtful = True, key in far.variables
    else:
        likely = key not in far.variables and symbol.letter in _USUAL_FUNCTIONS
        doubtful = key not in far.variables
    alternative = f"{symbol.name}(...) is a {'product' if likely else 'function'}"
    return likely != (doubtful and reader.prefers(alternative))


def read_arguments(reader: MemberParser) -> tuple[list[Term], str]:
    """The arguments, and a suffix for the function's name if they are not all parted by commas."""
    braced = reader.is_bracketed(reader.at) and reader.accept("{")
    is_parted = bool(parting_bar(reader.layout, reader.at))
    closer, args, suffix = BRACKETS[reader.take()], [], ""
    with reader.enclosed(bar_ends=is_parted):
        while True:
            is_negated = reader.accept("not")
            args.append(Term("not", (reader.parse(),)) if is_negated else reader.parse())
            if reader.peek() in _SEPARATORS:
                suffix += f"_{_SEPARATORS[reader.take()]}{len(args)}"
            elif not reader.accept(","):
                break
    reader.expect(closer)
    if braced:
        reader.expect("}")
    return (args if suffix else with_dots_tied(args)), suffix


def _application(reader: MemberParser, symbol: Symbol) -> Term:
    args, suffix = read_arguments(reader)
    power = symbol.exponent if symbol.exponent and symbol.exponent.op == "num" else None
    if symbol.exponent is not None and power is None:
        symbol.superscript = symbol.exponent_label
    function, topic = _BUILT_IN.get((symbol.name, len(args)), ("", ""))
    is_known = function and not (symbol.indices or symbol.primes or suffix) and not args[0].is_formula
    if is_known and (
        not topic or (topic in reader.vocabulary.topics and symbol.name not in reader.vocabulary.rebound)
    ):
        term = call(function, *(reader.as_expression(arg, reader.at) for arg in args))
    else:
        if symbol.primes and len(args) > 1:
            raise reader.error("a prime on a function of several arguments is not supported")
        if all(index.op == "num" for index in symbol.indices):
            symbol.subscript, symbol.indices = symbol.subscript or spelt([*map(repr, symbol.indices)]), []
        if symbol.parameter:
            symbol.subscript, symbol.indices = "", [var(symbol.parameter), *symbol.indices]
        orders = (*[0] * len(symbol.indices), symbol.primes) if symbol.primes else ()
        name = symbol.name + re.sub(r"\d+", lambda place: str(int(place[0]) + len(symbol.indices)), suffix)
        if symbol.is_bold:
            reader.vocabulary.bold.add((name, False))
        term = apply(Head(name, orders), *symbol.indices, *args)
    if (
        power is not None
        and power.data in (2, 3)
        and len(term.args) == 1
        and reader.prefers(f"{symbol.name}^{power.data} is an iterate")
    ):
        return reduce(lambda inner, _: term.with_args((inner,)), range(int(power.data.p)), term.args[0])
    return term if power is None else term**power
