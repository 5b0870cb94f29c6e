"""`loss_for`: a loss whose balanced minimiser is a given measure.

With t = (1 + y)/2 and h the inverse of the measure in eta, a loss with slope w(F)*(h(F) - t) and w > 0 has
the risk slope w(F)*(h(F) - eta). That only proposes a loss: `minimize` then derives its minimiser afresh.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, product
from typing import NamedTuple

from ..errors import InputError
from ..kernel import (
    HALF,
    ONE,
    TRUE,
    ZERO,
    Exhausted,
    NotShown,
    Span,
    Status,
    Term,
    all_of,
    conditions,
    derivative,
    implies,
    is_infinite,
    relation,
    substitute,
)
from ..kernel.rules import NEGATIVE, POSITIVE, Context, Undetermined, context_of, end_value
from ..notation import to_text
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..proving.verdict import limited_session
from ..report.page import Prose, formula, sentence
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.roots import roots
from ..search.sampling import truth
from ..search.tidy import tidy
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .analysis import Analysis
from .branches import piecewise
from .lifetime import working
from .measure_properties import Tabulated
from .measures import tabulated_from
from .minimizer import Design, Minimizer
from .setting import ETA, PRIOR, F, Y, is_a_probability, read_setting

_UNIT = Span(ZERO, ONE)
_TARGET = (1 + Y) / 2


class NoLoss(InputError):
    """The measure is well formed, but no loss has it as its minimiser."""


class NoLossFound(InputError):
    """The measure is well formed, and whether some loss has it as its minimiser was not settled."""


class _Stretch(NamedTuple):
    """Where the measure is smooth in eta: the values that it takes, and its inverse."""

    scores: Span
    inverse: Term


def loss_for(
    measure: object, assume: object = (), *, budget: int = DEFAULT_BUDGET, timeout: float = DEFAULT_SECONDS
) -> Minimizer:
    """Build a loss whose minimiser under the weight "balanced" is the measure, and prove that it is.

    The loss is free of the prior if the measure is a function of the likelihood ratio. Raises InputError,
    with the reason, if no loss exists or none was found.

    >>> loss_for("P(H|E) - P(H)").expr
    eta - prior
    """
    tabulated = tabulated_from(limited_session(budget, timeout), measure, assume)
    if taken := tabulated.formula.free & {"F"} or tabulated.value.free & {"y"}:
        raise InputError(f"{min(taken)} is a name that the loss needs; call the parameter something else")
    try:
        with working(tabulated.session):
            return _designed(tabulated)
    except Exhausted as cause:
        raise NoLossFound(f"no loss was found: {cause}") from None


def _designed(tabulated: Tabulated) -> Minimizer:
    target, restating = in_posterior_and_prior(tabulated)
    is_prior_free = tabulated.properties()["function_of_likelihood_ratio"].status == Status.PROVED
    with suppress(NotShown, Undetermined):
        for loss, domain in _losses(tabulated, target, is_prior_free):
            if found := _round_trip(tabulated, loss, domain, target, restating):
                return found
    raise NoLossFound(
        Prose(
            "no loss was found for ",
            target,
            ": this construction needs it to be continuous and strictly monotone in ",
            ETA,
            ", with an inverse that can be found in closed form",
        )
    )


def _context(tabulated: Tabulated) -> Context:
    tabulated.session.renew()
    ranges = (*is_a_probability(ETA), *is_a_probability(PRIOR))
    return context_of(tabulated.session, (*ranges, *tabulated.assumptions))


def in_posterior_and_prior(tabulated: Tabulated) -> tuple[Term, Step]:
    counts, value = tabulated.counts, tabulated.value
    failure = Prose("it differs between tables with the same ", formula("P(H|E)"), " and ", formula("P(H)"))
    verdict = tabulated.decide({counts.determined_by(value, counts.posterior, counts.prior): failure})
    if verdict.status == Status.REFUTED:
        raise NoLoss(
            Prose(
                "no loss has this measure as its minimiser. The risk at a point depends on the posterior and "
                "the prior alone, but the measure also needs ",
                formula("P(E)"),
                ": ",
                verdict.reason,
            )
        )
    # One table with this posterior and prior, and with positive cells.
    evidence = PRIOR * (1 - PRIOR)
    cells = (ETA * evidence, (1 - ETA) * evidence, PRIOR - ETA * evidence, 1 - PRIOR - (1 - ETA) * evidence)
    target = _tidied(_context(tabulated), substitute(value, dict(zip(counts.names, cells, strict=True))))
    claim = Claim(relation(value, "=", counts.counted(target)), (*counts.positive, *tabulated.assumptions))
    step = Step(
        sentence("With the hypothesis H for y = 1 and the evidence E for x, the measure is"),
        relation(tabulated.formula, "=", target),
        judge(tabulated.session, claim),
    )
    if not is_established(step):
        raise NoLossFound("the measure was not shown to depend on the posterior and the prior alone")
    return target, step


def _tidied(context: Context, term: Term) -> Term:
    """Each smooth piece by itself."""
    with suppress(NotShown, Undetermined):
        spans = _smooth_spans(context, term)
        values = [tidy(context.assuming(span.formula("eta")), term) for span in spans]
        return piecewise([(v, relation(ETA, "<=", s.upper)) for v, s in zip(values, spans, strict=True)])
    return tidy(context, term)


def _smooth_spans(context: Context, term: Term) -> list[Span]:
    outer = context.keeping(lambda premise: "eta" not in premise.free)
    kinks = Landscape(outer, term, "eta", _UNIT).kinks(outer)
    return [Span(*ends) for ends in pairwise((ZERO, *kinks, ONE))]


def _losses(tabulated: Tabulated, target: Term, is_prior_free: bool) -> Iterator[tuple[Term, Span]]:
    """Candidates with the scores that they allow, the unrestricted ones first."""
    context = _context(tabulated)
    # At the prior 1/2 the posterior is lambda/(1 + lambda), where the balanced risk puts it.
    link = substitute(target, {"prior": HALF}) if is_prior_free else target
    sign = {POSITIVE: 1, NEGATIVE: -1}.get(
        prover_of(context.session).sampled_signs(context, derivative(link, "eta"))
    )
    if sign is None:
        raise NotShown
    stretches = [_stretch(context, link, span, sign) for span in _smooth_spans(context, link)][::sign]
    reach = Span(stretches[0].scores.lower, stretches[-1].scores.upper)
    inverse = _by_score(stretches, [each.inverse for each in stretches])
    squared = (inverse - _TARGET) ** 2  # w is the inverse's slope, and nothing needs integrating

    def candidates() -> Iterator[tuple[Term, Span]]:
        if len(stretches) == 1 and "F" not in context.simplify(derivative(inverse, "F")).free:
            yield squared, Span()
        for domain, is_cleared in product(dict.fromkeys((Span(), reach)), (False, True)):
            with suppress(NotShown):
                loss = _integrated(_context(tabulated), stretches, domain, is_cleared)
                yield loss if sign > 0 else -loss, domain
        yield squared, reach

    for loss, domain in candidates():
        yield loss if is_prior_free else (1 + Y * (2 * PRIOR - 1)) / 2 * loss, domain


def _by_score(stretches: list[_Stretch], values: list[Term]) -> Term:
    ranges = (relation(F, "<=", each.scores.upper) for each in stretches)
    return piecewise(list(zip(values, ranges, strict=True)))


def _stretch(context: Context, link: Term, span: Span, sign: int) -> _Stretch:
    inside, outer = context.assuming(span.formula("eta")), context.keeping(lambda p: "eta" not in p.free)
    body = inside.simplify(link)
    ends = [tidy(outer, end_value(outer, body, "eta", *end)) for end in ((span.lower, 1), (span.upper, -1))]
    lower, upper = ends[::sign]
    scores, prover = Span(lower, upper), prover_of(context.session)
    reached = outer.assuming(scores.formula("F"))
    for root in roots(reached.assuming(span.formula("eta")), body - F, "eta", within=True):
        samples, fits = prover.samples(reached, root), substitute(span.formula("eta"), {"eta": root})
        if samples and all(truth(context.session, fits, values) for values in samples):
            return _Stretch(scores, tidy(reached, root))
    raise NotShown


def _integrated(context: Context, stretches: list[_Stretch], domain: Span, is_cleared: bool) -> Term:
    """The continuous integral of w*(h - t). w is h's denominator if `is_cleared`, and otherwise 1."""
    outer = context.keeping(lambda premise: "eta" not in premise.free)
    cuts = [each.scores.upper for each in stretches[:-1]]
    pieces: list[Term] = []
    for (_, inverse), ends in zip(stretches, pairwise((domain.lower, *cuts, domain.upper)), strict=True):
        inside = outer.assuming(Span(*ends).formula("F"))
        plain = inside.simplify(inverse)
        weight = _positive(inside, plain.args[1]) if is_cleared and plain.op == "div" else ONE
        if (is_cleared and "F" not in weight.free) or not all(map(inside.shows, conditions(inverse))):
            raise NotShown
        whole, share = (_antiderivative(inside, each) for each in (weight * inverse, weight))
        piece = whole - _TARGET * share
        if pieces and not is_infinite(ends[0]):
            jump = tidy(outer, substitute(pieces[-1] - piece, {"F": ends[0]}))
            piece = piece if jump == ZERO else piece + jump
        pieces.append(piece)
    return _by_score(stretches, pieces)


