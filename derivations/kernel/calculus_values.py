"""Replaces derivatives, limits, integrals and sums by their values, where the rules can find those.

The result has the same value, and is defined at the same points, throughout the context. What cannot be
resolved stays as it is.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from .context import Context
from .definedness import conditions, index_range, is_infinite, literal, smoothness
from .differentiation import derivative, partial
from .evaluation import Undefined
from .expansions import Undetermined
from .facts import holds, recorded
from .integrals import integral, suspect_points
from .limits import OutsideDomain, limit
from .proofs import Conclusion
from .series import closed_sum
from .session import NotShown
from .sums_products import LONGEST_WRITTEN_OUT
from .terms import (
    CALCULUS_OPS,
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    RELATIONS,
    SCOPES,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    all_of,
    cases,
    map_args,
    negate,
    relation,
    substitute,
    var,
)

_MOST_SPLITS = 5
_SHARE_PER_NODE = 0.3


@dataclass(frozen=True)
class Computed(Conclusion):
    """The value of a limit, an integral or a sum, or its rank, in the context in which it was asked for."""

    value: Term


def _finite(value: Term) -> Term:
    return UNDEFINED if is_infinite(value) else value


def _rank(value: Term) -> Term:
    return {INFINITY: ONE, MINUS_INFINITY: MINUS_ONE, UNDEFINED: UNDEFINED}.get(value, ZERO)


def _guarded(value: Term, needs: list[Term] | tuple[Term, ...]) -> Term:
    return cases((value, all_of(*needs))) if needs else value


class Resolver:
    """`found` lists each node that was replaced, with its value."""

    def __init__(self) -> None:
        self.found: list[Term] = []

    def resolve(self, context: Context, term: Term) -> Term:
        if term.op in RELATIONS and any(map(is_infinite, term.args)):
            return term.with_args(self._rank_of(context, side) for side in term.args)
        if term.ops.isdisjoint(CALCULUS_OPS):
            return term if "oo" not in term.ops else map_args(term, lambda arg: self.resolve(context, arg))
        if term.op not in SCOPES:
            return map_args(term, lambda arg: self.resolve(context, arg))
        node = self._resolve_parts(context, term)
        value = node
        with suppress(NotShown):
            if node.op == "diff":
                value = _derivative(context, node)
            elif node.op in ("limit", "integral") or (node.op == "sum" and _wants_closed_form(context, node)):
                value = _value(context, node, as_rank=False)
        if value == node:
            return node if node != context.fresh_binder(term) else term
        self.found.append(relation(term, "=", value))
        return value

    def _resolve_parts(self, context: Context, term: Term) -> Term:
        """The binder with a fresh variable, and everything within it resolved."""
        node, scope = context.fresh_binder(term), SCOPES[term.op]
        node = node.with_args(
            (*node.args[:scope], *(self.resolve(context, arg) for arg in node.args[scope:]))
        )
        inside = context
        if node.op in ("sum", "product") and not node.args[0].ops.isdisjoint(CALCULUS_OPS):
            inside = context.entering(node.data, index_range(node))
        return node.with_args((*(self.resolve(inside, arg) for arg in node.args[:scope]), *node.args[scope:]))

    def _rank_of(self, context: Context, side: Term) -> Term:
        """1 for +oo, -1 for -oo, and 0 for a finite value."""
        if is_infinite(side):
            return _rank(side)
        if side.op == "neg":
            return -self._rank_of(context, side.args[0])
        if side.op in ("limit", "integral") or (side.op == "sum" and "oo" in side.ops):
            return _value(context, self._resolve_parts(context, side), as_rank=True)
        if not side.ops.isdisjoint(CALCULUS_OPS):
            context.session.remark("only a whole limit, integral or series can be compared with infinity")
            raise NotShown
        return _guarded(ZERO, conditions(side))


def _value(context: Context, node: Term, *, as_rank: bool) -> Term:
    with context.session.share(_SHARE_PER_NODE):
        return _computed(context, node, as_rank).value
    raise NotShown


@recorded
def _computed(context: Context, node: Term, as_rank: bool) -> Computed:
    """The node's variable is free in neither the context nor the node."""
    (body, first, second), name = node.args, node.data

    def compute(part: Context) -> Term:
        if node.op == "limit":
            return limit(part, body, name, first, int(literal(second) or 0))
        return integral(part, body, name, first, second) if node.op == "integral" else closed_sum(part, node)

    return Computed(_by_cases(context, compute, _rank if as_rank else _finite))


