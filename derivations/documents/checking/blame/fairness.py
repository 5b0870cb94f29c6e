"""Whether a failure in the made-up world of a trial says anything about the author's."""

from __future__ import annotations

from ....kernel import Term, add, conjuncts, var
from ...formulas.atoms import MOMENTS, is_indexed, name_of, parts
from ..context.ingredients import (
    functions,
    names,
    symbols,
)
from ..context.scopes import Standing
from ..context.unfolding import State
from ..obligations.randomness import moment_operands
from ..obligations.statements import ORDERS, Obligation


def is_modeled(state: State) -> bool:
    middle = len(state.terms) // 2
    first, second = add(*state.terms[:middle]), add(*state.terms[middle:])
    whole, pieces = first + second, {*parts(first, "opaque")}
    return not (
        any(each.origin.standing == Standing.BLAMED for each in state.equations)
        or pieces != {*parts(second, "opaque")}
        or any(each.data.is_vague for each in pieces)
        or any(name_of(each) in ("tuple", "entry") for each in functions(whole))
        or _has_related_events(whole)
        or _turns_on_a_named_range(first, second)
        or _ranges_over_outcomes(whole)
        or _is_given_another_member(whole)
    )


def _has_related_events(term: Term) -> bool:
    chances = parts(term, "prob")
    comparisons = {event for each in chances for event in parts(each, *ORDERS)}
    subjects = {event.args[0] for each in chances for event in parts(each, "=")}
    is_discrete = any(not subjects.isdisjoint(each.args) for each in comparisons)
    return (
        len(comparisons) > 1
        or is_discrete
        or any(arg.op in ("mul", "opaque") for each in chances for arg in each.args)
    )


def _turns_on_a_named_range(first: Term, second: Term) -> bool:
    """Its size or its values matter, or the other side spells it out."""
    named = (each for each in parts(first + second, "sum", "product", "integral") if each.args[1].op == "end")
    mine, theirs = ({each.args[1].op == "end" for each in parts(side, "sum")} for side in (first, second))
    return bool(mine and theirs and mine.isdisjoint(theirs)) or any(
        symbols(each.args[0]).keys() <= {each.data}
        or (each.op == "integral" and each.data not in each.args[0].free)
        for each in named
    )


def _is_given_another_member(term: Term) -> bool:
    """A made-up world observes a family as a whole, and not X_{t-1} without X_t."""
    for operands, given in map(moment_operands, parts(term, *MOMENTS)):
        observed = {name_of(each): each for each in conjuncts(given) if is_indexed(each)}
        if any(observed.get(name_of(each), each) != each for each in parts(add(*operands), "apply")):
            return True
    return False


def _ranges_over_outcomes(term: Term) -> bool:
    """An integral of p(t) from 0 to 1 may be over all values of t, which a made-up world does not know."""
    folds = (fold for fold in parts(term, "sum", "integral") if fold.args[1].op != "end")
    return any(var(fold.data) in conjuncts(each.args[0]) for fold in folds for each in parts(fold, "prob"))


def is_still(claim: Obligation) -> bool:
    """Whether nothing under one of its moments was taken to be random, which its author cannot have meant."""
    moments = (each for term in claim.terms for each in parts(term, *MOMENTS))
    return any(
        claim.random.isdisjoint(names(each)) and (each.op != "expect" or not claim.random) for each in moments
    )
