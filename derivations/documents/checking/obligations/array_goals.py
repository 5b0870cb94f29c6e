"""Hands the shapes that a document gives its names to elaboration, which goes by capitals and marks."""

from __future__ import annotations

from collections.abc import Mapping

from ....kernel import SCOPES, Term, map_args, mul, var
from ...formulas.atoms import SHAPE_MARK, name_of
from .shapes import MATRIX, NUMBER, ROW, Arrays, Key, Shape, key_of


def spelt_for(name: str, shape: Shape) -> str:
    """A matrix starts with a capital, and nothing else does."""
    if name[0].isupper() == (shape == MATRIX) and not name.startswith("I_"):
        return name
    return ("M" if shape == MATRIX else "v") + SHAPE_MARK + name


def marked(term: Term, shapes: Mapping[Key, Shape]) -> Term:
    arrays = Arrays(tuple(shapes.items()))

    def visit(node: Term) -> Term:
        if node.op == "mul":  # what follows a matrix would be taken for a vector
            return mul(*map(visit, sorted(node.args, key=lambda each: arrays.shape_of(each) != NUMBER)))
        if node.op == "grid":
            return Term("matrix", tuple(map(visit, node.args)), node.data)
        if node.op in SCOPES:
            shape, (body, *others) = shapes.get((node.data, 0), NUMBER), map(visit, node.args)
            if node.op == "diff" and shape != NUMBER:
                point = others[0].args[0] if others[0].op == "array" else others[0]
                return Term("gradient", (body, point), spelt_for(node.data, shape))
            return Term(node.op, (body, *others), spelt_for(node.data, shape))
        if node.op not in ("var", "apply"):
            return map_args(node, visit)
        if node == var("I"):
            return Term("identity")
        shape = shapes.get(key_of(node), NUMBER)
        name = spelt_for(name_of(node), shape)
        new = (
            var(name)
            if node.op == "var"
            else Term("apply", tuple(map(visit, node.args)), node.data._replace(name=name))
        )
        if shape == NUMBER:
            return new
        return Term("transpose", (Term("array", (new,)),)) if shape == ROW else Term("array", (new,))

    return visit(term)
