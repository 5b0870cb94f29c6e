"""Asks the kernel to prove one written-out claim, if need be with its symbols taken to be positive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...errors import InputError
from ...kernel import (
    CALCULUS_OPS,
    PROBABILITY_OPS,
    Status,
    Term,
    all_of,
    any_of,
    num,
    relation,
    substitute,
    subterms,
    var,
)
from ...notation import to_text
from ...proving.claims import Claim, Judgement, judge
from ...proving.verdict import Verdict
from ...search.decision import new_session
from ..formulas.atoms import EITHER_SIGN, is_extremum, plain
from ..formulas.calculus import UNSTATED
from .dependence import random_names
from .expansion import Expander, State, symbols
from .knowledge import Knowledge, Statement
from .linearity import pointwise
from .lowering import is_special, lower, scoped
from .trials import Outcome, Trial, try_out

_BUDGET, _SMALL_BUDGET, _SECONDS = 50_000, 10_000, 20.0
_STEP_BUDGET, _STEPS_PER_SESSION = 130_000, 100


class Goal(NamedTuple):
    """A claim in the kernel's terms. `given` is the equation from which it should follow."""

    statement: Term
    premises: tuple[Term, ...] = ()
    given: Term | None = None
    has_stand_ins: bool = False
    caveat: str = ""

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return (*self.premises, self.given) if self.given else self.premises

    def tried(self, *, briefly: bool = False) -> Trial:
        if self.given and self.given.op == "=":
            return try_out(self.statement, self.premises, self.given, briefly=briefly)
        return try_out(self.statement, self.assumptions, briefly=briefly)


class Proof(NamedTuple):
    assumed: tuple[str, ...]
    provided: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """Whether `state` has the relation `op`; or, with `given_op`, whether its second relation follows."""

    state: State
    op: str
    premises: tuple[Statement, ...]
    random: frozenset[str]
    given_op: str = ""

    @classmethod
    def of(cls, state: State, op: str, knowledge: Knowledge, given_op: str = "") -> Question:
        names = frozenset().union(*(term.free for term in state.terms))
        mentioned = symbols(*state.terms).keys() | names
        mentioned |= {name.rpartition("_")[0] + "_" for name in mentioned}
        premises = tuple(
            each
            for each in knowledge.premises
            if any(name in mentioned or name[:-1] in mentioned for name in symbols(each.term))
        )
        return cls(state, op, premises, random_names(state.terms, Expander(knowledge)), given_op)

    def without_premises(self) -> Question:
        return replace(self, premises=tuple(each for each in self.premises if each.origin.is_directive))

    def _goal(self, statement: Term, extra: Sequence[Term] = (), caveat: str = "", **options: bool) -> Goal:
        given = [Term(self.given_op, self.state.terms[:2])] if self.given_op else []
        if given and EITHER_SIGN.data in statement.free - given[0].free:
            statement = any_of(*(substitute(statement, {EITHER_SIGN.data: num(sign)}) for sign in (1, -1)))
        terms = [statement, *given, *extra, *(each.term for each in self.premises)]
        lowered = lower(terms, self.random, **options)
        premises = tuple(dict.fromkeys((*lowered.terms[1 + len(given) :], *lowered.facts)))
        return Goal(
            lowered.terms[0], premises, lowered.terms[1] if given else None, lowered.has_stand_ins, caveat
        )

    def exact(self, *, to_refute: bool = False, keep_moments: bool = False) -> Goal:
        left, right = self.state.terms[-2:]
        statement = _optimality(left, right, necessary=to_refute) if self.op == "=" else None
        return self._goal(statement or Term(self.op, (left, right)), keep_moments=keep_moments)

    def shortcuts(self) -> Iterator[Goal]:
        """Stronger claims that are quicker to prove."""
        left, right = self.state.terms[-2:]
        ops = frozenset().union(*(term.ops for term in self.state.terms))
        converges = "oo" in ops or not ops.isdisjoint(
            ("integral", "limit", "expect", "variance", "covariance")
        )
        caveat = "its integrals, limits, series and moments exist" * converges
        has_special = any(is_special(part) for term in self.state.terms for part in subterms(term))
        if has_special or not ops.isdisjoint((CALCULUS_OPS | {"prob"}) - {"diff"}):
            yield self._goal(Term(self.op, (left, right)), caveat=caveat, formal=True)
        inner = pointwise(left, right, self.random) if self.op == "=" and not self.given_op else None
        if inner:
            yield self._goal(all_of(*inner[0]), inner[1], caveat, formal=True)
            if has_special:
                yield self._goal(all_of(*inner[0]), inner[1], caveat)


def _optimality(left: Term, right: Term, *, necessary: bool) -> Term | None:
    """`argmin R = c` holds if R has slope 0 at c and curves upwards everywhere; and only if it does at c."""
    best, place = (left, right) if is_extremum(left) else (right, left)
    if not is_extremum(best) or is_extremum(place) or best.data.name not in ("argmin_over", "argmax_over"):
        return None
    objective, atom = best.args
    anywhere = var("anywhere_")
    body = scoped(objective, lambda node, _: anywhere if node == atom else None)
    if anywhere.data not in body.free or place == atom:
        return None
    slope = Term("diff", (body, anywhere), anywhere.data)
    curvature = Term("diff", (slope, anywhere), anywhere.data)
    is_level = relation(slope.with_args((body, place)), "=", 0)
    sign = ">" if best.data.name == "argmin_over" else "<"
    if necessary:
        return all_of(is_level, relation(curvature.with_args((slope, place)), f"{sign}=", 0))
    return all_of(is_level, relation(curvature, sign, 0))


