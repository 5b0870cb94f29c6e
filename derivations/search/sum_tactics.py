"""Proof steps for sums and products with symbolic bounds, and for claims about every integer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from operator import ne

from ..kernel import (
    ONE,
    RELATIONS,
    ZERO,
    Fact,
    NotShown,
    Term,
    add,
    bind,
    index_range,
    indicator,
    is_finite_fold,
    is_integer,
    relation,
    replace,
    rules,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Tactic, gap_of
from .factor_queries import linear_parts
from .searcher import Attempt, Searcher

_FIRST_INTEGERS = (10, 7, 6, 5, 4, 3, 2, 1, 0, -1)
_MOST_COLLECTIONS = 12


def _folds(term: Term) -> list[Term]:
    return [part for part in subterms(term, inside_binders=False) if is_finite_fold(part)]


def fold_attempts(prover: Searcher, context: Context, goal: Term, depth: int) -> Iterator[Attempt]:
    inside, deeper = context.where_defined(goal), prover.at(depth - 1)
    folds = _folds(goal)
    if folds:
        yield partial(rules.termwise, context, goal, deeper)
        if lemmas := _term_bounds(inside, goal, folds):
            yield partial(rules.using, context, goal, lemmas, deeper, deeper)
        for lemma in islice(_collected(inside, goal), _MOST_COLLECTIONS):
            yield partial(_by_lemma, prover, context, goal, lemma, partial(rules.termwise, tactic=deeper))
        for lemma in _tangent_bounds(goal, folds):
            by_terms = partial(rules.termwise, tactic=deeper)
            yield partial(_by_lemma, prover, context, goal, lemma, by_terms)
        for fold in folds:
            if fold.args[0].op == fold.op:
                for rule in (rules.by_swapping, rules.by_swapping_triangle):
                    yield partial(rule, context, goal, fold, prover.at(min(depth - 1, 1)))
            for origin, step in islice(_new_indices(inside, fold, folds), 2):
                yield partial(rules.by_reindexing, context, goal, fold, origin, step, prover.at(0))
    for before in (p for name in sorted(goal.free) for p in _hypotheses(inside, goal, name)):
        if goal.op in ("<", "<=", ">", ">="):  # the gap does not shrink from n to n + 1
            lemma = relation(gap_of(goal), ">=", gap_of(before))
            alone = inside.keeping(partial(ne, before))
            yield partial(_by_lemma, prover, context, goal, lemma, partial(_in, alone, prover.at(depth)))
    for name in sorted(goal.free) if depth > 1 else ():
        if is_integer(var(name)) in inside.premises and not _hypotheses(inside, goal, name):
            first = next(
                (n for n in _FIRST_INTEGERS if inside.entails(relation(var(name), ">=", n), 0)), None
            )
            if first is not None:
                yield partial(rules.by_induction, context, goal, name, first, prover.at(min(depth - 1, 3)))


def range_splits(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Cut the folds where another range starts or ends, so that equal parts can cancel."""
    tried: list[dict[Term, list[Term]]] = []
    folds = _folds(goal)
    if not folds or (len(folds) == 1 and _has_moving_power(folds[0])):
        return
    for as_written in (True, False):
        plan = _range_plan(context.where_defined(goal), goal, as_written=as_written)
        if plan and plan not in tried:
            tried.append(plan)
            yield partial(rules.by_splitting_ranges, context, goal, plan, prover.at(0))


def _has_moving_power(fold: Term) -> bool:
    """The normal form of x**k has cases for 0**0, at which it is a waste to cut the range."""
    return fold.ops.isdisjoint(("apply", "cases")) and any(
        part.op == "pow" and fold.data in part.args[1].free for part in subterms(fold.args[0])
    )


def _hypotheses(context: Context, goal: Term, name: str) -> list[Term]:
    """The premises of which the goal is the induction step."""
    return [p for p in context.premises if p.op == goal.op and substitute(p, {name: var(name) + 1}) == goal]


