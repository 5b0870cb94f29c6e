"""The minimum for one number of classes, with the sums written out: candidates, each best in a region."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, permutations

from ...errors import InputError
from ...kernel import (
    FALSE,
    TRUE,
    ZERO,
    NotShown,
    Session,
    Status,
    Term,
    add,
    all_of,
    any_of,
    apply,
    conjuncts,
    implies,
    literal,
    num,
    relation,
    rewrite,
    substitute,
    var,
)
from ...kernel.rules import Tactic, context_of, uses
from ...proving.claims import Claim, Judgement, judge
from ...proving.steps import Step, is_established
from ...report.page import Phrase, Row
from ...search.candidates import Candidates, no_worse, weighted
from ...search.cones import Cone
from ...search.instances import written_out
from ...search.sampling import approximate, truth
from ...search.tidy import tidy
from ..branches import Kind, piecewise
from ..described import Case, only_if
from .answer import RISK, Answer
from .instances import Evaluation, Instance
from .setting import POSTERIORS, PRIORS, SCORES, ClassSetting, K

MOST_WRITTEN_OUT = 6
_GAP = num(1, 1000)


class WrittenOut(Answer):
    """Raises NotShown or Exhausted if the minimum is not found."""

    is_for_any_size = False

    def __init__(self, session: Session, setting: ClassSetting) -> None:
        super().__init__(session, setting)
        if not setting.size or setting.size > MOST_WRITTEN_OUT:
            raise NotShown
        session.renew()
        self._labels = list(map(num, range(1, setting.size + 1)))
        self._entries = [apply(SCORES, each) for each in self._labels]
        self._names = [self._plain(each).data for each in self._entries]
        self._known, self._allowed = self._parts(setting.premises()), self._parts(setting.constraints)
        losses = [self._plain(substitute(setting.loss, {"y": each})) for each in self._labels]
        shares = [self._plain(setting.share(each)) for each in self._labels]
        self._risk = add(*(share * loss for share, loss in zip(shares, losses, strict=True)))
        search = Candidates(context_of(session, self._known), self._names, shares, losses, self._allowed)
        self._points, self._is_free = search.found(), search.has_free_shift
        # The least of the candidates' risks is the infimum only if each is allowed outside its region too.
        bounds = (self._at(each, point) for point in self._points for each in self._allowed)
        if len(self._points) > 1 and not all(map(search.context.shows, bounds)):
            raise NotShown
        # Without the equations, no posterior is written as 1 less the others.
        context = search.context.keeping(lambda premise: premise.op != "=")
        rows = [[self._at(loss, each) for loss in losses] for each in self._points]
        self._values = [weighted(context, shares, row) for row in rows]
        if len(rows) == 1:
            self._values = [
                min(self._values[0], tidy(search.context, self._values[0]), key=lambda each: each.size)
            ]
        comparisons = (
            [no_worse(context, shares, row, other) for other in rows if other is not row] for row in rows
        )
        self._regions = list(map(self._fewest, comparisons))
        tactics = self._tactics_for(shares, losses)
        occurs = [not each or not search.context.assuming(*each).entails(FALSE) for each in self._regions]
        self._points, self._values = (
            list(compress(self._points, occurs)),
            list(compress(self._values, occurs)),
        )
        self._regions = list(compress(self._regions, occurs))
        try:
            self._steps = list(self._proof(list(compress(tactics, occurs))))
        except InputError:  # a region turned out to be empty after all
            raise NotShown from None
        self.kind = Kind.SET if self._is_free or not self.are_all_known else Kind.CLOSED
        self.cases = list(map(self._case, self._points, self._regions))
        if self._regions == [[]]:
            self.scores = self._by_class(self._points[0])

    def _plain(self, term: Term) -> Term:
        """For this number of classes, with a variable for each entry."""

        def plain(node: Term) -> Term:
            if node.op == "apply":
                return var(f"{node.data.name}_{approximate(self.session, node.args[0], {})}")
            if node.op == "cases" and all(not each.free for each in node.args[1::2]):
                pairs = zip(node.args[::2], node.args[1::2], strict=True)
                return next((value for value, holds in pairs if truth(self.session, holds, {})), node)
            return node

        return rewrite(written_out(self.session, self.setting.spelled_out(term), MOST_WRITTEN_OUT), plain)

    def _indexed(self, term: Term) -> Term:
        entries = (
            apply(each, at) for each in (SCORES, PRIORS, *self.setting.families) for at in self._labels
        )
        return substitute(term, {self._plain(each).data: each for each in entries})

    def _parts(self, formulas: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(part for each in formulas for part in conjuncts(self._plain(each)) if part.free)

    def _at(self, term: Term, point: Sequence[Term]) -> Term:
        return substitute(term, dict(zip(self._names, point, strict=True)))

    def _by_class(self, point: Sequence[Term]) -> Term:
        index = var(self.setting.index.name)
        pairs = [
            (self._indexed(each), relation(index, "=", at))
            for each, at in zip(point, self._labels, strict=True)
        ]
        families = (PRIORS, *self.setting.families)
        general = {
            self._indexed(
                substitute(each, {self._plain(apply(f, at)).data: apply(f, index) for f in families})
            )
            for each, at in zip(point, self._labels, strict=True)
        }
        return general.pop() if len(general) == 1 else piecewise(pairs)

    def _fewest(self, conditions: Sequence[Term]) -> list[Term]:
        """As few of the conditions as say the same. That is plainest with each share as one number."""
        letters = {self._plain(self.setting.share(each)): var(f"share#{each.data}") for each in self._labels}
        known = (
            *(each for each in self._known if each.op != "="),
            *(relation(u, ">", 0) for u in letters.values()),
        )
        plain = {each: rewrite(each, lambda node: letters.get(node, node)) for each in conditions}
        found = list(plain)
        for condition in sorted(found, key=lambda each: -each.size):
            others = [each for each in found if each != condition]
            context = context_of(self.session, (*known, *map(plain.__getitem__, others)))
            found = others if context.entails(plain[condition]) else found
        return found

    def _tactics_for(self, shares: Sequence[Term], losses: Sequence[Term]) -> list[Tactic | None]:
        context = context_of(self.session, ())
        rows = [tuple(context.constant(self._at(loss, each)) for loss in losses) for each in self._points]
        numbers = [tuple(each for each in row if each is not None) for row in rows]
        if len(rows) == 1 or numbers != rows:
            return [None] * len(rows)
        return [Cone(shares, losses, each, numbers).tactic for each in numbers]

    def _step(self, reason: str, shown: Term, claim: Claim, tactic: Tactic | None, *notes: Row) -> Step:
        judgement = judge(self.session, claim._replace(total=True), tactic)
        return Step(reason, self._indexed(shown), judgement, notes=notes)

    def _proof(self, tactics: Sequence[Tactic | None]) -> Iterator[Step]:
        self.are_all_known = True
        for point, value, region, tactic in zip(
            self._points, self._values, self._regions, tactics, strict=True
        ):
            there = all_of(*(relation(var(n), "=", at) for n, at in zip(self._names, point, strict=True)))
            notes = [Row("if", [self._indexed(all_of(*region))])] * bool(region)
            notes.append(Row("reached at", [self._indexed(there)]))
            reached = (self._at(each, point) for each in (*self._allowed, relation(self._risk, "=", value)))
            least = all_of(relation(self._risk, ">=", value), *reached)
            claim = Claim(least, (*self._known, *self._allowed, *region))
            step = self._step(
                "No allowed scores do better", relation(RISK, ">=", value), claim, tactic, *notes
            )
            if not is_established(step):
                raise NotShown
            yield step
            self.are_all_known = self.are_all_known and self._is_alone(point, value, region, tactic)
        if self._regions != [[]]:
            covered = any_of(*(all_of(*each) for each in self._regions))
            if not is_established(
                step := self._step("No case is left out", covered, Claim(covered, self._known), None)
            ):
                raise NotShown
            yield step

    def _is_alone(
        self, point: Sequence[Term], value: Term, region: Sequence[Term], tactic: Tactic | None
    ) -> bool:
        """Whether, inside its region, the point is the only minimiser but for any free shift."""
        shift = var(self._names[-1]) - point[-1] if self._is_free else ZERO
        same = all_of(*(relation(var(n), "=", at + shift) for n, at in zip(self._names, point, strict=True)))
        inside = (Term(each.op[0], each.args) for each in region)
        claim = implies(all_of(*inside, relation(self._risk, "<=", value)), same)
        judgement = judge(
            self.session, Claim(claim, (*self._known, *self._allowed)), tactic, quick=self._is_free
        )
        if judgement.ruling is None and not self._is_free:
            raise NotShown("a minimiser was found, but not whether there are others")
        return judgement.status == Status.PROVED

    def _case(self, point: Sequence[Term], region: Sequence[Term]) -> Case:
        amount = self.setting.letter("c")
        values = list(map(self._indexed, point))
        if self._is_free:  # counted from the lowest score, where that is plain
            lowest = num(min(literal(each) or 0 for each in point))
            values = [tidy(context_of(self.session, ()), each - lowest) for each in values]
            values = [amount if each == ZERO else amount + each for each in values]
        members = all_of(*(relation(entry, "=", at) for entry, at in zip(self._entries, values, strict=True)))
        words: Phrase = [
            members,
            *only_if(self._is_free, ", for any ", amount),
            *["; there may be others"] * (not self.are_all_known),
        ]
        return Case(
            members, self.kind, words, self._indexed(all_of(*region)), self.are_all_known and not region
        )

    @property
    def premises(self) -> tuple[Term, ...]:
        return (relation(K, "=", len(self._labels)),)

    @property
    def bayes_risk(self) -> Term:
        values = list(map(self._indexed, dict.fromkeys(self._values)))
        return values[0] if len(values) == 1 else Term("call", tuple(values), "min")

    def steps(self) -> list[Step]:
        return self._steps

    def at(self, instance: Instance) -> list[float]:
        evaluation = Evaluation(instance)
        for case, point in zip(self.cases, self._points, strict=True):
            if evaluation.holds(evaluation.plain(case.condition)):
                return [evaluation.rounded(evaluation.plain(self._indexed(each))) for each in point]
        raise InputError("these values are too close to the border between two cases to tell which applies")

    @property
    def pairs(self) -> list[tuple[Term, Term]]:
        return list(permutations(self._labels, 2))

    def established(self, statement: Term) -> Judgement:
        known = (*self._parts(self.setting.premises(PRIORS) if uses(statement, PRIORS) else ()), *self._known)
        claim = Claim(self._plain(statement), tuple(dict.fromkeys((*known, *self._allowed))), total=True)
        judgement = judge(self.session, claim)
        is_proved = judgement.status == Status.PROVED
        return judgement if is_proved else Judgement(claim, reason="no proof and no counterexample was found")

    def is_attained(self, label: Term) -> Term:
        return TRUE

    @property
    def is_one_orbit(self) -> bool:
        return self.scores is not None and self.are_all_known

    def stays_below(self, first: Term, op: str, second: Term) -> Term:
        if self.scores is None or not self.is_one_orbit:
            return FALSE
        return relation(
            self.setting.index.at(self.scores, first), op, self.setting.index.at(self.scores, second)
        )

    def cannot_lead(self, label: Term, likelier: Term) -> Term:
        """The risk then exceeds its least value by an amount that does not depend on the scores."""
        leads = all_of(*(relation(apply(SCORES, label), ">=", each) for each in self._entries))
        gap = _GAP * (apply(POSTERIORS, likelier) - apply(POSTERIORS, label)) ** 2
        return implies(leads, any_of(*(relation(self._risk, ">=", value + gap) for value in self._values)))

    def may_reach(self, label: Term, rivals: Callable[[Term], Term]) -> Term:
        options = zip(self.cases, map(self._by_class, self._points), strict=True)
        return any_of(
            *(
                all_of(case.condition, rivals(relation(scores, "<=", self.setting.index.at(scores, label))))
                for case, scores in options
            )
        )
