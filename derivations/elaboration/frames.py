"""One reading of a theorem's names, shared by all the claims that its statement gives rise to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..kernel import PROBABILITY_OPS, TRUE, Term, conjuncts, moment_parts, rewrite, subterms, var
from ..probability import Roles, bare_names, outside_names
from .arrays import ArrayReading, uses_arrays
from .declarations import Declarations
from .randomness import randomness


class Frame(NamedTuple):
    """A part of the `whole`, read by itself, might take a name for something else."""

    whole: Term
    roles: Roles
    guesses: tuple[str, ...]

    @staticmethod
    def of(
        whole: Term, assumptions: Sequence[Term], constants: Iterable[str], random: Iterable[str] = ()
    ) -> Frame:
        stated, assumed = Declarations.among(assumptions)
        stated.constant.update(constants)
        stated.random.update(set(random) - stated.constant)
        if uses_arrays((whole, *assumed), stated):
            roles, guesses = ArrayReading((whole, *assumed), stated).randomness()
        else:
            roles, guesses = randomness(whole, assumed, stated)
        return Frame(whole, roles, tuple(guesses))

    def sources(self, term: Term) -> frozenset[str]:
        """The random variables on which the term's value depends."""
        if not self.roles.is_almost_sure:
            return frozenset()
        given = (bare_names(moment_parts(node)[1]) for node in _outermost_nodes(term))
        return outside_names(term).union(*given) & self.roles.random - self.roles.events


def _outermost_nodes(term: Term) -> list[Term]:
    if term.op in PROBABILITY_OPS:
        return [term]
    return [node for arg in term.args if arg.ops & PROBABILITY_OPS for node in _outermost_nodes(arg)]


def common_condition(terms: Sequence[Term]) -> Term:
    """The variables on which each expectation and probability in the terms is conditioned, or TRUE.

    What is said of such terms is said of one conditional law at a time, and that can be any law.
    """
    nodes = [part for term in terms for part in subterms(term) if part.op in PROBABILITY_OPS]
    conditions = {moment_parts(node)[1] for node in nodes}
    if len(conditions) != 1 or all(node.op == "prob" for node in nodes):
        return TRUE
    given, (stated, assumed) = conditions.pop(), Declarations.among(terms)
    names = bare_names(given)
    events = [node.args[0] for node in nodes if node.op == "prob"]
    # Anything else that is said of the variables ties their law to the conditional ones.
    is_alone = (
        not stated.independent
        and names.isdisjoint(stated.random | stated.constant | stated.shapes.keys())
        and all(names.isdisjoint(each.free) for each in events)
        and all(each.ops & PROBABILITY_OPS or names.isdisjoint(each.free) for each in assumed)
    )
    return given if is_alone and set(conjuncts(given)) == set(map(var, names)) else TRUE


def with_condition(term: Term, given: Term) -> Term:
    """With this condition in the place of each node's own. TRUE takes them all away."""

    def conditioned(node: Term) -> Term:
        if node.op not in PROBABILITY_OPS:
            return node
        is_written = given != TRUE or node.op == "prob"
        return node.with_args((*moment_parts(node)[0], *[given] * is_written))

    return rewrite(term, conditioned)
