"""Shapes of terms that the printers write in a shorter way."""

from contextlib import suppress
from itertools import pairwise

from ..kernel import (
    ONE,
    SCALAR,
    SCOPES,
    TRUE,
    ZERO,
    Head,
    NotShown,
    Term,
    apply,
    bind,
    diff,
    dimensions,
    fresh_name,
    var,
)

_CHAINS = ({"=", "<", "<="}, {"=", ">", ">="})


def is_chain(term: Term) -> bool:
    """Whether a conjunction can be written as `0 < p < 1`."""
    ops = {link.op for link in term.args}
    return (
        term.op == "and"
        and any(ops <= chain for chain in _CHAINS)
        and all(first.args[1] == second.args[0] for first, second in pairwise(term.args))
    )


def as_membership(term: Term) -> tuple[Term, list[Term]] | None:
    """The variable and the values of a disjunction that can be written as `y in {-1, 1}`."""
    if term.op != "or" or any(option.op != "=" for option in term.args):
        return None
    element = term.args[0].args[0]
    if element.op != "var" or any(option.args[0] != element for option in term.args):
        return None
    return element, [option.args[1] for option in term.args]


def as_entry(term: Term) -> Term | None:
    """A product with unit vectors at its ends, as the entry, row or column that it is."""
    factors, every = list(term.args), Term("every")
    has_row = factors[0].op == "transpose" and factors[0].args[0].op == "basis"
    row = factors.pop(0).args[0].args[0] if has_row else every
    column = factors.pop().args[0] if factors[-1].op == "basis" and len(factors) > 1 else every
    if row == column == every:
        return None
    matrix = factors[0] if len(factors) == 1 else Term("matmul", tuple(factors))
    with suppress(NotShown):
        if column == every and dimensions(term) == SCALAR:
            return Term("entry", (matrix, row))
    return Term("entry", (matrix, row, column))


def as_entrywise(term: Term) -> Term | None:
    """A sum of f(v[k]) times the k-th unit vector, as f(v)."""
    body, unit = term.args[0], Term("basis", (var(term.data), term.args[2]))
    if body.op != "mul" or body.args[1:] != (unit,) or body.args[0].op != "call" or term.args[1] != ONE:
        return None
    entry, *others = body.args[0].args
    if others or entry.op != "matmul" or entry.args[:-1] != (Term("transpose", (unit,)),):
        return None
    return None if term.data in entry.args[-1].free else body.args[0].with_args(entry.args[-1:])


def rows_of(matrix: Term) -> list[tuple[Term, ...]]:
    return [matrix.args[start : start + matrix.data] for start in range(0, len(matrix.args), matrix.data)]


def as_indicator(term: Term) -> Term | None:
    """The condition of cases that are 1 where it holds and 0 elsewhere."""
    if len(term.args) == 4 and (term.args[0], *term.args[2:]) == (ONE, ZERO, TRUE):
        return term.args[1]
    return None


def repeated_derivative(term: Term) -> tuple[Term, int]:
    """The innermost body of a derivative, and how often it is differentiated in the same variable."""
    body, order = term.args[0], 1
    while term.op == body.op == "partial" and body.args[1] == term.args[1]:
        body, order = body.args[0], order + 1
    while term.op == body.op == "diff" and body.data == term.data and body.args[1] == var(term.data):
        body, order = body.args[0], order + 1
    return body, order


def as_derivatives(term: Term) -> Term:
    """A derivative of an unknown function, with `diff` in the place of its head's orders."""
    head, args = term.data, list(term.args)
    steps = []
    for index, (order, point) in enumerate(zip(head.orders, term.args, strict=True)):
        if order:
            shared = any(not point.free.isdisjoint(arg.free) for arg in args[:index] + args[index + 1 :])
            if point.op != "var" or shared:
                args[index] = var(fresh_name("t", term.free.union(*(arg.free for arg in args))))
            steps.append((args[index].data, order, point))
    body = apply(Head(head.name, indexed=head.indexed), *args)
    for name, order, point in steps:
        for _ in range(order - 1):
            body = diff(body, name)
        body = bind("diff", name, body, point)
    return body


def variable_names(term: Term) -> frozenset[str]:
    """The names of all variables, free or bound."""
    names, seen, pending = set(term.free), set(), [term]
    while pending:
        node = pending.pop()
        if node not in seen and not node.ops.isdisjoint(SCOPES):
            seen.add(node)
            pending.extend(node.args)
            if node.op in SCOPES:
                names.add(node.data)
    return frozenset(names)


def times(order: int) -> str:
    """The words before 'differentiable'."""
    return {1: "", 2: "twice "}.get(order, f"{order} times ")
