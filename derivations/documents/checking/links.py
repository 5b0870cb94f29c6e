"""What one link is: a definition, a condition, an identity, or a consequence of an earlier line."""

from __future__ import annotations

from dataclasses import dataclass, field

from flint import fmpq

from ...kernel import CALCULUS_OPS, ZERO, Term, subterms
from ..formulas.atoms import is_extremum, is_moment, is_name
from ..formulas.chains import Chain
from ..formulas.markup import CITES
from ..steps import StepStatus
from .blame import blame, is_about
from .expansion import Expander, symbols
from .failure import Force
from .inquiry import Finding, Inquiry
from .knowledge import Knowledge, Standing, Statement, anchor
from .passages import Cues, Purpose
from .proving import Prover
from .sides import Link
from .trials import Outcome

_EQUATIONS_TRIED, _DECIMALS_KEPT = 4, 40


def is_definable(term: Term) -> bool:
    """Whether it can stand on the left of a definition."""
    if term.op == "pow":
        return is_name(term.args[0]) and term.args[1].op == "num"
    return (term.op in ("var", "apply", "prob") or is_moment(term)) and not is_extremum(term)


def _has_own_meaning(term: Term) -> bool:
    return term.op == "prob" or is_moment(term)


def _contains(term: Term, part: Term) -> bool:
    return part in subterms(term) or (part.op == "pow" and part.args[0] in subterms(term))


@dataclass(frozen=True)
class Setting:
    """Where a chain stands."""

    chain: Chain
    cues: Cues
    displayed: bool
    previous: Statement | None  # the relation in the row or the display just before
    is_first: bool  # in its formula
    is_continued: bool  # a further relation with its own left side follows
    is_alternative: bool = False  # as in "x = 1 or x = 2"

    @property
    def is_supposed(self) -> bool:
        is_inline_case = not self.displayed and self.cues.purpose in (Purpose.SUPPOSES, Purpose.DEMANDS)
        return self.chain.is_condition or is_inline_case

    @property
    def appeals_to_facts(self) -> bool:
        cites = any(sign.kind == CITES for sign in self.chain.signs)
        return cites or self.cues.restricts or self.cues.appeals or bool(self.chain.conditions)

    @property
    def is_hedged(self) -> bool:
        return (
            self.cues.denies or self.chain.doubtful or any(member.remarked for member in self.chain.members)
        )


