"""Formal derivatives. They are the true ones wherever `definedness.smoothness` holds."""

from __future__ import annotations

from functools import lru_cache

from .definedness import literal
from .functions import FUNCTIONS, log, unfold
from .terms import (
    ONE,
    UNDEFINED,
    ZERO,
    Term,
    add,
    apply,
    bind,
    branches,
    cases,
    mul,
    num,
    rename_bound,
    substitute,
)


def _sum(*terms: Term) -> Term:
    return add(*(term for term in terms if term != ZERO))


def _product(*terms: Term) -> Term:
    return ZERO if ZERO in terms else mul(*(term for term in terms if term != ONE))


@lru_cache(maxsize=4096)
def derivative(term: Term, name: str) -> Term:
    if name not in term.free:
        return ZERO
    op, args = term.op, term.args
    if op == "var":
        return ONE
    if op in ("add", "named"):
        return _sum(*(derivative(arg, name) for arg in args))
    if op == "neg":
        return -derivative(args[0], name)
    if op == "mul":
        return _sum(
            *(_product(derivative(arg, name), *args[:i], *args[i + 1 :]) for i, arg in enumerate(args))
        )
    if op == "div":
        top, bottom = args
        through_top = derivative(top, name) / bottom if name in top.free else ZERO
        return _sum(through_top, _product(-top / bottom**2, derivative(bottom, name)))
    if op == "pow":
        return _power_rule(term, name)
    if op == "cases":
        return cases(*((derivative(value, name), condition) for value, condition in branches(term)))
    if op == "apply":
        return _sum(*(_product(partial(term, i), derivative(arg, name)) for i, arg in enumerate(args)))
    if op == "call":
        if (definition := unfold(term)) is not None:
            return derivative(definition, name)
        if outer := FUNCTIONS[term.data].derivative:
            return _product(outer(args[0]), derivative(args[0], name))
    if op in ("sum", "product", "integral"):
        return _under_binder(rename_bound(term, (name,)), name)
    return UNDEFINED  # `smoothness` is false for it


def _power_rule(power: Term, name: str) -> Term:
    base, exponent = power.args
    if name in exponent.free:
        return power * derivative(exponent * log(base), name)
    value = literal(exponent)
    if value is not None and not value:
        return ZERO
    lowered = exponent - 1 if value is None else num(value - 1)
    return _product(exponent, base**lowered, derivative(base, name))


def partial(application: Term, position: int) -> Term:
    head = application.data
    orders = list(head.orders or (0,) * len(application.args))
    orders[position] += 1
    return apply(head._replace(orders=tuple(orders)), *application.args)


def _under_binder(binder: Term, name: str) -> Term:
    body, lower, upper = binder.args
    slope = derivative(body, name)
    if binder.op == "sum":
        return binder.with_args((slope, lower, upper))
    if binder.op == "product":
        return binder * bind("sum", binder.data, slope / body, lower, upper)
    return _sum(
        ZERO if slope == ZERO else binder.with_args((slope, lower, upper)),
        _product(substitute(body, {binder.data: upper}), derivative(upper, name)),
        _product(-substitute(body, {binder.data: lower}), derivative(lower, name)),
    )
