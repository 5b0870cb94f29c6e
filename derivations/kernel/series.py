"""Closed forms of sums: by telescoping, and by the geometric, binomial and exponential series."""

from __future__ import annotations

from math import comb, factorial

from flint import fmpq

from .context import Context
from .definedness import conditions, index_range, is_infinite
from .evaluation import POSITIVE, Undefined
from .expansions import Undetermined, decide
from .facts import advice, holds
from .functions import exp, sqrt
from .integrals import constants_are_defined, require_constants, total
from .limits import one_sided_limit, require
from .normal_form import Normalizer
from .session import NotShown
from .terms import INFINITY, ONE, ZERO, Term, add, call, is_integer, num, relation, substitute, subterms, var

_HIGHEST_MOMENT = 6


def closed_sum(context: Context, node: Term) -> Term:
    """The value of a sum, or an infinity. Its index is free in neither the context nor the bounds."""
    (body, lower, upper), name = node.args, node.data
    if is_infinite(lower) or (is_infinite(upper) and upper != INFINITY):
        raise NotShown
    finite = [bound for bound in (lower, upper) if not is_infinite(bound)]
    require(context, *(Term("cases", (ONE, is_integer(bound))) for bound in finite))
    if upper != INFINITY and not decide(context, relation(lower, "<=", upper)):
        return ZERO
    require_constants(context, body, name)
    inside = context.entering(name, index_range(node))
    if not holds(inside, *conditions(body)):
        raise NotShown
    for method in (_every_other, _classical, _geometric):
        if value := method(context, inside, node):
            return value
    return _telescoped(context, inside, node)


def _telescoped(context: Context, inside: Context, node: Term) -> Term:
    """If G(k + 1) - G(k) is the k-th term for every k of the range, the sum is G(upper + 1) - G(lower)."""
    (body, lower, upper), name = node.args, node.data
    for candidate in advice(context.session.advisor.antidifferences, inside, body, name):
        if constants_are_defined(context, candidate, name) and holds(
            inside, relation(substitute(candidate, {name: var(name) + 1}) - candidate, "=", body)
        ):
            if upper == INFINITY:
                end = one_sided_limit(context, candidate, name, INFINITY, -1, at_integers=True)
            else:
                end = substitute(candidate, {name: upper + 1})
            return total([end, -substitute(candidate, {name: lower})])
    raise NotShown


def _classical(context: Context, inside: Context, node: Term) -> Term | None:
    """For a polynomial p, with d_j its j-th forward difference at 0, and k running from 0:

    the sum of p(k) * z**k/k! is exp(z) times the sum of d_j * z**j/j!, and
    the sum of p(k) * C(n, k) * z**k up to n is the sum of d_j * C(n, j) * z**j * (1 + z)**(n - j).
    """
    (body, lower, n), name, k = node.args, node.data, var(node.data)
    first = context.constant(lower)
    if first is None or not 0 <= first <= _HIGHEST_MOMENT or "call" not in body.ops:
        return None
    weight = 1 / call("factorial", k) if n == INFINITY else call("binomial", n, k)
    try:
        z, polynomial = _guess_ratio(context, inside, body / weight, name)
    except (NotShown, Undefined, Undetermined):
        return None
    degree = None if is_infinite(z) else context.run(lambda form: _degree(form, polynomial, name))
    if degree is None or degree > _HIGHEST_MOMENT or not holds(context, *conditions(polynomial + z)):
        return None
    values = [substitute(polynomial, {name: num(j)}) for j in range(max(degree + 1, int(first.p)))]
    parts = [-(values[j] * substitute(weight, {name: num(j)}) * z**j) for j in range(int(first.p))]
    for j in range(degree + 1):
        difference = add(*((-1) ** (j - i) * comb(j, i) * values[i] for i in range(j + 1)))
        moment = exp(z) / factorial(j) if n == INFINITY else call("binomial", n, num(j)) * (1 + z) ** (n - j)
        parts.append(difference * z**j * moment)
    recognised = holds(inside, relation(body, "=", polynomial * weight * z**k))
    return add(*parts) if recognised and holds(context, *conditions(add(*parts))) else None


