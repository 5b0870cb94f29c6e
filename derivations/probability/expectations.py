"""Expectations as weighted sums over any finite number of outcomes.

That loses nothing: by Richter's theorem, finitely many integrable functions have the same expectations under
some distribution on finitely many of the possible outcomes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    RELATIONS,
    SCOPES,
    TRUE,
    Head,
    Point,
    Term,
    all_of,
    apply,
    bind,
    conjuncts,
    implies,
    indicator,
    is_integer,
    map_args,
    num,
    relation,
    substitute,
    subterms,
    var,
)
from .model import (
    Model,
    Unsupported,
    check_events,
    looks_like_data,
    outside_names,
    possible_densities,
    random_in_events,
    random_through,
)

_OUTCOME, _COUNT = "outcome#", var("outcomes#")
_WEIGHT = Head("weight#", indexed=True)
_MOST_SHOWN = 64
_MOMENTS = PROBABILITY_OPS - {"prob"}


def _at(name: str, outcome: Term) -> Term:
    return apply(Head(name, indexed=True), outcome)


def _weighted_sum(body: Term) -> Term:
    return bind("sum", _OUTCOME, apply(_WEIGHT, var(_OUTCOME)) * body, ONE, _COUNT)


@dataclass
class Mixture(Model):
    def distribution(self, point: Point) -> dict[str, Term | list[Term]]:
        count = point.values[_COUNT.data]
        outcomes = (
            [num(k + 1) for k in range(min(int(count.data.p), _MOST_SHOWN))] if count.op == "num" else []
        )
        found: dict[str, Term | list[Term]] = {
            name: [point.closed(_at(name, k)) for k in outcomes]
            for name in sorted(self.random & point.functions.keys())
        }
        found["with probabilities"] = [point.closed(apply(_WEIGHT, k) / _weighted_sum(ONE)) for k in outcomes]
        return found


def _parameters(terms: Sequence[Term]) -> frozenset[str]:
    """The names that stand outside every expectation, and the bound ones that reach into one."""
    bound = (
        binder.data
        for term in terms
        for binder in subterms(term)
        if binder.op in SCOPES
        and any(node.op in PROBABILITY_OPS and binder.data in node.free for node in subterms(binder.args[0]))
    )
    return frozenset(bound).union(*map(outside_names, terms))


def _alone(terms: Sequence[Term]) -> set[str]:
    """The names that have a moment to themselves."""
    moments = (node for term in terms for node in subterms(term) if node.op in _MOMENTS)
    return {name for node in moments for arg in node.args if len(arg.free) == 1 for name in arg.free}


def _random_names(moments: list[Term], in_events: set[str], outside: frozenset[str]) -> set[str]:
    """Capitals are random. So is a name of data, or one with a moment to itself, if not `outside`."""
    inside = {name for node in moments for name in node.free}
    random = in_events | {name for name in inside if name[0].isupper()}
    alone = _alone(moments) - outside
    unclear = inside - outside - alone - random
    if unclear and not any(name[0].isupper() for name in random):
        raise InputError(
            f"cannot tell whether {min(unclear)} is random or constant; "
            "write random variables with capitals and constants in lower case"
        )
    random |= alone | set(filter(looks_like_data, unclear))
    if stray := random & outside:
        raise InputError(
            f"{min(stray)} is random, but also stands outside every expectation; "
            "write random variables with capitals and constants in lower case"
        )
    return random


def _as_condition(event: Term) -> Term:
    if event.op == "var":
        return relation(event, ">", 0)
    return event if event.op in (*RELATIONS, "integer") else map_args(event, _as_condition)


def mix(claim: Term, assumptions: Sequence[Term], nodes: list[Term]) -> Mixture:
    probabilities = [node for node in nodes if node.op == "prob"]
    if possible_densities(probabilities):
        raise Unsupported("a density and an expectation cannot yet stand in one claim")
    moments = [node for node in nodes if node.op != "prob"]
    stated = [part for assumption in assumptions for part in conjuncts(assumption)]
    with_moments = [each for each in stated if not each.ops.isdisjoint(PROBABILITY_OPS)]
    check_events(probabilities, (*moments, *(each for each in stated if each not in with_moments)))
    outside = _parameters([claim, *with_moments])
    in_events, unclear = random_in_events(probabilities, outside)
    random, doubtful = random_through(stated, claim, _random_names(moments, in_events, outside))
    doubtful |= unclear
    if any(name[0].isupper() for name in random):  # c in Cov(X, c), unless an assumption gives it a moment
        certain = in_events | _alone(with_moments)
        doubtful |= {name for name in random - certain if not name[0].isupper()}
    applied = {part.data.name for term in (claim, *stated) for part in subterms(term) if part.op == "apply"}
    if clash := random & applied:
        raise Unsupported(f"{min(clash)} cannot yet be both a random variable and an indexed one")
    realised = {name: _at(name, var(_OUTCOME)) for name in random}

    def mean(body: Term) -> Term:
        return _weighted_sum(substitute(body, realised)) / _weighted_sum(ONE)

    def translated(term: Term) -> Term:
        if term.ops.isdisjoint(PROBABILITY_OPS):
            return term
        args = [translated(arg) for arg in term.args]
        if term.op == "prob":
            event, given = map(_as_condition, args)
            chance = Term("named", (mean(indicator(given)),), Term("prob", (term.args[1], TRUE)))
            value = (
                mean(indicator(event)) if given == TRUE else mean(indicator(all_of(event, given))) / chance
            )
        elif term.op == "expect":
            value = mean(args[0])
        elif term.op in ("variance", "covariance"):
            first, last = (arg - mean(arg) for arg in (args[0], args[-1]))
            value = mean(first**2 if first == last else first * last)
        else:
            return term.with_args(args)
        return Term("named", (value,), term)

    def at_every_outcome(formula: Term) -> Term:
        outcome = var(_OUTCOME)
        listed = all_of(is_integer(outcome), relation(ONE, "<=", outcome), relation(outcome, "<=", _COUNT))
        return bind("forall", _OUTCOME, implies(listed, substitute(formula, realised)))

    premises = [is_integer(_COUNT), relation(_COUNT, ">=", 1), relation(_weighted_sum(ONE), ">", 0)]
    premises.append(bind("forall", _OUTCOME, relation(apply(_WEIGHT, var(_OUTCOME)), ">", 0)))
    for part in map(translated, stated):
        premises.append(at_every_outcome(part) if part.free & random else part)
    existing = [node for node in moments if node.free & random]
    # A name in doubt is random for a proof and constant for a counterexample, so either reading agrees.
    concrete = [at_every_outcome(relation(var(name), "=", _at(name, ONE))) for name in sorted(doubtful)]
    return Mixture(translated(claim), premises, concrete, existing, frozenset(random))
