"""Looks for a proof of one link, over its readings and the ways of writing it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...kernel import Term, call, num, rewrite, subterms, var
from ..formulas.atoms import is_moment, is_name, label, plain_text
from ..steps import StepStatus
from .expansion import Expander, State, symbols
from .knowledge import Knowledge, Origin, Standing, Statement
from .linearity import doubtful_constants
from .proving import Goal, Proof, Prover, Question
from .sides import Link
from .tacit import merged_letters, tacit_steps
from .trials import Outcome, Trial

_STATES, _STATES_OF_OTHER_READINGS, _STATES_WITH_AN_EQUATION = 20, 5, 8
_BLIND_TRIES, _FAILED_PROOFS = 1, 2
_LARGEST_WITH_AN_EQUATION, _TRIED_WITH_AN_EQUATION = 300, 4
_EFFORT_PER_STEP, _LONGEST_EVALUATION = 150_000, 20_000
_REPETITIONS = {"sum": 5, "product": 5, "integral": 60, "limit": 20, "diff": 3}
_DECORATIONS = re.compile("_hat|_star")


@dataclass
class Finding:
    status: StepStatus
    message: str = ""
    formula: Term | None = None
    assumed: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()
    uses: tuple[int, ...] = ()
    counterexample: dict[str, str] | None = None
    values: tuple[str, str] | None = None
    repair: str | None = None


class Attempt(NamedTuple):
    question: Question
    goal: Goal
    trial: Trial
    taken: tuple[str, ...]


def lines_of(origins: list[Origin]) -> tuple[int, ...]:
    return tuple(sorted({origin.line for origin in origins}))


@dataclass
class Inquiry:
    """With `given`, the link should follow from that relation. What failed is kept for `blame`."""

    link: Link
    knowledge: Knowledge
    prover: Prover
    given: Statement | None = None
    is_two_way: bool = False  # the link is also said to give `given`
    attempts: list[Attempt] = field(default_factory=list)
    seems_true: bool = False
    _blind_tries: int = 0
    _failed_proofs: int = 0

    @property
    def expander(self) -> Expander:
        return Expander(self.knowledge, self.given.origin if self.given else None)

    @property
    def is_cut_short(self) -> bool:
        return self.prover.tried > _EFFORT_PER_STEP

    def start(self, left: Term, right: Term) -> tuple[Term, ...]:
        """An equation in p is often solved for p-hat, so the equation gets the conclusion's letter."""
        if not self.given:
            return left, right
        old, new = _names(self.given.term), _names(left) | _names(right)
        renaming = {bare: name for name in new - old if (bare := _undecorated(name)) in old - new}
        return (
            *(rewrite(side, lambda node: renaming.get(node, node)) for side in self.given.term.args),
            left,
            right,
        )

    def question(self, state: State, op: str = "") -> Question:
        return Question.of(
            state, op or self.link.op, self.knowledge, self.given.term.op if self.given else ""
        )

    def _states(self, terms: tuple[Term, ...], most: int) -> Iterator[State]:
        seen: set[tuple[Term, ...]] = set()
        for state in self.expander.states(terms, most):
            first, second = (half.keys() for half in state.halves())
            is_small = sum(term.size for term in state.terms) < _LARGEST_WITH_AN_EQUATION
            if self.given and len(seen) >= _TRIED_WITH_AN_EQUATION:
                return
            if self.given and state.terms[0] == state.terms[1]:
                continue
            if state.terms not in seen and (
                not self.given or (is_small and (first <= second or second <= first))
            ):
                seen.add(state.terms)
                yield state

    def prove(self) -> Finding | None:
        for taken, left, right in self.link.readings():
            most = _STATES_OF_OTHER_READINGS if taken else _STATES_WITH_AN_EQUATION if self.given else _STATES
            for state in self._states(self.start(left, right), most):
                if self.is_cut_short:
                    return None
                self.prover.tried += min(sum(map(_effort, state.terms)), _LONGEST_EVALUATION) * (
                    10 if self.given else 1
                )
                question = self.question(state)
                for each in dict.fromkeys((question, question.without_premises())):
                    if proof := self._attempt(each, taken, is_main=each is question):
                        return self._proved(each, proof, taken, Term(self.link.op, (left, right)))
                if self._failed_proofs >= _FAILED_PROOFS:
                    return None
            if self.seems_true:
                return None
        return self._rounded()

    def _attempt(self, question: Question, taken: tuple[str, ...], *, is_main: bool) -> Proof | None:
        goal, held = question.exact(), False
        # Integrals are slow to try. Anything else gets a shortcut only if it does not visibly fail.
        trial = None if "integral" in goal.statement.ops else goal.tried()
        fails = trial and trial.outcome in (Outcome.FAILS, Outcome.MIXED) and not goal.has_stand_ins
        for shortcut in () if fails else question.shortcuts():
            if shortcut.tried(briefly=True).outcome == Outcome.HOLDS:
                held = True
                if proof := self.prover.prove(shortcut):
                    return proof
        trial = trial or goal.tried()
        held = trial.outcome == Outcome.HOLDS or (
            held and (goal.has_stand_ins or trial.outcome != Outcome.FAILS)
        )
        if is_main:
            self.attempts.append(Attempt(question, goal, trial, taken))
        is_small = not goal.given or (
            goal.given.size < 30 and goal.given.ops.isdisjoint(("apply", "prob", "call"))
        )
        is_blind = trial.outcome == Outcome.UNKNOWN and not taken and is_small and is_main
        is_blind = is_blind and self._blind_tries < _BLIND_TRIES and _is_concrete(question, goal)
        self._blind_tries += is_blind
        if (held or is_blind) and (proof := self.prover.prove(goal)):
            return proof
        self.seems_true |= held
        self._failed_proofs += held
        return None

    def _rounded(self) -> Finding | None:
        """A decimal that stands alone may be rounded, or cut off."""
        left, right = self.link.term.args
        for exact, printed in (
            ((left, right), (right, left)) if self.link.op == "=" and not self.given else ()
        ):
            size = printed.args[0] if printed.op == "neg" else printed
            if unit := self.link.decimals.get(size):
                gap = (-exact if printed.op == "neg" else exact) - size
                for state in self._states((call("abs", gap - num(unit / 4)), num(3 * unit / 4)), _STATES):
                    question = self.question(state, "<")
                    if not symbols(*state.terms) and (proof := self.prover.prove(question.exact())):
                        note = f"{float(size.data):g} is rounded"
                        return self._proved(question, proof, (note,), self.link.term)
        return None

    def _proved(self, question: Question, proof: Proof, taken: tuple[str, ...], formula: Term) -> Finding:
        state, knowledge = question.state, self.knowledge
        premises = [each for each in question.premises if not each.origin.is_directive]
        grounds = [(rule.origin, Term("=", (rule.key, rule.value))) for rule in state.rules]
        grounds += [(each.origin, each.term) for each in (self.given,) if each]
        lapsed = [each for each in premises if knowledge.is_left_behind(each.origin)]
        firm = tuple(each for each in question.premises if each not in lapsed)
        if lapsed and not self._also_holds(replace(question, premises=firm), proof):
            grounds += [(each.origin, each.term) for each in lapsed]
        assumed = [
            *taken,
            *proof.assumed,
            *(rule.assumes for rule in state.rules if rule.assumes),
        ]
        for origin, term in grounds:
            if origin.standing == Standing.BLAMED:
                assumed.append(f"line {origin.line}, which is blamed")
            elif origin.is_unproved:
                assumed.append(f"line {origin.line}, which is undecided")
            elif knowledge.has_lapsed(origin) or any(each.origin is origin for each in lapsed):
                assumed.append(f"{plain_text(term)}, as supposed on line {origin.line}")
        assumed += tacit_steps(formula, state, self.expander)
        assumed += self._constants(question, proof)
        assumed += merged_letters(self.link.left.source + " " + self.link.right.source)
        if self.given and self.is_two_way and not self._also_holds(_converse(question), proof):
            assumed.append("only the forward direction of the equivalence is meant")
        message = f"it follows from line {self.given.origin.line}" if self.given else ""
        uses = lines_of([origin for origin, _ in grounds])
        return Finding(
            StepStatus.PROVED, message, formula, tuple(dict.fromkeys(assumed)), proof.provided, uses
        )

    def _constants(self, question: Question, proof: Proof) -> list[str]:
        """The names that look random and that the proof takes out of an expectation."""
        is_spread = None in question.state.path  # then they are already out
        names = {label(each) for each in doubtful_constants(question.state.terms, question.random)}
        if is_spread:
            names |= {label(each) for each in doubtful_constants(self.link.term.args, question.random)}
        elif names and self._also_holds(replace(question, random=question.random | names), proof):
            return []
        return [f"{name} is not random" for name in sorted(names)]

    def _also_holds(self, question: Question, proof: Proof) -> bool:
        for goal in (*question.shortcuts(), question.exact()):
            if goal.tried(briefly=True).outcome == Outcome.HOLDS and (other := self.prover.prove(goal)):
                return other.assumed == proof.assumed and {*other.provided} <= {*proof.provided}
        return False

    @property
    def shortfall(self) -> str:
        """Why there is no verdict."""
        if self.seems_true:
            return f"it holds at the points that were tried, but {self.prover.reason or 'no proof was found'}"
        if self.is_cut_short:
            return "the work budget of this step ran out"
        usual = [each for each in self.attempts if not each.taken]
        best = min(usual, key=lambda each: each.question.state.imbalance, default=None)
        if best and best.question.state.imbalance:
            first, second = best.question.state.halves()
            names = sorted(name.lstrip("?") for name in first.keys() ^ second.keys())
            listed = ", ".join(name if len(name) < 40 else name[:37] + "..." for name in names[:3])
            return f"only one side has {listed}, so a definition or a premise seems to be missing"
        if best and best.trial.outcome != Outcome.UNKNOWN:
            return "it does not hold for all values, so it may rest on a premise that was not found"
        return self.prover.reason or "no proof and no counterexample was found"


def _converse(question: Question) -> Question:
    terms = question.state.terms
    state = question.state._replace(terms=(*terms[2:], *terms[:2]))
    return replace(question, state=state, op=question.given_op, given_op=question.op)


def _names(term: Term) -> set[Term]:
    return set(filter(is_name, subterms(term)))


def _undecorated(name: Term) -> Term:
    if name.op == "var":
        return var(_DECORATIONS.sub("", name.data))
    return Term("apply", name.args, name.data._replace(name=_DECORATIONS.sub("", name.data.name)))


def _effort(term: Term) -> int:
    """Roughly the number of operations in one evaluation."""
    return _REPETITIONS.get(term.op, 1) * (1 + sum(map(_effort, term.args)))


def _is_concrete(question: Question, goal: Goal) -> bool:
    """Whether the kernel has a chance where numerics have none."""
    parts = [part for term in question.state.terms for part in subterms(term)]
    is_general = any(is_moment(part) or (part.op == "apply" and not part.data.indexed) for part in parts)
    return not (goal.has_stand_ins or (is_general and "integral" in goal.statement.ops))
