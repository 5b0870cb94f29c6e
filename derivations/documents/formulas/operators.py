"""Which letters, words and commands of a document name a function, a probability or a moment."""

from __future__ import annotations

import re

from ...kernel import Head, Term, apply, call, num, var
from ...notation import build
from ...notation.latex.arrays import read_array_function
from ...notation.latex.functions import (
    STATISTICS,
    ending_elsewhere,
    is_operator_name,
    operator_name,
    read_call,
)
from ...notation.latex.symbols import base_name, is_digit, is_letter
from ...notation.latex.tokens import BRACKETS
from ...notation.latex.transposes import ARRAY_WORDS, WORDS
from ...notation.names import KNOWN_FUNCTIONS
from . import binders, moments
from .atoms import EXTREMA
from .brackets import is_list, is_lone
from .names import read_application
from .parser import MemberParser
from .spelling import spelt
from .symbols import PARAMETERS

_STATISTICS = {**STATISTICS, "p": "prob", "q": "prob", "V": "variance"}
_FURTHER = {
    **binders.EXTREMUM_SIGNS, **WORDS,
    r"\arg": "arg", r"\text{arg}": "arg", r"\lg": "log", r"\text{p}": "p", r"\text{V}": "V",
}  # fmt: skip
_ENTRY = re.compile(r"[-+i-n\d]+,[-+i-n\d]+|(?=.*[-+]1)[-+a-z\d]+,[-+a-z\d]+")  # of a transition matrix
_BIG_OPERATORS = frozenset((r"\sum", r"\prod", r"\int", r"\lim"))


def _name(reader: MemberParser, ahead: int = 0) -> tuple[str, int]:
    """The operator that starts here, if any, and the number of its tokens."""
    token, following = reader.peek(ahead), reader.peek(ahead + 1)
    if name := _FURTHER.get(token) or operator_name(token):
        is_letter_only = name in ("p", "V") and following not in BRACKETS
        return ("", 0) if is_letter_only else (name, 1)
    if ahead or not is_letter(token):
        return "", 0
    word = reader.word()
    if (
        len(word) > 1
        and (is_operator_name(word) or word in ARRAY_WORDS)
        and (len(word) > 2 or reader.peek(2) in BRACKETS or (word == "ln" and _has_operand(reader, 2)))
    ):
        return word, len(word)
    is_statistic = _is_probability(reader) if token in "Ppq" else token == "E" and _is_expectation(reader)
    return (token, 1) if is_statistic else ("", 0)


def _has_operand(reader: MemberParser, ahead: int) -> bool:
    return is_digit(reader.peek(ahead)) or reader.at_symbol(ahead) or reader.peek(ahead) == r"\frac"


def _is_probability(reader: MemberParser) -> bool:
    token, opener, at = reader.peek(), reader.peek(1), reader.at + 1
    is_conditioned = token in reader.vocabulary.roles.conditioned
    if opener == "_" and token != "P" and "p_" in reader.vocabulary.roles.conditioned:
        is_parameter = spelt(reader.script(at + 1)) in PARAMETERS
        return is_parameter and reader.tokens[reader.script_end(at + 1)] == "("
    if opener not in BRACKETS or (token == "q" and not is_conditioned):
        return False
    inside = reader.layout.inside(at)
    if token == "P" and _ENTRY.fullmatch("".join(inside)):
        return reader.prefers("P(i, j) is a joint probability")
    if is_list(reader.layout, at):
        return is_conditioned or token == "P"
    if {"and", "or", "not"} & {*inside} or (
        token == "P" and any(each.isupper() for each in inside[:3]) and not {"+", "-"} & {*inside}
    ):
        return token not in inside
    return is_conditioned and is_lone(reader.layout, at) and any(map(base_name, inside))


def _is_expectation(reader: MemberParser) -> bool:
    following = reader.peek(1)
    if following == "_":
        after = reader.tokens[reader.script_end(reader.at + 2)]
        is_distribution = bool({"|", r"\sim"} & {*reader.script(reader.at + 2)})
        takes_operand = after == "(" or base_name(after) is not None
        return (
            after == "[" or is_distribution or (takes_operand and "expectation" in reader.vocabulary.topics)
        )
    if following == "(":
        is_other = "E" in reader.near.variables or reader.vocabulary.e_is_a_function
        return not is_other and ("expectation" in reader.vocabulary.topics or reader.peek(2) in "XYZ")
    return following in BRACKETS


def at(reader: MemberParser) -> bool:
    return bool(_name(reader)[0])


def read(reader: MemberParser) -> Term:
    start, (name, length) = reader.at, _name(reader)
    reader.at += length
    if name == "arg" and _name(reader)[0] in ("min", "max"):
        name += _name(reader)[0]
        reader.take()
    if op := _STATISTICS.get(name):
        return moments.read_probability(reader, name) if op == "prob" else moments.read_moment(reader, op)
    if name in ARRAY_WORDS and not (reader.peek() in BRACKETS and is_list(reader.layout, reader.at)):
        return read_array_function(reader, ARRAY_WORDS[name], start)
    if name in EXTREMA and (reader.peek() == "_" or name not in KNOWN_FUNCTIONS):
        return binders.read_extremum(reader, name)
    if name in KNOWN_FUNCTIONS:
        return _known_function(reader, name, start)
    if reader.peek() not in BRACKETS:
        raise reader.error(f"the function {name[:40]} is not known")
    return read_application(reader, Head(name))


def _known_function(reader: MemberParser, name: str, start: int) -> Term:
    primes = 0
    while reader.accept("'"):
        primes += 1
    known = read_call(reader, name)
    function, args = known.function, known.args
    if len(args) == 1 and (function.arity == 1 or not known.is_enclosed):
        args[0] = _longer_argument(reader, args[0], ending_elsewhere(function), is_enclosed=known.is_enclosed)
    if function.arity is None and len(args) == 1:  # the largest entry of a vector
        return apply(Head(f"{function.name}_entry"), *args)
    for base in (
        (2, 10) if name == "log" and not known.base and r"\ln" not in reader.text(start, start + 1) else ()
    ):
        known = known._replace(base=num(base)) if reader.prefers(f"log has the base {base}") else known
    if not primes:
        return known.term(name)
    if len(args) > 1 or function.arity != 1 or known.base or known.power:
        raise reader.error("it is not clear what this prime means")
    slope = build.derivative(call(function.name, var("t")), "t", primes)
    return slope.with_args((slope.args[0], args[0]))


def _longer_argument(reader: MemberParser, first: Term, alternative: str, *, is_enclosed: bool) -> Term:
    r"""`\log 2\pi\sigma` goes on over letters; the other reading goes on as far as it can."""
    term, goes_on = first, not is_enclosed and (first.op in ("var", "mul") or not first.free)
    while True:
        operator = reader.peek() if reader.peek() in ("*", "/") else ""
        following = reader.peek(len(operator))
        if not (operator or reader.starts_factor()) or following in _BIG_OPERATORS:
            return term
        if _name(reader, len(operator))[0] or (is_enclosed and operator != "/" and following != "("):
            return term
        is_letter_next = not operator and reader.at_symbol() and following != "e"
        likely = goes_on and is_letter_next and reader.peek(1) != "("
        if likely == reader.prefers(alternative) or (goes_on and not likely and term is not first):
            return term
        reader.at += len(operator)
        factor = reader.as_expression(reader.factor(), 0)
        term = term / factor if operator == "/" else term * factor
