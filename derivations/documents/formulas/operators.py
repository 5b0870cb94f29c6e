"""Known functions, probabilities, expectations and extrema, and how far their arguments reach."""

from __future__ import annotations

from itertools import pairwise

from ...kernel import TRUE, Head, Term, add, all_of, apply, call, mul, num, relation, var
from ...notation import build
from ...notation.latex.functions import is_operator_name, is_simple, operator_name
from ...notation.latex.symbols import base_name, is_letter
from ...notation.latex.tokens import BRACKETS, word_of
from ...notation.names import KNOWN_FUNCTIONS
from ...notation.parser import SUM
from . import calculus, symbols
from .atoms import EXTREMA, instantiate, label, tagged_expectation
from .parser import MemberParser
from .vocabulary import is_list, is_lone

_PROBABILITIES = ("P", "p", "Pr", "Prob")
_MOMENTS = {"E": "expect", "Var": "variance", "var": "variance", "V": "variance", "Cov": "covariance"}
_MOMENTS["cov"] = "covariance"
_MATRIX_WORDS = frozenset(("tr", "Tr", "trace", "diag", "vec", "rank", "rk", "det"))
_FURTHER = {r"\arg": "arg", r"\sup": "sup", r"\inf": "inf", r"\lg": "log", r"\text{p}": "p", r"\text{V}": "V"}
_FURTHER |= {rf"\text{{{name}}}": name for name in ("arg", *EXTREMA)} | {
    r"\argmin": "argmin",
    r"\argmax": "argmax",
}
_BIG_OPERATORS = frozenset((r"\sum", r"\prod", r"\int", r"\lim"))
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "sinh": "asinh", "cosh": "acosh", "tanh": "atanh"}
_POWER_INSIDE = "a power after a bracket is read the other way, inside or outside the function"


def _name(reader: MemberParser, ahead: int = 0) -> tuple[str, int]:
    """The operator that starts here, if any, and the number of its tokens."""
    token, following = reader.peek(ahead), reader.peek(ahead + 1)
    if word_of(token, r"\text") in _MATRIX_WORDS:
        raise reader.error("vectors and matrices are not supported")
    if name := _FURTHER.get(token) or operator_name(token):
        is_letter_only = name in ("p", "V") and following not in BRACKETS
        return ("", 0) if is_letter_only else (name, 1)
    if ahead or not is_letter(token):
        return "", 0
    word = symbols.word_at(reader)
    if len(word) > 1 and is_operator_name(word) and (len(word) > 2 or reader.peek(2) in BRACKETS):
        return word, len(word)
    is_statistic = _is_probability(reader) if token in "Pp" else token == "E" and _is_expectation(reader)
    return (token, 1) if is_statistic else ("", 0)


def _is_probability(reader: MemberParser) -> bool:
    token, opener, at = reader.peek(), reader.peek(1), reader.at + 1
    if opener not in BRACKETS:
        return False
    is_conditioned = token in reader.vocabulary.roles.conditioned
    if is_list(reader.layout, at):
        return is_conditioned or token == "P"
    inside = reader.tokens[at + 1 : reader.layout.partners.get(at, at)]
    if {"and", "or", "not"} & {*inside} or (token == "P" and any(each.isupper() for each in inside[:3])):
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
        return "E" not in reader.near.variables and (
            "expectation" in reader.vocabulary.topics or reader.peek(2) in "XYZ"
        )
    return following in BRACKETS


def at(reader: MemberParser) -> bool:
    return bool(_name(reader)[0])


def read(reader: MemberParser) -> Term:
    name, length = _name(reader)
    reader.at += length
    if name == "arg" and _name(reader)[0] in ("min", "max"):
        name += _name(reader)[0]
        reader.take()
    if name in _PROBABILITIES:
        return _probability(reader)
    if name in _MOMENTS:
        return _moment(reader, _MOMENTS[name])
    if name in EXTREMA and (reader.peek() == "_" or name not in KNOWN_FUNCTIONS):
        return _extremum(reader, name)
    if name not in KNOWN_FUNCTIONS:
        raise reader.error(f"the function {name[:40]} is not known")
    return _known_function(reader, name)


