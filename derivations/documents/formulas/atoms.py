"""The terms that stand for a document's names, and for the operators that the kernel does not have."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Decimal

from flint import fmpq

from ...kernel import Head, Term, all_of, apply, bind, map_args, relation, rewrite, substitute, var
from ...notation import to_text

_QUOTED = re.compile(r"""(?:Symbol|Function|IndexedBase)\((['"])(.*?)\1\)""")
EITHER_SIGN = var("plus_or_minus")  # 1 or -1, the same throughout a step
EXTREMA = ("argmin", "argmax", "min", "max", "inf", "sup")


def is_indexed(term: Term) -> bool:
    return term.op == "apply" and bool(term.data.indexed)


def is_name(term: Term) -> bool:
    return term.op == "var" or is_indexed(term)


def is_moment(term: Term) -> bool:
    """An expectation with a subscript or a condition is an application of `E_q` or `E(.|.)`."""
    if term.op == "apply":
        return str(term.data.name).startswith("E_of")
    return term.op in ("expect", "variance", "covariance")


def tagged_expectation(tag: str, *args: Term) -> Term:
    return apply(Head(f"E_of_{tag}".rstrip("_")), *args)


def is_extremum(term: Term) -> bool:
    """`argmin_over(objective, variable)`. A restricted range is part of the name."""
    return term.op == "apply" and term.data.name.partition("_over")[0] in EXTREMA and len(term.args) == 2


def label(term: Term) -> str:
    """The name that a term gets when it is treated as one variable: `x_1`, or `F(x)`."""
    if term.op == "var":
        return str(term.data)
    if is_indexed(term) and all(arg.op in ("var", "num") for arg in term.args):
        indices = "_".join(map(to_text, term.args))
        return f"{term.data.name}_{indices}"
    return plain_text(term).replace("#", "")


def plain(text: str) -> str:
    """The text of a term, without the quoting that unusual names get."""
    return _QUOTED.sub(r"\2", text)


def plain_text(term: Term) -> str:
    return plain(to_text(term))


def as_written(term: Term, decimals: Mapping[Term, fmpq]) -> Term:
    """For display only: with decimals, `x_1` and derivatives as the document has them."""

    def shown(node: Term) -> Term:
        if node in decimals:
            return var(f"{Decimal(int(node.data.p)) / int(node.data.q):f}")
        if is_indexed(node) and all(arg.op == "num" for arg in node.args):
            return var(label(node))
        if node.op == "diff" and label(node.args[1]) == node.data:
            return node.with_args((node.args[0], var(node.data)))
        return node

    return rewrite(term, shown)


def derivative_by(body: Term, atom: Term) -> Term:
    """The atom may be a variable, an indexed one, an application or a square; `lowering` sorts that out."""
    return bind("diff", label(atom), body, atom)


def instantiate(term: Term, values: dict[str, Term]) -> Term:
    """Substitute. In a probability, `P(y)` becomes `P(y = 1)` and the y of `P(y = 1)` stays."""
    if term.free.isdisjoint(values):
        return term
    if term.op == "prob":
        return map_args(term, lambda event: _event(event, values))
    if "prob" not in term.ops or term.data in term.free or term.op in ("diff", "sum", "product", "integral"):
        return substitute(term, values)
    return map_args(term, lambda arg: instantiate(arg, values))


def _event(event: Term, values: dict[str, Term]) -> Term:
    if event.op in ("and", "or", "not"):
        parts = [_event(arg, values) for arg in event.args]
        return all_of(*parts) if event.op == "and" else event.with_args(parts)
    if event.op == "var" and event.data in values:
        value = values[event.data]
        return value if value.free else relation(event, "=", value)
    if event.is_formula and len(event.args) == 2 and event.args[0].op == "var":
        return event.with_args((event.args[0], substitute(event.args[1], values)))
    return substitute(event, values)
