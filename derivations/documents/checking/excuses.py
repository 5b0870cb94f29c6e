"""Premises that authors leave unwritten. A link that one of them would make true is not blamed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from ...kernel import (
    ONE,
    PI,
    Term,
    all_of,
    call,
    conjuncts,
    indicator,
    mul,
    num,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...probability.model import event_atoms
from ..formulas.atoms import is_extremum, is_indexed, is_moment, is_name, label
from .expansion import State, symbols
from .failure import Failure
from .knowledge import anchor
from .linearity import factored_means, random_atoms, spread_moments
from .numerics import Undefined, Unknown, value
from .trials import Outcome, try_out

USUALLY_INTEGERS = frozenset("jkmnNMK")
_WEIGHTS = frozenset(
    ("p", "q", "w", "y", "f", "P", "pi", "alpha", "theta", "lambda", "omega", "phi", "r", "s")
)
_DEVIATIONS = frozenset(("e", "r", "u", "d", "epsilon", "alpha", "beta", "gamma", "delta"))


def is_excused(case: Failure, decimals: dict[Term, fmpq]) -> bool:
    knowledge, names, parts = case.inquiry.knowledge, case.first.keys() | case.second.keys(), case.parts
    letters = {name.partition("_")[0] for name in names} | {n[2:-1] for n in names if n.startswith("P(")}
    may_be_complex = "i" in names or ("j" in names and not any(part.op in ("sum", "apply") for part in parts))
    has_unexplained_mean = any(
        is_name(part) and "_bar" in label(part) and not knowledge.rules.get(anchor(part)) for part in parts
    )
    return (
        may_be_complex
        or any(anchor(p) in knowledge.unread_definitions and symbols(p).keys() <= names for p in parts)
        or any(unread <= letters for unread in knowledge.unread)
        or (case.attempt.goal.has_stand_ins and any(p.op == "prob" or is_extremum(p) for p in parts))
        or any(is_extremum(part) and _is_bounded(part.args[1], case) for part in parts)
        or any(part.op == "prob" and _compares_names(part) for part in parts)
        or _is_within_rounding(case, decimals)
        or _is_rounded_to_a_whole(case)
        or _is_a_percentage(case)
        or _absorbs_a_constant(case)
        or _holds_if_independent(case)
        or _holds_for_labels(case)
        or _holds_at_special_values(case)
        or (has_unexplained_mean and any(part.op == "sum" for part in parts))
        or any(_outcome(case, change) == Outcome.HOLDS for change in _conventions(parts))
    )


def _is_bounded(variable: Term, case: Failure) -> bool:
    """Then an optimum may lie at a bound, where the slope need not be 0."""
    return any(variable in subterms(each.term) for each in case.inquiry.knowledge.premises)


def _outcome(case: Failure, change: Callable[[Term], Term]) -> Outcome:
    changed = State(tuple(rewrite(term, change) for term in case.state.terms))
    return case.inquiry.question(changed).exact().tried().outcome


def _is_within_rounding(case: Failure, decimals: dict[Term, fmpq]) -> bool:
    """Only a decimal with two or more digits is taken to be rounded."""
    statement, failures = case.attempt.trial.statement, case.attempt.trial.failures
    if not (statement and statement.op == "=" and failures):
        return False
    gap = statement.args[0] - statement.args[1]
    present = [part for part in subterms(gap) if part in decimals and part.data >= 10 * decimals[part]]
    with suppress(Undefined, Unknown):
        size = value(gap, failures[0])
        moved = (rewrite(gap, _shifting(each, decimals[each])) for each in present[:20])
        return bool(abs(size) <= sum(abs(value(each, failures[0]) - size) for each in moved))
    return False


def _is_rounded_to_a_whole(case: Failure) -> bool:
    """As in 1000/3 = 333. A smaller number is taken to be exact."""
    statement, printed = case.attempt.trial.statement, case.inquiry.link.right.term
    if not statement or statement.op != "=" or printed.op != "num" or printed.data < 100:
        return False
    with suppress(Undefined, Unknown):
        return bool(abs(value(statement.args[0] - statement.args[1], {})) < 0.999)
    return False


def _is_a_percentage(case: Failure) -> bool:
    """As in `1/4 * 100 = 25%`."""
    left, right = case.state.terms[-2:]
    if case.inquiry.given or left.free or right.free or num(100) not in case.parts:
        return False
    scaled = (relation(left, "=", 100 * right), relation(100 * left, "=", right))
    return any(try_out(each).outcome == Outcome.HOLDS for each in scaled)


def _absorbs_a_constant(case: Failure) -> bool:
    """An arbitrary constant C may stand for another one on the next line."""
    left, right = case.state.terms[-2:]
    if case.inquiry.given or "C" not in left.free & right.free:
        return False
    if right.op == "add" and right.args[-1] == var("C"):
        change = left - right
    elif any(part.op == "call" and part.data == "exp" and "C" in part.free for part in subterms(left)):
        change = left / right
    else:
        return False
    moved = (substitute(change, {name: var(name) * num(7, 8)}) for name in sorted(change.free - {"C"}))
    return any(
        case.inquiry.question(State((change, each)), "=").exact().tried().outcome == Outcome.HOLDS
        for each in moved
    )


def _holds_if_independent(case: Failure) -> bool:
    """Whoever writes a covariance, or derives one line from another, is not assuming independence."""
    ops, terms = {part.op for part in case.parts}, case.state.terms
    if case.has_moments and "covariance" not in ops:
        varying = random_atoms(terms, case.attempt.question.random)
        factored = State(tuple(factored_means(spread_moments(term, varying)) for term in terms))
        return case.inquiry.question(factored).exact().tried().outcome != Outcome.FAILS
    if "prob" in ops and not case.origins:
        return _outcome(case, _as_independent) != Outcome.FAILS
    return False


def _holds_at_special_values(case: Failure) -> bool:
    """Where some symbols were given numbers, one that vanishes may be 0 or 1 too."""
    lost = case.first.keys() - case.second.keys()
    if not lost or all(symbols(rule.value) for rule in case.state.rules):
        return False

    def set_to(number: int, node: Term) -> Term:
        return num(number) if is_name(node) and label(node) in lost else node

    return any(_outcome(case, partial(set_to, number)) == Outcome.HOLDS for number in (0, 1))


def _holds_for_labels(case: Failure) -> bool:
    labels = {
        anchor(part)
        for part in case.parts
        if is_name(part) and re.fullmatch(r"y(_sup)?(_[a-z])?", label(part))
    }
    if not labels or any(part.op == "prob" for part in case.parts):
        return False

    def as_label(low: int, side: str, node: Term) -> Term:
        return (
            low + (1 - low) * indicator(relation(node, side, num(1, 2))) if anchor(node) in labels else node
        )

    return any(
        all(_outcome(case, partial(as_label, low, side)) == Outcome.HOLDS for side in ("<", ">="))
        for low in (0, -1)
    )


def _compares_names(probability: Term) -> bool:
    """Whether it has an event such as X < k, about whose range the text is seldom explicit."""
    return any(len(symbols(atom)) > 1 for event in probability.args for atom in event_atoms(event))


def _conventions(parts: list[Term]) -> Iterator[Callable[[Term], Term]]:
    """Changes that make mu the mean, a sample alike, an angle degrees, n whole, or a sum 1 or 0."""

    def changing(name: Term, new: Callable[[Term], Term]) -> Callable[[Term], Term]:
        return lambda node: new(node) if anchor(node) == anchor(name) else node

    random = [part for part in parts if part.op == "var" and part.data in ("X", "Y", "x", "y")]
    if any(map(is_moment, parts)) and len({*random}) == 1:
        mean, variance = (Term(op, (random[0],)) for op in ("expect", "variance"))
        usual = {var("mu"): mean, var("m"): mean, var("sigma") ** 2: variance}
        yield lambda node: usual.get(node, node)
    if any(map(is_moment, parts)) and len({part for part in parts if is_indexed(part)}) > 1:
        yield _as_identically_distributed
    if any(map(_is_of_whole_angle, parts)):
        yield lambda node: node.with_args((node.args[0] * PI / 180,)) if _is_of_whole_angle(node) else node
    if counters := {part for part in parts if part.op == "var" and part.data in USUALLY_INTEGERS}:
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


def _as_identically_distributed(node: Term) -> Term:
    entries = {part for part in subterms(node) if is_indexed(part)} if is_moment(node) else set()
    if len(entries) != 1:
        return node
    return rewrite(node, lambda part: part.with_args(ONE for _ in part.args) if part in entries else part)


def _is_of_whole_angle(node: Term) -> bool:
    is_circular = node.op == "call" and node.data in ("sin", "cos", "tan")
    return is_circular and node.args[0].op == "num" and bool(node.args[0].data >= 10)


def _shifting(number: Term, unit: fmpq) -> Callable[[Term], Term]:
    return lambda node: num(node.data + unit / 2) if node == number else node


def _as_independent(node: Term) -> Term:
    if node.op != "prob":
        return node
    return mul(*(Term("prob", (event, all_of())) for event in conjuncts(node.args[0])))
