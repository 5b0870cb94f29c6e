"""Side conditions of a minimum over a family: identities between sums, and facts about one entry."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ..kernel import Fact, NotShown, Term, index_range, range_of, relation, rules, substitute, subterms
from ..kernel.rules import Context, context_of, with_equal
from .comparisons import DEPTH
from .decision import prover_of
from .families import Letters, stated_values, whole_sums, with_signs

_ROUNDS = 2


def family_tactic(context: Context, goal: Term) -> Fact | None:
    prover = prover_of(context.session)
    with suppress(NotShown):
        return rules.directly(context, goal, 0)
    if range_of(goal) and (bound := goal.args[0].args[1]).op == ">" and bound.args[0].op == "sum":
        with suppress(NotShown):
            return rules.by_terms(context, goal, bound.args[0], True, prover.at(0), prover.at(0))
    if goal.op in ("and", "implies", "forall"):
        return rules.by_logic(context, goal, family_tactic)
    if goal.op == "=" and "sum" in goal.ops:
        for attempt in (_by_stated_values, _by_simpler_terms):
            with suppress(NotShown):
                return attempt(context, goal)
    if "apply" not in goal.ops:
        return prover.search(context, goal, DEPTH)
    with suppress(NotShown):
        return _as_numbers(context, goal)
    return prover.search(context, goal, 1)


def comparing_entries(context: Context, goal: Term) -> Fact:
    """For a claim about a few entries, whose premise is best read together with its conclusion."""

    def signed(inside: Context, claim: Term) -> Fact | None:
        if claim.op == "and":
            return rules.by_logic(inside, claim, signed)
        if claim.op == "implies":
            with suppress(NotShown):
                return _as_numbers(inside, claim)
        return family_tactic(inside, claim)

    return with_signs(prover_of(context.session), [goal], signed, context, goal)


def _by_stated_values(context: Context, goal: Term, rounds: int = _ROUNDS) -> Fact:
    """Put their values for the sums that have one, as the normal form brings them out."""
    with suppress(NotShown):
        return rules.directly(context, goal, 0)
    for old, new in stated_values(context.where_defined(goal)):
        if with_equal(goal, old, new) != goal:
            return rules.by_equals(context, goal, old, new, partial(_by_stated_values, rounds=rounds))
    if rounds:
        return rules.rearranged(context, goal, partial(_by_stated_values, rounds=rounds - 1))
    return rules.directly(context, goal, 1)


def _by_simpler_terms(context: Context, goal: Term) -> Fact:
    """Within a sum, the normal form does not know the signs of other sums. A generic term does."""
    for fold in reversed(whole_sums(goal)):
        if "sum" in fold.args[0].ops:
            renamed = context.fresh_binder(fold)
            within = context.entering(renamed.data, index_range(renamed))
            simpler = renamed.with_args((within.simplify(renamed.args[0]), *fold.args[1:]))
            by_terms = partial(rules.termwise, tactic=partial(rules.directly, effort=0))
            then = partial(rules.by_equals, old=fold, new=simpler, tactic=_by_stated_values)
            return rules.using(context, goal, [relation(fold, "=", simpler)], by_terms, then)
    raise NotShown


def in_letters(context: Context, *terms: Term) -> tuple[Context, list[Term], dict[str, Term]]:
    """The terms with letters for their entries and sums, what is known of those, and what each stands for."""
    letters = Letters(context.free.union(*(each.free for each in terms)))
    plain = list(map(letters.of, terms))
    entries = (each for term in terms for each in subterms(term, inside_binders=False) if each.op == "apply")
    places = list(dict.fromkeys(place for each in entries for place in each.args))
    indices = frozenset().union(*(place.free for place in places))
    names = (context.free - indices).union(*(each.free for each in plain))
    facts = letters.facts(context.instantiated(places).premises, names)
    used = frozenset().union(*(each.free for each in plain))
    used = used.union(*(each.free for each in facts if each.free & used))
    return context_of(context.session, (each for each in facts if each.free <= used)), plain, letters.values


def _as_numbers(context: Context, goal: Term) -> Fact:
    prover = prover_of(context.session)
    numbers, (plain,), values = in_letters(context, goal)
    fact = rules.need(numbers, plain, prover.at(DEPTH))

    def applied(inside: Context, _: Term) -> Fact:
        return rules.instance(inside, fact, values, prover.at(1))

    if (instance := substitute(plain, values)) == goal:
        return applied(context, goal)
    return rules.using(context, goal, [instance], applied, prover.at(0))
