"""Sums, products, limits, integrals and evaluation bars, and how far each one reaches."""

from collections.abc import Sequence

from ...kernel import ONE, Term, bind, is_infinite, var
from .. import build
from ..parser import RELATION
from .derivatives import at_derivative
from .parser import LatexParser

_ARROWS = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1}
_SERIES = {r"\sum": "sum", r"\prod": "product"}


def read_assignment(reader: LatexParser, *, is_index: bool = False) -> tuple[Term, Term]:
    """The variable and the value of a script such as `{k=1}`."""
    reader.expect("{")
    with reader.enclosed("}"):
        variable = reader.bound_variable(is_index=is_index)
        reader.expect("=")
        return variable, reader.expression(RELATION)


def read_body(reader: LatexParser, op: str, variables: Sequence[Term], start: int) -> Term:
    """What an operator applies to, with its variables as indices. The last of them settles its reach."""
    outer, name = reader.indices, variables[-1].data
    reader.indices = outer.union(each.data for each in variables if each.op == "var")
    factors = reader.factors()
    if op == "product" and len(factors) > 1 and name not in factors[-1].term.free:
        reader.refuse(r"this factor may or may not be under the \prod; use brackets", factors[-1].start)
        last = max((n for n, factor in enumerate(factors, 1) if name in factor.term.free), default=1)
        is_closed = reader.tokens[factors[0].start] in ("(", "[") or bool(factors[last].operator)
        is_apart = is_closed or not factors[last].term.ops.isdisjoint(_SERIES.values())
        if is_apart != reader.prefers("a product sign reaches over a different number of factors"):
            factors = reader.only_first(last, factors)
    body = reader.reach(reader.as_expression(reader.product(factors), start), op, variables[-1], start)
    reader.indices = outer
    return body


def take_series_sign(reader: LatexParser) -> str:
    return _SERIES[reader.take()]


def read_series(reader: LatexParser) -> Term:
    r"""`\sum_{k=1}^{n}` or `\prod`."""
    start, op = reader.at, take_series_sign(reader)
    unbounded = rf"a {op} needs both bounds, as in \sum_{{k=1}}^{{n}}"

    def first_index() -> tuple[Term, Term]:
        if "=" not in reader.script(reader.at):
            raise reader.error(unbounded, start)
        return read_assignment(reader, is_index=True)

    first, upper = reader.scripts(first_index, reader.argument)
    if first is None:
        raise reader.error(unbounded, start)
    if upper is None:
        raise reader.unexpected("'^'")
    index, lower = first
    return bind(op, index.data, read_body(reader, op, [index], start), lower, upper)


def read_limit(reader: LatexParser) -> Term:
    start, prefers = reader.at, reader.prefers
    for token in (r"\lim", "_", "{"):
        reader.expect(token)
    with reader.enclosed("}"):
        variable = reader.bound_variable(is_index=True)
        if reader.peek() not in _ARROWS:
            raise reader.unexpected(r"\to")
        side, point = _ARROWS[reader.take()], reader.expression(RELATION)
        if not side and reader.peek() == "^" and not reader.at_exponent():
            reader.take()
            side = 1 if reader.take_script() == ["+"] else -1
        elif not side and not is_infinite(point):
            side = prefers("a limit is taken from above") - prefers("a limit is taken from below")
    name, body = reader.binding(read_body(reader, "limit", [variable], start), variable)
    return build.limit(body, name, point, side)


def read_integral(reader: LatexParser) -> Term:
    reader.expect(r"\int")
    return read_integral_from_bounds(reader, reader.at - 1)


def read_integral_from_bounds(reader: LatexParser, start: int) -> Term:
    lower, upper = reader.scripts(reader.argument, reader.argument)
    if (lower is None) != (upper is None):
        raise reader.error(r"an integral needs both bounds or none, as in \int_a^b", start)
    name, body = reader.binding(*_integrand(reader))
    if reader.starts_factor() or reader.peek() in ("^", "!"):
        reader.refuse(r"this may or may not be under the integral; put it before dx, or write \cdot")
    if lower and upper:
        return bind("integral", name, body, lower, upper)
    return bind("antiderivative", name, body, var(name))


def _integrand(reader: LatexParser) -> tuple[Term, Term]:
    """And the variable of its differential."""
    is_fraction = reader.peek() == r"\frac" and reader.peek(1) == "{"
    if is_fraction and reader.at_differential(2) and not at_derivative(reader):
        reader.at += 3
        variable = reader.bound_variable()
        reader.expect("}")
        return 1 / reader.argument(), variable
    outer, reader.in_integrand = reader.in_integrand, True
    body = ONE if reader.at_differential() else reader.expression(RELATION)
    reader.in_integrand = outer
    if not reader.at_differential():
        raise reader.unexpected(r"the differential, as in \,dx")
    reader.take()
    return body, reader.bound_variable()


def read_evaluation(reader: LatexParser) -> Term:
    r"""`\left. f \right|_{x=a}`."""
    reader.expect(r"\left.")
    with reader.enclosed(r"\rvert"):
        body = reader.expression()
    reader.expect("_")
    variable, point = read_assignment(reader)
    if reader.peek() == "^":
        raise reader.error("evaluation between two bounds is not supported; write the difference")
    return reader.evaluated_at(body, variable.data, point)
