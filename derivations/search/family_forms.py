"""Readable formulas for a best family and for the least value. The kernel checks each before it is kept."""

from __future__ import annotations

from contextlib import suppress

from ..kernel import (
    ONE,
    RELATIONS,
    ZERO,
    NotShown,
    Term,
    add,
    branches,
    cases,
    fresh_name,
    indicator,
    map_args,
    mul,
    relation,
    rewrite,
    rules,
    subterms,
)
from ..kernel.rules import Context, Index, Optimum, least_term
from .factor_queries import summands_in
from .families import evaluated, signs_of_sums, sizes_of_sums
from .family_tactics import family_tactic
from .tidy import tidy


def with_letters(context: Context, term: Term, letters: str = "ilr") -> Term:
    """The term of each sum is tidied, and its index is the first free one of these letters."""
    if term.op != "sum":
        return map_args(term, lambda arg: with_letters(context, arg, letters)) if "sum" in term.ops else term
    taken = context.free | term.free
    index = Index(
        next((each for each in letters if each not in taken), fresh_name("i", taken)), *term.args[1:]
    )
    body = readable(index.within(context), index.term_of(term), letters)
    return -index.total(body.args[0]) if body.op == "neg" else index.total(body)


def readable(context: Context, term: Term, letters: str = "ilr") -> Term:
    """Tidied, also within its sums."""
    context = context.assuming(*signs_of_sums(context, term))
    if term.op == "cases":
        pairs = [
            (readable(context.assuming(given), value, letters), given) for value, given in branches(term)
        ]
        return cases(*((value, _with_plain_left(context, given)) for value, given in pairs))
    forms = [tidy(context, term), term]
    with suppress(NotShown):
        forms.insert(1, tidy(context, context.simplify(term)))
    return min(
        (with_powers(context, with_letters(context, each, letters)) for each in forms),
        key=lambda each: each.size,
    )


def _with_plain_left(context: Context, condition: Term) -> Term:
    """x - c < 0 reads better as x < c."""
    left = condition.args[0] if condition.op in RELATIONS and condition.args[1] == ZERO else ZERO
    if left.op == "add" and len(left.args) == 2:
        return condition.with_args((left.args[0], tidy(context, -left.args[1])))
    return condition


def with_powers(context: Context, term: Term) -> Term:
    """With b**c for exp(c*log(b)), joined by any other powers of b beside it."""

    def as_power(node: Term) -> Term:
        if node.op == "call" and node.data == "exp" and "sum" not in node.args[0].ops:
            logs = [each for each in subterms(node.args[0]) if each.op == "call" and each.data == "log"]
            exponent = context.simplify(node.args[0] / logs[0]) if len(logs) == 1 else node
            if "call" not in exponent.ops:
                return logs[0].args[0] ** tidy(context, exponent)
        if node.op != "mul":
            return node
        exponents: dict[Term, list[Term]] = {}
        for factor in node.args:
            base, exponent = factor.args if factor.op == "pow" else (factor, ONE)
            exponents.setdefault(base, []).append(exponent)
        joined = ((base, tidy(context, add(*each))) for base, each in exponents.items())
        return mul(*(base if exponent == ONE else base**exponent for base, exponent in joined))

    with suppress(NotShown):
        changed = rewrite(term, as_power)
        if changed.size < term.size and context.where_defined(term).shows(relation(changed, "=", term), 0):
            return changed
    return term


def with_readable_scores(context: Context, optimum: Optimum) -> Optimum:
    form, program, point = optimum.form, optimum.reduction.program, optimum.point
    if point is None:
        return optimum
    hints = [*sizes_of_sums(context, form.term), *signs_of_sums(context, point)]
    within = form.generic.within(context.assuming(*hints))
    scores, parts = point, summands_in(within, evaluated(within, point), form.generic.name)
    if "cases" not in point.ops:
        apart = add(*(readable(within, value * part) for part, value in parts.items()))
        scores = min(readable(within, evaluated(within, point)), apart, key=lambda each: each.size)
    if form.gauge:
        if form.gauge.is_shift:
            scores = readable(within, add(*(value * part for part, value in parts.items() if part != ONE)))
            if program.total is not None:
                offset = (program.total - form.generic.total(scores)) / program.size
                scores = readable(within, evaluated(within, scores + offset))
        else:
            base = next(iter(parts)) if len(parts) == 1 else point
            scores = readable(
                within, evaluated(within, (program.total or ONE) * base / form.generic.total(base))
            )
    hints += signs_of_sums(context.assuming(*hints), scores)
    return rules.with_scores(context, optimum, scores, hints, family_tactic)


def _at_a_corner(context: Context, optimum: Optimum) -> Term | None:
    """If one entry differs from all the others, their term plus an indicator, which a sum resolves."""
    form, point = optimum.form, optimum.point
    if point is None or point.op != "cases" or len(point.args) != 4 or point.args[1].op != "=":
        return None
    own, others = (form.at(form.term, each) for each in point.args[::2])
    within, is_own = form.generic.within(context), point.args[1]
    return within.simplify(others) + indicator(is_own) * within.simplify(own - others)


def with_readable_value(context: Context, optimum: Optimum) -> Optimum:
    form, least = optimum.form, least_term(optimum)
    if least is None:
        return optimum
    hints = [*sizes_of_sums(context, form.term), *signs_of_sums(context, least)]
    known = context.assuming(*hints)
    term = _at_a_corner(known, optimum) or readable(form.generic.within(known), least)
    total = form.generic.total(term)
    whole = readable(known, total if form.constant == ZERO else form.constant + total, "jil")
    for value in sorted((whole, readable(known, evaluated(known, whole), "jil")), key=lambda each: each.size):
        with suppress(NotShown):
            more = [*hints, *signs_of_sums(known, term, value)]
            return rules.with_value(context, optimum, term, value, more, family_tactic)
    return optimum
