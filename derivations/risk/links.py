"""What follows from the minimisers: the Bayes risk, and the way back from a score to the posterior."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from ..kernel import (
    ONE,
    ZERO,
    Exhausted,
    NotShown,
    Span,
    Term,
    all_of,
    conjuncts,
    derivative,
    implies,
    relation,
    substitute,
)
from ..kernel.rules import Undetermined
from ..proving.steps import Step, is_established
from ..search.decision import prover_of
from ..search.sampling import truth
from ..search.tidy import tidy
from .analysis import Analysis
from .branches import piecewise
from .explanation import checked, infimum_step
from .setting import ETA, F, is_a_probability


class Derived(NamedTuple):
    """A formula, and the proved steps that give it."""

    term: Term
    steps: list[Step]


def bayes_risk(analysis: Analysis) -> Derived | None:
    session, task, pairs, steps = analysis.session, analysis.task, [], []
    for branch in analysis.branches:
        value = branch.best[0].value
        if analysis.solution is None or value is None:
            return None
        session.renew()
        try:
            if branch.point is not None:
                value = substitute(task.objective, {"F": branch.point})
            value = tidy(task.context(session).assuming(branch.condition), value)
        except Exhausted:
            return None
        pairs.append((value, branch.condition))
        steps.append(infimum_step(session, task, analysis.solution, branch, value))
    return Derived(piecewise(pairs), steps) if steps and all(map(is_established, steps)) else None


def inverse_link(analysis: Analysis) -> Derived | None:
    """The posterior as a function of any minimiser, if the minimiser gives it away."""
    branches = analysis.branches
    if not branches or not all(b.attained and (b.is_thin or "eta" in b.members.free) for b in branches):
        return None
    analysis.session.renew()
    try:
        pieces = list(_stationary_posteriors(analysis))
    except (NotShown, Undetermined, Exhausted):
        return None
    merged = [list(run)[-1] for _, run in groupby(pieces, key=itemgetter(0))]
    if not merged:
        return None
    link = piecewise([(link, relation(F, "<=", span.upper)) for link, span in merged])
    reason = "The inverse link: a minimiser gives back the posterior"
    claim = relation(ETA, "=", link)
    steps = [
        checked(analysis.session, analysis.task, reason, implies(b.members, claim), b.condition)
        for b in branches
    ]
    if not all(map(is_established, steps)):
        return None
    # An implicit minimiser's own equation may already be the link.
    return Derived(
        link, [s for s, b in zip(steps, branches, strict=True) if claim not in conjuncts(b.members)]
    )


def _stationary_posteriors(analysis: Analysis) -> Iterator[tuple[Term, Span]]:
    """On each smooth piece, the posterior at which F is stationary, if that is ever between 0 and 1."""
    session, task = analysis.session, analysis.task
    context = task.context(session)
    for ends in pairwise((task.domain.lower, *task.landscape(session).kinks(context), task.domain.upper)):
        span = Span(*ends)
        inside = context.assuming(span.formula("F"))
        slope = inside.simplify(derivative(inside.simplify(task.objective), "F"))
        negative, positive = (substitute(slope, {"eta": end}) for end in (ZERO, ONE))
        link = negative / (negative - positive)
        samples = prover_of(session).samples(inside, link)
        if any(truth(session, all_of(*is_a_probability(link)), values) for values in samples):
            yield tidy(inside, link), span
