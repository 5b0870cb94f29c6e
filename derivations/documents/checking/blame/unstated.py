"""Premises that authors leave unwritten. A step that one of them makes true is not blamed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from flint import fmpq

from ....kernel import ONE, PI, Term, num, rewrite, substitute, var
from ...formulas.atoms import MOMENTS, name_of, parts, shown_name
from ..context.ingredients import exposed, names, symbols
from ..obligations.conventions import COUNTERS
from ..obligations.shapes import COLUMN, Key, key_of
from ..obligations.statements import Obligation
from ..trials.matrices import Unknown
from ..trials.points import USUAL, Outcome, Trial, try_out
from ..trials.sampling import Undefined
from ..trials.worlds import LABELS, Meter, Twist

Change = Callable[[Term], Term]
_CENTERED = "add up to 0"


class Premise(NamedTuple):
    """If it `may_cancel` a term, it also hides a wrong sign before that term."""

    words: str
    may_cancel: bool = False


def explanation(
    obligation: Obligation, trial: Trial, decimals: Mapping[Term, fmpq], meter: Meter
) -> Premise | None:
    """The first such premise with which it holds."""
    if _is_within_rounding(obligation.statement, trial, decimals):
        return Premise("its numbers are rounded")
    for words, twist, change in _premises(obligation):
        changed = replace(obligation, statement=change(obligation.statement)) if change else obligation
        if try_out(changed, meter, twist, stops_early=True).outcome == Outcome.HOLDS:
            return Premise(words, twist.independent or bool(twist.values) or words.endswith(_CENTERED))
    return None


def _replacing(old: Term, new: Change) -> Change:
    def change(node: Term) -> Term:
        return new(node) if (node.op, node.data) == (old.op, old.data) else node

    return partial(rewrite, rule=change)


def _premises(obligation: Obligation) -> Iterator[tuple[str, Twist, Change | None]]:
    statement = obligation.statement
    present, has_moments = symbols(statement), bool(statement.ops & MOMENTS)
    for name in () if obligation.arrays else sorted(present.keys() & {"i", "j"}):
        yield f"{name} is the imaginary unit", Twist(imaginary=name), None
    if arrays := obligation.arrays:
        columns = {key for key, shape in arrays.shapes if shape == COLUMN} - dict(arrays.declared).keys()
        yield from [("its vectors are rows", USUAL, partial(rewrite, rule=partial(_as_row, columns)))] * bool(
            columns
        )
    if "I" in statement.free and not (obligation.arrays or has_moments):
        yield "I is the identity", USUAL, partial(substitute, values={"I": ONE})
    sizes = (each for each in parts(statement, "call") if each.data in ("abs", "sign", "max", "min"))
    for name in sorted(statement.free & {name for each in sizes for name in each.free})[:3]:
        yield f"{name} is negative", Twist(negative=name), None
    if present.keys() & COUNTERS - obligation.integers:
        yield f"{min(present.keys() & COUNTERS - obligation.integers)} is an integer", Twist(whole=True), None
    if (has_moments or "prob" in statement.ops) and "covariance" not in statement.ops:
        yield "the variables are independent, and alike in distribution", Twist(independent=True), None
    if not LABELS.isdisjoint(present):
        yield from ((f"y is {low} or 1", Twist(values=(low, 1)), None) for low in (0, -1))
    if has_moments and len(obligation.random) == 1:
        mean, variance = (Term(op, (var(min(obligation.random)),)) for op in ("expect", "variance"))
        usual = {var("mu"): mean, var("m"): mean, var("sigma") ** 2: variance}
        yield (
            "mu is the mean and sigma**2 the variance",
            USUAL,
            partial(rewrite, rule=lambda n: usual.get(n, n)),
        )
    if statement.op == "=" and not symbols(statement):
        yield "angles are in degrees", USUAL, partial(rewrite, rule=_in_degrees)
        for factor in (num(100), num(1, 100)):
            yield "one side is a percentage", USUAL, partial(_scaled, factor)
    if statement.op == "=" and not (obligation.source or obligation.arrays):
        yield from _constants(statement)
    folds = ((fold, each) for fold in parts(statement, "sum") for each in parts(fold.args[0], "apply"))
    families = {
        shown_name(name_of(each)): (fold, each) for fold, each in folds if var(fold.data) in each.args
    }
    if len(families) > 1:
        changes = [_normalizing(fold, entry) for fold, entry in families.values()]
        yield (
            f"the values of each of {', '.join(families)} add up to 1",
            USUAL,
            partial(reduce, lambda term, change: change(term), changes),
        )
    for name, (fold, entry) in list(families.items())[:4]:
        yield f"the values of {name} add up to 1", USUAL, _normalizing(fold, entry)
        if not any(
            each.args[0] == entry for each in parts(statement, "sum")
        ):  # else it would only drop a term
            yield f"the values of {name} {_CENTERED}", USUAL, _normalizing(fold, entry, is_centered=True)
    for fold in parts(statement, "integral"):
        for entry in (e for e in parts(fold.args[0], "apply") if var(fold.data) in e.args):
            yield f"{shown_name(name_of(entry))} is a density", USUAL, _normalizing(fold, entry)


def _normalizing(fold: Term, sample: Term, *, is_centered: bool = False) -> Change:
    """Scales or shifts a family, so that over this range it adds up to 1 or to 0."""
    index, place = f"{fold.data}#", sample.args.index(var(fold.data))

    def normalized(entry: Term) -> Term:
        general = entry.with_args(var(index) if n == place else arg for n, arg in enumerate(entry.args))
        total, count = (Term(fold.op, (body, *fold.args[1:]), index) for body in (general, ONE))
        return entry - total / count if is_centered else entry / total

    return _replacing(sample, normalized)


def _as_row(columns: set[Key], node: Term) -> Term:
    is_column = node.op in ("var", "apply") and key_of(node) in columns
    return Term("transpose", (node,)) if is_column else node


def _scaled(factor: Term, equation: Term) -> Term:
    return equation.with_args((equation.args[0] * factor, equation.args[1]))


def _in_degrees(node: Term) -> Term:
    is_circular = node.op == "call" and node.data in ("sin", "cos", "tan") and "pi" not in node.ops
    return node.with_args((node.args[0] * PI / 180,)) if is_circular else node


def _constants(equation: Term) -> Iterator[tuple[str, Twist, Change | None]]:
    """An arbitrary constant may stand for another one on the next line."""
    left, right = equation.args
    for name in sorted(names(right) & {"C", "const"} | names(left) & {"const"}):
        is_plain = symbols(right)[name] == 1 and name in exposed(right, linearly=False)
        others = sorted(equation.free & symbols(equation).keys() - {name}) * is_plain
        for change in (left - right, left / right) if name in right.free else ():
            for moved in (substitute(change, {other: var(other) * num(7, 8)}) for other in others[:3]):
                yield f"{name} is an arbitrary constant", USUAL, partial(_instead, Term("=", (change, moved)))


def _instead(new: Term, _: Term) -> Term:
    return new


def _is_within_rounding(statement: Term, trial: Trial, decimals: Mapping[Term, fmpq]) -> bool:
    """A decimal with two or more digits may be rounded, and so may a whole number that ends a division."""
    if statement.op != "=" or not trial.sites:
        return False
    gap, place = statement.args[0] - statement.args[1], trial.sites[0][0]
    units = {
        each: decimals[each]
        for each in parts(gap, "num")
        if each in decimals and each.data >= 10 * decimals[each]
    }
    last = statement.args[1]
    if last.op == "num" and last.data >= 10 and not statement.args[0].ops <= {"num", "add", "mul", "neg"}:
        units.setdefault(last, fmpq(1))
    with suppress(Undefined, Unknown, TypeError):
        size = place.value(gap)
        moved = (
            _replacing(each, partial(_instead, num(each.data + unit * fmpq(1 + (each == last), 2))))
            for each, unit in units.items()
        )
        return bool(units and abs(size) <= sum(abs(place.value(change(gap)) - size) for change in moved))
    return False
