"""`[F]_a^b` and `F|_{x=a}`, whose variable and reach often go without saying."""

from __future__ import annotations

from ...kernel import Term, is_infinite, var
from ...notation import build
from ...notation.latex.calculus import read_assignment
from ...notation.latex.symbols import base_name
from .brackets import nesting
from .parser import MemberParser


def at_bounds(reader: MemberParser, ahead: int = 0) -> bool:
    """Whether the scripts here are those of an evaluation bracket."""
    index = reader.at + ahead
    if reader.peek(ahead) not in ("_", "^"):
        return False
    following = reader.tokens[reader.script_end(index + 1)]
    if following in ("_", "^") and following != reader.peek(ahead):
        return reader.tokens[index - 1] != ")" or reader.script(reader.script_end(index + 1) + 1) != ["2"]
    return reader.peek(ahead) == "_" and "=" in reader.script(index + 1)


def wide_bar(reader: MemberParser) -> int:
    """Where a bar stands that may apply to more than the last term before it, or 0."""
    depth, is_sum, first_term = 0, False, list[str | None]()
    for index in range(reader.at, len(reader.tokens) if "|" in reader.tokens else 0):
        token = reader.tokens[index]
        if depth == 0 and token == "|" and at_bounds(reader, index + 1 - reader.at):
            return index if is_sum and reader.vocabulary.integration_variable in first_term else 0
        first_term += [] if is_sum else [base_name(token)]
        depth += nesting(token)
        is_sum |= depth == 0 and token in ("+", "-") and index > reader.at
        if depth < 0:
            break
    return 0


def read_bounds(reader: MemberParser, body: Term) -> Term:
    variables: list[Term] = []

    def read_point() -> Term:
        if "=" not in reader.script(reader.at):
            return reader.argument()
        variable, point = read_assignment(reader)
        variables.append(variable)
        return point

    lower, upper = reader.scripts(read_point, read_point)
    assert lower
    name, body = reader.binding(
        body, variables[-1] if variables else _variable(reader, body, lower, upper or lower)
    )

    def value(point: Term, side: int) -> Term:
        if is_infinite(point) or (upper and reader.prefers("the ends of a bracket are limits")):
            return build.limit(body, name, point, side)
        return reader.evaluated_at(body, name, point)

    if name not in (body.args[0] if body.op == "diff" else body).free:
        raise reader.error(f"it is not stated how this depends on {name}")
    return value(upper, -1) - value(lower, 1) if upper else value(lower, 0)


def _variable(reader: MemberParser, body: Term, lower: Term, upper: Term) -> Term:
    names, latest = body.free - lower.free - upper.free, reader.vocabulary.integration_variable
    if latest not in body.free and len(names) != 1:
        raise reader.error("it is not clear which variable these bounds are for")
    return var(latest if latest in body.free else min(names))
