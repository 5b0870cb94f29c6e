"""Derivatives of a piecewise formula in several variables, written so that floats can evaluate them."""

from __future__ import annotations

from contextlib import suppress

from ..errors import InputError
from ..kernel import (
    RELATIONS,
    TRUE,
    ZERO,
    Exhausted,
    NotShown,
    Term,
    absolute,
    branches,
    call,
    cases,
    conjuncts,
    derivative,
    map_args,
    negate,
    relation,
    replace,
    rewrite,
    substitute,
    subterms,
    unfold,
    var,
)
from ..kernel.rules import Context
from ..notation import to_text
from ..search.tidy import tidy


def shows(context: Context, formula: Term) -> bool:
    context.session.renew()
    with suppress(Exhausted):
        return context.shows(formula)
    return False


def _has_a_kink(node: Term) -> bool:
    return node.op == "cases" or (node.op == "call" and node.data in ("abs", "sign", "max", "min"))


def is_smooth(term: Term) -> bool:
    return not any(map(_has_a_kink, subterms(term)))


def resolved(context: Context, term: Term) -> Term:
    """With abs for max and min, and without the kinks and cases that the context rules out."""

    def resolve(node: Term) -> Term:
        if node.op == "call" and node.data in ("max", "min", "sign"):
            return resolved(context, unfold(node) or node)
        if node.op == "call" and node.data == "abs":
            inner = node.args[0]
            return next((each for each in (inner, -inner) if shows(context, relation(each, ">=", 0))), node)
        if node.op != "cases":
            return node
        kept: list[tuple[Term, Term]] = []
        for value, given in branches(node):
            if shows(context, given):
                return cases(*kept, (value, TRUE)) if kept else value
            kept += [] if shows(context, negate(given)) else [(value, given)]
        return cases(*kept)

    return rewrite(term, resolve)


def slope(term: Term, name: str) -> Term:
    """The kernel's derivative. That of abs is the sign, which at the kink is the mean of the two sides."""

    def with_signs(node: Term) -> Term:
        is_a_sign = node.op == "div" and node.args[1] == absolute(node.args[0])
        return call("sign", node.args[0]) if is_a_sign else node

    return rewrite(derivative(term, name), with_signs)


def neat(context: Context, term: Term) -> Term:
    """In lowest terms, so that what cancels on paper is not left to cancel in floats. Kinks stay whole."""
    kinks: dict[Term, Term] = {}

    def lettered(node: Term) -> Term:
        if not _has_a_kink(node):
            return map_args(node, lettered)
        node = map_args(node, lambda arg: arg if arg.is_formula else neat(context, arg))
        if node.op == "cases" and len(set(node.args[::2])) == 1:
            return lettered(node.args[0])
        return kinks.setdefault(node, var(f"kink#{len(kinks)}"))

    plain = lettered(term)
    context.session.renew()
    with suppress(NotShown, Exhausted):
        found = tidy(context, context.simplify(plain))
        plain = found if is_smooth(found) else plain
    return substitute(plain, {letter.data: node for node, letter in kinks.items()})


def check_continuous(context: Context, term: Term, scores: frozenset[str], loss: Term) -> None:
    """A case may jump if the term around it does not, as in (y - F)*Indicator(y < F)."""
    for node in subterms(term):
        is_a_step = node.op == "call" and node.data in ("floor", "ceiling") and node.free & scores
        if is_a_step or (node.op == "cases" and not _joins(context, term, node, scores)):
            raise InputError(
                f"{to_text(loss)[:80]} was not shown to be continuous in the scores, "
                "and a gradient cannot see a jump; train with a continuous loss"
            )


def _joins(context: Context, term: Term, node: Term, scores: frozenset[str]) -> bool:
    """Wherever one of the node's cases ends as the scores move, the term goes on from the same value."""
    pairs = branches(node)
    for place, (value, given) in enumerate(pairs[:-1]):
        parts = conjuncts(given)
        same = relation(replace(term, node, value), "=", replace(term, node, cases(*pairs[place + 1 :])))
        for edge in (each for each in parts if each.free & scores):
            if edge.op not in RELATIONS:
                return False
            on_the_edge = (Term("=", each.args) if each is edge else each for each in parts)
            if not shows(context.assuming(*on_the_edge), same):
                return False
        context = context.assuming(negate(given))
    return True


def is_curved(context: Context, hessian: Term) -> bool:
    return hessian != ZERO and shows(context, relation(hessian, ">", 0))
