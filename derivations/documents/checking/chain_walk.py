"""Goes along one chain: examines each link, finds the member to blame, and keeps what the chain has said."""

from __future__ import annotations

from dataclasses import replace

from ...kernel import ONE, PROBABILITY_OPS, RELATIONS, ZERO, Head, Term, apply, subterms, var
from ..files.sources import spell
from ..formulas.atoms import is_extremum, is_moment, is_name, label
from ..formulas.markup import CITES, DEFINES, DEMANDS, NAMES
from ..formulas.vocabulary import Vocabulary, roles_of
from ..steps import StepStatus
from .dependence import shown_dependence
from .expansion import symbols
from .failure import Force
from .inquiry import Finding, Inquiry
from .knowledge import Origin, Rule, Standing, Statement, anchor, parameters_of
from .links import Examiner, Setting, is_definable
from .premises import is_bound, is_real_line, listed_values, membership
from .sides import Link, Side

_EQUALITIES = ("=", "==", CITES, DEFINES, NAMES, DEMANDS)
_ALARMS = (StepStatus.REFUTED, StepStatus.SUSPECT)
_DEFINITION = "a definition"


def _joined(first: str, second: str) -> str | None:
    """The relation between the ends of two links."""
    if "=" in (first, second):
        return second if first == "=" else first
    if first[0] != second[0] or first == "!=":
        return None
    return min(first, second, key=len)


