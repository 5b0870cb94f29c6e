"""Derivatives of array terms, by the chain rule from the outside in.

If df = tr(G.T @ dM) for a subterm M, then G is handed on to the parts of M, until it reaches the variable.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..definedness import conditions, for_each_index, is_finite_fold, literal, smoothness
from ..differentiation import derivative
from ..functions import sqrt
from ..session import NotShown, Session
from ..terms import (
    ARRAY_OPS,
    DERIVATIVE_OPS,
    FALSE,
    ONE,
    SCOPES,
    TRUE,
    Term,
    add,
    at_its_point,
    bind,
    fresh_name,
    map_args,
    mul,
    num,
    relation,
    rename_bound,
    substitute,
    var,
)
from .sorts import (
    SCALAR,
    Dimensions,
    basis,
    det,
    dimensions,
    entry,
    identity,
    inner,
    inverse,
    matmul,
    total,
    transpose,
    zeros,
)


class _Chain:
    """`needs` are ordered conditions under which all that was passed is smooth in the variable."""

    def __init__(self, session: Session, name: str, shape: Dimensions) -> None:
        self.session, self.name, self.shape = session, name, shape
        self.needs: list[Term] = []

    def gradient(self, term: Term, weight: Term = ONE) -> Term:
        """Of tr(weight.T @ term), with the weight held fixed."""
        parts = list(self._parts(term, weight))
        return add(*parts) if parts else zeros(self.shape)

    def _parts(self, term: Term, weight: Term) -> Iterator[Term]:
        op, args = term.op, term.args
        self.session.spend(1 + weight.size // 16)
        if self.name not in term.free:
            self.needs += conditions(term)
        elif op == "var":
            yield weight
        elif op in ("add", "named") or (op == "array" and args[0].op != "apply"):
            for arg in args[:1] if op == "array" else args:
                yield from self._parts(arg, weight)
        elif op == "neg":
            yield from self._parts(args[0], -weight)
        elif op == "sum" and is_finite_fold(term):
            yield self._of_sum(rename_bound(term, {self.name, *weight.free}), weight)
        elif op in ARRAY_OPS:
            yield from self._of_array_op(term, weight)
        elif dimensions(term) == SCALAR:
            yield from self._of_scalar(term, weight)
        elif op in ("mul", "div"):
            matrix = next(arg for arg in args if dimensions(arg) != SCALAR)
            factor = term.with_args(ONE if arg == matrix else arg for arg in args)
            yield from self._parts(matrix, factor * weight)
            yield from self._parts(factor, inner(weight, matrix))
        else:
            raise NotShown

    def _of_sum(self, fold: Term, weight: Term) -> Term:
        body, lower, upper = fold.args
        if self.name in lower.free | upper.free:
            raise NotShown
        within = _Chain(self.session, self.name, self.shape)
        slope = within.gradient(body, weight)
        self.needs += (*conditions(fold), *for_each_index(fold, lambda _: within.needs))
        return fold.with_args((slope, lower, upper))

    def _of_array_op(self, term: Term, weight: Term) -> Iterator[Term]:
        op, args = term.op, term.args
        if op == "matmul":
            for place, factor in enumerate(args):
                before, after = (map(transpose, reversed(side)) for side in (args[:place], args[place + 1 :]))
                yield from self._parts(factor, matmul(*before, weight, *after))
        elif op == "transpose":
            yield from self._parts(args[0], transpose(weight))
        elif op == "trace":
            yield from self._parts(args[0], weight * identity(dimensions(args[0]).rows))
        elif op in ("inverse", "det"):
            turned = transpose(inverse(args[0]))
            outer = -matmul(turned, weight, turned) if op == "inverse" else mul(weight, term, turned)
            yield from self._parts(args[0], outer)
            self.needs.append(relation(det(args[0]), "!=", 0))
        elif op == "norm":
            yield from self._parts(sqrt(inner(args[0], args[0])), weight)
        elif op == "diag":
            size = dimensions(term).rows
            index = var(fresh_name("k#", weight.free | size.free))
            diagonal = total(index.data, size, entry(weight, index, index) * basis(index, size))
            yield from self._parts(args[0], diagonal)
        elif op == "matrix":
            for place, arg in enumerate(args):
                row, column = divmod(place, term.data)
                yield from self._parts(arg, entry(weight, num(row + 1), num(column + 1)))
        else:
            raise NotShown

    def _of_scalar(self, term: Term, weight: Term) -> Iterator[Term]:
        """The scalar rules differentiate it by each number that arrays or sums contribute to it."""
        holes: dict[Term, str] = {}

        def outline(part: Term) -> Term:
            if self.name not in part.free:
                return part
            if part.op == "pow" and part.args[0].op == "norm":  # an even power is smooth at 0 too
                power, matrix = literal(part.args[1]), part.args[0].args[0]
                if power is not None and (power / 2).q == 1:
                    return outline(inner(matrix, matrix)) ** num(power / 2)
            if part.op in ARRAY_OPS or part.op in ("var", "sum"):
                if dimensions(part) != SCALAR:
                    raise NotShown
                return var(holes.setdefault(part, fresh_name(f"part#{len(holes)}", term.free)))
            if part.op in SCOPES:
                raise NotShown
            return map_args(part, outline)

        if term.op == "sum":
            raise NotShown
        skeleton = outline(term)
        values = {name: hole for hole, name in holes.items()}
        for name, hole in values.items():
            yield from self._parts(hole, weight * substitute(derivative(skeleton, name), values))
        self.needs += (substitute(need, values) for need in smoothness(skeleton, frozenset(values)))


def _formula(session: Session, node: Term, inner_needs: list[Term]) -> tuple[Term, list[Term]]:
    """A derivative's value, and the conditions under which it has it.

    Derivatives within its body had `inner_needs`. Those must hold nearby, as strict, continuous ones do.
    """
    (body, point), name = node.args, node.data
    chain = _Chain(session, name, dimensions(point))
    for need in inner_needs:
        if name in need.free:
            if need.op not in ("<", ">", "!=") or dimensions(need.args[0]) != SCALAR:
                raise NotShown
            chain.gradient(need.args[0] - need.args[1])
        chain.needs.append(need)
    if node.op == "hessian":
        body = transpose(chain.gradient(body))
    rows, columns = dimensions(body)
    i, j = (var(fresh_name(stem, {name, *node.free})) for stem in ("row#", "column#"))
    value = chain.gradient(entry(body, i if rows != ONE else None, j if columns != ONE else None))
    for index, size in ((j, columns), (i, rows)):
        if size != ONE:
            unit = basis(index, size)
            part = matmul(value, transpose(unit)) if index is j else matmul(unit, value)
            value = total(index.data, size, part)
            chain.needs = [need for need in chain.needs if index.data not in need.free]  # only its range
    if FALSE in chain.needs or any(name in size.free for size in (rows, columns, *chain.shape)):
        raise NotShown
    needs = (at_its_point(need, node) for need in chain.needs)
    return at_its_point(value, node), [*conditions(point), *needs]


def differentiated(session: Session, term: Term) -> tuple[Term, list[Term]]:
    """The term with its derivatives worked out where the rules reach, and ordered conditions.

    Where those hold, the two terms are defined alike and are equal.
    """
    if term.ops.isdisjoint(DERIVATIVE_OPS):
        return term, []
    if is_finite_fold(term):
        term = rename_bound(term, ())
        body, inside = differentiated(session, term.args[0])
        return term.with_args((body, *term.args[1:])), list(for_each_index(term, lambda _: inside))
    if term.op == "forall":
        body, inside = differentiated(session, term.args[0])
        return term.with_args((body,)), [_for_all_alike(term, need) for need in inside]
    if term.op in SCOPES and term.op not in DERIVATIVE_OPS:
        return term, []
    parts = [differentiated(session, arg) for arg in term.args]
    new = term.with_args(part for part, _ in parts)
    if term.op not in DERIVATIVE_OPS:
        is_settled = term.op == "exists" and term.args[0].op in DERIVATIVE_OPS and new != term
        return TRUE if is_settled else new, [need for _, needs in parts for need in needs]
    with suppress(NotShown):
        value, needs = _formula(session, new, parts[0][1])
        return value, [*parts[1][1], *needs]
    return term, []


def _for_all_alike(universal: Term, need: Term) -> Term:
    """The condition, for all the values that a universal formula is about."""
    body = universal.args[0]
    if body.op == "implies" and body.args[0].ops.isdisjoint(DERIVATIVE_OPS):
        need = body.with_args((body.args[0], need))
    return bind("forall", universal.data, need)
