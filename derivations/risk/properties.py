"""Convexity, calibration and confirmation: each a claim that the kernel composes and then judges."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice

from flint import fmpq

from ..kernel import (
    HALF,
    TRUE,
    Fact,
    NotShown,
    Point,
    Problem,
    Session,
    Span,
    Status,
    Term,
    all_of,
    implies,
    num,
    relation,
    rules,
    substitute,
    var,
)
from ..kernel.rules import (
    Context,
    Solution,
    Tactic,
    Undetermined,
    chord_inequality,
    chord_variables,
    convex,
    has_minimizer,
    instance,
    minimizers_lie,
    need,
    other_signs_do_worse,
)
from ..proving.claims import Claim, Judgement, judge
from ..proving.verdict import Verdict
from ..report.page import Prose, in_words, listed_values
from ..search.comparisons import DEPTH
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.sampling import approximate, as_rational
from .analysis import Analysis
from .setting import ETA, PRIOR, F, Y, is_a_probability
from .task import about
from .verdicts import PartVerdict, Properties, refuted_among

_SIGNS = ((1, ">"), (0, "="), (-1, "<"))


def _by_parts(
    session: Session,
    solution: Solution,
    failures: dict[Term, str],
    assumptions: tuple[Term, ...],
    tactic: Tactic | None = None,
) -> Verdict:
    """The parts in turn, so that the first to fail is named; and then all of them as one claim."""
    parts = [part for part in failures if part != TRUE]
    judgement = Judgement(Claim(all_of(*parts), assumptions))
    for part in parts:
        each = judge(session, Claim(part, assumptions), tactic)
        if each.ruling and each.ruling.failed:
            return PartVerdict(each, failures)
        judgement = judgement if each.ruling else Judgement(judgement.claim, reason=each.reason)
    if not judgement.reason:
        judgement = judge(session, judgement.claim, tactic)
    ruling = judgement.ruling
    # The kernel has shown a solution's ends to be defined, but not a valley's level at 0.
    may_be_undefined = any(each.level for part in solution.parts for each in part.best)
    if ruling and (
        (ruling.provided and may_be_undefined) or (ruling.status == Status.REFUTED and not ruling.failed)
    ):
        judgement = Judgement(judgement.claim, reason="the sign of a minimiser was not settled everywhere")
    return PartVerdict(judgement, failures)


def _unsolved(analysis: Analysis, threshold: Term, reason: str) -> Verdict:
    claim = Claim(
        implies(relation(ETA, ">", threshold), relation(var("F"), ">", 0)), analysis.task.assumptions
    )
    return Verdict(Judgement(claim, reason=f"the minimisers are not known: {reason}"))


def _when(condition: Term, formula: Term) -> Term:
    return TRUE if formula == TRUE else implies(condition, formula)


def calibrated(analysis: Analysis) -> Verdict:
    solution, _, reason = analysis.unweighted
    if solution is None:
        return _unsolved(analysis, HALF, reason)
    failures: dict[Term, str] = {
        _when(relation(ETA, op, HALF), other_signs_do_worse(solution, sign)): (
            Prose(
                "for ",
                relation(ETA, op, HALF),
                ", scores ",
                relation(F, "<=" if sign > 0 else ">=", 0),
                " come as near the infimum as any",
            )
        )
        for sign, op in _SIGNS[::2]
    }
    return _by_parts(analysis.session, solution, failures, analysis.plain.assumptions)


def confirmation_measure(analysis: Analysis) -> Verdict:
    solution = analysis.solution
    if solution is None:
        return _unsolved(analysis, PRIOR, analysis.reason)
    failures = {has_minimizer(solution): "there is not always a minimiser"}
    for sign, op in (*_SIGNS[::2], _SIGNS[1]):
        wanted = {1: "positive", -1: "negative", 0: "0"}[sign]
        part = _when(relation(ETA, op, PRIOR), minimizers_lie(solution, sign))
        failures[part] = Prose("for ", relation(ETA, op, PRIOR), f", not every minimiser is {wanted}")
    known = (*analysis.task.assumptions, *is_a_probability(PRIOR), *analysis.setting.assumptions)
    tactic = partial(_without_the_weight, analysis) if analysis.is_by_reweighting else None
    return _by_parts(
        analysis.session, solution, failures, about(known, {*solution.objective.free, "prior"}), tactic
    )


def _without_the_weight(analysis: Analysis, context: Context, goal: Term) -> Fact | None:
    """The balanced weight moves the posterior `prior` to 1/2, so the unweighted minimisers' signs decide."""
    prover, solution = prover_of(context.session), analysis.unweighted.solution
    with suppress(NotShown):
        if goal.op == "and":
            return rules.by_logic(context, goal, partial(_without_the_weight, analysis))
        for sign, op in _SIGNS if solution and goal.op == "implies" else ():
            if solution and goal.args[0] == relation(ETA, op, PRIOR):
                plain = analysis.plain.context(context.session).assuming(relation(ETA, op, HALF))
                fact = need(plain, minimizers_lie(solution, sign), prover.at(DEPTH))
                moved = {"eta": analysis.moved_posterior[0]}
                found = instance(context.assuming(goal.args[0]), fact, moved, prover.at(1))
                return rules.by_logic(context, goal, lambda _context, _goal: found)  # noqa: B023
    return prover.search(context, goal, 0)