def _geometric(context: Context, inside: Context, node: Term) -> Term | None:
    """If each term is z times the one before, and the first is a, the series is a/(1 - z) for -1 < z < 1.

    For z <= -1 it has no limit, unless a = 0. With z > 0 it is left to telescoping.
    """
    (body, lower, upper), name = node.args, node.data
    if upper != INFINITY or "pow" not in body.ops:
        return None
    hopeful, following = _hopeful(inside, body, name), substitute(body, {name: var(name) + 1})
    z, a = hopeful.simplify(following / body), substitute(body, {name: lower})
    if name in z.free or context.entails(relation(z, ">", 0), 0):
        return None
    if not (holds(context, *conditions(z + a)) and holds(inside, relation(following, "=", z * body))):
        return None
    if not decide(context, relation(z, "<", 1)):
        return None
    if decide(context, relation(z, ">", -1)):
        return a / (1 - z)
    if decide(context, relation(a, "=", 0)):
        return ZERO
    raise Undefined


def _every_other(context: Context, inside: Context, node: Term) -> Term | None:
    """From k = 0, the sums of r**(2*k)/(2*k)! and of r**(2*k + 1)/(2*k + 1)! are cosh(r) and sinh(r).

    With a factor (-1)**k they are cos(r) and sin(r).
    """
    (body, lower, upper), name, k = node.args, node.data, var(node.data)
    first = context.constant(lower)
    if upper != INFINITY or first is None or not 0 <= first <= _HIGHEST_MOMENT:
        return None
    calls = (part for part in subterms(body) if part.op == "call" and part.data == "factorial")
    for odd in {inside.constant(each.args[0] - 2 * k) for each in calls} & {fmpq(0), fmpq(1)}:
        hopeful, order = _hopeful(inside, body, name), 2 * k + num(odd)
        power = hopeful.simplify(body * call("factorial", order))
        z = hopeful.simplify(substitute(power, {name: k + 1}) / power)
        sign = -1 if hopeful.entails(relation(z, "<", 0)) else 1
        r = hopeful.simplify(sqrt(sign * z))
        term = num(sign) ** k * r**order / call("factorial", order)
        scale = hopeful.simplify(body / term)
        is_fixed = name not in (r + scale).free and holds(context, *conditions(r + scale))
        if is_fixed and holds(inside, relation(body, "=", scale * term)):
            whole = call(("sin" if odd else "cos") + "h" * (sign > 0), r)
            return scale * add(whole, *(-substitute(term, {name: num(j)}) for j in range(int(first.p))))
    return None


def _hopeful(context: Context, term: Term, name: str) -> Context:
    """For a guess: where the bases of the powers that vary are positive."""
    powers = (part for part in subterms(term) if part.op == "pow" and name in part.args[1].free)
    bases = [part.args[0] for part in powers if part.args[0].free and name not in part.args[0].free]
    return context.assuming(
        *(relation(b, ">", 0) for b in bases if context.signs(b) & POSITIVE and context.signs(b) != POSITIVE)
    )


def _guess_ratio(context: Context, inside: Context, term: Term, name: str) -> tuple[Term, Term]:
    """Candidates z and p for term = p(k) * z**k, found as if the bases of its powers were positive."""
    hopeful, k = _hopeful(inside, term, name), var(name)
    plain = hopeful.simplify(term)
    growth = hopeful.simplify(substitute(plain, {name: k + 1}) / plain)
    z = one_sided_limit(_hopeful(context, term, name), growth, name, INFINITY, -1)
    return z, ZERO if is_infinite(z) else hopeful.simplify(plain / z**k)


def _degree(form: Normalizer, term: Term, name: str) -> int | None:
    """Its degree as a polynomial in the variable, or None if it is not one."""
    ratio = form.ratio(term)
    if any(name in generator.term.free for generator, _ in form.ring.powers(ratio.bottom)):
        return None
    varying = [(g, power) for g, power in form.ring.powers(ratio.top) if name in g.term.free]
    return None if any(g.kind != "var" for g, _ in varying) else sum(power for _, power in varying)
