"""Whether a failure in the made-up world of a trial says anything about the author's."""

from __future__ import annotations

from ....kernel import Term, conjuncts, var
from ...formulas.atoms import MOMENTS, name_of, parts
from ..context.ingredients import (
    functions,
    names,
    symbols,
)
from ..context.scopes import Standing
from ..context.unfolding import State
from ..obligations.statements import Obligation


def is_modeled(state: State) -> bool:
    if any(each.origin.standing == Standing.BLAMED for each in state.equations):
        return False
    first, second = (
        ([*state.terms[:-1]], state.terms[-1:])
        if len(state.terms) == 2
        else (state.terms[:2], state.terms[2:])
    )
    pieces = [{part for term in half for part in parts(term, "opaque")} for half in (first, second)]
    if pieces[0] != pieces[1] or any(each.data.is_vague for each in pieces[0]):
        return False
    chances = [part for term in state.terms for part in parts(term, "prob")]
    events = {event for each in chances for event in parts(each, "<", "<=", ">", ">=")}
    folds = (fold for term in state.terms for fold in parts(term, "sum", "product", "integral"))
    is_counted = any(
        fold.args[1].op == "end"
        and (
            symbols(fold.args[0]).keys() <= {fold.data}
            or (fold.op == "integral" and fold.data not in fold.args[0].free)
        )
        for fold in folds
    )
    ranges = [
        {fold.args[1].op == "end" for term in half for fold in parts(term, "sum")} for half in (first, second)
    ]
    is_counted |= all(ranges) and ranges[0].isdisjoint(ranges[1])  # a range is named, and then spelled out
    is_odd = any(
        name_of(each) in ("tuple", "entry") for term in state.terms for each in functions(term)
    ) or any(arg.op in ("mul", "opaque") for each in chances for arg in each.args)
    return not is_odd and len(events) < 2 and not (is_counted or _ranges_over_outcomes(*state.terms))


def _ranges_over_outcomes(*terms: Term) -> bool:
    """An integral of p(t) from 0 to 1 may be over all values of t, which a made-up world does not know."""
    folds = (fold for term in terms for fold in parts(term, "sum", "integral") if fold.args[1].op != "end")
    return any(var(fold.data) in conjuncts(each.args[0]) for fold in folds for each in parts(fold, "prob"))


def is_still(claim: Obligation) -> bool:
    """Whether nothing under one of its moments was taken to be random, which its author cannot have meant."""
    moments = (each for term in claim.terms for each in parts(term, *MOMENTS))
    return any(
        claim.random.isdisjoint(names(each)) and (each.op != "expect" or not claim.random) for each in moments
    )
