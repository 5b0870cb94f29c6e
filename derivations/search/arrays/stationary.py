"""Where a quadratic function of an array is flat. It is a candidate, of which nothing is proved here."""

from __future__ import annotations

from ...kernel import NotShown, Term, dimensions, matrices, rewrite, subterms, var
from ...kernel.rules import Context, Theory
from .lemmas import Finder


def stationary_array(context: Context, bound: Term, name: str) -> Term:
    """For the left side of an elaborated `objective >= 0`. The point is as a user would write it."""
    variables = (part for part in subterms(bound) if part.op == "array" and part.args[0] == var(name))
    inside, variable = context.where_defined(bound), next(variables, None)
    theory = Theory(inside, [bound], wants_signs=False)
    found = variable and Finder(theory, inside, bound).quadratic(bound.args[0], variable)
    if not (variable and found):
        raise NotShown
    weight, slope = map(theory.words, found)
    scale = 1 / weight[max(weight, key=len)]
    matrix = theory.term_of(theory.scaled(weight, scale), dimensions(found[0]))
    target = theory.term_of(theory.scaled(slope, -scale), dimensions(variable))
    point = target if matrix.op == "identity" else matrices.matmul(matrices.inverse(matrix), target)
    if not point.ops.isdisjoint(("basis", "sum", "named")):
        raise NotShown
    return rewrite(point, _as_written)


def _as_written(node: Term) -> Term:
    if node.op == "matmul":
        return node.with_args(
            part for arg in node.args for part in (arg.args if arg.op == "matmul" else [arg])
        )
    return node.args[0] if node.op == "array" else node
