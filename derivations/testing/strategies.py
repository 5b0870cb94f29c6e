"""Distributions of a binary label y and an event x, with exact probabilities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from hypothesis import strategies as st

from ..errors import InputError
from ..kernel import Term, all_of, literal, subterms, var
from ..notation import read, to_text
from ..notation.sympy_bridge import to_sympy
from ..risk import numeric_minimum

_FINEST, _MOST_ZEROS = 100, 9


@dataclass(frozen=True)
class Distribution:
    """`prior` is P(y=1), `posterior` is P(y=1|x) and `evidence` is P(x). H stands for y=1, and E for x."""

    prior: Fraction
    posterior: Fraction
    evidence: Fraction

    def __post_init__(self) -> None:
        if min(self.cells.values()) <= 0:
            raise InputError(f"these probabilities leave a cell of the joint table without mass: {self}")

    @property
    def cells(self) -> dict[tuple[bool, bool], Fraction]:
        """The joint probabilities, by whether y = 1 and whether x occurs."""
        both, only_x = self.evidence * self.posterior, self.evidence * (1 - self.posterior)
        return {
            (True, True): both,
            (False, True): only_x,
            (True, False): self.prior - both,
            (False, False): 1 - self.prior - only_x,
        }

    def value(self, formula: object, **parameters: float | Fraction) -> float:
        """A formula in probabilities, eta and prior, evaluated numerically.

        >>> Distribution(Fraction(1, 10), Fraction(3, 10), Fraction(1, 5)).value("P(x|y=1)")
        0.6
        """
        term = read(formula).term
        values = numbers_for(term, self) | {
            name: numeric_minimum.number(each) for name, each in parameters.items()
        }
        if missing := sorted(parameters_of(term) - values.keys()):
            raise InputError(f"give a value for {' and '.join(missing)}, as in {missing[0]}=0.3")
        try:
            return float(compiled(term)(values))
        except (ArithmeticError, TypeError):
            raise InputError(f"{to_text(term)[:80]} has no real value at {self}") from None

    def __repr__(self) -> str:
        return f"Distribution(prior={self.prior}, posterior={self.posterior}, evidence={self.evidence})"


@lru_cache(maxsize=256)
def compiled(term: Term) -> numeric_minimum.Compiled:
    return numeric_minimum.compiled(to_sympy(term))


def parameters_of(term: Term) -> set[str]:
    """The names that stand outside every probability."""
    if term.op == "prob":
        return set()
    return {term.data} if term.op == "var" else set().union(*map(parameters_of, term.args))


def numbers_for(term: Term, distribution: Distribution) -> dict[str, Any]:
    """Each probability of the term by its name. This shares no code with the translation that proofs use."""

    def mass(event: Term) -> Fraction:
        return sum((each for cell, each in distribution.cells.items() if _occurs(event, *cell)), Fraction(0))

    nodes = (part for part in subterms(term) if part.op == "prob")
    exact = {to_text(node): mass(all_of(*node.args)) / mass(node.args[1]) for node in nodes}
    exact |= {"eta": distribution.posterior, "prior": distribution.prior}
    return {name: numeric_minimum.number(value) for name, value in exact.items()}


def _occurs(event: Term, is_positive: bool, is_observed: bool) -> bool:
    connectives: dict[str, Callable[[list[bool]], bool]] = {"and": all, "true": all, "or": any}
    if event.op in (*connectives, "not"):
        parts = [_occurs(arg, is_positive, is_observed) for arg in event.args]
        return not parts[0] if event.op == "not" else connectives[event.op](parts)
    if event.op == "var" and event.data in ("H", "h", "E", "e", "x"):
        return is_positive if event.data in ("H", "h") else is_observed
    if event.op == "=" and event.args[0] == var("y") and literal(event.args[1]) in (1, 0, -1):
        return is_positive == (literal(event.args[1]) == 1)
    raise InputError(f"a Distribution knows the events y=1, y=-1 (or y=0), x, H and E; not {to_text(event)}")


def probabilities() -> st.SearchStrategy[Fraction]:
    """Fractions strictly between 0 and 1, some within 1e-9 of an end. They shrink to simple ones."""
    plain = st.integers(2, _FINEST).flatmap(lambda q: st.integers(1, q - 1).map(lambda p: Fraction(p, q)))
    tiny = st.builds(lambda p, zeros: Fraction(p, 10**zeros), st.integers(1, 9), st.integers(2, _MOST_ZEROS))
    return st.one_of(plain, tiny, tiny.map(lambda each: 1 - each))


@st.composite
def distributions(draw: st.DrawFn) -> Distribution:
    """Very imbalanced priors, posteriors near 0 and 1, and ties of the two, among ordinary ones."""
    prior, posterior, share = (draw(probabilities()) for _ in range(3))
    posterior = prior if draw(st.integers(0, 9)) == 7 else posterior
    return Distribution(prior, posterior, share * min(prior / posterior, (1 - prior) / (1 - posterior)))
