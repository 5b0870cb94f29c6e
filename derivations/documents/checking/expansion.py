"""The ways to write a claim out with what the document has defined, the most promising first."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from typing import NamedTuple

from flint import fmpq

from ...kernel import SCOPES, Term, diff, fresh_name, literal, num, rewrite, substitute, subterms, var
from ..formulas.atoms import EITHER_SIGN, instantiate, is_extremum, is_indexed, is_moment, label
from .knowledge import Knowledge, Origin, Rule, anchor
from .linearity import random_atoms, spread_moments
from .lowering import Bound, canonical, with_bound

_DEEPEST, _LARGEST, _WIDEST = 8, 3_000, 10
UNKNOWN = "?"  # starts the symbols that stand for something which the kernel knows nothing about


class State(NamedTuple):
    """The two sides of a claim; or of an equation, and then those of what should follow from it."""

    terms: tuple[Term, ...]
    path: tuple[Rule | None, ...] = ()  # None stands for spreading the expectations out

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule in self.path if rule]

    def halves(self) -> tuple[Counter[str], Counter[str]]:
        middle = len(self.terms) // 2
        return symbols(*self.terms[:middle]), symbols(*self.terms[middle:])

    @property
    def imbalance(self) -> int:
        first, second = self.halves()
        return sum(3 if name.startswith(UNKNOWN) else 1 for name in first.keys() ^ second.keys())


def symbols(*terms: Term) -> Counter[str]:
    """What the terms are about, with the number of times that each thing occurs."""
    found: Counter[str] = Counter()
    for term in terms:
        _count(term, (), found)
    return found


def _count(term: Term, bound: Bound, found: Counter[str]) -> None:
    if term.op == "var":
        found.update([term.data] * (term.data not in bound and term != EITHER_SIGN))
        return
    if is_indexed(term):
        found[label(term) if term.free.isdisjoint(bound) else f"{term.data.name}_"] += 1
        return
    if term.op == "prob":
        found.update(f"P({name})" for name in symbols(*term.args))
        found[f"{UNKNOWN}P"] += 1
        return
    if is_extremum(term) and term.data.name in ("argmin_over", "argmax_over"):
        varied = symbols(term.args[1])
        found.update({name: count for name, count in symbols(term.args[0]).items() if name not in varied})
        return
    if is_moment(term):
        found[f"{UNKNOWN}E{term.data.name if term.data else ''}"] += 1
    elif term.op == "apply":
        general = substitute(term, dict.fromkeys(bound, var("_")))
        found[UNKNOWN + label(canonical(Term("apply", general.args, term.data._replace(orders=()))))] += 1
        return
    elif term.op == "diff" and term.data not in symbols(term.args[0]) and term.data not in term.args[0].free:
        atom = symbols(term.args[1])
        inside = symbols(term.args[0])
        is_summed = is_indexed(term.args[1]) and f"{term.args[1].data.name}_" in inside
        if inside and not is_summed and not atom.keys() <= inside.keys():
            found[UNKNOWN + label(term)] += 1
            return
    scope = SCOPES.get(term.op, 0) if term.op not in ("diff", "antiderivative") else 0
    for place, arg in enumerate(term.args):
        _count(arg, (*bound, term.data) if place < scope else bound, found)


class Expander:
    def __init__(self, knowledge: Knowledge, without: Origin | None = None) -> None:
        self.knowledge, self.without = knowledge, without

    def rules_for(self, node: Term, bound: Bound = ()) -> list[Rule]:
        if not (node.args or node.op == "var"):
            return []
        found = self.knowledge.rules.get(anchor(node)) or []
        if node.op == "var" and (bound or node.data.endswith("_prime")) and not found:
            stem = node.data.replace("_prime", "")
            place = self.knowledge.functions.get(stem) or (var(stem) if stem != node.data else None)
            found = self.knowledge.rules.get(place, [])
        if found and bound and label(node) in bound:
            return []
        found = [rule for rule in found if rule.origin is not self.without and _matches(rule, node, bound)]
        return [rule for rule in found if not self._averages_an_argument(rule, node)]

    def _averages_an_argument(self, rule: Rule, node: Term) -> bool:
        """With g(a) = E[aX], g(X) is not E[XX]."""
        moments = [part for part in subterms(rule.value) if is_moment(part)] if rule.parameters else []
        averaged = rule.parameters & frozenset().union(*(part.free for part in moments))
        if not averaged or node.op != "apply":
            return False
        pairs = zip(rule.key.args, node.args, strict=True)
        constants = set(map(var, averaged)) - random_atoms([rule.value], self.knowledge.random)
        return any(old in constants and random_atoms([new], self.knowledge.random) for old, new in pairs)

    def _rewritten(self, term: Term, rule: Rule, bound: Bound = ()) -> Term:
        node = term
        if term.op != "prob" and not is_indexed(term):
            inner = _inner_bound(term, bound)
            fixed = len(term.args) - is_extremum(term)
            node = term.with_args(
                self._rewritten(arg, rule, inner if place == 0 else bound) if place < fixed else arg
                for place, arg in enumerate(term.args)
            )
        is_candidate = anchor(node) == anchor(rule.key) or node.op == "var"
        return self._value(rule, node) if is_candidate and rule in self.rules_for(node, bound) else node

    def _value(self, rule: Rule, node: Term) -> Term:
        key, value = rule.key, rule.value
        if node.op == "var" and node != key:  # f for f(x), or y' for a derivative
            names = sorted(rule.parameters or (value.free if len(value.free) == 1 else {"x"}))
            for _ in range(node.data.count("_prime")):
                value = diff(value, names[0])
            return value
        if node.op != "apply" or node == key or is_moment(node):
            return value
        values = {old.data: new for old, new in zip(key.args, node.args, strict=True) if old.op == "var"}
        values = {name: new for name, new in values.items() if name in rule.parameters}
        value = self.unfolded(rule)
        for parameter, order in zip(key.args, _missing_orders(key, node), strict=False):
            for _ in range(order):
                value = diff(value, parameter.data)
        taken = frozenset(values).union(*(each.free for each in values.values()))
        value = rewrite(value, partial(_apart_from, taken))
        return rewrite(instantiate(value, values), _with_plain_indices)

    def unfolded(self, rule: Rule) -> Term:
        """With `u = x + 1`, the u in the definition of f(x) has to be written out before x is replaced."""
        value = rule.value
        for _ in range(3):
            hidden = (
                inner
                for node, bound in with_bound(value)
                if node.op == "var" and node.data not in rule.parameters
                for inner in self.rules_for(node, bound)[:1]
                if inner.key == node and inner.value.free & rule.parameters
            )
            if (inner := next(hidden, None)) is None:
                break
            value = self._rewritten(value, inner)
        return value

    def applicable(self, term: Term, bound: Bound = ()) -> Iterator[Rule]:
        yield from self.rules_for(term, bound)
        if term.op != "prob" and not is_indexed(term):
            inner = _inner_bound(term, bound)
            for place, arg in enumerate(term.args[: len(term.args) - is_extremum(term)]):
                yield from self.applicable(arg, inner if place == 0 else bound)

    def after(self, state: State, rule: Rule | None) -> State:
        if rule:
            terms = tuple(self._rewritten(term, rule) for term in state.terms)
        else:
            varying = random_atoms(state.terms, self.knowledge.random)
            terms = tuple(spread_moments(term, varying) for term in state.terms)
        return State(terms, (*state.path, rule))

    def _moves(self, state: State) -> list[Rule | None]:
        spent = {anchor(rule.key) for rule in state.rules if not rule.parameters and rule.key.op != "apply"}
        rules = dict.fromkeys(rule for term in state.terms for rule in self.applicable(term))
        fresh = (
            r for r in rules if anchor(r.key) not in spent and state.path.count(r) < 1 + bool(r.parameters)
        )
        moves: list[Rule | None] = [*islice(fresh, _WIDEST)]
        has_moments = any(is_moment(part) for term in state.terms for part in subterms(term))
        if has_moments and None not in state.path and any(map(_is_about_moments, self.knowledge.rules)):
            moves.append(None)
        return moves

    def fully(self, state: State, *, functions_only: bool = False) -> State:
        """With the latest definition of every name."""
        for _ in range(2 * _DEEPEST):
            rules = (
                r
                for r in self._moves(state)
                if r and r.is_definition and (r.parameters or not functions_only)
            )
            if (rule := next(rules, None)) is None or _size(following := self.after(state, rule)) > _LARGEST:
                break
            state = following
        return state

    def states(self, terms: Sequence[Term], most: int) -> Iterator[State]:
        start = State(tuple(terms))
        order, seen = count(), {start.terms}
        waiting = [(0, 0, next(order), start)]
        for _ in range(most):
            if not waiting:
                return
            yield (state := heapq.heappop(waiting)[-1])
            for move in self._moves(state) if len(state.path) < _DEEPEST else ():
                following = self.after(state, move)
                if following.terms not in seen and _size(following) <= _LARGEST:
                    seen.add(following.terms)
                    rank = following.imbalance + len(following.path), len(following.path)
                    heapq.heappush(waiting, (*rank, next(order), following))
        for functions_only in (True, False):
            yield self.fully(start, functions_only=functions_only)


def _apart_from(taken: frozenset[str], node: Term) -> Term:
    """Substitution does not know that an extremum binds its variable."""
    if not is_extremum(node) or node.args[1].op != "var" or node.args[1].data not in taken:
        return node
    name = node.args[1].data
    return substitute(node, {name: var(fresh_name(name, {*taken, *node.free}))})


def _with_plain_indices(node: Term) -> Term:
    """`x[2 - 1]` is `x[1]`."""
    if not is_indexed(node):
        return node
    numbers = (literal(arg) if arg.op != "add" else _total(arg) for arg in node.args)
    return node.with_args(
        a if n is None else num(n) if n >= 0 else -num(-n) for a, n in zip(node.args, numbers, strict=True)
    )


def _total(term: Term) -> fmpq | None:
    parts = [number for arg in term.args if (number := literal(arg)) is not None]
    return sum(parts, fmpq(0)) if len(parts) == len(term.args) else None


def _is_about_moments(place: object) -> bool:
    return isinstance(place, Term) and is_moment(place)


def _size(state: State) -> int:
    return sum(term.size for term in state.terms)


def _inner_bound(term: Term, bound: Bound) -> Bound:
    if is_extremum(term):
        return (*bound, label(term.args[1]))
    return (*bound, term.data) if term.op in SCOPES else bound


def _missing_orders(key: Term, node: Term) -> list[int]:
    zeros = (0,) * len(key.args)
    return [b - a for a, b in zip(key.data.orders or zeros, node.data.orders or zeros, strict=True)]


def _matches(rule: Rule, node: Term, bound: Bound) -> bool:
    key = rule.key
    if node.op == "var" and node != key:
        is_derived = node.data.endswith("_prime")
        if key.op == "var":
            return is_derived and bool(rule.value.free)
        is_whole = len(rule.parameters) == len(key.args) and not key.data.orders
        return is_whole and (len(key.args) == 1 if is_derived else not rule.parameters.isdisjoint(bound))
    if node == key:
        is_everywhere = rule.is_definition and bool(rule.value.free or is_moment(key))
        return is_everywhere or key.free.isdisjoint(bound)
    if not rule.parameters:
        return False
    triples = zip(key.args, node.args, _missing_orders(key, node), strict=True)
    return all(
        order >= 0 if old.op == "var" and old.data in rule.parameters else old == new and not order
        for old, new, order in triples
    )