def _in(context: Context, tactic: Tactic, _: Context, goal: Term) -> Fact | None:
    return tactic(context, goal)


def _by_lemma(prover: Searcher, context: Context, goal: Term, lemma: Term, tactic: Tactic) -> Fact:
    """The lemma is the costly part, so first see that it would be enough."""
    if not context.where_defined(goal).assuming(lemma).entails(goal):
        raise NotShown
    return rules.using(context, goal, [lemma], tactic, prover.at(0))


def _collected(context: Context, goal: Term) -> Iterator[Term]:
    """The gap as one sum, whose terms may each have its sign. Sums with a stated value may be mixed in."""
    gap = goal.args[0] - goal.args[1]
    multiples = linear_parts(context, gap, "sum") if goal.op != "!=" else []
    if not multiples or any(fold.args[1:] != multiples[0][1].args[1:] for _, fold in multiples):
        return
    _, lower, upper = multiples[0][1].args
    name, count = context.fresh("k", goal), upper - lower + 1
    rest = context.simplify(gap - add(*(coefficient * fold for coefficient, fold in multiples)))
    if "sum" in rest.ops:
        return

    def term_of(fold: Term) -> Term:
        return substitute(fold.args[0], {fold.data: var(name)})

    totals = [
        (term_of(fold), value)
        for premise in context.premises
        for fold, value in ((premise.args, premise.args[::-1]) if premise.op == "=" else ())
        if fold.op == "sum" and "sum" not in value.ops and context.simplify(fold.args[2]) == upper
    ][:2]
    shares = [ZERO] if rest == ZERO else [rest / count, *(rest * each / value for each, value in totals)]
    body = add(*(coefficient * term_of(fold) for coefficient, fold in multiples))
    for weights, share in product(product((0, -1, 1), repeat=len(totals)), shares):
        zeros = (w * (each - value / count) for w, (each, value) in zip(weights, totals, strict=True) if w)
        yield relation(bind("sum", name, add(body, share, *zeros), lower, upper), goal.op, 0)


def _new_indices(context: Context, fold: Term, folds: list[Term]) -> Iterator[tuple[Term, int]]:
    """Shifts and reflections of the index that take the fold's range to another's."""
    _, lower, upper = fold.args
    for other in folds:
        if other != fold and context.constant(upper - lower - other.args[2] + other.args[1]) == 0:
            if context.constant(lower - other.args[1]) != 0:
                yield lower - other.args[1], 1
            yield lower + other.args[2], -1


def _tangent_bounds(goal: Term, folds: list[Term]) -> Iterator[Term]:
    """Bounds on a sum from 1 - 1/u <= log(u) <= u - 1, or from exp(u) >= 1 + u, on each of its terms."""
    for fold in (each for each in folds if each.op == "sum" and goal.op != "="):
        body = fold.args[0]
        for part in subterms(body, inside_binders=False):
            if part.op == "call" and part.data in ("log", "exp") and fold.data in part.free:
                u = part.args[0]
                for line in (u - 1, 1 - 1 / u) if part.data == "log" else (1 + u,):
                    bound = fold.with_args((replace(body, part, line), *fold.args[1:]))
                    yield from (relation(fold, op, bound) for op in ("<=", ">="))


def _range_plan(context: Context, goal: Term, *, as_written: bool) -> dict[Term, list[Term]]:
    """For each fold, the places within it where another range starts or ends, or an indicator switches."""
    relations = (each for each in (goal, *context.premises) if each.op in RELATIONS and _folds(each))
    plain = (each if as_written else context.simplify(each.args[0] - each.args[1]) for each in relations)
    folds = list(dict.fromkeys(fold for term in plain for fold in _folds(term)))
    places = [at for fold in folds for at in (fold.args[2], fold.args[1] - 1)]
    places += [at + shift for fold in folds for at in _picked(fold) for shift in (0, -1)]
    places = list(dict.fromkeys(context.simplify(at) for at in places if context.shows(is_integer(at))))
    plan = {}
    for fold in folds:
        cuts: list[Term] = []
        _, lower, upper = fold.args
        for at in sorted(
            places, key=lambda at: sum(context.entails(relation(other, "<=", at)) for other in places)
        ):
            ordered = (relation(cuts[-1] if cuts else lower - 1, "<=", at), relation(at, "<=", upper))
            if all(map(context.entails, ordered)) and all(
                context.constant(at - end) != 0 for end in (lower - 1, upper)
            ):
                cuts.append(at)
        if cuts:
            plan[fold] = cuts
    return plan


