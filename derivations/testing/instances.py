"""A theorem's stated minimisers against a direct numeric minimisation of its risk."""

from __future__ import annotations

from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from ..errors import InputError
from ..kernel import RELATIONS, Term, all_of, conjuncts, subterms, var
from ..risk import numeric_minimum
from ..stating.theorem import Theorem
from ..stating.theorem_minimum import Statement
from .strategies import compiled, parameters_of
from .trials import Trial, expect, run_trials, short

# Relative to the risk. The numerics carry 60 digits, and their search locates a minimum to about 20.
_NO_WORSE, _AS_GOOD = 1e-30, 1e-50
_NEARBY = 1e-6


def check_instances(theorem: Theorem, *, examples: int = 30, **parameters: SearchStrategy[Any]) -> None:
    """Test on Hypothesis instances that the stated minimisers are those that a numeric search finds.

    Parameters are drawn from small fractions that meet the assumptions, unless given a strategy by name.
    """
    if not isinstance(theorem, Theorem) or theorem._statement is None:
        raise InputError(f"check_instances needs a Theorem that has a risk, not {theorem!r}")
    statement = theorem._statement
    parts = [part for each in theorem._assumptions for part in conjuncts(theorem._definitions.expand(each))]
    usable = [each for each in parts if each.free != {"y"} or "prob" in each.ops]  # but not y in {-1, 1}
    bounds = all_of(*(each for each in usable if statement.name in parameters_of(each)))
    rest = [each for each in usable if statement.name not in parameters_of(each)]
    check = partial(_check_set if statement.stated.is_formula else _check_point, statement, bounds)
    run_trials(check, (statement.risk, statement.stated, bounds), rest, examples, parameters, statement.name)


class _Risk:
    """Infinite outside the bounds."""

    def __init__(self, statement: Statement, bounds: Term, trial: Trial) -> None:
        self._height, self._allowed = (trial.along(term, statement.name) for term in (statement.risk, bounds))
        edges = _edges(bounds, statement.name, trial)
        self.lowest = numeric_minimum.lowest(self, marks=edges)
        self.probes = [*numeric_minimum.grid(), *edges]

    def __call__(self, place: Any) -> Any:
        return self._height(place) if self._allowed(place) is True else numeric_minimum.mp.inf

    def excess(self, place: Any) -> Any:
        return (self(place) - self.lowest.value) / max(abs(self.lowest.value), _AS_GOOD)

    def beaten(self, place: Any) -> str:
        ours, theirs = ((short(each), short(self(each))) for each in (place, self.lowest.place))
        return f"the stated minimiser {ours[0]} has the risk {ours[1]}, but {theirs[0]} has {theirs[1]}"


def _edges(formula: Term, name: str, trial: Trial) -> list[Any]:
    """The values with which the formula compares the variable."""
    compared = (part for part in subterms(formula) if part.op in RELATIONS and var(name) in part.args)
    sides = (side for part in compared for side in part.args if name not in parameters_of(side))
    return [value for side in sides if numeric_minimum.mp.isfinite(value := trial.along(side, "")(0))]


def _check_point(statement: Statement, bounds: Term, trial: Trial) -> None:
    risk, stated = _Risk(statement, bounds, trial), trial.along(statement.stated, "")(0)
    expect(numeric_minimum.mp.isfinite(stated), lambda: "the stated minimiser has no real value")
    expect(risk.excess(stated) <= _NO_WORSE, partial(risk.beaten, stated))
    for rival in (risk.lowest.place, *risk.probes):
        is_elsewhere = abs(rival - stated) > 1e-3 * max(1, abs(stated))
        is_as_good = risk(rival) <= risk(stated) + _AS_GOOD * abs(risk(stated))
        expect(not (is_elsewhere and is_as_good), lambda: f"{short(rival)} does as well as {short(stated)}")  # noqa: B023


def _check_set(statement: Statement, bounds: Term, trial: Trial) -> None:
    _, name, stated = statement
    risk, numbers = _Risk(statement, bounds, trial), trial.numbers(stated)
    edges = _edges(stated, name, trial)
    probes = [each for each in (*risk.probes, *edges) if numeric_minimum.mp.isfinite(risk(each))]
    members = [each for each in probes if compiled(stated)({**numbers, name: each})]
    for place in members:
        expect(risk.excess(place) <= _NO_WORSE, partial(risk.beaten, place))
    least = min(map(risk, members), default=risk.lowest.value)
    if not members and not risk.lowest.is_far_out:
        found = risk.lowest.place
        expect(
            _nearly_holds(stated, name, found, trial), lambda: f"{short(found)} is best, but is not stated"
        )
    for place in probes if members else ():
        if risk(place) <= least and all(abs(place - each) > _NEARBY for each in edges if each != place):
            expect(place in members, lambda: f"{short(place)} is a minimiser, but is not stated")  # noqa: B023


def _nearly_holds(formula: Term, name: str, place: Any, trial: Trial) -> bool:
    """An equation counts as true if its sides cross near the place."""
    if formula.op in ("and", "or"):
        parts = (_nearly_holds(part, name, place, trial) for part in formula.args)
        return all(parts) if formula.op == "and" else any(parts)
    if formula.op != "=" or name not in formula.free:
        return bool(trial.value(formula, **{name: place}))
    gap, step = trial.along(formula.args[0] - formula.args[1], name), _NEARBY * max(1, abs(place))
    return bool(gap(place - step) * gap(place + step) <= 0)
