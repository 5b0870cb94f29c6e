r"""`\frac{d}{dx}` and `\nabla`, and how far they reach."""

from collections.abc import Callable

from ...kernel import Head, Term, apply, bind, subterms, var
from .. import build
from .names import read_bound_symbol
from .parser import DIFFERENTIALS, Factor, LatexParser
from .scripts import Symbol
from .symbols import LETTERS, starts_symbol

DERIVATIVE_SIGNS = DIFFERENTIALS | {r"\partial"}


def fraction_heads(reader: LatexParser) -> tuple[set[str], int]:
    r"""The first tokens above and below the bar of the `\frac` here, and how far ahead the next one is."""
    below = reader.script_end(reader.at + 1) - reader.at
    top = reader.peek(2 if reader.peek(1) == "{" else 1)
    return {top, reader.peek(below + 1) if reader.peek(below) == "{" else ""}, below + 2


def at_derivative(reader: LatexParser) -> bool:
    heads, ahead = fraction_heads(reader)
    return heads <= DERIVATIVE_SIGNS and reader.at_symbol(ahead)


def read_quotient(
    reader: LatexParser, read_body: Callable[[], Term], read_variables: Callable[[int], list[Term]]
) -> tuple[Factor | None, list[Term]]:
    """What stands above the bar, if anything, and a variable for each order of the derivative.

    `read_variables` reads what follows one d below the bar, and is given the order above it.
    """
    start, order, body, variables = reader.at, 1, None, []
    reader.expect(r"\frac")
    braced, sign = reader.accept("{"), reader.take()
    if sign == "d" and reader.is_variable("d"):
        reader.refuse(r"d is a variable too; write \mathrm{d} in a derivative, or \cdot after d", start)
    if braced:
        order = build.derivative_order(reader.exponent()) if reader.peek() == "^" else 1
        with reader.enclosed("}"):
            body_start = reader.at
            body = None if reader.peek() == "}" else Factor(read_body(), body_start, "")
    reader.expect("{")
    with reader.enclosed("}"):
        while reader.peek() in DERIVATIVE_SIGNS or reader.peek() == sign:
            reader.take()
            variables += read_variables(order)
    if len(variables) != order:
        raise reader.error("the orders above and below this derivative differ", start)
    return body, variables


def read_derivative(reader: LatexParser) -> Term:
    def read_variables(_: int) -> list[Term]:
        variable, symbol = read_bound_symbol(reader, or_entry=True)
        return [variable] * (build.derivative_order(symbol.exponent) if symbol.exponent else 1)

    above, variables = read_quotient(reader, lambda: _differentiated(reader, set()), read_variables)
    if above and reader.peek() == "(" and reader.holds_one_symbol(reader.at):
        raise reader.error(r"this may be a point or a factor; write \left. ... \right|_{x=a}, or \cdot")
    start, body = (above.start, above.term) if above else (reader.at, _differentiated(reader, {*variables}))
    # The survey may not know yet that two subscripts of one letter are indices.
    is_name = (body.op == "var" or build.is_entry(body)) and not reader.surveying
    if is_name and not _varies(body, {*variables}) and reader.tokens[start] not in ("(", "["):
        raise reader.error("it is not stated how this depends on the variable; write f(x)", start)
    for variable in reversed(variables):
        body = build.derivative(body, variable, 1)
    return body


def _varies(term: Term, by: set[Term]) -> bool:
    """Whether it holds one of the variables, or any entry of one of the indexed variables."""
    wanted = {each.data for each in by}
    return not term.free.isdisjoint(wanted) or any(
        part.data in wanted for part in subterms(term) if part.op == "apply"
    )


def _differentiated(reader: LatexParser, names: set[Term]) -> Term:
    r"""The product after `\frac{d}{dx}`, unless the operator might be meant for a part of it only."""
    factors = reader.factors()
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


def read_nabla(reader: LatexParser, highest_order: int) -> tuple[int, Term | None]:
    r"""The order and the variable of `\nabla_w^2`."""
    reader.expect(r"\nabla")
    order, variable, orders = 1, None, [[str(each)] for each in range(2, highest_order + 1)]
    for _ in range(2):
        if reader.peek() == "^" and reader.script(reader.at + 1) in orders:
            reader.take()
            order = int(*reader.take_script())
        elif not variable and reader.accept("_"):
            is_braced = reader.accept("{")
            variable = reader.variable(scripts=is_braced)
            if is_braced:
                reader.expect("}")
    return order, variable


def read_gradient(reader: LatexParser) -> Term:
    r"""`\nabla_w` and `\nabla_w^2` reach as far as a derivative. `\nabla f(x)` is by the argument of f."""
    start, (order, name) = reader.at, read_nabla(reader, 2)
    op = "gradient" if order == 1 else "hessian"
    if name and not (reader.peek(1) == "(" and _is_function(reader)):
        return build.gradient(op, _differentiated(reader, {name}), name)
    symbol = Symbol(reader).read() if starts_symbol(reader.peek()) else None
    if not symbol or symbol.indices or symbol.exponent or symbol.primes or reader.peek() != "(":
        raise reader.error(r"write a gradient as \nabla f(x), or with its variable, as in \nabla_w", start)
    reader.findings.functions.add(symbol.name)
    head, args = Head(symbol.name), reader.bracketed()
    value = build.application(head, args, reader.shapes)
    if name or [arg.op for arg in args] == ["var"]:
        return build.gradient(op, value, name or args[0])
    if len(args) > 1:
        raise reader.error(r"a function of several arguments needs the variable, as in \nabla_w", start)
    return bind(op, argument := f"{symbol.name}_argument", apply(head, var(argument)), args[0])


def _is_function(reader: LatexParser) -> bool:
    name = LETTERS.get(reader.peek(), reader.peek())
    return not reader.surveying and name in reader.usage.functions and not reader.is_variable(name)
