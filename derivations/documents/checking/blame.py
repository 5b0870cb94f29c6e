"""Blames a link that has failed in every reading, with a certified counterexample if there is one."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from ...kernel import RELATIONS, Status, Term, conjuncts, is_integer, num, relation, substitute, subterms, var
from ...notation import to_text
from ...proving.verdict import Verdict
from ..formulas.atoms import is_extremum, is_moment, plain
from ..steps import StepStatus
from .excuses import USUALLY_INTEGERS, is_excused
from .expansion import symbols
from .failure import Failure, Force
from .inquiry import Attempt, Finding, Inquiry, lines_of
from .knowledge import Standing
from .linearity import random_atoms
from .lowering import with_bound
from .numerics import Undefined, Unknown, are_close, value
from .proving import Goal, positivity
from .repair import find_repair
from .tacit import tacit_steps
from .trials import Outcome

_KINKED = frozenset(("abs", "sqrt", "max", "min", "sign", "floor", "ceiling", "root", "asin", "acos", "atan"))


def _fails(attempt: Attempt) -> bool:
    """A claim without kinks that holds only at some points does so through a label such as y = 1."""
    statement, outcome = attempt.goal.statement, attempt.trial.outcome
    if outcome == Outcome.MIXED:
        premises = attempt.question.premises
        directed = frozenset().union(*(each.term.free for each in premises if each.origin.is_directive))
        has_kinks = not statement.ops.isdisjoint(("cases", "limit", "oo")) or any(
            (part.op == "call" and part.data in _KINKED) or (part.op == "pow" and part.args[1].op == "div")
            for part in subterms(statement)
        )
        is_discrete = any(each.term.op == "or" for each in premises)
        return statement.free <= directed or (statement.op == "=" and is_discrete and not has_kinks)
    if outcome == Outcome.UNDEFINED:
        is_complex = any(part.op == "call" and part.data == "sqrt" for part in subterms(statement))
        return statement.ops.isdisjoint(("oo", "limit", "cases")) and not is_complex and bool(statement.free)
    if attempt.goal.given and attempt.goal.given.op != "=":  # solving an inequality tacitly uses signs
        return outcome == Outcome.FAILS and any(
            min(each.values(), default=1) > 0 for each in attempt.trial.failures
        )
    return outcome == Outcome.FAILS


def _chosen(inquiry: Inquiry) -> Attempt | None:
    expander = inquiry.expander

    def rank(attempt: Attempt) -> tuple[int, bool, int]:
        state = attempt.question.state
        pending = (rule for term in state.terms for rule in expander.applicable(term))
        is_unfinished = any(
            rule.is_definition and (rule.origin.standing == Standing.STATED or rule.assumes)
            for rule in pending
        )
        return state.imbalance, is_unfinished, len(state.path)

    def is_firm(attempt: Attempt) -> bool:
        state = attempt.question.state
        if any(rule.assumes and rule.parameters for rule in state.rules):  # one case of a function
            return False
        squared = [rule.key.args[0] for rule in state.rules if rule.key.op == "pow"]
        if any(base in subterms(term) for base in squared for term in state.terms):
            return False
        is_hiding = any(tacit_steps(inquiry.link.term, state, expander))
        return not is_hiding and not any(inquiry.knowledge.has_lapsed(rule.origin) for rule in state.rules)

    best = min(
        (each for each in inquiry.attempts if not each.taken and is_firm(each)), key=rank, default=None
    )
    if best and any(map(is_extremum, best.question.state.terms)):
        goal = best.question.exact(to_refute=True)
        best = best._replace(goal=goal, trial=goal.tried())
    if best is None or not _fails(best):
        return None
    rivals = (
        each for each in inquiry.attempts if each.question.state.imbalance <= best.question.state.imbalance
    )
    is_unsettled = any(
        each.trial.outcome in (Outcome.UNKNOWN, Outcome.MIXED) and not _fails(each) and each.taken
        for each in rivals
    )
    return None if is_unsettled else best


def _capitalized(goal: Goal, case: Failure) -> tuple[Goal, dict[str, str]]:
    """The kernel takes capitals to be random and other letters to be constant."""
    random = {to_text(atom) for atom in random_atoms([goal.statement], case.attempt.question.random)}
    names = {
        name: f"R_{name}" if name in random else f"c_{name}"
        for name in goal.statement.free
        if name[0].isupper() != (name in random)
    }
    values = {old: var(new) for old, new in names.items()}
    statement, *premises = (substitute(term, values) for term in (goal.statement, *goal.premises))
    return goal._replace(statement=statement, premises=tuple(premises)), {
        new: old for old, new in names.items()
    }


def _refutation(case: Failure) -> tuple[Verdict, dict[str, str], bool]:
    """The verdict at an ordinary point, the names as the document has them, and whether the point is real."""
    goal, names, prover = case.attempt.goal, dict[str, str](), case.inquiry.prover
    if case.has_moments:
        goal, names = _capitalized(case.attempt.question.exact(keep_moments=True), case)
    counters = [is_integer(var(name)) for name in sorted(goal.statement.free & USUALLY_INTEGERS)]
    positive = [] if case.has_moments else positivity(goal)
    varying = {node.data for node, _ in with_bound(goal.statement) if node.op in ("diff", "antiderivative")}
    counters = [each for each in counters if not each.free & varying]
    prover.spent = 0
    usual = [(*positive, *counters), tuple(positive), ()]
    options = usual[:]
    if goal.given:  # with exp(0) and log(1) in it, the equation has rational solutions
        calls = [part for part in subterms(goal.given) if part.op == "call" and part.data in ("exp", "log")]
        pins = {
            n: relation(var(n), "=", int(c.data == "log"))
            for c in calls
            for n in c.free
            if "prob" not in c.ops
        }
        options[:0] = [(*pins.values(), *(each for each in positive if not each.free <= pins.keys()))] * bool(
            pins
        )
    for extra in dict.fromkeys(options):
        verdict = prover.ask(goal.statement, (*goal.assumptions, *extra))
        if verdict.status == Status.REFUTED or (verdict.status == Status.PROVED and extra in usual):
            break
    if verdict.status == Status.UNDECIDED and case.attempt.trial.failures and not goal.given:
        point = case.attempt.trial.failures[0]
        pinned = [
            relation(var(n), "=", num(round(point[n] * 1000), 1000))
            for n in sorted(goal.statement.free & {*point})
        ]
        if (there := prover.ask(goal.statement, (*goal.assumptions, *pinned))).status == Status.REFUTED:
            verdict = there
    return verdict, names, not goal.has_stand_ins


def _is_polynomial_moment(moment: Term) -> bool:
    """Such moments are not tied to each other by any equation, so numerics may vary them freely."""
    powers = (part.args[1] for part in subterms(moment) if part.op == "pow")
    return moment.ops.isdisjoint(("apply", "call", "cases", "prob", "div")) and all(
        p.op == "num" for p in powers
    )


def _suspicion(case: Failure) -> Finding | None:
    statement, failures = case.attempt.trial.statement, case.attempt.trial.failures
    if not all(map(_is_polynomial_moment, filter(is_moment, case.parts))) or not statement or not failures:
        return None
    with suppress(Undefined, Unknown):
        links = (link for link in conjuncts(statement) if not value(link, failures[0]))
        statement = next(links, statement)
    if statement.op not in RELATIONS:
        return None
    try:
        left, right = (value(side, failures[0], precise=True) for side in statement.args)
    except (Undefined, Unknown):
        return None
    if are_close(left, right, 1e-7):
        return None
    point = {
        name: f"{number:g}"
        for name, number in sorted(failures[0].items())
        if name in statement.free and "#" not in name
    }
    message = "the sides differ numerically, but no certificate was found"
    return Finding(
        StepStatus.SUSPECT,
        message,
        counterexample=point,
        values=(f"{float(left):.6g}", f"{float(right):.6g}"),
    )


def _values_at(point: dict[str, str], case: Failure) -> tuple[str, str] | None:
    """The kernel can certify that two integrals differ without giving their values."""
    statement = case.attempt.trial.statement
    if statement and statement.op in RELATIONS and statement.ops.isdisjoint(("apply", "named")):
        with suppress(Undefined, Unknown, ValueError):
            numbers = {name: float(Fraction(text)) for name, text in point.items()}
            left, right = (f"{float(value(side, numbers)):.6g}" for side in statement.args)
            return left, right
    return None


def _message(case: Failure, verdict: Verdict) -> str:
    if not verdict.values and "no point" in verdict.reason:
        return "a side is not defined at any point"
    if case.inquiry.given:
        return f"this does not follow from line {case.inquiry.given.origin.line}"
    if any(map(is_extremum, case.state.terms)):
        return "the objective is not optimal there: its slope is not 0, or it curves the wrong way"
    if "antiderivative" in case.attempt.goal.statement.ops:
        return "the derivatives of the two sides differ"
    return "the two sides are not equal" if case.inquiry.link.op == "=" else "the inequality fails"


def blame(
    inquiry: Inquiry, force: Force, decimals: dict[Term, fmpq], *, is_hemmed_in: bool = False
) -> Finding | None:
    """`is_hemmed_in`: the members on either side of the right one are known to agree."""
    attempt = None if inquiry.seems_true or inquiry.is_cut_short or force == Force.NONE else _chosen(inquiry)
    if attempt is None:
        return None
    case = Failure(inquiry, attempt)
    needs_repair = case.needs_repair(force)
    if needs_repair is None and is_hemmed_in:
        needs_repair = True
    if needs_repair is None or is_excused(case, decimals):
        return None
    repair = (
        find_repair(inquiry, attempt, keeping=set() if is_hemmed_in else case.indispensable(force))
        if needs_repair
        else None
    )
    if needs_repair and not repair:
        return None
    verdict, names, is_real = _refutation(case)
    if verdict.status == Status.REFUTED and is_real:
        point = {
            names.get(name) or plain(name): text for name, text in (verdict.counterexample or {}).items()
        }
        if any(
            name.startswith("P(") and name in verdict.claim for name in point
        ):  # then the table adds nothing
            point = {n: text for n, text in point.items() if not n.startswith("P(") or n in verdict.claim}
        finding = Finding(
            StepStatus.REFUTED,
            _message(case, verdict),
            counterexample=point,
            values=verdict.values or _values_at(point, case),
        )
    elif verdict.status == Status.PROVED or not (suspicion := _suspicion(case)):
        return None
    else:
        finding = suspicion
    finding.formula, finding.uses = inquiry.link.term, lines_of(case.origins)
    finding.repair = repair if needs_repair else find_repair(inquiry, attempt)
    return finding


def is_about(statement: Term, inquiry: Inquiry) -> bool:
    """Whether a relation ties together only things that the link mentions."""
    names = symbols(statement).keys()
    states = (attempt.question.state for attempt in inquiry.attempts)
    return bool(names) and any(names <= symbols(*state.terms).keys() for state in states)
