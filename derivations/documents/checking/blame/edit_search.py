"""Looks for one small edit with which a failing link holds, and judges whether it speaks of a slip."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from ....errors import InputError
from ....kernel import ZERO, Term, num, subterms
from ...formulas.atoms import DERIVATIVES, MOMENTS, is_name, name_of, parts
from ..context.ingredients import (
    PROBABILITY,
    functions,
    is_concrete,
    is_nameable,
    names,
    one_sided,
    symbols,
    symbols_in,
)
from ..context.scopes import Standing
from ..context.unfolding import State, unfolded
from ..obligations.shapes import NUMBER, Arrays
from ..obligations.statements import ORDERS, PROPORTIONAL
from ..policy import Role
from ..proofs.inquiry import Attempt, Inquiry
from ..trials.matrices import SIZE
from ..trials.points import USUAL, Outcome, Trial, try_out
from ..trials.worlds import Meter, Twist
from .repairs import Repair, is_telling, repairs

_LARGEST, _EDITS, _EDITS_TO_UNFOLD = 400, 600, 150
_COST_OF_AN_EDIT = 5
_SHORTEST_COPIED = 12  # an edit that makes shorter sides identical shows nothing
_SHORTEST_RESTATED, _TO_NAME_AN_EDIT = 5, 20_000
Filter = Callable[[Term, Term], bool]


class Mend(NamedTuple):
    repair: Repair
    is_written: bool  # it edits a member as it is written, and not what a name in it stands for
    is_proved: bool


@dataclass
class EditSearch:
    """If an edit `is_needed` as evidence, it must be one that a missing premise would not explain."""

    inquiry: Inquiry
    case: Attempt
    role: Role
    meter: Meter
    is_needed: bool
    twist: Twist = USUAL
    signs_only: bool = False
    is_variant: bool = False  # an edit only copies what the link says, so others are no evidence either

    def run(self, *, is_left_open: bool) -> Mend | None:
        """Edits of the link as it is written out are quick to try, so they come first."""
        link, state = self.inquiry.link.term, self.case.state
        whole, lone = link.with_args(state.terms[-2:]), _lone_symbols(state)
        is_far = len(lone) > 1 or state.imbalance > (0 if link.op in ORDERS else 3)
        if whole.size > _LARGEST or (self.is_needed and (is_far or not self._may_be_edited())):
            return None

        def brings_in(old: Term, new: Term) -> bool:
            return (is_name(old) and not lone.isdisjoint(symbols(new))) or old.op == new.op == "apply"

        only = brings_in if lone and not self._is_computed() else None
        sides = (1, 0) if is_left_open and link.args[0].op != "prob" and not is_name(link.args[0]) else (1,)
        untouched = tuple(side for side in sides if whole.args[side] == link.args[side])
        if found := self._search(whole, untouched, only):
            return found
        others = tuple(side for side in sides if side not in untouched)
        is_doubted = any(each.origin.standing != Standing.DERIVED for each in state.equations)
        is_earlier = (
            is_left_open and is_doubted and is_nameable(link.args[0]) and not self.case.obligation.dependence
        )
        found = self._search(whole, (*dict.fromkeys((*others, *[0] * is_earlier)),), only)
        self.meter.left = max(self.meter.left, _TO_NAME_AN_EDIT * bool(found))
        written = self._search(link, others, None if found else self._unreached())
        return written or (
            found
            if found
            and (not self.is_needed or (is_earlier and not found.repair.side and found.repair.is_slight))
            else None
        )

    def _is_computed(self) -> bool:
        """Then nothing but the computation says which symbols the member must have."""
        source = self.inquiry.source
        is_solved = self.role == Role.CONSEQUENCE and bool(source and source.term.ops & DERIVATIVES)
        return not self.is_needed or is_solved or self.role == Role.THEOREM

    def _unreached(self) -> Filter:
        """An edit of a function's name or argument is not one edit of what it stands for."""
        link, unfolder = self.inquiry.link.term, self.inquiry.unfolder
        defined = [each for each in parts(link, "var", "apply") if unfolder.about(each)]
        inside = {part for each in defined for part in subterms(each)}
        return lambda old, new: old in inside or (old.op == new.op == "apply" and old.data != new.data)

    def _may_be_edited(self) -> bool:
        """An inequality is only turned round, and only if it fails wherever it was tried."""
        case = self.case
        if self.inquiry.link.op == "!=" or (case.state.terms[-1] == ZERO and not self.inquiry.source):
            return False
        is_claimed = case.trial.outcome == Outcome.FAILS and self.role in (Role.LINK, Role.OPENING)
        return case.obligation.statement.op == "=" or is_claimed

    def _search(self, link: Term, sides: tuple[int, ...], only: Filter | None) -> Mend | None:
        if not sides:
            return None
        inquiry, state, claim, trial = self.inquiry, self.case.state, self.case.obligation, self.case.trial
        arrays = frozenset(key[0] for key, _ in claim.arrays.shapes) if claim.arrays else frozenset[str]()
        is_computed, is_unfolded = self._is_computed(), link.args == state.terms[-2:]
        context = [*state.terms, *_namesakes(link, inquiry)]
        options = repairs(link, sides, context, arrays, is_computed=is_computed, only=only)
        options = (each for each in options if each.is_sign or not self.signs_only)
        for repair in islice(options, _EDITS if is_unfolded else _EDITS_TO_UNFOLD):
            if self.meter.left < 0 or self.is_variant:
                break
            with suppress(InputError):
                terms = repair.link.args if is_unfolded else self._unfolded(repair)
                statement = claim.stated(repair.link.with_args(terms))
                self.meter.left -= statement.size if not is_unfolded or claim.dependence else _COST_OF_AN_EDIT
                if not trial.confirms(statement, self.meter) or not (
                    is_computed or is_telling(repair, link) or self._is_renaming(repair)
                ):
                    continue
                mended = try_out(changed := replace(claim, statement=statement), self.meter, self.twist)
                if mended.outcome == Outcome.HOLDS and not self._is_idle(repair, terms, mended):
                    inquiry.prover.spent = 0
                    is_written = (
                        link.args[repair.side] == inquiry.link.term.args[repair.side] or repair.old.is_formula
                    )
                    return Mend(
                        repair, is_written, is_written and bool(inquiry.prover.prove(changed, mended))
                    )
        return None

    def _is_renaming(self, repair: Repair) -> bool:
        """One function in the place of another, where a definition relates them."""
        old, new = repair.old, repair.new
        is_swap = old.op == new.op == "apply" and not is_name(old) and old.args == new.args
        is_swap &= bool(self.inquiry.unfolder.about(new))
        is_swap &= PROBABILITY not in one_sided(*self.case.state.terms[-2:])
        return is_swap and any(
            name_of(e.key) == name_of(old)
            for e in self.case.state.equations
            if e.parameters and not e.assumes
        )

    def _unfolded(self, repair: Repair) -> tuple[Term, ...]:
        old, new, unfolder = repair.old, repair.new, self.inquiry.unfolder
        if old.op == new.op == "apply" and old.data != new.data and not is_name(new) and unfolder.about(new):
            return unfolder.fully(repair.link.args, functions_only=True).terms
        return unfolded(repair.link.args, self.case.state.equations)

    def _may_be_meant(self, repair: Repair) -> bool:
        """Whether it is another definition, rests on one of another part, or swaps related letters."""
        link, equations = self.inquiry.link, self.case.state.equations
        is_defined = all(
            each.key == link.left.term and each.origin.standing == Standing.GIVEN for each in equations
        )
        if self.role == Role.RESTATEMENT and is_defined and link.right.term.size < 2 * _SHORTEST_COPIED:
            return True
        is_swap = is_name(repair.old) and is_name(repair.new)
        is_related = any(each.key == repair.old and repair.new in subterms(each.value) for each in equations)
        return any(each.is_left_behind and not each.parameters for each in equations) or (
            is_swap and (is_related or link.op == PROPORTIONAL)
        )

    def _holds_alone(self, link: Term) -> bool:
        alone = replace(self.case.obligation.claiming(link), source=None)
        return try_out(alone, self.meter, points=1).outcome == Outcome.HOLDS

    def _is_idle(self, repair: Repair, sides: tuple[Term, ...], trial: Trial) -> bool:
        """Whether the edit only makes the link say nothing, as a variant of a definition does."""
        state, claim = self.case.state, self.case.obligation
        if self.is_needed and self.inquiry.link.op in ORDERS:
            return not repair.old.is_formula or bool(state.imbalance) or not is_concrete(claim.statement)
        is_set_to_zero = bool(self.inquiry.source) and ZERO in self.inquiry.link.term.args
        if (
            not is_set_to_zero
            and symbols_in(*sides)
            and trial.vanishes(claim.stated(repair.link.with_args(sides)))
        ):
            return True
        if self.is_needed and not repair.is_slight and (is_set_to_zero or self._may_be_meant(repair)):
            return True
        is_counted = bool(claim.arrays) or "end" in claim.statement.ops  # then all sizes are the same
        if is_counted and num(SIZE) in {*subterms(repair.new)} - {*subterms(repair.old)}:
            return True
        if self.is_needed and claim.source and self._holds_alone(repair.link.with_args(sides)):
            return True
        has_values = any(each.key.op == "var" and not symbols(each.value) for each in state.equations)
        if self.is_needed and (
            not (is_set_to_zero or all(map(symbols, repair.link.args))) or (has_values and not repair.is_sign)
        ):
            return True  # any number is a small edit away from many others
        is_guessed = bool(claim.dependence) or any(each.assumes for each in state.equations)
        is_guessed |= not claim.random.isdisjoint(names(repair.old)) or _repeats_an_argument(repair.link)
        if self.is_needed and is_guessed and is_name(repair.old) and is_name(repair.new):
            return True
        if (
            self.is_needed
            and repair.old.op == repair.new.op == "sum"
            and repair.old.data == repair.new.data
            and is_counted
        ):
            return True  # an array, or a range that is only named, has made-up ends
        if self.is_needed and claim.dependence and repair.new.size < repair.old.size - 2:
            return True
        if self.is_needed and claim.arrays and _changes_its_kind(repair, claim.arrays):
            return True
        is_copy = sides == state.terms[:2] if self.inquiry.source else sides[0] == sides[1]
        if not (is_copy and self.is_needed):
            return (
                _in_order(repair.link.args[0]) == _in_order(repair.link.args[1])
                and repair.link.size < 2 * _SHORTEST_COPIED
            )
        size = repair.link.args[1].size
        is_derived = (
            any(each.origin.standing != Standing.GIVEN and each.is_general for each in state.equations)
            or self.role == Role.THEOREM
        )
        is_unfolded = bool(state.equations) and self.role not in (Role.RESTATEMENT, Role.REMARK)
        is_restated = self.role == Role.RESTATEMENT and repair.is_sign
        is_copied = (is_restated or self.role in (Role.LINK, Role.CONSEQUENCE)) and size >= _SHORTEST_COPIED
        self.is_variant = not (is_copied or is_unfolded or (is_derived and size >= _SHORTEST_RESTATED))
        return repair.is_in_moment or self.is_variant


