"""A claim with its assumptions: read, elaborated, and put to the kernel."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ..elaboration import Claim, Closed, Elaboration, check_names, check_sense, elaborate
from ..errors import InputError
from ..kernel import Exhausted, NotShown, Problem, Ruling, Session, Status, Term, has_arrays, var
from ..kernel.rules import Tactic
from ..notation import Reader, hints, to_text
from ..notation.latex import check_transposes, looks_like_latex
from ..probability import Model, Unsupported
from ..search.decision import Contradiction, decide, prover_of
from .divergence import may_hold_at_infinity

__all__ = ["Claim", "Judgement", "as_list", "check_sense", "judge", "posed", "read_assumptions", "read_claim"]


@dataclass(frozen=True)
class Judgement:
    """The kernel's ruling on a claim, or the reason why there is none. It is a plain value.

    `model` is what the kernel was asked, and `guesses` what was taken for granted to get there. Beside a
    refutation, a `reason` says what fails, where that is not the statement itself.
    """

    claim: Claim
    ruling: Ruling | None = None
    reason: str = ""
    model: Model | None = None
    guesses: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        return self.ruling.status if self.ruling else Status.UNDECIDED


def as_list(value: object, name: str) -> list[object]:
    """One formula is taken as a list of one."""
    if value is None:
        return []
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, dict | bytes):
        raise InputError(f"{name} must be a formula or a list of formulas, not a {type(value).__name__}")
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def read_assumptions(assume: object, *beside: Term, reader: Reader | None = None) -> tuple[Term, ...]:
    """LaTeX is read with the names of the terms `beside` it, so that x_1 means the same in both."""
    sources = as_list(assume, "assume")
    reader = reader or Reader(sources)
    readings = [reader.formula(each, beside) for each in sources]
    return tuple(dict.fromkeys(term for reading in readings for term in (reading.term, *reading.premises)))


def read_claim(statement: object, assume: object) -> Claim:
    sources = as_list(assume, "assume")
    reader = Reader(statement, sources)
    declared = list(_roles_in(sources, reader)) if any(map(_is_latex, (statement, *sources))) else []
    reading = reader.formula(statement, declared)
    assumptions = tuple(
        dict.fromkeys((*read_assumptions(sources, reading.term, *declared, reader=reader), *reading.premises))
    )
    if _is_latex(statement):
        check_transposes(str(statement), (reading.term, *assumptions))
    check_names(reading.term, assumptions)
    return Claim(reading.term, assumptions)


def _roles_in(sources: list[object], reader: Reader) -> Iterator[Term]:
    """LaTeX is read by the declarations, the matrices and a variable T. Errors show in a later reading."""
    for source in sources:
        with suppress(InputError):
            for each in read_assumptions([source], reader=reader):
                names = (
                    name for name in each.free if name == "T" or (name[0].isupper() and has_arrays(each))
                )
                yield from [each] if each.op == "declare" else map(var, names)


def _is_latex(source: object) -> bool:
    return isinstance(source, str) and looks_like_latex(source)


def posed(session: Session, model: Model, *, total: bool = False) -> Problem:
    return Problem(session, model.claim, model.assumptions, model.concrete, total=total)


def judge(
    session: Session, claim: Claim, tactic: Tactic | None = None, *, quick: bool = False, likely: bool = False
) -> Judgement:
    """Spends one whole budget of the session on each reading of the claim. `decide` explains the options."""
    try:
        elaboration = elaborate(claim)
        judgement = _Trial(session, claim, tactic, quick, likely).of_all(elaboration)
    except Unsupported as cause:
        return Judgement(claim, reason=str(cause))
    except Contradiction:
        listed = ", ".join(map(to_text, claim.assumptions))
        complaint = f"the assumptions contradict each other: {listed[:300]}"
        raise InputError("; ".join((complaint, *hints(*claim.assumptions)))) from None

    def is_proved(formula: Term) -> bool:
        return judge(session, Claim(formula, claim.assumptions), quick=True).status == Status.PROVED

    is_nowhere = judgement.ruling and judgement.status == Status.REFUTED and not judgement.ruling.failed
    if is_nowhere and may_hold_at_infinity(claim.statement, is_proved):
        return Judgement(claim, reason="a part of it is infinite, and so no number; compare that with oo")
    doubtful = sorted(elaboration.main.roles.doubtful)
    if doubtful and not judgement.ruling:
        advice = (
            f"it may turn on what {', '.join(doubtful)} is: "
            f"assume random({doubtful[0]}) or constant({doubtful[0]})"
        )
        judgement = replace(judgement, reason=f"{judgement.reason}; {advice}")
    return replace(judgement, guesses=elaboration.guesses)


@dataclass(frozen=True)
class _Trial:
    session: Session
    claim: Claim
    tactic: Tactic | None
    quick: bool
    likely: bool

    def of_all(self, elaboration: Elaboration) -> Judgement:
        judgement = self.of(elaboration.main)
        for duty, failure in elaboration.duties if judgement.status != Status.REFUTED else ():
            other = self.if_possible(duty)
            if other and other.ruling and other.ruling.failed:
                return replace(other, reason=failure)
            if other and not other.ruling:
                judgement = Judgement(self.claim, reason=f"it was not settled whether {failure}")
        for rival in elaboration.rivals:
            spares_a_proof = rival.only_assumes_more or rival.is_less_usual
            if judgement.ruling and not (spares_a_proof and judgement.status == Status.PROVED):
                other = self.if_possible(rival.closed) if rival.closed else Judgement(self.claim)
                if other and other.status != judgement.status:
                    return Judgement(self.claim, reason=f"it can be read in two ways: {rival.advice}")
                if other and rival.only_assumes_more:  # its counterexample serves both readings
                    judgement = other
        return judgement

    def if_possible(self, closed: Closed) -> Judgement | None:
        try:
            return self.of(closed)
        except Contradiction:
            return None

    def of(self, closed: Closed) -> Judgement:
        self.session.renew()
        prover = prover_of(self.session)
        try:
            model = closed.model()
            # sympy's searches are slow, so they are only asked once everything else has failed.
            prover.may_ask_sympy = prover.wanted_sympy = False
            judgement = self._attempt(model, closed.total)
            prover.may_ask_sympy = True
            return (
                judgement
                if judgement.ruling or not prover.wanted_sympy
                else self._attempt(model, closed.total)
            )
        except (Unsupported, Exhausted) as cause:
            return Judgement(self.claim, reason=str(cause))
        except (RecursionError, MemoryError):
            return Judgement(self.claim, reason="the formula grew too deep or too large as it was worked on")

    def _attempt(self, model: Model, total: bool) -> Judgement:
        session, prover = self.session, prover_of(self.session)
        try:
            problem = posed(session, model, total=total)
            quick = self.quick or (prover.wanted_sympy and not prover.may_ask_sympy)
            ruling, reason = decide(problem, self.tactic, quick=quick, likely=self.likely)
        except NotShown:
            return Judgement(
                self.claim, reason="; ".join(session.remarks) or "no rule applies to a claim of this form"
            )
        return Judgement(self.claim, ruling, reason, model)
