"""More general claims in the kernel's terms. A proof of one proves the step; a counterexample may not count.

This module is part of the trusted base. What the kernel has no notion of becomes an unknown, and an integral
becomes a sum with unknown weights: finitely many integrable functions have the same integrals under some
measure on finitely many points (Richter's theorem). All algebra, linearity included, is left to the kernel.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from ....elaboration.array_names import is_whole_power
from ....kernel import (
    CALCULUS_OPS,
    INFINITY,
    ONE,
    RELATIONS,
    SCOPES,
    TRUE,
    ZERO,
    Head,
    Term,
    absolute,
    apply,
    bind,
    conjuncts,
    exp,
    fresh_name,
    is_integer,
    map_args,
    mul,
    relation,
    substitute,
    var,
)
from ...formulas.atoms import (
    ARRAY_OPS,
    DERIVATIVES,
    MOMENTS,
    is_indexed,
    is_name,
    label,
    name_of,
    parts,
    with_bound,
)
from ..context.ingredients import names
from .array_goals import marked, spelt_for
from .operators import runs_upwards
from .randomness import moment_operands
from .shapes import MATRIX, NUMBER, key_of
from .statements import Obligation

_SPECIAL = frozenset(("gamma", "beta", "binomial", "factorial", "digamma"))
_FOLDS = frozenset(("sum", "product", "integral", "limit"))
_FOREIGN = frozenset(("opaque", "extremum", "mean", "grid", "slope"))
Variables = tuple[Term, ...]


class Detail(IntEnum):
    """How much of a step the kernel gets to see. The less, the quicker it is."""

    ATOMS = 0  # sums, integrals, moments and unknown functions are variables
    WEIGHTS = 1  # integrals are sums, and joint probabilities unknown functions
    MARGINALS = 2  # and a probability is the sum of the joint ones
    ALL = 3
    ARRAYS = 4  # up to here, products of arrays are unknowns, and the claim is about each entry
    LETTERS = 5  # like ARRAYS, but with an unknown array for each sum, moment and derivative


class Goal(NamedTuple):
    obligation: Obligation
    is_exact: bool  # a counterexample to it is one to the step
    chances: frozenset[str] = frozenset()  # the unknowns that stand for probabilities
    factors: tuple[Obligation, ...] = ()  # further claims, that factors of the step are not negative


def generalized(obligation: Obligation, detail: Detail) -> Goal:
    return _Generalizer(obligation, detail).run()


def _canonical(term: Term, depth: int = 0) -> Term:
    """With bound variables named by their depth, so that the choice of a letter makes no difference."""
    if term.ops.isdisjoint((*_FOLDS, "lambda")):
        return term
    if term.op not in (*_FOLDS, "lambda"):
        return map_args(term, lambda arg: _canonical(arg, depth))
    scope, name = SCOPES[term.op], f"#{depth}"
    if any(term.data in event.free for event in parts(term, "prob")):  # there the letter names the variable
        name = term.data
    inside = (_canonical(substitute(arg, {term.data: var(name)}), depth + 1) for arg in term.args[:scope])
    return bind(term.op, name, *inside, *term.args[scope:])


def _law_of(moment: Term) -> Hashable:
    return (moment.data, moment.args[2:]) if moment.op == "mean" else None


def _has_table(probability: Term, bound: Variables) -> bool:
    atoms = list(_atoms(probability))
    is_plain = all(
        atom.op in ("var", *RELATIONS) and atom.ops.isdisjoint(("apply", *_FOREIGN)) for atom in atoms
    )
    return is_plain and not any(name_of(each) in probability.free for each in bound)


def _atoms(event: Term) -> Iterator[Term]:
    for arg in event.args:
        yield from _atoms(arg) if arg.op in ("and", "or", "not", "true") else (arg,)


class _Generalizer:
    def __init__(self, obligation: Obligation, detail: Detail) -> None:
        self.obligation, self.detail, terms = obligation, detail, obligation.terms
        self.random, self.is_exact = set(obligation.random), True
        self.arrays = obligation.arrays if detail < Detail.ARRAYS else None
        self.shapes = (
            dict(obligation.arrays.shapes) if obligation.arrays and detail >= Detail.ARRAYS else None
        )
        self.turns_on_signs = obligation.statement.op != "=" or any(
            each.data in ("abs", "sqrt") for each in parts(obligation.statement, "call")
        )
        self.chances: set[str] = set()
        self.facts: dict[Term, None] = {}
        self.names: dict[object, str] = {}
        self.taken = {name for term in terms for name in names(term)}
        nodes = [pair for term in terms for pair in with_bound(term)]
        laws = Counter(_law_of(node) for node, _ in nodes if node.op in MOMENTS)
        self.law = max(laws, key=lambda each: (laws[each], each is None), default=None)
        self.has_table = detail >= Detail.ALL and all(
            _has_table(node, tuple(map(var, bound)))
            and not (laws and any(a.op == "var" for a in _atoms(node)))
            for node, bound in nodes
            if node.op == "prob"
        )
        folds = [node for node, _ in nodes if node.op in ("sum", "integral") and node.args[1].op == "end"]
        self.valued = {fold.args[1].data.text for fold in folds if _is_a_value(fold.data, fold.args[0])}
        whole = (fold for fold in folds if _is_whole_range(fold))
        self.summed = {fold.data.removesuffix("_prime"): fold for fold in whole if detail == Detail.MARGINALS}

    def run(self) -> Goal:
        old = self.obligation
        usable = [
            each for each in old.premises if self.detail < Detail.ALL or not each.ops & (_FOREIGN | {"end"})
        ]
        terms = [self._visit(term, ()) for term in (*old.terms, *usable)]
        terms = self._flattened([*terms, *self.facts])
        if self.shapes is not None:
            terms = [marked(term, self.shapes) for term in terms]
            self.random |= {spelt_for(name, shape) for name in self.random for shape in (NUMBER, MATRIX)}
        count = len(old.terms)
        present = frozenset().union(*map(names, terms[:count]))
        premises = tuple(dict.fromkeys(each for each in terms[count:] if not present.isdisjoint(names(each))))
        new = replace(
            old,
            statement=terms[0],
            source=terms[1] if old.source else None,
            premises=premises,
            arrays=None,
            random=frozenset(self.random),
        )
        return Goal(new, self.is_exact and len(usable) == len(old.premises), frozenset(self.chances))

    def _name(self, key: object, wanted: str) -> str:
        if key not in self.names:
            self.names[key] = fresh_name(wanted.replace("#", "'"), self.taken)
            self.taken.add(self.names[key])
        return self.names[key]

    def _unknown(self, node: Term, bound: Variables) -> Term:
        """A function of all that varies around it, and random if anything in it is."""
        self.is_exact = False
        args = [each for each in dict.fromkeys(bound) if name_of(each) in names(node)]
        places = {
            each.data: var(f"#{n}'")
            for n, each in enumerate(args)
            if each.op == "var" and "prob" not in node.ops
        }
        key = _canonical(substitute(node, places)), tuple(each for each in args if each.data not in places)
        name = self._name(key, label(node))
        is_settled = node.op in MOMENTS - {"mean"} and moment_operands(node)[1] == TRUE
        if not (self.random.isdisjoint(names(node)) or is_settled) or (
            node.op == "opaque" and node.data.commands
        ):
            self.random.add(name)
        if (
            self.shapes is not None
            and self.obligation.arrays
            and any(shape := self.obligation.arrays.shape_of(node))
        ):
            self.shapes[name, len(args)] = shape
            return apply(Head(name, indexed=True), *args) if args else var(name)
        unknown = apply(Head(name), *args) if args else var(name)
        is_size = node.op == "norm" or (node.op == "variance" and not self.obligation.arrays)
        return absolute(unknown) if is_size and self.turns_on_signs else unknown

    def _is_hidden(self, node: Term) -> bool:
        if node.op in MOMENTS:
            given = conjuncts(moment_operands(node)[1])
            is_plain = all(is_name(each) or each.op in RELATIONS for each in given)
            return self.detail in (Detail.ATOMS, Detail.LETTERS) or _law_of(node) != self.law or not is_plain
        if self.shapes is not None and (arrays := self.obligation.arrays):
            is_function = node.op == "apply" and not is_indexed(node) and any(arrays.shape_of(node))
            is_labeled = node.op == "pow" and not is_whole_power(node) and any(arrays.shape_of(node.args[0]))
            is_heavy = self.detail == Detail.LETTERS and node.op in _FOLDS | DERIVATIVES
            if (
                is_function
                or is_labeled
                or is_heavy
                or node.op in ("prob", "grid", "integral", "partial", "entrywise")
            ):
                return node.op != "grid"
        if node.op in _FOREIGN or (node.op == "apply" and any(arg.is_formula for arg in node.args)):
            return True
        if node.op == "call" and node.data in _SPECIAL:
            return self.detail < Detail.ALL and bool(names(node))
        is_heavy = node.op in _FOLDS or (node.op in DERIVATIVES and bool(node.ops & (MOMENTS | _FOLDS)))
        return is_heavy and self.detail == Detail.ATOMS

    def _visit(self, node: Term, bound: Variables) -> Term:
        if not node.args and node.op not in _FOREIGN | ARRAY_OPS:
            return node
        if self.arrays and (entrywise := self._entrywise(node, bound)):
            return entrywise
        if self._is_hidden(node) or (node.op == "mean" and any(each in node.args[2:] for each in bound)):
            return self._unknown(node, bound)
        if node.op == "prob":
            self.is_exact &= not any(name.endswith("_prime") for name in node.free)  # x' may be x
            return node if self.has_table else self._by_joints(node, bound)
        if node.op == "mean":
            node = Term("expect", node.args[: 1 + (node.args[1] != TRUE)])
        if node.op in ("sum", "product", "integral"):
            return self._fold(node, bound)
        inner = (
            (*bound, var(node.data))
            if node.op in SCOPES
            else (*bound, node.args[1])
            if node.op == "partial"
            else bound
        )
        return node.with_args(
            self._visit(arg, bound if place else inner) for place, arg in enumerate(node.args)
        )

    def _entrywise(self, node: Term, bound: Variables) -> Term | None:
        """An unknown for whatever does more with arrays than add them, scale them or pass them on."""
        if node.op == "entrywise":
            return mul(*(self._visit(arg, bound) for arg in node.args))
        if node.op in ARRAY_OPS:
            return self._unknown(node, bound)
        if (
            node.op
            in ("add", "neg", "apply", "prob", "expect", "mean", "sum", "integral", "opaque", "extremum")
            or node.is_formula
        ):
            return None
        assert self.arrays
        places = [n for n, arg in enumerate(node.args) if any(self.arrays.shape_of(arg))]
        if node.op == "mul" and len(places) > 1:
            numbers = (self._visit(arg, bound) for n, arg in enumerate(node.args) if n not in places)
            return mul(*numbers, self._unknown(mul(*(node.args[n] for n in places)), bound))
        is_linear = (
            node.op == "mul"
            or (node.op in ("div", "diff", "partial") and places == [0])
            or (node.op == "diff" and self._is_gradient(node))
        )
        return None if is_linear or not places else self._unknown(node, bound)

    def _is_gradient(self, slope: Term) -> bool:
        """Of a number that has its variable only as an argument, so that each entry obeys the same rules."""
        assert self.arrays
        inside = (node for node, _ in with_bound(slope.args[0]) if node.op != "apply")
        has_entries = any(is_indexed(each) and name_of(each) == slope.data for each in parts(slope, "apply"))
        return (
            not has_entries
            and slope.args[0] != slope.args[1]
            and not any(
                node.op in ARRAY_OPS
                or (
                    node.op != "prob"
                    and not node.is_formula
                    and node.op != "law"
                    and var(slope.data) in node.args
                )
                for node in inside
            )
        )

    def _by_joints(self, probability: Term, bound: Variables) -> Term:
        self.is_exact = False
        event, given = map(conjuncts, probability.args)
        below = self._joint(given, bound)
        return (
            self._joint(event + given, bound) if below == ONE else self._joint(event + given, bound) / below
        )

    def _joint(self, events: list[Term], bound: Variables) -> Term:
        """The density of the variables that the events are about, as a function of their values."""
        values: dict[str, list[Term]] = {}
        for event in sorted(set(events), key=label):
            subject, value = event.args if event.op == "=" and is_name(event.args[0]) else (event, event)
            if event.op == "law":
                values[f"law {event.data}"] = list(event.args)
            elif subject.op == "var" and subject.data.removesuffix("_prime") not in values:
                values[subject.data.removesuffix("_prime")] = [self._visit(value, bound)]
            elif is_indexed(subject) and subject.free and f"{name_of(subject)}_·" not in values:
                values[f"{name_of(subject)}_·"] = [*subject.args, self._visit(value, bound)]
            else:
                values[label(event)] = [each for each in bound if name_of(each) in names(event)]
        missing = [name for name in sorted(self.summed) if name not in values]
        if not (values or missing):
            return ONE
        values |= {name: [var(f"{name}'")] for name in missing}
        args = [arg for name in sorted(values) for arg in values[name]]
        head = self._name((*sorted(values), len(args)), f"p[{', '.join(sorted(values))}]")
        joint = apply(Head(head), *args) if args else var(head)
        self.chances.add(head)
        if not missing and joint.free.isdisjoint(map(name_of, bound)):
            self.facts[relation(joint, ">=", 0)] = None
        if any(not self.random.isdisjoint(names(each)) for each in events):
            self.random.add(head)
        for name in missing:
            joint = self._as_sum(bind(self.summed[name].op, f"{name}'", joint, *self.summed[name].args[1:]))
        return joint

    def _fold(self, fold: Term, bound: Variables) -> Term:
        body = self._visit(fold.args[0], (*bound, var(fold.data)))
        is_endless = any("oo" in end.ops for end in fold.args[1:])
        if fold.args[1].op == "end":
            return self._as_sum(fold.with_args((body, *fold.args[1:])))
        fold = fold.with_args((body, *(self._visit(end, bound) for end in fold.args[1:])))
        is_moving = any(name_of(each) in names(end) for each in bound for end in fold.args[1:])
        is_linear = fold.op == "integral" or (fold.op == "sum" and is_endless)
        return self._as_sum(fold) if is_linear and self.detail < Detail.ALL and not is_moving else fold

    def _as_sum(self, fold: Term) -> Term:
        """Over unknown points, with unknown weights, that are the same wherever the range is."""
        self.is_exact = False
        body, lower, upper = fold.args
        where = lower.data.text if lower.op == "end" else f"{label(lower)} to {label(upper)}"
        kind = fold.op == "integral"
        first, last = (var(self._name((end, kind, where), f"{end} of {where}")) for end in ("first", "last"))
        self.facts |= dict.fromkeys((is_integer(first), is_integer(last), relation(first, "<=", last)))
        index = var(fold.data)
        if lower.op != "end" or where in self.valued:
            point = apply(Head(self._name(("point", kind, where), fold.data), indexed=True), index)
            point = (
                exp(point)
                if (lower, upper) == (ZERO, INFINITY)
                else 1 / (1 + exp(point))
                if (lower, upper) == (ZERO, ONE) and kind
                else point
            )
            body = substitute(body, {fold.data: point})
        if kind or (lower.args and lower.op == "end"):
            weight = apply(
                Head(self._name(("weight", kind, where), f"weight on {where}"), indexed=True),
                *(lower.args if lower.op == "end" else ()),
                index,
            )
            is_positive = kind and runs_upwards(fold)
            body = (
                body**weight
                if fold.op == "product"
                else (exp(weight) if is_positive and not lower.free else weight) * body
            )
        return bind("product" if fold.op == "product" else "sum", fold.data, body, first, last)

    def _flattened(self, terms: list[Term]) -> list[Term]:
        """`x_1` and a lone `F(x)` become variables, and names that are used in two ways are kept apart."""
        uses: dict[tuple[str, bool, int], set[Term | None]] = {}
        moving = {name_of(each.args[1]) for term in terms for each in parts(term, "partial")}
        is_conditional = any(moment_operands(m)[1] != TRUE for term in terms for m in parts(term, *MOMENTS))
        for node, bound in (pair for term in terms if "apply" in term.ops for pair in with_bound(term)):
            if node.op == "apply":
                is_fixed = (
                    node.free.isdisjoint(bound)
                    and moving.isdisjoint(names(node))
                    and (is_indexed(node) or not is_conditional)
                )
                uses.setdefault((name_of(node), node.data.indexed, len(node.args)), set()).add(
                    node if is_fixed else None
                )
        if not uses:
            return terms
        described = frozenset().union(*(term.free for term in terms if term.op == "declare"))
        moving |= described
        plain = frozenset().union(
            *(term.free for term in terms), (b.data for term in terms for b in parts(term, *CALCULUS_OPS))
        )
        counts = Counter(key[0] for key in uses)

        def flat(node: Term) -> Term:
            if node.op != "apply":
                return map_args(node, flat) if "apply" in node.ops else node
            key = name, indexed, _ = name_of(node), node.data.indexed, len(node.args)
            found = uses[key]
            is_apart = len(found) == 1 or all(each and not each.free and indexed for each in found)
            is_simple = all(each and all(arg.op in ("var", "num") for arg in each.args) for each in found)
            if None not in found and (is_apart or (is_simple and self.detail < Detail.ALL)):
                self.is_exact &= is_apart
                new = var(self._name(node, label(node)))
            elif name in plain - described or counts[name] > 1:
                self.is_exact = False
                new = apply(node.data._replace(name=self._name(key, name)), *map(flat, node.args))
            else:
                return map_args(node, flat)
            self.chances.update([name_of(new)] * (name in self.chances))
            if self.shapes is not None and key_of(node) in self.shapes:
                self.shapes[key_of(new)] = self.shapes[key_of(node)]
            if name in self.random or (new.op == "var" and not self.random.isdisjoint(names(node))):
                self.random.add(name_of(new))
            return new

        return list(map(flat, terms))


def _is_whole_range(fold: Term) -> bool:
    """It is not given, or it has the letter of its variable, as a calligraphic X for x."""
    return bool(
        re.sub(r"\\math[a-z]+?(?=[{A-Z])|\W", "", fold.args[1].data.text).lower()
        == fold.data.removesuffix("_prime").lower()
    )


def _is_a_value(name: str, term: Term) -> bool:
    """Whether the variable is calculated with, and not only an index or an argument."""
    if term.op in ("apply", "prob", "end"):
        return any(arg.op != "var" and _is_a_value(name, arg) for arg in term.args if term.op == "apply")
    return term == var(name) or any(_is_a_value(name, arg) for arg in term.args if name in arg.free)
