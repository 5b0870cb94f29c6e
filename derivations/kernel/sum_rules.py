"""Rules for finite sums and products with symbolic bounds, and induction."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from .context import Context
from .definedness import conditions, index_range, is_finite_fold
from .facts import Shown, Tactic, need, need_defined, need_true, rule
from .normal_form import canonical
from .proofs import Fact
from .session import NotShown
from .terms import (
    SCOPES,
    Term,
    add,
    bind,
    for_all,
    is_integer,
    mul,
    num,
    relation,
    rename_bound,
    replace,
    substitute,
    var,
)


@rule("split ranges")
def by_splitting_ranges(
    context: Context, goal: Term, plan: Mapping[Term, Sequence[Term]], tactic: Tactic
) -> Shown:
    """A fold from a to b joins those between its cuts, for integers a - 1 <= m1 <= m2 <= ... <= b."""
    inside, equations = context.where_defined(goal), []
    for fold, cuts in plan.items():
        if not is_finite_fold(fold):
            raise NotShown
        need_defined(inside, fold)
        body, lower, upper = fold.args
        ranges = list(pairwise((lower - 1, *cuts, upper)))
        for before, last in ranges:
            need_true(inside, is_integer(last))
            need_true(inside, relation(before, "<=", last))
        parts = (fold.with_args((body, before + 1, last)) for before, last in ranges)
        equations.append(relation(fold, "=", (add if fold.op == "sum" else mul)(*parts)))
    part = need(inside.assuming(*equations), goal, tactic)
    return Shown(goal, tuple(equations), (part,))


def _rewritten(inside: Context, goal: Term, old: Term, new: Term, tactic: Tactic) -> Fact:
    """`new` is defined and equal to `old` wherever that is defined, so the new goal is defined throughout."""
    changed = replace(goal, old, new)
    return need(inside.where_defined(changed), changed, tactic)


@rule("swap")
def by_swapping(context: Context, goal: Term, outer: Term, tactic: Tactic) -> Shown:
    """Two nested finite sums, or products, may change places if all bounds are integers and fixed."""
    if not is_finite_fold(outer):
        raise NotShown
    inside = context.where_defined(goal)
    renamed = rename_bound(outer, ())
    inner = renamed.args[0]
    if inner.op != outer.op or not is_finite_fold(inner):
        raise NotShown
    inner = rename_bound(inner, {renamed.data, *renamed.free})
    if any(renamed.data in bound.free for bound in inner.args[1:]):
        raise NotShown
    for bound in (*inner.args[1:], *outer.args[1:]):
        need_true(inside, is_integer(bound))
    swapped = bind(outer.op, inner.data, renamed.with_args((inner.args[0], *outer.args[1:])), *inner.args[1:])
    return Shown(goal, (outer,), (_rewritten(inside, goal, outer, swapped, tactic),))


@rule("new index")
def by_reindexing(context: Context, goal: Term, fold: Term, origin: Term, step: int, tactic: Tactic) -> Shown:
    """For an integer origin and step 1 or -1, k -> origin + step*k maps a range of integers onto another."""
    if not is_finite_fold(fold) or step not in (1, -1):
        raise NotShown
    inside, renamed = context.where_defined(goal), rename_bound(fold, origin.free)
    need_defined(inside, fold)
    need_true(inside, is_integer(origin))
    body = substitute(renamed.args[0], {renamed.data: origin + step * var(renamed.data)})
    bounds = [inside.simplify(step * (bound - origin)) for bound in fold.args[1:]]
    new = renamed.with_args((body, *bounds[::step]))
    return Shown(goal, (new,), (_rewritten(inside, goal, fold, new, tactic),))


@rule("swap")
def by_swapping_triangle(context: Context, goal: Term, outer: Term, tactic: Tactic) -> Shown:
    """For integers with a + c <= d, the pairs with a <= i <= b and d <= j <= i + c are those with
    d <= j <= b + c and j - c <= i <= b, so two nested sums or products may run over either.
    """
    if not is_finite_fold(outer) or outer.args[0].op != outer.op or not is_finite_fold(outer.args[0]):
        raise NotShown
    inside, renamed = context.where_defined(goal), rename_bound(outer, ())
    inner = rename_bound(renamed.args[0], {renamed.data, *renamed.free})
    (_, a, b), (body, d, last) = renamed.args, inner.args
    c = inside.keeping(lambda _: False).simplify(last - var(renamed.data))
    if renamed.data in c.free | d.free or conditions(last):
        raise NotShown
    for condition in (*map(is_integer, (a, b, c, d)), relation(a + c, "<=", d)):
        need_true(inside, condition)
    new = bind(outer.op, inner.data, renamed.with_args((body, var(inner.data) - c, b)), d, b + c)
    return Shown(goal, (outer,), (_rewritten(inside, goal, outer, new, tactic),))


@rule("term by term")
def termwise(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """Sums over one range compare as their terms do; 0 is a sum of zeros. A strict relation needs a term."""
    if goal.op not in ("=", "<", "<=", ">", ">="):
        raise NotShown
    inside = context.where_defined(goal)
    model = next((side for side in goal.args if side.op == "sum" and is_finite_fold(side)), None)
    if model is None:
        raise NotShown
    name = inside.fresh(model.data, goal)
    bodies = []
    for side in goal.args:
        if side == num(0):
            bodies.append(side)
        elif side.op == "sum" and side.args[1:] == model.args[1:]:
            bodies.append(substitute(side.args[0], {side.data: var(name)}))
        else:
            raise NotShown
    if goal.op in ("<", ">"):
        need_true(inside, relation(model.args[1], "<=", model.args[2]))
    each = Term(goal.op, tuple(bodies))
    within = inside.entering(name, index_range(bind("sum", name, *model.args)))
    return Shown(goal, parts=(need(within.where_defined(each), each, tactic),))


@rule("terms of one sign")
def by_terms(context: Context, goal: Term, fold: Term, strictly: bool, first: Tactic, then: Tactic) -> Shown:
    """A defined finite sum of terms >= 0 is >= 0, and is at least each of its terms.

    `strictly`: a sum of two or more terms > 0 is > 0, and exceeds each of them.
    """
    if fold.op != "sum" or not is_finite_fold(fold):
        raise NotShown
    inside, op = context.where_defined(goal), ">" if strictly else ">="
    need_defined(inside, fold)
    renamed = inside.fresh_binder(fold)
    term, lower, upper = renamed.args
    if strictly:
        need_true(inside, relation(lower, "<", upper))
    each = need(inside.entering(renamed.data, index_range(renamed)), relation(term, op, 0), first)
    bounds = relation(fold, op, 0), for_all(renamed.data, lower, upper, relation(fold, op, term))
    return Shown(goal, (fold,), (each, need(inside.assuming(*bounds), goal, then)))


def with_equal(term: Term, old: Term, new: Term) -> Term:
    """With `new` for `old`, whatever its bound variables are called, wherever neither has a name captured."""
    names, key = old.free | new.free, canonical(old)

    def visit(node: Term) -> Term:
        if node.size == old.size and node.op == old.op and canonical(node) == key:
            return new
        if node.size <= old.size:
            return node
        scope = SCOPES[node.op] if node.op in SCOPES and node.data in names else 0
        return node.with_args((*node.args[:scope], *map(visit, node.args[scope:])))

    return visit(term)


@rule("equals for equals")
def by_equals(context: Context, goal: Term, old: Term, new: Term, tactic: Tactic) -> Shown:
    """Of two terms that are defined and equal throughout, one may stand for the other, also within a sum."""
    inside, changed = context.where_defined(goal), with_equal(goal, old, new)
    if old.is_formula or new.is_formula:
        raise NotShown
    need_true(inside, equation := relation(old, "=", new))
    return Shown(goal, (equation,), (need(inside.where_defined(changed), changed, tactic),))


@rule("Cauchy-Schwarz")
def by_cauchy_schwarz(context: Context, goal: Term, sums: tuple[Term, Term, Term], tactic: Tactic) -> Shown:
    """If f >= 0, h >= 0 and g**2 <= f*h for each term of three sums over one range, so it is for the sums."""
    inside, model = context.where_defined(goal), sums[0]
    if any(each.op != "sum" or not is_finite_fold(each) or each.args[1:] != model.args[1:] for each in sums):
        raise NotShown
    need_defined(inside, add(*sums))
    name = inside.fresh(model.data, goal, *sums)
    within = inside.entering(name, index_range(bind("sum", name, *model.args)))

    def inequalities(f: Term, g: Term, h: Term) -> tuple[Term, ...]:
        return relation(f, ">=", 0), relation(h, ">=", 0), relation(g**2, "<=", f * h)

    for each in inequalities(*(substitute(each.args[0], {each.data: var(name)}) for each in sums)):
        need(within, each, tactic)
    part = need(inside.assuming(*inequalities(*sums)), goal, tactic)
    return Shown(goal, sums, (part,))


@rule("induction")
def by_induction(context: Context, goal: Term, name: str, first: int, tactic: Tactic) -> Shown:
    """The goal is defined and true at n = first, and passes from each integer n >= first to n + 1."""
    inside, n = context.where_defined(goal), var(name)
    counted = (is_integer(n), relation(n, ">=", first))
    need_true(inside, is_integer(num(first)))
    for condition in counted:
        need_true(inside, condition)
    fixed = inside.keeping(lambda premise: name not in premise.free)
    base = need_true(fixed, substitute(goal, {name: num(first)}), tactic)
    step = need_true(fixed.assuming(*counted, goal), substitute(goal, {name: n + 1}), tactic)
    return Shown(goal, (n, num(first)), (base, step))
