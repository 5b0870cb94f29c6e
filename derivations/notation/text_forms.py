"""Plain-text calls whose arguments are not just values: sympy's spellings of binders, cases and logic.

Each form starts after its opening bracket and stops before its closing one.
"""

from collections.abc import Callable, Mapping
from functools import partial

from ..errors import InputError
from ..kernel import INFINITY, MINUS_INFINITY, TRUE, Term, bind, call, cases, indicator, var
from . import build
from .code_names import DERIVED, derived_call
from .limits import within_limits
from .names import DECLARATIONS, FUNCTION_DECLARATIONS, KNOWN_FUNCTIONS
from .parser import RELATION
from .text_parser import TextParser

_SIDES = {"+": 1, "-": -1, "+-": 0}


def _binary(op: str, reader: TextParser) -> Term:
    return Term(op, _pair(reader, reader.expression))


def _pair(reader: TextParser, item: Callable[[], Term]) -> tuple[Term, Term]:
    first = item()
    reader.expect(",")
    return first, item()


def _junction(op: str, reader: TextParser) -> Term:
    operands = list(_pair(reader, reader.formula))
    while reader.accept(","):
        operands.append(reader.formula())
    return build.equivalence(operands) if op == "iff" else Term(op, tuple(operands))


def _contains(reader: TextParser) -> Term:
    element = reader.expression(RELATION)
    reader.expect(",")
    return reader.membership(element)


def _piecewise(reader: TextParser) -> Term:
    pieces: list[tuple[Term, Term]] = []
    while not pieces or reader.accept(","):
        if not reader.accept("("):
            raise reader.unexpected("a pair (value, condition)")
        value = reader.expression()
        reader.expect(",")
        pieces.append((value, reader.formula()))
        reader.expect(")")
    return cases(*pieces)


def _derivative(reader: TextParser) -> Term:
    body = reader.expression()
    if reader.peek() != ",":
        raise reader.unexpected("the variable, as in diff(f, x)")
    while reader.accept(","):
        paired = reader.accept("(")
        start, by, order = reader.at, reader.operand(), 1
        if by.op != "var" and not build.is_entry(by):
            raise reader.error("expected the name of a variable, or an entry such as z[k]", start)
        if reader.peek() == "," and (paired or reader.peek(1)[:1].isdigit()):
            reader.expect(",")
            order = build.derivative_order(reader.expression())
        if paired:
            reader.expect(")")
        body = build.derivative(body, by, order)
    return body


def _substitution(reader: TextParser) -> Term:
    body = reader.expression()
    reader.expect(",")
    name = reader.bound_name()
    reader.expect(",")
    return reader.evaluated_at(body, name, reader.expression())


def _ranged(op: str, reader: TextParser) -> Term:
    """As in sympy, the first range is the innermost."""
    body = reader.expression()
    if reader.peek() != ",":
        raise reader.unexpected("a range, as in Sum(f, (k, 1, n))")
    while reader.accept(","):
        if reader.accept("("):
            name = reader.bound_name()
            reader.expect(",")
            body = bind(op, name, body, *_pair(reader, reader.expression))
            reader.expect(")")
        elif op == "integral":
            name = reader.bound_name()
            body = bind("antiderivative", name, body, var(name))
            if reader.peek() == "," and reader.peek(1) != "(":
                raise reader.error("write bounds as Integral(f, (x, a, b)), and nest indefinite integrals")
        else:
            raise reader.unexpected("a range (k, lower, upper)")
        within_limits(body)
    return body


def _for_all(reader: TextParser) -> Term:
    body = reader.formula()
    if reader.peek() != ",":
        raise reader.unexpected("a range or a variable, as in ForAll(x[i] > 0, (i, 1, n))")
    while reader.accept(","):
        start, ranged = reader.at, reader.accept("(")
        name, bounds = reader.bound_name(), tuple[Term, ...]()
        if ranged:
            reader.expect(",")
            bounds = _pair(reader, reader.expression)
            reader.expect(")")
        with reader.blaming(start):
            body = build.universal(body, name, bounds)
    return body


