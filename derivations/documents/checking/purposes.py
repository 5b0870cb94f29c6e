"""What a relation sign is for: a definition, a premise, a condition, or a claim in some role."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel import ZERO, Term, is_infinite
from ..formulas.atoms import DERIVATIVES, MOMENTS, is_name, name_of
from ..formulas.markup import DEFINES, DEMANDS, NAMES
from ..steps import StepStatus
from .context.discourse import Mood
from .context.ingredients import contains, has_own_meaning, is_nameable, is_slope, names, symbols
from .context.members import Link
from .context.premises import is_bound
from .context.scopes import Scope, Standing
from .context.setting import EQUALITIES, Setting
from .context.unfolding import Unfolder, values_of
from .policy import Finding, Given, Role


class Purpose(NamedTuple):
    """Without a `role` the sign is not checked. With one, it is `otherwise` if no verdict is found."""

    role: Role | None
    otherwise: Given | None = None
    may_follow: bool = False  # from the relation that the text or the layout points to
    may_be_identity: bool = True


class Purposes:
    def __init__(self, setting: Setting, scope: Scope) -> None:
        self.setting, self.scope = setting, scope

    def of(self, link: Link, index: int, before: Finding | None) -> Purpose:
        setting, (left, right) = self.setting, link.term.args
        kind, is_first = setting.kind(index), setting.is_first(index)
        is_named = is_nameable(right) if kind == NAMES else is_nameable(left) and not is_nameable(right)
        if kind in (NAMES, DEFINES) and (is_first or is_named):
            return Purpose(None, Given.DEFINITION)
        if kind == DEMANDS or setting.is_trusted:
            defines = kind != DEMANDS and is_first and link.op == "=" and is_nameable(left)
            return Purpose(None, Given.DEFINITION if defines else Given.CONDITION)
        if link.op != "=":
            return self._inequality(link.term, index)
        if before and (before.given or left == ZERO) and not symbols(left) and symbols(right):
            return Purpose(None, Given.CONDITION)  # the chain has become an equation
        if not is_first and is_name(right) and not self._is_known(right, index):
            return Purpose(None, Given.DEFINITION)
        if right == ZERO and is_slope(left) and setting.mood != Mood.DOUBTED:
            return Purpose(Role.UNASSERTED, Given.CONDITION)
        is_power = left.op == "pow" and bool(left.args) and bool(values_of(left.args[0], self.scope))
        if is_nameable(left) and not contains(right, left) and not is_power:
            return self._naming(left, right) if is_first else self._later_naming(left, right, index)
        return self._opening(left, right) if is_first else self._link(left, right, index)

    def _is_known(self, name: Term, index: int) -> bool:
        earlier = (names(side.term) for side in self.setting.sides[:index] if side.usual)
        return name_of(name) in self.scope.seen.union(*earlier)

    def _inequality(self, term: Term, index: int) -> Purpose:
        setting, is_displayed = self.setting, self.setting.passage.displayed
        kinds = [sign.kind for sign in setting.chain.signs]
        is_range = not setting.goes_on and len(kinds) <= 3 and EQUALITIES.isdisjoint(kinds)
        is_derived = setting.chain.after_arrow or bool(setting.previous and setting.previous.term.op != "=")
        is_worked_out = any(side.op == "apply" and values_of(side, self.scope) for side in term.args)
        is_stated = setting.mood == Mood.ASSERTED and is_range
        if any(map(is_infinite, term.args)) and term.ops & MOMENTS:
            return Purpose(None, Given.CONDITION)  # the kernel takes moments to exist
        if setting.supposes and (is_range or not is_displayed or index == 1):
            return Purpose(None, Given.PREMISE)
        if is_stated and is_bound(term) and not (is_derived or is_worked_out):
            return Purpose(None, Given.PREMISE)
        if not setting.is_first(index):
            role = Role.LINK
        else:
            role = Role.OPENING if is_displayed and not is_derived else Role.UNASSERTED
        return Purpose(
            role, Given.PREMISE if is_stated and not is_displayed else None, setting.is_first(index)
        )

    def _naming(self, left: Term, right: Term) -> Purpose:
        """A definition, unless the name has a value already, or the equation follows from another."""
        setting, values, mood = self.setting, values_of(left, self.scope), self.setting.mood
        is_function = left.op == "apply" and not left.data.indexed
        is_generic = (
            is_function and all(is_name(arg) and arg.free for arg in left.args) and not left.data.orders
        )
        is_applied = is_function and any(each.parameters and each.key != left for each in values)
        is_afresh = setting.supposes and not (setting.previous or has_own_meaning(left))
        if is_afresh and (not is_applied or (mood == Mood.DEFINED and is_generic)):
            return Purpose(None, Given.CONDITION if mood == Mood.POSED and values else Given.DEFINITION)
        is_rebound = is_generic and all(each.origin.standing == Standing.GIVEN for each in values)
        is_in_passing = not setting.passage.displayed and (
            is_generic or (is_name(left) and not symbols(right))
        )
        if (setting.supposes and not setting.previous) or is_in_passing or left.op == "opaque":
            role = Role.UNASSERTED
        else:
            role = Role.RESTATEMENT if values else Role.LAW if has_own_meaning(left) else Role.UNASSERTED
        is_restated = bool(values and symbols(right)) and setting.passage.displayed and not is_rebound
        is_law = has_own_meaning(left) and symbols(left).keys() == symbols(right).keys()
        is_claim = (is_restated or is_law) if mood == Mood.ASSERTED else mood in (Mood.AIMED, Mood.DOUBTED)
        otherwise = Given.CONDITION if is_applied else Given.DEFINITION
        is_solved_for = is_name(left) and any(
            name_of(left) in names(e.term.args[1]) for e in self.scope.relations
        )
        has_content = has_own_meaning(left) or is_solved_for or bool(Unfolder(self.scope).about(left))
        return Purpose(role, None if is_claim or setting.chain.after_arrow else otherwise, True, has_content)

    def _later_naming(self, left: Term, right: Term, index: int) -> Purpose:
        """As the second sign of `y = g(x) = 2x`."""
        purpose = self._link(left, right, index)
        is_law = has_own_meaning(left) and not right.ops.isdisjoint(("prob", *MOMENTS))
        return (
            purpose if is_law or values_of(left, self.scope) else purpose._replace(otherwise=Given.DEFINITION)
        )

    def _opening(self, left: Term, right: Term) -> Purpose:
        setting = self.setting
        is_supposed = setting.supposes and not setting.previous
        is_worked_out = is_slope(left) and len(setting.sides) > 2
        is_solved = (is_supposed or setting.passage.is_stationary) and not is_worked_out
        if is_nameable(left) and contains(right, left):
            role = Role.LAW if has_own_meaning(left) and not is_supposed else Role.UNASSERTED
        elif is_solved or setting.chain.in_system or self._is_solved_for_its_end():
            role = Role.UNASSERTED
        else:
            role = (
                Role.OPENING if setting.passage.displayed and not setting.is_premise_of_arrow else Role.REMARK
            )
        if is_name(left):
            return Purpose(role, Given.UPDATE)
        otherwise = None
        is_derived = bool(setting.previous and setting.previous.origin.standing != Standing.GIVEN)
        has_answer = is_infinite(right) or left.op == "extremum"
        if (
            is_name(right)
            and not contains(left, right)
            and not values_of(right, self.scope)
            and not has_answer
        ):
            otherwise = Given.DEFINITION
        elif (is_solved or bool(symbols(left)) != bool(symbols(right))) and not (is_derived or has_answer):
            otherwise = Given.CONDITION
        return Purpose(role, otherwise, may_follow=not is_supposed)

    def _is_solved_for_its_end(self) -> bool:
        """As `x e^x = F'(x) = f(x)`, which tells what f is."""
        sides = self.setting.sides
        last = sides[-1].term if len(sides) > 2 and sides[-1].usual else ZERO
        return last.op == "apply" and bool(sides[1].usual) and name_of(last) in names(sides[1].term)

    def _link(self, left: Term, right: Term, index: int) -> Purpose:
        setting = self.setting
        is_solved = setting.supposes or setting.passage.is_stationary
        if is_solved and symbols(left) and not symbols(right):
            return Purpose(Role.UNASSERTED, Given.CONDITION)
        is_equation = self._equates_two_things(index) and left.op not in DERIVATIVES
        role = Role.SEQUEL if is_equation or (is_nameable(left) and left.size < 6) else Role.LINK
        return Purpose(role, Given.CONDITION if right == ZERO and symbols(left) else None)

    def _equates_two_things(self, index: int) -> bool:
        """After `0 =`, members are often scaled. A chain that ends in other letters has an equation in it."""
        terms = [side.term for side in (self.setting.head, *self.setting.sides) if side.usual]
        *earlier, last = (symbols(term).keys() for term in terms)
        is_foreign = terms[-1].size < 4 and not last <= set().union(*earlier)
        return ZERO in terms[:index] or (is_foreign and index < len(self.setting.sides) - 1)


def is_open(finding: Finding) -> bool:
    return finding.status in (StepStatus.UNDECIDED, StepStatus.UNREAD)
