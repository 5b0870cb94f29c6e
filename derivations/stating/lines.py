"""A theorem's own steps, as the user wrote them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import NamedTuple

from ..elaboration import Definitions
from ..elaboration.declarations import Declarations, declared
from ..elaboration.entries import applications
from ..kernel import PROBABILITY_OPS, Fact, Session, Status, Term, all_of, conjuncts, subterms
from ..probability.tables import Table
from ..proving.claims import Claim, Judgement, judge
from ..proving.repairs import find_repair
from ..proving.steps import Mend, Step
from ..report.page import Prose, Row, listed, sentence
from ..search.edits import edits
from .lemmas import resting_on


@dataclass(frozen=True)
class Line:
    """A formula that must be proved, with its reason in words and any assumptions of its own."""

    formula: object
    reason: str = ""
    _: KW_ONLY
    assume: object = ()


class Misprint(Line):
    """A line as it was printed, which must be refuted. Give it as text or LaTeX, which is kept as written."""


class Scope(NamedTuple):
    """What a theorem gives its lines. In a `rival` table, R is the risk although `where` says otherwise.

    The `unset` names may be meant as the risk, but nothing defines them.
    """

    definitions: Definitions
    assumptions: tuple[Term, ...]
    unknowns: tuple[str, ...] = ()
    rival: Definitions | None = None
    unset: frozenset[str] = frozenset()

    def claim(self, formula: Term, own: Sequence[Term], definitions: Definitions) -> Claim:
        written = (formula, *self.assumptions, *own)
        statement, *assumptions = terms = list(map(definitions.expand, written))
        moments = (p for term in terms for p in subterms(term) if p.op in PROBABILITY_OPS - {"prob"})
        averaged = set().union(*map(Definitions.names_in, moments))
        assumptions += (declared("constant", name) for name in self.unknowns if name in averaged)
        stated = Declarations.among(assumptions)[0]
        held = definitions.held_in(written, {*stated.constant, *self.unknowns})
        return Claim(statement, tuple(assumptions), held=held)


class ReadLine(NamedTuple):
    formula: Term
    reason: str
    own: tuple[Term, ...]
    is_misprint: bool

    def step(self, session: Session, scope: Scope, facts: Sequence[Fact], told: set[str]) -> Step:
        """`facts` are the proofs on which it may rest. `told` are the guesses that were shown so far."""
        claim = scope.claim(self.formula, self.own, scope.definitions)
        judgement, notes = judge(session, claim), [Row("assume", listed(self.own))] if self.own else []
        if judgement.status == Status.UNDECIDED and facts:
            helped = judge(session, claim, resting_on(facts), quick=True)
            if helped.ruling:
                judgement = helped
                notes += [Row("by", ["what was proved before"])] * (helped.status == Status.PROVED)
        other = scope.rival and scope.claim(self.formula, self.own, scope.rival)
        if other and other != claim and judge(session, other).status != judgement.status:
            reason = "R may be the risk, or what where= defines; give the latter another name"
            judgement = replace(judgement, ruling=None, reason=reason)
        applied = {each.data.name for each in applications(self.formula)} & scope.unset
        if applied and judgement.status == Status.REFUTED:
            reason = f"{min(applied)} is not defined here; write the formula out, or define it in where="
            judgement = replace(judgement, ruling=None, reason=reason)
        notes += (
            [Row("read as", listed(list(map(sentence, news)), "; "))]
            if (news := _news(judgement, told))
            else []
        )
        mend = partial(_mend, scope.definitions, self.formula, judgement)
        return Step(self.reason, self.formula, judgement, notes=notes, misprint=self.is_misprint, mend=mend)


def _news(judgement: Judgement, told: set[str]) -> list[str]:
    """That the names in P(y=1|x) are random goes without saying."""
    news = (
        [] if isinstance(judgement.model, Table) else [each for each in judgement.guesses if each not in told]
    )
    told.update(news)
    return news


def _mend(definitions: Definitions, formula: Term, refuted: Judgement) -> Mend | None:
    """The slip may be in the line itself, or in a definition that it uses."""
    heads = [head for head, _ in definitions.pairs if head.args]
    shown: dict[Term, tuple[str, Term]] = {}
    candidates = []
    for edit in edits(formula, heads):
        candidates.append(edit._replace(result=definitions.expand(edit.result)))
        shown.setdefault(candidates[-1].result, ("", edit.result))
    for head, body in definitions.used_by(formula):
        for edit in edits(body):
            candidates.append(edit._replace(result=definitions.replacing(head, edit.result).expand(formula)))
            shown.setdefault(candidates[-1].result, (Prose("in the definition of ", head, ", "), formula))
    candidates = [edit for edit in candidates if _says_something(edit.result)]
    candidates.sort(key=lambda edit: edit.rank)
    repair = find_repair(refuted, candidates, lambda new: refuted.claim._replace(statement=new))
    if repair is None:
        return None
    place, repaired = shown[repair.edit.result]
    return Mend(Prose(place, repair.description), repaired, repair.judgement)


def _says_something(formula: Term) -> bool:
    """An edit that makes both sides of a relation the same text would be proved, but repairs nothing."""
    conclusion = formula.args[1] if formula.op == "implies" else all_of(formula)
    return all(len(set(link.args)) == len(link.args) for link in conjuncts(conclusion))
