"""What a symbol in a document stands for, and whether the bracket after it applies it."""

from __future__ import annotations

import re
from functools import reduce

from ...kernel import PI, Head, Term, apply, call, var
from ...notation.latex.names import INCREMENTS
from ...notation.latex.scripts import EULER
from ...notation.latex.symbols import LETTERS, base_name, is_digit
from ...notation.latex.transposes import TRANSPOSES
from .atoms import is_name
from .brackets import is_list, is_lone, parting_bar
from .opaque import with_dots_tied
from .parser import MemberParser
from .symbols import PARAMETERS, Symbol

_USUAL_FUNCTIONS = frozenset(("f", "g", "h", "F", "G", "phi", "psi", "Phi", "Gamma", "ell"))
_NEXT_STEP = re.compile(r"[a-z][+-]1")
_SEPARATORS = {"|": "given", ";": "with", r"\|": "versus", r"\to": "into"}
# A letter, its number of arguments: the function that it is if the prose has this topic.
_BUILT_IN = {
    ("Gamma", 1): ("gamma", ""), ("psi", 1): ("digamma", "digamma"), ("Phi", 1): ("Phi", "normal"),
    ("B", 2): ("beta", "beta"), ("sigma", 1): ("sigmoid", "sigmoid"),
}  # fmt: skip


def _value(reader: MemberParser, symbol: Symbol) -> Term:
    name = symbol.name + "_prime" * symbol.primes
    is_exponential = name == "e" and symbol.exponent and symbol.exponent.free
    is_rebound = name in reader.vocabulary.rebound and not is_exponential
    if name in ("e", "pi") and not (is_rebound or symbol.indices or symbol.is_vector):
        return symbol.raising(EULER if name == "e" else PI)
    if symbol.is_vector:
        reader.vocabulary.bold.add((name, bool(symbol.indices)))
    return symbol.raising(apply(Head(name, indexed=True), *symbol.indices) if symbol.indices else var(name))


def read_variable(reader: MemberParser, *, scripts: bool = True) -> Term:
    return _value(reader, Symbol(reader).read(scripts=scripts))


def read_bound_variable(reader: MemberParser, *, is_index: bool = False) -> Term:
    variable = read_name(reader) if reader.peek() in INCREMENTS - {"d"} else read_variable(reader)
    if not is_name(variable):
        raise reader.error("only a variable can be bound")
    return variable


def read_name(reader: MemberParser) -> Term:
    """A factor that starts with a letter."""
    first, symbol = reader.peek(), Symbol(reader).read()
    is_word = len(symbol.base) > 1 and symbol.base not in LETTERS.values()
    if reader.peek() == "(" and _is_order_of_growth(reader, symbol):
        raise reader.error("orders of growth are not checked")
    if reader.at_bracket() and not symbol.turn and _is_applied(reader, symbol, is_word):
        return _application(reader, symbol)
    is_size = len({*symbol.indices}) < 2 and reader.indices.isdisjoint(each.data for each in symbol.indices)
    if symbol.key == "I_" and not (symbol.accents or symbol.markers) and reader.near.has_arrays and is_size:
        symbol.label, symbol.indices = "", []  # the size of an identity matrix
    is_bare = symbol.name == symbol.base and not (symbol.exponent or symbol.indices or symbol.turn)
    if first in INCREMENTS and is_bare and reader.at_symbol() and reader.starts_factor():
        symbol = _increment(reader, symbol)
    elif first.startswith(r"\text") and is_word and (reader.at_symbol() or _follows_number(reader, first)):
        raise reader.error(f"the word '{symbol.base}' is not understood here")
    return _value(reader, symbol)


def _is_order_of_growth(reader: MemberParser, symbol: Symbol) -> bool:
    if symbol.indices or symbol.markers or not {*symbol.accents} <= {"cal", "tilde"} or symbol.superscript:
        return False
    if symbol.base in ("O", "o"):
        return symbol.label in ("", "p", "P")
    is_own = symbol.key in reader.vocabulary.rebound or symbol.key in reader.near.variables
    return (
        symbol.key in ("Theta", "Omega")
        and not (is_own or symbol.is_vector or symbol.exponent or is_list(reader.layout, reader.at))
        and PARAMETERS.isdisjoint(map(base_name, reader.layout.inside(reader.at)))
        and not reader.prefers(f"{symbol.base}(...) is no order of growth")
    )


def _follows_number(reader: MemberParser, word: str) -> bool:
    """A unit, as in `3 \\text{kg}`."""
    is_last = reader.tokens[reader.at - 1] == word
    return is_last and is_digit(reader.tokens[reader.at - 2]) and word.islower()


