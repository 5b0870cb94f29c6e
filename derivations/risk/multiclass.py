"""`bayes_rule`: the best prediction among several classes, under class weights or a cost matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..elaboration import read_conditions
from ..errors import InputError
from ..kernel import (
    CALCULUS_OPS,
    ONE,
    SYNTAX_OPS,
    TRUE,
    ZERO,
    Exhausted,
    Head,
    Inspector,
    NotShown,
    Point,
    Session,
    Status,
    Term,
    add,
    all_of,
    any_of,
    apply,
    conditions,
    fresh_name,
    iff,
    num,
    relation,
    rewrite,
    substitute,
    var,
)
from ..kernel.rules import context_of
from ..notation import Reader, to_text
from ..proving.claims import Claim, as_list, check_sense, judge
from ..proving.steps import Step, entry_of, is_established
from ..proving.verdict import limited_session
from ..report.display import Displayable
from ..report.page import Page, Prose, Row, defining, listed, under
from ..search.decision import new_session
from ..search.tidy import tidy
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from ..support.name_lookup import find
from .lifetime import working
from .setting import Y, require
from .values import exact

MOST_CLASSES = 20
_X, _K = var("x"), var("k")
_Matrix = list[list[Term]]


def _is(label: int) -> Term:
    return relation(Y, "=", label)


def _posterior(label: int) -> Term:
    return Term("prob", (_is(label), _X))


def _prior(label: int) -> Term:
    return Term("prob", (_is(label), TRUE))


def _likelihood(label: int) -> Term:
    return Term("prob", (_X, _is(label)))


def _risk_of(label: int) -> Term:
    return apply(Head("R"), num(label))


def _times(*factors: Term) -> Term:
    *rest, product = factors
    for factor in rest:
        if factor.op == "div" and factor.args[0] != ONE:
            product = factor.args[0] * product / factor.args[1]
        elif factor != ONE:
            product = (
                product / factor.args[1] if factor.op == "div" and factor.args[0] == ONE else factor * product
            )
    return product


class BayesRule(Displayable):
    """Which class to predict. The classes are 1, 2 and so on, and R(k) is the risk of predicting k.

    Any further actions, such as to reject, are numbered on from the last class.
    """

    def __init__(
        self, session: Session, weights: list[Term], costs: _Matrix | None, assumptions: tuple[Term, ...]
    ) -> None:
        self._session, self._assumptions = session, assumptions
        self._labels = labels = range(1, len(weights) + 1)
        self._is_balanced = weights == [1 / _prior(label) for label in labels]
        matrix = costs or [[ZERO if true == said else ONE for said in labels] for true in labels]
        self._actions = range(1, len(matrix[0]) + 1)
        self._comparisons: dict[tuple[int, int], Term] = {}
        self._risks = {
            said: add(
                *(
                    _times(weights[true - 1], matrix[true - 1][said - 1], _posterior(true))
                    for true in labels
                    if matrix[true - 1][said - 1] != ZERO
                )
            )
            for said in self._actions
        }
        self._is_zero_one = costs is None
        self._shares = {label: _times(weights[label - 1], _posterior(label)) for label in labels}
        with working(session):
            self.steps = tuple(self._by_shares() if costs is None else self._by_pairs())

    @property
    def status(self) -> Status:
        return Status.PROVED if all(map(is_established, self.steps)) else Status.UNDECIDED

    def _lettered(self, term: Term) -> Term:
        """What is true of any numbers is true of probabilities, and needs no joint table."""
        risks = {_risk_of(label): risk for label, risk in self._risks.items()}
        whole = rewrite(term, lambda node: risks.get(node, node))
        return rewrite(whole, lambda node: var(to_text(node)) if node.op == "prob" else node)

    def _algebra(
        self, reason: str, shown: Term, claim: Term, notes: Sequence[Row] = (), given: Sequence[Term] = ()
    ) -> Step:
        known = (*map(self._lettered, (*self._positive_priors, *given)), *self._assumptions)
        return Step(reason, shown, judge(self._session, Claim(self._lettered(claim), known)), notes=notes)

    @property
    def _positive_priors(self) -> list[Term]:
        return [relation(_prior(label), ">", 0) for label in self._labels if self._is_balanced]

    def _by_shares(self) -> Iterator[Step]:
        taken = frozenset().union(*(each.free for each in (*self._shares.values(), *self._assumptions)))
        total, first, second = (var(fresh_name(stem, taken)) for stem in ("T", "u", "v"))
        whole = add(*self._shares.values())
        saved = all_of(*(relation(_risk_of(k), "=", total - share) for k, share in self._shares.items()))
        yield self._algebra(
            "Predicting a class saves that class's share of the total",
            saved,
            substitute(saved, {total.data: whole}),
            [Row("with", [relation(total, "=", whole)])],
        )
        order = iff(relation(total - first, "<=", total - second), relation(first, ">=", second))
        yield self._algebra("So the least risk is at the greatest share", order, order)
        if self._is_balanced:
            evidence = Term("prob", (_X, TRUE))
            known = (any_of(*map(_is, self._labels)), relation(evidence, ">", 0), *self._positive_priors)
            bayes = all_of(*(relation(s, "=", _likelihood(k) / evidence) for k, s in self._shares.items()))
            reason = "By Bayes' rule, the shares are the likelihoods over one positive number"
            yield Step(reason, bayes, judge(self._session, Claim(bayes, known)))

    def _by_pairs(self) -> Iterator[Step]:
        """Each comparison, with the terms in each posterior collected."""
        whole = relation(add(*map(_posterior, self._labels)), "=", 1)
        for first, second in combinations(self._actions, 2):
            factors = self._factors(_risk_of(second) - _risk_of(first))
            sides: tuple[list[Term], list[Term]] = ([], [])
            for label, factor in factors.items():
                size = factor.args[0] if factor.op == "neg" else factor
                sides[size != factor].extend([_times(size, _posterior(label))] if size != ZERO else [])
            bound = None if second in self._labels else self._on_one_posterior(factors, first)
            self._comparisons[first, second] = found = bound or relation(add(*sides[0]), ">=", add(*sides[1]))
            claim = iff(relation(_risk_of(first), "<=", _risk_of(second)), found)
            ours, theirs = (f"{'class' if k in self._labels else 'action'} {k}" for k in (first, second))
            given = [whole] if bound else []
            notes = [Row("since", given)] if bound else []
            yield self._algebra(f"{ours.capitalize()} against {theirs}", claim, claim, notes, given)

    def _factors(self, gap: Term) -> dict[int, Term]:
        """Of each posterior."""
        self._session.renew()
        priors, found = {to_text(_prior(label)): _prior(label) for label in self._labels}, {}
        for label in self._labels:
            only = {to_text(_posterior(k)): num(k == label) for k in self._labels}
            factor = substitute(self._lettered(gap), only)
            with suppress(Exhausted):
                factor = tidy(context_of(self._session, self._assumptions), factor)
            found[label] = substitute(factor, priors)
        return found

    def _on_one_posterior(self, factors: dict[int, Term], label: int) -> Term | None:
        """If the other posteriors all have one factor, then together they are 1 less this one."""
        others = {factor for each, factor in factors.items() if each != label}
        if label not in factors or len(others) > 1 or self._is_balanced:
            return None
        context, other = context_of(self._session, self._assumptions), others.pop()
        with suppress(Exhausted, NotShown):
            if context.shows(relation(factors[label], ">", other)):
                return relation(_posterior(label), ">=", tidy(context, other / (other - factors[label])))
        return None

    def at(
        self, posteriors: Sequence[object], priors: Sequence[object] | None = None, **parameters: object
    ) -> tuple[int, ...]:
        """The actions of least risk, which are several at a tie. The weight "balanced" needs the priors."""
        if self._is_balanced and priors is None:
            raise InputError('the weight "balanced" needs the priors, as in priors=[0.7, 0.2, 0.1]')
        numbers = dict(
            zip(map(_posterior, self._labels), self._distribution("posteriors", posteriors), strict=True)
        )
        if priors is not None:
            numbers |= zip(map(_prior, self._labels), self._distribution("priors", priors), strict=True)
        if self._is_balanced and any(numbers[_prior(label)] == ZERO for label in self._labels):
            raise InputError("priors must be positive")
        risks = {k: rewrite(risk, lambda node: numbers.get(node, node)) for k, risk in self._risks.items()}
        needed = frozenset().union(*(each.free for each in (*risks.values(), *self._assumptions)))
        if parameters.keys() != needed:
            raise InputError(
                f"give values for exactly these parameters: {', '.join(sorted(needed)) or 'none'}"
            )
        values = {name: _term(exact(name, value)) for name, value in parameters.items()}
        inspector = Inspector(new_session(), Point(values), careful=True)
        for each in self._assumptions:
            if inspector.is_true(each) is False:
                raise InputError(f"{to_text(each)} is assumed, but these values do not meet it")
        return tuple(
            label
            for label, risk in risks.items()
            if not any(inspector.is_true(relation(other, "<", risk)) for other in risks.values())
        )

    def _distribution(self, name: str, given: object) -> list[Term]:
        values = [exact(name, each) for each in as_list(given, name)]
        if len(values) != len(self._labels) or min(values) < 0 or abs(float(sum(values)) - 1) > 1e-6:
            raise InputError(f"{name} must be {len(self._labels)} numbers >= 0 that sum to 1")
        return list(map(_term, values))

    @property
    def _threshold(self) -> Term | None:
        """If the comparisons make up Chow's rule, the posterior below which the further action is best."""
        if len(self._actions) != len(self._labels) + 1:
            return None
        further = self._actions[-1]
        threshold = self._comparisons[1, further].args[1]
        is_chow = all(
            found == relation(_posterior(first), ">=", threshold if second == further else _posterior(second))
            for (first, second), found in self._comparisons.items()
        )
        return threshold if is_chow and "prob" not in threshold.ops else None

    @property
    def _rule(self) -> str:
        if threshold := self._threshold:
            words = "predict the class of greatest posterior if that is at least "
            return Prose(words, threshold, f", and otherwise take action {self._actions[-1]}")
        if self._actions != self._labels:
            return Prose("take the action ", _K, " of least ", apply(Head("R"), _K))
        if not self._is_zero_one:
            return Prose("predict the class ", _K, " of least ", apply(Head("R"), _K))
        if self._is_balanced:
            return "predict the class of greatest likelihood"
        is_plain = all(self._shares[label] == _posterior(label) for label in self._labels)
        return f"predict the class of greatest {'' if is_plain else 'weighted '}posterior"

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": str(self.status),
            "rule": self._rule,
            "assumptions": list(map(to_text, self._assumptions)),
            "risks": {str(label): to_text(risk) for label, risk in self._risks.items()},
            "steps": [step.to_dict() for step in self.steps],
        }

    def _page(self) -> Page:
        assumed = [*self._assumptions, *self._positive_priors]
        assumed += [relation(Term("prob", (_X, TRUE)), ">", 0)] * (self._is_balanced and self._is_zero_one)
        rows = [Row("assume", listed(assumed))] if assumed else []
        rows += (
            Row("risk" * (k == 1), [relation(_risk_of(k), "=", risk)]) for k, risk in self._risks.items()
        )
        rows.append(Row("rule" if self.status == Status.PROVED else "rule, not proved", [self._rule]))
        if self._is_zero_one:
            scores = map(_likelihood, self._labels) if self._is_balanced else self._shares.values()
            rows.append(Row("", ["among ", *listed(list(scores))]))
        title = f"the Bayes rule for {len(self._labels)} classes"
        doing = "predicting " if self._actions == self._labels else "the action "
        symbols = defining(
            (Y, "the class"), (apply(Head("R"), _K), Prose("the risk, given ", _X, f", of {doing}", _K))
        )
        return Page([title], self.status, rows, under("Proof", list(map(entry_of, self.steps))), [[symbols]])