def _quantities(goal: Goal) -> list[Term]:
    """What could be taken to be positive."""
    found: dict[Term, None] = {}

    def note(node: Term, bound: tuple[str, ...]) -> Term | None:
        if node.op in PROBABILITY_OPS:
            found.update({node: None} if node.op == "prob" else {})
            return node
        if node.op == "apply" or (node.op == "var" and node.data not in bound):
            found[node] = None
            return node
        return None

    for term in (goal.statement, goal.given or goal.statement):
        scoped(term, note)
    stated = [each for each in goal.premises if each.op != "integer" and len(each.free) == 1]
    settled = {name for each in stated if not _allows_positive(each) for name in each.free}
    return [
        each
        for each in found
        if each.op != "var"
        or not (each.data in settled or each.data.startswith((*UNSTATED, "anywhere_", "point_")))
    ]


def _allows_positive(premise: Term) -> bool:
    return premise.op != "or" and try_out(premise).outcome != Outcome.FAILS


def positivity(goal: Goal) -> list[Term]:
    return [relation(each, ">", 0) for each in _quantities(goal)]


def _has_edge_cases(term: Term) -> bool:
    return not term.ops.isdisjoint(("integral", "limit", "product")) or any(
        is_special(part) or (part.op == "pow" and part.args[1].free) for part in subterms(term)
    )


class Prover:
    """The kernel calls of one step share a limit on their work."""

    def __init__(self) -> None:
        self.session = new_session(_BUDGET, _SECONDS)
        self.spent = self.tried = self.steps = 0  # `tried` counts the numeric work
        self.reason = ""

    def next_step(self) -> None:
        self.steps += 1
        self.spent, self.tried, self.reason = 0, 0, ""
        if self.steps % _STEPS_PER_SESSION == 0:  # its caches would grow without end
            self.session = new_session(_BUDGET, _SECONDS)

    def ask(self, statement: Term, assumptions: Sequence[Term], budget: int = _BUDGET) -> Verdict:
        claim = Claim(statement, tuple(assumptions))
        self.session.budget = min(budget, _SMALL_BUDGET) if "integral" in statement.ops else budget
        if self.spent > _STEP_BUDGET:
            return Verdict(Judgement(claim, reason="the work budget of this step ran out"))
        try:
            return Verdict(judge(self.session, claim, quick=True))
        except InputError as error:
            return Verdict(Judgement(claim, reason=error.message))
        finally:
            self.spent += (self.session.spent + 500) * (3 if "integral" in statement.ops else 1)

    def prove(self, goal: Goal) -> Proof | None:
        """Edge cases can use up any budget, so the claim as it stands gets a small one at first."""
        extra = positivity(goal)
        verdict = first = self.ask(goal.statement, goal.assumptions, _SMALL_BUDGET if extra else _BUDGET)
        if verdict.status == Status.PROVED:
            extra = []
        elif extra:
            verdict = self.ask(goal.statement, (*goal.assumptions, *extra))
            if verdict.status == Status.REFUTED:
                integers = {each.args[0] for each in goal.premises if each.op == "integer"}
                extra += [relation(each.args[0], "<", 1) for each in extra if each.args[0] not in integers]
                verdict = self.ask(goal.statement, (*goal.assumptions, *extra))
        if verdict.status != Status.PROVED or self._is_about_anywhere(verdict) or goal.statement in extra:
            is_cut_short = verdict.status == Status.UNDECIDED
            self.reason = (
                "no proof was found" if is_cut_short else "it fails at others, so a premise may be missing"
            )
            return None
        if extra:
            verdict, extra = self._with_fewer(
                goal, verdict, extra, may_need_none=first.status != Status.REFUTED
            )
        provided = (*map(plain, verdict.provided), *filter(None, [goal.caveat]))
        assumed = (plain(to_text(each)) for each in extra)
        return Proof(*(tuple(text.replace("point_", "·") for text in texts) for texts in (assumed, provided)))

    def _with_fewer(
        self, goal: Goal, verdict: Verdict, extra: list[Term], *, may_need_none: bool
    ) -> tuple[Verdict, list[Term]]:
        cost = self.session.spent
        has_edges = any(_has_edge_cases(term) for term in (goal.statement, goal.given or goal.statement))
        attempt = self.ask(goal.statement, goal.assumptions) if may_need_none and not has_edges else None
        if attempt is not None and attempt.status == Status.PROVED:
            return attempt, []
        for each in reversed(extra[:] if len(extra) > 1 and cost * len(extra) < _SMALL_BUDGET else []):
            fewer = [other for other in extra if other != each]
            attempt = self.ask(goal.statement, (*goal.assumptions, *fewer), 4 * cost + 1000)
            if attempt.status == Status.PROVED:
                verdict, extra = attempt, fewer
        return verdict, extra

    @staticmethod
    def _is_about_anywhere(verdict: Verdict) -> bool:
        """Convexity on parts of the line does not make a minimum global."""
        return any("anywhere_" in each for each in verdict.provided)
