"""Lets a step rest on what was proved before it. The kernel takes each instance from the earlier proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from ..kernel import (
    RELATIONS,
    SCOPES,
    Fact,
    NotShown,
    Session,
    Status,
    Term,
    conditions,
    rules,
    subterms,
    var,
)
from ..kernel.rules import Context, Tactic
from ..proving.steps import Step
from ..search.decision import prover_of

_MOST_INSTANCES, _MOST_TRIES = 12, 60
Values = dict[str, Term]


def facts_of(steps: Sequence[Step]) -> list[Fact]:
    """Only a proved step has one."""
    rulings = (step.verdict._judgement.ruling for step in steps if step.status == Status.PROVED)
    return [ruling.fact for ruling in rulings if ruling and ruling.fact]


def resting_on(facts: Sequence[Fact]) -> Tactic:
    return partial(_from_instances, facts)


def _from_instances(facts: Sequence[Fact], context: Context, goal: Term) -> Fact | None:
    prover = prover_of(context.session)
    if goal.op in ("and", "implies", "iff", "forall"):
        with suppress(NotShown), context.session.share(0.5):
            return rules.by_logic(context, goal, partial(_from_instances, facts))
    inside = context.where_defined(goal)
    found: dict[Term, Fact] = {}
    usable = list(_without_minima(context.session, facts))
    tries = [(fact, values) for fact in reversed(usable) for values in _substitutions(fact.statement, goal)]
    for fact, values in sorted(tries, key=lambda each: not each[1][0])[:_MOST_TRIES]:
        with suppress(NotShown), context.session.share(0.1):
            lemma = _defined(inside, rules.instance(inside, fact, values[1], prover.at(1)))
            found.setdefault(lemma.statement, lemma)
        if len(found) == _MOST_INSTANCES:
            break
    with suppress(NotShown):
        if found:
            return rules.using(context, goal, list(found), lambda _, lemma: found[lemma], prover.at(2))
    return prover.search(context, goal, 2)


def _without_minima(session: Session, facts: Sequence[Fact]) -> Iterator[Fact]:
    """A minimum serves as an inequality."""
    for fact in facts:
        if fact.statement.ops.isdisjoint(("argmin", "infimum")):
            yield fact
        else:
            with suppress(NotShown):
                yield rules.bounded_below(rules.context_of(session, fact.premises), fact)


def _defined(context: Context, fact: Fact) -> Fact:
    for condition in conditions(fact.statement):
        rules.need(context, condition)
    return fact


def _substitutions(lemma: Term, goal: Term) -> Iterator[tuple[bool, Values]]:
    """Values for the lemma's variables that make a part of it a part of the goal, and if that is a side."""
    sides = [
        side for link in subterms(lemma, inside_binders=False) if link.op in RELATIONS for side in link.args
    ]
    patterns = [part for part in subterms(lemma, inside_binders=False) if part.args and not part.is_formula]
    targets = [part for part in subterms(goal, inside_binders=False) if part.args and not part.is_formula]
    seen: list[Values] = [{}]
    yield True, {}
    for pattern in sorted(patterns, key=lambda each: -each.size):
        if pattern in sides or pattern.op not in ("add", "mul", "neg", "div"):
            for target in targets:
                values: Values = {}
                if _matches(pattern, target, values):
                    changed = {
                        name: value for name, value in values.items() if value.data != name or value.args
                    }
                    if changed not in seen:
                        seen.append(changed)
                        yield pattern in sides, changed


def _matches(pattern: Term, target: Term, values: Values) -> bool:
    if pattern.op == "var":
        return values.setdefault(pattern.data, target) == target
    if pattern.op != target.op or len(pattern.args) != len(target.args):
        return False
    if pattern.op != "named" and pattern.data != target.data:
        return False
    inner = values | {pattern.data: var(target.data)} if pattern.op in SCOPES else values
    if not all(_matches(p, t, inner) for p, t in zip(pattern.args, target.args, strict=True)):
        return False
    if pattern.op in SCOPES:
        values.update({name: value for name, value in inner.items() if name != pattern.data})
    return True
