"""Goes along one chain: decides each sign by its purpose, and finds the member to blame."""

from __future__ import annotations

from ...kernel import ONE, ZERO, Term, all_of, diff, subterms
from ..formulas.atoms import DERIVATIVES, is_indexed, is_name, label, name_of, parts
from ..steps import StepStatus
from .blame.evidence import Prosecution
from .blame.misfits import misfit
from .blame.shortfalls import shortfall
from .context.customs import note_customs
from .context.discourse import Mood
from .context.ingredients import contains, is_nameable, symbols, symbols_in
from .context.members import Link
from .context.premises import membership
from .context.scopes import Relation, Standing
from .context.setting import Setting
from .context.unfolding import Unfolder, values_of
from .desk import Desk
from .obligations.statements import PROPORTIONAL
from .policy import Evidence, Finding, Given, Role, given
from .proofs.approximations import rounded, taylor_links
from .proofs.inquiry import Inquiry, undecorated
from .purposes import Purpose, Purposes, is_open
from .record import Record
from .trials.points import Outcome

_SOURCES_TRIED = 3


class ChainCheck:
    def __init__(self, desk: Desk, setting: Setting) -> None:
        self.desk, self.scope, self.setting = desk, desk.scope, setting
        self.purposes, self.record = Purposes(setting, desk.scope), Record(desk, setting)
        self.findings: dict[int, Finding] = {}
        self._cases: dict[int, Prosecution] = {}  # against the links that were not proved

    def run(self) -> dict[int, Finding]:
        note_customs(self.setting, self.scope)
        for index in range(1, len(self.setting.sides)):
            self.desk.prover.next_step()
            self.findings[index] = self._step(index)
            self.record.add(index, self.findings[index])
        self.record.close()
        return self.findings

    def _step(self, index: int) -> Finding:
        setting = self.setting
        op = "=" if setting.equates(index) else setting.kind(index)
        left, right = setting.sides[index - 1 : index + 1]
        if op in ("in", "~", "set"):
            return self._membership(index) if op == "in" else given(Given.DESCRIPTION)
        if op == "=" and (left.is_set or right.is_set):
            return given(Given.DESCRIPTION)
        if setting.chain.is_list and index == len(setting.chain.signs):
            return given(Given.LIST)
        if op == "=" and setting.equates(index - 1) and left.is_opaque and setting.sides[index - 2].usual:
            left = setting.sides[index - 2]  # the neighbors of a member that was not read are compared
        if not (left.usual and right.usual):
            unknown = (*left.unknown, *right.unknown)
            return Finding(StepStatus.UNREAD, right.problem or left.problem, unknown=unknown)
        link = Link(left, op, right)
        if right.is_opaque and op == "=" and not (setting.is_first(index) and is_nameable(left.term)):
            return self.desk.inquiry(link).prove() or Finding(StepStatus.UNREAD, "the dots are not read")
        if op == "order":
            return Finding(StepStatus.UNDECIDED, "an order of magnitude or of matrices is not checked")
        if op == "propto":
            return self._proportion(link._replace(op=PROPORTIONAL), index)
        if op in ("=", "approx") and (finding := self._approximation(link, index)):
            return finding
        finding = self._relation(link, index)
        if (
            (is_open(finding) or finding.given)
            and op == "="
            and not (setting.is_hedged(index) or setting.is_trusted)
        ):
            is_reported = index > 1 and self.findings[index - 1].is_alarm
            finding = (not is_reported and misfit(link, self.scope)) or finding
        finding.is_bridged |= left is not setting.sides[index - 1] and finding.status == StepStatus.PROVED
        return finding

    def _membership(self, index: int) -> Finding:
        found: list[Term] = []
        for subject in (side.term for side in self.setting.subjects(index) if is_name(side.term)):
            self.desk.vocabulary.values.pop(label(subject), None)
            found += membership(subject, self.setting.sides[index].source, self.desk.vocabulary)
        self.record.premises += found
        return given(Given.PREMISE, all_of(*found)) if found else given(Given.DESCRIPTION)

    def _proportion(self, link: Link, index: int) -> Finding:
        """In the variables of the density or function that the chain is about, or else in all shared ones."""
        head, (left, right) = self.setting.head.term if self.setting.head.usual else ONE, link.term.args
        subject = head.args[0] if head.op == "prob" or (head.op == "apply" and not is_indexed(head)) else None
        indices = (each.free for each in parts(left, "apply") if is_indexed(each))
        variables = sorted(((subject or left).free & left.free & right.free).difference(*indices))
        is_new = is_nameable(left) and left.op != "prob" and not Unfolder(self.scope).about(left)
        if is_nameable(left) and (not variables or (is_new and link.left is self.setting.head)):
            return given(Given.DEFINITION)
        if not variables:
            return Finding(
                StepStatus.UNDECIDED, "it is not clear in which variables the sides are proportional"
            )
        inquiry = self.desk.inquiry(link._replace(data=tuple(variables)))
        return inquiry.prove() or self._accuse(inquiry, Role.SEQUEL if subject else Role.UNASSERTED, index)

    def _approximation(self, link: Link, index: int) -> Finding | None:
        """None for an equation without a remainder."""
        inquiries = [self.desk.inquiry(each) for each in taylor_links(link)]
        if finding := next(filter(None, (each.prove() for each in inquiries)), None):
            return finding
        role = Role.UNASSERTED if self.setting.mood == Mood.DOUBTED else Role.EXPANSION
        for inquiry in () if any(each.seems_true for each in inquiries) else inquiries:
            if finding := Prosecution(inquiry, role, link.decimals, is_left_open=False).verdict():
                return finding
        if link.op == "=":
            return None
        unchecked = Finding(StepStatus.UNDECIDED, "only a rounded number or a Taylor polynomial is checked")
        return rounded(self.desk.inquiry(link._replace(op="="))) or unchecked

    def _relation(self, link: Link, index: int) -> Finding:
        purpose = self.purposes.of(link, index, self.findings.get(index - 1))
        direct = self.desk.inquiry(link)
        finding = purpose.role and (self._bridged(direct, index) or self._claim(direct, index, purpose))
        if finding and (not is_open(finding) or not self._falls_back(purpose, finding, link, index)):
            return finding
        if blamed := self._as_consequence(link, index, purpose):
            return blamed
        assert purpose.otherwise
        if purpose.otherwise == Given.PREMISE:
            subjects = self.setting.subjects(index)
            self.record.premises += (Term(link.op, (side.term, link.right.term)) for side in subjects)
        return given(purpose.otherwise, link.term)

    def _falls_back(self, purpose: Purpose, finding: Finding, link: Link, index: int) -> bool:
        """Whether a sign without a verdict is taken as given. A likely claim stays one."""
        left, case = link.left.term, self._cases.get(index)
        if purpose.otherwise is None or (left.op == "opaque" and left.data.commands):
            return False
        return purpose.otherwise == Given.PREMISE or finding.repeats or not (case and case.is_likely)

    def _as_consequence(self, link: Link, index: int, purpose: Purpose) -> Finding | None:
        """After an arrow, `x = g(y) = y - c` defines g, and claims that x is y - c."""
        setting = self.setting
        if index == 2 and setting.chain.after_arrow and purpose.role and setting.sides[0].usual:
            outer = self.desk.inquiry(link._replace(left=setting.sides[0]))
            finding = self._claim(outer, index, Purpose(Role.UNASSERTED, None, True))
            return finding if finding.is_alarm else None
        return None

    def _accuse(self, inquiry: Inquiry, role: Role, index: int, *, is_tied: bool = False) -> Finding:
        before = self.findings.get(index - 1)
        is_vouched = self.setting.goes_on or bool(
            before and before.status == StepStatus.PROVED and not before.is_doubtful
        )
        role = Role.UNASSERTED if self.setting.is_hedged(index) else role
        case = Prosecution(inquiry, role, self.desk.decimals | inquiry.link.decimals, not is_vouched, is_tied)
        if not inquiry.source:
            self._cases[index] = case
        return case.verdict() or shortfall(inquiry, case.premise.words if case.premise else "")

    def _announced(self) -> list[Relation]:
        """What the text says, or the layout shows, that the chain follows from."""
        setting, scope, passage = self.setting, self.scope, self.setting.passage
        found = [setting.previous] if setting.previous else []
        if passage.is_stationary and not found:
            found = scope.slopes or self._implied_slope()
        if not found and (setting.chain.after_arrow or (passage.displayed and setting.mood == Mood.ASSERTED)):
            recent = [each for each in scope.relations[:3] if scope.display - each.origin.display <= 1]
            mine = symbols_in(*(side.term for side in setting.sides[:2] if side.usual)).keys()
            found = sorted(recent, key=lambda each: len(mine ^ symbols(each.term).keys()))[:1]
        return [source for each in found for source in (each.instead, each) if source]

    def _implied_slope(self) -> list[Relation]:
        """The derivative of the latest function of the name that is solved for."""
        name = self.setting.sides[0].term
        for each in self.scope.relations[:3] if name.op == "var" else ():
            head, value = each.term.args
            if head.op == "apply" and name in head.args:
                return [Relation(Term("=", (diff(value, name.data), ZERO)), each.origin)]
        return []

    def _claim(self, direct: Inquiry, index: int, purpose: Purpose) -> Finding:
        """An identity, given the equations in force; or else a consequence of one relation."""
        setting, link = self.setting, direct.link
        if purpose.may_be_identity and (finding := direct.prove()):
            return finding
        head = link.left.term
        if is_name(head) and self.scope.seen.isdisjoint(map(name_of, (head, undecorated(head)))):
            return self._accuse(direct, purpose.role or Role.UNASSERTED, index)  # nothing speaks of it yet
        announced = self._announced() if purpose.may_follow else []
        if is_nameable(link.left.term) and not setting.passage.is_stationary:
            announced = [each for each in announced if each.term.args[0] != link.left.term]
        related = [each for each in self._related(direct) if each not in announced]
        sources = [each for each in (*announced, *related) if link.op != "=" or each.term.op == "="]
        inquiries = []
        for source in () if direct.seems_true else sources[:_SOURCES_TRIED]:
            is_two_way = setting.chain.after_equivalence and source in announced
            inquiries.append(self.desk.inquiry(link, source, is_two_way=is_two_way))
            if finding := inquiries[-1].prove():
                return finding
        if likely := next((each for each in inquiries if each.seems_true), None):
            return shortfall(likely)
        others = (
            each
            for each in related
            if each.origin not in self.record.origins or each.origin.standing == Standing.GIVEN
        )
        roots = [each for each in others if each.origin.standing in (Standing.GIVEN, Standing.UNDECIDED)]
        failed = [each.source for each in inquiries if _fails_throughout(each)]
        is_tied = len(roots) > 1 or any(each not in failed for each in roots)
        is_tied |= bool(
            setting.previous
            and announced
            and symbols(setting.previous.term).keys() & symbols(link.term).keys()
        )
        finding = self._accuse(direct, purpose.role or Role.UNASSERTED, index, is_tied=is_tied)
        if (
            finding.is_alarm
            or not inquiries
            or inquiries[0].source not in announced
            or setting.chain.in_system
        ):
            return finding
        if announced[0].origin.standing == Standing.BLAMED or announced[0].is_ambiguous:
            return finding
        other = self._accuse(inquiries[0], self._role_of_consequence(), index, is_tied=bool(roots))
        other.source = inquiries[0].source
        return other if other.is_alarm else finding

    def _role_of_consequence(self) -> Role:
        setting, previous = self.setting, self.setting.previous
        if setting.passage.is_stationary:
            return Role.CONSEQUENCE if len(self.scope.slopes) < 2 else Role.SEQUEL
        is_said = setting.chain.after_arrow or bool(previous and previous.origin.standing == Standing.DERIVED)
        return Role.CONSEQUENCE if is_said else Role.SEQUEL

    def _related(self, direct: Inquiry) -> list[Relation]:
        """The latest relations that have no symbols but those of the link."""
        link = direct.link.term
        mine = set(symbols(link)).union(*direct.closest.halves if direct.closest else ())
        own = self.record.origins if link.args[0].op in DERIVATIVES else []
        fitting = (each for each in self.scope.relations if symbols(each.term).keys() <= mine)
        return [each for each in fitting if each.origin not in own and not _is_put_in(each.term, link)]

    def _bridged(self, direct: Inquiry, index: int) -> Finding | None:
        """If the members on either side agree, the one between them is the slip, and is blamed once."""
        link = direct.link
        before, outer = self.findings.get(index - 1), self.setting.sides[max(index - 2, 0)]
        if (
            not before
            or before.status == StepStatus.PROVED
            or link.op != "="
            or not self.setting.equates(index - 1)
        ):
            return None
        is_named = before.given and (
            not is_nameable(link.left.term) or not values_of(link.left.term, self.scope)
        )
        if (
            not outer.usual
            or outer is link.left
            or (is_named and (is_nameable(outer.term) or not is_nameable(link.left.term)))
        ):
            return None
        inquiry = self.desk.inquiry(link._replace(left=outer))
        inquiry.unfolder.ignored.update(self.record.origins)
        if own := direct.prove():
            return own
        if not (bridged := inquiry.prove()):
            return None
        if (
            is_open(before)
            and (case := self._cases.get(index - 1))
            and (blamed := case.verdict(Evidence.NEIGHBORS))
        ):
            self.findings[index - 1] = before = blamed
        bridged.is_bridged = True
        bridged.message = f"compared with the member before the {'blamed' if before.is_alarm else 'last'} one"
        return bridged


def _fails_throughout(inquiry: Inquiry) -> bool:
    return bool(inquiry.attempts) and all(each.trial.outcome == Outcome.FAILS for each in inquiry.attempts)


def _is_put_in(relation: Term, link: Term) -> bool:
    """Whether it gives a value to something in the link, and so has been tried as an equation."""
    key, value = relation.args
    is_filed = relation.op == "=" and is_nameable(key) and not contains(value, key)
    return is_filed and (contains(link, key) or key.op == "apply") and link.args[0] not in subterms(value)