def _increment(reader: MemberParser, sign: Symbol) -> Symbol:
    r"""`\Delta x` as one symbol, or else the sign alone, as a factor."""
    if sign.base == "d":
        is_alone = reader.at == 1 and not reader.peek(2)
        if "d" not in reader.near.variables and (reader.vocabulary.roles.has_calculus or is_alone):
            raise reader.error("a differential outside an integral or a derivative is not supported")
        return sign
    if (sign.base == "delta") != reader.prefers(f"\\{sign.base} is read the other way, as a change"):
        return sign
    changing = Symbol(reader).read()
    changing.base = f"{sign.base}_{changing.base}"
    return changing


def _is_applied(reader: MemberParser, symbol: Symbol, is_word: bool) -> bool:
    at = reader.at + reader.is_bracketed(reader.at)
    opener, inside = reader.tokens[at], reader.layout.inside(at)
    if is_list(reader.layout, at) or (symbol.primes and opener == "("):
        return True
    key, near, far = symbol.key, reader.near, reader.vocabulary.roles
    if symbol.name in ("e", "pi") and (symbol.exponent is not None or key not in far.functions):
        return False
    after, recurs = reader.layout.partners.get(at, at) + 1, symbol.base in map(base_name, inside)
    if recurs and reader.tokens[after] == "^" and reader.script(after + 1) in TRANSPOSES:
        return False  # an outer product
    if is_word or "cal" in symbol.accents:
        likely, doubtful = True, key in near.variables
    elif opener != "(":
        likely, doubtful = False, key in far.functions or key not in far.variables
    elif is_lone(reader.layout, at):
        is_origin = inside == ["0"] or (inside == ["1"] and symbol.has_subscript)
        is_value = is_digit(inside[0]) and key not in far.varying and not is_origin
        is_power = symbol.exponent and (is_digit(inside[0]) or not symbol.exponent.free)
        is_factor = key in near.variables and (is_power or is_value)
        is_inverse = symbol.exponent_label == "inverse" and key in far.functions
        likely = key in reader.vocabulary.rebound or is_inverse or not is_factor
        doubtful = key in near.variables
    elif key in near.varying and _NEXT_STEP.fullmatch("".join(inside)) and not recurs:
        likely, doubtful = True, key in near.variables or key in far.variables
    elif key in near.variables or (recurs and not symbol.has_subscript):
        likely, doubtful = False, key in near.functions or key in reader.vocabulary.rebound & far.functions
    elif key in near.functions or key in far.functions:
        likely, doubtful = True, key in far.variables
    else:
        likely = key not in far.variables and symbol.base in _USUAL_FUNCTIONS
        doubtful = key not in far.variables
    alternative = f"{symbol.name}(...) is a {'product' if likely else 'function'}"
    return likely != (doubtful and reader.prefers(alternative))


def read_application(reader: MemberParser, head: Head, *indices: Term) -> Term:
    """The name says what parts its arguments, wherever that is no comma."""
    name, args = head.name, [*indices]

    def parted() -> list[Term]:
        nonlocal name
        reader.bar_ends = bool(parting_bar(reader.layout, reader.at - 1))
        while True:
            args.append(reader.parse())
            if reader.peek() in _SEPARATORS:
                name += f"_{_SEPARATORS[reader.take()]}{len(args)}"
            elif not reader.accept(","):
                return args if name != head.name else with_dots_tied(args)

    found = reader.bracketed(parted)
    return apply(head._replace(name=name), *found)


def _application(reader: MemberParser, symbol: Symbol) -> Term:
    power = symbol.exponent if symbol.exponent and symbol.exponent.op == "num" else None
    if symbol.exponent is not None and power is None:
        symbol.superscript = symbol.exponent_label
    if all(index.op == "num" for index in symbol.indices):
        symbol.label, symbol.indices = symbol.label or "_".join(map(repr, symbol.indices)), []
    if symbol.label in PARAMETERS:
        symbol.label, symbol.indices = "", [var(symbol.label), *symbol.indices]
    orders = (*[0] * len(symbol.indices), symbol.primes) if symbol.primes else ()
    term = read_application(reader, Head(symbol.name, orders), *symbol.indices)
    if orders and len(term.args) > len(orders):
        raise reader.error("a prime on a function of several arguments is not supported")
    function, topic = _BUILT_IN.get((term.data.name, len(term.args)), ("", ""))
    is_known = function and not (symbol.indices or orders or term.args[0].is_formula)
    is_topical = topic in reader.vocabulary.topics and symbol.name not in reader.vocabulary.rebound
    if is_known and (not topic or is_topical):
        term = call(function, *(reader.as_expression(arg, reader.at) for arg in term.args))
    elif symbol.is_vector:
        reader.vocabulary.bold.add((term.data.name, False))
    if power is None:
        return term
    if (
        power.data in (2, 3)
        and len(term.args) == 1
        and reader.prefers(f"{symbol.name}^{power.data} is an iterate")
    ):
        return reduce(lambda inner, _: term.with_args((inner,)), range(int(power.data.p)), term.args[0])
    return term**power
