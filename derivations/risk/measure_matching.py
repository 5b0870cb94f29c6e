"""A minimiser in terms of the likelihood ratio, and the measure that it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..kernel import (
    ONE,
    TRUE,
    ZERO,
    Exhausted,
    Fact,
    NotShown,
    Span,
    Status,
    Term,
    all_of,
    any_of,
    call,
    cases,
    fresh_name,
    implies,
    log,
    num,
    order_preserved,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Context, Undetermined, context_of, increasing
from ..notation import to_text
from ..proving.claims import Claim, judge
from ..proving.steps import Step, is_established
from ..proving.verdict import Verdict
from ..report.page import Prose, Row
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.piece_tactics import tactic_for
from ..search.tidy import solved_for, tidy
from .analysis import Analysis
from .branches import Kind, piecewise
from .links import Derived
from .setting import ETA, POSTERIOR, PRIOR, PRIOR_OF_1, F, Setting, Y, is_a_probability

_RATIO = ETA * (1 - PRIOR) / (PRIOR * (1 - ETA))
_GAIN = ETA - PRIOR
_SIGN_WORDINGS = (
    (True, "the minimisers are exactly the scores with", "any score with the sign of l"),
    (False, "every minimiser has", "some scores with the sign of l"),
)


def _named(ratio: Term) -> dict[str, Term]:
    """The measures that can be written in the posterior and the prior alone."""
    return {
        "l": log(ratio),
        "f": (ratio - 1) / (ratio + 1),
        "d": _GAIN,
        "r": log(ETA / PRIOR),
        "finch": _GAIN / PRIOR,
        "rips": _GAIN / (1 - PRIOR),
        "Z": cases((_GAIN / (1 - PRIOR), relation(ETA, ">=", PRIOR)), (_GAIN / PRIOR, TRUE)),
    }


class Naming(NamedTuple):
    """Where `given` holds, every minimiser meets `equation`, whose letter is defined by `meaning`."""

    name: str | None = None
    in_ratio: Term | None = None  # the minimiser, or the equation for it, where the prior cancels
    steps: tuple[Step, ...] = ()
    equation: Term | None = None
    meaning: Term | None = None
    given: Term = TRUE
    growth: str = ""  # how the minimiser varies with the likelihood ratio, if that was proved

    @property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(each.free for each in (self.in_ratio, self.meaning) if each))


def likelihood_ratio(setting: Setting) -> Term:
    first, second = (Term("prob", (var("x"), relation(Y, "=", label))) for label in setting.labels)
    return first / second


def bayes_step(analysis: Analysis) -> Step:
    """That the letter for the likelihood ratio means what the other steps put for it."""
    letter, ratio = ratio_of(analysis), likelihood_ratio(analysis.setting)
    known = (
        any_of(*(relation(Y, "=", label) for label in analysis.setting.labels)),
        *is_a_probability(POSTERIOR),
    )
    claim = relation(ratio, "=", substitute(_RATIO, {"eta": POSTERIOR, "prior": PRIOR_OF_1}))
    shown = all_of(relation(letter, "=", ratio), relation(ratio, "=", _RATIO))
    return Step(
        "By Bayes' rule, the likelihood ratio is", shown, judge(analysis.session, Claim(claim, known))
    )


def ratio_of(analysis: Analysis) -> Term:
    """The variable for the likelihood ratio."""
    return var(fresh_name("lambda", analysis.task.names))


class _Namer:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.session, self.task = analysis, analysis.session, analysis.task
        self.ratio = ratio_of(analysis)
        odds = self.ratio * PRIOR
        self.posterior = {"eta": odds / (odds + 1 - PRIOR)}
        kept = (each for each in self.task.assumptions if "eta" not in each.free)
        self.known = (*kept, relation(self.ratio, ">", 0))

    @property
    def context(self) -> Context:
        self.session.renew()
        return context_of(self.session, self.known)

    def spelled_out(self, term: Term, meaning: Term | None = None) -> Term:
        term = substitute(term, {meaning.args[0].data: meaning.args[1]}) if meaning else term
        return substitute(term, {self.ratio.data: _RATIO})

    def step(
        self, reason: str, shown: Term, meaning: Term | None, given: Term, *, exactly: bool = False
    ) -> Step:
        """That every minimiser meets `shown`; and if `exactly`, that no other score does."""
        claim, known = self.spelled_out(shown, meaning), self.task.assumptions
        parts = [implies(all_of(b.condition, given, b.members), claim) for b in self.analysis.branches]
        if exactly:
            within = (given, self.task.bounds, claim)
            parts += (implies(all_of(b.condition, *within), b.members) for b in self.analysis.branches)
        notes = [Row("if", [given])] if given != TRUE else []
        reason = Prose("In terms of ", meaning, ", ", reason) if meaning else reason
        return Step(reason, shown, judge(self.session, Claim(all_of(*parts), known), quick=True), notes=notes)

    def meaning(self, letter: str) -> Term:
        return relation(var(letter), "=", _named(self.ratio)[letter])

    def rewriting(self, link: Derived | None) -> tuple[Term, Step] | None:
        """F = g(lambda) for a closed form, and otherwise lambda = g(F)."""
        analysis, context = self.analysis, self.context
        given = TRUE
        if analysis.kind == Kind.CLOSED:
            unique = [branch for branch in analysis.branches if branch.kind == Kind.CLOSED]
            given = all_of(
                *(
                    Term("!=", b.condition.args)
                    for b in analysis.branches
                    if b not in unique and b.condition.op == "="
                )
            )
            pairs = []
            for branch in unique:
                condition = solved_for(context, substitute(branch.condition, self.posterior), self.ratio.data)
                pairs.append(
                    (
                        tidy(context.assuming(condition), substitute(branch.members.args[1], self.posterior)),
                        condition,
                    )
                )
            equation = relation(F, "=", piecewise(pairs, complete=given == TRUE))
        elif link is not None:
            equation = relation(self.ratio, "=", tidy(context, substitute(_RATIO, {"eta": link.term})))
        else:
            return None
        if "prior" in equation.free:
            return None
        step = self.step("So the prior cancels, and every minimiser has", equation, None, given)
        return (equation, step) if is_established(step) else None

    def known_measures(self) -> Iterator[Naming]:
        """Each measure of which the minimiser seems to be a multiple."""
        analysis = self.analysis
        last = [branch for branch in analysis.branches if not branch.is_thin][-1]
        if analysis.kind != Kind.CLOSED or last.point is None:
            return
        self.session.renew()
        context = self.task.context(self.session).assuming(last.condition, relation(ETA, ">", PRIOR))
        for name, value in {**_named(_RATIO), "sign(l)": ONE}.items():
            factor = context.simplify(last.point / value)
            if factor.free.isdisjoint(("eta", "prior")) and factor != ZERO and name not in factor.free:
                letter = name.removeprefix("sign(").removesuffix(")")
                is_sign = letter != name
                scaled = _scaled(tidy(context, factor), call("sign", var(letter)) if is_sign else var(letter))
                given = relation(ETA, "!=", PRIOR) if is_sign else TRUE
                if letter not in self.task.names and (not is_sign or self.may_differ()):
                    equation, meaning = relation(F, "=", scaled), self.meaning(letter)
                    step = self.step("that is", equation, meaning, given)
                    if is_established(step):
                        yield Naming(to_text(scaled), None, (step,), equation, meaning, given)

    def growth(self, equation: Term) -> tuple[str, Step] | None:
        """That the right side grows with its variable. An inverse function grows if and only if it does."""
        is_explicit = equation.args[0] == F
        name, domain = (self.ratio.data, Span(ZERO)) if is_explicit else ("F", self._range())
        # Unlike lambda, lambda/(1 + lambda) has no pole where the posterior reaches 1.
        right = equation.args[1]
        function = right if is_explicit else tidy(self.context, right / (1 + right))
        known = tuple(each for each in self.known if self.ratio.data not in each.free)

        def by_slope(strictly: bool, context: Context, _goal: Term) -> Fact | None:
            with suppress(NotShown, Undetermined):
                outer = context.keeping(lambda premise: premise in context_of(self.session, known).premises)
                cuts = Landscape(outer, function, name, domain).pauses(outer)
                return increasing(
                    outer, function, name, domain, cuts, strictly, partial(tactic_for, name, None)
                )
            return None

        for strictly in (True, False)[: 1 + is_explicit]:
            claim = Claim(order_preserved(function, name, domain, strictly), known)
            word = "increasing" if strictly else "non-decreasing"
            step = Step(
                f"The relation is {word}",
                claim.statement,
                judge(self.session, claim, partial(by_slope, strictly), quick=True),
            )
            if is_established(step):
                return word, step
        return None

    def _range(self) -> Span:
        spans = {each.span for branch in self.analysis.branches for each in branch.attained}
        is_fixed = len(spans) == 1 and not any(end.free for span in spans for end in span[:2])
        return spans.pop() if is_fixed else self.task.domain

    def may_differ(self) -> bool:
        """Whether the assumptions let the posterior differ from the prior. If not, l has no sign to share."""
        self.session.renew()
        context = self.task.context(self.session).assuming(relation(ETA, "!=", PRIOR))
        return bool(prover_of(self.session).samples(context, _GAIN))

    def sign_only(self) -> Naming | None:
        if "l" in self.task.names or not self.may_differ():
            return None
        signs = relation(call("sign", F), "=", call("sign", var("l")))
        meaning, given = self.meaning("l"), relation(ETA, "!=", PRIOR)
        for exactly, reason, name in _SIGN_WORDINGS:
            if is_established(step := self.step(reason, signs, meaning, given, exactly=exactly)):
                return Naming(name, None, (step,), signs, meaning, given)
        return None


def _scaled(factor: Term, measure: Term) -> Term:
    if factor.op == "neg":
        return -_scaled(factor.args[0], measure)
    if factor.op == "num" and factor.data.q != 1:
        factor = num(factor.data.p) / num(factor.data.q)
    if factor.op == "div":
        return _scaled(factor.args[0], measure) / factor.args[1]
    return measure if factor == ONE else factor * measure


def naming_of(
    analysis: Analysis, link: Callable[[], Derived | None], confirmation: Callable[[], Verdict]
) -> Naming:
    """The inverse link and the verdict on confirmation are asked for only if they are needed."""
    naming = Naming()
    if analysis.solution is None or "prior" not in analysis.task.objective.free:
        return naming
    namer = _Namer(analysis)
    with suppress(NotShown, Exhausted):
        if rewriting := namer.rewriting(link() if analysis.kind == Kind.IMPLICIT else None):
            naming = Naming(None, rewriting[0], (rewriting[1],))
        named = next(namer.known_measures(), None) or (
            namer.sign_only() if analysis.kind == Kind.SET else None
        )
        if named:
            return named._replace(in_ratio=naming.in_ratio, steps=(*naming.steps, *named.steps))
        if confirmation().status == Status.PROVED:
            if naming.in_ratio and (growth := namer.growth(naming.in_ratio)):
                meaning = None if "l" in analysis.task.names else namer.meaning("l")
                name = f"a new measure, {growth[0]} in {'l' if meaning else 'the likelihood ratio'}"
                steps = (*naming.steps, growth[1])
                return Naming(name, naming.in_ratio, steps, meaning=meaning, growth=growth[0])
            return naming._replace(name="a new measure")
    return naming
