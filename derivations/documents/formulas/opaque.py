"""What the grammar does not know becomes one atom, so that the rest of a step can still be checked."""

from __future__ import annotations

import re
from collections.abc import Container

from ...kernel import Term, add, bind, fresh_name, num, substitute, var
from ...notation.build import names_in
from ...notation.latex.functions import operator_name
from ...notation.latex.symbols import VECTOR_MARKS, base_name
from ...notation.latex.tokens import tokenize
from .atoms import Piece, is_indexed
from .brackets import CLOSERS, nesting
from .parser import MemberParser
from .spelling import MARKS

DOTS = r"\dots"
# What may follow a product.
FOLLOWERS = CLOSERS | {
    "", "+", "-", ",", ";", "&", r"\\", "=", "!=", "<", "<=", ">", ">=", "and", "or", "|", r"\|",
    r"\evaluated",
}  # fmt: skip
_STANDARD = re.compile(
    r"\\(?:[lcvd]?dots|circ|o(?:times|dot|plus)|big(?:cup|cap|otimes|oplus)|mapsto|to|setminus|backslash|[bp]?mod"
    r"|angle|perp|emptyset|dagger|star|sim|subset(?:eq)?|forall|exists|partial|nabla|top|det|dim|ker|arg|sup|inf"
    r"|substack|math\w+|(?:left|right)arrow|over\w+|under\w+|eithersign|begin|end|text|[lr](?:angle|vert|floor|ceil))"
)


def skip_summand(reader: MemberParser, why: str) -> Term:
    """Pass over all up to the next + or -, since what is unknown may be an operator or may not commute."""
    start, depth, bars = reader.at, 0, 0
    ends = CLOSERS if reader.peek() in (r"\exists", r"\forall") else FOLLOWERS  # it takes relations too
    while token := reader.peek():
        is_bar = token in ("|", r"\|")
        is_sign = token in ("+", "-") and (reader.at == start or reader.tokens[reader.at - 1] in "^_*/")
        is_over = token in ends and not is_sign and (not is_bar or (reader.bar_ends and not bars))
        is_over = is_over or (reader.in_integrand and reader.at_differential())
        if depth == 0 and is_over and (bars % 2 == 0 or token in CLOSERS):
            break
        depth += nesting(token)
        bars += is_bar and depth == 0
        reader.take()
    if reader.at == start or depth:
        reader.at = start
        raise reader.error(why)
    return piece(reader, start, why)


def piece(reader: MemberParser, start: int, why: str) -> Term:
    """The tokens from `start` on, as an atom."""
    tokens = reader.tokens[start : reader.at]
    names = dict.fromkeys(filter(None, map(base_name, tokens)))
    commands = unknown_commands(tokens, reader.CONSTRUCTS)
    text = re.sub(r"\s+(?![a-zA-Z])|(?<![a-zA-Z\s])\s+", "", reader.text(start, reader.at))
    return Term("opaque", tuple(map(var, names)), Piece(" ".join(text.split()), why, commands))


def unknown_commands(tokens: list[str], constructs: Container[str]) -> tuple[str, ...]:
    commands = (token for token in tokens if token[:1] == "\\" and token[1:].isalpha())
    spelt = ((command, tokenize(command).texts[0]) for command in dict.fromkeys(commands))
    return tuple(
        command
        for command, token in spelt
        if token[1:].isalpha()
        and not (token in constructs or token in MARKS or token in VECTOR_MARKS or base_name(token))
        and not (operator_name(token) or _STANDARD.fullmatch(token) or token[0] != "\\")
    )


def with_dots_tied(items: list[Term]) -> list[Term]:
    """The dots of `x_1, x_2, ..., x_n` stand for further entries of x, among them the x_2."""
    for place, dots in enumerate(items[1:-1], 1):
        before, after = items[place - 1], items[place + 1]
        if dots.op == "opaque" and dots.data.text == DOTS:
            tied = dots.with_args(map(var, sorted(names_in(before) | names_in(after))))
            is_second = is_indexed(before) and before.args == (num(2),)
            is_idle = is_second and place > 1 and items[place - 2] == before.with_args((num(1),))
            return [*items[: place - is_idle], tied, *with_dots_tied(items[place + 1 :])]
    return items


def with_dots_summed(total: Term) -> Term:
    """`x_1 + ... + x_n` is a sum, if its terms differ in one place that counts up by one."""
    marks = [n for n, term in enumerate(total.args) if term.op == "opaque" and term.data.text == DOTS]
    if len(marks) != 1 or not 0 < marks[0] < len(total.args) - 1:
        return total
    before, (last, *rest) = total.args[: marks[0]], total.args[marks[0] + 1 :]
    name, ends = fresh_name("k", total.free), set[tuple[Term, Term]]()

    def general(one: Term, other: Term) -> Term:
        if (one.op, one.data, len(one.args)) == (other.op, other.data, len(other.args)):
            return one.with_args(map(general, one.args, other.args))
        ends.add((one, other))
        return var(name)

    body = general(before[-1], last)
    if len(ends) != 1 or (end := ends.pop())[0].op != "num" or not end[1].free or end[1].size > 4:
        return total
    count = 1
    while count < len(before) and before[-count - 1] == substitute(body, {name: num(end[0].data - count)}):
        count += 1
    has_entries = "apply" in body.ops
    if not has_entries and (count < 2 or count < len(before)):  # 1 + 3 + ... + m does not count by one
        return total
    return add(*before[:-count], bind("sum", name, body, num(end[0].data - count + 1), end[1]), *rest)
