"""A statement made ready for proof: one reading of its names, and its assumptions sorted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..elaboration import Frame
from ..elaboration.declarations import Declarations
from ..elaboration.entries import applications
from ..elaboration.frames import common_condition, with_condition
from ..errors import InputError
from ..kernel import (
    INFINITY,
    MINUS_INFINITY,
    PROBABILITY_OPS,
    SCOPES,
    TRUE,
    Session,
    Status,
    Term,
    all_of,
    conjuncts,
    indicator,
    is_finite_fold,
    map_args,
    relation,
    rewrite,
    subterms,
)
from ..kernel.rules import Tactic
from ..notation import to_text
from ..probability import Unsupported, bare_names, outside_names, over_labels
from ..proving.claims import Claim, Judgement, judge
from ..proving.steps import Step, is_established
from ..proving.verdict import Verdict
from ..search.tidy import without_units
from .separation import separated
from .statement import Statement


@dataclass
class Inquiry:
    """`constraints` are the assumptions on the unknowns, and `given` the others.

    `implied` were added to `given`, since the risk needs them to be defined. Each expectation is really
    conditional on `condition`, which is left out of the formulas.
    """

    session: Session
    statement: Statement
    given: tuple[Term, ...]
    constraints: tuple[Term, ...]
    frame: Frame
    condition: Term = TRUE
    implied: tuple[Term, ...] = ()
    opening: list[Step] = field(default_factory=list)

    def claim(self, formula: Term, *more: Term, total: bool = False) -> Claim:
        return Claim(formula, (*self.given, *more), total, frame=self.frame)

    def judge(self, claim: Claim, tactic: Tactic | None = None, *, quick: bool = False) -> Judgement:
        return judge(self.session, claim, tactic, quick=quick)

    def shows(self, formula: Term, *more: Term) -> bool:
        judgement = self.judge(self.claim(formula, *more), quick=True)
        return is_established(Step("", formula, judgement))


def inquiry_into(session: Session, statement: Statement, assumptions: Sequence[Term]) -> Inquiry:
    """Raises Unsupported where the names have no one reading."""
    parts = [part for each in assumptions for part in conjuncts(each)]
    for part in filter(statement.unknowns.occur_in, parts):
        _check_constraint(statement, part)
    _check_finite(statement)
    found = _in_probabilities(_sorted(session, statement, parts))
    statement, parts = found.statement, [*found.given, *found.constraints]
    condition = common_condition((statement.objective, *statement.stated, *parts))
    if condition != TRUE and statement.unknowns.are_plain:

        def plain(term: Term) -> Term:
            return with_condition(term, TRUE)

        opening = found.opening
        found = _sorted(session, statement.rewritten(plain), list(map(plain, parts)), condition)
        found.opening = opening
    if found.frame.sources(found.statement.objective):
        names = ", ".join(sorted(found.frame.sources(found.statement.objective)))
        raise Unsupported(
            f"the risk depends on the random {names}; "
            "condition every expectation of the statement and the assumptions on the same variables, or none"
        )
    random = Declarations.among(parts)[0].random.difference(statement.unknowns.inputs)
    for name in sorted(random & outside_names(all_of(found.statement.objective, *found.constraints))):
        raise Unsupported(f"the random {name} stands outside every expectation of the risk or a constraint")
    found.implied = tuple(_needed_to_be_defined(found))
    found.given += found.implied
    return found


def _check_constraint(statement: Statement, part: Term) -> None:
    if part.op == "declare" and part.data not in ("array", "constant"):
        raise Unsupported(f"{to_text(part)} cannot yet be a constraint on the variable")
    entries = list(applications(part))
    own = (each.free for each in entries if each.data.name in statement.unknowns.names)
    loose = part.free.difference(statement.whole.free, *own)
    for entry in (each for each in entries if each.free & loose):
        raise Unsupported(
            f"{to_text(part)} may hold for one {to_text(entry)}, or for each; say which with ForAll"
        )
    parameters = statement.objective.free.difference(statement.unknowns.names)
    for side in part.args if part.op == "=" else ():
        if side.op == "var" and side.data in parameters:
            raise Unsupported(
                f"{to_text(part)} may constrain the variable, or define {side.data}; "
                "put a definition in where=, and write a constraint as a difference that is 0"
            )


def _check_finite(statement: Statement) -> None:
    """No number equals infinity, so "F = oo" would be read as saying that there is no optimum."""
    if any(map(_has_infinity, (statement.condition,) if statement.condition else statement.point)):
        raise Unsupported(f"a {statement.word('iser')} is a real number; state a limit at infinity as a step")


def _has_infinity(term: Term) -> bool:
    """Other than as the open end of a range."""
    parts = term.args
    if term.op in ("<", "<=", ">", ">="):
        ends = (MINUS_INFINITY, INFINITY) if "<" in term.op else (INFINITY, MINUS_INFINITY)
        parts = tuple(side for side, end in zip(parts, ends, strict=True) if side != end)
    return term == INFINITY or (term.op not in SCOPES and any(map(_has_infinity, parts)))


def _sorted(session: Session, statement: Statement, parts: Sequence[Term], condition: Term = TRUE) -> Inquiry:
    unknowns = statement.unknowns
    constraints = tuple(each for each in parts if each.op != "declare" and unknowns.occur_in(each))
    given = tuple(each for each in parts if each not in constraints)
    frame = Frame.of(statement.whole, parts, (*unknowns.names, *bare_names(condition)), unknowns.inputs)
    return Inquiry(session, statement, given, constraints, frame, condition)


def _in_probabilities(inquiry: Inquiry) -> Inquiry:
    """An expectation over listed labels is written out, if the kernel agrees."""
    statement, parts = inquiry.statement, (*inquiry.given, *inquiry.constraints)

    def as_expectation(node: Term) -> Term:
        if node.op != "prob" or not statement.unknowns.occur_in(node.args[0]):
            return node
        return Term("expect", (indicator(node.args[0]), *[node.args[1]] * (node.args[1] != TRUE)))

    def written_out(term: Term) -> Term:
        return over_labels(rewrite(term, as_expectation), parts, inquiry.frame.roles.random)

    other = statement.rewritten(written_out)
    if other.objective == statement.objective or other.objective.ops & PROBABILITY_OPS != {"prob"}:
        return inquiry
    other = replace(other, objective=without_units(other.objective))
    found = _sorted(inquiry.session, other, list(map(written_out, parts)))
    same = relation(statement.objective, "=", other.objective)
    judgement = found.judge(found.claim(same, *found.constraints), quick=True)
    if judgement.status != Status.PROVED:
        return inquiry
    shown = relation(statement.abbreviation, "=", other.objective)
    found.opening.append(Step("Write out the expectation", shown, judgement))
    return found


def _needed_to_be_defined(inquiry: Inquiry) -> Iterator[Term]:
    """A theorem is about the parameters at which it has a risk. This also finds contradictory assumptions."""
    objective, unknowns = inquiry.statement.objective, inquiry.statement.unknowns
    for constraints in dict.fromkeys((inquiry.constraints, ())):
        claim = inquiry.claim(relation(objective, "=", objective), *constraints)
        verdict = Verdict(inquiry.judge(claim, quick=True))
        if verdict.status == Status.REFUTED:
            raise InputError(f"{to_text(objective)[:80]} is defined nowhere under the assumptions")
    for need in map(_as_written, verdict._provided):
        is_named = not any("#" in name for name in need.free)
        if is_named and need.op != "exists" and not unknowns.occur_in(need):
            yield need
    if {"integral", "apply"} <= objective.ops:  # no rule could show that these exist
        parts = subterms(separated(objective, unknowns, inquiry.frame), inside_binders=False)
        for part in parts:
            if part.op == "integral" and "apply" in part.ops and not unknowns.occur_in(part):
                yield Term("exists", (part,))


def _as_written(term: Term) -> Term:
    return term.data if term.op == "named" else map_args(term, _as_written)


def filled_sums(objective: Term, assumptions: Sequence[Term]) -> tuple[Term, ...]:
    """A sum up to n, of which nothing is assumed but that it is whole, has at least one term."""
    parts = [part for each in assumptions for part in conjuncts(each) if part.op != "integer"]
    limited = {name for part in parts for name in _compared(part)}
    folds = (part.args[1:] for part in subterms(objective) if is_finite_fold(part))
    return tuple(
        dict.fromkeys(
            relation(upper, ">=", lower)
            for lower, upper in folds
            if upper.op == "var" and upper.data in objective.free - limited and not lower.free
        )
    )


def _compared(term: Term) -> frozenset[str]:
    """Its names, apart from those that are only the end of a range."""
    if term.op in ("sum", "product", "forall"):
        return frozenset()
    return frozenset().union(*map(_compared, term.args)) if term.args else term.free