@dataclass
class Examiner:
    knowledge: Knowledge = field(default_factory=Knowledge)
    prover: Prover = field(default_factory=Prover)
    decimals: dict[Term, fmpq] = field(default_factory=dict)

    def note_decimals(self, decimals: dict[Term, fmpq]) -> None:
        if decimals:
            self.decimals = dict(list(self.decimals.items())[-_DECIMALS_KEPT:]) | decimals

    def is_known(self, term: Term) -> bool:
        return any(not rule.assumes for rule in Expander(self.knowledge).rules_for(term))

    def may_name(self, term: Term) -> bool:
        """`s^2` can be defined, unless s has been."""
        return is_definable(term) and not (term.op == "pow" and self.is_known(term.args[0]))

    def inquiry(self, link: Link, given: Statement | None = None) -> Inquiry:
        return Inquiry(link, self.knowledge, self.prover, given)

    def _follows(
        self, link: Link, equations: list[Statement], *, is_two_way: bool = False
    ) -> tuple[Finding | None, list[Inquiry]]:
        inquiries = []
        for equation in equations:
            inquiries.append(Inquiry(link, self.knowledge, self.prover, equation, is_two_way))
            if finding := inquiries[-1].prove():
                return finding, inquiries
        return None, inquiries

    def _related(self, direct: Inquiry) -> list[Statement]:
        recent = reversed(self.knowledge.equations)
        return [each for each in recent if not each.is_definition and is_about(each.term, direct)]

    def blame(self, inquiry: Inquiry, force: Force, *, is_hemmed_in: bool = False) -> Finding | None:
        return blame(inquiry, force, self.decimals | inquiry.link.decimals, is_hemmed_in=is_hemmed_in)

    def later(self, link: Link, setting: Setting) -> tuple[Finding, Inquiry | None]:
        """A link after the first. The inquiry comes back if the link might still be blamed."""
        direct = self.inquiry(link)
        if finding := direct.prove():
            return finding, None
        related = self._related(direct)
        finding, others = self._follows(link, related[:_EQUATIONS_TRIED])
        if finding:
            return finding, None
        may_equate = setting.cues.equates and all(map(symbols, link.term.args))
        is_open = setting.is_hedged or may_equate or _may_explain(others, related)
        force = Force.NONE if is_open else Force.FULL if setting.appeals_to_facts else Force.PLAIN
        is_demand = link.right.term == ZERO or not symbols(link.right.term)
        if (
            is_demand
            and symbols(link.left.term)
            and (setting.is_supposed or setting.cues.purpose == Purpose.DEMANDS)
        ):
            return Finding(StepStatus.GIVEN, "a condition", link.term), None
        if finding := self.blame(direct, force):
            return finding, None
        if link.op == "=" and link.right.term == ZERO and not direct.seems_true:
            return Finding(StepStatus.GIVEN, "a condition", link.term), None
        return Finding(StepStatus.UNDECIDED, direct.shortfall, link.term), None if is_open else direct

    def opening(self, link: Link, setting: Setting) -> Finding:
        """The first link of a chain, where nothing but the context tells a claim from a definition."""
        left, right = link.term.args
        knowledge = self.knowledge
        names_something = link.op == "=" and self.may_name(left) and not _contains(right, left)
        is_new = names_something and not self.is_known(left)
        is_assigned = names_something and (setting.is_supposed or not symbols(right)) and left.op != "apply"
        if names_something and not _has_own_meaning(left) and self._is_afresh(link, setting):
            return Finding(StepStatus.GIVEN, "a definition", link.term)

        direct = self.inquiry(link)
        definitions = [each for each in knowledge.equations if each.is_definition]
        is_solved_for = any(symbols(left).keys() <= symbols(each.term.args[1]).keys() for each in definitions)
        is_claim = not is_new or _has_own_meaning(left) or (is_solved_for and not setting.is_supposed)
        if is_claim and (finding := direct.prove()):
            return finding
        sources = self._sources(setting)
        recent = [
            each for each in reversed(knowledge.equations) if not (each in sources or each.is_definition)
        ]
        finding, others = self._follows(
            link,
            [] if setting.is_supposed else sources + recent[:_EQUATIONS_TRIED],
            is_two_way=setting.chain.after_equivalence,
        )
        if finding:
            return finding
        if not (setting.is_hedged or setting.is_supposed or any(each.seems_true for each in others)):
            related = self._related(direct)
            force = self._force(link, setting, names_something)
            if not (is_assigned and not setting.displayed) and not _may_explain(others, related):
                finding = self.blame(direct, force)
            if not (finding or direct.seems_true) and sources and not self._is_entangled(link, sources):
                finding = self.blame(others[0], self._force_of_consequence(setting))
        return finding or self._unproved(link, setting, direct, others, names_something)

    def _is_afresh(self, link: Link, setting: Setting) -> bool:
        """`Let f(x) = ...` gives a name a meaning, whatever it had before."""
        is_general = all(arg.op == "var" for arg in link.left.term.args)
        last_words = setting.cues.sentence.lower().split()[-3:]
        is_introduced = bool({"let", "define", "consider", "put"} & {*last_words})
        return is_general and is_introduced and not (setting.previous or setting.chain.after_arrow)

    def _sources(self, setting: Setting) -> list[Statement]:
        """What the text says that the link follows from."""
        if setting.cues.sets_slope_to_zero and self.knowledge.derivative:
            return [*filter(None, [setting.previous]), *self.knowledge.derivative]
        if setting.previous:
            return [setting.previous]
        is_announced = setting.chain.after_arrow or setting.cues.purpose == Purpose.CONCLUDES
        latest = list(self.knowledge.equations)[-1:] if is_announced and setting.is_first else []
        return [each for each in latest if self.knowledge.display - each.origin.display <= 1]

    def _is_entangled(self, link: Link, sources: list[Statement]) -> bool:
        """Whether a second equation in the same symbols is at hand, so that the two might be combined."""
        names = symbols(link.term).keys() | symbols(sources[0].term).keys()
        roots = [
            each
            for each in self.knowledge.equations
            if not (each.is_definition or each.was_derived) and symbols(each.term).keys() <= names
        ]
        return len(roots) > 1

    def _force(self, link: Link, setting: Setting, names_something: bool) -> Force:
        left, cues = link.left.term, setting.cues
        is_slope = left.op == "apply" and any(left.data.orders)
        is_worked = is_slope or is_extremum(left) or not left.ops.isdisjoint(CALCULUS_OPS)
        is_property = cues.sentence.rstrip(" \n:").endswith("satisfies") and setting.displayed
        if is_property and link.op == "=" and any(map(self.is_known, subterms(left))):
            return Force.FAINT
        if (
            cues.purpose in (Purpose.SUPPOSES, Purpose.DEMANDS)
            or cues.sets_slope_to_zero
            or setting.chain.in_system
        ):
            return Force.NONE
        if link.op != "=":
            return (
                Force.OPENING
                if setting.displayed and not setting.previous and len(symbols(left)) != 1
                else Force.NONE
            )
        if (link.right.term == ZERO and symbols(left)) or left.op == link.right.term.op == "diff":
            return Force.NONE
        if names_something and not _has_own_meaning(left) and not is_worked:
            return self._force_of_restatement(left, setting)
        if self.may_name(left) and not names_something and not is_worked:
            return Force.NONE
        if not setting.displayed:
            return Force.FAINT
        rules = list(Expander(self.knowledge).applicable(left))
        if is_worked or any(rule.parameters for rule in rules):
            return Force.FULL
        if _has_own_meaning(left) and self.is_known(left):
            return self._force_of_restatement(left, setting)
        return Force.FAINT if setting.is_continued or setting.previous else Force.OPENING

    def _has_moved_on(self, name: Term, setting: Setting) -> bool:
        is_old = all(
            rule.origin.section != self.knowledge.section for rule in Expander(self.knowledge).rules_for(name)
        )
        return is_old or setting.cues.restricts or bool(setting.chain.conditions or setting.chain.lead)

    def _force_of_restatement(self, name: Term, setting: Setting) -> Force:
        rules = Expander(self.knowledge).rules_for(name)
        if not rules:
            return Force.NONE
        rule, cues = rules[0], setting.cues
        if rule.parameters and name != rule.key and not all(arg.op == "var" for arg in name.args):
            return Force.FULL if setting.displayed else Force.FAINT  # the function is applied, not defined
        if self._has_moved_on(name, setting) or not setting.displayed or not symbols(rule.value):
            return Force.NONE
        if cues.purpose == Purpose.CONCLUDES:
            return Force.FULL
        is_next_row = rule.origin.display == self.knowledge.display and setting.chain.starts_row
        return Force.FAINT if is_next_row and cues.purpose != Purpose.DEFINES else Force.NONE

    def _force_of_consequence(self, setting: Setting) -> Force:
        cues, previous = setting.cues, setting.previous
        if setting.chain.in_system:
            return Force.NONE
        if cues.sets_slope_to_zero and len({each.origin for each in self.knowledge.derivative}) > 1:
            return Force.FAINT  # it may combine several partial derivatives
        if setting.chain.after_arrow or cues.sets_slope_to_zero or (previous and previous.was_derived):
            return Force.FULL
        if cues.rearranges:
            return Force.FULL if setting.displayed and not previous else Force.FAINT
        if previous is None:
            return Force.FAINT if setting.displayed and not cues.restricts else Force.NONE
        is_listed = (
            cues.purpose == Purpose.DEFINES or "system" in cues.sentence or "equations" in cues.sentence
        )
        return Force.NONE if is_listed or previous.is_definition else Force.FAINT

    def _unproved(
        self, link: Link, setting: Setting, direct: Inquiry, others: list[Inquiry], names_something: bool
    ) -> Finding:
        left, right = link.term.args
        cues = setting.cues
        likely = next((each for each in (direct, *others) if each.seems_true), None)
        if likely and ZERO not in (left, right):
            return Finding(StepStatus.UNDECIDED, likely.shortfall, link.term)
        is_concluded = cues.purpose == Purpose.CONCLUDES or setting.chain.after_arrow
        if names_something:
            is_restated = is_concluded and not (setting.is_supposed or self._has_moved_on(left, setting))
            is_slope = left.op == "apply" and any(left.data.orders) and self.is_known(left)
            is_law = _has_own_meaning(left) and symbols(left).keys() == symbols(right).keys()
            if not (is_restated or ((is_slope or is_law) and not setting.is_supposed)):
                return Finding(StepStatus.GIVEN, "a definition", link.term)
        elif (
            setting.is_supposed
            or cues.purpose in (Purpose.SUPPOSES, Purpose.DEMANDS)
            or (cues.purpose == Purpose.DEFINES and left.ops.isdisjoint(CALCULUS_OPS))
            or cues.sets_slope_to_zero
            or (link.op == "=" and ZERO in (left, right))
            or (link.op != "=" and not (setting.displayed and is_concluded))
            or (is_name(right) and anchor(right) not in self.knowledge.rules and not _contains(left, right))
        ) and not (setting.previous and not setting.previous.is_definition and not setting.chain.in_system):
            return Finding(StepStatus.GIVEN, "a condition", link.term)
        return Finding(StepStatus.UNDECIDED, direct.shortfall, link.term)


def _may_explain(inquiries: list[Inquiry], related: list[Statement]) -> bool:
    """Whether an earlier equation in the same symbols could be what makes the link true."""
    failing = [
        each.given
        for each in inquiries
        if each.attempts and all(attempt.trial.outcome == Outcome.FAILS for attempt in each.attempts)
    ]
    roots = [each for each in related if each.origin.standing != Standing.BLAMED]
    return len(roots) > 1 or any(each not in failing for each in roots)
