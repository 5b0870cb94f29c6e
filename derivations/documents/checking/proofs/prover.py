"""Puts an obligation to the kernel, through the same elaboration as `prove`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ....errors import InputError
from ....kernel import SCOPES, Status, Term, has_arrays, literal, num, relation, subterms, var
from ....notation import build
from ....proving.claims import Claim, Judgement, judge
from ....proving.verdict import Verdict
from ....search.decision import new_session
from ...formulas.atoms import MOMENTS, is_name, name_of, parts, plain, plain_text, with_bound
from ..context.ingredients import is_concrete, names, one_sided, symbols
from ..obligations.cores import cores
from ..obligations.stand_ins import Detail, Goal, generalized
from ..obligations.statements import Obligation
from ..trials.points import Outcome, Trial, try_out
from ..trials.worlds import Meter, Twist
from .assumptions import (
    bound_letters,
    in_words,
    interior,
    letter_of,
    may_be_bounded,
    may_turn_on_signs,
    symmetries,
    unbounded,
)

_BUDGET, _BUDGET_OF_A_STEP, _SECONDS, _STEPS_PER_SESSION = 10_000, 14_000, 20.0, 100
_SAMPLING_OF_A_STEP = 16_000
_SHORT, _SHORT_FORMULA = 30, 50
_LIMITS = frozenset(("integral", "limit", "oo")) | MOMENTS
_NESTING = _LIMITS | {"sum", "product", "extremum", "apply", "call", "prob", "norm"}


class Proof(NamedTuple):
    assumed: tuple[str, ...]
    provided: tuple[str, ...]


class Prover:
    """The kernel calls of one step share a limit on their work, and so do its trials."""

    def __init__(self) -> None:
        self.session, self.steps = new_session(_BUDGET, _SECONDS), 0
        self.next_step()

    def next_step(self) -> None:
        self.steps += 1
        self.spent, self.meter = 0, Meter(_SAMPLING_OF_A_STEP)
        self.failure: Verdict | None = None  # the latest refutation of what seemed to hold
        if self.steps % _STEPS_PER_SESSION == 0:  # its caches would grow without end
            self.session.release()

    def ask(
        self,
        goal: Obligation,
        extra: Sequence[Term] = (),
        budget: int = _BUDGET,
        *,
        quick: bool = True,
        likely: bool = False,
    ) -> Verdict:
        assumptions = [*goal.premises, *goal.terms[1:], *extra]
        if any(term.ops & MOMENTS for term in (goal.statement, *assumptions)):
            bound = {name for term in goal.terms for _, inner in with_bound(term) for name in inner}
            present = frozenset().union(*map(names, (goal.statement, *assumptions))) - (
                bound - goal.statement.free
            )
            for word, chosen in (("random", present & goal.random), ("constant", present - goal.random)):
                assumptions += [build.declaration(word, list(map(var, sorted(chosen))))] * bool(chosen)
        claim = Claim(goal.statement, tuple(assumptions))
        if self.spent > _BUDGET_OF_A_STEP:
            return Verdict(Judgement(claim, reason="the work budget of this step ran out"))
        self.session.spent, self.session.budget = 0, budget * (1 if claim.statement.free else 10)
        try:
            return Verdict(judge(self.session, claim, quick=quick, likely=likely))
        except InputError as error:
            return Verdict(Judgement(claim, reason=error.message))
        finally:
            self.spent += self.session.spent + 500

    def _goals(self, obligation: Obligation, trial: Trial) -> Iterator[tuple[Goal, Trial]]:
        """Sums and integrals are only taken apart where they were seen to have a value."""
        seen = set()
        for goal in self._generalizations(obligation, trial):
            claim = goal.obligation
            if claim not in seen and self.spent <= _BUDGET_OF_A_STEP:
                seen.add(claim)
                is_same = claim.terms == obligation.terms or has_arrays(*claim.terms)
                own = trial if is_same else try_out(claim, self.meter, stops_early=True)
                if own.holds_at_first or (
                    (own.outcome == Outcome.UNKNOWN or claim.is_declared) and goal.is_exact
                ):
                    yield goal, own

    def _generalizations(self, obligation: Obligation, trial: Trial) -> Iterator[Goal]:
        yield generalized(obligation, Detail.ATOMS)
        details = [Detail.WEIGHTS, Detail.MARGINALS] * bool(trial.sites) + [Detail.ALL]
        details += [Detail.LETTERS, Detail.ARRAYS] * bool(obligation.arrays)
        endless = [
            e for e in parts(obligation.statement, "sum", "integral") if e.op != "sum" or "oo" in e.ops
        ]
        may_be_parted = bool(trial.sites) or len(endless) < 3
        for core in cores(obligation) if may_be_parted and obligation.statement.ops & _NESTING else ():
            points = 1 if core.obligation.statement.op == "=" else 2
            if try_out(core.obligation, self.meter, points=points, stops_early=True).outcome == Outcome.HOLDS:
                for detail in (Detail.ATOMS, *details):
                    yield generalized(core.obligation, detail)._replace(is_exact=False, factors=core.factors)
                break
        yield from (generalized(obligation, detail) for detail in details)

    def prove(self, obligation: Obligation, trial: Trial) -> Proof | None:
        """A proof that takes nothing for granted is looked for first."""
        if obligation.doubtful:
            wider = replace(obligation, random=obligation.random | obligation.doubtful)
            own = try_out(wider, self.meter, stops_early=True)
            if own.outcome == Outcome.HOLDS and (proof := self._prove(wider, own)):
                return proof
        proof = self._prove(obligation, trial)
        held = (f"{name} is not random" for name in sorted(obligation.doubtful))
        return proof and proof._replace(assumed=(*proof.assumed, *held))

    def _prove(self, obligation: Obligation, trial: Trial) -> Proof | None:
        postponed: list[tuple[Goal, tuple[Term, ...]]] = []
        # Most bounds that pass a trial rest on a result that is only cited.
        is_faint = obligation.is_bound and not (obligation.is_declared or _is_short(obligation))
        budget = _BUDGET // 4 if is_faint else _BUDGET
        limit = self.spent + budget if is_faint else _BUDGET_OF_A_STEP
        for goal, own in self._goals(obligation, trial):
            if is_faint and has_arrays(*goal.obligation.terms) and not _is_short(goal.obligation):
                continue
            options = self._options(goal, own, obligation)
            share = _BUDGET // 4 if len(options) > 1 and not options[0] else budget  # edge cases use up any
            if options and (proof := self._proof(goal, options[0], obligation, trial, share)):
                return proof
            postponed += ((goal, extra) for extra in options[1:])
            if self.spent > limit:
                break
        proofs = (
            self._proof(*each, obligation, trial, budget) for each in postponed[: 1 if is_faint else None]
        )
        return next(filter(None, proofs), None)

    def _options(self, goal: Goal, trial: Trial, step: Obligation) -> list[tuple[Term, ...]]:
        """What may be added: that names are positive, or below 1. That may not be what makes it true."""
        claim = goal.obligation
        if has_arrays(*claim.terms):
            return [(), *[symmetries(step)] * bool(symmetries(step))][self._needs_symmetry(step) :]
        if claim.is_declared or ("prob" in claim.statement.ops and step.earlier):
            return list(dict.fromkeys(((), step.earlier)))
        bound = bound_letters(step.statement, *SCOPES)
        free = [
            each
            for each in unbounded(claim)
            if letter_of(name_of(each)) not in bound
            or (is_name(each) and each in subterms(step.statement) and each.op != "var")
        ]
        needed = [
            relation(each, ">", 0) for each in free if self._needs(claim, Twist(negative=name_of(each)))
        ]
        if trial.outcome == Outcome.MIXED:
            large = [each for each in free if self._needs(claim, Twist(large=name_of(each)), always=True)]
            if not large or claim.statement.op != "=":
                return []
            needed += (bound for each in large for bound in (relation(each, ">", 0), relation(each, "<", 1)))
        if not all(may_be_bounded(name, claim) for each in needed for name in symbols(each)):
            return []
        options = dict.fromkeys(
            (*dict.fromkeys(each),) for each in (needed, (*needed, *interior(claim, free)))
        )
        sides = {*claim.statement.args}
        return [each for each in options if all({*bound.args} != sides for bound in each)]

    def _needs_symmetry(self, step: Obligation) -> bool:
        return bool(symmetries(step)) and self._needs(step, Twist(symmetric=False), always=True)

    def _proof(
        self, goal: Goal, extra: Sequence[Term], step: Obligation, trial: Trial, budget: int
    ) -> Proof | None:
        claim = goal.obligation
        verdict = self.ask(
            claim,
            (*extra, *symmetries(step, is_stated=True) * has_arrays(*claim.terms)),
            budget,
            likely=True,
        )
        if verdict.status == Status.REFUTED and goal.is_exact and claim.statement.free == step.statement.free:
            self.failure = verdict
        if verdict.status != Status.PROVED:
            return None
        signs = [self._sign(each) for each in goal.factors]
        if None in signs:
            return None
        assumed = [in_words(each, goal) for each in extra] + [each for words in signs for each in words or ()]
        provided = [
            plain(each)
            for each in verdict.provided
            if " on " not in each and " of " not in each and "p[" not in each
        ]
        for letter in bound_letters(step.statement, "lambda"):  # these would narrow the domain of one side
            narrowing = [
                each for each in provided if re.search(rf"(?<![A-Za-z]){re.escape(letter)}(?![A-Za-z])", each)
            ]
            assumed, provided = assumed + narrowing, [each for each in provided if each not in narrowing]
        assumed += claim.notes[len(step.notes) :]
        if not goal.is_exact and claim.statement != step.statement and step.statement.ops & _LIMITS:
            is_finite = step.statement.ops.isdisjoint(("integral", "limit", "oo"))
            (provided if trial.sites or is_finite else assumed).append(
                "its integrals, limits, series and moments exist"
            )
        return Proof(tuple(dict.fromkeys(assumed)), tuple(provided))

    def _sign(self, claim: Obligation) -> list[str] | None:
        """What must be assumed for a factor not to be negative: nothing, or that its letters are positive."""
        factor = claim.statement.args[0]
        if (value := literal(factor)) is not None:
            return [] if value >= 0 else None
        goal = generalized(claim, Detail.ATOMS).obligation
        positive = [relation(each, ">", 0) for each in unbounded(goal) if each.free <= factor.free]
        for extra in dict.fromkeys(((), tuple(positive) * factor.ops.isdisjoint(("add", "neg")))):
            if self.ask(goal, extra, _BUDGET // 10).status == Status.PROVED:
                return list(map(plain_text, extra))
        return None

    def _needs(self, claim: Obligation, twist: Twist, *, always: bool = False) -> bool:
        if not (always or may_turn_on_signs(claim)):
            return False
        return try_out(claim, self.meter, twist, points=3 if claim.statement.op != "=" else 1).outcome in (
            Outcome.FAILS,
            Outcome.MIXED,
        )

    def refute(self, obligation: Obligation, trial: Trial) -> Verdict | None:
        """At an ordinary point. If the kernel proves the claim after all, that verdict comes back."""
        goal, self.spent = generalized(obligation, Detail.ARRAYS if obligation.arrays else Detail.ALL), 0
        if not goal.is_exact:
            return None
        claim = goal.obligation
        if obligation.arrays:
            verdict = self.ask(claim, (*symmetries(obligation), *symmetries(obligation, is_stated=True)))
            return verdict if verdict.status != Status.UNDECIDED else None
        positive = [
            relation(each, ">", 0)
            for each in unbounded(claim)
            if is_name(each) and not each.free - claim.statement.free
        ]
        options = [
            [*each, *obligation.earlier]
            for each in ([[]] if claim.statement.ops & MOMENTS else [positive, []])
        ]
        if trial.sites and not claim.source:
            place = trial.sites[0][0]
            point = {
                name: place.value(var(name))
                for name in sorted(claim.statement.free & obligation.statement.free - claim.random)
            }
            options.append(
                [
                    relation(var(n), "=", num(round(v * 100), 100))
                    for n, v in point.items()
                    if isinstance(v, float)
                ]
            )
        usual = options[:2]
        if claim.source:  # with exp(0) and log(1) in it, the equation has rational solutions
            calls = (
                each
                for each in parts(claim.source, "call")
                if each.data in ("exp", "log") and "prob" not in each.ops
            )
            pins = {
                name: relation(var(name), "=", int(each.data == "log"))
                for each in calls
                for name in sorted(each.free)
            }
            options[:0] = [[*pins.values(), *obligation.earlier]] * bool(pins)
        for extra in options:
            is_drawn = bool(claim.statement.ops & (MOMENTS | {"prob"}))  # then points cost more
            verdict = self.ask(
                claim, extra, _BUDGET * (10 if is_drawn else 1), quick=not (is_drawn and claim.source)
            )
            if verdict.status == Status.REFUTED or (verdict.status == Status.PROVED and extra in usual):
                return verdict
        return None


def _is_short(obligation: Obligation) -> bool:
    statement = obligation.statement
    return (
        statement.size < (_SHORT_FORMULA if is_concrete(statement) else _SHORT)
        and len(one_sided(*statement.args)) < 2
    )
