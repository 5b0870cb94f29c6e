"""Takes the unknowns out of a risk's sums, integrals and expectations. This only proposes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from ..elaboration import Frame
from ..kernel import (
    MINUS_ONE,
    ONE,
    SCOPES,
    NotShown,
    Term,
    add,
    exp,
    is_finite_fold,
    literal,
    log,
    map_args,
    moment_parts,
    mul,
    num,
    rewrite,
    sqrt,
    substitute,
)
from .unknowns import Unknowns

_MOST_TERMS, _HIGHEST_POWER, _LONGEST_WRITTEN_OUT = 200, 8, 8
_MOMENTS = ("expect", "variance", "covariance")


class _Product(NamedTuple):
    """`outer` stays fixed as the sum runs. The `inner` factors, with their powers, lack the unknowns."""

    outer: Term
    inner: tuple[tuple[Term, int], ...] = ()

    def times(self, other: _Product) -> _Product:
        powers = Counter(dict(self.inner))
        powers.update(dict(other.inner))
        return _Product(_times(self.outer, other.outer), tuple((f, n) for f, n in powers.items() if n))

    @property
    def body(self) -> Term:
        top, bottom = (
            mul(*(f if abs(n) == 1 else f ** abs(n) for f, n in self.inner if n * sign > 0))
            for sign in (1, -1)
        )
        return top if bottom == ONE else top / bottom


def _times(first: Term, second: Term) -> Term:
    return mul(*(each for each in (first, second) if each != ONE))


class _Splitter(NamedTuple):
    unknowns: Unknowns
    varies: Callable[[Term], bool]

    def products(self, term: Term) -> list[_Product]:
        """The term as a sum of products, or NotShown. A part without the unknowns is not multiplied out."""
        op, args = term.op, term.args
        if not self.varies(term):
            return [_Product(term)]
        if op == "neg":
            return self._multiplied(MINUS_ONE, args[0])
        if op == "mul":
            return self._multiplied(*args)
        if op == "div" and len(bottom := self.products(args[1])) == 1:
            inverse = _Product(
                ONE / bottom[0].outer if bottom[0].outer != ONE else ONE,
                tuple((f, -n) for f, n in bottom[0].inner),
            )
            return [each.times(inverse) for each in self.products(args[0])]
        if not self.unknowns.occur_in(term):
            return [_Product(ONE, ((term, 1),))]
        if op == "add":
            without = [arg for arg in args if not self.unknowns.occur_in(arg)]
            parts = [add(*without)] * bool(without) + [arg for arg in args if arg not in without]
            return [each for part in parts for each in self.products(part)]
        power = literal(args[1]) if op == "pow" else None
        if power is not None and power.q == 1 and 0 < power <= _HIGHEST_POWER:
            return self._multiplied(*[args[0]] * int(power.p))
        if op == "call" and term.data in ("exp", "log", "sqrt"):
            return self._of_function(term.data, self.products(args[0]))
        raise NotShown

    def _multiplied(self, *factors: Term) -> list[_Product]:
        found = [_Product(ONE)]
        for factor in factors:
            found = [first.times(second) for first, second in product(found, self.products(factor))]
            if len(found) > _MOST_TERMS:
                raise NotShown
        return found

    def _of_function(self, name: str, argument: list[_Product]) -> list[_Product]:
        if name == "exp" and not any(each.inner and self.unknowns.occur_in(each.outer) for each in argument):
            moving = add(*(_times(each.outer, each.body) for each in argument if each.inner))
            return [
                _Product(exp(add(*(e.outer for e in argument if not e.inner))), ((exp(folded(moving)), 1),))
            ]
        if name == "exp" or len(argument) > 1:
            raise NotShown
        outer, body = argument[0].outer, argument[0].body
        if name == "sqrt":
            return [_Product(sqrt(outer), ((sqrt(body), 1),))]
        return [_Product(log(outer)), _Product(ONE, ((log(body), 1),))]

    def grouped(self, term: Term) -> dict[Term, Term]:
        """The factor of each moving part. That of ONE is what does not move."""
        groups: dict[frozenset[tuple[Term, int]], list[_Product]] = {}
        for each in self.products(term):
            groups.setdefault(frozenset(each.inner), []).append(each)
        return {group[0].body: add(*(each.outer for each in group)) for group in groups.values()}


def separated(term: Term, unknowns: Unknowns, frame: Frame) -> Term:
    """With the unknowns outside every sum, integral and moment from which they can be taken."""
    if not unknowns.occur_in(term):
        return term
    if is_finite_fold(term) and (items := _written_out(term)):
        return separated((add if term.op == "sum" else mul)(*items), unknowns, frame)
    inner = map_args(term, lambda arg: separated(arg, unknowns, frame))
    try:
        if term.op in _MOMENTS:
            return _of_moment(inner, _Splitter(unknowns, lambda part: bool(frame.sources(part))))
        if term.op in ("sum", "integral") and not any(map(unknowns.occur_in, term.args[1:])):
            return _of_total(inner, _Splitter(unknowns, lambda part: term.data in part.free))
    except NotShown:
        return term
    return term if term.op in SCOPES else inner


def _written_out(fold: Term) -> list[Term]:
    first, last = map(literal, fold.args[1:])
    if first is None or last is None or first.q != 1 or last.q != 1 or last - first >= _LONGEST_WRITTEN_OUT:
        return []
    return [substitute(fold.args[0], {fold.data: num(k)}) for k in range(int(first.p), int(last.p) + 1)]


def _of_total(total: Term, splitter: _Splitter) -> Term:
    body, lower, upper = total.args
    extent = upper - lower if total.op == "integral" else upper if lower == ONE else upper - lower + 1
    if "oo" in extent.ops and ONE in splitter.grouped(body):
        raise NotShown
    return add(
        *(
            _times(factor, extent if moving == ONE else total.with_args((moving, lower, upper)))
            for moving, factor in splitter.grouped(body).items()
        )
    )


def _of_moment(node: Term, splitter: _Splitter) -> Term:
    operands, _ = moment_parts(node)
    given = node.args[len(operands) :]
    if any(map(splitter.unknowns.occur_in, given)):
        raise NotShown
    first, last = (splitter.grouped(each) for each in (operands[0], operands[-1]))
    if node.op == "expect":
        return add(*(_times(f, ONE if x == ONE else Term("expect", (x, *given))) for x, f in first.items()))
    order = list(first | last)

    def spread(x: Term, y: Term) -> Term:
        pair = sorted((x, y), key=order.index)
        return Term("variance", (x, *given)) if x == y else Term("covariance", (*pair, *given))

    return add(*(first[x] * last[y] * spread(x, y) for x in first for y in last if ONE not in (x, y)))


def folded(term: Term) -> Term:
    """Without the factors 1 and -1 that a label or a sign leaves behind."""

    def fold(node: Term) -> Term:
        if node.op == "neg" and node.args[0].op == "neg":
            return node.args[0].args[0]
        if node.op == "neg" and (value := literal(node.args[0])) is not None and value < 0:
            return num(-value)
        units = [arg for arg in node.args if node.op == "mul" and literal(arg) in (1, -1)]
        if not units:
            return node
        rest = mul(*(arg for arg in node.args if arg not in units))
        return fold(-rest) if sum(literal(each) == -1 for each in units) % 2 else rest

    return rewrite(term, fold)
