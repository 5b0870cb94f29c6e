"""What the document has said, and how long it lasts. Nothing here decides what is reported.

A supposition ends with its sentence, case or environment, and a definition with its example or section.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from functools import cached_property

from ....kernel import Term
from ...formulas.atoms import is_name, name_of
from .discourse import Turn, Unit
from .ingredients import names

_EQUATIONS_KEPT, _PREMISES_KEPT, _RELATIONS_KEPT = 24, 40, 8
_SENTENCES_OF_A_VALUE = 8
_OPENING = Turn(Unit.SECTION, level=4)  # the text before the first heading


class Standing(Enum):
    GIVEN = auto()
    DERIVED = auto()
    UNDECIDED = auto()
    BLAMED = auto()  # the lines that follow from it need not be blamed too


class Trait(Flag):
    RANDOM = auto()
    CONSTANT = auto()
    COMPLEX = auto()
    ARRAY = auto()
    SYMMETRIC = auto()
    SCALAR = auto()
    COUNT = auto()  # it has been the number of terms of a sum, and so is positive


@dataclass(frozen=True, eq=False)
class Origin:
    """One relation sign that later steps may rest on."""

    line: int
    standing: Standing
    display: int  # how many displayed formulas came before
    sentence: int
    section: int
    is_directive: bool = False


@dataclass(frozen=True)
class Equation:
    """`key` may be replaced by `value`, with any terms for the `parameters`."""

    key: Term
    value: Term
    origin: Origin
    parameters: frozenset[str] = frozenset()
    is_general: bool = True  # it holds for all values of its names, and not only at a solution
    assumes: str = ""  # what it takes for granted, if the document does not state it here
    is_left_behind: bool = False  # by the case, theorem or section that stated it

    @cached_property
    def needed(self) -> frozenset[str]:
        """The names that a term must have for the key to be in it."""
        return names(self.key) - self.parameters


@dataclass(frozen=True)
class Relation:
    """A premise, or an equation or inequality from which the next one may follow."""

    term: Term
    origin: Origin
    instead: Relation | None = None  # if it is blamed, the one from which it should have followed
    is_ambiguous: bool = False  # in how far a derivative reaches


@dataclass(frozen=True)
class Declaration:
    traits: Trait = Trait(0)  # noqa: RUF009 (a flag)
    sizes: tuple[Term, ...] = ()
    varies_with: frozenset[str] = frozenset()


@dataclass
class Region:
    """A sentence, or a unit of the text. The latest of each list comes first."""

    turn: Turn = Turn(Unit.SECTION)  # noqa: RUF009 (a tuple)
    equations: dict[Hashable, list[Equation]] = field(default_factory=dict)
    premises: list[Relation] = field(default_factory=list)
    declarations: dict[tuple[str, bool], Declaration] = field(default_factory=dict)
    shadowed: set[str] = field(default_factory=set)  # names that have a new meaning here
    speaks_of_matrices: bool = False
    supposes: bool = False  # then what is derived here may rest on that


def anchor(term: Term) -> Hashable:
    """Where the equations that may apply to a term are filed."""
    return name_of(term) if term.op in ("var", "apply") else (term.op,)


class Scope:
    def __init__(self) -> None:
        self.directed, self.sentence_region, self.units = Region(), Region(), [Region(), Region(_OPENING)]
        self.customs = Region()  # what goes without saying in the current chain
        self.relations: list[Relation] = []
        self.slopes: list[Relation] = []  # the latest derivatives, set to zero
        self.seen: set[str] = set()
        self.display = self.sentence = self.section = 0
        self.conditions: set[int] = set()  # the sentences that have an "if"
        self._ended: dict[Hashable, list[Equation]] = {}
        self._theorem: Region | None = None  # it has ended, but its proof may follow

    def origin(self, line: int, standing: Standing = Standing.GIVEN) -> Origin:
        return Origin(line, standing, self.display, self.sentence, self.section)

    @property
    def unit(self) -> Unit:
        return self.units[-1].turn.unit

    @property
    def speaks_of_matrices(self) -> bool:
        return any(region.speaks_of_matrices for region in self.units)

    def enter_sentence(self, number: int) -> None:
        if number != self.sentence:
            self.sentence, self.sentence_region = number, Region()

    def ending(self, turn: Turn) -> list[Region]:
        """The units that this turn ends, the outermost first."""
        units = self.units
        if turn.closes:
            places = [n for n, each in enumerate(units) if each.turn == turn._replace(closes=False)]
            return units[places[-1] :] if places else []
        if turn.unit == Unit.SECTION and units[-1].turn.is_enclosed and units[-1].turn.unit != Unit.CASE:
            return []  # it is the environment's title
        start = len(units)
        while start > 1 and _is_ended(units[start - 1].turn, turn):
            start -= 1
        return units[start:]

    def take(self, turn: Turn) -> None:
        ended, theorem = self.ending(turn), self._theorem
        is_title = turn.unit == Unit.SECTION and not ended and self.units[-1].turn.is_enclosed
        for _ in ended:
            self._retire(self.units.pop())
        self._theorem = ended[0] if ended and turn.closes and turn.unit == Unit.THEOREM else None
        if theorem and turn.unit == Unit.PROOF and not turn.closes:
            self.units.append(replace(theorem, turn=turn))
        elif not (turn.closes or is_title):
            self.units.append(Region(turn))
        self.section += turn.unit == Unit.SECTION and not is_title
        if turn.unit not in (Unit.PROOF, Unit.CASE):
            self.relations, self.slopes, self.seen = [], [], set()
        elif turn.unit == Unit.CASE:
            self.relations = []
        self.sentence_region = Region()

    def _retire(self, region: Region) -> None:
        """A function outlasts the theorem that defines it. Other definitions may be meant again."""
        unit = region.turn.unit
        if unit == Unit.CASE and not region.supposes:
            self.units[-1].declarations |= region.declarations
        for place, equations in () if unit == Unit.EXAMPLE else region.equations.items():
            lasting = [
                e
                for e in equations
                if e.is_general and e.value.free and (e.parameters or not region.supposes)
            ]
            if lasting and unit != Unit.SECTION and (lasting[-1].parameters or unit == Unit.CASE):
                self.units[-1].equations[place] = [replace(each, is_left_behind=True) for each in lasting]
            elif lasting and isinstance(place, str) and not is_name(lasting[0].value):
                self._ended[place] = [
                    replace(
                        each,
                        assumes=f"line {each.origin.line} of an earlier part still applies",
                        is_left_behind=True,
                    )
                    for each in dict.fromkeys((lasting[0], lasting[-1]))
                ]

    def _regions(self) -> Iterator[Region]:
        yield from (self.customs, self.sentence_region)
        yield from reversed(self.units)

    def equations(self, place: Hashable) -> list[Equation]:
        found, shadowed = list(self.directed.equations.get(place, ())), set[str]()
        for region in self._regions():
            for each in region.equations.get(place, ()):
                is_stale = (
                    not names(each.value) and self.sentence - each.origin.sentence > _SENTENCES_OF_A_VALUE
                )
                if shadowed.isdisjoint(_subjects(each.key)) and not (is_stale and each.key.op == "var"):
                    found.append(each)
            shadowed = shadowed | region.shadowed if region.equations or region.shadowed else shadowed
        return found or ([] if place in shadowed else self._ended.get(place, []))

    def premises(self) -> list[Relation]:
        found, shadowed = list(self.directed.premises), set[str]()
        for region in self._regions():
            lasting = (each for each in region.premises if not self._has_lapsed(each.origin))
            found += (each for each in lasting if shadowed.isdisjoint(names(each.term)))
            shadowed |= region.shadowed
        return found

    def _has_lapsed(self, origin: Origin) -> bool:
        """An inequality that is only mentioned serves the sentences after it."""
        return (
            origin.standing == Standing.UNDECIDED and self.sentence - origin.sentence > _SENTENCES_OF_A_VALUE
        )

    def declaration(self, name: str, is_indexed: bool = False) -> Declaration:
        regions = (self.directed, *self._regions())
        found = (region.declarations.get((name, is_indexed)) for region in regions)
        return next(filter(None, found), _UNDECLARED)

    def region(self, *, is_local: bool) -> Region:
        return self.sentence_region if is_local else self.units[-1]

    def declare(self, name: Term, new: Declaration, region: Region | None = None) -> None:
        key = name_of(name), name.op == "apply" and bool(name.data.indexed)
        old = self.declaration(*key)
        if Trait.SCALAR in new.traits or (Trait.SCALAR in old.traits and Trait.ARRAY in new.traits):
            old = Declaration(old.traits & (Trait.RANDOM | Trait.CONSTANT))
        if new.traits & (Trait.RANDOM | Trait.CONSTANT):
            old = replace(old, traits=old.traits & ~(Trait.RANDOM | Trait.CONSTANT))
        merged = Declaration(
            old.traits | new.traits, new.sizes or old.sizes, old.varies_with | new.varies_with
        )
        (region or self.units[-1]).declarations[key] = merged

    def add_equation(self, equation: Equation, region: Region) -> None:
        known = region.equations.get(place := anchor(equation.key), [])
        others = [each for each in known if (each.key, each.value) != (equation.key, equation.value)]
        same = [each for each in others if each.key == equation.key]
        kept = [each for each in others if each not in same[2:-1]]  # the first statement stays
        region.equations[place] = [equation, *kept][:_EQUATIONS_KEPT]

    def add_premises(self, premises: list[Relation], region: Region) -> None:
        """New bounds on a name replace those of earlier sentences, unless a directive gave them."""
        subjects = {names(each.term) for each in premises}
        if region is self.directed:
            region.premises += premises
            return
        if region is self.sentence_region:  # "if a < 0" ends the case a > 0
            contrary = {
                (each.term.args, ">" if each.term.op[0] == "<" else "<")
                for each in premises
                if each.term.op[0] in "<>"
            }
            outer = self.units[-1].premises
            outer[:] = [each for each in outer if (each.term.args, each.term.op[0]) not in contrary]
        kept = (
            each
            for each in region.premises
            if names(each.term) not in subjects
            or each.origin.sentence == self.sentence
            or each.term.op == "integer"
        )
        region.premises = [*premises, *kept][:_PREMISES_KEPT]
        if any(
            names(each.term) in subjects
            for outer in self.units
            if outer is not region
            for each in outer.premises
        ):
            region.shadowed.update(min(each) for each in subjects if len(each) == 1)

    def add_relation(self, relation: Relation) -> None:
        self.relations = [relation, *self.relations][:_RELATIONS_KEPT]

    def functions(self) -> list[Term]:
        """The heads of the definitions that have parameters."""
        lists = (each for region in self._regions() for each in reversed(region.equations.values()))
        return [each[0].key for each in lists if each and each[0].parameters and each[0].key.op == "apply"]

    def release(self, name: str) -> None:
        """The name is arbitrary from now on, unless a formula in other names defines it."""
        values = self.equations(name)
        if not values or any(each.parameters or not each.value.free for each in values):
            self.forget(name, self.units[-1])

    def forget(self, name: str, region: Region) -> None:
        """The name gets a new meaning, so nothing that an earlier sentence said of it still holds."""
        region.shadowed.add(name)
        if Trait.COUNT in (old := self.declaration(name)).traits:
            region.declarations[name, False] = replace(old, traits=old.traits & ~Trait.COUNT)
        region.equations.pop(name, None)
        for place in [place for place in region.equations if not isinstance(place, str)]:
            region.equations[place] = [
                each for each in region.equations[place] if name not in names(each.key)
            ]
        region.premises = [
            each
            for each in region.premises
            if name not in names(each.term) or each.origin.sentence == self.sentence
        ]
        if region is not self.sentence_region:
            self.relations = [
                each
                for each in self.relations
                if each.origin.sentence == self.sentence or name not in names(each.term)
            ]


_UNDECLARED = Declaration()
_NESTING = {Unit.SECTION: 0, Unit.EXAMPLE: 1, Unit.THEOREM: 1, Unit.PROOF: 2, Unit.CASE: 3}


def _is_ended(opened: Turn, new: Turn) -> bool:
    if new.unit == Unit.SECTION:
        return opened.unit != Unit.SECTION or opened.level >= new.level
    return not opened.is_enclosed and (_NESTING[opened.unit], opened.level) >= (_NESTING[new.unit], new.level)


def _subjects(key: Term) -> frozenset[str]:
    return frozenset((name_of(key),)) if key.op in ("var", "apply") else names(key)
