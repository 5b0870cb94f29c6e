"""Definite integrals, through antiderivatives that the advisor proposes and that are checked here.

An integral is the improper Riemann integral: the integrand may misbehave at finitely many points, and the
part on each side of each such point must converge on its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key, partial
from itertools import pairwise

from .context import Context
from .definedness import conditions, is_infinite, smoothness
from .differentiation import derivative
from .evaluation import Undefined
from .expansions import decide, sign_of
from .facts import advice, holds
from .functions import exp, gamma
from .limits import one_sided_limit, require
from .session import NotShown
from .terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    UNDEFINED,
    ZERO,
    Term,
    add,
    relation,
    substitute,
    subterms,
    var,
)


def negated(value: Term) -> Term:
    return {MINUS_INFINITY: INFINITY, UNDEFINED: UNDEFINED}.get(value) or -value


def total(values: list[Term]) -> Term:
    """A sum in which infinities of both signs give UNDEFINED."""
    infinite = {value for value in values if is_infinite(value)}
    if len(infinite) > 1 or UNDEFINED in values:
        return UNDEFINED
    return infinite.pop() if infinite else add(*values)


def _compare(context: Context, left: Term, right: Term) -> int:
    if is_infinite(left) or is_infinite(right):
        rank = {INFINITY: 1, MINUS_INFINITY: -1}
        difference = rank.get(left, 0) - rank.get(right, 0)
        return (difference > 0) - (difference < 0)
    return sign_of(context, context.simplify(left - right))


def _gaps(formulas: Iterable[Term], name: str) -> list[Term]:
    atoms = (part for formula in formulas for part in subterms(formula, inside_binders=False))
    return list(dict.fromkeys(a.args[0] - a.args[1] for a in atoms if a.op in RELATIONS and name in a.free))


def suspect_points(context: Context, formulas: Iterable[Term], name: str) -> list[Term]:
    """Defined values of the variable at which the advisor expects a formula to change its truth value."""
    ask = context.session.advisor.roots
    roots = dict.fromkeys(root for gap in _gaps(formulas, name) for root in advice(ask, context, gap, name))
    return [root for root in roots if name not in root.free and all(map(context.shows, conditions(root)))]


def constants_are_defined(context: Context, body: Term, name: str) -> bool:
    """Decide, or split on, those conditions of definedness that do not involve the variable."""
    constant = (part for part in conditions(body) if name not in part.free)
    return all(decide(context, part) for part in constant if all(map(context.entails, conditions(part))))


def require_constants(context: Context, body: Term, name: str) -> None:
    if not constants_are_defined(context, body, name):
        raise Undefined


def _inside(context: Context, name: str, lower: Term, upper: Term) -> Context:
    ends = (relation(lower, "<", var(name)), relation(var(name), "<", upper))
    return context.entering(name, *(end for end in ends if not any(map(is_infinite, end.args))))


def integral(context: Context, body: Term, name: str, lower: Term, upper: Term) -> Term:
    """Its value, an infinity, or UNDEFINED. `name` is free in neither the context nor the bounds."""
    require(context, *(bound for bound in (lower, upper) if not is_infinite(bound)))
    order = _compare(context, lower, upper)
    if order == 0:
        if is_infinite(lower):
            raise NotShown
        return ZERO
    if order > 0:
        return negated(integral(context, body, name, upper, lower))
    require_constants(context, body, name)
    inside = _inside(context, name, lower, upper)
    doubtful = [part for part in smoothness(body, frozenset((name,))) if not inside.shows(part)]
    breaks = [
        point
        for point in suspect_points(context, doubtful, name)
        if _compare(context, lower, point) < 0 and _compare(context, point, upper) < 0
    ]
    _split_on_crossings(context, doubtful, name, breaks)
    points = [lower, *sorted(breaks, key=cmp_to_key(partial(_compare, context))), upper]
    ranges = [(start, end) for start, end in pairwise(points) if _compare(context, start, end)]
    return total([_over_one_piece(context, body, name, start, end) for start, end in ranges])


def _split_on_crossings(context: Context, formulas: list[Term], name: str, points: list[Term]) -> None:
    """Which branch lies on which side of a point may depend on the constants, so ask for those cases."""
    for gap in _gaps(formulas, name):
        for slope in (substitute(derivative(gap, name), {name: point}) for point in points):
            if all(map(context.shows, conditions(slope))):
                sign_of(context, context.simplify(slope))


def _over_one_piece(context: Context, body: Term, name: str, lower: Term, upper: Term) -> Term:
    """If f is continuous and G' = f on an open interval, the integral is the difference of G's limits."""
    inside, names = _inside(context, name, lower, upper), frozenset((name,))
    if not holds(inside, *conditions(body)):
        raise NotShown
    body = inside.simplify(body)
    if not holds(inside, *smoothness(body, names)):
        raise NotShown
    if lower == ZERO and upper in (INFINITY, ONE) and (known := _euler(context, inside, body, name, upper)):
        return known
    for candidate in advice(context.session.advisor.antiderivatives, inside, body, name):
        if constants_are_defined(context, candidate, name) and holds(
            inside, *smoothness(candidate, names), relation(derivative(candidate, name), "=", body)
        ):
            start = one_sided_limit(context, candidate, name, lower, 1)
            return total([one_sided_limit(context, candidate, name, upper, -1), negated(start)])
    raise NotShown


def _euler(context: Context, inside: Context, body: Term, name: str, upper: Term) -> Term | None:
    """Euler's integrals, which converge exactly when a > 0 and b > 0.

    x**(a-1) * exp(-b*x) from 0 to oo is gamma(a)/b**a, and x**(a-1) * (1-x)**(b-1) from 0 to 1 is
    gamma(a)*gamma(b)/gamma(a+b). For b = 0 the first diverges whatever a is.
    """
    x = var(name)
    weight = x if upper == INFINITY else x * (1 - x)
    growth = inside.simplify(weight * derivative(body, name) / body)
    slope = inside.simplify(derivative(growth, name))
    a = inside.simplify(growth - slope * x + 1)
    b = inside.simplify(-slope if upper == INFINITY else 2 - slope - a)
    if name in a.free | b.free or not holds(context, *conditions(a), *conditions(b)):
        return None
    shape = x ** (a - 1) * (exp(-b * x) if upper == INFINITY else (1 - x) ** (b - 1))
    constant = inside.simplify(body / shape)
    if name in constant.free:
        return None
    if decide(context, relation(a, ">", 0)) and decide(context, relation(b, ">", 0)):
        return constant * gamma(a) * (1 / b**a if upper == INFINITY else gamma(b) / gamma(a + b))
    return (ZERO, INFINITY, MINUS_INFINITY)[sign_of(context, constant)]
