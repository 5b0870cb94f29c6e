"""Looks for a proof of one link, over its readings and the earlier equations that may be put in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ....elaboration import Definitions
from ....kernel import Term, call, num, relation, rewrite, var
from ....proving.verdict import Verdict
from ...formulas.atoms import DERIVATIVES, MOMENTS, is_name, parts, plain_text
from ...formulas.opaque import DOTS
from ...steps import StepStatus
from ..context.ingredients import exposed, is_concrete, names, one_sided, symbols, symbols_in
from ..context.members import Link
from ..context.scopes import Equation, Origin, Relation, Scope, Standing
from ..context.unfolding import State, Unfolder
from ..obligations.cores import has_own_order
from ..obligations.shapes import arrays_of
from ..obligations.statements import EXPANSION, ORDERS, Obligation, obligation
from ..policy import Finding
from ..trials.points import Outcome, Trial, try_out
from ..trials.worlds import Meter
from .prover import Proof, Prover

_STATES, _STATES_OF_OTHER_READINGS, _STATES_WITH_A_SOURCE = 10, 2, 3
_FAILED_PROOFS, _LARGEST_WITH_A_SOURCE = 2, 300
_SAMPLING = 2_000
_VARYING = DERIVATIVES | {"antiderivative"}
_BOUNDS = (*ORDERS, "!=", "integer")
_DOUBTS = {Standing.BLAMED: "blamed", Standing.UNDECIDED: "undecided"}
_DECORATIONS = re.compile("_hat|_star")
# Under these a symbol can vanish without occurring twice.
_ABSORBING = (
    DERIVATIVES | MOMENTS | {"limit", "cases", "prob", "extremum", "integral", "oo", "antiderivative", "grid"}
)


@dataclass
class Attempt:
    """One way to write a link out. It is stated and tried only when that is asked for."""

    state: State
    state_it: Callable[[State], Obligation]
    meter: Meter
    refutation: Verdict | None = None  # the kernel's, although the trial did not fail

    @cached_property
    def obligation(self) -> Obligation:
        return self.state_it(self.state)

    @cached_property
    def trial(self) -> Trial:
        return try_out(self.obligation, self.meter, stops_early=True)

    def with_trial(self, trial: Trial) -> Attempt:
        other = copy(self)
        other.trial = trial
        return other


def lines_of(origins: list[Origin]) -> tuple[int, ...]:
    return tuple(sorted({origin.line for origin in origins}))


@dataclass
class Inquiry:
    """With a `source`, the link should follow from that relation. The `attempts` that failed are kept."""

    link: Link
    scope: Scope
    prover: Prover
    source: Relation | None = None
    is_two_way: bool = False  # the link is also said to give the source
    attempts: list[Attempt] = field(default_factory=list)
    closest: State | None = None
    seems_true: bool = False
    repeated: Origin | None = None

    def __post_init__(self) -> None:
        self.unfolder = Unfolder(self.scope, self.source.origin if self.source else None)

    def written(self, left: Term, right: Term) -> tuple[Term, ...]:
        """An equation in p is often solved for p-hat, so the source gets the conclusion's letter."""
        if not self.source:
            return left, right
        old, new = _names(self.source.term), _names(left) | _names(right)
        renaming = {bare: name for name in new - old if (bare := undecorated(name)) in old - new}
        return (
            *(rewrite(side, lambda node: renaming.get(node, node)) for side in self.source.term.args),
            left,
            right,
        )

    @cached_property
    def _stating(self) -> Callable[[State], Obligation]:
        source_op, vocabulary = self.source.term.op if self.source else "", self.link.left.vocabulary
        return partial(obligation, self.link.term, source_op, self.unfolder, vocabulary)

    def _may_hold(self, state: State) -> bool:
        """A symbol that occurs once cannot cancel, unless a premise is about it."""
        first, second = state.halves
        if self.source:
            is_small = sum(term.size for term in state.terms) < _LARGEST_WITH_A_SOURCE
            return (
                is_small
                and state.terms[0] != state.terms[1]
                and len(second - first) < 2
                and bool(first & second - _counts(*state.terms[:2]))
            )
        counts = symbols_in(*state.terms)
        lone = {name for name in first ^ second if counts[name] == 1}
        if len(lone) <= 2 or self.link.op != "=":
            return len(lone) <= 3
        return len(lone) <= 4 and any(term.ops & _ABSORBING for term in state.terms)

    def _has_stray_name(self, state: State) -> bool:
        """Whether a side varies with a name of which neither the other side nor a premise knows."""
        if self.source or any(term.ops & _VARYING for term in state.terms):
            return False
        is_equation, counts = self.link.op == "=", symbols_in(*state.terms)
        premises = (each.term for each in self.scope.premises() if state.imbalance)
        binding = (each for each in premises if not (is_equation and each.op in _BOUNDS))
        bound = set().union(*map(Definitions.names_in, binding))
        left, right = state.terms
        lone = [
            (side, (symbols(side).keys() & names(side)) - names(other) - bound)
            for side, other in ((left, right), (right, left))
        ]
        if all(own for _, own in lone) and (not is_equation or sum(len(own) for _, own in lone) > 2):
            return True
        return any(
            counts[name] == 1
            for side, own in lone
            if own
            for name in own & exposed(side, linearly=not is_equation)
        )

    def _pins(self, state: State) -> list[Equation]:
        """Values from earlier sentences for letters that both sides keep, and so may treat as general."""
        shared = names(self.link.left.term) & names(self.link.right.term)
        earlier = (each for each in state.equations if self.scope.sentence - each.origin.sentence > 1)
        stated = (
            each
            for each in earlier
            if each.origin.standing == Standing.GIVEN and not each.origin.is_directive
        )
        return [
            each
            for each in stated
            if each.key.op == "var" and each.key.data in shared and each.value.size < 3
        ]

    def _is_made_trivial(self, attempt: Attempt) -> bool:
        """Whether a value that may no longer apply turns a step about its letter into 0 = 0."""
        state = attempt.state
        is_doubtful = self._pins(state) or any(each.assumes for each in state.equations)
        is_general = all(map(symbols, self.link.term.args))
        return bool(is_doubtful) and is_general and attempt.trial.vanishes(attempt.obligation.statement)

    def _states(self, terms: tuple[Term, ...], most: int) -> Iterator[State]:
        """An assumption that is the claim itself is no assumption."""
        if self.source and terms[:2] == terms[2:] and self.source.origin.standing in _DOUBTS:
            self.repeated = self.source.origin
            return
        for state in self.unfolder.states(terms, most):
            doubtful = (each for each in state.equations if each.origin.standing in _DOUBTS or each.assumes)
            copies = [each.origin for each in doubtful if {each.key, each.value} == {*terms[-2:]}]
            self.repeated = copies[0] if copies else self.repeated
            if not copies:
                yield state

    def prove(self) -> Finding | None:
        return self._finding

    @cached_property
    def _finding(self) -> Finding | None:
        failed = 0
        for taken, left, right in self.link.readings():
            most = _STATES_OF_OTHER_READINGS if taken else _STATES_WITH_A_SOURCE if self.source else _STATES
            for state in self._states(self.written(left, right), most):
                if not taken and (self.closest is None or state.imbalance < self.closest.imbalance):
                    self.closest = state
                self.prover.meter.left -= 4 * sum(term.size for term in state.terms)
                if self.prover.meter.left < 0:
                    return None
                if not self._may_hold(state):
                    continue
                attempt, self.prover.failure = Attempt(state, self._stating, self.prover.meter), None
                self.attempts += [attempt] * (not taken)
                if self._has_stray_name(state):
                    continue
                claim, trial = attempt.obligation, attempt.trial
                is_likely = trial.outcome == Outcome.HOLDS or (
                    trial.holds_at_first
                    and claim.statement.op == "="
                    and not claim.listed
                    and not claim.source
                )
                is_blind = not (taken or self.source) and (
                    claim.is_declared
                    or has_own_order(claim.statement)
                    or (trial.outcome == Outcome.UNKNOWN and _is_worth_asking(state))
                )
                if is_likely and self._is_made_trivial(attempt):
                    self.seems_true = True
                    continue
                if (is_likely or is_blind) and (proof := self.prover.prove(claim, trial)):
                    return self._proved(state, claim, proof, taken, self.link.term.with_args((left, right)))
                self.seems_true |= is_likely
                attempt.refutation = self.prover.failure
                if (failed := failed + (is_likely or is_blind)) >= _FAILED_PROOFS:
                    return None
            if self.seems_true or (self.source and not self.attempts):
                return None
        return self._rounded()

    def _rounded(self) -> Finding | None:
        """A decimal that stands alone may be rounded, or cut off."""
        for attempt in self.attempts if self.link.op == "=" and not self.source else ():
            left, right = attempt.state.terms
            for exact, printed in () if symbols_in(left, right) else ((left, right), (right, left)):
                size = printed.args[0] if printed.op == "neg" else printed
                if unit := self.link.decimals.get(size):
                    gap = (-exact if printed.op == "neg" else exact) - size
                    claim = attempt.obligation.claiming(
                        Term("<", (call("abs", gap - num(unit / 4)), num(3 * unit / 4)))
                    )
                    if (trial := try_out(claim, self.prover.meter)).holds_at_first and (
                        proof := self.prover.prove(claim, trial)
                    ):
                        return self._proved(
                            attempt.state, claim, proof, (f"{float(size.data):g} is rounded",), self.link.term
                        )
        return None

    def _commuting_capitals(self, claim: Obligation) -> list[str]:
        """Capitals side by side are taken for numbers, but may be matrices."""
        arrays = (
            None
            if claim.arrays or claim.random
            else arrays_of(claim.terms, self.scope, set(), by_capitals=True)
        )
        if (
            not arrays
            or try_out(replace(claim, arrays=arrays), Meter(_SAMPLING), points=1).outcome != Outcome.FAILS
        ):
            return []
        return [f"{name} is a number" for (name, _), _ in arrays.shapes]

    def origins(self, state: State) -> list[Origin]:
        return [each.origin for each in state.equations] + ([self.source.origin] if self.source else [])

    def _proved(
        self, state: State, claim: Obligation, proof: Proof, taken: tuple[str, ...], formula: Term
    ) -> Finding:
        origins = self.origins(state)
        assumed = [
            *taken,
            *proof.assumed,
            *claim.notes,
            *(each.assumes for each in state.equations if each.assumes),
        ]
        doubts = [
            f"line {each.line}, which is {_DOUBTS[each.standing]}"
            for each in origins
            if each.standing in _DOUBTS
        ]
        assumed += (
            f"{plain_text(relation(e.key, '=', e.value))} of line {e.origin.line} still holds"
            for e in self._pins(state)
        )
        assumed += (*doubts, *_unknown_pieces(claim.statement))
        if proof.provided:
            partial = (
                each for each in state.equations if each.value.op == "cases" and len(each.value.args) == 2
            )
            assumed += (f"the case of line {each.origin.line} applies" for each in partial)
        assumed += self._commuting_capitals(claim)
        assumed += _merged_letters(f"{self.link.left.source} {self.link.right.source}")
        if claim.source and self.is_two_way:
            converse = replace(claim, statement=claim.source, source=claim.statement)
            other = self.prover.prove(converse, try_out(converse, self.prover.meter))
            if not (other and {*other.assumed} <= {*proof.assumed}):
                assumed.append("only the forward direction of the equivalence is meant")
        message = f"it follows from line {self.source.origin.line}" if self.source else ""
        if self.link.op == EXPANSION:
            message = f"this is the {self.link.data}"
            assumed += [f"the {self.link.data} is meant"] * (not self.link.data.is_stated)
        finding = Finding(
            StepStatus.PROVED, message, formula, (*dict.fromkeys(assumed),), proof.provided, lines_of(origins)
        )
        finding.is_consequence, finding.is_doubtful = bool(self.source), bool(doubts)
        finding.is_approximate = self.link.op == EXPANSION
        return finding


