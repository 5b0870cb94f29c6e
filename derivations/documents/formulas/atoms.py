"""The terms that documents need beyond those of the kernel, and how they are shown.

| op | data | args |
|---|---|---|
| opaque | `Piece` | the names in a piece that the grammar does not know |
| end | `End` of a range that is only named | the bound names that it depends on |
| mean | `Law` of an expectation with a subscript | body, what is given, the names in the subscript |
| law | the letter of a distribution such as q, as a condition in `prob` | its parameters |
| extremum | one of `EXTREMA` | a `lambda` of the objective and its domain |
| slope | | body, and the application or square by which it is differentiated |
| entrywise | | the two arrays of a product entry by entry |
| grid | the number of columns of a matrix that is written out | its entries, by rows |
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from ...kernel import (
    SCOPES,
    TRUE,
    Head,
    Term,
    all_of,
    apply,
    bind,
    conjuncts,
    diff,
    map_args,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...notation import to_text
from .spelling import SEPARATORS, with_indices
from .spelling import shown_name as shown_name

_QUOTED = re.compile(r"""(?:Symbol|Function|IndexedBase)\((['"])(.*?)\1\)""")
_VAGUE = re.compile(
    r"\\(?:dots|[bp]?mod|text|cup|cap|to|mapsto|pm|sim)(?![a-z])"
    r"|(?<![a-zA-Z])(?:[Oo]|Theta|Omega)\}*(?:_[^(]{1,15})?\("
)
_SPACES = re.compile(r"(?<=[(_^]) | (?=[()_^,'])")
_SEPARATOR = re.compile(rf"_({'|'.join(SEPARATORS)})(\d+)")
SHAPE_MARK = "·"  # after a letter that is put before a name to show its shape
EITHER_SIGN = var("±1")  # 1 or -1, the same throughout a step
EXTREMA = ("argmin", "argmax", "min", "max", "inf", "sup")
MOMENTS = frozenset(("expect", "variance", "covariance", "mean"))
DERIVATIVES = frozenset(("diff", "partial", "slope"))
ARRAY_OPS = frozenset(("transpose", "norm", "inner", "trace", "det", "diag", "grid", "ones", "entrywise"))
Bound = tuple[str, ...]


class Piece(NamedTuple):
    text: str
    why: str
    commands: tuple[str, ...]  # those in it that are not known

    @property
    def is_vague(self) -> bool:
        """Whether the same text may stand for different things, or for more than a summand."""
        return bool(_VAGUE.search(self.text))


class End(NamedTuple):
    is_last: bool
    text: str


class Law(NamedTuple):
    text: str
    drawn: tuple[str, ...]


def is_indexed(term: Term) -> bool:
    return term.op == "apply" and bool(term.data.indexed)


def is_name(term: Term) -> bool:
    return term.op == "var" or is_indexed(term)


def name_of(term: Term) -> str:
    """Of a variable, a family or a function."""
    return str(term.data.name if term.op == "apply" else term.data)


def parts(term: Term, *ops: str) -> tuple[Term, ...]:
    return () if term.ops.isdisjoint(ops) else _parts(term, ops)


@lru_cache(maxsize=5_000)
def _parts(term: Term, ops: tuple[str, ...]) -> tuple[Term, ...]:
    return tuple(part for part in subterms(term) if part.op in ops)


def with_bound(term: Term, bound: Bound = ()) -> Iterator[tuple[Term, Bound]]:
    yield term, bound
    scope = SCOPES.get(term.op, 0)
    for place, arg in enumerate(term.args):
        yield from with_bound(arg, (*bound, term.data) if place < scope else bound)


def named_range(text: str, *names: str) -> tuple[Term, Term]:
    first, last = (Term("end", tuple(map(var, names)), End(is_last, text)) for is_last in (False, True))
    return first, last


def extremum(kind: str, name: str, objective: Term, domain: Term = TRUE) -> Term:
    return Term("extremum", (bind("lambda", name, objective, domain),), kind)


def derivative_by(body: Term, atom: Term) -> Term:
    if atom.op == "var":
        return diff(body, atom.data)
    return Term("partial" if is_indexed(atom) else "slope", (body, atom))


@lru_cache(maxsize=10_000)
def label(term: Term) -> str:
    """The name that a term gets when it is treated as one variable: `x_1`, or `F(x)`."""
    if term.op in ("var", "end"):
        return str(term.data if term.op == "var" else term.data.text)
    if is_indexed(term) and all(arg.op in ("var", "num") for arg in term.args):
        return "_".join((term.data.name, *(str(arg.data) for arg in term.args)))
    return plain_text(term)


def plain(text: str) -> str:
    """The text of a term, in the author's notation and without the quoting that unusual names get."""
    unquoted = _QUOTED.sub(lambda match: match[2].replace("\\\\", "\\"), text)
    return shown_name(re.sub(f".{SHAPE_MARK}", "", unquoted))


def separators(application: Term) -> dict[int, str]:
    """What stands after each argument that no comma follows, as the bar of `H(X | Y)`."""
    return {int(place): SEPARATORS[word] for word, place in _SEPARATOR.findall(name_of(application))}


def _shown_application(node: Term) -> Term:
    name, texts = name_of(node), [plain(to_text(arg)) for arg in node.args]
    if name == "tuple":
        return var(f"({', '.join(texts)})")
    if name.endswith("_at"):
        return apply(node.data._replace(name=shown_name(name), orders=node.data.orders[1:]), *node.args[1:])
    if node.data.indexed and re.search("_sup|_ordered", name):
        return var(with_indices(name, texts))
    if marks := separators(node):
        listed = "".join(text + marks.get(place, ", ") for place, text in enumerate(texts[:-1], 1))
        return var(f"{shown_name(name)}({listed}{texts[-1]})")
    return Term("apply", node.args, node.data._replace(name=shown_name(name)))


def plain_text(term: Term, decimals: Mapping[Term, fmpq] | None = None) -> str:
    return plain(to_text(as_written(term, decimals or {})))


def as_written(term: Term, decimals: Mapping[Term, fmpq]) -> Term:
    """For display only: in the kernel's ops, with decimals and `x_1` as the document has them."""

    def shown(node: Term) -> Term:
        op, args = node.op, node.args
        if op == "var" or op in SCOPES:
            node = Term(op, args, shown_name(node.data))
        if node in decimals:
            return var(f"{Decimal(int(node.data.p)) / int(node.data.q):f}")
        if is_indexed(node) and all(arg.op == "num" for arg in args):
            return var(shown_name(label(node)))
        if op in ("sum", "product", "integral") and args[1].op == "end":
            where = shown_name(args[1].data.text)
            return apply(
                Head(op.capitalize()),
                args[0],
                var(
                    node.data
                    if where in (node.data.removesuffix("'"), "index")
                    else f"{node.data} in {where}".replace("#", "")
                ),
            )
        if op in ("partial", "slope") and not is_indexed(args[1]):
            return diff(args[0], label(args[1]))
        if op == "extremum":
            objective, domain = args[0].args
            over = args[0].data if domain == TRUE else plain(to_text(domain))
            over = (
                over.removesuffix(" > 0")
                if domain.args[:1] and domain.args[0].op == "var" and "\\" in over
                else over
            )
            return apply(Head(node.data), objective, var(over))
        if op == "mean":
            given = "" if args[1] == TRUE else f"|{plain(to_text(args[1]))}"
            return apply(Head(f"E_{{{_SPACES.sub('', node.data.text)}{given}}}"), args[0])
        if op == "prob" and (laws := list(parts(args[1], "law"))):
            given_ = all_of(*(part for part in conjuncts(args[1]) if part.op != "law"))
            return var(laws[0].data + plain(to_text(node.with_args((args[0], given_))))[1:])
        if op == ">" and args[0].op == "apply" and name_of(args[0]) == "is_in":
            return var(" in ".join(plain(to_text(arg)) for arg in args[0].args))
        if op == "apply":
            return _shown_application(node)
        if op == "entrywise":
            return apply(Head(op), *args)
        if op == "grid":
            return Term("matrix", args, node.data)
        return var(node.data.text) if op == "opaque" else node

    found = rewrite(term, shown)
    return (
        rewrite(found, lambda node: var(label(node)) if node.op == "end" else node)
        if "end" in found.ops
        else found
    )


def instantiate(term: Term, values: Mapping[str, Term]) -> Term:
    """Substitute. In a probability, `P(y)` becomes `P(y = 1)` and the y of `P(y = 1)` stays."""
    if term.free.isdisjoint(values):
        return term
    if term.op == "prob":
        return map_args(term, lambda event: _event(event, values))
    if "prob" not in term.ops or term.op in SCOPES:
        return substitute(term, values)
    return map_args(term, lambda arg: instantiate(arg, values))


def _event(event: Term, values: Mapping[str, Term]) -> Term:
    if event.op in ("and", "or", "not"):
        return map_args(event, lambda arg: _event(arg, values))
    if event.op == "var" and event.data in values:
        value = values[event.data]
        return value if value.free else relation(event, "=", value)
    if event.is_formula and len(event.args) == 2 and event.args[0].op == "var":
        return event.with_args((event.args[0], substitute(event.args[1], values)))
    return substitute(event, values)