def _wants_closed_form(context: Context, node: Term) -> bool:
    if any(map(is_infinite, node.args[1:])):
        return True
    if "apply" in node.args[0].ops:
        return False
    count = context.constant(node.args[2] - node.args[1])
    return count is None or count >= LONGEST_WRITTEN_OUT


def _by_cases(
    context: Context,
    compute: Callable[[Context], Term],
    finish: Callable[[Term], Term],
    splits: int = _MOST_SPLITS,
) -> Term:
    """Compute a value, splitting the context wherever the computation asks for it."""
    try:
        return finish(compute(context))
    except Undefined:
        return UNDEFINED
    except OutsideDomain:
        context.session.remark(
            "a function is undefined on one side of a limit; a one-sided limit may be meant"
        )
        raise
    except Undetermined as undetermined:
        condition = undetermined.condition
    if not splits or not condition.free or "exists" in condition.ops:
        raise NotShown
    yes, no = (
        _by_cases(context.assuming(side), compute, finish, splits - 1)
        for side in (condition, negate(condition))
    )
    if yes == no:
        return yes
    if UNDEFINED in (yes, no):
        return cases((yes, condition) if no == UNDEFINED else (no, negate(condition)))
    return cases((yes, condition), (no, TRUE))


def _derivative(context: Context, node: Term) -> Term:
    """The formal derivative where the body is smooth, and the limit of difference quotients at its kinks."""
    (body, at), name = node.args, node.data
    moving = [arg for arg in body.args if name in arg.free] if body.op == "apply" else []
    if len(moving) == 1 and _is_shift(context, moving[0], name):
        return substitute(partial(body, body.args.index(moving[0])), {name: at})
    smooth = smoothness(body, frozenset((name,)))
    if FALSE in smooth:
        return node

    def there(term: Term) -> Term:
        return substitute(term, {name: at})

    defined = (*conditions(at), *conditions(there(body)))
    inside, formal = context.assuming(*defined), there(derivative(body, name))
    doubtful = [part for part in smooth if not _is_settled(inside, there(part))]
    unsettled = [part for part in defined if not context.entails(part)]
    if not doubtful:
        return _guarded(formal, unsettled)
    regular = all_of(*map(there, doubtful))
    kinks = [] if "apply" in body.ops else suspect_points(context, doubtful, name)
    found = [
        (formal, regular),
        *((_slope_at(context, node, kink), relation(at, "=", kink)) for kink in kinks),
    ]
    elsewhere = inside.assuming(*(negate(condition) for _, condition in found))
    if elsewhere.entails(FALSE, 2):
        found = [(value, condition) for value, condition in found if value != UNDEFINED]
    else:
        found.append((node, TRUE))
    return _guarded(cases(*found), unsettled)


def _is_shift(context: Context, term: Term, name: str) -> bool:
    """Whether it is the variable plus a constant."""
    rest = term - var(name) - substitute(term, {name: ZERO})
    return term == var(name) or (not conditions(term) and context.constant(rest) == 0)


def _is_settled(context: Context, condition: Term) -> bool:
    """Signs cannot show what Leibniz's rule needs throughout a range, so that takes a proof."""
    return holds(context, condition) if condition.op == "forall" else context.entails(condition, 2)


def _slope_at(context: Context, node: Term, point: Term) -> Term:
    body, name = node.args[0], node.data
    quotient = (body - substitute(body, {name: point})) / (var(name) - point)

    def compute(part: Context) -> Term:
        try:
            return limit(part, quotient, name, point, 0)
        except OutsideDomain:
            return UNDEFINED

    try:
        return _by_cases(context, compute, _finite)
    except NotShown:
        return node
