r"""Derivatives as documents write them: by `F(x)` or `\sigma^2`, at a point, as `dy/dx`, or with `\nabla`."""

from __future__ import annotations

from functools import partial, reduce
from itertools import takewhile

from ...kernel import ONE, Head, Term, apply, diff, var
from ...notation import build
from ...notation.latex.constructs import read_ratio
from ...notation.latex.derivatives import DERIVATIVE_SIGNS, fraction_heads, read_nabla, read_quotient
from ...notation.latex.parser import DIFFERENTIALS, Factor
from ...notation.latex.symbols import base_name
from . import opaque
from .atoms import derivative_by, is_indexed, is_name, label, name_of, parts, with_bound
from .brackets import holds_arguments
from .parser import MemberParser
from .reach import reach
from .symbols import PARAMETERS

_POINT_OR_FACTOR = "the bracket after this derivative may be a point or a factor"
_HIGHEST_GRADIENT = 4


def read_fraction(reader: MemberParser) -> Term:
    start, (heads, ahead) = reader.at, fraction_heads(reader)
    is_variation = heads == {r"\delta"} and "delta" not in reader.near.variables and reader.at_symbol(ahead)
    if is_variation and reader.peek(3) not in ("_", "+", "-") and not reader.prefers(r"\delta is a factor"):
        heads = {r"\partial"}
    if not heads <= DERIVATIVE_SIGNS or reader.peek(ahead) in ("}", "+", "-", "^", "_"):
        return read_ratio(reader)
    above, variables = read_quotient(reader, reader.expression, partial(_variables, reader))
    body = _as_function(reader, above.term) if above else _differentiated(reader)
    if above and holds_arguments(reader.layout, reader.at):
        args = reader.bracketed()
        if body.op != "var" or not {*variables} <= {*args}:
            found = _at_point(reader, body, variables, args, is_total=heads <= DIFFERENTIALS)
            return found or opaque.piece(
                reader, start, "it is not stated which argument this derivative is by"
            )
        body = apply(Head(body.data), *args)
    return reduce(derivative_by, reversed(variables), body)


def _variables(reader: MemberParser, order: int) -> list[Term]:
    r"""Those of `\partial x^2`, `\partial^2 x` or `\partial F(x)`. In a first derivative, x^2 is one."""
    is_raised = reader.peek() == "^" and reader.exponent()
    variable, count = reader.factor(), order if is_raised else 1
    if order > 1 and variable.op == "pow" and not is_raised:
        variable, count = variable.args[0], build.derivative_order(variable.args[1])
    if not (variable.op in ("var", "apply") or (variable.op == "pow" and is_name(variable.args[0]))):
        raise reader.error("a derivative with respect to an expression is not supported")
    return [variable] * count


def _differentiated(reader: MemberParser) -> Term:
    opener, factors = reader.peek(), reader.factors()
    if len(factors) > 1:
        is_closed = opener == "[" or (opener in ("(", r"\{") and bool(factors[1].operator))
        stops = is_closed or factors[1].term.op == "diff"
        if stops != reader.prefers("a derivative reaches over a different number of factors"):
            return reader.as_expression(reader.product(reader.only_first(1, factors)), reader.at)
    return reach(reader, reader.as_expression(reader.product(factors), reader.at), "derivative", None)


def _as_function(reader: MemberParser, body: Term) -> Term:
    """The `f^{-1}` above a derivative is the inverse function."""
    if body.op != "pow" or body.args[1] != -ONE or (name := label(body.args[0])) not in ("f", "g", "h"):
        return body
    return body if reader.prefers(f"{name}^-1 is a reciprocal") else var(f"{name}_inverse")


def _at_point(
    reader: MemberParser, body: Term, variables: list[Term], args: list[Term], *, is_total: bool
) -> Term | None:
    """A derivative before a bracket is by the argument with the letter of its variable, or the only one."""
    letters = [var(name_of(arg)) if arg.op == "apply" else arg for arg in args]
    letters = variables[:1] if is_total and len(args) == 1 and args[0].op == "apply" else letters
    if body.op == "var" and all(each.op == "var" and letters.count(each) == 1 for each in variables):
        return apply(Head(body.data, tuple(map(variables.count, letters))), *args)
    if len(args) == 1:
        raise reader.error(_POINT_OR_FACTOR)
    return None


def at_slashed(reader: MemberParser) -> bool:
    r"""Whether a derivative such as `dy/dx`, `d/dx` or `{\partial y}/{\partial x}` starts here."""
    braced = int(reader.peek() == "{")
    if (sign := reader.peek(braced)) not in DERIVATIVE_SIGNS:
        return False
    slash = next((n for n in range(braced + 1, 16) if reader.peek(n) in ("/", "+", "-", "")), 0)
    below = slash + 1 + (reader.peek(slash + 1) == "{")
    if reader.peek(slash) != "/" or reader.peek(below) != sign or not reader.at_symbol(below + 1):
        return False
    is_variable = sign == "d" and "d" in reader.near.variables
    return slash == 1 + 2 * braced or (reader.at_symbol(braced + 1) and not is_variable)


