"""Tries a claim at a few generic points, to tell which readings are worth the kernel's time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import islice, pairwise
from typing import NamedTuple

from ...elaboration import model_of
from ...elaboration.antiderivatives import up_to_a_constant
from ...errors import InputError
from ...kernel import PROBABILITY_OPS, NotShown, Term, conjuncts, literal, subterms
from ...probability import Unsupported
from ..formulas.atoms import EITHER_SIGN
from ..formulas.calculus import UNSTATED
from .numerics import Undefined, Unknown, are_close, fraction_of, value

# Each draw has a range for the variables. The later ones are only used if these give too few points.
_USUAL = [(0.15, 0.85)] * 2 + [(1.2, 3.2)] * 2 + [(0.2, 2.5)]
_FURTHER = [(0.1, 0.9), (0.2, 3.0), (-3.0, 3.0), (1.0, 9.0), (10.0, 2000.0), (-1.0, 1.0), (-3.0, -0.1)] * 5
_GRID = sorted(
    {sign * step for sign in (1, -1) for step in (0.003, 0.03, 1.5, 2.1, 3.3, 5.1, 9.7, 31.0, 301.0)}
)
_GRID = sorted({*_GRID, *(k / 10 + 0.0137 for k in range(-10, 12)), 0.997})
_BISECTIONS, _MOST_SOLUTIONS = 50, 4


class Outcome(Enum):
    HOLDS = auto()  # at every point, or at all of those between 0 and 1
    FAILS = auto()
    MIXED = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


class Trial(NamedTuple):
    outcome: Outcome
    failures: tuple[dict[str, float], ...] = ()
    statement: Term | None = None  # as it was evaluated


def _allowed_values(premises: Sequence[Term]) -> dict[str, list[float]]:
    found = {EITHER_SIGN.data: [1.0, -1.0]}
    for premise in premises:
        options = premise.args if premise.op == "or" else (premise,)
        numbers = [
            literal(each.args[1]) if each.op == "=" and each.args[0].op == "var" else None for each in options
        ]
        if len(premise.free) == 1 and None not in numbers:
            found[min(premise.free)] = [float(number or 0) for number in numbers]
    return found


def _points(
    names: frozenset[str], premises: Sequence[Term], indices: frozenset[str]
) -> Iterator[tuple[int, dict[str, float]]]:
    integers = {each.args[0].data for each in premises if each.op == "integer" and each.args[0].op == "var"}
    allowed = _allowed_values(premises)
    for draw, (low, high) in enumerate(_USUAL + _FURTHER):
        point = {}
        for name in names:
            fraction = fraction_of(name, draw)
            if name in allowed:
                point[name] = allowed[name][(draw + int(4 * fraction_of(name))) % len(allowed[name])]
            elif name.startswith(UNSTATED):
                point[name] = 1.0 if name.startswith(UNSTATED[0]) else 3.0
            elif name in integers:
                is_small = (
                    name in indices
                    or (name in "jkm" and len(integers) > 1)
                    or (draw >= len(_USUAL) and draw % 2)
                )
                point[name] = float(int(3 * fraction) + (1 if is_small else 4))
            else:
                point[name] = round(0.2 + fraction if "#" in name else low + (high - low) * fraction, 3)
        yield draw, point


def _admits(premises: Sequence[Term], point: dict[str, float]) -> bool:
    for premise in premises:
        try:
            if not value(premise, point):
                return False
        except Undefined:
            return False
        except Unknown:
            continue
    return True


def _sign_at(gap: Term, point: dict[str, float], name: str, place: float) -> float | None:
    try:
        return float(value(gap, {**point, name: place}))
    except (Undefined, Unknown):
        return None


def _solutions(equation: Term, point: dict[str, float], name: str) -> Iterator[dict[str, float]]:
    gap = equation.args[0] - equation.args[1]
    heights = [(place, _sign_at(gap, point, name, place)) for place in _GRID]
    for (low, at_low), (high, at_high) in pairwise(heights):
        if at_low is None or at_high is None or (at_low > 0) == (at_high > 0):
            continue
        if max(abs(at_low), abs(at_high)) < 1e-11:  # rounding noise, not a crossing
            continue
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            height = _sign_at(gap, point, name, middle) or 0.0
            low, high = (middle, high) if (height > 0) == (at_low > 0) else (low, middle)
        remainder = _sign_at(gap, point, name, low)
        if remainder is not None and abs(remainder) < 1e-9 * (abs(at_low) + abs(at_high)):
            yield {**point, name: low}


def _numeric_form(
    statement: Term, premises: Sequence[Term], equation: Term | None
) -> tuple[Term, list[Term], Term | None]:
    if "antiderivative" in statement.ops:
        statement = up_to_a_constant(statement)
    if all(each.ops.isdisjoint(PROBABILITY_OPS) for each in (statement, equation or statement)):
        return statement, [each for each in premises if each.ops.isdisjoint(PROBABILITY_OPS)], equation
    model = model_of(Term("and", (statement, equation or statement)), premises)
    kept = [each for each in model.assumptions if each.op != "or" or len(each.free) == 1]
    return model.claim.args[0], kept, equation and model.claim.args[1]


def _truth(statement: Term, point: dict[str, float]) -> bool:
    if statement.op in ("<=", ">="):
        left, right = (value(side, point) for side in statement.args)
        return are_close(left, right) or (left < right) == (statement.op == "<=")
    return bool(value(statement, point))


def try_out(
    statement: Term, premises: Sequence[Term] = (), equation: Term | None = None, *, briefly: bool = False
) -> Trial:
    """With an `equation`, each point is moved onto a solution of it, and one good solution is enough.

    A brief trial gives up at the first sign of trouble.
    """
    try:
        statement, parts, equation = _numeric_form(
            statement, [p for each in premises for p in conjuncts(each)], equation
        )
    except (NotShown, Unsupported, InputError):
        return Trial(Outcome.UNKNOWN)
    terms = [statement, *parts, *([equation] if equation else [])]
    names = frozenset().union(*(term.free for term in terms))
    indices = frozenset().union(
        *(part.free for part in subterms(statement) if part.op == "apply" and part.data.indexed)
    )
    if equation and not equation.ops.isdisjoint(("integral", "limit", "antiderivative")):
        return Trial(Outcome.UNKNOWN)
    fixed = {each.args[0].data for each in parts if each.op == "integer"} | _allowed_values(parts).keys()
    unknowns = sorted(
        (equation.free if equation else frozenset()) - fixed,
        key=lambda n: ("#" in n, n not in statement.free, n),
    )
    results: list[tuple[int, bool]] = []
    failures: list[dict[str, float]] = []
    undefined = unknown = 0
    for draw, point in _points(names, parts, indices):
        if (draw >= len(_USUAL) and len(results) >= 3) or unknown > 4 or (not names and draw):
            break
        if briefly and (failures or unknown or (draw > 5 and len(results) > 1) or undefined > 5):
            break
        if equation and (len(results) > 2 or draw > (8 if results else 3)):
            break
        candidates = _candidates(point, parts, equation, unknowns)
        truths = []
        for candidate in candidates:
            try:
                truths.append(_truth(statement, candidate))
            except Undefined:
                undefined += 1
            except Unknown:
                unknown += 1
        if truths:
            results.append((draw, any(truths)))
            failures += [] if any(truths) else candidates[-1:]
    return Trial(
        _outcome(results, undefined, unknown, bool(names), statement.op == "=" and bool(names - fixed)),
        tuple(failures),
        statement,
    )


def _candidates(
    point: dict[str, float], premises: list[Term], equation: Term | None, unknowns: list[str]
) -> list[dict[str, float]]:
    if equation is None:
        return [point] if _admits(premises, point) else []
    for name in unknowns[:4]:
        found = [
            e for e in islice(_solutions(equation, point, name), _MOST_SOLUTIONS) if _admits(premises, e)
        ]
        found = [each for each in found if abs(each[name]) > 1e-9 or len(unknowns) == 1]  # not a zero factor
        positive = [each for each in found if each[name] > 0]
        if positive or (found and "#" not in name and (len(unknowns) == 1 or name == unknowns[:4][-1])):
            return found
    return []


def _outcome(
    results: list[tuple[int, bool]], undefined: int, unknown: int, has_names: bool, is_equation: bool
) -> Outcome:
    truths = [truth for _, truth in results]
    if not truths:
        return Outcome.UNDEFINED if undefined and not unknown else Outcome.UNKNOWN
    if all(truths) or (is_equation and results[:2] == [(0, True), (1, True)]):
        return Outcome.HOLDS
    if any(truths):
        return Outcome.MIXED
    return Outcome.FAILS if len(truths) > has_names else Outcome.UNKNOWN


def is_constant(side: Term, points: Sequence[dict[str, float]]) -> bool:
    with suppress(Undefined, Unknown):
        values = [value(side, point) for point in points]
        return len(values) > 2 and all(are_close(each, values[0]) for each in values)
    return False
