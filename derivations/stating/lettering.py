"""Letters for the probabilities, moments and sums of a risk, so that it becomes a formula in numbers.

This only proposes. What is found for the letters is carried back to the risk by the kernel.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, count

from ..elaboration import Definitions, elaborate
from ..elaboration.entries import applications
from ..kernel import (
    CALCULUS_OPS,
    PROBABILITY_OPS,
    SCOPES,
    SYNTAX_OPS,
    TRUE,
    ZERO,
    Exhausted,
    NotShown,
    Term,
    add,
    all_of,
    bind,
    conjuncts,
    fresh_name,
    map_args,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import context_of
from ..proving.claims import posed
from ..risk.task import about
from ..search.tidy import tidy
from .inquiry import Inquiry
from .losses import label_of
from .separation import folded, separated

_LETTERED = PROBABILITY_OPS | {"sum", "product", "integral"}


class Lettering:
    """`objective` is the risk in letters, and `known` is what may be assumed of it.

    A probability or an expectation that complements another is 1 minus its letter.
    """

    def __init__(self, inquiry: Inquiry, risk: Term) -> None:
        self._inquiry, self._unknowns = inquiry, inquiry.statement.unknowns
        self._values: dict[Term, Term] = {}  # each node as the kernel has it
        self.letters: dict[str, Term] = {}
        self.complements: dict[Term, Term] = {}
        inquiry.session.renew()
        resolved = self._resolved(risk)
        opened = separated(resolved, self._unknowns, inquiry.frame)
        self.is_reshaped = opened != risk
        nodes: dict[Term, Term] = {}
        for node in self._nodes(opened):
            nodes.setdefault(_key(node), node)
        facts = self._name(risk, sorted(nodes.values(), key=_rank))
        self.objective = (
            self._neat(self.lettered(opened)) if self.is_reshaped else folded(self.lettered(risk))
        )
        if self.objective.ops & SYNTAX_OPS:
            raise NotShown("the variable could not be taken out of the risk's expectations")
        names = self.objective.free.union(*(self.lettered(each).free for each in inquiry.constraints))
        self.known = about((*facts, *self._bounds(), *self._usable()), names)

    def _resolved(self, risk: Term) -> Term:
        """With its integrals worked out, where the kernel can do that."""
        if "integral" in risk.ops and risk.ops.isdisjoint((*SYNTAX_OPS, "apply")):
            with suppress(NotShown, Exhausted):
                claim = self._inquiry.claim(relation(risk, "=", 0), *self._inquiry.constraints)
                value = posed(self._inquiry.session, elaborate(claim).main.model()).goal.args[0]
                value = rewrite(value, lambda node: node.args[0] if node.op == "named" else node)
                return value if value.ops.isdisjoint(CALCULUS_OPS) else risk
        return risk

    def _nodes(self, term: Term) -> Iterator[Term]:
        if term.op in _LETTERED and not self._unknowns.occur_in(term):
            yield term
        elif term.op not in (*SCOPES, *PROBABILITY_OPS):
            yield from (node for arg in term.args for node in self._nodes(arg))

    def _name(self, risk: Term, nodes: list[Term]) -> list[Term]:
        """Returns what the letters of probabilities add up to."""
        if not nodes:
            return []
        inquiry = self._inquiry
        listed = all_of(*(relation(each, "=", 0) for each in (risk, *nodes)))
        model = elaborate(inquiry.claim(listed)).main.model()
        self._values = dict(zip(nodes, (part.args[0] for part in conjuncts(model.claim)[1:]), strict=True))
        self._context = context_of(inquiry.session, model.assumptions)
        shares = [node for node in nodes if node.op in ("prob", "expect")]
        for first, second in combinations(shares, 2):
            taken = (*self.complements, *self.complements.values())
            if first not in taken and second not in taken and self._add_up_to_one(first, second):
                self.complements[first] = second
        taken_names = set().union(*map(Definitions.names_in, (risk, inquiry.frame.whole, *inquiry.given)))
        numbers: Mapping[str, Iterator[int]] = defaultdict(lambda: count(1))
        has_classes = len({label_of(node) for node in nodes} - {None}) > 2
        groups: dict[Term, list[str]] = {}
        for node in (each for each in nodes if each not in self.complements.values()):
            stem = "p" if node.op == "prob" else "m" if node.op in PROBABILITY_OPS else "s"
            if label_of(node) == 1 and not has_classes:
                stem = "prior" if node.args[1] == TRUE else "eta"
            else:
                stem = f"{stem}_{next(numbers[stem])}"
            self.letters[letter := fresh_name(stem, {*taken_names, *self.letters})] = node
            if node.op == "prob":
                groups.setdefault(node.args[1], []).append(letter)
        return [
            relation(add(*map(var, group)), "=", 1)
            for group in groups.values()
            if len(group) > 2 and self._add_up_to_one(*(self.letters[each] for each in group))
        ]

    def _add_up_to_one(self, *nodes: Term) -> bool:
        return self._context.entails(relation(add(*(self._values[each] for each in nodes)), "=", 1), 0)

    def _neat(self, objective: Term) -> Term:
        """Term by term, so that it stays a sum as the risk was."""
        context = context_of(self._inquiry.session, ())
        parts = objective.args if objective.op == "add" else [objective]
        inner = [
            self._neat(each) if each.op == "add" else tidy(context.where_defined(each), each)
            for each in parts
        ]
        inner = [each for each in inner if each != ZERO]
        return add(*(part for each in inner for part in (each.args if each.op == "add" else [each])))

    def _bounds(self) -> Iterator[Term]:
        """The signs of the letters and entries that stand beside the unknowns, and whether they pass 1."""
        parts = self.objective.args if self.objective.op == "add" else [self.objective]
        beside = add(*filter(self._unknowns.occur_in, parts))
        entries = [each for each in applications(beside) if not self._unknowns.occur_in(each)]
        pairs = [(var(letter), node) for letter, node in self.letters.items() if letter in beside.free]
        for short, node in (*pairs, *((each, each) for each in entries if each.free <= beside.free)):
            lower = next((op for op in (">", ">=") if self._shows(node, op, 0)), None)
            yield from [relation(short, lower, 0)] if lower else []
            if not lower or node.op == "prob" or node in self.complements:
                end = 1 if lower else 0
                upper = next((op for op in ("<", "<=") if self._shows(node, op, end)), None)
                yield from [relation(short, upper, end)] if upper else []

    def _shows(self, node: Term, op: str, end: int) -> bool:
        if node.op == "prob" and not self._inquiry.frame.roles.is_almost_sure:
            return self._context.shows(relation(self._values[node], op, end))
        return self._inquiry.shows(relation(node, op, end))

    def _usable(self) -> Iterator[Term]:
        """The assumptions that can be said in the letters, and are about single numbers."""
        for each in map(self.lettered, self._inquiry.given):
            is_single = all(entry.free <= self.objective.free for entry in applications(each))
            is_fixed = Definitions.names_in(each).isdisjoint(self._inquiry.frame.roles.random)
            if is_single and is_fixed and each.ops.isdisjoint(SYNTAX_OPS):
                yield each

    def lettered(self, term: Term) -> Term:
        forms = {_key(node): var(letter) for letter, node in self.letters.items()}
        forms |= {second: 1 - forms[first] for first, second in self.complements.items()}

        def visit(node: Term) -> Term:
            if node.op in _LETTERED or node.op in SCOPES:
                return forms.get(_key(node), node)
            return map_args(node, visit)

        return visit(term)

    def spelled_out(self, term: Term) -> Term:
        shorter = {1 - first: second for first, second in self.complements.items()}
        return rewrite(substitute(term, self.letters), lambda node: shorter.get(node, node))

    def values_in(self, goal: Term) -> dict[str, Term]:
        """What each letter is in the algebra to which this goal was translated."""
        own = {part.data: part for part in subterms(goal) if part.op == "named"}
        return {letter: own.get(node, self._values[node]) for letter, node in self.letters.items()}


def _rank(node: Term) -> int:
    return label_of(node) != 1 if node.op == "prob" else node.size


def _key(node: Term) -> Term:
    """Sums that differ only in the name of their index are the same."""
    if node.op not in CALCULUS_OPS:
        return node
    return bind(node.op, "#", substitute(node.args[0], {node.data: var("#")}), *node.args[1:])
