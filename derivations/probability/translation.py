"""Chooses the translation for a claim, after checking that one applies."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import InputError
from ..kernel import (
    LONGEST_WRITTEN_OUT,
    PROBABILITY_OPS,
    SCOPES,
    Term,
    add,
    is_finite_fold,
    literal,
    map_args,
    mul,
    num,
    substitute,
    subterms,
    var,
)
from .expectations import mix
from .model import Model, Unsupported, event_atoms
from .tables import tabulate

_LARGEST_WRITTEN_OUT = 20_000


def translate(claim: Term, assumptions: Sequence[Term]) -> Model:
    if all(term.ops.isdisjoint(PROBABILITY_OPS) for term in (claim, *assumptions)):
        return Model(claim, list(assumptions))
    _check_names((claim, *assumptions))
    claim, *assumptions = stated = [_written_out(term) for term in (claim, *assumptions)]
    nodes = list(
        dict.fromkeys(part for term in stated for part in subterms(term) if part.op in PROBABILITY_OPS)
    )
    for binder in (part for term in stated for part in subterms(term) if part.op in SCOPES):
        _check_binder(binder)
    if any("apply" in node.ops for node in nodes):
        raise Unsupported("unknown functions and indexed variables cannot yet stand inside P, E, Var or Cov")
    if any(arg.ops & PROBABILITY_OPS for node in nodes if node.op == "prob" for arg in node.args):
        raise Unsupported("an event cannot yet mention a probability or an expectation")
    if all(node.op == "prob" for node in nodes):
        return tabulate(claim, assumptions, nodes)
    return mix(claim, assumptions, nodes)


def _check_names(terms: Sequence[Term]) -> None:
    """The translations make up names with # in them, which must not meet the user's."""
    for part in (part for term in terms for part in subterms(term) if part.op in ("var", "apply")):
        if "#" in (name := part.data if part.op == "var" else part.data.name):
            raise InputError(f"a name cannot contain # in a claim about probabilities: {name}")


def _written_out(term: Term) -> Term:
    """With each short sum of probabilities spelled out, so that its events are known."""
    if term.ops.isdisjoint(PROBABILITY_OPS) or term.op in PROBABILITY_OPS:
        return term
    if is_finite_fold(term):
        first, last = map(literal, term.args[1:])
        if (
            first is not None
            and last is not None
            and first.q == last.q == 1
            and last - first < LONGEST_WRITTEN_OUT
        ):
            events = (arg for node in subterms(term.args[0]) if node.op == "prob" for arg in node.args)
            if any(var(term.data) in event_atoms(event) for event in events):
                raise InputError(
                    f"the index {term.data} is a number, not an event; "
                    f"name the variable that takes it as a value, as in P(Y={term.data})"
                )
            items = []
            for index in range(int(first.p), int(last.p) + 1):
                items.append(_written_out(substitute(term.args[0], {term.data: num(index)})))
                if len(items) * items[-1].size > _LARGEST_WRITTEN_OUT:
                    raise Unsupported("a sum of probabilities is too long to write out")
            return (add if term.op == "sum" else mul)(*items)
    return map_args(term, _written_out)


def _check_binder(binder: Term) -> None:
    """A bound variable in P or E makes infinitely many events or functions, unless it is polynomial."""
    for scoped in binder.args[: SCOPES[binder.op]]:
        for node in subterms(scoped):
            if node.op in PROBABILITY_OPS and binder.data in node.free:
                polynomial = all(_is_polynomial(arg, binder.data) for arg in node.args)
                if node.op == "prob" or not polynomial or binder.data[0].isupper():
                    raise Unsupported(
                        f"the bound variable {binder.data} cannot yet stand inside P, E, Var or Cov"
                    )


def _is_polynomial(term: Term, name: str) -> bool:
    if name not in term.free or term.op == "var":
        return True
    if term.op == "pow":
        exponent = literal(term.args[1])
        return (
            exponent is not None and exponent.q == 1 and exponent >= 0 and _is_polynomial(term.args[0], name)
        )
    if term.op == "div":
        return name not in term.args[1].free and _is_polynomial(term.args[0], name)
    return term.op in ("add", "mul", "neg") and all(_is_polynomial(arg, name) for arg in term.args)
