"""Decides whether a link that failed is a slip, or rests on something that the text has not made known."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import partial

from flint import fmpq

from ...kernel.rulings import Status
from ...kernel.terms import (
    CALCULUS_OPS,
    ONE,
    RELATIONS,
    Term,
    all_of,
    call,
    conjuncts,
    indicator,
    is_integer,
    mul,
    num,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...notation import to_text
from ...probability.model import event_atoms
from ...verdict import Verdict
from ..formulas.atoms import is_extremum, is_indexed, is_moment, is_name, label, plain
from ..steps import StepStatus
from .expansion import UNKNOWN, State, symbols
from .inquiry import Attempt, Finding, Inquiry, lines_of
from .knowledge import Standing, anchor
from .linearity import factored_means, random_atoms, spread_moments
from .lowering import with_bound
from .numerics import Undefined, Unknown, are_close, value
from .proving import Goal, positivity
from .repair import find_repair
from .trials import Outcome, is_constant

_USUALLY_INTEGERS = frozenset("jkmnNMK")
_WEIGHTS = frozenset(
    ("p", "q", "w", "y", "f", "P", "pi", "alpha", "theta", "lambda", "omega", "phi", "r", "s")
)
_DEVIATIONS = frozenset(("e", "r", "u", "d", "epsilon", "alpha", "beta", "gamma", "delta"))
_KINKED = frozenset(("abs", "sqrt", "max", "min", "sign", "floor", "ceiling", "root", "asin", "acos", "atan"))


class Force(IntEnum):
    """How plainly the text asserts a link as an identity."""

    NONE = 0
    FAINT = 1  # it is blamed only if both sides have the same symbols and a small edit repairs it
    OPENING = 2  # it starts a chain, so it may also be an equation
    FULL = 3
    PLAIN = 4  # and the text appeals to no other fact, so even a symbol that just vanishes is a slip


class _Case:
    """The most telling way in which the link fails."""

    def __init__(self, inquiry: Inquiry, attempt: Attempt) -> None:
        self.inquiry, self.attempt = inquiry, attempt
        self.state = attempt.question.state
        self.first, self.second = self.state.halves()
        self.parts = [part for term in self.state.terms for part in subterms(term)]
        self.has_calculus = any(part.op in CALCULUS_OPS for part in self.parts)
        self.origins = [rule.origin for rule in self.state.rules] + (
            [inquiry.given.origin] if inquiry.given else []
        )
        self.has_moments = any(map(is_moment, self.parts))

    def needs_repair(self, force: Force) -> bool | None:
        """Whether it is only blamed if a repair is found. None if it is not blamed at all."""
        lost, gained = self.first.keys() - self.second.keys(), self.second.keys() - self.first.keys()
        if any("antiderivative" in term.ops for term in self.state.terms):
            if not all(
                self.attempt.trial.statement and part.data in term.free
                for part in self.parts
                if part.op == "antiderivative"
                for term in self.state.terms
            ):
                return None
            lost, gained = lost - {"C", "c", "K"}, gained - {"C", "c", "K"}
        if self._is_constant(0):
            lost = {name for name in lost if name.startswith(UNKNOWN)}
        if force >= Force.FULL and any(map(self._is_misnamed, self.parts)):
            return True
        counts = self.first + self.second
        cancel = all(counts[name] > 1 for name in lost | gained)
        if not lost and not gained:
            is_plain = force >= Force.FULL or (force == Force.OPENING and self._looks_like_identity())
            return not is_plain or self._is_fragile()
        if force == Force.FAINT or (lost and gained) or not (self.first and self.second):
            is_concrete = not gained and not any(name.startswith(UNKNOWN) for name in lost)
            return True if force >= Force.FULL and is_concrete and self._is_slope() else None
        if any(name.startswith(UNKNOWN) for name in lost | gained):
            return True if cancel and not {"?E", "?P"} & (lost | gained) else None
        if force == Force.OPENING:
            return True if cancel or (self.has_moments and not gained) else None
        return (
            bool(gained) or self._is_fragile() or not (self._is_slope() or (cancel and not self.state.rules))
        )

    def indispensable(self, force: Force) -> set[str]:
        """The symbols that a repair may not just drop, since the text may have a reason to drop them."""
        knowledge, written = self.inquiry.knowledge, self.inquiry.link.term
        if force < Force.PLAIN or self.state.rules:
            return {*self.first, *self.second, *symbols(written)}
        defined = (part for part in subterms(written) if knowledge.rules.get(anchor(part)))
        earlier = (each.term for each in knowledge.equations if not each.is_definition)
        return (self.first.keys() & self.second.keys()) | symbols(*defined, *earlier).keys()

    def _is_misnamed(self, part: Term) -> bool:
        """Whether it applies a function that is not defined, although one with another label is."""
        if part.op != "apply" or part.data.indexed or part.data.name in self.inquiry.knowledge.functions:
            return False
        stem, _, rest = part.data.name.partition("_")
        siblings = (name for name in self.inquiry.knowledge.functions if name.startswith(f"{stem}_"))
        return bool(rest) and any(name.count("_") == part.data.name.count("_") > 1 for name in siblings)

    def _is_slope(self) -> bool:
        return any(part.op == "diff" for part in self.parts) and not self.inquiry.given

    def _is_constant(self, side: int) -> bool:
        statement = self.attempt.trial.statement
        return bool(statement and statement.op == "=" and not self.inquiry.given) and is_constant(
            (statement or self.state.terms[0]).args[side], self.attempt.trial.failures
        )

    def _is_fragile(self) -> bool:
        """Whether a premise that is seldom written as a formula could make it true."""
        knowledge = self.inquiry.knowledge
        is_unspecified = self.attempt.goal.has_stand_ins and not self.has_moments
        is_general = any(
            part.op == "apply" and not part.data.indexed for part in subterms(self.attempt.goal.statement)
        )
        is_ambiguous = any(origin.is_ambiguous for origin in self.origins)
        is_about_moments = self.has_moments and not self.state.rules
        return (
            is_unspecified
            or is_general
            or is_about_moments
            or is_ambiguous
            or any(map(knowledge.is_stale, self.state.rules))
        )

    def _looks_like_identity(self) -> bool:
        """An equation to be solved seldom has several letters on both sides, or like leading terms."""
        if len(self.first) != 1 or self.has_calculus or not self.second:
            return True
        statement = self.attempt.trial.statement
        with suppress(Undefined, Unknown):
            left, right = (
                (value(side, dict.fromkeys(statement.free, 1e7)) for side in statement.args)
                if statement
                else (0, 1)
            )
            return are_close(left, right, 1e-4) and abs(left) > 1e10
        return False

    def is_excused(self, decimals: dict[Term, fmpq]) -> bool:
        knowledge, names = self.inquiry.knowledge, self.first.keys() | self.second.keys()
        letters = {name.partition("_")[0] for name in names} | {n[2:-1] for n in names if n.startswith("P(")}
        return (
            "i" in names  # it may be the imaginary unit
            or ("j" in names and not any(part.op in ("sum", "apply") for part in self.parts))
            or any(
                anchor(p) in knowledge.unread_definitions and symbols(p).keys() <= names for p in self.parts
            )
            or any(unread <= letters for unread in knowledge.unread)
            or self._is_within_rounding(decimals)
            or self._holds_if_independent()
            or self._holds_by_convention()
            or (self.attempt.goal.has_stand_ins and any(p.op == "prob" or is_extremum(p) for p in self.parts))
            or any(part.op == "prob" and _compares_names(part) for part in self.parts)
        )

    def _is_within_rounding(self, decimals: dict[Term, fmpq]) -> bool:
        statement, failures = self.attempt.trial.statement, self.attempt.trial.failures
        if not (statement and statement.op == "=" and failures):
            return False
        gap = statement.args[0] - statement.args[1]
        present = [part for part in subterms(gap) if part in decimals and part.data >= 10 * decimals[part]]
        with suppress(Undefined, Unknown):
            size = value(gap, failures[0])
            moved = (rewrite(gap, _shifting(each, decimals[each])) for each in present[:20])
            return bool(abs(size) <= sum(abs(value(each, failures[0]) - size) for each in moved))
        return False

    def _holds_by_convention(self) -> bool:
        """Whether it holds if y is a label, if n is an integer, or if some indexed quantities add up to 1 or to 0."""
        variants = (
            State(tuple(rewrite(term, change) for term in self.state.terms))
            for change in _conventions(self.parts)
        )
        return any(
            self.inquiry.question(each).exact().tried(briefly=True).outcome == Outcome.HOLDS
            for each in variants
        )

    def _holds_if_independent(self) -> bool:
        terms, question = self.state.terms, self.attempt.question
        if any(part.op == "covariance" for part in self.parts):
            return False
        if self.has_moments:
            varying = random_atoms(terms, question.random)
            terms = tuple(factored_means(spread_moments(term, varying)) for term in terms)
        elif any(part.op == "prob" for part in self.parts) and not (self.state.rules or self.inquiry.given):
            terms = tuple(rewrite(term, _as_independent) for term in terms)
        else:
            return False
        return self.inquiry.question(State(terms)).exact().tried().outcome != Outcome.FAILS


def _compares_names(probability: Term) -> bool:
    """Whether it has an event such as X < k, about whose range the text is seldom explicit."""
    return any(len(symbols(atom)) > 1 for event in probability.args for atom in event_atoms(event))


def _conventions(parts: list[Term]) -> Iterator[Callable[[Term], Term]]:
    def changing(name: Term, new: Callable[[Term], Term]) -> Callable[[Term], Term]:
        return lambda node: new(node) if anchor(node) == anchor(name) else node

    if not any(part.op == "prob" for part in parts):
        for name in [
            part for part in parts if is_name(part) and re.fullmatch(r"y(_sup)?(_[a-z])?", label(part))
        ][:1]:
            yield changing(name, lambda node: indicator(relation(node, ">", num(1, 2))))
            yield changing(name, lambda node: 2 * indicator(relation(node, ">", num(1, 2))) - 1)
    if counters := {part for part in parts if part.op == "var" and part.data in _USUALLY_INTEGERS}:
        yield lambda node: call("floor", 7 * node) + 1 if node in counters else node
    sums = {
        each.data: (each, part)
        for part in parts
        if part.op == "sum"
        for each in subterms(part.args[0])
        if is_indexed(each) and each.args == (var(part.data),)
    }
    for name, fold in list(sums.values())[:4]:
        total, count = (fold.with_args((body, *fold.args[1:])) for body in (name, ONE))
        stem = name.data.name.partition("_")[0]
        if stem in _WEIGHTS:
            yield changing(name, partial(lambda whole, node: node / whole, total))
        if stem in _DEVIATIONS:
            yield changing(name, partial(lambda mean, node: node - mean, total / count))


def _shifting(number: Term, unit: fmpq) -> Callable[[Term], Term]:
    return lambda node: num(node.data + unit / 2) if node == number else node


def _as_independent(node: Term) -> Term:
    if node.op != "prob":
        return node
    return mul(*(Term("prob", (event, all_of())) for event in conjuncts(node.args[0])))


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
            rule.is_definition and rule.origin.standing == Standing.STATED for rule in pending
        )
        return state.imbalance, is_unfinished, len(state.path)

    def is_firm(attempt: Attempt) -> bool:
        state = attempt.question.state
        squared = [rule.key.args[0] for rule in state.rules if rule.key.op == "pow"]
        if any(base in subterms(term) for base in squared for term in state.terms):
            return False
        is_hiding = any(True for term in state.terms for _ in expander.hidden_dependence(term))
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


def _capitalized(goal: Goal, case: _Case) -> tuple[Goal, dict[str, str]]:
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


def _refutation(case: _Case) -> tuple[Verdict, dict[str, str], bool]:
    """The kernel's verdict at an ordinary point, the names as the document has them, and whether it is real."""
    goal, names, prover = case.attempt.goal, dict[str, str](), case.inquiry.prover
    if case.has_moments:
        goal, names = _capitalized(case.attempt.question.exact(keep_moments=True), case)
    counters = [is_integer(var(name)) for name in sorted(goal.statement.free & _USUALLY_INTEGERS)]
    positive = [] if case.has_moments else positivity(goal)
    varying = {node.data for node, _ in with_bound(goal.statement) if node.op in ("diff", "antiderivative")}
    counters = [each for each in counters if not each.free & varying]
    prover.spent = 0
    options = [(*positive, *counters), tuple(positive), ()]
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
        if verdict.status == Status.REFUTED:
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


def _suspicion(case: _Case) -> Finding | None:
    statement, failures = case.attempt.trial.statement, case.attempt.trial.failures
    if case.has_moments or not statement or not failures:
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


def _message(case: _Case, verdict: Verdict) -> str:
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
    case = _Case(inquiry, attempt)
    needs_repair = case.needs_repair(force)
    if needs_repair is None and is_hemmed_in:
        needs_repair = True
    if needs_repair is None or case.is_excused(decimals):
        return None
    repair = find_repair(inquiry, attempt, keeping=case.indispensable(force)) if needs_repair else None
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
            StepStatus.REFUTED, _message(case, verdict), counterexample=point, values=verdict.values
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
