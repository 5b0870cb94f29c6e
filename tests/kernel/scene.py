"""What the kernel's tests share. A case is one line: a claim, then its assumptions, split by semicolons."""

from contextlib import suppress
from itertools import combinations, product

import pytest
from flint import fmpq

import derivations as dv
from derivations.kernel.calculus_values import Resolver
from derivations.kernel.context import context_of
from derivations.kernel.evaluation import Evaluator, Undefined, precision
from derivations.kernel.extrema import least, survey
from derivations.kernel.intervals import Span
from derivations.kernel.points import Point
from derivations.kernel.session import NotShown, Session
from derivations.kernel.terms import CALCULUS_OPS, all_of
from derivations.notation import read
from derivations.search.prover import Prover

GRID = [fmpq(n, 2) for n in (-4, -2, -1, 0, 1, 2, 4)]


def term(text):
    return read(text).term


def terms(*texts):
    return [term(text) for text in texts]


def each(lines, name="case"):
    return pytest.mark.parametrize(name, [line.strip() for line in lines.strip().splitlines()])


def new_session(advisor=None):
    advisor = advisor or Prover()
    advisor.may_ask_sympy = False
    return Session(advisor, seconds=600)


def given(*premises, advisor=None):
    return context_of(new_session(advisor), (term(p) if isinstance(p, str) else p for p in premises))


def posed(case):
    """The context and the goal of a case."""
    claim, *premises = case.split(";")
    return given(*premises), term(claim)


def search(context, goal):
    """An honest tactic. It proves what subgoals it can, so that only a rule's own checks stand in the way."""
    return context.session.advisor.search(context, goal, 1)


def refused():
    return pytest.raises(NotShown)


def verdict(case, budget=1_000_000):
    claim, *assumptions = case.split(";")
    return dv.prove(claim, assumptions, budget=budget, timeout=600)


def hurried(case):
    """The status under a small budget, for a claim that may stay undecided."""
    return verdict(case, budget=25_000).status


def point(**values):
    return Point({name: term(value) for name, value in values.items()})


def span(text):
    """An interval, written as in [0, oo)."""
    return Span(*terms(*text[1:-1].split(",")), text[0] == "[", text[-1] == "]")


def grid(*items):
    names = sorted(frozenset().union(*(item.free for item in items)))
    return [dict(zip(names, values, strict=True)) for values in product(GRID, repeat=len(names))]


def at(item, values):
    """A value, a truth value, or None where it is undefined."""
    evaluator = Evaluator(values, new_session())
    with precision(128):
        try:
            return evaluator.truth(item) if item.is_formula else evaluator.value(item)
        except Undefined:
            return None


def is_close(left, right, tolerance=1e-12):
    return abs(float(left) - float(right)) <= tolerance * (1 + abs(float(right)))


def resolved(case, advisor=None):
    """The context of a case, and its term with the calculus in it worked out."""
    text, *premises = case.split(";")
    context = given(*premises, advisor=advisor)
    return context, Resolver().resolve(context, term(text))


def disagreements(context, found, expected):
    """The grid points of the context where two terms differ in value, or only one is defined."""
    premises = all_of(*context.premises)
    points = [values for values in grid(found, expected, premises) if at(premises, values)]
    assert points
    pairs = ((values, at(found, values), at(expected, values)) for values in points)
    return [
        (values, left, right)
        for values, left, right in pairs
        if (left is not right if left is None or right is None else not is_close(left, right))
    ]


def errors_of(case, advisor=None):
    """For `left = right; premises`, where the resolved left side is not the right side."""
    context, equation = resolved(case, advisor)
    return disagreements(context, *equation.args)


def gets_a_value(case, advisor=None):
    """Whether the term is resolved to something that is defined at a grid point of its context."""
    context, found = resolved(case, advisor)
    return found.ops.isdisjoint(CALCULUS_OPS) and bool(disagreements(context, found, term("1/0")))


def advisor_with(**answers):
    """An advisor that gives these candidates, whatever it is asked."""
    advisor = Prover()
    for question, texts in answers.items():
        setattr(advisor, question, lambda *_, texts=texts: [term(text) for text in texts])
    return advisor


def surveyed(context, objective, domain, cuts, shapes):
    return survey(context, term(objective), "x", span(domain), terms(*cuts), shapes, search)


def least_value(context, *certificate):
    """The minimum, having checked that the kernel accepts just one set of winners."""
    terrain, accepted = surveyed(context, *certificate), []
    places = range(len(terrain.contenders))
    for winners in (chosen for size in range(len(places) + 1) for chosen in combinations(places, size)):
        with suppress(NotShown):
            accepted.append(least(context, terrain, winners, search))
    (minimum,) = accepted
    return minimum
