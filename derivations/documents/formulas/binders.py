"""Sums and integrals over ranges that are only named, and extrema."""

from __future__ import annotations

from itertools import pairwise

from ...kernel import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Head,
    Term,
    add,
    all_of,
    apply,
    bind,
    cases,
    rewrite,
    var,
)
from ...notation.build import names_in
from ...notation.latex import calculus
from ...notation.latex.functions import operator_name
from ...notation.latex.symbols import base_name
from ...notation.parser import SUM
from . import ranges
from .atoms import EXTREMA, extremum, instantiate, is_indexed, label, name_of, named_range, parts, with_bound
from .parser import MemberParser
from .reach import count_to_last_use, later_terms, with_further_terms

EXTREMUM_SIGNS = {spelling: name for name in EXTREMA for spelling in (f"\\{name}", rf"\text{{{name}}}")}


def binding(reader: MemberParser, body: Term, variable: Term) -> tuple[str, Term]:
    """A name for what is bound, which may be `x_t` or `F(x)`, and the body in that name."""
    name = label(variable)
    if variable.op == "var":
        return name, body
    for part, inner in with_bound(body) if is_indexed(variable) else ():
        is_among = part.data == variable.data and not part.free.isdisjoint(inner)
        if is_among or (part.op in ("opaque", "partial") and name_of(variable) in names_in(part)):
            raise reader.error(f"it is not clear which parts of this vary with {name}")
    return name, rewrite(body, lambda node: var(name) if node == variable else node)


def _binding_whole(reader: MemberParser, body: Term, variable: Term) -> tuple[str, Term]:
    """A sum or an extremum over f is also one over `f(x)` and `f_i`."""
    name, body = reader.binding(body, variable)

    def as_part(node: Term) -> Term:
        if node.op != "apply" or node.data.name != name:
            return node
        return apply(Head(f"{name}_at", node.data.orders and (0, *node.data.orders)), variable, *node.args)

    return name, rewrite(body, as_part) if "apply" in body.ops else body


def read_series(reader: MemberParser) -> Term:
    start, op = reader.at, calculus.take_series_sign(reader)
    is_double = reader.accept(reader.tokens[start])
    stated, upper = reader.scripts(lambda: ranges.read_domain(reader), reader.argument)
    domain = stated or ranges.implied_domain(reader)
    second = ranges.partner(reader, domain)
    if second and (is_double or reader.prefers(f"a {op} runs over pairs")):
        domain.variables.append(second)
    if is_double and len(domain.variables) == 1:  # the subscript is that of the inner sign
        reader.at, upper = start + 1, None
        domain = ranges.implied_domain(reader, *map(label, stated.variables if stated else ()))
    domain.upper = upper or domain.upper
    spans = ranges.spans(domain, reader.vocabulary.ranges)
    body, name = calculus.read_body(reader, op, domain.variables, start), label(domain.variables[-1])
    is_formula = not any(name in each.free for each in parts(body, "apply", "prob", "opaque"))
    tail = ranges.tail(domain) if "end" in spans[0][0].ops else None
    if tail and is_formula != reader.prefers(f"a {op} without an upper bound is read the other way"):
        spans = [tail]
    elif domain.conditions:
        body = cases((body, all_of(*domain.conditions)), (ZERO if op == "sum" else ONE, TRUE))
    for variable, span in zip(reversed(domain.variables), reversed(spans), strict=True):
        values = reader.vocabulary.values.get(label(variable))
        if values and op == "sum" and domain.upper is None and not domain.where:
            body = add(*(instantiate(body, {variable.data: value}) for value in values))
        else:
            body = bind(op, *_binding_whole(reader, body, variable), *span)
    return body


def read_integral(reader: MemberParser) -> Term:
    start, domain = reader.at, list[str]()
    reader.expect(r"\int")
    if reader.peek() == "_" and reader.tokens[reader.script_end(reader.at + 1)] != "^":
        reader.take()
        tokens = (
            [reader.take(), *reader.take_script()] if reader.peek() == r"\mathcal" else reader.take_script()
        )
        domain = [token for token in tokens if token not in "{}"]
    integral = calculus.read_integral_from_bounds(reader, start)
    body, name = integral.args[0], integral.data
    if reader.peek() == "(" or (body == ONE and reader.starts_factor()):
        raise reader.error("it is not clear where this integral ends")
    reader.vocabulary.integration_variable = name
    if integral.op == "integral":
        return integral
    if domain == ["Reals"]:
        return bind("integral", name, body, MINUS_INFINITY, INFINITY)
    # In probability, an integral without bounds is over everything.
    is_general = not body.ops.isdisjoint(("apply", "prob", "transpose", "opaque"))
    if not domain and is_general == reader.prefers("an integral without bounds is read the other way"):
        return integral
    tied = sorted(each for each in map(base_name, domain) if each and each != name and each.islower())
    return bind("integral", name, body, *named_range("".join(domain) or name.removesuffix("_prime"), *tied))


def read_extremum(reader: MemberParser, kind: str) -> Term:
    """It ends before the next extremum. That of `max` also ends with the last term that has the variable."""
    reader.expect("_")
    variables, domain = ranges.read_search_space(reader)
    start, first, letter = reader.at, reader.expression(SUM), name_of(variables[-1])
    later = later_terms(reader, _has_extremum)
    count = count_to_last_use(later, letter)
    is_whole = kind.startswith("arg") or not count_to_last_use([reader.tokens[start : reader.at]], letter)
    if count < len(later) and is_whole != reader.prefers(f"{kind} reaches over a different number of terms"):
        count = len(later)
    term = with_further_terms(reader, first, count)
    for variable in reversed(variables):
        allowed = domain if "opaque" in domain.ops else _binding_whole(reader, domain, variable)[1]
        term = extremum(kind, *_binding_whole(reader, term, variable), allowed)
    return term


def _has_extremum(tokens: list[str]) -> bool:
    signs = (token for token, after in pairwise(tokens) if after == "_")
    return any(sign in EXTREMUM_SIGNS or operator_name(sign) in EXTREMA for sign in signs)
