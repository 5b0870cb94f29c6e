"""What follows from the minimisers: the Bayes risk, and the way back from a score to the posterior."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    Exhausted,
    Head,
    NotShown,
    Span,
    Term,
    add,
    all_of,
    apply,
    conjuncts,
    derivative,
    fresh_name,
    implies,
    log,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Context, Undetermined
from ..proving.steps import Step, is_established
from ..report.page import Row
from ..search.decision import prover_of
from ..search.sampling import truth
from ..search.tidy import tidy
from .analysis import Analysis
from .branches import Kind, piecewise
from .explanation import Legend, checked, infimum_step
from .setting import ETA, PRIOR, F, is_a_probability

_SHORT = 60  # nodes of a formula that fits in a line
_ENTROPY = -(ETA * log(ETA)) - (1 - ETA) * log(1 - ETA)


class Derived(NamedTuple):
    """A formula, and the proved steps that give it. `shown` may use letters that `legend` defines."""

    term: Term
    steps: list[Step]
    shown: Sequence[tuple[Term, Term]]  # each value with its condition
    legend: Sequence[Row] = ()


def bayes_risk(analysis: Analysis) -> Derived | None:
    session, task, pairs, steps = analysis.session, analysis.task, [], []
    for branch in analysis.branches:
        value = branch.best[0].value
        if analysis.solution is None or value is None:
            return None
        session.renew()
        try:
            context = task.context(session).assuming(branch.condition)
            value = (
                tidy(context, value) if branch.point is None else _risk_at(context, analysis, branch.point)
            )
        except Exhausted:
            return None
        if compact := _as_a_multiple(analysis, value):
            return compact
        pairs.append((value, branch.condition))
        steps.append(infimum_step(session, task, analysis.solution, branch, value))
    if not steps or not all(map(is_established, steps)):
        return None
    return Derived(piecewise(pairs), steps, pairs)


def _risk_at(context: Context, analysis: Analysis, point: Term) -> Term:
    """As one fraction, or class by class if that is much shorter."""
    whole = tidy(context, substitute(analysis.task.objective, {"F": point}))
    if whole.size <= _SHORT:
        return whole
    losses = [tidy(context, substitute(each, {"F": point})) for each in analysis.setting.losses]
    by_class = analysis.setting.risk(losses)
    return by_class if 3 * by_class.size <= 2 * whole.size else whole


def _as_a_multiple(analysis: Analysis, expanded: Term) -> Derived | None:
    """The weighted Bayes risk as a multiple of the unweighted one at another posterior, if shorter."""
    session, weighted = analysis.session, analysis.solution
    plain = analysis.unweighted.solution if analysis.is_by_reweighting else None
    if weighted is None or plain is None or len(plain.parts) > 1 or plain.parts[0].best[0].value is None:
        return None
    try:
        context = analysis.plain.context(session)
        unweighted = tidy(context, plain.parts[0].best[0].value)
        is_entropy = context.shows(relation(unweighted, "=", _ENTROPY))
        posterior, _ = analysis.moved_posterior
    except Exhausted:
        return None
    factor, unweighted = add(*analysis.setting.shares), _ENTROPY if is_entropy else unweighted
    if expanded.size <= factor.size + unweighted.size + posterior.size:
        return None
    letter = var(fresh_name("q", analysis.task.names))
    short = apply(Head("H"), letter)
    meaning = relation(short, "=", substitute(unweighted, {"eta": letter}))
    words = "the entropy " if is_entropy else "the unweighted loss's own "
    notes = [Row("with", [relation(letter, "=", posterior)]), Row("and", [words, meaning])]
    value, legend = factor * substitute(unweighted, {"eta": posterior}), Legend(factor * short, notes)
    step = infimum_step(session, analysis.task, weighted, analysis.branches[0], value, legend)
    return Derived(value, [step], [(legend.shown, TRUE)], notes) if is_established(step) else None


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
    reason = "A minimiser gives back the posterior, through the inverse link"
    claim = relation(ETA, "=", link)
    session, task = analysis.session, analysis.task
    steps = [
        checked(session, task, reason, claim, b.condition, b.point)
        if b.kind == Kind.CLOSED
        else checked(session, task, reason, implies(b.members, claim), b.condition)
        for b in branches
    ]
    if not all(map(is_established, steps)):
        return None
    # A minimiser's own equation may already be the link.
    said = {claim, relation(link, "=", ETA)}
    new = [step for step, b in zip(steps, branches, strict=True) if said.isdisjoint(conjuncts(b.members))]
    return Derived(link, new, [(link, TRUE)])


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
            yield _by_class(inside, tidy(inside, link)), span


def _by_class(context: Context, link: Term) -> Term:
    """With a denominator of the form prior*a + (1 - prior)*b, as in Bayes' rule, if it has that form."""
    if link.op != "div" or link.args[1].op != "add" or "prior" not in link.args[1].free:
        return link
    top, bottom = link.args
    first, second = (tidy(context, substitute(bottom, {"prior": end})) for end in (ONE, ZERO))
    if ONE in (first, second) or ZERO in (first, second) or "neg" in (first.op, second.op):
        return link
    mixture = PRIOR * first + (1 - PRIOR) * second
    return top / mixture if context.shows(relation(mixture, "=", bottom)) else link
