"""The minimum for every number of classes at once, where the risk has one term for each class."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, product

from ...errors import InputError
from ...kernel import (
    FALSE,
    HALF,
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    ZERO,
    Exhausted,
    Fact,
    NotShown,
    Point,
    Session,
    Term,
    all_of,
    any_of,
    conditions,
    derivative,
    diff,
    is_infinite,
    num,
    relation,
    rules,
    substitute,
    var,
)
from ...kernel.rules import Contender, Context, Lemma, Role, context_of, need
from ...proving.claims import Claim, Judgement
from ...proving.steps import Step, is_established
from ...report.page import Phrase, Prose, Row, listed
from ...search.families import sizes_of_sums
from ...search.family_forms import readable, with_letters, with_readable_scores, with_readable_value
from ...search.family_minimum import FamilySearch, Leader, Scalar
from ...search.family_tactics import comparing_entries, family_tactic
from ...search.separation import normalized
from ...search.tidy import tidy
from ..branches import Branch, Kind, branches_of, piecewise
from ..described import Case, only_if
from ..evaluation import crossing, halfway
from ..explanation import minimum_steps
from ..judgements import proved_by
from ..task import Task
from .answer import RISK, Answer
from .instances import Evaluation, Instance, inner_scores, trial_instances
from .setting import POSTERIORS, PRIORS, SCORES, ClassSetting

_TRIAL_ENTRIES = (HALF, MINUS_ONE, TWO, num(1, 100), num(-100), num(100))


class Separable(Answer):
    """Raises NotShown or Exhausted if the minimum is not found."""

    is_for_any_size = True

    def __init__(self, session: Session, setting: ClassSetting) -> None:
        super().__init__(session, setting)
        session.renew()
        index = self._index = setting.index
        self._share, top = setting.share(var(index.name)), setting.letter("m")
        leaders = [
            Leader(
                top,
                key,
                (*setting.is_a_class(top), index.every(relation(self._share, op, setting.share(top)))),
            )
            for key, op in ((self._share, "<="), (-self._share, ">="))
        ]
        context = context_of(session, setting.premises())
        search = FamilySearch(context, setting.program, index, self._share, index.entry(POSTERIORS), leaders)
        self._optimum, scalar = search.run()
        self._form = self._optimum.form
        self._leader = next((each for each in leaders if each.premises[-1] in self._optimum.premises), None)
        self._is_free = self._form.gauge is not None and setting.total is None
        self._conclusions: list[Step] = []
        session.renew()
        self._optimum = with_readable_scores(self._context, self._optimum)
        self.scores = self._optimum.scores
        branches = self._branches(scalar) if scalar else []
        self._has_ties = any(each.kind != Kind.CLOSED for each in branches)
        self.cases = [self._at_one_point(branches)] if self.scores else self._without_a_point(branches)

    @property
    def premises(self) -> tuple[Term, ...]:
        return self._leader.premises if self._leader else ()

    @property
    def _context(self) -> Context:
        return context_of(self.session, (*self.setting.premises(), *self.premises))

    def _neat(self, term: Term) -> Term:
        """A formula in one entry, as it is within the span."""
        inside = self._index.within(self._context).assuming(self._form.span.formula(self._form.name))
        return readable(inside, term)

    @property
    def _entry(self) -> Term:
        return self._index.entry(SCORES)

    def _branches(self, scalar: Scalar) -> list[Branch]:
        """The cases for one entry, which the kernel confirms, with the entries back in place of letters."""
        solution = scalar.solution
        values = {name: with_letters(self._context, value) for name, value in scalar.values.items()}
        task = Task(solution.objective, solution.name, scalar.domain, solution.premises, scalar.pivot, "g")
        branches = branches_of(task.context(self.session), solution, scalar.pivot)
        steps = minimum_steps(self.session, task, solution, branches)
        if not all(map(is_established, steps)):
            raise NotShown
        meanings = [relation(task.abbreviation, "=", solution.objective)]
        meanings += (relation(var(name), "=", value) for name, value in values.items())
        self._conclusions = [
            Step(
                each.reason,
                each._shown,
                each.verdict._judgement,
                notes=[Row("with", listed(meanings))] * (not place),
            )
            for place, each in enumerate(steps)
        ]
        self._letters = {**values, solution.name: self._entry}
        return branches

    def _at_one_point(self, branches: list[Branch]) -> Case:
        """At a tie, other scores may do as well."""
        if self.scores is None or any(each.kind != Kind.CLOSED and not each.is_thin for each in branches):
            raise NotShown("a minimiser was found, but not whether there are others")
        self.kind = Kind.SET if self._is_free else Kind.CLOSED
        amount, gauge = self.setting.letter("c"), self._form.gauge
        members = relation(
            self._entry, "=", gauge.moved(self.scores, amount) if gauge and self._is_free else self.scores
        )
        words: Phrase = [members]
        if gauge and self._is_free:
            words = [members, ", for any ", amount if gauge.is_shift else relation(amount, ">", 0)]
        if self._leader:
            extreme = "greatest" if self._leader.key == self._share else "least"
            there = relation(var(self._index.name), "=", self._leader.label)
            words = [*words, ", where ", self._share, f" is {extreme} at ", there]
        return Case(
            members,
            self.kind,
            [*words, *["; at a tie there may be others"] * self._has_ties],
            is_whole=not self._has_ties,
        )

    def _without_a_point(self, branches: list[Branch]) -> list[Case]:
        form = self._form
        if (level := self._optimum.level) is not None:
            self.kind = Kind.SET if self._is_free else Kind.IMPLICIT
            entry = (
                normalized(form.gauge, self._index, form.measure, self._entry, form.name)
                if form.gauge
                else self._entry
            )
            level, common = self._neat(level), self.setting.letter("mu")
            words: Phrase = ["the scores at which ", level if form.gauge else form.at(level, entry)]
            words = [*words, " is the same for all ", var(self._index.name)]
            words += [", where ", relation(var(form.name), "=", entry)] if form.gauge else []
            members = relation(form.at(level, entry), "=", common)
            if self._optimum.is_clipped:
                is_free, rests = (relation(entry, op, form.span.lower) for op in ">=")
                words = [*words, " with ", is_free, ", and no less for the others"]
                members = any_of(members, all_of(rests, relation(members.args[0], ">=", common)))
            return [Case(members, self.kind, words)]
        kinds = {each.kind for each in branches if not each.is_thin} or {each.kind for each in branches}
        kinds = {Kind.IMPLICIT} if kinds == {Kind.CLOSED, Kind.IMPLICIT} else kinds
        self.kind = kinds.pop() if len(kinds) == 1 else Kind.MIXED
        if self.kind == Kind.CLOSED and all(each.point for each in branches):
            within = self._index.within(self._context)
            pairs = [(tidy(within, each.point or ZERO), each.condition) for each in branches]
            self.scores = substitute(piecewise(pairs), self._letters)
        return list(map(self._case_of, branches))

    def _case_of(self, branch: Branch) -> Case:
        members, condition = (substitute(each, self._letters) for each in (branch.members, branch.condition))
        ends = listed([substitute(each.span.lower, self._letters) for each in branch.best], " or ")
        words: Phrase = ["every ", self._entry] if members == TRUE else [members]
        if not branch.attained:
            words = ["none: the infimum is approached as ", self._entry, " tends to ", *ends]
        return Case(members, branch.kind, words, condition)

    @cached_property
    def bayes_risk(self) -> Term | None:
        self.session.renew()
        with suppress(Exhausted, NotShown):
            self._optimum = with_readable_value(self._context, self._optimum)
        return self._optimum.value

    def completed(self, instance: Instance) -> Instance:
        if not self._leader:
            return instance
        top = Evaluation(instance).greatest(self._leader.key, self._index.name, instance.size)
        return instance.having({self._leader.label.data: num(top)})

    def _witnesses(self, claim: Claim) -> Iterator[Point]:
        """The claims hold for every K from the setting's on, so the least one serves."""
        form, setting = self._form, self.setting
        sizes = (setting.size,) if setting.size else (2, 3, 4, 5, 10)
        for instance in islice(trial_instances(self.session, setting, sizes, PRIORS), 3):
            instance = self.completed(instance)
            names = all_of(claim.statement, *claim.assumptions).free - {"K", form.name, *instance.numbers}
            instance = instance.having(dict.fromkeys(names, ONE))
            options = [inner_scores(setting, instance)]
            if form.gauge:
                moved = normalized(form.gauge, self._index, form.measure, ONE, form.name)
                labels = map(num, range(1, instance.size + 1))
                options.append([instance.point.closed(self._index.at(moved, each)) for each in labels])
            lower, upper = (instance.point.closed(each) for each in form.span[:2])
            entries = [
                *[(lower + upper) / 2] * (not is_infinite(lower) and not is_infinite(upper)),
                *_TRIAL_ENTRIES,
            ]
            for entry, scores in product(entries, options):
                yield instance.having({form.name: entry}, scores).point

    def _step(self, reason: str, shown: Term, fact: Fact, *notes: Row) -> Step:
        claim = Claim(fact.statement, fact.premises)
        judgement = proved_by(self.session, claim, lambda _context, _goal: fact, self._witnesses(claim))
        return Step(reason, shown, judgement, notes=notes)

    def steps(self) -> list[Step]:
        optimum, value = self._optimum, self.bayes_risk
        self.session.renew()
        steps = list(map(self._lemma_step, optimum.reduction.lemmas))
        steps += (*self._conclusions, *map(self._lemma_step, optimum.lemmas))
        if value is not None:
            fact = rules.above_infimum(self._context.assuming(*self.setting.constraints), self._optimum)
            steps.append(self._step("So no allowed scores do better", relation(RISK, ">=", value), fact))
        return [each for each in steps if each.verdict._judgement.ruling]

    def _lemma_step(self, lemma: Lemma) -> Step:
        form, (role, fact), index = self._form, lemma, self._index
        position, gauge = var(form.name), form.gauge
        measures = relation(index.total(form.at(form.measure, self._entry)), "=", form.total or ZERO)
        if role == Role.INVARIANCE and gauge:
            moved = RISK.with_args([gauge.moved(var("F"), self.setting.letter("c"))])
            reason = f"A common {'shift' if gauge.is_shift else 'positive factor'} changes nothing"
            return self._step(reason, relation(moved, "=", RISK), fact)
        if role == Role.SEPARATION:
            total = index.total(form.at(self._neat(form.term), self._entry))
            total = total if form.constant == ZERO else readable(self._context, form.constant) + total
            given = [Row("if", [self._sum_of(form.at(form.measure, self._entry), measures.args[1])])] * bool(
                gauge
            )
            return self._step(
                "The risk has one term for each class", relation(RISK, "=", total), fact, *given
            )
        if role == Role.RISING:
            measured = only_if(form.measure != position, ", over that of ", self._neat(form.measure), ",")
            reason = Prose(
                "With ", position, " for ", self._entry, ", the slope of a term", *measured, " rises"
            )
            hence = Row(
                "hence", ["the least risk is where it is the same for all classes that are free to move"]
            )
            notes = [hence] * (self._optimum.level is not None)
            return self._step(reason, relation(diff(self._level, form.name), ">", 0), fact, *notes)
        point = self._optimum.point or ZERO
        at = Row("at", [relation(position, "=", point if "cases" in point.ops else self._neat(point))])
        if role == Role.STATIONARY:
            shown = relation(self._level, "=", readable(self._context, fact.statement.args[1]))
            return self._step("Here it is the same for all classes", shown, fact, at)
        if role == Role.LEAST:
            shown = relation(position, "=", self._optimum.point or ZERO)
            return self._step("For each class, this score is among the best", shown, fact)
        return self._step(
            "These scores meet the constraint", self._sum_of(form.measure, measures.args[1]), fact, at
        )

    def _sum_of(self, term: Term, total: Term) -> Term:
        return relation(self._index.total(readable(self._index.within(self._context), term)), "=", total)

    @cached_property
    def _level(self) -> Term:
        form = self._form
        return self._neat(derivative(self._neat(form.term), form.name) / derivative(form.measure, form.name))

    def at(self, instance: Instance) -> list[float]:
        instance = self.completed(instance)
        evaluation, name = Evaluation(instance), self._index.name
        each_class = [partial(evaluation.at_class, name, label) for label in range(1, instance.size + 1)]
        if self._optimum.scores is not None:
            return [evaluation.rounded(plain(self._optimum.scores)) for plain in each_class]
        if self._optimum.level is not None:
            return self._allowed(evaluation, self._at_one_level(evaluation, each_class, self._optimum.level))
        return [self._by_itself(evaluation, plain) for plain in each_class]

    @property
    def needs_a_search(self) -> bool:
        return any(each.level for part in self._optimum.parts for each in part.best)

    def _by_itself(self, evaluation: Evaluation, plain: Callable[[Term], Term]) -> float:
        for part in self._optimum.parts:
            if evaluation.holds(plain(all_of(*part.conditions))):
                if (point := Branch(TRUE, part.best, TRUE, (), False).point) is not None:
                    return evaluation.rounded(plain(point))
                if part.attained:
                    return self._valley(evaluation, plain, part.attained[0])
                if len(part.best) == 1 and is_infinite(part.best[0].span.lower):
                    return evaluation.rounded(part.best[0].span.lower)
                raise InputError("there is no minimiser at these values: the risk only nears its infimum")
        raise InputError("these values are too close to the border between two cases to tell which applies")

    def _valley(self, evaluation: Evaluation, plain: Callable[[Term], Term], valley: Contender) -> float:
        falls, name = relation(plain(valley.level or ZERO), "<", 0), self._form.name
        ends = (evaluation.rounded(plain(each)) for each in valley.span[:2])
        return crossing(lambda at: evaluation.holds(falls, **{name: at}), *ends)[1]

    def _at_one_level(
        self, evaluation: Evaluation, each_class: Sequence[Callable[[Term], Term]], level: Term
    ) -> list[float]:
        """Bisection on the common level. Each entry rises with it, so its bracket narrows too."""
        form, common = self._form, var("level#")
        falls = [relation(plain(level), "<", common) for plain in each_class]
        measures = [plain(form.measure) for plain in each_class]
        lows, highs = ([evaluation.rounded(plain(end)) for plain in each_class] for end in form.span[:2])
        total = evaluation.rounded(form.total or ZERO)

        def entry(formula: Term, height: float, low: float, high: float) -> tuple[float, float]:
            return crossing(
                lambda at: evaluation.holds(formula, **{form.name: at, "level#": height}), low, high
            )

        low, high = -float("inf"), float("inf")
        while low < (height := halfway(low, high)) < high:
            found = [entry(each[0], height, *each[1:]) for each in zip(falls, lows, highs, strict=True)]
            places = [
                min(pair, key=abs) if max(map(abs, pair)) == float("inf") else pair[1] for pair in found
            ]
            amounts = (
                evaluation.size(each, **{form.name: at}) for each, at in zip(measures, places, strict=True)
            )
            if sum(amounts) < total:
                low, lows = height, [pair[0] for pair in found]
            else:
                high, highs = height, [pair[1] for pair in found]
        floor = evaluation.rounded(form.span.lower) if self._optimum.is_clipped else None
        return [low if low == floor else high for low, high in zip(lows, highs, strict=True)]

    def _allowed(self, evaluation: Evaluation, entries: list[float]) -> list[float]:
        gauge, total = self._form.gauge, self.setting.total
        if gauge is None or total is None:
            return entries
        wanted, found = evaluation.rounded(total), sum(entries)
        return [
            each + (wanted - found) / len(entries) if gauge.is_shift else each * wanted / found
            for each in entries
        ]

    @property
    def pairs(self) -> list[tuple[Term, Term]]:
        return [(self.setting.letter("k"), self.setting.letter("i"))]

    def established(self, statement: Term) -> Judgement:
        setting, labels = self.setting, [each for each in self.pairs[0] if each.data in statement.free]
        ranges = (each for label in labels for each in setting.is_a_class(label))
        known = setting.premises(*[PRIORS] * rules.uses(statement, PRIORS))
        self.session.renew()
        context = context_of(self.session, (*known, *self.premises, *ranges))
        # Once shown, the sizes of the sums spare each later goal its conditions of definedness.
        for lemma in (*conditions(self._index.total(self._share)), *sizes_of_sums(context, statement)):
            with suppress(NotShown):
                for goal in (*conditions(lemma), lemma):
                    need(context, goal, family_tactic)
                context = context.assuming(lemma)
        claim = Claim(statement, context.instantiated(labels).premises)
        return proved_by(self.session, claim, comparing_entries, self._witnesses(claim))

    def is_attained(self, label: Term) -> Term:
        return TRUE if self._optimum.point else rules.is_attained(self._optimum, label)

    def stays_below(self, first: Term, op: str, second: Term) -> Term:
        return rules.stays_below(self._optimum, first, op, second)

    def cannot_lead(self, label: Term, likelier: Term) -> Term:
        ways = [rules.stays_below_some(self._optimum, label, likelier)]
        ways += [rules.stays_below_mean(self._optimum, label)] if self._leader else []
        return any_of(*(each for each in ways if each != FALSE))

    def may_reach(self, label: Term, rivals: Callable[[Term], Term]) -> Term:
        return rules.may_reach(self._optimum, label, rivals)

    @property
    def is_one_orbit(self) -> bool:
        return self.scores is not None and not self._has_ties