def _counts(*terms: Term) -> set[str]:
    return {name for term in terms for fold in parts(term, "sum", "product") for name in fold.args[2].free}


def _is_worth_asking(state: State) -> bool:
    """Whether the kernel has a chance where floating point has none."""
    return not state.imbalance or (all(map(is_concrete, state.terms)) and len(one_sided(*state.terms)) < 3)


def _unknown_pieces(statement: Term) -> Iterator[str]:
    """An unknown command may be anything, and a factor that was not read may be a matrix."""
    factors = (
        part
        for each in parts(statement, "mul", "div", "pow")
        for arg in each.args
        for part in (arg, *arg.args)
    )
    multiplied = {each for each in factors if each.op == "opaque"}
    for piece in parts(statement, "opaque"):
        if piece.data.commands or (piece.data.is_vague and piece.data.text != DOTS) or piece in multiplied:
            yield f"{piece.data.text} is one number"


def _merged_letters(source: str) -> Iterator[str]:
    r"""The reader takes \varphi for \phi, which is doubtful where both are used."""
    for name in sorted(set(re.findall(r"\\var([a-z]+)", source))):
        if re.search(rf"\\{name}(?![a-zA-Z])", source):
            yield rf"\{name} and \var{name} are one letter"


def _names(term: Term) -> set[Term]:
    return set(filter(is_name, parts(term, "var", "apply")))


def undecorated(name: Term) -> Term:
    if name.op == "var":
        return var(_DECORATIONS.sub("", name.data))
    return Term("apply", name.args, name.data._replace(name=_DECORATIONS.sub("", name.data.name)))
