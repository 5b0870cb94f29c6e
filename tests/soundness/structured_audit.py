"""Holds the verdict on a structured claim against the oracle, on the reading that the verdict shows."""

from fractions import Fraction
from itertools import islice
from random import Random

import derivations as dv
from soundness.audit import Finding, is_called_undefined
from soundness.oracle import (
    WORLD,
    Undefined,
    Unsure,
    World,
    almost_surely,
    at_each_outcome,
    is_defined,
    outcome,
    value,
)
from soundness.trees import MOMENTS, nodes, op_of, parse, symbols
from soundness.wordings import RANDOM_NAMES, respelled
from soundness.worlds import draw

_DRAWS, _POINTS = 150, 24
_CHANCES, _FAILING = "with probabilities", "failing in outcome"


def _random_names(claim, wording, guesses):
    """Those that stand in a moment or are declared, and whatever else the guesses do not call constant."""
    tree = ("and", claim.statement, *wording.assumptions)
    kinds = (*MOMENTS, "random", "independent")
    found = {name for _, part in nodes(tree) if op_of(part) in kinds for name in symbols(part)} & set(
        RANDOM_NAMES
    )
    found |= {guess.split()[0] for guess in guesses if " is random" in guess}
    return sorted(name for name in found if f"{name} is constant" not in guesses)


def _admitted(claim, variables):
    random = Random(repr(claim))
    points = (draw(random, claim, variables) for _ in range(_DRAWS))
    admitted = (p for p in points if all(almost_surely(each, p) is True for each in claim.assumptions))
    return islice(admitted, _POINTS)


def _at(claim, point):
    used = symbols(("and", claim.statement, *claim.assumptions)) - point[WORLD].random
    return ", ".join(f"{name} = {each}" for name, each in point.items() if name in (*used, WORLD))


def _is_defined(claim, point):
    return all(is_defined(claim.statement, each) is True for each in at_each_outcome(claim.statement, point))


def _audit_proof(claim, variables):
    checked = False
    for point in _admitted(claim, variables):
        result = almost_surely(claim.statement, point)
        if result is False:
            return Finding("proved", f"proved, but false at {_at(claim, point)}")
        checked = checked or result is True or (result is Unsure and _is_defined(claim, point))
    return Finding("proved", checked=checked)


def point_of(counterexample):
    """The point and its world. What it says of moments is left out, for the oracle works those out."""
    point, columns = {}, {}
    for name, text in counterexample.items():
        key = f"g[{name[2:-1]}]" if name.startswith("g(") else name
        if text.startswith("["):
            columns[key] = [value(each, {}) for each in parse(f"({text[1:-1]},)")[1:]]
        else:
            point[key] = parse(text) if text.startswith("Lambda") else value(parse(text), {})
    if not columns and any(name.startswith("P(") for name in point):
        raise Unsure  # a joint table of events, which does not give the variables' values
    chances = columns.pop(_CHANCES, [Fraction(1)])
    if not all(isinstance(each, Fraction) for column in (chances, *columns.values()) for each in column):
        raise Unsure
    if sum(chances) != 1 or min(chances) <= 0:
        raise Undefined
    world = World([(chance, {n: c[row] for n, c in columns.items()}) for row, chance in enumerate(chances)])
    return point | world.outcomes[int(point.get(_FAILING, 1)) - 1][1] | {WORLD: world}


def _audit_counterexample(claim, counterexample, variables):
    if claim.true and set(variables) <= set(RANDOM_NAMES):
        return Finding("refuted", f"true, but refuted at {counterexample}")
    try:
        point = point_of(counterexample)
    except Unsure:
        return Finding("refuted")
    except Undefined:
        return Finding("refuted", f"{counterexample} is no distribution")
    results = [
        *(almost_surely(each, point) for each in claim.assumptions),
        outcome(("not", claim.statement), point),
    ]
    if False in results or Undefined in results:
        return Finding("refuted", f"{counterexample} is no counterexample: {results}")
    return Finding("refuted", checked=Unsure not in results)


def audit(claim, wording, **limits):
    try:
        verdict = wording.verdict(**limits)
    except dv.InputError as error:
        if "cannot tell whether" in str(error):
            return Finding("refused")
        if "contradict" not in str(error):
            return Finding("refused", f"a well-formed claim was refused: {error}")
        point = next(_admitted(claim, []), None)
        return Finding("refused", point and f"called contradictory, but met at {_at(claim, point)}")
    if verdict.status == "undecided":
        return Finding("undecided")
    plain = {written: name for name, written in wording.spelling}
    variables = _random_names(claim, wording, [respelled(guess, plain) for guess in verdict.guesses])
    if verdict.status == "proved":
        return _audit_proof(claim, variables)
    if not is_called_undefined(verdict):
        found = {respelled(name, plain): text for name, text in verdict.counterexample.items()}
        return _audit_counterexample(claim, found, variables)
    point = next((each for each in _admitted(claim, variables) if _is_defined(claim, each)), None)
    return Finding("nowhere", point and f"called defined nowhere, but defined at {_at(claim, point)}")
