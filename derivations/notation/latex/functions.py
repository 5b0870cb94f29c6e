"""Known functions, probabilities and moments, and how far their arguments reach."""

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
_STATISTICS = {
    **dict.fromkeys(("P", "Pr", "Prob"), "prob"), "E": "expect",
    **dict.fromkeys(("Var", "var"), "variance"), **dict.fromkeys(("Cov", "cov"), "covariance"),
}  # fmt: skip
_LANDAU_SYMBOLS = frozenset(("O", "o", "O_cal"))
_STATISTIC_COMMANDS = {
    r"\Pr": "P", r"\mathbb{P}": "P", r"\mathbb{E}": "E", r"\mathbb{V}": "Var", r"\Var": "Var", r"\Cov": "Cov",
}  # fmt: skip


def is_arbitrary(name: str, arity: int) -> bool:
    """Whether LaTeX reads the name before such a bracket as an unknown function."""
    special = name in _LANDAU_SYMBOLS or name.startswith("E_") or (name, arity) == ("B", 2)
    return is_unknown_function(name) and not special and f"\\{name}" not in LETTER_FUNCTIONS


def is_operator_name(word: str) -> bool:
    return word in _STATISTICS or (word in KNOWN_FUNCTIONS and word not in GREEK)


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
    if token in _STATISTICS:
        return read_operator(reader, token, start)
    args = reader.bracketed()
    with reader.blaming(start):
        return build.known_call(LETTER_FUNCTIONS[token], token, args)


def read_operator(reader: LatexParser, name: str, start: int) -> Term:
    """Read what follows the name of a function."""
    if name in _STATISTICS:
        return _statistic(reader, _STATISTICS[name])
    if name not in KNOWN_FUNCTIONS:
        return _unknown_operator(reader, name, start)
    function = KNOWN_FUNCTIONS[name]
    base, power = _scripts(reader, function)
    if reader.peek() in BRACKETS or reader.is_bracketed(reader.at):
        args = reader.bracketed()
        if len(args) == 1:
            refuse_outer_script(reader, args[0])
    else:
        args = [_bare_argument(reader, function)]
    with reader.blaming(start):
        term = build.known_call(function, f"\\{name}", args)
    if base is not None:
        special = f"log{base.data}" if base.op == "num" else ""
        term = call(special, *args) if special in KNOWN_FUNCTIONS else call("logb", *args, base)
    return term if power is None else term**power


def _unknown_operator(reader: LatexParser, name: str, start: int) -> Term:
    with reader.blaming(start):
        args = reader.bracketed() if reader.peek() in BRACKETS else []
        if name in DERIVED and name not in reader.context.functions:
            term = derived_call(name, args)
            if len(args) == 1:
                refuse_outer_script(reader, args[0])
            return term
        if not (is_arbitrary(name, len(args)) or name in reader.context.functions):
            raise build.no_such_function(name, KNOWN_FUNCTIONS, times=r"\cdot")
        return build.application(Head(name), args, reader.shapes)


def _scripts(reader: LatexParser, function: Function) -> tuple[Term | None, Term | None]:
    r"""The base and the power of `\log_2^3`."""
    base = power = None
    while True:
        if reader.peek() == "_" and base is None:
            if function.name != "log":
                raise reader.error(rf"a subscript on \{function.name} is not supported; list the arguments")
            reader.expect("_")
            base = reader.argument()
        elif reader.peek() == "^" and power is None:
            if reader.script(reader.at + 1)[:1] in (["-"], ["("]):
                raise reader.error(
                    r"this superscript may be an inverse, a derivative or a power; write \arcsin x or "
                    r"(\sin x)^{-1}"
                )
            power = reader.exponent()
        else:
            return base, power


def refuse_outer_script(reader: LatexParser, argument: Term) -> None:
    is_transpose = reader.speaks_of_arrays and reader.script(reader.at + 1) in (["T"], *TRANSPOSES)
    if ((reader.at_exponent() and not is_transpose) or reader.peek() == "!") and not is_simple(argument):
        raise reader.error(
            r"this may apply to the argument or to the whole; write \log((1+x)^2) or (\log(1+x))^2"
        )


def _bare_argument(reader: LatexParser, function: Function) -> Term:
    r"""The argument of `\log x`: one factor, followed by nothing that could belong to it as well."""
    if not reader.starts_factor() and reader.peek() != "|":
        raise reader.unexpected(rf"the argument of \{function.name}, in brackets")
    start = reader.at
    argument = reader.as_expression(reader.factor(), start)
    if reader.tokens[start] == "{" and reader.layout.partners.get(start) != reader.at - 1:
        raise reader.error(r"braces do not show what this applies to; write \log(x^2) or (\log x)^2", start)
    # \sin 2x is a fixed idiom, but \log 2\,x is as likely to be a multiple of x.
    is_idiom = argument.op == "num" and not _is_logarithm(function.name) and starts_symbol(reader.peek())
    if is_idiom and _continues(reader, function):
        argument = argument * reader.as_expression(reader.factor(), start)
    if _continues(reader, function):
        raise reader.error(
            rf"it is not clear where the argument of \{function.name} ends; put it in brackets"
        )
    return argument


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


def _statistic(reader: LatexParser, op: str) -> Term:
    if reader.peek() == "_":
        raise reader.error("a subscript that names a distribution is not supported; leave it out")
    if reader.peek() not in BRACKETS:
        raise reader.unexpected(r"an argument in brackets, as in \mathbb{E}[X] or P(A)")
    closer = BRACKETS[reader.take()]
    with reader.enclosed(bar_ends=True):
        term = reader.probability(closer) if op == "prob" else reader.moment(op, closer)
    if op in ("expect", "variance"):
        refuse_outer_script(reader, term.args[0])
    return term