def _positive(context: Context, term: Term) -> Term:
    signs = context.signs(term)
    if signs not in (POSITIVE, NEGATIVE):
        raise NotShown
    return term if signs == POSITIVE else -term


def _antiderivative(context: Context, body: Term) -> Term:
    prover = prover_of(context.session)
    prover.may_ask_sympy = True
    for candidate in islice(prover.antiderivatives(context, context.simplify(body), "F"), 4):
        needs = (*conditions(candidate), relation(derivative(candidate, "F"), "=", body))
        if all(map(context.shows, needs)):
            return tidy(context, candidate)
    raise NotShown


def _round_trip(
    tabulated: Tabulated, loss: Term, domain: Span, target: Term, first: Step
) -> Minimizer | None:
    session, bounds = tabulated.session, domain.formula("F")
    assume = [to_text(each) for each in (bounds, *tabulated.assumptions) if each != TRUE]
    try:
        setting = read_setting(session, to_text(loss), "balanced", assume, (-1, 1))
    except InputError:
        return None
    if setting.is_narrowed:  # the candidate is not defined for every score
        return None
    analysis = Analysis(session, setting)
    if not analysis.branches or not all(branch.attained for branch in analysis.branches):
        return None
    result = relation(F, "=", target)
    cases = all_of(*(implies(all_of(b.condition, b.members), result) for b in analysis.branches))
    known = (*is_a_probability(PRIOR), *analysis.task.assumptions)
    last = Step(
        "The round trip: every minimiser is the measure",
        result,
        judge(session, Claim(cases, known)),
    )
    restriction = [Prose("the score is restricted to ", bounds)] if bounds != TRUE else []
    restating = [first] if target != tabulated.formula else []
    return (
        Minimizer(analysis, {}, Design(restating, last, tabulated.formula, restriction))
        if is_established(last)
        else None
    )
