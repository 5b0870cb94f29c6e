"""What the kernel's rules produce, and how a rule asks for its subgoals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from .context import Context
from .definedness import conditions, is_finite
from .session import Finding, NotShown
from .terms import Term


@dataclass(frozen=True)
class Fact:
    """At no point where the premises are true is the statement false. It may be undefined at some.

    `rule`, `certificate` and `parts` record how that was shown. Only the kernel builds a Fact.
    """

    premises: tuple[Term, ...]
    statement: Term
    rule: str
    certificate: tuple[Term, ...] = ()
    parts: tuple[Fact, ...] = ()


# An untrusted strategy. It can only answer with what the kernel's rules gave it.
Tactic = Callable[[Context, Term], Fact | None]


def _by_advisor(context: Context, goal: Term) -> Fact | None:
    try:
        return context.session.advisor.prove(context, goal)
    except Finding:
        return None


def advice(
    ask: Callable[[Context, Term, str], Iterable[Term]], context: Context, term: Term, name: str
) -> Iterator[Term]:
    """The advisor's candidates. Its own findings are dropped, or they would pass for the kernel's."""
    with suppress(Finding):
        yield from filter(is_finite, ask(context, term, name))


def need(context: Context, goal: Term, tactic: Tactic | None = None) -> Fact:
    """A fact that the goal is never false in the context, or NotShown."""
    fact = (tactic or _by_advisor)(context, goal)
    if fact is None or fact.statement != goal or not set(fact.premises) <= set(context.premises):
        raise NotShown
    return fact


def need_all(context: Context, formulas: Iterable[Term], tactic: Tactic | None = None) -> tuple[Fact, ...]:
    """Facts that an ordered list of conditions, each defined where the earlier ones hold, are all true."""
    return tuple(need(context, formula, tactic) for formula in formulas if formula not in context.premises)


def need_defined(context: Context, term: Term) -> tuple[Fact, ...]:
    """Facts that the term has a real value, or the formula a truth value, throughout the context."""
    if not is_finite(term):
        raise NotShown
    return need_all(context, conditions(term))


def need_true(context: Context, goal: Term, tactic: Tactic | None = None) -> Fact:
    """A fact that the goal is never false, having also shown that it is defined throughout the context."""
    fact = need(context, goal, tactic)
    need_defined(context, goal)
    return fact


def holds(context: Context, *formulas: Term) -> bool:
    """Whether each formula was shown to be defined and true."""
    try:
        for formula in formulas:
            need_true(context, formula)
    except NotShown:
        return False
    return True
