"""Keeps what a chain says, for later steps to rest on."""

from __future__ import annotations

from dataclasses import replace

from ...kernel import ONE, RELATIONS, ZERO, Term, all_of, call, cases, conjuncts, num, substitute
from ..formulas.atoms import is_indexed, is_name, label, name_of, parts
from ..formulas.markup import DEFINES, NAMES
from ..steps import StepStatus
from .context.discourse import Mood
from .context.ingredients import contains, is_nameable, is_slope, names, symbols
from .context.members import Link
from .context.premises import is_bound, listed_values
from .context.scopes import Declaration, Equation, Origin, Region, Relation, Standing, Trait
from .context.setting import Setting
from .context.unfolding import parameters_of, values_of
from .desk import Desk, Goal
from .obligations.statements import ORDERS
from .policy import Finding, Given

_DECIMALS_KEPT = 40
_STANDINGS = {
    StepStatus.PROVED: Standing.DERIVED, StepStatus.GIVEN: Standing.GIVEN,
    StepStatus.REFUTED: Standing.BLAMED, StepStatus.SUSPECT: Standing.BLAMED,
}  # fmt: skip


class Record:
    def __init__(self, desk: Desk, setting: Setting) -> None:
        self.desk, self.scope, self.setting = desk, desk.scope, setting
        self.premises: list[Term] = []
        self.origins: list[Origin] = []
        self.relation: Relation | None = None  # what the next row may follow from
        self.is_joined = setting.head.usual is not None  # whether the head equals the latest member
        self._standing = Standing.GIVEN  # of that equation
        self._is_solved = (
            False  # the head was found from an equation, so all members hold only at its solutions
        )
        self._is_identity = True  # then there is nothing to keep
        self._counts = setting.mood not in (Mood.DOUBTED, Mood.AIMED) and not setting.chain.is_alternative

    def add(self, index: int, finding: Finding) -> None:
        setting, right = self.setting, self.setting.sides[index]
        self.is_joined &= setting.equates(index) and not finding.is_approximate
        self._is_identity &= finding.status == StepStatus.PROVED and not finding.uses
        self._is_solved |= finding.is_consequence and index == 1
        if not self._counts:
            return
        line = (right.member.tokens or [setting.chain.signs[index - 1].token])[0].line
        self.origins.append(origin := self.scope.origin(line, self._stand(finding)))
        if setting.mood in (Mood.SUPPOSED, Mood.CONDITIONAL):
            self._region().supposes = True
        formula = finding.formula
        if finding.given == Given.UPDATE and formula:
            self.scope.forget(name_of(formula.args[0]), self._region())
        if self._is_identity:
            return
        if formula and finding.given and (matrix := _said_to_be_symmetric(formula)):
            self.scope.declare(matrix, Declaration(Trait.ARRAY | Trait.SYMMETRIC), self._region())
        if self.is_joined and right.usual and finding.given != Given.LIST and symbols(setting.head.term):
            self._add_value_of_head(index, finding, origin)
        if formula and formula.op in RELATIONS and finding.given != Given.PREMISE and symbols(formula):
            self._add_link(index, formula, finding, origin)

    def close(self) -> None:
        scope = self.scope
        if self.premises and self._counts:
            is_composite = any(each.op in ORDERS and not is_bound(each) for each in self.premises)
            standing = Standing.UNDECIDED if is_composite and not self.setting.supposes else Standing.GIVEN
            origin = scope.origin(self.setting.chain.signs[0].token.line, standing)
            scope.add_premises([Relation(each, origin) for each in self.premises], self._region())
            listed = ((each, listed_values(each)) for each in self.premises)
            self.desk.vocabulary.values |= {min(each.free): values for each, values in listed if values}
        for reading in (side.usual for side in self.setting.sides if side.usual):
            self.desk.decimals = dict(list((self.desk.decimals | reading.decimals).items())[-_DECIMALS_KEPT:])
            self._note_use(reading.term)

    def _note_use(self, term: Term) -> None:
        self.scope.seen.update(names(term))
        for operand in (each for node in parts(term, "transpose", "inner", "trace") for each in node.args):
            if is_name(operand):
                self.scope.declare(operand, Declaration(Trait.ARRAY))
        for fold in parts(term, "sum", "product"):
            if fold.args[1] == ONE and fold.args[2].op == "var" and fold.args[2].data in term.free:
                self.scope.declare(fold.args[2], Declaration(Trait.COUNT))
        for slope in parts(term, "diff"):
            if slope.args[0].op == "var" and slope.args[0].data != slope.data:  # dy/dx shows that y varies
                self.scope.declare(slope.args[0], Declaration(varies_with=frozenset((slope.data,))))

    def _stand(self, finding: Finding) -> Standing:
        own = (
            Standing.UNDECIDED if finding.is_doubtful else _STANDINGS.get(finding.status, Standing.UNDECIDED)
        )
        is_sound = self._standing in (Standing.GIVEN, Standing.DERIVED) or finding.is_bridged
        if is_sound or own == Standing.BLAMED:
            self._standing = own
        return self._standing

    def _region(self) -> Region:
        """A result lasts no longer than a value that its sentence has supposed."""
        setting = self.setting
        is_qualifier = setting.passage.qualifies or setting.chain.is_condition
        lists_values = is_qualifier and bool(self.premises) and all(each.op == "or" for each in self.premises)
        is_case = any(each.lead.startswith(("if", "when")) for each in setting.chain.conditions)
        is_local = is_case or (setting.mood == Mood.CONDITIONAL and not lists_values)
        return self.scope.region(is_local=is_local or bool(self.scope.sentence_region.equations))

    def _add_value_of_head(self, index: int, finding: Finding, origin: Origin) -> None:
        scope, key, value = self.scope, self.setting.head.term, self.setting.sides[index].term
        is_first = self.setting.is_first(index)
        if is_first or finding.given != Given.CONDITION:
            self._file(key, value, origin, finding, is_new=is_first)
        if is_slope(key) and value != ZERO and finding.given != Given.CONDITION:
            is_blamed = origin.standing == Standing.BLAMED
            true = (
                Relation(Term("=", (key, ZERO)), replace(origin, standing=Standing.GIVEN))
                if is_blamed
                else None
            )
            recent = (each for each in scope.slopes if scope.display - each.origin.display < 2)
            others = [each for each in recent if each.origin not in self.origins]
            scope.slopes = [Relation(Term("=", (value, ZERO)), origin, true), *others][:3]

    def _add_link(self, index: int, formula: Term, finding: Finding, origin: Origin) -> None:
        setting, (left, right) = self.setting, formula.args
        is_first = setting.is_first(index)
        if not is_first and formula.op == "=" and finding.status != StepStatus.PROVED and is_nameable(left):
            own = replace(origin, standing=_STANDINGS.get(finding.status, Standing.UNDECIDED))
            self.origins.append(own)
            self._file(left, right, own, finding, is_new=True)
        is_reversed = not is_nameable(left) or setting.kind(index) == NAMES or not is_first
        if (
            finding.given == Given.DEFINITION
            and is_nameable(right)
            and is_reversed
            and not values_of(right, self.scope)
        ):
            self._file(right, left, origin, finding, is_new=True)
        if finding.is_alarm and not (
            finding.is_consequence or is_nameable(setting.head.term if self.is_joined else left)
        ):
            return  # a false identity is no equation to go on from
        if is_first or finding.is_consequence or finding.given == Given.CONDITION:
            self._relate(Relation(formula, origin, finding.source if finding.is_alarm else None))
        elif self.is_joined:
            self._relate(Relation(Term("=", (setting.head.term, right)), origin))

    def _relate(self, relation: Relation) -> None:
        relations = self.scope.relations
        if self.relation in relations[:1] and relation.term.args[0] == relations[0].term.args[0]:
            del relations[0]
        readings = (side.usual for side in self.setting.sides if side.usual)
        is_ambiguous = any("reaches" in words for each in readings for words in each.alternatives)
        self.relation = relation = replace(
            relation, is_ambiguous=is_ambiguous and "diff" in relation.term.ops
        )
        if self._region() is not self.scope.sentence_region:
            self.scope.add_relation(relation)

    def _file(self, key: Term, value: Term, origin: Origin, finding: Finding, *, is_new: bool) -> None:
        scope, setting, region = self.scope, self.setting, self._region()
        is_condition, old = finding.given == Given.CONDITION, values_of(key, scope)
        is_solution = is_condition or self._is_solved or finding.given == Given.UPDATE
        is_solution |= setting.mood in (Mood.POSED, Mood.CONDITIONAL)
        if (
            contains(value, key)
            or (is_solution and value == ZERO and not (is_nameable(key) or self._is_fact(key)))
            or (is_condition and old)
        ):
            return
        if (
            is_new
            and finding.given
            and is_nameable(key)
            and setting.passage.concludes
            and not setting.supposes
        ):
            self.desk.goals.append(Goal(Link(setting.sides[0], "=", setting.sides[1]), finding))
            self.is_joined = False
            return
        is_fixed_point = value in key.args and setting.mood != Mood.DEFINED
        is_single = is_condition or is_fixed_point or self._is_solved or (is_solution and is_name(key))
        parameters = frozenset[str]() if is_single else parameters_of(key, value)
        if parameters and not (setting.chain.conditions or scope.sentence_region.equations):
            region = scope.units[-1]  # "If f(x) = x^2, then"
        if domain := self._domain(key.free if key.op == "apply" else parameters):
            value, region = cases((value, all_of(*domain))), scope.units[-1]
        equation = Equation(key, value, origin, parameters, is_general=bool(parameters) or not is_solution)
        if (
            is_new
            and not (finding.is_alarm or finding.status == StepStatus.PROVED)
            and self._rebinds(equation, old)
        ):
            scope.forget(name_of(key), region)
        if region is scope.sentence_region and old and key.op == "var" and symbols(value):
            scope.forget(key.data, scope.units[-1])  # "if we substitute u = ..." is meant to last
        for each in (*self._corollaries(equation), equation):
            scope.add_equation(each, region)

    def _is_fact(self, key: Term) -> bool:
        """`B X = 0` says something of two arrays, and is no equation to be solved."""
        is_plain = key.op in ("mul", "inner") and key.ops <= {"mul", "inner", "transpose", "var"}
        return is_plain and self.setting.mood != Mood.POSED and self.setting.near.has_arrays

    def _domain(self, parameters: frozenset[str]) -> list[Term]:
        """That of `f(x) = 2x` for `0 < x < 1`."""
        if not (
            self.setting.chain.conditions or self.setting.passage.sequel.strip(" ,").startswith(("for", "if"))
        ):
            return []
        bounds = (part for each in self.scope.sentence_region.premises for part in conjuncts(each.term))
        return [each for each in bounds if each.op in ORDERS and each.free and each.free <= parameters]

    def _rebinds(self, new: Equation, old: list[Equation]) -> bool:
        """Whether the name gets a new meaning, and not a second formula for the same one."""
        setting, key, letters = self.setting, new.key, symbols(new.value).keys()
        if key.op not in ("var", "apply") or not old:
            return key.op == "var" and setting.mood == Mood.DEFINED
        is_alike = not letters or any(symbols(each.value).keys() == letters for each in old)
        is_afresh = setting.supposes or setting.kind(1) == DEFINES or not setting.passage.displayed
        is_whole = key.op == "var" or bool(new.parameters) or all(each.key == key for each in old)
        return is_whole and (is_alike or is_afresh or bool(new.parameters))

    def _corollaries(self, equation: Equation) -> list[Equation]:
        key, value = equation.key, equation.value
        if key.op == "pow" and key.args[1] == num(2) and is_name(root := key.args[0]):
            return [replace(equation, key=root, value=call("sqrt", value), assumes=f"{label(root)} >= 0")]
        if is_indexed(key) and value.op in ("sum", "product") and key.args == value.args[2:]:
            last, earlier = (
                substitute(value.args[0], {value.data: key.args[0]}),
                key.with_args((key.args[0] - 1,)),
            )
            step = earlier + last if value.op == "sum" else earlier * last
            return [replace(equation, value=step, parameters=frozenset())] * key.free.isdisjoint(
                value.args[0].free
            )
        if key.op == "variance" and len(key.args) == 1 and value.ops.isdisjoint(("transpose", "expect")):
            square, mean = (Term("expect", (body,)) for body in (key.args[0] ** 2, key.args[0]))
            return [replace(equation, key=square, value=value + mean**2)] * (
                not values_of(square, self.scope)
            )
        return []


def _said_to_be_symmetric(formula: Term) -> Term | None:
    matrices = (each for each in formula.args if formula.op == "=" and is_name(each))
    return next((each for each in matrices if Term("transpose", (each,)) in formula.args), None)