def _known_function(reader: MemberParser, name: str) -> Term:
    function, base, power = KNOWN_FUNCTIONS[name], None, None
    is_plain_log = r"\ln" not in reader.source[slice(*reader.span(reader.at - 1))] and function.name == "log"
    primes = 0
    while reader.accept("'"):
        primes += 1
    for _ in range(2):
        if function.name == "log" and base is None and reader.accept("_"):
            base = reader.argument(another_follows=True)
        elif reader.peek() == "^" and power is None:
            power = reader.exponent()
    if power is not None and power.op != "num":
        if power != -num(1) or function.name not in _INVERSES:
            raise reader.error(f"this superscript on {name} may be an inverse, a derivative or a power")
        function, power = KNOWN_FUNCTIONS[_INVERSES[function.name]], None
    if reader.peek() in BRACKETS or reader.is_bracketed(reader.at):
        args = reader.bracketed()
        if len(args) == 1 and function.arity == 1:
            args = [_longer_argument(reader, _with_inner_power(reader, args[0]), name, bracketed=True)]
    else:
        is_braced = reader.peek() == "{"
        args = [_longer_argument(reader, reader.as_expression(reader.factor(), 0), name, bracketed=is_braced)]
    if function.arity is None and len(args) == 1:  # the largest entry of a vector
        return apply(Head(f"{function.name}_entry"), *args)
    for other in (2, 10) if is_plain_log and base is None else ():
        base = num(other) if reader.prefers(f"log has the base {other}") else base
    term = build.known_call(function, name, args) if base is None else call("logb", args[0], base)
    if primes:
        if len(args) > 1 or base or power:
            raise reader.error("it is not clear what this prime means")
        slope = build.derivative(call(function.name, var("t")), "t", primes)
        return slope.with_args((slope.args[0], args[0]))
    return term if power is None else term**power


def _with_inner_power(reader: MemberParser, argument: Term, *, likely: bool = False) -> Term:
    if reader.at_exponent() and not is_simple(argument) and likely != reader.prefers(_POWER_INSIDE):
        return argument ** reader.exponent()
    if reader.peek() == "!" and not reader.prefers("a factorial after a bracket is outside the function"):
        reader.take()
        return call("factorial", argument)
    return argument


def _longer_argument(reader: MemberParser, first: Term, name: str, *, bracketed: bool) -> Term:
    r"""`\sin 2x` and `\log 2\pi\sigma` go on over letters; the other reading goes on as far as it can."""
    term, alternative = first, f"the argument of {name} ends elsewhere"
    goes_on = not bracketed and (first.op in ("num", "var", "pi") or not first.free)
    while True:
        operator = reader.peek() if reader.peek() in ("*", "/") else ""
        following = reader.peek(len(operator))
        if not (operator or reader.starts_factor()) or following in _BIG_OPERATORS:
            return term
        if _name(reader, len(operator))[0] or (bracketed and operator != "/" and following != "("):
            return term
        is_letter_next = not operator and symbols.at_symbol(reader) and following != "e"
        likely = goes_on and is_letter_next and reader.peek(1) != "("
        if likely == reader.prefers(alternative) or (goes_on and not likely and term is not first):
            return term
        reader.at += len(operator)
        factor = reader.as_expression(reader.factor(), 0)
        term = term / factor if operator == "/" else term * factor


def _probability(reader: MemberParser) -> Term:
    if reader.peek() == "_":
        tag, reader.at = symbols.spelt(reader.script(reader.at + 1)), reader.script_end(reader.at + 1)
        if reader.peek() not in BRACKETS:
            return var(f"P_{tag}")
        args, suffix = symbols.read_arguments(reader)
        return apply(Head(f"P_{tag}{suffix}"), *args)
    if reader.peek() not in BRACKETS:
        raise reader.unexpected("an event in brackets")
    closer, sides = BRACKETS[reader.take()], list[list[Term]]([[]])
    with reader.enclosed(bar_ends=True):
        reader.in_event = True
        while True:
            sides[-1].append(reader.formula())
            if reader.peek() not in (",", ";", "|"):
                break
            if reader.take() != "," and len(sides) == 1:
                sides.append([])
    reader.expect(closer)
    return Term("prob", (all_of(*sides[0]), all_of(*sides[1]) if sides[1:] else TRUE))


