"""What is stated of a minimum in one number, against a direct numeric search."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from ..kernel import RELATIONS, Term, subterms, var
from ..risk import numeric_minimum
from .strategies import parameters_of
from .trials import Trial, expect, short

# Relative to the risk. The numerics carry 60 digits, and their search locates a minimum to about 20.
_NO_WORSE, _AS_GOOD = 1e-30, 1e-50
_NEARBY, _SAME_VALUE = 1e-6, 1e-9


class Line(NamedTuple):
    """`risk` is minimised over the values of `name` that meet `bounds`."""

    risk: Term
    name: str
    bounds: Term
    noun: str = "minimiser"


class Heights:
    """The risk in one instance. It is infinite outside the bounds."""

    def __init__(self, line: Line, trial: Trial) -> None:
        self.line, self.trial = line, trial
        self._height, self._allowed = (trial.along(term, line.name) for term in (line.risk, line.bounds))
        edges = _edges(line.bounds, line.name, trial)
        self.lowest = numeric_minimum.lowest(self, marks=edges)
        self.probes = [*numeric_minimum.grid(), *edges]

    def __call__(self, place: Any) -> Any:
        return self._height(place) if self._allowed(place) is True else numeric_minimum.mp.inf

    def is_no_worse(self, place: Any) -> bool:
        return bool(self(place) - self.lowest.value <= _NO_WORSE * abs(self.lowest.value) + _AS_GOOD)

    def beaten(self, place: Any) -> str:
        ours, theirs = ((short(each), short(self(each))) for each in (place, self.lowest.place))
        return (
            f"the stated {self.line.noun} {ours[0]} has the risk {ours[1]}, but {theirs[0]} has {theirs[1]}"
        )

    def rival(self, place: Any) -> Any:
        """Another place that does as well, or None."""
        others = (p for p in (self.lowest.place, *self.probes) if abs(p - place) > 1e-3 * max(1, abs(place)))
        return next(
            (each for each in others if self(each) <= self(place) + _AS_GOOD * abs(self(place))), None
        )


def _edges(formula: Term, name: str, trial: Trial) -> list[Any]:
    """The values with which the formula compares the variable."""
    compared = (part for part in subterms(formula) if part.op in RELATIONS and var(name) in part.args)
    sides = (side for part in compared for side in part.args if name not in parameters_of(side))
    return [value for side in sides if numeric_minimum.mp.isfinite(value := number(side, trial))]


def number(term: Term, trial: Trial) -> Any:
    """Infinite where the term has no real value."""
    return trial.along(term, "")(0)


def check_point(risk: Heights, point: Term, unique: bool) -> None:
    stated = number(point, risk.trial)
    expect(numeric_minimum.mp.isfinite(stated), lambda: f"the stated {risk.line.noun} has no real value")
    expect(risk.is_no_worse(stated), partial(risk.beaten, stated))
    rival = risk.rival(stated) if unique else None
    expect(rival is None, lambda: f"{short(rival)} does as well as {short(stated)}")


def check_value(found: Any, value: Term, trial: Trial) -> None:
    stated = number(value, trial)
    is_near = abs(stated - found) <= _SAME_VALUE * max(1, abs(found))
    expect(
        is_near, lambda: f"the stated optimal value is {short(stated)}, but the search found {short(found)}"
    )


def check_set(risk: Heights, stated: Term, is_whole: bool) -> None:
    name, trial = risk.line.name, risk.trial
    edges, holds = _edges(stated, name, trial), trial.along(stated, name)
    probes = [each for each in (*risk.probes, *edges) if numeric_minimum.mp.isfinite(risk(each))]
    members = [each for each in probes if holds(each) is True]
    for place in members:
        expect(risk.is_no_worse(place), partial(risk.beaten, place))
    if not is_whole:
        return
    least = min(map(risk, members), default=risk.lowest.value)
    if not members and not risk.lowest.is_far_out:
        found = risk.lowest.place
        expect(
            _nearly_holds(stated, name, found, trial), lambda: f"{short(found)} is best, but is not stated"
        )
    for place in probes if members else ():
        if risk(place) <= least and all(abs(place - each) > _NEARBY for each in edges if each != place):
            expect(place in members, lambda: f"{short(place)} is a {risk.line.noun}, but is not stated")  # noqa: B023


def _nearly_holds(formula: Term, name: str, place: Any, trial: Trial) -> bool:
    """An equation counts as true if its sides cross near the place."""
    if formula.op in ("and", "or"):
        parts = (_nearly_holds(part, name, place, trial) for part in formula.args)
        return all(parts) if formula.op == "and" else any(parts)
    if formula.op != "=" or name not in formula.free:
        return trial.along(formula, name)(place) is True
    gap, step = trial.along(formula.args[0] - formula.args[1], name), _NEARBY * max(1, abs(place))
    return bool(gap(place - step) * gap(place + step) <= 0)