def _term(value: Fraction) -> Term:
    return num(value.numerator, value.denominator)


def _entries(reader: Reader, premises: list[Term], row: object, name: str, count: int) -> list[Term]:
    """Adds to `premises` what sympy's symbols bring with them."""
    given = as_list(row, name)
    if len(given) != count:
        raise InputError(f"{name} must have one entry for each of the {count} classes, not {len(given)}")
    readings = [reader.expression(each.item() if hasattr(each, "item") else each) for each in given]
    terms = [each.term for each in readings]
    premises += (premise for each in readings for premise in each.premises)
    for term in terms:
        check_sense(term)
        is_plain = term.ops.isdisjoint((*SYNTAX_OPS, *CALCULUS_OPS, "apply", "oo", "forall"))
        if not is_plain or term.free & {"x", "y"}:
            raise InputError(f"{name} must hold numbers, or formulas in parameters; not {to_text(term)}")
    return terms


def bayes_rule(
    classes: int | None = None,
    *,
    weight: object = "none",
    costs: object = None,
    assume: object = (),
    budget: int = DEFAULT_BUDGET,
    timeout: float = DEFAULT_SECONDS,
) -> BayesRule:
    """Derive the best prediction under the 0-1 loss, or under costs[true class][action].

    The first actions predict the classes, and there may be more, such as to reject.
    `weight` is "none", "balanced" (1/P(y)), or a list with a weight for each class.

    >>> bayes_rule(3, weight="balanced").at([0.6, 0.3, 0.1], priors=[0.8, 0.15, 0.05])
    (2, 3)
    """
    session, rows = limited_session(budget, timeout), as_list(costs, "costs")
    is_named = weight is None or isinstance(weight, str)
    count = (
        classes if classes is not None else len(rows) or (0 if is_named else len(as_list(weight, "weight")))
    )
    if isinstance(count, bool) or not isinstance(count, int) or not 2 <= count <= MOST_CLASSES:
        raise InputError(f"classes must be a whole number from 2 to {MOST_CLASSES}, not {count!r}")
    if costs is not None and len(rows) != count:
        raise InputError(f"costs must have one row for each of the {count} classes, not {len(rows)}")
    sources, premises = as_list(assume, "assume"), list[Term]()
    reader = Reader(rows, () if is_named else weight, sources)
    widths = {len(as_list(row, "each row of costs")) for row in rows}
    if len(widths) > 1 or max(widths, default=0) > 2 * MOST_CLASSES:
        raise InputError(
            f"each row of costs must have one entry for each action, up to {2 * MOST_CLASSES}, "
            f"but they have {' and '.join(map(str, sorted(widths)))}"
        )
    matrix = [_entries(reader, premises, row, "each row of costs", max(count, *widths)) for row in rows]
    name = find(str(weight), ["none", "balanced"]) if is_named else None
    if is_named and name is None:
        raise InputError(f'weight must be "none", "balanced" or a list of class weights, not {weight!r}')
    weights = [ONE] * count if is_named else _entries(reader, premises, weight, "weight", count)
    assumptions = tuple(dict.fromkeys((*read_conditions(reader, sources, "the parameters"), *premises)))
    for each in assumptions:
        if each.free & {"x", "y"}:
            raise InputError(f"assume about the parameters only, not {to_text(each)}")
    for label, each in enumerate(weights, 1):
        needs = (*conditions(each), relation(each, ">", 0))
        require(session, needs, assumptions, f"the weight must be positive, but for y = {label}")
    for each in (entry for row in matrix for entry in row):
        require(session, conditions(each), assumptions, f"a cost must be defined, but for {to_text(each)}")
    if name == "balanced":
        weights = [1 / _prior(label) for label in range(1, count + 1)]
    return BayesRule(session, weights, matrix or None, assumptions)
