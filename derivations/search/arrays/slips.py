"""The slips that only arrays allow: a transpose, an inverse, or the order of factors."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel import ONE, Term, matrices, mul

_PRODUCTS = ("mul", "matmul")


def mended_forms(term: Term, parent: str) -> Iterator[Term]:
    """Shapes are not known here, so some of these are ill-shaped."""
    op, args = term.op, term.args
    is_multiple = op == "mul" and (parent == "matmul" or args[0].op == "num")
    if op in ("transpose", "inverse") or (op == "pow" and args[1] == -ONE):
        yield args[0]
    if (
        op in ("var", "apply", "inverse", "add", "pow", *_PRODUCTS)
        and parent != "transpose"
        and not is_multiple
    ):
        yield matrices.transpose(term)
    if op in _PRODUCTS:
        for first in range(len(args) - 1):
            yield term.with_args((*args[:first], args[first + 1], args[first], *args[first + 2 :]))
        yield term.with_args(reversed(args))
        if "transpose" in (args[0].op, args[-1].op) and args[0].free == args[-1].free:  # A.T @ S @ A
            yield term.with_args((args[-1], *args[1:-1], args[0]))
    if op == "matmul":
        shorter = ((*args[:place], *args[place + 1 :]) for place in range(len(args)))
        yield from (mul(*each) if len(each) == 1 else term.with_args(each) for each in shorter)
    if op in ("var", "add") and parent not in ("inverse", "pow"):
        yield matrices.inverse(term)