def _in_order(term: Term) -> list[str]:
    return sorted(map(repr, term.args if term.op == "add" else (term,)))


def _changes_its_kind(repair: Repair, arrays: Arrays) -> bool:
    """Matrices may have an eigenvector, be projections, or have orthonormal columns."""
    old, new = repair.old, repair.new
    is_squared = new == old**2 or (old.op == "mul" and len({*old.args}) < len(old.args))
    is_cancelled = old.op == "mul" and any(
        each not in new.args and Term("transpose", (each,)) in new.args for each in old.args
    )
    return arrays.shape_of(old) != NUMBER and (is_squared or is_cancelled or arrays.shape_of(new) == NUMBER)


def _repeats_an_argument(link: Term) -> bool:
    return any(len({*each.args}) < len(each.args) for each in functions(link))


def _lone_symbols(state: State) -> set[str]:
    """Those that only one side has, and that must show in its value."""
    counts, (first, second) = symbols_in(*state.terms), state.halves
    holders = (
        part for term in state.terms for part in parts(term, "limit", "oo", "prob", *DERIVATIVES, *MOMENTS)
    )
    ends = (fold.args[2] for term in state.terms for fold in parts(term, "sum", "product"))
    return {name for name in first ^ second if counts[name] == 1}.difference(*map(symbols, (*holders, *ends)))


def _namesakes(link: Term, inquiry: Inquiry) -> list[Term]:
    """The defined functions whose names differ from one in the link only in a label."""
    stems = {name_of(part).partition("_")[0] for part in functions(link) if "_" in name_of(part)}
    return (
        [key for key in inquiry.scope.functions() if name_of(key).partition("_")[0] in stems][:6]
        if stems
        else []
    )
