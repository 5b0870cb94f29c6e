"""Known functions, probabilities and moments, and how far their arguments reach."""

from typing import NamedTuple

from ...kernel import Function, Head, Term, call
from .. import build
from ..code_names import DERIVED, derived_call
from ..names import GREEK, KNOWN_FUNCTIONS, is_unknown_function
from .parser import LatexParser
from .symbols import starts_symbol
from .tokens import BRACKETS, tokenize, word_of
from .transposes import TRANSPOSES

_SPELT = {
    tokens[0]: function
    for function in KNOWN_FUNCTIONS.values()
    if len(tokens := tokenize(function.latex).texts[:-1]) == 1
}
# Such as \Gamma: a function before a round bracket, and otherwise a variable.
LETTER_FUNCTIONS = {token: function for token, function in _SPELT.items() if starts_symbol(token)}
_COMMANDS = {
    **{f"\\{name}": function for name, function in KNOWN_FUNCTIONS.items() if name not in GREEK},
    **{token: function for token, function in _SPELT.items() if token not in LETTER_FUNCTIONS},
}
del _COMMANDS[r"\digamma"]  # a letter of its own
STATISTICS = {
    **dict.fromkeys(("P", "Pr", "Prob"), "prob"), "E": "expect",
    **dict.fromkeys(("Var", "var"), "variance"), **dict.fromkeys(("Cov", "cov"), "covariance"),
}  # fmt: skip
_LANDAU_SYMBOLS = frozenset(("O", "o", "O_cal"))
_STATISTIC_COMMANDS = {
    r"\Pr": "P", r"\mathbb{P}": "P", r"\mathbb{E}": "E", r"\mathbb{V}": "Var", r"\Var": "Var", r"\Cov": "Cov",
}  # fmt: skip
_INVERSE_OR_POWER = (
    r"this superscript may be an inverse, a derivative or a power; write \arcsin x or (\sin x)^{-1}"
)
_POWER_INSIDE = "a power after a bracket is read the other way, inside or outside the function"


class Call(NamedTuple):
    r"""A known function as it is written, such as `\log_2^3 x`."""

    function: Function
    args: list[Term]
    base: Term | None
    power: Term | None
    is_enclosed: bool  # whether brackets or braces end its argument

    def term(self, written: str) -> Term:
        term = build.known_call(self.function, written, self.args)
        if self.base is not None:
            special = f"log{self.base.data}" if self.base.op == "num" else ""
            is_special = special in KNOWN_FUNCTIONS
            term = call(special, *self.args) if is_special else call("logb", *self.args, self.base)
        return term if self.power is None else term**self.power


def is_arbitrary(name: str, arity: int) -> bool:
    """Whether LaTeX reads the name before such a bracket as an unknown function."""
    special = name in _LANDAU_SYMBOLS or name.startswith("E_") or (name, arity) == ("B", 2)
    return is_unknown_function(name) and not special and f"\\{name}" not in LETTER_FUNCTIONS


def is_operator_name(word: str) -> bool:
    return word in STATISTICS or (word in KNOWN_FUNCTIONS and word not in GREEK)


def operator_name(token: str) -> str | None:
    """The function or statistic that a command or an upright word names, known or not."""
    if token in _COMMANDS:
        return _COMMANDS[token].name
    word = word_of(token, r"\text")
    if word and is_operator_name(word):
        return word
    return _STATISTIC_COMMANDS.get(token) or word_of(token, r"\operatorname")


def is_simple(term: Term) -> bool:
    """Whether brackets around the term can only mark an argument, as a factor would not need them."""
    if term.op == "apply":
        return bool(term.data.indexed) or all(map(is_simple, term.args))
    return term.op in ("var", "pi") or (term.op == "num" and term.data >= 0)


def starts_letter_function(reader: LatexParser) -> bool:
    token, opener = reader.peek(), reader.peek(1)
    if token in ("P", "E"):
        rebound = token in reader.context.functions or (opener == "(" and token in reader.context.variables)
        return opener in BRACKETS and not rebound
    return token in LETTER_FUNCTIONS and opener == "(" and not reader.context.lists(_letter(token))


def _letter(token: str) -> str:
    return word_of(token, r"\text") or token.lstrip("\\")


def read_letter_function(reader: LatexParser) -> Term:
    start, token = reader.at, reader.take()
    if token != "P" and reader.peek() == "(" and reader.is_variable(_letter(token)):
        raise reader.error(
            rf"{_letter(token)} is used both as a variable and as a function; write \cdot for a product",
            start,
        )
    if token in STATISTICS:
        return read_operator(reader, token, start)
    args = reader.bracketed()
    with reader.blaming(start):
        return build.known_call(LETTER_FUNCTIONS[token], token, args)


def read_operator(reader: LatexParser, name: str, start: int) -> Term:
    """Read what follows the name of a function."""
    if name in STATISTICS:
        return read_statistic(reader, STATISTICS[name])
    if name not in KNOWN_FUNCTIONS:
        return _unknown_operator(reader, name, start)
    known = read_call(reader, name)
    with reader.blaming(start):
        return known.term(f"\\{name}")


