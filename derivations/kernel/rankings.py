"""How the entries of a best family compare: sufficient conditions, under the optimum's premises.

A gauge keeps the order of the entries, so what is said of the reduced family holds of the allowed one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .definedness import is_infinite
from .extrema import Contender
from .families import lies_in
from .family_minima import Optimum
from .intervals import Span
from .solutions import Part
from .terms import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    bind,
    implies,
    relation,
    var,
)

_Place = tuple[Term, Contender]  # a condition, and where an entry is best under it


def _places(optimum: Optimum, at: Term) -> Iterator[_Place]:
    def there(term: Term) -> Term:
        return optimum.form.generic.at(term, at)

    parts = optimum.parts
    if optimum.scores and len(parts) == len(parts[0].best) == 1 and parts[0].best[0].span.is_point:
        parts = (Part((), (Contender(Span.at(optimum.scores), ZERO),)),)
    for part in parts:
        for span, value, side, level in part.best:
            moved = Span(there(span.lower), there(span.upper), *span[2:])
            yield there(all_of(*part.conditions)), Contender(moved, value, side, level and there(level))


def _given(condition: Term, formula: Term) -> Term:
    return formula if TRUE in (condition, formula) else implies(condition, formula)


def _each(formulas: Iterator[Term]) -> Term:
    return all_of(*(each for each in dict.fromkeys(formulas) if each != TRUE))


def _before(low: Term, op: str, high: Term) -> Term:
    """Of two ends that may be infinite. Two that are the same infinity are in no order."""
    if is_infinite(low) or is_infinite(high):
        return TRUE if low != high and (low == MINUS_INFINITY or high == INFINITY) else FALSE
    return relation(low, op, high)


def _precedes(name: str, first: Contender, op: str, second: Contender) -> Term:
    """That all of the first lies below all of the second. At a valley's bottom its level has one value,
    the same for all entries, so of two valleys the one with the higher level throughout comes first.
    """
    if first.level is None or second.level is None:
        return _before(first.span.upper, "<" if first.side or second.side else op, second.span.lower)
    position = var(name)
    higher = relation(second.level, op, first.level)
    if first.span != second.span:
        higher = any_of(
            _before(first.span.upper, "<=", position), all_of(*lies_in(position, first.span), higher)
        )
    return bind("forall", name, _given(second.span.formula(name), higher))


def is_bounded_below(optimum: Optimum) -> bool:
    return all(each.value != MINUS_INFINITY for part in optimum.parts for each in part.best)


def is_attained(optimum: Optimum, at: Term) -> Term:
    """Exactly that this entry has a best value. There is a minimiser if all do, and else there is none."""
    lacking = (part for part in optimum.parts if not part.attained)
    return _each(_given(optimum.form.generic.at(all_of(*part.conditions), at), FALSE) for part in lacking)


def stays_below(optimum: Optimum, first: Term, op: str, second: Term) -> Term:
    """For "<": along each minimising sequence, the first entry ends up below the second.
    For "<=": in each minimiser, it is at most the second.
    """
    if not is_bounded_below(optimum) or (optimum.is_clipped and op == "<"):
        return FALSE
    return _in_order(optimum, first, op, second)


def stays_below_some(optimum: Optimum, first: Term, second: Term) -> Term:
    """The first entry ends up below the second; or else both rest at the lower bound, below some other."""
    return _in_order(optimum, first, "<", second) if is_bounded_below(optimum) else FALSE


def _in_order(optimum: Optimum, first: Term, op: str, second: Term) -> Term:
    return _each(
        _given(ours, _given(theirs, _precedes(optimum.form.name, low, op, high)))
        for ours, low in _places(optimum, first)
        for theirs, high in _places(optimum, second)
    )


def stays_below_mean(optimum: Optimum, at: Term) -> Term:
    """Along each minimising sequence, the entry ends up below the mean, and so below some other entry."""
    program = optimum.reduction.program
    if optimum.form.gauge or program.total is None:
        return FALSE
    mean = program.total / program.size
    return _each(_given(given, _before(each.span.upper, "<", mean)) for given, each in _places(optimum, at))


def _representative(contender: Contender, side: int) -> Contender:
    """One point of a stretch, as far to this side as is convenient."""
    lower, upper, has_lower, has_upper = contender.span
    if contender.level is not None or lower == upper:
        return contender
    if has_upper if side > 0 else has_lower:
        point = upper if side > 0 else lower
    elif is_infinite(lower):
        point = ZERO if is_infinite(upper) else upper - 1
    else:
        point = lower + 1 if is_infinite(upper) else (lower + upper) / 2
    return contender._replace(span=Span.at(point))


def may_reach(optimum: Optimum, at: Term, rivals: Callable[[Term], Term]) -> Term:
    """Along some minimising sequence, this entry is at least each of its rivals.

    `rivals` turns a formula in the generic index into the statement that it holds at each rival. Without a
    constraint, each entry may take any of its best places.
    """
    form, point = optimum.form, optimum.scores or optimum.point
    is_itself = relation(var(form.generic.name), "=", at)
    if point is not None:
        return rivals(any_of(is_itself, relation(point, "<=", form.generic.at(point, at))))

    def reaches(own: Contender) -> Iterator[Term]:
        yield is_itself
        for given, other in _places(optimum, var(form.generic.name)):
            run_off_together = other.span == own.span and own.span.is_point and is_infinite(own.span.lower)
            order = _precedes(form.name, _representative(other, -1), "<=", _representative(own, 1))
            yield all_of(given, TRUE if run_off_together else order)

    return any_of(*(all_of(given, rivals(any_of(*reaches(own)))) for given, own in _places(optimum, at)))
