"""A theorem's stated result against a direct numeric minimisation of its risk."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import sympy
from hypothesis.strategies import SearchStrategy

from ..errors import InputError
from ..kernel import Term, all_of, conjuncts, substitute, var
from ..notation import to_text
from ..notation.sympy_bridge import from_sympy, to_sympy
from ..probability import Unsupported
from ..risk import numeric_minimum
from ..stating.statement import Statement
from ..stating.theorem import Theorem
from .finite import Finite, cannot, finite_cases
from .line_search import Heights, Line, check_point, check_set, check_value, number
from .strategies import parameters_of
from .trials import Trial, check_examples, expect, run_trials, short

_STEP, _ROUNDING = "step#", 1e-40


def check_instances(theorem: Theorem, *, examples: int = 30, **parameters: SearchStrategy[Any]) -> None:
    """Test on Hypothesis instances that the stated result is what a numeric search finds.

    Parameters are drawn from small fractions that meet the assumptions, unless given a strategy by name.
    """
    statement = theorem._text.statement if isinstance(theorem, Theorem) else None
    if statement is None:
        raise InputError(f"check_instances needs a Theorem that has a risk, not {theorem!r}")
    check_examples(examples)
    statement = statement if statement.stated else _as_found(theorem, statement)
    text = theorem._text
    try:
        cases = list(finite_cases(statement, list(map(text.definitions.expand, text.assumptions))))
    except Unsupported as cause:
        raise cannot(str(cause)) from None
    for case in cases:
        _run(_without_equations(case), -(-examples // len(cases)), parameters)


def _as_found(theorem: Theorem, statement: Statement) -> Statement:
    members = theorem.verify()._members
    if members is None:
        raise cannot("it states no result, and none was found")
    point = statement.unknowns.values_in(members)
    return replace(statement, point=point, unique=False) if point else replace(statement, condition=members)


def _without_equations(case: Finite) -> Finite:
    """No drawn number would meet an equation, so each linear one among the parameters is solved for one."""
    statement, assumptions = case
    for place in range(len(assumptions)):
        if not statement.unknowns.occur_in(equation := assumptions[place]):
            values = _solved(equation, sorted(parameters_of(equation) - {"eta", "prior"}))
            statement = statement.rewritten(partial(substitute, values=values))
            assumptions = [
                all_of() if values and e is equation else substitute(e, values) for e in assumptions
            ]
    return Finite(statement, assumptions)


def _solved(equation: Term, names: Sequence[str]) -> dict[str, Term]:
    if equation.op == "=" and "prob" not in equation.ops:
        gap = sympy.together(to_sympy(equation.args[0] - equation.args[1]).doit())
        for symbol in (each for name in reversed(names) for each in gap.free_symbols if each.name == name):
            name, value = sympy.solve_linear(gap, symbols=[symbol])
            if name == symbol:
                return {symbol.name: from_sympy(value).term}
    return {}


def _run(case: Finite, examples: int, strategies: Mapping[str, SearchStrategy[Any]]) -> None:
    statement, assumptions = case
    names = statement.unknowns.names
    parts = [part for each in assumptions for part in conjuncts(each)]
    constraints = [each for each in parts if not parameters_of(each).isdisjoint(names)]
    if len(names) > 1 and not statement.point:
        raise cannot(f"over several variables, it needs a stated {statement.word('izer')}=")
    is_free_number = len(names) == 1 and not (statement.point and any(e.op == "=" for e in constraints))
    check = (
        partial(
            _check_one,
            statement,
            Line(_risk(statement), names[0], all_of(*constraints), statement.word("iser")),
        )
        if is_free_number
        else partial(_check_several, statement, constraints, list(_lines(statement, constraints)))
    )
    terms = (statement.objective, *statement.stated, *constraints)
    run_trials(
        check, terms, [each for each in parts if each not in constraints], examples, strategies, *names
    )


def _risk(statement: Statement) -> Term:
    return -statement.objective if statement.is_maximum else statement.objective


def _check_one(statement: Statement, line: Line, trial: Trial) -> None:
    risk = Heights(line, trial)
    if not numeric_minimum.mp.isfinite(risk.lowest.value):
        return  # the theorem is about the parameters at which it has a risk
    if statement.point:
        check_point(risk, statement.point[0], statement.unique)
    if statement.condition:
        check_set(risk, statement.condition, statement.unique)
    if statement.value:
        check_value(risk.lowest.value * (-1 if statement.is_maximum else 1), statement.value, trial)


def _lines(statement: Statement, constraints: Sequence[Term]) -> Iterator[Line]:
    """Through the stated point, along each variable that no equation fixes, and between two of them."""
    risk, free, others = _risk(statement), list(statement.unknowns.names), list(constraints)
    while equation := next((each for each in others if each.op == "="), None):
        others.remove(equation)
        if not (values := _solved(equation, free)):
            raise cannot(f"the constraint {to_text(equation)[:60]} is linear in none of the variables")
        free = [name for name in free if name not in values]
        risk, others = substitute(risk, values), [substitute(each, values) for each in others]
    point = dict(zip(statement.unknowns.names, statement.point, strict=True))
    pairs = [{first: 1, second: sign} for first, second in combinations(free, 2) for sign in (1, -1)]
    for direction in [{name: 1} for name in free] + pairs[: 2 * len(free)]:
        moved = {name: point[name] + direction.get(name, 0) * var(_STEP) for name in free}
        yield Line(substitute(risk, moved), _STEP, substitute(all_of(*others), moved))


def _check_several(
    statement: Statement, constraints: Sequence[Term], lines: Sequence[Line], trial: Trial
) -> None:
    at, noun = partial(statement.unknowns.at, values=statement.point), statement.word("iser")
    height = number(at(statement.objective), trial)
    expect(numeric_minimum.mp.isfinite(height), lambda: f"there is no real value at the stated {noun}")
    for each in constraints:
        if each.op == "=":
            holds = abs(number(at(each.args[0] - each.args[1]), trial)) < _ROUNDING
        else:
            holds = number(at(each), trial) is True
        expect(holds, lambda: f"the stated {noun} does not meet {to_text(each)}")  # noqa: B023
    for risk in (Heights(line, trial) for line in lines):
        gain = risk(0) - risk.lowest.value
        expect(risk.is_no_worse(0), lambda: f"the stated {noun} is beaten by {short(gain)}")  # noqa: B023
        is_alone = not statement.unique or risk.rival(0) is None
        expect(is_alone, lambda: f"another point does as well as the stated {noun}")
    if statement.value:
        check_value(height, statement.value, trial)
