"""A claim under assumptions, and the only ways to rule it proved or refuted."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from .arrays.sorts import SCALAR, has_arrays, sorts_of
from .calculus_values import Resolver
from .context import Context, context_of
from .definedness import conditions, is_finite
from .facts import Tactic, need, recorded
from .points import Inspector, Point
from .proofs import Conclusion, Fact
from .session import NotShown, Session
from .terms import CALCULUS_OPS, FALSE, SYNTAX_OPS, Term, all_of, any_of, conjuncts, negate, subterms


class Status(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Posed(Conclusion):
    """A claim as it was stated, and the same with its calculus worked out: `goal` under `premises`.

    `needs` are the conditions of definedness that a proof may assume. `resolved` has the values found.
    """

    claim: Term
    assumptions: tuple[Term, ...]
    concrete: tuple[Term, ...]
    total: bool
    premises: tuple[Term, ...]
    goal: Term
    links: tuple[Term, ...]
    needs: tuple[Term, ...]
    resolved: tuple[Term, ...]


@dataclass(frozen=True)
class Ruling(Conclusion):
    """Proved: `fact` is the proof, and `point` meets the assumptions with the claim defined.

    Refuted: the link `failed` is false at `point`; or, if there is none, `fact` shows that the claim is
    defined nowhere, although `point` meets the assumptions.
    """

    posed: Posed
    status: Status
    point: Point
    fact: Fact | None = None
    provided: tuple[Term, ...] = ()
    failed: Term | None = None

    @property
    def links(self) -> tuple[Term, ...]:
        return self.posed.links

    @property
    def resolved(self) -> tuple[Term, ...]:
        return self.posed.resolved


@recorded
def _posed(
    anywhere: Context, claim: Term, assumptions: tuple[Term, ...], concrete: tuple[Term, ...], total: bool
) -> Posed:
    if any(term.ops & SYNTAX_OPS for term in (claim, *assumptions, *concrete)):
        raise NotShown
    session, resolver = anywhere.session, Resolver()
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    if has_arrays(claim, *parts, *concrete):
        sorts_of((claim, *parts, *concrete))
        if not all(map(is_finite, (claim, *parts))):
            raise NotShown
        premises, goal = tuple(parts), claim
    else:
        plain = context_of(session, (part for part in parts if part.ops.isdisjoint((*CALCULUS_OPS, "oo"))))
        premises = tuple(resolver.resolve(plain, part) for part in parts)
        goal = resolver.resolve(context_of(session, premises), claim)
    links = tuple(conjuncts(goal))
    needs = tuple(dict.fromkeys(part for link in links for part in conditions(link)))
    if total:  # each condition is defined where those before it hold, so none may be taken for granted
        links = tuple(dict.fromkeys((*needs, *links)))
        goal, needs = all_of(*links), ()
    return Posed(claim, assumptions, concrete, total, premises, goal, links, needs, tuple(resolver.found))


def _symbols(term: Term) -> frozenset[str]:
    return term.free.union(part.data.name for part in subterms(term) if part.op == "apply")


class _Inquiry:
    """What a session can find out about a posed claim."""

    def __init__(self, session: Session, posed: Posed) -> None:
        self.session, self.posed = session, posed
        self.claim, self.assumptions, self.concrete = posed.claim, posed.premises, posed.concrete
        self.goal, self.links, self.needs = posed.goal, posed.links, posed.needs
        self.resolved, self.total = posed.resolved, posed.total
        self.context = context_of(session, self.assumptions)
        stated = (posed.claim, *posed.assumptions, *posed.concrete)
        self.variables: frozenset[str] = frozenset().union(*(term.free for term in stated))
        self.sorts = sorts_of(stated) if has_arrays(*stated) else {}
        having = (term for term in stated if "apply" in term.ops)
        self.unknown_functions = [part for term in having for part in subterms(term) if part.op == "apply"]

    def admits(self, inspector: Inspector) -> bool | None:
        """Whether the assumptions are true at the point; None if that was not shown either way."""
        point = inspector.point
        if not self.variables <= point.values.keys():
            return False
        if any(application.data.name not in point.functions for application in self.unknown_functions):
            return False
        indexed = {
            each.data.name: point.functions[each.data.name].body
            for each in self.unknown_functions
            if each.data.indexed
        }
        for name, value in (*point.values.items(), *indexed.items()):
            if has_arrays(value) and self.sorts.get(name, SCALAR) == SCALAR:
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

    def provided(self) -> tuple[Term, ...]:
        """The conditions of definedness that neither the assumptions nor the other such conditions give."""
        needed = dict.fromkeys(part for condition in self.needs for part in conjuncts(condition))
        ceiling = self.session.spent + self.session.budget // 8
        left = [part for part in needed if not self._follows((), part, ceiling)]
        dropped: list[Term] = []
        for condition in sorted(left, key=lambda each: -each.size) if len(left) > 1 else ():
            # One that needs an unlisted condition to be defined would give that without showing it.
            unlisted = {condition, *dropped}
            others = [
                other
                for other in left
                if other != condition and unlisted.isdisjoint(conjuncts(all_of(*conditions(other))))
            ]
            if self._bear_on(others, condition) and self._follows(others, condition, ceiling):
                left.remove(condition)
                dropped.append(condition)
        return tuple(self._pruned(condition) for condition in left)

    def _bear_on(self, others: Sequence[Term], condition: Term) -> bool:
        """Whether they, and the assumptions, mention all that it is about."""
        theirs = frozenset().union(*map(_symbols, others))
        return bool(theirs & _symbols(condition)) and _symbols(condition) <= theirs.union(
            *map(_symbols, self.assumptions)
        )

    def _follows(self, others: Sequence[Term], condition: Term, ceiling: int) -> bool:
        """Once the work has passed the ceiling, only a glance is taken."""
        session, context = self.session, self.context.assuming(*others)

        def find(_context: Context, _goal: Term) -> Fact | None:
            is_late = session.spent > ceiling
            if is_late and others:
                return None
            is_plain = bool(others) and not has_arrays(condition, *others)
            fact = context.decided(condition, int(is_plain))
            with session.share(0.05), suppress(NotShown):
                return fact if fact or is_late or is_plain else need(context, condition)
            return None

        with suppress(NotShown):
            return condition in context.premises or bool(need(context, condition, find))
        return False

    def _pruned(self, condition: Term) -> Term:
        if condition.op != "or":
            return condition
        return any_of(*(part for part in condition.args if not self.context.entails(negate(part))))


@recorded
def _refuted_at(anywhere: Context, posed: Posed, point: Point, careful: bool) -> Ruling:
    inspector = Inspector(anywhere.session, point, careful=careful)
    if _Inquiry(anywhere.session, posed).is_witness(inspector):
        for link in posed.links:
            if inspector.is_true(negate(link)):
                return Ruling(posed, Status.REFUTED, point, failed=link)
    raise NotShown


@recorded
def _refuted_as_undefined(anywhere: Context, posed: Posed, point: Point, tactic: Tactic) -> Ruling:
    inquiry = _Inquiry(anywhere.session, posed)
    if not inquiry.admits(Inspector(anywhere.session, point, careful=True)):
        raise NotShown
    return Ruling(posed, Status.REFUTED, point, need(inquiry.context.assuming(*posed.needs), FALSE, tactic))


@recorded
def _proved(anywhere: Context, posed: Posed, witness: Point, tactic: Tactic) -> Ruling:
    inquiry = _Inquiry(anywhere.session, posed)
    fact = need(inquiry.context.assuming(*posed.needs), posed.goal, tactic)
    if not any(
        inquiry.is_witness(Inspector(anywhere.session, witness, careful=care)) for care in (False, True)
    ):
        raise NotShown
    return Ruling(posed, Status.PROVED, witness, fact, inquiry.provided())


class Problem(_Inquiry):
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
        self._anywhere = context_of(session, ())
        super().__init__(session, _posed(self._anywhere, claim, tuple(assumptions), tuple(concrete), total))

    def refuted_at(self, point: Point, *, careful: bool = True) -> Ruling | None:
        try:
            return _refuted_at(self._anywhere, self.posed, point, careful)
        except NotShown:
            return None

    def refuted_as_undefined(self, point: Point, tactic: Tactic) -> Ruling:
        """The assumptions can be met, but the claim is then never defined."""
        return _refuted_as_undefined(self._anywhere, self.posed, point, tactic)

    def proved(self, fact: Fact, witness: Point) -> Ruling:
        """The fact shows the claim true wherever it is defined, and the witness is such a place."""
        return _proved(self._anywhere, self.posed, witness, lambda _context, _goal: fact)
