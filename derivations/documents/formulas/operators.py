"""Known functions, probabilities, expectations and extrema, and how far their arguments reach."""

from __future__ import annotations

from itertools import pairwise

from ...kernel import TRUE, Head, Term, add, all_of, apply, call, mul, num, relation, var
from ...notation import build
from ...notation.latex.functions import is_operator_name, is_simple, operator_name
from ...notation.latex.symbols import base_name, is_digit, is_letter
from ...notation.latex.tokens import BRACKETS, word_of
from ...notation.names import KNOWN_FUNCTIONS
from ...notation.parser import SUM
from . import arrays, calculus, opaque, ranges, symbols
from .atoms import EXTREMA, Law, extremum, instantiate, name_of
from .parser import MemberParser
from .spelling import spelt
from .vocabulary import MARKS, is_list, is_lone, parting_bar

_PROBABILITIES = ("P", "p", "q", "Pr", "Prob")
_MOMENTS = {"E": "expect", "Var": "variance", "var": "variance", "V": "variance", "Cov": "covariance"}
_MOMENTS["cov"] = "covariance"
_FURTHER = {r"\arg": "arg", r"\sup": "sup", r"\inf": "inf", r"\lg": "log", r"\text{p}": "p", r"\text{V}": "V"}
_FURTHER |= {rf"\text{{{name}}}": name for name in ("arg", *EXTREMA)} | {
    r"\det": "det",
    r"\argmin": "argmin",
    r"\argmax": "argmax",
}
_BIG_OPERATORS = frozenset((r"\sum", r"\prod", r"\int", r"\lim"))
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "sinh": "asinh", "cosh": "acosh", "tanh": "atanh"}
_SHOWN = {r"\sim": "~", "{": "", "}": "", r"\mathbf": "", r"\mathcal": ""}
_POWER_INSIDE = "a power after a bracket is read the other way, inside or outside the function"


def _name(reader: MemberParser, ahead: int = 0) -> tuple[str, int]:
    """The operator that starts here, if any, and the number of its tokens."""
    token, following = reader.peek(ahead), reader.peek(ahead + 1)
    if (word := word_of(token, r"\text")) in arrays.WORDS:
        return word or "", 1
    if name := _FURTHER.get(token) or operator_name(token):
        is_letter_only = name in ("p", "V") and following not in BRACKETS
        return ("", 0) if is_letter_only else (name, 1)
    if ahead or not is_letter(token):
        return "", 0
    word = symbols.word_at(reader)
    if (
        len(word) > 1
        and (is_operator_name(word) or word in arrays.WORDS)
        and (len(word) > 2 or reader.peek(2) in BRACKETS or (word == "ln" and _has_operand(reader, 2)))
    ):
        return word, len(word)
    is_statistic = _is_probability(reader) if token in "Ppq" else token == "E" and _is_expectation(reader)
    return (token, 1) if is_statistic else ("", 0)


def _has_operand(reader: MemberParser, ahead: int) -> bool:
    return is_digit(reader.peek(ahead)) or symbols.at_symbol(reader, ahead) or reader.peek(ahead) == r"\frac"


def _is_probability(reader: MemberParser) -> bool:
    token, opener, at = reader.peek(), reader.peek(1), reader.at + 1
    is_conditioned = token in reader.vocabulary.roles.conditioned
    if opener == "_" and token != "P" and "p_" in reader.vocabulary.roles.conditioned:
        is_parameter = spelt(reader.script(at + 1)) in symbols.PARAMETERS
        return is_parameter and reader.tokens[reader.script_end(at + 1)] == "("
    if opener not in BRACKETS or (token == "q" and not is_conditioned):
        return False
    if is_list(reader.layout, at):
        return is_conditioned or token == "P"
    inside = reader.tokens[at + 1 : reader.layout.partners.get(at, at)]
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
        return _probability(reader, name)
    if name in arrays.WORDS:
        (operand,) = reader.bracketed()[:1] if reader.peek() in BRACKETS else [reader.factor()]
        return Term(arrays.WORDS[name], (operand,))
    if name in _MOMENTS:
        return _moment(reader, _MOMENTS[name])
    if name in EXTREMA and (reader.peek() == "_" or name not in KNOWN_FUNCTIONS):
        return _extremum(reader, name)
    if name not in KNOWN_FUNCTIONS:
        if reader.peek() not in BRACKETS:
            raise reader.error(f"the function {name[:40]} is not known")
        args, suffix = symbols.read_arguments(reader)
        return apply(Head(name + suffix), *args)
    return _known_function(reader, name)


def _known_function(reader: MemberParser, name: str) -> Term:
    function, base, power = KNOWN_FUNCTIONS[name], None, None
    is_plain_log = name == "log" and r"\ln" not in reader.text(reader.at - 1, reader.at)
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


def _probability(reader: MemberParser, letter: str) -> Term:
    """A distribution with a letter or a subscript of its own is P, given that it is the one meant."""
    law: list[Term] = []
    if reader.accept("_"):
        script, reader.at = reader.script(reader.at), reader.script_end(reader.at)
        tag = spelt(script)
        if reader.peek() not in BRACKETS:
            return var(f"P_{tag}")
        law.append(Term("law", (var(tag),) * (tag in symbols.PARAMETERS), f"{letter}_{tag}"))
    elif letter == "q":
        law.append(Term("law", (), letter))
    if reader.peek() not in BRACKETS:
        raise reader.unexpected("an event in brackets")
    closer = BRACKETS[reader.take()]
    with reader.enclosed(bar_ends=bool(parting_bar(reader.layout, reader.at - 1))):
        event = _events(reader)
        given = _given(reader)
    reader.expect(closer)
    return Term("prob", (all_of(*event), all_of(*given, *law)))


