"""A claim under assumptions, and the only ways to rule it proved or refuted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from .calculus_values import Resolver
from .context import context_of
from .definedness import conditions
from .facts import Fact, Tactic, need
from .points import Inspector, Point
from .session import NotShown, Session
from .terms import CALCULUS_OPS, FALSE, SYNTAX_OPS, Term, all_of, any_of, conjuncts, negate, subterms


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Ruling:
    """Proved: `fact` is the proof, and `point` meets the assumptions with the claim defined.

    Refuted: the link `failed` is false at `point`; or, if there is none, `fact` shows that the claim is
    defined nowhere, although `point` meets the assumptions. `resolved` has the values found for calculus.
    """

    status: Status
    point: Point
    fact: Fact | None = None
    provided: tuple[Term, ...] = ()
    failed: Term | None = None
    links: tuple[Term, ...] = ()
    resolved: tuple[Term, ...] = ()


class Problem:
    """`concrete` lists further conditions for a point to count as real. Proofs may not use them.

    A claim is about the points at which it is defined. A `total` one also says that those are all.
    """

    def __init__(
        self,
        session: Session,
        claim: Term,
        assumptions: Sequence[Term],
        concrete: Sequence[Term] = (),
        *,
        total: bool = False,
    ) -> None:
        self.session, self.claim, self.concrete = session, claim, tuple(concrete)
        self._stated = (claim, *assumptions, *concrete)
        if any(term.ops & SYNTAX_OPS for term in self._stated):
            raise NotShown
        resolver = Resolver()
        parts = [part for assumption in assumptions for part in conjuncts(assumption)]
        plain = context_of(session, (part for part in parts if part.ops.isdisjoint((*CALCULUS_OPS, "oo"))))
        self.assumptions = tuple(resolver.resolve(plain, part) for part in parts)
        self.context = context_of(session, self.assumptions)
        self.goal = resolver.resolve(self.context, self.claim)
        self.resolved = tuple(resolver.found)
        self.links = tuple(conjuncts(self.goal))
        self.needs = tuple(dict.fromkeys(part for link in self.links for part in conditions(link)))
        if total:  # each condition is defined where those before it hold, so none may be taken for granted
            self.links = tuple(dict.fromkeys((*self.needs, *self.links)))
            self.goal, self.needs = all_of(*self.links), ()
        self.total = total

    @property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(term.free for term in self._stated))

    @property
    def unknown_functions(self) -> list[Term]:
        """Each application of an unknown function."""
        having = (term for term in self._stated if "apply" in term.ops)
        return [part for term in having for part in subterms(term) if part.op == "apply"]

    def admits(self, inspector: Inspector) -> bool | None:
        """Whether the assumptions are true at the point; None if that was not shown either way."""
        point = inspector.point
        if not self.variables <= point.values.keys():
            return False
        if any(application.data.name not in point.functions for application in self.unknown_functions):
            return False
        outcome: bool | None = True
        for formula in (*self.assumptions, *self.concrete):
            truth = inspector.is_true(formula)
            if truth is False:
                return False
            outcome = outcome and truth
        return outcome and point.is_concrete(self.session)

    def is_witness(self, inspector: Inspector) -> bool | None:
        """Whether the assumptions are true and the claim is defined at the point."""
        outcome = self.admits(inspector)
        for link in () if self.total else self.links:
            outcome = outcome and inspector.is_defined(link)
        return outcome

    def refuted_at(self, point: Point, *, careful: bool = True) -> Ruling | None:
        inspector = Inspector(self.session, point, careful=careful)
        if self.is_witness(inspector):
            for link in self.links:
                if inspector.is_true(negate(link)):
                    return self._ruling(Status.REFUTED, point, failed=link)
        return None

    def refuted_as_undefined(self, point: Point, tactic: Tactic) -> Ruling:
        """The assumptions can be met, but the claim is then never defined."""
        if not self.admits(Inspector(self.session, point, careful=True)):
            raise NotShown
        return self._ruling(Status.REFUTED, point, need(self.context.assuming(*self.needs), FALSE, tactic))

    def proved(self, fact: Fact, witness: Point) -> Ruling:
        """The fact shows the claim true wherever it is defined, and the witness is such a place."""
        need(self.context.assuming(*self.needs), self.goal, lambda _context, _goal: fact)
        if not any(self.is_witness(Inspector(self.session, witness, careful=care)) for care in (False, True)):
            raise NotShown
        return self._ruling(Status.PROVED, witness, fact, self.provided())

    def _ruling(
        self,
        status: Status,
        point: Point,
        fact: Fact | None = None,
        provided: tuple[Term, ...] = (),
        failed: Term | None = None,
    ) -> Ruling:
        return Ruling(status, point, fact, provided, failed, self.links, self.resolved)

    def provided(self) -> tuple[Term, ...]:
        """The conditions of definedness that neither the assumptions nor the other such conditions give."""
        needed = dict.fromkeys(part for condition in self.needs for part in conjuncts(condition))
        left = [part for part in needed if not self._follows((), part)]
        dropped: list[Term] = []
        for condition in sorted(left, key=lambda each: -each.size) if len(left) > 1 else ():
            # One that needs an unlisted condition to be defined would give that without showing it.
            unlisted = {condition, *dropped}
            others = [
                other
                for other in left
                if other != condition and unlisted.isdisjoint(conjuncts(all_of(*conditions(other))))
            ]
            if others and self._follows(others, condition):
                left.remove(condition)
                dropped.append(condition)
        return tuple(self._pruned(condition) for condition in left)

    def _follows(self, others: Sequence[Term], condition: Term) -> bool:
        context = self.context.assuming(*others)
        if context.entails(condition, 0):
            return True
        if not others:
            with self.session.share(0.05):
                try:
                    need(context, condition)
                except NotShown:
                    return False
                return True
        return context.entails(condition, 1)

    def _pruned(self, condition: Term) -> Term:
        if condition.op != "or":
            return condition
        return any_of(*(part for part in condition.args if not self.context.entails(negate(part))))
