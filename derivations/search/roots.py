"""Candidate solutions of term = 0, by factoring and by undoing one function at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import gcd

from ..kernel import (
    PI,
    RELATIONS,
    ZERO,
    NotShown,
    Term,
    add,
    branches,
    call,
    exp,
    literal,
    log,
    mul,
    num,
    replace,
    sqrt,
    subterms,
    unfold,
    var,
)
from ..kernel.rules import Context, Normalizer, Polynomial, own_conditions
from .factor_queries import coefficients_in, parts_of

_DEEPEST = 5
_INVERSES: dict[str, Callable[[Term], Term]] = {
    "exp": log,
    "log": exp,
    "atan": lambda v: call("tan", v),
    "asin": lambda v: call("sin", v),
    "erf": lambda v: call("erfinv", v),
    "erfinv": lambda v: call("erf", v),
    "floor": lambda v: v,
}


def roots(context: Context, term: Term, name: str, *, within: bool = False) -> list[Term]:
    """Some may be undefined or no solutions at all, and some solutions may be missing.

    With `within`, the context's bounds on the variable are used, and only solutions within them are sought.
    """
    outside = context.keeping(lambda premise: name not in premise.free)
    try:
        found = [
            _shorter(outside, root)
            for root in _solutions(context if within else outside, term, name, _DEEPEST)
        ]
    except NotShown:
        return []
    return list(dict.fromkeys(root if (value := literal(root)) is None else num(value) for root in found))


def _shorter(context: Context, root: Term) -> Term:
    """The normal form, except that it would spell a tangent out in sines and cosines."""
    if root.op == "call" and root.data == "tan":
        return call("tan", context.simplify(root.args[0]))
    return context.simplify(root)


def _solutions(context: Context, term: Term, name: str, depth: int) -> Iterator[Term]:
    if not depth or name not in term.free:
        return
    for unknown, coefficients in context.run(lambda form: _factors_in_one_unknown(form, term, name)):
        if not coefficients:
            yield from _by_branch(context, unknown, name, depth)
            for equation in _recast(context, unknown, name):
                yield from _solutions(context, equation, name, depth - 1)
        for value in _polynomial_roots(coefficients):
            if unknown.op == "var":
                yield value
            elif unknown == call("atan", var(name)):
                yield call("tan", value)
                continue
            for equation in _undone(context, unknown, value):
                yield from _solutions(context, equation, name, depth - 1)


def _factors_in_one_unknown(form: Normalizer, term: Term, name: str) -> list[tuple[Term, list[Term]]]:
    """Each factor as a polynomial in its one generator that varies, or whole with no coefficients."""
    ring = form.ring
    found: list[tuple[Term, list[Term]]] = []
    for factor, _ in ring.factors(form.ratio(term).top)[1]:
        varying = [generator for generator, _ in ring.powers(factor) if name in generator.term.free]
        if linear := _as_equal_powers(form, factor, name):
            found += ((equation, [ZERO, num(1)]) for equation in linear)
        elif len(varying) == 1 and varying[0].kind != "choice":
            found.append(
                (varying[0].term, list(map(ring.polynomial_term, coefficients_in(factor, varying[0]))))
            )
        elif varying:
            found.append((ring.polynomial_term(factor), []))
            for root in (each for each in varying if each.kind == "root" and each.detail == 2):
                plain, multiple = coefficients_in(factor, root)
                found.append(
                    (ring.polynomial_term(plain**2 - multiple**2 * root.args[0].top), [ZERO, num(1)])
                )
    return found


def _as_equal_powers(form: Normalizer, polynomial: Polynomial, name: str) -> list[Term]:
    """If it is p*a*u**n - (1 - p)*b*v**n for a parameter p and n > 1, terms that vanish where it does."""
    ring = form.ring
    for parameter, degree in ring.powers(polynomial):
        if degree > 1 or parameter.kind != "var" or name in parameter.term.free:
            continue
        at_zero, slope = coefficients_in(polynomial, parameter)
        if at_zero.is_zero() or (at_zero + slope).is_zero():
            continue
        constant, factors = ring.factors_of(ring.fraction(at_zero + slope, -at_zero))
        written = [(ring.polynomial_term(factor), power) for factor, power in factors]
        order = gcd(*(power for factor, power in written if name in factor.free))
        if order > 1:
            base = mul(*(factor ** (power // order) for factor, power in written if name in factor.free))
            fixed = mul(
                num(constant), *(factor**power for factor, power in written if name not in factor.free)
            )
            root = call("abs", (1 - parameter.term) / (parameter.term * fixed)) ** num(1, order)
            return [base - root, base + root]
    return []


def _polynomial_roots(coefficients: list[Term]) -> list[Term]:
    powers = [power for power, coefficient in enumerate(coefficients) if coefficient != ZERO]
    if not powers or powers[-1] == 0:
        return []
    degree = powers[-1]
    if powers == [degree]:
        return [ZERO]
    if powers == [0, degree]:
        value = -coefficients[0] / coefficients[degree]
        if degree == 1:
            return [value]
        return [value ** num(1, degree), -((value if degree % 2 == 0 else -value) ** num(1, degree))]
    if (step := gcd(*powers)) > 1:
        inner = _polynomial_roots(coefficients[::step])
        return [root for value in inner for root in _polynomial_roots([-value, *[ZERO] * (step - 1), num(1)])]
    if degree == 2:
        c, b, a = coefficients
        return [(-b + sign * sqrt(b**2 - 4 * a * c)) / (2 * a) for sign in (1, -1)]
    return []


def _undone(context: Context, unknown: Term, value: Term) -> list[Term]:
    """Terms that vanish where unknown = value."""
    if unknown.op == "var":
        return []
    if unknown.op == "pow":
        return [unknown.args[0] - value ** (1 / unknown.args[1])]
    if unknown.op != "call":
        return [unknown - value] if value == ZERO and unknown.op in ("add", "mul", "neg") else []
    u = unknown.args[0]
    if unknown.data in _INVERSES:
        outside = unknown.data == "exp" and context.entails(Term("<=", (value, ZERO)), 0)
        return [] if outside else [u - _INVERSES[unknown.data](value)]
    if unknown.data in ("sin", "cos"):
        angle = call("a" + unknown.data, value)
        return [u - angle, u + angle, u - PI + angle, u + PI - angle]
    return [u - value, u + value] if unknown.data == "abs" else [u] if value == ZERO else []


def _recast(context: Context, term: Term, name: str) -> Iterator[Term]:
    """Equations with the same solutions in which logs are undone, or a product of powers is taken apart."""
    parts = [part for part in parts_of(context, term) if name in part.term.free]
    logs = [part for part in parts if part.is_call("log")]
    if logs and all(part.degree == 1 and (part in logs or part.term.op == "var") for part in parts):
        if all(name not in part.coefficient.free for part in parts):
            yield exp(term / logs[0].coefficient) - 1
        return
    plain = context.simplify(term)
    summands = plain.args if plain.op == "add" else ()
    groups: dict[frozenset[Term], list[Term]] = {}
    has_exp = any(part.is_call("exp") for part in parts)
    for summand in summands:
        inner = summand.args[0] if summand.op == "neg" else summand
        factors = inner.args if inner.op == "mul" else (inner,)
        varying = frozenset(f for f in factors if name in f.free and ("call" in f.ops or not has_exp))
        groups.setdefault(varying, []).append(summand)
    if len(groups) == 2:
        first, second = (add(*group) for group in groups.values())
        yield log(-first / second)


def _by_branch(context: Context, term: Term, name: str, depth: int) -> Iterator[Term]:
    """Solve in each branch of the first absolute value or case distinction."""
    for part in subterms(term, inside_binders=False):
        if name in part.free and (part.op == "cases" or (part.op == "call" and part.data == "abs")):
            options = (
                [value for value, _ in branches(part)]
                if part.op == "cases"
                else [part.args[0], -part.args[0]]
            )
            for option in options:
                yield from _solutions(context, replace(term, part, option), name, depth - 1)
            return


@lru_cache(maxsize=1024)
def boundaries(term: Term) -> list[Term]:
    """Terms that vanish where a relation in it changes, or where it has a kink, a jump or an edge."""
    found: dict[Term, None] = {}
    for part in subterms(term, inside_binders=False):
        if part.op in RELATIONS:
            found[part.args[0] - part.args[1]] = None
        elif part.op == "call" and part.data == "abs":
            found[part.args[0]] = None
        elif part.op == "call" and (definition := unfold(part)) is not None:
            found.update(dict.fromkeys(boundaries(definition)))
        if part.op in ("div", "pow", "call"):
            found.update(dict.fromkeys(gap for need in own_conditions(part) for gap in _gaps(need)))
    return [gap for gap in found if gap.free]


def _gaps(formula: Term) -> list[Term]:
    if formula.op in RELATIONS:
        return [formula.args[0] - formula.args[1]]
    return [gap for arg in formula.args if arg.is_formula for gap in _gaps(arg)]