def read_call(reader: LatexParser, name: str) -> Call:
    function, base, power = _scripts(reader, KNOWN_FUNCTIONS[name])
    if not reader.at_bracket():
        is_braced = reader.peek() == "{"
        return Call(function, [_bare_argument(reader, function)], base, power, is_braced)
    args = reader.bracketed()
    return Call(function, [with_inner_script(reader, args[0])] if len(args) == 1 else args, base, power, True)


def _unknown_operator(reader: LatexParser, name: str, start: int) -> Term:
    with reader.blaming(start):
        args = reader.bracketed() if reader.peek() in BRACKETS else []
        if name in DERIVED and name not in reader.context.functions:
            term = derived_call(name, args)
            if len(args) == 1:
                with_inner_script(reader, args[0])
            return term
        if not (is_arbitrary(name, len(args)) or name in reader.context.functions):
            raise build.no_such_function(name, KNOWN_FUNCTIONS, times=r"\cdot")
        return build.application(Head(name), args, reader.shapes)


def _scripts(reader: LatexParser, function: Function) -> tuple[Function, Term | None, Term | None]:
    r"""The base and the power of `\log_2^3`. For `\sin^{-1}` the function is another."""
    base = power = None
    while True:
        if reader.peek() == "_" and base is None:
            if function.name != "log":
                raise reader.error(rf"a subscript on \{function.name} is not supported; list the arguments")
            reader.expect("_")
            base = reader.argument()
        elif reader.peek() != "^" or power is not None:
            return function, base, power
        elif (script := reader.script(reader.at + 1))[:1] not in (["-"], ["("]):
            power = reader.exponent()
        elif script == ["-", "1"] and f"a{function.name}" in KNOWN_FUNCTIONS:
            reader.refuse(_INVERSE_OR_POWER)
            function, reader.at = KNOWN_FUNCTIONS[f"a{function.name}"], reader.script_end(reader.at + 1)
        else:
            raise reader.error(_INVERSE_OR_POWER)


def with_inner_script(reader: LatexParser, argument: Term, *, likely: bool = False) -> Term:
    """The argument with the power or the factorial after its bracket, where that is meant for it."""
    is_transpose = reader.speaks_of_arrays and reader.script(reader.at + 1) in TRANSPOSES
    is_power = reader.at_exponent() and not is_transpose
    if not (is_power or reader.peek() == "!") or is_simple(argument):
        return argument
    reader.refuse(r"this may apply to the argument or to the whole; write \log((1+x)^2) or (\log(1+x))^2")
    if is_power and likely != reader.prefers(_POWER_INSIDE):
        return argument ** reader.exponent()
    if not (is_power or reader.prefers("a factorial after a bracket is outside the function")):
        reader.take()
        return call("factorial", argument)
    return argument


def _bare_argument(reader: LatexParser, function: Function) -> Term:
    r"""The argument of `\log x`: one factor, followed by nothing that could belong to it as well."""
    if not reader.starts_factor() and reader.peek() != "|":
        reader.insist(rf"the argument of \{function.name}, in brackets")
    start = reader.at
    argument = reader.as_expression(reader.factor(), start)
    if reader.tokens[start] == "{" and reader.layout.partners.get(start) != reader.at - 1:
        reader.refuse(r"braces do not show what this applies to; write \log(x^2) or (\log x)^2", start)
    # \sin 2x is a fixed idiom, but \log 2\,x is as likely to be a multiple of x.
    is_idiom = argument.op == "num" and not _is_logarithm(function.name) and reader.at_symbol()
    if is_idiom and _continues(reader, function) and not reader.prefers(ending_elsewhere(function)):
        argument = argument * reader.as_expression(reader.factor(), start)
    if _continues(reader, function):
        reader.refuse(rf"it is not clear where the argument of \{function.name} ends; put it in brackets")
    return argument


def ending_elsewhere(function: Function) -> str:
    return f"the argument of {function.name} ends elsewhere"


def _is_logarithm(name: str) -> bool:
    return name in KNOWN_FUNCTIONS and KNOWN_FUNCTIONS[name].name.startswith("log")


def _continues(reader: LatexParser, function: Function) -> bool:
    r"""Whether more of the argument may follow. It is not in `\sin x \cos x` or `\log a / \log b`."""
    is_slash = reader.peek() == "/"
    if not (is_slash or reader.starts_factor()):
        return False
    following = operator_name(reader.peek(int(is_slash)))
    # \log 2 \cosh x is often the logarithm of the product.
    return following is None or (_is_logarithm(function.name) and not _is_logarithm(following))


def read_statistic(reader: LatexParser, op: str) -> Term:
    """The bracket of a probability or a moment."""
    if reader.peek() == "_":
        raise reader.error("a subscript that names a distribution is not supported; leave it out")
    if reader.peek() not in BRACKETS:
        raise reader.unexpected(r"an argument in brackets, as in \mathbb{E}[X] or P(A)")
    with reader.enclosed(bar_ends=reader.is_conditioned(reader.at)):
        closer = BRACKETS[reader.take()]
        term = reader.probability(closer) if op == "prob" else reader.moment(op, closer)
    if op not in ("expect", "variance"):
        return term
    operand, *given = term.args
    is_deviation = (op, closer, operand.op) == ("expect", ")", "add")  # as in E(X - m)^2
    return term.with_args((with_inner_script(reader, operand, likely=is_deviation), *given))
