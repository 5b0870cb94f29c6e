"""Convexity of a function that is smooth between finitely many cuts."""

from __future__ import annotations

from collections.abc import Sequence

from .context import Context
from .definedness import is_infinite, smoothness
from .differentiation import derivative
from .facts import Shown, Tactic, need_all, need_true, rule
from .intervals import Span, end_value, smooth_on, split
from .session import NotShown
from .terms import Term, all_of, conjuncts, fresh_name, implies, relation, substitute, var


def chord_variables(function: Term, name: str, domain: Span) -> tuple[str, ...]:
    """New names for a chord's two ends, and for the share of the first."""
    taken = function.free | domain.formula(name).free
    return tuple(fresh_name(stem, taken) for stem in (f"{name}_1", f"{name}_2", "t"))


def chord_inequality(function: Term, name: str, domain: Span) -> Term:
    """The definition of convexity, in three further variables."""
    first, second, share = map(var, chord_variables(function, name, domain))

    def at(term: Term, point: Term) -> Term:
        return substitute(term, {name: point})

    inside = (part for point in (first, second) for part in conjuncts(at(domain.formula(name), point)))
    mixture = share * at(function, first) + (1 - share) * at(function, second)
    chord = relation(at(function, share * first + (1 - share) * second), "<=", mixture)
    return implies(all_of(relation(0, "<", share), relation(share, "<", 1), *inside), chord)


@rule("second derivative")
def convex(
    context: Context, function: Term, name: str, domain: Span, cuts: Sequence[Term], tactic: Tactic
) -> Shown:
    """It is continuous, its second derivative is >= 0 on each piece, and its slope does not drop at a cut."""
    spans, bodies, parts = split(context, name, domain, cuts), [], []
    for span in spans:
        inside, body = smooth_on(context, function, name, span)
        slope = derivative(body, name)
        need_all(inside, smoothness(slope, frozenset((name,))))
        parts.append(need_true(inside, relation(derivative(slope, name), ">=", 0), tactic))
        bodies.append(body)

    def limit(term: Term, point: Term, side: int) -> Term:
        value = end_value(context, term, name, point, side)
        if is_infinite(value):
            raise NotShown
        return value

    for place, (span, body) in enumerate(zip(spans, bodies, strict=True)):
        ends = (
            (span.lower, 1, place > 0 or domain.has_lower),
            (span.upper, -1, span is not spans[-1] or domain.has_upper),
        )
        for point, side, included in ends:
            if included:
                need_true(
                    context,
                    relation(limit(body, point, side), "=", substitute(function, {name: point})),
                    tactic,
                )
        if place:
            before, after = (
                limit(derivative(bodies[place - (side < 0)], name), span.lower, side) for side in (-1, 1)
            )
            parts.append(need_true(context, relation(before, "<=", after), tactic))
    return Shown(chord_inequality(function, name, domain), tuple(cuts), tuple(parts))
