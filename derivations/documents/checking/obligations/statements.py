"""A step with its scope: its premises, and what each of its names is and depends on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from ....kernel import (
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    any_of,
    bind,
    conjuncts,
    diff,
    fresh_name,
    implies,
    literal,
    num,
    relation,
    rewrite,
    sqrt,
    substitute,
    var,
)
from ...formulas.atoms import (
    EITHER_SIGN,
    MOMENTS,
    is_name,
    label,
    name_of,
    parts,
    plain_text,
    with_bound,
)
from ...formulas.vocabulary import Vocabulary
from ..context.ingredients import ABSTRACT, names
from ..context.unfolding import State, Unfolder
from .conventions import DECLARATIONS, implied_premises, kinds_of_number, stated_premises
from .dependence import Dependence, dependence_of, held_names, made_explicit
from .randomness import random_names
from .shapes import Arrays, arrays_of

PROPORTIONAL = "proportional"  # a relation whose data are the variables in which it holds
EXPANSION = "expansion"  # and one whose data are an `Expansion`
ORDERS = ("<", "<=", ">", ">=")


class Expansion(NamedTuple):
    centers: tuple[tuple[str, Term], ...]
    order: int
    is_stated: bool  # by a remainder

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {plain_text(center)}" for name, center in self.centers)
        return f"Taylor polynomial of order {self.order} at {point}"

    def of(self, term: Term) -> Term:
        """By the derivatives along the line from the center."""
        t = fresh_name("t", term.free)
        slope = substitute(term, {name: at + var(t) * (var(name) - at) for name, at in self.centers})
        terms = [substitute(term, dict(self.centers))]
        for order in range(1, self.order + 1):
            terms.append(bind("diff", t, slope, ZERO) / math.factorial(order))
            slope = diff(slope, t)
        return add(*terms)


@dataclass(frozen=True)
class Obligation:
    """With a `source`, the statement should follow from that relation. `notes` are guesses to be shown."""

    statement: Term
    source: Term | None = None
    premises: tuple[Term, ...] = ()
    random: frozenset[str] = frozenset()
    arrays: Arrays | None = None
    dependence: Dependence = field(default_factory=dict, compare=False)
    notes: tuple[str, ...] = ()
    earlier: tuple[Term, ...] = ()  # the values that an earlier part listed for the variables of its events
    is_bound: bool = False  # it is written as an inequality
    doubtful: frozenset[str] = frozenset()  # names that look random, and are taken to be constant

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.statement, self.source) if self.source else (self.statement,)

    @property
    def is_declared(self) -> bool:
        """Whether a directive says what no made-up world provides, as that a function is convex."""
        return any(each.op in DECLARATIONS for each in self.premises)

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(name_of(each.args[0]) for each in self.premises if each.op == "integer")

    @cached_property
    def listed(self) -> dict[str, list[float]]:
        """The values of each name that takes only a few."""
        found = {}
        for options in (each.args for each in self.premises if each.op == "or"):
            values = [
                literal(each.args[1]) if each.op == "=" and is_name(each.args[0]) else None
                for each in options
            ]
            if None not in values:
                found[name_of(options[0].args[0])] = [float(each or 0) for each in values]
        return found

    @cached_property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The ranges that premises give to single names."""
        found: dict[str, tuple[float, float]] = {}
        for premise in (each for each in self.premises if each.op in ORDERS):
            small, large = premise.args[:: 1 if premise.op[0] == "<" else -1]
            for name, end in ((small, large), (large, small)):
                if is_name(name) and (value := literal(end)) is not None:
                    low, high = found.get(name_of(name), (-math.inf, math.inf))
                    found[name_of(name)] = (
                        (low, min(high, float(value))) if name is small else (max(low, float(value)), high)
                    )
        return found

    def stated(self, link: Term) -> Term:
        """Another link in the same names, as a statement."""
        return _stated(link, self.dependence, self.premises)

    def claiming(self, link: Term) -> Obligation:
        return replace(self, statement=self.stated(link))


