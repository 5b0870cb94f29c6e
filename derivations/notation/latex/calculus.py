"""Sums, products, limits, integrals and derivatives, and how far each one reaches."""

from ...kernel import ONE, Term, bind, subterms, var
from .. import build
from ..parser import RELATION
from .names import read_variable
from .parser import Factor, LatexParser
from .symbols import Symbol, starts_symbol

DIFFERENTIALS = frozenset(("d", r"\text{d}", r"\operatorname{d}"))
_DERIVATIVE_SIGNS = DIFFERENTIALS | {r"\partial"}
_ARROWS = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1}


def _bound_symbol(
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


def bound_name(reader: LatexParser, *, is_index: bool = False) -> str:
    term, symbol = _bound_symbol(reader, is_index=is_index)
    if symbol.exponent is not None:
        raise reader.error("expected a variable without a power", symbol.start)
    return str(term.data)


def _body(reader: LatexParser, name: str, start: int) -> list[Factor]:
    """The product that follows an operator, with `name` as an index."""
    outer, reader.indices = reader.indices, reader.indices | {name}
    factors = reader.factors()
    reader.indices = outer
    if reader.peek() in ("+", "-"):
        reader.cut_short.setdefault(name, start)
    return factors


def read_series(reader: LatexParser) -> Term:
    r"""`\sum_{k=1}^{n}` or `\prod`."""
    start, op = reader.at, "sum" if reader.take() == r"\sum" else "product"
    upper = reader.argument() if reader.accept("^") else None
    if reader.peek() != "_" or "=" not in reader.script(reader.at + 1):
        raise reader.error(rf"a {op} needs both bounds, as in \sum_{{k=1}}^{{n}}", start)
    reader.expect("_")
    reader.expect("{")
    with reader.enclosed():
        name = bound_name(reader, is_index=True)
        reader.expect("=")
        lower = reader.expression(RELATION)
    reader.expect("}")
    if upper is None:
        reader.expect("^")
        upper = reader.argument()
    factors = _body(reader, name, start)
    if op == "product" and len(factors) > 1 and name not in factors[-1].term.free:
        raise reader.error(r"this factor may or may not be under the \prod; use brackets", factors[-1].start)
    return bind(op, name, reader.as_expression(reader.product(factors), start), lower, upper)


def read_limit(reader: LatexParser) -> Term:
    start = reader.at
    for token in (r"\lim", "_", "{"):
        reader.expect(token)
    with reader.enclosed():
        name = bound_name(reader, is_index=True)
        if reader.peek() not in _ARROWS:
            raise reader.unexpected(r"\to")
        side = _ARROWS[reader.take()]
        point = reader.expression(RELATION)
    if not side and reader.peek() == "^" and not reader.at_exponent():
        side = 1 if reader.script(reader.at + 1) == ["+"] else -1
        reader.at = reader.script_end(reader.at + 1)
    reader.expect("}")
    return build.limit(
        reader.as_expression(reader.product(_body(reader, name, start)), start), name, point, side
    )


def at_differential(reader: LatexParser, ahead: int = 0) -> bool:
    return reader.peek(ahead) in DIFFERENTIALS and starts_symbol(reader.peek(ahead + 1))


def read_integral(reader: LatexParser) -> Term:
    start = reader.at
    reader.expect(r"\int")
    bounds: dict[str, Term] = {}
    while (script := reader.peek()) in ("_", "^") and script not in bounds:
        reader.expect(script)
        bounds[script] = reader.argument()
    if len(bounds) == 1:
        raise reader.error(r"an integral needs both bounds or none, as in \int_a^b", start)
    body, name = _integrand(reader)
    if reader.starts_factor() or reader.peek() in ("^", "!"):
        raise reader.error(r"this may or may not be under the integral; put it before dx, or write \cdot")
    if bounds:
        return bind("integral", name, body, bounds["_"], bounds["^"])
    return bind("antiderivative", name, body, var(name))


def _integrand(reader: LatexParser) -> tuple[Term, str]:
    if (
        reader.peek() == r"\frac"
        and reader.peek(1) == "{"
        and at_differential(reader, 2)
        and not at_derivative(reader)
    ):
        reader.at += 3
        name = bound_name(reader)
        reader.expect("}")
        return 1 / reader.argument(), name
    outer, reader.in_integrand = reader.in_integrand, True
    body = ONE if at_differential(reader) else reader.expression(RELATION)
    reader.in_integrand = outer
    if not at_differential(reader):
        raise reader.unexpected(r"the differential, as in \,dx")
    reader.take()
    return body, bound_name(reader)


def at_derivative(reader: LatexParser) -> bool:
    r"""Whether the `\frac` here has a d above and a dx below."""
    below = reader.script_end(reader.at + 1) - reader.at
    return (
        reader.peek(2 if reader.peek(1) == "{" else 1) in _DERIVATIVE_SIGNS
        and reader.peek(below) == "{"
        and reader.peek(below + 1) in _DERIVATIVE_SIGNS
        and starts_symbol(reader.peek(below + 2))
    )


def read_derivative(reader: LatexParser) -> Term:
    start = reader.at
    reader.expect(r"\frac")
    braced = reader.accept("{")
    if reader.take() == "d" and reader.is_variable("d"):
        raise reader.error(r"d is a variable too; write \mathrm{d} in a derivative, or \cdot after d", start)
    order, body, body_start = 1, None, reader.at
    if braced:
        order = build.derivative_order(reader.exponent()) if reader.peek() == "^" else 1
        body_start = reader.at
        with reader.enclosed():
            body = None if reader.peek() == "}" else differentiated(reader, reader.factors(), None)
        reader.expect("}")
    steps = _denominator(reader)
    if sum(count for _, count in steps) != order:
        raise reader.error("the orders above and below this derivative differ", start)
    names = {name for name, _ in steps}
    if body is None:
        body_start = reader.at
        body = differentiated(reader, reader.factors(), names)
    elif reader.peek() == "(" and reader.holds_one_symbol(reader.at):
        raise reader.error(r"this may be a point or a factor; write \left. ... \right|_{x=a}, or \cdot")
    # The survey may not know yet that two subscripts of one letter are indices.
    is_name = (body.op == "var" or build.is_entry(body)) and not reader.surveying
    if is_name and not _varies(body, names) and reader.tokens[body_start] not in ("(", "["):
        raise reader.error("it is not stated how this depends on the variable; write f(x)", body_start)
    for name, count in reversed(steps):
        body = build.derivative(body, name, count)
    return body


def _denominator(reader: LatexParser) -> list[tuple[Term, int]]:
    reader.expect("{")
    steps = []
    while reader.peek() in _DERIVATIVE_SIGNS:
        reader.take()
        name, symbol = _bound_symbol(reader, or_entry=True)
        steps.append((name, build.derivative_order(symbol.exponent) if symbol.exponent else 1))
    reader.expect("}")
    return steps


def _varies(term: Term, by: set[Term]) -> bool:
    """Whether it holds one of the variables, or any entry of one of the indexed variables."""
    wanted = {each.data for each in by}
    return not term.free.isdisjoint(wanted) or any(
        part.data in wanted for part in subterms(term) if part.op == "apply"
    )


def differentiated(reader: LatexParser, factors: list[Factor], names: set[Term] | None) -> Term:
    r"""The product after `\frac{d}{dx}`, unless the operator might be meant for a part of it only."""
    varying = [factor for factor in factors if names and _varies(factor.term, names)]
    if len(varying) > 1:
        first = varying[0]
        is_tight = (
            first.term.op in ("var", "pow") or (first.term.op, first.term.data) == ("call", "exp")
        ) and reader.tokens[first.start] not in ("(", "[", r"\{")
        is_tight = is_tight or first.term.op == "transpose"  # a row alone has no gradient
        if not is_tight or any(f.operator or f.term.op == "diff" for f in factors if f.start > first.start):
            raise reader.error("this may or may not be under the derivative; use brackets", varying[1].start)
    return reader.as_expression(reader.product(factors), factors[0].start)


def read_evaluation(reader: LatexParser) -> Term:
    r"""`\left. f \right|_{x=a}`."""
    reader.expect(r"\left.")
    with reader.enclosed():
        body = reader.expression()
        for token in (r"\rvert", "_", "{"):
            reader.expect(token)
        name = bound_name(reader)
        reader.expect("=")
        point = reader.expression(RELATION)
    reader.expect("}")
    if reader.peek() == "^":
        raise reader.error("evaluation between two bounds is not supported; write the difference")
    return reader.evaluated_at(body, name, point)
