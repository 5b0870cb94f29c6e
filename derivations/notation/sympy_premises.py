"""The premises that a sympy Symbol's assumptions stand for."""

from functools import lru_cache
from typing import Any

import sympy

from ..errors import InputError
from ..kernel import Term, is_integer, negate, relation

_EXPRESSIBLE = ("positive", "negative", "zero", "integer", "even", "odd")


def real_facts(name: str, assumptions: dict[str, bool]) -> dict[str, bool]:
    """What the assumptions say beyond being real. Refuses those that no premise can express."""
    facts, lost = _analyze(frozenset(assumptions.items()))
    if lost:
        raise InputError(
            f"{name} has an assumption that cannot be used ({', '.join(lost)}): variables are real, and may "
            "be given a sign or be integer, even or odd"
        )
    return facts


@lru_cache(maxsize=64)
def _analyze(items: frozenset[tuple[str, bool]]) -> tuple[dict[str, bool], list[str]]:
    assumptions = dict(items)
    real = _closure({})
    conflicts = [fact for fact, value in sorted(items) if real.get(fact, value) != value]
    if assumptions.get("complex") and not assumptions.get("real"):
        conflicts = conflicts or ["complex"]
    if conflicts:
        return {}, [f"{fact}={assumptions[fact]}" for fact in conflicts]
    try:
        known = _closure(assumptions)
    except ValueError:
        return {}, ["no real number has them all"]
    facts = {fact: known[fact] for fact in _EXPRESSIBLE if fact in known}
    expressed = _closure(facts)
    return facts, [f"{fact}={value}" for fact, value in sorted(known.items()) if expressed.get(fact) != value]


def _closure(assumptions: dict[str, bool]) -> Any:
    return sympy.Dummy(**{**assumptions, "real": True}).assumptions0


def premises(subject: Term, facts: dict[str, bool]) -> list[Term]:
    found = []
    positive, negative, zero = (facts.get(fact) for fact in ("positive", "negative", "zero"))
    signs = (
        (">", positive), ("<", negative), ("=", zero),
        (">=", negative is False), ("<=", positive is False), ("!=", zero is False),
    )  # fmt: skip
    if op := next((op for op, holds in signs if holds), None):
        found.append(relation(subject, op, 0))
    if zero:
        return found
    if "integer" in facts:
        found.append(is_integer(subject) if facts["integer"] else negate(is_integer(subject)))
    parity_is_settled = facts.get("even") or facts.get("odd") or facts.get("integer") is False
    for parity, half in (("even", subject / 2), ("odd", (subject - 1) / 2)):
        if facts.get(parity):
            found.append(is_integer(half))
        elif parity in facts and not parity_is_settled:
            found.append(negate(is_integer(half)))
    return found