def obligation(
    link: Term, source_op: str, unfolder: Unfolder, vocabulary: Vocabulary, state: State
) -> Obligation:
    terms, scope = state.terms, unfolder.scope
    dependence = dependence_of(terms, scope, unfolder)
    premises = stated_premises(state, scope)
    statement = _stated(link.with_args(terms[-2:]), dependence, premises)
    source = _stated(Term(source_op, terms[:2]), dependence, ()) if source_op else None
    if source and EITHER_SIGN.data in statement.free - source.free:
        statement = any_of(*(substitute(statement, {EITHER_SIGN.data: num(sign)}) for sign in (1, -1)))
    stated = (statement, source) if source else (statement,)
    random, doubtful = random_names(stated, scope, unfolder)
    if len(stated) == 1 and "mean" in statement.ops:
        stated = (statement := rewrite(statement, partial(_whole_mean, random)),)
    notes = held_names(terms, unfolder) + kinds_of_number(link.op, stated, scope, premises)
    premises = tuple(
        dict.fromkeys(
            (*(made_explicit(each, dependence) for each in premises), *implied_premises(stated, scope))
        )
    )
    arrays = arrays_of(stated, scope, vocabulary.bold)
    events = frozenset().union(*(part.free for term in stated for part in parts(term, "prob")))
    listed = (
        any_of(*(relation(var(name), "=", value) for value in vocabulary.values[name]))
        for name in sorted(events & vocabulary.values.keys())
    )
    earlier = tuple(each for each in listed if each not in premises)
    return Obligation(
        statement, source, premises, random, arrays, dependence, notes, earlier, link.op in ORDERS, doubtful
    )


def _whole_mean(random: frozenset[str], node: Term) -> Term:
    """E_X is E, if nothing else in it is random."""
    is_named = node.op == "mean" and node.data.text.replace(" ", "").split(",") == [*node.data.drawn]
    is_whole = is_named and node.args[1] == TRUE and names(node.args[0]) & random <= {*node.data.drawn}
    return Term("expect", node.args[:1]) if is_whole and node.args[0].ops.isdisjoint(MOMENTS) else node


def _stated(link: Term, dependence: Dependence, premises: Sequence[Term]) -> Term:
    link = made_explicit(link, dependence)
    if "slope" in link.ops or any(name.endswith("_inverse") for name in names(link)):
        link = rewrite(link, _spelled_out)
    left, right = link.args
    if link.op == EXPANSION:
        return relation(link.data.of(left), "=", link.data.of(right))
    if link.op == PROPORTIONAL:
        others = {name: var(fresh_name(f"{name}_prime", link.free)) for name in link.data}
        return relation(left * substitute(right, others), "=", substitute(left, others) * right)
    best, place = (left, right) if left.op == "extremum" else (right, left)
    if (
        link.op == "="
        and is_optimum(best)
        and "extremum" not in place.ops
        and best.args[0].data not in place.free
    ):
        return _optimal_at(best, place, premises)
    return link


def is_optimum(term: Term) -> bool:
    if term.op != "extremum" or not term.data.startswith("arg"):
        return False
    objective, domain = term.args[0].args
    is_abstract = any(term.args[0].data in each.free for each in parts(objective, "apply", *ABSTRACT))
    return not is_abstract and term.args[0].data in objective.free and "opaque" not in domain.ops


def _optimal_at(best: Term, place: Term, premises: Sequence[Term]) -> Term:
    """That the place is allowed, and that no allowed point does better."""
    (objective, domain), name = best.args[0].args, best.args[0].data
    allowed = all_of(*conjuncts(domain), *(each for each in premises if name in each.free))
    compared = relation(
        objective, ">=" if best.data == "argmin" else "<=", substitute(objective, {name: place})
    )
    compared = compared if domain == TRUE else implies(domain, compared)
    return compared if allowed == TRUE else all_of(substitute(allowed, {name: place}), compared)


def _spelled_out(node: Term) -> Term:
    """A derivative by F(x) or by a square is one by a variable in its place, and f undoes its inverse."""
    if node.op == "apply" and len(node.args) == 1 and (inner := node.args[0]).op == "apply":
        pair = {name_of(node), name_of(inner)}
        is_undone = pair == {min(pair), f"{min(pair)}_inverse"} and not (
            node.data.orders or inner.data.orders
        )
        return inner.args[0] if is_undone and len(inner.args) == 1 else node
    if node.op != "slope":
        return node
    (body, atom), name = node.args, label(node.args[1])
    others = (
        part for part, bound in with_bound(body) if part.op == atom.op == "apply" and part.free & {*bound}
    )
    if any(name_of(each) == name_of(atom) for each in others):
        return node  # f(x_i) may be among the f(x_j) of a sum
    values = {atom: var(name)} | ({atom.args[0]: sqrt(var(name))} if atom.op == "pow" else {})

    def named(part: Term) -> Term:
        return values.get(part) or part.with_args(map(named, part.args))

    return bind("diff", name, named(body), atom)
