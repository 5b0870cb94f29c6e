"""Compares terms throughout a context, and says where to split the parameters' range if that varies."""

from __future__ import annotations

from functools import cmp_to_key
from itertools import pairwise

from ..kernel import (
    ALLOWED,
    INFINITY,
    RELATIONS,
    ZERO,
    NotShown,
    Span,
    Term,
    conditions,
    is_infinite,
    negate,
    num,
    relation,
    substitute,
    var,
)
from ..kernel.rules import NEGATIVE, NIL, POSITIVE, Context, Undetermined
from .prover import Prover
from .roots import roots

DEPTH = 4
OPS = {1: ">", -1: "<", 0: "="}


class Comparer:
    """Raises Undetermined where an answer varies. Splits are stated in `pivot` if they can be."""

    def __init__(self, prover: Prover, pivot: str | None) -> None:
        self.prover, self.pivot = prover, pivot

    def sign(self, context: Context, gap: Term) -> int:
        """The one sign that a term has throughout the context."""
        known = {POSITIVE: 1, NEGATIVE: -1, NIL: 0}.get(
            context.run(lambda f: f.signs.quick_ratio(f.ratio(gap)))
        )
        if known is not None:
            return known
        seen = self.prover.sampled_signs(context, gap)
        options = {POSITIVE: (1,), NEGATIVE: (-1,), 0: (0, 1, -1)}.get(seen, ())
        for depth in (0, DEPTH):
            for sign in options:
                if self.prover.search(context, relation(gap, OPS[sign], 0), depth):
                    return sign
            if self._threshold(context, gap) is not None:
                break
        raise Undetermined(relation(gap, ">", 0))

    def compare(self, context: Context, left: Term, right: Term) -> int:
        if left == right:
            return 0
        if is_infinite(left) or is_infinite(right):
            return 1 if left == INFINITY or (is_infinite(right) and right != INFINITY) else -1
        return self.sign(context, left - right)

    def is_defined(self, context: Context, term: Term) -> bool:
        for condition in conditions(term):
            if not context.entails(condition):
                if condition.op in RELATIONS:
                    sign = self.sign(context, condition.args[0] - condition.args[1])
                    if not ALLOWED[condition.op] & (NIL, POSITIVE, NEGATIVE)[sign]:
                        return False
                elif not self.prover.search(context, condition, 1):
                    return False
        return True

    def _threshold(self, context: Context, gap: Term) -> tuple[Term, Term] | None:
        """A parameter, and a value of it within the context at which the gap may vanish."""
        plain = context.simplify(gap)
        for name in sorted(plain.free, key=lambda each: (each != self.pivot, each)):
            for root in (*roots(context, plain, name), *self._guessed_roots(context, plain, name)):
                if all(map(context.shows, conditions(root))) and not any(
                    self.prover.search(context, relation(var(name), op, root), 0) for op in ("<", ">", "=")
                ):
                    return var(name), root
        return None

    def _guessed_roots(self, context: Context, gap: Term, name: str) -> list[Term]:
        half = num(1, 2)
        return [half] if name == self.pivot and context.constant(substitute(gap, {name: half})) == 0 else []

    def alternatives(self, context: Context, condition: Term) -> list[Term]:
        if condition.op not in RELATIONS:
            return [condition, negate(condition)]
        gap = condition.args[0] - condition.args[1]
        sides = self._threshold(context, gap)
        if sides is None and self.prover.sampled_signs(context, gap) != NEGATIVE | POSITIVE:
            raise NotShown
        left, right = sides or (context.simplify(gap), ZERO)
        return [relation(left, op, right) for op in ("<", "=", ">")]

    def ordered(self, context: Context, span: Span, points: list[Term]) -> list[Term]:
        """Those that are defined and strictly inside the span, each once, in rising order."""
        inside = [
            point
            for point in dict.fromkeys(points)
            if self.is_defined(context, point)
            and self.compare(context, span.lower, point) < 0
            and self.compare(context, point, span.upper) < 0
        ]
        inside.sort(key=cmp_to_key(lambda a, b: self.compare(context, a, b)))
        return inside[:1] + [
            after for before, after in pairwise(inside) if self.compare(context, before, after)
        ]
