"""A minimiser's value at given numbers."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from flint import arb, fmpq

from ..errors import InputError
from ..kernel import INFINITY, Exhausted, Inspector, Point, Term, all_of, is_infinite, num, relation
from ..kernel.rules import Contender
from ..notation import to_text
from ..notation.limits import MAX_FLOAT_DIGITS
from ..notation.sympy_bridge import to_sympy
from ..search.decision import new_session
from . import numeric_minimum
from .analysis import Analysis
from .setting import ETA, PRIOR, F, is_a_probability

_DIGITS = 18


class Estimate(float):
    """The result of a numeric search, which nothing has proved."""

    def __repr__(self) -> str:
        return f"{float(self)!r} (numeric estimate, not proved)"


def exact(name: str, value: object) -> Fraction:
    """A float that is a short decimal, such as 0.1, stands for that decimal."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal) and not isinstance(value, bool) and math.isfinite(value):
        short = f"{float(value):.{MAX_FLOAT_DIGITS}g}"
        return Fraction(short) if float(short) == float(value) else Fraction(float(value))
    raise InputError(f"{name} must be a finite number, not {value!r}")


def checked_values(
    analysis: Analysis, given: Mapping[str, object], needed: frozenset[str]
) -> dict[str, Fraction]:
    """The given values, which must include those needed and meet the assumptions."""
    values = {name: exact(name, value) for name, value in given.items()}
    assumptions = (*is_a_probability(ETA), *is_a_probability(PRIOR), *analysis.setting.assumptions)
    known = analysis.task.objective.free.union(analysis.task.bounds.free, *(a.free for a in assumptions)) - {
        "F"
    }
    if strangers := sorted(values.keys() - known):
        raise InputError(f"there is no parameter {strangers[0]}; the names are {', '.join(sorted(known))}")
    session = new_session()
    fixed = {} if needed <= values.keys() else analysis.task.context(session).solved()
    for name, value in fixed.items():
        if (
            name not in values
            and not value.free
            and (constant := Inspector(session, Point({}), careful=False).value(value, 1)) is not None
            and isinstance(constant, fmpq)
        ):
            values[name] = Fraction(int(constant.p), int(constant.q))
    if missing := sorted(needed - values.keys()):
        raise InputError(f"give a value for {' and '.join(missing)}, as in {missing[0]}=0.3")
    inspector = _inspector(values)
    for each in assumptions:
        if each.free <= values.keys() and inspector.is_true(each) is False:
            place = ", ".join(f"{name} = {given.get(name, values[name])}" for name in sorted(each.free))
            raise InputError(f"{to_text(each)} is assumed, but {place}")
    return values


def _inspector(values: Mapping[str, Fraction]) -> Inspector:
    point = Point({name: num(value.numerator, value.denominator) for name, value in values.items()})
    return Inspector(new_session(), point, careful=True)


def value_at(analysis: Analysis, given: Mapping[str, object]) -> float:
    task = analysis.task
    if analysis.solution is None:
        return _estimate(
            analysis, checked_values(analysis, given, (task.objective.free | task.bounds.free) - {"F"})
        )
    shown = [
        term for b in analysis.branches for term in (b.condition, b.members, *(c.span.lower for c in b.best))
    ]
    levels = [each.level for b in analysis.branches for each in b.best if each.level]
    values = checked_values(analysis, given, frozenset().union(*(t.free for t in (*shown, *levels))) - {"F"})
    inspector = _inspector(values)
    try:
        for branch in analysis.branches:
            if inspector.is_true(branch.condition):
                if branch.point is not None:
                    return _float(inspector, branch.point)
                return _root(branch.attained[0], values) if branch.attained else _runaway(branch.best)
    except Exhausted as exhausted:
        raise InputError(f"these values are too extreme to evaluate: {exhausted}") from None
    raise InputError("these values are too close to the border between two cases to tell which applies")


def _float(inspector: Inspector, term: Term) -> float:
    value = inspector.value(term, _DIGITS)
    if value is None:
        raise InputError("these values are too extreme to evaluate")
    if isinstance(value, arb):
        return float(value.mid()) if value.rel_accuracy_bits() > 0 else 0.0
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _runaway(best: tuple[Contender, ...]) -> float:
    end = best[0].span.lower
    if len(best) == 1 and is_infinite(end):
        return math.inf if end == INFINITY else -math.inf
    ends = " or ".join(to_text(each.span.lower) for each in best)
    raise InputError(
        f"there is no minimiser at these values: the risk only nears its infimum as F tends to {ends}"
    )


def _root(valley: Contender, values: Mapping[str, Fraction]) -> float:
    """The float nearest to the one zero of an increasing function, by bisection with certain signs."""
    lower, upper = valley.span[:2]

    def is_below(place: Fraction) -> bool:
        inspector = _inspector({**values, "F": place})
        if not is_infinite(lower) and inspector.is_true(relation(F, "<=", lower)):
            return True
        within = [] if is_infinite(upper) else [relation(F, "<", upper)]
        return bool(inspector.is_true(all_of(*within, relation(valley.level or F, "<", 0))))

    sign = 1 if is_below(Fraction(0)) else -1
    size = _crossing(lambda size: is_below(sign * Fraction(size)) == (sign > 0))
    if size in (0, math.inf):
        return sign * size + 0.0
    after = math.nextafter(size, math.inf)
    return sign * (after if is_below(sign * (Fraction(size) + Fraction(after)) / 2) == (sign > 0) else size)


def _crossing(is_short: Callable[[float], bool]) -> float:
    """The greatest float >= 0 that falls short. Positive floats are ordered as their bit patterns are."""
    if not is_short(math.ulp(0.0)):
        return 0.0
    reach = 1.0
    while is_short(reach):
        reach = max(2 * reach, reach * reach / 4096)
        if reach == math.inf:
            return reach
    low, high = 1, struct.unpack("q", struct.pack("d", reach))[0]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (
            (middle, high) if is_short(struct.unpack("d", struct.pack("q", middle))[0]) else (low, middle)
        )
    return float(struct.unpack("d", struct.pack("q", low))[0])


def _estimate(analysis: Analysis, values: Mapping[str, Fraction]) -> Estimate:
    numbers = {name: numeric_minimum.number(value) for name, value in values.items()}
    lower, upper = (
        None if is_infinite(end) else numeric_minimum.compiled(to_sympy(end))(numbers)
        for end in analysis.task.domain[:2]
    )
    found = numeric_minimum.lowest(
        numeric_minimum.along(numeric_minimum.compiled(to_sympy(analysis.task.objective)), "F", numbers),
        lower,
        upper,
    )
    return Estimate(math.copysign(math.inf, found.place) if found.is_far_out else found.place)
