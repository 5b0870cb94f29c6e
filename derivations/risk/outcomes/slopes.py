"""A loss that is convex in the score, or in a rising function of it: minimisers balance the mean slope."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from ...kernel import (
    HALF,
    ONE,
    TRUE,
    ZERO,
    NotShown,
    Point,
    Problem,
    Session,
    Span,
    Term,
    add,
    all_of,
    any_of,
    branches,
    cases,
    conjuncts,
    derivative,
    diff,
    implies,
    indicator,
    mul,
    negate,
    num,
    relation,
    rules,
    substitute,
    var,
)
from ...kernel.rules import Context, Elicited, Undetermined, context_of
from ...proving.claims import Claim, judge
from ...proving.steps import Step, is_established
from ...report.page import Phrase, Prose, Row, listed
from ...search.comparisons import DEPTH
from ...search.decision import prover_of
from ...search.family_forms import readable
from ...search.minimum_search import Landscape
from ...search.roots import roots
from ...search.sampling import Values, approximate, as_rational, truth
from ...search.tidy import tidy
from ..branches import Kind
from ..described import Case, only_if
from ..evaluation import crossing
from ..slopes import sympy_derivative
from ..verdicts import refuted_among
from .answer import Answer, Sample
from .setting import F, OutcomeSetting, Y, averaged, mean

_OUTCOMES = [
    num(n, d) for n, d in ((0, 1), (1, 1), (2, 1), (10, 1), (1, 4), (3, 4), (-1, 1), (-10, 1), (1000, 1))
]
_SHARE = 0.3


def _factors(term: Term, is_kept: Callable[[Term], bool]) -> Term:
    """Some of the factors above and below the line."""
    term = term.args[0] if term.op == "neg" else term
    sides = term.args if term.op == "div" else (term, ONE)
    above, below = (mul(*filter(is_kept, side.args if side.op == "mul" else (side,))) for side in sides)
    return above if below == ONE else above / below


def _scales(context: Context, loss: Term, landscape: Landscape, cuts: list[Term]) -> Iterator[Term]:
    """1; the part of the slope that is free of y, as a link such as exp(F) leaves it; and that of log(F)."""
    yield ONE
    inside = context.assuming(
        Span(cuts[-1] if cuts else landscape.domain.lower, landscape.domain.upper).formula("F")
    )
    neat = tidy(inside, inside.simplify(derivative(inside.simplify(loss), "F")))
    scale = _factors(neat, lambda each: "F" in each.free and "y" not in each.free)
    on_the_log_scale = [1 / F] if landscape.domain[:3:2] == (ZERO, False) else []
    yield from (each for each in dict.fromkeys((scale, *on_the_log_scale)) if each != ONE)


def _elicited(session: Session, setting: OutcomeSetting) -> Elicited:
    context, loss = context_of(session, setting.pointwise), setting.weighted
    tactic = prover_of(session).at(DEPTH)
    for around in dict.fromkeys((setting.domain, Span())):
        with suppress(NotShown, Undetermined):
            landscape = Landscape(context, loss, "F", around)
            cuts = landscape.kinks(context)
            if not cuts:  # where the loss is flattest, as (y - F)**4 is at y
                bend = derivative(derivative(loss, "F"), "F")
                flat = (
                    at
                    for at in roots(context, bend, "F")
                    if context.shows(relation(substitute(bend, {"F": at}), "=", 0))
                )
                cuts = landscape.comparer.ordered(context, around, list(flat))
            for scale in _scales(context, loss, landscape, cuts):
                with suppress(NotShown, Undetermined), session.share(_SHARE):
                    return rules.elicited(
                        context, loss, ("F", "y"), setting.domain, around, cuts, scale, tactic
                    )
    raise NotShown(
        "the loss was not shown to be convex in F, or in a function of it, and to have a minimiser"
    )


class BySlopes(Answer):
    """Raises NotShown or Exhausted if the minimum is not found."""

    expression: Term

    def __init__(self, session: Session, setting: OutcomeSetting) -> None:
        self.session, self.setting = session, setting
        session.renew()
        self._found = found = _elicited(session, setting)
        self.kind = Kind.IMPLICIT if found.is_unique else Kind.SET
        self.remarks = [
            Row("since", ["the risk's slope, which is the mean of the loss's, changes sign there"])
        ]
        self.remarks += [] if found.is_unique else [self._several()]
        session.renew()
        self.expression = self._named() or self._condition(self._neat(found.left), self._neat(found.right))
        self.cases, self.finite = (
            [Case(self.expression, self.kind, [self.expression])],
            [mean(setting.abbreviation)],
        )

    @property
    def _context(self) -> Context:
        return context_of(self.session, self.setting.pointwise)

    def _neat(self, level: Term) -> Term:
        context = self._context.assuming(self.setting.domain.formula("F"))
        pairs: list[tuple[Term, Term]] = []
        rest = context
        for value, given in branches(level) if level.op == "cases" else [(level, TRUE)]:
            if pairs and rest.assuming(given).shows(relation(pairs[-1][0], "=", value)):
                pairs[-1] = pairs[-1][0], given
            else:
                pairs.append((readable(rest.assuming(given), value), given))
            rest = rest.assuming(negate(given))
        if len(pairs) > 1:
            return cases(*pairs)
        neat, other = pairs[0][0], sympy_derivative(self._found.loss, "F")
        return (
            other if other and other.size < neat.size and context.shows(relation(other, "=", neat)) else neat
        )

    def _at_the_ends(self, first: Term, second: Term) -> Term:
        lower, upper, has_lower, has_upper = self.setting.domain
        return all_of(
            any_of(*[relation(F, "=", lower)] * has_lower, first),
            any_of(second, *[relation(F, "=", upper)] * has_upper),
        )

    def _condition(self, left: Term, right: Term) -> Term:
        if left == right and not any(self.setting.domain[2:]):
            return relation(mean(left), "=", 0)
        return self._at_the_ends(relation(mean(left), "<=", 0), relation(0, "<=", mean(right)))

    def _named(self) -> Term | None:
        """A level that is w*(1[c < F] - tau) gives a quantile of c, and that times |F - c| an expectile.

        For a quantile, returns the usual form of the condition.
        """
        if len(self._found.slopes) != 2:
            return None
        context, ((span, below), (_, above)) = self._context, self._found.slopes
        cut = tidy(context, span.upper)
        for word, size in (("quantile", ONE), ("expectile", F - cut)):
            down, up = (context.simplify(each / size) for each in (-below if size == ONE else below, above))
            share, weight = tidy(context, context.simplify(down / (down + up))), tidy(context, down + up)
            if "F" in down.free | up.free or "y" in share.free or not context.shows(relation(weight, ">", 0)):
                continue
            weight = _without_constants(context, weight)
            name = (
                Prose("the ", share, f"-{word}")
                if share.op in ("var", "num")
                else Prose(f"the {word} at ", share)
            )
            if context.constant(share - HALF) == 0:
                name = Prose("the median" if word == "quantile" else "the mean")
            of, under = only_if(cut != Y, " of ", cut), only_if(weight != ONE, " under the weight ", weight)
            self.functional = None if any(self.setting.domain[2:]) else Prose(name, *of, *under)
            if word == "quantile":
                return self._quantile(cut, share, weight)
        return None

    def _quantile(self, cut: Term, share: Term, weight: Term) -> Term:
        events = [relation(cut, op, F) for op in ("<", "<=")]
        if weight == ONE:
            before, upto = (Term("prob", (each, TRUE)) for each in events)
        else:
            before, upto = (mean(weight * indicator(each)) / mean(weight) for each in events)
        return self._at_the_ends(relation(before, "<=", share), relation(share, "<=", upto))

    def _several(self) -> Row:
        """The kernel's refutation that, on two outcomes, no two scores meet the condition."""
        context, setting = self._context, self.setting
        names = [
            context.fresh(each, setting.weighted, *setting.assumptions)
            for each in ("y_1", "y_2", "p", "F_1", "F_2")
        ]
        first, second, share, *scores = map(var, names)

        def on_two(formula: Term) -> Term:
            return averaged(formula, (first, second), (share, 1 - share))

        is_best = all_of(
            setting.domain.formula("F"), on_two(self._condition(self._found.left, self._found.right))
        )
        known = [substitute(each, {"y": at}) for each in setting.pointwise for at in (first, second)]
        known += (*map(on_two, setting.moments), relation(0, "<", share), relation(share, "<", 1))
        both = all_of(*(substitute(is_best, {"F": each}) for each in scores))
        claim = Claim(implies(both, relation(scores[0], "=", scores[1])), tuple(known))

        def points(_problem: Problem) -> Iterator[Point]:
            parameters = context_of(self.session, setting.on_parameters)
            for values in prover_of(self.session).samples(
                parameters, add(*map(var, sorted(setting.parameters)))
            )[:4]:
                yield from (
                    Point({**values, **dict(zip(names, each, strict=True))}) for each in self._ties(values)
                )

        judgement = refuted_among(self.session, claim, points)
        if judgement is None or judgement.ruling is None:
            raise NotShown("the minimisers were found, but not whether there can be several")
        at = {name: tidy(context, value) for name, value in judgement.ruling.point.values.items()}
        given = [relation(var(name), "=", at[name]) for name in sorted(setting.parameters)]
        outcomes: Phrase = [
            Y,
            " is ",
            at[names[0]],
            " with probability ",
            at[names[2]],
            " and else ",
            at[names[1]],
        ]
        words: Phrase = [
            at[names[3]],
            " and ",
            at[names[4]],
            " both are, if ",
            *listed([*given, Prose(*outcomes)]),
        ]
        return Row("several", words)

    def _ties(self, values: Values) -> Iterator[tuple[Term, ...]]:
        """Two outcomes, a probability that balances their levels at one score, and a second score."""
        session, found = self.session, self._found
        allowed = [
            y for y in _OUTCOMES if truth(session, all_of(*self.setting.pointwise), {**values, "y": y})
        ]
        for outcomes in combinations(allowed, 2):
            cuts = (
                approximate(session, each.span.upper, {**values, "y": y})
                for each in found.slopes[:-1]
                for y in outcomes
            )
            marks = sorted({each for each in map(as_rational, cuts) if each is not None})
            for low, high in pairwise((marks[0] - 3, *marks, marks[-1] + 3) if marks else ()):
                scores = num((2 * low + high) / 3), num((low + 2 * high) / 3)
                ours, theirs = (substitute(found.right, {**values, "y": y, "F": scores[0]}) for y in outcomes)
                yield (
                    *outcomes,
                    HALF if truth(session, relation(ours, "=", theirs), {}) else theirs / (theirs - ours),
                    *scores,
                )

    def steps(self) -> list[Step]:
        context, found, steps = self._context, self._found, []
        for span, level in found.slopes:
            self.session.renew()
            within = Span(tidy(context, span.lower), tidy(context, span.upper)).formula("F")
            level = tidy(context.assuming(within), level)
            slope = relation(diff(found.loss, "F"), "=", level if found.scale == ONE else found.scale * level)
            formula = all_of(slope, relation(diff(level, "F"), ">=", 0))
            judgement = judge(
                self.session, Claim(formula, (*self.setting.pointwise, *conjuncts(within))), quick=True
            )
            reason = "The slope" if found.scale == ONE else Prose("Over ", found.scale, ", the slope")
            notes = [Row("if", [within])] * (within != TRUE)
            shown = slope.with_args((diff(self.setting.abbreviation, "F"), slope.args[1]))
            steps.append(Step(Prose(reason, " never falls"), shown, judgement, notes=notes))
        if found.left != found.right:
            formula = relation(self._neat(found.left), "<=", self._neat(found.right))
            known = (*self.setting.pointwise, *conjuncts(self.setting.domain.formula("F")))
            steps.append(
                Step(
                    "Nor does it drop at a kink",
                    formula,
                    judge(self.session, Claim(formula, known), quick=True),
                )
            )
        return list(filter(is_established, steps))

    def at(self, sample: Sample) -> float:
        """Of several minimisers, the middle one."""
        numbers, domain = sample.numbers, self.setting.domain
        ends = numbers.rounded(domain.lower), numbers.rounded(domain.upper)
        falls = relation(sample.averaged(mean(self._found.right)), "<", 0)
        below, least = crossing(lambda at: numbers.holds(falls, F=at), *ends)
        least = below if below == ends[0] and domain.has_lower else least
        if self._found.is_unique:
            return least
        stays = relation(sample.averaged(mean(self._found.left)), "<=", 0)
        greatest, beyond = crossing(lambda at: numbers.holds(stays, F=at), below, ends[1])
        greatest = beyond if beyond == ends[1] and domain.has_upper else greatest
        if greatest < least:  # the one minimiser lies between two floats
            outcomes = (numbers.rounded(each) for each in sample.values)
            return next((each for each in outcomes if each in (greatest, least)), least)
        return least / 2 + greatest / 2


def _without_constants(context: Context, weight: Term) -> Term:
    """A positive weight, less its factors that are free of y."""
    plain = _factors(weight, lambda each: "y" in each.free)
    return plain if context.shows(relation(plain, ">", 0)) else weight