def squares_attempts(prover: Searcher, context: Context, goal: Term) -> Iterator[Attempt]:
    """Cauchy-Schwarz, for the goal's sums of f, g and g**2/f, where f may also be 1."""
    if goal.op == "=" or not _folds(goal):
        return
    inside = context.where_defined(goal)
    present = _folds(inside.simplify(goal.args[0] - goal.args[1]))
    sums = [each for each in dict.fromkeys((*present, *_folds(goal))) if each.op == "sum"]
    seen = set()
    for middle in map(inside.fresh_binder, sums if len(present) > 1 else ()):
        (term, *ends), index = middle.args, var(middle.data)
        others = (
            substitute(each.args[0], {each.data: index}) for each in sums if list(each.args[1:]) == ends
        )
        for first in dict.fromkeys((*others, ONE)):
            last = inside.entering(middle.data, index_range(middle)).simplify(term**2 / first)
            triple = tuple(middle.with_args((each, *ends)) for each in (first, term, last))
            if middle.data in last.free and (last.op != "div" or any("div" in each.ops for each in sums)):
                forms = frozenset(map(inside.simplify, triple))
                if len(forms) == 3 and forms not in seen and {*_folds(add(*forms))} <= {*present}:
                    seen.add(forms)
                    f, g, h = triple
                    bounds = relation(f, ">=", 0), relation(h, ">=", 0), relation(g**2, "<=", f * h)
                    if inside.assuming(*bounds).entails(goal, 2):
                        yield partial(rules.by_cauchy_schwarz, context, goal, (f, g, h), prover.at(0))


def _picked(fold: Term) -> list[Term]:
    """The terms that the body's conditions compare with the index."""
    found = []
    for part in subterms(fold.args[0], inside_binders=False):
        if part.op in RELATIONS and fold.data in part.free:
            gap = part.args[0] - part.args[1]
            at_zero = substitute(gap, {fold.data: ZERO})
            found.append(at_zero / (at_zero - substitute(gap, {fold.data: ONE})))
    return found


def _term_bounds(context: Context, goal: Term, folds: list[Term]) -> list[Term]:
    """That a sum has the sign of its terms, for the sums whose terms plainly have one."""
    lemmas = []
    for fold in folds if goal.op != "=" else ():
        renamed = context.fresh_binder(fold)
        within = context.entering(renamed.data, index_range(renamed))
        for op in (">", "<", ">=", "<=") if fold.op == "sum" else ():
            lemma = relation(fold, op, 0)
            if within.entails(relation(renamed.args[0], op, 0)) and (
                len(op) == 2 or context.entails(relation(fold.args[1], "<=", fold.args[2]))
            ):
                lemmas += [lemma, *(_single_terms(context, goal, renamed) if op[0] == ">" else ())]
                break
    return [lemma for lemma in lemmas if lemma not in context.premises and lemma != goal]


def _single_terms(context: Context, goal: Term, fold: Term) -> Iterator[Term]:
    """That a sum of terms >= 0 is at least its term at each index that the goal mentions outside it."""
    entries = (part for part in subterms(goal, inside_binders=False) if part.op == "apply")
    for at in dict.fromkeys(arg for entry in entries for arg in entry.args):
        if context.shows(substitute(index_range(fold), {fold.data: at})):
            picked = indicator(relation(var(fold.data), "=", at)) * fold.args[0]
            yield relation(fold, ">=", fold.with_args((picked, *fold.args[1:])))
