"""Words the finding on a step that is blamed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from flint import fmpq

from ....kernel import RELATIONS, Status, Term, var
from ....proving.verdict import Verdict
from ...formulas.atoms import label, plain, shown_name
from ...steps import StepStatus
from ..context.ingredients import is_concrete, numeric_names, symbols
from ..obligations.statements import EXPANSION, PROPORTIONAL, is_optimum
from ..policy import Finding
from ..proofs.inquiry import Attempt, Inquiry, lines_of
from ..trials.matrices import Unknown
from ..trials.points import Outcome, evaluable
from ..trials.sampling import Undefined
from ..trials.worlds import Meter
from .edit_search import Mend

_SAMPLING = 20_000
_FAILURES = {"=": "the two sides are not equal", PROPORTIONAL: "the two sides are not proportional"}


def blamed(
    inquiry: Inquiry, case: Attempt, mend: Mend | None, decimals: Mapping[Term, fmpq]
) -> Finding | None:
    """Refuted if the kernel certifies a counterexample, and otherwise suspect."""
    for site in case.trial.sites:
        site[0].world.meter = Meter(_SAMPLING)
    verdict = inquiry.prover.refute(case.obligation, case.trial)
    if verdict is not None and verdict.status == Status.REFUTED:
        finding = refuted(inquiry, case, verdict)
    elif verdict is not None or case.obligation.is_declared or not (case.trial.sites or case.trial.places):
        return None
    else:
        message = f"{_failure(inquiry, case)} at the points that were tried, but no certificate was found"
        finding = Finding(
            StepStatus.SUSPECT, message, inquiry.link.term, uses=lines_of(inquiry.origins(case.state))
        )
        finding.counterexample, finding.values = _tried_point(case), _values(case)
    if mend and mend.is_proved:
        finding.repair = mend.repair.described(decimals)
    elif mend:
        edit = mend.repair.as_condition(decimals)
        finding.message += f"; {'' if mend.is_written else 'written out, '}it seems to hold if {edit}"
    finding.is_consequence = bool(inquiry.source)
    return finding


def refuted(inquiry: Inquiry, case: Attempt, verdict: Verdict, message: str = "") -> Finding:
    return Finding(
        StepStatus.REFUTED,
        message or _failure(inquiry, case),
        inquiry.link.term,
        uses=lines_of(inquiry.origins(case.state)),
        counterexample=_point(verdict),
        values=verdict.values or _values(case, verdict),
    )


def _failure(inquiry: Inquiry, case: Attempt) -> str:
    link = inquiry.link
    if case.trial.outcome == Outcome.UNDEFINED:
        return "a side is not defined at any point"
    if inquiry.source:
        return f"this does not follow from line {inquiry.source.origin.line}"
    if any(map(is_optimum, case.state.terms)):
        return "the objective is not optimal there"
    if "antiderivative" in case.obligation.statement.ops:
        return "the derivatives of the two sides differ"
    if link.op == EXPANSION:
        return f"this is not the {link.data}"
    return _FAILURES.get(link.op, "the inequality fails")


def _point(verdict: Verdict) -> dict[str, str]:
    point = {plain(name): text for name, text in (verdict.counterexample or {}).items()}
    named = {name: text for name, text in point.items() if not name.startswith("P(") or name in verdict.claim}
    shown = named if any(name.startswith("P(") for name in named) else point  # then the table adds nothing
    return {shown_name(name): text for name, text in shown.items()}


def _tried_point(case: Attempt) -> dict[str, str]:
    place, statement = (case.trial.sites or [case.trial.places])[0][0], case.obligation.statement
    names = statement.free & numeric_names(statement) & symbols(statement).keys() - case.obligation.random
    values = {name: place.value(var(name)) for name in sorted(names)}
    return {label(var(name)): f"{value:.4g}" for name, value in values.items() if isinstance(value, float)}


def _values(case: Attempt, verdict: Verdict | None = None) -> tuple[str, str] | None:
    """The kernel can certify that two integrals differ without giving their values."""
    with suppress(Undefined, Unknown, ValueError, TypeError, IndexError):
        statement, place = evaluable(case.obligation.statement), case.trial.sites[0][0]
        for name, text in (verdict.counterexample or {}).items() if verdict is not None else ():
            place = place.binding(name, float(fmpq(text)))
        is_determined = verdict is None or (is_concrete(statement) and "apply" not in statement.ops)
        if statement.op in RELATIONS and is_determined:
            left, right = (f"{place.value(side):.6g}" for side in statement.args)
            return left, right
    return None
