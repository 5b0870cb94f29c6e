"""Theorems: a statement, its assumptions and its steps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from ..elaboration.definitions import Definitions
from ..errors import InputError
from ..kernel import Head, Session, Term, all_of, apply, conjuncts, var
from ..notation import Context, Reading, read_expression, read_formula, to_text
from ..proving.claims import Claim, Judgement, as_list, check_sense, judge, read_assumptions
from ..proving.repairs import find_repair
from ..proving.steps import Derivation, Mend, Step
from ..proving.verdict import limited_session
from ..report.page import Row, listed
from ..search.edits import edits
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .theorem_minimum import Statement, default_assumptions, derive


@dataclass(frozen=True)
class Line:
    """A formula that must be proved, with its reason in words and any assumptions of its own."""

    formula: object
    reason: str = ""
    _: KW_ONLY
    assume: object = ()


class Misprint(Line):
    """A line as it was printed, which must be refuted. Give it as text or LaTeX, which is kept as written."""


class Theorem:
    """A list of steps, a statement about the minimum of a risk, or both.

    State `minimizer` if there is just one, or `minimizers`, the condition on `variable` that holds exactly
    at the minimisers. The steps may write R(F) for the risk, and use whatever `where` defines.

    >>> Theorem("Squared loss", risk="(a - F)**2 + (b - F)**2", minimizer="(a + b)/2").verify().status
    <Status.PROVED: 'proved'>
    """

    def __init__(
        self,
        title: str,
        *,
        risk: object = None,
        minimizer: object = None,
        minimizers: object = None,
        variable: object = "F",
        assume: object = (),
        where: Mapping[Any, object] | None = None,
        steps: object = (),
    ) -> None:
        if not isinstance(title, str):
            raise InputError(f"a theorem's title must be text, not {title!r}")
        if not isinstance(where, Mapping | None):
            raise InputError('where must be a dict, such as {"L(y, F)": "exp(-y*F)"}')
        if (minimizer is not None) + (minimizers is not None) != (risk is not None):
            raise InputError("give a risk together with either its minimizer or its minimizers")
        self.title, self._definitions = (
            title,
            Definitions.read(where or {}, lambda each: read_expression(each).term),
        )
        self._statement: Statement | None = None
        readings: list[Reading] = []
        if risk is not None:
            stated = read_formula(minimizers) if minimizer is None else read_expression(minimizer)
            readings = [read_expression(risk), stated]
            self._state(readings[0].term, stated.term, read_expression(variable).term)
        self._names = [*(each.term for each in readings), *self._definitions.equations]
        own = (*read_assumptions(assume, *self._names), *(p for each in readings for p in each.premises))
        self._assumptions = tuple(dict.fromkeys(own))
        if self._statement:
            self._assumptions = (*default_assumptions(self._statement.risk, own), *self._assumptions)
        self._lines = [
            self._read(each if isinstance(each, Line) else Line(each)) for each in as_list(steps, "steps")
        ]
        if not (self._lines or self._statement):
            raise InputError("a theorem needs steps, or a risk with its minimizer")

    def _state(self, risk: Term, stated: Term, variable: Term) -> None:
        expanded, stated = map(self._definitions.expand, (risk, stated))
        if variable.op != "var" or variable.data not in expanded.free:
            raise InputError(
                f"the risk does not mention {to_text(variable)}; name its variable with variable="
            )
        if not stated.is_formula and variable.data in stated.free:
            raise InputError(f"a minimizer cannot mention {variable.data}; state an equation as minimizers=")
        check_sense(expanded)
        self._statement = Statement(expanded, variable.data, stated)
        if not self._definitions.head("R") and "R" not in expanded.free:
            head = apply(Head("R"), var(variable.data))
            self._definitions = Definitions((*self._definitions.pairs, (head, risk)))

    def _read(self, line: Line) -> tuple[Line, Term, tuple[Term, ...]]:
        if not isinstance(line.reason, str):
            raise InputError(f"a line's reason must be text, not {line.reason!r}")
        reading = read_formula(line.formula, context=Context.of(*self._names))
        self._definitions.expand(reading.term)  # a misused definition is reported at once
        return line, reading.term, (*read_assumptions(line.assume, reading.term), *reading.premises)

    def verify(self, *, budget: int = DEFAULT_BUDGET, timeout: float = DEFAULT_SECONDS) -> Derivation:
        """Derive the minimiser, compare it with the stated one, and check each step. Limits are per step."""
        session = limited_session(budget, timeout)
        assumptions = tuple(map(self._definitions.expand, self._assumptions))
        steps = derive(session, self._statement, assumptions) if self._statement else []
        steps += (self._check(session, *each) for each in self._lines)
        session.release()
        return Derivation(self.title, tuple(steps), self._assumptions, self._definitions.equations)

    def _check(self, session: Session, line: Line, formula: Term, own: tuple[Term, ...]) -> Step:
        assumptions = tuple(map(self._definitions.expand, (*self._assumptions, *own)))
        judgement = judge(session, Claim(self._definitions.expand(formula), assumptions))
        return Step(
            line.reason,
            formula,
            judgement,
            notes=[Row("assume", listed(own))] if own else (),
            misprint=isinstance(line, Misprint),
            mend=partial(self._mend, formula, judgement),
        )

    def _mend(self, formula: Term, refuted: Judgement) -> Mend | None:
        """The slip may be in the line itself, or in a definition that it uses."""
        definitions, claim = self._definitions, refuted.claim
        heads = [head for head, _ in definitions.pairs if head.args]
        shown: dict[Term, tuple[str, Term]] = {}
        candidates = []
        for edit in edits(formula, heads):
            candidates.append(edit._replace(result=definitions.expand(edit.result)))
            shown.setdefault(candidates[-1].result, ("", edit.result))
        for head, body in definitions.used_by(formula):
            for edit in edits(body):
                candidates.append(
                    edit._replace(result=definitions.replacing(head, edit.result).expand(formula))
                )
                shown.setdefault(candidates[-1].result, (f"in the definition of {to_text(head)}, ", formula))
        candidates = [edit for edit in candidates if _says_something(edit.result)]
        candidates.sort(key=lambda edit: edit.rank)
        repair = find_repair(refuted, candidates, lambda new: claim._replace(statement=new))
        if repair is None:
            return None
        place, repaired = shown[repair.edit.result]
        return Mend(place + repair.description, repaired, repair.judgement)

    def __repr__(self) -> str:
        return f"<Theorem {self.title!r}>"


def _says_something(formula: Term) -> bool:
    """An edit that makes both sides of a relation the same text would be proved, but repairs nothing."""
    conclusion = formula.args[1] if formula.op == "implies" else all_of(formula)
    return all(len(set(link.args)) == len(link.args) for link in conjuncts(conclusion))