def is_convex(analysis: Analysis) -> Verdict:
    session, setting = analysis.session, analysis.setting
    chords = {chord_inequality(loss, "F", setting.domain): loss for loss in setting.losses}
    failures = {
        chord: Prose("for ", relation(Y, "=", label), " a chord lies below the loss")
        for chord, label in zip(chords, setting.labels, strict=False)
    }
    names = setting.loss.free.union(*(each.free for each in (*setting.losses, analysis.task.bounds)))
    ranges = (*is_a_probability(PRIOR), *(each for each in setting.assumptions if "eta" not in each.free))
    claim = Claim(all_of(*chords), about(ranges, names - {"F", "y"}))
    refuted = refuted_among(session, claim, partial(_dents, chords, setting.domain))
    judgement = refuted or judge(session, claim, partial(_by_curvature, analysis, chords))
    return PartVerdict(
        judgement, failures, partial(_chord, chord_variables(setting.losses[0], "F", setting.domain))
    )


def _chord(names: tuple[str, ...], values: Mapping[str, str]) -> str:
    """`names` are the chord's ends and the share of one of them, which a reader has not met."""
    if not values.keys() >= set(names):
        return listed_values(values)
    ends = [listed_values({"F": values[name]}) for name in names[:2]]
    others = listed_values({name: value for name, value in values.items() if name not in names})
    return Prose("the ends ", *in_words(ends), *([" with ", others] if others else []))


def _by_curvature(analysis: Analysis, chords: dict[Term, Term], context: Context, goal: Term) -> Fact | None:
    with suppress(NotShown, Undetermined):
        if goal.op == "and":
            return rules.by_logic(context, goal, partial(_by_curvature, analysis, chords))
        if goal in chords:
            loss, domain = chords[goal], analysis.setting.domain
            outer = context.keeping(
                lambda premise: premise.free <= loss.free | analysis.task.bounds.free - {"F"}
            )
            cuts = Landscape(outer, loss, "F", domain).kinks(outer)
            return convex(outer, loss, "F", domain, cuts, analysis.task.tactic)
    return None


def _dents(chords: dict[Term, Term], domain: Span, problem: Problem) -> Iterator[Point]:
    for loss in chords.values():
        yield from islice(_dents_of(problem, loss, chord_variables(loss, "F", domain)), 8)


def _dents_of(problem: Problem, loss: Term, ends: tuple[str, ...]) -> Iterator[Point]:
    """Pairs of scores at whose midpoint the loss seems to lie above the chord."""
    session = problem.session
    for parameters in prover_of(session).samples(problem.context, substitute(loss, {"F": num(0)}))[:3]:
        for step in (fmpq(1), fmpq(1, 8), fmpq(8)):
            heights = {
                n: as_rational(approximate(session, loss, {**parameters, "F": num(n * step)}))
                for n in range(-12, 13)
            }
            for n in sorted(range(-11, 12), key=abs):
                before, here, after = (heights[n + shift] for shift in (-1, 0, 1))
                if before is None or here is None or after is None:
                    continue
                if 2 * here - before - after > fmpq(1, 10**25):
                    values = (num((n - 1) * step), num((n + 1) * step), HALF)
                    yield Point({**parameters, **dict(zip(ends, values, strict=True))})


def properties_of(analysis: Analysis) -> Properties:
    deciders = {"convex": is_convex, "calibrated": calibrated, "confirmation_measure": confirmation_measure}
    return Properties(
        analysis.session, {name: partial(decide, analysis) for name, decide in deciders.items()}
    )
