"""The sympy symbols that theorems about binary classification are written in."""

from __future__ import annotations

from typing import Any

import sympy

from .errors import InputError
from .notation import read, read_expression, to_text

__all__ = ["F", "P", "eta", "f", "l", "prior", "x", "y"]

F, x, y = sympy.symbols("F x y")


def _event(event: object) -> str:
    if isinstance(event, dict):
        return " & ".join(f"{name} = {to_text(read(value).term)}" for name, value in event.items())
    return event if isinstance(event, str) else to_text(read(event).term)


def P(event: object = None, /, *, given: object = None, **values: object) -> Any:
    """A probability, as the sympy Symbol that bears its name.

    >>> P(y=1, given=x), P(x, given={y: -1}), P("H | ~E")
    (P(y=1|x), P(x|y=-1), P(H|~E))
    """
    events = [_event(each) for each in (event, values or None) if each is not None]
    if not events:
        raise InputError("P needs an event, as in P(y=1), P(x) or P('H|E')")
    condition = "" if given is None else f" | {_event(given)}"
    term = read_expression(f"P({', '.join(events)}{condition})").term
    if term.op != "prob":
        raise InputError(f"{to_text(term)} is not one probability")
    return sympy.Symbol(to_text(term))


eta, prior = P(y=1, given=x), P(y=1)
_positive, _negative = P(x, given={y: 1}), P(x, given={y: -1})
l = sympy.log(_positive / _negative)
f = (_positive - _negative) / (_positive + _negative)
