"""A risk that depends on the distribution through a few means only, and so is a problem about numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from ...errors import InputError
from ...kernel import (
    ONE,
    PROBABILITY_OPS,
    TRUE,
    ZERO,
    NotShown,
    Session,
    Status,
    Term,
    add,
    all_of,
    conjuncts,
    exp,
    is_infinite,
    log,
    negate,
    relation,
    rewrite,
    substitute,
    var,
)
from ...kernel.rules import Context, Undetermined, context_of, end_value
from ...proving.claims import judge
from ...proving.steps import Step, is_established
from ...report.page import Phrase, Prose, Row, listed
from ...search.factor_queries import combinations_for, summands_in
from ...search.family_forms import readable
from ...search.tidy import tidy
from ..branches import Branch, Kind, branches_of, piecewise, whole_set
from ..described import Case, only_if
from ..evaluation import crossing
from ..explanation import infimum_step, minimum_steps
from ..minimizer_pages import case_phrase
from ..task import Task, solve, split_domain
from .answer import Answer, Sample
from .setting import OutcomeSetting, Y, mean

_MEANS = {Y: "the mean", log(Y): "the geometric mean", 1 / Y: "the harmonic mean"}


class Split(NamedTuple):
    """The loss is `rest`, in y, plus each statistic of y times its factor in F. The statistic may be 1."""

    factors: dict[Term, Term]
    rest: Term

    @property
    def statistics(self) -> list[Term]:
        return [each for each in self.factors if each != ONE]


def split_of(context: Context, loss: Term) -> Split | None:
    """With as few statistics as grouping by y, or by F, gives."""
    parts = summands_in(context, loss, "F")
    rest = parts.pop(ONE, ZERO)
    if any("y" in each.free for each in parts):
        return None
    by_outcome: dict[Term, Term] = {}
    by_score: dict[Term, Term] = {}
    for part, coefficient in parts.items():
        summands = summands_in(context, coefficient, "y")
        for statistic, size in summands.items():
            by_outcome[statistic] = by_outcome.get(statistic, ZERO) + size * part
        lead = summands[max(summands, key=lambda each: ("y" in each.free, each.size))]
        lead = lead if context.entails(relation(lead, "!=", 0)) else ONE
        statistic = context.simplify(coefficient / lead)
        by_score[statistic] = by_score.get(statistic, ZERO) + lead * part
    factors = min(by_outcome, by_score, key=lambda each: len(each.keys() - {ONE}))
    return Split(
        {readable(context, key): readable(context, value) for key, value in factors.items()},
        readable(context, rest),
    )


class ByMoments(Answer):
    """Raises NotShown or Exhausted if the minimum is not found."""

    def __init__(self, session: Session, setting: OutcomeSetting, split: Split) -> None:
        self.session, self.setting, self.split = session, setting, split
        context = self._pointwise
        stems = (
            ["mu"] if len(split.statistics) == 1 else [f"mu_{n + 1}" for n in range(len(split.statistics))]
        )
        names = [context.fresh(each, setting.weighted, *setting.assumptions) for each in stems]
        self._letters = dict(zip(split.statistics, map(var, names), strict=True))
        self._means = {letter.data: mean(statistic) for statistic, letter in self._letters.items()}
        objective = add(*(f if s == ONE else f * self._letters[s] for s, f in split.factors.items()))
        self._rest = mean(split.rest) if "y" in split.rest.free else split.rest
        facts = list(dict.fromkeys(self._facts()))
        facts = [
            each for each in facts if each.op not in ("<=", ">=") or Term(each.op[0], each.args) not in facts
        ]
        self._task = task = Task(
            objective, "F", setting.domain, (*setting.on_parameters, *facts), min(names, default=None)
        )
        solution, regions, reason = solve(session, task)
        if solution is None:
            raise NotShown(reason)
        session.renew()
        self._branches = list(
            filter(self._occurs, branches := branches_of(task.context(session), solution, task.pivot))
        )
        self._steps = [*self._reduction(facts), *minimum_steps(session, task, solution, branches, regions)]
        if not all(map(_stands, self._steps)):
            raise NotShown("the minimisers that were found could not be confirmed")
        self.finite = [
            mean(setting.abbreviation),
            *self._means.values(),
            *[self._rest] * (self._rest.op == "expect"),
        ]
        kinds = {each.kind for each in self._branches}
        kinds = {Kind.IMPLICIT} if kinds == {Kind.CLOSED, Kind.IMPLICIT} else kinds
        self.kind = Kind.SET if Kind.SET in kinds else kinds.pop() if len(kinds) == 1 else Kind.MIXED
        self.cases = list(map(self._case, self._branches))
        self.expression = None if self.kind == Kind.UNATTAINED else self._meant(self._whole_set)
        if self.kind == Kind.CLOSED:
            point = piecewise([(each.point or ZERO, each.condition) for each in self._branches])
            self.expression, self.functional = self._meant(point), self._name(point)
        if len(branches) == 1 and self.kind == Kind.CLOSED:
            value = readable(task.context(session), substitute(objective, {"F": point}))
            if is_established(step := infimum_step(session, task, solution, branches[0], value)):
                self._steps.append(Step("The least value of that part", step._shown, step.verdict._judgement))
                self.bayes_risk = self._meant(value if self._rest == ZERO else self._rest + value)

    @property
    def _pointwise(self) -> Context:
        return context_of(self.session, self.setting.pointwise)

    @property
    def _whole_set(self) -> Term:
        return rewrite(whole_set(self._branches), lambda n: all_of(*conjuncts(n)) if n.op == "and" else n)

    def _meant(self, term: Term) -> Term:
        return substitute(term, self._means)

    def _facts(self) -> Iterator[Term]:
        """A mean keeps the bounds that its statistic has, and the assumptions say more."""
        context = self._pointwise
        for statistic, letter in self._letters.items():
            for bound in dict.fromkeys((ZERO, *self._limits(statistic))):
                yield from _comparison(context, statistic, bound, letter, bound)
        for (first, ours), (second, theirs) in permutations(self._letters.items(), 2):
            yield from (
                each for each in _comparison(context, first, second, ours, theirs) if each.op[0] == "<"
            )
        for assumption in self.setting.moments:
            with suppress(NotShown):
                yield rewrite(assumption, self._in_letters)

    def _limits(self, statistic: Term) -> Iterator[Term]:
        """What the statistic may be bounded by: its values at the ends of the range of y, and 1."""
        yield ONE
        with suppress(InputError):
            span, rest = split_domain(self.session, self.setting.pointwise, "y")
            for end, side in ((span.lower, 1), (span.upper, -1)):
                with suppress(NotShown, Undetermined):
                    context = context_of(self.session, rest)
                    if not is_infinite(value := end_value(context, statistic, "y", end, side)):
                        yield tidy(context, value)

    def _in_letters(self, node: Term) -> Term:
        if node.op not in PROBABILITY_OPS:
            return node
        if node.op == "variance":
            return self._in_letters(mean(node.args[0] ** 2)) - self._in_letters(mean(node.args[0])) ** 2
        known = {ONE: ONE, **self._letters}
        target, *vectors = (summands_in(self._pointwise, each, "y") for each in (node.args[0], *known))
        weights = combinations_for(self._pointwise, target, vectors) if node.op == "expect" else []
        if not weights:
            raise NotShown
        return self._pointwise.simplify(
            add(*(w * each for w, each in zip(weights, known.values(), strict=True)))
        )

    def _reduction(self, facts: Sequence[Term]) -> Iterator[Step]:
        setting, task = self.setting, self._task
        meanings = [relation(var(name), "=", value) for name, value in self._means.items()]
        notes = [Row("with", listed([relation(task.abbreviation, "=", task.objective), *meanings]))]

        def risk(loss: Term, part: Term) -> Term:
            return relation(mean(loss), "=", part if self._rest == ZERO else part + self._rest)

        claim = setting.claim(risk(setting.weighted, self._meant(task.objective)), *conjuncts(task.bounds))
        reason = "The risk depends on the distribution through these means only"
        yield Step(
            reason,
            risk(setting.abbreviation, task.abbreviation),
            judge(self.session, claim, quick=True),
            notes=notes,
        )
        if facts:
            claim = setting.claim(self._meant(all_of(*facts)))
            yield Step("The assumptions bound them", all_of(*facts), judge(self.session, claim))

    def _occurs(self, branch: Branch) -> bool:
        if branch.condition == TRUE:
            return True
        judgement = judge(self.session, self.setting.claim(negate(self._meant(branch.condition))))
        if judgement.status == Status.UNDECIDED:
            raise NotShown("it was not settled whether one of the cases can occur")
        return judgement.status == Status.REFUTED

    def _case(self, branch: Branch) -> Case:
        words: Phrase = case_phrase(Branch(TRUE, branch.best, branch.members, branch.places, branch.is_thin))
        words = [self._meant(each) if isinstance(each, Term) else each for each in words]
        return Case(self._meant(branch.members), branch.kind, words, self._meant(branch.condition))

    def _name(self, point: Term) -> str | None:
        """For a point that is a mean of some kind: one that gives y back if y is constant."""
        context, used = (
            self._pointwise,
            [s for s, letter in self._letters.items() if letter.data in point.free],
        )
        at_one_outcome = substitute(point, {letter.data: s for s, letter in self._letters.items()})
        if len(used) == 1 and context.shows(relation(at_one_outcome, "=", Y)):
            return _MEANS.get(used[0]) or Prose("the mean on the scale of ", used[0])
        if len(used) == 1:
            name = "the mean" if used == [Y] else Prose("the mean of ", used[0])
            letter = self._letters[used[0]]
            return Prose({letter: "", log(letter): "the log of "}.get(point, "a function of "), name)
        for top, weight in permutations(used, 2) if len(used) == 2 else ():
            share = self._letters[top] / self._letters[weight]
            for link, words in ((point, ""), (exp(point), "the log of ")):
                if context.entails(relation(weight, ">", 0)) and self._task.context(self.session).shows(
                    relation(link, "=", share)
                ):
                    subject = tidy(context, top / weight)
                    return Prose(
                        words,
                        "the mean",
                        *only_if(subject != Y, " of ", subject),
                        " under the weight ",
                        weight,
                    )
        return None

    def steps(self) -> list[Step]:
        return self._steps

    def at(self, sample: Sample) -> float:
        numbers = sample.numbers
        means = {name: numbers.letter(sample.averaged(each)) for name, each in self._means.items()}
        for branch in self._branches:
            if numbers.holds(substitute(branch.condition, means)):
                if branch.point is not None:
                    return numbers.rounded(substitute(branch.point, means))
                span, _, _, level = (branch.attained or branch.best)[0]
                low, high = (numbers.rounded(substitute(each, means)) for each in span[:2])
                if level is not None:
                    falls = relation(substitute(level, means), "<", 0)
                    return crossing(lambda at: numbers.holds(falls, F=at), low, high)[1]  # noqa: B023
                if len(branch.best) == 1 and is_infinite(span.lower):
                    return low
                raise InputError(
                    f"there is no minimiser at these values: the risk falls as F tends to {low:g}"
                )
        raise InputError("these values are too close to the border between two cases to tell which applies")


def _comparison(context: Context, left: Term, right: Term, ours: Term, theirs: Term) -> list[Term]:
    """How `ours` compares with `theirs`, as `left` does with `right` at every outcome."""
    holding = (op for op in (">", "<", ">=", "<=") if context.shows(relation(left, op, right)))
    return [relation(ours, op, theirs) for op in holding][:1]


def _stands(step: Step) -> bool:
    """Proved, provided only that its expectations are finite."""
    return step.status == Status.PROVED and all(each.op == "exists" for each in step.verdict._provided)
