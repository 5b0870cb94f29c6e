"""Gathers what speaks for a slip in a link that was not proved."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from flint import fmpq

from ....kernel import CALCULUS_OPS, TRUE, Term, add, is_infinite
from ....proving.verdict import Verdict
from ...formulas.atoms import DERIVATIVES, MOMENTS, is_name, name_of, parts
from ...steps import StepStatus
from ..context.ingredients import (
    ABSTRACT,
    EXPECTATION,
    functions,
    is_concrete,
    is_nameable,
    names,
    one_sided,
    symbols,
    symbols_in,
)
from ..context.scopes import Equation, Standing
from ..context.unfolding import State
from ..obligations.statements import EXPANSION, is_optimum
from ..policy import NO_EVIDENCE, SUFFICIENT, Evidence, Finding, Role
from ..proofs.inquiry import Attempt, Inquiry
from ..trials.matrices import Unknown, digest
from ..trials.points import Outcome, try_out
from ..trials.sampling import Undefined
from ..trials.worlds import Meter, Twist
from .edit_search import EditSearch, Mend
from .fairness import is_modeled, is_still
from .unstated import Premise, explanation
from .wording import blamed, refuted

_CASES, _SAMPLING, _MOST_LONE = 2, 20_000, 3
_FRESH = 12  # sentences, after which a letter may have been given another meaning in words
_LARGE = 1e7
_CONSTANTS = frozenset(("C", "c", "K"))
_FAILING = (Outcome.FAILS, Outcome.MIXED, Outcome.UNDEFINED)


@dataclass
class Prosecution:
    """`is_left_open`: nothing vouches for the left member, so the slip may be there."""

    inquiry: Inquiry
    role: Role
    decimals: Mapping[Term, fmpq]
    is_left_open: bool = True
    is_tied: bool = False  # another relation in these symbols is in force, and was not seen to fail
    premise: Premise | None = None  # an unstated one with which it holds
    is_variant: bool = False  # as it is written, one edit only makes its sides the same
    meter: Meter = field(default_factory=lambda: Meter(_SAMPLING))

    @property
    def is_likely(self) -> bool:
        return self.inquiry.seems_true

    def verdict(self, known: Evidence = NO_EVIDENCE) -> Finding | None:
        if not SUFFICIENT[self.role]:
            return None
        closest = min(reversed(self.inquiry.attempts), key=lambda each: each.state.imbalance, default=None)
        if (
            closest
            and closest.refutation is not None
            and (finding := self._of_kernel(closest, closest.refutation))
        ):
            return finding
        cases = self._cases()
        explanations = (explanation(each.obligation, each.trial, self.decimals, self.meter) for each in cases)
        self.premise = next(filter(None, explanations), None)
        if self.premise and not self.premise.may_cancel:
            return None
        findings = (self._of_case(case, known) for case in cases)
        return next(filter(None, findings), None) or self._of_integrands()

    def _of_case(self, case: Attempt, known: Evidence) -> Finding | None:
        is_explained = bool(self.premise) or self._has_hidden_dependence(case)  # all but a wrong sign
        own, others = (set(map(name_of, functions(each))) for each in case.state.terms[:-3:-1])
        first, second = case.state.halves
        is_renamed = (
            all(map(is_nameable, case.state.terms))
            or not own <= others
            or bool(first - second and second - first)
        )
        is_renamed |= not second - first <= symbols(self.inquiry.link.right.term).keys()
        known = (
            known if not is_renamed and EXPECTATION not in one_sided(*case.state.terms[-2:]) else NO_EVIDENCE
        )
        found = NO_EVIDENCE if is_explained else (known | self._against(case)) & SUFFICIENT[self.role]
        if found:  # the search for a proof stopped at the first point at which the claim failed
            case = case.with_trial(try_out(case.obligation, self.meter))
            found = (known | self._against(case)) & SUFFICIENT[self.role]
        if not (found or self._may_be_mended(case)):
            return None
        search = EditSearch(self.inquiry, case, self.role, self.meter, not found, signs_only=is_explained)
        mend = None if self.is_variant and not found else search.run(is_left_open=self.is_left_open)
        self.is_variant |= search.is_variant and not case.state.equations
        is_sample = any("sum" in each.ops for each in parts(case.obligation.statement, *MOMENTS))
        if is_sample and not (found or mend or is_explained):  # its terms are independent without a word
            mend = self._mend_with(search, Twist(independent=True))
        return blamed(self.inquiry, case, mend, self.decimals) if found or mend else None

    def _of_integrands(self) -> Finding | None:
        """A slip may make an integral diverge. Then the integrands tell."""
        inquiry, link = self.inquiry, self.inquiry.link.term
        ranges = [{each.args[1:] for each in parts(side, "integral")} for side in link.args]
        for case in (
            inquiry.attempts[:1] if ranges[0] and ranges[0] == ranges[1] and not self.is_likely else ()
        ):
            search = EditSearch(inquiry, case, self.role, self.meter, is_needed=True)
            if case.trial.outcome == Outcome.UNKNOWN and (
                mend := self._mend_with(search, Twist(formal=True))
            ):
                message = f"the integrands differ, and agree if {mend.repair.as_condition(self.decimals)}"
                return Finding(StepStatus.SUSPECT, message, link)
        return None

    def _mend_with(self, search: EditSearch, twist: Twist) -> Mend | None:
        case = search.case.with_trial(try_out(search.case.obligation, self.meter, twist))
        is_failing = case.trial.outcome == Outcome.FAILS
        return (
            replace(search, case=case, twist=twist).run(is_left_open=self.is_left_open)
            if is_failing
            else None
        )

    def _cases(self) -> list[Attempt]:
        """The failures with the fewest symbols on one side only."""

        def rank(attempt: Attempt) -> tuple[int, ...]:
            equations, unknown = attempt.state.equations, functions(attempt.obligation.statement)
            return sum(bool(e.assumes) for e in equations), len(unknown), len(equations)

        attempts = () if self.is_likely else self.inquiry.attempts
        for imbalance in range(_MOST_LONE + 1):
            alike = [each for each in attempts if each.state.imbalance == imbalance]
            fair = (each for each in alike if self._is_fair(each.state))
            failing = [
                each for each in fair if each.trial.outcome in _FAILING and not is_still(each.obligation)
            ]
            if failing or any(each.trial.outcome == Outcome.UNKNOWN for each in alike):
                return sorted(failing, key=rank)[:_CASES]
        return []

    def _is_of_another_case(self, equation: Equation) -> bool:
        """Whether an earlier value may hold in other cases only: there was an "if" with it or since."""
        head, scope, stated = self.inquiry.link.left.term, self.inquiry.scope, equation.origin.sentence
        if equation.origin.is_directive:
            return False
        if equation.key != head and not equation.is_left_behind:
            return stated in scope.conditions and stated != scope.sentence
        is_renamed = (
            head.op == "var" and self.role == Role.RESTATEMENT and equation.origin.standing == Standing.GIVEN
        )
        return stated <= max(scope.conditions, default=-1) or (is_renamed and not self._is_fresh(equation))

    def _is_fair(self, state: State) -> bool:
        is_compared = bool(state.equations) or self.role != Role.THEOREM
        return is_compared and is_modeled(state) and not any(map(self._is_of_another_case, state.equations))

    def _may_be_mended(self, case: Attempt) -> bool:
        """Two quantities that are said to be equal are a fact about the subject, however alike they look."""
        is_bare = all(map(is_nameable, case.state.terms)) and "apply" not in case.obligation.statement.ops
        return case.trial.outcome != Outcome.UNDEFINED and not (
            is_bare and case.obligation.statement.size < 20
        )

    def _of_kernel(self, case: Attempt, verdict: Verdict) -> Finding | None:
        """What the points of a trial cannot show: a jump, a better optimum, or what a directive allows."""
        inquiry = self.inquiry
        if inquiry.source or verdict.counterexample is None:
            return None
        if verdict.values and verdict.values[0] == verdict.values[1]:
            return None  # both are infinite
        statement = case.obligation.statement
        if "antiderivative" in statement.ops and not verdict.values and "no point" not in verdict.reason:
            return refuted(inquiry, case, verdict, verdict.reason.partition(" at ")[0])
        evidence = self._against(case) & SUFFICIENT[self.role]
        is_blind = case.trial.outcome == Outcome.UNKNOWN and Evidence.COMPUTATION in evidence
        is_ordinary = not symbols(statement) or any(">" in each for each in verdict.assumptions)
        is_computed = (is_blind or any(map(is_optimum, case.state.terms))) and verdict.values and is_ordinary
        return refuted(inquiry, case, verdict) if is_computed or self._is_directed(statement) else None

    def _is_directed(self, statement: Term) -> bool:
        described = frozenset().union(*(names(each.term) for each in self.inquiry.scope.directed.premises))
        return bool(described) and is_concrete(statement) and symbols(statement).keys() <= described

    def _is_fresh(self, equation: Equation) -> bool:
        origin, scope = equation.origin, self.inquiry.scope
        is_near = origin.section == scope.section and scope.sentence - origin.sentence <= _FRESH
        return origin.is_directive or (is_near and not (equation.assumes or equation.is_left_behind))

    def _against(self, case: Attempt) -> Evidence:
        """The evidence that needs no search."""
        if not _fails(case) or self.is_tied or not all(map(self._is_fresh, case.state.equations)):
            return NO_EVIDENCE
        inquiry, statement = self.inquiry, case.obligation.statement
        if inquiry.source:
            first, second = case.state.halves
            known, claimed = (
                _quantities(add(*half)) for half in (case.state.terms[:2], case.state.terms[2:])
            )
            is_plain = claimed <= known and all(
                term.ops.isdisjoint(ABSTRACT - {"prob"}) for term in case.state.terms
            )
            is_balanced = (
                first == second and is_plain and statement.op == "=" and not case.obligation.dependence
            )
            return Evidence.BALANCE if is_balanced else NO_EVIDENCE
        if inquiry.link.op == EXPANSION:
            return Evidence.LOWER_ORDERS if self._agrees_below(case) else NO_EVIDENCE
        found = Evidence.RATIO if _is_ratio_law(*case.state.terms) else NO_EVIDENCE
        if self._has_unused_definitions(case):
            return found
        is_closed = not (symbols_in(*case.state.terms) or "I" in statement.free) and statement.ops.isdisjoint(
            ("oo", "cases")
        )
        is_absurd = self.role != Role.LINK and all(side.op == "num" for side in inquiry.link.term.args)
        tests: dict[Evidence, Callable[[], bool]] = {
            Evidence.HELD: lambda: bool(case.state.equations) and self._holds_if_held(),
            Evidence.ARITHMETIC: lambda: is_closed and is_concrete(statement) and not is_absurd,
            Evidence.COMPUTATION: lambda: self._is_computed(case),
            Evidence.BALANCE: lambda: self._is_balanced(case),
        }
        for evidence, test in tests.items():
            found |= evidence if evidence in SUFFICIENT[self.role] and test() else NO_EVIDENCE
        return found

    def _has_hidden_dependence(self, case: Attempt) -> bool:
        """A function written without its argument, or a substitution that is half done."""
        scope, whole = self.inquiry.scope, add(*case.state.terms)
        substituted = {each.data for each in parts(whole, "antiderivative", "integral")}
        known = ((name, each) for name in sorted(whole.free | substituted) for each in scope.equations(name))
        inverted = (name.removesuffix("_inverse") for name in names(whole) if name.endswith("_inverse"))
        return (not self.inquiry.source and any(map(scope.equations, inverted))) or any(
            not e.assumes
            and (
                bool(e.parameters and not is_name(e.key))
                or (name in substituted and bool(e.value.free & whole.free))
            )
            for name, e in known
        )

    def _has_unused_definitions(self, case: Attempt) -> bool:
        scope, used = self.inquiry.scope, case.state.equations
        known = (
            (part, e)
            for part in parts(case.obligation.statement, "apply")
            for e in scope.equations(name_of(part))
        )
        return any(not each.assumes and (each not in used or each.key != part) for part, each in known)

    def _is_balanced(self, case: Attempt) -> bool:
        """Whether it looks like an identity: the same letters on both sides, and nothing abstract."""
        (left, right), link = case.state.terms, self.inquiry.link.term
        lone, counts = one_sided(left, right), symbols_in(left, right)
        if not (
            link.op == "=" and symbols(left) and symbols(right) and is_concrete(case.obligation.statement)
        ):
            return False
        if _entries(left) != _entries(right) and left.free == right.free:
            return False  # a recurrence may relate x_t to x_{t-1}
        if any(
            is_name(each) and not each.free and name_of(each) in left.free for each in parts(left, "apply")
        ):
            return False  # and N may be the total of N_0 and N_1
        written = one_sided(*link.args)
        if written - lone and all(written.isdisjoint(symbols(each.key)) for each in case.state.equations):
            return False  # only a factor that both sides have brought in what one side lacks
        if self.role == Role.LINK:
            return len(lone) < 2 and all(counts[name] > 1 for name in lone)
        is_worked = bool(left.ops & CALCULUS_OPS) and not left.ops & right.ops & DERIVATIVES
        return not lone and (is_worked or _agrees_at_an_edge(case))

    def _is_computed(self, case: Attempt) -> bool:
        """Whether one side is calculus, or a defined function at a point, and the other is its answer."""
        link, terms = self.inquiry.link.term, case.state.terms
        if (
            link.op != "="
            or case.obligation.dependence
            or not all(e.is_general for e in case.state.equations)
        ):
            return False
        for side, task, answer in ((link.args[0], *terms), (link.args[1], *terms[::-1]))[
            : 2 - is_name(link.args[0])
        ]:
            is_bare = side.op == "apply" and not side.data.orders and all(map(is_name, side.args))
            is_applied = bool(functions(side)) and not is_bare and not all(map(functions, link.args))
            is_applied &= any(each.parameters for each in case.state.equations)
            is_calculus = bool(
                side.ops
                & (CALCULUS_OPS | DERIVATIVES) - ({"sum", "product"} if "apply" in task.ops else set())
            )
            is_task = is_optimum(task) or ((is_applied or is_calculus) and is_concrete(task))
            new = (
                symbols(answer).keys()
                - symbols(task).keys()
                - (_CONSTANTS if "antiderivative" in task.ops else set())
            )
            is_equation = bool(symbols(task)) and not (
                symbols(answer) or is_optimum(task) or is_infinite(answer)
            )
            counts = (name for fold in parts(task, "sum") for name in fold.args[2].free)
            is_equation |= self.role == Role.REMARK and not answer.free.issuperset(counts)
            if (
                is_task
                and is_concrete(answer)
                and not (new or is_equation or task.ops & answer.ops & DERIVATIVES)
            ):
                return True
        return False

    def _agrees_below(self, case: Attempt) -> bool:
        link = self.inquiry.link
        expansion = link.data._replace(order=link.data.order - 1)
        lower = case.obligation.claiming(Term(EXPANSION, case.state.terms, expansion))
        return expansion.order > 0 and try_out(lower, self.meter).outcome == Outcome.HOLDS

    def _holds_if_held(self) -> bool:
        first, unfolder = self.inquiry.attempts[0], self.inquiry.unfolder
        left, dependence = first.state.terms[0], first.obligation.dependence
        if first.state.equations or not dependence or not left.ops & DERIVATIVES:
            return False
        defined = {name_of(part) for part in parts(left, "var") if unfolder.about(part)}
        held = replace(first.obligation, dependence={}).claiming(
            Term(self.inquiry.link.op, first.state.terms)
        )
        return dependence.keys() <= defined and try_out(held, self.meter).outcome == Outcome.HOLDS


def _entries(term: Term) -> set[Term]:
    """Those that it has outside all sums."""
    return {each for each in parts(term, "apply") if is_name(each) and each.free and each.free <= term.free}


def _quantities(term: Term) -> set[Term]:
    return {*parts(term, "prob"), *_entries(term)}


def _fails(case: Attempt) -> bool:
    outcome, statement = case.trial.outcome, case.obligation.statement
    if outcome == Outcome.MIXED:
        return bool(case.obligation.listed) or any(map(is_optimum, case.state.terms))
    return outcome in (Outcome.FAILS, Outcome.UNKNOWN) or (
        outcome == Outcome.UNDEFINED and not (_may_be_complex(statement) or case.state.equations)
    )


def _agrees_at_an_edge(case: Attempt) -> bool:
    """A botched identity mostly still holds where a letter is 0, 1 or large. An equation does not."""
    statement = case.obligation.statement
    edges = (0.0,) if case.obligation.arrays else (_LARGE, 0.0, 1.0)[: 1 + len(statement.free)]
    for name, edge in product(sorted(statement.free), edges * bool(case.trial.sites)):
        with suppress(Undefined, Unknown):
            left, right = map(digest, map(case.trial.sites[0][0].binding(name, edge).value, statement.args))
            if abs(left - right) < abs(left) * (1e-4 if edge == _LARGE else 1e-9):
                return True
    return False


def _may_be_complex(statement: Term) -> bool:
    roots = (part for part in parts(statement, "call") if part.data in ("sqrt", "root"))
    powers = (part for part in parts(statement, "pow") if part.args[1].op != "num")
    return (
        any(map(bool, (*roots, *powers)))
        or bool(statement.ops & {"oo", "limit", "cases"})
        or not symbols(statement)
    )


def _is_ratio_law(left: Term, right: Term) -> bool:
    """Bayes' rule and its kin: a conditional probability as a ratio of others of the same variables."""
    if left.op != "prob" or left.args[1] == TRUE or right.op != "div":
        return False
    inside = {name.removesuffix("_prime") for each in parts(right, "prob") for name in each.free}
    outside = right.free.difference(*(each.free for each in parts(right, "prob")))
    is_plain = right.ops.isdisjoint(MOMENTS | {"apply", "law", "opaque"})
    return is_plain and inside == left.free and not outside and all("prob" in side.ops for side in right.args)