def read_slashed(reader: MemberParser) -> Term:
    with reader.enclosed("}" * reader.accept("{")):
        sign = reader.take()
        body = None if reader.peek() in ("/", "}") else reader.factor()
    reader.expect("/")
    with reader.enclosed("}" * reader.accept("{")):
        reader.expect(sign)
        variable = reader.variable()
    if body and reader.peek() == "(":
        raise reader.error(_POINT_OR_FACTOR)
    return derivative_by(body or _differentiated(reader), variable)


def primed(reader: MemberParser, term: Term) -> Term:
    """`(x^2)'`."""
    names = term.free if len(term.free) == 1 else term.free & {"x"}
    if not names:
        raise reader.error("it is not clear what this prime means")
    reader.take()
    return diff(term, min(names))


def read_gradient(reader: MemberParser) -> Term:
    r"""`\nabla_w f` is a derivative by w. Without w, it is by the argument of f, or by its parameter."""
    order, variable = read_nabla(reader, _HIGHEST_GRADIENT)
    start = reader.at
    first = reader.product(reader.factors()) if reader.peek() == "-" else reader.factor()
    is_outer = first.op == "transpose" or _has_outer_power(reader, first, start, order)
    body = first.args[0] if is_outer else first
    if variable is None and _has_one_argument(body, reader.tokens[start : reader.at]):
        *others, last = body.data.orders or (0,) * len(body.args)
        gradient = apply(body.data._replace(orders=(*others, last + order)), *body.args)
    else:
        if variable and not is_name(variable):
            raise reader.error("a gradient is taken by a variable")
        variables = [variable or _parameter(reader, body)] * order
        goes_on = reader.peek() in ("*", "/") or reader.starts_factor()
        is_whole = is_outer or body.op in ("apply", "call", "prob", "var")
        if goes_on and is_name(body):  # the x^T of x^T A x is no function
            is_whole = body != variables[0] and not _follows(reader, variables[0])
        if goes_on and (not is_whole or reader.prefers("a gradient reaches over all factors")):
            operator = reader.take() if reader.peek() in ("*", "/") else ""
            second, *rest = reader.factors()
            body = reader.product([Factor(first, start, ""), second._replace(operator=operator), *rest])
            is_outer = False
        gradient = reduce(derivative_by, variables, reader.as_expression(body, start))
    return first.with_args((gradient, *first.args[1:])) if is_outer else gradient


def _follows(reader: MemberParser, variable: Term) -> bool:
    """Whether the further factors have its letter."""
    ahead = takewhile(lambda token: token not in ("+", "-", r"\nabla"), reader.tokens[reader.at :])
    return name_of(variable).partition("_")[0] in map(base_name, ahead)


def _has_outer_power(reader: MemberParser, term: Term, start: int, order: int) -> bool:
    r"""Whether the power of `\nabla^2 f(x)^{-1}` is that of the whole."""
    is_applied = term.op == "pow" and term.args[0].op == "apply" and not is_indexed(term.args[0])
    if not (is_applied and reader.at_symbol(start - reader.at)) or reader.tokens[reader.at - 1] == ")":
        return False
    is_matrix = order == 2 and term.args[1].op != "num"
    return is_matrix != reader.prefers("a power is read the other way, inside or outside a gradient")


def _has_one_argument(body: Term, tokens: list[str]) -> bool:
    """Whether it is a function of one argument, beside the indices of its name."""
    if body.op != "apply" or is_indexed(body):
        return False
    *indices, last = body.args
    are_indices = all(each.op == "var" and each.data not in PARAMETERS for each in indices)
    return not indices or (are_indices and last.op != "var" and {",", ";", "|"}.isdisjoint(tokens))


def _parameter(reader: MemberParser, body: Term) -> Term:
    r"""The one `\theta` in it, or else the one `\theta^*` or `w_t`, if that is only given to functions."""
    if len(plain := body.free & PARAMETERS) == 1:
        return var(min(plain))
    holders = (each for each in parts(body, "apply", "prob", "and") if not is_indexed(each))
    passed = [arg for each in holders for arg in each.args if _is_parameter(arg)]
    is_point = len({*passed}) == 1 and passed[0].free <= body.free
    if not is_point or len(passed) != sum(_is_parameter(part) for part, _ in with_bound(body)):
        raise reader.error("this gradient does not name its variable")
    return passed[0]


def _is_parameter(term: Term) -> bool:
    return term.op in ("var", "apply") and name_of(term).partition("_")[0] in ("theta", "w")
