"""A claim with its assumptions: read, checked for sense, and put to the kernel."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .. import notation
from ..elaboration.antiderivatives import up_to_a_constant
from ..errors import InputError
from ..kernel import (
    RELATIONS,
    SCOPES,
    Exhausted,
    NotShown,
    Problem,
    Ruling,
    Session,
    Term,
    all_of,
    bind,
    conjuncts,
    implies,
    is_infinite,
    smoothness,
    subterms,
)
from ..kernel.rules import Tactic
from ..notation import read_formula, to_text
from ..probability import Model, Unsupported, translate
from ..search.decision import Contradiction, decide, prover_of


class Claim(NamedTuple):
    statement: Term
    assumptions: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Judgement:
    """The kernel's ruling on a claim, or the reason why there is none."""

    claim: Claim
    ruling: Ruling | None = None
    reason: str = ""
    model: Model | None = None
    problem: Problem | None = None


def as_list(value: object, name: str) -> list[object]:
    """One formula is taken as a list of one."""
    if value is None:
        return []
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, dict | bytes):
        raise InputError(f"{name} must be a formula or a list of formulas, not a {type(value).__name__}")
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def read_assumptions(assume: object, *beside: Term) -> tuple[Term, ...]:
    """LaTeX is read with the names of the terms `beside` it, so that x_1 means the same in both."""
    names = notation.Context.of(*beside)
    readings = [read_formula(each, context=names) for each in as_list(assume, "assume")]
    return tuple(dict.fromkeys(term for reading in readings for term in (reading.term, *reading.premises)))


def read_claim(statement: object, assume: object) -> Claim:
    reading = read_formula(statement)
    assumptions = tuple(dict.fromkeys((*read_assumptions(assume, reading.term), *reading.premises)))
    _check_names((reading.term, *assumptions))
    return Claim(reading.term, assumptions)


def _check_names(terms: tuple[Term, ...]) -> None:
    """Raise InputError where two spellings that look like one thing would be read as two."""
    shapes: dict[str, tuple[bool, int]] = {}
    for part in (
        part for term in terms if "apply" in term.ops for part in subterms(term) if part.op == "apply"
    ):
        shape = (part.data.indexed, len(part.args))
        if shapes.setdefault(part.data.name, shape) != shape:
            raise InputError(f"{part.data.name} is used with different brackets or numbers of arguments")
    for name in sorted({name for term in terms for name in term.free}) if shapes else ():
        stem, _, subscript = name.partition("_")
        if subscript and shapes.get(stem, (False,))[0]:
            raise InputError(
                f"{name} would be unrelated to the indexed variable {stem}; write {stem}[{subscript}]"
            )
        if name in shapes and (not shapes[name][0] or name not in terms[0].free):
            raise InputError(f"{name} is used both alone and with arguments; give it arguments everywhere")


def check_sense(term: Term) -> None:
    """Raise InputError for infinity as a number."""
    if "oo" in term.ops:
        may_be_infinite = term.op in (*RELATIONS, "integral", "sum", "product", "limit", "infimum")
        for place, arg in enumerate(term.args):
            if not is_infinite(arg):
                check_sense(arg)
            elif not may_be_infinite or place < SCOPES.get(term.op, 0):
                raise InputError(
                    f"infinity is not a number in '{to_text(term)[:60]}': "
                    "it may be a bound, the point of a limit, or one whole side of a relation"
                )


def _quantified(claim: Claim) -> list[Term]:
    """An assumption such as p[k] >= 0 holds for every k, unless the claim itself has k free."""
    parts = [part for assumption in claim.assumptions for part in conjuncts(assumption)]
    if all("apply" not in part.ops for part in parts):
        return parts
    terms = [part for term in (claim.statement, *parts) for part in subterms(term)]
    bound = {part.data for part in terms if part.op in SCOPES}
    indices = {name for part in terms if part.op == "apply" and part.data.indexed for name in part.free}
    sizes = {
        name
        for part in terms
        if part.op in SCOPES
        for arg in part.args[SCOPES[part.op] :]
        for name in arg.free
    }
    general = (bound | indices) - sizes - claim.statement.free
    found = []
    for part in parts:
        arguments = {name for each in subterms(part) if each.op == "apply" for name in each.free}
        names = sorted(part.free & arguments & general)
        limits = [other for other in parts if "apply" not in other.ops and other.free.intersection(names)]
        part = implies(all_of(*limits), part) if limits else part
        for name in names:
            part = bind("forall", name, part)
        found.append(part)
    return found


def judge(session: Session, claim: Claim, tactic: Tactic | None = None, *, quick: bool = False) -> Judgement:
    """Spends one whole budget of the session."""
    for term in (claim.statement, *claim.assumptions):
        check_sense(term)
    if any("antiderivative" in assumption.ops for assumption in claim.assumptions):
        raise InputError("an assumption cannot contain an integral without bounds")
    session.renew()
    prover = prover_of(session)
    try:
        model = translate(claim.statement, _quantified(claim))
        # sympy's searches are slow, so they are only asked once everything else has failed.
        prover.may_ask_sympy = prover.wanted_sympy = False
        judgement = _attempt(session, claim, model, tactic, quick)
        prover.may_ask_sympy = True
        return (
            judgement
            if judgement.ruling or not prover.wanted_sympy
            else _attempt(session, claim, model, tactic, quick)
        )
    except Contradiction:
        listed = ", ".join(map(to_text, claim.assumptions))
        raise InputError(f"the assumptions contradict each other: {listed[:300]}") from None
    except (Unsupported, Exhausted) as cause:
        return Judgement(claim, reason=str(cause))
    except (RecursionError, MemoryError):
        return Judgement(claim, reason="the formula grew too deep or too large as it was worked on")


def _attempt(session: Session, claim: Claim, model: Model, tactic: Tactic | None, quick: bool) -> Judgement:
    prover = prover_of(session)
    try:
        stated = up_to_a_constant(model.claim) if "antiderivative" in model.claim.ops else model.claim
        moving = frozenset().union(
            *(p.args[1].free for p in subterms(model.claim) if p.op == "antiderivative")
        )
        nearby = [p for each in model.assumptions if moving & each.free for p in smoothness(each, moving)]
        problem = Problem(session, stated, model.assumptions, (*model.concrete, *nearby))
        ruling, reason = decide(
            problem, tactic, quick=quick or (prover.wanted_sympy and not prover.may_ask_sympy)
        )
    except NotShown:
        return Judgement(
            claim, reason="; ".join(session.remarks) or "no rule applies to a claim of this form"
        )
    return Judgement(claim, ruling, reason, model, problem)
