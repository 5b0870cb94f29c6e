"""The terms that stand for a document's names, and for the operators that the kernel does not have."""

from __future__ import annotations

from ...kernel.terms import Head, Term, all_of, apply, bind, map_args, relation, substitute, var
from ...notation import to_text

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
    return to_text(term).replace("Symbol", "").replace("Function", "").replace("'", "′").replace("#", "")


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
