"""What the document has said so far: definitions, premises and equations, and how long each one lasts."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ...kernel import TWO, Term, call, subterms, var
from ..formulas.atoms import is_indexed, is_moment, label

_VALUES_KEPT, _PREMISES_KEPT, _EQUATIONS_KEPT = 4, 60, 12


class Standing(Enum):
    STATED = auto()
    SOLVED = auto()  # it solves an equation, and lasts as long as that does
    SUPPOSED = auto()  # after "if", or in another case that the text may leave without notice
    BLAMED = auto()  # its line is wrong, but the lines that follow from it need not be blamed too


@dataclass(frozen=True, eq=False)
class Origin:
    """One relation sign that later steps may rest on."""

    line: int
    display: int  # how many displayed formulas came before
    section: int
    standing: Standing = Standing.STATED
    is_directive: bool = False
    is_ambiguous: bool = False  # it has another reading, which later steps do not try
    is_unproved: bool = False  # it is a claim that was left undecided
    sentence: int = -1  # how many sentences came before
    is_local: bool = False  # as a case, it ends with its sentence, as one after "if" does

    def ended(self) -> Origin:
        """As a case that the text has left."""
        return replace(self, standing=Standing.SUPPOSED, sentence=-1, is_local=True)


@dataclass(frozen=True)
class Rule:
    """`key` may be replaced by `value`. In a definition's key, `parameters` stand for any argument."""

    key: Term
    value: Term
    origin: Origin
    parameters: frozenset[str] = frozenset()
    is_definition: bool = True
    assumes: str = ""  # what the rule takes for granted, if the document did not state it
    domain: tuple[Term, ...] = ()  # the bounds on the parameters that came with the definition


@dataclass(frozen=True)
class Statement:
    """A premise, or a relation that does not hold at every point."""

    term: Term
    origin: Origin
    is_definition: bool = False
    was_derived: bool = False


def anchor(term: Term) -> Hashable:
    """All applications of one function share an anchor."""
    if term.op == "apply" and not is_moment(term):
        return term.data.name, term.data.indexed, len(term.args)
    return term


def parameters_of(key: Term, value: Term) -> frozenset[str]:
    """The arguments in which a definition is general: x in `f(x) = x^2`, but not n in `a_n = a_0 + n/2`."""
    if key.op != "apply" or is_moment(key):
        return frozenset()
    names = [arg.data for arg in key.args if arg.op == "var"]
    others = frozenset().union(*(arg.free for arg in key.args if arg.op != "var"))
    if len(set(names)) < len(names) or any(anchor(part) == anchor(key) for part in subterms(value)):
        return frozenset()
    general = {name for name in names if name in value.free and not name.endswith(("_hat", "_star"))} - others
    if is_indexed(key):
        indices = frozenset().union(*(part.free for part in subterms(value) if is_indexed(part)))
        general &= indices | {"i", "j", "k"}
    return frozenset(general)


