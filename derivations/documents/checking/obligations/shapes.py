"""Which names of a step are vectors and matrices: from its scope, from bold type, and from their use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....kernel import ONE, RELATIONS, ZERO, Term, num
from ...formulas.atoms import ARRAY_OPS, is_indexed, is_name, name_of, parts
from ..context.ingredients import calculated
from ..context.scopes import Scope, Trait

Shape = tuple[bool, bool]  # whether there are several rows, and several columns
Key = tuple[str, int]  # a name, and its number of indices or arguments
NUMBER, COLUMN, ROW, MATRIX = (False, False), (True, False), (False, True), (True, True)
_ANY = (True, None)  # some array
_USUALLY_NUMBERS, _USUALLY_SYMMETRIC = frozenset("NKT"), ("Sigma", "Lambda", "Omega")
_POWERS = (-ONE, num(2))
_REVISIONS, _LARGEST_REVISED = 3, 400
Wanted = tuple[bool, bool | None] | None


class Arrays(NamedTuple):
    shapes: tuple[tuple[Key, Shape], ...]
    symmetric: frozenset[str] = frozenset()  # as the text says
    maybe_symmetric: frozenset[str] = frozenset()  # as their use suggests
    declared: tuple[tuple[Key, tuple[Term, ...]], ...] = ()  # with their sizes

    def shape_of(self, term: Term) -> Shape:
        return _Inference(dict(self.shapes), is_open=False).of(term, None)


def key_of(term: Term) -> Key:
    return name_of(term), len(term.args)


def _usual(key: Key) -> Shape:
    return MATRIX if key[0][0].isupper() else COLUMN


class _Inference:
    """An undeclared name is a number until its place calls for an array. Misfits are counted."""

    def __init__(self, shapes: dict[Key, Shape], *, is_open: bool = True) -> None:
        self.shapes, self.is_open, self.misfits = shapes, is_open, 0
        self._done: dict[tuple[Term, Wanted, int], tuple[Shape, int]] = {}

    def run(self, terms: Sequence[Term]) -> _Inference:
        count = -1
        while count != len(self.shapes):
            count, self.misfits = len(self.shapes), 0
            for term in terms:
                self.of(term, None)
        return self

    def _is_open(self, term: Term) -> bool:
        if term.op in ("neg", "diff", "sum", "expect", "mean") or (term.op == "pow" and term.args[1] == -ONE):
            return self._is_open(term.args[0])
        if term.op in ("add", "mul"):
            return (all if term.op == "add" else any)(map(self._is_open, term.args))
        return self.is_open and term.op in ("var", "apply") and key_of(term) not in self.shapes

    def _expect(self, term: Term, wanted: Wanted) -> Shape:
        shape = self.of(term, wanted)
        self.misfits += shape == NUMBER if wanted == _ANY else shape != wanted
        return shape

    def of(self, term: Term, wanted: Wanted) -> Shape:
        key, before = (term, wanted, len(self.shapes)), self.misfits
        if key not in self._done:
            self._done[key] = self._of(term, wanted), self.misfits - before
        shape, misfits = self._done[key]
        self.misfits = before + misfits
        return shape

    def _of(self, term: Term, wanted: Wanted) -> Shape:
        op, args = term.op, term.args
        if op in ("var", "apply"):
            return self._name(term, wanted)
        if op == "add" or op in RELATIONS or op == "inner":
            shape = self._alike(
                [each for each in args if each != ZERO],
                _ANY if op == "inner" else wanted if op == "add" else None,
            )
            return shape if op == "add" else NUMBER
        if op == "entrywise":
            return self._alike(args, wanted or _ANY)
        if op == "mul":
            return self._product(args, wanted)
        if op == "transpose":
            return (
                self._expect(
                    args[0], _ANY if wanted not in (ROW, MATRIX) else (COLUMN if wanted == ROW else MATRIX)
                )[::-1]
                if wanted in (ROW, MATRIX) or args[0].op != "mul"
                else self.of(args[0], _ANY)[::-1]
            )
        if op in ("norm", "trace", "det", "diag"):
            shape = self.of(args[0], MATRIX if op in ("trace", "det") else _ANY)
            self.misfits += op != "norm" and shape in (COLUMN, ROW) and op != "diag"
            return NUMBER if op != "diag" else MATRIX if shape != MATRIX else COLUMN
        if op in ("grid", "ones"):
            return (len(args) > term.data, term.data > 1) if args else COLUMN
        if op in ("diff", "partial"):
            by, body = self.of(args[1], None), self.of(args[0], None)
            return by if body == NUMBER else body if by == NUMBER else MATRIX
        if op in ("variance", "covariance"):
            return (
                MATRIX
                if COLUMN
                in [
                    self.of(each, COLUMN if wanted == MATRIX else None)
                    for each in args[: 1 + (op == "covariance")]
                ]
                else NUMBER
            )
        if op == "call":
            shapes = [self.of(each, None if term.data == "abs" else NUMBER) for each in args]
            self.misfits += (
                term.data != "abs"
                and shapes[0] != NUMBER
                and (wanted in (None, NUMBER) or shapes[0] != COLUMN)
            )
            return NUMBER if term.data == "abs" else shapes[0]
        if op in ("div", "pow"):
            self._expect(args[1], NUMBER)
            shape = self.of(
                args[0],
                wanted
                if op == "div" or (wanted == MATRIX and (args[1] == -ONE or _is_capital(term)))
                else None,
            )
            self.misfits += op == "pow" and shape in (COLUMN, ROW)
            return shape
        if op in ("prob", "opaque", "end") or not args:
            return NUMBER
        shapes = [
            self.of(each, None if place or term.is_formula else wanted) for place, each in enumerate(args)
        ]
        return NUMBER if term.is_formula else shapes[0]

    def _name(self, term: Term, wanted: Wanted) -> Shape:
        key = key_of(term)
        for arg in () if is_indexed(term) else term.args:
            inner = self.of(arg, None)
            if any(term.data.orders) and inner != NUMBER:
                return inner if sum(term.data.orders) == 1 else MATRIX
        if key == ("I", 0):
            return MATRIX
        if wanted and wanted != NUMBER and self._is_open(term):
            self.shapes[key] = _usual(key) if wanted == _ANY else (wanted[0], bool(wanted[1]))
        return self.shapes.get(key, NUMBER)

    def _alike(self, terms: Sequence[Term], wanted: Wanted) -> Shape:
        shapes = [self.of(each, wanted) for each in terms]
        shape = max(shapes, key=sum, default=NUMBER)
        for each, own in zip(terms, shapes, strict=True):
            if own != shape and not (own == shape[::-1] and any("diff" in term.ops for term in terms)):
                self._expect(each, shape)
        return shape

    def _product(self, factors: Sequence[Term], wanted: Wanted) -> Shape:
        shapes = [self.of(each, None) for each in factors]
        if any(map(any, shapes)) or (wanted and any(wanted)):
            for place, each in enumerate(factors):
                if shapes[place] == NUMBER and _is_capital(each):
                    shapes[place] = self.of(each, MATRIX)
                elif shapes[place] == NUMBER and place and shapes[place - 1][1]:  # numbers are written first
                    is_inner = any(map(any, shapes[place + 1 : place + 2])) and shapes[place + 1][0]
                    shapes[place] = self.of(
                        each, (MATRIX if each.op in ("add", "mul", "pow") else None) if is_inner else COLUMN
                    )
        last = next((place for place in reversed(range(len(factors))) if self._is_open(factors[place])), None)
        if wanted and any(wanted) and not any(map(any, shapes)) and last is not None:
            shapes[last] = self.of(factors[last], wanted)
        waiting: list[Shape] = []
        for shape in shapes:
            while any(shape) and waiting and waiting[-1][1] == shape[0]:
                shape = waiting.pop()[0], shape[1]
            waiting += [shape] * any(shape)
        self.misfits += max(0, len(waiting) - 1)
        return waiting[-1] if waiting else NUMBER


def arrays_of(
    terms: Sequence[Term], scope: Scope, bold: set[tuple[str, bool]], *, by_capitals: bool = False
) -> Arrays | None:
    """None if the step is about numbers alone."""
    nodes = {key_of(node): node for term in terms for node in parts(term, "var", "apply")}
    declared = {key: scope.declaration(key[0], is_indexed(node)) for key, node in nodes.items()}
    marked = [
        key
        for key, node in nodes.items()
        if Trait.SCALAR not in declared[key].traits
        and ((key[0], is_indexed(node)) in bold or (Trait.ARRAY in declared[key].traits and is_name(node)))
    ]
    if by_capitals or scope.speaks_of_matrices:
        pairs = (pair for term in terms for product in parts(term, "mul") for pair in pairwise(product.args))
        marked += (
            key_of(each)
            for pair in pairs
            if all(map(_is_capital, pair))
            for each in parts(Term("mul", pair), "var")
        )
    used = {name for term in terms for name in calculated(term)}
    if all(key[0] not in used for key in marked) and all(term.ops.isdisjoint(ARRAY_OPS) for term in terms):
        return None
    fixed = {key: NUMBER for key in nodes if Trait.SCALAR in declared[key].traits}
    fixed |= {
        (name, 0): NUMBER
        for term in terms
        for node in parts(term, "sum", "product", "apply")
        if node.op != "apply" or is_indexed(node)
        for arg in node.args[node.op != "apply" :]
        for name in arg.free
    }
    fixed |= {key: _of_sizes(declared[key].sizes) for key in marked if declared[key].sizes}
    entries = {key for key in marked if key[1] > 1 and key[0].islower() and is_name(nodes[key])}
    start = {key: _usual(key) for key in marked} | fixed | dict.fromkeys(entries, NUMBER)
    best = _Inference(dict(start)).run(terms)
    for _ in range(
        _REVISIONS if sum(term.size for term in terms) * len(best.shapes) < _LARGEST_REVISED else 0
    ):
        others = (
            (key, shape)
            for key, own in best.shapes.items()
            if best.misfits and key not in fixed
            for shape in (COLUMN, MATRIX, NUMBER)
            if shape != own and (shape != NUMBER or key[1] or key not in marked)
        )
        tried = [(_Inference(start | {key: shape}).run(terms), {key: shape}) for key, shape in others]
        if not tried or (better := min(tried, key=lambda pair: pair[0].misfits))[0].misfits >= best.misfits:
            break
        best, start = better[0], start | better[1]
    shapes = {key: shape for key, shape in best.shapes.items() if any(shape)}
    symmetric = frozenset(key[0] for key in shapes if Trait.SYMMETRIC in declared[key].traits)
    sized = tuple((key, declared[key].sizes) for key in shapes if declared[key].sizes)
    return Arrays(tuple(shapes.items()), symmetric, _maybe_symmetric(terms, shapes) - symmetric, sized)


def _is_capital(factor: Term) -> bool:
    base = factor.args[0] if factor.op == "pow" and factor.args[1] in _POWERS else factor
    return base.op == "var" and base.data[0].isupper() and base.data not in _USUALLY_NUMBERS


def _of_sizes(sizes: Sequence[Term]) -> Shape:
    return sizes[0] != ONE, len(sizes) > 1 and sizes[1] != ONE


def _maybe_symmetric(terms: Sequence[Term], shapes: Mapping[Key, Shape]) -> frozenset[str]:
    """Those that are written like a covariance, or that stand in the middle of a form x^T A y."""
    found = {name for name, _ in shapes if name.startswith(_USUALLY_SYMMETRIC) and not name[-2:].isdigit()}
    products = (each.args for term in terms for each in parts(term, "mul"))
    forms = {
        (a.args[0], b, c)
        for each in products
        for a, b, c in zip(each, each[1:], each[2:], strict=False)
        if a.op == "transpose"
    }
    for first, middle, last in forms:
        base = middle.args[0] if middle.op == "pow" else middle
        found.update([name_of(base)] * (is_name(base) and (base != middle or (last, middle, first) in forms)))
    transposed = {
        name_of(e.args[0]) for term in terms for e in parts(term, "transpose") if is_name(e.args[0])
    }
    return frozenset(
        name for (name, _), shape in shapes.items() if shape == MATRIX and name in found - transposed
    )
