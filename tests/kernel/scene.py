"""What the kernel's tests share. A case is one line: a claim, then its assumptions, split by semicolons."""

from itertools import product

import pytest
from flint import fmpq

import derivations as dv
from derivations.kernel.context import context_of
from derivations.kernel.evaluation import Evaluator, Undefined, precision
from derivations.kernel.session import NotShown, Session
from derivations.kernel.spans import Span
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
