"""A finite space of outcomes, drawn in stages. A random variable is a function of the stages that it needs.

What is conditioned on is drawn first, and each of some independent variables has a stage of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..kernel import ONE, Head, Term, apply, bind, for_all, is_integer, relation, substitute, var
from .model import Unsupported

COUNT = var("outcomes#")  # of each stage; splitting an outcome in two makes any counts equal


@dataclass(frozen=True)
class Stage:
    """`needs` are the stages on which its weights and its variables depend, ending with itself."""

    number: int
    names: frozenset[str]
    needs: tuple[int, ...]

    @property
    def outcome(self) -> Term:
        return var(f"outcome#{self.number}")

    @property
    def arguments(self) -> tuple[Term, ...]:
        return tuple(var(f"outcome#{number}") for number in self.needs)

    @property
    def weight(self) -> Term:
        return apply(Head(f"weight#{self.number}", indexed=True), *self.arguments)

    def total(self, body: Term) -> Term:
        return bind("sum", self.outcome.data, body, ONE, COUNT)


class Space:
    """`independent` is the one group of independent names that the stages express; it may be empty."""

    def __init__(
        self, random: Iterable[str], conditions: Iterable[frozenset[str]], groups: Sequence[tuple[str, ...]]
    ) -> None:
        chain = sorted({frozenset(), *conditions}, key=lambda names: (len(names), sorted(names)))
        for first, second in pairwise(chain):
            if not first <= second:
                listed = " and ".join(", ".join(sorted(names)) for names in (first, second))
                raise Unsupported(
                    f"conditions on {listed} cannot yet stand in one claim: one must contain the other"
                )
        layers = [second - first for first, second in pairwise((*chain, frozenset(random) | chain[-1]))]
        # A variable that is drawn after others, whatever they were, would be independent of those too.
        fitting = (g for g in groups if all(c <= set(g) or set(g) <= c for c in chain))
        largest = max(fitting, key=len, default=None)
        self.independent = frozenset(largest or ())
        self.stages: list[Stage] = []
        for layer in layers:
            for name in sorted(layer & self.independent):
                self.stages.append(Stage(len(self.stages), frozenset((name,)), (len(self.stages),)))
            if rest := layer - self.independent:
                self.stages.append(Stage(len(self.stages), rest, tuple(range(len(self.stages) + 1))))
        self.observed = [stage for stage in self.stages if stage.names <= chain[-1]]

    def stage_of(self, name: str) -> Stage:
        return next(stage for stage in self.stages if name in stage.names)

    def mean(self, body: Term, known: frozenset[str] = frozenset()) -> Term:
        """The average over the stages that come after the known variables."""
        for stage in reversed(self.stages):
            if not stage.names <= known and stage.outcome.data in body.free:
                body = stage.total(stage.weight * body) / stage.total(stage.weight)
        return body

    def everywhere(self, formula: Term) -> Term:
        for stage in reversed(self.stages):
            if stage.outcome.data in formula.free:
                formula = for_all(stage.outcome.data, ONE, COUNT, formula)
        return formula

    def premises(self) -> Iterator[Term]:
        yield from (is_integer(COUNT), relation(COUNT, ">=", 1))
        for stage in self.stages:
            yield self.everywhere(relation(stage.total(stage.weight), ">", 0))
            yield self.everywhere(relation(stage.weight, ">", 0))

    def told_apart(self, stage: Stage, value: Term) -> Term:
        """That a variable of the stage reveals its outcome, so that to know one is to know the other."""
        name = stage.outcome.data
        rising = relation(value, "<", substitute(value, {name: stage.outcome + 1}))
        return self.everywhere(for_all(name, ONE, COUNT - 1, rising))
