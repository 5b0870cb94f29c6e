r"""`\approx` and `O(...)`: a rounded number, or a Taylor polynomial to the order that it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from ....errors import InputError
from ....kernel import ZERO, Term, add, literal, subterms, var
from ...formulas.atoms import parts
from ...formulas.reader import read_member
from ..context.ingredients import symbols
from ..context.members import Link, Side
from ..obligations.statements import EXPANSION, Expansion
from ..policy import Finding
from .inquiry import Inquiry

_REMAINDER = re.compile(r"(?:\\mathcal ?\{?)?([Oo])\}?\((.*)\)")
_HIGHEST_ORDER = 7


def rounded(inquiry: Inquiry) -> Finding | None:
    is_number = inquiry.link.decimals and not symbols(inquiry.link.right.term)
    finding = inquiry.prove() if is_number else None
    if finding:
        finding.is_approximate = True
    return finding


def taylor_links(link: Link) -> Iterator[Link]:
    """The ways in which the right side may be an expansion: in each of its variables, or in all."""
    left, (polynomial, remainder, is_strict) = link.left.term, _without_remainder(link.right)
    if (
        (link.op == "=" and not remainder)
        or "opaque" in left.ops | polynomial.ops
        or ("integral" in left.ops and link.decimals)
    ):
        return
    names = [
        name
        for name in sorted(left.free & polynomial.free & (remainder or left).free)
        if (degree := _degree(polynomial, {name})) and (_degree(left, {name}) or degree + 1) > degree
    ]
    for chosen in ([[name] for name in names[:3]] + [names] * (len(names) > 1))[:: -1 if remainder else 1]:
        degree = _degree(polynomial, {*chosen}) or 0
        order = (_degree(remainder, {*chosen}) or 0) - is_strict if remainder else degree
        if 0 < degree <= order <= _HIGHEST_ORDER:
            centers = tuple((name, _center(remainder or polynomial, name)) for name in chosen)
            yield Link(
                link.left,
                EXPANSION,
                link.right.reading_as(polynomial),
                Expansion(centers, order, bool(remainder)),
            )


def _without_remainder(side: Side) -> tuple[Term, Term | None, bool]:
    """The polynomial, what a last `O(...)` or `o(...)` holds, and whether it is the former."""
    term = side.term
    last = term.args[-1] if term.op == "add" else term
    if term.op == "add" and last.op == "opaque" and (match := _REMAINDER.fullmatch(last.data.text)):
        with suppress(InputError):
            size = read_member(match[2], side.vocabulary, side.near, frozenset()).term
            return add(*term.args[:-1]), size, match[1] == "O"
    return term, None, False


def _degree(term: Term, names: set[str]) -> int | None:
    """None if it is no polynomial in these names."""
    if term.free.isdisjoint(names) or term.op == "var":
        return int(term.op == "var" and term.data in names)
    inner = [_degree(arg, names) for arg in term.args]
    degrees = [each for each in inner if each is not None]
    if len(degrees) < len(inner):
        return None
    if term.op == "pow" and (power := literal(term.args[1])) is not None and power.q == 1 and power > 0:
        return degrees[0] * int(power.p)
    if term.op in ("add", "neg", "transpose") or (term.op == "div" and not degrees[1]):
        return max(degrees)
    return sum(degrees) if term.op in ("mul", "inner") else None


def _center(polynomial: Term, name: str) -> Term:
    """The a of `x - a`, if the name occurs only so."""
    shifts = [each for each in parts(polynomial, "add") if len(each.args) == 2 and each.args[0] == var(name)]
    shifts = [each for each in shifts if name not in each.args[1].free and each is not polynomial]
    holders = {each for each in subterms(polynomial) if var(name) in each.args}
    shift = shifts[0].args[1] if shifts and holders == {shifts[0]} else -ZERO
    return shift.args[0] if shift.op == "neg" else -shift
