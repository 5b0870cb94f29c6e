"""Why a step has no verdict, and what would settle it."""

from __future__ import annotations

from ...formulas.atoms import parts, shown_name
from ...steps import StepStatus
from ..policy import Finding
from ..proofs.inquiry import Inquiry

_NAMES_LISTED, _LONGEST_NAME = 3, 40


def shortfall(inquiry: Inquiry, premise: str = "") -> Finding:
    """`premise` is an unstated one with which the step holds."""
    link = inquiry.link.term
    left, right = (dict.fromkeys(parts(side, "opaque")) for side in link.args)
    lone = [each for each in (*left, *right) if (each in left) != (each in right)]
    unknown = tuple(dict.fromkeys(command for each in lone for command in each.data.commands))
    unread = [side for side in link.args if side.op == "opaque"] or [
        each for each in lone if each.data.commands
    ]
    if unread and not inquiry.seems_true:
        return Finding(StepStatus.UNREAD, unread[-1].data.why, unknown=unknown)
    repeats = inquiry.repeated is not None
    return Finding(StepStatus.UNDECIDED, _reason(inquiry, premise), link, unknown=unknown, repeats=repeats)


def _reason(inquiry: Inquiry, premise: str) -> str:
    if inquiry.seems_true:
        is_refuted = any(each.refutation is not None for each in inquiry.attempts)
        rest = "fails at others, so a premise may be missing" if is_refuted else "no proof was found"
        return f"it holds at the points that were tried, but {rest}"
    if inquiry.repeated:
        return f"it repeats line {inquiry.repeated.line}, which is not proved or lies in an earlier part"
    if premise:
        return f"it holds if {premise}; an `assume` or `given` directive would settle it"
    if inquiry.prover.meter.left < 0:
        return "the work budget of this step ran out"
    if inquiry.closest and inquiry.closest.imbalance:
        first, second = inquiry.closest.halves
        names = (shown_name(name) for name in sorted(first ^ second)[:_NAMES_LISTED])
        listed = ", ".join(
            name if len(name) < _LONGEST_NAME else f"{name[:_LONGEST_NAME]}..." for name in names
        )
        return f"only one side has {listed}; a definition or an `assume` directive may settle it"
    if any(each.trial.sites for each in inquiry.attempts):
        return "it does not hold for all values, but nothing shows a slip; a premise may be missing"
    return "no proof and no counterexample was found"