def _declaration(word: str, reader: TextParser) -> Term:
    names: list[Term] = []
    while not names or reader.accept(","):
        if word in FUNCTION_DECLARATIONS and reader.peek() in KNOWN_FUNCTIONS:
            raise reader.error(
                f"{reader.peek()} is a known function; only an unknown one can be declared {word}"
            )
        names.append(var(reader.declared_name()))
    return build.declaration(word, names)


def _limit(reader: TextParser) -> Term:
    body = reader.expression()
    reader.expect(",")
    name = reader.bound_name()
    reader.expect(",")
    point, side = reader.expression(), "+-"
    if reader.accept(","):
        if reader.accept("dir"):
            reader.expect("=")
        side = reader.string()
        if side not in _SIDES:
            raise InputError("the side of a limit is '+', '-' or '+-'")
    return build.limit(body, name, point, _SIDES[side])


def _where(reader: TextParser) -> Term:
    condition = reader.formula()
    reader.expect(",")
    then, otherwise = _pair(reader, reader.expression)
    return cases((then, condition), (otherwise, TRUE))


def _clip(reader: TextParser) -> Term:
    """As in numpy and torch, the upper bound wins where it is below the lower one."""
    value = reader.expression()
    bounds: dict[str, Term | None] = {}
    while reader.accept(","):
        start, side = reader.at, "max" if bounds else "min"
        if reader.peek(1) == "=":
            side = reader.peek().removeprefix("a_")
            reader.at += 2
        if side in bounds or side not in ("min", "max"):
            raise reader.error("write the bounds as clip(x, low, high) or clip(x, min=low, max=high)", start)
        bounds[side] = None if reader.accept("None") else reader.expression()
    if not any(bounds.values()):
        raise reader.unexpected("a bound, as in clip(x, 0, 1)")
    for side, function, no_bound in (("min", "max", MINUS_INFINITY), ("max", "min", INFINITY)):
        if (bound := bounds.get(side)) and bound != no_bound:
            value = call(function, value, bound)
    return value


def _derived(name: str, reader: TextParser) -> Term:
    return derived_call(name, reader.positional())


# These may follow the name of a library.
CODE_FORMS: Mapping[str, Callable[[TextParser], Term]] = {
    **{name: partial(_derived, name) for name in DERIVED},
    "where": _where,
    "clip": _clip,
    "clamp": _clip,
}

_RELATION_NAMES = {"Eq": "=", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}

# Inside a probability, these take events as the operators do.
LOGICAL_FORMS: Mapping[str, Callable[[TextParser], Term]] = {
    "And": partial(_junction, "and"),
    "Or": partial(_junction, "or"),
    "Not": lambda reader: Term("not", (reader.formula(),)),
    "Implies": lambda reader: Term("implies", _pair(reader, reader.formula)),
    "Equivalent": partial(_junction, "iff"),
}
FORMS: Mapping[str, Callable[[TextParser], Term]] = {
    **LOGICAL_FORMS,
    **{name: partial(_binary, op) for name, op in _RELATION_NAMES.items()},
    "Contains": _contains,
    "Rational": partial(_binary, "div"),
    "polygamma": lambda reader: build.polygamma(*_pair(reader, reader.expression)),
    "Piecewise": _piecewise,
    "Indicator": lambda reader: indicator(reader.formula()),
    "Symbol": lambda reader: var(reader.string()),
    "ForAll": _for_all,
    **{word: partial(_declaration, word) for word in DECLARATIONS},
    "Subs": _substitution,
    **dict.fromkeys(("diff", "Derivative"), _derivative),
    **dict.fromkeys(("Integral", "integrate"), partial(_ranged, "integral")),
    **dict.fromkeys(("Sum", "summation"), partial(_ranged, "sum")),
    **dict.fromkeys(("Product", "product"), partial(_ranged, "product")),
    **dict.fromkeys(("limit", "Limit"), _limit),
}
