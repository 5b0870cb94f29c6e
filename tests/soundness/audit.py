"""Puts a generated claim to `prove`, and holds the verdict against the oracle."""

import re
from fractions import Fraction
from random import Random
from typing import NamedTuple

import derivations as dv
from soundness.oracle import Undefined, Unsure, is_defined, outcome, value
from soundness.trees import names, parse, show

BUDGET = 8000
# Few and small, so that ties, poles and edges of domains are met.
_VALUES = tuple(map(Fraction, "0 0 1 1 -1 -1 2 -2 1/2 1/2 -1/2 3 -3 1/3 3/2 4 -7/5 2/7 -5 1003".split()))  # noqa: SIM905
_SEQUENCES = tuple(map(parse, ("Lambda(k, k**2 - 3)", "Lambda(k, 0)", "Lambda(k, (-2)**k)")))
_POINTS, _POINTS_FOR_INTEGRALS = 16, 3


class Finding(NamedTuple):
    """`status` is a verdict's, "nowhere" (defined) or "contradictory". `fault` is None if all is well.

    `checked` says whether the oracle could evaluate the evidence: a proved claim at some point that meets
    its assumptions, or a counterexample.
    """

    status: str
    fault: str | None = None
    checked: bool = False


def points(claim):
    random = Random(repr(claim))
    variables = sorted(names(("tuple", claim.statement, *claim.assumptions)) & set("xyzn"))
    count = _POINTS_FOR_INTEGRALS if claim.family == "integrals" else _POINTS
    draws = (tuple(random.choice(_VALUES) for _ in variables) for _ in range(count))
    for values in dict.fromkeys([(Fraction(0),) * len(variables), *draws]):
        yield dict(zip(variables, values, strict=True)) | {"u": random.choice(_SEQUENCES)}


def admitted(claim):
    return (p for p in points(claim) if all(outcome(each, p) is True for each in claim.assumptions))


def _at(point):
    return ", ".join(f"{name} = {show(each)}" for name, each in point.items())


def _condition(text):
    try:
        return parse(text)
    except SyntaxError:  # a quantifier, or that a limit exists
        return ("unread",)


def _audit_proof(claim, verdict):
    provided, checked = ("and", *map(_condition, verdict.provided)), False
    for point in admitted(claim):
        result, promised = outcome(claim.statement, point), outcome(provided, point)
        defined = is_defined(claim.statement, point) if result is Unsure else result is not Undefined
        checked = checked or defined is True
        if result is False:
            return Finding("proved", f"proved, but false at {_at(point)}")
        if promised is True and defined is False:
            return Finding("proved", f"proved provided {verdict.provided}, but undefined at {_at(point)}")
        if promised is False and defined is True:
            return Finding("proved", f"provided {verdict.provided} is not needed at {_at(point)}")
    return Finding("proved", checked=checked)


def _audit_counterexample(claim, verdict):
    if claim.true:
        return Finding("refuted", f"true, but refuted at {verdict.counterexample}")
    try:
        trees = {name: parse(text) for name, text in verdict.counterexample.items()}
        point = {name: tree if name == "u" else value(tree, {}) for name, tree in trees.items()}
    except Unsure:
        return Finding("refuted")
    except Undefined:
        return Finding("refuted", f"{verdict.counterexample} is not a real point")
    results = [outcome(each, point) for each in (*claim.assumptions, ("not", claim.statement))]
    if False in results or Undefined in results:
        return Finding("refuted", f"{verdict.counterexample} is no counterexample: {results}")
    return Finding("refuted", checked=Unsure not in results)


def is_called_undefined(verdict):
    """A side that diverges is undefined, too. No generated claim has infinity for a side."""
    return bool(re.search(r"defined at no point|^it fails; in fact .* = -?oo", verdict.reason))


def audit(claim, budget=BUDGET, timeout=20):
    """Any exception but InputError is let through."""
    try:
        verdict = dv.prove(
            show(claim.statement), list(map(show, claim.assumptions)), budget=budget, timeout=timeout
        )
    except dv.InputError as error:
        if "contradict" not in str(error):
            return Finding("refused", f"a well-formed claim was refused: {error}")
        point = next(admitted(claim), None)
        return Finding("refused", point and f"called contradictory, but met at {_at(point)}")
    if verdict.status == "proved":
        return _audit_proof(claim, verdict)
    if verdict.status == "undecided":
        return Finding("undecided")
    if not is_called_undefined(verdict):
        return _audit_counterexample(claim, verdict)
    point = next((p for p in admitted(claim) if is_defined(claim.statement, p) is True), None)
    return Finding("nowhere", point and f"called defined nowhere, but defined at {_at(point)}")