@dataclass
class Knowledge:
    rules: dict[Hashable, list[Rule]] = field(default_factory=dict)  # the latest first
    functions: dict[str, Hashable] = field(default_factory=dict)  # the anchor of each defined function
    premises: list[Statement] = field(default_factory=list)
    equations: deque[Statement] = field(default_factory=lambda: deque(maxlen=_EQUATIONS_KEPT))
    unread: deque[frozenset[str]] = field(
        default_factory=lambda: deque(maxlen=_EQUATIONS_KEPT)
    )  # their letters
    unread_definitions: set[Hashable] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    dependent: set[tuple[str, str]] = field(default_factory=set)  # (y, x) after dy/dx
    subjects: tuple[str, ...] = ()  # the y of "y is a function of", until its argument is read
    complex: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    derivative: list[Statement] = field(default_factory=list)  # what setting the latest one to zero would say
    section: int = 0
    display: int = 0
    sentence: int = 0
    _passing: set[Hashable] = field(default_factory=set)  # anchors with a rule that a boundary may end

    def origin(self, line: int, standing: Standing = Standing.STATED) -> Origin:
        return Origin(line, self.display, self.section, standing)

    def add_rule(self, rule: Rule) -> None:
        if rule.key == rule.value:
            return
        place = anchor(rule.key)
        others = [
            each for each in self.rules.get(place, []) if (each.key, each.value) != (rule.key, rule.value)
        ]
        same_key = [each for each in others if each.key == rule.key]
        dropped = same_key[_VALUES_KEPT - 1 :][-2:-1] or same_key[_VALUES_KEPT:]  # the first statement stays
        self.rules[place] = [rule, *(each for each in others if each not in dropped)][: 3 * _VALUES_KEPT]
        self._passing.add(place)
        if rule.parameters and not is_indexed(rule.key):
            self.functions[rule.key.data.name] = place
        if rule.key.op == "pow" and rule.key.args[1] == TWO and rule.is_definition:
            self.add_rule(
                Rule(
                    rule.key.args[0],
                    call("sqrt", rule.value),
                    rule.origin,
                    is_definition=False,
                    assumes=f"{label(rule.key.args[0])} >= 0",
                )
            )
        if rule.key.op == "variance":
            square, mean = (Term("expect", (body,)) for body in (rule.key.args[0] ** 2, rule.key.args[0]))
            self.rules.setdefault(square, [replace(rule, key=square, value=rule.value + mean**2)])
            self._passing.add(square)

    def forget(self, key: Term, *, generally: bool) -> None:
        """The document gives this name a new meaning, so what was derived from the old one goes too."""
        place = anchor(key)
        if not self.rules.get(place):
            return
        self.rules[place] = [each for each in self.rules[place] if not generally and each.key != key]
        self.unread_definitions.discard(place)
        for other in self._passing if len(self._passing) < 200 else ():
            if isinstance(other, Term) and other != key and any(anchor(p) == place for p in subterms(other)):
                self.rules.pop(other, None)

    def add_premises(self, premises: Iterable[Statement]) -> None:
        """New bounds on a name replace those of earlier formulas, unless a directive gave them."""
        new = list(premises)
        subjects = {each.term.free for each in new}
        kept = [
            each
            for each in self.premises
            if each.term.free not in subjects
            or each.origin.is_directive
            or (each.term.op == "integer" and all(each.term != other.term for other in new))
        ]
        directed = [each for each in kept + new if each.origin.is_directive]
        self.premises = (
            directed + [each for each in kept + new if not each.origin.is_directive][-_PREMISES_KEPT:]
        )

    def move_on(self, *, new_topic: bool) -> None:
        """A theorem ends what was being solved. A new section or example also ends the values of letters."""
        self.section += new_topic
        self.equations.clear()
        self.unread.clear()
        if new_topic:
            self.dependent.clear()
        for place in self._passing:
            self.rules[place] = [rule for rule in self.rules.get(place, []) if _outlasts(rule, new_topic)]
        if new_topic or len(self._passing) > 200:
            self._passing.clear()
        self.premises = [
            each
            for each in self.premises
            if each.origin.is_directive
            or (
                each.origin.standing == Standing.STATED
                and (not new_topic or each.term.op in ("or", "integer"))
            )
        ]

    def has_lapsed(self, origin: Origin) -> bool:
        is_over = self.display - origin.display > 1 or (origin.is_local and origin.sentence != self.sentence)
        return origin.standing == Standing.SUPPOSED and is_over

    def is_left_behind(self, origin: Origin) -> bool:
        """Whether a premise may no longer be meant."""
        return self.has_lapsed(origin) or origin.section != self.section

    def fixes(self, names: frozenset[str]) -> bool:
        """Whether the present sentence has supposed a value for one of the names, as in "at x = 1"."""
        rules = (rule for name in names for rule in self.rules.get(var(name), [])[:1])
        return any(each.origin.is_local and each.origin.sentence == self.sentence for each in rules)

    def bounds_on(self, names: frozenset[str]) -> tuple[Term, ...]:
        """Those that the present sentence has given."""
        here = (each.term for each in self.premises if each.origin.sentence == self.sentence)
        return tuple(each for each in here if each.op in ("<", "<=", ">", ">=") and each.free & names)

    def release(self, name: Term) -> None:
        """The name is now arbitrary, so a step that needs its earlier bounds or value has to say so."""

        def ended(origin: Origin) -> Origin:
            return origin if origin.is_directive or origin.sentence == self.sentence else origin.ended()

        self.premises = [
            replace(each, origin=ended(each.origin)) if name in subterms(each.term) else each
            for each in self.premises
        ]
        if (place := self.functions.get(name.data)) in self.rules:
            self.rules[place] = [replace(each, origin=ended(each.origin)) for each in self.rules[place]]
        if name in self.rules:
            self.rules[name] = [
                each if each.value.free else replace(each, origin=ended(each.origin))
                for each in self.rules[name]
            ]

    def overwrite(self, name: Term) -> None:
        """After an update such as `w <- w + 1`, nothing that was said of the name still holds."""
        self.forget(name, generally=True)
        self.release(name)
        kept = [each for each in self.equations if name not in subterms(each.term)]
        self.equations = deque(kept, maxlen=_EQUATIONS_KEPT)

    def is_stale(self, rule: Rule) -> bool:
        """Whether it is from another section, and has a name that is often reused."""
        name = rule.key.data.name if rule.key.op == "apply" else label(rule.key)
        return rule.origin.section != self.section and (len(name) == 1 or is_moment(rule.key))


def _outlasts(rule: Rule, new_topic: bool) -> bool:
    if rule.origin.is_directive:
        return True
    if rule.origin.standing != Standing.STATED or not rule.is_definition:
        return False
    is_passing = not rule.value.free or (rule.key.op == "var" and len(rule.key.data) == 1)
    return not (new_topic and (is_passing or rule.key.op not in ("var", "apply", "pow")))
