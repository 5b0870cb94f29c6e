"""How a link fails, and how much evidence it takes to call that a slip."""

from __future__ import annotations

from contextlib import suppress
from enum import IntEnum

from ...kernel import CALCULUS_OPS, Term, subterms
from ..formulas.atoms import is_moment
from .expansion import UNKNOWN, symbols
from .inquiry import Attempt, Inquiry
from .knowledge import anchor
from .numerics import Undefined, Unknown, are_close, value
from .trials import is_constant


class Force(IntEnum):
    """How plainly the text asserts a link as an identity."""

    NONE = 0
    FAINT = 1  # it is blamed only if both sides have the same symbols and a small edit repairs it
    OPENING = 2  # it starts a chain, so it may also be an equation
    FULL = 3
    PLAIN = 4  # and the text appeals to no other fact, so even a symbol that just vanishes is a slip


class Failure:
    """The most telling way in which the link fails."""

    def __init__(self, inquiry: Inquiry, attempt: Attempt) -> None:
        self.inquiry, self.attempt = inquiry, attempt
        self.state = attempt.question.state
        self.first, self.second = self.state.halves()
        self.parts = [part for term in self.state.terms for part in subterms(term)]
        self.has_calculus = any(part.op in CALCULUS_OPS for part in self.parts)
        self.origins = [rule.origin for rule in self.state.rules] + (
            [inquiry.given.origin] if inquiry.given else []
        )
        self.has_moments = any(map(is_moment, self.parts))

    def needs_repair(self, force: Force) -> bool | None:
        """Whether it is only blamed if a repair is found. None if it is not blamed at all."""
        lost, gained = self.first.keys() - self.second.keys(), self.second.keys() - self.first.keys()
        if any("antiderivative" in term.ops for term in self.state.terms):
            if not all(
                self.attempt.trial.statement and part.data in term.free
                for part in self.parts
                if part.op == "antiderivative"
                for term in self.state.terms
            ):
                return None
            lost, gained = lost - {"C", "c", "K"}, gained - {"C", "c", "K"}
        if self._is_constant(0):
            lost = {name for name in lost if name.startswith(UNKNOWN)}
        if force >= Force.FULL and any(map(self._is_misnamed, self.parts)):
            return True
        counts = self.first + self.second
        cancel = all(counts[name] > 1 for name in lost | gained)
        if not lost and not gained:
            is_plain = force >= Force.FULL or (force == Force.OPENING and self._looks_like_identity())
            return not is_plain or self._is_fragile()
        if force == Force.FAINT or (lost and gained) or not (self.first and self.second):
            is_concrete = not gained and not any(name.startswith(UNKNOWN) for name in lost)
            return True if force >= Force.FULL and is_concrete and self._is_slope() else None
        if any(name.startswith(UNKNOWN) for name in lost | gained):
            return True if cancel and not {"?E", "?P"} & (lost | gained) else None
        if force == Force.OPENING:
            return True if cancel or (self.has_moments and not gained) else None
        return (
            bool(gained) or self._is_fragile() or not (self._is_slope() or (cancel and not self.state.rules))
        )

    def indispensable(self, force: Force) -> set[str]:
        """The symbols that a repair may not just drop, since the text may have a reason to drop them."""
        knowledge, written = self.inquiry.knowledge, self.inquiry.link.term
        if force < Force.PLAIN or self.state.rules:
            return {*self.first, *self.second, *symbols(written)}
        defined = (part for part in subterms(written) if knowledge.rules.get(anchor(part)))
        earlier = (each.term for each in knowledge.equations if not each.is_definition)
        return (self.first.keys() & self.second.keys()) | symbols(*defined, *earlier).keys()

    def _is_misnamed(self, part: Term) -> bool:
        """Whether it applies a function that is not defined, although one with another label is."""
        if part.op != "apply" or part.data.indexed or part.data.name in self.inquiry.knowledge.functions:
            return False
        stem, _, rest = part.data.name.partition("_")
        siblings = (name for name in self.inquiry.knowledge.functions if name.startswith(f"{stem}_"))
        return bool(rest) and any(name.count("_") == part.data.name.count("_") > 1 for name in siblings)

    def _is_slope(self) -> bool:
        return any(part.op == "diff" for part in self.parts) and not self.inquiry.given

    def _is_constant(self, side: int) -> bool:
        statement = self.attempt.trial.statement
        return bool(statement and statement.op == "=" and not self.inquiry.given) and is_constant(
            (statement or self.state.terms[0]).args[side], self.attempt.trial.failures
        )

    def _is_fragile(self) -> bool:
        """Whether a premise that is seldom written as a formula could make it true."""
        knowledge = self.inquiry.knowledge
        is_unspecified = self.attempt.goal.has_stand_ins and not self.has_moments
        is_general = any(
            part.op == "apply" and not part.data.indexed for part in subterms(self.attempt.goal.statement)
        )
        is_ambiguous = any(origin.is_ambiguous for origin in self.origins)
        is_law = not self.origins and (self.has_moments or any(part.op == "prob" for part in self.parts))
        return (
            is_unspecified
            or is_general
            or is_law
            or self._trades_symbols()
            or is_ambiguous
            or any(map(knowledge.is_stale, self.state.rules))
        )

    def _trades_symbols(self) -> bool:
        """Whether, as written, each side has a symbol of its own that no definition explains."""
        left, right = (symbols(side).keys() for side in self.inquiry.link.term.args)
        remaining = self.first.keys() | self.second.keys()
        return not self.inquiry.given and bool((left - right) & remaining and (right - left) & remaining)

    def _looks_like_identity(self) -> bool:
        """An equation to be solved seldom has several letters on both sides, or like leading terms."""
        if len(self.first) != 1 or self.has_calculus or not self.second:
            return True
        statement = self.attempt.trial.statement
        with suppress(Undefined, Unknown):
            left, right = (
                (value(side, dict.fromkeys(statement.free, 1e7)) for side in statement.args)
                if statement
                else (0, 1)
            )
            return are_close(left, right, 1e-4) and abs(left) > 1e10
        return False