def _moment(reader: MemberParser, op: str) -> Term:
    subscript: list[str] = []
    given: list[Term] = []
    outcome = ""
    if reader.accept("_"):
        subscript, end = reader.script(reader.at), reader.script_end(reader.at)
        outcome, given = _finite_outcome(reader, subscript)
        reader.at = end
    power = reader.exponent() if reader.peek() == "^" else None
    if reader.peek() in BRACKETS:
        is_round = reader.peek() == "("
        args, suffix = symbols.read_arguments(reader)
        if len(args) == 1 and op == "expect":
            args = [_with_inner_power(reader, args[0], likely=is_round and args[0].op == "add")]
    else:
        args, suffix = [reader.product(reader.factors())], ""
    args[0] = reader.as_expression(args[0], reader.at)
    tag = symbols.spelt(subscript)
    stems = {name.partition("_")[0] for name in args[0].free}
    averaged = {*filter(None, map(base_name, subscript))}
    leaves_none_out = all(stem in averaged for stem in stems if stem.isupper())  # unlike E_X[XY]
    is_only_one = len(reader.vocabulary.roles.averages) < 2 and averaged <= stems and leaves_none_out
    is_plain = not suffix and (not tag or (is_only_one and "|" not in subscript))
    if outcome and op == "expect" and not suffix:
        chances = (
            mul(
                Term("prob", (relation(var(outcome), "=", value), all_of(*given))),
                instantiate(args[0], {outcome: value}),
            )
            for value in reader.vocabulary.values[outcome]
        )
        term = add(*chances)
    elif is_plain and len(args) == 1 + (op == "covariance"):
        term = Term(op, tuple(reader.as_expression(arg, reader.at) for arg in args))
    elif op == "expect":
        term = tagged_expectation(tag + suffix, *args)
    else:
        term = apply(Head(f"{op}_{tag}{suffix}"), *args)
    return term if power is None else term**power


def _finite_outcome(reader: MemberParser, subscript: list[str]) -> tuple[str, list[Term]]:
    """The y and the x of `E_{y|x}`, if the values that y takes have been listed."""
    name = base_name(subscript[0]) if subscript else None
    if name not in reader.vocabulary.values or subscript[1:2] not in ([], ["|"]):
        return "", []
    if len(subscript) == 1:
        return name or "", []
    reader.at += 3
    with reader.enclosed():
        reader.in_event = True
        given = [reader.formula()]
        while reader.accept(","):
            given.append(reader.formula())
    return name or "", given


def read_average(reader: MemberParser) -> Term:
    r"""`\langle X \rangle`, an expectation."""
    reader.take()
    with reader.enclosed():
        body = reader.expression()
    if not reader.accept(r"\rangle"):
        raise reader.error("inner products are not supported")
    if not reader.accept("_"):
        return Term("expect", (body,))
    tag, reader.at = symbols.spelt(reader.script(reader.at)), reader.script_end(reader.at)
    return tagged_expectation(tag, body)


def _extremum(reader: MemberParser, name: str) -> Term:
    reader.expect("_")
    end, braced = reader.script_end(reader.at), reader.accept("{")
    with reader.enclosed():
        variable = symbols.read_name(reader) if braced else reader.single_token()
    restriction = reader.tokens[reader.at : end - 1] if braced else []
    reader.at = end
    suffix = "" if restriction in ([], ["in", "Reals"]) else "_" + symbols.spelt(restriction)
    return apply(Head(f"{name}_over{suffix}"), _objective(reader, name, variable), variable)


def _objective(reader: MemberParser, name: str, variable: Term) -> Term:
    """It ends before the next extremum. That of `max` also ends with the last term that has the variable."""
    first, later = reader.expression(SUM), calculus.later_terms(reader)
    own = next((place for place, term in enumerate(later) if _has_extremum(term)), len(later))
    letter = str(variable.data.name) if variable.op == "apply" else label(variable)
    count = max((n for n, term in enumerate(later[:own], 1) if calculus.mentions(term, letter)), default=0)
    is_whole = name.startswith("arg") or not variable.free & first.free
    if count < own and is_whole != reader.prefers(f"{name} reaches over a different number of terms"):
        count = own
    return calculus.with_further_terms(reader, first, count)


def _has_extremum(tokens: list[str]) -> bool:
    names = (_FURTHER.get(token) or operator_name(token) for token, after in pairwise(tokens) if after == "_")
    return any(name in EXTREMA for name in names)
