"""Checks a proof again, in a fresh session and with no search."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from flint import fmpq

from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .context import Context, context_with
from .definedness import is_finite
from .facts import RULES, applied
from .proofs import Conclusion, Fact, Leaf, Simplified
from .session import Finding, NotShown, Session
from .terms import Term, relation

_ATOMS = (Term, str, int, fmpq, type(None))
_CONTAINERS = (tuple, list, set, frozenset)


class _NoSearch:
    def prove(self, context: Context, goal: Term) -> None:
        return None

    def roots(self, context: Context, term: Term, name: str) -> list[Term]:
        return []

    antiderivatives = antidifferences = roots


def replay(conclusion: Conclusion, budget: int = DEFAULT_BUDGET, seconds: float = DEFAULT_SECONDS) -> None:
    """Raise NotShown unless the proof gives exactly this conclusion, be it a ruling or a fact.

    Each leaf is decided afresh. Each rule runs again, and is told only what was recorded and has itself been
    checked. The limits are per step, and Exhausted says that one struck.
    """
    session = Session(_NoSearch(), budget, seconds)
    for step in steps_of(conclusion):
        session.renew()
        try:
            if not _stands(session, step):
                raise NotShown
        except (NotShown, Finding):
            raise NotShown(f"the proof does not give {step!r:.300}") from None


def steps_of(conclusion: Conclusion) -> Iterator[Conclusion | Simplified]:
    """Every step of a proof once, each after those on which it rests."""
    seen: set[int] = set()

    def visit(item: Any) -> Iterator[Conclusion | Simplified]:
        if isinstance(item, _ATOMS) or id(item) in seen:
            return
        seen.add(id(item))
        if type(item) not in (*_CONTAINERS, dict) and not type(item).__module__.startswith(__package__):
            raise NotShown(f"a proof cannot hold a {type(item).__name__}")
        if isinstance(item, Conclusion):
            yield from visit(item.proof)
        elif is_dataclass(item):
            yield from (step for each in fields(item) for step in visit(getattr(item, each.name)))
        else:
            for part in item.values() if isinstance(item, dict) else item:
                yield from visit(part)
        if isinstance(item, Conclusion | Simplified):
            yield item

    return visit(conclusion)


def _stands(session: Session, step: Conclusion | Simplified) -> bool:
    if isinstance(step, Simplified):
        return _is_simplified(context_with(session, step.premises), step.term, step.value)
    if step.proof is None:
        if not isinstance(step, Fact) or not isinstance(step.rule, Leaf) or step.certificate or step.parts:
            return False
        # What a context had learnt from earlier questions may take more effort to find again.
        context = context_with(session, step.premises)
        return any(context.entails(step.statement, effort) for effort in (1, 2))
    (name, premises, arguments, keywords), answers = step.proof
    if name not in RULES:
        return False
    return applied(name, context_with(session, premises), arguments, keywords, iter(answers)) == step


def _is_simplified(context: Context, term: Term, value: Term) -> bool:
    """How a normal form is written depends on what was normalised before, so the value may look different."""
    if value == term or value == (own := context.simplify(term)):
        return True
    inside = context.where_defined(term).where_defined(own)
    return is_finite(value) and not value.is_formula and inside.shows(relation(own, "=", value), 2)
