"""Over how many terms of a sum an operator reaches, where no bracket says so."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from ...kernel import Term, add
from ...notation.latex.parser import DIFFERENTIALS
from ...notation.latex.symbols import base_name
from ...notation.parser import SUM
from .brackets import nesting
from .parser import MemberParser

_ENDS = frozenset(("", ",", "=", "&", r"\\", r"\evaluated"))
_BINDERS = frozenset((r"\sum", r"\prod", r"\lim"))


def later_terms(reader: MemberParser, is_apart: Callable[[list[str]], object]) -> list[list[str]]:
    """The tokens of each further term of the sum that goes on here, up to one that is apart."""
    terms: list[list[str]] = []
    depth = 0
    for token in reader.tokens[reader.at :] if reader.peek() in ("+", "-") else ():
        depth += nesting(token)
        if depth < 0 or (depth == 0 and (token in _ENDS or (reader.in_integrand and token in DIFFERENTIALS))):
            break
        if depth == 0 and token in ("+", "-") and not (terms and terms[-1][-1] in ("+", "-", "*", "/")):
            terms.append([])
        terms[-1].append(token)
    return terms[: next((place for place, term in enumerate(terms) if is_apart(term)), None)]


def count_to_last_use(terms: list[list[str]], name: str) -> int:
    """A term uses a name if it has its letter, with a prime if the name has one."""
    letter, is_primed = name.partition("_")[0], name.endswith("_prime")
    uses = (
        count
        for count, tokens in enumerate(terms, 1)
        for token, after in pairwise([*tokens, ""])
        if base_name(token) == letter and (after == "'" or not is_primed)
    )
    return max(uses, default=0)


def with_further_terms(reader: MemberParser, first: Term, count: int) -> Term:
    terms = [first]
    for _ in range(count):
        if reader.peek() in ("+", "-"):
            terms.append(reader.expression(SUM) if reader.take() == "+" else -reader.expression(SUM))
    return add(*terms)


def reach(reader: MemberParser, product: Term, op: str, variable: Term | None, start: int = 0) -> Term:
    """An operator takes the product after it, and the further terms that use its variable."""
    later = later_terms(reader, _BINDERS.intersection)
    is_plain = variable and variable.op == "var" and "_" not in variable.data.removesuffix("_prime")
    count = count_to_last_use(later, variable.data) if variable and is_plain else 0
    if count and reader.prefers(f"a {op} reaches only to the next + or -"):
        count = 0
    elif count < len(later) and reader.prefers(f"a {op} reaches to the end of the sum"):
        count = len(later)
    return with_further_terms(reader, product, count)
