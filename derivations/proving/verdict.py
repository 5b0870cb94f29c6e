"""The public face of a ruling, and `prove`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NoReturn

from ..errors import InputError
from ..kernel import ONE, Session, Status, Term, conditions, exp, implies, log, negate, substitute, var
from ..notation import hints, to_text
from ..report.display import Displayable
from ..report.page import Displayed, Page, Prose, Row, formula, in_words, listed, listed_values, sentence
from ..search.decision import new_session
from ..search.edits import edits
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from . import evidence
from .claims import Claim, Judgement, judge, read_claim
from .repairs import find_assumption, find_repair, find_symmetry
from .true_values import TrueValue, true_values

_BETWEEN_VALUES = re.compile(r", (?![^(]*\))")  # and not between the entries of a matrix


class Verdict(Displayable):
    """What the kernel ruled about a claim. It has three states, so it refuses to act as a boolean."""

    def __init__(self, judgement: Judgement) -> None:
        self._judgement = judgement

    def __bool__(self) -> NoReturn:
        raise TypeError('a Verdict is not true or false; test its status, as in verdict.status == "proved"')

    @property
    def status(self) -> Status:
        return self._judgement.status

    @property
    def claim(self) -> str:
        """The claim as it was read."""
        return to_text(self._judgement.claim.statement)

    @property
    def assumptions(self) -> tuple[str, ...]:
        return tuple(map(to_text, self._judgement.claim.assumptions))

    @property
    def guesses(self) -> tuple[str, ...]:
        """What was taken for granted about names, such as "X is random". Declarations override each."""
        return self._judgement.guesses

    @property
    def provided(self) -> tuple[str, ...]:
        """For a proved claim, the conditions of definedness that the assumptions were not shown to give."""
        return tuple(to_text(condition).replace("#", "") for condition in self._provided)

    @cached_property
    def _provided(self) -> tuple[Term, ...]:
        ruling, model = self._judgement.ruling, self._judgement.model
        if not (ruling and model and self.status == Status.PROVED):
            return ()
        needed = filter(None, map(model.as_written, ruling.provided))
        return tuple(dict.fromkeys((*needed, *(Term("exists", (moment,)) for moment in model.existing))))

    @cached_property
    def _counterexample(self) -> tuple[dict[str, str], dict[str, str]]:
        return evidence.counterexample(self._judgement)

    @property
    def counterexample(self) -> dict[str, str] | None:
        """For a refuted claim, exact values as text that `sympy.sympify` accepts."""
        if self.status != Status.REFUTED:
            return None
        own, distribution = self._counterexample
        return own | distribution

    @cached_property
    def values(self) -> tuple[str, str] | None:
        """For a refuted relation, its sides at the counterexample: two fractions, or two rounded decimals."""
        if self.status != Status.REFUTED or self._other_failure:
            return None
        known = {each.node: each.value for each in self._true_values if each.value}
        return evidence.side_values(self._judgement, known)

    @cached_property
    def _true_values(self) -> list[TrueValue]:
        return true_values(self._judgement)

    @property
    def _other_failure(self) -> str:
        """What fails at the counterexample, if that is not the relation as stated."""
        judgement, ruling = self._judgement, self._judgement.ruling
        if (
            ruling
            and judgement.claim.total
            and any(ruling.failed in conditions(link) for link in ruling.links)
        ):
            return "it is undefined"
        return judgement.reason

    @cached_property
    def reason(self) -> str:
        """Why the claim has this status, in a few words."""
        ruling, statement = self._judgement.ruling, self._judgement.claim.statement
        if ruling is None:
            return self._judgement.reason
        if ruling.status == Status.PROVED:
            if statement.op == "implies":
                with _released(new_session()) as session:
                    return self._about_solutions(session, statement)
            return "the sides differ by a constant" if "antiderivative" in statement.ops else ""
        facts = [each.words for each in self._true_values]
        return Prose(self._failure, "; in fact ", *in_words(facts)) if facts else self._failure

    @property
    def _failure(self) -> str:
        ruling, statement = self._judgement.ruling, self._judgement.claim.statement
        if not (ruling and ruling.failed):
            is_infinite = any(each.value and "oo" in each.value.ops for each in self._true_values)
            return "it fails" if is_infinite else "a side is defined at no point that meets the assumptions"
        place = listed_values(self._counterexample[0])
        if (
            statement.op == "implies"
            and all(part.op == "=" for part in statement.args)
            and not self._other_failure
        ):
            return Prose("it loses the solution ", place) if place else "the conclusion is false"
        usual = "the sides' derivatives differ" if "antiderivative" in statement.ops else "it fails"
        subject = sentence(self._other_failure) if self._other_failure else usual
        return Prose(subject, " at ", place) if place else subject

    def _about_solutions(self, session: Session, statement: Term) -> str:
        assumptions = self._judgement.claim.assumptions
        premise, conclusion = statement.args
        if Verdict(judge(session, Claim(negate(premise), assumptions), quick=True)).status == Status.PROVED:
            return "the premise is never true"
        if premise.op != "=" or not conclusion.ops & {"="}:
            return ""
        converse = Verdict(judge(session, Claim(implies(conclusion, premise), assumptions), quick=True))
        if (
            converse.status == Status.REFUTED
            and converse._judgement.ruling
            and converse._judgement.ruling.failed
        ):
            return Prose("it gains the solution ", listed_values(converse._counterexample[0]))
        if converse.status == Status.PROVED:
            unless = [" where ", *listed(converse._provided, " and ")] if converse.provided else []
            return Prose("the two have the same solutions", *unless)
        return ""

    @cached_property
    def hint(self) -> str | None:
        """For a refuted claim: a misread name, or an assumption or a small edit that makes it provable.

        It is sought on first use.
        """
        if self.status != Status.REFUTED:
            return None
        if self._notes:
            return sentence(self._notes[0])
        claim = self._judgement.claim
        if extra := find_assumption(self._judgement):
            return Prose("it is proved if you also assume ", extra)
        repair = find_repair(
            self._judgement, edits(claim.statement), lambda new: claim._replace(statement=new)
        )
        if repair:
            return Prose(repair.description, "; then it is proved: ", repair.edit.result)
        extra = find_symmetry(self._judgement)
        return Prose("it is proved if you also assume ", extra) if extra else None

    def explain(self) -> str:
        """How the proof went: one line for each use of a kernel rule, with its certificate."""
        return "\n".join(evidence.proof_lines(self._judgement))

    def to_dict(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            "assumptions": list(self.assumptions),
            "status": str(self.status),
            "provided": list(self.provided),
            "counterexample": self.counterexample,
            "values": self.values and list(self.values),
            "reason": str(self.reason),
            "guesses": list(self.guesses),
            "notes": list(self._notes),
        }

    def __str__(self) -> str:
        lines = [f"{self.status}: {self.claim}"]
        if self.provided:
            lines.append(f"provided {', '.join(self.provided)}")
        if self.reason:
            lines.append(self.reason)
        if self.values:
            lines.append(f"the left side is {self.values[0]} and the right side is {self.values[1]}")
        if self.status == Status.REFUTED and self._counterexample[1]:
            lines.append(
                "distribution: " + ", ".join(f"{n} = {v}" for n, v in self._counterexample[1].items())
            )
        if self.guesses:
            lines.append(f"read as: {'; '.join(self.guesses)}")
        lines += (f"note: {each}" for each in self._notes)
        return "\n  ".join(lines)

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        """Names that may not mean what their author thinks."""
        claim = self._judgement.claim
        found = hints(claim.statement, *claim.assumptions)
        is_suspect = self.status == Status.REFUTED and "e" in claim.statement.free and not found
        return hints(log(var("e"))) if is_suspect and _holds_for_eulers_number(claim) else found

    def _page(self) -> Page:
        claim = self._judgement.claim
        premises = ["Assume ", *in_words(claim.assumptions), ". Then "] if claim.assumptions else []
        proviso = [", provided ", *in_words(self._provided)] if self._provided else []
        rows = [] if self.status == Status.PROVED else findings(self)
        rows += [Row("note", [self.reason])] if self.status == Status.PROVED and self.reason else []
        if self.status == Status.REFUTED and self._counterexample[1]:
            rows.append(Row("distribution", [_table(self._counterexample[1])]))
        rows += [Row("read as", listed(list(map(sentence, self.guesses)), "; "))] if self.guesses else []
        rows += (Row("note", [sentence(each)]) for each in self._notes)
        statement = [*premises, Displayed(claim.statement), *proviso, "."]
        return Page(["Claim"], self.status, rows, statement=[statement])

    def __repr__(self) -> str:
        return f"<Verdict {self}>"


def _holds_for_eulers_number(claim: Claim) -> bool:
    if any("e" in each.free for each in claim.assumptions):
        return False
    meant = claim._replace(statement=substitute(claim.statement, {"e": exp(ONE)}))
    with suppress(InputError), _released(new_session()) as session:
        return judge(session, meant, quick=True).status == Status.PROVED
    return False


def findings(verdict: Verdict) -> list[Row]:
    """What a reader needs to know beyond the status."""
    if verdict.status == Status.PROVED:
        return [Row("provided", listed(verdict._provided))] if verdict.provided else []
    rows = [Row("why", [sentence(verdict.reason)])]
    if verdict.values:
        left, right = map(sentence, verdict.values)
        rows.append(Row("values", ["the left side is ", left, " and the right side is ", right]))
    return rows


def _table(distribution: dict[str, str]) -> Prose:
    """A random variable has a list of values, one for each outcome."""
    entries = (
        Prose(sentence(name), " = (", *listed(list(map(formula, _BETWEEN_VALUES.split(value[1:-1])))), ")")
        if value.startswith("[")
        else listed_values({name: value})
        for name, value in distribution.items()
    )
    return Prose(*listed(list(entries)))


@contextmanager
def _released(session: Session) -> Iterator[Session]:
    try:
        yield session
    finally:
        session.release()  # its caches refer to one another, and would wait for the garbage collector


def limited_session(budget: int, timeout: float) -> Session:
    if isinstance(budget, bool) or not isinstance(budget, int) or budget < 1:
        raise InputError(f"budget must be a positive whole number, not {budget!r}")
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return new_session(budget, timeout)


def prove(
    claim: object, assume: object = (), *, budget: int = DEFAULT_BUDGET, timeout: float = DEFAULT_SECONDS
) -> Verdict:
    """Decide a claim, given as plain text, LaTeX or a sympy object.

    `budget` limits the work, repeatably; `timeout`, in seconds, stands behind it.

    >>> prove("log(a*b) = log(a) + log(b)", assume=["a > 0"]).provided
    ('b > 0',)
    >>> prove("sqrt(x**2) = x").counterexample
    {'x': '-1'}
    """
    with _released(limited_session(budget, timeout)) as session:
        return Verdict(judge(session, read_claim(claim, assume)))