class ChainWalk:
    def __init__(
        self, examiner: Examiner, vocabulary: Vocabulary, setting: Setting, carried: list[Side], trusted: bool
    ) -> None:
        """`carried` are the first and last members of the chain before. A `trusted` chain is not checked."""
        self.examiner, self.knowledge, self.vocabulary = examiner, examiner.knowledge, vocabulary
        self.setting, self.chain, self.trusted = setting, setting.chain, trusted
        self.near = roles_of(spell(member.tokens) for member in self.chain.members)
        self.sides = [Side(member, vocabulary, self.near) for member in self.chain.members]
        self.goes_on = not self.chain.members[0].tokens and bool(carried)
        self.head = carried[0] if self.goes_on else self.sides[0]
        if self.goes_on:
            self.sides[0] = carried[-1]
        self.findings: dict[int, Finding] = {}  # by the index of the member after the sign
        self.open_inquiries: dict[int, Inquiry] = {}
        self.premises: list[Term] = []
        self.named: list[tuple[Term, int]] = []  # definitions in the middle, whose neighbours were compared
        self.statement: Statement | None = None  # what the next row may follow from

    def run(self) -> dict[int, Finding]:
        self._note_means()
        left, op = 0, "="
        for index, sign in enumerate(self.chain.signs, 1):
            self.examiner.prover.next_step()
            kind = "=" if sign.kind in _EQUALITIES else sign.kind
            joined = _joined(op, kind) if kind in RELATIONS else None
            if kind not in RELATIONS:
                self._note_membership(index, kind)
            elif self.sides[index].member.has_dots and index < len(self.chain.signs) and joined:
                op = joined
                continue
            else:
                start = left if joined else index - 1
                self.findings[index] = self._examine(
                    Link(self.sides[start], joined or kind, self.sides[index]), start, index
                )
            left, op = index, "="
        self._remember()
        return self.findings

    def _note_means(self) -> None:
        """Beside a sum of the x_i, an x-bar that is not defined is their mean."""
        terms = self._terms(len(self.sides))
        barred = {name for term in terms for name in term.free if name.endswith("_bar")}
        for fold in (part for term in terms if barred for part in subterms(term) if part.op == "sum"):
            for name in barred:
                entry = apply(Head(name.removesuffix("_bar"), indexed=True), var(fold.data))
                is_plain = (
                    fold.args[1] == ONE and fold.args[2].op == "var" and entry in subterms(fold.args[0])
                )
                if is_plain and not self.knowledge.rules.get(var(name)):
                    mean = fold.with_args((entry, *fold.args[1:])) / fold.args[2]
                    origin = self.knowledge.origin(self.chain.signs[0].token.line, Standing.SOLVED)
                    self.knowledge.add_rule(Rule(var(name), mean, origin, assumes=f"{name} is the mean"))

    def _note_membership(self, index: int, kind: str) -> None:
        subjects = [self.sides[index - 1]]
        if index == 1:
            subjects += (Side(member, self.vocabulary, self.near) for member in self.chain.siblings)
        for subject in (side.term for side in subjects if side.usual and is_name(side.term)):
            if kind == "in":
                self.vocabulary.values.pop(label(subject), None)
            if kind == "in" and is_real_line(self.sides[index].source):
                self.knowledge.release(subject)
            elif kind == "in" and (found := membership(subject, self.sides[index].source, self.vocabulary)):
                self.premises += found
                self.findings[index] = Finding(
                    StepStatus.GIVEN, "a premise", found[0] if len(found) == 1 else Term("and", tuple(found))
                )

    def _examine(self, link: Link, start: int, index: int) -> Finding:
        if self.chain.is_list and index == len(self.chain.signs):
            return Finding(StepStatus.GIVEN, "a list of values")
        if not (link.left.usual and link.right.usual):
            return Finding(StepStatus.UNREAD, link.right.problem or link.left.problem)
        kind, (left, right) = self.chain.signs[index - 1].kind, link.term.args
        if (
            kind in (DEFINES, NAMES)
            and is_definable(right if kind == NAMES else left)
            and (kind == NAMES or not start)
        ):
            return Finding(StepStatus.GIVEN, _DEFINITION, link.term)
        if kind == DEMANDS or self.trusted:
            is_named = kind != DEMANDS and link.op == "=" and is_definable(left) and not start
            return Finding(StepStatus.GIVEN, _DEFINITION if is_named else "a condition", link.term)
        is_applied = any(side.op == "apply" and self.examiner.is_known(side) for side in (left, right))
        if is_bound(link.term) and self._states_range(index) and not is_applied:
            others = (
                Side(member, self.vocabulary, self.near) for member in self.chain.siblings * (index == 1)
            )
            self.premises += (Term(link.op, (s.term, right)) for s in (link.left, *others) if s.usual)
            return Finding(StepStatus.GIVEN, "a premise", link.term)
        if not (start or self.goes_on):
            return self.examiner.opening(link, self.setting)
        before = self.findings.get(start)
        is_renamed = start == 1 and before and before.message == _DEFINITION and is_definable(left)
        is_general = self.examiner.is_known(left) and all(arg.op == "var" for arg in left.args)
        if is_renamed and (is_general or (is_name(left) and not symbols(right))):
            return self.examiner.opening(link, self.setting)  # y = f(x) = ..., where f may be new or not
        if start not in self.findings and not self.goes_on:  # after an approximation or a distribution
            return self._after_name(link, start, index) or self.examiner.later(link, self.setting)[0]
        return self._after_name(link, start, index) or self._later(link, start, index)

    def _states_range(self, index: int) -> bool:
        """`x > 0` and `0 < p < 1` are premises; so is any bound under "if"."""
        kinds = [sign.kind for sign in self.chain.signs]
        is_range = not self.goes_on and len(kinds) <= 3 and not set(kinds) & {*_EQUALITIES}
        is_derived = self.chain.after_arrow or (
            self.setting.previous and self.setting.previous.term.op != "="
        )
        return self.setting.is_supposed or (is_range and not is_derived)

    def _is_placeholder(self, term: Term, other: Term) -> bool:
        """Whether it is a name that has not been used before, or an application that has no definition."""
        if not (term.op in ("var", "apply") or is_moment(term) or term.op == "prob") or is_extremum(term):
            return False
        is_unused = term.op != "var" or term.data not in self.knowledge.seen
        return is_unused and not self.examiner.is_known(term) and term not in subterms(other)

    def _after_name(self, link: Link, start: int, index: int) -> Finding | None:
        """A link to or from a new name in the middle of a chain defines that name."""
        left, right = link.term.args
        if link.op != "=":
            return None
        if (
            is_name(right)
            and self._is_placeholder(right, left)
            and label(right) not in symbols(*self._terms(index))
        ):
            return Finding(StepStatus.GIVEN, _DEFINITION, link.term)
        if not self._is_placeholder(left, right) or label(left) in symbols(*self._terms(start)):
            return None
        if left.op not in ("var", "apply") and (finding := self.examiner.inquiry(link).prove()):
            return finding
        before = self.findings.get(start)
        if (
            start
            and before
            and before.status != StepStatus.UNREAD
            and before.formula
            and before.formula.op == "="
        ):
            outer = Link(self.sides[start - 1], "=", link.right)
            is_opening = start == 1 and not self.goes_on
            if outer.left.usual:
                finding = (
                    self.examiner.opening(outer, self.setting)
                    if is_opening
                    else self.examiner.later(outer, self.setting)[0]
                )
                if finding.status == StepStatus.PROVED:
                    self.named.append((link.term, index))
                if finding.status in (StepStatus.PROVED, *_ALARMS):
                    return finding
        is_defined = left.op in ("var", "apply") or right.ops.isdisjoint(PROBABILITY_OPS)
        return Finding(StepStatus.GIVEN, _DEFINITION, link.term) if is_defined else None

    def _terms(self, end: int) -> list[Term]:
        return [side.term for side in self.sides[:end] if side.usual]

    def _later(self, link: Link, start: int, index: int) -> Finding:
        before = self.findings.get(start)
        if before and before.status == StepStatus.GIVEN and link.left.term == ZERO:
            return Finding(StepStatus.GIVEN, "a condition", link.term)
        is_doubted = before and before.status in (*_ALARMS, StepStatus.UNDECIDED) and start == index - 1
        if is_doubted and link.op == "=" and (finding := self._bridge(link, start)):
            return finding
        # After "0 =", rows are often scaled as an equation is.
        is_equation = any(side.usual and side.term == ZERO for side in (self.head, *self.sides[:start]))
        is_equation |= (
            self.setting.cues.sets_slope_to_zero
            and self.head.usual is not None
            and self.head.term.op == "diff"
        )
        cues = replace(self.setting.cues, denies=True) if is_equation else self.setting.cues
        finding, inquiry = self.examiner.later(link, replace(self.setting, cues=cues))
        if inquiry:
            self.open_inquiries[index] = inquiry
        return finding

    def _bridge(self, link: Link, middle: int) -> Finding | None:
        """If the members on either side agree, the one between them is the slip, and is blamed once."""
        outer, before = Link(self.sides[middle - 1], "=", link.right), self.findings[middle]
        if not outer.left.usual or not before.formula or before.formula.op != "=":
            return None
        direct = self.examiner.inquiry(link)
        if finding := direct.prove():
            return finding
        if direct.seems_true or not (bridged := self.examiner.inquiry(outer).prove()):
            return None
        if before.status not in _ALARMS:
            inquiry = self.open_inquiries.get(middle)
            blamed = inquiry and self.examiner.blame(inquiry, Force.FULL, is_hemmed_in=True)
            if not blamed:
                return Finding(StepStatus.UNDECIDED, direct.shortfall, link.term)
            self.findings[middle] = blamed
        bridged.message = "compared with the member before the blamed one"
        return bridged

    def _origin(self, index: int, *, is_derived: bool = False) -> Origin:
        statuses = [finding.status for place, finding in self.findings.items() if place <= index]
        is_conditional = self.setting.is_supposed and not self.chain.lead.startswith(("where", "with"))
        is_conditional |= self.setting.displayed and self.setting.cues.names_a_case
        names = frozenset().union(*(term.free for term in self._terms(index + 1)))
        is_at_a_point = not self.setting.is_supposed and self.knowledge.fixes(names)
        is_conditional |= is_at_a_point
        if any(status in _ALARMS for status in statuses[-1:]):
            standing = Standing.BLAMED
        elif is_conditional or any(each.lead.startswith(("if", "when")) for each in self.chain.conditions):
            standing = Standing.SUPPOSED
        else:
            standing = Standing.SOLVED if is_derived else Standing.STATED
        tokens = self.chain.members[index].tokens or [self.chain.signs[index - 1].token]
        sides = (side.usual for side in (self.sides[0], self.sides[index]) if side.usual)
        is_ambiguous = any("reaches" in each for reading in sides for each in reading.alternatives)
        origin = replace(
            self.knowledge.origin(tokens[0].line, standing),
            is_ambiguous=is_ambiguous,
            is_unproved=StepStatus.UNDECIDED in statuses,
            sentence=self.knowledge.sentence,
            is_local=(self.setting.is_supposed or is_at_a_point) and not self.setting.cues.lasts,
        )
        is_open = self.setting.is_alternative or self.setting.cues.leaves_open
        return origin.ended() if is_open and standing != Standing.BLAMED else origin

    def _remember(self) -> None:
        knowledge, count = self.knowledge, len(self.chain.signs)
        if self.premises:
            origin = self._origin(count)
            lasting = replace(origin, standing=Standing.STATED)
            knowledge.add_premises(
                Statement(p, lasting if p.op in ("or", "integer") else origin) for p in self.premises
            )
            self.vocabulary.values |= {min(p.free): v for p in self.premises if (v := listed_values(p))}
        equal = next((n for n, sign in enumerate(self.chain.signs) if sign.kind not in _EQUALITIES), count)
        if equal and not self.chain.is_list and self.head.usual:
            self._remember_values(equal)
        for index, finding in self.findings.items():
            self._remember_link(index, finding)
        for term, index in self.named:
            knowledge.add_rule(
                Rule(term.args[0], term.args[1], self._origin(index), parameters_of(*term.args))
            )
        for side in self.sides:
            if side.usual:
                knowledge.seen.update(side.term.free)
                knowledge.dependent.update(shown_dependence(side.term))
                self.examiner.note_decimals(side.usual.decimals)

    def _remember_values(self, equal: int) -> None:
        """The first member equals each of the next `equal` ones."""
        knowledge, key, first = self.knowledge, self.head.term, self.findings.get(1)
        readable = [n for n in range(1, equal + 1) if self.sides[n].usual and self.findings.get(n)]
        values = [
            n
            for n in readable
            if key not in subterms(self.sides[n].term) and self.findings[n].message != "a condition"
        ]
        is_named = self.examiner.may_name(key)
        is_derived = bool(first and first.message.startswith(("it follows", "this does not follow")))
        is_equation = (
            key.op == "apply" and self.setting.cues.poses_an_equation and self.examiner.is_known(key)
        )
        is_named &= not is_equation  # "Solve f(x) = 2x" leaves f as it is
        if is_named and first and first.status in (StepStatus.GIVEN, StepStatus.UNREAD) and not self.goes_on:
            if key.op == "var" and self.setting.cues.restricts and not self.setting.is_supposed:
                knowledge.release(key)
            self._rebind(key, self.sides[1])
        if is_named and not values and first and first.status == StepStatus.UNREAD:
            knowledge.unread_definitions.add(anchor(key))
        is_identity = all(f.status == StepStatus.PROVED and not f.uses for f in self.findings.values())
        for index in dict.fromkeys(values[:1] + values[-1:]) if symbols(key) and not is_identity else ():
            value, origin = self.sides[index].term, self._origin(index, is_derived=is_derived)
            parameters = frozenset() if is_equation else parameters_of(key, value)
            if parameters and origin.standing == Standing.SUPPOSED and self.setting.is_supposed:
                origin = replace(origin, standing=Standing.STATED)  # "If f(x) = x^2, then ..."
            is_case = parameters and any(
                each.lead.startswith(("if", "when")) for each in self.chain.conditions
            )
            assumes = f"the case of line {origin.line} applies" if is_case else ""
            knowledge.add_rule(
                Rule(key, value, origin, parameters, is_named, assumes, knowledge.bounds_on(parameters))
            )
            self.statement = Statement(
                Term("=", (key, value)), origin, is_named and not is_derived, is_derived
            )
        if self.statement and is_named:
            knowledge.equations.append(self.statement)
        is_slope = key.op == "diff" or (key.op == "apply" and any(key.data.orders))
        if is_slope and values:
            origin = self._origin(values[-1])
            slopes = [self.sides[values[-1]].term, *[key] * (origin.standing == Standing.BLAMED)]
            recent = [each for each in knowledge.derivative if knowledge.display - each.origin.display < 2]
            new = [Statement(Term("=", (each, ZERO)), origin, was_derived=True) for each in slopes]
            knowledge.derivative = (new + recent)[:4]

    def _rebind(self, key: Term, value: Side) -> None:
        """A new definition ends an old one, unless one of them only describes the name in general terms."""
        if (self.setting.is_supposed and key.op == "var") or not (
            key.op in ("var", "apply") or self.setting.cues.restricts
        ):
            return
        old = [
            rule.value
            for rule in self.knowledge.rules.get(anchor(key), [])
            if rule.key == key or rule.parameters
        ]
        if not old:
            return
        is_general = bool(value.usual and parameters_of(key, value.term))
        is_alike = not value.usual or any(symbols(each).keys() == symbols(value.term).keys() for each in old)
        is_afresh = self.setting.cues.restricts or self.chain.signs[0].kind == DEFINES
        if is_alike or is_afresh or is_general or not self.setting.displayed:
            self.knowledge.forget(key, generally=is_general)

    def _remember_link(self, index: int, finding: Finding) -> None:
        knowledge, formula = self.knowledge, finding.formula
        if finding.status == StepStatus.UNREAD:
            letters = self.sides[index - 1].letters | self.sides[index].letters
            if (
                letters
                and len(self.chain.signs) == 1
                and not (self.head.usual and is_definable(self.head.term))
            ):
                knowledge.unread.append(letters)
            return
        if not formula or formula.op not in RELATIONS or finding.message == "a premise":
            return
        is_derived = finding.message.startswith(("it follows", "this does not follow"))
        if (finding.status in (StepStatus.PROVED, *_ALARMS) and not is_derived) or not symbols(formula):
            return
        (left, right), is_first = formula.args, index == 1 and not self.goes_on
        if is_first and formula.op == "=" and self.examiner.may_name(left) and left not in subterms(right):
            return
        origin = (
            self.statement.origin
            if is_first and self.statement
            else self._origin(index, is_derived=is_derived)
        )
        named = [
            (k, v) for k, v in ((left, right), (right, left)) if is_definable(k) and k not in subterms(v)
        ]
        is_definition = finding.message == _DEFINITION
        for key, value in named[-1:] if is_definition and is_name(right) else named[:1] * (formula.op == "="):
            if is_definition and parameters_of(key, value):
                knowledge.forget(key, generally=True)
            if not self.examiner.is_known(key):
                is_firm = is_definition or key.op != "var"
                weak = origin if is_firm else knowledge.origin(origin.line, Standing.SOLVED)
                knowledge.add_rule(
                    Rule(
                        key, value, weak, parameters_of(key, value) if is_definition else frozenset(), is_firm
                    )
                )
        if formula.op == "=" and not named and not is_first and right != ZERO:
            knowledge.add_rule(Rule(left, right, origin, is_definition=False))
        if not (is_definition and self.statement):
            self.statement = Statement(formula, origin, is_definition, is_derived)
            knowledge.equations.append(self.statement)