def _events(reader: MemberParser) -> list[Term]:
    reader.in_event = True
    events = [reader.formula()]
    while reader.accept(","):
        events.append(reader.formula())
    return opaque.with_dots_tied(events)


def _given(reader: MemberParser) -> list[Term]:
    given: list[Term] = []
    while reader.accept("|") or reader.accept(";"):
        given += _events(reader)
    return given


def _mean(subscript: list[str], body: Term, given: Term) -> Term:
    """In `E_{x ~ p}` and `E_{p(x)}`, x is drawn."""
    end = next((n for n, token in enumerate(subscript) if token in (r"\sim", "|", ";")), len(subscript))
    is_applied = "(" in subscript[1:end]
    start = subscript.index("(", 1) if is_applied else 0
    tokens = [each for each in subscript[start:end] if each not in "{}"]
    marks = (f"_{MARKS[each]}" if each in MARKS else "" for each in ["", *tokens])
    drawn = dict.fromkeys(
        name + mark for each, mark in zip(tokens, marks, strict=False) if (name := base_name(each))
    )
    drawn = {name: None for name in drawn if name not in "ijkn" or len(drawn) == 1}
    others = dict.fromkeys(name for token in subscript if (name := base_name(token)) and token not in tokens)
    text = " ".join(plain for token in subscript if (plain := _SHOWN.get(token, token.lstrip("\\"))))
    return Term("mean", (body, given, *map(var, others)), Law(text, tuple(drawn)))


def _moment(reader: MemberParser, op: str) -> Term:
    subscript: list[str] = []
    known: list[Term] = []
    outcome = ""
    if reader.accept("_"):
        subscript, end = reader.script(reader.at), reader.script_end(reader.at)
        outcome, known = _finite_outcome(reader, subscript)
        reader.at = end
    power, given = reader.exponent() if reader.peek() == "^" else None, TRUE
    braced = reader.peek() == "{" and reader.peek(1) in BRACKETS and reader.accept("{")
    if reader.peek() in BRACKETS:
        opener = reader.take()
        with reader.enclosed(bar_ends=parting_bar(reader.layout, reader.at - 1) == "|"):
            args = reader.expressions()
            given = all_of(*_given(reader))
        reader.expect(BRACKETS[opener])
        if braced:
            reader.expect("}")
        if len(args) == 1 and op == "expect":
            args = [_with_inner_power(reader, args[0], likely=opener == "(" and args[0].op == "add")]
    else:
        args = [reader.as_expression(reader.product(reader.factors()), reader.at)]
    if op == "covariance" and len(args) == 1:
        op = "variance"  # of a vector
    if len(args) != 1 + (op == "covariance"):
        raise reader.error("this moment has too many operands")
    if outcome and op == "expect" and given == TRUE:
        chances = (
            mul(
                Term("prob", (relation(var(outcome), "=", value), all_of(*known))),
                instantiate(args[0], {outcome: value}),
            )
            for value in reader.vocabulary.values[outcome]
        )
        term = add(*chances)
    elif not subscript:
        term = Term(op, (*args, *[given] * (given != TRUE)))
    elif op == "expect":
        term = _mean(subscript, args[0], given)
    else:
        first, last = (arg - _mean(subscript, arg, given) for arg in (args[0], args[-1]))
        term = _mean(subscript, first**2 if op == "variance" else first * last, given)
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
        return name or "", _events(reader)


def read_angles(reader: MemberParser) -> Term:
    r"""`\langle X \rangle` is an expectation, and `\langle x, y \rangle` an inner product."""
    reader.take()
    with reader.enclosed():
        args = reader.expressions()
    reader.expect(r"\rangle")
    if len(args) > 2:
        return apply(Head("tuple"), *args)
    if not reader.accept("_"):
        return Term("expect" if len(args) == 1 else "inner", tuple(args))
    script, reader.at = reader.script(reader.at), reader.script_end(reader.at)
    if len(args) == 2:
        return apply(Head(f"dot_{spelt(script)}"), *args)
    return _mean(script, args[0], TRUE)


def _extremum(reader: MemberParser, kind: str) -> Term:
    reader.expect("_")
    variables, domain = ranges.read_search_space(reader)
    term = _objective(reader, kind, variables[-1])
    for variable in reversed(variables):
        name, term = calculus.binding(term, variable)
        term = extremum(kind, name, term, calculus.binding(domain, variable)[1])
    return term


def _objective(reader: MemberParser, name: str, variable: Term) -> Term:
    """It ends before the next extremum. That of `max` also ends with the last term that has the variable."""
    start = reader.at
    first, later = reader.expression(SUM), calculus.later_terms(reader)
    own = next((place for place, term in enumerate(later) if _has_extremum(term)), len(later))
    letter = name_of(variable)
    count = max((n for n, term in enumerate(later[:own], 1) if calculus.mentions(term, letter)), default=0)
    is_whole = name.startswith("arg") or not calculus.mentions(reader.tokens[start : reader.at], letter)
    if count < own and is_whole != reader.prefers(f"{name} reaches over a different number of terms"):
        count = own
    return calculus.with_further_terms(reader, first, count)


def _has_extremum(tokens: list[str]) -> bool:
    names = (_FURTHER.get(token) or operator_name(token) for token, after in pairwise(tokens) if after == "_")
    return any(name in EXTREMA for name in names)
