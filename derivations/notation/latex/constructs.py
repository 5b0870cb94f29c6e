"""Factors with a syntax of their own: brackets, bars, fractions, roots, cases and indicators.

Each construct is read from its first token. A reader for more of LaTeX extends `CONSTRUCTS`.
"""

from collections.abc import Callable, Mapping
from functools import partial

from ...kernel import FALSE, INFINITY, RELATIONS, TRUE, UNDEFINED, Term, call, cases, indicator, num
from . import calculus, derivatives
from .names import read_declared_function
from .parser import LatexParser
from .symbols import is_digit, starts_symbol
from .tokens import BRACKETS, word_of

_FENCES = {
    r"\lvert": (r"\rvert", "abs"),
    r"\lfloor": (r"\rfloor", "floor"),
    r"\lceil": (r"\rceil", "ceiling"),
}
_ENDS_OF_FACTORS = frozenset((*BRACKETS.values(), "}", "!"))
_SEPARATORS = frozenset(("", *RELATIONS, *BRACKETS, *BRACKETS.values(), "{", "}", ",", "&", "=>", "<=>"))
_CONDITION_WORDS = frozenset(("if", "for", "when"))
_DEFAULT_WORDS = frozenset(("otherwise", "else", "elsewhere"))


def read_constant(term: Term, reader: LatexParser) -> Term:
    reader.take()
    return term


def read_group(reader: LatexParser) -> Term:
    with reader.enclosed(BRACKETS.get(reader.take(), "}"), keep_event=True):
        return reader.parse()


def _braces(reader: LatexParser) -> Term:
    """Braces do not show on paper, so they may not be what holds a sum or a product together."""
    start, visible = reader.at, reader.is_bracketed(reader.at)
    before, term = reader.tokens[start - 1], read_group(reader)
    alone = before in _SEPARATORS - _ENDS_OF_FACTORS and reader.peek() in _SEPARATORS - {*BRACKETS, "{"}
    scripted = reader.peek() in ("^", "!")
    is_loose = term.op in ("add", "neg") or term.is_formula or (scripted and term.op in ("mul", "div"))
    if not visible and not alone and (is_loose or (term.op == "var" and reader.peek() in BRACKETS)):
        raise reader.error(
            "braces do not show on paper, so this reads differently there; use brackets", start
        )
    return term


def _fenced(reader: LatexParser) -> Term:
    closer, name = _FENCES[reader.take()]
    with reader.enclosed(closer):
        return call(name, reader.expression())


def read_bars(reader: LatexParser) -> Term:
    if reader.at in reader.layout.conditioning_bars:
        raise reader.error(r"a conditioning bar belongs inside P(...); write an absolute value as |x|")
    start = reader.at
    reader.expect("|")
    with reader.enclosed(bar_ends=True):
        argument = reader.expression()
    if not reader.accept("|"):
        raise reader.error("this bar is not closed; a conditional probability is written P(A|B)", start)
    if reader.starts_factor() and reader.peek() != "|" and _next_bar_could_close(reader):
        raise reader.error(r"these bars can be paired in two ways; write \left| and \right|", start)
    return call("abs", argument)


def _next_bar_could_close(reader: LatexParser) -> bool:
    index = reader.at
    while reader.tokens[index] not in ("|", "", *RELATIONS):
        index += 1
    before = reader.tokens[index - 1]
    return reader.tokens[index] == "|" and (
        before in _ENDS_OF_FACTORS or is_digit(before) or starts_symbol(before)
    )


def _fraction(reader: LatexParser) -> Term:
    return derivatives.read_derivative(reader) if derivatives.at_derivative(reader) else read_ratio(reader)


def read_ratio(reader: LatexParser) -> Term:
    reader.take()
    return reader.argument(another_follows=True) / reader.argument()


def _binomial(reader: LatexParser) -> Term:
    reader.take()
    return call("binomial", reader.argument(another_follows=True), reader.argument())


def _root(reader: LatexParser) -> Term:
    reader.take()
    if reader.peek() != "[":
        return call("sqrt", reader.argument())
    index = reader.as_expression(read_group(reader), reader.at - 1)
    return call("cbrt", reader.argument()) if index == num(3) else call("root", reader.argument(), index)


def read_indicator(reader: LatexParser) -> Term:
    reader.take()
    subscripted = reader.accept("_")
    if reader.peek() not in (("{",) if subscripted else BRACKETS):
        raise reader.unexpected(r"a condition, as in \mathbb{1}_{\{x > 0\}} or \mathbb{1}[x > 0]")
    with reader.enclosed(BRACKETS.get(reader.take(), "}")):
        condition = reader.formula()
    if subscripted and reader.peek() == "(" and reader.holds_one_symbol(reader.at):
        raise reader.error(r"this may be an argument or a factor; leave it out, or write \cdot")
    return indicator(condition)


def _cases(reader: LatexParser) -> Term:
    reader.take()
    pieces: list[tuple[Term, Term]] = []
    condition: Term | None = TRUE
    with reader.enclosed(r"\end{cases}"):
        while not pieces or (reader.accept(r"\\") and reader.peek() != r"\end{cases}"):
            if condition is None:
                raise reader.error("'otherwise' must be the last case")
            value = reader.expression()
            _skip_punctuation(reader)
            reader.expect("&")
            condition = _condition(reader)
            pieces.append((value, condition or TRUE))
            _skip_punctuation(reader)
    return cases(*pieces)


def _skip_punctuation(reader: LatexParser) -> None:
    if (word_of(reader.peek(), r"\text") or reader.peek()) in (",", ".", ";"):
        reader.take()


def _condition(reader: LatexParser) -> Term | None:
    """None for the last case, which has a word instead."""
    _skip_punctuation(reader)
    word = (word_of(reader.peek(), r"\text") or "").strip(" ,.;").lower()
    if word in _CONDITION_WORDS or word in _DEFAULT_WORDS:
        reader.take()
    return None if word in _DEFAULT_WORDS else reader.formula()


CONSTRUCTS: Mapping[str, Callable[[LatexParser], Term]] = {
    **dict.fromkeys(BRACKETS, read_group),
    **dict.fromkeys(_FENCES, _fenced),
    "{": _braces,
    "|": read_bars,
    r"\infty": partial(read_constant, INFINITY),
    r"\text{true}": partial(read_constant, TRUE),
    r"\text{false}": partial(read_constant, FALSE),
    r"\text{undefined}": partial(read_constant, UNDEFINED),
    r"\frac": _fraction,
    r"\binom": _binomial,
    r"\sqrt": _root,
    r"\mathbb{1}": read_indicator,
    r"\begin{cases}": _cases,
    r"\mathop": read_declared_function,
    r"\sum": calculus.read_series,
    r"\prod": calculus.read_series,
    r"\lim": calculus.read_limit,
    r"\int": calculus.read_integral,
    r"\left.": calculus.read_evaluation,
}
