"""The choices of earlier equations with which a step may be written out, the most promising first."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count

from ....elaboration import Definitions
from ....errors import InputError
from ....kernel import SCOPES, Term, diff, mul, substitute, subterms, var
from ...formulas.atoms import DERIVATIVES, MOMENTS, Bound, instantiate, is_indexed, name_of, parts
from .ingredients import names, symbols, symbols_in
from .scopes import Equation, Origin, Scope, Trait, anchor

_DEEPEST, _LARGEST, _WIDEST, _ROUNDS = 8, 2_000, 12, 4
_NEVER_KEYS = frozenset(("num", "pi", "oo", "true", "neg", "end", "and", "="))


def parameters_of(key: Term, value: Term) -> frozenset[str]:
    """The names in which an equation is general: x in `f(x) = x^2`, but not n in `a_n = a_0 + n/2`."""
    indices = {
        arg.data for part in parts(key, "apply") if is_indexed(part) for arg in part.args if arg.op == "var"
    }
    indices &= key.free
    if key.op in MOMENTS:
        return frozenset(indices & {"i", "j"})
    if key.op != "apply":
        return frozenset(indices & value.free & {"i", "j", "k"})
    plain = [arg.data for arg in key.args if arg.op == "var"]
    if len(set(plain)) < len(plain) or name_of(key) in names(value):
        return frozenset()
    general = {name for name in plain if name in value.free and not name.endswith(("_hat", "_star"))}
    if is_indexed(key):
        general &= {
            name for part in parts(value, "apply", "sum", "product") for name in part.args[-1].free
        } | {"i", "j", "k"}
    return frozenset(general.difference(*(arg.free for arg in key.args if arg.op != "var")))


def _matches(key: Term, node: Term, parameters: frozenset[str], found: dict[str, Term]) -> bool:
    if key.op == "var" and key.data in parameters:
        return found.setdefault(key.data, node) == node
    if key.op != node.op or len(key.args) != len(node.args):
        return False
    args = node.args
    if key.data != node.data:
        if key.op not in ("sum", "product", "integral") or key.data in node.free:
            return False
        args = (substitute(args[0], {node.data: var(key.data)}), *args[1:])
    return all(_matches(mine, other, parameters, found) for mine, other in zip(key.args, args, strict=True))


def _is_definition(equation: Equation) -> bool:
    """Whether elaboration can unfold it. Any other equation puts equals for equals."""
    key = equation.key
    is_whole = Definitions.is_head(key) and (key.op == "var" or key.free == equation.parameters)
    return is_whole and not is_indexed(key) and (key.op == "var" or "prob" not in equation.value.ops)


def applies(equation: Equation, node: Term) -> bool:
    key = equation.key
    if _is_definition(equation):
        return node.op == key.op and len(node.args) == len(key.args) and not is_indexed(node)
    return node == key or _matches(key, node, equation.parameters, {}) or _run_of(key, node) is not None


def _run_of(key: Term, node: Term) -> int | None:
    """Where the factors of a product stand side by side among more."""
    count = len(key.args)
    starts = range(len(node.args) - count + 1) if key.op == node.op == "mul" else ()
    return next((start for start in starts if node.args[start : start + count] == key.args), None)


@lru_cache(maxsize=20_000)
def _letters(term: Term) -> frozenset[str]:
    """Its names, the bound ones too."""
    return names(term).union(each.data for each in parts(term, *SCOPES))


def _put(term: Term, equations: Sequence[Equation], bound: Bound = ()) -> Term:
    """Equals for equals, from the outside in."""
    equations = [each for each in equations if each.key.op in term.ops and each.needed <= _letters(term)]
    if not (term.args and equations):
        return term
    for each in equations:
        found: dict[str, Term] = {}
        if each.key.op == term.op and _matches(each.key, term, each.parameters, found):
            is_free = each.is_general or term.free.isdisjoint(bound)
            if is_free and not (term.op in MOMENTS and each.value.free.difference(term.free) & {*bound}):
                return instantiate(each.value, found)
        elif (start := _run_of(each.key, term)) is not None and each.key.free.isdisjoint(bound):
            before, after = term.args[:start], term.args[start + len(each.key.args) :]
            return mul(*before, each.value, *after)
    if term.op == "prob" or is_indexed(term):
        return term
    if term.op in ("partial", "slope"):
        others = [each for each in equations if each.is_general and anchor(each.key) != anchor(term.args[1])]
        return term.with_args((_put(term.args[0], others, bound), term.args[1]))
    scope = SCOPES.get(term.op, 0)
    return term.with_args(
        _put(arg, equations, (*bound, term.data) if place < scope else bound)
        for place, arg in enumerate(term.args)
    )


def unfolded(terms: Sequence[Term], equations: Sequence[Equation]) -> tuple[Term, ...]:
    """Raises InputError if elaboration refuses, as for a derivative by u that holds a part of u fixed.

    The equations are put into each other first, so that a parameter is replaced wherever it occurs.
    """
    others = [each for each in equations if not _is_definition(each)]
    indexed = [each for each in others if is_indexed(each.key)]
    definitions = Definitions(tuple((e.key, _put(e.value, indexed)) for e in equations if _is_definition(e)))
    defined = {Definitions.name_of(key) for key, _ in definitions.pairs}

    def expanded(term: Term) -> Term:
        return term if defined.isdisjoint(_letters(term)) else definitions.expand(term)

    others = [
        each if (value := expanded(each.value)) == each.value else replace(each, value=value)
        for each in others
    ]
    if any(each.parameters and each.value.ops & MOMENTS for each in equations):
        averaged = {name for each in equations for part in parts(each.value, *MOMENTS) for name in part.free}
        if any(name[0].isupper() and name in averaged for name in definitions.held_in(terms, ())):
            raise InputError("a random argument would be averaged with the rest")
    varied = (part.args[1] for term in terms for part in parts(term, "slope"))
    if any(expanded(atom) != atom and expanded(atom).op != "apply" for atom in varied):
        raise InputError("what a derivative is taken by cannot be written out")
    current = tuple(terms)
    for _ in range(_ROUNDS if others else 1):
        following = tuple(expanded(_put(term, others)) for term in current)
        if following == current or sum(term.size for term in following) > _LARGEST:
            return following
        current = following
    return current


@dataclass(frozen=True)
class State:
    """The two sides of a step, after those of the relation from which it should follow, if there is one."""

    terms: tuple[Term, ...]
    equations: tuple[Equation, ...] = ()

    @cached_property
    def halves(self) -> tuple[set[str], set[str]]:
        middle = len(self.terms) // 2
        first, second = (set(symbols_in(*half)) for half in (self.terms[:middle], self.terms[middle:]))
        return first, second

    @property
    def imbalance(self) -> int:
        first, second = self.halves
        return len(first ^ second)


class Unfolder:
    def __init__(self, scope: Scope, without: Origin | None = None) -> None:
        self.scope, self.ignored = scope, {without}
        self._filed: dict[object, list[Equation]] = {}
        self._within: dict[Term, list[Equation]] = {}

    def about(self, node: Term) -> list[Equation]:
        if (place := anchor(node)) not in self._filed:
            self._filed[place] = self.scope.equations(place)
        return [each for each in self._filed[place] if applies(each, node)]

    def _about_bare(self, name: Term) -> list[Equation]:
        """The f of df/dx, after a definition of f(x); and y', after one of y."""
        stem = name.data.replace("_prime", "")
        found = []
        for each in self.scope.equations(stem):
            variables = each.parameters or each.value.free
            is_function = each.key.op == "apply" and _is_definition(each)
            if (is_function and stem == name.data) or (
                stem != name.data and len(variables) == 1 and _is_definition(each)
            ):
                value = each.value
                for _ in range(name.data.count("_prime")):
                    value = diff(value, min(variables))
                found.append(replace(each, key=name, value=value, parameters=frozenset()))
        return found

    def applicable(self, *terms: Term) -> list[Equation]:
        for term in terms:
            if term not in self._within:
                self._within[term] = list(self._about_parts(term))
        found = dict.fromkeys(each for term in terms for each in self._within[term])
        return [each for each in found if each.origin not in self.ignored]

    def _about_parts(self, term: Term) -> Iterator[Equation]:
        has_primes = term.ops.isdisjoint(("prob", "apply"))
        for node in subterms(term):
            if node.op not in _NEVER_KEYS and (node.op != "var" or node.data in term.free):
                yield from self.about(node)
            if node.op in DERIVATIVES and node.args[0].op == "var":
                yield from self._about_bare(node.args[0])
            elif has_primes and node.op == "var" and node.data.endswith("_prime"):
                yield from self._about_bare(node)

    def ingredients(self, node: Term) -> set[str]:
        """The names in its definition, in theirs, and so on."""
        found, waiting = set[str](), [node]
        while waiting and len(found) < 60:
            for each in [e for e in self.about(waiting.pop()) if not (e.assumes or self.is_model(e))][-1:]:
                new = names(each.value) - each.parameters - found
                found |= new
                waiting += (part for part in parts(each.value, "var", "apply") if name_of(part) in new)
        return found

    def is_model(self, equation: Equation) -> bool:
        """As `y = X b + noise`. Observed outcomes stay fixed while the parameters vary."""
        traits = (
            self.scope.declaration(n, is_entry).traits
            for n in names(equation.value)
            for is_entry in (False, True)
        )
        return anchor(equation.key) in ("y", "Y", "y_bold") and any(Trait.RANDOM in each for each in traits)

    def _adding(self, chosen: tuple[Equation, ...], new: Equation) -> tuple[Equation, ...] | None:
        """With u = x + 1, the u in the definition of f(x) has to be written out before x is replaced."""
        if any(
            each.key == new.key or (anchor(each.key) == anchor(new.key) and _is_definition(new))
            for each in chosen
        ):
            return None
        reached = set(names(new.value) - new.parameters)
        for _ in chosen:
            reached.update(*(names(e.value) - e.parameters for e in chosen if anchor(e.key) in reached))
        if anchor(new.key) in reached and (_is_definition(new) or new.parameters):
            return None
        chosen = (*chosen, new)
        for part in parts(new.value, "var", "apply") if new.parameters else ():
            if part.free.isdisjoint(new.parameters) and self.ingredients(part) & new.parameters:
                inner = [each for each in self.about(part) if not each.assumes]
                chosen = self._adding(chosen, inner[-1]) or chosen
        return chosen

    def _state(self, written: Sequence[Term], chosen: tuple[Equation, ...]) -> State | None:
        with suppress(InputError):
            terms = unfolded(written, chosen)
            return State(terms, chosen) if sum(term.size for term in terms) <= _LARGEST else None
        return None

    def states(self, written: Sequence[Term], most: int) -> Iterator[State]:
        order, seen, tried = count(), set[tuple[Term, ...]](), set[frozenset[Equation]]()
        waiting: list[tuple[int, int, tuple[Equation, ...]]] = [(0, next(order), ())]
        for _ in range(2 * most):
            if not waiting or len(seen) >= most:
                break
            chosen = heapq.heappop(waiting)[-1]
            state = self._state(written, chosen) if chosen else State(tuple(written))
            if state is None or state.terms in seen:
                continue
            seen.add(state.terms)
            yield state
            halves = state.halves
            for new in self.applicable(*state.terms)[:_WIDEST] if len(chosen) < _DEEPEST else ():
                more = self._adding(chosen, new)
                if more and frozenset(more) not in tried:
                    tried.add(frozenset(more))
                    rank = 2 * _imbalance_after(halves, new) + len(more) + 2 * bool(new.assumes)
                    heapq.heappush(waiting, (rank, next(order), more))
        if waiting and (last := self.fully(written)).terms not in seen:
            yield last

    def fully(self, written: Sequence[Term], *, functions_only: bool = False) -> State:
        """With the latest value of every name."""
        state = State(tuple(written))
        for _ in range(_ROUNDS):
            chosen = state.equations
            for new in (
                each
                for each in self.applicable(*state.terms)
                if not each.assumes and (each.parameters or not functions_only)
            ):
                chosen = self._adding(chosen, new) or chosen
            if chosen == state.equations or (following := self._state(written, chosen)) is None:
                break
            state = following
        return state


def _imbalance_after(halves: tuple[set[str], set[str]], equation: Equation) -> int:
    """An estimate that spares writing the step out."""
    key, brought = symbols(equation.key).keys(), symbols(equation.value).keys() - equation.parameters
    gone = (
        {name_of(equation.key)} & key if equation.key.op == "apply" and not is_indexed(equation.key) else key
    )
    first, second = ((half - gone) | brought if gone <= half else half for half in halves)
    return len(first ^ second)


def values_of(term: Term, scope: Scope) -> list[Equation]:
    """Those that the document states, in force here."""
    return [each for each in Unfolder(scope).about(term) if not each.assumes]
